"""Matching commands, by `command` and by Claude Code's wildcards."""

from __future__ import annotations

import os

from ...rules.patterns import glob_matches, stars_match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import CommandPattern, Selector
    from ..effects.model import Command


def command_matches(selector: Selector, command: Command) -> bool:
    """For rules that stop: under any path to the program, and however it was started."""
    if selector.command and not any(_matches(one, command, False) for one in selector.command):
        return False
    return not selector.line or any(
        stars_match(line, " ".join([name, *words]))
        for line in selector.line
        for name in (command.argv[0], command.name)
        for words in (
            command.argv[1:],
            command.operands if line.endswith("*") else command.argv[1:],
        )
    )


def command_covers(selector: Selector, command: Command | None) -> bool:
    """For what loosens: this very program, or one that started it from a script of its own."""
    inner = None
    while command:
        if command.trusted and command.certain:
            patterns = [one for one in selector.command if _matches(one, command, True)]
            lines = [line for line in selector.line if stars_match(line, " ".join(command.argv))]
            named = [word for one in patterns for word in one[1]] + " ".join(lines).split()[1:]
            # An allow on timeout or xargs says nothing of the command that they are given.
            if (patterns or lines) and (
                not inner or inner.link != "wrapper" or inner.name in named
            ):
                return True
        inner, command = command, command.parent
    return False


def _matches(pattern: CommandPattern, command: Command, strict: bool) -> bool:
    program, operands, flags = pattern
    if not _is_program(program, command, strict):
        return False
    for flag, value in flags:
        values = command.flags.get(flag)
        if values is None or (
            value and not (all if strict else any)(glob_matches(value, one) for one in values)
        ):
            return False
    return _has_operands(operands, {flag for flag, _ in flags}, command, strict)


def _is_program(program: str, command: Command, strict: bool) -> bool:
    if program == "*":
        return strict or not command.is_mere_syntax()
    if "/" not in program:
        spelt = command.argv[0].rpartition("/")[2]
        named = glob_matches(program, command.name) or glob_matches(program, spelt)
        return named and not (strict and command.foreign)
    if not strict:
        return glob_matches(program.rpartition("/")[2], command.argv[0].rpartition("/")[2])
    return glob_matches(os.path.normpath(program), command.foreign or command.argv[0])


def _has_operands(wanted: tuple[str, ...], flags: set[str], command: Command, strict: bool) -> bool:
    """An operand after an unknown flag may be that flag's value, so both readings are tried."""
    matched = {0}
    for at, operand in enumerate(command.operands):
        if len(wanted) in matched or not matched:
            break
        flag = command.loose.get(at)
        if strict and flag and flag not in flags:
            return False
        spellings = (
            [operand] if "/" not in operand or "://" in operand else [os.path.normpath(operand)]
        )
        spellings += [] if strict and ".." in operand.split("/") else [operand]
        further = {n + 1 for n in matched if any(glob_matches(wanted[n], one) for one in spellings)}
        skips = not strict and (flag is not None or at >= command.unordered)
        matched = further | matched if skips else further
    return len(wanted) in matched
