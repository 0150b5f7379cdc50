"""The answers to the `fact` key."""

from __future__ import annotations

import os

from ...rules.files import is_within, list_folder
from ..effects.model import DELETE, READ
from ..shell.holes import known_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Selector
    from ..effects.model import Effect
    from .path_guard import PathGuard

_OF_COMMANDS = (
    "dry-run",
    "destroys-data",
    "shared-branch",
    "loses-commits",
    "remote-delete",
    "fork-bomb",
)
_MANY = 3  # entries that, named one by one, still amount to the whole folder


class EffectFacts:
    def __init__(self, paths: PathGuard) -> None:
        self.paths, self.analysis, self.project = paths, paths.analysis, paths.project
        self._emptied: dict[str, bool] = {}

    def holds(self, fact: str, effect: Effect, selector: Selector) -> bool:
        if fact in _OF_COMMANDS:
            return bool(effect.command and fact in effect.command.traits)
        if fact == "prints-secret":
            ways = {"output", "network"} if effect.how == "environment" else {"output"}
            return not ways.isdisjoint(effect.reaches)
        if fact in ("runs-download", "unreadable"):
            return effect.how == fact.removeprefix("runs-")
        if fact == "exposed":
            return "output" in effect.reaches or "network" in effect.reaches
        if fact == "handed-on":
            return self._is_handed_on(effect, selector)
        if effect.remote:
            return fact == "remote-tree" and self._is_remote_tree(effect)
        if fact == "unknown-target":
            return (
                not effect.known and not effect.indirect and not self._is_disposable_anyway(effect)
            )
        return effect.real[:1] == "/" and self._of_place(fact, effect)

    def _of_place(self, fact: str, effect: Effect) -> bool:
        project, path = self.project, effect.real
        if fact in ("inside", "outside"):
            return project.contains(path) if fact == "inside" else self._is_outside(effect)
        if fact == "overwrites":
            return effect.how in ("replace", "empty", "edit") and os.path.isfile(path)
        if fact in ("home", "project"):
            return self._takes_whole(effect, project.home if fact == "home" else project.root)
        if fact == "system":
            folders = (
                self.analysis.catalog.files["system"]
                if effect.within and not project.contains(path)
                else ()
            )
            return any(self._takes_whole(effect, self.analysis.disk.real(one)) for one in folders)
        if fact == "git-store":
            return self._touches_git(effect)
        if fact == "guard":
            from .own_files import touches_guard

            return touches_guard(self.analysis, effect)
        if (
            fact == "unsaved"
            and not effect.fresh
            and effect.how in ("remove", "discard", "empty", "replace")
        ):
            from .unsaved import loses_work

            return project.contains(path) and loses_work(self.analysis, effect)
        if fact == "plain-content":
            from .plain_content import is_plain

            return is_plain(path)
        return False

    def _is_outside(self, effect: Effect) -> bool:
        project, path = self.project, effect.real
        if project.contains(path) or (
            effect.how in ("folder", "create") and project.is_scratch(path)
        ):
            return False
        if not project.is_scratch(path):
            made_already = (
                effect.how == "folder"
                and not effect.fresh
                and bool(effect.command and effect.command.name == "mkdir")
            )
            return not made_already and not (effect.indirect and not effect.known)
        folders = [*project.temp_folders(), project.root, project.home]
        return effect.kind == DELETE and any(self._takes_whole(effect, one) for one in folders)

    def _takes_whole(self, effect: Effect, folder: str) -> bool:
        """Whether the folder goes, itself or as `folder/*`."""
        within = effect.within
        if within and not within.narrow and is_within(folder, effect.real):
            return folder == effect.real or within.takes(folder[len(effect.real) :].lstrip("/"))
        parent = os.path.dirname(effect.real)
        if not is_within(folder, parent) or effect.whole:
            return False
        if parent not in self._emptied:
            alike = [
                one
                for one in self.analysis.effects
                if one.kind == effect.kind and one.how == effect.how
            ]
            gone = {
                one.real
                for one in alike
                if not os.path.isdir(one.real)
                or os.path.islink(one.real)
                or (one.within and not one.within.narrow)
            }
            names = (
                [name for name in list_folder(parent) if name[0] != "."]
                if len(gone) >= _MANY or self.analysis.globbed
                else []
            )
            enough = len(names) >= _MANY or (bool(names) and self.analysis.globbed)
            self._emptied[parent] = enough and all(
                os.path.join(parent, name) in gone for name in names
            )
        return self._emptied[parent]

    def _touches_git(self, effect: Effect) -> bool:
        store, path, within = f"{self.project.root}/.git", effect.real, effect.within
        if not (is_within(path, store) or is_within(store, path)) or effect.how in (
            "append",
            "create",
            "folder",
            "mode",
        ):
            return False
        if within and is_within(store, path):
            inner = f"{store}/HEAD"[len(path) :].lstrip("/")
            return (
                effect.kind == DELETE
                and not within.git
                and os.path.lexists(store)
                and within.takes(inner)
            )
        part = path[len(store) + 1 :]
        vital = part.partition("/")[0] in ("", "objects", "refs", "HEAD", "packed-refs", "logs")
        return (
            is_within(path, store)
            and vital
            and not part.endswith(".lock")
            and not (within and within.narrow)
        )

    def _is_disposable_anyway(self, effect: Effect) -> bool:
        """Whatever the unknown part is, the known start of the path keeps it to scratch or build output."""
        start = known_start(effect.real)
        folder, _, name = start.rpartition("/")
        if start[:1] != "/" or (not name and folder in self.project.temp_folders()):
            return False
        from .unsaved import is_disposable

        inside = self.project.contains(folder)
        return self.project.is_scratch(f"{start}x") or (
            inside and is_disposable(self.analysis, effect.real)
        )

    def _is_remote_tree(self, effect: Effect) -> bool:
        from .unsaved import is_disposable

        scratch = effect.real.startswith(
            ("/tmp/", "/var/tmp/", "/var/cache/", "/var/lib/apt/lists")
        )
        whole = effect.within is not None or "*" in effect.real
        return whole and not scratch and not is_disposable(self.analysis, effect.real)

    def _is_handed_on(self, effect: Effect, selector: Selector) -> bool:
        if effect.kind != READ:
            return False
        if effect.how == "named":
            return not effect.indirect
        if (
            effect.whole
            and effect.whole.within
            and not effect.whole.within.listed
            and self.project.contains(effect.real)
        ):
            return (
                False  # packed or copied along with the folder that it lies in, under its own name
            )
        renamed = (
            not any(self.paths.matches(one, copy) for one in selector.path)
            for copy in effect.copies
        )
        return ("program" in effect.reaches and not effect.indirect) or any(renamed)
