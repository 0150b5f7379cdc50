"""How each key of a selector is tested. A key with no test is an error, and never a match."""

from __future__ import annotations

from ...rules.patterns import any_glob
from ..effects.model import Host, OnPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...rules.model import Condition, Selector
    from ..clients.call import Call
    from ..effects.model import Effect
    from ..facts.evidence import Evidence


class Conditions:
    """`narrowly` is for what loosens."""

    def __init__(self, call: Call, evidence: Evidence, narrowly: bool) -> None:
        self.call, self.evidence, self.narrowly = call, evidence, narrowly
        self.effects = evidence.effects

    def of_effect(self, selector: Selector, effect: Effect) -> bool:
        """The cheap keys, which are tested before a folder is looked through."""
        for part in selector.parts:
            for key in part.conditions:
                if key in OF_EFFECT and not OF_EFFECT[key](self, part, effect):
                    return False
        return True

    def of_circumstances(self, selector: Selector, effect: Effect) -> bool:
        """All the other keys."""
        others = [
            (key, part)
            for part in selector.parts
            for key in part.conditions
            if key not in OF_EFFECT and key not in OF_THE_MATCHER
        ]
        if not others:
            return True
        from .circumstances import OF_CIRCUMSTANCES, Circumstances

        circumstances = Circumstances(self.call, self.evidence, self.narrowly)
        return all(OF_CIRCUMSTANCES[key](circumstances, part, effect) for key, part in others)

    def access(self, selector: Selector, effect: Effect) -> bool:
        return isinstance(effect, OnPath) and effect.access in selector.access

    def host(self, selector: Selector, effect: Effect) -> bool:
        return isinstance(effect, Host) and any_glob(selector.host, effect.name)

    def tool(self, selector: Selector, effect: Effect) -> bool:
        return any(any_glob(selector.tool, name) for name in self.effects.tools)

    def command(self, selector: Selector, effect: Effect) -> bool:
        from ..checks.command_blacklist import command_covers, command_matches

        if self.narrowly:
            return command_covers(selector.command, effect.command)
        return effect.command is not None and command_matches(selector.command, effect.command)

    def line(self, selector: Selector, effect: Effect) -> bool:
        from ..checks.command_blacklist import line_covers, line_matches

        if self.narrowly:
            return line_covers(selector.line, effect.command)
        return effect.command is not None and line_matches(selector.line, effect.command)


OF_EFFECT: dict[Condition, Callable[[Conditions, Selector, Effect], bool]] = {
    "access": Conditions.access,
    "host": Conditions.host,
    "tool": Conditions.tool,
    "command": Conditions.command,
    "line": Conditions.line,
}
OF_THE_MATCHER: tuple[Condition, ...] = ("path", "fact")
