"""A key that the loader takes and the matcher forgets would make an allow rule allow everything."""

import pytest

from permhooks.hooks.decide import circumstances
from permhooks.hooks.facts.table import FACTS
from permhooks.rules import facts, keys

# For each key: a call, a value that matches it, and one that does not.
TRIALS = {
    "tool": ("npm test", 'tool = "Bash"', 'tool = "Write"'),
    "input": ("npm test", 'input.command = "npm *"', 'input.command = "yarn *"'),
    "path": ("Write(src/a.py)", 'path = "src/**"', 'path = "docs/**"'),
    "access": ("Write(src/a.py)", 'access = "write"', 'access = "delete"'),
    "command": ("npm test", 'command = "npm test"', 'command = "npm publish"'),
    "regex": ("npm test", "regex = 'm t'", "regex = 'm p'"),
    "host": ("WebFetch(https://a.example)", 'host = "a.example"', 'host = "b.example"'),
    "match": ("npm test", 'match = "Bash(npm test)"', 'match = "Bash(npm ci)"'),
    "mode": ("npm test", 'mode = "default"', 'mode = "plan"'),
    "agent": ("npm test", 'agent = "Explore"', 'agent = "Plan"'),
    "branch": ("npm test", 'branch = "main"', 'branch = "work"'),
    "env": ("npm test", 'env.LANG = "C*"', 'env.LANG = "fr*"'),
    "target": ("kubectl --context a apply", 'target = "a"', 'target = "b"'),
    "client": ("npm test", 'client = "claude"', 'client = "codex"'),
    "during": ("npm test", 'during = "Mon-Sun"', 'during = "2001-01-01"'),
    "timezone": (
        "npm test",
        'during = "00:00-01:00"\ntimezone = "UTC"',
        'during = "00:00-01:00"\ntimezone = "Asia/Tokyo"',
    ),
    "fact": ("Write(src/a.py)", 'fact = "inside"', 'fact = "outside"'),
}
MIDNIGHT = 1_800_057_600


def test_every_key_has_a_trial():
    assert TRIALS.keys() == keys.SELECTOR.keys()


@pytest.mark.parametrize(
    ("key", "verdict"),
    [
        (key, one)
        for key in TRIALS
        for one in ("deny", "allow")
        if one in keys.ONLY_IN.get(key, [one])
    ],
)
def test_each_key_can_prevent_a_match(key, verdict, world):
    call, *values = TRIALS[key]
    matched = []
    for value in values:
        tool = "" if key == "tool" else 'tool = "*"'
        world.rules(f'[[{verdict}]]\nid = "mine"\n{tool}\n{value}')
        matched.append(world.verdict(call, now=MIDNIGHT, agent_type="Explore"))
    assert matched == [verdict, "pass"]


def test_a_key_with_no_test_is_an_error_and_no_match(world, monkeypatch):
    monkeypatch.delitem(circumstances.OF_CIRCUMSTANCES, "branch")
    world.rules('[[allow]]\ncommand = "npm test"\nbranch = "work"')
    with pytest.raises(KeyError):
        world.verdict("npm test")


def test_every_fact_is_worked_out():
    assert {*FACTS, "read-only", "covered", "handed-on"} == facts.FACTS.keys()
