"""The knowledge that ships as data: programs/*.toml and knowledge.toml."""

from __future__ import annotations

import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields

FOLDER = os.path.dirname(__file__)


class Catalog:
    """Built-in programs stay packed until one is run."""

    programs: dict[str, bytes]
    tools: dict[str, Fields]
    variables: dict[str, list[str]]
    files: dict[str, list[str]]
    git: dict[str, list[str]]
    calls: bytes

    def __init__(self, fields: Fields, own_programs: dict[str, Fields]) -> None:
        self.__dict__.update(fields)
        self.own_programs = own_programs
        self._unpacked: dict[str, Fields] = {}

    def built_in(self, name: str) -> Fields | None:
        if name not in self._unpacked and name in self.programs:
            self._unpacked[name] = marshal.loads(self.programs[name])
        return self._unpacked.get(name)

    def find(self, name: str) -> Fields | None:
        """`python3.12` is `python`."""
        plain = name.removesuffix(".exe").rstrip("0123456789.")
        versioned = plain in self.files["versioned-programs"]
        return self.built_in(plain if versioned else name) or self.own_programs.get(name)


def load_catalog() -> Fields:
    import tomllib

    from ...rules.files import list_folder
    from ...rules.programs import compile_programs

    def read(name: str) -> Fields:
        with open(f"{FOLDER}/{name}", "rb") as file:
            return tomllib.load(file)

    programs: dict[str, bytes] = {}
    for name in list_folder(f"{FOLDER}/programs"):
        if name.endswith(".toml"):
            compiled = compile_programs(read(f"programs/{name}")["programs"])
            programs |= {program: marshal.dumps(fields) for program, fields in compiled.items()}
    knowledge = read("knowledge.toml")
    return knowledge | {"programs": programs, "calls": marshal.dumps(knowledge["calls"])}
