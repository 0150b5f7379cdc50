import json
import shutil

import pytest

from support.world import write_files

LAUNCHER = ".local/share/permhooks/launcher.sh"


def edit(world, change):
    path = world.project / ".claude/settings.json"
    change(settings := json.loads(path.read_text()))
    path.write_text(json.dumps(settings))


def entry(settings):
    return settings["hooks"]["PreToolUse"][0]


FAULTS = {
    "No settings file has": lambda w: w.cli("uninstall"),
    "started in a subfolder": lambda w: (w.project / ".claude/settings.local.json").unlink(),
    "launcher.sh is missing": lambda w: (w.home / LAUNCHER).unlink(),
    "no Python environment": lambda w: (w.home / LAUNCHER).write_text(""),
    "lets every call through": lambda w: (w.home / LAUNCHER).write_text(
        "exit 0\n" + (w.home / LAUNCHER).read_text()
    ),
    "disableAllHooks": lambda w: write_files(
        w.home, {".claude/settings.json": '{"disableAllHooks": true}'}
    ),
    "not valid JSON": lambda w: w.write({".claude/settings.local.json": "{,}"}),
    '"model" has the wrong type': lambda w: edit(w, lambda s: s.update(model=4)),
    '"timeout" is not': lambda w: edit(
        w, lambda s: entry(s)["hooks"].append({"type": "command", "command": "x", "timeout": "5"})
    ),
    "does not hold up every call": lambda w: edit(w, lambda s: entry(s).update(matcher="Bash")),
    "has been changed": lambda w: edit(
        w, lambda s: entry(s)["hooks"][0].update(command=f"touch ran # {LAUNCHER}")
    ),
    "rules.toml:1": lambda w: w.rules("nonsense"),
    "not trusted": lambda w: w.rules('[[allow]]\ncommand = "make"', trusted=False),
    "cannot be written": lambda w: (
        shutil.rmtree(w.state / "log", ignore_errors=True),
        (w.state / "log").touch(),
    ),
    "ledger cannot be used": lambda w: (w.state / "ledger.sqlite3").write_text("junk" * 100),
}


def test_a_healthy_install(installed):
    assert "alive" in installed.cli("doctor")


@pytest.mark.parametrize("words", FAULTS)
def test_each_fault_is_found_with_its_cure(words, installed):
    FAULTS[words](installed)
    problems = json.loads(installed.cli("doctor", "--json", status=1))["problems"]
    assert [bool(problem["cure"]) for problem in problems if words in problem["what"]] == [True]
    assert not (installed.project / "ran").exists()
