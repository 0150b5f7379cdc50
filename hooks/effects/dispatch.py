"""Handing a run of a program to its analyser, or else to its table."""

from __future__ import annotations

from ...rules.tables import NO_TABLE
from .proof import judge_command, shows_version
from .roles import apply_roles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.tables import Language
    from .invocation import Invocation

# Modules in analysers/. Only those in use are imported.
ANALYSERS: dict[Language, str] = {
    "shell": "code.shell",
    "python": "code.python",
    "scripting": "code.scripting",
    "sql": "code.sql",
    "git": "git.subcommands",
    "archive": "system.archive",
    "container": "system.container",
    "env": "system.env",
    "fd": "system.fd",
    "find": "system.find",
    "http": "system.http",
    "patch": "system.patch",
    "processes": "system.processes",
    "windows": "system.windows",
    "make": "tasks.make",
    "package": "tasks.package",
    "xargs": "tasks.xargs",
    "awk": "text.awk",
    "echo": "text.echo",
    "jq": "text.jq",
    "search": "text.search",
    "sed": "text.sed",
    "value": "text.value",
}


def describe(run: Invocation) -> None:
    command = run.command
    judge_command(run)
    if shows_version(run):
        command.readonly = True
        run.print(run.unknown_output(kind="text"))
        return
    for folder in command.values("cd"):
        run.change_folder(folder)
    if run.within and (globs := command.values("exclude")):
        from .lists import excluding

        run.within = excluding(run.within, globs)
    if command.foreign or run.spec is NO_TABLE:
        from .unknown_programs import follow_unknown_program

        if follow_unknown_program(run):
            return
    elif run.spec.operands is None and not run.spec.language and command.dashes is not None:
        from .guessed_commands import follow_guess

        follow_guess(run, ["--", *command.positionals[command.dashes :]])
    if run.spec.language:
        module = f"{__package__}.analysers.{ANALYSERS[run.spec.language]}"
        __import__(module, fromlist=["analyse"]).analyse(run)
    else:
        apply_roles(run)
