"""The files that a session changed, each with the save that brings it back.

The log has the files that calls name. What a program changed by itself is found on the disk: a
file whose last change falls in the time that a call was running.
"""

from __future__ import annotations

import os
from bisect import bisect_left
from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...hooks.context.limits import LimitError
from ...hooks.state.store import Store
from ...rules.files import is_within
from .report import File
from .tally import call_in_words

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ...hooks.context.context import Context
    from ...hooks.state.entries import Change, Entry
    from ...hooks.state.saved.model import SavedEntry, Version

_TICK = 0.02  # seconds by which the times of files may lag behind the clock


class _Stamp(NamedTuple):
    changed: float
    path: str
    exists: bool


class Changes:
    """For one project."""

    def __init__(self, context: Context, root: str, saves_projects: bool) -> None:
        self.saves_projects = saves_projects  # then an untracked file with no copy is new
        self.context, self.root = context, root
        self.saved = Store(context.locations.state).saved_files({}, context.env)
        self._saves: defaultdict[str, list[SavedEntry]] = defaultdict(list)
        for entry in reversed(self.saved.entries(project=self.root)):
            self._saves[entry.call.session].append(entry)

    def of_session(self, session: str, start: str, calls: Sequence[Entry]) -> list[File]:
        """`calls` are oldest first."""
        if not calls:
            return []
        before = _Before(self._versions(session, _seconds(start)))
        files = self._named(calls, before)
        gone = [path for path, file in files.items() if file["change"] == "deleted"]
        for stamp, call in self._unnamed(calls, before):
            path, change = stamp.path, self._change(stamp, before)
            is_told = change == "deleted" and any(is_within(path, folder) for folder in gone)
            if path not in files and not is_told:
                undo = before.reference(path, stamp.changed)
                files[path] = self._file(path, change, undo, call, named=False)
        return [files[path] for path in sorted(files)]

    def _versions(self, session: str, start: float) -> Iterator[tuple[Version, SavedEntry]]:
        for entry in self._saves[session]:
            if entry.call.time >= start:
                yield from ((version, entry) for version in self.saved.versions(entry))

    def _named(self, calls: Sequence[Entry], before: _Before) -> dict[str, File]:
        files: dict[str, File] = {}
        for call in calls:
            for name, change in call.get("changes", {}).items():
                path = os.path.join(self.root, name)
                if not _has_happened(call, path, change):
                    continue
                if path not in files:
                    undo = None if change == "created" else before.reference_for(path, call)
                    files[path] = self._file(path, change, undo, call, named=True)
                elif files[path]["change"] != "created":
                    files[path]["change"] = "deleted" if change == "deleted" else "changed"
                elif change == "deleted":
                    del files[path]
        return files

    def _unnamed(self, calls: Sequence[Entry], before: _Before) -> Iterator[tuple[_Stamp, Entry]]:
        saved = sorted(map(_last_change, before.paths()))
        for call in calls:
            if "ended" not in call:
                continue
            start, end = (_seconds(call["time"]),), (_seconds(call["ended"]) + _TICK,)
            for stamps in (self._known_to_git, saved):
                for stamp in stamps[bisect_left(stamps, start) : bisect_left(stamps, end)]:
                    if stamp.exists or before.reference(stamp.path, stamp.changed):
                        yield stamp, call

    def _change(self, stamp: _Stamp, before: _Before) -> Change:
        if not stamp.exists:
            return "deleted"
        is_new = stamp.path in self._untracked and not before.reference(stamp.path, stamp.changed)
        return "created" if is_new and self.saves_projects else "changed"

    @cached_property
    def _tracked(self) -> set[str]:
        return self._listed("--cached")

    @cached_property
    def _untracked(self) -> set[str]:
        return self._listed("--others", "--exclude-standard")

    @cached_property
    def _known_to_git(self) -> list[_Stamp]:
        found = map(_last_change, self._tracked | self._untracked)
        return sorted(stamp for stamp in found if stamp.exists)

    def _listed(self, *options: str) -> set[str]:
        self.context.deadline.restart()
        try:
            listing = self.context.git.ask(self.root, "ls-files", "-z", *options) or ""
        except LimitError:
            return set()
        return {f"{self.root}/{name}" for name in listing.split("\0") if name[-1:] not in ("", "/")}

    def _file(self, path: str, change: Change, undo: str | None, call: Entry, named: bool) -> File:
        name = "." if path == self.root else path.removeprefix(f"{self.root}/")
        tracked, by = path in self._tracked, call_in_words(call)
        return File(path=name, change=change, undo=undo, tracked=tracked, by=by, named=named)


class _Before:
    """The oldest version of each path in a session's saves."""

    def __init__(self, oldest_first: Iterator[tuple[Version, SavedEntry]]) -> None:
        self._oldest: dict[str, tuple[Version, SavedEntry]] = {}
        self._narrower: dict[str, str] = {}  # a save of the same version, and of few other files
        self._paths_in: defaultdict[str, list[str]] = defaultdict(list)
        for version, entry in oldest_first:
            oldest, _ = self._oldest.setdefault(version.path, (version, entry))
            if not entry.whole_project and version.kind != "absent":
                self._paths_in[entry.reference].append(version.path)
                if version == oldest:
                    self._narrower.setdefault(version.path, entry.reference)

    def paths(self) -> list[str]:
        return [path for path, (one, _) in self._oldest.items() if one.kind in ("file", "link")]

    def reference(self, path: str, changed: float) -> str | None:
        """None unless it was saved before that time."""
        if path not in self._oldest:
            return None
        version, entry = self._oldest[path]
        if version.kind == "absent" or entry.call.time > changed + _TICK:
            return None
        return self._narrower.get(path, entry.reference)

    def reference_for(self, path: str, call: Entry) -> str | None:
        """For a path that the call names. A folder is saved as the files in it."""
        own = (
            reference
            for reference in call.get("saved", ())
            if any(is_within(saved, path) for saved in self._paths_in[reference])
        )
        return self.reference(path, _seconds(call["time"]) - _TICK) or next(own, None)


def _has_happened(call: Entry, path: str, change: Change) -> bool:
    """Of a call that failed, or that the client may have refused, only the disk can tell."""
    if call.get("outcome", "ran" if call["decision"] == "allow" else "") == "ran":
        return True
    stamp = _last_change(path)
    return stamp.changed >= _seconds(call["time"]) and (stamp.exists or change != "created")


def _last_change(path: str) -> _Stamp:
    """If it is gone, the nearest folder that is left tells when."""
    try:
        return _Stamp(os.lstat(path).st_ctime, path, True)
    except (OSError, ValueError):
        folder = os.path.dirname(path)
        return _Stamp(_last_change(folder).changed if folder != path else 0, path, False)


def _seconds(when: str) -> float:
    return datetime.fromisoformat(when).timestamp()
