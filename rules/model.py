"""Rules as the hook sees them: compiled, and unpacked only when a call could concern them."""

from __future__ import annotations

from .record import Record, unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final, Literal

    from .fact_names import Fact

    Verdict = Literal["allow", "ask", "deny", "pass"]
    Check = Literal["path-guard", "command-blacklist", "budget-limit", "time-window"]
    Layer = Literal["built-in", "system", "user", "project", "settings"]
    Access = Literal["read", "write", "delete"]
    Subject = Literal["tool", "run", "path", "host", "secret", "unknown"]
    Count = Literal["calls", "files", "bytes", "tokens", "repeats", "usd", "minutes"]
    UndoKey = Literal["enabled", "max_file", "max_store", "keep"]  # in bytes and seconds
    Anchor = Literal["any", "root", "home", "/"]
    # The fields of a Selector that can keep it from matching.
    Condition = Literal[
        "tool",
        "input",
        "path",
        "access",
        "command",
        "line",
        "regex",
        "host",
        "mode",
        "agent",
        "branch",
        "env",
        "during",
        "target",
        "client",
        "folder",
        "fact",
    ]

ALLOW: Final = "allow"
ASK: Final = "ask"
DENY: Final = "deny"
PASS: Final = "pass"

BUILT_IN: Final = "built-in"
SYSTEM: Final = "system"
USER: Final = "user"
PROJECT: Final = "project"
NATIVE: Final = "settings"  # the client's own rules


class PathPattern(Record):
    anchor: Anchor
    folder: str  # the literal start, from the anchor
    name: str  # what follows, if that is a glob on one name with nothing but stars in it
    regex: str  # or else what follows
    hint: str  # lower-case text that every match contains


class CommandPattern(Record):
    program: str
    operands: tuple[str, ...]
    flags: tuple[tuple[str, str | None], ...] = ()  # each with the value it must have, if any


class Regex(Record):
    text: str
    hint: str  # lower-case text that every match contains


class FieldGlobs(Record):
    """What a variable, or a field of a tool's input, must match."""

    names: tuple[str, ...]  # more than one for a field inside another
    globs: tuple[str, ...]


class Span(Record):
    weekdays: tuple[int, ...]  # Monday is 0
    first_day: int  # as an ordinal
    last_day: int
    start: int  # the minute of the day
    end: int


class Selector(Record):
    """Keys that must all hold for one effect."""

    subject: Subject = "tool"  # the kind of effect that it speaks of
    conditions: tuple[Condition, ...] = ()  # which of the fields below are set
    also: tuple[Selector, ...] = ()  # from a `match` string, which must hold as well
    timezone: str = ""
    tool: tuple[str, ...] = ()
    input: tuple[FieldGlobs, ...] = ()
    path: tuple[PathPattern, ...] = ()
    access: tuple[Access, ...] = ()
    command: tuple[CommandPattern, ...] = ()
    line: tuple[str, ...] = ()  # the client's wildcards over a whole command line
    regex: tuple[Regex, ...] = ()
    host: tuple[str, ...] = ()
    mode: tuple[str, ...] = ()
    agent: tuple[str, ...] = ()
    branch: tuple[str, ...] = ()
    env: tuple[FieldGlobs, ...] = ()
    target: tuple[str, ...] = ()
    client: tuple[str, ...] = ()
    folder: str = ""  # of a rule file in a subfolder: only for paths in it and commands run there
    during: tuple[Span, ...] = ()
    fact: tuple[Fact, ...] = ()

    @property
    def parts(self) -> tuple[Selector, ...]:
        return (self, *self.also)


class Sample(Record):
    """The plainest thing that an allow rule would approve, done in any of these ways."""

    ways: tuple[Access | Literal["run", "reach", "use"], ...]
    target: str


class Rule(Record):
    """One [[deny]], [[ask]] or [[allow]] table: any of `selectors`, less any of `exceptions`."""

    id: str
    verdict: Verdict
    file: str
    line: int
    key: str  # names it in the ledger; survives edits that leave its selectors alone
    summary: str  # its keys, as written
    selectors: tuple[Selector, ...]
    exceptions: tuple[Selector, ...] = ()
    layer: Layer = BUILT_IN
    reason: str = ""
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    samples: tuple[Sample, ...] = ()
    lift: tuple[str, ...] = ()
    lifted_by: tuple[int, ...] = ()  # the numbers of allow rules in the policy
    behind: tuple[str, ...] = ()
    in_front: tuple[bytes, ...] = ()  # the rules that those ids name, packed, even if disabled
    warns: bool = False  # it is on trial, and changes no answer
    limit: int | None = None  # with "usd", in millionths of a dollar
    count: Count = "calls"
    per: str = "session"
    seconds: int = 0  # the length of a sliding `per`
    timezone: str = ""
    remember: bool = False
    remember_folder: bool = False
    folder: str = ""  # the subfolder that it is for, from the root
    held: bool = False  # git took it away, and it stays as last trusted

    @property
    def source(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def check(self) -> Check:
        """Which of the four checks it belongs to."""
        selectors = self.selectors + self.exceptions
        if self.limit is not None:
            return "budget-limit"
        if any(one.during for one in selectors):
            return "time-window"
        if any(one.subject == "path" for one in selectors):
            return "path-guard"
        return "command-blacklist"

    def __repr__(self) -> str:
        return f"<{self.verdict} {self.id} at {self.source}>"


class RuleTest(Record):
    """One [[test]] table."""

    call: str
    expect: Verdict | Literal["warn"]
    file: str = ""
    line: int = 0
    at: str = ""
    timezone: str = ""
    mode: str = ""
    agent: str = ""
    branch: str | None = None
    env: tuple[tuple[str, str], ...] = ()
    after: tuple[str, ...] = ()
    folder: str = ""  # that its calls are made in, from the root


class Policy(Record):
    """Everything in force for one project, with the layers already combined."""

    count: int  # of rules
    packed: Callable[[int], bytes]  # a rule, by its number
    unpacked: dict[int, Rule]  # those that have been needed so far
    index: dict[str, list[int]]  # by "program", "program operand", "tool:x", "trait:x" or "kind:x"
    hints: dict[str, list[tuple[str, int]]]  # "path", "host" and "text": a literal, and its rule
    masks: bool  # output is masked after a call
    undo: dict[UndoKey, int]  # what rule files set
    prices: dict[str, dict[str, float]]  # that rule files set: by model, then by kind of token
    unread: list[str]  # rules in the client's settings that we do not understand
    unmatched: Verdict
    unmatched_source: str
    programs: dict[str, bytes]
    tools: dict[str, bytes]
    folders: list[str]  # that the client's settings add to the project
    errors: list[str]
    warnings: list[str]
    untrusted: list[str]  # what the project asked for and did not get
    inactive: list[tuple[bytes, str]]  # rules that are not in force, and why
    tests: list[bytes]
    subfolder_errors: list[str]  # for which only the calls in that subfolder ask
    waiting: list[str]  # changes that came through git, and count once they are trusted
    guarded: list[str]  # rule files beyond the usual folders, and globs over them
    subfolders: frozenset[str] = frozenset()  # whose rules are in it, from the root
    # Takes in the rules of more subfolders. None if the project's own files are not read.
    extend: Callable[[list[str]], None] | None = None

    def rule(self, number: int) -> Rule:
        if number not in self.unpacked:
            self.unpacked[number] = unpack(Rule, self.packed(number))
        return self.unpacked[number]

    def rules(self) -> list[Rule]:
        return [self.rule(number) for number in range(self.count)]
