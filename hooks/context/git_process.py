"""Starting git so that it only reads, and runs nothing."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

_USUAL_PLACES = ("/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin")
_INERT = (
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "protocol.allow=never",
    "diff.autoRefreshIndex=false",
)
_NO_FILTER = ("clean=", "smudge=", "process=", "required=false")
_ENVIRONMENT = {
    "PATH": os.defpath,
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_CONFIG_NOSYSTEM": "1",  # its place differs by build, so we could not look for filters
    "GIT_FLUSH": "0",
}


class GitFailed(Exception):
    pass


def find_git(env: Mapping[str, str], is_in_project: Callable[[str], bool]) -> str | None:
    """A project's settings can set PATH, so git is never taken from inside the project."""
    for folder in (*env.get("PATH", "").split(":"), *_USUAL_PLACES):
        path = f"{folder}/git"
        if folder.startswith("/") and os.access(path, os.X_OK) and not is_in_project(path):
            return path
    return None


def personal_settings(home: str) -> tuple[str, ...]:
    return f"{home}/.gitconfig", f"{home}/.config/git/config"


def filter_drivers(names: str) -> list[str]:
    """Among the names that `git config --name-only -z --list` prints."""
    return sorted(
        {one.rpartition(".")[0] for one in names.split("\0") if one.startswith("filter.")}
    )


def turned_off(drivers: Sequence[str]) -> list[str]:
    """Arguments without which `git status` would run these filters. Raises GitFailed."""
    if any("=" in driver for driver in drivers):  # -c cannot spell it
        raise GitFailed
    return [word for one in drivers for off in _NO_FILTER for word in ("-c", f"{one}.{off}")]


class GitProcess:
    """It runs from the moment it is made, and is ended at the end of a `with` block.

    Both folders are spelled out. Left to search, git would go from a broken `.git` up to another
    repository, and run that one's filters.
    """

    def __init__(
        self, program: str, home: str, tree: str | None, args: Sequence[str], folder: str = ""
    ) -> None:
        settings = [word for setting in _INERT for word in ("-c", setting)]
        folders = ["-C", folder or tree or "/"]
        if tree:
            folders += [f"--git-dir={tree}/.git", f"--work-tree={tree}"]
        argv, env = [program, *folders, *settings, *args], {**_ENVIRONMENT, "HOME": home}
        self._pipe, writing = os.pipe()
        actions = [
            (os.POSIX_SPAWN_DUP2, writing, 1),
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        try:
            self._pid = os.posix_spawn(program, argv, env, file_actions=actions)
        except (OSError, ValueError):
            os.close(self._pipe)
            raise GitFailed from None
        finally:
            os.close(writing)

    def __enter__(self) -> GitProcess:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def end(self) -> None:
        pipe, pid, self._pipe, self._pid = self._pipe, self._pid, -1, 0
        if pipe >= 0:
            os.close(pipe)
        if pid:
            os.kill(pid, 9)
            os.waitpid(pid, 0)

    def output(
        self, time_left: Callable[[], float], limit: int = 1 << 30, may_fail: bool = False
    ) -> str:
        """`time_left` raises once there is none. Raises GitFailed past `limit` bytes."""
        import select  # while git is at work

        chunks: list[bytes] = []
        waiting = select.poll()
        waiting.register(self._pipe, select.POLLIN)
        while chunks[-1:] != [b""]:
            if waiting.poll(min(time_left(), 60) * 1000):
                chunks.append(os.read(self._pipe, 1 << 16))
                limit -= len(chunks[-1])
            if limit < 0:
                raise GitFailed
        pid, self._pid = self._pid, 0
        if os.waitpid(pid, 0)[1] and not may_fail:
            raise GitFailed
        return os.fsdecode(b"".join(chunks))
