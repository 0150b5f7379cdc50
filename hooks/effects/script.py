"""The world as the shell evaluator sees it: each thing that a script does becomes an effect."""

from __future__ import annotations

import os

from ...rules.files import is_within, list_folder
from ..limits import COMMAND_BYTES, NESTING, LimitError, TooDeep
from ..project import work_tree
from ..shell.evaluate import BUILTINS, Shell
from ..shell.holes import is_known
from ..shell.state import SOCKETS, Input, Sink, State, Streams
from .analysis import Analysis
from .invocation import Invocation
from .model import DELETE, READ, RUN, WRITE, Effect
from .options import parse_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..facts import Facts
    from .catalog import Catalog
    from .model import Command, Selection

_ENDLESS = ("/dev/zero", "/dev/random", "/dev/urandom", "/dev/full")


class Script(Analysis):
    def __init__(self, facts: Facts, catalog: Catalog) -> None:
        super().__init__(facts, catalog)
        self.shell = Shell(self)
        self.terminal = Sink(lambda text: self.flow(text, "output"))
        self.link = ""  # how `command` starts what is now being run
        self.running: list[str] = []  # script files, aliases and make targets that have begun
        self.notes: dict[str, str] = {}  # what one command leaves for a later one
        self._depth = 0
        self._blank: dict[Effect, bool] = {}  # of a file written anew: if all it got was blank

    def follow(self, text: str, cwd: str) -> None:
        self.text = text
        if len(text) > COMMAND_BYTES:
            raise LimitError("the command is longer than the limit of 1 MB")
        if not is_known(text):
            self.doubt("it holds private-use characters")
            text = "".join(char if is_known(char) else "\ufffd" for char in text)
        streams = Streams({0: Input("")}, {1: self.terminal, 2: self.terminal})
        self.shell.subshell(text, State(cwd), streams)
        for effect, blank in self._blank.items():
            effect.how = "empty" if blank else effect.how

    def run(self, argv: list[str], state: State, streams: Streams) -> bool | None:
        self.deadline.left()
        self._depth += 1
        if self._depth > NESTING + 1:
            raise TooDeep
        command = self._enter(parse_command(argv, self.catalog), state)
        outer, self.command = (self.command, self.link), command
        invocation = Invocation(self, command, state, streams)
        invocation.describe()
        own = self.catalog.own_programs.get(command.name)
        if own and self.catalog.built_in(command.name):  # a user's table adds to ours
            again = parse_command(argv, self.catalog, own)
            if again.subcommands or "sub" not in own:
                again.parent, again.link = command, "script"
                Invocation(self, again, state, streams).describe()
        self.command, self.link = outer
        self._depth -= 1
        return invocation.succeeds

    def _enter(self, command: Command, state: State) -> Command:
        command.parent, command.link, command.cwd = self.command, self.link, state.cwd
        command.trusted = not self.rigged and not self.machine
        folder, slash, _ = command.argv[0].rpartition("/")
        foreign = bool(slash) and folder not in self.catalog.files["program-folders"]
        tree = (
            work_tree(self.disk.real(state.cwd))
            if (foreign or self.notes) and state.cwd[:1] == "/"
            else None
        )
        command.branch = self.notes.get(f"branch {tree}", "")
        if foreign:
            path, root = os.path.normpath(state.absolute(command.argv[0])), self.facts.project.root
            root = tree if tree in self.facts.project.trees() else root
            command.foreign = (
                path[len(root) + 1 :] if is_within(path, root) and path != root else path
            )
        self.add(Effect(RUN, command.name, "", command))
        return command

    def note(self, argv: list[str], state: State, harmless: bool, trait: str = "") -> None:
        command = self._enter(parse_command(argv, self.catalog), state)
        command.builtin, command.readonly = True, harmless
        command.certain = harmless or is_known("".join(argv))
        command.traits = (trait,) if trait else ()

    def touch_each(
        self, kind: str, word: str, state: State, how: str, within: Selection | None = None
    ) -> list[Effect]:
        """The effects on every place that a word may stand for."""
        hole = self.holes.whole(word)
        if not hole or not hole.paths:
            paths = [state.absolute(one) for one in self.holes.spell_out(word) if one]
            return [self._touch_one(kind, path, how, within) for path in paths]
        from .lists import as_arguments

        if any(
            self.disk.real(state.absolute(spelt)) != self.disk.real(root)
            for spelt, root, _ in hole.paths
        ):
            return [self.touch(kind, word, how)]  # the names were listed from another folder
        return [
            self.touch(kind, root, how, as_arguments(some, kind, within))
            for _, root, some in hole.paths
        ]

    def _touch_one(self, kind: str, path: str, how: str, within: Selection | None) -> Effect:
        folder, _, name = path.rpartition("/")
        if kind != DELETE or is_known(name) or not is_known(folder + name[:2]) or len(name) < 3:
            return self.touch(kind, path, how, within)
        from .lists import as_arguments, matching

        # `scratch_$$.py` is at worst every scratch_*.py.
        self.doubt("the name of what is deleted is not certain")
        some = matching("".join(char if is_known(char) else "*" for char in name))
        return self.touch(kind, folder or "/", how, as_arguments(some, kind, within))

    def read_file(self, path: str, state: State) -> str:
        hole = self.holes.whole(path)
        if hole and isinstance(hole.stream, str):
            return hole.stream
        if hole and hole.paths:
            return self.holes.new(
                "<...", sources=tuple(self.touch_each(READ, path, state, "content"))
            )
        if path.startswith(SOCKETS):
            return self.holes.new(path, sources=(self.host(path.split("/")[3]),))
        if path == "/dev/null" or path in _ENDLESS:
            return self.holes.new(path) * (path in _ENDLESS)
        return "".join(self.read(state.absolute(one)) for one in self.holes.spell_out(path))

    def write_file(self, path: str, state: State, how: str) -> Sink:
        if sink := self._device(path):
            return sink
        effects = self.touch_each(WRITE, path, state, how)
        if any(effect.within for effect in effects):
            return Sink(lambda text: self.flow(text, "program"))

        def keep(text: str) -> None:
            for effect in effects:
                self.store(effect, text)
                if how == "replace":
                    self._blank[effect] = self._blank.get(effect, True) and not text.strip()

        for effect in effects if how != "append" else ():
            self.made.pop(effect.real, None)
            self.opened |= {effect.real: effect} if how == "replace" else {}
        for effect in effects:
            self.store(effect, "")
        return Sink(keep)

    def _device(self, path: str) -> Sink | None:
        hole = self.holes.whole(path)
        if hole and isinstance(hole.stream, Sink):
            return hole.stream
        if path.startswith(SOCKETS):
            self.host(path.split("/")[3])
            return Sink(lambda text: self.flow(text, "network"))
        if path == "/dev/null" or path in _ENDLESS:
            return Sink(lambda text: None)
        return self.terminal if path in ("/dev/tty", "/dev/stdout", "/dev/stderr") else None

    def look_at(self, path: str, state: State) -> None:
        for effect in self.touch_each(READ, path, state, "peek"):
            effect.command = effect.within = None  # no allow on a command covers where it is run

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
        real = self.touch(READ, folder, "peek").real
        new = [path.rpartition("/") for path in (*self.made, *self.folders)]
        names = {*list_folder(real), *(name for parent, _, name in new if parent == real)}
        if not is_known("".join(names)):
            self.doubt("a file's name cannot be known")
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
