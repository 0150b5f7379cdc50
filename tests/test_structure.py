import ast

import pytest

from support.world import REPOSITORY

MAY_IMPORT = {
    "rules": {"rules"},
    "hooks": {"rules", "hooks"},
    "installer": {"rules", "hooks", "installer"},
    "cli": {"rules", "hooks", "installer", "cli"},
    "sdk": {"rules", "hooks", "installer", "sdk"},
}


def imports(folder):
    """Each relative import below a folder, as the parts of the module's name."""
    for path in (REPOSITORY / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level:
                yield (
                    *path.relative_to(REPOSITORY).parts[: -node.level],
                    *(node.module or "").split("."),
                )


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way(package):
    assert {parts[0] for parts in imports(package)} <= MAY_IMPORT[package]


def test_the_shell_knows_nothing_of_effects_or_checks():
    assert {parts[1] for parts in imports("hooks/shell") if parts[0] == "hooks"} == {
        "shell",
        "limits",
    }
