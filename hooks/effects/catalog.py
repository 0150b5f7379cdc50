"""The knowledge that ships as data: programs/*.toml and knowledge.toml."""

from __future__ import annotations

import marshal
import os
import zlib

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
    suggestions: dict[str, list[str]]
    calls: bytes

    def __init__(self, fields: Fields, own_programs: dict[str, Fields]) -> None:
        self.__dict__.update(fields)
        self.own_programs = own_programs
        self._unpacked: dict[bytes, Fields] = {}

    def unpack(self, spec: bytes | Fields) -> Fields:
        if isinstance(spec, bytes) and spec not in self._unpacked:
            self._unpacked[spec] = marshal.loads(zlib.decompress(spec))
        return self._unpacked[spec] if isinstance(spec, bytes) else spec

    def built_in(self, name: str) -> Fields | None:
        return self.unpack(self.programs[name]) if name in self.programs else None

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
            programs |= _packed(compiled)
    knowledge = read("knowledge.toml")
    return knowledge | {"programs": programs, "calls": marshal.dumps(knowledge["calls"])}


def _packed(programs: dict[str, Fields]) -> dict[str, bytes]:
    """Subcommands are packed in their turn, since git has a hundred. Aliases share their bytes."""
    packed: dict[int, bytes] = {}
    for fields in programs.values():
        inner = {"sub": _packed(fields["sub"])} if "sub" in fields else {}
        packed.setdefault(id(fields), zlib.compress(marshal.dumps(fields | inner)))
    return {name: packed[id(fields)] for name, fields in programs.items()}
