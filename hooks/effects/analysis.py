"""The effects of one call, as they are found."""

from __future__ import annotations

import os

from ..shell.holes import Holes, is_known, known_start
from .model import DELETE, HOST, READ, UNKNOWN, Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..facts import Facts
    from .catalog import Catalog
    from .model import Command, Selection


class Analysis:
    def __init__(self, facts: Facts, catalog: Catalog) -> None:
        self.facts, self.catalog, self.disk = facts, catalog, facts.disk
        self.deadline, self.home = facts.deadline, facts.locations.home
        self.holes = Holes()
        self.effects: list[Effect] = []
        self.text = ""  # the shell command, if the call is one
        self.names: tuple[str, ...] = ()  # of the tool, with its aliases
        # Of the tool: "shell", "plain" if the effects are all that it does, "inert", or "".
        self.role = ""
        self.command: Command | None = None  # the one that the effects now found belong to
        self.indirect = False
        self.rigged = False  # a variable has been set that may change what programs do
        self.machine = ""  # "remote", or "throwaway" for a container that is removed afterwards
        self.mounts: dict[str, str] = {}  # that container's folders which are really ours
        self.made: dict[str, str] = {}  # files that the call writes, by real path, and their text
        self.opened: dict[str, Effect] = {}  # those that a redirect has just cut to nothing
        self.folders: set[str] = set()  # and folders that it makes
        self.globbed = False
        self._doubts: set[tuple[str, str, bool]] = set()

    def add(self, effect: Effect) -> Effect:
        effect.indirect = self.indirect
        self.effects.append(effect)
        return effect

    def doubt(self, reason: str, how: str = "doubt") -> None:
        if (reason, how, self.indirect) not in self._doubts:
            self._doubts.add((reason, how, self.indirect))
            self.add(Effect(UNKNOWN, reason, how, self.command))

    def unreadable(self, reason: str) -> None:
        """What is unknown inside a file that the call runs is no reason to ask."""
        self.doubt(reason, "doubt" if self.indirect else "unreadable")

    def host(self, name: str) -> Effect:
        effect = self.add(Effect(HOST, name.lower().rstrip("."), "", self.command))
        effect.known = is_known(name)
        return effect

    def touch(self, kind: str, path: str, how: str, within: Selection | None = None) -> Effect:
        """`path` is absolute, or starts with a hole."""
        path, remote = self._on_this_machine(path) if self.machine else (path, False)
        absolute = path[:1] == "/"
        effect = Effect(
            kind, "/" + os.path.normpath(path).lstrip("/") if absolute else path, how, self.command
        )
        effect.known, effect.remote = is_known(path), remote
        if not effect.known and ".." in path[len(known_start(path)) :].split("/"):
            effect.real = effect.target = path[len(known_start(path)) :]
        elif remote or not absolute:
            effect.real = effect.target
        else:
            folder, _, name = path.rpartition("/")
            itself = kind == DELETE and name not in ("", ".", "..")  # rm takes a link away, no more
            effect.real = (
                os.path.join(self.disk.real(folder or "/"), name)
                if itself
                else self.disk.real(path)
            )
            if itself and not os.path.islink(effect.real):
                effect.real = self.disk.real(path)
            effect.fresh = not self.disk.mode(effect.real)
        if within and (remote or effect.fresh or os.path.isdir(effect.real)):
            effect.within = within
        if remote and self.machine == "throwaway":
            return effect
        return self.add(effect)

    def _on_this_machine(self, path: str) -> tuple[str, bool]:
        normal = os.path.normpath(path)
        for inside, outside in self.mounts.items():
            if f"{normal}/".startswith(f"{inside}/"):
                return outside + normal[len(inside) :], False
        return path, True

    def read(self, path: str, within: Selection | None = None) -> str:
        """Reads a file, and returns text that stands for its content."""
        effect = self.touch(READ, path, "content", within)
        written = self.made.get(effect.real) if not effect.remote else None
        if written == "" and (opened := self.opened.get(effect.real)):
            opened.how = "empty"  # as in `sort f > f`, or `git show HEAD:f > f`
        if written is None:
            return self.holes.new(
                f"<{self.holes.show(effect.target)}", sources=(effect,), file=path
            )
        if self.disk.mode(effect.real):  # it may not have been replaced after all
            return self.holes.new(f"<{effect.target}", written, (effect,), file=path)
        self.doubt("it reads a file that it has written")
        return written

    def flow(self, text: str, to: str) -> None:
        """Text reaches the "output", the "network" or an unknown "program"."""
        for source in self.holes.sources(text):
            if to not in source.reaches:
                source.reaches += (to,)

    def store(self, effect: Effect, text: str) -> None:
        """Text is added to the file that `effect` writes."""
        if not effect.remote:
            self.made[effect.real] = self.made.get(effect.real, "") + text
        for source in self.holes.sources(text):
            if effect.real not in (source.real, *source.copies):
                source.copies += (effect.real,)
