"""Saving files ahead of a call."""

from __future__ import annotations

import time

from .log_lines import summary
from .saved.model import SavedCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..decide.engine import Matches
    from .saved.model import Saving
    from .saved.repository import Repository
    from .store import Store

_MARGIN = 1.2  # seconds of the call's time that are left for answering


def save_named(store: Store, matches: Matches, paths: Sequence[str]) -> Saving:
    saved = store.saved_files(matches.undo or {}, matches.evidence.context.env)
    return saved.save(paths, _saved_call(matches), _time_left(matches))


def save_project(
    store: Store, matches: Matches, root: str, started: Repository | None
) -> tuple[str, list[str]]:
    """Returns the reference, and what the user must be told."""
    evidence = matches.evidence
    saved = store.saved_files(matches.undo or {}, evidence.context.env)
    from ..facts.worth import is_built

    saving = saved.save_project(
        root,
        _saved_call(matches),
        lambda folder: is_built(evidence, folder),
        _time_left(matches),
        started,
    )
    causes = {one.cause: one.path for one in reversed(saving.failed)}
    notices = [
        f"permhooks undo has no copy of some files, such as {path}: {cause}."
        for cause, path in causes.items()
    ]
    return saving.reference, notices


def _saved_call(matches: Matches) -> SavedCall:
    """By the real clock, whatever a program has given the rules."""
    call, effects = matches.call, matches.evidence.effects
    text = summary(call, effects.secrets, effects).partition("\n")[0][:200]
    return SavedCall(time.time(), call.session, effects.root, call.tool, text, call.prompt)


def _time_left(matches: Matches) -> float:
    return max(matches.evidence.context.deadline.end - time.monotonic() - _MARGIN, 0.2)
