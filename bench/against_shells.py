"""The two comparisons with real shells, at a size too large for the tests.

python bench/against_shells.py scripts 100000 [--shell zsh]
python bench/against_shells.py approvals 20000
"""

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.differential import Generator, Stage
from support.read_like import Trap, generate

BATCH = 500


def scripts(seeds, shell):
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as root:
        stage = Stage(root, shell)
        for seed in seeds:
            script = Generator(seed).script()
            outcome, missed = stage.compare(script)
            outcomes[outcome] += 1
            if missed:
                print(f"seed {seed}: {script!r} ran {missed[:2]}", flush=True)
    return outcomes


def approvals(seeds, shell):
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as root:
        trap = Trap(Path(root))
        for seed in seeds:
            fault = trap.spring(generate(seed))
            outcomes[
                "not approved" if fault is None else "missed" if fault else "approved and harmless"
            ] += 1
            if fault:
                print(f"seed {seed}: {generate(seed)!r}: {fault}", flush=True)
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["scripts", "approvals"])
    parser.add_argument("count", type=int)
    parser.add_argument("--shell", default="bash")
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.count)
    batches = [seeds[at : at + BATCH] for at in range(0, len(seeds), BATCH)]
    with ProcessPoolExecutor() as pool:
        run = scripts if args.kind == "scripts" else approvals
        outcomes = sum(pool.map(run, batches, [args.shell] * len(batches)), Counter())
    print({"missed": 0, **outcomes})
    return bool(outcomes["missed"])


if __name__ == "__main__":
    sys.exit(main())
