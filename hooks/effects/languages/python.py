"""Inline Python. Importing ast is slow, so code with no sign of an effect is spared it."""

from __future__ import annotations

from .inline import interpret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

_SIGNS = tuple(
    """open os shutil subprocess Path exec eval import_ flush drop dotenv permhooks fileinput
    trash spawn""".split()
)


def analyse(run: Invocation) -> None:
    if run.command.has("-m"):
        run.start(run.command.rest, "runner")
    else:
        interpret(run, _follow)


def _follow(run: Invocation, text: str) -> None:
    if any(sign in text for sign in _SIGNS):
        from .python_code import Follower

        Follower(run).follow(text)
