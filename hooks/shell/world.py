"""What the evaluator needs from outside the shell. Imported for type checking only."""

from __future__ import annotations

from typing import Protocol

from ..limits import Deadline
from .holes import Holes
from .state import Sink, State, Streams


class World(Protocol):
    holes: Holes
    deadline: Deadline
    home: str
    indirect: bool  # inside a file that the call runs, and not in the call's own text

    def run(self, argv: list[str], state: State, streams: Streams) -> bool | None:
        """A program starts. Returns whether it succeeds, if that is certain."""

    def note(self, argv: list[str], state: State, harmless: bool, trait: str = "") -> None:
        """A builtin runs."""

    def read_file(self, path: str, state: State) -> str:
        """A redirect reads a file. Returns its text."""

    def write_file(self, path: str, state: State, how: str) -> Sink:
        """A redirect opens a file, to "replace", "append" or "empty" it."""

    def look_at(self, path: str, state: State) -> None:
        """A test looks at a path."""

    def source(self, path: str, state: State, streams: Streams) -> tuple[str, bool]:
        """The text of a script that is about to run, and whether it is a file on disk."""

    def resolve_code(self, text: str) -> tuple[str, bool]:
        """The same for text that is about to run; reports the part that cannot be known."""

    def environment(self, name: str) -> tuple[str | None, str]:
        """A variable that the script did not set: its likely value, and what to use if none."""

    def assigned(self, name: str, value: str, exported: bool) -> str:
        """A variable is set. Returns the value to keep."""

    def whole_environment(self, state: State) -> str:
        """Every variable, as `set` prints them."""

    def flow(self, text: str, to: str) -> None:
        """Text reaches the "output"."""

    def names_in(self, folder: str) -> list[str]: ...

    def is_folder(self, path: str) -> bool: ...

    def exists(self, path: str) -> bool: ...

    def some_of(self, folder: str, pattern: str) -> str:
        """A hole for the matches of a glob that is too large to expand."""

    def is_program(self, name: str) -> bool: ...

    def doubt(self, reason: str) -> None:
        """Something is uncertain: the call cannot be approved."""

    def unreadable(self, reason: str) -> None:
        """Something would run that cannot be seen: the call must be put to the user."""
