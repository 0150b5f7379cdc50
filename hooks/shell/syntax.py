"""The syntax tree of a shell script."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A kind from below, what it holds, and whether it stood in quotes.
    Part = tuple[int, Any, bool]
    # A word that needs no expansion at all is a plain string.
    Word = str | list[Part]
    # Name, subscript, whether it is +=, and the value or (as a tuple) an array's elements.
    Assignment = tuple[str, list[Part] | None, bool, Word | tuple[Word, ...]]

TEXT = 0  # str
VARIABLE = 1  # its name
PARAMETER = 2  # a dollar.Parameter, for ${...} with anything more than a name
SUBSTITUTION = 3  # the Node in $(...) or backticks
ARITHMETIC = 4  # list[Part]
PROCESS = 5  # "<" or ">", and the Node
ARRAY = 6  # tuple[Word, ...], in an argument of declare and its like


class ShellSyntaxError(Exception):
    def __init__(self, message: str, at: int) -> None:
        super().__init__(message)
        self.at = at


class Redirect:
    """`target` is a file, a descriptor, or the body of a heredoc."""

    def __init__(self, descriptor: int | None, operator: str, target: Word) -> None:
        self.descriptor, self.operator, self.target = descriptor, operator, target


class Node:
    """`kind` says what `children` and `words` hold:

    simple        words; `assignments`
    block         children, one after another
    chain         children; words are the && and || between them
    pipeline      children
    not, background, subshell, group    one child
    if            condition, body, condition, body, ... and perhaps an else body
    while, until  condition, body
    for           one child; `name`; words to go through
    case          a child for each arm; the subject is words[0]; `arms`
    function      one child; `name`
    test          words between [[ and ]]
    arithmetic    one word
    """

    name = ""
    assignments: list[Assignment] | tuple[()] = ()
    redirects: list[Redirect] | tuple[()] = ()
    arms: list[tuple[list[Word], str]] | tuple[()] = ()  # patterns, and ;; or ;& or ;;&

    def __init__(
        self, kind: str, children: list[Node] | None = None, words: list[Word] | None = None
    ) -> None:
        self.kind, self.children, self.words = kind, children or [], words or []


def parts_of(word: Word) -> list[Part]:
    return [(TEXT, word, False)] if isinstance(word, str) else word


def is_name(text: str) -> bool:
    return text.isidentifier() and text.isascii()
