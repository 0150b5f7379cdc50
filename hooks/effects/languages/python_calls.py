"""Following Python code from top to bottom. It knows strings and paths, and is no interpreter."""

from __future__ import annotations

import ast
import os
import warnings

from ....rules.patterns import has_magic
from ...shell.globbing import expand_glob
from ...shell.holes import is_known
from .inline import perform, table, variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation
    from .inline import Value

_MOST_ROUNDS = 50
_KEEP_VALUE = frozenset(
    """str Path PurePath PosixPath abspath realpath normpath fspath resolve absolute as_posix strip
    rstrip decode encode read readlines readline splitlines list sorted text content dumps
    b64encode""".split()  # noqa: SIM905
)
_PRINTS = ("print", "pprint", "pprint.pprint", "sys.stdout.write", "sys.stderr.write")


def follow(run: Invocation, text: str) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, MemoryError):
        return  # Python would run none of it either
    _Follower(run).block(tree.body)


class _Follower:
    def __init__(self, run: Invocation) -> None:
        self.run, self.actions = run, table(run, "python")
        self.names: dict[str, Value] = {}
        self.imports: dict[str, str] = {}
        self.rounds = _MOST_ROUNDS

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.run.script.deadline.left()
            self.statement(statement)

    def statement(self, node: ast.AST) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            self.imports |= {a.asname or a.name: module + a.name for a in node.names}
        elif isinstance(node, ast.Assign):
            value = self.value(node.value)
            for target in node.targets:
                self.bind(target, value)
        elif isinstance(node, ast.withitem):
            self.bind(node.optional_vars, self.value(node.context_expr))
        elif isinstance(node, ast.For):
            for item in self.items(node.iter):
                self.bind(node.target, item)
                self.block(node.body)
        elif isinstance(node, ast.arg):
            self.names[node.arg] = None
        elif isinstance(node, ast.expr):
            self.value(node)
        else:
            for child in ast.iter_child_nodes(node):
                self.statement(child)
            if isinstance(node, ast.AugAssign | ast.AnnAssign):
                self.bind(node.target, None)

    def items(self, node: ast.expr) -> list[Value]:
        value = self.value(node)
        if not isinstance(value, list):
            return [value if value and not is_known(value) else None]
        self.rounds -= len(value)
        if self.rounds < 0 and value:
            return [self.run.holes.new("each item", choices=tuple(value))]
        return list(value) or [None]

    def bind(self, target: ast.expr | None, value: Value) -> None:
        for node in ast.walk(target) if target else ():
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.names[node.id] = value if node is target else None

    def dotted(self, node: ast.expr) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self.dotted(node.value)}.{node.attr}"
        if isinstance(node, ast.Call) and self.dotted(node.func) == "__import__" and node.args:
            return str(self.value(node.args[0]))
        return self.imports.get(node.id, node.id) if isinstance(node, ast.Name) else "?"

    def value(self, node: ast.expr) -> Value:
        if isinstance(node, ast.Constant):
            return node.value if isinstance(node.value, str) and "\0" not in node.value else None
        if isinstance(node, ast.Call):
            return self.call(node)
        if isinstance(node, ast.Name | ast.Attribute) and self.dotted(node) == "os.environ":
            return self.run.script.whole_environment(self.run.state)
        if isinstance(node, ast.Name):
            return self.names.get(node.id)
        if isinstance(node, ast.Subscript):
            return self.subscript(node)
        if isinstance(node, ast.ListComp | ast.GeneratorExp | ast.SetComp):
            return self.comprehension(node)
        values = [
            self.value(child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
        ]
        texts = [value for value in values if isinstance(value, str)]
        if isinstance(node, ast.List | ast.Tuple):
            return [
                v if isinstance(v, str) else self.run.holes.new("...", kind="word") for v in values
            ]
        if len(texts) == len(values) and texts:
            if isinstance(node, ast.JoinedStr | ast.FormattedValue) or isinstance(
                getattr(node, "op", 0), ast.Add
            ):
                return "".join(texts)
            if isinstance(getattr(node, "op", 0), ast.Div):
                return os.path.join(*texts)
            if isinstance(node, ast.Attribute) and node.attr in ("parent", "name", *_KEEP_VALUE):
                return os.path.dirname(texts[0]) or "." if node.attr == "parent" else texts[0]
        return (
            None
            if isinstance(node, ast.Compare | ast.UnaryOp | ast.IfExp)
            else self.derived(values)
        )

    def derived(self, values: list[Value]) -> Value:
        """Unknown, but still carrying the secrets and downloads that went into it."""
        text = "".join("".join(value or "") for value in values)
        return self.run.holes.new("...", text) if self.run.holes.sources(text) else None

    def subscript(self, node: ast.Subscript) -> Value:
        name = self.dotted(node.value)
        key = self.value(node.slice)
        if name == "os.environ":
            return (
                variable(self.run, key)
                if isinstance(key, str) and is_known(key)
                else self.value(node.value)
            )
        if (
            name == "sys.argv"
            and isinstance(node.slice, ast.Constant)
            and isinstance(node.slice.value, int)
        ):
            command = self.run.command
            return dict(enumerate(command.rest or ["-c", *command.own])).get(node.slice.value)
        return self.derived([self.value(node.value)])

    def comprehension(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> Value:
        found = []
        for item in self.items(node.generators[0].iter):
            self.bind(node.generators[0].target, item)
            for inner in node.generators[1:]:
                self.bind(inner.target, self.derived([self.value(inner.iter)]))
            found.append(self.value(node.elt))
        return self.derived(found)

    def call(self, node: ast.Call) -> Value:
        name = self.dotted(node.func)
        last = name.rpartition(".")[2]
        args = [self.value(arg) for arg in node.args]
        keywords = {keyword.arg: self.value(keyword.value) for keyword in node.keywords}
        args = args or [
            keywords.get(key) for key in ("args", "file", "path", "url") if key in keywords
        ]
        if name in ("os.getenv", "os.environ.get") and args and isinstance(args[0], str):
            return variable(self.run, args[0])
        on_value = isinstance(node.func, ast.Attribute) and name not in self.actions
        receiver = (
            self.value(node.func.value)
            if on_value and isinstance(node.func, ast.Attribute)
            else None
        )
        action = self.actions.get(name) or (self.actions.get(f".{last}") if receiver else None)
        args = args if receiver is None else [receiver, *args]
        if name in _PRINTS:
            self.run.print(
                self.run.holes.new("$(python ...)", "".join("".join(a or "") for a in args))
            )
        if action == "open":
            mode = keywords.get("mode") or (args[1] if args[1:] else "r") or "r"
            action = "replace" if "w" in mode else "append" if {*"ax+"} & {*mode} else "read"
            args = args[:1]
        if action == "fetch":
            self.run.script.flow(
                "".join(
                    "".join(v or "")
                    for v in (*args[1:], *keywords.values())
                    if not self.is_variable(v)
                ),
                "network",
            )
        if action:
            return self.act(action, args, keywords.get("cwd"))
        return self.computed(name, last, args, list(keywords.values()))

    def is_variable(self, value: Value) -> bool:
        return all(
            source.kind == "secret" and not source.how
            for source in self.run.holes.sources("".join(value or ""))
        )

    def act(self, action: str, args: list[Value], cwd: Value) -> Value:
        run, outer = self.run, self.run.state
        if action == "chdir":
            run.change_folder(
                args[0] if args and isinstance(args[0], str) else run.holes.new("a folder")
            )
            return None
        if isinstance(cwd, str):
            run.state = outer.but(cwd=outer.absolute(cwd))
        result = perform(run, action, args)
        run.state = outer
        return result

    def computed(self, name: str, last: str, args: list[Value], others: list[Value]) -> Value:
        run = self.run
        texts = [arg for arg in args if isinstance(arg, str)]
        if last in ("home", "getcwd", "cwd") and not args:
            return run.script.home if last == "home" else run.state.cwd
        if name.startswith("tempfile."):
            return "/tmp" if last == "gettempdir" else "/tmp/tmpXXXXXX"
        if last in ("len", "bool", "keys", "exists", "isfile", "hexdigest"):
            return None
        if texts and len(texts) == len(args):
            if last in ("expanduser", "expandvars"):
                home = [
                    one for one in ("~", "$HOME", "${HOME}") if f"{texts[0]}/".startswith(f"{one}/")
                ]
                return run.script.home + texts[0][len(home[0]) :] if home else texts[0]
            if name == "os.path.join" or last in ("joinpath", "Path", "PurePath"):
                return os.path.join(*texts)
            if last in ("glob", "iglob", "rglob", "iterdir") and is_known("".join(texts)):
                pattern = os.path.join(
                    *texts[:1],
                    *["**"] * (last == "rglob"),
                    *texts[1:],
                    *["*"] * (last == "iterdir"),
                )
                return (
                    expand_glob(pattern, run.state, run.script) if has_magic(pattern) else [pattern]
                )
            if last == "split" and len(texts) == 1 and is_known(texts[0]):
                return texts[0].split()
        if last in _KEEP_VALUE and args:
            return args[0]
        return self.derived(args + others)
