"""What a step would change, as lines for a person. Whoever prints them escapes them."""

from __future__ import annotations

import difflib
from typing import Literal

from ....rules.files import read_bytes
from ...secrets.around import Secrets
from .copies import Copies
from .plan import Current, Step
from .saved_files import SavedFiles

Line = tuple[Literal["note", "place", "added", "removed", "same"], str]

_TEXT_BYTES = 1 << 20
_COMPARED_LINES = 5000  # between the first change and the last; difflib is quadratic
_SHOWN_LINES = 400
_SHOWN_WIDTH = 500


def diff(saved: SavedFiles, step: Step, secrets: Secrets) -> list[Line]:
    """From what is there to what would be brought back, with secrets masked."""
    version, current = step.version, step.current
    back = Current(version.kind, version.mode, version.size, version.content)
    lines: list[Line] = []
    if version.kind != "file" or current.kind != "file":
        lines.append(("note", f"now {_in_words(current)}; would be {_in_words(back)}"))
    elif version.mode != current.mode:
        lines.append(("note", f"mode {current.mode:03o} would be {version.mode:03o}"))
    if version.kind == "file":
        lines += _content(Copies(saved.folder), step, secrets)
    return lines


def _in_words(what: Current) -> str:
    if what.kind == "file":
        return f"a file of {what.size:,} bytes, mode {what.mode:03o}"
    if what.kind == "link":
        return f"a link to {what.target}"
    return "missing" if what.kind == "absent" else f"a {what.kind}"


def _content(copies: Copies, step: Step, secrets: Secrets) -> list[Line]:
    version, is_there = step.version, step.current.kind == "file"
    sizes = f"{step.current.size if is_there else 0:,} bytes would be {version.size:,}"
    if max(version.size, step.current.size) > _TEXT_BYTES:
        return [("note", f"too large to compare: {sizes}")]
    try:
        now = read_bytes(version.path, _TEXT_BYTES) if is_there else b""
        back = copies.read(version.content) or b""
    except OSError:
        return [("note", f"cannot be compared: {sizes}")]
    if now == back:
        return []
    if b"\0" in now or b"\0" in back:
        return [("note", f"binary: {sizes}")]
    old, new = _lines(now), _lines(back)
    if _span_of_changes(old, new) > _COMPARED_LINES:
        return [("note", f"too many changes to compare: {sizes}")]
    return _unified(old, new, _masked_lines(secrets, version.path, old, new))


def _masked_lines(secrets: Secrets, path: str, *versions: list[str]) -> dict[str, str]:
    """What to show for each line that holds a secret. A key is known only by its whole text."""
    texts = ["\n".join(line.rstrip("\r\n") for line in lines) for lines in versions]
    detector, hide = secrets.detector, secrets.detector.mask
    if secrets.is_secret_place(path):
        for text in texts:
            detector = detector.with_values(secrets.by_shape.values_in(text))
        hide = detector.redact
    return {
        line: shown
        for text in texts
        for line, shown in zip(text.split("\n"), hide(text).split("\n"), strict=True)
        if shown != line
    }


def _lines(data: bytes) -> list[str]:
    return [line.decode(errors="backslashreplace") for line in data.splitlines(keepends=True)]


def _span_of_changes(old: list[str], new: list[str]) -> int:
    shorter = min(len(old), len(new))
    start = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    end = next((at for at in range(shorter) if old[-1 - at] != new[-1 - at]), shorter)
    return shorter - start - end


def _unified(old: list[str], new: list[str], masked: dict[str, str]) -> list[Line]:
    texts = list(difflib.unified_diff(old, new))[2:]
    lines: list[Line] = []
    for text in texts[:_SHOWN_LINES]:
        hidden = masked.get(text[1:].rstrip("\r\n"))
        shown = (text.removesuffix("\n") if hidden is None else text[0] + hidden).expandtabs(4)
        if len(shown) > _SHOWN_WIDTH:
            shown = f"{shown[:_SHOWN_WIDTH]}... ({len(shown):,} characters)"
        if text[0] == "@":
            lines.append(("place", shown))
        elif text[0] == " ":
            lines.append(("same", shown))
        else:
            lines.append(("added" if text[0] == "+" else "removed", shown))
        if not text.endswith(("\n", "\r")):
            lines.append(("note", "(no newline at the end)"))
    if len(texts) > _SHOWN_LINES:
        lines.append(("note", f"and {len(texts) - _SHOWN_LINES:,} more lines"))
    return lines
