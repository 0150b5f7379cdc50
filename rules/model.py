"""Rules as the hook sees them: compiled, and unpacked only when a call could concern them.

The compiled form is plain dicts and tuples, so that it can be cached with marshal. A field that
a rule does not set falls back to the default on its class.
"""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Fields = dict[str, Any]
    # anchor ("any", "root", "home" or "/"), literal folder, glob on one name, regex, literal hint
    PathPattern = tuple[str, str, str, str, str]
    # program, operands, flags with the value that each must have (None for any)
    CommandPattern = tuple[str, tuple[str, ...], tuple[tuple[str, str | None], ...]]
    # weekdays (Monday is 0), first and last date as ordinals, start and end minute, as written
    Span = tuple[tuple[int, ...], int, int, int, int, str]

ALLOW, ASK, DENY, PASS = "allow", "ask", "deny", "pass"
PATH_GUARD, COMMAND_BLACKLIST = "path-guard", "command-blacklist"
BUDGET_LIMIT, TIME_WINDOW = "budget-limit", "time-window"
BUILT_IN, SYSTEM, USER, PROJECT, NATIVE = "built-in", "system", "user", "project", "settings"
HANDED = "handed"  # by a program: the project's layer, and trusted


class Selector:
    """Keys that must all hold for one effect."""

    subject = "tool"  # the kind of effect it speaks of: tool, run, path, host, secret or unknown
    tool: tuple[str, ...] = ()
    input: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...] = ()
    path: tuple[PathPattern, ...] = ()
    access: tuple[str, ...] = ()
    command: tuple[CommandPattern, ...] = ()
    line: tuple[str, ...] = ()  # Claude Code's wildcards over a whole command line
    regex: tuple[tuple[str, str], ...] = ()  # each with a literal that every match contains
    host: tuple[str, ...] = ()
    mode: tuple[str, ...] = ()
    agent: tuple[str, ...] = ()
    branch: tuple[str, ...] = ()
    env: tuple[tuple[str, tuple[str, ...]], ...] = ()
    during: tuple[Span, ...] = ()
    timezone = ""
    fact: tuple[str, ...] = ()

    def __init__(self, fields: Fields) -> None:
        self.__dict__.update(fields)
        # Itself, and the `match` string that must hold as well.
        self.parts = (self, Selector(fields["also"])) if "also" in fields else (self,)


class Rule:
    """One [[deny]], [[ask]] or [[allow]] table: any of `selectors`, less any of `exceptions`."""

    id: str
    verdict: str
    check: str
    layer: str
    file: str
    line: int
    key: str  # names it in the ledger; survives edits that leave its selectors alone
    summary: str  # its keys, as written
    reason = ""
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    samples: tuple[tuple[str, ...], ...] = ()
    lift: tuple[str, ...] = ()
    lifted_by: tuple[int, ...] = ()
    limit: int | None = None
    count = "calls"
    per = "session"
    seconds = 0  # the length of a sliding `per`
    timezone = ""
    remember = False

    def __init__(self, fields: Fields) -> None:
        self.__dict__.update(fields)
        self.selectors = [Selector(one) for one in fields["selectors"]]
        self.exceptions = [Selector(one) for one in fields["exceptions"]]

    @property
    def source(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __repr__(self) -> str:
        return f"<{self.verdict} {self.id} at {self.source}>"


class Policy:
    """Everything in force for one project, with the layers already combined."""

    packed: list[bytes]
    index: dict[str, list[int]]  # by "program", "program operand", "tool:x", "trait:x" or "kind:x"
    hints: dict[str, list[tuple[str, int]]]  # "path", "host" and "text": a literal, and its rule
    unmatched: str
    unmatched_source: str
    programs: dict[str, Fields]
    tools: dict[str, dict[str, str]]
    folders: list[str]  # the settings' additionalDirectories
    errors: list[str]
    warnings: list[str]
    untrusted: list[str]  # what the project asked for and did not get
    inactive: list[tuple[bytes, str]]  # rules that are not in force, and why
    tests: list[Fields]

    def __init__(self, fields: Fields) -> None:
        self.__dict__.update(fields)
        self._rules: dict[int, Rule] = {}

    def rule(self, number: int) -> Rule:
        if number not in self._rules:
            self._rules[number] = unpack(self.packed[number])
        return self._rules[number]

    def rules(self) -> list[Rule]:
        return [self.rule(number) for number in range(len(self.packed))]


def unpack(packed: bytes) -> Rule:
    return Rule(marshal.loads(packed))
