"""What an effect on a folder touches inside it."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ..disk import WALK_ENTRIES, Listing
from ..effects.model import DELETE, READ
from ..project import work_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...rules.model import PathPattern
    from ..effects.analysis import Analysis
    from ..effects.model import Effect, Selection
    from .path_guard import PathGuard


class Contents:
    def __init__(self, guard: PathGuard, effect: Effect, within: Selection, thorough: bool) -> None:
        self.guard, self.effect, self.within, self.thorough = guard, effect, within, thorough
        self.folder, home = effect.real, guard.project.home
        self.below_home = self.folder[len(home) + 1 :].partition("/")[0] * is_within(
            self.folder, home
        )

    def hits(self, patterns: tuple[PathPattern, ...]) -> Iterator[Effect]:
        for pattern in filter(self._may_reach, patterns):
            for path in self._candidates(pattern):
                self.guard.analysis.deadline.left()
                if self.guard.matches(pattern, path) and (hit := narrowed(self.effect, path)):
                    yield hit
        for link in self._listing(self.folder).links if self.within.follows else ():
            path = os.path.join(self.folder, link)
            real = self.guard.disk.real(path)
            if any(self.guard.matches(one, real) for one in patterns) and (
                hit := narrowed(self.effect, path, real)
            ):
                yield hit

    def _listing(self, folder: str) -> Listing:
        return list_inside(self.guard.analysis, self.effect, folder, self.thorough)

    def _may_reach(self, pattern: PathPattern) -> bool:
        """Spares the disk: most patterns under home lie beside the project."""
        if pattern[0] != "home" or not self.below_home:
            return True
        return pattern[1].partition("/")[0] in ("", "..", self.below_home)

    def _candidates(self, pattern: PathPattern) -> list[str]:
        anchor, hint = pattern[0], pattern[4]
        if anchor == "any":
            listing = self._listing(self.folder)
            whole = hint in self.folder.lower() and self.guard.matches(pattern, self.folder)
            return [
                os.path.join(self.folder, name)
                for name in (listing.names if whole else listing.containing(hint))
            ]
        return [path for one in self.guard.bases(pattern) for path in self._under(one)]

    def _under(self, base: str) -> list[str]:
        folder = self.folder
        if is_within(folder, base):
            return [os.path.join(folder, name) for name in self._listing(folder).names]
        if not is_within(base, folder):
            return []
        if os.path.isdir(base):
            return [f"{base}/{name}" for name in self._listing(base).names] + [base] * (
                not self.within.git
            )
        if self.within.git:
            return [base] * (base[len(folder) + 1 :] in self._listing(folder).names)
        # Deleting a folder that is not there yet would take the protected place along.
        return [base] * (
            os.path.lexists(base) or (self.effect.fresh and self.effect.kind == DELETE)
        )


def narrowed(effect: Effect, path: str, real: str = "") -> Effect | None:
    """The effect on one path in its folder, unless that path is left alone."""
    within = effect.within
    if not within or not within.takes(path[len(effect.real) :].lstrip("/")):
        return None
    unread = os.path.isdir(path) or (os.path.islink(path) and not within.follows)
    if effect.kind == READ and unread and not real:
        return None
    printed = within.prints(path) if within.prints else True
    if printed is False:
        return None
    unsure = printed is None or within.perhaps
    return effect.but(
        target=path, real=real or path, within=None, whole=effect, fresh=False, unsure=unsure
    )


def stays_inside(analysis: Analysis, effect: Effect) -> bool:
    """Whether a read that follows links, or hands names to a program, keeps to the project."""
    within, listing = effect.within, list_inside(analysis, effect, effect.real, thorough=False)
    if not within:
        return True
    links = [
        analysis.disk.real(f"{effect.real}/{link}") for link in listing.links if within.takes(link)
    ]
    # A shell splits names at spaces, and a program takes a name that starts with a dash for a flag.
    odd = [name for sign in " \t\n'\"\\*?[" for name in listing.containing(sign)]
    odd += [name for name in listing.containing("-") if name[0] == "-"]
    misread = within.listed and any(map(within.takes, odd))
    return listing.complete and not misread and all(map(analysis.facts.project.contains, links))


def list_inside(analysis: Analysis, effect: Effect, folder: str, thorough: bool) -> Listing:
    """What the effect may come to in `folder`, which is its own folder or one below."""
    if effect.listings is None:
        effect.listings = {}
    kinds = effect.within.git if effect.within else ()
    key = folder, thorough and not kinds
    if key not in effect.listings:
        listing = _from_git(analysis, effect, folder, kinds) if kinds else None
        effect.listings[key] = listing or _walk(analysis, effect, folder, thorough)
    effect.suspect |= not effect.listings[key].complete
    return effect.listings[key]


def _walk(analysis: Analysis, effect: Effect, folder: str, thorough: bool) -> Listing:
    chosen = effect.within.enters if effect.within else None
    skipped = (".git",) if thorough else analysis.catalog.files["dependencies"]
    prefix = f"{folder[len(effect.real) :]}/".lstrip("/")

    def enters(path: str, name: str) -> bool:
        return name not in skipped and (chosen is None or chosen(prefix + path))

    disk, follows = analysis.disk, bool(effect.within and effect.within.follows == "all")
    key = folder, thorough, follows
    if not chosen and key in disk.listings:
        return disk.listings[key]
    first = disk.entries_left == WALK_ENTRIES
    listing = disk.walk(folder, enters, follows)
    if not chosen and (listing.complete or first):
        disk.listings[key] = listing
    return listing


def _from_git(
    analysis: Analysis, effect: Effect, folder: str, kinds: tuple[str, ...]
) -> Listing | None:
    """None if git cannot say, so that everything on the disk counts."""
    if not (tree := work_tree(folder)):
        return Listing([], [])
    if "tracked" in kinds:
        follows = bool(effect.within and effect.within.follows)
        return analysis.facts.git.tracked(folder, follows) if len(kinds) == 1 else None
    changes = analysis.facts.git.changes(tree, folder, tracked_only=kinds == ("changed",))
    if changes is None:
        return None
    names: list[str] = []
    for path in (max(path, folder, key=len) for kind, path in changes if kind in kinds):
        name = path[len(folder) + 1 :]
        enters = (
            os.path.isdir(path)
            and os.path.basename(path) not in analysis.catalog.files["dependencies"]
        )
        below = _walk(analysis, effect, path, False).names if enters else []
        names += [name] * bool(name) + [os.path.join(name, one) for one in below]
    return Listing(names, [name for name in names if os.path.islink(f"{folder}/{name}")])
