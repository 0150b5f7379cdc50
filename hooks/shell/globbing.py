"""Expanding a glob against the disk."""

from __future__ import annotations

import os

from ...rules.patterns import glob_matches, has_magic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .state import State
    from .world import World

_MOST_NAMES = 20_000
_MOST_MATCHES = 1000
_CLASSES = {
    "[:alpha:]": "a-zA-Z",
    "[:alnum:]": "a-zA-Z0-9",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:space:]": " \t\n\r",
    "[:blank:]": " \t",
    "[:xdigit:]": "0-9a-fA-F",
    "[:punct:]": '#-/:-@_-`{-~!"',
    "[:print:]": " -~",
    "[:graph:]": '#-~!"',
    "[^": "[!",
}


def pattern_matches(pattern: str, text: str) -> bool:
    if "[" in pattern:
        for written, meant in _CLASSES.items():
            pattern = pattern.replace(written, meant)
    return glob_matches(pattern, text)


def expand_glob(pattern: str, state: State, world: World) -> list[str]:
    """`**` goes down through folders, as in zsh, which takes in all that bash would match."""
    if "***" in pattern:
        world.doubt("zsh follows symlinks under ***")
    parts = pattern.split("/")
    plain = next(at for at, part in enumerate(parts) if has_magic(part))
    start = "".join(f"{part}/" for part in parts[:plain])
    search = _Search(state, world)
    found = [start]
    for at, part in enumerate(parts[plain:], plain + 1):
        found = [path for folder in found for path in search.step(folder, part, at == len(parts))]
        if search.looked_at > _MOST_NAMES or len(found) > _MOST_MATCHES:
            return [world.some_of(state.absolute(start), "/".join(parts[plain:]))]
    return sorted(found)


class _Search:
    def __init__(self, state: State, world: World) -> None:
        self.state, self.world, self.looked_at = state, world, 0

    def step(self, folder: str, part: str, last: bool) -> list[str]:
        world, absolute = self.world, self.state.absolute
        if part == "**" and not last:
            found = [folder]
            for inner in found:
                below = self.step(inner, "*", False)
                found += [path for path in below if not os.path.islink(absolute(path[:-1]))]
            return found
        if not has_magic(part):
            names = [part] if world.exists(absolute(folder + part)) else []
        elif self.looked_at > _MOST_NAMES:
            return []
        else:
            names = world.names_in(absolute(folder))
            self.looked_at += len(names)
            hidden = part[0] == "." or "dotglob" in self.state.options
            names = [n for n in names if (hidden or n[0] != ".") and pattern_matches(part, n)]
        if last:
            return [folder + name for name in names]
        return [f"{folder}{name}/" for name in names if world.is_folder(absolute(folder + name))]
