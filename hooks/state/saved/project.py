"""Finding what a project holds that git could not bring back."""

from __future__ import annotations

import os
import stat

from ....rules.files import list_folder
from ...context.git_process import GitFailed
from .model import CHANGED, IGNORED, IN_IGNORED_FOLDER, UNTRACKED
from .repository import is_work_tree, repository_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from .finding import Found
    from .repository import Repository, Survey

_PLACEHOLDERS = (".gitignore", ".gitkeep", ".keep")


class ProjectFinder:
    def __init__(
        self, found: Found, store: str, skips: Callable[[str], bool], env: Mapping[str, str]
    ) -> None:
        self.found, self.store, self.skips, self.env = found, store, skips, env
        self._trees: list[str] = []
        self._folders: list[tuple[str, int]] = []

    def find(self, root: str, started: Repository | None) -> None:
        """Repositories come before folders, since a folder can take all the time there is."""
        root = os.path.realpath(root)
        self._queue(root, UNTRACKED)
        while self._trees or self._folders:
            if self._trees:
                self._find_in_tree(self._trees.pop(0), root, started)
            else:
                self.found.walk(*self._folders.pop(), enters=self._enters)

    def _queue(self, folder: str, rank: int) -> None:
        if is_work_tree(folder):
            self._trees.append(folder)
        else:
            self._folders.append((folder, rank))

    def _enters(self, folder: str) -> bool:
        """A work tree is looked at whatever its name, and by git."""
        if is_work_tree(folder):
            self._trees.append(folder)
            return False
        return not self.skips(folder)

    def _find_in_tree(self, tree: str, root: str, started: Repository | None) -> None:
        try:
            self.found.timer.check()
            if started and started.tree == tree:
                repository, started.timer = started, self.found.timer
            else:
                repository = repository_at(tree, root, self.store, self.env, self.found.timer)
            self._add(tree, repository.survey())
        except TimeoutError:
            self.found.fail(tree, "out of time")
        except (GitFailed, OSError):
            self._folders.append((tree, UNTRACKED))

    def _add(self, tree: str, survey: Survey) -> None:
        folders = _Folders(tree, self.skips, survey.ignored)
        tracked = filter(folders.leads_to, survey.changed + survey.unwatched)
        ignored = (name for name in survey.ignored if not folders.is_skipped(name))
        for names, rank in ((tracked, CHANGED), (survey.untracked, UNTRACKED)):
            for name in names:
                # A folder here is a repository, or stands where git expects a file or a submodule.
                if stat.S_ISDIR(self._add_path(path := f"{tree}/{name.rstrip('/')}", rank)):
                    self._queue(path, UNTRACKED)
        self._add_ignored(tree, sorted(ignored, key=lambda name: name.count("/")))

    def _add_ignored(self, tree: str, names: list[str]) -> None:
        places: dict[str, int] = {}
        for name in names:
            path = f"{tree}/{name.rstrip('/')}"
            if name.endswith("/") and not self._enters(path):
                continue
            folder = path.rpartition("/")[0]
            places[folder] = places.get(folder, 0) + 1
            rank = self.found.rank_of_next(IGNORED, 0 if name.endswith("/") else places[folder])
            if rank is None:
                self.found.fail(path, "too many files")
            elif stat.S_ISDIR(self._add_path(path, rank)):
                self._folders.append((path, IN_IGNORED_FOLDER))

    def _add_path(self, path: str, rank: int) -> int:
        self.found.timer.check()
        return self.found.add(path, rank)


class _Folders:
    """Questions about the folders on the way to a path in one work tree."""

    def __init__(self, tree: str, skips: Callable[[str], bool], ignored: list[str]) -> None:
        self.tree, self.skips = tree, skips
        self._ignored = {name.rstrip("/") for name in ignored}
        self._is_real = {"": True}
        self._is_skipped = {"": False}

    def leads_to(self, name: str) -> bool:
        """Whether they are all there, and none is a link. The index alone does not say."""
        folder, _, last = name.rpartition("/")
        if last in ("", ".", ".."):
            return False
        if folder not in self._is_real:
            self._is_real[folder] = self.leads_to(folder) and _is_folder(f"{self.tree}/{folder}")
        return self._is_real[folder]

    def is_skipped(self, name: str) -> bool:
        """Whether one is to be skipped and holds only what git ignores, as `.venv` does."""
        folder = name.rstrip("/").rpartition("/")[0]
        if folder not in self._is_skipped:
            self._is_skipped[folder] = self.is_skipped(folder) or (
                self.skips(f"{self.tree}/{folder}") and self._is_all_ignored(folder)
            )
        return self._is_skipped[folder]

    def _is_all_ignored(self, folder: str) -> bool:
        names = list_folder(f"{self.tree}/{folder}")
        return all(name in _PLACEHOLDERS or f"{folder}/{name}" in self._ignored for name in names)


def _is_folder(path: str) -> bool:
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except OSError:
        return False
