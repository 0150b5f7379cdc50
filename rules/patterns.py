"""Matching compiled patterns. Compiling a regex costs more than the rest of a call's matching,
so one is used only after a literal part of the pattern has been found."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .model import PathPattern

# As they are written between the brackets of a glob or a regex. None starts with ! or ^.
POSIX_CLASSES = {
    "alpha": "a-zA-Z",
    "alnum": "a-zA-Z0-9",
    "digit": "0-9",
    "lower": "a-z",
    "upper": "A-Z",
    "space": " \t-\r",
    "blank": " \t",
    "xdigit": "0-9a-fA-F",
    "punct": '#-/:-@[-`{-~!"',
    "print": " -~",
    "graph": '#-~!"',
}


def has_magic(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def stars_match(pattern: str, text: str) -> bool:
    """Match a pattern in which only `*` is special."""
    if "*" not in pattern:
        return pattern == text
    parts = pattern.split("*")
    if not text.startswith(parts[0]) or parts[1] not in text or not text.endswith(parts[-1]):
        return False
    at, end = len(parts[0]), len(text) - len(parts[-1])
    if at > end:
        return False
    for part in parts[1:-1]:
        at = text.find(part, at, end)
        if at < 0:
            return False
        at += len(part)
    return True


def glob_matches(pattern: str, text: str) -> bool:
    """Match a glob in which a slash is nothing special."""
    if "?" not in pattern and "[" not in pattern:
        return stars_match(pattern, text)
    if not text or not stars_match(pattern.partition("[")[0].replace("?", "*") + "*", text):
        return False  # which spares most calls the import of `re`
    from fnmatch import fnmatchcase

    return pattern == text or fnmatchcase(text, pattern)


def any_glob(patterns: Iterable[str], text: str) -> bool:
    starts = ("*", "?", "[", text[:1])
    for pattern in patterns:  # noqa: SIM110
        if pattern[:1] in starts and glob_matches(pattern, text):
            return True
    return False


def rest_matches(pattern: PathPattern, rest: str, fold: bool) -> bool:
    """Whether `rest`, a path below the pattern's literal folder, is matched or lies in a match."""
    if not (pattern.name or pattern.regex):
        return True
    anywhere = pattern.anchor == "any"
    if not rest or (anywhere and pattern.hint not in rest.lower()):
        return False
    if pattern.regex:
        import re

        return re.match(pattern.regex, rest, re.IGNORECASE if fold else 0) is not None
    name = pattern.name.lower() if fold else pattern.name
    parts = (rest.lower() if fold else rest).split("/")
    return any(stars_match(name, part) for part in (parts if anywhere else parts[:1]))
