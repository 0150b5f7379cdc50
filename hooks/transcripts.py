"""Reading the tool calls out of Claude Code's transcripts, in the order in which they were made."""

from __future__ import annotations

import heapq
import json
import os
import re
from collections.abc import Generator, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..rules.files import list_folder, read_text
from .call import Call

if TYPE_CHECKING:
    from .project import Project

Timed = tuple[float, Call]
_REMEMBERED_IDS = 50_000  # a resumed session repeats the calls of the one before


def transcripts_of(project: Project) -> list[str]:
    """Those of sessions that were started in the project, or in a folder in it."""
    folder = f"{project.locations.claude}/projects"
    slugs = tuple(re.sub(r"[^A-Za-z0-9]", "-", tree)[:200] for tree in project.trees())
    found = []
    for name in list_folder(folder):
        if name.startswith(slugs):
            paths = transcripts_in(f"{folder}/{name}")
            found += [
                path for path in paths if name in slugs or project.contains(_first_folder(path))
            ]
    return found


def transcripts_in(path: str) -> list[str]:
    """All in a folder; or one session's, with those of its subagents."""
    own = [] if os.path.isdir(path) else [path]
    return own + sorted(map(str, Path(path.removesuffix(".jsonl")).rglob("*.jsonl")))


def _first_folder(path: str) -> str:
    with open(path, "rb") as file:
        found = next(
            filter(None, (re.search(rb'"cwd": ?("(?:\\.|[^"\\])*")', line) for line in file)), None
        )
    return str(json.loads(found[1])) if found else ""


class Transcripts:
    def __init__(self, paths: list[str]) -> None:
        self.paths = list(dict.fromkeys(paths))
        self.size = sum(map(os.path.getsize, self.paths))
        self.bytes_read = self.skipped = 0

    def calls(self) -> Iterator[Timed]:
        """Only transcripts that overlap in time are open together."""
        waiting = []
        for number, path in enumerate(self.paths):
            peek = Transcripts([])._calls_in(path)
            waiting.append((next(peek, (0.0,))[0], number, path))
            peek.close()
        heap: list[tuple[float, int, Call | None, Generator[Timed]]] = [
            (at, number, None, self._calls_in(path)) for at, number, path in sorted(waiting)
        ]
        seen: dict[str, None] = {}
        while heap:
            at, number, call, rest = heapq.heappop(heap)
            if call and not (call.id and call.id in seen):
                seen[call.id] = None
                if len(seen) > _REMEMBERED_IDS:
                    seen = dict.fromkeys(list(seen)[_REMEMBERED_IDS // 2 :])
                yield at, call
            if following := next(rest, None):
                heapq.heappush(heap, (following[0], number, following[1], rest))

    def _calls_in(self, path: str) -> Generator[Timed]:
        context = {
            "transcript_path": path,
            "agent_type": _agent_type(path),
            "session_id": Path(path).stem,
        }
        at, offset = os.path.getmtime(path), 0
        with open(path, "rb") as file:
            for line in file:
                offset += len(line)
                self.bytes_read += len(line)
                try:
                    entry = json.loads(line) if line.strip() else {"type": ""}
                    calls = _calls_of(entry, context)
                    at = (
                        datetime.fromisoformat(entry["timestamp"]).timestamp()
                        if calls and "timestamp" in entry
                        else at
                    )
                except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
                    self.skipped += 1
                    continue
                for call in calls:
                    call.transcript_end = offset
                    yield at, call


def _calls_of(entry: dict[str, Any], context: dict[str, str]) -> list[Call]:
    """Updates `context` with what later lines do not repeat."""
    names = {"sessionId": "session_id", "cwd": "cwd", "permissionMode": "permission_mode"}
    names |= {"promptId": "prompt_id", "agentId": "agent_id"}
    context |= {
        ours: entry[theirs] for theirs, ours in names.items() if isinstance(entry.get(theirs), str)
    }
    blocks = entry["message"]["content"] if entry["type"] == "assistant" else ()
    return [
        Call(
            {
                **context,
                "tool_name": block["name"],
                "tool_input": block["input"],
                "tool_use_id": block.get("id"),
            }
        )
        for block in (blocks if not isinstance(blocks, str) else ())
        if block["type"] == "tool_use"
    ]


def _agent_type(path: str) -> str:
    try:
        return str(
            json.loads(read_text(f"{path.removesuffix('.jsonl')}.meta.json") or "")["agentType"]
        )
    except (ValueError, TypeError, KeyError):
        return ""
