"""patch and git apply: the files that a diff names."""

from __future__ import annotations

from ..code import program_text
from ..model import WRITE, Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse(run: Invocation) -> None:
    apply_diff(run)
    run.apply_roles()


def apply_diff(run: Invocation) -> None:
    text = program_text(run, on_disk=True)
    if run.spec.get("dry"):
        return
    from_git = any(source.within and source.within.git for source in run.holes.sources(text))
    if from_git and run.command.has("--reverse"):
        run.touch(WRITE, ".", "discard", Selection().but(git=("changed",), narrow=True))
    headers = [
        line[4:].partition("\t")[0].strip()
        for line in text.split("\n")
        if line[:4] in ("--- ", "+++ ")
    ]
    for path in dict.fromkeys(headers):
        if " " not in path:
            run.touch(WRITE, path[2:] if path[:2] in ("a/", "b/") else path, "edit")
