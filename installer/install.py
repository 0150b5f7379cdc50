"""Installing and uninstalling. Every file is checked before any is written."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import NamedTuple

from ..hooks.project import Project
from ..rules.cache import checksum
from ..rules.files import Lock, read_text, remove, write_atomically
from ..rules.trust import set_trust
from .entries import is_optional
from .git_exclude import exclude_personal_files, stop_excluding
from .launcher import write_launcher
from .settings_file import Receipt, parse, read_settings, with_entries, without_entries


class Change(NamedTuple):
    path: str
    before: str | None  # None: there is no such file
    after: str | None
    receipt: Receipt


def settings_paths(project: Project, scope: str) -> list[str]:
    """A client started in a subfolder reads only the local file, so a project gets both."""
    if scope == "user":
        return [f"{project.locations.claude}/settings.json"]
    names = (
        ["settings.local.json"] if scope == "local" else ["settings.json", "settings.local.json"]
    )
    return [os.path.join(project.root, ".claude", name) for name in names]


def plan_install(project: Project, scope: str, optional: bool | None) -> list[Change]:
    """With `optional` None, a teammate's install leaves the committed choice as it is."""
    texts = {path: read_settings(path) for path in settings_paths(project, scope)}
    if optional is None:
        shared = settings_paths(project, "project")[:1] if scope == "local" else []
        others = [read_settings(path) for path in shared]
        optional = any(is_optional(parse(text)) for text in (*texts.values(), *others))
    changes = []
    for path, text in texts.items():
        receipt = _receipt(project, path)
        if not os.path.isdir(os.path.dirname(path)):
            receipt["folder"] = ""
        changes.append(Change(path, text, with_entries(text, optional, receipt), receipt))
    return changes


def plan_uninstall(project: Project, scope: str) -> list[Change]:
    changes = []
    for path in settings_paths(project, scope):
        text, receipt = read_settings(path), _receipt(project, path)
        changes.append(Change(path, text, text and without_entries(text, receipt), receipt))
    return changes


def install(project: Project, scope: str, optional: bool | None) -> list[Change]:
    """The launcher comes first, so that no entry ever points at nothing."""
    plan_install(project, scope, optional)
    with Lock(f"{project.locations.state}/install.lock"):
        changes = plan_install(project, scope, optional)
        write_launcher(project.locations)
        for change in changes:
            if change.after is not None and change.after != change.before:
                write_atomically(
                    _receipt_path(project, change.path), json.dumps(change.receipt).encode()
                )
                write_atomically(change.path, change.after.encode(), 0o666)
        if scope != "user":
            exclude_personal_files(project.root)
            set_trust(project.locations.state, project.root, True)
    return changes


def uninstall(project: Project, scope: str) -> list[Change]:
    """The launcher stays, since other projects may use it."""
    with Lock(f"{project.locations.state}/install.lock"):
        changes = plan_uninstall(project, scope)
        for change in changes:
            if change.after is None and change.before is not None:
                os.unlink(os.path.realpath(change.path))
            elif change.after is not None and change.after != change.before:
                write_atomically(change.path, change.after.encode())
            remove(_receipt_path(project, change.path))
        if any("folder" in change.receipt for change in changes):
            with suppress(OSError):
                os.rmdir(os.path.dirname(changes[0].path))
        if scope != "user":
            stop_excluding(project.root)
    return changes


def _receipt_path(project: Project, path: str) -> str:
    return f"{project.locations.state}/receipts/{checksum(path)}"


def _receipt(project: Project, path: str) -> Receipt:
    try:
        receipt = dict(json.loads(read_text(_receipt_path(project, path)) or "{}"))
    except (ValueError, TypeError):
        return {}
    blank = {key: text for key, text in receipt.items() if isinstance(text, str)}
    return {key: text for key, text in blank.items() if not text.strip("\ufeff \t\r\n")}
