"""Whether a moment lies in a window, and when that next changes."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from datetime import tzinfo

    from ...rules.model import Selector, Span

_machine: list[tzinfo] = []


def zone(name: str) -> tzinfo:
    """The machine's zone comes from /etc/localtime and not from TZ, which a project can set."""
    if name:
        return ZoneInfo(name)
    if not _machine:
        try:
            with open("/etc/localtime", "rb") as file:
                _machine.append(ZoneInfo.from_file(file))
        except (OSError, ValueError):
            _machine.append(UTC)
    return _machine[0]


def is_during(selector: Selector, now: float) -> bool:
    """By the clock on the wall, so an hour that comes twice is in the window twice."""
    local = datetime.fromtimestamp(now, zone(selector.timezone))
    day, minute = local.toordinal(), local.hour * 60 + local.minute
    return any(_holds(span, day, minute) for span in selector.during)


def _holds(span: Span, day: int, minute: int) -> bool:
    weekdays, first, last, start, end, _ = span
    if minute < start:  # only an overnight span can hold, and it belongs to the day before
        day, minute = day - 1, minute + 1440
    ends = end if end > start else end + 1440
    return minute < ends and first <= day <= last and (day - 1) % 7 in weekdays


def next_change(
    selectors: Sequence[Selector], holds: Callable[[float], bool], now: float
) -> float | None:
    """The first moment after `now` at which `holds` changes; it depends on these windows alone."""
    moments = {moment for selector in selectors for moment in _edges(selector, now) if moment > now}
    state = holds(now)
    return next((moment for moment in sorted(moments) if holds(moment) != state), None)


def _edges(selector: Selector, now: float) -> set[float]:
    where = zone(selector.timezone)
    today = datetime.fromtimestamp(now, where).toordinal()
    anchors = {today, *(day for span in selector.during for day in span[1:3] if day > today)}
    days = {
        day + n for day in anchors for n in range(-1, 16) if 1 < day + n < date.max.toordinal() - 2
    }
    minutes = {minute for span in selector.during for minute in span[3:5]}
    edges = set()
    for day in days:
        midnight = datetime.fromordinal(day).replace(tzinfo=where)
        for minute in minutes:
            wall = midnight + timedelta(minutes=minute)
            edges |= {wall.timestamp(), wall.replace(fold=1).timestamp()}
        if (midnight - timedelta(hours=2)).utcoffset() != (
            midnight + timedelta(days=1)
        ).utcoffset():
            edges |= {midnight.timestamp() + 900 * quarter for quarter in range(-8, 104)}
    return edges


def rule_applies(selectors: Sequence[Selector], exceptions: Sequence[Selector], now: float) -> bool:
    """As far as time goes."""
    inside = any(not one.during or is_during(one, now) for one in selectors)
    return inside and not any(one.during and is_during(one, now) for one in exceptions)


def when_it_changes(
    selectors: Sequence[Selector], exceptions: Sequence[Selector], now: float
) -> str | None:
    """In words, when a rule next starts or stops applying."""
    timed = [one for one in (*selectors, *exceptions) if one.during]
    moment = next_change(timed, lambda at: rule_applies(selectors, exceptions, at), now)
    return None if moment is None else in_words(moment, timed[0].timezone)


def in_words(moment: float, timezone: str) -> str:
    return datetime.fromtimestamp(moment, zone(timezone)).strftime("%a %Y-%m-%d %H:%M %Z")


def day_of(now: float, timezone: str) -> tuple[float, float]:
    """When the local day starts and ends."""
    midnight = datetime.fromtimestamp(now, zone(timezone)).replace(
        hour=0, minute=0, second=0, microsecond=0, fold=0
    )
    return midnight.timestamp(), (midnight + timedelta(days=1)).timestamp()
