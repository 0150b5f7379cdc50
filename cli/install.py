from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .common import Failure, facts_here
from .output import heading, say, short, table, verdict

if TYPE_CHECKING:
    from ..hooks.facts import Facts
    from ..installer.install import Change

user_option = click.option("--user", is_flag=True, help="Your own settings, for every project.")
local_option = click.option(
    "--local", is_flag=True, help="Only .claude/settings.local.json, which is not committed."
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show the changes as a diff, and make none."
)


@click.command()
@user_option
@local_option
@click.option(
    "--optional/--required",
    default=None,
    help="Whether teammates without permhooks may work on. Default: as it is, else required.",
)
@dry_run_option
def install(user: bool, local: bool, optional: bool | None, dry_run: bool) -> None:
    """Register the hook with Claude Code, and trust this project.

    \b
    Example:
      permhooks install --dry-run
    """
    from ..installer import install as installer

    facts, scope = facts_here(), scope_of(user, local)
    if dry_run:
        show_diff(installer.plan_install(facts.project, scope, optional))
        return
    changes = installer.install(facts.project, scope, optional)
    for change in changes:
        done = "Already installed in" if change.after == change.before else "Installed in"
        say(f"{done} ", (short(change.path, facts.project.root), "bold"))
    _try_it(facts, changes)


def scope_of(user: bool, local: bool) -> str:
    if user and local:
        raise click.UsageError("Choose one of --user and --local.")
    return "user" if user else "local" if local else "project"


def show_diff(changes: list[Change]) -> None:
    from difflib import unified_diff

    for path, before, after, _ in changes:
        lines = unified_diff(
            (before or "").splitlines(), (after or "").splitlines(), path, path, lineterm=""
        )
        for line in lines:
            say((line.expandtabs(), {"+": "green", "-": "red", "@": "cyan"}.get(line[0], "")))
    if all(change.before == change.after for change in changes):
        say("Nothing would change.")


def _try_it(facts: Facts, changes: list[Change]) -> None:
    from ..hooks.policy import Policies
    from ..installer.doctor import settings_problems
    from ..installer.entries import BEFORE, find_ours
    from ..installer.probe import SAMPLES, probe
    from ..installer.settings_file import parse

    hook = find_ours(parse(changes[0].after), BEFORE)[0][2]["command"]
    answers = [probe(hook, facts.project, command) for command in SAMPLES]
    if failed := [answer for answer in answers if answer.verdict == "failed"]:
        raise Failure(f"the hook is registered, but does not work: {failed[0].reason}", 1)
    heading("The hook's answers to a few calls (none was run)")
    notes = {"pass": "left to Claude Code", "allow": "provably read-only"}
    table(
        [
            [
                verdict(answer.verdict),
                command,
                (_rule_in(answer.reason) or notes.get(answer.verdict, ""), "dim"),
            ]
            for command, answer in zip(SAMPLES, answers, strict=True)
        ]
    )
    say()
    warnings = [
        f"{p.what} {p.cure}" for c in changes for p in settings_problems(c.path, parse(c.after))
    ]
    for warning in warnings + Policies().load(facts)[0].errors:
        say(("Warning: ", "bold yellow"), warning)
    say("Next: `permhooks replay` tries the rules on your past sessions,")
    say("and `permhooks init` starts a rule file of your own.")


def _rule_in(reason: str) -> str:
    for opening, closing in (("[rule ", ","), ("allowed by ", " ("), (" [", "]")):
        if opening in reason:
            return reason.partition(opening)[2].partition(closing)[0]
    return ""
