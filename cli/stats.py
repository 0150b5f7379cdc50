from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypedDict

import click

from ..hooks.state import history
from ..hooks.state.outcomes import VERDICTS
from ..rules.model import ALLOW, ASK, DENY
from .common import context_here, json_option
from .log import in_local_time, since_option, stamp_of
from .output import STYLES, bar, counted, heading, print_json, progress, say, table

if TYPE_CHECKING:
    from ..hooks.clients.client import Client
    from ..hooks.state.history import Stretch

_STRETCH = 4 << 20  # bytes
_LONG_LOG = 32 << 20
_MOST_PROCESSES = 8


class Report(TypedDict):
    days: dict[str, dict[str, int]]
    prompts_saved: int
    rules: dict[str, int]


class _Counts:
    def __init__(self) -> None:
        self.minutes: Counter[tuple[str, str]] = Counter()  # with the decision
        self.allowed: Counter[tuple[str, str]] = Counter()  # by tool and mode
        self.rules: Counter[str] = Counter()

    def add(self, other: _Counts) -> None:
        self.minutes.update(other.minutes)
        self.allowed.update(other.allowed)
        self.rules.update(other.rules)


@click.command()
@since_option
@click.option("--all", "everywhere", is_flag=True, help="Every project.")
@json_option
def stats(since: str | None, everywhere: bool, as_json: bool) -> None:
    """Show decisions by day, prompts saved, and the rules that stop most.

    \b
    Example:
      permhooks stats --since 7d
    """
    context, start = context_here(), stamp_of(since)
    state, root = context.locations.state, context.project.root
    stretches = history.stretches(state, start, _STRETCH)
    total, read = _Counts(), 0
    with (
        _counted(stretches, start, "" if everywhere else root) as each,
        progress("Reading the log", sum(one.size for one in stretches)) as on_read,
    ):
        for stretch, counts in zip(stretches, each, strict=True):
            total.add(counts)
            read += stretch.size
            on_read(read)
    report = _report(total, context.client)
    if as_json:
        print_json(report)
    else:
        _show(report)


@contextmanager
def _counted(stretches: list[Stretch], since: str, root: str) -> Iterator[Iterator[_Counts]]:
    """A long log is shared out among the processors."""
    count = partial(_count, since=since, root=root)
    if sum(one.size for one in stretches) < _LONG_LOG:
        yield map(count, stretches)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_PROCESSES)) as pool:
        yield pool.map(count, stretches)


def _count(stretch: Stretch, since: str, root: str) -> _Counts:
    """With "" for `root`, in every project."""
    counts = _Counts()
    for entry in history.entries_in(stretch, history.field_start("project", root) if root else b""):
        if entry["time"] < since or (root and entry["project"] != root):
            continue
        decision = entry["decision"]
        counts.minutes[entry["time"][:16], decision] += 1
        if decision == ALLOW:
            counts.allowed[entry["tool"], entry.get("mode", "")] += 1
        elif decision in (ASK, DENY):
            for rule in entry["rules"]:
                counts.rules[rule] += 1
    return counts


def _report(counts: _Counts, client: Client) -> Report:
    days: dict[str, dict[str, int]] = {}
    for (minute, decision), count in sorted(counts.minutes.items()):
        if decision in VERDICTS:
            day = in_local_time(f"{minute}Z")[:10]
            days.setdefault(day, dict.fromkeys(VERDICTS, 0))[decision] += count
    saved = sum(
        count for (tool, mode), count in counts.allowed.items() if _would_prompt(tool, mode, client)
    )
    return Report(days=days, prompts_saved=saved, rules=dict(counts.rules.most_common()))


def _would_prompt(name: str, mode: str, client: Client) -> bool:
    tool = client.tool(name, {})
    return (tool is None or tool.prompts) and client.mode(mode).prompts


def _show(report: Report) -> None:
    days, rules = report["days"], report["rules"]
    calls = sum(sum(counts.values()) for counts in days.values())
    say(f"{counted(calls, 'call')}; up to {counted(report['prompts_saved'], 'prompt')} saved.")
    if days:
        heading("Decisions by day")
        _show_days(days)
    if rules:
        heading("Rules that stop most")
        most = max(rules.values())
        top = list(rules.items())[:10]
        table([[name, f"{count:,}", bar(count, most, "yellow")] for name, count in top])


def _show_days(days: dict[str, dict[str, int]]) -> None:
    most = max(sum(counts.values()) for counts in days.values())
    width = max(len(f"{most:,}"), len(ALLOW)) + 1
    say(" " * 12, *((word.rjust(width), STYLES[word]) for word in VERDICTS))
    for day, counts in days.items():
        numbers = "".join(f"{count:{width},}" for count in counts.values())
        bars = [bar(count, most, STYLES[word]) for word, count in counts.items()]
        say(f"  {day}{numbers}  ", *bars)
