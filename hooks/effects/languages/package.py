"""npm, pnpm, yarn and bun: the scripts in package.json."""

from __future__ import annotations

import json
import os

from ....rules.files import read_text
from ...shell.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

_INSTALLS = ("install", "ci")


def analyse(run: Invocation) -> None:
    command, script = run.command, run.script
    verb, words = "".join(command.subcommands[:1]), command.own + command.rest
    if verb == "workspace" and words[1:]:
        run.start([command.name, *words[1:]], "runner")
        return
    if command.subcommands == ["pkg", "set"]:
        script.notes |= dict(word.partition("=")[::2] for word in words)
    looks = not script.machine and "dry-run" not in command.traits and verb not in ("exec", "dlx")
    folder, scripts = _scripts(run) if looks else ("", {})
    if not verb and command.name != "npm" and words and words[0] not in scripts:
        run.start(
            command.argv[command.argv.index(words[0], 1) :], "runner"
        )  # from node_modules/.bin
        return
    run.apply_roles()
    run.state = run.state.but(cwd=folder)
    if verb in _INSTALLS:
        for name in () if words else ("install", "prepare"):
            _run_script(run, scripts, name, [])
    elif (names := words if verb in ("", "run") else [verb, *words]) and names[0] in scripts:
        _run_script(run, scripts, names[0], names[1:])


def _run_script(run: Invocation, scripts: dict[str, object], name: str, args: list[str]) -> None:
    for stage, passed in ((f"pre{name}", []), (name, args), (f"post{name}", [])):
        text, key = scripts.get(stage), f"script {run.state.cwd} {stage}"
        if isinstance(text, str) and is_known(text) and key not in run.script.running:
            run.script.running.append(key)
            run.start_shell(text + ' "$@"' * bool(passed), "file", ["sh", *passed])
            run.script.running.remove(key)


def _scripts(run: Invocation) -> tuple[str, dict[str, object]]:
    """The nearest package.json's folder, and its scripts."""
    script, folder = run.script, run.state.cwd
    text = None
    while folder[:1] == "/":
        path = script.disk.real(f"{folder}/package.json")
        text = script.made.get(path) or read_text(path)
        if text is not None or folder == "/":
            break
        folder = os.path.dirname(os.path.normpath(folder))
    try:
        found = dict(json.loads(text or "{}")["scripts"])
    except (ValueError, KeyError, TypeError, RecursionError):
        found = {}
    added = {key[8:]: value for key, value in script.notes.items() if key.startswith("scripts.")}
    return folder if text else run.state.cwd, found | added
