"""Deciding: a call, the rules and the facts -> a decision. Every interface comes through here."""

from __future__ import annotations

from ..rules.model import ALLOW, ASK, COMMAND_BLACKLIST, DENY, NATIVE, PASS, SYSTEM, TIME_WINDOW
from .decision import Decision, Finding, advice_of, describe
from .effects.model import READ, TOOL, WRITE
from .effects.tools import analyse
from .limits import LimitError
from .matching import Matcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import Fields, Policy, Rule
    from .call import Call
    from .effects.analysis import Analysis
    from .effects.catalog import Catalog
    from .effects.model import Effect
    from .facts import Facts
    from .state.memory import Memory

LOSE_ASKS = ("bypassPermissions", "auto", "plan")  # modes, on the client's own protected paths
_STOP_TRYING = "This same call was denied before. Stop trying it, and ask the user how to go on."


def decide(
    call: Call, policy: Policy, catalog: Catalog, facts: Facts, memory: Memory, check: str = ""
) -> Decision:
    """With `check`, only that one of the four is run. Raises BadPayload."""
    facts.made_in_session = lambda path: memory.has_noted(call, "made", path)
    analysis = analyse(call, facts, catalog, policy.tools)
    matcher = Matcher(call, analysis, policy)
    findings = [
        Finding(ASK, "", f"A rule file needs mending: {error}", id="broken-rules")
        for error in policy.errors
    ]
    findings += [
        cannot_judge(effect.target) for effect in analysis.effects if effect.how == "limit"
    ]
    budgets: dict[Rule, list[Effect]] = {}
    approval: list[Finding] | None = None
    try:
        for rule in (rule for rule in matcher.stops if check in ("", rule.check)):
            if rule.limit is not None:
                budgets[rule] = list(matcher.hits(rule))
            elif finding := _finding(rule, matcher):
                findings.append(finding)
        if check in ("", COMMAND_BLACKLIST):
            approval = _cover(matcher, findings)
    except LimitError as error:
        findings.append(cannot_judge(str(error)))
    stopped = bool(findings)
    verdict = _settle(call, analysis, findings, budgets, memory)
    if (
        verdict == PASS
        and approval is not None
        and not (stopped or check)
        and _may_allow(call, matcher, approval)
    ):
        return Decision(ALLOW, approval, analysis)
    decision = Decision(verdict, findings, analysis)
    if verdict == DENY and not any(finding.verdict == DENY for finding in findings):
        decision.remarks.append(
            f"Claude Code could skip the question in {call.mode} mode, so this is denied; ask the user."
        )
    if verdict == DENY and memory.note(call, "denied", [call.fingerprint()]):
        decision.remarks.append(_STOP_TRYING)
    return decision


def cannot_judge(cause: str) -> Finding:
    return Finding(
        ASK, "", f"permhooks cannot judge this call: {cause}. Try it in smaller steps.", id="limit"
    )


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
        found.advice += (
            f" The window next opens {opens}." if opens else " The window does not open again."
        )
    return found


def _cover(matcher: Matcher, findings: list[Finding]) -> list[Finding] | None:
    """The allow rules that, with what is proven read-only, cover every effect; else None."""
    policy, analysis = matcher.policy, matcher.analysis
    used: dict[Rule, Finding] = {}
    for effect in analysis.effects if not findings or policy.unmatched == DENY else ():
        matcher.facts.deadline.left()
        if matcher.is_proven(effect) and not effect.suspect:
            continue
        if rule := next((rule for rule in matcher.allows if matcher.covers(rule, effect)), None):
            used.setdefault(rule, Finding(ALLOW, describe(effect, analysis), "", rule))
            continue
        if policy.unmatched != PASS:
            advice = f'No rule allows that, and {policy.unmatched_source} sets unmatched = "{policy.unmatched}". Keep to what is allowed, or ask the user.'
            findings.append(
                Finding(policy.unmatched, describe(effect, analysis), advice, id="unmatched")
            )
        return None
    return list(used.values())


def _may_allow(call: Call, matcher: Matcher, approval: list[Finding]) -> bool:
    analysis = matcher.analysis
    if (
        analysis.role == "inert"
        or call.input.get("dangerouslyDisableSandbox")
        or _on_protected_path(analysis)
    ):
        return False
    if len(analysis.effects) == 1 and not approval:
        return False
    if call.mode == "dontAsk":  # only what the user has named may run
        rest = [
            effect for effect in analysis.effects if effect.kind != TOOL and effect.how != "peek"
        ]
        return bool(approval) and all(
            any(matcher.covers(r, e) for r in matcher.allows) for e in rest
        )
    return call.mode != "plan" or not approval


def _on_protected_path(analysis: Analysis) -> bool:
    """Whether the call changes a file that Claude Code itself keeps watch over."""
    changed = [
        e for e in analysis.effects if e.subject == "path" and e.kind != READ and not e.remote
    ]
    paths = [
        path.rpartition("/.claude/worktrees/")[2] for e in changed for path in (e.target, e.real)
    ]
    return any(
        name in analysis.catalog.files["client-protected"]
        for path in paths
        for name in path.lower().split("/")
    )


def _verdict(call: Call, analysis: Analysis, findings: list[Finding]) -> str:
    if not findings:
        return PASS
    unseen = any(finding.id == "limit" for finding in findings)
    lost = call.mode in LOSE_ASKS and (unseen or _on_protected_path(analysis))
    return DENY if lost or any(finding.verdict == DENY for finding in findings) else ASK


def _settle(
    call: Call,
    analysis: Analysis,
    findings: list[Finding],
    budgets: dict[Rule, list[Effect]],
    memory: Memory,
) -> str:
    """Brings in what is remembered: grants, approvals and budgets. Changes `findings`."""
    facts = analysis.facts
    budgets = {rule: hits for rule, hits in budgets.items() if hits or rule.count == "repeats"}
    rules = [*(finding.rule for finding in findings if finding.rule), *budgets]
    grants = memory.grants([rule for rule in rules if rule.layer not in (SYSTEM, NATIVE)], facts)
    excused = {
        *grants,
        *(r for r in rules if r.verdict == ASK and memory.has_noted(call, "approved", r.key)),
    }
    used = [finding for finding in findings if finding.rule in excused]
    unmatched = [f for f in findings if f.id == "unmatched" and f.verdict == ASK]
    if unmatched and memory.has_noted(call, "approved", call.fingerprint()):
        used += unmatched
    findings[:] = [finding for finding in findings if finding not in used]
    charges: list[Fields] = []
    if budgets and _verdict(call, analysis, findings) != DENY:
        from .state.spending import spend

        over, charges = spend(call, analysis, budgets, excused, bool(findings), memory)
        used += [finding for finding in over if finding.rule in excused]
        findings += [finding for finding in over if finding.rule not in excused]
    if _verdict(call, analysis, findings) != DENY:
        findings += [
            f for f in used if f.rule in grants and f.rule and not memory.use_grant(grants[f.rule])
        ]
    verdict = _verdict(call, analysis, findings)
    if verdict == ASK:
        memory.await_approval(
            call, charges, [f.rule.key for f in findings if f.rule and f.rule.remember]
        )
    elif verdict == PASS:
        made = [e.real for e in analysis.effects if e.kind == WRITE and e.fresh and e.known]
        memory.note(call, "made", made)
    return verdict
