"""Effects and rules in words."""

from __future__ import annotations

from ..rules.model import NATIVE
from .effects.model import HOST, SECRET, TOOL, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import Rule
    from .effects.analysis import Analysis
    from .effects.model import Effect

_KINDS = {TOOL: "use", HOST: "reach", SECRET: "show", UNKNOWN: "do something unknown:"}
_WAYS = {
    "named": "pass on",
    "link": "give another name to",
    "list": "list",
    "peek": "look at",
    "append": "append to",
    "edit": "edit",
    "empty": "empty",
    "mode": "change the permissions of",
    "discard": "discard the changes in",
    "move": "move away",
}
_LONGEST = 200


def printable(text: str) -> str:
    """With control characters escaped, so that it is safe on a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def describe(effect: Effect, analysis: Analysis) -> str:
    """Completes "It would ..."."""
    if effect.kind in _KINDS:
        text = f"{_KINDS[effect.kind]} {effect.target}"
    elif effect.subject == "path":
        text = _of_path(effect, analysis.facts.project.root)
    else:
        words = effect.command.argv[:40] if effect.command else ()
        text = " ".join(["run", *(one if one and " " not in one else f"'{one}'" for one in words)])
    text = analysis.holes.show(text[: 2 * _LONGEST])
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."


def _of_path(effect: Effect, root: str) -> str:
    names = [path.removeprefix(f"{root}/") for path in dict.fromkeys((effect.target, effect.real))]
    text = f"{_WAYS.get(effect.how, effect.kind)} {' -> '.join(names)}"
    if effect.remote:
        return f"{text} on another machine"
    if effect.within and not effect.fresh and effect.how != "discard":
        return (
            f"{text} (some of what is in it)"
            if effect.within.narrow
            else f"{text} and what is in it"
        )
    return text


def advice_of(rule: Rule) -> str:
    if rule.reason:
        text = " ".join(rule.reason.split())
        return text if text[-1:] in ".!?" else f"{text}."
    if rule.layer == NATIVE:
        return f"The settings list this under {rule.verdict}. Do without it, or ask the user."
    return f"The rule is: {rule.summary}. Do without it, or ask the user."
