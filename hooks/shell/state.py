"""What a shell knows at one point of a script, and where its input and output lead."""

from __future__ import annotations

import os

from ..limits import VALUE_CHARACTERS, LimitError
from .holes import FIRST_HOLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .holes import Holes
    from .syntax import Node

    Value = str | tuple[str, ...] | None  # text, an array, or unset

_MOST_VARIABLES = 500

SOCKETS = ("/dev/tcp/", "/dev/udp/")  # bash opens these itself, in both directions


class State:
    """Never changed once made: where a script branches, each branch has its own."""

    args: tuple[str, ...] = ()
    script = ""  # $0
    exported: frozenset[str] = frozenset()
    options: frozenset[str] = frozenset()  # from set and shopt
    folders: tuple[str, ...] = ()  # pushd's stack
    traps: tuple[str, ...] = ()
    shadowed: tuple[tuple[str, Value | bool], ...] = ()  # by `local`; False for "had none"

    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.variables: dict[str, Value] = {}
        self.functions: dict[str, Node] = {}

    def but(self, **changes: Any) -> State:
        state = State.__new__(State)
        state.__dict__.update(self.__dict__, **changes)
        return state

    def with_variable(self, name: str, value: Value) -> State:
        variables = {**self.variables, name: value}
        if len(variables) > _MOST_VARIABLES:
            del variables[next(iter(variables))]
        return self.but(variables=variables)

    def restored(self, saved: tuple[tuple[str, Value | bool], ...]) -> dict[str, Value]:
        variables = dict(self.variables)
        for name, value in reversed(saved):
            if isinstance(value, bool):
                variables.pop(name, None)
            else:
                variables[name] = value
        return variables

    def for_child(self) -> State:
        """What a shell started from here inherits."""
        kept = {name: value for name, value in self.variables.items() if name in self.exported}
        return State(self.cwd).but(variables=kept, exported=self.exported, functions=self.functions)

    def absolute(self, path: str) -> str:
        """Not normalised, since `link/..` is not `.`. A path that starts unknown stays so."""
        return path if path[:1] >= FIRST_HOLE else os.path.join(self.cwd, path)


def merge(states: list[State], holes: Holes, exact: bool = True) -> State:
    """One state that stands for all: where they differ, a hole. If `exact`, a choice of theirs."""

    def common(label: str, values: list[Value | bool]) -> Any:
        if all(value == values[0] for value in values):
            return values[0]
        texts = [value for value in values if isinstance(value, str)]
        if all(text.isdigit() or holes.is_number(text) for text in texts) and len(texts) == len(
            values
        ):
            return holes.new(label, kind="number")
        choices = [one for text in dict.fromkeys(texts) for one in holes.spell_out(text)]
        known = exact and len(texts) == len(values) and len(choices) <= 64
        every = "".join("".join(value) for value in values if isinstance(value, str | tuple))
        return holes.new(label, every, choices=tuple(choices) if known else ())

    first = states[0]
    names = dict.fromkeys(name for state in states for name in state.variables)
    variables = {n: common(f"${n}", [s.variables.get(n, False) for s in states]) for n in names}
    args = common("$@", [state.args for state in states])
    return first.but(
        cwd=common("$PWD", [state.cwd for state in states]),
        variables=variables,
        args=args if isinstance(args, tuple) else (args,) * 9,
        functions={name: node for state in states for name, node in state.functions.items()},
        traps=tuple(dict.fromkeys(trap for state in states for trap in state.traps)),
    )


class Sink:
    """Somewhere that output goes. `tell` hears of it; otherwise it is kept, as by a pipe."""

    def __init__(self, tell: Callable[[str], None] | None = None, level: int = 0) -> None:
        self.tell, self.level = tell, level
        self.pieces: list[str] = []
        self.size = 0
        self.exact = True  # False once something was written that may or may not happen

    def write(self, text: str, level: int) -> None:
        """`level` counts the conditions that the writer stands under."""
        if self.tell:
            self.tell(text)
        elif text:
            self.pieces.append(text)
            self.exact = self.exact and level <= self.level
            self.size += len(text)
            if self.size > VALUE_CHARACTERS:
                raise LimitError("it builds a value longer than the limit of 4 MB")

    def text(self, holes: Holes) -> str:
        text = "".join(self.pieces)
        return text if self.exact else holes.new("$(...)", text)


class Input:
    """Text that `read` takes a line at a time, and a program takes whole."""

    def __init__(self, text: str, level: int = 0) -> None:
        self.text, self.at, self.level = text, 0, level
        self.shared = False  # a program may have used some of it up

    def rest(self) -> str:
        self.shared = True
        return self.text[self.at :]


class Streams:
    """The open descriptors of one command."""

    def __init__(self, inputs: dict[int, Input], outputs: dict[int, Sink]) -> None:
        self.inputs, self.outputs = inputs, outputs

    def but(self, stdin: str | None = None, stdout: Sink | None = None, level: int = 0) -> Streams:
        inputs = {**self.inputs, 0: Input(stdin, level)} if stdin is not None else dict(self.inputs)
        return Streams(inputs, {**self.outputs, 1: stdout} if stdout else dict(self.outputs))
