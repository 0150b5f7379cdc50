"""Keeping personal files out of git, through the clone's own exclude file."""

from __future__ import annotations

import os

from ..hooks.project import git_folders
from ..rules.files import list_folder, read_bytes, write_atomically
from ..rules.locations import PROJECT_RULES

_LINES = f"""
# permhooks: personal files
/.claude/settings.local.json
/{PROJECT_RULES}/*.local.toml
""".encode()


def _exclude_file(root: str) -> tuple[str, bytes] | None:
    shared = git_folders(root)[1]
    if not os.path.isdir(shared):
        return None
    path = f"{shared}/info/exclude"
    return path, read_bytes(path, 16 << 20) if os.path.exists(path) else b""


def exclude_personal_files(root: str) -> None:
    if (found := _exclude_file(root)) and _LINES not in found[1]:
        write_atomically(found[0], found[1] + _LINES, 0o666)


def stop_excluding(root: str) -> None:
    """Unless there is still something personal to keep out."""
    personal = [
        name for name in list_folder(f"{root}/{PROJECT_RULES}") if name.endswith(".local.toml")
    ]
    if personal or os.path.exists(f"{root}/.claude/settings.local.json"):
        return
    if (found := _exclude_file(root)) and _LINES in found[1]:
        write_atomically(found[0], found[1].replace(_LINES, b""))
