"""Checking a call against all its budgets, and spending, in one transaction."""

from __future__ import annotations

import sqlite3

from ...rules.model import ASK
from ..checks.budget_limit import charge, spent
from ..decision import Finding
from ..wording import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields, Rule
    from ..effects.model import Effect
    from ..settlement import Settlement
    from .ledger import Ledger


def spend(
    case: Settlement, budgets: dict[Rule, list[Effect]]
) -> tuple[list[Finding], list[Fields]]:
    """The budgets that the call would go past, and the charges that wait if the user is asked."""
    charges = {rule: charge(rule, hits, case.call, case.analysis) for rule, hits in budgets.items()}
    charges = {rule: one for rule, one in charges.items() if one["items"]}
    if not charges:
        return [], []
    try:
        with case.memory.ledger() as ledger:
            if any(rule.count == "tokens" for rule in charges) and not _count_tokens(ledger, case):
                return [_uncounted("the transcript is still being counted")], []
            found = (
                _overrun(ledger, case, rule, one, budgets[rule]) for rule, one in charges.items()
            )
            over = [finding for finding in found if finding]
            if not case.findings and all(finding.rule in case.excused for finding in over):
                ledger.spend(list(charges.values()), case.call, case.analysis.facts)
    except (sqlite3.Error, OSError) as error:
        cause = f"the ledger in {case.memory.folder} cannot be used ({error})"
        cure = "" if "locked" in str(error) else ". If it is damaged, `permhooks reset` mends it"
        return [_uncounted(cause + cure)] if any(budgets[rule] for rule in charges) else [], []
    return over, list(charges.values())


def _count_tokens(ledger: Ledger, case: Settlement) -> bool:
    from .tokens import count_tokens

    return count_tokens(ledger, case.call, case.analysis.facts)


def _overrun(
    ledger: Ledger, case: Settlement, rule: Rule, charge: Fields, hits: list[Effect]
) -> Finding | None:
    used, wanted = ledger.standing(charge, case.call)
    if not wanted or used + wanted <= charge["limit"]:
        return None
    charge["renews"] = rule not in case.excused
    advice = spent(
        rule, charge, used, wanted, ledger.frees_at(charge, used + wanted - charge["limit"])
    )
    return Finding(rule.verdict, describe(hits[0], case.analysis), advice, rule)


def _uncounted(cause: str) -> Finding:
    advice = f"This call is under a budget that cannot be checked: {cause}."
    return Finding(ASK, "", advice, id="ledger")
