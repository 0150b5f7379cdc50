"""What the hook imports, which is most of its time, and the bundle that it imports from."""

import ast
import subprocess

import pytest

from permhooks.installer.launcher import this_install
from support.world import REPOSITORY

ALWAYS = "gc zlib errno _json stat _stat genericpath posixpath os.path"
SOMETIMES = "_blake2 fcntl select"
# Runs boot.py, with the given code in place of its exit.
BOOT = """
import posix, sys
before, real_exit, last = set(sys.modules), posix._exit, sys.argv.pop(1)
def leave(status):
    exec(last, globals())
    sys.stderr.flush()
    real_exit(0)
posix._exit = leave
del sys.argv[0]
exec(compile(open(sys.argv[0]).read(), "boot.py", "exec"), {"__file__": sys.argv[0]})
"""


def after_the_hook(world, call, code):
    """What the code prints, in the hook's process."""
    python, *args = this_install()
    payload = world.payload(*world.parts(call))
    world.send(payload)
    done = subprocess.run(
        [python, "-IS", "-c", BOOT, f"sys.stdout = sys.stderr\n{code}", *args],
        env=world.env,
        input=payload,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stderr.decode().split()


def edit(name):
    return "Edit", {"file_path": f"{{project}}/{name}", "old_string": "a", "new_string": "b"}


@pytest.mark.parametrize(
    ("call", "most"),
    [
        ("Read(README.md)", 84),
        ("cat README.md | head", 104),
        ("git commit -m fix", 124),
        (edit("package.json"), 100),
    ],
)
def test_what_a_plain_call_imports(call, most, installed):
    """Raise these only with a measurement."""
    code = "print(*(m.__name__ if n == 'os' else n for n, m in sys.modules.items() if n not in before))"
    found = set(after_the_hook(installed, call, code))
    ours = {name for name in found if name.startswith("permhooks")}
    assert found - ours <= {*ALWAYS.split(), *SOMETIMES.split()}
    assert most * 0.8 < len(ours) <= most, sorted(ours)


def test_every_module_loads_from_the_bundle(installed):
    paths = (REPOSITORY / "hooks").rglob("*.py")
    left_out = ["boot", *(one.stem for one in paths if "Only for type checks" in one.read_text())]
    code = """
bundle = __builtins__.__import__.__self__
names = [name for name in bundle.names if name.rpartition(".")[2] not in LEFT_OUT]
loaded = [sys.modules.get(name) or bundle.module(name) for name in names]
print(*(one.__name__ for one in loaded if one.__spec__ is None))
"""
    names = after_the_hook(installed, "ls", code.replace("LEFT_OUT", repr(left_out)))
    assert "permhooks.hooks.effects.analysers.tasks.mise" in names and len(names) > 300


def test_a_package_holds_no_code():
    """The bundle imports a module without the packages above it."""
    paths = [path for top in ("hooks", "rules") for path in (REPOSITORY / top).rglob("__init__.py")]
    assert {type(one) for path in paths for one in ast.parse(path.read_text()).body} == {ast.Expr}


def test_the_stand_in_for_os_has_all_that_os_has(installed):
    code = """
import os as stand_in
from os import makedirs
import os, os.path, shutil, subprocess, tempfile
print(stand_in is os, stand_in.environ is os.environ, makedirs is os.makedirs)
print(*(name for name in os.__all__ if getattr(stand_in, name) is not getattr(os, name)))
for path in ("caf\\u00e9\\udcff", b"caf\\xc3\\xa9\\xff"):
    assert stand_in.fsencode(path) == os.fsencode(path)
    assert stand_in.fsdecode(path) == os.fsdecode(path)
"""
    found = after_the_hook(installed, "ls", code)
    assert found[:3] == ["False", "True", "True"]
    assert set(found[3:]) <= {"fsencode", "fsdecode", "defpath", "devnull"}
