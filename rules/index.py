"""The index by which a call finds the few rules that could concern it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .keys import FACTS
from .patterns import has_magic

if TYPE_CHECKING:
    from .model import Fields


def build_index(rules: list[Fields]) -> Fields:
    """The `index` and `hints` of a Policy. A rule is filed under something that every match has."""
    index: dict[str, list[int]] = {}
    hints: dict[str, list[tuple[str, int]]] = {"path": [], "host": [], "text": []}
    for number, rule in enumerate(rules):
        entries = {entry for selector in rule["selectors"] for entry in _entries(selector)}
        if rule.get("count") == "repeats":
            index.setdefault("count:repeats", []).append(number)
        for kind, text in sorted(entries):
            if kind == "key":
                index.setdefault(text, []).append(number)
            else:
                hints[kind].append((text, number))
    return {"index": index, "hints": hints}


def _entries(selector: Fields) -> Iterator[tuple[str, str]]:
    fields = selector.get("also", {}) | selector
    commands = [(program, operands) for program, operands, _ in fields.get("command", ())]
    commands += [(line.split()[0], ()) for line in fields.get("line", ())]
    if commands and not any(has_magic(program) for program, _ in commands):
        for program, operands in commands:
            literal = [operand for operand in operands[:1] if re.fullmatch(r"[\w:-]+", operand)]
            yield "key", " ".join([program.rpartition("/")[2], *literal]).lower()
    elif "path" in fields:
        yield from (("path", pattern[4]) for pattern in fields["path"])
    elif "host" in fields:
        yield from (
            ("host", max(re.split(r"\[.*\]|[*?]", glob), key=len)) for glob in fields["host"]
        )
    elif "regex" in fields:
        yield from (("text", literal) for _, literal in fields["regex"])
    elif "tool" in fields and not any(map(has_magic, fields["tool"])):
        yield from (("key", f"tool:{tool}") for tool in fields["tool"])
    elif "fact" in fields and all(FACTS[fact][0] == "run" for fact in fields["fact"]):
        yield from (("key", f"trait:{fact}") for fact in fields["fact"])
    else:
        kinds = fields.get("access") or [selector.get("subject", "tool")]
        yield from (("key", f"kind:{kind}") for kind in kinds)
