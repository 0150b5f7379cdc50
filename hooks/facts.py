"""Everything outside the call that a decision may depend on, handed in from the edge."""

from __future__ import annotations

from ..rules.files import read_text
from ..rules.locations import Locations
from .disk import WALK_ENTRIES, Disk
from .limits import Deadline
from .project import Project, git_folders, work_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from .git import Git


class Facts:
    """For one call. `start` is the folder that the agent was started in."""

    def __init__(
        self, start: str, env: Mapping[str, str], now: float, branch: str | None = None
    ) -> None:
        self.env, self.now, self._branch = env, now, branch
        self.deadline = Deadline()
        self.disk = Disk(self.deadline)
        self.locations = Locations(env)
        self.project = Project(start, self.locations, env, self.disk)
        self.rule_files: list[str] = []  # that a program handed in
        self.made_in_session: Callable[[str], bool] = lambda path: False
        self._git: Git | None = None

    def move_to(self, now: float) -> None:
        """For another call, keeping what has been looked up on the disk and in git."""
        self.now = now
        self.deadline.restart()
        self.disk.entries_left = WALK_ENTRIES

    @property
    def git(self) -> Git:
        if self._git is None:
            from .git import Git

            self._git = Git(self)
        return self._git

    def branch(self, folder: str) -> str:
        """The branch checked out at this folder; "" if there is none."""
        if self._branch is not None:
            return self._branch
        if not (tree := work_tree(self.disk.real(folder))):
            return ""
        head = (read_text(f"{git_folders(tree)[0]}/HEAD") or "").strip()
        if head.endswith("/.invalid"):  # the refs are in a reftable
            head = f"ref: {(self.git.ask(tree, 'symbolic-ref', 'HEAD') or '').strip()}"
        return head.partition("ref: refs/heads/")[2]
