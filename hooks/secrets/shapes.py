"""The table of shapes, with the indexes that are built from it when first needed."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHAPES = f"{__file__.rpartition('/')[0]}/shapes.toml"


class Shapes:
    def __init__(self, table: dict[str, Any]) -> None:
        self.table = table
        self._words: dict[tuple[str, str], frozenset[str]] = {}
        self._prefixes: dict[str, list[str]] = {}

    def words(self, section: str, key: str) -> frozenset[str]:
        if (section, key) not in self._words:
            self._words[section, key] = frozenset(self.table[section][key].split())
        return self._words[section, key]

    def prefixes(self) -> dict[str, list[str]]:
        """The prefixes of tokens, longest first, by their first two characters."""
        if not self._prefixes:
            index: dict[str, list[str]] = {}
            for prefix in sorted(self.table["tokens"], key=len, reverse=True):
                index.setdefault("." if prefix[-1] == "." else prefix[:2], []).append(prefix)
            self._prefixes = index
        return self._prefixes
