"""Lists of paths that are not spelt out, such as what find prints, as selections in a folder."""

from __future__ import annotations

import os

from ...rules.patterns import glob_matches
from .model import DELETE, Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..shell.holes import Hole
    from .analysis import Analysis
    from .model import Effect


def ancestors(path: str) -> list[str]:
    """`a/b` as ``, `a` and `a/b`."""
    parts = path.split("/") if path else []
    return ["/".join(parts[:count]) for count in range(len(parts) + 1)]


def touch_listed(
    analysis: Analysis, hole: Hole, kind: str, how: str, within: Selection | None
) -> list[Effect]:
    effects = []
    for _, root, listed in hole.paths:
        some = _with_contents(listed, within) if within and within.descends else listed
        follows = listed.follows or ("" if kind == DELETE else "files")
        some = some.but(follows=follows, prints=within and within.prints, listed=True)
        effects.append(analysis.touch(kind, root, how, some))
    return effects


def _with_contents(listed: Selection, within: Selection) -> Selection:
    def inside(path: str) -> bool:
        return any(listed.takes(one) for one in ancestors(path))

    def enters(path: str) -> bool:
        return inside(path) or listed.enters is None or listed.enters(path)

    return listed.but(accepts=lambda path: inside(path) and within.takes(path), enters=enters)


def matching(pattern: str) -> Selection:
    """What a shell glob, which may span folders, matches."""
    from ..shell.globbing import pattern_matches

    def accepts(path: str) -> bool:
        if "**/" in pattern:
            return bool(path) and pattern_matches(
                pattern.rpartition("/")[2], os.path.basename(path)
            )
        globs, names = pattern.rstrip("/").split("/"), path.split("/")
        return (
            bool(path)
            and len(globs) == len(names)
            and all(
                pattern_matches(glob, name) and (name[0] != "." or glob[0] == ".")
                for glob, name in zip(globs, names, strict=True)
            )
        )

    return Selection().but(
        accepts=accepts, narrow=bool(pattern.strip("*/")), follows="all" if "/" in pattern else ""
    )


def name_matches(globs: list[str], path: str) -> bool:
    """As most programs read --exclude: against a name, or against the end of the path."""
    name = os.path.basename(path)
    globs = [
        glob.removeprefix("./").removeprefix("**/").removesuffix("/**").strip("/") for glob in globs
    ]
    return any(
        glob_matches(g, name) or glob_matches(g, path) or glob_matches(f"*/{g}", path)
        for g in globs
    )


def excluding(within: Selection, globs: list[str]) -> Selection:
    def kept(path: str) -> bool:
        return not any(name_matches(globs, one) for one in ancestors(path)[1:])

    return within.but(accepts=lambda path: kept(path) and within.takes(path), enters=kept)
