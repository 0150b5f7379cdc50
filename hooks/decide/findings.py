"""The causes of an answer, as data. messages.py puts them into words."""

from __future__ import annotations

from ...rules.model import ASK
from ...rules.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from ...rules.model import Rule, Verdict
    from ..effects.model import Effect
    from ..secrets.detector import Detector

    Cause = Literal[
        "rule",
        "window",
        "budget",
        "unmatched",  # `detail` is the file that says so
        "limit",
        "broken-rules",
        "ledger",
        "not-saved",
        "bad-payload",
        "internal-error",
    ]


class Standing(Record):
    """Of one call with one budget."""

    used: int
    wanted: int
    frees_at: float  # when there will be room for it; 0 if no time says
    unpriced: tuple[str, ...] = ()  # models that were counted at the highest price


class Finding(Record):
    """A rule that matched, or something that kept us from judging."""

    verdict: Verdict
    cause: Cause
    rule: Rule | None = None
    effect: Effect | None = None
    detail: str = ""  # what went wrong
    standing: Standing | None = None
    opens_at: float | None = None  # of a window
    doubt: str = ""  # why the target cannot be known
    advice: str = ""  # in place of the rule's reason, which does not suit the tool

    @property
    def id(self) -> str:
        return self.rule.id if self.rule else self.cause

    def logged_id(self, detector: Detector) -> str:
        """A rule from a client's settings is named by its text, which may be a whole command."""
        return detector.redact(self.id) if "(" in self.id else self.id


def cannot_judge(cause: str) -> Finding:
    return Finding(ASK, "limit", detail=cause)
