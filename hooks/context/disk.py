"""What is on the disk, looked up once for each call."""

from __future__ import annotations

import os
import stat
import time

from ...rules.files import list_folder, read_text
from ...rules.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .limits import Deadline

WALK_ENTRIES = 30_000  # for one call, over all the folders that it searches
_COARSEST_TICK = 2  # seconds, of a file system's clock


class Listing:
    """Paths below a folder, relative to it. Not `complete` if there were too many to list."""

    def __init__(self, names: list[str], links: list[str], complete: bool = True) -> None:
        self.names, self.links, self.complete = names, links, complete
        self.text = "\0".join(names).lower()

    def containing(self, hint: str) -> list[str]:
        """The names that hold this lower-case text."""
        if hint not in self.text:
            return []
        found, number, start = [], 0, 0
        while (at := self.text.find(hint, start)) >= 0 and number < len(self.names):
            number += self.text.count("\0", start, at)
            found.append(self.names[number])
            number, start = number + 1, self.text.find("\0", at) + 1
            if not start:
                break
        return found


class GitFolders(Record):
    own: str
    shared: str  # with the repository's other work trees


class Disk:
    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self.entries_left = WALK_ENTRIES
        self.listings: dict[tuple[str, bool, bool], Listing] = {}  # kept by those who walk
        self._real = {"/": "/"}
        self._modes: dict[str, int] = {}
        self._folds: dict[str, bool] = {}

    def mode(self, path: str) -> int:
        """The mode of the entry itself, or 0 if there is none."""
        if path not in self._modes:
            is_below_nothing = self._modes.get(path.rpartition("/")[0] or "/") == 0
            try:
                self._modes[path] = 0 if is_below_nothing else os.lstat(path).st_mode
            except (OSError, ValueError):
                self._modes[path] = 0
        return self._modes[path]

    def exists(self, path: str) -> bool:
        """A link that leads nowhere does."""
        return bool(self.mode(path))

    def is_link(self, path: str) -> bool:
        return stat.S_ISLNK(self.mode(path))

    def is_file(self, path: str) -> bool:
        return stat.S_ISREG(self.mode(self.real(path) if self.is_link(path) else path))

    def is_folder(self, path: str, follow: bool = True) -> bool:
        if follow and (self.is_link(path) or ".." in path):
            path = self.real(path)
        return stat.S_ISDIR(self.mode(path))

    def size(self, path: str) -> int | None:
        try:
            return os.path.getsize(path)
        except (OSError, ValueError):
            return None

    def times_changed(self, paths: list[str]) -> list[int]:
        try:
            return [os.stat(path).st_mtime_ns for path in paths]
        except (OSError, ValueError):
            return []

    def settled_stamp(self, path: str) -> tuple[int, int, int] | None:
        """Changes whenever the file does. None if it changed so lately that it might not."""
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            return None
        is_settled = time.time() - status.st_ctime > _COARSEST_TICK
        return (status.st_ino, status.st_size, status.st_ctime_ns) if is_settled else None

    def names(self, folder: str) -> list[str]:
        return list_folder(folder)

    def files_and_folders(self, folder: str) -> tuple[list[str], list[str]]:
        """The paths in a folder, without links and devices."""
        try:
            with os.scandir(folder) as scan:
                entries = list(scan)
            files = [entry.path for entry in entries if entry.is_file(follow_symlinks=False)]
            return files, [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
        except (OSError, ValueError):
            return [], []

    def is_empty(self, path: str) -> bool | None:
        """Of a file or a folder. None if it cannot be read."""
        try:
            return not (os.listdir(path) if self.is_folder(path) else os.path.getsize(path))
        except (OSError, ValueError):
            return None

    def text(self, path: str, limit: int = 1 << 20) -> str | None:
        """None unless it is a regular file of at most `limit` bytes, and can be read."""
        return read_text(path, limit)

    def head(self, path: str, size: int) -> bytes:
        """The start of a regular file."""
        if not self.is_file(path):
            return b""
        try:
            with open(path, "rb") as file:
                return file.read(size)
        except OSError:
            return b""

    def work_tree(self, folder: str) -> str | None:
        """The nearest folder at or above this one that has a .git."""
        while not self._has_git(folder):
            folder = folder.rpartition("/")[0]
            if not folder:
                return None
        return folder

    def _has_git(self, folder: str) -> bool:
        path = f"{folder}/.git"
        return os.path.exists(path) if self.is_link(path) else self.exists(path)

    def git_folders(self, tree: str) -> GitFolders:
        own = f"{tree}/.git"
        if self.is_folder(own):
            return GitFolders(own, own)
        if pointer := (read_text(own, 4096) or "").removeprefix("gitdir:").strip():
            own = os.path.normpath(os.path.join(tree, pointer))
        shared = os.path.join(own, (read_text(f"{own}/commondir") or "").strip())
        return GitFolders(own, os.path.normpath(shared))

    def real(self, path: str) -> str:
        """Where an absolute path really leads, in the letter case that the disk has."""
        if path in self._real:
            return self._real[path]
        folder, _, name = path.rpartition("/")
        if len(path) > 4096 or path.count("/") > 200:
            return os.path.normpath(path)  # no system call would take it
        parent = self.real(folder or "/")
        real = f"{parent.rstrip('/')}/{name}"
        if name in ("", ".", ".."):
            real = os.path.dirname(parent) if name == ".." else parent
        elif stat.S_ISLNK(self.mode(real)) and not real.startswith(
            ("/proc/", "/dev/fd", "/dev/std")
        ):
            self._real[path] = real  # ends a loop of links
            real = self.real(os.path.join(parent, os.readlink(real)))
        elif (
            self.mode(real) and name != name.swapcase() and self.mode(f"{parent}/{name.swapcase()}")
        ):
            real = os.path.join(parent, _stored_name(parent, name))
        self._real[path] = real
        return real

    def folds_case(self, path: str) -> bool:
        """Whether the disk that holds this path takes `.ENV` for `.env`."""
        folder, name = os.path.split(path)
        if path not in self._folds:
            if self.mode(path) and name != name.swapcase():
                other = os.path.join(folder, name.swapcase())
                twins = bool(self.mode(other)) and {name, name.swapcase()} <= {*list_folder(folder)}
                self._folds[path] = bool(self.mode(other)) and not twins
            else:
                self._folds[path] = bool(name) and len(path) < 1000 and self.folds_case(folder)
        return self._folds[path]

    def walk(self, root: str, enters: Callable[[str, str], bool], follow: bool) -> Listing:
        """Breadth first, so that what lies near the top is seen even in a huge tree.

        `enters` is given a folder's relative path and its name.
        """
        names: list[str] = []
        links: list[str] = []
        folders, visited = [""], {root}
        for folder in folders:
            self.deadline.left()
            try:
                with os.scandir(f"{root}/{folder}") as entries:
                    for entry in entries:
                        names.append(path := folder + entry.name)
                        if len(names) > self.entries_left:
                            self.entries_left = 1000
                            return Listing(names, links, complete=False)
                        if entry.is_symlink():
                            links.append(path)
                        is_folder = entry.is_dir(follow_symlinks=False) or (
                            follow and entry.is_symlink() and self._leads_on(entry.path, visited)
                        )
                        if is_folder and enters(path, entry.name):
                            folders.append(f"{path}/")
            except (OSError, ValueError):
                continue
        self.entries_left = max(self.entries_left - len(names), 1000)
        return Listing(names, links)

    def _leads_on(self, link: str, visited: set[str]) -> bool:
        """Whether a link leads to a folder that is not among `visited` yet."""
        real = self.real(link)
        is_new = real not in visited
        visited.add(real)
        return is_new and self.is_folder(real)


def _stored_name(folder: str, name: str) -> str:
    names = list_folder(folder)
    return name if name in names else next((n for n in names if n.lower() == name.lower()), name)
