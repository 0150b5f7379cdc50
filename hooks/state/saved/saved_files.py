"""The store of files as they were before a call, as the rest of permhooks sees it."""

from __future__ import annotations

import os
import time

from .copies import Copies
from .finding import Found, find_named
from .journal import Journal
from .locks import Locked, Timer
from .marks import is_due, mark_path, read_mark, write_mark
from .model import DAY, Limits, SavedCall, SavedEntry, Saving, Unsaved, Version
from .saver import Saver, cause_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from .repository import Repository


_FINDING_SHARE = 0.6  # of the time, so that some is left to copy what was found
_WAIT = 30  # seconds that the user's own commands wait for saves to end


class SavedFiles:
    def __init__(self, folder: str, limits: Limits, env: Mapping[str, str]) -> None:
        """`env` gives PATH, to find git, and HOME, for the user's ignore rules."""
        self.folder, self.limits, self.env = os.path.abspath(folder), limits, env

    def save(self, paths: Iterable[str], call: SavedCall, time_left: float) -> Saving:
        """Saves files, links and whole folders as they are now, within `time_left` seconds."""

        saver = Saver(self.folder, self.limits, Timer(time_left), whole_project=False)
        found = Found(self.folder, Timer(time_left * _FINDING_SHARE))
        find_named(found, paths)
        if not found.statuses and not found.absent:
            return Saving("", tuple(found.failed))
        saving = saver.save(found, call)
        self._prune_if_due(saver, call, saving)
        return saving

    def save_project(
        self,
        root: str,
        call: SavedCall,
        skips: Callable[[str], bool],
        time_left: float,
        started: Repository | None = None,
    ) -> Saving:
        """Saves what git could not bring back. If a parallel call is at it, waits for that one.

        `skips` says of a folder that git ignores whether it holds dependencies or build output.
        `started` is the repository at `root`, if git is at work on it already.
        """

        from .project import ProjectFinder

        timer, path = Timer(time_left), mark_path(self.folder, call.session, root)
        saver = Saver(self.folder, self.limits, timer, whole_project=True)
        was_due = is_due(self.folder, call.session, call.prompt_id, root, call.time)
        try:
            with Locked(path, timer) as fd:
                mark = read_mark(path)
                if was_due and mark.covers(call.prompt_id, call.time):
                    return Saving(mark.reference)
                found = Found(self.folder, Timer(timer.left() * _FINDING_SHARE))
                ProjectFinder(found, self.folder, skips, self.env).find(root, started)
                saving = saver.save(found, call)
                write_mark(fd, mark, call, saving)
        except OSError as error:
            return Saving("", (Unsaved(root, cause_of(error)),))
        self._prune_if_due(saver, call, saving)
        return saving

    def entries(self, project: str | None = None, session: str | None = None) -> list[SavedEntry]:
        """Newest first. One with a `count` of 0 only names paths that did not exist."""
        return [
            entry
            for entry in self.journal().entries()
            if project in (None, entry.call.project) and session in (None, entry.call.session)
        ]

    def entry(self, reference: str) -> SavedEntry | None:
        return next((entry for entry in self.entries() if entry.reference == reference), None)

    def versions(self, entry: SavedEntry) -> list[Version]:
        """By path, absent ones included. What a damaged store no longer lists is left out."""
        return [Version(*row) for row in self.journal().rows(entry)]

    def journal(self) -> Journal:

        return Journal(self.folder, Copies(self.folder))

    def size(self) -> int:
        """The bytes in all of its files."""
        total = 0
        for folder, _, names in os.walk(self.folder):
            for name in names:
                try:
                    total += os.lstat(f"{folder}/{name}").st_size
                except OSError:
                    continue
        return total

    def prune(self, now: float) -> None:
        """Removes what is past `keep` or `max_store`. Raises OSError."""
        from .pruning import Pruner

        if os.path.isdir(self.folder):
            with Locked(f"{self.folder}/lock", Timer(_WAIT)):
                Pruner(self.folder, Timer()).prune(self.limits, now)

    def forget(
        self,
        *,
        reference: str | None = None,
        project: str | None = None,
        paths: Sequence[str] | None = None,
    ) -> int:
        """Deletes what meets all that is given. Gives the number of saves it touched."""
        from .pruning import Pruner

        def is_meant(entry: SavedEntry) -> bool:
            return reference in (None, entry.reference) and project in (None, entry.call.project)

        if not os.path.isdir(self.folder):
            return 0
        with Locked(f"{self.folder}/lock", Timer(_WAIT)):
            return Pruner(self.folder, Timer()).forget(is_meant, paths)

    def _prune_if_due(self, saver: Saver, call: SavedCall, saving: Saving) -> None:
        """Once a day, or when it is full. If other saves are running, it is left to the last."""
        if not saver.usage:
            return
        size, pruned = saver.usage
        now = min(call.time, time.time())  # a clock that is set ahead removes nothing
        if size <= self.limits.max_store and abs(now - pruned) < DAY:
            return
        from .pruning import Pruner

        try:
            saver.timer.check()
            with Locked(f"{self.folder}/lock", Timer(0)):
                Pruner(self.folder, saver.timer).prune(self.limits, now, saving.reference)
        except OSError:
            pass
