"""xargs and parallel, which make commands out of their input."""

from __future__ import annotations

from ...shell.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

_MOST_RUNS = 100


def analyse(run: Invocation) -> None:
    command = run.command
    argv = command.rest or ["echo"]
    text = "".join(map(run.read, command.values("read"))) or run.stdin()
    if ":::" in argv:
        argv, text = argv[: argv.index(":::")], "\n".join(argv[argv.index(":::") + 1 :])
    marker = command.value("-I") or command.value("-J") or command.value("--replace")
    if command.has("--replace") or (command.name == "parallel" and "{}" in " ".join(argv)):
        marker = marker or "{}"
    items = _items(run, text, by_line=bool(marker))
    if command.name == "parallel" and len(argv) == 1:
        argv = argv[0].split()
    run.script.shell.level += 1
    if not marker:
        if command.has("--max-args", "-L") and len(items) > 1:
            run.script.doubt("xargs may divide its input among several runs")
        run.start([*argv, *items], "wrapper", stdin="")
    for item in items if marker else ():
        run.start([word.replace(marker, item) for word in argv], "wrapper", stdin="")
    if marker and not items:
        run.start(
            [word.replace(marker, run.holes.new(marker)) for word in argv], "wrapper", stdin=""
        )
    run.script.shell.level -= 1


def _items(run: Invocation, text: str, by_line: bool) -> list[str]:
    command = run.command
    if hole := run.holes.whole(text):
        splits_well = hole.paths or hole.choices or hole.kind == "word"
        return [text.strip("\n\0") if splits_well else run.holes.new(hole.label, text)]
    if command.has("--null"):
        items = text.removesuffix("\0").split("\0") if text else []
    elif command.has("--delimiter", "-E") or any(char in text for char in "'\"\\\0"):
        run.script.doubt("how xargs divides its input cannot be known")
        items = (
            text.replace("'", "")
            .replace('"', "")
            .replace(command.value("--delimiter", "\0"), " ")
            .split()
        )
    else:
        lines = [line.lstrip(" \t") for line in text.split("\n")]
        items = [
            one
            for line in lines
            for one in ([line] if by_line else line.replace("\t", " ").split(" "))
            if one
        ]
    if by_line and len(items) > _MOST_RUNS:
        return [run.holes.new("{}", text, choices=tuple(items) if is_known(text) else ())]
    return items
