"""Why a call was stopped, as its line in the log tells it."""

from __future__ import annotations

from ..decide.decision import is_worth_telling
from ..decide.messages import advice_for, describe
from ..effects.model import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..decide.decision import Decision
    from ..decide.findings import Finding
    from ..decide.narrowest import Keys
    from ..effects.model import Effect, Effects
    from ..secrets.around import Secrets
    from .entries import Entry, LoggedFinding

_MOST_EFFECTS = 20


def add_causes(line: Entry, decision: Decision, secrets: Secrets) -> None:
    found = decision.found
    whole = not found or is_shown_whole(found, line["input"])
    effects = [one for one in found.all if is_worth_telling(one)] if found else []
    described = dict.fromkeys(
        _described(one, decision, whole) for one in effects[: 3 * _MOST_EFFECTS]
    )
    line["effects"] = list(described)[:_MOST_EFFECTS]
    line["findings"] = [_logged(finding, decision, secrets, whole) for finding in decision.findings]


def is_shown_whole(found: Effects, shown: str) -> bool:
    """What is masked or cut in the input must not come back in a command's description."""
    return found.text in ("", shown)


def keys_to_log(effect: Effect, found: Effects, whole: bool) -> Keys:
    """Of a rule for just this effect. Empty if they would tell what the log leaves out."""
    from ..decide.narrowest import narrowest_keys

    if isinstance(effect, Run) and (not whole or found.expanded):
        return {}
    keys = narrowest_keys(effect, found.root)
    text = " ".join(word for words in keys.values() for word in words)
    return {} if found.secrets.detector.find(text) else keys


def _logged(finding: Finding, decision: Decision, secrets: Secrets, whole: bool) -> LoggedFinding:
    rule, effect, found = finding.rule, finding.effect, decision.found
    logged: LoggedFinding = {
        "id": finding.logged_id(secrets.detector),
        "verdict": finding.verdict,
        "source": rule.source if rule else "",
        "layer": rule.layer if rule else "",
        "what": _described(effect, decision, whole) if effect else "",
        "advice": secrets.detector.mask(advice_for(finding)),
        "cause": finding.cause,
        "file": rule.file if rule else "",
    }
    if effect and found and (keys := keys_to_log(effect, found, whole)):
        logged["keys"] = keys
    return logged


def _described(effect: Effect, decision: Decision, whole: bool) -> str:
    if not decision.found:
        return ""
    if isinstance(effect, Run) and not whole:
        return decision.hide(f"run {decision.found.holes.show(effect.command.argv[0])} ...")
    return describe(effect, decision.found)
