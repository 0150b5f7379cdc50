"""A decision as a line of the log, with no secret and no file's content in it."""

from __future__ import annotations

from ..effects.model import Read, Write
from ..shell.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Check
    from ..clients.call import Call
    from ..context.context import Context
    from ..decide.decision import Decision
    from ..effects.model import Effects
    from ..secrets.around import Secrets
    from .entries import Change, Entry

_LONGEST = 2000
_MOST_CHANGES = 50


def summary(call: Call, secrets: Secrets, found: Effects | None = None) -> str:
    """A command is cut at a heredoc, and fields that may hold content are only named."""
    text = _fields(call, secrets)
    if "<<" in text:
        before, marker, rest = text.partition("<<")
        first_line, more, _ = rest.partition("\n")
        text = before + marker + ("< ..." if rest[:1] == "<" else first_line + (more and " ..."))
    text = secrets.detector.redact(_without_written(text, found) if found else text)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]} ..."


def _fields(call: Call, secrets: Secrets) -> str:
    telling = secrets.context.client.telling_fields()
    values = [value for name in telling if isinstance(value := call.input.get(name), str)]
    words = [value[: 4 * _LONGEST] for value in values]
    if call.tool.startswith("mcp__"):
        from .short_fields import short_fields

        others = {
            name: value
            for name, value in call.input.items()
            if name not in telling or not isinstance(value, str)
        }
        words += short_fields(others, secrets.detector)
    return " ".join(words) or " ".join(f"{name}=..." for name in call.input)


def _without_written(text: str, found: Effects) -> str:
    """What a command writes into a file stands in the command, between quotes or escapes."""
    for effect in found.paths:
        if isinstance(effect, Write) and effect.text and not effect.indirect:
            known = "".join(
                char if is_known(char) else "\n" for char in effect.text[: 4 * _LONGEST]
            )
            for line in filter(None, map(str.strip, known.split("\n"))):
                pieces = (
                    [line] if line in text else line.replace("'", " ").replace('"', " ").split()
                )
                for piece in pieces:
                    if len(piece) >= 4 and piece not in effect.target:
                        text = text.replace(piece, "...")
    return text


def log_line(
    call: Call, decision: Decision, secrets: Secrets, context: Context, check: Check | None
) -> Entry:
    line: Entry = {
        "time": "",
        "project": context.project.root,
        "session": call.session,
        "agent": call.agent,
        "id": call.id,
        "mode": call.mode.name,
        "client": context.client.name,
        "tool": call.tool,
        "input": summary(call, secrets, decision.found),
        "decision": decision.verdict,
        "rules": list(
            dict.fromkeys(finding.logged_id(secrets.detector) for finding in decision.findings)
        ),
    }
    if call.agent_id:
        line["agent_id"] = call.agent_id
    if decision.verdict in ("ask", "deny"):
        from .log_causes import add_causes

        add_causes(line, decision, secrets)
    if decision.queued:
        line.update({"decision": "ask", "outcome": "queued"})
    if decision.verdict != "deny" and (changes := _changes(decision, context)):
        line["changes"] = changes
    if decision.warnings:
        line["warned"] = [finding.id for finding in decision.warnings]
    if decision.saved:
        line["saved"] = list(decision.saved)
    if check:
        line["check"] = check
    return line


def _changes(decision: Decision, context: Context) -> dict[str, Change]:
    """The files that the call names and would change, outside the temp folder and .git."""
    changes: dict[str, Change] = {}
    for effect in decision.found.paths if decision.found else ():
        if isinstance(effect, Read) or effect.how in ("mkdir", "folder") or not effect.known:
            continue
        path = effect.real
        if not effect.is_on_disk or context.project.is_scratch(path) or "/.git/" in f"{path}/":
            continue
        if isinstance(effect, Write):
            changes.setdefault(path, "created" if effect.missing else "changed")
        elif not effect.missing:
            changes[path] = "changed" if effect.within and effect.within.narrow else "deleted"
        elif changes.get(path) == "created":
            del changes[path]
        if len(changes) == _MOST_CHANGES:
            break
    inside = f"{context.project.root}/"
    return {decision.hide(path.removeprefix(inside)): how for path, how in changes.items()}
