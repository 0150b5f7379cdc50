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
    texts, argv = command.values("shell"), command.rest * (command.passes_on == "command")
    if command.passes_on == "shell":
        texts.append(" ".join(command.rest))
    outer = script.machine, run.state
    if link == "remote":
        stdin = run.streams.inputs[0].text
        script.flow("".join(texts + argv), "program")
        script.flow(stdin, "network" if command.values("host") else "program")
        script.machine = script.machine or machine
        run.state = State(command.value("--workdir", REMOTE_HOME))
        if stdin and not texts and "shell" in run.spec.get("operands", ()):
            texts = [stdin]  # a login shell reads it
    for text in texts:
        run.start_shell(text, link)
    if link == "runner" and argv and argv[0]:
        argv = [argv[0][0] + argv[0][1:].partition("@")[0], *argv[1:]]  # without its @version
    start_with_variables(run, argv, link)
    script.machine, run.state = outer
    return bool(texts or argv)


def start_with_variables(run: Invocation, argv: list[str], link: str) -> bool:
    """As env and sudo do, takes NAME=value before the command. Returns whether there was one."""
    shell = run.script.shell
    for at, word in enumerate(argv):
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            run.state = shell.assign(run.state, name, value, exported=True)
        elif run.command.name == "env" and argv[at + 1 :] and run.holes.whole(word):
            run.state = shell.assign(run.state, "UNKNOWN", word, exported=True)
        elif word != "--":
            run.start(argv[at:], link)
            return True
    return False
