"""Small programs whose output we can work out, such as pwd, dirname and mktemp."""

from __future__ import annotations

import os

from ...shell.holes import is_known
from ..model import WRITE, Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse(run: Invocation) -> None:
    work_out = _VALUES.get(run.command.name)
    output = work_out(run) if work_out else None
    if output is not None and is_known(output):
        run.succeeds = True
    run.apply_roles(output)


def _operands(run: Invocation) -> list[str] | None:
    """The operands, if they are all known and no flag changes what they mean."""
    command = run.command
    return command.own if not command.flags and is_known("".join(command.own)) else None


def _pwd(run: Invocation) -> str | None:
    cwd = run.state.cwd
    return f"{run.script.disk.real(cwd) if run.command.has('-P') and cwd[:1] == '/' else cwd}\n"


def _basename(run: Invocation) -> str | None:
    if not (own := _operands(run)) or len(own) > 2:
        return None
    name = os.path.basename(own[0].rstrip("/")) or own[0][:1]
    return f"{name.removesuffix(own[1]) or name if own[1:] else name}\n"


def _dirname(run: Invocation) -> str | None:
    if not (own := _operands(run)):
        return None
    return "".join(
        f"{os.path.dirname(p.rstrip('/')) or ('/' if p[:1] == '/' else '.')}\n" for p in own
    )


def _realpath(run: Invocation) -> str | None:
    command = run.command
    paths = [run.state.absolute(path) for path in command.own]
    resolves = command.flags.keys() <= {"-f", "-e", "-m"} and (
        command.flags or command.name == "realpath"
    )
    if not resolves or not is_known("".join(paths)) or run.script.machine:
        return None
    return "".join(f"{run.script.disk.real(path)}\n" for path in paths)


def _mktemp(run: Invocation) -> str | None:
    command, script = run.command, run.script
    template = command.own[0] if command.own else "tmp.XXXXXX"
    in_temp = not command.own or command.has("-t", "--tmpdir")
    folder = command.value("-p") or command.value("--tmpdir") or ("/tmp" if in_temp else "")
    path = os.path.join(folder, f"{template}{len(script.effects)}{command.value('--suffix')}")
    script.doubt("the name that mktemp picks cannot be known")
    for effect in run.touch(WRITE, path, "create"):
        script.folders.add(effect.real) if command.has("--directory") else script.store(effect, "")
    return f"{path}\n"


def _seq(run: Invocation) -> str | None:
    own = _operands(run)
    if not own or len(own) > 2 or not all(n.isdecimal() and len(n) < 9 for n in own):
        return None
    numbers = range(int(own[0]) if own[1:] else 1, int(own[-1]) + 1)
    return (
        "".join(f"{n}\n" for n in numbers)
        if 0 < len(numbers) <= 20
        else run.holes.new("$(seq ...)", kind="number")
    )


def _base64(run: Invocation) -> str | None:
    from binascii import a2b_base64

    text = run.streams.inputs[0].text
    if run.command.own or not run.command.has("--decode") or not text:
        return None
    try:
        decoded = a2b_base64(text).decode()
    except ValueError:
        return None
    return decoded if is_known(decoded) else None


def _ls(run: Invocation) -> str | None:
    command = run.command
    if not command.flags.keys() <= {"-1", "-t", "-S", "--reverse", "--almost-all", "--directory"}:
        return None
    if command.has("--directory") and is_known("".join(command.own)):
        # It shows entries of the folder above, and nothing that lies behind them.
        above = [
            os.path.dirname(os.path.join(".", path.rstrip("/") or "/")) for path in command.own
        ]
        command.arguments = [("list", path) for path in above]
    if not command.own and not command.has("--directory"):
        hidden = command.has("--almost-all")
        listed = Selection().but(
            accepts=lambda path: bool(path) and "/" not in path and (hidden or path[0] != "."),
            enters=lambda path: False,
        )
        return run.holes.new("$(ls)", paths=[("", run.state.cwd, listed)])
    folders = any(run.is_folder(path) for path in command.own)
    if (folders and not command.has("--directory")) or not is_known("".join(command.own)):
        return None
    return run.holes.new("$(ls ...)", choices=tuple(command.own))


def _date(run: Invocation) -> str | None:
    command = run.command
    if any(not operand.startswith("+") for operand in command.own):
        command.readonly = False  # it sets the clock
    layout = "".join(command.own)
    if layout in ("+%s", "+%s%N"):
        return run.holes.new("$(date ...)", kind="number")
    plain = layout[:2] == "+%" and not layout[1:].strip("%YmdHMSFsN_-T")
    return run.holes.new("$(date ...)", kind="word") if plain else None


def _cut(run: Invocation) -> str | None:
    if (
        run.command.value("--delimiter") != "="
        or run.command.value("--fields") != "1"
        or run.command.has("--complement", "--zero-terminated")
    ):
        return None
    from ..masking import names_only

    return names_only(run, run.take_in())


def _which(run: Invocation) -> str | None:
    own = _operands(run)
    return (
        run.holes.new("$(which ...)", kind="output", choices=(f"/usr/bin/{own[0]}",))
        if own and len(own) == 1
        else None
    )


_VALUES = {
    "pwd": _pwd,
    "basename": _basename,
    "dirname": _dirname,
    "realpath": _realpath,
    "readlink": _realpath,
    "mktemp": _mktemp,
    "seq": _seq,
    "base64": _base64,
    "ls": _ls,
    "date": _date,
    "cut": _cut,
    "which": _which,
}
