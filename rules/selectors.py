"""Compiling the keys that say what a rule matches."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .globs import host_globs, name_globs, path_patterns, regex_pattern
from .keys import FACTS, SELECTOR
from .mistakes import Mistake, nearest
from .native import native_selectors
from .windows import check_timezone, parse_span

if TYPE_CHECKING:
    from .model import Fields

_TOOLS = tuple(
    """Agent Bash Edit Glob Grep Monitor NotebookEdit PowerShell Read Skill WebFetch WebSearch
    Workflow Write""".split()
)


def compile_selectors(table: Fields, timezone: str, strict: bool) -> list[Fields]:
    """The selectors that a checked table stands for: one, or one for each `match` string."""
    fields: Fields = {}
    for key in SELECTOR:
        if key not in table:
            continue
        try:
            if not table[key] or (
                SELECTOR[key].shape == "texts" and not all(map(str.strip, table[key]))
            ):
                raise Mistake(f'"{key}" is empty, so the rule would match nothing')
            fields[key] = _compile(key, table[key], strict)
        except Mistake as error:
            raise Mistake(str(error), key) from None
    if "during" in fields:
        fields.setdefault("timezone", timezone)
    alternatives = fields.pop("match", None)
    if alternatives is None:
        return [_with_subject(fields, "tool")]
    return [
        _with_subject({**fields, "also": one}, one.get("subject", "tool")) for one in alternatives
    ]


def _compile(key: str, value: Any, strict: bool) -> Any:
    if key == "timezone":
        return check_timezone(value)
    if key == "input":
        return tuple(_field_globs(value))
    if key == "env":
        return tuple((".".join(names), globs) for names, globs in _field_globs(value))
    readers: dict[str, Callable[[str], list[Any]]] = {
        "tool": _tool_globs,
        "path": path_patterns,
        "command": lambda text: [_command_words(text)],
        "regex": lambda text: [regex_pattern(text)],
        "host": host_globs,
        "match": lambda text: native_selectors(text, strict),
        "agent": name_globs,
        "branch": name_globs,
        "during": lambda text: [parse_span(text)],
    }
    if key not in readers:
        return value
    return tuple(one for text in value for one in readers[key](text))


def _tool_globs(text: str) -> list[str]:
    if "(" in text:
        raise Mistake(f'"{text}" is no tool name; write match = "{text}"')
    if "|" in text or "," in text.partition("{")[0]:
        raise Mistake(f'"{text}" is no tool name; write several as a list: ["Edit", "Write"]')
    # A lower-case name may be a tool of the user's own, so it keeps its meaning as well.
    return name_globs(text) + [
        tool for tool in _TOOLS if tool != text and tool.lower() == text.lower()
    ]


def misspelt_tool(name: str) -> str | None:
    """Advice, if a tool's name is very nearly that of a built-in one."""
    from difflib import get_close_matches

    known = (*_TOOLS, "MultiEdit", "TodoWrite", "BashOutput", "NotebookRead")
    if name in known or not re.fullmatch(r"[A-Z][A-Za-z]+", name):
        return None
    return nearest(name, _TOOLS) if get_close_matches(name, _TOOLS, cutoff=0.75) else None


def _command_words(text: str) -> list[str]:
    text = re.sub(r"[^\S\n]", " ", text)  # text pasted from a page may have no-break spaces
    lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words, tokens = shlex.split(text), list(lexer)
    except ValueError as error:
        raise Mistake(f'cannot read the command "{text}": {str(error).lower()}') from None
    if words != tokens or {"|", "||", "&&", ">", ">>"} & set(text.split()):
        raise Mistake(
            f'"{text}" is more than one plain command. List each command by itself, '
            "or use regex for the raw text or match for Tool(...)"
        )
    if text.endswith(":*") and len(words) == 1:
        raise Mistake(f'"{text}": leave out the :*, since more arguments may always follow')
    if not words or not words[0] or re.match(r"\w+=", words[0]):
        raise Mistake(f'"{text}" must start with the name of a program')
    return words


def _field_globs(
    table: Mapping[str, Any], parents: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    for name, value in table.items():
        if isinstance(value, dict) and value:
            yield from _field_globs(value, (*parents, name))
            continue
        values = value if isinstance(value, list) else [value]
        if not values or not all(isinstance(one, str | int | float) for one in values):
            raise Mistake(f'"{name}" must be text, a number, true or false, or a list of such')
        yield (*parents, name), tuple(v if isinstance(v, str) else str(v).lower() for v in values)


def _with_subject(fields: Fields, native_subject: str) -> Fields:
    """Adds the kind of effect that the selector speaks of: the finest that its keys name."""
    subjects = {FACTS[fact][0] for fact in fields.get("fact", ())} | {native_subject}
    subjects |= {"path" for key in ("path", "access") if key in fields}
    subjects |= {"host"} if "host" in fields else set()
    finest = subjects - {"tool", "run", "any"}
    if len(finest) > 1:
        kinds = " and a ".join(sorted(finest))
        raise Mistake(f"no single effect is both a {kinds}; write two rules")
    coarse = "run" if "run" in subjects or "command" in fields else "tool"
    return {**fields, "subject": finest.pop() if finest else coarse}
