"""One call's dealings with the store: what deciding reads, and the one place that commits."""

from __future__ import annotations

import os

from ...rules.files import remove
from ..decide.findings import Standing
from ..decide.stored import Uncounted, Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Rule
    from ..checks.budget_limit import Charge
    from ..decide.engine import Matches
    from ..decide.saving import Changes
    from .grants import Grant
    from .ledger import Ledger
    from .saved.repository import Repository
    from .store import Store


class Transaction:
    """The ledger is locked from the first look at a budget until the commit."""

    def __init__(self, store: Store, matches: Matches, started: Repository | None) -> None:
        self.store, self.call, self.context = store, matches.call, matches.evidence.context
        self.matches, self.started = matches, started
        self.references: list[str] = []
        self.notices: list[str] = []
        self._not_saved: list[tuple[str, str]] | None = None  # None: no save has been tried
        self._ledger: Ledger | None = None
        self._ledger_fault = ""
        self._tokens_counted = False
        self._grants: dict[str, Grant | None] = {}
        self._used: set[str] = set()

    def __enter__(self) -> Transaction:
        return self

    def __exit__(self, *_: object) -> None:
        if self._ledger:
            self._ledger.end(keep=False)

    def is_granted(self, rule: Rule) -> bool:
        if rule.id not in self._grants:
            self._grants[rule.id] = self.store.grant(rule, self.context) or self._for_call(rule)
        return self._grants[rule.id] is not None

    def _for_call(self, rule: Rule) -> Grant | None:
        if not os.access(f"{self.store.folder}/grants", os.F_OK):
            return None
        from .grants import find_grant
        from .stops import identity

        root, now = self.context.project.root, self.context.now
        return find_grant(self.store.folder, root, rule.id, now, identity(self.call))

    def not_saved(self) -> list[tuple[str, str]]:
        return self._not_saved or []

    def standing(self, charge: Charge) -> Standing:
        import sqlite3

        from ..decide.messages import unpriced_in_words

        if self._ledger_fault:
            raise Uncounted(self._ledger_fault)
        try:
            ledger = self._ledger = self._ledger or self.store.ledger().begin()
            if charge["count"] in ("tokens", "usd"):
                self._count_tokens(ledger)
            used, wanted = ledger.standing(charge, self.call)
            excess = used + wanted - charge["limit"]
            frees_at = charge["until"] or (ledger.frees_at(charge, excess) if excess > 0 else 0)
            unpriced = ledger.unpriced(charge) if charge["count"] == "usd" else ()
        except (sqlite3.Error, OSError) as error:
            self._give_up_ledger(error)
            raise Uncounted(self._ledger_fault) from None
        if unpriced and self.store.is_news(notice := f"permhooks: {unpriced_in_words(unpriced)}"):
            self.notices.append(notice)
        return Standing(used, wanted, frees_at, unpriced)

    def _count_tokens(self, ledger: Ledger) -> None:
        from .tokens import count_tokens

        if self._tokens_counted:
            return
        if not count_tokens(ledger, self.call, self.context, self.matches.prices):
            raise Uncounted("the transcript is still being counted")
        self._tokens_counted = True

    def _give_up_ledger(self, error: Exception) -> None:
        self._ledger_fault = f"the ledger in {self.store.folder} cannot be used ({error})"
        if "locked" not in str(error):
            self._ledger_fault += ". If it is damaged, `permhooks reset` fixes it"
        ledger, self._ledger = self._ledger, None
        if ledger:
            ledger.end(keep=False)

    def commit(self, writes: Writes) -> bool:
        """False if what was read no longer holds. The call must then be decided again."""
        if not self._save(writes.changes):
            return False
        if not all(map(self._use_grant, writes.grants)) or not self._spend(writes):
            return False
        self.store.note(
            self.call, [*writes.notes, *(("wrote", one) for one in writes.changes.marks)]
        )
        if writes.stopped_by and not self.store.dry:
            from .stops import note_stop

            root, now = self.context.project.root, self.context.now
            note_stop(self.store.folder, root, self.call, writes.stopped_by, now)
        if writes.spend_if_approved or writes.remember_if_approved:
            self.store.await_approval(
                self.call, writes.spend_if_approved, writes.remember_if_approved
            )
        if writes.mask_output or writes.changes.made:
            self.notices += self.store.await_run(self.call, writes.mask_output, writes.changes.made)
        if writes.changes.project and self.store.must_save(self.call, writes.changes.project):
            from .saving import save_project

            saving, notices = save_project(
                self.store, self.matches, writes.changes.project, self.started
            )
            self.references += filter(None, [saving])
            self.notices += filter(self.store.is_news, notices)
        return True

    def _save(self, changes: Changes) -> bool:
        if not changes.save or self.store.dry or self._not_saved is not None:
            return True
        from .saving import save_named

        if self._ledger:  # other calls must not wait for it while files are copied
            self._spend(Writes())
            self._save(changes)
            return False
        saving = save_named(self.store, self.matches, changes.save)
        self.references += filter(None, [saving.reference])
        self._not_saved = [(one.path, one.cause) for one in saving.failed]
        return not saving.failed

    def _use_grant(self, rule: Rule) -> bool:
        """False if another call has just used up a grant for one call."""
        grant = self._grants[rule.id]
        if not grant or not grant["once"] or self.store.dry or rule.id in self._used:
            return True
        if remove(grant["path"]):
            self._used.add(rule.id)
            return True
        self._grants[rule.id] = None
        return False

    def _spend(self, writes: Writes) -> bool:
        if not self._ledger:
            return True
        import sqlite3

        try:
            if writes.spend:
                self._ledger.spend(writes.spend, self.call, self.context)
            ledger, self._ledger = self._ledger, None
            ledger.end(keep=True)
        except (sqlite3.Error, OSError) as error:
            self._give_up_ledger(error)
            return False
        return True
