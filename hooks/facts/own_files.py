"""The files that keep the guard running."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ...rules.locations import PACKAGE, PROJECT_RULES
from ...rules.patterns import has_magic
from ..effects.model import Delete, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.model import Effect, OnPath
    from .evidence import Evidence

_PACKAGES = ("rules", "hooks", "installer", "cli", "sdk")


def touches_guard(evidence: Evidence, effect: OnPath) -> bool:
    guarded = _guarded(evidence, effect) | dict.fromkeys(_rule_files(evidence, effect), False)
    if effect.how == "mkdir" and not guarded.get(effect.real) and ".toml" not in effect.real:
        return False  # a folder harms only where a file of settings or rules belongs
    names = f"{effect.real.lower()}\0{effect.target.lower()}"
    for place, is_settings in guarded.items():
        if place.lower() not in names and not place.startswith(effect.real):
            continue
        if _is_within(evidence, effect.real, place) or is_within(effect.target, place):
            return not is_settings or not _keeps_hook(evidence, effect, place)
        if is_within(place, effect.real) and _takes(evidence, effect, place, is_settings):
            return True
    return False


def edits_hooks(evidence: Evidence, effect: Effect) -> bool:
    """Any hook can change a call after we have judged it. That is reason to ask, not to deny."""
    if not isinstance(effect, Write) or not effect.is_on_disk:
        return False
    client, paths = evidence.context.client, (effect.target, effect.real)
    if not any(evidence.guarded.get(path) or client.is_settings_file(path) for path in paths):
        return False
    before = evidence.disk.text(effect.real, 16 << 20) or "{}"
    after = effect.text_after(before)
    return after is not None and client.changes_hooks(before, after)


def _rule_files(evidence: Evidence, effect: OnPath) -> list[str]:
    """Those of subfolders, and those that are included or handed in, that the effect concerns."""
    found = []
    for path in {effect.real, effect.target}:
        above, name, _ = f"{path}/".lower().partition(f"/{PROJECT_RULES}/")
        if name and evidence.project.contains(path[: len(above)]):
            found.append(f"{path[: len(above)]}/{PROJECT_RULES}")
    for place in evidence.context.rule_files:
        if not place.endswith(f"/{PROJECT_RULES}") or evidence.disk.is_link(place):
            found += [place, evidence.disk.real(place)]
        elif is_within(place, effect.real):
            found.append(place)
    if globs := [place for place in found if has_magic(place)]:
        from ...rules.includes import takes_in

        if any(takes_in(glob, path) for glob in globs for path in (effect.real, effect.target)):
            found.append(effect.real)
    return found


def _guarded(evidence: Evidence, effect: OnPath) -> dict[str, bool]:
    """Each place, under both its names, and whether it is a settings file."""
    context, project = evidence.context, evidence.project
    if not evidence.guarded:
        ours = context.locations
        folders = [ours.system_rules, ours.user_rules, ours.state, ours.cache]
        folders += [*context.client.hook_folders(), os.path.dirname(ours.launcher)]
        folders.append(f"{project.root}/{PROJECT_RULES}")
        folders += [f"{PACKAGE}/{name}" for name in _PACKAGES]
        settings = context.client.hook_files([project.root, project.start])
        places = dict.fromkeys(folders, False) | dict.fromkeys(settings, True)
        evidence.guarded = places | {evidence.disk.real(one): places[one] for one in places}
    if isinstance(effect, Delete) or "/." not in effect.real or not project.contains(effect.real):
        return evidence.guarded
    # A client that is started in a subfolder or a work tree reads the files there.
    names = effect.real.split("/")
    above = ["/".join(names[:at]) for at, name in enumerate(names) if name[:1] == "."]
    return evidence.guarded | dict.fromkeys(context.client.hook_files(above), True)


def _is_within(evidence: Evidence, path: str, place: str) -> bool:
    if not is_within(path.lower(), place.lower()):
        return False
    return is_within(path, place) or evidence.disk.folds_case(path)


def _keeps_hook(evidence: Evidence, effect: OnPath, path: str) -> bool:
    before = evidence.disk.text(path, 16 << 20) or "{}"
    after = effect.text_after(before) if isinstance(effect, Write) else None
    return after is not None and evidence.context.client.keeps_hook(path, before, after)


def _takes(evidence: Evidence, effect: OnPath, place: str, is_settings: bool) -> bool:
    """Whether an effect on a folder above a guarded place reaches it."""
    within, disk = effect.within, evidence.disk
    if not within:  # a folder or an archive that we cannot see into lands beside the settings
        lands = effect.how in ("replace", "folder") and os.path.dirname(place) == effect.real
        return is_settings and lands
    # git only puts back what was committed, and losing work that way asks in any case.
    if within.git or within.perhaps or effect.how == "mode":
        return False
    if not disk.exists(place) and (isinstance(effect, Delete) or within.listed):
        return False
    prefix = place[len(effect.real) :].lstrip("/")
    if within.accepts is None or not disk.is_folder(place):
        return within.takes(prefix)
    names = disk.walk(place, lambda _, name: name != "__pycache__", False).names
    return any(within.takes(f"{prefix}/{one}") for one in names if not one.endswith("__pycache__"))
