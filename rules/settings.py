"""The `permissions` of a Claude Code settings file, read as rules."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any

from .cache import checksum
from .loader import check_of
from .mistakes import Mistake
from .model import ALLOW, ASK, DENY
from .native import native_selectors

if TYPE_CHECKING:
    from .model import Fields


def load_settings(file: str, data: bytes, origin: str) -> Fields:
    """Shaped like a loaded rule file. What we do not understand is left to Claude Code.

    A deny or ask that is left so still applies: the client checks its own after a hook's allow.
    """
    loaded: Fields = {"file": file, "rules": [], "test": [], "errors": [], "warnings": []}
    try:
        text = data.decode("utf-8-sig")
        permissions = json.loads(text or "{}").get("permissions", {})
        listed = {verdict: _strings(permissions.get(verdict)) for verdict in (DENY, ASK, ALLOW)}
    except (ValueError, AttributeError, RecursionError):
        loaded["warnings"].append(f"{file}: not valid settings, so its permissions are not read")
        return loaded
    for verdict, entries in listed.items():
        for entry in entries:
            try:
                selectors = native_selectors(entry, verdict == ALLOW, origin)
            except Mistake:
                continue
            at = text.find(json.dumps(entry, ensure_ascii=False), text.find(f'"{verdict}"'))
            rule = {
                "id": entry,
                "verdict": verdict,
                "file": file,
                "line": text.count("\n", 0, at) + 1 if at >= 0 else 0,
                "key": checksum(f"{file} {verdict} {entry}"),
                "summary": f"match = {entry}",
                "selectors": selectors,
                "exceptions": [],
            }
            loaded["rules"].append(rule | {"check": check_of(rule)})
    folders = _strings(permissions.get("additionalDirectories"))
    loaded["folders"] = [
        folder if folder.startswith("~") else os.path.join(origin, folder)
        for folder in folders
        if "\0" not in folder
    ]
    return loaded


def _strings(value: Any) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
