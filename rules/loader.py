"""The strict loader: the bytes of one rule file -> its compiled rules, and its mistakes."""

from __future__ import annotations

import datetime
import os
import re
import tomllib
from collections import Counter
from typing import TYPE_CHECKING, Any

from . import keys
from .cache import checksum
from .lines import Lines
from .mistakes import Mistake, nearest
from .model import ALLOW, BUDGET_LIMIT, COMMAND_BLACKLIST, PATH_GUARD, TIME_WINDOW
from .programs import compile_programs
from .selectors import compile_selectors, misspelt_tool
from .windows import check_timezone, parse_duration

if TYPE_CHECKING:
    from .model import Fields

_NOTES = ("id", "reason", "examples", "counterexamples")
_NAMED_SPANS = {"minute": "1m", "hour": "1h", "week": "1w"}


def load_file(file: str, data: bytes) -> Fields:
    """Everything a file says. Each mistake is an entry in "errors"; sound rules are kept."""
    loaded: Fields = {"file": file, "rules": [], "test": [], "errors": [], "warnings": []}
    try:
        text = data.decode("utf-8-sig")
        document = tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        loaded["errors"].append(f"{file}:{line}: this is not UTF-8 text; save it as UTF-8")
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column", str(error))
        line = int(place[1]) if place else data.rstrip().count(b"\n") + 1
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        loaded["errors"].append(f"{file}:{line}: not valid TOML: {cause}")
    else:
        _Loader(loaded, Lines(text)).load(document)
    return loaded


class _Loader:
    def __init__(self, loaded: Fields, lines: Lines) -> None:
        self.loaded, self.lines, self.file = loaded, lines, loaded["file"]
        self.seen: Counter[str] = Counter()

    def load(self, document: Fields) -> None:
        tables = {}
        for name, value in document.items():
            try:
                value = keys.check_value(keys.FILE, name, value)
                if keys.FILE[name].shape == "tables":
                    tables[name] = value
                else:
                    self.loaded[name] = _setting(name, value)
            except Mistake as error:
                self.report(error, self.lines.of_key(name))
        for name, entries in tables.items():
            for index, table in enumerate(entries):
                line = self.lines.of_table(name, index)
                try:
                    if name == "test":
                        self.loaded["test"].append(self.test(table, line))
                    else:
                        self.loaded["rules"].append(self.rule(name, index, table, line))
                except Mistake as error:
                    self.report(error, line)

    def report(self, error: Mistake, start: int) -> None:
        self.loaded["errors"].append(f"{self.file}:{self.lines.of_key(error.key, start)}: {error}")

    def rule(self, verdict: str, index: int, written: Fields, line: int) -> Fields:
        for key in written.keys() & keys.FILE.keys() - keys.RULE.keys():
            raise Mistake(f'"{key}" belongs at the top of the file, above the first rule', key)
        table = keys.check_table(keys.RULE, written)
        _check_combination(verdict, table)
        zone = self.loaded.get("timezone", "")
        selectors = compile_selectors(table, zone, strict=verdict == ALLOW)
        zone = str(selectors[0].get("timezone", zone))
        for tool in table.get("tool", ()):
            if advice := misspelt_tool(tool):
                raise Mistake(f'"{tool}" is not a tool of Claude Code; {advice}', "tool")
        stem = os.path.basename(self.file).removesuffix(".toml")
        rule = {
            "id": f"{stem}.{verdict}-{index + 1}",
            **{key: table[key] for key in table if key not in keys.SELECTOR and key != "except"},
            "verdict": verdict,
            "file": self.file,
            "line": line,
            "key": self.key(verdict, written),
            "summary": _summary(written),
            "samples": _samples(table) if verdict == ALLOW else (),
            "timezone": zone,
            "selectors": selectors,
            "exceptions": _exceptions(table, zone, verdict),
        }
        return rule | _period(table) | {"check": check_of(rule)}

    def key(self, verdict: str, written: Fields) -> str:
        matching = sorted((k, repr(v)) for k, v in written.items() if k not in (*_NOTES, "limit"))
        name = f"{verdict} {matching}"
        self.seen[name] += 1
        return checksum(f"{name} {self.seen[name]} {self.file}")

    def test(self, written: Fields, line: int) -> Fields:
        table = keys.check_table(keys.TEST, written)
        for key in ("call", "expect"):
            if key not in table:
                raise Mistake(f'a test needs "{key}"')
        if "at" in table:
            try:
                table["at"] = datetime.datetime.fromisoformat(str(table["at"])).isoformat()
            except ValueError:
                raise Mistake('"at" must be a time such as 2027-01-08T15:00:00', "at") from None
        table["env"] = {name: _text(value) for name, value in table.get("env", {}).items()}
        return table | {
            "file": self.file,
            "line": line,
            "timezone": self.loaded.get("timezone", ""),
        }


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _setting(name: str, value: Any) -> Any:
    if name == "timezone":
        return check_timezone(value)
    if name == "programs":
        return compile_programs(value)
    if name == "tools":
        return check_tools(value)
    return value


def check_tools(tools: Fields) -> dict[str, dict[str, str]]:
    for name, table in tools.items():
        if not isinstance(table, dict) or not table:
            raise Mistake(f'tool "{name}" must be a table, such as {{ read = "path" }}', name)
    return {name: keys.check_table(keys.TOOL, table) for name, table in tools.items()}


def _check_combination(verdict: str, table: Fields) -> None:
    for key, verdicts in keys.ONLY_IN.items():
        if key in table and verdict not in verdicts:
            raise Mistake(f'"{key}" works only in {" and ".join(verdicts)} rules', key)
    for key in ("count", "per"):
        if key in table and "limit" not in table:
            raise Mistake(f'"{key}" needs a "limit"', key)
    selecting = keys.SELECTOR.keys() - {"timezone"}
    if not table.keys() & (selecting if verdict == ALLOW else selecting | {"limit", "except"}):
        raise Mistake('this rule says nothing about what it matches; for every call: tool = "*"')
    if verdict == ALLOW and {"covered"} & {*table.get("fact", ())}:
        raise Mistake('an allow rule cannot depend on "covered"', "fact")
    if not table.get("id", "x").strip():
        raise Mistake('"id" is empty', "id")


def _exceptions(table: Fields, zone: str, verdict: str) -> list[Fields]:
    if "except" not in table:
        return []
    try:
        written = keys.check_table(keys.SELECTOR, table["except"])
        if not written.keys() - {"timezone"}:
            raise Mistake('"except" is empty')
        if verdict == ALLOW and "covered" in written.get("fact", ()):
            raise Mistake('an allow rule cannot depend on "covered"', "fact")
        return compile_selectors(written, zone, strict=verdict != ALLOW)
    except Mistake as error:
        raise Mistake(str(error), f"except.{error.key}") from None


def _period(table: Fields) -> Fields:
    per = table.get("per", "session").lower()
    if per in keys.PERIODS:
        return {"per": per}
    if seconds := parse_duration(_NAMED_SPANS.get(per, per)):
        return {"per": per, "seconds": seconds}
    advice = nearest(per, (*keys.PERIODS, *_NAMED_SPANS, "10m"))
    raise Mistake(f'"{table["per"]}" is not a valid per; {advice}', "per")


def check_of(rule: Fields) -> str:
    """Which of the four checks a compiled rule belongs to."""
    if "limit" in rule:
        return BUDGET_LIMIT
    if any("during" in one for one in rule["selectors"] + rule["exceptions"]):
        return TIME_WINDOW
    if any(one.get("subject") == "path" for one in rule["selectors"] + rule["exceptions"]):
        return PATH_GUARD
    return COMMAND_BLACKLIST


def _samples(table: Fields) -> tuple[tuple[str, ...], ...]:
    """For each thing that an allow rule names, the plainest calls that it would approve."""
    if "command" in table:
        return tuple((text.removesuffix(" *"),) for text in table["command"] if text != "*")
    access = table.get("access", ("read", "write"))
    shapes = {"read": "Read({})", "write": "Write({})", "delete": "rm {}"}
    paths = [re.sub(r"\*+", "x", path) for path in table.get("path", ())]
    found = [tuple(shapes[kind].format(path) for kind in access) for path in paths]
    found += [(f"WebFetch(https://{host.replace('*', 'x')})",) for host in table.get("host", ())]
    tools = [tool.replace("*", "x") for tool in table.get("tool", ()) if tool.startswith("mcp__")]
    return tuple(found or [(f"{tool}({{}})",) for tool in tools])


def _summary(table: Fields, prefix: str = "") -> str:
    parts = []
    for key, value in table.items():
        if isinstance(value, dict):
            parts.append(_summary(value, f"{prefix}{key}."))
        elif prefix or key not in _NOTES:
            values = value if isinstance(value, list) else [value]
            more = ", ..." if len(values) > 6 else ""
            parts.append(f"{prefix}{key} = {', '.join(map(_text, values[:6]))}{more}")
    return "; ".join(parts)
