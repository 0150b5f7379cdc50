"""What the facts of one call are worked out from."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from ..clients.call import Call
    from ..context.context import Context
    from ..effects.catalog import Catalog
    from ..effects.command import Command
    from ..effects.everyday import Work
    from ..effects.model import Effect, Effects, Way
    from .folders import Folders

    # A session's notes: files that the agent "wrote", calls "denied", rules or calls "approved".
    Note = Literal["wrote", "denied", "approved"]


class Evidence:
    def __init__(
        self,
        call: Call,
        effects: Effects,
        context: Context,
        catalog: Catalog,
        has_noted: Callable[[Note, str], bool],
        saves: bool,
    ) -> None:
        self.call, self.effects, self.context, self.catalog = call, effects, context, catalog
        self.disk, self.project = context.disk, context.project
        self.has_noted = has_noted
        self.saves = saves  # undo is on
        self.too_large: set[Effect] = set()  # their folders could not be listed to the end
        # Worked out once:
        self._folders: Folders | None = None
        self.only_looks: bool | None = None
        self.guarded: dict[str, bool] = {}
        self.touches_guard: dict[Effect, bool] = {}
        self.works: dict[tuple[Command, bool], Work | None] = {}
        self.emptied: dict[tuple[str, Way], bool] = {}

    @property
    def folders(self) -> Folders:
        if not self._folders:
            from .folders import Folders

            self._folders = Folders(self.context, self.catalog, self.too_large)
        return self._folders
