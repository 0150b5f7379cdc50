"""A long log is read in stretches, side by side."""

import json

import pytest

from permhooks.hooks.state import history


@pytest.mark.parametrize("size", [1, 7, 180, 10_000])
def test_each_line_is_in_one_stretch(size, world):
    for number in range(6):
        world.judge(f"echo {'x' * number}")
    (path,) = (world.state / "log").iterdir()
    lines = path.read_bytes().splitlines()
    path.write_bytes(b"\n".join(lines))  # the last has no line end yet
    stretches = history.stretches(str(world.state), "", size)
    found = [entry for one in stretches for entry in history.entries_in(one)]
    assert found == list(map(json.loads, lines)) and len(found) == 6


def test_stats_counts_a_log_that_several_processes_read(world):
    for command in ("ls", "make", "sudo ls"):
        world.judge(command)
    (path,) = (world.state / "log").iterdir()
    lines = path.read_bytes()
    times = (33 << 20) // len(lines)
    path.write_bytes(lines * times)
    report = json.loads(world.cli("stats", "--json"))
    assert list(report["days"].values()) == [
        {"allow": times, "pass": times, "ask": times, "deny": 0}
    ]
    assert report["rules"] == {"system.sudo": times} and report["prompts_saved"] == times
