"""Expanding ${...}: defaults, lengths, slices, arrays and pattern operations."""

from __future__ import annotations

from .expand import EXPANDED, QUOTED, WRITTEN
from .globbing import pattern_matches
from .holes import is_known
from .substitutions import check_arithmetic
from .syntax import is_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dollar import Parameter
    from .expand import Expander, Piece
    from .state import Value

_DEFAULTS = (":-", "-", ":=", "=", ":+", "+", ":?", "?")
_LONGEST_EDITED = 400  # pattern operations try every cut of the value
_TELLS_NOTHING = 8  # characters of a secret


def expand_parameter(expander: Expander, found: Parameter, quoted: bool) -> list[Piece]:
    world, operator = expander.world, found.operator
    value, joined = _value(expander, found)
    if operator in _DEFAULTS and found.prefix != "zsh":
        return _default(expander, found, value, quoted, joined)
    label = f"${{{found.name}...}}"
    argument, replacement = expander.pattern(found.argument), expander.text(found.replacement)
    whole = "".join(value or "")
    if found.prefix == "#":
        length = str(len(value or ""))
        value = length if is_known(whole) and whole.isascii() else expander.number(label)
    elif operator == ":":
        value = _slice(expander, value, argument, label, found.name in ("@", "*"))
    elif found.prefix == "zsh" or operator == "@":
        if argument == "P":
            world.unreadable("${...@P} runs text as code")
        world.doubt("only one of bash and zsh reads this ${...}")
        value = world.holes.new(label, whole + argument)
    elif operator and value is not None:
        edited = [_edit(text, operator, argument, replacement) for text in _elements(value)]
        texts = [world.holes.new(label, whole + replacement) if t is None else t for t in edited]
        value = tuple(texts) if isinstance(value, tuple) else texts[0]
    return expander.value_pieces(value, quoted, joined)


def _elements(value: str | tuple[str, ...]) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (value,)


def _value(expander: Expander, found: Parameter) -> tuple[Value, bool]:
    world, name = expander.world, found.name
    subscript = None if found.subscript is None else expander.text(found.subscript)
    if found.prefix in ("!", "split"):
        world.doubt("only one of bash and zsh reads this ${...}")
    value = expander.lookup(name, or_unset=found.operator in _DEFAULTS[:4]) if name else None
    if found.prefix == "!":
        if "$(" in (named := "".join(value or "")) or "`" in named:
            world.unreadable("${!...} would run a command that is hidden in a value")
        plain = isinstance(value, str) and is_name(value) and subscript is None
        return expander.value(named) if plain else world.holes.new(f"${{!{name}}}"), False
    if subscript in ("@", "*"):
        return (() if value is None else _elements(value)), subscript == "*"
    if subscript is None:
        return (expander.value(name) if isinstance(value, tuple) else value), name == "*"
    check_arithmetic(expander, subscript)
    elements = () if value is None else _elements(value)
    if name not in ("BASH_SOURCE", "PIPESTATUS"):
        world.doubt("zsh counts an array's elements from 1, and bash from 0")
    if subscript.isdecimal() and len(subscript) < 9 and is_known("".join(elements[1:])):
        return (elements[int(subscript)] if int(subscript) < len(elements) else None), False
    return world.holes.new(f"${{{name}[...]}}", "".join(elements), choices=elements), False


def _default(
    expander: Expander, found: Parameter, value: Value, quoted: bool, joined: bool
) -> list[Piece]:
    """The other word is expanded even when it is not used, so that no command in it is missed."""
    before = expander.state
    other = expander.pieces(found.argument)
    text = "".join(piece[0] if piece else " " for piece in other)
    kind, whole = found.operator[-1], " ".join(_elements(value or ""))
    missing = value is None or value == () or (found.operator[0] == ":" and not whole)
    if kind != "?" and len(whole) == 1 and not is_known(whole):
        holes, kept = expander.world.holes, "" if kind == "+" else whole
        either = holes.new(f"${found.name}", kept + text, choices=(kept, text))
        return [(either, QUOTED)]
    if kind == "?" or missing == (kind == "+"):
        expander.state = before
        return expander.value_pieces("" if kind == "+" and not value else value, quoted, joined)
    if quoted and found.argument[:1] and str(found.argument[0][1])[:1] == "~":
        return [(expander.world.holes.new(f"${found.name}"), QUOTED)]
    if not quoted and any(char in text for char in " *?["):
        expander.world.doubt("bash and zsh split and glob a default value differently")
    if kind == "=":
        expander.state = expander.shell.assign(expander.state, found.name, text)
        return expander.value_pieces(text, quoted)
    hows = {WRITTEN: EXPANDED}
    return [(("", QUOTED))] * quoted + [
        piece and (piece[0], QUOTED if quoted else hows.get(piece[1], piece[1])) for piece in other
    ]


def _slice(expander: Expander, value: Value, bounds: str, label: str, arguments: bool) -> Value:
    check_arithmetic(expander, bounds)
    whole, holes = "".join(value or ""), expander.world.holes
    try:
        start, *length = [int(bound or "0") for bound in bounds.split(":")]
    except ValueError:
        return holes.new(label, whole)
    if not is_known(whole) and not arguments:
        return holes.new(label, "" if length and 0 <= length[0] <= _TELLS_NOTHING else whole)
    start -= arguments
    if start < 0 or any(count < 0 for count in length) or not whole.isascii() or "0" in bounds[:-1]:
        expander.world.doubt("shells and locales differ over this slice")
    rest = (value or "")[start:]
    return rest[: length[0]] if length else rest


def _edit(text: str, operator: str, pattern: str, replacement: str) -> str | None:
    """None if the result cannot be known."""
    every = text + pattern + replacement
    if (
        not every.isascii()
        or len(text) > _LONGEST_EDITED
        or "\\" in pattern + replacement
        or "&" in replacement
    ):
        return None
    if operator[0] in "^,":
        return None  # zsh has no such operator
    cuts = range(len(text) + 1)
    if operator in ("#", "##", "/#"):
        ends = [cut for cut in cuts if pattern_matches(pattern, text[:cut])]
        return replacement + text[ends[0 if operator == "#" else -1] :] if ends else text
    if operator in ("%", "%%", "/%"):
        starts = [cut for cut in cuts if pattern_matches(pattern, text[cut:])]
        return text[: starts[-1 if operator == "%" else 0]] + replacement if starts else text
    if not pattern or any(char in pattern for char in "*?[") or pattern[0] in "#%":
        return None
    return text.replace(pattern, replacement, -1 if operator == "//" else 1)
