"""The state folder. Nothing that fails here changes a decision, except that a budget which
cannot be counted asks."""

from __future__ import annotations

import os
import time

from ...rules.cache import checksum
from ...rules.files import open_to_append, read_text, write_atomically
from . import audit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from ...rules.model import Rule, UndoKey
    from ..checks.budget_limit import Charge
    from ..clients.call import Call
    from ..context.context import Context
    from ..facts.evidence import Note
    from .approvals import Pending
    from .entries import Entry
    from .grants import Grant
    from .ledger import Ledger
    from .saved.repository import Repository
    from .saved.saved_files import SavedFiles

_TOLD_BYTES = 34_000  # 2,000 notices. Past this, the older half goes


class Store:
    """If `dry`, it is read and never changed. Only the hook has a `launcher`."""

    def __init__(self, folder: str, dry: bool = False, launcher: str = "") -> None:
        self.folder, self.dry, self.launcher = folder, dry, launcher
        self._saved = f"{folder}/saved"

    def ledger(self) -> Ledger:
        from .ledger import Ledger

        return Ledger(f"{self.folder}/ledger.sqlite3", self.dry)

    def _notes(self, call: Call) -> str:
        return f"{self.folder}/sessions/{checksum(call.session)}"

    def noted(self, call: Call) -> Callable[[Note, str], bool]:
        """Tells whether a text is in the session's notes, which hold only checksums."""
        notes: list[str] = []  # read once, if at all

        def has_noted(kind: Note, text: str) -> bool:
            if not notes:
                notes.append((read_text(self._notes(call), 64 << 20) or "") if call.session else "")
            return f"{kind} {checksum(text)}\n" in notes[0]

        return has_noted

    def note(self, call: Call, notes: Sequence[tuple[Note, str]]) -> None:
        if notes and call.session:
            self._append(
                self._notes(call), "".join(f"{kind} {checksum(text)}\n" for kind, text in notes)
            )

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
        told = read_text(path, 64 << 20) or ""
        if line in told:
            return False
        if len(told) < _TOLD_BYTES or self.dry:
            self._append(path, line)
            return True
        try:
            write_atomically(path, (told[-_TOLD_BYTES // 2 :] + line).encode(), durable=False)
        except OSError:
            pass
        return True

    def grant(self, rule: Rule, context: Context) -> Grant | None:
        if not os.access(f"{self.folder}/grants", os.F_OK):
            return None
        from .grants import find_grant

        return find_grant(self.folder, context.project.root, rule.id, context.now)

    def await_approval(
        self, call: Call, charges: Sequence[Charge], remembered: Sequence[str]
    ) -> None:
        if call.id and not self.dry:
            from .approvals import await_approval

            await_approval(
                self.folder, call, {"charges": list(charges), "remembered": list(remembered)}
            )

    def await_run(self, call: Call, mask: bool, made: Sequence[str]) -> list[str]:
        """Has the hook started again after the call. Returns what the user must be told."""
        if self.launcher and not self.dry:
            from .approvals import await_run

            pending: Pending = {"charges": [], "remembered": [], "mask": mask, "made": list(made)}
            pending["fingerprint"] = call.fingerprint()
            try:
                await_run(self.folder, call, pending, self.launcher)
            except OSError as error:
                cause = f"{error.filename}: {error.strerror}"
                return [f"permhooks cannot mask this call's output: {cause}"] if mask else []
        return []

    def is_awaited(self, call: Call) -> bool:
        """Whether the hook will be started again after this call."""
        if not self.launcher or not call.id:
            return False
        from .approvals import is_run_awaited

        return is_run_awaited(self.folder, call)

    def is_away(self, now: float) -> bool:
        """A trial call is answered as if the user were there."""
        if self.dry or not os.access(f"{self.folder}/away", os.F_OK):
            return False
        from .absence import current_absence

        return current_absence(self.folder, now) is not None

    def must_save(self, call: Call, root: str) -> bool:
        """A project is saved once for each prompt, by the real clock."""
        from .saved.marks import is_due

        return not self.dry and is_due(self._saved, call.session, call.prompt, root, time.time())

    def head_start(self, call: Call, root: str, env: Mapping[str, str]) -> Repository | None:
        if not root or not self.must_save(call, root):
            return None
        from .saved.head_start import head_start

        return head_start(self._saved, root, env)

    def saved_files(self, settings: Mapping[UndoKey, int], env: Mapping[str, str]) -> SavedFiles:
        from .saved.model import Limits
        from .saved.saved_files import SavedFiles

        usual = Limits()
        limits = Limits(
            settings.get("max_file", usual.max_file),
            settings.get("max_store", usual.max_store),
            settings.get("keep", usual.keep),
        )
        return SavedFiles(self._saved, limits, env)

    def take_pending(self, call: Call, now: float) -> list[Pending]:
        from .approvals import take_pending

        return take_pending(self.folder, call, now)

    def approve(self, call: Call, context: Context, waiting: list[Pending] | None = None) -> None:
        """The call ran. If we had asked about it, the user said yes."""
        for pending in self.take_pending(call, context.now) if waiting is None else waiting:
            self.note(call, [("approved", key) for key in pending["remembered"]])
            if pending["charges"]:
                with self.ledger() as ledger:
                    ledger.approve(pending["charges"], call, context)

    def record(self, line: Entry, now: float) -> list[str]:
        """Adds to the log. Returns what the user must be told."""
        try:
            if not self.dry:
                audit.append(self.folder, line, now)
        except OSError as error:
            return [
                f"permhooks: the audit log in {self.folder} cannot be written: {error.strerror}"
            ]
        return []
