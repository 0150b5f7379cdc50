"""What a call in inline code does, by the table of such calls in knowledge.toml."""

from __future__ import annotations

import marshal

from ...shell.holes import is_known
from ..code import is_download
from ..model import DELETE, READ, WRITE, Selection
from ..network import host_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

    Value = str | list[str] | None  # None: we cannot tell


def table(run: Invocation, language: str) -> dict[str, str]:
    """By the name of a function, what it does."""
    actions: dict[str, list[str]] = marshal.loads(run.script.catalog.calls)[language]
    return {name: action for action, names in actions.items() for name in names}


def perform(run: Invocation, action: str, args: list[Value]) -> str | None:
    """Records the effects of one call. Returns text that stands for its result."""
    first, second = [*args, None, None][:2]
    if action in ("run", "shell") and first:
        argv = [first, *second] if isinstance(first, str) and isinstance(second, list) else first
        if action == "run" and isinstance(argv, str) and isinstance(second, str):
            argv = [arg for arg in args if isinstance(arg, str)]
        run.start(argv, "script", stdin="") if isinstance(argv, list) else run.start_shell(
            argv, "script", stdin=""
        )
    if not isinstance(first, str) or not first or "\0" in first:
        return None
    if action == "read":
        return run.read(first)
    if action == "fetch":
        return run.holes.new(first, sources=(run.script.host(host_of(first)),))
    if action == "evaluate" and not is_known(first):
        is_download(run.script, first)
    elif action in ("delete", "delete-tree"):
        run.touch(DELETE, first, "remove", Selection() if action == "delete-tree" else None)
    elif action in ("replace", "append", "empty"):
        content = second if isinstance(second, str) else run.holes.new("what it writes")
        how = "empty" if action == "replace" and second == "" else action
        run.script.write_file(first, run.state, how).write(content, run.script.shell.level)
    elif action in ("mode", "folder"):
        run.touch(WRITE, first, action)
    elif action in ("copy", "move") and isinstance(second, str):
        run.start(
            ["cp", "-r", "--", first, second] if action == "copy" else ["mv", "--", first, second],
            "script",
        )
    elif action == "list":
        run.touch(READ, first, "list")
    return None


def variable(run: Invocation, name: str) -> str:
    """The value of an environment variable, or a hole."""
    if name in run.state.exported and name in run.state.variables:
        return "".join(run.state.variables[name] or "")
    likely, unknown = run.script.environment(name)
    return unknown if likely is None else likely
