"""The state folder, as the engine sees it. Nothing that fails here changes a decision, except
that a budget which cannot be counted asks."""

from __future__ import annotations

import os

from ...rules.cache import checksum
from ...rules.files import open_to_append, read_text, remove
from . import audit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields, Rule
    from ..call import Call
    from ..decision import Decision
    from ..facts import Facts
    from .ledger import Ledger


class Memory:
    """If `dry`, it is read and never changed."""

    def __init__(self, folder: str, dry: bool = False) -> None:
        self.folder, self.dry = folder, dry

    def ledger(self) -> Ledger:
        from .ledger import Ledger

        return Ledger(f"{self.folder}/ledger.sqlite3", self.dry)

    def _notes(self, call: Call) -> str:
        return f"{self.folder}/sessions/{checksum(call.session)}"

    def has_noted(self, call: Call, kind: str, text: str) -> bool:
        """A session's notes are checksums, of files "made", calls "denied" and rules "approved"."""
        return bool(call.session) and f"{kind} {checksum(text)}\n" in (
            read_text(self._notes(call), 64 << 20) or ""
        )

    def note(self, call: Call, kind: str, texts: list[str]) -> None:
        if texts and call.session:
            self._append(self._notes(call), "".join(f"{kind} {checksum(text)}\n" for text in texts))

    def is_repeated_denial(self, call: Call) -> bool:
        repeated = self.has_noted(call, "denied", fingerprint := call.fingerprint())
        self.note(call, "denied", [] if repeated else [fingerprint])
        return repeated

    def _append(self, path: str, text: str) -> None:
        try:
            if not self.dry:
                with open(open_to_append(path), "ab", buffering=0) as file:
                    file.write(text.encode())
        except OSError:
            pass

    def is_news(self, notice: str) -> bool:
        """True the first time that the user is to be told something."""
        line, path = f"{checksum(notice)}\n", f"{self.folder}/told"
        if line in (read_text(path) or ""):
            return False
        self._append(path, line)
        return True

    def grants(self, rules: list[Rule], facts: Facts) -> dict[Rule, Fields]:
        if not rules or not os.access(f"{self.folder}/grants", os.F_OK):
            return {}
        from .grants import find_grant

        found = {
            rule: find_grant(self.folder, facts.project.root, rule.id, facts.now) for rule in rules
        }
        return {rule: grant for rule, grant in found.items() if grant}

    def use_grant(self, grant: Fields) -> bool:
        """False if another call has just used up a grant for one call."""
        if grant["once"] and not self.dry and not grant.get("used"):
            grant["used"] = remove(grant["path"])
        return bool(self.dry or not grant["once"] or grant["used"])

    def await_approval(self, call: Call, charges: list[Fields], remembered: list[str]) -> None:
        if (charges or remembered) and call.id and not self.dry:
            from .approvals import await_approval

            await_approval(self, call, charges, remembered)

    def approve(self, call: Call, facts: Facts) -> None:
        """The call ran. If we had asked about it, the user said yes."""
        from .approvals import approve

        approve(self, call, facts)

    def record(self, call: Call, decision: Decision, facts: Facts, check: str) -> list[str]:
        """Logs a decision. Returns what the user must be told."""
        try:
            if not self.dry:
                audit.append(self.folder, audit.entry(call, decision, facts, check), facts.now)
        except OSError as error:
            return [
                f"permhooks: the audit log in {self.folder} cannot be written: {error.strerror}"
            ]
        return []
