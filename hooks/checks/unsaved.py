"""Is there work here that git could not bring back?"""

from __future__ import annotations

import os

from ...rules.files import is_within, list_folder, read_text
from ...rules.patterns import any_glob
from ..git import may_track
from ..project import work_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.analysis import Analysis
    from ..effects.model import Effect

_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def disposable_part(analysis: Analysis, path: str) -> str:
    """The start of the path that, by its name, is build output or a cache; "" if there is none."""
    root, files = analysis.facts.project.root, analysis.catalog.files
    start = root if is_within(path, root) else ""
    for name in path[len(start) + 1 :].split("/"):
        start += f"/{name}"
        if name in files["disposable-folders"] or name.endswith(".egg-info"):
            return start
    return path if any_glob(files["disposable-files"], os.path.basename(path)) else ""


def loses_work(analysis: Analysis, effect: Effect) -> bool:
    path, within = effect.real, effect.within
    if effect.how == "replace":  # writing a file anew is what editing is, unless it is a database
        return not within and any_glob(analysis.catalog.files["databases"], os.path.basename(path))
    if os.path.islink(path) or (os.path.isdir(path) and not within) or "/.git/" in path:
        return False
    if not (within and within.git) and analysis.facts.made_in_session(path):
        return False
    return _Loss(analysis, effect).happens()


class _Loss:
    def __init__(self, analysis: Analysis, effect: Effect) -> None:
        self.analysis, self.effect, self.files = analysis, effect, analysis.catalog.files
        self.path, self.within, self.tree = effect.real, effect.within, work_tree(effect.real)

    def happens(self) -> bool:
        path, tree = self.path, self.tree
        if self._is_disposable(path, ignored=False):
            return False
        nested = tree != self.analysis.facts.project.root and path in (tree, f"{tree}/.git")
        if nested and os.path.isdir(f"{tree}/.git") and not (self.within and self.within.narrow):
            return True  # another repository, history and all
        changes = self._changes(tree) if tree else None
        if changes is None:
            return self._holds_work(path, ignored=False)
        return any(self._is_lost(kind, max(place, path, key=len)) for kind, place in changes)

    def _changes(self, tree: str) -> list[tuple[str, str]] | None:
        """Submodules are asked apart, or `git status` would run what their settings name."""
        git = self.analysis.facts.git
        lines = [
            line.partition("=") for line in (read_text(f"{tree}/.gitmodules") or "").splitlines()
        ]
        modules = [f"{tree}/{value.strip()}" for key, _, value in lines if key.strip() == "path"]
        inner = [
            one
            for one in modules
            if is_within(one, self.path) and ".." not in one and work_tree(one) == one
        ]
        tracked_only = bool(self.within and self.within.git == ("changed",))
        answers = [
            git.changes(tree, self.path, tracked_only),
            *(git.changes(one, one) for one in inner),
        ]
        return (
            None if None in answers else [change for answer in answers for change in answer or ()]
        )

    def _is_lost(self, kind: str, path: str) -> bool:
        kinds = self.within.git if self.within else ()
        if kinds and kind not in kinds and not (kind == "changed" and "tracked" in kinds):
            return False
        if kind == "changed":
            return os.path.lexists(path) and self._is_taken(path)
        return self._holds_work(path, kind == "ignored")

    def _is_taken(self, path: str) -> bool:
        return not self.within or self.within.takes(path[len(self.path) :].lstrip("/"))

    def _is_disposable(self, path: str, ignored: bool) -> bool:
        """A folder called build that git tracks things in is somebody's source."""
        if part := disposable_part(self.analysis, path):
            tree = work_tree(os.path.dirname(part))
            if ignored or not tree or not may_track(tree, part):
                return True
        names = path[len(self.tree or "") :].split("/") if ignored else ()
        return any(any_glob(self.files["disposable-if-ignored"], name) for name in names)

    def _holds_work(self, path: str, ignored: bool) -> bool:
        """Of a path that git does not have. Ignored is not disposable: .env is ignored too."""
        self.analysis.deadline.left()
        name = os.path.basename(path)
        if (
            os.path.islink(path)
            or name == "__pycache__"
            or any_glob(self.files["disposable-files"], name)
        ):
            return False
        if self._is_disposable(path, ignored):
            return False
        if not os.path.isdir(path):
            return self._is_taken(path) and os.path.isfile(path) and not _is_compiled(path)
        names = list_folder(path)
        made_by_a_tool = "pyvenv.cfg" in names or "CACHEDIR.TAG" in names
        return not made_by_a_tool and any(
            self._holds_work(f"{path}/{one}", ignored) for one in names
        )


def _is_compiled(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(4) in _COMPILED
    except OSError:
        return False
