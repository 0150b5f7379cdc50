"""Combining loaded files into one policy: who may lift what, and what an untrusted project gets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .index import build_index
from .mistakes import nearest
from .model import ALLOW, ASK, BUILT_IN, DENY, NATIVE, PASS, PROJECT, SYSTEM, USER, Policy, Rule
from .patterns import any_glob, glob_matches
from .record import pack, replace
from .rule_file import RuleFile
from .scoping import anything_in

if TYPE_CHECKING:
    from .model import Layer

MASKING = "secrets.mask"
_STRICTNESS = (PASS, ASK, DENY)
_RANK = (PROJECT, USER, SYSTEM, BUILT_IN, NATIVE)  # of two tables with one name, the later counts


def own_programs(files: Sequence[RuleFile]) -> dict[str, bytes]:
    return dict(item for file in _by_rank(files) if file.may_loosen for item in file.programs)


def combine(files: Sequence[RuleFile]) -> Policy:
    """`files` has the built-in packs, the rule files with their presets, and the settings."""
    if any(file.voids_others and file.managed for file in files):
        files = [
            replace(one, rules=()) if one.layer == NATIVE and not one.managed else one
            for one in files
        ]
    rules = [rule for file in files for rule in file.rules]
    ranked = _by_rank(files)
    loosening = [file for file in ranked if file.may_loosen]
    off = _disabled(loosening, rules) | _ignored_allows(files)
    active = [_with_front(rule, rules) for rule in rules if rule not in off]
    active = _with_lifts([_outside_subfolders(rule, loosening) for rule in active])
    subfolder_errors = [error for file in ranked if file.places for error in file.errors]
    strictest = max(ranked, key=lambda file: _STRICTNESS.index(file.unmatched))
    warnings = [warning for file in ranked for warning in file.warnings] + subfolder_errors
    index, hints = build_index(active)
    return Policy(
        count=len(active),
        packed=[pack(rule) for rule in active].__getitem__,
        unpacked={},
        index=index,
        hints=hints,
        masks=any(rule.id == MASKING and rule.layer == BUILT_IN for rule in active),
        undo=dict(item for file in loosening for item in file.undo),
        prices=dict(item for file in loosening for item in file.prices),
        unread=[text for file in files for text in file.unread],
        unmatched=strictest.unmatched,
        unmatched_source=strictest.path,
        programs=own_programs(files),
        tools=dict(item for file in loosening for item in file.tools),
        folders=[folder for file in loosening for folder in file.folders],
        errors=[error for file in ranked if not file.places for error in file.errors],
        subfolder_errors=subfolder_errors,
        waiting=[],
        guarded=[],
        warnings=warnings + _foreign_notes(ranked) + _idle_ids(loosening, active, rules),
        untrusted=[
            text for file in ranked if not file.foreign and (text := _what_is_ignored(file))
        ],
        inactive=[(pack(rule), why) for rule, why in off.items()],
        tests=[pack(test) for file in ranked for test in file.tests],
    )


def _by_rank(files: Sequence[RuleFile]) -> list[RuleFile]:
    return sorted(files, key=lambda file: _RANK.index(file.layer))


def _what_is_ignored(file: RuleFile) -> str:
    if file.trusted or file.errors:
        return ""
    present = {
        "disable": file.disable,
        "programs": file.programs,
        "tools": file.tools,
        "undo": file.undo,
        "prices": file.prices,
        "additional folders": file.folders,
        "allow": [rule for rule in file.rules if rule.verdict == ALLOW],
    }
    ignored = [name for name, value in present.items() if value]
    return f"{file.path} ({', '.join(ignored)})" if ignored else ""


def _foreign_notes(files: list[RuleFile]) -> list[str]:
    ignored = [_what_is_ignored(file) for file in files if file.foreign]
    return [
        f"rules that came with a package can only tighten. Ignored: {one}" for one in ignored if one
    ]


def _may_lift(layer: Layer, rule: Rule) -> bool:
    return rule.layer in (BUILT_IN, layer)


def _disabled(files: list[RuleFile], rules: list[Rule]) -> dict[Rule, str]:
    return {
        rule: f"disabled in {file.path}"
        for file in files
        if file.disable and not file.places
        for rule in rules
        if _may_lift(file.layer, rule) and any_glob(file.disable, rule.id)
    }


def _ignored_allows(files: Sequence[RuleFile]) -> dict[Rule, str]:
    broken = any(file.errors for file in files)
    why = "ignored: its file has a mistake" if broken else "ignored: the project is not trusted"
    ignored = {
        rule: "ignored: it came with a package" if file.foreign else why
        for file in files
        if not file.may_loosen
        for rule in file.rules
        if rule.verdict == ALLOW
    }
    return ignored | {
        rule: "waits for `permhooks trust`" for file in files for rule in file.withheld
    }


def _outside_subfolders(rule: Rule, files: list[RuleFile]) -> Rule:
    """A subfolder's `disable` turns a rule off in that folder alone."""
    exceptions = tuple(
        anything_in(place)
        for file in files
        if any_glob(file.disable, rule.id) and _may_lift(file.layer, rule)
        for place in file.places
    )
    return replace(rule, exceptions=rule.exceptions + exceptions) if exceptions else rule


def _with_front(rule: Rule, rules: list[Rule]) -> Rule:
    if not rule.behind:
        return rule
    named = [one for one in rules if any_glob(rule.behind, one.id) and _may_lift(rule.layer, one)]
    return replace(
        rule, in_front=tuple(pack(one) for one in named if one is not rule and not one.warns)
    )


def _with_lifts(rules: list[Rule]) -> list[Rule]:
    lifters = [(number, rule) for number, rule in enumerate(rules) if rule.lift]

    def with_lifters(rule: Rule) -> Rule:
        numbers = tuple(
            number
            for number, lifter in lifters
            if _may_lift(lifter.layer, rule) and any_glob(lifter.lift, rule.id)
        )
        return replace(rule, lifted_by=numbers) if numbers else rule

    return [rule if rule.verdict == ALLOW else with_lifters(rule) for rule in rules]


def _idle_ids(files: list[RuleFile], active: list[Rule], rules: list[Rule]) -> list[str]:
    """A warning for each id in a `disable`, a `lift` or a `behind` that does nothing."""
    uses = [(file.path, file.layer, glob) for file in files for glob in file.disable]
    uses += [(rule.source, rule.layer, glob) for rule in active for glob in rule.lift]
    uses += [(rule.source, rule.layer, glob) for rule in active for glob in rule.behind]
    warnings = []
    for where, layer, glob in uses:
        named = [rule for rule in rules if glob_matches(glob, rule.id)]
        if not named:
            advice = nearest(glob, [rule.id for rule in rules])
            warnings.append(f'{where}: no rule has the id "{glob}"; {advice}')
        elif not any(_may_lift(layer, rule) for rule in named):
            owner = named[0].layer
            warnings.append(f'{where}: a {layer} file cannot lift the {owner} rule "{glob}"')
    return warnings
