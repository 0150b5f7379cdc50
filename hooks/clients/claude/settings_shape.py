"""What a change to a settings file must be like for the guard to stay on.

Claude Code drops the whole file, hooks and all, over one setting of the wrong type.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, NoReturn

from .registration import find_ours
from .settings_schema import flaws, table

if TYPE_CHECKING:
    from ..call import Json

_LONGEST = 1 << 19  # characters; we have not seen the client load a longer file


def keeps_hook(old_text: str, new_text: str, must_load: bool) -> bool:
    """Whether the client is known to load the file, with our entries and guarded keys as they were.

    What we cannot tell of a file may stay in it, since the client loaded it that way before.
    Another client's file has other settings, and is given without `must_load`.
    """
    before, after = _parsed(old_text or "{}"), _parsed(new_text)
    if before is None or after is None or len(new_text) > _LONGEST:
        return False
    if any(before.get(key) != after.get(key) for key in table()["guarded"].split()):
        return False
    if _our_entries(before) != _our_entries(after):
        return False
    if not must_load:
        return True
    old_flaws = set(flaws(before))
    return not any(flaw.drops or flaw not in old_flaws for flaw in flaws(after))


def changes_hooks(old_text: str, new_text: str) -> bool:
    before, after = _parsed(old_text) or {}, _parsed(new_text) or {}
    return (before.get("hooks") or {}) != (after.get("hooks") or {})


def _our_entries(settings: Json) -> list[tuple[str, Json, Json]]:
    """Each with its event, and with what its group says beside the list of hooks."""
    hooks = settings.get("hooks")
    return [
        (event, ours.hook, {key: value for key, value in ours.group.items() if key != "hooks"})
        for event in (sorted(hooks) if isinstance(hooks, dict) else ())
        for ours in find_ours(settings, event)
    ]


def _parsed(text: str) -> Json | None:
    try:
        settings = json.loads(text.removeprefix("\ufeff"), parse_constant=_refuse)
    except (ValueError, RecursionError):
        return None
    return settings if isinstance(settings, dict) else None


def _refuse(constant: str) -> NoReturn:
    """Python reads NaN and Infinity, and the client does not."""
    raise ValueError(constant)
