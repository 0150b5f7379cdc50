"""Matching compiled patterns. Compiling a regex costs more than the rest of a call's matching,
so one is used only after a literal part of the pattern has been found."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .model import PathPattern


def has_magic(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def stars_match(pattern: str, text: str) -> bool:
    """Match a pattern in which only `*` is special."""
    if "*" not in pattern:
        return pattern == text
    first, *middle, last = pattern.split("*")
    at, end = len(first), len(text) - len(last)
    if at > end or not text.startswith(first) or not text.endswith(last):
        return False
    for part in middle:
        at = text.find(part, at, end)
        if at < 0:
            return False
        at += len(part)
    return True


def glob_matches(pattern: str, text: str) -> bool:
    """Match a glob in which a slash is nothing special."""
    if "?" not in pattern and "[" not in pattern:
        return stars_match(pattern, text)
    from fnmatch import fnmatchcase

    return pattern == text or fnmatchcase(text, pattern)


def any_glob(patterns: Iterable[str], text: str) -> bool:
    return any(glob_matches(pattern, text) for pattern in patterns)


def rest_matches(pattern: PathPattern, rest: str, fold: bool) -> bool:
    """Whether `rest`, a path below the pattern's literal folder, is matched or lies in a match."""
    anchor, _, name, regex, hint = pattern
    if not (name or regex):
        return True
    if not rest or (anchor == "any" and hint not in rest.lower()):
        return False
    if regex:
        return re.match(regex, rest, re.IGNORECASE if fold else 0) is not None
    if fold:
        name, rest = name.lower(), rest.lower()
    parts = rest.split("/")
    return any(stars_match(name, part) for part in (parts if anchor == "any" else parts[:1]))
