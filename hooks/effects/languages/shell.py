"""sh, bash and zsh: text given with -c, in a file, or on standard input."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse(run: Invocation) -> None:
    command, script = run.command, run.script
    if command.has("--version", "--help", "-n"):
        run.touch_paths()
        return
    if command.has("--login", "-i", "--rcfile", "-O", "-x") or command.name == "zsh":
        command.readonly = False
    if command.has("-c"):
        if command.rest:
            run.start_shell(command.rest[0], "wrapper", args=command.rest[1:] or [command.name])
        return
    command.readonly = False
    from_stdin = command.has("-s") or not command.rest
    args = [command.name, *command.rest] if from_stdin else command.rest
    text, indirect = script.source("-" if from_stdin else args[0], run.state, run.streams)
    run.start_shell(
        text,
        "script" if not from_stdin else "wrapper",
        indirect,
        args,
        stdin="" if from_stdin else None,
    )
