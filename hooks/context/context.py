"""Everything outside the call that a decision may depend on, handed in from the edge."""

from __future__ import annotations

from ...rules.cache import Cache
from ...rules.locations import Locations
from ...rules.record import Record, replace
from ..clients.registry import usual_client
from .disk import WALK_ENTRIES, Disk
from .limits import Deadline
from .project import Project
from .regexes import Regexes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any, TypeVar

    from ..clients.client import Client
    from .git import Git

    Part = TypeVar("Part")


class Context(Record):
    """For one call."""

    now: float
    env: Mapping[str, str]
    locations: Locations
    cache: Cache
    client: Client
    deadline: Deadline
    regexes: Regexes
    disk: Disk
    project: Project
    parts: dict[object, Any]  # that `part` has made, for any copy of this context
    rule_files: tuple[str, ...] = ()  # that a program handed in
    given_branch: str | None = None  # by a test, in place of the real one

    @property
    def home(self) -> str:
        return self.locations.home

    @property
    def git(self) -> Git:
        return self.part(_git_of)

    def part(self, make: Callable[[Context], Part]) -> Part:
        """Something that remembers what it has looked up. It is made when first needed."""
        if make not in self.parts:
            self.parts[make] = make(self)
        part: Part = self.parts[make]
        return part

    def home_of(self, user: str) -> str | None:
        import pwd

        try:
            return pwd.getpwnam(user).pw_dir
        except (KeyError, ValueError):
            return self.home if self.home.endswith(f"/{user}") else None

    def branch(self, folder: str) -> str:
        """The branch checked out at this folder; "" if there is none."""
        return self.git.branch(folder) if self.given_branch is None else self.given_branch

    def with_folders(self, folders: Sequence[str]) -> Context:
        """With more folders in the project."""
        if not folders:
            return self
        project = self.project.with_folders(folders)
        return replace(self, project=project, parts={})

    def for_next_call(self, now: float) -> Context:
        """Keeps what has been looked up on the disk and in git."""
        self.deadline.restart()
        self.disk.entries_left = WALK_ENTRIES
        return replace(self, now=now)


def look_around(
    start: str,
    env: Mapping[str, str],
    now: float,
    client: Client | None = None,
    *,
    cached: bool = True,
    alarm: bool = False,
) -> Context:
    """`start` is the folder that the agent was started in."""
    locations, deadline = Locations(env), Deadline(alarm)
    cache, disk = Cache(locations.cache if cached else ""), Disk(deadline)
    client = client or usual_client(env, locations.home, cache)
    project = Project(start, locations.home, env.get("TMPDIR", ""), disk, client)
    return Context(
        now, env, locations, cache, client, deadline, Regexes(deadline), disk, project, {}
    )


def _git_of(context: Context) -> Git:
    from .git import Git

    return Git(context.project, context.env, context.deadline)
