"""The world as the shell evaluator sees it: each thing that a script does becomes an effect."""

from __future__ import annotations

import os

from ...rules.files import list_folder
from ..limits import COMMAND_BYTES, NESTING, LimitError
from ..project import work_tree
from ..shell.evaluate import BUILTINS, Shell
from ..shell.holes import is_known
from ..shell.state import Input, Sink, State, Streams
from .analysis import Analysis
from .invocation import Invocation
from .model import READ, RUN, WRITE, Command, Effect
from .options import parse_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..facts import Facts
    from .catalog import Catalog

_SYSTEM_FOLDERS = (
    "",
    "/bin",
    "/usr/bin",
    "/sbin",
    "/usr/sbin",
    "/usr/local/bin",
    "/opt/homebrew/bin",
)
_NO_FILES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/full")


class Script(Analysis):
    def __init__(self, facts: Facts, catalog: Catalog) -> None:
        super().__init__(facts, catalog)
        self.shell = Shell(self)
        self.terminal = Sink(lambda text: self.flow(text, "output"))
        self.link = ""  # how `command` starts what is now being run
        self.running: list[str] = []  # script files and make targets under way
        self.notes: dict[
            str, str
        ] = {}  # what one command leaves for a later one, such as git's branch
        self._depth = 0

    def follow(self, text: str, cwd: str) -> None:
        self.text = text
        if len(text) > COMMAND_BYTES:
            raise LimitError("the command is longer than the limit of 1 MB")
        if not is_known(text):
            self.doubt("it holds private-use characters")
            text = "".join(char if is_known(char) else "\ufffd" for char in text)
        streams = Streams({0: Input("")}, {1: self.terminal, 2: self.terminal})
        self.shell.subshell(text, State(cwd), streams)

    def run(self, argv: list[str], state: State, streams: Streams) -> bool | None:
        self.deadline.left()
        self._depth += 1
        if self._depth > NESTING + 1:
            raise LimitError(f"it is nested deeper than the limit of {NESTING}")
        command = self._enter(parse_command(argv, self.catalog), state)
        outer, self.command = (self.command, self.link), command
        invocation = Invocation(self, command, state, streams)
        invocation.describe()
        own = self.catalog.own_programs.get(command.name)
        if own and self.catalog.built_in(command.name):  # a user's table adds to ours
            again = parse_command(argv, self.catalog, own)
            if again.subcommands or "sub" not in own:
                Invocation(self, again, state, streams).describe()
        self.command, self.link = outer
        self._depth -= 1
        return invocation.succeeds

    def _enter(self, command: Command, state: State) -> Command:
        command.parent, command.link, command.cwd = self.command, self.link, state.cwd
        folder = command.argv[0].rpartition("/")[0]
        command.foreign = folder not in _SYSTEM_FOLDERS
        command.trusted = not self.rigged and not self.machine
        if self.notes and state.cwd[:1] == "/":
            command.branch = self.notes.get(f"branch {work_tree(self.disk.real(state.cwd))}", "")
        if not is_known("".join(command.argv)):
            command.certain = is_known(command.argv[0]) and all(map(self._is_tame, command.argv))
        self.add(Effect(RUN, command.name, "", command))
        return command

    def _is_tame(self, arg: str) -> bool:
        """Whether the holes in an argument can be neither a flag nor several arguments."""
        if all(hole.kind in ("number", "word") for hole in self.holes.inside(arg)):
            return True
        hole = self.holes.whole(arg)
        plain = hole and all(
            is_known(c) and c[:1] != "-" and len(c.split()) == 1 for c in hole.choices
        )
        return bool(hole and (hole.paths or hole.stream is not None or (hole.choices and plain)))

    def note(self, argv: list[str], state: State, harmless: bool, trait: str = "") -> None:
        command = self._enter(parse_command(argv, self.catalog), state)
        command.builtin, command.readonly, command.certain = (
            True,
            harmless,
            harmless or command.certain,
        )
        command.traits = (trait,) if trait else ()

    def read_file(self, path: str, state: State) -> str:
        hole = self.holes.whole(path)
        if hole and isinstance(hole.stream, str):
            return hole.stream
        if path.startswith(("/dev/tcp/", "/dev/udp/")):
            return self.holes.new(path, sources=(self.host(path.split("/")[3]),))
        if path in _NO_FILES:
            return "" if path == "/dev/null" else self.holes.new(path)
        if hole and hole.paths:
            from .lists import touch_listed

            return self.holes.new(
                "<...", sources=tuple(touch_listed(self, hole, READ, "content", None))
            )
        return "".join(self.read(state.absolute(one)) for one in self.holes.spell_out(path))

    def write_file(self, path: str, state: State, how: str) -> Sink:
        hole = self.holes.whole(path)
        if hole and isinstance(hole.stream, Sink):
            return hole.stream
        if path.startswith(("/dev/tcp/", "/dev/udp/")):
            self.host(path.split("/")[3])
            return Sink(lambda text: self.flow(text, "network"))
        if path in _NO_FILES:
            return Sink(lambda text: None)
        if path in ("/dev/tty", "/dev/stdout", "/dev/stderr"):
            return self.terminal
        if hole and hole.paths:
            from .lists import touch_listed

            touch_listed(self, hole, WRITE, how, None)
            return Sink(lambda text: self.flow(text, "program"))
        effects = [
            self.touch(WRITE, state.absolute(one), how) for one in self.holes.spell_out(path)
        ]
        for effect in effects:
            if how != "append":
                self.made.pop(effect.real, None)
            if how == "replace":
                self.opened[effect.real] = effect
            self.store(effect, "")

        def keep(text: str) -> None:
            for effect in effects:
                self.store(effect, text)

        return Sink(keep)

    def look_at(self, path: str, state: State) -> None:
        hole = self.holes.whole(path)
        for one in (
            [root for _, root, _ in hole.paths]
            if hole and hole.paths
            else self.holes.spell_out(path)
        ):
            self.touch(READ, state.absolute(one), "peek").command = None

    def source(self, path: str, state: State, streams: Streams) -> tuple[str, bool]:
        from .code import load_script

        return load_script(self, path, state, streams)

    def resolve_code(self, text: str) -> tuple[str, bool]:
        if is_known(text):
            return text, False
        from .code import resolve_code

        return resolve_code(self, text)

    def environment(self, name: str) -> tuple[str | None, str]:
        from .environment import look_up

        return look_up(self, name)

    def assigned(self, name: str, value: str, exported: bool) -> str:
        from .environment import assigned

        return assigned(self, name, value, exported)

    def whole_environment(self, state: State) -> str:
        from .environment import whole

        return whole(self, state)

    def names_in(self, folder: str) -> list[str]:
        if self.machine:
            return []
        self.globbed = True
        self.touch(READ, folder, "peek")
        real = self.disk.real(folder)
        new = [path.rpartition("/") for path in (*self.made, *self.folders)]
        names = {*list_folder(real), *(name for parent, _, name in new if parent == real)}
        if not is_known("".join(names)):
            self.doubt("a file's name holds private-use characters")
        return sorted(names)

    def is_folder(self, path: str) -> bool:
        return (
            bool(self.machine) or self.disk.is_folder(path) or self.disk.real(path) in self.folders
        )

    def exists(self, path: str) -> bool:
        return not self.machine and (os.path.lexists(path) or self.disk.real(path) in self.made)

    def some_of(self, folder: str, pattern: str) -> str:
        from .lists import matching

        return self.holes.new(pattern, paths=[(folder, folder, matching(pattern))])

    def is_program(self, name: str) -> bool:
        return name in BUILTINS or self.catalog.find(name) is not None
