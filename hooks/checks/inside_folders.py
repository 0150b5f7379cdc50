"""Matching the paths that lie in a folder which a call reads or changes."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ..effects.model import Delete, Read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    from ...rules.model import PathPattern
    from ..context.disk import Listing
    from ..context.selection import Selection
    from ..effects.model import OnPath
    from ..facts.evidence import Evidence

    class Matching(Protocol):
        def bases(self, pattern: PathPattern) -> list[str]: ...

        def matches(self, pattern: PathPattern, path: str) -> bool: ...


_MANY = 1000  # names


class Inside:
    """The paths in one effect's folder that patterns match."""

    def __init__(
        self, guard: Matching, evidence: Evidence, effect: OnPath, within: Selection, thorough: bool
    ) -> None:
        self.guard, self.effect, self.within, self.thorough = guard, effect, within, thorough
        self.folder, self.disk, self.folders = effect.real, evidence.disk, evidence.folders
        self.deadline = evidence.context.deadline
        self._inside: list[str] | None = None
        home = evidence.project.home
        self.below_home = ""
        if is_within(self.folder, home):
            self.below_home = self.folder[len(home) + 1 :].partition("/")[0]

    def hits(self, patterns: tuple[PathPattern, ...]) -> Iterator[OnPath]:
        guard, narrowed = self.guard, self.folders.narrowed
        for pattern in filter(self._may_reach, patterns):
            for path in self._candidates(pattern):
                self.deadline.left()
                if guard.matches(pattern, path) and (hit := narrowed(self.effect, path)):
                    yield hit
        if not self.within.follows:
            return
        for link in self._listing(self.folder).links:
            path = os.path.join(self.folder, link)
            real = self.disk.real(path)
            matches = any(guard.matches(one, real) for one in patterns)
            if matches and (hit := narrowed(self.effect, path, real)):
                yield hit

    def _listing(self, folder: str) -> Listing:
        if isinstance(self.effect, Read) and not self.thorough:  # those rules are about secrets
            return self.folders.untracked(self.effect, folder)
        return self.folders.list_inside(self.effect, folder, self.thorough)

    def _may_reach(self, pattern: PathPattern) -> bool:
        """Spares the disk: most patterns under home lie beside the project."""
        if pattern.anchor != "home" or not self.below_home:
            return True
        return pattern.folder.partition("/")[0] in ("", "..", self.below_home)

    def _candidates(self, pattern: PathPattern) -> list[str]:
        if pattern.anchor != "any":
            return [path for base in self.guard.bases(pattern) for path in self._under(base)]
        listing = self._listing(self.folder)
        whole = self.guard.matches(pattern, self.folder)
        names = listing.names if whole else listing.containing(pattern.hint)
        return [os.path.join(self.folder, name) for name in names]

    def _all_inside(self) -> list[str]:
        """In a large folder, a choice by name is made once, ahead of all the patterns."""
        if self._inside is None:
            names = self._listing(self.folder).names
            if self.within.narrow and len(names) > _MANY:
                names = list(filter(self.within.takes, names))
            self._inside = [os.path.join(self.folder, name) for name in names]
        return self._inside

    def _under(self, base: str) -> list[str]:
        folder = self.folder
        if is_within(folder, base):
            return self._all_inside()
        if not is_within(base, folder):
            return []
        if self.disk.is_folder(base):
            inside = [f"{base}/{name}" for name in self._listing(base).names]
            return inside if self.within.git else [*inside, base]
        if self.within.git:
            is_there = base[len(folder) + 1 :] in self._listing(folder).names
        else:  # deleting a folder that is not there yet would take the protected place along
            is_there = self.disk.exists(base) or (
                self.effect.missing and isinstance(self.effect, Delete)
            )
        return [base] if is_there else []
