"""Values that cannot be known without running something.

Such a value is one private-use character, a hole, inside an otherwise ordinary string. It is
joined, quoted, piped and saved like any text, so what we do know of it (that it came from a
download, say) follows it with no further book-keeping.
"""

from __future__ import annotations

from ...rules.record import Record
from ..context.limits import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    from ..context.selection import Listed
    from .streams import Sink

    # A "word" is neither a flag nor a path. "output" is what a program prints of its own accord.
    HoleKind = Literal["text", "number", "word", "variable", "output"]

_FIRST = 0xF0000
FIRST_HOLE = chr(_FIRST)


def is_known(text: str) -> bool:
    return text.isascii() or max(text) < FIRST_HOLE


def known_start(text: str) -> str:
    """The text before the first hole."""
    return next((text[:at] for at, char in enumerate(text) if char >= FIRST_HOLE), text)


class Hole(Record):
    label: str
    sources: tuple[Record, ...]  # the effects that it may carry something of
    kind: HoleKind
    choices: tuple[str, ...]  # if any, it is one of these
    paths: tuple[Listed, ...]  # if any, it is a list of some of those paths
    file: str  # if set, it is the whole content of this file
    pipe: str | Sink | None  # if set, it names a pipe: the text to be read, or where writing goes

    def is_list_of_words(self) -> bool:
        return bool(self.paths or self.choices) or self.kind == "word"


class Holes:
    def __init__(self) -> None:
        self._all: dict[str, Hole] = {}

    def new(
        self,
        label: str,
        made_from: str = "",
        sources: Sequence[Record] = (),
        *,
        kind: HoleKind = "text",
        choices: Sequence[str] = (),
        paths: Sequence[Listed] = (),
        file: str = "",
        pipe: str | Sink | None = None,
    ) -> str:
        if _FIRST + len(self._all) > 0x10FFFF:
            raise LimitError("it has more than the limit of 131,072 values that cannot be known")
        char = chr(_FIRST + len(self._all))
        carried = (*sources, *self.sources(made_from))
        self._all[char] = Hole(label, carried, kind, tuple(choices), tuple(paths), file, pipe)
        return char

    def text_of(self, sink: Sink) -> str:
        text = "".join(sink.pieces)
        return text if sink.exact else self.new("$(...)", text)

    def inside(self, text: str) -> list[Hole]:
        if text.isascii() or not self._all:
            return []
        return [self._all[char] for char in dict.fromkeys(text) if char in self._all]

    def whole(self, text: str) -> Hole | None:
        """The hole, if the text is one and nothing more, line ends apart."""
        return self._all.get(text.strip("\n\0"))

    def sources(self, text: str) -> list[Record]:
        found = [source for hole in self.inside(text) for source in hole.sources]
        return list(dict.fromkeys(found)) if found else found

    def is_number(self, text: str) -> bool:
        """Whether the text is one hole, which stands for a number."""
        hole = self.whole(text)
        return hole is not None and hole.kind == "number"

    def only_numbers(self, text: str) -> bool:
        return all(hole.kind == "number" for hole in self.inside(text))

    def only_words(self, text: str) -> bool:
        """Whether each hole is a number or a plain word, and so neither a flag nor a path."""
        return all(hole.kind in ("number", "word") for hole in self.inside(text))

    def show(self, text: str) -> str:
        """For people: each hole as the words that it came from."""
        if text.isascii():
            return text
        return "".join(self._all[char].label if char in self._all else char for char in text)

    def spell_out(self, text: str) -> list[str]:
        """Every value that the text may have, as far as its holes are a choice of known ones."""
        found = [text]
        if text.isascii():
            return found
        for char in dict.fromkeys(text):
            choices = self._all[char].choices if char in self._all else ()
            if choices and (len(found) == 1 or len(found) * len(choices) <= 1000):
                found = [one.replace(char, choice) for one in found for choice in choices]
        return found
