"""Words -> arguments: braces, ~, variables, substitutions, splitting and globs."""

from __future__ import annotations

from ..limits import EXPANSION_WORDS, VALUE_CHARACTERS, LimitError
from .holes import is_known
from .syntax import ARITHMETIC, PARAMETER, PROCESS, SUBSTITUTION, TEXT, VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .evaluate import Outcome, Shell
    from .state import State, Streams, Value
    from .syntax import Part, Word

    # Text, and how it is treated further; None parts two elements of "$@".
    Piece = tuple[str, int] | None

QUOTED, WRITTEN, EXPANDED = 0, 1, 2  # left alone; globbed; split and globbed
_NUMBERS = ("?", "$", "!", "RANDOM", "LINENO", "SECONDS", "PPID", "UID", "EUID", "PIPESTATUS")


class Expander:
    """Expands the words of one command. `state` moves on when an expansion assigns."""

    may_fail = False  # a redirect may keep the command from running

    def __init__(self, shell: Shell, state: State, streams: Streams) -> None:
        self.shell, self.world, self.state, self.streams = shell, shell.world, state, streams

    def unless_redirect_fails(self, outcome: Outcome, before: State) -> Outcome:
        succeeded, failed = outcome
        return (succeeded, self.shell.distinct([*failed, before])) if self.may_fail else outcome

    def arguments(self, words: list[Word] | tuple[Word, ...]) -> list[str]:
        found: list[str] = []
        for word in words:
            if isinstance(word, str):
                if word[0] == "=" and word[1:2].isalpha():
                    self.world.doubt(f"zsh reads {word} as the path of a program")
                found.append(word)
                continue
            variants = [word]
            if any(kind == TEXT and not quoted and "{" in text for kind, text, quoted in word):
                from .braces import expand_braces

                variants = expand_braces(word, self.world)
                if any(kind == SUBSTITUTION and not quoted for kind, _, quoted in word):
                    self.world.doubt("zsh expands braces after it splits a substitution")
            for variant in variants:
                for field in self._split(self.pieces(variant)):
                    found += self._glob(field)
            if len(found) > EXPANSION_WORDS + len(words):
                raise LimitError(f"it expands to more than the limit of {EXPANSION_WORDS:,} words")
        return found

    def text(self, word: Word, assignment: bool = False) -> str:
        """One string, neither split nor globbed."""
        if isinstance(word, str):
            return word
        return "".join(piece[0] if piece else " " for piece in self.pieces(word, assignment))

    def pattern(self, word: Word) -> str:
        """A glob, in which what was quoted matches only itself."""
        return word if isinstance(word, str) else self._as_pattern(self.pieces(word))

    def pieces(self, parts: list[Part], assignment: bool = False) -> list[Piece]:
        pieces: list[Piece] = []
        for index, (kind, held, quoted) in enumerate(parts):
            if kind == TEXT:
                if not quoted and "~" in held and (index == 0 or assignment):
                    pieces += self._tildes(held, index, len(parts), assignment)
                else:
                    pieces.append((held, QUOTED if quoted else WRITTEN))
            elif kind == VARIABLE:
                pieces += self.value_pieces(self.value(held), quoted, joined=held == "*")
            elif kind == PARAMETER:
                from .parameters import expand_parameter

                pieces += expand_parameter(self, held, quoted)
            else:
                pieces.append((text := self._computed(kind, held), QUOTED if quoted else EXPANDED))
                if not quoted and not assignment and any(char in text for char in "*?["):
                    self.world.doubt("zsh does not glob what a substitution prints")
        if len(pieces) < len(parts) and not any(piece[0] for piece in pieces if piece):
            self.world.doubt('shells differ over whether an empty "$@" leaves an empty word')
        if sum(len(piece[0]) for piece in pieces if piece) > VALUE_CHARACTERS:
            raise LimitError("it builds a value longer than the limit of 4 MB")
        return pieces

    def _computed(self, kind: int, held: Any) -> str:
        from . import substitutions

        if kind == SUBSTITUTION:
            return substitutions.command_output(self, held)
        if kind == ARITHMETIC:
            return substitutions.arithmetic(self, held)
        if kind == PROCESS:
            return substitutions.process(self, held)
        return substitutions.stray_array(self, held)

    def value_pieces(self, value: Value, quoted: bool, joined: bool = False) -> list[Piece]:
        how = QUOTED if quoted else EXPANDED
        if not quoted and any(char in "".join(value or "") for char in " \t\n*?[("):
            self.world.doubt("zsh does not split or glob a variable, as bash does")
        if not isinstance(value, tuple):
            return [(value or "", how)]
        if joined and quoted:
            return [(self.separators()[:1].join(value), how)]
        return [piece for element in value for piece in (None, (element, how))][1:]

    def value(self, name: str) -> Value:
        """Of `$name`, which for an array is its first element."""
        value = self.lookup(name)
        if isinstance(value, tuple) and name not in ("@", "*"):
            self.world.doubt(f"zsh reads ${name} as the whole array")
            return value[0] if value else None
        return value

    def lookup(self, name: str, or_unset: bool = False) -> Value:
        """If `or_unset`, a variable of which nothing is known counts as unset."""
        state = self.state
        if name in state.variables:
            return state.variables[name]
        if name in ("@", "*"):
            return state.args
        if name == "#":
            return str(len(state.args)) if is_known("".join(state.args)) else self.number("$#")
        if name.isdigit() and int(name[:9]):
            return state.args[int(name) - 1] if int(name[:9]) <= len(state.args) else None
        if name in ("0", "BASH_SOURCE") and state.script:
            return state.script
        if name == "PWD":
            return state.cwd
        if name in _NUMBERS:
            return self.number(f"${name}")
        likely, unknown = self.world.environment(name)
        if likely is None and or_unset and not self.world.holes.sources(unknown):
            self.world.doubt(f"${name} may be set")
            return None
        return unknown if likely is None else likely

    def number(self, label: str) -> str:
        return self.world.holes.new(label, kind="number")

    def separators(self) -> str:
        separators = self.state.variables.get("IFS")
        return separators if isinstance(separators, str) else " \t\n"

    def _tildes(self, text: str, index: int, parts: int, assignment: bool) -> list[Piece]:
        name, equals, rest = text.partition("=")
        if not assignment and equals and name.isidentifier() and "~" in rest:
            self.world.doubt(f"bash and zsh read {name}=~ differently")
            return [(f"{name}=", WRITTEN), *self._tildes(rest, 0, parts, True)]
        pieces: list[Piece] = []
        stretches = text.split(":")
        for number, stretch in enumerate(stretches):
            user, slash, rest = stretch[1:].partition("/")
            ended = slash or number < len(stretches) - 1 or index == parts - 1
            may_start = assignment if number else index == 0
            folder = self._home_of(user) if stretch[:1] == "~" and ended and may_start else None
            if folder is None and stretch[:1] == "~" and may_start:
                self.world.doubt("bash and zsh may read this ~ differently")
            pieces += [(":", WRITTEN)] if number else []
            pieces += (
                [(folder, QUOTED), (slash + rest, WRITTEN)] if folder else [(stretch, WRITTEN)]
            )
        return pieces

    def _home_of(self, user: str) -> str | None:
        if name := {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user):
            return str(self.value(name) or self.world.home)
        import pwd

        try:
            return pwd.getpwnam(user).pw_dir
        except (KeyError, ValueError):
            return self.world.home if self.world.home.endswith(f"/{user}") else None

    def _split(self, pieces: list[Piece]) -> list[list[Piece]]:
        fields: list[list[Piece]] = [[]]
        for piece in pieces:
            if piece is None:
                fields.append([])
            elif piece[1] != EXPANDED:
                fields[-1] += [piece] if piece[0] or piece[1] == QUOTED else []
            else:
                separators = dict.fromkeys(map(ord, self.separators()), "\0")
                for number, text in enumerate(piece[0].translate(separators).split("\0")):
                    fields += [[]] if number else []
                    fields[-1] += [(text, WRITTEN)] if text else []
        return [field for field in fields if field]

    def _glob(self, field: list[Piece]) -> list[str]:
        text = "".join(piece[0] for piece in field if piece)
        if not any(how and ("*" in t or "?" in t or "[" in t) for t, how in filter(None, field)):
            return [text]
        if not is_known(text) or "noglob" in self.state.options or text in ("[", "[["):
            return [text]
        from .globbing import expand_glob

        matches = expand_glob(self._as_pattern(field), self.state, self.world)
        if not matches:  # zsh gives the command up, so what it prints may not be there
            self.streams.outputs[1].exact = False
        return matches or [text]

    def _as_pattern(self, pieces: list[Piece]) -> str:
        escapes: dict[int, str] = {ord(char): f"[{char}]" for char in "*?["}
        pattern = ""
        for text, how in (piece or (" ", WRITTEN) for piece in pieces):
            if how == QUOTED and pattern.rfind("[") > pattern.rfind("]"):
                self.world.doubt("part of a [...] pattern is quoted")
            pattern += text.translate(escapes) if how == QUOTED else text
        return pattern
