"""Compiling the modules of the bundle, without what only people and type checkers read."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import CodeType
from typing import TypeVar

from ..rules.locations import PACKAGE

Stamp = TypeVar("Stamp")
# What most calls need; with them goes all that they import at their top. Every call reads the
# whole bundle, so a rare module is cheaper outside it.
_ROOTS = (
    "hooks.main",
    "hooks.effects.script",
    "hooks.effects.languages.echo",
    "hooks.shell.redirects",
)
_STANDARD = tuple(
    "collections copyreg enum functools keyword operator reprlib signal types".split()
)
_LOADED_BEFORE = ("hooks", "rules", "rules.cache", "rules.files", "rules.locations")


class _Stripper(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return ast.copy_location(plain, node)

    def visit_If(self, node: ast.If) -> ast.AST | None:
        for_types = isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING"
        return None if for_types else self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module == "__future__" else node


def _is_standard(name: str) -> bool:
    return name in _STANDARD or name.partition(".")[0] in ("json", "re")


def compile_modules(stamp: Callable[[str], Stamp]) -> dict[str, tuple[str, Stamp, CodeType]]:
    """By module name: its path, the stamp of its source, and its code."""
    import_module("permhooks.hooks.main")  # so that what it needs of the standard library shows
    modules = {}
    names = list(_ROOTS)
    for name in names:
        place = Path(PACKAGE, *name.split("."))
        path = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        before, tree = stamp(str(path)), _Stripper().visit(ast.parse(path.read_bytes()))
        code = compile(tree, path, "exec", dont_inherit=True, optimize=2)
        modules[f"permhooks.{name}"] = str(path), before, code
        needed = [name.rpartition(".")[0]] + [
            ".".join([*name.split(".")[: -node.level], node.module or node.names[0].name])
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.level
        ]
        names += [one for one in dict.fromkeys(needed) if one not in (*names, *_LOADED_BEFORE)]
    for name in [name for name in sys.modules if _is_standard(name)]:
        spec = sys.modules[name].__spec__
        if spec and spec.origin and spec.origin.endswith(".py"):
            before, source = stamp(spec.origin), Path(spec.origin).read_bytes()
            code = compile(source, spec.origin, "exec", dont_inherit=True, optimize=2)
            modules[name] = spec.origin, before, code
    return modules
