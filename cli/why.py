from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

import click

from ..rules.model import ASK, BUILT_IN, DENY, NATIVE, SYSTEM
from .common import Failure, facts_here, json_option
from .log import local_time, reference
from .output import heading, print_json, say, short, show_finding, table, verdict

if TYPE_CHECKING:
    from ..hooks.facts import Facts
    from ..rules.model import Fields

_WITHOUT_RULE = {
    "broken-rules": ("permhooks test", "list the mistakes in the rule files"),
    "ledger": ("permhooks doctor", "find out what ails the ledger"),
    "internal-error": ("permhooks doctor", "check the install"),
}


@click.command()
@click.argument("ref", required=False)
@json_option
def why(ref: str | None, as_json: bool) -> None:
    """Explain the last call that was stopped here, and the ways forward.

    REF picks another: its reference in `permhooks log`, its tool_use_id, or 2 for the last but one.

    \b
    Example:
      permhooks why
    """
    facts = facts_here()
    entry = _find(facts, ref)
    if entry is None and ref:
        raise Failure(f'the log has no call "{ref}"; `permhooks log` shows the references', 1)
    if as_json:
        print_json(
            entry and entry | {"ways_forward": [command for command, _ in _ways_forward(entry)]}
        )
    elif entry is None:
        say("No call has been stopped in this project.")
    else:
        _show(entry, facts.project.root)


def _find(facts: Facts, ref: str | None) -> Fields | None:
    from itertools import islice

    from ..hooks.state.history import newest_first

    state = facts.locations.state
    if ref and not (ref.isdecimal() and len(ref) < 5):
        return next((e for e in newest_first(state) if ref in (e["id"], reference(e))), None)
    stopped = (
        e
        for e in newest_first(state, containing=b'"findings"')
        if e["project"] == facts.project.root
    )
    return next(islice(stopped, max(int(ref or 1) - 1, 0), None), None)


def _show(entry: Fields, root: str) -> None:
    say(verdict(entry["decision"]), f"  {entry['tool']}  ", (entry["input"], "bold"))
    say((f"{local_time(entry)}, session {entry['session']}", "dim"))
    if entry["decision"] not in (ASK, DENY):
        say(f"It was not stopped. Rules that matched: {', '.join(entry['rules']) or 'none'}.")
        return
    heading("Effects")
    table([[effect] for effect in entry.get("effects", ())])
    heading("Rules")
    for found in entry.get("findings", ()):
        source = short(found["source"], root)
        show_finding(found["verdict"], found["id"], source, found["what"], found["advice"])
    heading("Ways forward")
    for command, effect in [*_ways_forward(entry), ("", "or do it yourself, in your own terminal")]:
        say("  ", (command, "bold"), (f"{'   ' * bool(command)}# {effect}", "dim"))


def _ways_forward(entry: Fields) -> list[tuple[str, str]]:
    ways = []
    for found in entry.get("findings", ()):
        name, narrow = shlex.quote(found["id"]), _narrowly(found["what"])
        if found["id"] == "unmatched" and narrow:
            ways.append((f"permhooks add allow {narrow}", "allow it from now on"))
        elif not found["layer"]:
            ways += [_WITHOUT_RULE[found["id"]]] if found["id"] in _WITHOUT_RULE else []
        elif found["layer"] in (SYSTEM, NATIVE):
            ways.append(
                (
                    f"$EDITOR {shlex.quote(found['source'].rpartition(':')[0] or found['source'])}",
                    "only that file can change this rule",
                )
            )
        else:
            ways.append((f"permhooks grant {name} --once", "let the next such call through"))
            ways.append((f"permhooks grant {name} --for 15m", "lift the rule for a while"))
            if found["advice"].startswith("Budget spent"):
                ways.append((f"permhooks reset {name}", "start the budget again"))
            elif narrow:
                where = "" if found["layer"] in (BUILT_IN, "project") else " --user"
                ways.append(
                    (
                        f"permhooks add allow {narrow} --lift {name}{where}",
                        "allow just this from now on",
                    )
                )
    return ways


def _narrowly(what: str) -> str:
    """Options for `permhooks add` that match only what was stopped, where its words are whole."""
    verb, _, target = what.partition(" ")
    if any(
        sign in target
        for sign in ("...", "***", "$", "*", " -> ", " on another machine", "(some of")
    ):
        return ""
    access = {"read": "read", "write": "write", "edit": "write", "delete": "delete"}.get(verb)
    if access:
        path = target.removesuffix(" and what is in it")
        return (
            f"--path {shlex.quote(path if path.startswith('/') else f'./{path}')} --access {access}"
        )
    option = {"run": "--command", "reach": "--host", "use": "--tool"}.get(verb)
    return f"{option} {shlex.quote(target)}" if option else ""
