"""What waits for a call to have run: an ask, output to be masked, and the outcome in the log. No
event says "approved": a call that ran was.

After a call the launcher starts Python only if a file in the pending folder may be for that call.
It tells by the id between the two equals signs in the file's name, if there is one.
"""

from __future__ import annotations

import os
import time

from ...rules import quick_json
from ...rules.cache import checksum
from ...rules.files import list_folder, open_to_append, read_text, remove, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NotRequired, TypedDict

    from ..checks.budget_limit import Charge
    from ..clients.call import Call

    class Pending(TypedDict):
        charges: list[Charge]
        remembered: list[str]
        mask: NotRequired[bool]
        made: NotRequired[list[str]]
        fingerprint: NotRequired[str]


_REFUSED_AFTER = 120  # seconds, if the same agent has gone on to finish other calls
_LONGEST_CALL = 900
_UNANSWERED_AFTER = 4 * 3600
_ABANDONED_AFTER = 86400
_LONGEST_ID = 100
_MASK = "-mask-"
_OUTCOME = "-outcome-"
_SILENCED = "  exec >/dev/null\n"


def _agent(call: Call) -> str:
    return checksum(f"{call.session} {call.agent_id}")


def _name(call: Call, kind: str) -> str:
    """An id that we made up, or that JSON may spell otherwise, is not found in a payload."""
    bare = call.id.replace("_", "").replace("-", "")
    is_plain = bare.isascii() and bare.isalnum() and len(call.id) <= _LONGEST_ID
    shown = f"={call.id}=" if is_plain and not call.stamp else ""
    return f"{checksum(call.session + call.id)}{kind}{shown}{_agent(call)}"


def await_approval(state: str, call: Call, pending: Pending) -> None:
    # Checks that run as separate processes each leave a file of their own.
    rules = checksum(
        str([charge["budget"] for charge in pending["charges"]] + pending["remembered"])
    )
    name = _name(call, f"-{rules}-")
    try:
        write_atomically(
            f"{state}/pending/{name}", quick_json.dumps(pending).encode(), durable=False
        )
    except OSError:
        pass  # the user will only be asked again


def await_run(state: str, call: Call, pending: Pending, launcher: str) -> None:
    """Raises OSError."""
    name = _name(call, _MASK if pending.get("mask") or pending.get("made") else _OUTCOME)
    with open(open_to_append(f"{state}/pending/{name}"), "ab", buffering=0) as file:
        if file.tell():  # on ext4, truncating makes the close wait for the disk
            file.truncate(0)
        file.write(quick_json.dumps(pending).encode())
    # The launcher of version 0.1 throws away what the hook prints after a call.
    if _SILENCED in (text := read_text(launcher) or ""):
        write_atomically(launcher, os.fsencode(text.replace(_SILENCED, "")))


def _paths(state: str, start: str = "") -> list[str]:
    names = list_folder(f"{state}/pending")
    return [f"{state}/pending/{name}" for name in names if name.startswith(start)]


def waiting_for(state: str, call: Call) -> list[str]:
    return _paths(state, checksum(call.session + call.id))


def is_run_awaited(state: str, call: Call) -> bool:
    paths = (f"{state}/pending/{_name(call, kind)}" for kind in (_MASK, _OUTCOME))
    return any(os.access(path, os.F_OK) for path in paths)


def give_up_on(state: str, call: Call) -> None:
    """It will not run. Its id is a guess, so what waits for a different input stays."""
    for path in waiting_for(state, call):
        if call.fingerprint() in (read_text(path, 64 << 20) or ""):
            remove(path)


def take_pending(state: str, call: Call, now: float) -> list[Pending]:
    """What waits for this call, which then waits no longer."""
    own = waiting_for(state, call)
    # Calls that were made together may wait together for hours, so this one's start counts.
    _forget_unanswered(_paths(state), call, min(now, time.time(), *map(_written_at, own)))
    return [pending for path in own if (pending := _take(path))]


def _take(path: str) -> Pending | None:
    """A file that is damaged, or cannot be removed, approves nothing. Its name still masks."""
    pending = _read(path)
    was_removed = remove(path)
    if not was_removed and not os.path.lexists(path):
        return None  # another run of the hook has it
    if was_removed and pending:
        return pending
    masks = pending.get("mask", False) if pending else _MASK in os.path.basename(path)
    return {"charges": [], "remembered": [], "mask": masks}


def _read(path: str) -> Pending | None:
    try:
        pending: Pending = quick_json.loads(read_text(path, 64 << 20) or "")
        return pending if pending.keys() >= {"charges", "remembered"} else None
    except (ValueError, AttributeError, RecursionError):
        return None


def _forget_unanswered(paths: list[str], call: Call, now: float) -> None:
    for path in paths:
        patience = _REFUSED_AFTER if path.endswith(_agent(call)) else _ABANDONED_AFTER
        if _MASK in path:
            patience = _LONGEST_CALL if path.endswith(_agent(call)) else _UNANSWERED_AFTER
        elif _OUTCOME in path:
            patience = min(patience, _UNANSWERED_AFTER)
        if _written_at(path) < now - patience:
            remove(path)


def _written_at(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return time.time()
