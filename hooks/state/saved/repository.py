"""What one work tree holds that git could not bring back.

Usually `git status` is the only process. What else git has to be asked is noted in the store,
and asked again when the index or the configuration has changed.
"""

from __future__ import annotations

import os

from ....rules import quick_json
from ....rules.cache import checksum
from ....rules.files import is_within, read_bytes, read_text, write_atomically
from ....rules.locations import Locations
from ....rules.record import Record
from ...context.git_process import (
    GitFailed,
    GitProcess,
    filter_drivers,
    find_git,
    personal_settings,
    turned_off,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from .locks import Timer

# Git is kept out of submodules, where it would run the filters of their own configuration.
_STATUS = "status --porcelain -z --no-renames -uall --ignored=matching --ignore-submodules=all"
_INDEX = "ls-files -z -v --stage"
_FORMAT = 1
_NOTES_BYTES = 64 << 20


class Survey(Record):
    """Paths from the top of the tree. That of an untracked or ignored folder ends with a slash."""

    changed: list[str]
    untracked: list[str]
    ignored: list[str]
    unwatched: list[str]  # submodules, and files marked skip-worktree or assume-unchanged


class Notes:
    """Answers from git, each good for as long as its key stays the same. The key "" never is."""

    def __init__(self, path: str) -> None:
        self.path = path

    def get(self, name: str, key: str) -> list[str] | None:
        head, _, text = (read_text(f"{self.path}.{name}", _NOTES_BYTES) or "").partition("\n")
        if not key or head != f"{_FORMAT} {key} {checksum(text)}":
            return None
        return list(quick_json.loads(text))

    def put(self, name: str, key: str, answer: list[str]) -> None:
        text = quick_json.dumps(answer)
        data = f"{_FORMAT} {key} {checksum(text)}\n{text}".encode()
        try:
            if key:
                write_atomically(f"{self.path}.{name}", data, durable=False)
        except OSError:
            pass


class Repository:
    def __init__(self, tree: str, program: str, home: str, store: str, timer: Timer) -> None:
        self.tree, self.program, self.home, self.timer = tree, program, home, timer
        self._notes = Notes(f"{store}/trees/{checksum(tree)}")
        self._own = _pointed_to(tree, ".git", "gitdir: ") or f"{tree}/.git"
        self._shared = _pointed_to(self._own, "commondir") or self._own
        self._status: GitProcess | None = None

    def start(self) -> GitProcess:
        """Sets git to work on the survey. Raises as that does."""
        self._status = self._status or self._git(*self._without_filters(), *_STATUS.split())
        return self._status

    def end(self) -> None:
        if self._status:
            self._status.end()

    def survey(self) -> Survey:
        """Raises GitFailed, or TimeoutError."""
        with self.start() as status:
            survey = Survey([], [], [], self._unwatched())
            lines = status.output(self._time_left).split("\0")[:-1]
        lists = {"??": survey.untracked, "!!": survey.ignored}
        for line in lines:
            lists.get(line[:2], survey.changed).append(line[3:])
        return survey

    def _git(self, *args: str) -> GitProcess:
        return GitProcess(self.program, self.home, self.tree, args)

    def _time_left(self) -> float:
        self.timer.check()
        return self.timer.left()

    def _ask(self, words: str) -> str:
        with self._git(*words.split()) as process:
            return process.output(self._time_left)

    def _unwatched(self) -> list[str]:
        from .digests import is_settled, stamp  # while git is at work

        try:
            index = os.stat(f"{self._own}/index")
            key = stamp(index) if is_settled(index) else ""
        except OSError:
            key = ""
        paths = self._notes.get("index", key)
        if paths is None:
            paths = _unwatched_in(self._ask(_INDEX))
            self._notes.put("index", key, paths)
        return paths

    def _without_filters(self) -> list[str]:
        """The user's filters too: git-lfs writes to the repository, and obeys its settings."""
        settings = self._settings()
        if b"include" in settings.lower():
            key = ""
        elif b"filter" in settings.lower():
            from .digests import new_hash

            key = new_hash(settings).hexdigest()
        else:
            return []
        drivers = self._notes.get("filters", key)
        if drivers is None:
            drivers = filter_drivers(self._ask("config --name-only -z --list"))
            self._notes.put("filters", key, drivers)
        return turned_off(drivers)

    def _settings(self) -> bytes:
        """The text of all the files that git starts from."""
        own = (f"{self._shared}/config", f"{self._own}/config.worktree")
        texts = []
        for path in (*own, *personal_settings(self.home)):
            try:
                texts.append(read_bytes(path, _NOTES_BYTES))
            except OSError as error:
                is_missing = isinstance(error, (FileNotFoundError, NotADirectoryError))
                if not is_missing or path == own[0]:
                    texts.append(b"include")  # which leaves it to git to say
        return b"\0".join(texts)


def is_work_tree(folder: str) -> bool:
    return os.access(f"{folder}/.git", os.F_OK)


def repository_at(
    tree: str, root: str, store: str, env: Mapping[str, str], timer: Timer
) -> Repository:
    """`root` is that of the project, from which git is never taken. Raises GitFailed."""
    program = find_git(env, lambda path: is_within(os.path.realpath(path), root))
    if not program:
        raise GitFailed
    return Repository(tree, program, Locations(env).home, store, timer)


def _pointed_to(folder: str, name: str, prefix: str = "") -> str | None:
    try:
        text = read_bytes(f"{folder}/{name}", 1 << 20).partition(b"\0")[0].rstrip(b"\r\n")
    except OSError:
        return None
    return os.path.join(folder, os.fsdecode(text).removeprefix(prefix))


def _unwatched_in(listing: str) -> list[str]:
    """Each line is a tag, a mode, a hash, a stage, a tab and a path. H is the tag of most."""
    if listing.count("\0") == listing.count("\0H 10") + listing.startswith("H 10"):
        return []
    lines = listing.split("\0")[:-1]
    return [line.partition("\t")[2] for line in lines if not line.startswith(("H 10", "H 12"))]
