"""Finding and reading the files that a project's policy is made from."""

from __future__ import annotations

import os

from .files import list_folder, read_bytes
from .locations import MANAGED_SETTINGS, PROJECT_RULES, SETTINGS_NAMES, Locations
from .model import HANDED, PROJECT, SYSTEM, USER

# Layer, path, the content (or why it cannot be read), and for a settings file the folder that
# its relative paths start from.
Source = tuple[str, str, bytes | str, str]

RULE_FILE_LIMIT = 4 << 20


def rule_folder(layer: str, folder: str) -> list[Source]:
    try:
        names = sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        return [(layer, folder, f"cannot be read: {error.strerror}", "")]
    # Editors keep lock files and resource forks beside a file, under names that start with a dot.
    names = [name for name in names if name.lower().endswith(".toml") and name[0] != "."]
    return [read_source(layer, f"{folder}/{name}") for name in names]


def read_source(layer: str, path: str, origin: str = "") -> Source:
    try:
        return layer, path, read_bytes(path, RULE_FILE_LIMIT), origin
    except OSError as error:
        return layer, path, f"cannot be read: {error.strerror}", origin


def handed_in(path: str) -> list[Source]:
    """A rule file, or a folder of them, that a program or a command line names."""
    return rule_folder(HANDED, path) if os.path.isdir(path) else [read_source(HANDED, path)]


def settings_files(locations: Locations, root: str, start: str) -> list[tuple[str, str, str]]:
    """Layer, path and origin of each settings file that Claude Code would look for."""
    found = []
    for folder in filter(os.path.isdir, MANAGED_SETTINGS):
        extra = [
            f"managed-settings.d/{name}" for name in list_folder(f"{folder}/managed-settings.d")
        ]
        names = [name for name in ("managed-settings.json", *extra) if name.endswith(".json")]
        found += [(SYSTEM, f"{folder}/{name}", folder) for name in names]
    found.append((USER, f"{locations.claude}/settings.json", locations.claude))
    for folder in dict.fromkeys((root, start)):
        for name in SETTINGS_NAMES:
            if (path := os.path.join(folder, ".claude", name)) != found[-1][1]:
                found.append((PROJECT, path, folder))
    return found


def gather(locations: Locations, root: str, start: str, own: bool = True) -> list[Source]:
    """Every source, read afresh: an edit counts whatever its size and time stamp."""
    sources = rule_folder(SYSTEM, locations.system_rules) + rule_folder(USER, locations.user_rules)
    if own:
        sources += rule_folder(PROJECT, os.path.join(root, PROJECT_RULES))
    settings = settings_files(locations, root, start)
    return sources + [read_source(*one) for one in settings if os.access(one[1], os.F_OK)]
