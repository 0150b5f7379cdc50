"""One run of a program: the roles in its table -> effects."""

from __future__ import annotations

from ..shell.holes import is_known
from .model import DELETE, READ, WRITE, Selection
from .output import deliver, likely_output
from .proof import judge_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..shell.state import State, Streams
    from .model import Command, Effect
    from .script import Script

_PATH_ROLES = {
    "use": (READ, "content"),
    "list": (READ, "list"),
    "named": (READ, "named"),
    "edit": (WRITE, "edit"),
    "create": (WRITE, "create"),
    "mkdir": (WRITE, "mkdir"),
    "folder": (WRITE, "folder"),
    "mode": (WRITE, "mode"),
    "empty": (WRITE, "empty"),
    "delete": (DELETE, "remove"),
}
_TRANSFER_ROLES = frozenset(("copy", "move", "link", "dest", "into", "mirror"))
_NETWORK_ROLES = frozenset(("host", "data", "send"))


class Invocation:
    def __init__(self, script: Script, command: Command, state: State, streams: Streams) -> None:
        self.script, self.command, self.state, self.streams = script, command, state, streams
        self.spec, self.holes = command.spec, script.holes
        self.succeeds: bool | None = None
        self.within: Selection | None = None
        if self.spec.get("recursive"):
            self.within = Selection().but(follows="all" if self.spec.get("follows") else "")

    def describe(self) -> None:
        command = self.command
        judge_command(self)
        for folder in command.values("cd"):
            self.change_folder(folder)
        if self.within and (globs := command.values("exclude")):
            from .lists import excluding

            self.within = excluding(self.within, globs)
        if command.foreign or not self.spec:
            from .strangers import follow_stranger

            if follow_stranger(self):
                return
        if "language" in self.spec:
            _analyser(self.spec["language"])(self)
        else:
            self.apply_roles()

    def change_folder(self, folder: str) -> None:
        self.script.look_at(folder, self.state)
        self.state = self.state.but(cwd=self.state.absolute(folder))
        self.command.cwd = self.state.cwd

    def apply_roles(self, output: str | None = None) -> None:
        """All that the table says. `output` replaces what it would be taken to print."""
        command, spec = self.command, self.spec
        roles = {role for role, _ in command.arguments} | {command.passes_on}
        taken_in = self.take_in()
        self.touch_paths()
        if roles & _TRANSFER_ROLES and not spec.get("dry"):
            from .transfer import transfer

            transfer(self)
        if roles & _NETWORK_ROLES or spec.get("output") == "download":
            from .network import reach

            taken_in = reach(self, taken_in)
        if roles & {"command", "shell", "exec"} or spec.get("runs") == "remote":
            from .nested import run_nested

            if run_nested(self):
                return
        if not spec.get("readonly") and not spec.get("harmless"):
            self.script.flow("".join(command.values("text", "named", "changes")), "program")
        deliver(self, likely_output(self, taken_in) if output is None else output)

    def take_in(self) -> str:
        """The content of the files that it reads, or else its standard input."""
        spec = self.spec
        if paths := self.command.values("read"):
            return "".join(map(self.read, paths))
        if self.command.rest or spec.get("harmless") or spec.get("output") in ("word", "secret"):
            return ""
        filters = "output" in spec or {"read", "named"} & {*spec.get("operands", ["named"])}
        return self.stdin() if filters else ""

    def stdin(self) -> str:
        return self.streams.inputs[0].rest()

    def read(self, path: str, within: Selection | None = None) -> str:
        """Text that stands for the content of a file, or of the files in a folder."""
        within, hole = within or self.within, self.holes.whole(path)
        if path in ("-", "/dev/stdin"):
            return self.stdin()
        is_stream = path.startswith("/dev/") or (hole and hole.stream is not None)
        if not within or is_stream or self.state.absolute(path) in self.script.made:
            return self.script.read_file(path, self.state)
        return self.holes.new("<...", sources=tuple(self.touch(READ, path, "content", within)))

    def touch(
        self, kind: str, path: str, how: str, within: Selection | None = None
    ) -> list[Effect]:
        hole = self.holes.whole(path)
        if (hole and hole.stream is not None) or path in ("", "-", "/dev/null"):
            return []
        return self.script.touch_each(kind, path, self.state, how, within)

    def touch_paths(self) -> None:
        for role, value in self.command.arguments:
            kind, how = _PATH_ROLES.get(role, ("", ""))
            if not kind or (kind != READ and self.spec.get("dry")):
                continue
            if role != "named" or self._may_be_path(value):
                within = None if role in ("named", "use") else self.within
                for effect in self.touch(kind, value, how, within):
                    self.script.note_made(effect)

    def _may_be_path(self, word: str) -> bool:
        """`process.env` is a path only if there is such a file."""
        if "\n" in word or "://" in word or len(word) > 1000:
            return False
        return "/" in word or word[:1] == "." or not is_known(word) or self.exists(word)

    def exists(self, path: str) -> bool:
        return self.script.exists(self.state.absolute(path))

    def is_folder(self, path: str) -> bool:
        return self.script.is_folder(self.state.absolute(path))

    def real(self, path: str) -> str:
        return self.script.disk.real(self.state.absolute(path))

    def unknown_output(self, made_from: str = "", **known: Any) -> str:
        """A hole for what this program prints."""
        return self.holes.new(f"$({self.command.name} ...)", made_from, **known)

    def print(self, text: str) -> None:
        self.streams.outputs[1].write(text, self.script.shell.level)

    def write(self, path: str, text: str, how: str = "replace") -> None:
        self.script.write_file(path, self.state, how).write(text, self.script.shell.level)

    def start(self, argv: list[str], link: str, stdin: str | None = None) -> None:
        """Follows a command that this one starts."""
        if argv:
            self.script.link = link
            self.script.run(argv, self.state, self.streams.but(stdin=stdin))

    def start_shell(
        self, text: str, link: str, args: list[str] | None = None, stdin: str | None = None
    ) -> None:
        """Follows text that this command gives to a new shell. `args` starts with $0.

        The link "file" is for text that stands in a file, and not in the call itself.
        """
        text, from_file = self.script.resolve_code(text)
        indirect = from_file or link == "file"
        self.script.link = "script" if indirect else link
        name, *rest = args or [""]
        state = self.state.for_child().but(script=name, args=tuple(rest))
        if self.spec.get("language") == "shell" and self.command.has("-x", "-v"):
            state = state.but(options=frozenset({"xtrace"}))
        self.script.shell.subshell(text, state, self.streams.but(stdin=stdin), indirect)


def _analyser(language: str) -> Callable[[Invocation], None]:
    """Only those in use are imported."""
    module = __import__(f"languages.{language}", globals(), None, ["analyse"], 1)
    analyse: Callable[[Invocation], None] = module.analyse
    return analyse
