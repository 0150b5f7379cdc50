"""Stands in for the `os` module in the hook's process.

Most of the time of `import os` goes into classes for `os.environ`, which no usual call needs. This
has the system calls and `os.path` at once, and imports the real module for any other name.
"""

import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import StrOrBytesPath

_ENCODING = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()


def stand_in() -> None:
    own = sys.modules[__name__]
    if sys.modules.setdefault("os", own) is not own:
        return
    import posixpath  # which imports os

    sys.modules["os.path"] = posixpath
    calls = vars(posix) | vars(own)
    del calls["environ"]  # this one holds bytes
    vars(own).update(calls, path=posixpath, devnull=posixpath.devnull, defpath=posixpath.defpath)


def __getattr__(name: str) -> object:
    if name == "__path__":  # every `from ... import` asks
        raise AttributeError(name)
    if sys.modules.get("os") is sys.modules[__name__]:
        del sys.modules["os"]
    import os

    return getattr(os, name)


def fsencode(path: "StrOrBytesPath") -> bytes:
    name = posix.fspath(path)
    return name.encode(*_ENCODING) if isinstance(name, str) else name


def fsdecode(path: "StrOrBytesPath") -> str:
    name = posix.fspath(path)
    return name if isinstance(name, str) else name.decode(*_ENCODING)
