"""One call, start to finish: load the rules, decide, log, and never raise."""

from __future__ import annotations

from ..rules.model import ASK, DENY
from .call import BadPayload
from .decision import Decision, Finding, cannot_judge
from .engine import decide
from .limits import LimitError
from .settlement import LOSE_ASKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import Policy
    from .call import Call
    from .facts import Facts
    from .policy import Policies
    from .state.memory import Memory


def judge(
    call: Call, facts: Facts, policies: Policies, memory: Memory, check: str = ""
) -> Decision:
    try:
        policy, catalog = policies.load(facts)
        decision = decide(call, policy, catalog, facts, memory, check)
        decision.notices += [notice for notice in notices(policy) if memory.is_news(notice)]
    except Exception as error:
        decision = failure(error, call.mode)
    decision.notices += memory.record(call, decision, facts, check)
    return decision


def failure(error: Exception, mode: str = "") -> Decision:
    """What cannot be read is denied. What cannot be judged asks, if an ask is sure to be seen."""
    if isinstance(error, BadPayload):
        return Decision(
            DENY,
            [Finding(DENY, "", f"permhooks cannot read this call: {error}.", id="bad-payload")],
        )
    if isinstance(error, LimitError):
        finding, mode = cannot_judge(str(error)), mode or error.mode
    else:
        advice = f"permhooks failed on this call, which is a bug in it: {error!r:.200}."
        finding = Finding(ASK, "", advice, id="internal-error")
    return Decision(DENY if mode in LOSE_ASKS else ASK, [finding])


def notices(policy: Policy) -> list[str]:
    found = [f"permhooks: {warning}" for warning in policy.warnings]
    if policy.untrusted:
        ignored = "; ".join(policy.untrusted)
        found.append(
            f"permhooks: this project is not trusted, so it can only tighten. Ignored: {ignored}. "
            "Read those files, then run `permhooks trust`."
        )
    return found
