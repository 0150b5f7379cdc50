"""Finding what would leave a guard silently dead."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..hooks.checks.settings_shape import wrongly_typed
from ..hooks.facts import Facts
from ..hooks.policy import Policies
from ..hooks.project import Project
from ..hooks.state.memory import Memory
from ..rules.model import SYSTEM, USER
from ..rules.sources import settings_files
from .entries import BEFORE, EVENTS, find_ours, group
from .errors import InstallError
from .launcher import live_installs
from .probe import why_dead
from .settings_file import parse, read_settings

_INSTALL = "Run `permhooks install`."
_OUR_COMMANDS = {group(BEFORE, optional)["hooks"][0]["command"] for optional in (False, True)}
_HOOK_FIELDS = {
    "command": "command",
    "http": "url",
    "prompt": "prompt",
    "agent": "prompt",
    "mcp_tool": "tool",
}


class Problem(NamedTuple):
    what: str
    cure: str


def diagnose(facts: Facts) -> list[Problem]:
    project = facts.project
    settings: dict[tuple[str, str], Any] = {}
    problems = []
    for layer, path, _ in settings_files(project.locations, project.root, project.start):
        try:
            settings[layer, path] = parse(read_settings(path))
        except InstallError as error:
            problems.append(
                Problem(f"{error}.", "Mend the file: Claude Code drops all of it, hooks too.")
            )
    for (layer, path), content in settings.items():
        problems += settings_problems(path, content, managed=layer == SYSTEM)
    return [*problems, *_entries(project, settings), *_rules(facts), *_state(project)]


def settings_problems(
    path: str, settings: dict[str, Any], managed: bool = False
) -> Iterator[Problem]:
    for key in (
        "disableAllHooks",
        *["allowManagedHooksOnly"] * (managed and not find_ours(settings, BEFORE)),
    ):
        if settings.get(key) is True:
            yield Problem(
                f'{path} sets "{key}", so the hook never runs.', f'Remove "{key}" from that file.'
            )
    groups = settings.get("hooks", {}).get(BEFORE, [])
    for fault in [
        *(f'"{key}" has the wrong type' for key in wrongly_typed(settings)),
        *_bad_groups(groups),
    ]:
        yield Problem(
            f"Claude Code would drop {path}, hooks and all: {fault}.", "Mend that setting."
        )


def _bad_groups(groups: list[Any]) -> Iterator[str]:
    for one in groups:
        if (
            not isinstance(one, dict)
            or not isinstance(one.get("hooks"), list)
            or not isinstance(one.get("matcher", ""), str)
        ):
            yield f'a {BEFORE} entry needs a list of "hooks", and text as its "matcher"'
            continue
        for hook in one["hooks"]:
            field = _HOOK_FIELDS.get(str(hook.get("type"))) if isinstance(hook, dict) else None
            if not field or not isinstance(hook.get(field), str):
                yield f'a {BEFORE} hook has an unknown "type", or lacks what its type needs'
            elif type(timeout := hook.get("timeout", 1)) not in (int, float) or timeout <= 0:
                yield f'a {BEFORE} hook\'s "timeout" is not a positive number'
            elif hook.get("onFailure", "block") not in ("block", "continue"):
                yield f'a {BEFORE} hook\'s "onFailure" is neither "block" nor "continue"'


def _entries(project: Project, settings: dict[tuple[str, str], Any]) -> Iterator[Problem]:
    found = {key: content for key, content in settings.items() if find_ours(content, BEFORE)}
    if not found:
        yield Problem("No settings file has the permhooks entry.", _INSTALL)
        return
    if not any(layer in (USER, SYSTEM) or path.endswith(".local.json") for layer, path in found):
        what = "Claude Code is unguarded when started in a subfolder"
        yield Problem(f"{what}: .claude/settings.local.json has no entry.", _INSTALL)
    if not all(any(find_ours(content, event) for content in found.values()) for event in EVENTS):
        yield Problem("The entries that notice an approval are missing.", _INSTALL)
    for (layer, path), content in found.items():
        cure = "Run `permhooks install --user`." if layer == USER else _INSTALL
        yield from (Problem(f"The entry in {path} {fault}.", cure) for fault in _faults(content))
    # Only an entry of our own making is run: a cloned project could put anything there.
    commands = {
        hook["command"] for content in found.values() for *_, hook in find_ours(content, BEFORE)
    }
    yield from _launcher(project, commands & _OUR_COMMANDS)


def _faults(settings: dict[str, Any]) -> Iterator[str]:
    for outer, _, hook in find_ours(settings, BEFORE):
        matcher = settings["hooks"][BEFORE][outer].get("matcher", "*")
        if matcher not in ("*", "") or hook.get("async") or "if" in hook:
            yield "does not hold up every call"
        if hook["command"] not in _OUR_COMMANDS:
            yield "has been changed, or is of another version"


def _launcher(project: Project, commands: set[str]) -> Iterator[Problem]:
    if not os.path.isfile(project.locations.launcher):
        yield Problem(f"The launcher {project.locations.launcher} is missing.", _INSTALL)
    elif not live_installs(project.locations):
        yield Problem("The launcher knows of no Python environment with permhooks in it.", _INSTALL)
    else:
        cure = "Install the package again, then run `permhooks install`."
        for cause in filter(None, (why_dead(command, project) for command in commands)):
            yield Problem(f"The hook does not work: {cause}", cure)


def _rules(facts: Facts) -> Iterator[Problem]:
    policy, _ = Policies(store=False).load(facts)
    yield from (
        Problem(error, "Mend that line. Until then every call asks.") for error in policy.errors
    )
    for ignored in policy.untrusted:
        yield Problem(
            f"The project is not trusted, so this is ignored: {ignored}.",
            "Read it, then run `permhooks trust`.",
        )


def _state(project: Project) -> Iterator[Problem]:
    import sqlite3

    state = project.locations.state
    for folder in (state, f"{state}/log", project.locations.cache):
        try:
            os.makedirs(folder, 0o700, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b"x")
        except OSError as error:
            yield Problem(
                f"{folder} cannot be written: {error.strerror}.",
                "Make it a folder that you can write to, on a disk with room.",
            )
            return
    try:
        with Memory(state, dry=True).ledger() as ledger:
            verdict = ledger.db.execute("PRAGMA quick_check").fetchone()[0]
    except (sqlite3.Error, OSError) as error:
        verdict = str(error)
    if verdict != "ok":
        yield Problem(f"The budget ledger cannot be used: {verdict}.", "Run `permhooks reset`.")
