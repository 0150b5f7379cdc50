from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ..rules.model import ALLOW
from .common import Failure, facts_here, json_option, load_rules
from .output import bar, heading, print_json, say, table

if TYPE_CHECKING:
    from ..hooks.call import Call
    from ..hooks.facts import Facts
    from ..rules.model import Fields, Rule


@click.command()
@click.option("--session", help="Which session's budgets. Default: the latest in this project.")
@json_option
def status(session: str | None, as_json: bool) -> None:
    """Show the budgets used, the windows open, and the grants in force.

    \b
    Example:
      permhooks status
    """
    from ..hooks.state.grants import grants_in
    from ..hooks.state.history import newest_first

    facts = facts_here()
    state, root = facts.locations.state, facts.project.root
    rules = load_rules(facts)[0].rules()
    if session is None:
        here = (entry for entry in newest_first(state) if entry["project"] == root)
        session = next((entry["session"] for entry in here if entry["session"]), "")
    report = {
        "session": session,
        "budgets": _budgets(
            [rule for rule in rules if rule.limit is not None], in_session(session), facts
        ),
        "windows": [
            _window(rule, facts.now)
            for rule in rules
            if any(one.during for one in rule.selectors + rule.exceptions)
        ],
        "grants": [
            {key: grant[key] for key in ("rule", "once", "until")}
            for grant in grants_in(state, root, facts.now)
        ],
    }
    print_json(report) if as_json else _show(report)


def in_session(session: str) -> Call:
    from ..hooks.call import Call

    return Call({"tool_name": "permhooks", "tool_input": {}, "session_id": session})


def _budgets(rules: list[Rule], call: Call, facts: Facts) -> list[Fields]:
    import sqlite3

    from ..hooks.checks.budget_limit import account
    from ..hooks.state.memory import Memory

    found = []
    try:
        with Memory(facts.locations.state, dry=True).ledger() as ledger:
            for rule in rules:
                scopes = ledger.scopes(account(rule, call, facts.project.root, facts.now))
                for one in scopes if rule.per == "agent" else scopes[:1]:
                    terms = {"rule": rule.id, "used": ledger.used(one), "limit": rule.limit}
                    found.append(
                        terms
                        | {
                            "count": rule.count,
                            "per": rule.per,
                            "agent": one["scope"].get("agent", ""),
                        }
                    )
    except sqlite3.Error as error:
        raise Failure(
            f"the ledger cannot be read ({error}); `permhooks reset` starts a new one", 1
        ) from None
    return found


def _window(rule: Rule, now: float) -> Fields:
    from ..hooks.checks.time_window import rule_applies, when_it_changes

    applies = rule_applies(rule.selectors, rule.exceptions, now)
    until = when_it_changes(rule.selectors, rule.exceptions, now)
    return {"rule": rule.id, "open": applies == (rule.verdict == ALLOW), "until": until}


def _show(report: Fields) -> None:
    from ..hooks.checks.time_window import in_words

    say(f"Session: {report['session'] or 'none yet'}")
    budgets = [
        [
            b["rule"],
            f"{b['used']:,} of {b['limit']:,} {b['count']} per {b['per']} {b['agent']}",
            bar(b["used"], b["limit"], "red" if b["used"] >= b["limit"] else "green"),
        ]
        for b in report["budgets"]
    ]
    windows = [
        [
            w["rule"],
            ("open", "green") if w["open"] else ("closed", "red"),
            f"until {w['until']}" if w["until"] else "for good",
        ]
        for w in report["windows"]
    ]
    grants = [
        [g["rule"], f"{'for one call, ' * g['once']}until {in_words(g['until'], '')}"]
        for g in report["grants"]
    ]
    for title, rows in (("Budgets", budgets), ("Windows", windows), ("Grants", grants)):
        heading(title)
        table(rows or [["none"]])
