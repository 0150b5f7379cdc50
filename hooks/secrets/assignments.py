"""Values that stand under a telling name, in settings, data, commands and source code."""

from __future__ import annotations

from .names import LONGEST, kind_of
from .text import ALNUM, WORD, has_any
from .words import is_uuid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .found import Candidate
    from .names import Kind
    from .shapes import Shapes
    from .text import Text

_FOLLOWERS = " =:\"'`\\](>*<\n"
_QUALIFIERS = ("api ", "api.", "secret ", "secret.", "access ", "license ")
_NESTED_UP_TO = 120


def under_names(text: Text, shapes: Shapes) -> Iterator[Candidate]:
    kinds: dict[str, Kind | None] = {}
    done = 0
    for start, end in sorted(_names(text, shapes)):
        name = text.plain[start:end]
        if name in ("key", "Key"):
            name = _with_qualifier(text, start, name)
        if name not in kinds:
            kinds[name] = kind_of(name, shapes)
        kind = kinds[name]
        if not kind or start < done:
            continue
        from .named_values import value_after

        if not (candidate := value_after(text, start, end, name, kind)):
            continue
        value = text.plain[candidate.start : candidate.end]
        if len(value) > _NESTED_UP_TO and not value.strip(WORD + "+/=.%~"):
            done = candidate.end
        if not is_uuid(value) or _takes_uuid(name, shapes):
            yield candidate


def _takes_uuid(name: str, shapes: Shapes) -> bool:
    signs = shapes.table["names"]["uuid-signs"]
    return name.isupper() or name.lower() in ("token", "key") or has_any(name.lower(), signs)


def _names(text: Text, shapes: Shapes) -> set[tuple[int, int]]:
    lower, outline = text.lower, text.word_outline
    spans = set()
    for anchor in shapes.table["names"]["anchors"]:
        at = lower.find(anchor)
        while at >= 0:
            end = outline.find(b" ", at)
            if lower[end : end + 1] in _FOLLOWERS:
                start = outline.rfind(b" ", 0, at) + 1
                if end - start <= LONGEST:
                    spans.add((start, end))
            at = lower.find(anchor, end)
    return spans


def _with_qualifier(text: Text, start: int, name: str) -> str:
    """`API key` in a sentence is one name, and so is `mail.api.key` in a properties file."""
    if text.lower.endswith(_QUALIFIERS, 0, start):
        before = text.behind(start, 10)
        return before[len(before[:-1].rstrip(ALNUM)) :] + name
    if not text.plain.endswith(".", 0, start):
        return name
    before = text.line_before(start, 60)
    return before + name if before.count(".") > 1 and not before.strip(WORD + ".") else name
