"""Counting a session's tokens from its transcripts, reading only what is new."""

from __future__ import annotations

import json
import os
from datetime import datetime

from ...rules.files import list_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..facts import Facts
    from .ledger import Ledger

_COUNTED = ("input_tokens", "cache_creation_input_tokens", "output_tokens")
_PROMPT = b'"promptId"'
_RESERVE = 2  # seconds of the call's time that are left for deciding


def count_tokens(ledger: Ledger, call: Call, facts: Facts) -> bool:
    """Returns False if there was too much for one call. The next one goes on from there."""
    if call.transcript_end is not None:
        return _read_on(ledger, call.transcript, call.agent_id, call, facts)
    return all(
        _read_on(ledger, path, agent, call, facts) for path, agent in _transcripts(call.transcript)
    )


def _transcripts(main: str) -> list[tuple[str, str]]:
    """Each with the id of its subagent."""
    folder = f"{main.removesuffix('.jsonl')}/subagents"
    folders = [
        folder,
        *(f"{folder}/workflows/{name}" for name in list_folder(f"{folder}/workflows")),
    ]
    found = [(main, "")] + [
        (f"{one}/{name}", name[6:-6])
        for one in folders
        for name in list_folder(one)
        if name.startswith("agent-") and name.endswith(".jsonl")
    ]
    return [(path, agent) for path, agent in found if main and os.path.isfile(path)]


def _read_on(ledger: Ledger, path: str, agent: str, call: Call, facts: Facts) -> bool:
    key = os.fsencode(path)
    offset, prompt = ledger.db.execute(
        "SELECT offset, prompt FROM transcripts WHERE path = ?", (key,)
    ).fetchone() or (0, "")
    size, finished = call.transcript_end or os.path.getsize(path), True
    if size == offset:
        return True
    with open(path, "rb") as file:
        offset = file.seek(offset if offset < size else 0)  # a shorter file has been written anew
        for line in file:
            finished = facts.deadline.left() > _RESERVE
            if not finished or not line.endswith(b"\n") or offset >= size:
                break
            offset += len(line)
            if (at := line.find(_PROMPT)) >= 0:
                prompt = (
                    line[at + len(_PROMPT) : at + 120]
                    .partition(b'"')[2]
                    .partition(b'"')[0]
                    .decode("ascii", "replace")
                )
            if b'"usage"' in line and (message := _message(line, facts.now)):
                _add(
                    ledger,
                    message,
                    (call.session, agent, prompt or call.prompt, facts.project.root),
                )
    ledger.db.execute(
        "REPLACE INTO transcripts VALUES (?, ?, ?, ?)", (key, offset, prompt, facts.now)
    )
    return finished


def _message(line: bytes, now: float) -> tuple[str, int, float] | None:
    """Id, tokens and time."""
    try:
        entry = json.loads(line)
        message = entry["message"]
        tokens = sum(int(message["usage"].get(name) or 0) for name in _COUNTED)
        at = datetime.fromisoformat(entry["timestamp"]).timestamp() if "timestamp" in entry else now
        return (ascii(message["id"]), tokens, at) if 0 < tokens < 1 << 40 else None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        return None


def _add(ledger: Ledger, message: tuple[str, int, float], owner: tuple[str, str, str, str]) -> None:
    """A message has a line for each of its blocks, and a later one may have a higher count."""
    name, tokens, at = message
    name = f"{owner[0]} {name}"
    (before,) = ledger.db.execute(
        "SELECT tokens FROM messages WHERE id = ?", (name,)
    ).fetchone() or (0,)
    if tokens > before:
        ledger.db.execute("REPLACE INTO messages VALUES (?, ?, ?)", (name, tokens, at))
        upsert = """INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (session, agent, prompt, project, at)
            DO UPDATE SET tokens = tokens + excluded.tokens"""
        ledger.db.execute(upsert, (*owner, at // 60 * 60, tokens - before))
