"""What a call would take from each budget, and the words for one that is spent."""

from __future__ import annotations

from ...rules.cache import checksum
from ...rules.model import SYSTEM, USER
from ..effects.model import READ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields, Rule
    from ..call import Call
    from ..effects.analysis import Analysis
    from ..effects.model import Effect

_UNITS = {"repeats": "identical calls in a row"}
_RESETS = {
    "session": "It starts again in a new session",
    "prompt": "It starts again with the user's next prompt",
    "agent": "Each agent has a budget of its own",
}


def account(rule: Rule, call: Call, root: str, now: float) -> Fields:
    """Which stretch of which budget is meant. Plain data, so that it can wait for an approval."""
    owner = "" if rule.layer in (USER, SYSTEM) else root
    scopes = {
        "session": {"session": call.session},
        "prompt": {"session": call.session, "prompt": call.prompt},
        "agent": {"session": call.session, "agent": call.agent_id},
    }
    since, until = now - rule.seconds if rule.seconds else 0.0, 0.0
    if rule.per == "day":
        from .time_window import day_of

        since, until = day_of(now, rule.timezone)
    return {
        "budget": rule.key,
        "count": rule.count,
        "scope": scopes.get(rule.per) or ({"project": owner} if owner else {}),
        "since": since,
        "until": until,
        "seconds": rule.seconds,
    }


def charge(rule: Rule, hits: list[Effect], call: Call, analysis: Analysis) -> Fields:
    """The account, with the call's `items`: each a name and an amount."""
    facts = analysis.facts
    touched = hits if any(hit.subject == "path" for hit in hits) else _paths_of(hits, analysis)
    if rule.count == "files":
        items = [(checksum(path), 1) for path in dict.fromkeys(_files(touched, analysis))]
    elif rule.count == "bytes":
        items = [("", size)] if (size := sum(hit.size for hit in dict.fromkeys(touched))) else []
    elif rule.count == "repeats":
        items = [(call.fingerprint(), 1 if hits else 0)]
    else:
        items = [("", 1)]
    return account(rule, call, facts.project.root, facts.now) | {
        "items": items,
        "limit": rule.limit,
    }


def _paths_of(hits: list[Effect], analysis: Analysis) -> list[Effect]:
    commands = {hit.command for hit in hits}
    paths = [effect for effect in analysis.effects if effect.subject == "path"]
    return [effect for effect in paths if None in commands or effect.command in commands]


def _files(hits: list[Effect], analysis: Analysis) -> list[str]:
    """A folder that is changed as a whole counts as the files in it. A folder that is made is none."""
    import os

    from .contents import list_inside, narrowed

    found = []
    for hit in hits:
        if hit.within and not hit.fresh and not hit.remote and hit.kind != READ:
            paths = [
                f"{hit.real}/{name}" for name in list_inside(analysis, hit, hit.real, True).names
            ]
            found += [path for path in paths if not os.path.isdir(path) and narrowed(hit, path)]
        elif hit.how not in ("peek", "list", "named", "folder") and not (
            hit.whole and os.path.isdir(hit.real)
        ):
            found.append(
                analysis.disk.real(hit.real)
                if hit.real[:1] == "/"
                else analysis.holes.show(hit.real)
            )
    return found


def period(rule: Rule) -> str:
    return (
        f"in the last {rule.per}"
        if rule.seconds
        else "today"
        if rule.per == "day"
        else f"for this {rule.per}"
    )


def resets(rule: Rule, account: Fields, frees_at: float) -> str:
    """`frees_at` is when enough has left a sliding span."""
    if rule.per in _RESETS:
        return _RESETS[rule.per]
    from .time_window import in_words

    moment = account["until"] or frees_at
    return (
        f"There is room again at {in_words(moment + 59.999, rule.timezone)}"
        if moment
        else "It never has room for this"
    )


def spent(rule: Rule, charge: Fields, used: int, wanted: int, frees_at: float) -> str:
    unit = _UNITS.get(rule.count, rule.count)
    more = f", and this call would add {wanted:,}" if rule.count in ("files", "bytes") else ""
    again = (
        "A different call starts it again"
        if rule.count == "repeats"
        else resets(rule, charge, frees_at)
    )
    renewal = "; approving grants the limit once more" if rule.verdict == "ask" else ""
    return f"Budget spent: {used:,} of {rule.limit:,} {unit} used {period(rule)}{more}. {again}{renewal}."
