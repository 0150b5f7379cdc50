"""Which rules match which effects of one call."""

from __future__ import annotations

import re

from ..rules.model import ALLOW, BUILT_IN, NATIVE
from ..rules.patterns import any_glob
from .checks.command_blacklist import command_covers, command_matches
from .checks.effect_facts import EffectFacts
from .checks.path_guard import PathGuard
from .effects.model import HOST, READ, RUN, SECRET, TOOL, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..rules.model import Policy, Rule, Selector
    from .call import Call
    from .effects.analysis import Analysis
    from .effects.model import Effect


class Matcher:
    """A rule that stops reads an effect as widely as it can; one that loosens, as narrowly."""

    def __init__(self, call: Call, analysis: Analysis, policy: Policy) -> None:
        self.call, self.analysis, self.policy, self.facts = call, analysis, policy, analysis.facts
        self.paths = PathGuard(analysis)
        self.effect_facts = EffectFacts(self.paths)
        self.by_subject: dict[str, list[Effect]] = {}
        for effect in analysis.effects:
            self.by_subject.setdefault(effect.subject, []).append(effect)
        rules = [policy.rule(number) for number in sorted(self._candidates())]
        self.allows = [rule for rule in rules if rule.verdict == ALLOW]
        # A regex may run away, and what was found before it then still counts.
        self.stops = sorted(
            (r for r in rules if r.verdict != ALLOW), key=lambda r: bool(r.selectors[0].regex)
        )

    def _candidates(self) -> set[int]:
        analysis, hints = self.analysis, self.policy.hints
        keys = {"count:repeats", *(f"tool:{name}" for name in analysis.names)}
        for effect in analysis.effects:
            keys |= {f"kind:{effect.kind}", f"kind:{effect.subject}"}
            if effect.kind == RUN and (command := effect.command):
                for name in {command.name.lower(), command.argv[0].rpartition("/")[2].lower()}:
                    keys |= {
                        name,
                        *(f"{name} {word}".lower() for word in command.operands if len(word) < 60),
                    }
        found = {number for key in keys for number in self.policy.index.get(key, ())}
        paths = self.by_subject.get("path", ())
        texts = {
            "path": "\0".join(effect.target + "\0" + effect.real for effect in paths),
            "host": "\0".join(effect.target for effect in self.by_subject.get(HOST, ())),
            "text": analysis.text,
        }
        for kind, text in texts.items():
            lower, every = text.lower(), kind == "path" and any(effect.within for effect in paths)
            found |= (
                {number for hint, number in hints[kind] if every or hint in lower}
                if text
                else set()
            )
        return found

    def hits(self, rule: Rule) -> Iterator[Effect]:
        """The effects that a deny or ask rule matches. Marks as suspect those that it nearly does."""
        for selector in rule.selectors:
            for effect in self.by_subject.get(selector.subject, ()):
                self.facts.deadline.left()
                for hit in self._matches(selector, effect, rule):
                    if any(
                        self._passes_over(one, hit, rule) for one in rule.exceptions
                    ) or self._is_lifted(rule, hit):
                        continue
                    if self._has_facts(selector, hit, rule) and not (
                        hit.whole and hit.suspect and hit.whole.within
                    ):
                        yield hit
                    elif selector.path and hit.how == "content" and rule.limit is None:
                        effect.suspect = True

    def _matches(self, selector: Selector, effect: Effect, rule: Rule) -> Iterator[Effect]:
        """All keys but `fact`, read widely."""
        keys = [selector, selector.also] if selector.also else [selector]
        if not all(self._effect_keys(one, effect, False) for one in keys):
            return
        if selector.fact and not selector.path and not self._has_facts(selector, effect, rule):
            return
        if effect.subject == "path" and not self._is_touch(
            effect, rule, any(one.path for one in keys)
        ):
            return
        if not all(self._call_keys(one, effect) for one in keys):
            return
        first, *others = [one.path for one in keys if one.path] or [()]
        for hit in self.paths.hits(first, effect, rule.layer != BUILT_IN) if first else [effect]:
            if all(self.paths.covers(patterns, hit, anywhere=True) for patterns in others):
                yield hit

    def _is_touch(self, effect: Effect, rule: Rule, names_paths: bool) -> bool:
        """Users' paths are on this machine, and a file's name or size is not its content."""
        if effect.remote:
            return rule.layer == BUILT_IN
        if effect.how in ("list", "peek"):
            return (
                effect.how == "list"
                and self.analysis.disk.is_folder(effect.real)
                and rule.layer != BUILT_IN
            )
        return effect.how != "named" or (names_paths and rule.limit is None)

    def _effect_keys(self, selector: Selector, effect: Effect, strict: bool) -> bool:
        if selector.access and effect.kind not in selector.access:
            return False
        if selector.host and not (effect.kind == HOST and any_glob(selector.host, effect.target)):
            return False
        if selector.tool and not any(any_glob(selector.tool, name) for name in self.analysis.names):
            return False
        if not (selector.command or selector.line):
            return True
        if strict:
            return command_covers(selector, effect.command)
        return effect.command is not None and command_matches(selector, effect.command)

    def _call_keys(self, selector: Selector, effect: Effect) -> bool:
        call, env, text = self.call, self.facts.env, self.analysis.text
        if (selector.mode and call.mode not in selector.mode) or (
            selector.agent and not (call.agent and any_glob(selector.agent, call.agent))
        ):
            return False
        if not all(name in env and any_glob(globs, env[name]) for name, globs in selector.env):
            return False
        if not all(
            any(any_glob(globs, one) for one in _texts(call.field(*path)))
            for path, globs in selector.input
        ):
            return False
        if selector.regex and not (
            text
            and any(
                hint in text.lower() and re.search(regex, text) for regex, hint in selector.regex
            )
        ):
            return False
        if selector.branch and not any_glob(selector.branch, self._branch(effect) or "\0"):
            return False
        if selector.during:
            from .checks.time_window import is_during

            return is_during(selector, self.facts.now)
        return True

    def _branch(self, effect: Effect) -> str:
        command, project = effect.command, self.facts.project
        if command and command.branch:
            return command.branch
        in_project = effect.real[:1] == "/" and project.contains(effect.real)
        folder = effect.real if in_project else command.cwd if command else self.call.cwd
        return self.facts.branch(folder if folder[:1] == "/" else project.start)

    def _has_facts(self, selector: Selector, effect: Effect, rule: Rule) -> bool:
        return not selector.fact or any(
            self._has_fact(fact, selector, effect, rule) for fact in selector.fact
        )

    def _has_fact(self, fact: str, selector: Selector, effect: Effect, rule: Rule) -> bool:
        if fact not in ("read-only", "covered"):
            return self.effect_facts.holds(fact, effect, selector)
        allows = [one for one in self.allows if fact == "covered" and one.layer == rule.layer]
        parts = self.analysis.effects if effect.kind == TOOL else [effect]
        return all(
            self.is_proven(part) or any(self.covers(one, part) for one in allows) for part in parts
        )

    def _includes(self, selector: Selector, effect: Effect, rule: Rule) -> bool:
        """Read narrowly: whether the effect is, or is part of, what the selector speaks of."""
        if selector.subject not in (TOOL, effect.subject) and not (
            selector.subject == RUN and effect.command
        ):
            return False
        anywhere = rule.verdict != ALLOW
        return all(
            self._effect_keys(one, effect, True)
            and (not one.path or self.paths.covers(one.path, effect, anywhere))
            and self._call_keys(one, effect)
            for one in ((selector, selector.also) if selector.also else (selector,))
        ) and self._has_facts(selector, effect, rule)

    def _parts(self, effect: Effect, subject: str) -> list[Effect]:
        """What a selector must include to pass over this effect: itself, or its finer effects."""
        if subject in (TOOL, effect.subject) or effect.subject not in (TOOL, RUN):
            return [effect]
        parts = [
            one for one in self.by_subject.get(subject, ()) if one.how not in ("peek", "named")
        ]
        if effect.kind == RUN:
            return [one for one in parts if one.command is effect.command]
        parts = [
            one
            for one in parts
            if not (one.command and one.command.builtin and one.command.readonly)
        ]
        return parts + [one for one in self.by_subject.get(UNKNOWN, ()) if one.how != "doubt"]

    def _passes_over(self, selector: Selector, effect: Effect, rule: Rule) -> bool:
        parts = self._parts(effect, selector.subject)
        return bool(parts) and all(self._includes(selector, part, rule) for part in parts)

    def _is_lifted(self, rule: Rule, effect: Effect) -> bool:
        for lifter in map(self.policy.rule, rule.lifted_by):
            parts = self._parts(effect, lifter.selectors[0].subject)
            if parts and all(self._selects(lifter, part) for part in parts):
                return True
        return False

    def _selects(self, rule: Rule, effect: Effect) -> bool:
        """Of an allow rule, whose exceptions stop, and so are read widely."""
        return any(self._includes(one, effect, rule) for one in rule.selectors) and not any(
            self._has_facts(one, hit, rule)
            for one in rule.exceptions
            if one.subject in (TOOL, RUN, effect.subject)
            for hit in self._matches(one, effect, rule)
        )

    def covers(self, rule: Rule, effect: Effect) -> bool:
        """Whether an allow rule approves this effect."""
        unknown = (
            effect.kind == UNKNOWN
            or not effect.known
            or (effect.command and not effect.command.certain)
        )
        if (unknown and not effect.indirect) or effect.suspect:
            return False
        if (
            effect.kind == RUN
            and not effect.indirect
            and effect.command
            and not effect.command.trusted
            and not effect.command.parent
        ):
            return False
        if rule.layer == NATIVE and effect.subject == "path" and rule.selectors[0].subject == RUN:
            # Claude Code would still ask before such a command left the project.
            project = self.facts.project
            if not (
                effect.indirect or project.contains(effect.real) or project.is_scratch(effect.real)
            ):
                return False
        return self._selects(rule, effect)

    def is_proven(self, effect: Effect) -> bool:
        """Whether the effect is provably read-only work in the project."""
        command = effect.command
        if effect.kind == TOOL:
            return bool(self.analysis.role)
        if effect.kind == RUN and command:
            return command.readonly and command.trusted and command.certain and not command.foreign
        if effect.kind == SECRET:
            return not effect.reaches and not effect.copies
        if (
            effect.kind != READ
            or effect.remote
            or not effect.known
            or not self.facts.project.contains(effect.real)
        ):
            return False
        if effect.within and effect.within.follows:
            from .checks.contents import stays_inside

            return stays_inside(self.analysis, effect)
        return True


def _texts(value: object) -> list[str]:
    """An input field as text to match; a list matches if any item does."""
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if value is None or isinstance(value, dict):
        return []
    return [value if isinstance(value, str) else str(value).lower()]
