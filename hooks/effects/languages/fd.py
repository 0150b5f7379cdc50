"""fd, which finds names by a regex or a glob."""

from __future__ import annotations

import os

from ..lists import ancestors, name_matches
from ..model import READ, Selection
from ..searching import Search
from .find import act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse(run: Invocation) -> None:
    command = run.command
    pattern, *roots = command.own or [""]
    search = Search(run.script, [pattern], "fixed" if command.has("--fixed-strings") else "perl")
    search.ignore_case = True
    hidden = command.has("--hidden", "--unrestricted")
    endings = tuple(
        f".{ending.lstrip('.').lower()}" for ending in command.flags.get("--extension", ())
    )

    def accepts(path: str) -> bool:
        name = os.path.basename(path)
        if not path or (endings and not name.lower().endswith(endings)):
            return False
        if not hidden and any(os.path.basename(one)[:1] == "." for one in ancestors(path)):
            return False
        if command.has("--full-path"):
            return True
        if command.has("--glob"):
            return "{" in pattern or name_matches([pattern.lower()], name.lower(), if_unsure=True)
        return search.finds(name) is not False

    some = Selection().but(accepts=accepts, narrow=bool(pattern.strip(".*") or endings))
    roots = roots + command.flags.get("--search-path", []) or ["."]
    for root in roots:
        run.touch(READ, root, "list")
    listed = run.holes.new("{}", paths=[(root, run.state.absolute(root), some) for root in roots])
    words = command.rest[: command.rest.index(";")] if ";" in command.rest else command.rest
    if any(sign in word for word in words for sign in ("{.}", "{/")) or words != command.rest:
        command.readonly = False
    if words:
        act(run, ["-exec", *words, *["{}"] * (not any("{}" in word for word in words))], listed)
    else:
        act(run, ["-print"], listed, prints_more=command.has("--list-details"))
