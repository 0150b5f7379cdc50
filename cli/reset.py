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
    import sqlite3

    from ..hooks.state.grants import revoke_grants
    from ..hooks.state.history import oldest_first
    from ..hooks.state.memory import Memory

    facts = facts_here()
    state, root = facts.locations.state, facts.project.root
    if everything:
        _wipe(state)
        return
    policy = load_rules(facts)[0]
    budgets = [
        one
        for one in (find_rules(policy, rule) if rule else policy.rules())
        if one.limit is not None
    ]
    if rule and not budgets:
        raise Failure(f"{rule} has no limit, so there is nothing to reset")
    try:
        with Memory(state).ledger() as ledger:
            for one in budgets:
                _start_again(ledger, one, facts, session)
    except sqlite3.Error as error:
        raise Failure(
            f"the ledger cannot be used ({error}); `permhooks reset --all` starts a new one", 1
        ) from None
    if not rule:
        revoke_grants(state, root, facts.now)
        asked = (
            e["session"]
            for e in oldest_first(state, containing=b'"findings"')
            if e["project"] == root
        )
        for name in {session} if session else set(asked):
            remove(f"{state}/sessions/{checksum(name)}")
    say(f"Started {counted(len(budgets), 'budget')} again.")


def _start_again(ledger: Ledger, rule: Rule, facts: Facts, session: str | None) -> None:
    from ..hooks.checks.budget_limit import account

    root = facts.project.root
    ledger.clear(rule.key, root, session)
    for name in ([session] if session else ledger.sessions(root)) if rule.count == "tokens" else ():
        call = in_session(name)
        for one in ledger.scopes(account(rule, call, root, facts.now)):
            ledger.renew(one, call, facts)


def _wipe(state: str) -> None:
    names = ["ledger.sqlite3", "ledger.sqlite3-journal"]
    for folder in ("grants", "pending", "sessions"):
        names += [f"{folder}/{name}" for name in list_folder(f"{state}/{folder}")]
    for name in names:
        remove(f"{state}/{name}")
    say("Started a new ledger. No grant or remembered approval is left.")
