"""What a program prints, as far as its table tells, and where that goes."""

from __future__ import annotations

from .model import HOST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation


def likely_output(run: Invocation, taken_in: str) -> str:
    command, spec = run.command, run.spec
    kind = spec.get("output", "text" if spec.get("readonly") or spec.get("harmless") else "")
    if kind in ("copy", "download"):
        return taken_in
    if kind == "secret":
        from .environment import secret

        return secret(run.script, f"what {' '.join([command.name, *command.subcommands])} prints")
    if kind in ("summary", "number", "word"):
        alone = kind != "summary" and command.understood and not command.values("read")
        return run.unknown_output(kind=kind if alone else "text")
    if kind == "lines" and command.understood and (some := _some_lines(run, taken_in)):
        return some
    if kind:
        return run.unknown_output(taken_in + "".join(command.values("text")))
    # We do not know what it does with its input, but a download stays a download.
    run.script.flow(taken_in, "program")
    kept = [s for s in run.holes.sources(taken_in) if s.kind == HOST or s.how == "environment"]
    return run.unknown_output(sources=tuple(kept), kind="text" if taken_in else "output")


def _some_lines(run: Invocation, text: str) -> str | None:
    """Some of a list's lines are still a list of the same kind."""
    hole = run.holes.whole(text)
    if not hole or not (hole.paths or hole.choices or hole.kind in ("word", "number")):
        return None
    paths = [(spelt, root, some.but(narrow=True)) for spelt, root, some in hole.paths or ()]
    return run.unknown_output(text, paths=paths, choices=hole.choices, kind=hole.kind)


def deliver(run: Invocation, text: str) -> None:
    """Writes the output to the files that the command names, or else prints it."""
    files = [(role, path) for role, path in run.command.arguments if role in ("write", "append")]
    for role, path in files:
        if path != "-" and not run.spec.get("dry"):
            run.write(path, text, "append" if role == "append" else "replace" if text else "empty")
    if not files or run.spec.get("output") == "copy" or any(path == "-" for _, path in files):
        run.print(text)
