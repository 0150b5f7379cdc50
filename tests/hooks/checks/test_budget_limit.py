import json
import random
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from permhooks.hooks.state.history import oldest_first

SEARCH = "WebSearch(x)"
NOON = datetime(2027, 1, 8, 12, tzinfo=UTC).timestamp()


def budget(world, verdict="deny", selector='tool = "WebSearch"', **keys):
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    world.rules("\n".join(['timezone = "UTC"', f"[[{verdict}]]", 'id = "b"', selector, *lines]))


def write(path, content="x"):
    return "Write", {"file_path": f"{{project}}/{path}", "content": content}


def test_calls_per_session(world):
    budget(world, limit=2)
    assert world.verdicts(SEARCH, "ls", SEARCH, SEARCH) == ["pass", "allow", "pass", "deny"]
    decision = world.decide(SEARCH, agent_id="sub")
    assert "2 of 2 calls used for this session. It starts again in a new session" in decision.reason
    assert world.verdict(SEARCH, session_id="another") == "pass"


@pytest.mark.parametrize(("per", "field"), [("prompt", "prompt_id"), ("agent", "agent_id")])
def test_narrower_scopes(per, field, world):
    budget(world, limit=1, per=per)
    assert [world.verdict(SEARCH, **{field: name}) for name in "aab"] == ["pass", "deny", "pass"]


def test_a_day_runs_across_sessions_until_midnight(world):
    budget(world, limit=1, per="day")
    world.decide(SEARCH, NOON)
    assert (
        "room again at Sat 2027-01-09 00:00"
        in world.decide(SEARCH, NOON + 43199, session_id="b").reason
    )
    assert world.verdict(SEARCH, now=NOON + 43200) == "pass"


def test_a_span_slides(world):
    budget(world, selector='command = "git push"', limit=2, per="1h")
    decisions = [
        world.decide("git push", NOON + 60 * m, session_id=str(m)) for m in (0, 30, 59, 61, 62)
    ]
    assert [decision.verdict for decision in decisions] == ["pass", "pass", "deny", "pass", "deny"]
    assert "room again at Fri 2027-01-08 13:00" in decisions[2].reason


def test_a_users_budget_runs_across_projects(world):
    world.user_rules('[[deny]]\ntool = "WebSearch"\nlimit = 1\nper = "day"\n')
    assert world.verdict(SEARCH) == "pass"
    world.extra_env["CLAUDE_PROJECT_DIR"] = str(world.home / "other-project")
    assert world.verdict(SEARCH) == "deny"


def test_files_are_distinct_real_paths(world):
    budget(world, selector='path = "src/**"\naccess = "write"', limit=3, count="files")
    (world.project / "link").symlink_to("src")
    calls = (
        write("src/a"),
        "echo >> link/a",
        write("docs/x"),
        "touch src/b src/c src/d",
        "mkdir src/e; touch src/{b,c}",
    )
    assert world.verdicts(*calls) == ["pass", "pass", "pass", "deny", "pass"]
    assert world.verdicts(write("src/d"), write("src/a")) == ["deny", "pass"]


def test_bytes_written(world):
    budget(world, selector='tool = ["Write", "Edit"]', limit=10, count="bytes")
    edit = "Edit", {"file_path": "{project}/a", "old_string": "a" * 50, "new_string": "1234"}
    assert world.verdicts(write("a", "ééé"), write("b", "12345"), edit, write("c")) == [
        "pass",
        "deny",
        "pass",
        "deny",
    ]


def test_repeats_are_in_a_row(world):
    budget(world, selector='tool = "Bash"', limit=2, count="repeats")
    again = "Bash", {"command": "make", "description": "Try again"}
    assert world.verdicts("make", again, "make", "Read(README.md)", "make") == [
        "pass",
        "pass",
        "deny",
        "allow",
        "pass",
    ]


def test_a_refused_call_spends_nothing_of_any_budget(world):
    world.rules('[[deny]]\ntool = "Bash"\nlimit = 3\n[[deny]]\ncommand = "make"\nlimit = 1\n')
    calls = ("make", "make", "rm -rf ~", "sudo x", "pytest", "pytest", "pytest")
    assert world.verdicts(*calls) == ["pass", "deny", "deny", "ask", "pass", "pass", "deny"]


def test_a_call_seen_twice_spends_once(world):
    budget(world, limit=2)
    assert [world.verdict(SEARCH, tool_use_id=name) for name in "aabbc"] == ["pass"] * 4 + ["deny"]


def test_approval_grants_the_limit_once_more_and_refusal_does_not(world):
    budget(world, "ask", limit=2)
    assert world.verdicts(SEARCH, SEARCH, SEARCH) == ["pass", "pass", "ask"]
    asked = world.decide(SEARCH)
    assert asked.verdict == "ask"
    world.approve(asked)
    assert world.verdict(SEARCH) == "pass"
    world.approve(asked)
    assert world.verdict(SEARCH) == "ask"


def test_what_the_user_approves_is_counted(world):
    budget(world, selector='tool = "Bash"', limit=1)
    world.approve(world.decide("sudo x"))
    assert world.verdict("make") == "deny"


def test_a_remembered_approval_lasts_for_the_session(world):
    world.rules('[[ask]]\ncommand = "git push"\nremember = true\n')
    assert world.verdicts("git push", "git push") == ["ask", "ask"]
    world.approve(world.decide("git push"))
    assert world.verdicts("git push origin x", "git push -f") == ["pass", "ask"]
    assert world.verdict("git push", session_id="another") == "ask"


def say(path, name, output, prompt="p1", at=NOON, end="\n"):
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 5,
        "cache_read_input_tokens": 9999,
        "output_tokens": output,
    }
    line = {
        "type": "assistant",
        "timestamp": datetime.fromtimestamp(at, UTC).isoformat(),
        "message": {"id": name, "usage": usage},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(
            json.dumps({"type": "user", "promptId": prompt}) + "\n{torn\n" + json.dumps(line) + end
        )


def test_tokens_are_summed_once_over_the_session_and_its_subagents(world):
    budget(world, "ask", "", limit=100, count="tokens")
    main = world.home / "transcript.jsonl"
    assert world.verdict("make") == "pass"
    for output in (1, 25, 25):
        say(main, "m1", output)
    say(world.home / "transcript/subagents/agent-a.jsonl", "m2", 15)
    say(world.home / "transcript/subagents/workflows/w/agent-b.jsonl", "m3", 10)
    say(main, "m4", 5, end="")
    assert world.verdict("make") == "pass"
    main.write_text(main.read_text() + "\n")
    asked = world.decide("make")
    assert "115 of 100 tokens" in asked.reason
    world.approve(asked)
    say(main, "m5", 80)
    assert world.verdict("make") == "pass"
    say(main, "m6", 1)
    assert world.verdict("make") == "ask"


@pytest.mark.parametrize(
    ("per", "spent", "fresh"),
    [
        ("prompt", {"prompt_id": "p1"}, {"prompt_id": "p2"}),
        ("agent", {}, {"agent_id": "a"}),
        ("day", {"now": NOON + 60}, {"now": NOON + 86400}),
        ("10m", {"now": NOON + 540}, {"now": NOON + 720}),
    ],
)
def test_tokens_in_each_scope(per, spent, fresh, world):
    budget(world, selector="", limit=100, count="tokens", per=per)
    say(world.home / "transcript.jsonl", "m1", 200)
    assert [world.verdict("make", **fields) for fields in (spent, fresh)] == ["deny", "pass"]


def test_a_damaged_ledger_asks_only_under_a_budget(installed):
    budget(installed, limit=5)
    (installed.state / "ledger.sqlite3").write_bytes(b"junk" * 500)
    assert "not a database" in installed.hook(SEARCH).reason
    assert installed.verdicts(SEARCH, "ls", "rm -rf ~") == ["ask", "allow", "deny"]
    installed.cli("reset")
    assert installed.verdict(SEARCH) == "pass"


def test_a_locked_ledger_asks(world, monkeypatch):
    monkeypatch.setattr("permhooks.hooks.state.ledger._WAIT", 0.05)
    budget(world, limit=5)
    world.decide(SEARCH)
    holder = sqlite3.connect(world.state / "ledger.sqlite3", isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    decision = world.decide(SEARCH)
    holder.close()
    assert (decision.verdict, "locked" in decision.reason) == ("ask", True)


def test_128_processes_pass_exactly_the_limit(installed):
    budget(installed, limit=25)
    installed.hook("ls", tool_use_id="permhooks-probe")
    with ThreadPoolExecutor(32) as pool:
        verdicts = list(pool.map(lambda _: installed.hook(("WebSearch", {})).verdict, range(128)))
    assert (verdicts.count("pass"), verdicts.count("deny")) == (25, 103)
    (log,) = (installed.state / "log").iterdir()
    assert len([json.loads(line) for line in log.read_text().splitlines()]) == 128


def test_the_limit_holds_while_processes_are_killed(installed):
    from permhooks.installer.launcher import this_install

    budget(installed, limit=25)
    installed.hook("ls")
    python, *args = this_install()
    delays = [
        delay / 1000 if delay < 200 else None for delay in random.Random(1).sample(range(400), 128)
    ]

    def call(delay):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([python, "-IS", *args], env=installed.env, **pipes) as hook:
            hook.stdin.write(installed.payload("WebSearch", {}))
            hook.stdin.close()
            if delay is not None:
                time.sleep(delay)
                hook.kill()
            return hook.stdout.read() == b"" and hook.wait() > 0

    with ThreadPoolExecutor(32) as pool:
        assert 0 < sum(pool.map(call, delays)) <= 25
    assert "25 of 25" in installed.hook(SEARCH).reason
    assert sum(entry["decision"] == "pass" for entry in oldest_first(str(installed.state))) <= 25
