"""The answers to the `fact` key. The fact `git-store` is the method `is_git_store`, and so on."""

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

# These are about this machine's disk, so they hold only for a path that has a place on it.
_OF_PLACES = tuple(
    "inside outside home system project git-store guard unsaved overwrites plain-content".split()
)
_VITAL_TO_GIT = ("", "objects", "refs", "HEAD", "packed-refs", "logs")
_REMOTE_SCRATCH = ("/tmp/", "/var/tmp/", "/var/cache/", "/var/lib/apt/lists")
_MANY = 3  # entries that, named one by one, still amount to the whole folder


class EffectFacts:
    def __init__(self, paths: PathGuard) -> None:
        self.paths, self.analysis, self.project = paths, paths.analysis, paths.project
        self._emptied: dict[tuple[str, str], bool] = {}

    def holds(self, fact: str, effect: Effect, selector: Selector) -> bool:
        if fact in _OF_PLACES and (effect.remote or effect.real[:1] != "/"):
            return False
        if fact == "handed-on":
            return self.is_handed_on(effect, selector)
        if method := getattr(self, f"is_{fact.replace('-', '_')}", None):
            return bool(method(effect))
        return bool(effect.command and fact in effect.command.traits)  # its analyser found it

    def cannot_hold(self, fact: str, effect: Effect) -> bool:
        """For any path that the effect touches, which spares looking through a folder."""
        if fact == "handed-on":
            return not (effect.how == "named" or "program" in effect.reaches or effect.copies)
        return fact == "named" and effect.how != "named"

    def is_prints_secret(self, effect: Effect) -> bool:
        """One variable may go to the network, which is what it is for. All of them may not."""
        return (
            self.is_exposed(effect) if effect.how == "environment" else "output" in effect.reaches
        )

    def is_runs_download(self, effect: Effect) -> bool:
        return effect.how == "download"

    def is_unreadable(self, effect: Effect) -> bool:
        return effect.how == "unreadable"

    def is_exposed(self, effect: Effect) -> bool:
        return "output" in effect.reaches or "network" in effect.reaches

    def is_named(self, effect: Effect) -> bool:
        return (
            effect.how == "named"
            and not effect.indirect
            and not (effect.whole and effect.whole.within)
        )

    def is_handed_on(self, effect: Effect, selector: Selector) -> bool:
        folder = effect.whole.within if effect.whole else None
        if effect.kind != READ or (
            folder and not folder.listed and self.project.contains(effect.real)
        ):
            return False  # packed or copied along with its folder, it keeps its name
        if (effect.how == "named" or "program" in effect.reaches) and not effect.indirect:
            return True
        return not all(
            any(self.paths.matches(one, copy) for one in selector.path) for copy in effect.copies
        )

    def is_inside(self, effect: Effect) -> bool:
        return self.project.contains(effect.real)

    def is_outside(self, effect: Effect) -> bool:
        project = self.project
        if project.contains(effect.real):
            return False
        if project.is_scratch(effect.real):
            folders = [*project.temp_folders(), project.root, project.home]
            return effect.kind == DELETE and any(self._takes_whole(effect, one) for one in folders)
        there_already = effect.how == "mkdir" and not effect.fresh
        return not there_already and (effect.known or not effect.indirect)

    def is_home(self, effect: Effect) -> bool:
        return self._takes_whole(effect, self.project.home)

    def is_project(self, effect: Effect) -> bool:
        return self._takes_whole(effect, self.project.root)

    def is_system(self, effect: Effect) -> bool:
        if not effect.within or self.project.contains(effect.real):
            return False
        folders = map(self.analysis.disk.real, self.analysis.catalog.files["system"])
        return any(self._takes_whole(effect, folder) for folder in folders)

    def is_git_store(self, effect: Effect) -> bool:
        store, path, within = f"{self.project.root}/.git", effect.real, effect.within
        if effect.how not in ("remove", "move", "replace", "empty", "edit"):
            return False
        if within and is_within(store, path):
            taken = within.takes(f"{store}/HEAD"[len(path) :].lstrip("/")) and not within.git
            return effect.kind == DELETE and taken and os.path.lexists(store)
        vital = is_within(path, store) and path[len(store) + 1 :].partition("/")[0] in _VITAL_TO_GIT
        return vital and not path.endswith(".lock") and not (within and within.narrow)

    def is_guard(self, effect: Effect) -> bool:
        from .own_files import touches_guard

        return touches_guard(self.analysis, effect)

    def is_unsaved(self, effect: Effect) -> bool:
        loses = not effect.fresh and effect.how in ("remove", "discard", "empty", "replace")
        if not loses or not self.project.contains(effect.real):
            return False
        from .unsaved import loses_work

        return loses_work(self.analysis, effect)

    def is_overwrites(self, effect: Effect) -> bool:
        return effect.how in ("replace", "empty", "edit") and os.path.isfile(effect.real)

    def is_plain_content(self, effect: Effect) -> bool:
        from .plain_content import is_plain

        return is_plain(effect.real)

    def is_unknown_target(self, effect: Effect) -> bool:
        """Unless the known start of the path keeps it to scratch space or build output."""
        if effect.known or effect.indirect or effect.remote:
            return False
        start = known_start(effect.real)
        folder, _, name = start.rpartition("/")
        if start[:1] != "/" or (not name and folder in self.project.temp_folders()):
            return True
        if self.project.contains(folder):
            return not self._is_disposable(effect.real)
        return not self.project.is_scratch(f"{start}x")

    def is_remote_tree(self, effect: Effect) -> bool:
        whole = effect.remote and (effect.within is not None or "*" in effect.real)
        return (
            whole
            and not effect.real.startswith(_REMOTE_SCRATCH)
            and not self._is_disposable(effect.real)
        )

    def _is_disposable(self, path: str) -> bool:
        from .unsaved import disposable_part

        return bool(disposable_part(self.analysis, path))

    def _takes_whole(self, effect: Effect, folder: str) -> bool:
        """Whether the folder goes, itself or as `folder/*`."""
        within, parent = effect.within, effect.real.rpartition("/")[0] or "/"
        if within and not within.narrow and is_within(folder, effect.real):
            return folder == effect.real or within.takes(folder[len(effect.real) :].lstrip("/"))
        if not is_within(folder, parent):
            return False
        if (parent, effect.how) not in self._emptied:
            self._emptied[parent, effect.how] = self._is_emptied(parent, effect.how)
        return self._emptied[parent, effect.how]

    def _is_emptied(self, folder: str, how: str) -> bool:
        disk, globbed = self.analysis.disk, self.analysis.globbed
        gone = {
            one.real
            for one in self.analysis.effects
            if one.how == how
            and (
                not one.within.narrow if one.within else not disk.is_folder(one.real, follow=False)
            )
        }
        if len(gone) < _MANY and not globbed:
            return False
        names = [name for name in list_folder(folder) if name[0] != "."]
        return len(names) >= (1 if globbed else _MANY) and all(
            os.path.join(folder, name) in gone for name in names
        )
