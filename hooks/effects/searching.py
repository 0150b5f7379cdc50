"""What a search would print, found by trying its pattern on the few protected files it meets."""

from __future__ import annotations

import os
import re

from ...rules.files import read_text
from ..project import work_tree
from ..shell.holes import is_known
from .lists import ancestors, name_matches
from .model import Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .analysis import Analysis

_CLASSES = {"alpha": "a-zA-Z", "alnum": "a-zA-Z0-9", "digit": "0-9", "lower": "a-z", "upper": "A-Z"}
_CLASSES |= {"space": r"\s", "blank": r" \t", "xdigit": "0-9a-fA-F", "punct": r"!-/:-@\[-`{-~"}
_CLASSES |= {"print": " -~", "graph": "!-~"}
_SPECIAL = {"fixed": "", "basic": "\\.[*^$", "extended": "\\.[*^$+?(){|"}


class Search:
    """`syntax` is "basic", "extended", "perl" or "fixed"."""

    ignore_case = inverted = whole_words = whole_lines = multiline = everything = False
    skips_hidden = skips_ignored = False
    typed = False  # it looks only at some types of file, and we do not know which

    def __init__(self, analysis: Analysis, patterns: list[str], syntax: str) -> None:
        self.analysis, self.syntax = analysis, syntax
        self.patterns = [line for pattern in patterns for line in pattern.split("\n")]
        self.included: list[str] = []
        self.excluded: list[str] = []
        self.excluded_folders: list[str] = []

    def add_globs(self, globs: list[str]) -> None:
        """As ripgrep reads them."""
        for glob in (one for written in globs if written for one in _alternatives(written)):
            if glob[:1] != "!":
                self.included.append(glob)
                self.excluded, self.excluded_folders = [], []  # the later glob wins
            elif "/" not in glob.removeprefix("!**/").removesuffix("/**").rstrip("/"):
                self.excluded += [glob[1:]] if not glob.endswith(("/", "/**")) else []
                self.excluded_folders.append(glob[1:])

    def selection(self) -> Selection:
        enters = self._enters if self.excluded_folders else None
        return Selection().but(
            accepts=self._accepts, enters=enters, prints=self._prints, narrow=True
        )

    def _enters(self, path: str) -> bool:
        return not name_matches(self.excluded_folders, os.path.basename(path))

    def _accepts(self, path: str) -> bool:
        name = os.path.basename(path)
        if name_matches(self.excluded, name) or not all(map(self._enters, ancestors(path)[1:-1])):
            return False
        return not self.included or self._is_included(name)

    def _is_included(self, name: str) -> bool:
        return name_matches(
            [os.path.basename(one) or "*" for one in self.included], name, if_unsure=True
        )

    def _prints(self, path: str) -> bool | None:
        text = read_text(path)
        if text is None:
            return None if os.path.isfile(path) else False
        found = self.finds(text)
        return None if found and self._may_skip(path) else found

    def _may_skip(self, path: str) -> bool:
        name = os.path.basename(path)
        if (
            self.included
            and self._is_included(name)
            and not any("/" in g.removeprefix("**/") for g in self.included)
        ):
            return False
        if self.typed or self.included or (self.skips_hidden and name.startswith(".")):
            return True
        tree = work_tree(os.path.dirname(path)) if self.skips_ignored else None
        return bool(tree and self.analysis.facts.git.ask(tree, "check-ignore", "--", path))

    def finds(self, text: str) -> bool | None:
        """None if we cannot tell."""
        if self.everything:
            return True
        if not self.patterns or not is_known("".join(self.patterns)):
            return None
        lines = [text] if self.multiline else text.removesuffix("\n").split("\n")
        if self._is_plain():
            words = [p.lower() if self.ignore_case else p for p in self.patterns]
            lines = [line.lower() for line in lines] if self.ignore_case else lines
            return any(any(word in line for word in words) != self.inverted for line in lines)
        regex = self._regex()
        return regex and any(bool(regex.search(line)) != self.inverted for line in lines)

    def _is_plain(self) -> bool:
        special = _SPECIAL.get(self.syntax, _SPECIAL["extended"])
        return not (
            self.whole_words
            or self.whole_lines
            or any(c in p for p in self.patterns for c in special)
        )

    def _regex(self) -> re.Pattern[str] | None:
        import warnings

        try:
            text = "|".join(f"(?:{_translate(pattern, self.syntax)})" for pattern in self.patterns)
            text = rf"(?<!\w)(?:{text})(?!\w)" if self.whole_words else text
            flags = re.MULTILINE | re.DOTALL | (re.IGNORECASE if self.ignore_case else 0)
            with warnings.catch_warnings(action="error"):
                return re.compile(f"^(?:{text})$" if self.whole_lines else text, flags)
        except (re.error, ValueError, KeyError, Warning, OverflowError):
            return None


def _alternatives(glob: str) -> list[str]:
    head, brace, rest = glob.partition("{")
    inside, closed, tail = rest.partition("}")
    if not (brace and closed) or glob.count("{") > 4:
        return ["*" if brace and glob[:1] != "!" else glob]
    return [one for choice in inside.split(",") for one in _alternatives(head + choice + tail)]


def _translate(pattern: str, syntax: str) -> str:
    """As a Python regex. Raises ValueError or KeyError for what may mean something else there."""
    if syntax == "fixed":
        return re.escape(pattern)
    if pattern.startswith("(?i)") and syntax == "perl":
        return f"(?i:{_translate(pattern[4:], syntax)})"
    pieces: list[str] = []
    at = 0
    while at < len(pattern):
        char, escaped = pattern[at], pattern[at + 1 : at + 2]
        at += 1
        if char == "[":
            piece, at = _bracket(pattern, at, syntax)
        elif char == "\\":
            piece, at = _escape(escaped, syntax), at + 1
        elif syntax == "basic":
            starts = pieces[-1:] in ([], ["("], ["|"])
            ends = at == len(pattern) or pattern.startswith(("\\|", "\\)"), at)
            plain = char in "+?(){}|" or (char == "^" and not starts) or (char == "$" and not ends)
            piece = f"\\{char}" if plain or (char == "*" and starts) else char
        else:
            piece = char
        if (
            syntax != "perl"
            and piece in ("?", "+")
            and pieces[-1:] in (["*"], ["+"], ["?"], ["}"], ["("])
        ):
            raise ValueError(pattern)
        pieces.append(piece)
    return "".join(pieces)


def _escape(char: str, syntax: str) -> str:
    if char and char in "<>":
        return r"\b" if syntax != "perl" else rf"(?:\b|{char})"
    if char in "`'" or (
        char.isalnum() and char not in ("wWsSbBdDnt" if syntax == "perl" else "wWsSbB")
    ):
        raise ValueError(char)
    return char if syntax == "basic" and char in "+?(){}|" else f"\\{char}"


def _bracket(pattern: str, at: int, syntax: str) -> tuple[str, int]:
    pieces = ["[^" if pattern.startswith("^", at) else "["]
    at += len(pieces[0]) - 1
    while pattern[at : at + 1] != "]" or len(pieces) == 1:
        if at >= len(pattern) or pattern.startswith(("[.", "[=", "&&"), at):
            raise ValueError(pattern)
        if pattern.startswith("[:", at):
            end = pattern.index(":]", at)
            piece, at = _CLASSES[pattern[at + 2 : end]], end + 2
        elif pattern[at] == "\\" and syntax == "perl":
            piece, at = pattern[at : at + 2], at + 2
        elif pattern[at] == "[" and syntax == "perl":
            raise ValueError(pattern)
        else:
            piece, at = "\\" * (pattern[at] in "\\[]") + pattern[at], at + 1
        pieces.append(piece)
    return f"{''.join(pieces)}]", at + 1
