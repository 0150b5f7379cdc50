from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import click

from ..rules.model import ALLOW, ASK, DENY, PASS
from .common import json_option
from .output import STYLES, bar, counted, heading, print_json, say, table, verdict

if TYPE_CHECKING:
    from ..rules.model import Fields

transcripts_argument = click.argument("transcripts", nargs=-1, type=click.Path(exists=True))
_EXAMPLES = 3
_MEANINGS = {
    DENY: "denied",
    ASK: "asked",
    ALLOW: "approved with no prompt",
    PASS: "left to Claude Code",
}


@click.command()
@transcripts_argument
@json_option
def replay(transcripts: tuple[str, ...], as_json: bool) -> None:
    """Judge the calls in past sessions by today's rules. Nothing is run or spent.

    TRANSCRIPTS are Claude Code's .jsonl files, or folders of them. Default: this project's.

    \b
    Example:
      permhooks replay
    """
    from ..hooks.state.audit import summary
    from .history import History

    history = History(transcripts)
    totals: Counter[str] = Counter(dict.fromkeys(_MEANINGS, 0))
    rules: dict[tuple[str, str], Fields] = {}
    for call, decision in history.decisions():
        totals[decision.verdict] += 1
        names = [finding.id for finding in decision.findings if finding.verdict == decision.verdict]
        names = names or {PASS: [], ALLOW: ["read-only"]}.get(
            decision.verdict, [f.id for f in decision.findings]
        )
        for name in dict.fromkeys(names):
            row = rules.setdefault(
                (decision.verdict, name),
                {"rule": name, "decision": decision.verdict, "calls": 0, "examples": []},
            )
            row["calls"] += 1
            if (
                len(row["examples"]) < _EXAMPLES
                and (text := f"{call.tool}  {summary(call)}") not in row["examples"]
            ):
                row["examples"].append(text)
    report = {
        "transcripts": len(history.transcripts.paths),
        "calls": totals.total(),
        "skipped": history.transcripts.skipped,
    }
    order = list(_MEANINGS)
    ranked = sorted(rules.values(), key=lambda row: (order.index(row["decision"]), -row["calls"]))
    (print_json if as_json else _show)({**report, "decisions": dict(totals), "rules": ranked})


def _show(report: Fields) -> None:
    if not report["transcripts"]:
        say(
            "Claude Code has no transcripts of this project yet. Name a .jsonl file to replay another's."
        )
        return
    say(
        f"{counted(report['calls'], 'call')} in {counted(report['transcripts'], 'transcript')}, judged against the files as they are today."
    )
    if report["skipped"]:
        say(f"{counted(report['skipped'], 'line')} could not be read, and were passed over.")
    say()
    table(
        [
            [
                verdict(word),
                f"{count:,}",
                _MEANINGS[word],
                bar(count, report["calls"], STYLES[word]),
            ]
            for word, count in report["decisions"].items()
        ]
    )
    if report["rules"]:
        heading("By rule")
    for row in report["rules"]:
        say(
            "  ",
            verdict(row["decision"], 7),
            (row["rule"], "bold"),
            f"  {counted(row['calls'], 'call')}",
        )
        for example in row["examples"] if row["decision"] != ALLOW else ():
            say((f"           {example[:110]}", "dim"))
