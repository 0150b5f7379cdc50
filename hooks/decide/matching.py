"""Which rules match which effects of one call.

What stops a call is read as widely as it can be: a deny or ask rule, and an allow's `except`. What
loosens is read as narrowly: an allow, a `lift`, and the `except` of a deny or ask.
"""

from __future__ import annotations

from ...rules.model import ALLOW, ASK, BUILT_IN, NATIVE, Rule
from ...rules.record import Record, unpack
from ..checks.path_guard import PathGuard
from ..effects.model import OnPath, Run, ToolUse, Unknown
from ..facts.flows import is_handed_on, may_be_handed_on
from ..facts.proof import is_proven
from ..facts.table import FACTS
from .conditions import Conditions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Literal

    from ...rules.fact_names import Fact
    from ...rules.model import Layer, Policy, Selector, Subject
    from ..clients.call import Call
    from ..effects.model import Effect
    from ..facts.evidence import Evidence
    from .native_allows import NativeAllows


class Hit(Record):
    """How a deny or ask rule meets an effect. One that is "excused" was lifted, or is another's."""

    effect: Effect
    how: Literal["sure", "perhaps", "excused"]


class Matcher:
    """`suspects` are the effects that some deny or ask rule may match. No allow covers them."""

    def __init__(
        self,
        call: Call,
        evidence: Evidence,
        policy: Policy,
        rules: Sequence[Rule],
        suspects: frozenset[Effect] = frozenset(),
    ) -> None:
        self.call, self.evidence, self.policy = call, evidence, policy
        self.rules, self.suspects = rules, suspects
        self.allows = [rule for rule in rules if rule.verdict == ALLOW]
        self.allows.sort(key=lambda rule: rule.layer == NATIVE)
        self._native: NativeAllows | None = None
        self.paths = PathGuard(evidence)
        self.wide, self.narrow = Conditions(call, evidence, False), Conditions(call, evidence, True)
        self.by_subject: dict[Subject, list[Effect]] = {}
        for effect in evidence.effects.all:
            self.by_subject.setdefault(effect.subject, []).append(effect)

    def suspecting(self, suspects: frozenset[Effect]) -> Matcher:
        if suspects == self.suspects:
            return self
        return Matcher(self.call, self.evidence, self.policy, self.rules, suspects)

    def hits(self, rule: Rule) -> Iterator[Hit]:
        """Of a deny or ask rule."""
        for selector in rule.selectors:
            for effect in self.by_subject.get(selector.subject, ()):
                if rule.layer == NATIVE and selector.subject != "tool":
                    yield from self._native_hits(rule, selector, effect)
                else:
                    yield from self._hits(rule, selector, effect)

    def _native_hits(self, rule: Rule, selector: Selector, effect: Effect) -> Iterator[Hit]:
        from .native_stops import stops

        self.evidence.context.deadline.left()
        for hit, is_sure in stops(self.evidence, rule, selector, effect):
            yield Hit(hit, "sure") if is_sure else Hit(effect, "perhaps")

    def _hits(self, rule: Rule, selector: Selector, effect: Effect) -> Iterator[Hit]:
        for hit in self._widely(selector, effect, rule):
            if self._is_excepted(rule, hit):
                continue
            holds = not selector.path or self._has_facts(selector, hit, rule)
            if self._is_lifted(rule, hit) or self._is_anothers(rule, hit):
                if holds:
                    yield Hit(hit, "excused")
            elif holds and not (isinstance(hit, OnPath) and hit.unsure):
                yield Hit(hit, "sure")
            elif holds or "exposed" in selector.fact:
                yield Hit(effect, "perhaps")

    def _is_anothers(self, rule: Rule, effect: Effect) -> bool:
        others = [unpack(Rule, packed) for packed in rule.in_front]
        return any(
            hit.how == "sure"
            for other in others
            for selector in other.selectors
            if selector.subject == effect.subject
            for hit in self._hits(other, selector, effect)
        )

    def is_suspect(self, effect: Effect) -> bool:
        whole = (effect.whole if isinstance(effect, OnPath) else None) or effect
        return whole in self.suspects or whole in self.evidence.too_large

    def covers(self, rule: Rule, effect: Effect) -> bool:
        """Whether an allow rule approves this effect."""
        certain = effect.known and not isinstance(effect, Unknown)
        certain = certain and (not effect.command or effect.command.certain)
        if not (certain or effect.indirect):
            return False
        selects = self._selects_natively if rule.layer == NATIVE else self._selects
        return selects(rule, effect) and not self.is_suspect(effect)

    def _selects_natively(self, allow: Rule, effect: Effect) -> bool:
        from .native_allows import NativeAllows

        native = self._native = self._native or NativeAllows(self.evidence, self.allows)
        if not native.is_loaded(allow):
            return False
        if allow.selectors[0].path:
            return native.covers_path(allow, effect)
        return self._selects(allow, effect) and native.agrees(allow.selectors[0], effect)

    def allow_for(self, effect: Effect) -> Rule | None:
        return next((rule for rule in self.allows if self.covers(rule, effect)), None)

    def needs_allow(self, effect: Effect) -> bool:
        return not is_proven(self.evidence, effect) or self.is_suspect(effect)

    def _widely(self, selector: Selector, effect: Effect, rule: Rule) -> Iterator[Effect]:
        """The effect, or each place in it, that the selector matches, but for a path's facts."""
        if not self.wide.of_effect(selector, effect):
            return
        self.evidence.context.deadline.left()
        if isinstance(effect, OnPath) and not self._is_touch(selector, effect, rule):
            return
        if not _narrows(selector) and not self._has_facts(selector, effect, rule):
            return
        if len(selector.fact) == 1 and _cannot_hold(selector.fact[0], effect):
            return
        for hit in self._places(selector, effect, rule):
            if self.wide.of_circumstances(selector, effect):
                yield hit

    def _places(self, selector: Selector, effect: Effect, rule: Rule) -> Iterator[Effect]:
        patterns = [part.path for part in selector.parts if part.path]
        if not patterns and _narrows(selector):
            from ..facts.secret_content import secrets_shown

            yield from secrets_shown(self.evidence, effect)
        elif not patterns:
            yield effect
        elif isinstance(effect, OnPath):
            first, *others = patterns
            for hit in self.paths.hits(first, effect, thorough=rule.layer != BUILT_IN):
                if all(self.paths.covers(other, hit, anywhere=True) for other in others):
                    yield hit

    def _narrowly(self, selector: Selector, effect: Effect, rule: Rule) -> bool:
        """Whether the effect is, or is part of, what the selector speaks of."""
        of_its_command = selector.subject == "run" and effect.command
        if selector.subject not in ("tool", effect.subject) and not of_its_command:
            return False
        if not self.narrow.of_effect(selector, effect):
            return False
        anywhere = rule.verdict != ALLOW
        for patterns in [part.path for part in selector.parts if part.path]:
            if not (isinstance(effect, OnPath) and self.paths.covers(patterns, effect, anywhere)):
                return False
        return self.narrow.of_circumstances(selector, effect) and self._has_facts(
            selector, effect, rule
        )

    def _is_touch(self, selector: Selector, effect: OnPath, rule: Rule) -> bool:
        """Users' paths are on this machine, and a file's name or size is not its content."""
        if effect.remote or effect.how == "peek":
            return effect.how != "peek" and rule.layer == BUILT_IN
        if effect.how == "list":
            return rule.layer != BUILT_IN and self.evidence.disk.is_folder(effect.real)
        names_paths = any(one.path for one in selector.parts)
        return effect.how != "named" or (names_paths and rule.limit is None)

    def _has_facts(self, selector: Selector, effect: Effect, rule: Rule) -> bool:
        return not selector.fact or any(
            self._holds(one, selector, effect, rule) for one in selector.fact
        )

    def _holds(self, fact: Fact, selector: Selector, effect: Effect, rule: Rule) -> bool:
        if fact == "read-only":
            return self._is_covered(effect, None)
        if fact == "covered":
            return self._is_covered(effect, rule.layer)
        if fact == "handed-on":

            def is_protected(path: str) -> bool:
                return any(self.paths.matches(pattern, path) for pattern in selector.path)

            return is_handed_on(self.evidence, effect, is_protected)
        if fact == "guard" and rule.verdict == ASK:
            from ..facts.own_files import edits_hooks

            return FACTS[fact](self.evidence, effect) or edits_hooks(self.evidence, effect)
        return FACTS[fact](self.evidence, effect)

    def _is_covered(self, effect: Effect, layer: Layer | None) -> bool:
        """By proof, or by an allow of this layer: another's would loosen what it may not."""
        allows = [rule for rule in self.allows if rule.layer == layer]
        parts = self.evidence.effects.all if isinstance(effect, ToolUse) else [effect]
        return all(
            is_proven(self.evidence, part) or any(self.covers(rule, part) for rule in allows)
            for part in parts
        )

    def _parts(self, effect: Effect, subject: Subject) -> list[Effect]:
        """What a selector must take in to pass over this effect: itself, or its finer effects."""
        if subject in ("tool", effect.subject) or not isinstance(effect, ToolUse | Run):
            return [effect]
        parts = [one for one in self.by_subject.get(subject, ()) if not _is_passing_mention(one)]
        if isinstance(effect, Run):
            return [one for one in parts if one.command is effect.command]
        unknown = self.by_subject.get("unknown", ())
        unseen = [one for one in unknown if isinstance(one, Unknown) and one.how != "doubt"]
        return [
            *(one for one in parts if not (one.command and one.command.is_mere_syntax())),
            *unseen,
        ]

    def _is_excepted(self, rule: Rule, effect: Effect) -> bool:
        for selector in rule.exceptions:
            parts = self._parts(effect, selector.subject)
            if parts and all(self._narrowly(selector, part, rule) for part in parts):
                return True
        return False

    def _is_lifted(self, rule: Rule, effect: Effect) -> bool:
        for lifter in map(self.policy.rule, rule.lifted_by):
            parts = self._parts(effect, lifter.selectors[0].subject)
            if parts and all(self._selects(lifter, part) for part in parts):
                return True
        return False

    def _selects(self, allow: Rule, effect: Effect) -> bool:
        return any(self._narrowly(one, effect, allow) for one in allow.selectors) and not any(
            self._has_facts(one, hit, allow)
            for one in allow.exceptions
            if one.subject in ("tool", "run", effect.subject)
            for hit in self._widely(one, effect, allow)
        )


def _is_passing_mention(effect: Effect) -> bool:
    return isinstance(effect, OnPath) and effect.how in ("peek", "named")


def _cannot_hold(fact: Fact, effect: Effect) -> bool:
    """For any path that the effect touches, which spares looking through a folder."""
    if fact == "handed-on":
        return not may_be_handed_on(effect)
    return fact == "named" and not (isinstance(effect, OnPath) and effect.how == "named")


def _narrows(selector: Selector) -> bool:
    """Whether it picks out files in a folder, by their names or by their content."""
    return bool(selector.path) or (selector.fact == ("secret-content",) and not selector.also)
