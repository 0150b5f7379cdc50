"""Matching paths, by name and by where they really lead."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ...rules.patterns import rest_matches
from ..effects.model import READ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...rules.model import PathPattern
    from ..effects.analysis import Analysis
    from ..effects.model import Effect


class PathGuard:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.disk, self.project = analysis, analysis.disk, analysis.facts.project

    def bases(self, pattern: PathPattern) -> list[str]:
        """Where an anchored pattern's literal folder is: in each work tree, or behind links."""
        anchor, base = pattern[:2]
        if anchor == "root":
            return [os.path.normpath(f"{tree.rstrip('/')}/{base}") for tree in self.project.trees()]
        written = os.path.normpath(
            os.path.join(self.analysis.home if anchor == "home" else "/", base)
        )
        return list(dict.fromkeys((self.disk.real(written), written)))

    def matches(self, pattern: PathPattern, path: str, fold: bool = False) -> bool:
        """Whether the pattern takes in this path, or a folder that it lies in."""
        if pattern[4] not in path.lower():
            return False
        if self._matches(pattern, path, False):
            return True
        return self._matches(pattern, path, True) and (fold or self.disk.folds_case(path))

    def _matches(self, pattern: PathPattern, path: str, fold: bool) -> bool:
        if pattern[0] == "any":  # the folders above the project are not the project's doing
            root = self.project.root
            return rest_matches(
                pattern, path[len(root) * is_within(path, root) :].lstrip("/"), fold
            )
        for base in self.bases(pattern):
            inside = is_within(path.lower(), base.lower()) if fold else is_within(path, base)
            if inside and rest_matches(pattern, path[len(base) :].lstrip("/"), fold):
                return True
        return False

    def _matches_effect(
        self, pattern: PathPattern, effect: Effect, path: str, widely: bool
    ) -> bool:
        if not effect.remote:  # nothing is lost by stopping a read of a .ENV that is not there
            return self.matches(pattern, path, fold=widely and effect.fresh and effect.kind == READ)
        # Of another machine we know no root and no home, only the names.
        _, found, rest = f"{path}/".partition(f"/{pattern[1]}/" if pattern[1] else "/")
        return (
            pattern[0] in ("any", "home")
            and bool(found)
            and rest_matches(pattern, rest[:-1], False)
        )

    def covers(self, patterns: tuple[PathPattern, ...], effect: Effect, anywhere: bool) -> bool:
        """For what loosens: the real place must match.

        Unless `anywhere`, it must be known, and a bare name counts only in the project.
        """
        bare_names = anywhere or self.project.contains(effect.real)
        return (effect.known or anywhere) and any(
            self._matches_effect(pattern, effect, effect.real, widely=False)
            for pattern in patterns
            if bare_names or pattern[0] != "any"
        )

    def hits(
        self, patterns: tuple[PathPattern, ...], effect: Effect, thorough: bool
    ) -> Iterator[Effect]:
        """For rules that stop: the effect, narrowed to each protected place that it touches.

        Unless `thorough`, folders of other people's code, such as node_modules, are not searched.
        """
        within = effect.within if effect.real[:1] == "/" and not effect.remote else None
        # A search or a git command is judged by the files that it comes to, if there are any.
        if not within or effect.fresh or not (within.prints or within.git or within.perhaps):
            for path in dict.fromkeys((effect.target, effect.real)):
                lower = path.lower()
                if any(
                    self._matches_effect(one, effect, path, True)
                    for one in patterns
                    if one[4] in lower
                ):
                    yield effect if path == effect.real else effect.but(real=path, whole=effect)
        if within:
            from .contents import Contents

            yield from Contents(self, effect, within, thorough).hits(patterns)
