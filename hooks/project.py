"""Which places belong to the project, and which are scratch space."""

from __future__ import annotations

import os

from ..rules.files import is_within, list_folder, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..rules.locations import Locations
    from .disk import Disk

_TEMP = ("/tmp", "/var/tmp", "/dev/shm")


def work_tree(folder: str) -> str | None:
    """The nearest folder at or above this one that has a .git."""
    while not os.access(f"{folder}/.git", os.F_OK):
        folder = folder.rpartition("/")[0]
        if not folder:
            return None
    return folder


def git_folders(tree: str) -> tuple[str, str]:
    """A work tree's own git folder, and the one that it shares with the other work trees."""
    own = f"{tree}/.git"
    if os.path.isdir(own):
        return own, own
    if pointer := (read_text(own, 4096) or "").removeprefix("gitdir:").strip():
        own = os.path.normpath(os.path.join(tree, pointer))
    return own, os.path.normpath(os.path.join(own, (read_text(f"{own}/commondir") or "").strip()))


class Project:
    """All paths here are real ones."""

    def __init__(
        self, start: str, locations: Locations, env: Mapping[str, str], disk: Disk
    ) -> None:
        self.locations, self.disk = locations, disk
        self.start = disk.real(os.path.abspath(start))
        self.root = work_tree(self.start) or self.start
        self.home = disk.real(locations.home)
        self.additional: list[str] = []
        self._tmpdir = env.get("TMPDIR", "")
        self._trees: list[str] = []

    def add_folders(self, folders: list[str]) -> None:
        expanded = (self.home + f[1:] if f.startswith("~") else f for f in folders)
        self.additional = [self.disk.real(folder) for folder in expanded]

    def trees(self) -> list[str]:
        """The root, and the work trees that git has linked with it."""
        if not self._trees:
            _, shared = git_folders(self.root)
            pointers = [
                f"{shared}/worktrees/{name}/gitdir" for name in list_folder(f"{shared}/worktrees")
            ]
            paths = [
                os.path.join(os.path.dirname(p), (read_text(p) or "").strip()) for p in pointers
            ]
            linked = [
                self.disk.real(os.path.dirname(path)) for path in paths if path.endswith("/.git")
            ]
            linked = [
                tree
                for tree in linked
                if self.disk.real(git_folders(tree)[1]) == self.disk.real(shared)
            ]
            if self.root in linked and shared.endswith("/.git"):
                linked.append(self.disk.real(os.path.dirname(shared)))
            self._trees = list(dict.fromkeys([self.root, *linked]))
        return self._trees

    def contains(self, path: str) -> bool:
        return is_within(path, self.root) or any(
            is_within(path, folder) for folder in self.additional + self.trees()
        )

    def temp_folders(self) -> list[str]:
        """TMPDIR counts only where it looks like one, since a project's settings can set it."""
        tmpdir = os.path.normpath(self._tmpdir)
        named = os.path.basename(tmpdir).lower().strip(".") in ("tmp", "temp", "tmpdir")
        usual = tmpdir.startswith(("/var/folders/", "/private/var/folders/", "/run/user/"))
        own = [tmpdir] if os.path.isabs(tmpdir) and (named or usual) else []
        return [self.disk.real(folder) for folder in (*_TEMP, *own)]

    def is_agents_own(self, path: str) -> bool:
        """Whether it is one of Claude Code's plan or memory files."""
        claude = self.disk.real(os.path.abspath(self.locations.claude))
        parts = path[len(claude) + 1 :].split("/") if is_within(path, claude) else [""]
        memory = parts[0] == "projects" and parts[2:3] == ["memory"]
        return memory or parts[0] in ("plans", "todos", "agent-memory", "CLAUDE.md")

    def is_scratch(self, path: str) -> bool:
        """Whether changing this path, or all that is in it, harms nothing."""
        if self.is_agents_own(path):
            return True
        folders = [folder for folder in self.temp_folders() if is_within(path, folder)]
        if not folders or self.contains(path):
            return False
        home_is_below = is_within(path, self.home) and not any(
            is_within(folder, self.home) and folder != self.home for folder in folders
        )
        return not home_is_below
