"""Compiling the tables that say what a program does with its arguments."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .keys import PROGRAM, check_table
from .mistakes import Mistake, nearest

if TYPE_CHECKING:
    from .model import Fields

ROLES = {
    "text": "plain text, which has no effect",
    "goal": "plain text whose order means nothing, as with make's targets",
    "changes": "plain text that makes the command change something",
    "named": "anything; if it is a protected path, the user is asked (the default)",
    "read": "a file whose content may be printed",
    "use": "a file that is read, and not shown",
    "list": "a path whose name, size or entries are shown",
    "send": "a file whose content goes to the network",
    "write": "a file that is replaced",
    "append": "a file that is added to",
    "edit": "a file that is changed in place",
    "create": "a file that is made if it is missing",
    "mkdir": "a folder that is made if it is missing",
    "folder": "a folder that is written into",
    "mode": "a path whose permissions or owner change",
    "empty": "a file whose content is destroyed",
    "delete": "a path that is deleted",
    "copy": "a path copied to the `dest` operand",
    "move": "a path moved to the `dest` operand",
    "link": "a path that the `dest` operand will lead to",
    "dest": "where copies and moves go",
    "into": "like `dest`, and always a folder",
    "mirror": "like `dest`, and what else is there is deleted",
    "exclude": "a glob of names that a recursive program leaves out",
    "data": "text for the network, in which @file names a file",
    "host": "a URL, or [user@]host",
    "cd": "the folder that the program works in",
    "command": "another command, from here to the end",
    "shell": "text for a shell; as an operand, from here to the end",
    "code": "a program in the table's `language`",
    "script": "a file that holds such a program",
    "exec": "a program that it starts",
}
_FLAG = re.compile(r"([^=!\s]+)(?:(==|=\??)([a-z]*))?(!?)")


def compile_programs(tables: Mapping[str, Any]) -> dict[str, Fields]:
    """By name and alias, each program's fields, with its subcommands nested under "sub"."""
    top: Fields = {}
    for name in sorted(tables, key=lambda name: name.count(" ")):
        try:
            _add(top, name, _resolved(tables, name))
        except Mistake as error:
            raise Mistake(f'program "{name}": {error}', f"{name}.{error.key}") from None
    return dict(top.get("sub", {}))


def _resolved(tables: Mapping[str, Any], name: str, seen: tuple[str, ...] = ()) -> Fields:
    if not isinstance(tables[name], dict) or not name.split():
        raise Mistake("must be a table with a name")
    table = check_table(PROGRAM, tables[name])
    if "like" not in table:
        return table
    other = table.pop("like")
    if other not in tables or other in seen:
        raise Mistake(f'it cannot be like "{other}"; {nearest(other, tables)}', "like")
    base = _resolved(tables, other, (*seen, name))
    base.pop("aliases", None)
    return base | table | {"flags": f"{base.get('flags', '')} {table.get('flags', '')}"}


def _add(top: Fields, name: str, table: Fields) -> None:
    *parents, last = name.split()
    inherited: Fields = {}
    for word in parents:
        top = top.setdefault("sub", {}).setdefault(word, {"name": word})
        inherited |= top.get("flags", {})
    fields = {"name": last, **_fields(table), "flags": _flags(table.get("flags", ""))}
    known = inherited | fields["flags"]
    fields["variants"] = tuple(_variant(known, *item) for item in table.get("with", {}).items())
    for spelling in (last, *table.get("aliases", ())):
        top.setdefault("sub", {})[spelling] = fields


def _fields(table: Fields) -> Fields:
    fields = {key: table[key] for key in table if key not in ("aliases", "flags", "with")}
    if "operands" in table:
        words = table["operands"].split()
        repeating = [at for at, word in enumerate(words) if word.endswith("...")]
        if len(repeating) > 1:
            raise Mistake("only one operand may end in ...", "operands")
        fields["operands"] = tuple(_role(word.removesuffix("..."), "operands") for word in words)
        fields["repeats"] = repeating[0] if repeating else -1
    return fields


def _variant(flags: Fields, spellings: str, table: Any) -> tuple[tuple[str, ...], Fields]:
    for spelling in spellings.split():
        if spelling not in flags:
            raise Mistake(
                f'"{spelling}" is not among its flags; {nearest(spelling, flags)}', "with"
            )
    if not isinstance(table, dict):
        raise Mistake(f'with."{spellings}" must be a table', "with")
    keys = {key: PROGRAM[key] for key in PROGRAM if key not in ("aliases", "like", "flags", "with")}
    return tuple(flags[one][0] for one in spellings.split()), _fields(check_table(keys, table))


def _flags(text: str) -> Fields:
    """By spelling: canonical name, how it takes a value, the value's role, and if it only reads."""
    flags = {}
    for word in text.split():
        shape = _FLAG.fullmatch(word)
        if not shape:
            raise Mistake(f'cannot read the flag "{word}"; write it like -o|--out=write', "flags")
        spellings = shape[1].split("|")
        flag = spellings[-1], shape[2] or "", _role(shape[3] or "text", "flags"), not shape[4]
        flags.update(dict.fromkeys(spellings, flag))
    return flags


def _role(word: str, key: str) -> str:
    if word not in ROLES:
        raise Mistake(f'"{word}" is not a role; {nearest(word, ROLES)}', key)
    return word
