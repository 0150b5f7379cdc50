"""Asking git about a repository, without running anything that the repository names."""

from __future__ import annotations

import os

from ...rules.files import is_within, read_bytes
from ...rules.record import Record
from .disk import Listing
from .limits import OutOfTime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .limits import Deadline
    from .project import Project
    from .selection import GitState

_STATES: dict[str, GitState] = {"??": "untracked", "!!": "ignored"}
_STATUS = (
    "--literal-pathspecs",
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--ignore-submodules=dirty",
)
_MARGIN = 0.5  # seconds left for answering once git is given up on
_SEPARATE_LOOKUPS = 2  # after which one look at the whole tree is cheaper


class Change(Record):
    state: GitState
    path: str
    code: str = ""  # the two letters of `git status`


class Git:
    """Each answer is None if git is missing or fails."""

    def __init__(self, project: Project, env: Mapping[str, str], deadline: Deadline) -> None:
        self.project, self.disk, self.env, self.deadline = project, project.disk, env, deadline
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._scopes: set[str] = set()
        self._indexes: dict[str, bytes] = {}

    def ask(self, tree: str, *args: str) -> str | None:
        if (tree, *args) not in self._answers:
            self._answers[tree, *args] = self._run(tree, args)
        return self._answers[tree, *args]

    def printed(self, folder: str, args: Sequence[str], limit: int) -> str | None:
        """What a query about files prints, also if it then fails. None past `limit` bytes."""
        tree = self.disk.work_tree(folder)
        without_filters = self._without_filters(tree) if tree else None
        if without_filters is None:
            return None
        key = folder, str(limit), *args
        if key not in self._answers:
            self._answers[key] = self._run(folder, [*without_filters, *args], limit, may_fail=True)
        return self._answers[key]

    def tracks(self, path: str) -> bool:
        """Whether a file of the project is in the index."""
        tree = self.project.work_tree(os.path.dirname(path))
        if not tree or not self.project.contains(path) or not self.may_track(tree, path):
            return False
        return bool(self.ask(tree, "--literal-pathspecs", "ls-files", "--", path))

    def tracks_inside(self, tree: str, folder: str) -> bool:
        return (
            self.may_track(tree, folder)
            and self.ask(tree, "--literal-pathspecs", "ls-files", "--", folder) != ""
        )

    def has_committed(self, path: str) -> bool:
        """Whether the last commit has this file, or something in this folder."""
        tree = self.project.work_tree(path)
        return bool(tree and self.ask(tree, "--literal-pathspecs", "ls-tree", "HEAD", "--", path))

    def has_own_commits(self, tree: str) -> bool:
        """Whether a repository that is stored in its tree may have commits which no remote has."""
        if not self.disk.is_folder(f"{tree}/.git"):
            return False
        return (
            self.ask(
                tree, "rev-list", "-1", "--branches", "--glob=refs/stash*", "--not", "--remotes"
            )
            != ""
        )

    def unwatched(self, tree: str, path: str, skipped_too: bool) -> list[Change]:
        """Files that git is told not to look at: assume-unchanged, and perhaps skip-worktree."""
        if path != tree and not self.may_track(tree, path):
            return []
        answer = self.ask(tree, "--literal-pathspecs", "ls-files", "-z", "-v", "--", path) or ""
        tags = ("h", "s", "S") if skipped_too else ("h",)
        if not any(answer.startswith(tag) or f"\0{tag}" in answer for tag in tags):
            return []
        return [
            Change("changed", f"{tree}/{line[2:]}")
            for line in answer.split("\0")
            if line[:1] in tags
        ]

    def ignores(self, path: str) -> bool:
        tree = self.project.work_tree(os.path.dirname(path.rstrip("/")))
        return bool(tree and self.ask(tree, "check-ignore", "--", path))

    def untracked(self, tree: str, path: str, with_ignored: bool = True) -> list[str] | None:
        """Files and whole folders at or around `path`. A submodule counts as such a folder."""
        which = "--directory" if with_ignored else "--exclude-standard"
        answer = self.ask(
            tree,
            "--literal-pathspecs",
            "ls-files",
            "-z",
            "--others",
            which,
            "--",
            *self._scope(tree, path),
        )
        if answer is None:
            return None
        found = [f"{tree}/{name.rstrip('/')}" for name in answer.split("\0")[:-1]]
        found += self.submodules(tree)
        return [one for one in found if is_within(one, path) or is_within(path, one)]

    def submodules(self, tree: str) -> list[str]:
        lines = [
            line.partition("=")
            for line in (self.disk.text(f"{tree}/.gitmodules") or "").splitlines()
        ]
        paths = [f"{tree}/{value.strip()}" for key, _, value in lines if key.strip() == "path"]
        return [path for path in paths if ".." not in path and self.disk.work_tree(path) == path]

    def branch(self, folder: str) -> str:
        if not (tree := self.disk.work_tree(self.disk.real(folder))):
            return ""
        head = (self.disk.text(f"{self.disk.git_folders(tree).own}/HEAD") or "").strip()
        if head.endswith("/.invalid"):  # the refs are in a reftable
            head = f"ref: {(self.ask(tree, 'symbolic-ref', 'HEAD') or '').strip()}"
        return head.partition("ref: refs/heads/")[2]

    def changes(self, tree: str, path: str, tracked_only: bool = False) -> list[Change] | None:
        """All that is changed, untracked or ignored at or around `path`."""
        without_filters = self._without_filters(tree)
        if without_filters is None:
            return None
        others = ["-uno"] if tracked_only else ["-unormal", "--ignored=matching"]
        answer = self.ask(tree, *without_filters, *_STATUS, *others, "--", *self._scope(tree, path))
        if answer is None:
            return None
        found = [
            Change(_STATES.get(line[:2], "changed"), f"{tree}/{line[3:].rstrip('/')}", line[:2])
            for line in answer.split("\0")[:-1]
        ]
        return [one for one in found if is_within(one.path, path) or is_within(path, one.path)]

    def may_track(self, tree: str, path: str, if_unsure: bool = True) -> bool:
        """False only if the index surely has nothing at or below `path`. Saves starting git."""
        if tree not in self._indexes:
            self._indexes[tree] = self._plain_index(tree)
        index, name = self._indexes[tree], os.fsencode(path[len(tree) + 1 :])
        if not index or not name:
            return if_unsure
        at = index.find(name)
        while at >= 0 and not index.startswith((b"/", b"\0"), at + len(name)):
            at = index.find(name, at + 1)
        return at >= 0

    def _plain_index(self, tree: str) -> bytes:
        """Empty unless every name stands in it in full."""
        folder = self.disk.git_folders(tree).own
        try:
            index = read_bytes(f"{folder}/index", 32 << 20)
        except OSError:
            return b""
        is_split = any(name.startswith("sharedindex.") for name in self.disk.names(folder))
        return index if index[:8] in (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3") and not is_split else b""

    def _scope(self, tree: str, path: str) -> list[str]:
        """Versions of git differ over a path inside a folder that they do not track."""
        if len(self._scopes) >= _SEPARATE_LOOKUPS and path not in self._scopes:
            return []
        self._scopes.add(path)
        name = path[len(tree) + 1 :]
        tracked = "/" in name and self.may_track(tree, os.path.dirname(path), if_unsure=False)
        return [name if tracked else name.partition("/")[0]] if name else []

    def tracked(self, folder: str, with_links: bool) -> Listing | None:
        answer = self.ask(folder, "ls-files", "-z", *(["--stage"] if with_links else []))
        if answer is None:
            return None
        entries = answer.split("\0")[:-1]
        if not with_links:
            return Listing(entries, [])
        links = [entry.partition("\t")[2] for entry in entries if entry[:2] == "12"]
        return Listing([entry.partition("\t")[2] for entry in entries], links)

    def _without_filters(self, tree: str) -> list[str] | None:
        """`git status` and `git diff` would run the clean filters that the configuration names."""
        from .git_process import GitFailed, filter_drivers, personal_settings, turned_off

        folders = self.disk.git_folders(tree)
        files = [
            f"{folders.shared}/config",
            f"{folders.own}/config.worktree",
            *personal_settings(self.project.home),
        ]
        settings = "\n".join(self.disk.text(file, 64 << 20) or "" for file in files).lower()
        if "filter" not in settings and "include" not in settings:
            return []
        names = self.ask(tree, "config", "--name-only", "-z", "--list")
        try:
            return None if names is None else turned_off(filter_drivers(names))
        except GitFailed:
            return None

    def _run(
        self, folder: str, args: Sequence[str], limit: int = 1 << 30, may_fail: bool = False
    ) -> str | None:
        from .git_process import GitFailed, GitProcess, find_git

        project, disk = self.project, self.disk
        program = find_git(self.env, lambda path: project.contains(disk.real(path)))
        if not program:
            return None
        try:
            with GitProcess(program, project.home, disk.work_tree(folder), args, folder) as process:
                return process.output(self._time_left, limit, may_fail)
        except GitFailed:
            return None

    def _time_left(self) -> float:
        if (left := self.deadline.left() - _MARGIN) <= 0:
            raise OutOfTime
        return left
