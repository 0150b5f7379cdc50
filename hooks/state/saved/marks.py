"""Which prompt a project was last saved for: one small file for each session and project."""

from __future__ import annotations

import os

from ....rules.cache import checksum
from ....rules.files import read_text
from ....rules.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .model import SavedCall, Saving

_FORMAT = 1
INTERVAL = 5 * 60  # between saves, on a client with no prompt id
TRIES = 3  # for one prompt, at a save that runs out of time
_WIDTH = 64


class Mark(Record):
    prompt: str  # a checksum
    time: int
    tries_left: int
    reference: str

    def is_for(self, prompt_id: str, now: float) -> bool:
        is_recent = -1 <= now - self.time < INTERVAL
        return self.prompt == checksum(prompt_id) and (bool(prompt_id) or is_recent)

    def covers(self, prompt_id: str, now: float) -> bool:
        return self.is_for(prompt_id, now) and not self.tries_left


_NONE = Mark("", 0, TRIES, "")


def mark_path(store: str, session: str, root: str) -> str:
    return f"{store}/marks/{checksum(session)}{checksum(root)}"


def read_mark(path: str) -> Mark:
    try:
        version, prompt, time, tries_left, reference = (read_text(path, _WIDTH) or "").split(",")
        mark = Mark(prompt, int(time), int(tries_left), reference.strip())
    except ValueError:
        return _NONE
    return mark if version == str(_FORMAT) else _NONE


def is_due(store: str, session: str, prompt_id: str, root: str, now: float) -> bool:
    """Whether the project is still to be saved, or waited for, for this prompt."""
    return not read_mark(mark_path(store, session, root)).covers(prompt_id, now)


def write_mark(fd: int, before: Mark, call: SavedCall, saving: Saving) -> None:
    """Only once the save has ended, so that no call runs ahead of it."""
    tries_left = 0
    if any(one.cause == "out of time" for one in saving.failed):
        tries = before.tries_left if before.is_for(call.prompt_id, call.time) else TRIES
        tries_left = max(tries - 1, 0)
    fields = (_FORMAT, checksum(call.prompt_id), int(call.time), tries_left, saving.reference)
    try:
        os.pwrite(fd, ",".join(map(str, fields)).ljust(_WIDTH).encode(), 0)
        os.ftruncate(fd, _WIDTH)
    except OSError:
        pass
