"""Deciding: a call, the rules and the facts -> a decision. Every interface comes through here."""

from __future__ import annotations

from ..rules.model import ALLOW, ASK, COMMAND_BLACKLIST, DENY, PASS, TIME_WINDOW
from .decision import Decision, Finding, cannot_judge
from .effects.model import TOOL
from .effects.tools import analyse
from .limits import LimitError
from .matching import Matcher
from .settlement import Settlement, is_on_protected_path
from .wording import advice_of, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import Policy, Rule
    from .call import Call
    from .effects.catalog import Catalog
    from .effects.model import Effect
    from .facts import Facts
    from .state.memory import Memory


def decide(
    call: Call, policy: Policy, catalog: Catalog, facts: Facts, memory: Memory, check: str = ""
) -> Decision:
    """With `check`, only that one of the four is run. Raises BadPayload."""
    facts.made_in_session = lambda path: memory.has_noted(call, "made", path)
    analysis = analyse(call, facts, catalog, policy.tools)
    findings = [
        Finding(ASK, "", f"A rule file needs mending: {error}", id="broken-rules")
        for error in policy.errors
    ]
    findings += [
        cannot_judge(effect.target) for effect in analysis.effects if effect.how == "limit"
    ]
    budgets: dict[Rule, list[Effect]] = {}
    approval = None
    try:
        matcher = Matcher(call, analysis, policy)
        for rule in (rule for rule in matcher.stops if check in ("", rule.check)):
            if rule.limit is not None:
                budgets[rule] = list(matcher.hits(rule))
            elif finding := _finding(rule, matcher):
                findings.append(finding)
        if check in ("", COMMAND_BLACKLIST) and (not findings or policy.unmatched == DENY):
            allowed, uncovered = _cover(matcher)
            findings += _unmatched(matcher, uncovered)
            if not (uncovered or findings or check) and _may_allow(matcher, allowed):
                approval = allowed
    except LimitError as error:
        findings.append(cannot_judge(str(error)))
    decision = Settlement(call, analysis, memory, findings).settle(budgets)
    if approval is not None and decision.verdict == PASS:
        return Decision(ALLOW, approval, analysis)
    return decision


def _finding(rule: Rule, matcher: Matcher) -> Finding | None:
    found = None
    for hit in matcher.hits(rule):
        # We do not know what such a program does with a path, nor what lies on another machine.
        verdict = ASK if hit.how == "named" or hit.remote else rule.verdict
        found = Finding(verdict, describe(hit, matcher.analysis), advice_of(rule), rule)
        found.effect = hit
        if verdict == rule.verdict:
            break
    if found and rule.check == TIME_WINDOW:
        from .checks.time_window import when_it_changes

        opens = when_it_changes(rule.selectors, rule.exceptions, matcher.facts.now)
        found.advice += f" The window next opens {opens}." if opens else " The window stays shut."
    return found


def _cover(matcher: Matcher) -> tuple[list[Finding], Effect | None]:
    """The allow rules that are needed, and the first effect that nothing covers."""
    used: dict[Rule, Finding] = {}
    for effect in matcher.analysis.effects:
        matcher.facts.deadline.left()
        if matcher.is_proven(effect) and not effect.suspect:
            continue
        if not (rule := matcher.allow_for(effect)):
            return [], effect
        if rule not in used:
            used[rule] = Finding(ALLOW, describe(effect, matcher.analysis), "", rule)
    return list(used.values()), None


def _unmatched(matcher: Matcher, effect: Effect | None) -> list[Finding]:
    answer, source = matcher.policy.unmatched, matcher.policy.unmatched_source
    if not effect or answer == PASS:
        return []
    advice = f'No rule allows that, and {source} sets unmatched = "{answer}".'
    advice += " Keep to what is allowed, or ask the user."
    return [Finding(answer, describe(effect, matcher.analysis), advice, id="unmatched")]


def _may_allow(matcher: Matcher, by_rules: list[Finding]) -> bool:
    call, analysis = matcher.call, matcher.analysis
    if analysis.role == "inert" or call.input.get("dangerouslyDisableSandbox"):
        return False
    if is_on_protected_path(analysis) or (len(analysis.effects) == 1 and not by_rules):
        return False
    if call.mode == "dontAsk":  # only what the user has named may run
        rest = [
            effect for effect in analysis.effects if effect.kind != TOOL and effect.how != "peek"
        ]
        return bool(by_rules) and all(map(matcher.allow_for, rest))
    return call.mode != "plan" or not by_rules
