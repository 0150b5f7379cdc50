"""Writing the audit log: JSON Lines, a file for each day (UTC)."""

from __future__ import annotations

import errno
import json
import os
import time

from ...rules.files import list_folder, open_to_append, remove
from .redact import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields
    from ..call import Call
    from ..decision import Decision, Finding
    from ..facts import Facts

FORMAT = 1
KEPT_DAYS = 30
SESSION_DAYS = 90  # for what is noted and counted of a session
_LONGEST = 2000
_MOST_EFFECTS = 20
_TELLING_FIELDS = tuple(
    "command file_path notebook_path url query pattern path skill subagent_type".split()
)


def stamp(now: float) -> str:
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(now))}.{int(now % 1 * 1000):03}Z"


def summary(call: Call) -> str:
    """Never a file's content: a command is cut at a heredoc, and other fields are only named."""
    values = [value for name in _TELLING_FIELDS if isinstance(value := call.input.get(name), str)]
    text = (
        " ".join(value[: 2 * _LONGEST] for value in values)
        if values
        else " ".join(f"{name}=..." for name in call.input)
    )
    if "<<" in text:
        before, marker, rest = text.partition("<<")
        first_line = rest.partition("\n")[0] + " ..." * ("\n" in rest)
        text = before + marker + ("< ..." if rest[:1] == "<" else first_line)
    text = redact(text[: 2 * _LONGEST])
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]} ..."


def entry(call: Call, decision: Decision, facts: Facts, check: str) -> Fields:
    line: Fields = {
        "project": facts.project.root,
        "session": call.session,
        "agent": call.agent,
        "id": call.id,
        "mode": call.mode,
        "tool": call.tool,
        "input": (told := summary(call)),
        "decision": decision.verdict,
        "rules": list(dict.fromkeys(map(_name, decision.findings))),
    }
    if decision.verdict in ("ask", "deny"):
        # What is masked or cut in the input could come back in a command's description.
        whole = told == call.input.get("command", told)
        line["effects"] = [_safe(text, whole) for text in decision.effects[:_MOST_EFFECTS]]
        line["findings"] = [
            {
                "id": _name(f),
                "verdict": f.verdict,
                "source": f.source,
                "layer": f.rule.layer if f.rule else "",
                "what": _safe(f.what, whole),
                "advice": redact(f.advice),
            }
            for f in decision.findings
        ]
    return line | ({"check": check} if check else {})


def _name(finding: Finding) -> str:
    """A rule from Claude Code's settings is named by its text, which may be a whole command."""
    return redact(finding.id) if "(" in finding.id else finding.id


def _safe(description: str, whole: bool) -> str:
    cut = not whole and description.startswith("run ")
    return redact(" ".join(description.split(" ")[:2]) + " ..." if cut else description)


def append(state: str, fields: Fields, now: float) -> None:
    """One write of one whole line, which the system keeps apart from other processes' lines."""
    when = stamp(now)
    data = json.dumps({"format": FORMAT, "time": when, **fields}).encode() + b"\n"
    fd = open_to_append(f"{state}/log/{when[:10]}.jsonl")
    try:
        first = not os.fstat(fd).st_size
        if os.write(fd, data) < len(data):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    finally:
        os.close(fd)
    if first:
        _forget_old(state, now)


def _forget_old(state: str, now: float) -> None:
    oldest = stamp(now - KEPT_DAYS * 86400)[:10]
    for name in list_folder(f"{state}/log"):
        if name.endswith(".jsonl") and name[:10] < oldest and name[:4].isdigit():
            remove(f"{state}/log/{name}")
    for folder, days in (("sessions", SESSION_DAYS), ("pending", 7)):
        for name in list_folder(f"{state}/{folder}"):
            path = f"{state}/{folder}/{name}"
            try:
                if os.path.getmtime(path) < now - days * 86400:
                    remove(path)
            except OSError:
                continue
