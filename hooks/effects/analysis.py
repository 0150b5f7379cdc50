"""The effects of one call, as they are found."""

from __future__ import annotations

import os

from ...rules.files import is_within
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
        self.globbed = False
        self.machine = ""  # "remote", or "throwaway" for a container that is removed afterwards
        self.mounts: dict[str, str] = {}  # that container's folders which are really ours
        # What the call has done to the disk so far, by real path:
        self.made: dict[str, str] = {}  # the text of files that it has written
        self.opened: dict[str, Effect] = {}  # files that a redirect has cut to nothing
        self.folders: set[str] = set()
        self.other_names: dict[str, tuple[str, tuple[str, ...]]] = {}  # for a path, in these kinds
        self.guarded: dict[str, bool] = {}  # the guard's own files, once they have been looked up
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
        known = is_known(path)
        if not known and ".." in (rest := path[len(known_start(path)) :]).split("/"):
            path = rest  # where it starts no longer says anything
        absolute = path[:1] == "/"
        target = "/" + os.path.normpath(path).lstrip("/") if absolute else path
        effect = Effect(kind, target, how, self.command)
        effect.known, effect.remote, effect.real = known, remote, target
        if absolute and not remote:
            effect.real = self._real(path, itself=kind == DELETE)
            effect.fresh = not self.disk.mode(effect.real)
        if within and (remote or effect.fresh or self.disk.is_folder(effect.real, follow=False)):
            effect.within = within
        if remote and self.machine == "throwaway":
            return effect
        self.add(effect)
        return self._under_other_names(effect, path, within) if self.other_names else effect

    def _real(self, path: str, itself: bool) -> str:
        """With `itself`, a link is not followed: rm takes it away, and no more."""
        folder, _, name = path.rpartition("/")
        place = os.path.join(self.disk.real(folder or "/"), name) if itself else ""
        return place if itself and name and os.path.islink(place) else self.disk.real(path)

    def _on_this_machine(self, path: str) -> tuple[str, bool]:
        normal = os.path.normpath(path)
        for inside, outside in self.mounts.items():
            if is_within(normal, inside):
                return outside + normal[len(inside) :], False
        return path, True

    def _under_other_names(self, effect: Effect, path: str, within: Selection | None) -> Effect:
        """The same effect on what the call has linked, moved or copied to that place."""
        names, self.other_names = self.other_names, {}
        found = effect
        for name, (old, kinds) in names.items():
            moved = kinds == (READ, DELETE)
            only_the_link = (
                effect.kind == DELETE and not moved and path.endswith(os.path.basename(name))
            )
            if effect.kind not in kinds or effect.how in ("move", "link") or only_the_link:
                continue
            if is_within(effect.real, name):
                found = self.touch(effect.kind, old + effect.real[len(name) :], effect.how, within)
            elif moved and effect.kind == DELETE and within and is_within(name, effect.real):
                self.touch(DELETE, old, effect.how, within)
        self.other_names = names
        return found if effect.kind == READ else effect

    def read(self, path: str) -> str:
        """Reads a file, and returns text that stands for its content."""
        effect = self.touch(READ, path, "content")
        written = None if effect.remote else self.made.get(effect.real)
        if written == "" and (opened := self.opened.get(effect.real)):
            opened.how = "empty"  # as in `sort f > f`, or `git show HEAD:f > f`
        if written is None or not effect.fresh:  # an old file may not have been replaced after all
            label = f"<{self.holes.show(effect.target)}"
            return self.holes.new(label, written or "", (effect,), file=path)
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

    def note_made(self, effect: Effect) -> None:
        if effect.how == "create" and effect.fresh:
            self.store(effect, "")
        folder = effect.real
        while (
            effect.how in ("mkdir", "folder") and folder[:1] == "/" and not self.disk.mode(folder)
        ):
            self.folders.add(folder)
            folder = os.path.dirname(folder)
