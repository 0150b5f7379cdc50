"""The short cuts for a large folder change no answer."""

import pytest

from permhooks.hooks.checks import inside_folders
from permhooks.hooks.effects.analysers.system import find


@pytest.mark.parametrize(
    "expression",
    [
        "-name '*.pyc' -delete",
        "-name '*.json' -delete",
        "-type f -name '*.py' -delete",
        "-name .git -delete",
        "-name '*.pyc' -o -delete",
        "-name '*.md' -print0 | xargs -0 rm",
    ],
)
def test_the_same_rules_match(expression, world, monkeypatch):
    world.rules('[[deny]]\npath = "./**/guide.md"')
    found = []
    for many, ending in ((0, find._ending), (1 << 30, lambda args: "")):
        monkeypatch.setattr(inside_folders, "_MANY", many)
        monkeypatch.setattr(find, "_ending", ending)
        decision = world.decide(f"find . {expression}", session_id="")
        found.append((decision.verdict, decision.reason, repr(decision.writes.changes)))
    assert found[0] == found[1]
