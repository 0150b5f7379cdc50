"""Applying a command's redirects to its descriptors."""

from __future__ import annotations

from .state import SOCKETS, Input, Sink

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .expand import Expander
    from .state import Streams
    from .syntax import Redirect

_DESCRIPTOR_FILES = {"/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2"}


def redirect(expander: Expander, redirects: Sequence[Redirect], silent: bool) -> Streams:
    """`silent` says that the command prints nothing, so that `>` only empties its file."""
    streams = expander.streams.but()
    for one in redirects:
        if one.operator.startswith("<<"):
            text = expander.text(one.target) + "\n" * (one.operator == "<<<")
            streams.inputs[one.descriptor or 0] = Input(text, expander.shell.level)
            continue
        for target in expander.arguments([one.target]):
            _open(expander, streams, one, target, silent)
    return streams


def descriptor_of(path: str) -> int | None:
    number = _DESCRIPTOR_FILES.get(path) or path.removeprefix("/dev/fd/")
    return int(number) if number != path and number.isdecimal() and len(number) < 9 else None


def _open(expander: Expander, streams: Streams, one: Redirect, target: str, silent: bool) -> None:
    world, state, operator = expander.world, expander.state, one.operator
    duplicates = operator in ("<&", ">&") and (target == "-" or target.rstrip("-").isdecimal())
    other = int(target.rstrip("-")[:9] or -1) if duplicates else descriptor_of(target)
    expander.may_fail |= target != "/dev/null" and other not in (0, 1, 2)
    if operator[0] == "<":
        if other is None:
            streams.inputs[one.descriptor or 0] = Input(world.read_file(target, state))
        else:
            streams.inputs[one.descriptor or 0] = streams.inputs.get(other, Input(""))
        if operator != "<>":
            return
    if other is None:
        how = "append" if ">>" in operator or operator == "<>" else "empty" if silent else "replace"
        sink = world.write_file(target, state, how)
    else:
        sink = streams.outputs.get(other) or Sink()
    both = operator[0] == "&" or (operator == ">&" and not duplicates)
    first = one.descriptor if one.descriptor is not None else int(operator != "<>")
    for descriptor in (first, 2) if both else (first,):
        streams.outputs[descriptor] = sink
        if other in streams.inputs:  # a copied descriptor reads what the other reads
            streams.inputs[descriptor] = streams.inputs[other]
        elif target.startswith(SOCKETS):
            streams.inputs[descriptor] = Input(world.read_file(target, state))
