from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ..rules.keys import MODES
from ..rules.model import ASK, DENY
from .common import facts_here, json_option, load_rules, read_moment, rule_fields
from .output import heading, print_json, say, short, show_finding, table, verdict

if TYPE_CHECKING:
    from ..hooks.decision import Decision

_MEANINGS = {
    "allow": "runs with no prompt",
    "ask": "the user is asked",
    "deny": "blocked",
    "pass": "left to Claude Code's own permissions",
}


@click.command()
@click.argument("call")
@click.option(
    "--at", metavar="TIME", help="Judge it at this time, such as 2027-01-08T15:00:00+01:00."
)
@click.option("--mode", type=click.Choice(MODES), default="default", help="The permission mode.")
@click.option("--agent", default="", help="The type of subagent that makes the call.")
@click.option("--session", default="", help="Take this session's budgets into account.")
@json_option
def check(call: str, at: str | None, mode: str, agent: str, session: str, as_json: bool) -> None:
    """Show what would happen to CALL, a shell command or Tool(argument).

    Nothing is run, and no budget is spent. Exits 0 for allow or pass, 1 for ask or deny, and 2 for
    a mistake in the usage or the rules.

    \b
    Example:
      permhooks check 'git push --force origin main'
      permhooks check 'Read(.env)' --json
    """
    from ..hooks.engine import decide
    from ..hooks.spelling import read_call
    from ..hooks.state.memory import Memory

    if not call.strip():
        raise click.UsageError("CALL is empty.")
    facts = facts_here(read_moment(at) if at else None)
    policy, catalog = load_rules(facts)
    payload = {"permission_mode": mode, "agent_type": agent, "session_id": session}
    parsed = read_call(call, policy.tools | catalog.tools, **payload)
    decision = decide(parsed, policy, catalog, facts, Memory(facts.locations.state, dry=True))
    if as_json:
        rules = [rule_fields(rule) for rule in decision.rules]
        print_json(
            {
                "decision": decision.verdict,
                "reason": decision.reason,
                "effects": decision.effects,
                "rules": rules,
            }
        )
    else:
        _show(decision, facts.project.root)
    raise click.exceptions.Exit(int(decision.verdict in (ASK, DENY)))


def _show(decision: Decision, root: str) -> None:
    say(verdict(decision.verdict), f": {_MEANINGS[decision.verdict]}")
    heading("Effects")
    table([[effect] for effect in decision.effects])
    if decision.findings:
        heading("Rules")
    for finding in decision.findings:
        told = (finding.what, finding.advice) if finding.verdict in (ASK, DENY) else ()
        show_finding(finding.verdict, finding.id, short(finding.source, root), *told)
    for remark in decision.remarks:
        say(remark)
