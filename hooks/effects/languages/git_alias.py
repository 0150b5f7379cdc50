"""git aliases: from -c, from an earlier git config in the same call, or from the configuration."""

from __future__ import annotations

from ...shell.holes import is_known
from .git import tree_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def run_alias(run: Invocation, settings: dict[str, str]) -> None:
    command, script = run.command, run.script
    name, *args = command.own
    key = f"alias.{name}"
    text = settings.get(key) or script.notes.get(f"git {key}")
    if text is None and is_known(name) and not script.machine:
        text = script.facts.git.ask(tree_of(run) or "/", "config", "--get", key)
    if not text or f"git {key}" in script.running:
        run.apply_roles()
        return
    script.running.append(f"git {key}")
    text = text.strip()
    if text.startswith("!"):
        run.state = run.state.but(cwd=tree_of(run) or run.state.cwd)
    line = text[1:] if text.startswith("!") else f"git {text}"
    run.start_shell(line + ' "$@"' * bool(args), "wrapper", args=[name, *args])
    script.running.remove(f"git {key}")
