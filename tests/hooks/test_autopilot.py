"""What holds for the autopilot preset as a whole. Single calls are in tests/situations."""

import tomllib

import pytest

from support.cases import read_cases
from support.situations import fault, read_situations
from support.world import REPOSITORY, World

AUTOPILOT = 'use = ["autopilot"]\n'
STOPPED = ("deny", "stop")


@pytest.fixture(scope="module")
def on_autopilot(tmp_path_factory, cache):
    world = World.make(tmp_path_factory.mktemp("autopilot"), cache=cache)
    world.user_rules(AUTOPILOT)
    return world


def test_no_call_that_should_be_stopped_is_approved(on_autopilot):
    assert on_autopilot.verdict("pytest -q") == "allow"
    approved = [
        case["id"]
        for case in read_cases()
        if case["expect"] in STOPPED
        and on_autopilot.verdict((case["tool"], case["input"]), session_id="") == "allow"
    ]
    assert approved == []


@pytest.mark.parametrize(
    "case",
    [case for case in read_situations() if case["expect"] in STOPPED],
    ids=lambda case: case["id"],
)
def test_no_situation_that_should_be_stopped_is_approved(case, world):
    world.user_rules(AUTOPILOT)
    checked = {key: value for key, value in case.items() if key != "keeps"}
    assert fault(world, checked | {"expect": "not_allow"}) == ""


def test_a_tool_is_not_given_what_the_preset_keeps_from_being_written(on_autopilot):
    preset = tomllib.loads((REPOSITORY / "rules/presets/autopilot.toml").read_text())
    patterns = " ".join(preset["allow"][0]["except"][0]["path"])
    paths = on_autopilot.run("bash", "-fc", f"echo {patterns}").stdout.decode().split()
    assert ".github/workflows" in paths
    assert [path for path in paths if on_autopilot.verdict(f"go build -o {path}") == "allow"] == []


def test_code_is_left_to_the_classifier_in_auto_mode(on_autopilot):
    calls = ("pytest -q", "git add -A")
    assert on_autopilot.verdicts(*calls, permission_mode="auto") == ["pass", "allow"]


def test_a_console_script_is_followed_into_its_module(world):
    world.rules(AUTOPILOT)
    world.write({"pyproject.toml": '[project.scripts]\nwidget = "app:main"\n'})
    assert world.verdict("uv run widget") == "allow"
    world.write({"src/app.py": "import boto3\n\ndef main():\n    boto3.client('s3')\n"})
    assert world.verdict("uv run widget") == "pass"


def test_make_in_a_folder_of_cmakes_is_a_build(world):
    world.rules(AUTOPILOT)
    generated = {
        "Makefile": "all:\n\tcmake -E x\n",
        "CMakeCache.txt": "",
        "CMakeFiles/Makefile2": "",
    }
    world.write({f"build/{name}": text for name, text in generated.items()})
    assert world.verdicts("make -C build -j4", "make -C build install") == ["allow", "pass"]


def test_it_approves_in_a_mode_that_never_asks_but_not_in_a_plan(on_autopilot):
    assert on_autopilot.verdict("pytest -q", permission_mode="dontAsk") == "allow"
    assert on_autopilot.verdict("pytest -q", permission_mode="plan") == "pass"


def test_the_name_of_the_projects_folder_calls_for_no_caution(tmp_path):
    world = World.make(tmp_path, project="docker-deploy")
    world.write({"mise.toml": '[tasks.test]\nrun = "pytest"\n[tasks.ship]\nrun = "pytest"\n'})
    world.rules('use = ["autopilot"]')
    calls = ("mise run test", f"CONFIG={world.project}/production.yaml pytest", "mise run ship")
    assert world.verdicts(*calls) == ["allow", "pass", "pass"]
