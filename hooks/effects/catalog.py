"""The knowledge that ships as data: programs/*.toml and knowledge.toml."""

from __future__ import annotations

import os

from ...rules.cache import signature
from ...rules.files import list_folder
from ...rules.locations import PACKAGE
from ...rules.record import unpack
from ...rules.tables import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.cache import Cache, Shelf
    from . import knowledge

FOLDER = os.path.dirname(__file__)
PROGRAMS = f"{FOLDER}/programs"


class Catalog:
    """Programs stay packed until one is run. `own_programs` are those of rule files."""

    def __init__(self, cache: Cache, own_programs: dict[str, bytes]) -> None:
        self.cache, self.own_programs = cache, own_programs
        table = cache.table(f"{FOLDER}/knowledge.toml")
        self.variables: knowledge.Variables = table["variables"]
        self.flags: knowledge.Flags = table["flags"]
        self.files: knowledge.Files = table["files"]
        self.git: knowledge.Git = table["git"]
        self._shelf: Shelf | None = None
        self._unpacked: dict[str, Program] = {}

    def find(self, name: str) -> Program | None:
        """`python3.12` is `python`, and `git.exe` is `git`."""
        bare = without_extension(name)
        plain = bare.rstrip("0123456789.")
        versioned = plain in self.files["versioned-programs"]
        return self.built_in(plain if versioned else bare) or self._own(name) or self._own(bare)

    def added_to(self, name: str) -> Program | None:
        """A user's table for a program that we know too."""
        return self._own(name) if name in self.own_programs and self.built_in(name) else None

    def _own(self, name: str) -> Program | None:
        return unpack(Program, self.own_programs[name]) if name in self.own_programs else None

    def built_in(self, name: str) -> Program | None:
        if not self._shelf:
            self._shelf = self.cache.find("programs", _version()) or self._compile()
        if name in self._shelf.names and name not in self._unpacked:
            if (piece := self._shelf.take(name)) is None:
                self._shelf = self._compile()
                return self.built_in(name)
            self._unpacked[name] = unpack(Program, piece)
        return self._unpacked.get(name)

    def _compile(self) -> Shelf:
        import tomllib

        from ...rules.programs import compile_programs

        programs: dict[str, bytes] = {}
        for name in list_folder(PROGRAMS):
            if name.endswith(".toml"):
                with open(f"{PROGRAMS}/{name}", "rb") as file:
                    programs |= compile_programs(tomllib.load(file)["programs"])
        return self.cache.keep("programs", _version(), programs)


def without_extension(name: str) -> str:
    """WSL runs the programs of Windows under their whole names."""
    return name[:-4] if name[-4:].lower() in (".exe", ".cmd") else name


def _version() -> tuple[int, ...]:
    return signature(PROGRAMS, f"{PACKAGE}/rules")
