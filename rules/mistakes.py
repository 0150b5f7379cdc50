"""A mistake in a rule file, and the words for it."""

from __future__ import annotations

from collections.abc import Iterable


class Mistake(ValueError):
    """Something a user wrote that we cannot accept. `key` helps to find its line."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


def nearest(word: str, valid: Iterable[str]) -> str:
    """The end of an error message: the nearest valid spelling, or else all of them."""
    from difflib import get_close_matches

    spellings = {spelling.lower(): spelling for spelling in valid}
    if close := get_close_matches(word[:80].lower(), spellings, n=1):
        return f'did you mean "{spellings[close[0]]}"?'
    listed = ", ".join(spellings.values()) if len(spellings) <= 30 else ""
    return f"use one of: {listed}" if listed else "nothing known is spelt like it"
