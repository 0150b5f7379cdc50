"""How each fact is worked out.

The matcher answers `read-only`, `covered` and `handed-on` itself, as they depend on more than
the effect.
"""

from __future__ import annotations

from ..effects.model import OnPath, Run, Secret, ToolUse, Unknown
from . import flows, places
from .proof import is_proven

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...rules.fact_names import Fact
    from ..effects.command import Trait
    from ..effects.model import Effect, Uncertainty
    from .evidence import Evidence

    Test = Callable[[Evidence, Effect], bool]
    PathTest = Callable[[Evidence, OnPath], bool]


def _of_path(test: PathTest) -> Test:
    return lambda evidence, effect: isinstance(effect, OnPath) and test(evidence, effect)


def _on_disk(test: PathTest) -> Test:
    return _of_path(lambda evidence, effect: effect.is_on_disk and test(evidence, effect))


def _trait(trait: Trait) -> Test:
    return lambda _, effect: effect.command is not None and trait in effect.command.traits


def _unknown(how: Uncertainty) -> Test:
    return lambda _, effect: isinstance(effect, Unknown) and effect.how == how


def _guard(evidence: Evidence, effect: OnPath) -> bool:
    from .own_files import touches_guard

    if effect not in evidence.touches_guard:
        evidence.touches_guard[effect] = touches_guard(evidence, effect)
    return evidence.touches_guard[effect]


def _unsaved(evidence: Evidence, effect: OnPath) -> bool:
    loses = not effect.missing and effect.how in ("remove", "discard", "empty", "replace")
    if not loses or not evidence.project.contains(effect.real):
        return False
    from .unsaved import loses_work

    return loses_work(evidence, effect)


def _overwrites(evidence: Evidence, effect: OnPath) -> bool:
    return effect.how in ("replace", "empty", "edit") and evidence.disk.is_file(effect.real)


def _plain_content(evidence: Evidence, effect: OnPath) -> bool:
    from .secret_content import is_plain

    return is_plain(evidence, effect)


def _secret_content(evidence: Evidence, effect: Effect) -> bool:
    from .secret_content import secrets_shown

    return any(not place.unsure for place in secrets_shown(evidence, effect))


def _writes_secret(evidence: Evidence, effect: OnPath) -> bool:
    from .leaks import writes_secret

    return writes_secret(evidence, effect)


def _writes_mask(evidence: Evidence, effect: OnPath) -> bool:
    from .leaks import writes_mask

    return writes_mask(evidence, effect)


def _sends_secret(evidence: Evidence, effect: Effect) -> bool:
    if all(is_proven(evidence, one) for one in evidence.effects.all):
        return False
    from .leaks import sends_secret

    return sends_secret(evidence, effect)


def _query(evidence: Evidence, effect: Effect) -> bool:
    from ..effects.traits import only_asks

    return only_asks(effect, evidence.effects)


def _everyday(evidence: Evidence, effect: Effect) -> bool:
    from .everyday import is_everyday

    return is_everyday(evidence, effect)


def _runs_code(evidence: Evidence, effect: Effect) -> bool:
    from .everyday import runs_code

    return runs_code(evidence, effect)


FACTS: dict[Fact, Test] = {
    "inside": _on_disk(places.is_inside),
    "outside": _on_disk(places.is_outside),
    "home": _on_disk(places.is_home),
    "system": _on_disk(places.is_system),
    "project": _on_disk(places.is_project),
    "git-store": _on_disk(places.is_git_store),
    "guard": _on_disk(_guard),
    "unsaved": _on_disk(_unsaved),
    "overwrites": _on_disk(_overwrites),
    "plain-content": _on_disk(_plain_content),
    "tracked": _on_disk(lambda evidence, effect: evidence.context.git.tracks(effect.real)),
    "secret-content": _secret_content,
    "writes-secret": _on_disk(_writes_secret),
    "writes-mask": _on_disk(_writes_mask),
    "sends-secret": _sends_secret,
    "commits-secret": lambda _, effect: isinstance(effect, Secret) and "history" in effect.reaches,
    "unknown-target": _of_path(places.is_unknown_target),
    "remote-tree": _of_path(places.is_remote_tree),
    "named": _of_path(flows.is_named),
    "exposed": flows.is_exposed,
    "prints-secret": flows.prints_secret,
    "dry-run": _trait("dry-run"),
    "destroys-data": _trait("destroys-data"),
    "shared-branch": _trait("shared-branch"),
    "loses-commits": _trait("loses-commits"),
    "remote-delete": _trait("remote-delete"),
    "fork-bomb": _trait("fork-bomb"),
    "kills-by-name": _trait("kills-by-name"),
    "destroying-tool": lambda _, effect: isinstance(effect, ToolUse) and effect.destroys,
    "skips-hooks": _trait("skips-hooks"),
    "query": _query,
    "committed": _on_disk(lambda evidence, effect: evidence.context.git.has_committed(effect.real)),
    "everyday": _everyday,
    "runs-code": _runs_code,
    "command-itself": lambda _, effect: isinstance(effect, Run),
    "runs-download": _unknown("download"),
    "unreadable": _unknown("unreadable"),
}
