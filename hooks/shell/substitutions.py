"""Expansions that compute: $(...), <(...) and arithmetic."""

from __future__ import annotations

import re

from .holes import is_known
from .state import Sink

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .expand import Expander
    from .syntax import Node, Part, Word


def command_output(expander: Expander, node: Node) -> str:
    if node.kind == "simple" and not node.words and [r.operator for r in node.redirects] == ["<"]:
        path = expander.text(next(iter(node.redirects)).target)
        return expander.world.read_file(path, expander.state).rstrip("\n")
    return _captured(expander, node).rstrip("\n").replace("\0", "")


def _captured(expander: Expander, node: Node) -> str:
    sink = Sink(level=expander.shell.level)
    expander.shell.subshell(node, expander.state, expander.streams.but(stdout=sink))
    return sink.text(expander.world.holes)


def process(expander: Expander, held: tuple[str, Node]) -> str:
    """A hole that names the pipe."""
    direction, node = held
    holes, shell, state = expander.world.holes, expander.shell, expander.state
    if direction == "<":
        return holes.new("<(...)", text := _captured(expander, node), stream=text)

    def feed(text: str) -> None:
        shell.subshell(node, state, expander.streams.but(stdin=text))

    feed(holes.new("the input of >(...)", kind="output"))
    return holes.new(">(...)", stream=Sink(feed))


def stray_array(expander: Expander, words: tuple[Word, ...]) -> str:
    expander.world.doubt("an array stands where none is expected")
    return expander.world.holes.new("(...)", "".join(expander.arguments(words)))


def arithmetic(expander: Expander, parts: list[Part]) -> str:
    text = expander.text(parts).strip()
    check_arithmetic(expander, text)
    plain = text.isdigit() and text.isascii() and len(text) < 10 and (text[0] != "0" or text == "0")
    return text if plain else expander.number("$((...))")


def check_arithmetic(expander: Expander, text: str) -> None:
    """Arithmetic evaluates the values of its variables too, and a subscript there runs code."""
    world = expander.world
    if "$(" in text or "`" in text:
        world.unreadable("arithmetic would run a command that is hidden in a value")
    if "[" in text or "$" in text or not world.holes.only_numbers(text):
        world.doubt("arithmetic is done on a value that may not be a number")
    if not any(char.isalpha() for char in text):
        return
    names = dict.fromkeys(re.findall(r"(?<![\w#])[A-Za-z_]\w*", text, re.ASCII))
    assigns = re.search(r"\+\+|--|(?<![=!<>])=(?!=)|<<=|>>=", text)
    for name in names:
        initialised = re.match(rf"\s*{name}\s*=\s*\d+\s*(;|$)", text)
        value = "0" if initialised else "".join(expander.lookup(name) or "")
        if "$(" in value or "`" in value:
            world.unreadable(f"arithmetic would run a command that is hidden in ${name}")
        digits = value.strip().lstrip("-")
        if digits and not (digits.isdigit() if is_known(value) else world.holes.is_number(digits)):
            world.doubt(f"arithmetic is done on ${name}, which may not be a number")
        if assigns:
            expander.state = expander.shell.assign(
                expander.state, name, expander.number(f"${name}")
            )
