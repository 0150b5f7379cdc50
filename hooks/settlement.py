"""From the rules that matched to a verdict, with what is remembered: grants, approvals, budgets."""

from __future__ import annotations

from ..rules.model import ASK, DENY, NATIVE, PASS, SYSTEM
from .decision import Decision
from .effects.model import READ, WRITE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import Fields, Rule
    from .call import Call
    from .decision import Finding
    from .effects.analysis import Analysis
    from .effects.model import Effect
    from .state.memory import Memory

LOSE_ASKS = ("bypassPermissions", "auto", "plan")  # modes, on the client's own protected paths
_STOP_TRYING = "This same call was denied before. Stop trying it, and ask the user how to go on."


def is_on_protected_path(analysis: Analysis) -> bool:
    """Whether the call changes a file that Claude Code itself keeps watch over."""
    for effect in analysis.effects:
        changes = effect.subject == "path" and effect.kind != READ and not effect.remote
        if changes and not analysis.facts.project.is_agents_own(effect.real):
            for path in (effect.target, effect.real):
                names = path.rpartition("/.claude/worktrees/")[2].lower().split("/")
                if not {*names}.isdisjoint(analysis.catalog.files["client-protected"]):
                    return True
    return False


class Settlement:
    def __init__(
        self, call: Call, analysis: Analysis, memory: Memory, findings: list[Finding]
    ) -> None:
        self.call, self.analysis, self.memory, self.findings = call, analysis, memory, findings
        self.grants: dict[Rule, Fields] = {}
        self.excused: set[Rule] = set()
        self.waived: list[Finding] = []

    def settle(self, budgets: dict[Rule, list[Effect]]) -> Decision:
        budgets = {rule: hits for rule, hits in budgets.items() if hits or rule.count == "repeats"}
        charges: list[Fields] = []
        if self.findings or budgets:
            self._excuse([*(finding.rule for finding in self.findings if finding.rule), *budgets])
        if budgets and self._verdict() != DENY:
            from .state.spending import spend

            over, charges = spend(self, budgets)
            self._add(over)
        if self._verdict() != DENY:
            self._use_grants()
        return self._conclude(charges)

    def _excuse(self, rules: list[Rule]) -> None:
        grantable = [rule for rule in rules if rule.layer not in (SYSTEM, NATIVE)]
        self.grants = self.memory.grants(grantable, self.analysis.facts)
        self.excused = {
            *self.grants,
            *(rule for rule in rules if rule.verdict == ASK and self._was_approved(rule.key)),
        }
        found, self.findings = self.findings, []
        self._add(found)

    def _was_approved(self, key: str) -> bool:
        return self.memory.has_noted(self.call, "approved", key)

    def _add(self, findings: list[Finding]) -> None:
        for finding in findings:
            unmatched = finding.id == "unmatched" and finding.verdict == ASK
            waived = finding.rule in self.excused or (
                unmatched and self._was_approved(self.call.fingerprint())
            )
            (self.waived if waived else self.findings).append(finding)

    def _use_grants(self) -> None:
        for finding in self.waived:
            grant = self.grants.get(finding.rule) if finding.rule else None
            if grant and not self.memory.use_grant(grant):
                self.findings.append(finding)

    def _verdict(self) -> str:
        if not self.findings:
            return PASS
        if any(finding.verdict == DENY for finding in self.findings):
            return DENY
        unseen = any(finding.id == "limit" for finding in self.findings)
        lost = self.call.mode in LOSE_ASKS and (unseen or is_on_protected_path(self.analysis))
        return DENY if lost else ASK

    def _conclude(self, charges: list[Fields]) -> Decision:
        call, memory = self.call, self.memory
        decision = Decision(self._verdict(), self.findings, self.analysis)
        if decision.verdict == PASS:
            made = [
                e.real for e in self.analysis.effects if e.kind == WRITE and e.fresh and e.known
            ]
            memory.note(call, "made", made)
        elif decision.verdict == ASK:
            memory.await_approval(
                call, charges, [rule.key for rule in decision.rules if rule.remember]
            )
        else:
            if all(finding.verdict == ASK for finding in self.findings):
                skipped = (
                    f"Claude Code could skip the question in {call.mode} mode, so it is denied."
                )
                decision.remarks.append(f"{skipped} Ask the user.")
            if memory.is_repeated_denial(call):
                decision.remarks.append(_STOP_TRYING)
        return decision
