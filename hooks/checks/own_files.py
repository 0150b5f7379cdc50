"""The files that keep the guard running."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ...rules.locations import MANAGED_SETTINGS, PACKAGE, PROJECT_RULES, SETTINGS_NAMES
from ..effects.model import DELETE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.analysis import Analysis
    from ..effects.model import Effect

_PACKAGES = ("rules", "hooks", "installer", "cli", "sdk")


def touches_guard(analysis: Analysis, effect: Effect) -> bool:
    if (
        effect.how == "mkdir"
        and os.path.basename(effect.real) not in SETTINGS_NAMES
        and ".toml" not in effect.real
    ):
        return False
    for place, is_settings in _guarded(analysis, effect).items():
        if _is_within(analysis, effect.real, place) or is_within(effect.target, place):
            from .settings_shape import keeps_guard

            return not is_settings or not keeps_guard(effect, place)
        if is_within(place, effect.real) and _takes(analysis, effect, place, is_settings):
            return True
    return False


def _guarded(analysis: Analysis, effect: Effect) -> dict[str, bool]:
    """Each place, under both its names, and whether it is a settings file."""
    facts, project, where = analysis.facts, analysis.facts.project, analysis.facts.locations
    if not analysis.guarded:
        folders = [
            where.system_rules,
            where.user_rules,
            where.state,
            where.cache,
            *MANAGED_SETTINGS,
        ]
        folders += [
            os.path.dirname(where.launcher),
            f"{project.root}/{PROJECT_RULES}",
            *facts.rule_files,
        ]
        folders += [f"{PACKAGE}/{name}" for name in _PACKAGES]
        homes = [
            os.path.abspath(where.claude),
            *(f"{one}/.claude" for one in (where.home, project.root, project.start)),
        ]
        places = dict.fromkeys(folders, False) | {
            f"{home}/{name}": True for home in homes for name in SETTINGS_NAMES
        }
        analysis.guarded = places | {
            analysis.disk.real(place): kind for place, kind in places.items()
        }
    if effect.kind == DELETE or "/." not in effect.real or not project.contains(effect.real):
        return analysis.guarded
    # A client that is started in a subfolder or a work tree reads the files there.
    above = effect.real.rpartition("/.claude/")[0]
    nested = {f"{above}/.claude/{name}": True for name in SETTINGS_NAMES if above}
    return (
        analysis.guarded | nested | {f"{tree}/{PROJECT_RULES}": False for tree in project.trees()}
    )


def _is_within(analysis: Analysis, path: str, place: str) -> bool:
    if not is_within(path.lower(), place.lower()):
        return False
    return is_within(path, place) or analysis.disk.folds_case(path)


def _takes(analysis: Analysis, effect: Effect, place: str, is_settings: bool) -> bool:
    """Whether an effect on a folder above a guarded place reaches it."""
    within, exists = effect.within, os.path.lexists(place)
    if not within:  # a folder or an archive that we cannot see into lands in .claude
        return (
            is_settings
            and effect.how in ("replace", "folder")
            and os.path.dirname(place) == effect.real
        )
    # git only puts back what was committed, and losing work that way asks in any case.
    if (
        within.git
        or within.perhaps
        or effect.how == "mode"
        or (not exists and (effect.kind == DELETE or within.listed))
    ):
        return False
    prefix = place[len(effect.real) :].lstrip("/")
    if within.accepts is None or not os.path.isdir(place):
        return within.takes(prefix)
    names = analysis.disk.walk(place, lambda _, name: name != "__pycache__", False).names
    return any(
        within.takes(f"{prefix}/{name}") for name in names if not name.endswith("__pycache__")
    )
