"""A memory that lasts for one run and leaves nothing behind, for tests and replays."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .ledger import Ledger
from .memory import Memory

if TYPE_CHECKING:
    from ...rules.model import Fields, Rule
    from ..call import Call
    from ..facts import Facts


class ScratchMemory(Memory):
    def __init__(self) -> None:
        super().__init__("a scratch folder", dry=True)
        self._ledger = Ledger("")  # SQLite's own temporary file
        self._ledger.keeps_open = True
        self._noted: set[tuple[str, str, str]] = set()
        self._pending: tuple[Call, list[Fields], list[str]] | None = None

    def __enter__(self) -> ScratchMemory:
        return self

    def __exit__(self, *_: object) -> None:
        self._ledger.db.close()

    def ledger(self) -> Ledger:
        return self._ledger

    def has_noted(self, call: Call, kind: str, text: str) -> bool:
        return (call.session, kind, text) in self._noted

    def note(self, call: Call, kind: str, texts: list[str]) -> None:
        self._noted.update((call.session, kind, text) for text in texts)

    def is_repeated_denial(self, call: Call) -> bool:
        return False

    def is_news(self, notice: str) -> bool:
        return False

    def grants(self, rules: list[Rule], facts: Facts) -> dict[Rule, Fields]:
        return {}

    def await_approval(self, call: Call, charges: list[Fields], remembered: list[str]) -> None:
        self._pending = call, charges, remembered

    def approve(self, call: Call, facts: Facts) -> None:
        if self._pending and self._pending[0] is call:
            _, charges, remembered = self._pending
            self.note(call, "approved", remembered)
            if charges:
                with self._ledger:
                    self._ledger.approve(charges, call, facts)
