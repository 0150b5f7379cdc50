"""Matching paths, by name and by where they really lead."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ...rules.patterns import rest_matches
from ...rules.record import replace
from ..effects.model import Read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...rules.model import PathPattern
    from ..effects.model import OnPath
    from ..facts.evidence import Evidence


class PathGuard:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.context = evidence, evidence.context
        self.disk, self.project = evidence.disk, evidence.project
        self._bases: dict[PathPattern, list[str]] = {}

    def bases(self, pattern: PathPattern) -> list[str]:
        """Where an anchored pattern's literal folder is: in each work tree, or behind links."""
        if pattern not in self._bases:
            self._bases[pattern] = self._find_bases(pattern)
        return self._bases[pattern]

    def _find_bases(self, pattern: PathPattern) -> list[str]:
        if pattern.anchor == "root":
            return [
                os.path.normpath(f"{tree.rstrip('/')}/{pattern.folder}")
                for tree in self.project.trees()
            ]
        top = self.context.home if pattern.anchor == "home" else "/"
        written = os.path.normpath(os.path.join(top, pattern.folder))
        return list(dict.fromkeys((self.disk.real(written), written)))

    def matches(self, pattern: PathPattern, path: str, fold: bool = False) -> bool:
        """Whether the pattern takes in this path, or a folder that it lies in."""
        if pattern.hint not in path.lower():
            return False
        if self._matches(pattern, path, False):
            return True
        return self._matches(pattern, path, True) and (fold or self.disk.folds_case(path))

    def _matches(self, pattern: PathPattern, path: str, fold: bool) -> bool:
        if pattern.anchor == "any":  # the folders above the project are not the project's doing
            root = self.project.root
            rest = path[len(root) :] if is_within(path, root) else path
            return rest_matches(pattern, rest.lstrip("/"), fold)
        for base in self.bases(pattern):
            inside = is_within(path.lower(), base.lower()) if fold else is_within(path, base)
            if inside and rest_matches(pattern, path[len(base) :].lstrip("/"), fold):
                return True
        return False

    def _matches_effect(
        self, pattern: PathPattern, effect: OnPath, path: str, widely: bool
    ) -> bool:
        if not effect.remote:  # nothing is lost by stopping a read of a .ENV that is not there
            return self.matches(
                pattern, path, widely and effect.missing and isinstance(effect, Read)
            )
        # Of another machine we know no root and no home, only the names.
        _, found, rest = f"{path}/".partition(f"/{pattern.folder}/" if pattern.folder else "/")
        is_there = pattern.anchor in ("any", "home") and bool(found)
        return is_there and rest_matches(pattern, rest[:-1], False)

    def covers(self, patterns: tuple[PathPattern, ...], effect: OnPath, anywhere: bool) -> bool:
        """For what loosens: the real place must match.

        Unless `anywhere`, it must be known, and a bare name counts only in the project.
        """
        bare_names = anywhere or self.project.contains(effect.real)
        return (effect.known or anywhere) and any(
            self._matches_effect(pattern, effect, effect.real, widely=False)
            for pattern in patterns
            if bare_names or pattern.anchor != "any"
        )

    def hits(
        self, patterns: tuple[PathPattern, ...], effect: OnPath, thorough: bool
    ) -> Iterator[OnPath]:
        """For rules that stop: the effect, narrowed to each protected place that it touches.

        Only built-in rules are not `thorough`.
        """
        within = effect.within if effect.is_on_disk else None
        # A search or a git command is judged by the files that it comes to, if there are any.
        if not within or effect.missing or not (within.prints or within.git or within.perhaps):
            for path in dict.fromkeys((effect.target, effect.real)):
                lower = path.lower()
                likely = [one for one in patterns if one.hint in lower]
                if any(self._matches_effect(one, effect, path, True) for one in likely):
                    yield (
                        effect if path == effect.real else replace(effect, real=path, whole=effect)
                    )
        if within:
            from .inside_folders import Inside

            yield from Inside(self, self.evidence, effect, within, thorough).hits(patterns)
