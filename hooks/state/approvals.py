"""Asks that wait for the user's answer. No event says "approved": a call that ran was.

The launcher starts Python after a call only while the pending folder has something in it.
"""

from __future__ import annotations

import json
import os

from ...rules.cache import checksum
from ...rules.files import list_folder, read_text, remove, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields
    from ..call import Call
    from ..facts import Facts
    from .memory import Memory

_REFUSED_AFTER = 120  # seconds, if the same agent has gone on to finish other calls
_ABANDONED_AFTER = 86400


def _agent(call: Call) -> str:
    return checksum(f"{call.session} {call.agent_id}")


def await_approval(
    memory: Memory, call: Call, charges: list[Fields], remembered: list[str]
) -> None:
    text = json.dumps({"charges": charges, "remembered": remembered})
    # Checks that run as separate processes each leave a file of their own.
    rules = checksum(str([charge["budget"] for charge in charges] + remembered))
    name = f"{checksum(call.session + call.id)}-{rules}-{_agent(call)}"
    try:
        write_atomically(f"{memory.folder}/pending/{name}", text.encode(), durable=False)
    except OSError:
        pass  # the user will only be asked again


def approve(memory: Memory, call: Call, facts: Facts) -> None:
    folder = f"{memory.folder}/pending"
    names = list_folder(folder)
    own = [name for name in names if name.startswith(checksum(call.session + call.id))]
    for name in own:
        text = read_text(f"{folder}/{name}", 64 << 20)
        if remove(f"{folder}/{name}") and text:
            pending = json.loads(text)
            memory.note(call, "approved", pending["remembered"])
            if pending["charges"]:
                with memory.ledger() as ledger:
                    ledger.approve(pending["charges"], call, facts)
    for name in () if own else names:
        patience = _REFUSED_AFTER if name.endswith(_agent(call)) else _ABANDONED_AFTER
        if (
            os.path.exists(path := f"{folder}/{name}")
            and os.path.getmtime(path) < facts.now - patience
        ):
            remove(path)


def forget(memory: Memory, call: Call) -> None:
    """The user said no."""
    for name in list_folder(f"{memory.folder}/pending"):
        if name.startswith(checksum(call.session + call.id)):
            remove(f"{memory.folder}/pending/{name}")
