"""awk, whose programs can write and read files and run commands."""

from __future__ import annotations

import re

from ...shell.holes import is_known
from ...shell.syntax import is_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

# Looked for even inside strings, since telling a regex from a division takes a whole parser.
_REACH_OUTSIDE = ("system", "ENVIRON", "ARGV", "ARGC", "SYMTAB", "@", "\\\n")
_STRING = r'"((?:\\.|[^"\\])*)"'
_FIRST_FIELD = ("{print$1}", '{print$1"="}')


def analyse(run: Invocation) -> None:
    command = run.command
    program = "\n".join(command.values("code"))
    files = "edit" if "inplace" in command.value("--include") else "read"
    command.arguments = [
        (role if role != "read" else "text" if _is_assignment(value) else files, value)
        for role, value in command.arguments
    ]
    reads_more = "getline" in program and ("<" in program or "|" in program)
    reaches_out = reads_more or any(word in program for word in _REACH_OUTSIDE)
    if reaches_out or not is_known(program) or _redirects(program):
        command.readonly = False
        _follow_literals(run, program)
    if (
        command.value("--field-separator") == "="
        and "".join(program.split()).removeprefix("/=/") in _FIRST_FIELD
    ):
        from ..masking import names_only

        run.apply_roles(names_only(run, run.take_in()))
    else:
        run.apply_roles()


def _is_assignment(operand: str) -> bool:
    name, equals, _ = operand.partition("=")
    return bool(equals) and is_name(name)


def _redirects(program: str) -> bool:
    """Whether a print statement may have > or | outside strings and parentheses."""
    start = program.find("print")
    while start >= 0:
        at, depth = start, 0
        while at < len(program) and (depth > 0 or program[at] not in ";}"):
            char = program[at]
            if char in "/#":  # a regex or a comment, perhaps, which could hide a quote
                if any(sign in program[at:].replace("||", "") for sign in ">|"):
                    return True
            elif char == '"':
                at += 1
                while at < len(program) and program[at] != '"':
                    at += 1 + (program[at] == "\\")
            elif char in ">|" and depth <= 0:
                return True
            depth += (char == "(") - (char == ")")
            at += 1
        start = program.find("print", start + 1)
    return False


def _follow_literals(run: Invocation, program: str) -> None:
    script = run.script
    starts = rf"system\s*\(\s*{_STRING}\s*(\))?|{_STRING}\s*\|\s*getline|print[^;}}]*\|\s*{_STRING}"
    for found in re.finditer(starts, program):
        text = (found[1] or found[3] or found[4] or "").replace('\\"', '"')
        run.start_shell(
            text + (run.holes.new("$1") if found[1] and not found[2] else ""),
            "wrapper",
            stdin=run.holes.new("$0") if found[4] else "",
        )
    for found in re.finditer(rf'print(?:"[^"]*"|[^;}}"])*?(>>?)\s*{_STRING}', program):
        how = "append" if found[1] == ">>" else "replace"
        run.write(found[2], run.unknown_output(run.take_in()), how)
    for found in re.finditer(rf"getline[^;}}<]*<\s*{_STRING}", program):
        run.print(run.read(found[1]))
    for found in re.finditer(r'ENVIRON(?:\["(\w+)"\])?', program):
        run.print(
            script.environment(found[1])[1] if found[1] else script.whole_environment(run.state)
        )
