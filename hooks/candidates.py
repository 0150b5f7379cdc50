"""Finding, through the policy's index, the few rules that could concern a call."""

from __future__ import annotations

from .effects.model import HOST, RUN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import Policy, Rule
    from .effects.analysis import Analysis
    from .effects.model import Effect

_MANY_PATTERNS = 200  # past this, listing a folder is cheaper than trying each pattern on it


def candidates(policy: Policy, analysis: Analysis) -> list[Rule]:
    found = {number for key in _keys(analysis) for number in policy.index.get(key, ())}
    paths = [effect for effect in analysis.effects if effect.subject == "path"]
    texts = {
        "path": _path_text(paths, analysis, len(policy.hints["path"]) > _MANY_PATTERNS),
        "host": "\0".join(effect.target for effect in analysis.effects if effect.kind == HOST),
        "text": analysis.text.lower(),
    }
    for kind, text in texts.items():
        if text != "":
            hints = policy.hints[kind]
            found.update([number for hint, number in hints if text is None or hint in text])
    return [policy.rule(number) for number in sorted(found)]


def _keys(analysis: Analysis) -> set[str]:
    keys = {"count:repeats", *(f"tool:{name}" for name in analysis.names)}
    keys.update(
        f"kind:{kind}" for kind in {k for e in analysis.effects for k in (e.kind, e.subject)}
    )
    for command in [e.command for e in analysis.effects if e.kind == RUN and e.command]:
        keys.update([f"trait:{trait}" for trait in command.traits])
        for name in {command.name.lower(), command.argv[0].rpartition("/")[2].lower()}:
            keys.add(name)
            keys.update([f"{name} {word}".lower() for word in command.operands if len(word) < 60])
    return keys


def _path_text(paths: list[Effect], analysis: Analysis, lists_folders: bool) -> str | None:
    """Every name that the call may touch, in lower case. None if that could be any name."""
    texts = list({path.lower() for effect in paths for path in (effect.target, effect.real)})
    for effect in paths:
        if effect.within and not effect.remote:
            if not lists_folders or effect.fresh or effect.real[:1] != "/":
                return None
            from .checks.contents import list_inside

            listing = list_inside(analysis, effect, effect.real, thorough=True)
            if not listing.complete or (listing.links and effect.within.follows):
                return None
            texts.append(listing.text)
    return "\0".join(texts)
