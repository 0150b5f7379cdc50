from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

import click

from ..hooks.policy import Policies, is_trusted
from ..rules.model import PASS, unpack
from .common import facts_here, json_option, rule_fields
from .output import heading, print_json, say, short, table, verdict

if TYPE_CHECKING:
    from ..rules.model import Fields


@click.command()
@json_option
def rules(as_json: bool) -> None:
    """List what is in force, from where, and what is lifted or ignored.

    \b
    Example:
      permhooks rules
    """
    from ..hooks.state.grants import grants_in

    facts = facts_here()
    policy, _ = Policies().load(facts)
    granted = {
        grant["rule"] for grant in grants_in(facts.locations.state, facts.project.root, facts.now)
    }
    listed = []
    for rule in policy.rules():
        notes = [f"lifted for what {policy.rule(number).id} allows" for number in rule.lifted_by]
        notes += ["granted for now"] * (rule.id in granted)
        listed.append(rule_fields(rule) | {"in_force": True, "note": "; ".join(notes)})
    listed += [
        rule_fields(unpack(packed)) | {"in_force": False, "note": why}
        for packed, why in policy.inactive
    ]
    report = {
        "project": facts.project.root,
        "trusted": is_trusted(facts),
        "unmatched": policy.unmatched,
        "rules": listed,
    }
    report |= {"ignored": policy.untrusted, "warnings": policy.warnings, "errors": policy.errors}
    print_json(report) if as_json else _show(report)
    raise click.exceptions.Exit(2 * bool(policy.errors))


def _show(report: Fields) -> None:
    root = report["project"]
    say(
        (root, "bold"),
        " is trusted." if report["trusted"] else " is not trusted, so its files can only tighten.",
    )
    files = list(dict.fromkeys(rule["file"] for rule in report["rules"]))
    ordered = sorted(report["rules"], key=lambda rule: (files.index(rule["file"]), rule["line"]))
    for (file, layer), group in groupby(ordered, lambda rule: (rule["file"], rule["layer"])):
        heading(f"{short(file, root)} ({layer})")
        table(
            [
                [
                    (f"{rule['line']:>4}", "dim"),
                    verdict(rule["verdict"] if rule["in_force"] else "off"),
                    rule["id"],
                    f"({rule['note']}) {rule['summary']}" if rule["note"] else rule["summary"],
                ]
                for rule in group
            ]
        )
    if report["unmatched"] != PASS:
        heading(f"Calls that nothing covers: {report['unmatched']}")
    for kind, label in (("ignored", "Ignored"), ("warnings", "Warning"), ("errors", "Error")):
        for text in report[kind]:
            say((f"{label}: ", "bold red" if kind == "errors" else "bold yellow"), text)
