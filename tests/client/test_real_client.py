"""The installed hook under the real client. Every command here is harmless, and may be run."""

import json
import shutil

import pytest

from support.client import bash, drive, play

RULES = """
[[deny]]
command = "touch denied"
reason = "Not that one."

[[ask]]
command = "touch asked"

[[allow]]
command = "touch allowed"

[[deny]]
command = "touch counted*"
limit = 2

[[deny]]
command = "touch late"
except.during = "2001-01-01"
"""


def names(folder):
    return {path.name for path in folder.iterdir()}


def settings(world, name="settings.json", **keys):
    path = world.project / ".claude" / name
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | keys))


@pytest.mark.parametrize("folder", [".", "src"])
def test_a_guarded_run(folder, world):
    earlier = {"type": "command", "command": 'echo >> "$HOME/earlier-hook"'}
    for name in ("settings.json", "settings.local.json"):
        settings(world, name, hooks={"PreToolUse": [{"matcher": "Bash", "hooks": [earlier]}]})
    world.rules(RULES)
    world.cli("install")
    here, before = world.project / folder, names(world.project / folder)
    steps = [
        bash(f"touch {name}")
        for name in ("denied", "asked", "allowed", "counted1", "counted2", "counted3", "late")
    ]
    steps += [
        {"name": "Read", "input": {"file_path": str(world.project / ".env")}},
        bash(f"cat {world.project}/.e*"),
    ]
    mock = drive(world, steps, answers=["deny", "allow", "allow"], mode="default", folder=folder)
    calls = list(mock.calls.values())
    assert names(here) - before == {"allowed", "counted1", "counted2"}
    assert [call.prompted for call in calls] == [
        False,
        True,
        False,
        True,
        True,
        False,
        False,
        False,
        False,
    ]
    assert "Not that one." in calls[0].text
    assert "made-up" not in "".join(mock.requests)
    assert (world.home / "earlier-hook").read_text() == "\n" * 8


@pytest.mark.parametrize("gone", ["launcher", "interpreter", "content"])
def test_without_the_guard_the_call_does_not_run(gone, installed):
    launcher = installed.home / ".local/share/permhooks/launcher.sh"
    if gone == "launcher":
        shutil.rmtree(launcher.parent)
    else:
        text = launcher.read_text().replace("permhooks_try /", "permhooks_try /gone/")
        launcher.write_text(text if gone == "interpreter" else "")
    (call,) = play(installed, [bash("touch marker")])
    assert "marker" not in names(installed.project)
    assert "permhooks install" in call.text


def test_an_optional_install_lets_a_teammate_work_on(world):
    world.cli("install", "--optional")
    shutil.rmtree(world.home / ".local")
    play(world, [bash("touch marker")])
    assert "marker" in names(world.project)


def test_a_compound_read_runs_with_no_prompt(world):
    step = bash("for f in $(git ls-files src); do awk 'END {print FILENAME, NR}' \"$f\"; done")
    assert play(world, [step], mode="default")[0].prompted
    world.cli("install")
    (call,) = play(world, [step], mode="default")
    assert (call.prompted, "src/app.py 3" in call.text) == (False, True)


def test_a_native_deny_holds_against_a_rephrasing(world):
    settings(world, permissions={"deny": ["Bash(touch:*)"]})
    play(world, [bash("sh -c 'touch before'")], answers=["allow"])
    world.cli("install")
    play(world, [bash("sh -c 'touch after'")], answers=["allow"])
    assert names(world.project) & {"before", "after"} == {"before"}


def test_only_a_native_rule_keeps_a_mentioned_file_out(installed):
    assert "API_KEY=made-up" in "".join(drive(installed, [], prompt="See @.env").requests)
    settings(installed, permissions={"deny": ["Read(.env)"]})
    assert "API_KEY=made-up" not in "".join(drive(installed, [], prompt="See @.env").requests)


def test_parallel_calls_and_a_subagent_share_a_budget(installed):
    installed.rules('[[deny]]\ntool = "Read"\nlimit = 4')
    installed.write({f"docs/{n}.md": str(n) for n in range(7)})
    reads = [
        {"name": "Read", "input": {"file_path": str(installed.project / f"docs/{n}.md")}}
        for n in range(7)
    ]
    agent = {
        "name": "Agent",
        "input": {
            "description": "d",
            "subagent_type": "general-purpose",
            "run_in_background": False,
        },
    }
    calls = play(installed, [agent | {"steps": [reads[:2]]}, reads[2:]])
    assert [call.failed for call in calls[1:3]] == [False, False]
    assert sorted(call.failed for call in calls[3:]) == [False, False, True, True, True]


def test_an_approval_renews_a_budget_and_a_refusal_does_not(installed):
    installed.rules('[[ask]]\ncommand = "touch"\nlimit = 2')
    steps = [bash(f"touch {n}") for n in range(1, 7)]
    steps[3] = bash("touch 4 missing/4")  # it fails, having run
    calls = play(installed, steps, answers=["deny", "allow", "deny"])
    assert [call.prompted for call in calls] == [False, False, True, True, False, True]
    assert names(installed.project) & set("123456") == set("1245")


def test_tokens_are_counted_from_the_real_transcript(installed):
    installed.rules('[[deny]]\nlimit = 300\ncount = "tokens"')
    calls = play(installed, [bash(f"sleep 0.3; touch {n}") for n in range(7)])
    assert (calls[0].failed, "of 300 tokens" in calls[-1].text) == (False, True)


def test_replay_reads_what_the_client_wrote(world):
    agent = {
        "name": "Agent",
        "input": {"description": "d", "subagent_type": "Explore", "run_in_background": False},
    }
    play(
        world,
        [bash("ls src"), bash("touch a"), agent | {"steps": [bash("wc -l README.md")]}],
        folder="src",
    )
    world.rules(
        '[[deny]]\nid = "touch"\ncommand = "touch"\n[[ask]]\nid = "helpers"\nagent = "Explore"'
    )
    report = json.loads(world.cli("replay", "--json"))
    assert report["decisions"] == {"deny": 1, "ask": 1, "allow": 1, "pass": 1}
    assert (report["skipped"], [row["rule"] for row in report["rules"]]) == (
        0,
        ["touch", "helpers", "read-only"],
    )
