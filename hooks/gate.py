"""One call, start to finish: load the rules, decide, commit, log, and never raise."""

from __future__ import annotations

from ..rules.model import ASK, DENY, PASS
from ..rules.record import replace
from .clients.call import BadPayload
from .context.limits import LimitError
from .decide.decision import QUEUED, Decision
from .decide.engine import gather_evidence, match
from .decide.findings import Finding, cannot_judge
from .decide.saving import tree_to_save
from .decide.stored import Writes
from .decide.verdict import conclude
from .secrets.around import Secrets
from .state.audit import later_entry
from .state.log_lines import log_line, summary
from .state.transaction import Transaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import Check, Policy
    from .clients.call import Call, Mode
    from .context.context import Context
    from .decide.engine import Matches
    from .policy.policies import InForce, Policies
    from .state.saved.repository import Repository
    from .state.store import Store


def judge(
    call: Call, context: Context, policies: Policies, store: Store, check: Check | None = None
) -> Decision:
    """With `check`, only that one of the four is run."""
    told: list[str] = []
    away, started = store.is_away(context.now), None
    try:
        in_force = policies.load(context)
        evidence = gather_evidence(call, in_force, store.noted(call))
        started = store.head_start(call, "" if check else tree_to_save(evidence), context.env)
        decision = decide(match(call, in_force, evidence, check), store, away, started)
        told = [
            *decision.notices,
            *decision.on_trial(),
            *filter(store.is_news, notices(in_force.policy)),
        ]
    except Exception as error:
        decision = replace(failure(error, call.mode), call=call, secrets=Secrets(context))
        decision = _queue_if(away, decision)
        if decision.verdict != DENY and not check:
            decision = replace(decision, writes=Writes(mask_output=True))
            told = store.await_run(call, mask=True, made=())
    finally:
        if started:
            started.end()
    context.deadline.restart()  # logging masks the call's text, even if time ran out on it
    line = log_line(call, decision, decision.secrets or Secrets(context), context, check)
    if decision.verdict == ASK and not call.mode.can_ask:
        line["outcome"] = "refused"
    elif not check and _await_outcome(call, decision, store):
        line["awaited"] = True
    told += store.record(line, context.now)
    return replace(decision, notices=[decision.hide(notice) for notice in told])


def refuse_prompt(call: Call, context: Context, policies: Policies, store: Store) -> str:
    """While the user is away, queues the call and returns the reason for the model."""
    if not store.is_away(context.now):
        return ""
    try:
        from .state.queueing import allows_for, queued_line

        matches = find_matches(call, policies.load(context), store)
        effects = matches.evidence.effects
        text = summary(call, effects.secrets, effects)
        line = queued_line(store.folder, call, context.project.root, text, context.now)
        line["allows"] = allows_for(matches, text)
    except Exception:  # it must still not wait
        line = later_entry(call, context.project.root, "", PASS, [])
        line["outcome"] = "queued"
    store.record(line, context.now)
    return QUEUED


def _await_outcome(call: Call, decision: Decision, store: Store) -> bool:
    """Only an ask is worth starting the hook again for nothing but its outcome."""
    if not decision.writes.mask_output and not decision.writes.changes.made:
        if decision.verdict != ASK or not call.id:
            return False
        store.await_run(call, mask=False, made=())
    return store.is_awaited(call)


def _queue_if(away: bool, decision: Decision) -> Decision:
    if away and decision.verdict == ASK:
        writes = Writes(stopped_by=decision.writes.stopped_by)
        return replace(decision, verdict=DENY, queued=True, writes=writes)
    return decision


def find_matches(
    call: Call, in_force: InForce, store: Store, check: Check | None = None
) -> Matches:
    """Raises BadPayload."""
    return match(call, in_force, gather_evidence(call, in_force, store.noted(call)), check)


def decide(
    matches: Matches, store: Store, away: bool = False, started: Repository | None = None
) -> Decision:
    with Transaction(store, matches, started) as stored:
        decision = _queue_if(away, conclude(matches, stored))
        while not stored.commit(decision.writes):
            decision = _queue_if(away, conclude(matches, stored))
    return replace(decision, saved=tuple(stored.references), notices=stored.notices)


def failure(error: Exception, mode: Mode | None = None) -> Decision:
    """What cannot be read is denied. What cannot be judged asks, if an ask is sure to be seen."""
    if isinstance(error, BadPayload):
        return Decision(DENY, (Finding(DENY, "bad-payload", detail=str(error)),), [])
    if isinstance(error, LimitError):
        finding = cannot_judge(str(error))
    else:
        finding = Finding(ASK, "internal-error", detail=f"{error!r:.200}")
    return Decision(DENY if mode and mode.loses_asks else ASK, (finding,), [])


def notices(policy: Policy) -> list[str]:
    found = [f"permhooks: {warning}" for warning in policy.warnings]
    if policy.untrusted:
        ignored = "; ".join(policy.untrusted)
        found.append(
            f"permhooks: this project is not trusted, so it can only tighten. Ignored: {ignored}. "
            "Read those files, then run `permhooks trust`."
        )
    return found
