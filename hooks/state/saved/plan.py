"""Choosing the versions to bring back, by comparing them with what is there."""

from __future__ import annotations

import os
import stat
from collections.abc import Sequence
from typing import Literal

from ....rules.files import is_within
from ....rules.record import Record
from .digests import Digests, stamp
from .finding import RealPaths
from .locks import Timer
from .model import SavedEntry, Version
from .saved_files import SavedFiles

DAMAGED = "its saved copy is missing or damaged"
Present = Literal["file", "link", "folder", "special file", "absent"]
_KINDS: dict[int, Present] = {stat.S_IFREG: "file", stat.S_IFLNK: "link", stat.S_IFDIR: "folder"}


class Current(Record):
    """What is at a path now."""

    kind: Present
    mode: int = 0
    size: int = 0
    target: str = ""
    stamp: str = ""


class Step(Record):
    version: Version
    entry: SavedEntry
    current: Current
    obstacle: str = ""  # why it cannot be taken


class Plan(Record):
    steps: list[Step]  # by path, so a folder comes before what is in it
    problems: list[str]  # with what was asked for, each a message


class History(Record):
    """What is saved at or below a path."""

    path: str
    versions: list[tuple[Version, SavedEntry]]  # newest first


def current_at(path: str) -> Current:
    try:
        status = os.lstat(path)
        target = os.readlink(path) if stat.S_ISLNK(status.st_mode) else ""
    except OSError:
        return Current("absent")
    kind = _KINDS.get(stat.S_IFMT(status.st_mode), "special file")
    return Current(kind, stat.S_IMODE(status.st_mode), status.st_size, target, stamp(status))


class Planner:
    """Changes nothing outside the store."""

    def __init__(self, saved: SavedFiles) -> None:
        self.saved = saved
        self._journal, self._digests = saved.journal(), Digests(saved.folder)
        self._in_the_way = {"/": ""}
        self._all: list[tuple[Version, SavedEntry]] | None = None
        self._damaged: list[str] = []

    def for_entry(self, entry: SavedEntry) -> Plan:
        versions = [one for one in self.saved.versions(entry) if one.kind != "absent"]
        steps = [step for version in versions if (step := self._step(version, entry))]
        if lost := entry.count - len(versions):
            problem = f"the list of {entry.reference} is damaged, and lacks {lost:,} of its files"
            return Plan(steps, [problem])
        return Plan(steps, [])

    def for_paths(self, paths: Sequence[str]) -> Plan:
        """For each file, the newest version that differs from what is there."""
        steps: dict[str, Step] = {}
        problems = []
        for given in paths:
            versions = [pair for one in self.histories(given) for pair in one.versions]
            if not versions:
                problems.append(f'there is no saved copy of "{given}"')
            for version, entry in versions:
                if version.path not in steps and (step := self._step(version, entry)):
                    steps[version.path] = step
        if self._damaged:
            problems.append(f"the list of {self._damaged[0]} is damaged, so copies may be missing")
        return Plan([steps[path] for path in sorted(steps)], problems)

    def histories(self, given: str) -> list[History]:
        """A link is followed only if nothing else was ever saved under its own name."""
        found = []
        spellings = (os.path.abspath(given), RealPaths().of(given), os.path.realpath(given))
        for path in dict.fromkeys(spellings):
            versions = [pair for pair in self._everything() if is_within(pair[0].path, path)]
            if versions:
                found.append(History(path, versions))
            target = current_at(path).target
            if any(one.kind != "link" or one.content != target for one, _ in versions):
                break
        return found

    def _everything(self) -> list[tuple[Version, SavedEntry]]:
        """Newest first. A part that several saves share counts for the newest."""
        if self._all is None:
            self._all = []
            seen: set[str] = set()
            for entry in self.saved.entries():
                rows = list(entry.rows)
                for digest in set(entry.parts) - seen:
                    if (part := self._journal.part(digest)) is None:
                        self._damaged.append(entry.reference)
                    rows += part or ()
                seen.update(entry.parts)
                self._all += [(Version(*row), entry) for row in rows if row[1] != "absent"]
        return self._all

    def _step(self, version: Version, entry: SavedEntry) -> Step | None:
        if obstacle := self._obstacle_at(os.path.dirname(version.path)):
            return Step(version, entry, Current("absent"), obstacle)
        current = current_at(version.path)
        if self._is_same(version, current):
            return None
        replaceable = ("absent",) if version.kind == "folder" else ("absent", "file", "link")
        if current.kind not in replaceable:
            obstacle = f"a {current.kind} is in its place; move that away first"
        elif version.kind == "file" and not self._journal.copies.pour(version.content):
            obstacle = DAMAGED
        return Step(version, entry, current, obstacle)

    def _is_same(self, version: Version, current: Current) -> bool:
        if version.kind != current.kind:
            return False
        if version.kind != "file":
            return version.content == current.target
        if (version.mode, version.size) != (current.mode, current.size):
            return False
        return self._digests.of(version.path, version.size, Timer()) == version.content

    def _obstacle_at(self, folder: str) -> str:
        if folder not in self._in_the_way:
            obstacle = self._obstacle_at(os.path.dirname(folder))
            if not obstacle and (kind := current_at(folder).kind) not in ("folder", "absent"):
                obstacle = f"{folder} is now a {kind}; move that away first"
            self._in_the_way[folder] = obstacle
        return self._in_the_way[folder]
