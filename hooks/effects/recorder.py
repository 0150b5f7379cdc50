"""The effects of one call, as they are found."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ...rules.record import replace
from ..secrets.around import Secrets
from ..shell.holes import Holes, is_known, known_start
from .earlier import Earlier
from .model import Delete, Effects, Host, OnPath, Read, Secret, Unknown, Write, class_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, TypeVar

    from ...rules.record import Record
    from ..clients.actions import Request
    from ..context.context import Context
    from ..context.selection import Selection
    from .catalog import Catalog
    from .command import Command, Link
    from .model import Destination, Effect, Shows, Uncertainty, Way

    AnyEffect = TypeVar("AnyEffect", bound=Effect)
    Machine = Literal["", "remote", "throwaway"]  # a container that is removed afterwards


class Recorder:
    def __init__(self, context: Context, catalog: Catalog) -> None:
        self.context, self.catalog, self.disk = context, catalog, context.disk
        self.holes = Holes()
        self.secrets = context.part(Secrets)
        self.expanded: dict[str, str] = {}
        self.earlier = Earlier()
        self.effects: list[Effect] = []
        self.text = ""
        self.globbed = False
        # Where the effects that are now found stand:
        self.command: Command | None = None
        self.link: Link = ""  # how `command` starts what is now being run
        self.indirect = False
        self.rigged = False  # a variable has been set that may change what programs do
        self.machine: Machine = ""
        self.mounts: dict[str, str] = {}  # a container's folders which are really ours
        # What is learnt of an effect after it was found:
        self.reaches: dict[Record, list[Destination]] = {}
        self.copies: dict[Record, list[str]] = {}
        self.picked: set[Record] = set()  # a search has picked some lines out of it
        self.shows: dict[Record, Shows] = {}
        self.written: dict[Effect, list[str]] = {}
        self.emptied: set[OnPath] = set()
        self.blank: dict[OnPath, bool] = {}  # of a file written anew: if all it got was blank
        self._doubts: set[tuple[str, Uncertainty, bool]] = set()

    def add(self, effect: AnyEffect) -> AnyEffect:
        self.effects.append(effect)
        return effect

    def doubt(self, reason: str, how: Uncertainty = "doubt", hides_code: bool = False) -> None:
        if (reason, how, self.indirect) not in self._doubts:
            self._doubts.add((reason, how, self.indirect))
            self.add(Unknown(reason, how, hides_code, command=self.command, indirect=self.indirect))

    def unseen(self, reason: str) -> None:
        """Code or a task would run that was not looked into."""
        self.doubt(reason, hides_code=True)

    def unreadable(self, reason: str) -> None:
        """What is unknown inside a file that the call runs is no reason to ask."""
        self.doubt(reason, "doubt" if self.indirect else "unreadable", hides_code=True)

    def host(self, name: str) -> Host:
        plain = name.lower().rstrip(".")
        return self.add(
            Host(plain, command=self.command, indirect=self.indirect, known=is_known(name))
        )

    def secret(self, label: str, is_environment: bool = False, names: tuple[str, ...] = ()) -> str:
        """A hole for a secret value."""
        effect = Secret(label, is_environment, names, command=self.command, indirect=self.indirect)
        return self.holes.new(label, sources=(self.add(effect),))

    def touch(self, how: Way, path: str, within: Selection | None = None) -> OnPath:
        """`path` is absolute, or starts with a hole."""
        path, remote = self._on_this_machine(path) if self.machine else (path, False)
        effect = self._on_path(how, path, within, remote)
        if remote and self.machine == "throwaway":
            return effect
        self.add(effect)
        if self.earlier.other_names:
            return self._under_other_names(effect, path, within)
        return effect

    def _on_path(self, how: Way, path: str, within: Selection | None, remote: bool) -> OnPath:
        kind, known = class_of(how), is_known(path)
        if not known and ".." in (rest := path[len(known_start(path)) :]).split("/"):
            path = rest  # where it starts no longer says anything
        target = real = "/" + os.path.normpath(path).lstrip("/") if path[:1] == "/" else path
        missing = False
        if path[:1] == "/" and not remote:
            real = self._real(path, itself=kind is Delete)
            missing = not self.disk.exists(real)
        goes_in = within and (remote or missing or self.disk.is_folder(real, follow=False))
        return kind(
            target=target,
            real=real,
            how=how,
            within=within if goes_in else None,
            remote=remote,
            missing=missing,
            known=known,
            command=self.command,
            indirect=self.indirect,
        )

    def _real(self, path: str, itself: bool) -> str:
        """With `itself`, a link is not followed: rm takes it away, and no more."""
        folder, _, name = path.rpartition("/")
        if itself and name:
            place = os.path.join(self.disk.real(folder or "/"), name)
            if self.disk.is_link(place):
                return place
        return self.disk.real(path)

    def _on_this_machine(self, path: str) -> tuple[str, bool]:
        normal = os.path.normpath(path)
        for inside, outside in self.mounts.items():
            if is_within(normal, inside):
                return outside + normal[len(inside) :], False
        return path, True

    def _under_other_names(self, effect: OnPath, path: str, within: Selection | None) -> OnPath:
        """The same effect on what the call has linked, moved or copied to that place."""
        if effect.how in ("move", "link"):
            return effect
        names, self.earlier.other_names = self.earlier.other_names, {}
        found, deletes = effect, isinstance(effect, Delete)
        for name, other in names.items():
            only_the_link = deletes and not other.moved and path.endswith(os.path.basename(name))
            if effect.access not in other.passes_back or only_the_link:
                continue
            if is_within(effect.real, name):
                found = self.touch(effect.how, other.original + effect.real[len(name) :], within)
            elif other.moved and deletes and within and is_within(name, effect.real):
                self.touch(effect.how, other.original, within)
        self.earlier.other_names = names
        return found if isinstance(effect, Read) else effect

    def amend(self, effect: Effect, better: Effect) -> None:
        """Puts another in the place of an effect that has only just been found."""
        for at in reversed(range(len(self.effects))):
            if self.effects[at] is effect:
                self.effects[at] = better
                return

    def read(self, path: str) -> str:
        """Reads a file, and returns text that stands for its content."""
        effect = self.touch("content", path)
        written = None if effect.remote else self.earlier.made.get(effect.real)
        if written == "" and (opened := self.earlier.opened.get(effect.real)):
            self.emptied.add(opened)  # as in `sort f > f`, or `git show HEAD:f > f`
        if written is None or not effect.missing:  # an old file may not be replaced after all
            label = f"<{self.holes.show(effect.target)}"
            return self.holes.new(label, written or "", (effect,), file=path)
        if is_known(written):  # another program may have changed it in between
            self.doubt("it reads a file that it has written")
        return written

    def flow(self, text: str, to: Destination) -> None:
        for source in self.holes.sources(text):
            self.send(source, to)

    def send(self, source: Record, to: Destination) -> None:
        if to not in self.reaches.setdefault(source, []):
            self.reaches[source].append(to)

    def store(self, effect: OnPath, text: str) -> None:
        """Text is added to the file that `effect` writes."""
        if not effect.remote:
            self.earlier.made[effect.real] = self.earlier.made.get(effect.real, "") + text
        self.written.setdefault(effect, []).append(text)
        self.copy(text, effect.real)

    def copy(self, text: str, path: str) -> None:
        """The files that this text was read from end up at that path."""
        for source in self.holes.sources(text):
            if isinstance(source, Read) and path not in (source.real, *self.copies.get(source, ())):
                self.copies.setdefault(source, []).append(path)

    def note_made(self, effect: OnPath) -> None:
        if effect.how == "create" and effect.missing:
            self.store(effect, "")
        if effect.how in ("mkdir", "folder"):
            folder = effect.real
            while folder[:1] == "/" and not self.disk.exists(folder):
                self.earlier.folders.add(folder)
                folder = os.path.dirname(folder)

    def finish(self, request: Request) -> Effects:
        effects = tuple(map(self._completed, self.effects))
        return Effects(
            all=effects,
            paths=tuple(effect for effect in effects if isinstance(effect, OnPath)),
            tools=request.names,
            kind=request.kind,
            text=self.text,
            holes=self.holes,
            secrets=self.secrets,
            expanded=self.expanded,
            root=self.context.project.root,
            globbed=self.globbed,
            unconfined=request.unconfined,
        )

    def _completed(self, effect: Effect) -> Effect:
        reaches = tuple(self.reaches.get(effect, ()))
        if isinstance(effect, Secret):
            return replace(effect, reaches=reaches)
        if isinstance(effect, Read) and (reaches or effect in self.copies):
            return replace(
                effect,
                reaches=reaches,
                copies=tuple(self.copies.get(effect, ())),
                shows=self.shows.get(effect),
            )
        if isinstance(effect, Write) and effect in self.written:
            how = "empty" if effect in self.emptied or self.blank.get(effect) else effect.how
            return replace(effect, how=how, text="".join(self.written[effect]))
        return effect
