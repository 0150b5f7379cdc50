"""Checking rules against their own examples, counterexamples and [[test]] tables."""

from __future__ import annotations

import copy
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from ..rules.model import ALLOW, ASK, BUILT_IN, DENY, NATIVE
from .call import BadPayload
from .checks.time_window import zone
from .effects.tools import analyse
from .engine import decide
from .facts import Facts
from .matching import Matcher
from .spelling import read_call
from .state.scratch import ScratchMemory

if TYPE_CHECKING:
    from ..rules.model import Fields, Rule, Selector
    from .decision import Decision
    from .policy import Policies

_CIRCUMSTANCES = ("during", "branch", "env", "mode", "agent")


class Report(NamedTuple):
    rules: int
    passed: int
    failures: list[str]
    warnings: list[str]


def run_tests(policies: Policies, facts: Facts) -> Report:
    tester = Tester(policies, facts)
    policy = tester.policy
    # The examples of what ships with permhooks assume files of their own.
    own = [
        r
        for r in policy.rules()
        if r.layer not in (BUILT_IN, NATIVE) and not r.file.startswith("permhooks/")
    ]
    if policy.errors:
        return Report(len(own), 0, policy.errors, policy.warnings)
    results = [result for rule in own for result in tester.try_examples(rule)]
    results += map(tester.try_test, policy.tests)
    warnings = [warning for rule in own for warning in tester.never_wins(rule)]
    return Report(
        len(own), results.count(None), list(filter(None, results)), policy.warnings + warnings
    )


class Tester:
    """Each trial gives None if it passes, and else what is wrong."""

    def __init__(self, policies: Policies, facts: Facts) -> None:
        self.facts = facts
        self.policy, self.catalog = policies.load(facts)
        self.tools = self.policy.tools | self.catalog.tools

    def try_examples(self, rule: Rule) -> list[str | None]:
        results = []
        for wanted, texts in ((True, rule.examples), (False, rule.counterexamples)):
            for text in texts:
                try:
                    fault = "does not match its example" if wanted else "matches its counterexample"
                    fault = "" if self.matches(rule, text) == wanted else fault
                except BadPayload as error:
                    fault = f"has an example that cannot be read ({error})"
                results.append(f"{rule.source}: {rule.id} {fault}: {text}" if fault else None)
        return results

    def matches(self, rule: Rule, text: str) -> bool:
        """An example is about the call alone, so that it holds at any hour and on any branch."""
        self.facts.move_to(self.facts.now)
        call = read_call(text, self.tools)
        matcher = Matcher(
            call, analyse(call, self.facts, self.catalog, self.policy.tools), self.policy
        )
        rule = copy.copy(rule)
        rule.selectors = [_timeless(selector) for selector in rule.selectors]
        rule.exceptions = [one for one in rule.exceptions if not _has_circumstances(one)]
        rule.lifted_by = ()
        if rule.verdict != ALLOW:
            return next(matcher.hits(rule), None) is not None
        effects = matcher.analysis.effects
        covered = [matcher.covers(rule, effect) for effect in effects]
        return any(covered) and all(
            c or matcher.is_proven(e) for c, e in zip(covered, effects, strict=True)
        )

    def try_test(self, test: Fields) -> str | None:
        where = f"{test['file']}:{test['line']}"
        try:
            decision = self.decide(test)
        except BadPayload as error:
            return f"{where}: cannot read the call {test['call']}: {error}"
        if decision.verdict == test["expect"]:
            return None
        by = (
            f" (by {', '.join(finding.id for finding in decision.findings)})"
            if decision.findings
            else ""
        )
        return f"{where}: expected {test['expect']}, got {decision.verdict}{by}: {test['call']}"

    def decide(self, test: Fields) -> Decision:
        now = self.facts.now
        if "at" in test:
            moment = datetime.fromisoformat(test["at"])
            now = moment.replace(tzinfo=moment.tzinfo or zone(test["timezone"])).timestamp()
        # Only the test's own variables, so that it gives the same here and in CI.
        env = {name: self.facts.env[name] for name in ("HOME", "PATH") if name in self.facts.env}
        facts = Facts(self.facts.project.root, env | test.get("env", {}), now, test.get("branch"))
        facts.project.add_folders(self.policy.folders)
        payload = {
            "session_id": "test",
            "permission_mode": test.get("mode"),
            "agent_type": test.get("agent"),
        }
        with ScratchMemory() as memory:
            for text in (*test.get("after", ()), test["call"]):
                facts.move_to(now)
                decision = decide(
                    read_call(text, self.tools, **payload), self.policy, self.catalog, facts, memory
                )
        return decision

    def never_wins(self, rule: Rule) -> list[str]:
        warnings = []
        for calls in rule.samples:
            blockers = [self._always_stopped_by(text) for text in calls]
            if all(blockers) and (blocker := blockers[0]):
                warnings.append(
                    f"{rule.source}: {rule.id} can never win for {calls[0]}: {blocker.id} "
                    f"({blocker.source}) stops it. "
                    f'To set that aside here, add lift = ["{blocker.id}"]'
                )
        return warnings

    def _always_stopped_by(self, text: str) -> Rule | None:
        try:
            decision = self.decide({"call": text})
        except BadPayload:
            return None
        for rule in decision.rules if decision.verdict in (ASK, DENY) else ():
            timed = any(map(_has_circumstances, rule.selectors + rule.exceptions))
            if (
                not timed
                and rule.limit is None
                and not rule.lifted_by
                and rule.id != "files.unsaved"
            ):
                return rule
        return None


def _has_circumstances(selector: Selector) -> bool:
    return any(getattr(selector, key) for key in _CIRCUMSTANCES)


def _timeless(selector: Selector) -> Selector:
    selector = copy.copy(selector)
    selector.__dict__.update(
        dict.fromkeys(_CIRCUMSTANCES, ()), parts=(selector, *selector.parts[1:])
    )
    return selector
