"""Merging our entries into one settings file's text, and taking them out again.

A receipt records what merging filled in (an empty file, an empty "hooks"), so that it can be put
back to the byte. It never holds any of the user's settings.
"""

from __future__ import annotations

import json
from typing import Any, NoReturn

from ..rules.files import read_bytes
from . import json_text
from .entries import EVENTS, find_ours, group
from .errors import InstallError

Receipt = dict[str, str]
_BLANK = "\ufeff \t\r\n"


def read_settings(path: str) -> str | None:
    """The text of a valid settings file; None if there is no file."""
    try:
        data = read_bytes(path, 16 << 20)
        text = data.decode("utf-8")
        settings = parse(text)
    except FileNotFoundError:
        return None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InstallError(
            f"{path} is not valid JSON at {where}: {error.msg} "
            "(Claude Code allows no comments and no trailing commas)"
        ) from None
    except UnicodeDecodeError:
        raise InstallError(f"{path} is not UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise InstallError(f"{path} is not valid JSON: {error}") from None
    except OSError as error:
        raise InstallError(f"{path} cannot be read: {error.strerror}") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict):
        raise InstallError(f'{path} must hold a JSON object, and so must its "hooks"')
    for event in EVENTS:
        if not isinstance(hooks.get(event, []), list):
            raise InstallError(f'{path}: "hooks.{event}" must be a list')
    return text


def parse(text: str | None) -> Any:
    def refuse(word: str) -> NoReturn:
        raise ValueError(f"{word} is not allowed")

    blank = not (text or "").strip(_BLANK)
    return {} if blank else json.loads((text or "").removeprefix("\ufeff"), parse_constant=refuse)


def with_entries(text: str | None, optional: bool, receipt: Receipt) -> str:
    """Adds to `receipt`."""
    if text is None or not text.strip(_BLANK):
        receipt.update({"file": text} if text is not None else {"created": ""})
        text = "{}\n"
    for event in EVENTS:
        settings, wanted = parse(text), group(event, optional)
        ours = find_ours(settings, event)
        if len(ours) == 1 and settings["hooks"][event][ours[0][0]] == wanted:
            continue
        text = _without_hooks(text, event)
        hooks = settings.get("hooks")
        path: json_text.Path = (
            () if hooks is None else ("hooks", event) if event in hooks else ("hooks",)
        )
        if not ours and not (old := json_text.inside(text, path)).strip():
            receipt[".".join(map(str, ("inside", *path)))] = old
        key, value = [("hooks", {event: [wanted]}), (event, [wanted]), (None, wanted)][len(path)]
        text = json_text.append(text, path, key, value)
    return text


def _without_hooks(text: str, event: str) -> str:
    while ours := find_ours(settings := parse(text), event):
        outer, inner, _ = ours[-1]
        alone = len(settings["hooks"][event][outer]["hooks"]) == 1
        path: json_text.Path = ("hooks", event, outer)
        text = json_text.remove(text, path if alone else (*path, "hooks", inner))
    return text


def without_entries(text: str, receipt: Receipt) -> str | None:
    """None if the file was ours alone."""
    events = [event for event in EVENTS if find_ours(parse(text), event)]
    for event in events:
        text = _tidied(_without_hooks(text, event), ("hooks", event), receipt)
    if events:
        text = _tidied(_tidied(text, ("hooks",), receipt), (), receipt)
    if events and not parse(text):
        return None if "created" in receipt else receipt.get("file", text)
    return text


def _tidied(text: str, path: json_text.Path, receipt: Receipt) -> str:
    """A container that is now empty goes, unless it was there before us."""
    if json_text.inside(text, path).strip():
        return text
    before = receipt.get(".".join(map(str, ("inside", *path))))
    if before is None and path:
        return json_text.remove(text, path)
    return json_text.set_inside(text, path, before or "")
