import json
from pathlib import Path

import pytest

PAYLOADS = sorted((Path(__file__).parents[2] / "payloads").glob("*.json"))
EXPECTED = {
    "Bash": "run ",
    "Monitor": "run echo hi",
    "PowerShell": "do something unknown",
    "Read": "read src/a.txt",
    "Edit": "edit src/a.txt",
    "Write": "write src/new.txt",
    "NotebookEdit": "edit n.ipynb",
    "Glob": "list src",
    "Grep": "read src",
    "WebFetch": "reach 127.0.0.1",
}


@pytest.mark.parametrize("path", PAYLOADS, ids=lambda path: path.stem)
def test_each_payload_of_the_real_client(path, untouched):
    payload = json.loads(path.read_text().replace("/home/dev/project", "{project}"))
    tool = payload.pop("tool_name")
    decision = untouched.decide((tool, payload.pop("tool_input")), **payload)
    assert decision.effects[0] == f"use {tool}"
    assert decision.effects[-1].startswith(EXPECTED.get(tool, "use "))
    assert (decision.verdict in ("ask", "deny")) == (tool == "PowerShell")


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (("Grep", {"pattern": "x", "path": "~/.ssh/id_ed25519"}), "deny"),
        (("Grep", {"pattern": "KEY", "glob": "*.py", "output_mode": "content"}), "allow"),
        (("Glob", {"pattern": "/etc/*"}), "pass"),
        (("Glob", {"pattern": "{src,../x}/*"}), "pass"),
        (("Monitor", {"command": "rm -rf ~"}), "deny"),
        (("WebFetch", {"url": "file://{home}/.netrc"}), "deny"),
    ],
)
def test_inputs_that_say_more_than_a_path(call, expected, verdict):
    assert verdict(call) == expected


def test_a_declared_tool_is_bound_by_path_and_command_rules(world):
    world.rules('[tools]\nrun_shell.shell = "cmd"\nmcp__fs__read_many.read = "paths"\n')
    assert world.verdict(("run_shell", {"cmd": "rm -rf ~"})) == "deny"
    assert world.verdict(("mcp__fs__read_many", {"paths": ["README.md", ".env"]})) == "deny"
    assert world.verdict(("mcp__fs__read_many", {"paths": ["README.md"]})) == "allow"


def test_leaving_a_work_tree_asks_only_if_work_would_go(world):
    tree = world.project / ".claude/worktrees/fix"
    world.git("worktree", "add", "-q", str(tree))
    leave = ("ExitWorktree", {"action": "remove", "discard_changes": True})
    assert world.verdict(leave, cwd=str(tree)) == "pass"
    (tree / "idea.md").write_text("x")
    assert world.verdict(leave, cwd=str(tree)) == "ask"
