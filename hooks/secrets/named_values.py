"""Finding the value that belongs to a telling name, in whatever language the text is."""

from __future__ import annotations

from .found import Candidate
from .literals import argument, bare, quoted
from .names import label_for
from .text import ALNUM, QUOTES, WORD, has_any

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .found import Bar
    from .names import Kind
    from .text import Text

_CLOSERS = " \"'`\\]*"
# What may lead from a name to its value when the two are fields of one entry.
_VALUE_FIELDS = ("value", "default", "content", "string>")


def value_after(text: Text, start: int, end: int, name: str, kind: Kind) -> Candidate | None:
    if kind == "weak" and not _weak_name_tells(text, start, end, name):
        return None
    is_type = text.plain.endswith("::", 0, start) and text.plain.startswith(('"', "'"), end)
    if is_type or name.endswith("--"):
        return None
    at = text.skip(end, _CLOSERS, 40)
    operator = text.plain[at : at + 1]
    is_quoted = text.plain[end : end + 1] in QUOTES + "\\"
    if (is_quoted or operator == "\n") and (span := _value_field(text, at)):
        loose = False
    elif operator in ("=", ":") or text.plain.startswith("?=", at):
        span, loose = _assigned(text, start, at), False
    elif operator == ">":
        span, loose = _element(text, start, at), False
    elif operator == "(" or (operator == "," and _is_argument_name(text, start, name)):
        span, loose = quoted(text, text.skip(at + 1, " \n")), not name.startswith("--")
    elif operator == "<":
        span, loose = _value_field(text, text.skip(at, "</key>", 6)), False
    elif text.plain.startswith(" ", end) and text.plain[start - 1 : start] != "/":
        return _after_space(text, start, end, name, kind)
    else:
        return None
    if not span or span[0] == span[1]:
        return None
    return Candidate(*span, label_for(name), _bar(name, kind, loose), loose)


def _is_argument_name(text: Text, start: int, name: str) -> bool:
    """As in `define("NAME", ...)` or `["--name", ...]`, and not one in a list of names."""
    before = text.behind(start, 40)
    if not before.endswith(tuple(QUOTES)):
        return False
    return name.startswith("--") or before[:-1].rstrip(" \n").endswith("(")


def _bar(name: str, kind: Kind, loose: bool) -> Bar:
    if kind != "password" or loose or name.lower() == "pass":
        return "random"
    return "chosen" if name.startswith("--") else "strong"


def _weak_name_tells(text: Text, start: int, end: int, name: str) -> bool:
    """It does in a URL's query, as a flag, and as the login of npm or Docker."""
    if name.startswith(("--", "_auth")):
        return True
    if name == "auth":
        return text.plain.startswith(('":', '\\":'), end)
    return text.plain.startswith("=", end) and text.plain[start - 1 : start] in ("?", "&")


def _assigned(text: Text, start: int, operator: int) -> tuple[int, int] | None:
    plain = text.plain
    if plain.startswith(("::", "://"), operator):
        return None
    at = text.skip(operator, "=:?", 3)
    if plain.startswith(("=> ", "=>'", '=>"', ":-"), operator):
        at += 1
    at = text.skip(at + 2 if plain.startswith("** ", at) else at, " ")
    if plain.startswith(("\n", "|\n", ">\n", "|-\n", ">-\n", "(\n"), at):
        return _on_next_line(text, at)
    if span := quoted(text, at) or (plain[operator] == ":" and _after_type(text, at)):
        return span
    before = text.line_before(start, 100).rstrip(WORD + ".").strip(" ")
    return bare(text, at, starts_line=before in ("", "export", "-") or before[-1] in ":0123456789")


def _on_next_line(text: Text, at: int) -> tuple[int, int] | None:
    """An indented value. After NAME= and a line break, what follows is the next setting."""
    begin = text.skip(at, "|>-(\n", 4)
    if not text.plain.startswith(" ", begin):
        return None
    begin = text.skip(begin, " ")
    if span := _value_field(text, begin):
        return span
    if text.plain[at] in "|>":
        return bare(text, begin, starts_line=True)
    span = quoted(text, begin)
    return span if span and not text.plain.startswith(":", span[1] + 1) else None


def _after_type(text: Text, at: int) -> tuple[int, int] | None:
    """As in `token: str = "..."`."""
    end = text.skip(at, ALNUM + " &'[]|?_", 30)
    return quoted(text, text.skip(end + 1, " ")) if text.plain.startswith("= ", end) else None


def _element(text: Text, start: int, at: int) -> tuple[int, int] | None:
    if text.plain[start - 1 : start] not in ("<", ":"):
        return None
    begin = at + 10 if text.plain.startswith("<![CDATA[", at + 1) else at + 1
    value, closed, _ = text.line_after(begin, 2000).partition("</")
    return (begin, begin + len(value.removesuffix("]]>"))) if closed else None


def _value_field(text: Text, at: int) -> tuple[int, int] | None:
    """As in `name="password" value="..."`, in XML, JSON, YAML or HCL."""
    at = text.skip(at, ' \n,{<"\\', 80)
    if not text.lower.startswith(_VALUE_FIELDS, at):
        return None
    operator = text.skip(text.skip(at, ALNUM, 7), _CLOSERS)
    if text.plain.startswith(">", operator):
        return _element(text, at, operator)
    if not text.plain.startswith(("=", ":"), operator):
        return None
    begin = text.skip(operator + 1, " ")
    return quoted(text, begin) or bare(text, begin, starts_line=True)


def _after_space(text: Text, start: int, end: int, name: str, kind: Kind) -> Candidate | None:
    """A flag, a line of a netrc or a Dockerfile, a statement in SQL, or a sentence."""
    at = text.skip(end, " ")
    if text.plain.startswith(("is ", "is: ", "string = "), at):
        at = text.skip(text.skip(at, ALNUM), " :=")
    span = argument(text, at)
    value = text.plain[span[0] : span[1]]
    if len(value) < 4 or value[0] == "-":
        return None
    if name == "password" and _is_netrc(text, start, span[1]):
        return Candidate(*span, "password in a netrc", "any")
    is_flag = name.startswith("-") and len(name) > 3
    if span[0] == at and (value.isalpha() and value.islower() and not is_flag):
        return None
    if span[0] == at and not is_flag:
        if has_any(value, "([{<:") or ("/" in value and "." in value) or "=" in value.rstrip("="):
            return None
        span = at, at + len(value.rstrip(".?"))
    if kind == "password" and (is_flag or (span[0] > at and name.isupper())):
        return Candidate(*span, label_for(name), "chosen", loose=not is_flag)
    return Candidate(*span, label_for(name), "random", loose=not is_flag)


def _is_netrc(text: Text, start: int, end: int) -> bool:
    words = text.behind(start, 200).split()[-4:]
    if words[-2:-1] == ["machine"]:
        return "." in words[-1] and not text.line_after(end).split("login")[0].strip()
    return words[-2:-1] == ["login"] and (words[0] == "machine" or words[-3:-2] == ["default"])
