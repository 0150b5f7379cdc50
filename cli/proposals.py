"""Narrow allow rules for the commands that prompt most."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from ..hooks.effects.model import RUN
from ..hooks.matching import Matcher
from ..rules.model import ALLOW, ASK, DENY, PASS
from ..rules.patterns import glob_matches

if TYPE_CHECKING:
    from ..hooks.effects.model import Command, Effect
    from .history import History

_SAFE_ROLES = {"text", "goal", "named", "use", "list", "cd"}
_SAFE_LANGUAGES = (None, "package", "make", "git")
# Whatever follows these is the real command, or something to fetch and run.
_OPEN_ENDED = frozenset(
    "run exec x dlx eval shell sh install add get create init config api rebase bisect submodule clone".split()  # noqa: SIM905
)


class Proposal(NamedTuple):
    command: str
    prompts_saved: int


def propose(history: History, least: int) -> list[Proposal]:
    needs: Counter[frozenset[str]] = Counter()
    stopped: set[str | None] = set()
    for call, decision in history.decisions():
        if not decision.analysis or decision.analysis.role != "shell":
            continue
        effects = decision.analysis.effects
        if decision.verdict in (ASK, DENY):
            stopped |= {
                _pattern(f.effect.command, history)
                for f in decision.findings
                if f.effect and f.effect.command
            }
        elif decision.verdict == PASS:
            matcher = Matcher(call, decision.analysis, history.policy)
            open_ones = [
                e
                for e in effects
                if not matcher.is_proven(e)
                and not any(matcher.covers(r, e) for r in matcher.allows)
            ]
            patterns = {_owner(effect, history) for effect in open_ones}
            if patterns and None not in patterns and not any(effect.suspect for effect in effects):
                needs[frozenset(filter(None, patterns))] += 1
    return _most_saving({need: n for need, n in needs.items() if not need & stopped}, least)


def _most_saving(needs: dict[frozenset[str], int], least: int) -> list[Proposal]:
    """A call that needs two rules counts for the later of them."""
    uses = Counter[str]()
    for need, count in needs.items():
        uses.update(dict.fromkeys(need, count))
    chosen: set[str] = set()
    proposals = []
    for pattern in sorted((p for p in uses if uses[p] >= least), key=lambda p: (-uses[p], p)):
        chosen.add(pattern)
        proposals.append(
            Proposal(
                pattern, sum(n for need, n in needs.items() if pattern in need and need <= chosen)
            )
        )
    return proposals


def _owner(effect: Effect, history: History) -> str | None:
    """The pattern of the command that an allow would have to name."""
    command = effect.command
    if not effect.indirect and (not effect.known or effect.kind not in (RUN, "read", "host")):
        return None
    while command and command.parent and (command.link != "wrapper" or effect.indirect):
        command = command.parent
    return _pattern(command, history) if command and command.trusted and command.certain else None


def _pattern(command: Command, history: History) -> str | None:
    spec = command.spec
    roles = {*spec.get("operands", ()), *(role for role, _ in command.arguments)}
    if (
        command.foreign
        or command.builtin
        or spec.get("language") not in _SAFE_LANGUAGES
        or spec.get("readonly")
    ):
        return None
    if (
        not roles <= _SAFE_ROLES
        or "output" in spec
        or command.name in history.catalog.files["interpreters"]
    ):
        return None
    words = [command.name, *command.subcommands]
    runs_script = spec.get("language") == "package" and command.subcommands == ["run"]
    first = command.own[0] if command.own and not command.loose else ""
    is_word = re.fullmatch(r"[a-z][\w:-]*", first) and not history.here.disk.mode(
        f"{command.cwd}/{first}"
    )
    if is_word and (runs_script or not command.subcommands):
        words.append(first)
    elif (
        runs_script
        or (
            len(words) == 1
            and (command.own or not spec or "sub" in spec or "goal" in roles)
            and spec.get("operands") != ("text",)
        )
        or "sub" in spec
    ):
        return None  # the bare name would allow far more than was seen
    if (words[-1] in _OPEN_ENDED and words != ["git", "add"]) or not all(
        re.fullmatch(r"[\w.:+-]+", word) for word in words
    ):
        return None
    return None if _may_be_stopped(words, history) else " ".join(words)


def _may_be_stopped(words: list[str], history: History) -> bool:
    """Whether a rule stops some command that starts with these words."""
    if " ".join(words) in history.catalog.git["can-lose-work"]:
        return True
    patterns = [
        p
        for r in history.policy.rules()
        if r.verdict != ALLOW
        for s in r.selectors
        for p in s.command
    ]
    return any(
        all(map(glob_matches, (program, *operands), words))
        for program, operands, _ in patterns
        if program != "*"
    )
