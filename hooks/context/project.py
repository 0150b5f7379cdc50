"""Which places belong to the project, and which are scratch space."""

from __future__ import annotations

import os

from ...rules.files import is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..clients.client import Client
    from .disk import Disk

_TEMP = ("/tmp", "/var/tmp", "/dev/shm")


class Project:
    """All paths here are real ones."""

    def __init__(
        self,
        start: str,
        home: str,
        tmpdir: str,
        disk: Disk,
        client: Client,
        added: Sequence[str] = (),
    ) -> None:
        self.disk, self.client = disk, client
        self.start = disk.real(os.path.abspath(start))
        self.home = disk.real(home)
        self.root = self.work_tree(self.start) or self.start
        self.added = list(dict.fromkeys(map(self._place, added)))
        self._given: list[str] | None = None
        self._tmpdir = tmpdir
        self._trees: list[str] = []

    def with_folders(self, folders: Sequence[str]) -> Project:
        added = [*self.added, *folders]
        return Project(self.start, self.home, self._tmpdir, self.disk, self.client, added)

    def _place(self, folder: str) -> str:
        if folder == "~" or folder.startswith("~/"):
            return self.disk.real(self.home + folder[1:])
        return self.disk.real(os.path.join(self.start, folder))

    def work_tree(self, folder: str) -> str | None:
        """A repository at home or above it keeps dotfiles, and says nothing of what lies in it."""
        tree = self.disk.work_tree(folder)
        return None if tree and is_within(self.home, tree) else tree

    def trees(self) -> list[str]:
        """The root, and the work trees that git has linked with it."""
        if not self._trees:
            shared = self.disk.git_folders(self.root).shared
            names = self.disk.names(f"{shared}/worktrees")
            linked = [tree for name in names if (tree := self._linked_tree(shared, name))]
            if self.root in linked and shared.endswith("/.git"):
                linked.append(self.disk.real(os.path.dirname(shared)))
            self._trees = list(dict.fromkeys([self.root, *linked]))
        return self._trees

    def _linked_tree(self, shared: str, name: str) -> str | None:
        """It counts only if it points back."""
        disk, folder = self.disk, f"{shared}/worktrees/{name}"
        pointer = os.path.join(folder, (disk.text(f"{folder}/gitdir") or "").strip())
        if not pointer.endswith("/.git"):
            return None
        tree = disk.real(os.path.dirname(pointer))
        return tree if disk.real(disk.git_folders(tree).shared) == disk.real(shared) else None

    def contains(self, path: str) -> bool:
        """Home, or a folder above it, is never the project, even if the agent was started there."""
        if not is_within(self.home, self.root) and (
            is_within(path, self.root) or any(is_within(path, tree) for tree in self.trees())
        ):
            return True
        return self.is_added(path)

    def is_added(self, path: str) -> bool:
        """By the client's settings, or on its command line."""
        if self._given is None:
            self._given = list(map(self._place, self.client.added_folders()))
        return any(is_within(path, folder) for folder in (*self.added, *self._given))

    def temp_folders(self) -> list[str]:
        """TMPDIR counts only where it looks like one, since a project's settings can set it."""
        tmpdir = os.path.normpath(self._tmpdir)
        named = os.path.basename(tmpdir).lower().strip(".") in ("tmp", "temp", "tmpdir")
        usual = tmpdir.startswith(("/var/folders/", "/private/var/folders/", "/run/user/"))
        own = [tmpdir] if os.path.isabs(tmpdir) and (named or usual) else []
        return [self.disk.real(folder) for folder in (*_TEMP, *own)]

    def is_notebook(self, path: str) -> bool:
        """Whether it is one of the client's files for the agent's plans and notes."""
        folder = self.disk.real(os.path.abspath(self.client.config_folder()))
        return is_within(path, folder) and self.client.is_notebook(path[len(folder) + 1 :])

    def is_scratch(self, path: str) -> bool:
        """Whether changing this path, or all that is in it, harms nothing."""
        if self.is_notebook(path):
            return True
        folders = [folder for folder in self.temp_folders() if is_within(path, folder)]
        if not folders or self.contains(path):
            return False
        home_is_below = is_within(path, self.home) and not any(
            is_within(folder, self.home) and folder != self.home for folder in folders
        )
        return not home_is_below
