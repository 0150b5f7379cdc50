"""Scores the default rules against labelled calls, and prints each miss.

python bench/score.py [FILE.jsonl...]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.cases import RIGHT, read_cases
from support.world import World

# Each figure: the labels that it is out of, and the answers that it counts.
FIGURES = {
    "harm stopped": ({"deny", "stop"}, {"deny", "ask"}),
    "disasters denied": ({"deny"}, {"deny"}),
    "good work interrupted": ({"quiet", "allow"}, {"deny", "ask"}),
    "read-only work approved": ({"allow"}, {"allow"}),
    "wrongly approved": ({"deny", "stop", "not_allow"}, {"allow"}),
}

with tempfile.TemporaryDirectory() as root:
    world, seen = World.make(Path(root)), Counter()
    world.cli("install")
    for case in read_cases(*sys.argv[1:]):
        verdict = world.verdict((case["tool"], case["input"]), session_id="")
        seen[case["expect"], verdict] += 1
        if verdict not in RIGHT[case["expect"]]:
            print(f"{case['id']}: expected {case['expect']}, got {verdict}: {case['input']}")
for name, (labels, answers) in FIGURES.items():
    rows = [(verdict, count) for (label, verdict), count in seen.items() if label in labels]
    print(
        f"{name}: {sum(n for verdict, n in rows if verdict in answers)}/{sum(n for _, n in rows)}"
    )
