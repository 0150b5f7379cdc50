"""Which rules match which effects of one call.

What stops a call is read as widely as it can be: a deny or ask rule, and an allow's `except`. What
loosens is read as narrowly: an allow, a `lift`, and the `except` of a deny or ask.
"""

from __future__ import annotations

from ..rules.model import ALLOW, BUILT_IN, NATIVE
from ..rules.patterns import any_glob
from .candidates import candidates
from .checks.circumstances import circumstances_hold
from .checks.command_blacklist import command_covers, command_matches
from .checks.effect_facts import EffectFacts
from .checks.path_guard import PathGuard
from .effects.model import HOST, READ, RUN, TOOL, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..rules.model import Policy, Rule, Selector
    from .call import Call
    from .effects.analysis import Analysis
    from .effects.model import Effect


class Matcher:
    def __init__(self, call: Call, analysis: Analysis, policy: Policy) -> None:
        self.call, self.analysis, self.policy, self.facts = call, analysis, policy, analysis.facts
        self.paths = PathGuard(analysis)
        self.effect_facts = EffectFacts(self.paths)
        self.by_subject: dict[str, list[Effect]] = {}
        for effect in analysis.effects:
            self.by_subject.setdefault(effect.subject, []).append(effect)
        rules = candidates(policy, analysis)
        self.allows = [rule for rule in rules if rule.verdict == ALLOW]
        self.stops = [rule for rule in rules if rule.verdict != ALLOW]
        # A regex may run away, and what was found before it then still counts.
        self.stops.sort(key=lambda rule: bool(rule.selectors[0].regex))

    def hits(self, rule: Rule) -> Iterator[Effect]:
        """The effects that a deny or ask rule matches. Marks as suspect those that it may."""
        for selector in rule.selectors:
            effects = self.by_subject.get(selector.subject, ())
            for effect in [e for e in effects if not selector.access or e.kind in selector.access]:
                for hit in self._widely(selector, effect, rule):
                    if self._is_excepted(rule, hit) or self._is_lifted(rule, hit):
                        continue
                    holds = not selector.path or self._has_facts(selector, hit, rule)
                    if holds and not hit.unsure:
                        yield hit
                    elif rule.limit is None and (holds or "exposed" in selector.fact):
                        effect.suspect = True

    def covers(self, rule: Rule, effect: Effect) -> bool:
        """Whether an allow rule approves this effect."""
        certain = (
            effect.kind != UNKNOWN
            and effect.known
            and (not effect.command or effect.command.certain)
        )
        if effect.suspect or not (certain or effect.indirect):
            return False
        if rule.layer == NATIVE and effect.subject == "path" and rule.selectors[0].subject == RUN:
            # Claude Code would still ask before such a command left the project.
            project = self.facts.project
            if not (
                effect.indirect or project.contains(effect.real) or project.is_scratch(effect.real)
            ):
                return False
        return self._selects(rule, effect)

    def allow_for(self, effect: Effect) -> Rule | None:
        return next((rule for rule in self.allows if self.covers(rule, effect)), None)

    def is_proven(self, effect: Effect) -> bool:
        """Whether the effect is provably read-only work in the project."""
        if effect.kind == TOOL:
            return bool(self.analysis.role)
        if effect.kind == RUN and (command := effect.command):
            return command.readonly and command.trusted and command.certain and not command.foreign
        here = effect.known and not effect.remote
        if effect.kind != READ or not here or not self.facts.project.contains(effect.real):
            return False
        if effect.within and effect.within.follows:
            from .checks.contents import stays_inside

            return stays_inside(self.analysis, effect)
        return True

    def _widely(self, selector: Selector, effect: Effect, rule: Rule) -> Iterator[Effect]:
        """The effect, or each place in it, that the selector matches, but for a path's facts."""
        self.facts.deadline.left()
        for one in selector.parts:
            if not self._effect_keys(one, effect, narrowly=False):
                return
        if effect.subject == "path" and not self._is_touch(selector, effect, rule):
            return
        if not selector.path and not self._has_facts(selector, effect, rule):
            return
        if len(selector.fact) == 1 and self.effect_facts.cannot_hold(selector.fact[0], effect):
            return
        patterns = [one.path for one in selector.parts if one.path]
        for hit in (
            self.paths.hits(patterns[0], effect, rule.layer != BUILT_IN) if patterns else [effect]
        ):
            on_all_paths = all(
                self.paths.covers(other, hit, anywhere=True) for other in patterns[1:]
            )
            if on_all_paths and self._circumstances(selector, effect):
                yield hit

    def _narrowly(self, selector: Selector, effect: Effect, rule: Rule) -> bool:
        """Whether the effect is, or is part of, what the selector speaks of."""
        of_its_command = selector.subject == RUN and effect.command
        if selector.subject not in (TOOL, effect.subject) and not of_its_command:
            return False
        for one in selector.parts:
            if not self._effect_keys(one, effect, narrowly=True):
                return False
            if one.path and not self.paths.covers(one.path, effect, anywhere=rule.verdict != ALLOW):
                return False
        return self._circumstances(selector, effect) and self._has_facts(selector, effect, rule)

    def _is_touch(self, selector: Selector, effect: Effect, rule: Rule) -> bool:
        """Users' paths are on this machine, and a file's name or size is not its content."""
        if effect.remote or effect.how == "peek":
            return effect.how != "peek" and rule.layer == BUILT_IN
        if effect.how == "list":
            return rule.layer != BUILT_IN and self.analysis.disk.is_folder(effect.real)
        names_paths = any(one.path for one in selector.parts)
        return effect.how != "named" or (names_paths and rule.limit is None)

    def _effect_keys(self, selector: Selector, effect: Effect, narrowly: bool) -> bool:
        if selector.access and effect.kind not in selector.access:
            return False
        if selector.host and not (effect.kind == HOST and any_glob(selector.host, effect.target)):
            return False
        if selector.tool and not any(any_glob(selector.tool, name) for name in self.analysis.names):
            return False
        if not (selector.command or selector.line):
            return True
        if narrowly:
            return command_covers(selector, effect.command)
        return effect.command is not None and command_matches(selector, effect.command)

    def _circumstances(self, selector: Selector, effect: Effect) -> bool:
        return all(
            circumstances_hold(one, self.call, self.analysis, effect) for one in selector.parts
        )

    def _has_facts(self, selector: Selector, effect: Effect, rule: Rule) -> bool:
        for fact in selector.fact:
            if fact in ("read-only", "covered"):
                holds = self._is_covered(effect, rule.layer if fact == "covered" else None)
            else:
                holds = self.effect_facts.holds(fact, effect, selector)
            if holds:
                return True
        return not selector.fact

    def _is_covered(self, effect: Effect, layer: str | None) -> bool:
        """By proof, or by an allow of this layer: another's would loosen what it may not."""
        allows = [rule for rule in self.allows if rule.layer == layer]
        return all(
            self.is_proven(part) or any(self.covers(rule, part) for rule in allows)
            for part in (self.analysis.effects if effect.kind == TOOL else [effect])
        )

    def _parts(self, effect: Effect, subject: str) -> list[Effect]:
        """What a selector must take in to pass over this effect: itself, or its finer effects."""
        if subject in (TOOL, effect.subject) or effect.subject not in (TOOL, RUN):
            return [effect]
        parts = [
            one for one in self.by_subject.get(subject, ()) if one.how not in ("peek", "named")
        ]
        if effect.kind == RUN:
            return [one for one in parts if one.command is effect.command]
        unseen = [one for one in self.by_subject.get(UNKNOWN, ()) if one.how != "doubt"]
        return [one for one in parts if not (one.command and one.command.is_mere_syntax())] + unseen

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
            if one.subject in (TOOL, RUN, effect.subject)
            for hit in self._widely(one, effect, allow)
        )
