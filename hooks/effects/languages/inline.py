"""What interpreters have in common, and what a call in their code does, by knowledge.toml."""

from __future__ import annotations

import marshal

from ...shell.holes import is_known
from ..code import is_download, program_text
from ..model import DELETE, SECRET, WRITE, Selection
from ..network import host_of
from ..options import parse_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..invocation import Invocation

    Value = str | list[str] | None  # None: we cannot tell

_ONE_LINER = 60  # characters: too few for a loop that forks to be a server


def interpret(run: Invocation, follow: Callable[[Invocation, str], None]) -> None:
    """Has `follow` go through the code, then sees to the script's arguments."""
    command, script = run.command, run.script
    text = "" if command.has("--version", "--help") else program_text(run)
    if not run.holes.whole(text.strip()):
        follow(run, text)
    elif not is_download(script, text):
        script.unreadable(f"it runs {command.name} code that cannot be seen")
    if len(text) < _ONE_LINER and "fork" in text and ("while" in text or "loop" in text):
        command.traits += ("fork-bomb",) * ('"' not in text and "'" not in text)
    name = "".join(command.rest[:1]).rpartition("/")[2]
    if not text and script.catalog.find(name):  # it has a table of its own, as manage.py has
        run.start([name, *command.rest[1:]], "script")
        return
    command.arguments += parse_command(["", *command.rest[1:]], script.catalog).arguments
    run.apply_roles()


def table(run: Invocation, language: str) -> dict[str, str]:
    """By the name of a function, what it does."""
    actions: dict[str, list[str]] = marshal.loads(run.script.catalog.calls)[language]
    return {name: action for action, names in actions.items() for name in names}


def flat(values: Sequence[Value]) -> str:
    return "".join("".join(value or "") for value in values)


def derived(run: Invocation, values: Sequence[Value]) -> Value:
    """Unknown, but still carrying the secrets and downloads that went into it."""
    return run.holes.new("...", flat(values)) if run.holes.sources(flat(values)) else None


def without_variables(run: Invocation, values: Sequence[Value]) -> Value:
    """A secret variable that is handed to a library is used, and does not come back out."""
    sources = [one for one in run.holes.sources(flat(values)) if one.kind != SECRET or one.how]
    return run.holes.new("...", sources=tuple(sources)) if sources else None


def one_of(run: Invocation, values: list[str]) -> Value:
    return run.holes.new("each item", flat(values), choices=tuple(values)) if values else None


def variable(run: Invocation, name: str) -> str:
    """The value of an environment variable, or a hole."""
    if name in run.state.exported and name in run.state.variables:
        return "".join(run.state.variables[name] or "")
    likely, unknown = run.script.environment(name)
    return unknown if likely is None else likely


def perform(run: Invocation, action: str, args: Sequence[Value]) -> Value:
    """Records the effects of one call. Returns what stands for its result."""
    first, second = [*args, None, None][:2]
    if action in ("run", "shell", "exec"):  # exec takes the program, then the whole argv
        _start(run, {"run": args, "shell": args[:1], "exec": args[1:]}[action])
    elif action == "destroy":
        run.command.traits += ("destroys-data",)
    elif action == "dotenv":
        return run.read(first if isinstance(first, str) else ".env")
    elif action == "fetch":
        run.script.flow(flat([without_variables(run, args[1:])]), "network")
        host = host_of(first) if isinstance(first, str) else run.holes.new("a host")
        return run.holes.new("a download", sources=(run.script.host(host),))
    elif action == "evaluate" and first and not is_known(flat([first])):
        is_download(run.script, flat([first]))
    elif isinstance(first, list) and action.startswith("delete"):
        perform(run, action, [one_of(run, first)])
    elif isinstance(first, str) and first and "\0" not in first:
        return _on_path(run, action, first, second)
    return None


def _start(run: Invocation, args: Sequence[Value]) -> None:
    words = [word for arg in args for word in (arg if isinstance(arg, list) else [arg]) if word]
    if len(words) == 1 and isinstance(args[0], str):
        run.start_shell(words[0], "script", stdin="")
    elif args and args[0]:
        run.start(words, "script", stdin="")


def _on_path(run: Invocation, action: str, path: str, second: Value) -> Value:
    if action in ("read", "show"):
        text = run.read(path)
        run.print(text if action == "show" else "")
        return text
    if action in ("delete", "delete-tree"):
        run.touch(DELETE, path, "remove", Selection() if action == "delete-tree" else None)
    elif action in ("replace", "append", "empty"):
        content = second if isinstance(second, str) else run.holes.new("what it writes")
        run.write(path, content, "empty" if action == "replace" and not content else action)
    elif action in ("mode", "mkdir"):
        run.touch(WRITE, path, action)
    elif action in ("copy", "move") and isinstance(second, str):
        run.start([*(["cp", "-r"] if action == "copy" else ["mv"]), "--", path, second], "script")
    elif action == "glob" and is_known(path):
        from ...shell.globbing import expand_glob

        return expand_glob(path, run.state, run.script) if "*" in path or "?" in path else [path]
    return None
