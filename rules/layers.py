"""Combining loaded files into one policy: who may lift what, and what an untrusted project gets."""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from .files import list_folder
from .index import build_index
from .loader import load_file
from .mistakes import nearest
from .model import ALLOW, ASK, BUILT_IN, DENY, HANDED, NATIVE, PASS, PROJECT, SYSTEM, USER
from .patterns import any_glob, glob_matches
from .settings import load_settings

if TYPE_CHECKING:
    from .model import CommandPattern, Fields
    from .sources import Source

    Canonical = Callable[[list[str], dict[str, Fields]], CommandPattern]

_HERE = os.path.dirname(__file__)
_STRICTNESS = (PASS, ASK, DENY)
_LOOSENING = ("disable", "programs", "tools", "folders")


def load_packs() -> list[Fields]:
    names = [name for name in list_folder(f"{_HERE}/packs") if name.endswith(".toml")]
    return [_shipped(f"packs/{name}") for name in names]


def _shipped(name: str) -> Fields:
    with open(f"{_HERE}/{name}", "rb") as file:
        return load_file(f"permhooks/rules/{name}", file.read())


def combine(
    packs: list[Fields], sources: Sequence[Source], trusted: bool, canonical: Canonical
) -> Fields:
    """The fields of a Policy. `canonical` puts a command pattern in the form that commands have."""
    policy: Fields = {"unmatched": PASS, "unmatched_source": "", "programs": {}, "tools": {}}
    policy |= {key: [] for key in ("folders", "errors", "warnings", "untrusted", "tests")}
    files: list[Fields] = [pack | {"layer": BUILT_IN, "may_loosen": True} for pack in packs]
    files += _load(sources, trusted)
    rules = [rule | {"layer": file["layer"]} for file in files for rule in file["rules"]]
    off: dict[int, str] = {}
    for file in sorted(
        files, key=lambda file: (PROJECT, USER, SYSTEM, BUILT_IN, NATIVE).index(file["layer"])
    ):
        _take_settings(policy, file)
        _disable(policy, file, rules, off)
    _drop_allows(policy, files, rules, off)
    active = [rule for number, rule in enumerate(rules) if number not in off]
    _link_lifts(policy, active, rules)
    for rule in active:
        for selector in rule["selectors"] + rule["exceptions"]:
            _put_in_canonical_form(selector, canonical, policy["programs"])
    policy["inactive"] = [(marshal.dumps(rules[number]), why) for number, why in off.items()]
    policy["packed"] = [marshal.dumps(rule) for rule in active]
    return policy | build_index(active)


def _load(sources: Sequence[Source], trusted: bool) -> list[Fields]:
    files = []
    for layer, path, data, origin in sources:
        if isinstance(data, str):
            file = load_file(path, b"") | {"warnings" if origin else "errors": [f"{path}: {data}"]}
        else:
            file = load_settings(path, data, origin) if origin else load_file(path, data)
        may_loosen = (trusted or layer != PROJECT) and not file["errors"]
        layer = PROJECT if layer == HANDED else layer
        standing = {"layer": NATIVE if origin else layer, "may_loosen": may_loosen}
        files.append(file | standing)
        for preset in file.get("use", ()):
            if not any(other.get("preset") == (preset, layer) for other in files):
                shipped = _shipped(f"presets/{preset}.toml")
                for rule in shipped["rules"]:
                    rule["key"] += layer
                files.append(shipped | standing | {"preset": (preset, layer)})
    return files


def _take_settings(policy: Fields, file: Fields) -> None:
    policy["errors"] += file["errors"]
    policy["warnings"] += file["warnings"]
    policy["tests"] += file["test"]
    unmatched = file.get("unmatched", PASS)
    if _STRICTNESS.index(unmatched) > _STRICTNESS.index(policy["unmatched"]):
        policy["unmatched"], policy["unmatched_source"] = unmatched, file["file"]
    if file["may_loosen"]:
        policy["programs"] |= file.get("programs", {})
        policy["tools"] |= file.get("tools", {})
        policy["folders"] += file.get("folders", [])
    elif not file["errors"]:
        names = {"folders": "additionalDirectories"}
        ignored = [names.get(key, key) for key in _LOOSENING if file.get(key)]
        ignored += ["allow"] if any(rule["verdict"] == ALLOW for rule in file["rules"]) else []
        if ignored:
            policy["untrusted"].append(f"{file['file']} ({', '.join(ignored)})")


def _may_lift(layer: str, rule: Fields) -> bool:
    return rule["layer"] in (BUILT_IN, layer)


def _disable(policy: Fields, file: Fields, rules: list[Fields], off: dict[int, str]) -> None:
    for glob in file.get("disable", ()) if file["may_loosen"] else ():
        _warn_if_idle(policy, file["file"], file["layer"], glob, rules)
        for number, rule in enumerate(rules):
            if _may_lift(file["layer"], rule) and glob_matches(glob, rule["id"]):
                off[number] = f"disabled in {file['file']}"


def _drop_allows(
    policy: Fields, files: list[Fields], rules: list[Fields], off: dict[int, str]
) -> None:
    owners = [file for file in files for _ in file["rules"]]
    for number, (rule, file) in enumerate(zip(rules, owners, strict=True)):
        if rule["verdict"] == ALLOW and not file["may_loosen"]:
            cause = "its file has a mistake" if policy["errors"] else "the project is not trusted"
            off[number] = f"ignored: {cause}"


def _link_lifts(policy: Fields, active: list[Fields], every: list[Fields]) -> None:
    for number, lifter in enumerate(active):
        for glob in lifter.get("lift", ()):
            _warn_if_idle(
                policy, f"{lifter['file']}:{lifter['line']}", lifter["layer"], glob, every
            )
        for rule in active if "lift" in lifter else ():
            stops = rule["verdict"] != ALLOW
            if stops and _may_lift(lifter["layer"], rule) and any_glob(lifter["lift"], rule["id"]):
                rule["lifted_by"] = (*rule.get("lifted_by", ()), number)


def _warn_if_idle(policy: Fields, where: str, layer: str, glob: str, rules: list[Fields]) -> None:
    named = [rule for rule in rules if glob_matches(glob, rule["id"])]
    if not named:
        advice = nearest(glob, [rule["id"] for rule in rules])
        policy["warnings"].append(f'{where}: no rule has the id "{glob}"; {advice}')
    elif not any(_may_lift(layer, rule) for rule in named):
        owner = named[0]["layer"]
        policy["warnings"].append(f'{where}: a {layer} file cannot lift the {owner} rule "{glob}"')


def _put_in_canonical_form(selector: Fields, canonical: Canonical, programs: Fields) -> None:
    for one in (selector, selector.get("also", {})):
        if "command" in one:
            one["command"] = tuple(canonical(words, programs) for words in one["command"])
