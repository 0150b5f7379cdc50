"""What a call would do. Rules match these, and never the spelling of the call."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ...rules.model import Fields
    from ..disk import Listing

TOOL, RUN, HOST, SECRET, UNKNOWN = "tool", "run", "host", "secret", "unknown"
READ, WRITE, DELETE = "read", "write", "delete"


class Command:
    """One run of a program, in canonical form."""

    parent: Command | None = None  # the command that starts it
    link = ""  # how: as a "wrapper", a "runner", on a "remote" machine, or from a "script"
    cwd = ""
    readonly = False  # proven to do nothing but the reads among its effects
    trusted = True  # no variable or setting changes what it runs
    foreign = ""  # its path, from the project's root, if it is not one of the system's programs
    passes_on = ""  # the role of `rest`: "command", "shell" or "script"
    branch = ""  # checked out earlier in the same call
    certain = True  # no argument holds a value that cannot be known
    builtin = False
    dashes: int | None = None  # how many of `own` came before --
    traits: tuple[str, ...] = ()

    def __init__(self, argv: list[str], name: str) -> None:
        self.argv, self.name = argv, name
        self.spec: Fields = {}
        self.subcommands: list[str] = []
        self.operands: list[str] = []  # as patterns see them: subcommands first
        self.loose: dict[int, str] = {}  # operands that may really be the value of an unknown flag
        self.unordered = 1 << 30  # from here on, the order of operands means nothing
        self.flags: dict[str, list[str]] = {}
        self.own: list[str] = []  # the operands after the subcommands
        self.arguments: list[tuple[str, str]] = []  # flags' values and operands, each with its role
        self.rest: list[str] = []  # what it passes on to a command or script
        self.understood = True  # every flag is a known one that only reads

    def is_mere_syntax(self) -> bool:
        """As cd and test are, which a rule on any program does not mean."""
        return self.builtin and self.readonly

    def has(self, *flags: str) -> bool:
        return not self.flags.keys().isdisjoint(flags)

    def value(self, flag: str, default: str = "") -> str:
        return self.flags.get(flag, [default])[-1]

    def values(self, *roles: str) -> list[str]:
        return [value for role, value in self.arguments if role in roles]


class Selection:
    """Which of the things in a folder are meant. Its functions take paths relative to that."""

    accepts: Callable[[str], bool] | None = None
    enters: Callable[[str], bool] | None = None
    prints: Callable[[str], bool | None] | None = None  # of a search; None: it might
    git: tuple[str, ...] = ()  # only "tracked", "changed", "untracked" or "ignored" files
    perhaps = False  # it is not certain that what it accepts is touched
    narrow = False  # chosen by name or content, so not "everything"
    follows = ""  # symlinks to "files", or "all" of them
    descends = True  # False for a search that takes only the files it is given
    listed = False  # the paths are handed to a program as arguments

    def but(self, **changes: Any) -> Selection:
        selection = Selection()
        selection.__dict__.update(self.__dict__, **changes)
        return selection

    def takes(self, path: str) -> bool:
        return self.accepts is None or self.accepts(path)


class Effect:
    """`how` refines the kind:

    read     content, named (given to an unknown program), link (it gets another name),
             list, peek (only its metadata)
    write    replace, empty, edit, append, create, mkdir, folder (written into), mode,
            , discard (git puts it back)
    delete   remove, move
    unknown  doubt (never approved), unreadable (asks), limit, download
    """

    real = ""  # of a path: where it really leads
    within: Selection | None = None  # set if it goes into the folder
    whole: Effect | None = None  # of one file in a folder: the effect on the folder
    known = True
    remote = False
    indirect = False  # it stands in a file that the call runs
    fresh = False  # the call itself made the path
    suspect = False  # it may touch something protected, so it is never approved
    picked = False  # of a read: a search has picked some lines out of it
    unsure = False  # of one file in a folder: it may be left alone after all
    reaches: tuple[str, ...] = ()  # of what is read: "output", "network", "program"
    copies: tuple[str, ...] = ()  # and the files that it ends up in
    content: str | None = None  # of a file tool: what the file will hold
    edit: tuple[str, bool] | None = None  # or the text that this replaces, and if everywhere
    size = 0  # the bytes that a file tool writes
    listings: dict[tuple[str, bool], Listing] | None = None

    def __init__(
        self, kind: str, target: str, how: str = "", command: Command | None = None
    ) -> None:
        self.kind, self.target, self.how, self.command = kind, target, how, command
        self.subject = "path" if kind in (READ, WRITE, DELETE) else kind

    def but(self, **changes: Any) -> Effect:
        effect = Effect.__new__(Effect)
        effect.__dict__.update(self.__dict__, **changes)
        return effect
