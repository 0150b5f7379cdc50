"""npm, pnpm, yarn and bun: the scripts in package.json."""

from __future__ import annotations

import json
import os

from ....rules.files import read_text
from ...shell.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

_LIFE_CYCLE = ("install", "prepare")


def analyse(run: Invocation) -> None:
    command, script = run.command, run.script
    verb = "".join(command.subcommands[:1])
    words = command.own + command.rest
    if verb in ("exec", "dlx"):
        from ..nested import run_nested

        run.spec = {key: value for key, value in run.spec.items() if key != "language"}
        run_nested(run)
        return
    if verb == "workspace" and words[1:]:
        run.start([command.name, *words[1:]], "runner")
        return
    folder, scripts = (
        _scripts(run) if not script.machine and "dry-run" not in command.traits else ("", {})
    )
    names = (
        _LIFE_CYCLE
        if verb in ("install", "ci") and not words
        else words[:1]
        if verb in ("", "run")
        else [verb]
    )
    extra = words[1:] if verb in ("", "run") else words if verb != "install" else []
    if verb == "" and command.name != "npm" and words and words[0] not in scripts:
        run.start(_after(command.argv, words[0]), "runner")  # a program from node_modules/.bin
        return
    run.apply_roles()
    for name in names:
        for stage in (
            (f"pre{name}", name, f"post{name}")
            if name in scripts or verb in ("install", "ci")
            else ()
        ):
            text, key = scripts.get(stage), f"{folder} {stage}"
            if isinstance(text, str) and is_known(text) and key not in script.running:
                script.running.append(key)
                run.state = run.state.but(cwd=folder)
                passed = extra if stage == name else []
                run.start_shell(text + ' "$@"' * bool(passed), "script", True, ["sh", *passed])
                script.running.remove(key)


def _after(argv: list[str], word: str) -> list[str]:
    return argv[argv.index(word, 1) :]


def _scripts(run: Invocation) -> tuple[str, dict[str, object]]:
    script, folder = run.script, run.state.cwd
    while folder[:1] == "/":
        path = script.disk.real(f"{folder}/package.json")
        text = script.made.get(path) or read_text(path)
        if text is not None or folder == "/":
            try:
                found = json.loads(text or "{}").get("scripts")
            except (ValueError, AttributeError, RecursionError):
                found = None
            written = {
                key[8:]: value for key, value in script.notes.items() if key.startswith("scripts.")
            }
            if run.command.subcommands == ["pkg", "set"]:
                script.notes |= dict(word.partition("=")[::2] for word in run.command.own)
            return folder, (found if isinstance(found, dict) else {}) | written
        folder = os.path.dirname(os.path.normpath(folder))
    return "", {}
