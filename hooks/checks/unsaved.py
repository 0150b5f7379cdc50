"""Is there work here that git could not bring back?"""

from __future__ import annotations

import os

from ...rules.files import is_within, list_folder, read_text
from ...rules.patterns import any_glob
from ..git import may_track
from ..project import work_tree
from .contents import kind_of_change

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.analysis import Analysis
    from ..effects.model import Effect


def is_disposable(analysis: Analysis, path: str) -> bool:
    """Build output, caches and their like, by name."""
    root, files = analysis.facts.project.root, analysis.catalog.files
    names = path[len(root) * is_within(path, root) :].split("/")
    in_folder = any(
        name in files["disposable-folders"] or name.endswith(".egg-info") for name in names
    )
    return in_folder or any_glob(files["disposable-files"], names[-1])


def loses_work(analysis: Analysis, effect: Effect) -> bool:
    path = effect.real
    if effect.how == "replace":  # writing a file anew is what editing is, unless it is a database
        return not effect.within and any_glob(
            analysis.catalog.files["databases"], os.path.basename(path)
        )
    if os.path.islink(path) or (os.path.isdir(path) and not effect.within) or "/.git/" in path:
        return False
    if not (effect.within and effect.within.git) and analysis.facts.made_in_session(path):
        return False
    tree = work_tree(path)
    if (
        tree
        and tree != analysis.facts.project.root
        and os.path.isdir(f"{tree}/.git")
        and path in (tree, f"{tree}/.git")
        and not (effect.within and effect.within.narrow)
    ):
        return not is_disposable(analysis, path)  # another repository, history and all
    if tree and is_disposable(analysis, path) and not may_track(tree, path):
        return False
    changes = _changes(analysis, tree, path) if tree else None
    if changes is None:
        return _holds_work(analysis, effect, path, ignored=False)
    kinds = effect.within.git if effect.within else ()
    for code, changed in changes:
        kind = kind_of_change(code)
        if kinds and kind not in kinds and not (kind == "changed" and "tracked" in kinds):
            continue
        place = max(changed, path, key=len)
        if kind == "changed" and "D" not in code and _is_taken(effect, place):
            return True
        if kind != "changed" and _holds_work(analysis, effect, place, kind == "ignored"):
            return True
    return False


def _changes(analysis: Analysis, tree: str, path: str) -> list[tuple[str, str]] | None:
    """With those in submodules, which one `git status` would look at under their own settings."""
    changes = analysis.facts.git.changes(tree, path)
    lines = [line.partition("=") for line in (read_text(f"{tree}/.gitmodules") or "").splitlines()]
    for module in (f"{tree}/{value.strip()}" for key, _, value in lines if key.strip() == "path"):
        if (
            changes is not None
            and is_within(module, path)
            and ".." not in module
            and work_tree(module) == module
        ):
            inner = analysis.facts.git.changes(module, module)
            changes = None if inner is None else changes + inner
    return changes


def _is_taken(effect: Effect, path: str) -> bool:
    return not effect.within or effect.within.takes(path[len(effect.real) :].lstrip("/"))


def _holds_work(analysis: Analysis, effect: Effect, path: str, ignored: bool) -> bool:
    """Of a path that git does not have. Ignored is not disposable: .env is ignored too."""
    analysis.deadline.left()
    files, name = analysis.catalog.files, os.path.basename(path)
    if is_disposable(analysis, path) or os.path.islink(path):
        return False
    if ignored and (
        any_glob(files["disposable-if-ignored"], name)
        or any(
            part in files["disposable-if-ignored"]
            for part in path[len(analysis.facts.project.root) :].split("/")
        )
    ):
        return False
    if os.path.isdir(path):
        names = list_folder(path)
        if "pyvenv.cfg" in names or "CACHEDIR.TAG" in names:
            return False
        return any(_holds_work(analysis, effect, f"{path}/{one}", ignored) for one in names)
    return _is_taken(effect, path) and os.path.isfile(path) and not _is_compiled(path)


def _is_compiled(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(4) in (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
    except OSError:
        return False
