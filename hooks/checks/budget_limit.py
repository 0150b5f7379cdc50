"""What a call would take from each budget, and the words for one that is spent."""

from __future__ import annotations

import os

from ...rules.cache import checksum
from ...rules.model import ASK, SYSTEM, USER
from ..effects.model import READ
from ..wording import advice_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields, Rule
    from ..call import Call
    from ..effects.analysis import Analysis
    from ..effects.model import Effect

_RESETS = {
    "session": "It starts again in a new session",
    "prompt": "It starts again with the user's next prompt",
    "agent": "Each agent has a budget of its own",
}


def account(rule: Rule, call: Call, root: str, now: float) -> Fields:
    """Which stretch of which budget is meant. Plain data, so that it can wait for an approval."""
    scopes = {
        "session": {"session": call.session},
        "prompt": {"session": call.session, "prompt": call.prompt},
        "agent": {"session": call.session, "agent": call.agent_id},
    }
    across_sessions = {} if rule.layer in (USER, SYSTEM) else {"project": root}
    since, until = now - rule.seconds if rule.seconds else 0.0, 0.0
    if rule.per == "day":
        from .time_window import day_of

        since, until = day_of(now, rule.timezone)
    terms = {"budget": rule.key, "count": rule.count, "limit": rule.limit, "seconds": rule.seconds}
    return terms | {"scope": scopes.get(rule.per, across_sessions), "since": since, "until": until}


def charge(rule: Rule, hits: list[Effect], call: Call, analysis: Analysis) -> Fields:
    """The account, with the call's `items`: each a name and an amount."""
    if rule.count == "files":
        paths = [path for hit in _paths_of(hits, analysis) for path in _files(hit, analysis)]
        items = [(checksum(path), 1) for path in dict.fromkeys(paths)]
    elif rule.count == "bytes":
        size = max((hit.size for hit in _paths_of(hits, analysis)), default=0)
        items = [("", size)] if size else []
    elif rule.count == "repeats":  # a call that the rule does not match still ends the row
        items = [(call.fingerprint(), 1 if hits else 0)]
    else:
        items = [("", 1)]
    return account(rule, call, analysis.facts.project.root, analysis.facts.now) | {"items": items}


def _paths_of(hits: list[Effect], analysis: Analysis) -> list[Effect]:
    """A rule on a tool or a command counts the paths that those touch."""
    if any(hit.subject == "path" for hit in hits):
        return hits
    commands = {hit.command for hit in hits}
    paths = [effect for effect in analysis.effects if effect.subject == "path"]
    return [effect for effect in paths if None in commands or effect.command in commands]


def _files(hit: Effect, analysis: Analysis) -> list[str]:
    """A folder that is changed as a whole counts as its files, and one that is made as none."""
    if hit.real[:1] != "/" or hit.remote:
        return [analysis.holes.show(hit.real)]
    if hit.within and not hit.fresh and hit.kind != READ:
        from .contents import list_inside, narrowed

        paths = [f"{hit.real}/{name}" for name in list_inside(analysis, hit, hit.real, True).names]
        return [path for path in paths if not os.path.isdir(path) and narrowed(hit, path)]
    if hit.how in ("peek", "list", "named", "mkdir", "folder") or os.path.isdir(hit.real):
        return []
    return [analysis.disk.real(hit.real)]


def spent(rule: Rule, charge: Fields, used: int, wanted: int, frees_at: float) -> str:
    """`frees_at` is when enough will have left a sliding span."""
    unit = "identical calls in a row" if rule.count == "repeats" else rule.count
    period = {"day": "today"}.get(rule.per, f"for this {rule.per}")
    period = f"in the last {rule.per}" if rule.seconds else period
    text = f"{used:,} of {rule.limit:,} {unit} used {period}"
    text += f", and this call would add {wanted:,}" if rule.count in ("files", "bytes") else ""
    renewal = "; approving grants the limit once more" if rule.verdict == ASK else ""
    advice = advice_of(rule) if rule.reason else "Ask the user how to go on."
    return f"Budget spent: {text}. {_resets(rule, charge['until'] or frees_at)}{renewal}. {advice}"


def _resets(rule: Rule, moment: float) -> str:
    if rule.count == "repeats":
        return "A different call starts it again"
    if rule.per in _RESETS or not moment:
        return _RESETS.get(rule.per, "It never has room for so much")
    from .time_window import in_words

    return f"There is room again at {in_words(moment + 59.999, rule.timezone)}"
