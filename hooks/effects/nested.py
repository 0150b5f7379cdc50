"""Commands within commands: wrappers, runners, and commands on another machine."""

from __future__ import annotations

from ..shell.state import State
from .environment import REMOTE_HOME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation


def run_nested(run: Invocation, machine: str = "remote") -> bool:
    """Returns whether the output is that of an inner command."""
    command, script = run.command, run.script
    link = run.spec.get("runs", "wrapper")
    for program in command.values("exec"):
        command.trusted = False
        run.start_shell(program, "wrapper", stdin="")
    as_shell = "shell" in run.spec.get("operands", ())
    texts = command.values("shell") + (
        [" ".join(command.rest)] if as_shell and command.rest else []
    )
    argv = [] if as_shell or ("language" in run.spec and link != "remote") else command.rest
    outer = script.machine, run.state
    if link == "remote":
        script.flow("".join(texts + argv), "program")
        stdin = run.streams.inputs[0].text
        script.flow(stdin, "network" if command.values("host") else "program")
        script.machine = script.machine or machine
        run.state = State(command.value("--workdir", REMOTE_HOME))
        if as_shell and not texts and stdin:
            texts = [stdin]
    for text in texts:
        run.start_shell(text, link)
    if link == "runner" and argv:
        argv = [_without_version(argv[0]), *argv[1:]]
    start_with_variables(run, argv, link)
    script.machine, run.state = outer
    return bool(texts or argv)


def _without_version(package: str) -> str:
    return package[0] + package[1:].partition("@")[0] if package else package


def start_with_variables(run: Invocation, argv: list[str], link: str) -> bool:
    """As env and sudo do, takes NAME=value before the command. Returns whether there was one."""
    shell, at = run.script.shell, 0
    for at, word in enumerate(argv):
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            run.state = shell.assign(run.state, name, value, exported=True)
        elif run.command.name == "env" and at < len(argv) - 1 and run.holes.whole(word):
            run.state = shell.assign(run.state, "UNKNOWN", word, exported=True)
        elif word != "--":
            run.start(argv[at:], link)
            return True
    return False
