"""Inline Node, Perl, Ruby and PHP: the same plain calls as for Python, found among the tokens."""

from __future__ import annotations

import os
import re

from ..code import finish, is_download, program_text
from .inline import perform, table, variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation
    from .inline import Value

_TOKEN = r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`|[\w$]+|\S"""
_PRINTS = (
    "log",
    "error",
    "write",
    "print",
    "puts",
    "p",
    "say",
    "echo",
    "table",
    "dir",
    "var_dump",
    "print_r",
)
_ENVIRONMENT = ("ENV", "$ENV", "$_ENV")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def analyse(run: Invocation) -> None:
    command = run.command
    text = program_text(run) if not command.has("--version", "--help") else ""
    if run.holes.whole(text.strip()):
        if not is_download(run.script, text):
            run.script.unreadable(f"it runs {command.name} code that cannot be seen")
    elif text:
        javascript = command.name not in ("perl", "ruby", "php")
        tokens = re.findall(_TOKEN if javascript else _TOKEN.partition("|")[2], text, re.DOTALL)
        follower = _Follower(
            run, [token for token in tokens if token[:2] not in ("//", "/*")], javascript
        )
        results = follower.sequence("")
        if command.has("--print"):
            run.print(
                run.holes.new("$(node ...)", "".join("".join(result or "") for result in results))
            )
    finish(run, text)


class _Follower:
    def __init__(self, run: Invocation, tokens: list[str], javascript: bool) -> None:
        self.run, self.tokens, self.javascript = run, tokens[::-1], javascript
        self.actions = table(run, "javascript" if javascript else "others")
        self.names: dict[str, Value] = {}

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[-ahead] if len(self.tokens) >= ahead else ""

    def sequence(self, closer: str) -> list[Value]:
        """The expressions up to a closing bracket."""
        values = []
        while self.tokens and self.peek() != closer:
            if self.peek() in (",", ";", ")", "]", "}"):
                self.tokens.pop()
            else:
                values.append(self.expression())
        del self.tokens[-1:]
        return values

    def expression(self) -> Value:
        self.run.script.deadline.left()
        if self.peek(2) == "=" and self.peek(3) not in ("=", ">", "~"):
            name = self.tokens.pop()
            self.tokens.pop()
            self.names[name] = self.expression()
            return None
        value = self.term()
        while self.peek() == "+" or (self.peek() == "." and not self.javascript):
            self.tokens.pop()
            other = self.term()
            value = (
                value + other
                if isinstance(value, str) and isinstance(other, str)
                else self.derived([value, other])
            )
        return value

    def derived(self, values: list[Value]) -> Value:
        text = "".join("".join(value or "") for value in values)
        return self.run.holes.new("...", text) if self.run.holes.sources(text) else None

    def term(self) -> Value:
        token = self.tokens.pop() if self.tokens else ""
        value: Value = self.names.get(token)
        if token in _CLOSERS:
            values = self.sequence(_CLOSERS[token])
            texts = [one for one in values if isinstance(one, str)]
            value = texts if token == "[" and len(texts) == len(values) else self.derived(values)
        elif token[:1] in ("'", '"', "`") and len(token) > 1:
            value = self.string(token)
        elif not (token[:1].isalpha() or token[:1] in ("_", "$")):
            return None
        return self.chain(token, value)

    def string(self, token: str) -> Value:
        text = re.sub(r"\\([\\'\"`/])", r"\1", token[1:-1])
        if token[0] != "'":
            homes = (
                r"\$\{(?:process\.env\.HOME|[\w.()'\"]*homedir\(\))\}|\$ENV\{HOME\}|#\{Dir\.home\}"
            )
            text = re.sub(homes, lambda _: self.run.script.home, text)
        if token[0] == "`" and not self.javascript:
            return perform(self.run, "shell", [text])
        names = re.findall(r"\$\{([^}]*)\}", text) if token[0] == "`" else []
        values = [
            variable(self.run, n[12:]) if n.startswith("process.env.") else self.names.get(n)
            for n in names
        ]
        if not all(isinstance(value, str) for value in values):
            return self.derived(values)
        for name, value in zip(names, values, strict=True):
            text = text.replace(f"${{{name}}}", str(value))
        return text

    def chain(self, name: str, value: Value) -> Value:
        """What follows a term: members, subscripts and calls."""
        owner = ""
        while True:
            is_environment = name in _ENVIRONMENT or (
                name == "env" and owner in ("process", "Deno", "Bun")
            )
            if is_environment:
                value, name = self.environment(), ""
            elif self.peek() == "." and self.peek(2).isidentifier():
                owner, name = name, self.tokens[-2]
                del self.tokens[-2:]
                if (owner, name) == ("Dir", "home"):
                    value = self.run.script.home
                elif name == "length":
                    value = None
            elif self.peek() == "(":
                self.tokens.pop()
                value = self.call(owner, name, value, self.sequence(")"))
                owner, name = name, ""
            elif (
                not self.javascript
                and name.isidentifier()
                and (name in self.actions or name in _PRINTS)
                and self.tokens
            ):
                args = [self.expression()]
                while self.peek() == "," and self.tokens.pop():
                    args.append(self.expression())
                return self.call(owner, name, value, args)
            else:
                return value

    def environment(self) -> Value:
        if self.peek() in (".", "[", "{") and (key := self.peek(2).strip("'\"")).isupper():
            del self.tokens[-2 if self.peek() == "." else -3 :]
            return variable(self.run, key)
        return self.run.script.whole_environment(self.run.state)

    def call(self, owner: str, name: str, receiver: Value, args: list[Value]) -> Value:
        run = self.run
        texts = [arg for arg in args if isinstance(arg, str)]
        action = self.actions.get(f"{owner}.{name}") or self.actions.get(name)
        if action == "open":
            mode = "".join(texts[:2]) if run.command.name == "perl" else "".join(texts[1:2])
            path = (
                texts[-1].lstrip("<> ")
                if texts and run.command.name == "perl"
                else "".join(texts[:1])
            )
            writes = mode[:1] in (">", "w", "a")
            result = perform(
                run,
                ("append" if mode.startswith((">>", "a")) else "replace") if writes else "read",
                [path],
            )
            run.print(result or "")
            return result
        if action and not (name == "exec" and owner.startswith("re")):
            if action == "fetch":
                run.script.flow(
                    "".join(
                        t for t in texts[1:] if any(s.kind == "read" for s in run.holes.sources(t))
                    ),
                    "network",
                )
            result = perform(run, action, args)
            if name == "readFile" and result:  # it goes to a callback that we do not follow
                run.print(result)
            return result
        if name in _PRINTS:
            run.print(run.holes.new("...", "".join("".join(arg or "") for arg in args)))
        if name in ("homedir", "cwd", "tmpdir"):
            return {"homedir": run.script.home, "cwd": run.state.cwd, "tmpdir": "/tmp"}[name]
        if (
            name in ("join", "resolve", "expand_path")
            and texts
            and len(texts) == len(args)
            and not receiver
        ):
            path = os.path.join(texts[0], *(text.lstrip("/") for text in texts[1:]))
            return run.script.home + path[1:] if name == "expand_path" and path[:1] == "~" else path
        return (
            None
            if name in ("keys", "Boolean", "includes", "existsSync")
            else self.derived([receiver, *args])
        )
