"""Builtins that change the shell's folder or course, or run further code."""

from __future__ import annotations

import os

from .evaluate import BUILTINS
from .expand import Expander
from .holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .evaluate import Outcome, Shell
    from .state import State, Streams

_HARMLESS = frozenset(
    """: [ break builtin cd command continue exit false popd pushd read return set shift test
    true""".split()
)


def run_builtin(shell: Shell, argv: list[str], state: State, streams: Streams) -> Outcome:
    name = argv[0]
    # zsh does arithmetic on what these are given, which can run anything.
    computes = name in ("exit", "return", "shift", "break", "continue") or "-t" in argv
    numbers = all(arg.isdecimal() or arg in ("-t", "]") or not is_known(arg) for arg in argv[1:])
    numbers = numbers and shell.world.holes.only_numbers("".join(argv))
    shell.world.note(argv, state, harmless=name in _HARMLESS and (numbers or not computes))
    expander = Expander(shell, state, streams)
    if name in _RUNNERS:
        return _RUNNERS[name](expander, name, argv[1:])
    from .variables import run_variable_builtin

    return run_variable_builtin(expander, name, argv[1:])


def _constant(expander: Expander, name: str, args: list[str]) -> Outcome:
    return ([], [expander.state]) if name == "false" else ([expander.state], [])


def _test(expander: Expander, name: str, args: list[str]) -> Outcome:
    from .conditions import run_test

    if name == "[" and args[-1:] != ["]"]:
        return [], [expander.state]
    return run_test(expander, args[:-1] if name == "[" else args, extended=False)


def _cd(expander: Expander, name: str, args: list[str]) -> Outcome:
    state, world = expander.state, expander.world
    operands = [arg for arg in args if arg not in ("-P", "-L", "-e", "--")]
    if (
        len(operands) > 1
        or (name != "cd" and args[:1] and args[0][:1] in "+-")
        or (name == "pushd" and not args)
    ):
        return [state.but(cwd=world.holes.new("$PWD"))], [state]
    if name == "popd":
        if not state.folders:
            return [], [state]
        operands = [state.folders[-1]]
    target = operands[0] if operands else str(expander.value("HOME"))
    if target == "-" or name != "cd":
        expander.streams.outputs[1].write(world.holes.new("$PWD"), expander.shell.level)
    target = state.absolute(str(expander.value("OLDPWD")) if target == "-" else target)
    folder = target if not is_known(target) else os.path.normpath(target)
    if is_known(target) and ("-P" in args or ".." in target):
        real = os.path.realpath(target)
        if real != os.path.realpath(folder):
            world.doubt("where this cd leads depends on how the shell treats symlinks")
        folder = real if "-P" in args else folder
    world.look_at(folder, state)
    stack = {"pushd": (*state.folders, state.cwd), "popd": state.folders[:-1]}.get(
        name, state.folders
    )
    moved = state.with_variable("OLDPWD", state.cwd).but(cwd=folder, folders=stack)
    moved.variables.pop("PWD", None)
    certain = not is_known(folder) or (
        world.is_folder(folder) and _passes_through(expander, target)
    )
    return [moved], [] if certain else [state]


def _passes_through(expander: Expander, path: str) -> bool:
    """`cd missing/..` fails."""
    parts = path.split("/")
    return all(
        expander.world.is_folder("/".join(parts[:at]) or "/")
        for at, part in enumerate(parts)
        if part == ".."
    )


def _jump(expander: Expander, name: str, args: list[str]) -> Outcome:
    frames = expander.shell.jumps.get("exit" if name == "logout" else name)
    count = args[0] if args and name in ("break", "continue") else "1"
    if not frames or not count.isdecimal() or len(count) > 3 or len(args) > 1:
        expander.world.doubt(f"it is not certain where {name} leads")
        return [expander.state], [expander.state]
    frames[-min(int(count) or 1, len(frames))].append(expander.state)
    return [], []


def _through(expander: Expander, name: str, args: list[str]) -> Outcome:
    """command, builtin, exec and zsh's modifiers run what follows them."""
    state = expander.state
    while args and args[0].startswith("-"):
        flag, args = args[0], args[1 + (args[0] == "-a") :]
        if name == "command" and ("v" in flag or "V" in flag):
            found = f"$(command -v {' '.join(args)})"
            choices = tuple(args) if len(args) == 1 else ()
            output = expander.world.holes.new(found, kind="output", choices=choices)
            expander.streams.outputs[1].write(output, expander.shell.level)
            return [state], [state]
    if not args:
        return [state], []
    if name == "command" and args[0] in BUILTINS:
        expander.world.doubt("zsh looks for a program, and not a builtin, after `command`")
    succeeded, failed = expander.shell.call(args, state, expander.streams, functions=name[0] == "n")
    return succeeded, [*failed, state] if name != "command" else failed


def _eval(expander: Expander, name: str, args: list[str]) -> Outcome:
    state, world = expander.state, expander.world
    args = args[args[:1] == ["--"] :]
    if name == "eval":
        text, indirect = world.resolve_code(" ".join(args))
        return expander.shell.run_text(text, state, expander.streams, indirect)
    if not args:
        return [], [state]
    text, indirect = world.source(args[0], state, expander.streams)
    frames = expander.shell.jumps.setdefault("return", [])
    frames.append(returned := list["State"]())
    inner = state.with_variable("BASH_SOURCE", args[0]).but(args=tuple(args[1:]) or state.args)
    outcome = expander.shell.run_text(text, inner, expander.streams, indirect)
    frames.pop()
    ends = [end.but(args=state.args) for end in expander.shell.either(outcome) + returned]
    return ends or [state], ends or [state]


def _trap(expander: Expander, name: str, args: list[str]) -> Outcome:
    """A trap is followed when its shell ends, by when its variables have their values."""
    state, args = expander.state, args[args[:1] == ["--"] :]
    if len(args) < 2 or args[0].startswith("-"):
        return [state], []
    if args[1:] not in (["EXIT"], ["0"]):
        expander.world.doubt("a trap may run at any moment")
    text, _ = expander.world.resolve_code(args[0])
    return [state.but(traps=(*state.traps, text))], []


def _alias(expander: Expander, name: str, args: list[str]) -> Outcome:
    for alias, equals, text in (arg.partition("=") for arg in args):
        expander.shell.aliases |= {alias: text} if equals else {}
    expander.world.doubt("an alias may hide a program")
    return [expander.state], [expander.state]


_RUNNERS = {
    **dict.fromkeys((":", "true", "false"), _constant),
    **dict.fromkeys(("test", "["), _test),
    **dict.fromkeys(("cd", "pushd", "popd"), _cd),
    **dict.fromkeys(("exit", "logout", "return", "break", "continue"), _jump),
    **dict.fromkeys(("command", "builtin", "exec", "noglob", "nocorrect"), _through),
    **dict.fromkeys(("eval", "source", "."), _eval),
    "trap": _trap,
    "alias": _alias,
}
