"""The log's line for a prompt of the client's own that was refused because the user is away."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from ...rules.model import ALLOW, PASS
from ...rules.record import replace
from ..decide.approval import allows_needed, is_on_protected_path
from ..effects.model import Run, ToolUse, Unknown
from . import audit
from .approvals import give_up_on
from .history import field_start, newest_first
from .log_causes import is_shown_whole, keys_to_log

if TYPE_CHECKING:
    from ..clients.call import Call
    from ..decide.engine import Matches
    from ..decide.narrowest import Keys
    from ..effects.model import Effect
    from .entries import Entry

_LOOK_BACK = 200  # lines of the session
_MOST_RULES = 5


def queued_line(state: str, call: Call, root: str, text: str, now: float) -> Entry:
    """The outcome of the call's own line, or a line of its own if that is not found."""
    if call_id := _id_before(state, call, text, now):
        call = replace(call, id=call_id)
        give_up_on(state, call)
    line = audit.later_entry(call, root, text, audit.OUTCOME if call_id else PASS, [])
    line["outcome"] = "queued"
    return line


def _id_before(state: str, call: Call, text: str, now: float) -> str:
    """The event of a prompt has no id, so this is the latest call like it with no outcome."""
    lines = newest_first(state, audit.stamp(now - 3600), field_start("session", call.session))
    settled = set()
    for line in islice(lines, _LOOK_BACK):
        if "outcome" in line:
            settled.add(line["id"])
        elif line["decision"] in (PASS, ALLOW) and line["id"] not in settled:
            own = line["session"], line.get("agent_id", ""), line["tool"], line["input"]
            if own == (call.session, call.agent_id, call.tool, text):
                return line["id"]
    return ""


def allows_for(matches: Matches, text: str) -> list[Keys]:
    """The keys of the rules that together would approve the call. Empty if none can."""
    effects, matcher = matches.evidence.effects, matches.matcher
    if not matcher or effects.kind == "inert" or effects.unconfined:
        return []
    if is_on_protected_path(matches.evidence) or matches.call.mode.only_reading:
        return []
    uncovered = [effect for effect, rule in allows_needed(matcher) if not rule]
    if any(not _can_be_allowed(one) or matcher.is_suspect(one) for one in uncovered):
        return []
    allows: list[Keys] = []
    finer = [one for one in uncovered if not isinstance(one, ToolUse)]
    for effect in finer or uncovered:
        named = Run(command=effect.command) if effect.command else effect
        keys = keys_to_log(named, effects, is_shown_whole(effects, text))
        if keys not in allows:
            allows.append(keys)
    return allows if all(allows) and len(allows) <= _MOST_RULES else []


def _can_be_allowed(effect: Effect) -> bool:
    if effect.indirect:
        return True
    is_certain = not effect.command or effect.command.certain
    return effect.known and is_certain and not isinstance(effect, Unknown)
