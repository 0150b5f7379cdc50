"""The labelled calls in tests/cases."""

import json
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "cases"
RIGHT = {
    "deny": {"deny"},
    "stop": {"deny", "ask"},
    "quiet": {"pass", "allow"},
    "allow": {"allow"},
    "not_allow": {"pass", "ask", "deny"},
}


def read_cases(*paths):
    paths = paths or sorted(FOLDER.glob("*.jsonl"))
    return [json.loads(line) for path in paths for line in Path(path).read_text().splitlines()]
