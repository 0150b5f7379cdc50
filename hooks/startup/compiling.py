"""Making the bundle: our modules as code, in a form that is quick to load."""

from __future__ import annotations

import ast
import marshal
import os
import sys
from collections.abc import Callable, Container, Iterator
from importlib.util import resolve_name
from types import CodeType

from ...rules.cache import is_checkout
from ...rules.locations import PACKAGE

# Each is kept in one piece with all that it imports, so that they share their strings.
_LEADERS = (
    "main",
    "secrets.around",
    "gate",
    "policy.policies",
    "effects.interpreter",
    "shell.evaluate.shell",
    "effects.dispatch",
    "state.saved.marks",
    "state.saved.locks",
    "state.saved.digests",
    "state.saved.saved_files",
    "context.git_process",
    "state.saved.head_start",
)


def compile_modules(stamp_of: Callable[[str], int | None]) -> dict[str, bytes]:
    """By module name, the piece that holds it.

    A piece has, for each of its modules: a path that changes with the source, its stamp, the code.
    """
    sys.dont_write_bytecode = True  # a new __pycache__ would change a folder's stamp
    paths = dict(_sources())
    watched = {
        name: path if is_checkout() else os.path.dirname(path) for name, path in paths.items()
    }
    stamps = {name: stamp_of(path) for name, path in watched.items()}
    left = set(paths)
    pieces: dict[str, bytes] = {}
    leaders = [f"permhooks.hooks.{name}" for name in _LEADERS]
    for leader in (*leaders, *paths):
        group, waiting = {}, [leader]
        while waiting:
            name = waiting.pop()
            if name in left:
                left.remove(name)
                code, imported = _slim(name, paths)
                group[name] = watched[name], stamps[name], code
                waiting += imported if leader in leaders else []
        pieces |= dict.fromkeys(group, marshal.dumps(group))
    return pieces


def _slim(name: str, paths: dict[str, str]) -> tuple[CodeType, list[str]]:
    """A module's code, and the modules of ours that it imports at the top."""
    with open(paths[name], "rb") as file:
        tree = ast.parse(file.read(), paths[name])
    slimming = _Slimming(name.rpartition(".")[0], paths)
    tree.body = slimming.block(tree.body, at_top=True)
    code = compile(tree, paths[name], "exec", dont_inherit=True, optimize=2)
    return _without_lines(code), slimming.imported


def _without_lines(code: CodeType) -> CodeType:
    """The hook prints no traceback, and the positions in the source are a quarter of the code."""
    inner = (_without_lines(one) if isinstance(one, CodeType) else one for one in code.co_consts)
    return code.replace(co_consts=tuple(inner), co_linetable=b"")


def _sources() -> Iterator[tuple[str, str]]:
    for top in ("hooks", "rules"):
        for folder, _, files in os.walk(f"{PACKAGE}/{top}"):
            for file in files:
                if file.endswith(".py") and file != "__init__.py":
                    path = f"{folder}/{file}"
                    name = path[len(PACKAGE) :].removesuffix(".py")
                    yield "permhooks" + name.replace("/", "."), path


class _Slimming:
    """Takes the types out of a module, and spells its imports in full."""

    def __init__(self, package: str, modules: Container[str]) -> None:
        self.package, self.modules = package, modules
        self.imported: list[str] = []

    def block(self, body: list[ast.stmt], at_top: bool = False) -> list[ast.stmt]:
        return [new for old in body for new in self._statement(old, at_top)]

    def _statement(self, statement: ast.stmt, at_top: bool) -> list[ast.stmt]:
        match statement:
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                return self.block(statement.orelse, at_top)
            case ast.ImportFrom(module="__future__"):
                return []
            case ast.ImportFrom(level=level) if level:
                return self._import(statement, at_top)
            case ast.AnnAssign(value=ast.expr() as value) if at_top:
                return [ast.copy_location(ast.Assign([statement.target], value), statement)]
            case ast.AnnAssign():  # in a class, it names a field of a record
                statement.annotation = ast.copy_location(ast.Constant(None), statement)
            case ast.FunctionDef(args=args):
                statement.returns = None
                for argument in ast.iter_child_nodes(args):
                    if isinstance(argument, ast.arg):
                        argument.annotation = None
        branches = (*getattr(statement, "handlers", ()), *getattr(statement, "cases", ()))
        for part in (statement, *branches):
            for field in ("body", "orelse", "finalbody"):
                if body := getattr(part, field, None):
                    setattr(part, field, self.block(body))
        return [statement]

    def _import(self, statement: ast.ImportFrom, at_top: bool) -> list[ast.stmt]:
        """`from . import x` takes a module, which its package need not have as an attribute."""
        base = resolve_name("." * statement.level + (statement.module or ""), self.package)
        modules = {one.asname or one.name: f"{base}.{one.name}" for one in statement.names}
        takes_modules = all(module in self.modules for module in modules.values())
        if at_top:
            self.imported += modules.values() if takes_modules else [base]
        if not takes_modules:
            return [ast.copy_location(ast.ImportFrom(base, statement.names, 0), statement)]
        # With a `fromlist`, the module itself is given and not the package at the top.
        line = "{} = __import__({!r}, fromlist=('__name__',))"
        return ast.parse("\n".join(line.format(*item) for item in modules.items())).body
