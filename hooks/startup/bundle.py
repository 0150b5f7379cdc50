"""Our modules, compiled into one cache file.

A call imports about a hundred of them, and Python's own way to find and open each costs more than
running it. As with a .pyc file, a module is taken from here only while its source is unchanged.
"""

import builtins
import marshal
import os
import sys

from ...rules.cache import Cache
from ...rules.locations import Locations, environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from types import CodeType, ModuleType

_NAME = "code"
_usual_import = builtins.__import__


class Bundle:
    """Answers the imports of the modules in it, each of which names a module in full."""

    def __init__(self) -> None:
        self.cache = Cache(Locations(environment()).cache)
        self.stamps: dict[str, int | None] = {}
        self.taken: dict[str, tuple[str, int, CodeType]] = {}
        self.shelf = self.cache.find(_NAME, sys.version)
        if not self.shelf and self.cache.can_keep(_NAME):
            from .compiling import compile_modules

            self.shelf = self.cache.keep(_NAME, sys.version, compile_modules(self._stamp))
        self.names = self.shelf.names if self.shelf else {}

    def install(self) -> None:
        builtins.__import__ = self._import

    def module(self, name: str) -> "ModuleType":
        """The packages above it are not imported for it."""
        code = self._code(name)
        if not code:
            _usual_import(name)
            return sys.modules[name]
        module = sys.modules[name] = type(sys)(name)
        module.__file__, module.__package__ = code.co_filename, name.rpartition(".")[0]
        try:
            exec(code, vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        return module

    def _import(
        self,
        name: str,
        globals: "Mapping[str, object] | None" = None,
        locals: "Mapping[str, object] | None" = None,
        fromlist: "Sequence[str] | None" = (),
        level: int = 0,
    ) -> "ModuleType":
        if name in self.names and fromlist:
            return sys.modules.get(name) or self.module(name)
        return _usual_import(name, globals, locals, fromlist, level)

    def _code(self, name: str) -> "CodeType | None":
        if not self.shelf or name not in self.names:
            return None
        if name not in self.taken and (piece := self.shelf.take(name)):
            self.taken |= marshal.loads(piece)
        if name in self.taken:
            watched, stamp, code = self.taken[name]
            if self._stamp(watched) == stamp:
                return code
        self.cache.forget(_NAME)
        return None

    def _stamp(self, path: str) -> int | None:
        if path not in self.stamps:
            try:
                self.stamps[path] = os.stat(path).st_ctime_ns
            except OSError:
                self.stamps[path] = None
        return self.stamps[path]


def start() -> "ModuleType":
    """The hook's main module, in a process that does nothing else."""
    bundle = Bundle()
    bundle.install()
    return bundle.module("permhooks.hooks.main")
