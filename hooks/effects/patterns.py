"""Putting a rule's `command` in the same canonical form as the commands that it must match."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .catalog import Catalog
from .languages.git_push import normalise_refspecs
from .options import parse_command

if TYPE_CHECKING:
    from ...rules.model import CommandPattern


def canonical_pattern(words: Sequence[str], catalog: Catalog) -> CommandPattern:
    command = parse_command(list(words), catalog)
    if [command.name, *command.subcommands] == ["git", "push"]:
        normalise_refspecs(command)
    operands = list(command.operands)
    while operands[-1:] == ["*"]:  # more may always follow, so `npm *` is `npm`
        operands.pop()
    program = words[0] if "/" in words[0] else command.name
    # The value of an unknown flag stays among the operands, where either spelling puts it.
    unknown = set(command.loose.values())
    flags = tuple(
        (flag, value if value and flag not in unknown else None)
        for flag, values in command.flags.items()
        for value in dict.fromkeys(values)
    )
    return program, tuple(operands), flags
