"""One run of a program: the roles in its table -> effects, and what it prints."""

from __future__ import annotations

import os

from ..shell.holes import is_known
from .model import DELETE, READ, WRITE, Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..shell.state import State, Streams
    from .model import Command, Effect
    from .script import Script

PATH_ROLES = {
    "use": (READ, "content"),
    "list": (READ, "list"),
    "named": (READ, "named"),
    "edit": (WRITE, "edit"),
    "create": (WRITE, "create"),
    "folder": (WRITE, "folder"),
    "mode": (WRITE, "mode"),
    "empty": (WRITE, "empty"),
    "delete": (DELETE, "remove"),
}
_TRANSFER_ROLES = frozenset(("copy", "move", "link", "dest", "into", "mirror"))
_NETWORK_ROLES = frozenset(("host", "data", "send"))
_READING_ROLES = frozenset(("text", "read", "use", "list", "cd", "code", "exclude", "command"))
_DRY_FLAGS = ("--dry-run", "--dryrun", "--help")


class Invocation:
    def __init__(self, script: Script, command: Command, state: State, streams: Streams) -> None:
        self.script, self.command, self.state, self.streams = script, command, state, streams
        self.spec, self.holes = command.spec, script.holes
        self.succeeds: bool | None = None
        self.within = Selection() if self.spec.get("recursive") else None

    def describe(self) -> None:
        command, spec = self.command, self.spec
        roles = {role for role, _ in command.arguments}
        harmless = spec.get("harmless", False)
        command.certain |= harmless
        proven = spec.get("readonly", False) and command.understood and roles <= _READING_ROLES
        command.readonly = (harmless or proven) and not self.is_hidden()
        if spec.get("dry") or any(
            command.value(flag, "no") not in ("no", "false", "none") for flag in _DRY_FLAGS
        ):
            command.traits += ("dry-run",)
        for folder in command.values("cd"):
            self.change_folder(folder)
        if "exclude" in roles and self.within:
            from .lists import excluding

            self.within = excluding(self.within, command.values("exclude"))
        if not is_known(command.argv[0]) or command.foreign:
            from .code import run_file

            if run_file(self):
                return
        language(spec["language"])(self) if "language" in spec else self.apply_roles()

    def is_hidden(self) -> bool:
        """Whether a file in the project stands before the real program on PATH."""
        facts, name = self.script.facts, self.command.argv[0]
        path = facts.env.get("PATH", "")
        if facts.project.root not in path and f":{path}".count(":") == f":{path}".count(":/"):
            return False
        folders = [f for f in path.split(":") if f[:1] != "/" or facts.project.contains(f)]
        return any(os.path.exists(self.state.absolute(os.path.join(f, name))) for f in folders)

    def change_folder(self, folder: str) -> None:
        self.script.look_at(folder, self.state)
        self.state = self.state.but(cwd=self.state.absolute(folder))
        self.command.cwd = self.state.cwd

    def apply_roles(self, output: str | None = None) -> None:
        """All that the table says. `output` replaces what it would be taken to print."""
        command, script = self.command, self.script
        taken_in = self.take_in()
        roles = {role for role, _ in command.arguments}
        self.touch_paths()
        if not roles.isdisjoint(_TRANSFER_ROLES) and not self.spec.get("dry"):
            from .transfer import transfer

            transfer(self)
        if not roles.isdisjoint(_NETWORK_ROLES) or self.spec.get("output") == "download":
            from .network import reach

            taken_in = reach(self, taken_in)
        if (command.rest and "language" not in self.spec) or not roles.isdisjoint(
            ("shell", "exec")
        ):
            from .nested import run_nested

            if run_nested(self):
                return
        if not self.spec.get("readonly") and not self.spec.get("harmless"):
            script.flow("".join(command.values("text", "named", "changes")), "program")
        self.deliver(self._output(taken_in) if output is None else output)

    def take_in(self) -> str:
        """The content of the files that it reads, or else its standard input."""
        paths = self.command.values("read")
        if paths:
            return "".join(self.read(path) for path in paths)
        spec = self.spec
        takes_input = "output" in spec or not {"read", "named"}.isdisjoint(
            spec.get("operands", ["named"])
        )
        ignores_input = (
            self.command.rest or spec.get("harmless") or spec.get("output") in ("word", "secret")
        )
        return self.stdin() if takes_input and not ignores_input else ""

    def stdin(self) -> str:
        return self.streams.inputs[0].rest()

    def read(self, path: str, within: Selection | None = None) -> str:
        """Text that stands for the content of a file, or of the files in a folder."""
        within, hole = within or self.within, self.holes.whole(path)
        if path in ("-", "/dev/stdin"):
            return self.stdin()
        if within is None or (hole and hole.stream is not None) or path.startswith("/dev/"):
            return self.script.read_file(path, self.state)
        if path in self.script.made or self.state.absolute(path) in self.script.made:
            return self.script.read_file(path, self.state)
        return self.holes.new("<...", sources=tuple(self.touch(READ, path, "content", within)))

    def touch_paths(self) -> None:
        dry = self.spec.get("dry")
        for role, value in self.command.arguments:
            kind, how = PATH_ROLES.get(role, ("", ""))
            if kind and (kind == READ or not dry) and (role != "named" or self._may_be_path(value)):
                for effect in self.touch(
                    kind, value, how, None if role in ("named", "use") else self.within
                ):
                    self._made(effect)

    def _may_be_path(self, word: str) -> bool:
        """`process.env` is a path only if there is such a file."""
        if "\n" in word or "://" in word or len(word) > 1000:
            return False
        return (
            "/" in word
            or word[:1] == "."
            or not is_known(word)
            or self.script.exists(self.state.absolute(word))
        )

    def _made(self, effect: Effect) -> None:
        if effect.how == "create" and effect.fresh:
            self.script.store(effect, "")
        folder = effect.real
        while effect.how == "folder" and folder[:1] == "/" and not self.script.disk.mode(folder):
            self.script.folders.add(folder)
            folder = os.path.dirname(folder)

    def touch(
        self, kind: str, path: str, how: str, within: Selection | None = None
    ) -> list[Effect]:
        """The effects on every place that an argument may stand for."""
        hole = self.holes.whole(path)
        if hole and hole.paths:
            from .lists import touch_listed

            return touch_listed(self.script, hole, kind, how, within)
        if (hole and hole.stream is not None) or path in ("", "-", "/dev/null"):
            return []
        paths = filter(None, self.holes.spell_out(path))
        return [self.script.touch(kind, self.state.absolute(one), how, within) for one in paths]

    def _output(self, taken_in: str) -> str:
        command, holes, spec = self.command, self.holes, self.spec
        label = f"$({command.name} ...)"
        kind = spec.get("output", "text" if spec.get("readonly") or spec.get("harmless") else "")
        if kind == "copy" or kind == "download":
            return taken_in
        if kind == "secret":
            from .environment import secret

            return secret(
                self.script, f"what {' '.join([command.name, *command.subcommands])} prints"
            )
        if kind in ("summary", "number", "word"):
            plain = kind != "summary" and not command.values("read") and command.understood
            return holes.new(label, kind=kind if plain else "text")
        if (
            kind == "lines"
            and command.understood
            and (hole := holes.whole(taken_in))
            and (hole.paths or hole.choices)
        ):
            paths = [(spelt, root, some.but(narrow=True)) for spelt, root, some in hole.paths or ()]
            return holes.new(label, taken_in, paths=paths, choices=hole.choices)
        if kind:
            return holes.new(label, taken_in + "".join(command.values("text")))
        # We do not know what it does with its input, but a download stays a download.
        self.script.flow(taken_in, "program")
        kept = [s for s in holes.sources(taken_in) if s.kind == "host" or s.how == "environment"]
        return holes.new(label, sources=tuple(kept), kind="text" if taken_in else "output")

    def deliver(self, text: str) -> None:
        """Writes the program's output to the files that it names, or else prints it."""
        files = [
            (role, path) for role, path in self.command.arguments if role in ("write", "append")
        ]
        for role, path in files if not self.spec.get("dry") else ():
            if path != "-":
                how = "append" if role == "append" else "replace" if text else "empty"
                self.script.write_file(path, self.state, how).write(text, self.script.shell.level)
        if not files or self.spec.get("output") == "copy" or any(path == "-" for _, path in files):
            self.print(text)

    def print(self, text: str) -> None:
        self.streams.outputs[1].write(text, self.script.shell.level)

    def start(self, argv: list[str], link: str, stdin: str | None = None) -> None:
        """Follows a command that this one starts."""
        if argv:
            self.script.link = link
            self.script.run(argv, self.state, self.streams.but(stdin=stdin))

    def start_shell(
        self,
        text: str,
        link: str,
        indirect: bool = False,
        args: list[str] | None = None,
        stdin: str | None = None,
    ) -> None:
        """Follows text that this command gives to a new shell. `args` starts with $0."""
        text, from_file = self.script.resolve_code(text)
        self.script.link = "script" if indirect or from_file else link
        state = self.state.for_child().but(
            script="".join((args or [])[:1]), args=tuple((args or [])[1:])
        )
        self.script.shell.subshell(
            text, state, self.streams.but(stdin=stdin), indirect or from_file
        )


def language(name: str) -> Callable[[Invocation], None]:
    """The analyser of a program with a language of its own. Only those in use are imported."""
    module = __import__(f"languages.{name}", globals(), None, ["analyse"], 1)
    return module.analyse  # type: ignore[no-any-return]
