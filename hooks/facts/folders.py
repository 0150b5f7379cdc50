"""What an effect on a folder touches inside it."""

from __future__ import annotations

import os

from ...rules.record import replace
from ..context.disk import WALK_ENTRIES, Listing
from ..context.selection import Selection
from ..effects.model import Read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..context.context import Context
    from ..effects.catalog import Catalog
    from ..effects.model import Effect, OnPath

_EVERYTHING = Selection()


class Folders:
    def __init__(self, context: Context, catalog: Catalog, too_large: set[Effect]) -> None:
        self.context, self.disk = context, context.disk
        self.dependencies = catalog.files["dependencies"]
        self.too_large = too_large
        self._listings: dict[tuple[OnPath, str, bool], Listing] = {}
        self._untracked: dict[tuple[OnPath, str, bool], Listing] = {}

    def narrowed(self, effect: OnPath, path: str, real: str = "") -> OnPath | None:
        """The effect on one path in its folder, unless that path is left alone."""
        within = effect.within
        if not within or not within.takes(path[len(effect.real) :].lstrip("/")):
            return None
        unread = self.disk.is_folder(path) or (self.disk.is_link(path) and not within.follows)
        if isinstance(effect, Read) and unread and not real:
            return None
        printed = within.prints(path) if within.prints else True
        if printed is False:
            return None
        return replace(
            effect,
            target=path,
            real=real or path,
            within=None,
            whole=effect,
            missing=False,
            unsure=printed is None or within.perhaps,
        )

    def stays_inside(self, effect: OnPath, within: Selection) -> bool:
        """Whether a read that follows links, or hands names to a program, keeps to the project."""
        listing = self.list_inside(effect, effect.real, thorough=False)
        links = [f"{effect.real}/{link}" for link in listing.links if within.takes(link)]
        # A shell splits names at spaces, and a program takes a leading dash for a flag.
        odd = [name for sign in " \t\n'\"\\*?[" for name in listing.containing(sign)]
        odd += [name for name in listing.containing("-") if name[0] == "-"]
        misread = within.listed and any(map(within.takes, odd))
        leads_out = not all(self.context.project.contains(self.disk.real(link)) for link in links)
        return listing.complete and not misread and not leads_out

    def list_inside(self, effect: OnPath, folder: str, thorough: bool) -> Listing:
        """What the effect may come to in `folder`, which is its own folder or one below.

        Unless `thorough`, folders of other people's code, such as node_modules, are left out.
        """
        within = effect.within or _EVERYTHING
        key = effect, folder, thorough and not within.git
        if key not in self._listings:
            listing = self._from_git(effect, folder, within) if within.git else None
            self._listings[key] = listing or self._walk(effect, folder, thorough)
            if not self._listings[key].complete:
                self.too_large.add(effect)
        return self._listings[key]

    def untracked(self, effect: OnPath, folder: str, with_ignored: bool = True) -> Listing:
        """As `list_inside`, without what git tracks in the project, however much that is."""
        key = effect, folder, with_ignored
        if key not in self._untracked:
            self._untracked[key] = self._list_untracked(*key)
        return self._untracked[key]

    def _list_untracked(self, effect: OnPath, folder: str, with_ignored: bool) -> Listing:
        within, project = effect.within or _EVERYTHING, self.context.project
        tree = project.work_tree(folder) if project.contains(folder) else None
        if not tree or within.follows:
            return self.list_inside(effect, folder, thorough=False)
        if within.git == ("tracked",):
            return Listing([], [])
        paths = self.context.git.untracked(tree, folder, with_ignored)
        if paths is None:
            return self.list_inside(effect, folder, thorough=False)
        return self._with_contents(effect, folder, paths)

    def _with_contents(self, effect: OnPath, folder: str, paths: list[str]) -> Listing:
        """These paths at or around the folder, with what is in those that are folders."""
        enters = effect.within.enters if effect.within else None
        names: list[str] = []
        complete = True
        for path in [max(path, folder, key=len) for path in paths]:
            if name := path[len(folder) + 1 :]:
                names.append(name)
            if not self.disk.is_folder(path, follow=False) or (
                name and os.path.basename(path) in self.dependencies
            ):
                continue
            if not name or not enters or enters(path[len(effect.real) + 1 :]):
                inside = self._walk(effect, path, False)
                names += [os.path.join(name, one) for one in inside.names]
                complete = complete and inside.complete
        if not complete:
            self.too_large.add(effect)
        return Listing(names, [], complete)

    def _walk(self, effect: OnPath, folder: str, thorough: bool) -> Listing:
        within = effect.within or _EVERYTHING
        chosen, follows = within.enters, within.follows == "all"
        skipped = [".git"] if thorough else self.dependencies
        prefix = f"{folder[len(effect.real) :]}/".lstrip("/")

        def enters(path: str, name: str) -> bool:
            return name not in skipped and (chosen is None or chosen(prefix + path))

        disk, key = self.disk, (folder, thorough, follows)
        if not chosen and key in disk.listings:
            return disk.listings[key]
        first = disk.entries_left == WALK_ENTRIES
        listing = disk.walk(folder, enters, follows)
        if not chosen and (listing.complete or first):
            disk.listings[key] = listing
        return listing

    def _from_git(self, effect: OnPath, folder: str, within: Selection) -> Listing | None:
        """None if git cannot say, so that everything on the disk counts."""
        git, states = self.context.git, within.git
        if not (tree := self.disk.work_tree(folder)):
            return Listing([], [])
        if "tracked" in states:
            return git.tracked(folder, bool(within.follows)) if len(states) == 1 else None
        changes = git.changes(tree, folder, tracked_only=states == ("changed",))
        if changes is None:
            return None
        paths = [one.path for one in changes if one.state in states]
        names = self._with_contents(effect, folder, paths).names
        return Listing(names, [name for name in names if self.disk.is_link(f"{folder}/{name}")])
