"""Reading compound commands: groups, conditions, loops, case, functions and tests."""

from __future__ import annotations

from .syntax import ARITHMETIC, TEXT, VARIABLE, Node, is_name
from .words import WORD_END, add_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .parser import Parser
    from .syntax import Part, Word


def read_compound(parser: Parser, opener: str) -> Node:
    if opener == "(":
        return _parentheses(parser)
    parser.at += len(opener)
    parser.blanks()
    if opener in ("while", "until"):
        return Node(opener, [parser.block(), _loop_body(parser)])
    return _READERS[opener](parser)


def _take(parser: Parser, keyword: str) -> bool:
    return parser.keyword() == keyword and parser.take(keyword)


def _block(parser: Parser, closer: str) -> Node:
    node = parser.block()
    if not (parser.take(")") if closer == ")" else _take(parser, closer)):
        raise parser.unexpected()
    return node


def _arithmetic(parser: Parser) -> Word | None:
    if not parser.text.startswith("((", parser.at):
        return None
    from .dollar import read_arithmetic

    parts = read_arithmetic(parser)
    return None if parts is None else [(ARITHMETIC, parts, True)]


def _parentheses(parser: Parser) -> Node:
    if expression := _arithmetic(parser):
        return Node("arithmetic", words=[expression])
    if parser.take("()"):
        parser.doubts.append("only zsh has functions without a name")
        parser.lines()
        return Node("group", [_nested_command(parser)])
    parser.at += 1
    return Node("subshell", [_block(parser, ")")])


def _nested_command(parser: Parser) -> Node:
    parser.descend()
    node = parser.command()
    parser.depth -= 1
    return node


def _group(parser: Parser) -> Node:
    parser.braces += 1
    node = _block(parser, "}")
    parser.braces -= 1
    parser.blanks()
    if _take(parser, "always"):
        parser.doubts.append("only zsh reads { } always { }")
        parser.blanks()
        node = Node("block", [node, _nested_command(parser)])
    return Node("group", [node])


def _if(parser: Parser) -> Node:
    node = Node("if", [_block(parser, "then"), parser.block()])
    while _take(parser, "elif"):
        node.children += [_block(parser, "then"), parser.block()]
    if _take(parser, "else"):
        node.children.append(parser.block())
    if not _take(parser, "fi"):
        raise parser.unexpected()
    return node


def _loop_body(parser: Parser) -> Node:
    parser.blanks()
    parser.take(";")
    parser.lines()
    if _take(parser, "do"):
        return _block(parser, "done")
    parser.doubts.append("only zsh has loops without do and done")
    parser.descend()
    body = parser.chain()
    parser.depth -= 1
    return body


def _words(parser: Parser) -> list[Word]:
    found = []
    parser.blanks()
    while word := parser.word():
        found.append(word)
        parser.blanks()
    return found


def _loop_head(parser: Parser) -> Node:
    node = Node("for", words=[[(VARIABLE, "@", True)]])
    node.name = parser.name()
    if not is_name(node.name):
        raise parser.unexpected()
    parser.lines()
    if _take(parser, "in"):
        node.words = _words(parser)
    elif parser.take("("):
        parser.doubts.append("only zsh reads for x (...)")
        node.words = _words(parser)
        if not parser.take(")"):
            raise parser.unexpected()
    return node


def _for(parser: Parser) -> Node:
    if expression := _arithmetic(parser):
        return Node("while", [Node("arithmetic", words=[expression]), _loop_body(parser)])
    node = _loop_head(parser)
    node.children = [_loop_body(parser)]
    return node


def _select(parser: Parser) -> Node:
    parser.doubts.append("select depends on what is typed")
    return _for(parser)


def _foreach(parser: Parser) -> Node:
    node, closers = _loop_head(parser), parser.closers
    parser.blanks()
    parser.take(";")
    parser.closers = closers | {"end"}
    node.children = [_block(parser, "end")]
    parser.closers = closers
    return node


def _repeat(parser: Parser) -> Node:
    parser.doubts.append("only zsh has repeat")
    return Node("while", [Node("test", words=[parser.word()]), _loop_body(parser)])


def _case(parser: Parser) -> Node:
    node = Node("case", words=[parser.word()])
    node.arms = arms = []
    parser.lines()
    if not _take(parser, "in"):
        raise parser.unexpected()
    parser.lines()
    while not _take(parser, "esac"):
        parser.take("(")
        patterns = _words(parser)
        while parser.take("|"):
            patterns += _words(parser)
        if not patterns or not parser.take(")"):
            raise parser.unexpected()
        node.children.append(parser.block())
        ending = next((one for one in (";;&", ";;", ";&", ";|") if parser.take(one)), "")
        if not ending and parser.keyword() != "esac":
            raise parser.unexpected()
        arms.append((patterns, ending or ";;"))
        parser.lines()
    return node


def _function(parser: Parser) -> Node:
    name = parser.keyword()
    parser.at += len(name)
    parser.blanks()
    return read_function(parser, name)


def read_function(parser: Parser, name: str) -> Node:
    start = parser.at
    if parser.take("("):
        parser.blanks()
        if not parser.take(")"):
            parser.at = start
    parser.lines()
    if parser.keyword() != "{" and parser.peek() != "(":
        if parser.at == start:
            raise parser.unexpected()
        parser.doubts.append("shells differ over a function without braces")
    node = Node("function", [_nested_command(parser)])
    node.name = name
    return node


def _coproc(parser: Parser) -> Node:
    parser.doubts.append("bash and zsh read coproc differently")
    name = parser.keyword()
    if is_name(name) and parser.text[parser.at + len(name) :].lstrip(" ").startswith(("{", "(")):
        parser.at += len(name)
        parser.blanks()
    return Node("background", [_nested_command(parser)])


def _test(parser: Parser) -> Node:
    node = Node("test")
    parser.lines()
    while not _take(parser, "]]"):
        word = _regex(parser) if node.words[-1:] == [[(TEXT, "=~", False)]] else parser.word()
        operator = next(
            (one for one in ("&&", "||", "(", ")", "<", ">") if not word and parser.take(one)), ""
        )
        if not (word or operator):
            raise parser.unexpected()
        node.words.append(word or operator)
        parser.lines()
    return node


def _regex(parser: Parser) -> Word:
    """After =~, parentheses and bars belong to the word."""
    parts: list[Part] = []
    depth = 0
    while (char := parser.peek()) and (depth or char in "(|" or char not in WORD_END):
        if char in "\\'\"$`":
            parser.quoting(parts, False)
            continue
        if char in "<>" and parser.peek(1) == "(":
            raise parser.fail("a process substitution stands in a regex")
        depth += (char == "(") - (char == ")")
        add_text(parts, char, False)
        parser.at += 1
    return parts or [(TEXT, "", True)]


_READERS = {
    "{": _group,
    "[[": _test,
    "if": _if,
    "for": _for,
    "select": _select,
    "foreach": _foreach,
    "repeat": _repeat,
    "case": _case,
    "function": _function,
    "coproc": _coproc,
}
