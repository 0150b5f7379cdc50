"""Compiled data, kept per user and used only while it agrees with its sources."""

from __future__ import annotations

import marshal
import os
import sys
from zlib import crc32

from .files import list_folder, read_bytes, remove, write_atomically
from .locations import PACKAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_LIMIT = 256 << 20


def checksum(text: str) -> str:
    """A short, stable name for a text. It tells things apart; it hides and proves nothing."""
    data = text.encode("utf-8", "surrogatepass")
    return f"{crc32(data):08x}{crc32(data[::-1]):08x}"


def signature(*folders: str) -> tuple[object, ...]:
    """Changes whenever a file of ours in one of these folders does.

    An installer replaces files, which shows on their folder. Only in a checkout are they edited.
    """
    paths = list(folders)
    if os.access(f"{PACKAGE}/pyproject.toml", os.F_OK):
        names = (f"{folder}/{name}" for folder in folders for name in list_folder(folder))
        paths = [name for name in names if name.endswith((".py", ".toml"))]
    return tuple(os.stat(path).st_ctime_ns for path in paths)


def _path(folder: str, name: str) -> str:
    return f"{folder}/{checksum(name + __file__)}.{sys.implementation.cache_tag}"


def forget(folder: str, name: str) -> None:
    remove(_path(folder, name))


def cached(
    folder: str, name: str, key: Any, build: Callable[[], Any], only_if_kept: bool = False
) -> Any:
    """What `build` gave for this `key`. A stale, damaged or unwritable cache only costs time.

    With `only_if_kept`, the answer is None where a new value could not be stored.
    """
    if not folder:
        return build()
    path = _path(folder, name)
    try:
        data = memoryview(read_bytes(path, _LIMIT))
        if len(data) > 4 and crc32(data[4:]).to_bytes(4) == data[:4]:
            stored_key, value = marshal.loads(data[4:])
            if stored_key == key:
                return value
    except (OSError, ValueError, EOFError, TypeError):
        pass
    if only_if_kept and not _store(path, b"\0" * 4096):
        return None
    value = build()
    body = marshal.dumps((key, value))
    _store(path, crc32(body).to_bytes(4) + body)
    return value


def _store(path: str, data: bytes) -> bool:
    try:
        write_atomically(path, data, durable=False)
    except OSError:
        return False
    return True
