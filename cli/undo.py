from __future__ import annotations

import os
import sys
import time
from collections.abc import Sequence

import click

from ..hooks.decide.messages import printable
from ..hooks.policy.policies import Policies
from ..hooks.secrets.around import Secrets
from ..hooks.state.saved.diffs import diff
from ..hooks.state.saved.listing import call_of, files_of, from_folder, when
from ..hooks.state.saved.model import SavedCall, SavedEntry
from ..hooks.state.saved.plan import Plan, Planner, Step
from ..hooks.state.saved.restoring import restore
from ..hooks.state.saved.saved_files import SavedFiles
from ..hooks.state.store import Store
from .common import context_here
from .output import counted, fits

_COLOURS = {"added": "green", "removed": "red", "place": "cyan", "note": "yellow"}
_LISTED = 40  # on a terminal


@click.command()
@click.argument("targets", metavar="[REF | PATH...]", nargs=-1, type=click.Path(readable=False))
@click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")
@click.option("--yes", is_flag=True, help="Do not ask before changing anything.")
@click.option("--forget", is_flag=True, help="Delete the saved copies instead.")
def undo(targets: tuple[str, ...], dry_run: bool, yes: bool, forget: bool) -> None:
    """Bring back files as they were before the agent changed them.

    Alone, it lists what was saved in this project. With REF, it brings back the files as they
    were before that call. With PATH, it brings back the newest saved version that differs from
    what is there. What it replaces is saved too. Secrets are masked in the diff.

    \b
    Example:
      permhooks undo
      permhooks undo src/app.py
    """
    if "" in targets:
        raise click.UsageError("a path cannot be empty")
    saved, root = _store_here()
    entry = saved.entry(targets[0]) if len(targets) == 1 else None
    if forget:
        _forget(saved, root, entry, targets, dry_run, yes)
    elif not targets:
        _list(saved, saved.entries(project=root))
    else:
        plan = Planner(saved).for_entry(entry) if entry else Planner(saved).for_paths(targets)
        call = SavedCall(time.time(), "", root, "permhooks", " ".join(["undo", *targets]))
        _bring_back(saved, plan, call, dry_run, yes)


def _store_here() -> tuple[SavedFiles, str]:
    """The store, and the root of the project. A broken rule file is no reason to stay lost."""
    context = context_here()
    settings = Policies().load(context).policy.undo
    return Store(context.locations.state).saved_files(settings, context.env), context.project.root


def _list(saved: SavedFiles, entries: Sequence[SavedEntry]) -> None:
    entries = [entry for entry in entries if entry.count]
    if not entries:
        _say("Nothing is saved for this project.")
        return
    shown = entries[:_LISTED] if sys.stdout.isatty() else entries
    calls = [printable(call_of(entry)) for entry in shown]
    width, journal = max(map(len, calls)), saved.journal()
    for entry, call in zip(shown, calls, strict=True):
        files = files_of(journal, entry, os.getcwd())
        start = f"{entry.reference}  {when(entry)}  {call:{width}}"
        if fits(f"{start}  {files}"):
            _say(f"{start}  {files}")
        else:
            _say(start.rstrip())
            _say(f"{' ' * len(entry.reference)}  {files}")
    if len(shown) < len(entries):
        _say(f"and {len(entries) - len(shown):,} older; to see all: permhooks undo | less")


def _bring_back(saved: SavedFiles, plan: Plan, call: SavedCall, dry_run: bool, yes: bool) -> None:
    steps = [step for step in plan.steps if not step.obstacle]
    failed = {step.version.path: step.obstacle for step in plan.steps if step.obstacle}
    secrets = Secrets(context_here())
    for step in steps:
        _show(saved, step, secrets)
    _complain(plan.problems, failed)
    if not plan.steps and not plan.problems:
        _say("Nothing to bring back: what is there is the same as what was saved.")
    if steps and not dry_run:
        _confirm(f"Bring back {counted(len(steps), 'path')}?", yes)
        restored = restore(saved, steps, call)
        _complain([], restored.failed)
        failed |= restored.failed
        _say(f"Brought back {counted(len(restored.paths), 'path')}.")
        if restored.reference and restored.paths:
            _say(f"To get back what that replaced: permhooks undo {restored.reference}")
    if failed or plan.problems:
        raise click.exceptions.Exit(1)


def _show(saved: SavedFiles, step: Step, secrets: Secrets) -> None:
    name = from_folder(step.version.path, os.getcwd())
    _say(f"{name}  (from {step.entry.reference}, {when(step.entry)})", bold=True)
    for kind, text in diff(saved, step, secrets):
        _say(f"  {text}", _COLOURS.get(kind))
    _say("")


def _forget(
    saved: SavedFiles,
    root: str,
    entry: SavedEntry | None,
    targets: Sequence[str],
    dry_run: bool,
    yes: bool,
) -> None:
    paths = _saved_paths(saved, targets) if targets and not entry else None
    if paths:
        for path in paths:
            _say(f"every saved version of {from_folder(path, os.getcwd())}")
    else:
        entries = [entry] if entry else saved.entries(project=root)
        _list(saved, entries)
        if not entries:
            return
    if not dry_run:
        _confirm("Delete these copies for good?", yes)
        reference = entry.reference if entry else None
        try:
            saves = saved.forget(
                reference=reference, project=None if targets else root, paths=paths
            )
        except TimeoutError:
            raise click.ClickException("files are being saved just now; try again") from None
        _say(f"Deleted the copies, from {counted(saves, 'save')}.")


def _saved_paths(saved: SavedFiles, targets: Sequence[str]) -> list[str]:
    planner, paths = Planner(saved), []
    for target in targets:
        if not (histories := planner.histories(target)):
            raise click.ClickException(printable(f'there is no saved copy of "{target}"'))
        paths += [history.path for history in histories]
    return paths


def _confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not _has_terminal():
        raise click.ClickException(
            "nothing was changed, as there is no terminal to ask on; add --yes to go ahead"
        )
    click.confirm(question, abort=True, err=True)


def _has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _complain(problems: Sequence[str], failed: dict[str, str]) -> None:
    for problem in problems:
        _say(f"Error: {problem}", err=True)
    for path, why in failed.items():
        _say(f"Error: cannot bring back {from_folder(path, os.getcwd())}: {why}", err=True)


def _say(text: str, colour: str | None = None, bold: bool = False, err: bool = False) -> None:
    encoding = sys.stdout.encoding or "ascii"
    text = printable(text).encode(encoding, "backslashreplace").decode(encoding)
    click.secho(text, fg=colour, bold=bold, err=err)
