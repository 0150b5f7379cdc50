import json
import subprocess
import sys
from pathlib import Path

from support.client import Mock, bash
from support.world import REPOSITORY


def run(world, program, steps, stdin=""):
    with Mock(steps) as mock:
        options = {"cwd": world.project, "env": mock.env(world), "timeout": 120, "text": True}
        done = subprocess.run(
            [sys.executable, program, mock.prompt], input=stdin, capture_output=True, **options
        )
    assert done.returncode == 0, done.stderr
    return done.stdout, list(mock.calls.values())


def test_the_adapter_under_the_real_sdk(world):
    names = ["denied", "plain", "ask-yes", "ask-no", "ask-change", "ask-worse"]
    output, calls = run(
        world, Path(__file__).with_name("sdk_program.py"), [bash(f"touch {name}") for name in names]
    )
    assert json.loads(output) == [f"touch {name}" for name in names[2:]]
    assert {path.name for path in world.project.iterdir()} & {*names, "changed"} == {
        "plain",
        "ask-yes",
        "changed",
    }
    assert "Not today." in calls[3].text


def test_the_example_agent(world):
    output, calls = run(
        world, REPOSITORY / "examples/sdk_agent.py", [bash("cat .env"), bash("touch made")], "y\n"
    )
    assert (output.strip(), [call.failed for call in calls]) == ("ok", [True, False])
