"""What a settings file must be like for the guard to stay on.

Claude Code drops the whole file, hooks and all, over one setting of the wrong type.
"""

from __future__ import annotations

import json

from ...rules.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..effects.model import Effect

_GUARDED = ("hooks", "env", "permissions", "disableAllHooks", "allowManagedHooksOnly")
_TYPES: dict[type, str] = {
    str: "model outputStyle language apiKeyHelper agent plansDirectory",
    bool: """disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled
        respectGitignore spinnerTipsEnabled""",
    int: "cleanupPeriodDays",
    dict: "hooks env permissions statusLine sandbox enabledPlugins attribution",
    list: """enabledMcpjsonServers disabledMcpjsonServers permissions.allow permissions.ask
        permissions.deny permissions.additionalDirectories""",
}


def wrongly_typed(settings: dict[str, Any]) -> list[str]:
    """Among the settings that we know."""
    permissions = settings.get("permissions")
    inner = permissions.items() if isinstance(permissions, dict) else ()
    flat = settings | {f"permissions.{key}": value for key, value in inner}
    return [
        key
        for kind, keys in _TYPES.items()
        for key in keys.split()
        if key in flat and type(flat[key]) is not kind
    ]


def keeps_guard(effect: Effect, path: str) -> bool:
    """Whether a file tool leaves a settings file valid, with the keys that matter as they were."""
    old_text = read_text(path, 16 << 20) or "{}"
    try:
        before, after = json.loads(old_text), json.loads(_text_after(effect, old_text))
    except (ValueError, RecursionError):
        return False
    if not isinstance(before, dict) or not isinstance(after, dict) or wrongly_typed(after):
        return False
    retyped = any(type(after[key]) is not type(before[key]) for key in after.keys() & before.keys())
    return not retyped and all(before.get(key) == after.get(key) for key in _GUARDED)


def _text_after(effect: Effect, text: str) -> str:
    """Empty if we cannot tell. The client matches quotes and line ends loosely, and we do not."""
    if effect.how != "edit":
        return (effect.content or "").removeprefix("\ufeff")
    if not effect.edit or effect.edit[0] not in text:
        return ""
    old, everywhere = effect.edit
    return (
        text.replace(old, effect.content or "", -1 if everywhere else 1)
        if old
        else effect.content or ""
    )
