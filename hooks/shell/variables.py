"""Builtins that set variables, arguments and options."""

from __future__ import annotations

from .evaluate import DECLARATIONS
from .holes import is_known
from .parser import split_assignment
from .state import Input
from .substitutions import check_arithmetic
from .syntax import TEXT, is_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .evaluate import Outcome
    from .expand import Expander
    from .state import Value
    from .syntax import Assignment, Node

_SET_LETTERS = {"e": "errexit", "f": "noglob", "a": "allexport", "u": "nounset", "x": "xtrace"}
_PLAIN_OPTIONS = ("errexit", "nounset", "pipefail", "E")
_READ_VALUE_FLAGS = "adnNptui"


def compound_value(expander: Expander, assignment: Assignment) -> Value:
    """The new value for an array, an element of one, or +=."""
    name, subscript, append, written = assignment
    old = expander.lookup(name, or_unset=True) if append or subscript is not None else None
    elements = old if isinstance(old, tuple) else () if old is None else (old,)
    if isinstance(written, tuple):
        new = tuple(expander.arguments(written))
        if not any(element.startswith("[") for element in new):
            return elements + new
    else:
        new = (expander.text(written, assignment=True),)
        if subscript is None and not isinstance(old, tuple):
            return (old or "") + new[0]
    check_arithmetic(expander, expander.text(subscript) if subscript else "".join(new))
    expander.world.doubt("bash and zsh number the elements of an array differently")
    return (expander.world.holes.new(f"${name}", "".join(elements + new)),)


def declare(expander: Expander, node: Node, assignments: list[Assignment | None]) -> Outcome:
    """export, local and their like, whose assignments are not split into words."""
    words: list[Assignment | str] = []
    for word, assignment in zip(node.words[1:], assignments[1:], strict=True):
        if assignment and not isinstance(assignment[3], tuple):
            value = expander.text(assignment[3], assignment=True)
            assignment = (*assignment[:3], [(TEXT, value, True)])
        words += [assignment] if assignment else expander.arguments([word])
    for assignment in node.assignments:
        expander.shell.apply(expander, assignment, exported=True)
    expander.streams = expander.shell.redirected(expander, node)
    name = str(node.words[0])
    shown = [word if isinstance(word, str) else f"{word[0]}=..." for word in words]
    expander.world.note([name, *shown], expander.state, harmless=name in ("export", "local"))
    _declare(expander, name, words)
    return [expander.state], [expander.state]


def _declare(expander: Expander, builtin: str, words: list[Assignment | str]) -> None:
    shell, world = expander.shell, expander.world
    flags = "".join(word[1:] for word in words if isinstance(word, str) and word[:1] in ("-", "+"))
    words = [word for word in words if not isinstance(word, str) or word[:1] not in ("-", "+")]
    if "p" in flags or not (words or "f" in flags.lower()):
        shown = ["".join(expander.lookup(word) or "") for word in words if isinstance(word, str)]
        text = (
            world.holes.new(builtin, "".join(shown))
            if words
            else world.whole_environment(expander.state)
        )
        expander.streams.outputs[1].write(text, shell.level)
        return
    if flags.strip("ax") or builtin == "readonly" or (builtin == "local" and not shell.calls):
        world.doubt(f"{builtin} {flags} changes how variables behave")
    exported = builtin == "export" or "x" in flags
    for word in words:
        assignment = _quoted_assignment(word) if isinstance(word, str) else word
        name = assignment[0] if assignment else str(word)
        if not _is_variable(expander, name):
            continue
        state = expander.state
        if shell.calls and builtin in ("local", "declare", "typeset") and "g" not in flags:
            expander.state = state.but(
                shadowed=(*state.shadowed, (name, state.variables.get(name, False)))
            )
            if not assignment and name not in dict(state.shadowed):
                expander.state = shell.assign(expander.state, name, None)
        if assignment:
            shell.apply(expander, assignment, exported)
        elif exported and name in state.variables:
            expander.state = shell.assign(expander.state, name, state.variables[name], True)
        elif exported:
            expander.state = expander.state.but(exported=state.exported | {name})


def _quoted_assignment(text: str) -> Assignment | None:
    name, equals, value = text.partition("=")
    return split_assignment([(TEXT, name + equals, False), (TEXT, value, True)])


def _is_variable(expander: Expander, name: str) -> bool:
    if not is_name(name):
        check_arithmetic(expander, name.partition("[")[2])
        expander.world.doubt("which variable is set cannot be known")
        expander.world.assigned("PATH", name, True)
    return is_name(name)


def run_variable_builtin(expander: Expander, name: str, args: list[str]) -> Outcome:
    world, state = expander.world, expander.state
    names = [arg for arg in args if not arg.startswith("-")]
    if name == "read":
        return _read(expander, args)
    if name in DECLARATIONS:
        _declare(expander, name, list(args))
    elif name == "set":
        _set(expander, args)
    elif name == "shift":
        _shift(expander, args[0] if args else "1")
    elif name == "let":
        check_arithmetic(expander, ";".join(args))
    elif name == "unset":
        _unset(expander, names, "-f" in args)
    elif name == "printf":
        _forget(expander, [args[0][2:] or "".join(args[1:2])], "".join(args))
    elif name in ("mapfile", "readarray"):
        _mapfile(expander, args)
    elif name == "getopts":
        _forget(expander, [*names[1:2], "OPTARG", "OPTIND"], "".join(state.args))
    else:
        world.doubt(f"{name} changes how the shell behaves")
        if {"dotglob", "globdots"} & {arg.lower().replace("_", "") for arg in args}:
            expander.state = state.but(options=state.options | {"dotglob"})
    return [expander.state], [expander.state]


def _forget(expander: Expander, names: list[str], made_from: str) -> None:
    for name in names:
        if _is_variable(expander, name):
            value = expander.world.holes.new(f"${name}", made_from)
            expander.state = expander.shell.assign(expander.state, name, value)


def _unset(expander: Expander, names: list[str], functions: bool) -> None:
    for name in names:
        state = expander.state
        if name in state.functions and (functions or name not in state.variables):
            expander.world.doubt(f"the function {name} is removed")
            kept = {other: body for other, body in state.functions.items() if other != name}
            expander.state = state.but(functions=kept)
        if not functions and _is_variable(expander, name):
            if name in dict(state.shadowed) or expander.shell.calls:
                expander.world.doubt("unset in a function may uncover another value")
            expander.state = expander.shell.assign(expander.state, name, None)
            expander.state = expander.state.but(exported=state.exported - {name})


def _shift(expander: Expander, count: str) -> None:
    args = expander.state.args
    if count.isdecimal() and len(count) < 9 and is_known("".join(args)):
        args = args[int(count) :] if int(count) <= len(args) else args
    else:
        args = (expander.world.holes.new("$@", "".join(args)),) * len(args)
    expander.state = expander.state.but(args=args)


def _set(expander: Expander, args: list[str]) -> None:
    state = expander.state
    if not args:
        expander.streams.outputs[1].write(
            expander.world.whole_environment(state), expander.shell.level
        )
    options, rest = set(state.options), list(args)
    while rest and rest[0][:1] in ("-", "+") and rest[0] != "--":
        flag = rest.pop(0)
        for letter in flag[1:]:
            option = rest.pop(0) if letter == "o" and rest else _SET_LETTERS.get(letter, letter)
            if option not in _PLAIN_OPTIONS:
                expander.world.doubt(f"set {flag} changes how the shell behaves")
            options = options | {option} if flag[0] == "-" else options - {option}
    positional = tuple(rest[rest[0] == "--" :]) if rest else state.args
    expander.state = state.but(options=frozenset(options), args=positional)


def _mapfile(expander: Expander, args: list[str]) -> None:
    if any(arg.startswith("-") and "C" in arg for arg in args):
        expander.world.unreadable("mapfile -C runs text as code")
    name = args[-1] if args and is_name(args[-1]) else "MAPFILE"
    text = expander.streams.inputs[0].rest()
    if is_known(text) and args[:-1] == ["-t"]:
        lines = tuple(text.removesuffix("\n").split("\n")) if text else ()
    else:
        hole = expander.world.holes.whole(text)
        lines = (
            text.strip("\n") if hole and hole.paths else expander.world.holes.new(f"${name}", text),
        )
    expander.world.doubt("only bash has mapfile")
    expander.state = expander.shell.assign(expander.state, name, lines)


def _read(expander: Expander, args: list[str]) -> Outcome:
    flags: dict[str, str] = {}
    names = list(args)
    while names and names[0].startswith("-"):
        cluster = names.pop(0)[1:]
        for at, letter in enumerate(cluster, 1):
            takes_value = letter in _READ_VALUE_FLAGS
            flags[letter] = cluster[at:] or (names.pop(0) if takes_value and names else "")
            if takes_value:
                break
    names = [flags["a"]] if "a" in flags else names or ["REPLY"]
    if flags.keys() - {*"rdu"}:
        expander.world.doubt("bash and zsh give these flags of read other meanings")
    descriptor = flags.get("u", "0")
    source = expander.streams.inputs.get(
        int(descriptor) if descriptor in "0123456789" and descriptor else -1
    )
    source = source or Input(expander.world.holes.new("the input"))
    hole = expander.world.holes.whole(source.text)
    plain = flags.keys() <= {"r", "u"} and not source.shared and all(map(is_name, names))
    if plain and is_known(source.text) and ("r" in flags or "\\" not in source.text):
        return _read_line(expander, source, names)
    source.shared = True
    if (
        hole
        and (hole.paths or hole.choices or hole.kind == "word")
        and len(names) == 1
        and is_name(names[0])
    ):
        expander.state = expander.shell.assign(expander.state, names[0], source.text.strip("\n\0"))
    else:
        _forget(expander, names, source.text)
    return [expander.state], [expander.state]


def _read_line(expander: Expander, source: Input, names: list[str]) -> Outcome:
    end = source.text.find("\n", source.at)
    line = source.text[source.at : end if end >= 0 else None]
    source.at += len(line) + (end >= 0)
    source.shared = expander.shell.level > source.level  # it may not have been read after all
    separators = expander.separators()
    blanks = "".join(char for char in separators if char in " \t\n")
    for count, name in enumerate(names, 1):
        line = line.strip(blanks)
        cut = (
            len(line)
            if count == len(names)
            else next((n for n, c in enumerate(line) if c in separators), len(line))
        )
        if blanks != separators and (blanks or line[-1:] in separators):
            expander.world.doubt("shells differ over how this IFS splits a line")
        expander.state = expander.shell.assign(expander.state, name, line[:cut])
        line = line[cut + 1 :]
    return ([expander.state], []) if end >= 0 else ([], [expander.state])
