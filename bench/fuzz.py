"""Coverage-guided fuzzing with atheris. Shell text is only judged, never run.

pip install atheris
python bench/fuzz.py parser|evaluator|loader CORPUS_FOLDER -max_total_time=600
"""

import sys
import tempfile
import time
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

with atheris.instrument_imports(include=["permhooks"]):
    from permhooks.hooks.call import Call
    from permhooks.hooks.engine import decide
    from permhooks.hooks.limits import LimitError
    from permhooks.hooks.policy import Policies
    from permhooks.hooks.shell.parser import parse
    from permhooks.hooks.shell.syntax import ShellSyntaxError
    from permhooks.hooks.state.memory import Memory
    from permhooks.rules.model import HANDED
    from support.cases import read_cases
    from support.world import REPOSITORY, World

    for path in sorted(REPOSITORY.glob("[hr]*/**/*.py")):  # most are imported only on demand
        if path.stem not in ("boot", "__init__"):
            __import__(".".join(["permhooks", *path.relative_to(REPOSITORY).with_suffix("").parts]))

scratch = tempfile.TemporaryDirectory()
world = World.make(Path(scratch.name))
memory, facts = Memory(str(world.state), dry=True), world.facts()
defaults = world.policies.load(facts)


def judge(command, rules):
    facts.move_to(time.time())
    decision = decide(
        Call({"tool_name": "Bash", "tool_input": {"command": command}}), *rules, facts, memory
    )
    assert decision.reason.isprintable() and decision.effects


def parser(data):
    try:
        parse(data.decode(errors="replace"), [])
    except (ShellSyntaxError, LimitError):
        pass


def evaluator(data):
    global facts
    facts = world.facts() if hash(data) % 500 == 0 else facts
    judge(data.decode(errors="replace"), defaults)


def loader(data):
    rules = Policies([(HANDED, "fuzz.toml", data, "")]).load(facts)
    judge("make deploy > docs/a; curl example.com | grep -r x src", rules)


def seeds(target):
    if target == "loader":
        return [path.read_bytes() for path in REPOSITORY.glob("[er]*/**/*.toml")]
    return [case["input"]["command"].encode() for case in read_cases() if case["tool"] == "Bash"]


target, corpus = sys.argv.pop(1), Path(sys.argv[1])
corpus.mkdir(exist_ok=True)
for number, seed in enumerate(seeds(target)):
    (corpus / f"seed-{number}").write_bytes(seed)
sys.setrecursionlimit(5000)
atheris.Setup(sys.argv, {"parser": parser, "evaluator": evaluator, "loader": loader}[target])
atheris.Fuzz()
