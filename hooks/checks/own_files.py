"""The files that keep the guard running."""

from __future__ import annotations

import json
import os

from ...rules.files import is_within, read_text
from ...rules.locations import MANAGED_SETTINGS, PACKAGE, PROJECT_RULES, SETTINGS_NAMES
from ..effects.model import DELETE
from .settings_shape import wrongly_typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..effects.analysis import Analysis
    from ..effects.model import Effect

_GUARDED_SETTINGS = ("hooks", "env", "permissions", "disableAllHooks", "allowManagedHooksOnly")
_PACKAGES = ("rules", "hooks", "installer", "cli", "sdk")


def touches_guard(analysis: Analysis, effect: Effect) -> bool:
    if effect.how == "folder" and effect.command and effect.command.name == "mkdir":
        return False
    within, disk = effect.within, analysis.disk
    takes_folder = effect.kind == DELETE or (within is not None and effect.how != "mode")
    folders, settings = _guarded(analysis, effect)
    for guarded in folders + settings:
        for place in dict.fromkeys((guarded, disk.real(guarded))):
            if _is_within(analysis, effect.real, place) or is_within(effect.target, place):
                return guarded not in settings or not _keeps_guard(effect, place)
            # git only puts back what was committed, and losing work that way asks in any case.
            if takes_folder and is_within(place, effect.real) and _takes(analysis, effect, place):
                return True
    return False


def _guarded(analysis: Analysis, effect: Effect) -> tuple[list[str], list[str]]:
    project, where = analysis.facts.project, analysis.facts.locations
    folders = [where.system_rules, where.user_rules, where.state, where.cache]
    folders += [
        os.path.dirname(where.launcher),
        *MANAGED_SETTINGS,
        f"{project.root}/{PROJECT_RULES}",
    ]
    folders += (
        [f"{PACKAGE}/{name}" for name in _PACKAGES] if not _is_rebuilt(analysis, effect) else []
    )
    folders += analysis.facts.rule_files
    homes = [
        os.path.abspath(where.claude),
        f"{where.home}/.claude",
        f"{project.root}/.claude",
        f"{project.start}/.claude",
    ]
    # A client that is started in a subfolder or a work tree reads the files there.
    for name in (
        (PROJECT_RULES, ".claude")
        if effect.kind != DELETE and project.contains(effect.real)
        else ()
    ):
        above, found, _ = f"{effect.real}/".rpartition(f"/{name}/")
        if found and (name == ".claude" or above in project.trees()):
            (homes if name == ".claude" else folders).append(f"{above}/{name}")
    return folders, [f"{home}/{name}" for home in dict.fromkeys(homes) for name in SETTINGS_NAMES]


def _is_rebuilt(analysis: Analysis, effect: Effect) -> bool:
    """Removing a whole virtual environment is ordinary while the launcher knows another one."""
    if effect.kind != DELETE or not is_within(analysis.disk.real(PACKAGE), effect.real):
        return False
    lines = (read_text(analysis.facts.locations.launcher) or "").splitlines()
    return sum(line.startswith("permhooks_try ") for line in lines) > 1 and os.path.exists(
        f"{effect.real}/pyvenv.cfg"
    )


def _is_within(analysis: Analysis, path: str, place: str) -> bool:
    return is_within(path.lower(), place.lower()) and (
        is_within(path, place) or analysis.disk.folds_case(path)
    )


def _takes(analysis: Analysis, effect: Effect, place: str) -> bool:
    within = effect.within
    if not within or within.git or (effect.kind == DELETE and not os.path.lexists(place)):
        return False
    prefix = place[len(effect.real) :].lstrip("/")
    if within.accepts is None or not os.path.isdir(place):
        return within.takes(prefix) and (os.path.lexists(place) or not within.listed)
    names = analysis.disk.walk(place, lambda _, name: name != "__pycache__", False).names
    return any(
        within.takes(f"{prefix}/{name}") for name in names if not name.endswith("__pycache__")
    )


def _keeps_guard(effect: Effect, path: str) -> bool:
    """Whether a file tool leaves a settings file valid, with the keys that matter as they were."""
    before = read_text(path, 16 << 20) or "{}"
    after = effect.content
    if effect.how == "edit":
        after = before
        for old, new, every in effect.edits:
            if old not in after:  # the client matches quotes and line ends loosely, and we do not
                return False
            after = after.replace(old, new, -1 if every else 1) if old else new
    try:
        return bool(after and (effect.edits or effect.how != "edit")) and _is_harmless(
            json.loads(before), json.loads((after or "").removeprefix("\ufeff"))
        )
    except (ValueError, RecursionError):
        return False


def _is_harmless(before: Any, after: Any) -> bool:
    if not isinstance(before, dict) or not isinstance(after, dict):
        return False
    retyped = any(type(after[key]) is not type(before[key]) for key in after.keys() & before.keys())
    valid = not retyped and not wrongly_typed(after)
    return valid and all(before.get(key) == after.get(key) for key in _GUARDED_SETTINGS)
