"""Shell text -> syntax tree: lists, pipelines, simple commands, redirects and heredocs."""

from __future__ import annotations

from .syntax import ARRAY, TEXT, Node, Redirect, is_name, parts_of
from .words import WORD_END, WordReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .syntax import Assignment, Word

_OPENERS = frozenset("if while until for select case function { [[ coproc foreach repeat".split())
_CLOSERS = frozenset(("then", "elif", "else", "fi", "do", "done", "esac", "}"))
_REDIRECTS = ("<<<", "<<-", "&>>", ">>|", "<<", "<>", "<&", ">>", ">&", ">|", "&>", "<", ">")
_NEWLINE = frozenset("\n")


def parse(text: str, doubts: list[str], depth: int = 0) -> Node:
    """Raises ShellSyntaxError, or LimitError for text nested too deeply."""
    parser = Parser(text, doubts, depth)
    if "\0" in text:
        raise parser.fail("a NUL character stands")
    node = parser.block()
    if parser.at < len(text):
        raise parser.unexpected()
    return node


def _is_reserved(word: Word) -> bool:
    return isinstance(word, str) and (word in _OPENERS or word in _CLOSERS or word == "!")


class Parser(WordReader):
    def __init__(self, text: str, doubts: list[str], depth: int = 0) -> None:
        super().__init__(text, doubts, depth)
        self.heredocs: list[tuple[Redirect, str, bool]] = []  # waiting for the end of the line
        self.in_substitution = False
        self.closers = _CLOSERS
        self.braces = 0

    def nested(self, text: str) -> Node:
        return parse(text, self.doubts, self.depth)

    def substitution(self) -> Node:
        outer = self.heredocs, self.in_substitution, self.braces
        self.heredocs, self.in_substitution, self.braces = [], True, 0
        node = self.block()
        if self.heredocs or not self.take(")"):
            raise self.unexpected()
        self.heredocs, self.in_substitution, self.braces = outer
        return node

    def unexpected(self) -> Exception:
        token = self.keyword() or self.peek()
        return self.fail(f"{token[:20]!r} is out of place" if token else "the text ends too early")

    def blanks(self) -> None:
        """Skips spaces, continued lines and a comment."""
        while (char := self.peek()) in (" ", "\t") or (char == "\\" and self.peek(1) == "\n"):
            self.at += 1 + (char == "\\")
        if char == "#":
            self.run_until(_NEWLINE)

    def lines(self) -> None:
        """Skips blank lines too, and reads the heredocs that wait for a line's end."""
        self.blanks()
        while self.take("\n"):
            if self.heredocs:
                from .heredocs import read_bodies

                read_bodies(self)
            self.blanks()

    def keyword(self) -> str:
        """The raw word ahead, which is not read."""
        start = self.at
        word = self.run_until(WORD_END)
        self.at = start
        return word

    def block(self) -> Node:
        self.descend()
        items = []
        self.lines()
        while not self._ends_block():
            items.append(self.chain())
            if self.take("&"):
                if items[-1].kind == "chain":
                    self.doubts.append("zsh puts only the end of `a && b &` in the background")
                items[-1] = Node("background", [items[-1]])
                if self.peek() == "|" or self.text[self.at : self.at + 2].strip() == "!":
                    self.doubts.append("only zsh reads &! and &|")
                    self.at += 1
            elif self.peek() != "\n" and (self._ends_block() or not self.take(";")):
                break
            self.lines()
        self.depth -= 1
        return items[0] if len(items) == 1 else Node("block", items)

    def _ends_block(self) -> bool:
        ends = self.text.startswith((")", ";;", ";&", ";|"), self.at) or self.at >= len(self.text)
        return ends or self.keyword() in self.closers

    def chain(self) -> Node:
        node = Node("chain", [self._pipeline()])
        while (operator := self.text[self.at : self.at + 2]) in ("&&", "||"):
            self.at += 2
            self.lines()
            node.words.append(operator)
            node.children.append(self._pipeline())
        return node if node.words else node.children[0]

    def _pipeline(self) -> Node:
        negated = False
        while (word := self.keyword()) in ("!", "time"):
            negated ^= word == "!"
            self.at += len(word)
            self.blanks()
            while word == "time" and self.keyword() in ("-p", "--"):
                self.at += 2
                self.blanks()
        commands = [self.command()]
        while self.peek() == "|" and self.peek(1) != "|":
            self.at += 1
            if self.take("&"):
                commands[-1].redirects = [*commands[-1].redirects, Redirect(2, ">&", "1")]
            self.lines()
            commands.append(self.command())
        node = commands[0] if len(commands) == 1 else Node("pipeline", commands)
        return Node("not", [node]) if negated else node

    def command(self) -> Node:
        word = self.keyword()
        if word not in _OPENERS and self.peek() != "(":
            return self._simple()
        from .compound import read_compound

        node = read_compound(self, word or "(")
        redirects: list[Redirect] = []
        self.blanks()
        while self._redirect(redirects):
            self.blanks()
        node.redirects = redirects
        return node

    def _simple(self) -> Node:
        node = Node("simple")
        assignments: list[Assignment] = []
        redirects: list[Redirect] = []
        node.assignments, node.redirects = assignments, redirects
        while True:
            self.blanks()
            if self._redirect(redirects):
                continue
            if self.braces and node.words and self._closes_brace():
                break
            if not (word := self.word()):
                break
            if not node.words and (assignment := split_assignment(word)):
                assignments.append(assignment)
            elif isinstance(word, str) and word.isdigit() and self.peek() in ("<", ">"):
                raise self.fail("a redirect is split over two lines")
            elif not (node.words or assignments or redirects) and _is_reserved(word):
                raise self.fail(f"{word!r} is out of place")
            else:
                node.words.append(word)
        first = node.words[0] if node.words else None
        if isinstance(first, str) and self.peek() == "(" and len(node.words) == 1:
            from .compound import read_function

            return read_function(self, first)
        if first is None and not (assignments or redirects):
            raise self.unexpected()
        return node

    def _closes_brace(self) -> bool:
        """zsh needs no semicolon before the } of a group."""
        if self.keyword() != "}":
            return False
        self.doubts.append("only zsh ends a group at a } with no ; before it")
        return True

    def _redirect(self, redirects: list[Redirect]) -> bool:
        text, start = self.text, self.at
        if not text[start : start + 1] or text[start] not in "<>&{0123456789":
            return False
        label = self.keyword()
        named = label[:1] == "{" and label[-1] == "}" and is_name(label[1:-1])
        numbered = label.isdigit() and label.isascii() and len(label) < 10
        at = start + len(label)
        operator = next((one for one in _REDIRECTS if text.startswith(one, at)), "")
        if label and not ((named or numbered) and operator[:1] != "&"):
            return False
        if not operator or text.startswith(("<(", ">("), at):
            return False
        if len(label) > 1:
            self.doubts.append(f"bash and zsh read {label}{operator} differently")
        self.at = at + len(operator)
        while self.take("\\\n"):
            if operator == "<<" and self.peek() == "-":
                raise self.fail("a redirect is split over two lines")
        if ">" in operator and self.text.startswith("! ", self.at):
            self.doubts.append("only zsh reads >!")
            self.at += 1
        self.blanks()
        start = self.at
        redirect = Redirect(
            int(label) if numbered else 99 if named else None, operator, self.word()
        )
        if not redirect.target:
            raise self.fail(f"{operator} has nothing after it")
        if operator in ("<<", "<<-"):
            from .heredocs import await_body

            await_body(self, redirect, text[start : self.at])
        redirects.append(redirect)
        return True


def split_assignment(word: Word) -> Assignment | None:
    if isinstance(word, str) and "=" not in word:
        return None
    parts = parts_of(word)
    kind, head, quoted = parts[0]
    if kind != TEXT or quoted:
        return None
    name, bracket, rest = head.partition("[")
    if "=" in name:
        name, _, rest = head.partition("=")
        append, subscript, value = name.endswith("+"), None, [(TEXT, rest, False), *parts[1:]]
        name = name.removesuffix("+")
    elif bracket and is_name(name):
        parts = [(TEXT, rest, False), *parts[1:]]
        closing = [n for n, (k, text, q) in enumerate(parts) if k == TEXT and not q and "]" in text]
        if not closing:
            return None
        inside, _, rest = parts[closing[0]][1].partition("]")
        if not rest.startswith(("=", "+=")):
            return None
        append, subscript = rest[0] == "+", [*parts[: closing[0]], (TEXT, inside, False)]
        value = [(TEXT, rest.partition("=")[2], False), *parts[closing[0] + 1 :]]
    else:
        return None
    if not is_name(name):
        return None
    whole_array = len(value) == 2 and value[1][0] == ARRAY and not value[0][1]
    return name, subscript, append, value[1][1] if whole_array else value
