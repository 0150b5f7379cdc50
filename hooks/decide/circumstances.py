"""The keys of a selector that speak of the call as a whole, and of when and where it is made."""

from __future__ import annotations

from ...rules.files import is_within
from ...rules.patterns import any_glob
from ..effects.model import OnPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...rules.model import Condition, Selector
    from ..clients.call import Call
    from ..effects.model import Effect
    from ..facts.evidence import Evidence


class Circumstances:
    """`narrowly` is for what loosens."""

    def __init__(self, call: Call, evidence: Evidence, narrowly: bool) -> None:
        self.call, self.evidence, self.narrowly = call, evidence, narrowly
        self.context, self.effects = evidence.context, evidence.effects

    def mode(self, selector: Selector, effect: Effect) -> bool:
        return self.call.mode.name in selector.mode

    def agent(self, selector: Selector, effect: Effect) -> bool:
        return bool(self.call.agent) and any_glob(selector.agent, self.call.agent)

    def client(self, selector: Selector, effect: Effect) -> bool:
        return self.context.client.name in selector.client

    def folder(self, selector: Selector, effect: Effect) -> bool:
        place = effect.command.cwd if effect.command else self.call.cwd
        if isinstance(effect, OnPath):
            place = effect.real
        return place[:1] == "/" and is_within(self.context.disk.real(place), selector.folder)

    def env(self, selector: Selector, effect: Effect) -> bool:
        return all(self._has_value(".".join(one.names), one.globs, effect) for one in selector.env)

    def _has_value(self, name: str, globs: tuple[str, ...], effect: Effect) -> bool:
        """What the call sets can make a rule stop it, and can never make one let it through."""
        env = self.context.env
        in_hook = name in env and any_glob(globs, env[name])
        if not self.effects.text:
            return in_hook
        from .target_matching import values_set

        in_call = [any_glob(globs, value) for value in values_set(name, effect, self.evidence)]
        return in_hook and all(in_call) if self.narrowly else in_hook or any(in_call)

    def target(self, selector: Selector, effect: Effect) -> bool:
        from .target_matching import acts_only_on, may_act_on

        test = acts_only_on if self.narrowly else may_act_on
        return test(selector.target, effect, self.evidence)

    def input(self, selector: Selector, effect: Effect) -> bool:
        return all(
            any(any_glob(one.globs, text) for text in _texts(self.call.field(*one.names)))
            for one in selector.input
        )

    def regex(self, selector: Selector, effect: Effect) -> bool:
        text, search = self.effects.text, self.context.regexes.search
        lower = text.lower()
        return bool(text) and any(
            one.hint in lower and search(one.text, text) for one in selector.regex
        )

    def branch(self, selector: Selector, effect: Effect) -> bool:
        name = self._branch_of(effect)
        return bool(name) and any_glob(selector.branch, name)

    def during(self, selector: Selector, effect: Effect) -> bool:
        from ..checks.time_window import is_during

        return is_during(selector, self.context.now)

    def _branch_of(self, effect: Effect) -> str:
        """That of the work tree which the effect is in."""
        command, project = effect.command, self.context.project
        if command and command.branch:
            return command.branch
        folder = command.cwd if command else self.call.cwd
        if isinstance(effect, OnPath) and project.contains(effect.real):
            folder = effect.real
        return self.context.branch(folder if folder[:1] == "/" else project.start)


OF_CIRCUMSTANCES: dict[Condition, Callable[[Circumstances, Selector, Effect], bool]] = {
    "mode": Circumstances.mode,
    "agent": Circumstances.agent,
    "client": Circumstances.client,
    "folder": Circumstances.folder,
    "env": Circumstances.env,
    "target": Circumstances.target,
    "input": Circumstances.input,
    "regex": Circumstances.regex,
    "branch": Circumstances.branch,
    "during": Circumstances.during,
}


def _texts(value: object) -> list[str]:
    """An input field as text to match; a list matches if any item does."""
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if value is None or isinstance(value, dict):
        return []
    return [value if isinstance(value, str) else str(value).lower()]
