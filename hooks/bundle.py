"""The modules that most calls import, compiled into one cache file.

A call imports some sixty of them, and finding and opening each costs more than running it. As
with a .pyc file, a module is taken from here only while its source is unchanged.
"""

from __future__ import annotations

import os
import sys

from ..rules.cache import cached, forget
from ..rules.locations import Locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType

_SPEC: type[ModuleSpec] = type(sys.__spec__)


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_ctime_ns


class Bundle:
    """An import hook. What it lacks is imported in the usual way."""

    def __init__(self) -> None:
        self.folder = Locations(os.environ).cache
        self.modules = (
            cached(self.folder, "code", (sys.version, os.__file__), _compile, only_if_kept=True)
            or {}
        )

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        path, stamp, _code = self.modules[name]
        if _stamp(path) != stamp:
            forget(self.folder, "code")
            return None
        return _SPEC(name, self, origin=path, is_package=path.endswith("/__init__.py"))  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__, _, code = self.modules[module.__name__]
        if hasattr(module, "__path__"):
            module.__path__.append(os.path.dirname(module.__file__ or ""))
        exec(code, vars(module))


def _compile() -> dict[str, tuple[str, tuple[int, int] | None, CodeType]]:
    from .compile_bundle import compile_modules

    return compile_modules(_stamp)
