"""Asking git about a repository, without running anything that the repository names."""

from __future__ import annotations

import os
import select

from ..rules.files import is_within, list_folder, read_bytes, read_text
from .disk import Listing
from .limits import OutOfTime
from .project import git_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .facts import Facts

    Changes = list[tuple[str, str]]

_USUAL_PLACES = ("/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin")
_INERT = ("core.fsmonitor=false", "core.hooksPath=/dev/null", "protocol.allow=never")
_KINDS = {"??": "untracked", "!!": "ignored"}
_MARGIN = 0.5  # seconds left for answering once git is given up on
_SEPARATE_LOOKUPS = 2  # after which one look at the whole tree is cheaper


class Git:
    """Each answer is None if git is missing or fails."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._scopes: set[str] = set()

    @property
    def was_asked(self) -> bool:
        return bool(self._answers)

    def ask(self, tree: str, *args: str) -> str | None:
        if (tree, *args) not in self._answers:
            self._answers[tree, *args] = self._run(tree, args)
        return self._answers[tree, *args]

    def changes(self, tree: str, path: str, tracked_only: bool = False) -> Changes | None:
        """All that differs at or around `path`: "changed", "untracked" or "ignored", and where."""
        without_filters = self._without_filters(tree)
        if without_filters is None:
            return None
        status = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty")
        others = ["-uno"] if tracked_only else ["-unormal", "--ignored=matching"]
        answer = self.ask(
            tree,
            *without_filters,
            "--literal-pathspecs",
            *status,
            *others,
            "--",
            *self._scope(tree, path),
        )
        if answer is None:
            return None
        lines = answer.split("\0")[:-1]
        found = [
            (_KINDS.get(line[:2], "changed"), f"{tree}/{line[3:].rstrip('/')}") for line in lines
        ]
        return [(kind, at) for kind, at in found if is_within(at, path) or is_within(path, at)]

    def _scope(self, tree: str, path: str) -> list[str]:
        """Versions of git differ over a path inside a folder that they do not track."""
        if len(self._scopes) >= _SEPARATE_LOOKUPS and path not in self._scopes:
            return []
        self._scopes.add(path)
        name = path[len(tree) + 1 :]
        tracked = "/" in name and may_track(tree, os.path.dirname(path), if_unsure=False)
        return [name if tracked else name.partition("/")[0]] if name else []

    def tracked(self, folder: str, with_links: bool) -> Listing | None:
        answer = self.ask(folder, "ls-files", "-z", *["--stage"] * with_links)
        if answer is None:
            return None
        entries = answer.split("\0")[:-1]
        if not with_links:
            return Listing(entries, [])
        links = [entry.partition("\t")[2] for entry in entries if entry[:2] == "12"]
        return Listing([entry.partition("\t")[2] for entry in entries], links)

    def _without_filters(self, tree: str) -> list[str] | None:
        """`git status` would run the clean filters that the configuration names."""
        settings = own_configuration(tree)
        if "filter" not in settings and "include" not in settings:
            return []
        names = self.ask(tree, "config", "--name-only", "-z", "--list")
        if names is None:
            return None
        drivers = {
            name.rpartition(".")[0] for name in names.split("\0") if name.startswith("filter.")
        }
        if any("=" in driver for driver in drivers):
            return None
        keys = ("clean=", "smudge=", "process=", "required=false")
        return [
            word for driver in sorted(drivers) for key in keys for word in ("-c", f"{driver}.{key}")
        ]

    def _program(self) -> str | None:
        """A project's settings can set PATH, so git is never taken from inside the project."""
        folders = [*self.facts.env.get("PATH", "").split(":"), *_USUAL_PLACES]
        for path in (f"{folder}/git" for folder in folders if os.path.isabs(folder)):
            if os.access(path, os.X_OK) and not self.facts.project.contains(
                self.facts.disk.real(path)
            ):
                return path
        return None

    def _run(self, tree: str, args: tuple[str, ...]) -> str | None:
        if not (program := self._program()):
            return None
        settings = [word for setting in _INERT for word in ("-c", setting)]
        env = {"HOME": self.facts.locations.home, "PATH": os.defpath, "LC_ALL": "C"}
        env |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
        reading, writing = os.pipe()
        actions = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, writing, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        with open(reading, "rb", buffering=0) as pipe:
            try:
                # Not subprocess, whose import takes longer than git does.
                pid = os.posix_spawn(
                    program, [program, "-C", tree, *settings, *args], env, file_actions=actions
                )
            except (OSError, ValueError):
                return None
            finally:
                os.close(writing)
            return self._output(pid, pipe.fileno())

    def _output(self, pid: int, fd: int) -> str | None:
        chunks: list[bytes] = []
        waiting = select.poll()
        waiting.register(fd, select.POLLIN)
        try:
            while chunks[-1:] != [b""]:
                if not waiting.poll(max(self.facts.deadline.left() - _MARGIN, 0) * 1000):
                    raise OutOfTime
                chunks.append(os.read(fd, 1 << 20))
        except BaseException:
            os.kill(pid, 9)
            raise
        finally:
            _, status = os.waitpid(pid, 0)
        return None if status else os.fsdecode(b"".join(chunks))


def own_configuration(tree: str) -> str:
    """The text of the repository's configuration, in lower case."""
    own, shared = git_folders(tree)
    texts = (read_text(f"{shared}/config", 64 << 20), read_text(f"{own}/config.worktree", 64 << 20))
    return "\n".join(text or "" for text in texts).lower()


def may_track(tree: str, path: str, if_unsure: bool = True) -> bool:
    """False only if the index surely has nothing at or below `path`. Saves starting git."""
    folder = git_folders(tree)[0]
    try:
        index = read_bytes(f"{folder}/index", 32 << 20)
    except OSError:
        return if_unsure
    is_split = any(name.startswith("sharedindex.") for name in list_folder(folder))
    plain = index[:8] in (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3") and not is_split
    name = os.fsencode(path[len(tree) + 1 :])
    return (name + b"/" in index or name + b"\0" in index) if plain and name else if_unsure
