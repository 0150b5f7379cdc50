from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ..rules.cache import checksum
from ..rules.files import list_folder, remove
from .common import Failure, facts_here, find_rules, load_rules
from .output import counted, say
from .status import in_session

if TYPE_CHECKING:
    from ..hooks.facts import Facts
    from ..hooks.state.ledger import Ledger
    from ..rules.model import Rule


@click.command()
@click.argument("rule", required=False)
@click.option("--session", help="Only this session.")
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Every project: a new ledger, and no grants or approvals.",
)
def reset(rule: str | None, session: str | None, everything: bool) -> None:
    """Start this project's budgets again, or only that of RULE.

    Without RULE, grants and remembered approvals end too. The log stays.

    \b
    Example:
      permhooks reset
    """
    facts = facts_here()
    if everything:
        _remove(facts.locations.state, "grants", "pending", "sessions")
        say("Started a new ledger. No grant or remembered approval is left.")
        return
    policy = load_rules(facts)[0]
    named = find_rules(policy, rule) if rule else policy.rules()
    budgets = [one for one in named if one.limit is not None]
    if rule and not budgets:
        raise Failure(f"{rule} has no limit, so there is nothing to reset")
    _reset_budgets(budgets, facts, session)
    if not rule:
        _forget_approvals(facts, session)
    say(f"Started {counted(len(budgets), 'budget')} again.")


def _reset_budgets(budgets: list[Rule], facts: Facts, session: str | None) -> None:
    import sqlite3

    from ..hooks.state.memory import Memory

    try:
        with Memory(facts.locations.state).ledger() as ledger:
            for rule in budgets:
                _start_again(ledger, rule, facts, session)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) not in (
            sqlite3.SQLITE_NOTADB,
            sqlite3.SQLITE_CORRUPT,
        ):
            raise Failure(f"the ledger cannot be used: {error}", 1) from None
        _remove(facts.locations.state)
        say("The ledger was damaged, so a new one starts, for every project.")


def _forget_approvals(facts: Facts, session: str | None) -> None:
    from ..hooks.state.grants import revoke_grants
    from ..hooks.state.history import oldest_first

    state, root = facts.locations.state, facts.project.root
    revoke_grants(state, root, facts.now)
    stopped = oldest_first(state, containing=b'"findings"')
    for name in [session] if session else {e["session"] for e in stopped if e["project"] == root}:
        remove(f"{state}/sessions/{checksum(name)}")


def _start_again(ledger: Ledger, rule: Rule, facts: Facts, session: str | None) -> None:
    from ..hooks.checks.budget_limit import account

    root = facts.project.root
    ledger.clear(rule.key, root, session)
    for name in ([session] if session else ledger.sessions(root)) if rule.count == "tokens" else ():
        call = in_session(name)
        for one in ledger.scopes(account(rule, call, root, facts.now)):
            ledger.renew(one, call, facts)


def _remove(state: str, *folders: str) -> None:
    """The ledger, and all that is in these folders."""
    inside = [f"{folder}/{name}" for folder in folders for name in list_folder(f"{state}/{folder}")]
    for name in ("ledger.sqlite3", "ledger.sqlite3-journal", *inside):
        remove(f"{state}/{name}")
