"""An answer, and what led to it."""

from __future__ import annotations

from ..rules.model import ALLOW, ASK, DENY, PASS
from .effects.model import SECRET
from .wording import describe, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import Rule
    from .call import Call
    from .effects.analysis import Analysis
    from .effects.model import Effect

_MOST_FINDINGS = 3


class Finding:
    """One cause of an answer: a rule that matched, or something that kept us from judging."""

    effect: Effect | None = None

    def __init__(
        self, verdict: str, what: str, advice: str, rule: Rule | None = None, id: str = ""
    ) -> None:
        self.verdict, self.what, self.advice, self.rule = verdict, what, advice, rule
        self.id = rule.id if rule else id
        self.source = rule.source if rule else ""

    def __str__(self) -> str:
        cited = f"[rule {self.id}, {self.source}]" if self.rule else f"[{self.id}]"
        return " ".join(filter(None, (self.what and f"It would {self.what}.", self.advice, cited)))


class Decision:
    """`verdict` is "allow", "ask", "deny" or "pass"; `reason` is written for the model."""

    call: Call | None = None

    def __init__(
        self, verdict: str, findings: list[Finding], analysis: Analysis | None = None
    ) -> None:
        self.verdict, self.analysis = verdict, analysis
        self.findings = sorted(findings, key=lambda finding: finding.verdict != verdict)
        self.notices: list[str] = []  # for the user, and not for the model
        self.remarks: list[str] = []  # added to the reason

    @property
    def deciding(self) -> list[Finding]:
        """Asks decide a deny where the client would lose them."""
        return [one for one in self.findings if one.verdict == self.verdict] or self.findings

    @property
    def rules(self) -> list[Rule]:
        """The rules that matched, those that decided first."""
        return list(dict.fromkeys(finding.rule for finding in self.findings if finding.rule))

    @property
    def effects(self) -> list[str]:
        """What the call would do, in words."""
        analysis = self.analysis
        if not analysis:
            return []
        told = (e for e in analysis.effects if e.how != "peek" and (e.kind != SECRET or e.reaches))
        return list(
            dict.fromkeys(describe(e, analysis) for e in told if not (e.how == "named" and e.fresh))
        )

    @property
    def reason(self) -> str:
        if self.verdict == ALLOW:
            cited = ", ".join(f"{rule.id} ({rule.source})" for rule in self.rules[:_MOST_FINDINGS])
            return (
                f"permhooks: allowed by {cited}"
                if cited
                else "permhooks: read-only work in the project"
            )
        if self.verdict not in (ASK, DENY):
            return ""
        opening = (
            "permhooks denied this call."
            if self.verdict == DENY
            else "permhooks needs the user's approval."
        )
        return printable(
            " ".join([opening, *map(str, self.deciding[:_MOST_FINDINGS]), *self.remarks])
        )

    def as_hook_output(self) -> dict[str, object]:
        """As a PreToolUse hook answers. It is empty if there is nothing to say."""
        answer: dict[str, object] = {}
        if self.verdict != PASS:
            answer["hookSpecificOutput"] = {
                "hookEventName": "PreToolUse",
                "permissionDecision": self.verdict,
                "permissionDecisionReason": self.reason,
            }
        if self.notices:
            answer["systemMessage"] = "\n".join(map(printable, self.notices))
        return answer

    def __repr__(self) -> str:
        return f"<Decision {self.verdict}: {self.reason}>"


def cannot_judge(cause: str) -> Finding:
    advice = f"permhooks cannot judge this call: {cause}. Try it in smaller steps."
    return Finding(ASK, "", advice, id="limit")
