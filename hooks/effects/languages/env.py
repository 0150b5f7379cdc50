"""env and printenv."""

from __future__ import annotations

from ..environment import is_secret_name, secret
from ..nested import start_with_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse(run: Invocation) -> None:
    command, script = run.command, run.script
    if command.name == "printenv" and command.own:
        for name in command.own:
            hidden = is_secret_name(name, script.catalog.variables) or bool(run.holes.inside(name))
            own = "".join(run.state.variables.get(name) or "")
            run.print(secret(script, f"${name}") if hidden else run.holes.new(f"${name}", own))
        return
    for text in command.values("shell"):
        run.start_shell(" ".join([text, *command.rest]), "wrapper")
    argv = command.rest[command.rest[:1] == ["-"] :]
    if command.has("--ignore-environment", "--unset") or argv != command.rest:
        script.doubt("a changed environment may change what a program does")
    if command.values("shell") or start_with_variables(run, argv, "wrapper"):
        return
    if not command.has("--ignore-environment", "--help", "--version"):
        run.print(script.whole_environment(run.state))
