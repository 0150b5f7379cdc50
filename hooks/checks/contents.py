"""What an effect on a folder touches inside it."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ..disk import Listing
from ..effects.model import DELETE, READ
from ..project import work_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...rules.model import PathPattern
    from ..effects.analysis import Analysis
    from ..effects.model import Effect
    from .path_guard import PathGuard


def hits_inside(
    guard: PathGuard, patterns: tuple[PathPattern, ...], effect: Effect, thorough: bool
) -> Iterator[Effect]:
    folder, analysis = effect.real, guard.analysis
    related = {
        anchor
        for anchor in ("home", "root", "/")
        for start in guard.anchors(anchor, folder)
        if is_within(start, folder) or is_within(folder, start)
    }
    home = guard.project.home
    below_home = folder[len(home) + 1 :].partition("/")[0] if is_within(folder, home) else ""
    for pattern in patterns:
        if pattern[0] == "any":
            listing = list_inside(analysis, effect, folder, thorough)
            names = (
                listing.names if guard.matches(pattern, folder) else listing.containing(pattern[4])
            )
            yield from _touched(
                guard, pattern, effect, [f"{folder.rstrip('/')}/{name}" for name in names]
            )
        elif pattern[0] in related:
            first = pattern[1].partition("/")[0]
            if pattern[0] == "home" and below_home and first not in ("", "..", below_home):
                continue  # spares the disk: most patterns under home lie beside the project
            for base in guard.bases(pattern, folder):
                yield from _under_base(
                    guard,
                    pattern,
                    effect,
                    base if pattern[0] == "root" else guard.disk.real(base),
                    thorough,
                )
    if effect.within and effect.within.follows:
        yield from _through_links(guard, patterns, effect, thorough)


def _under_base(
    guard: PathGuard, pattern: PathPattern, effect: Effect, base: str, thorough: bool
) -> Iterator[Effect]:
    folder, within = effect.real, effect.within
    if not within or not (is_within(base, folder) or is_within(folder, base)):
        return
    start = max(base, folder, key=len)
    literal = not (pattern[2] or pattern[3])
    if (
        literal
        and start != folder
        and effect.kind == DELETE
        and effect.fresh
        and within.accepts is None
    ):
        yield effect.but(
            real=base, target=base, within=None, whole=effect
        )  # it would, were it there
    if os.path.isdir(start):
        names = list_inside(guard.analysis, effect, start, thorough).names
        paths = [f"{start.rstrip('/')}/{name}" for name in names]
        yield from _touched(
            guard, pattern, effect, paths + [start] * (not within.git and start != folder)
        )
    elif os.path.lexists(start) and (
        not within.git
        or start[len(folder) + 1 :] in list_inside(guard.analysis, effect, folder, thorough).names
    ):
        yield from _touched(guard, pattern, effect, [start])


def _touched(
    guard: PathGuard, pattern: PathPattern, effect: Effect, paths: list[str]
) -> Iterator[Effect]:
    for path in paths:
        guard.analysis.deadline.left()
        if guard.matches(pattern, path) and (hit := narrowed(effect, path)):
            yield hit


def narrowed(effect: Effect, path: str, real: str = "") -> Effect | None:
    """The effect on one path in its folder, unless that path is left alone."""
    within = effect.within
    if not within or not within.takes(path[len(effect.real) :].lstrip("/")):
        return None
    if (
        effect.kind == READ
        and not real
        and (os.path.isdir(path) or (os.path.islink(path) and not within.follows))
    ):
        return None
    printed = within.prints(path) if within.prints else True
    if printed is False:
        return None
    return effect.but(
        target=path,
        real=real or path,
        within=None,
        whole=effect,
        fresh=False,
        suspect=printed is None,
    )


def _through_links(
    guard: PathGuard, patterns: tuple[PathPattern, ...], effect: Effect, thorough: bool
) -> Iterator[Effect]:
    for link in list_inside(guard.analysis, effect, effect.real, thorough).links:
        path = f"{effect.real.rstrip('/')}/{link}"
        real = guard.disk.real(path)
        if any(guard.matches(pattern, real) for pattern in patterns) and (
            hit := narrowed(effect, path, real)
        ):
            yield hit


def stays_inside(analysis: Analysis, effect: Effect) -> bool:
    """Whether a read that follows links, or hands names to a program, keeps to the project."""
    within = effect.within
    if not within or not within.follows:
        return True
    listing = list_inside(analysis, effect, effect.real, False)
    links = [f"{effect.real}/{link}" for link in listing.links if within.takes(link)]
    # xargs splits names at spaces, and a program takes a name that starts with a dash for a flag.
    odd = (
        [name for sign in " \t\n'\"\\*?[" for name in listing.containing(sign)]
        if within.listed
        else []
    )
    odd += [name for name in listing.containing("-") if name[0] == "-"] if within.listed else []
    inside = all(analysis.facts.project.contains(analysis.disk.real(link)) for link in links)
    return listing.complete and inside and not any(map(within.takes, odd))


def list_inside(analysis: Analysis, effect: Effect, folder: str, thorough: bool) -> Listing:
    """What the effect may come to in `folder`, which is its own folder or one below."""
    if effect.listings is None:
        effect.listings = {}
    if (folder, thorough) not in effect.listings:
        listing = (
            _from_git(analysis, effect, folder) if effect.within and effect.within.git else None
        )
        effect.listings[folder, thorough] = listing or _walk(analysis, effect, folder, thorough)
    listing = effect.listings[folder, thorough]
    effect.suspect |= not listing.complete
    return listing


def _walk(analysis: Analysis, effect: Effect, folder: str, thorough: bool) -> Listing:
    within = effect.within
    skipped = (".git",) if thorough else analysis.catalog.files["dependencies"]
    prefix = f"{folder[len(effect.real) :]}/".lstrip("/")

    def enters(path: str, name: str) -> bool:
        return name not in skipped and (
            not within or within.enters is None or within.enters(prefix + path)
        )

    return analysis.disk.walk(folder, enters, bool(within and within.follows == "all"))


def _from_git(analysis: Analysis, effect: Effect, folder: str) -> Listing | None:
    kinds, tree = effect.within.git if effect.within else (), work_tree(folder)
    if not tree:
        return Listing([], [])
    if "tracked" in kinds and len(kinds) > 1:
        return None
    if "tracked" in kinds:
        return analysis.facts.git.tracked(folder)
    changes = analysis.facts.git.changes(tree, folder)
    if changes is None:
        return None
    names = []
    for path in (path for code, path in changes if kind_of_change(code) in kinds):
        name = path[len(folder) + 1 :]
        below = (
            _walk(analysis, effect, max(path, folder, key=len), False).names
            if os.path.isdir(path)
            and os.path.basename(path) not in analysis.catalog.files["dependencies"]
            else []
        )
        names += [name] * bool(name) + [os.path.join(name, one) for one in below]
    return Listing(names, [])


def kind_of_change(code: str) -> str:
    return {"??": "untracked", "!!": "ignored"}.get(code, "changed")
