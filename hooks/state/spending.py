"""Checking a call against all its budgets, and spending, in one transaction."""

from __future__ import annotations

import sqlite3

from ...rules.model import ASK
from ..checks.budget_limit import charge, spent
from ..decision import Finding, advice_of, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields, Rule
    from ..call import Call
    from ..effects.analysis import Analysis
    from ..effects.model import Effect
    from .memory import Memory


def spend(
    call: Call,
    analysis: Analysis,
    budgets: dict[Rule, list[Effect]],
    excused: set[Rule],
    asking: bool,
    memory: Memory,
) -> tuple[list[Finding], list[Fields]]:
    """The budgets that the call would go past, and the charges that wait if the user is asked."""
    charges = {rule: charge(rule, hits, call, analysis) for rule, hits in budgets.items()}
    charges = {rule: one for rule, one in charges.items() if one["items"]}
    over = []
    if not charges:
        return [], []
    try:
        with memory.ledger() as ledger:
            if any(rule.count == "tokens" for rule in charges):
                from .tokens import count_tokens

                if not count_tokens(ledger, call, analysis.facts):
                    return [_uncounted("the transcript is still being counted")], []
            for rule, one in charges.items():
                used, wanted = ledger.standing(one, call)
                if wanted and used + wanted > one["limit"]:
                    frees_at = ledger.frees_at(one, used + wanted - one["limit"])
                    advice = f"{spent(rule, one, used, wanted, frees_at)} {advice_of(rule) if rule.reason else 'Ask the user how to go on.'}"
                    over.append(
                        Finding(rule.verdict, describe(budgets[rule][0], analysis), advice, rule)
                    )
                    one["renews"] = rule not in excused
            if not asking and all(finding.rule in excused for finding in over):
                ledger.spend(list(charges.values()), call, analysis.facts)
    except (sqlite3.Error, OSError) as error:
        if not any(budgets[rule] for rule in charges):
            return [], []
        cure = (
            ""
            if "locked" in str(error)
            else " If it is damaged, `permhooks reset --all` starts a new one."
        )
        return [_uncounted(f"the ledger in {memory.folder} cannot be used ({error}).{cure}")], []
    return over, list(charges.values())


def _uncounted(cause: str) -> Finding:
    return Finding(
        ASK,
        "",
        f"This call is under a budget that cannot be checked: {cause.rstrip('.')}.",
        id="ledger",
    )
