"""Built-in tools whose input says more than a path: Grep, Glob and ExitWorktree."""

from __future__ import annotations

import os

from ...rules.patterns import has_magic
from .model import DELETE, READ, Selection
from .tools import absolute, text_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from .analysis import Analysis


def _glob(call: Call, cwd: str, analysis: Analysis) -> None:
    parts = text_field(call, "pattern").split("/")
    plain = next(
        (at for at, part in enumerate(parts) if has_magic(part) or "{" in part), len(parts)
    )
    folder = absolute(text_field(call, "path", "."), cwd, analysis)
    start = "/".join(parts[:plain]) or ("/" if plain else ".")
    analysis.touch(READ, absolute(start, folder, analysis), "list")
    if any(sign in "/".join(parts[plain:]) for sign in ("..", "{/", ",/", "{~", ",~")):
        analysis.doubt("the pattern may lead out of its folder")
    analysis.role = "plain"


def _grep(call: Call, cwd: str, analysis: Analysis) -> None:
    """The client runs ripgrep, hidden files included."""
    from .searching import Search

    search = Search(analysis, [text_field(call, "pattern")], "perl")
    search.ignore_case = bool(call.input.get("-i"))
    search.multiline = bool(call.input.get("multiline"))
    search.skips_ignored = True
    globs = text_field(call, "glob", "").split()
    search.add_globs(
        [one for glob in globs for one in ([glob] if "{" in glob else glob.split(","))]
    )
    search.typed = bool(call.input.get("type"))
    path = absolute(text_field(call, "path", "") or ".", cwd, analysis)
    effect = analysis.touch(READ, path, "content", search.selection())
    if call.input.get("output_mode") == "content" or not os.path.isdir(path):
        effect.reaches = ("output",)
    analysis.role = "plain"


def _exit_worktree(call: Call, cwd: str, analysis: Analysis) -> None:
    from ..project import work_tree

    tree = work_tree(cwd)
    discards = call.input.get("action") == "remove" and call.input.get("discard_changes")
    if discards and tree and tree != analysis.facts.project.root:
        analysis.touch(DELETE, tree, "remove", Selection())


ANALYSERS = {"glob": _glob, "grep": _grep, "exit-worktree": _exit_worktree}
