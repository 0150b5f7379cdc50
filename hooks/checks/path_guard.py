"""Matching paths, by name and by where they really lead, and looking into folders."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ...rules.patterns import rest_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...rules.model import PathPattern
    from ..effects.analysis import Analysis
    from ..effects.model import Effect


class PathGuard:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.disk, self.project = analysis, analysis.disk, analysis.facts.project
        self.homes = list(dict.fromkeys((self.project.home, analysis.home)))

    def anchors(self, anchor: str, path: str) -> list[str]:
        """The folders that a pattern may start from. In a work tree, that is its own root."""
        if anchor == "root":
            plain = is_within(path, self.project.root) and "worktree" not in path
            return [self.project.root] if plain else self.project.trees()
        return self.homes if anchor == "home" else ["/"]

    def bases(self, pattern: PathPattern, path: str) -> list[str]:
        bases = [os.path.join(folder, pattern[1]) for folder in self.anchors(pattern[0], path)]
        return [os.path.normpath(base) for base in bases]

    def matches(self, pattern: PathPattern, path: str, remote: bool = False) -> bool:
        """Whether the pattern takes in this path, or a folder that it lies in."""
        if pattern[4] not in path.lower():
            return False
        if remote:  # of that machine we know no root and no home, only the names
            if pattern[0] not in ("any", "home"):
                return False
            _, found, rest = f"{path}/".partition(f"/{pattern[1]}/" if pattern[1] else "/")
            return bool(found) and rest_matches(pattern, rest[:-1], False)
        return self._matches(pattern, path, False) or (
            self._matches(pattern, path, True) and self.disk.folds_case(path)
        )

    def _matches(self, pattern: PathPattern, path: str, fold: bool) -> bool:
        if pattern[0] == "any":
            root = self.project.root
            return rest_matches(
                pattern, path[len(root) * is_within(path, root) :].lstrip("/"), fold
            )
        for base in self.bases(pattern, path):
            for folder in (base, self.disk.real(base)) if pattern[0] != "root" else (base,):
                inside = (
                    is_within(path.lower(), folder.lower()) if fold else is_within(path, folder)
                )
                if inside and rest_matches(pattern, path[len(folder) :].lstrip("/"), fold):
                    return True
        return False

    def covers(self, patterns: tuple[PathPattern, ...], effect: Effect, anywhere: bool) -> bool:
        """For what loosens: the real place must match. A bare name counts only in the project,
        unless `anywhere`."""
        known = effect.known or anywhere
        return known and any(
            self.matches(pattern, effect.real, effect.remote)
            and (pattern[0] != "any" or anywhere or self.project.contains(effect.real))
            for pattern in patterns
        )

    def hits(
        self, patterns: tuple[PathPattern, ...], effect: Effect, thorough: bool
    ) -> Iterator[Effect]:
        """For rules that stop: the effect, narrowed to each protected place that it touches.

        Unless `thorough`, folders of other people's code, such as node_modules, are not searched.
        """
        within = effect.within
        # A search or a git command is judged by the files that it comes to, if there are any.
        if within is None or effect.fresh or effect.remote or not (within.prints or within.git):
            for path in dict.fromkeys((effect.target, effect.real)):
                lower = path.lower()
                if any(
                    pattern[4] in lower and self.matches(pattern, path, effect.remote)
                    for pattern in patterns
                ):
                    yield effect if path == effect.real else effect.but(real=path, whole=effect)
        if within and not effect.remote and effect.real[:1] == "/":
            from .contents import hits_inside

            yield from hits_inside(self, patterns, effect, thorough)
