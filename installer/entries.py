"""Our entries in a settings file. They get committed, so they name no path of one machine."""

from __future__ import annotations

import json
from typing import Any

from ..rules.locations import LAUNCHER

BEFORE = "PreToolUse"
EVENTS = (BEFORE, "PostToolUse", "PostToolUseFailure")
_TIMEOUT = 30  # the hook gives up by itself long before
_LAUNCH = f'l="$HOME/{LAUNCHER}"; [ -r "$l" ]'
_CURE = "install the permhooks package, then run: permhooks install"
_BLOCKED = "permhooks is missing or damaged, so this call is blocked. The user can mend that"
_BLOCK = f"echo '{_BLOCKED}: {_CURE}' >&2; exit 2"
_ABSENT = "This project uses permhooks, which is not installed. To be guarded"
_NOTICE = json.dumps({"systemMessage": f"{_ABSENT}, {_CURE}"})


def group(event: str, optional: bool) -> dict[str, Any]:
    """The launcher exits by itself whenever it has worked, so what follows it is for failure."""
    hook: dict[str, Any] = {"type": "command", "command": "", "timeout": _TIMEOUT}
    if event != BEFORE:
        hook["command"] = f'permhooks=after; {_LAUNCH} && . "$l"; exit 0'
    elif optional:
        launch = (
            f'{_LAUNCH} && {{ permhooks_gone=; . "$l"; [ "$permhooks_gone" ] || {{ {_BLOCK}; }}; }}'
        )
        hook |= {"command": f"permhooks=optional; {launch}; echo '{_NOTICE}'", "onFailure": "block"}
    else:
        hook |= {
            "command": f'permhooks=required; {_LAUNCH} && . "$l"; {_BLOCK}',
            "onFailure": "block",
        }
    return {"matcher": "*", "hooks": [hook]}


def is_ours(hook: Any) -> bool:
    return (
        isinstance(hook, dict) and isinstance(text := hook.get("command"), str) and LAUNCHER in text
    )


def find_ours(settings: Any, event: str) -> list[tuple[int, int, dict[str, Any]]]:
    """The number of its group, its own number in that, and the hook."""
    hooks = settings.get("hooks") if isinstance(settings, dict) else None
    groups = hooks.get(event) if isinstance(hooks, dict) else None
    return [
        (outer, inner, hook)
        for outer, one in enumerate(groups if isinstance(groups, list) else ())
        if isinstance(one, dict) and isinstance(one.get("hooks"), list)
        for inner, hook in enumerate(one["hooks"])
        if is_ours(hook)
    ]


def is_optional(settings: Any) -> bool:
    return any("permhooks=optional" in hook["command"] for *_, hook in find_ours(settings, BEFORE))
