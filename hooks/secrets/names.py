"""What the name of a variable, key or flag says about its value."""

from __future__ import annotations

from .text import DIGITS, WORD
from .values import long_parts
from .words import pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from .shapes import Shapes

    # "weak" is a word like `key` with nothing beside it.
    Kind = Literal["password", "secret", "weak"]

LONGEST = 80


def kind_of(name: str, shapes: Shapes) -> Kind | None:
    if name in shapes.words("names", "not-telling"):
        return None
    words = [word.lower() for word in pieces(name[-LONGEST:]) if not word.isdigit()]
    for index in reversed(range(len(words))):
        if kind := _kind_of_word(words[index], shapes):
            return _in_context(kind, name, words[:index], words[index + 1 :], shapes)
    return None


def may_carry_login(name: str, shapes: Shapes) -> bool:
    """Whether it is named as a URL that often has a password in it."""
    name = name.upper()
    if name.endswith(tuple(shapes.table["names"]["carriers"])):
        return True
    services = shapes.words("names", "services")
    return name.endswith(("_URL", "_URI")) and not services.isdisjoint(name.lower().split("_"))


def is_public(name: str, shapes: Shapes) -> bool:
    return not shapes.words("names", "public").isdisjoint(map(str.lower, pieces(name[-LONGEST:])))


def is_about_something(name: str, shapes: Shapes) -> bool:
    """Whether it names what is meant to be seen: ACCOUNT_ID, GIT_COMMIT, PUBLIC_KEY."""
    last = "".join(pieces(name[-LONGEST:])[-1:]).lower()
    others = shapes.words("names", "about") | shapes.words("names", "identifiers")
    return last in others or is_public(name, shapes)


def _kind_of_word(word: str, shapes: Shapes) -> Kind | None:
    for ending in shapes.table["names"]["endings"]:
        if word.endswith(ending):
            word = ending
    if word in shapes.words("names", "password"):
        return "password"
    if word in shapes.words("names", "secret"):
        return "secret"
    return "weak" if word in shapes.words("names", "weak") else None


def _in_context(
    kind: Kind, name: str, before: list[str], after: list[str], shapes: Shapes
) -> Kind | None:
    if not shapes.words("names", "about").isdisjoint(after):
        return None
    if not shapes.words("names", "public").isdisjoint(before + after):
        return None
    if kind == "password":
        return None if before[-1:] in (["hashed"], ["encrypted"]) else kind
    if before and before[-1] in shapes.words("names", "other-kinds"):
        return "secret" if "secret" in name.lower() and name.isupper() else None
    if kind == "weak" and after and not before:
        return None
    return "secret" if before or name.isupper() else kind


def label_for(name: str) -> str:
    """The name, unless it could itself be a secret."""
    name = name.lstrip("-")
    is_odd = len(name) > 60 or (len(name) >= 20 and any(map(_is_odd, long_parts(name, 16))))
    return "secret" if is_odd or name.strip(WORD + ". ") else name


def _is_odd(part: str) -> bool:
    return sum(map(part.count, DIGITS)) > 2 or 4 < sum(map(str.isupper, part)) < len(part) - 2
