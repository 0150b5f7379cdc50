"""Claude Code drops a whole settings file, hooks and all, over one setting of the wrong type."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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
