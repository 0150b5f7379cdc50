"""An answer, and what led to it."""

from __future__ import annotations

from ...rules.model import ALLOW, ASK, DENY, NATIVE
from ...rules.record import Record
from ..clients.client import Reply
from ..effects.model import OnPath, Secret
from .stored import Writes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Rule, Verdict
    from ..clients.call import Call
    from ..effects.model import Effect, Effects
    from ..secrets.around import Secrets
    from .findings import Finding

_MOST_FINDINGS = 3
_OPENINGS = {DENY: "permhooks denied this call.", ASK: "permhooks needs the user's approval."}
_AWAY = "The user is away, and this call needs their approval, so it was not run."
_CARRY_ON = (
    "It is queued for them to review. Do not try it again or look for a way around it. Carry on "
    "with other work, and say at the end what is left undone."
)
QUEUED = f"permhooks: {_AWAY} {_CARRY_ON}"


class Decision(Record):
    """`verdict` is "allow", "ask", "deny" or "pass"; `reason` is written for the model."""

    verdict: Verdict
    findings: tuple[Finding, ...]  # those that decided first
    notices: list[str]  # for the user, and not for the model
    call: Call | None = None
    found: Effects | None = None
    warnings: tuple[Finding, ...] = ()  # of rules on trial
    remarks: tuple[str, ...] = ()  # added to the reason
    writes: Writes = Writes()
    secrets: Secrets | None = None
    saved: tuple[str, ...] = ()  # references for `permhooks undo`
    queued: bool = False  # a deny in the place of an ask, since the user is away

    @property
    def deciding(self) -> list[Finding]:
        """Asks decide a deny where the client would lose them."""
        return [one for one in self.findings if one.verdict == self.verdict] or list(self.findings)

    @property
    def rules(self) -> list[Rule]:
        """The rules that matched, those that decided first."""
        return list(dict.fromkeys(finding.rule for finding in self.findings if finding.rule))

    @property
    def effects(self) -> list[str]:
        """What the call would do, in words."""
        from .messages import describe

        if not (found := self.found):
            return []
        return list(
            dict.fromkeys(describe(one, found) for one in found.all if is_worth_telling(one))
        )

    @property
    def reason(self) -> str:
        if self.verdict == ALLOW:
            cited = ", ".join(f"{rule.id} ({rule.source})" for rule in self.rules[:_MOST_FINDINGS])
            cited = self.hide(cited) if any(rule.layer == NATIVE for rule in self.rules) else cited
            return (
                f"permhooks: allowed by {cited}"
                if cited
                else "permhooks: read-only work in the project"
            )
        if self.verdict not in _OPENINGS:
            return ""
        from .messages import printable

        causes = map(self._explained, self.deciding[:_MOST_FINDINGS])
        if self.queued:
            sentences = [f"permhooks: {_AWAY}", *causes, _CARRY_ON]
        else:
            sentences = [_OPENINGS[self.verdict], *causes, *self.remarks]
        return printable(self.hide(" ".join(sentences)))

    def what(self, finding: Finding) -> str:
        """Completes "It would ...", if the finding is about an effect."""
        from .messages import describe

        return describe(finding.effect, self.found) if finding.effect and self.found else ""

    def hide(self, text: str) -> str:
        return self.secrets.detector.mask(text) if self.secrets else text

    def on_trial(self) -> list[str]:
        return [
            f"permhooks: a rule on trial matches this call. {self._explained(one)}"
            for one in self.warnings
        ]

    def _explained(self, finding: Finding) -> str:
        from .messages import advice_for

        what, rule = self.what(finding), finding.rule
        cited = f"[rule {rule.id}, {rule.source}]" if rule else f"[{finding.id}]"
        text = f"{advice_for(finding)} {cited}"
        return f"It would {what}. {text}" if what else text

    def reply(self) -> Reply:
        if not self.notices:
            return Reply(self.verdict, self.reason)
        from .messages import printable

        return Reply(self.verdict, self.reason, tuple(map(printable, self.notices)))

    def __repr__(self) -> str:
        return f"<Decision {self.verdict}: {self.reason}>"


def is_worth_telling(effect: Effect) -> bool:
    if isinstance(effect, OnPath):
        return effect.how != "peek" and not (effect.how == "named" and effect.missing)
    return not isinstance(effect, Secret) or bool(effect.reaches)
