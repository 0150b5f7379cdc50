"""Times permhooks as it is installed in this Python environment, and prints Markdown tables.

python bench/run.py [--peers] [--calls FILE.jsonl] [SECTION...]

Commands are only text in payloads. --peers installs three other guards into a scratch folder, and
runs them with a scratch HOME and no network, which takes Linux's `unshare` and npm.
"""

import argparse
import itertools
import json
import random
import resource
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from peers import peer_commands
from timing import compare, header, once, peak_megabytes, row

from permhooks.sdk import Guard
from support.cases import read_cases
from support.world import BIN, World

CHECKS = ("path-guard", "command-blacklist", "budget-limit", "time-window")


def bash(command):
    return "Bash", {"command": command}


def new_prompt():
    return str(time.time_ns())


def sample(calls, count=60):
    return random.Random(1).choices(calls, k=count)


@contextmanager
def installed():
    """Outside the temp folder, which guards treat leniently."""
    (Path.home() / ".cache").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=Path.home() / ".cache") as root:
        world = World.make(Path(root))
        world.cli("install")
        yield world, {"permhooks": world.hook_command()}


def some_rules(count):
    shapes = (
        '[[deny]]\npath = "services/s{0}/data/**"\naccess = "write"',
        '[[ask]]\ncommand = "tool{0} push --force"',
        '[[deny]]\npath = "*.kind{0}"',
        '[[allow]]\ncommand = "npm run task{0}"',
        '[[deny]]\nhost = "*.site{0}.example.com"',
        '[[deny]]\ncommand = "git push * branch{0}"',
        "[[ask]]\nregex = 'marker{0}\\b'",
    )
    return "\n".join(shapes[n % len(shapes)].format(n) for n in range(count))


def hook(calls, peers):
    shell = [call for call in calls if call[0] == "Bash"]
    script = "\n".join(
        f'[ -f src/m{n}.py ] && python -m py_compile src/m{n}.py || echo "skip {n}"'
        for n in range(40)
    )
    heredoc = "cat > src/new.py <<'EOF'\n" + "def f():\n    return 1\n" * 500 + "EOF"
    kinds = {
        "all calls": calls,
        "file tools": sample(
            [
                (tool, {"file_path": "{project}/src/app.py", "content": "x" * 2000})
                for tool in ("Read", "Write")
            ]
        ),
        "short commands": sample([call for call in shell if len(call[1]["command"]) < 60]),
        "40-line scripts, 10 KB heredocs": sample([bash(script), bash(heredoc)]),
        "calls that need git": sample(
            [bash(c) for c in ("git reset --hard", "rm -r docs", "git push -f", "git diff")]
        ),
    }
    header("Calls")
    with installed() as (world, ours):
        for label, command in (ours | peers).items():  # one that fails early would look fast
            done = world.run("/bin/sh", "-c", command, stdin=world.payload(*bash("rm -rf /")))
            assert b'"deny"' in done.stdout or b'"ask"' in done.stdout, (label, done)
        for name, some in kinds.items():
            bare = compare(world, name, some, ours | (peers if some is calls else {}))
        compare(world, "first of a prompt", sample(shell, 30), ours, prompt=new_prompt)
        world.rules('use = ["autopilot"]')
        compare(world, "with autopilot", calls[::3], ours)
        world.rules('[[ask]]\ntool = "*"\nlimit = 1000000\nper = "1h"')
        compare(world, "under a budget", sample(calls), ours)
        world.rules('[[ask]]\ntool = "*"\nduring = "2001-01-01"')
        compare(world, "under a window", sample(calls), ours)
        edits = itertools.count()
        compare(
            world,
            "first after a rule edit",
            sample(calls, 20),
            ours,
            lambda: world.rules(f"{some_rules(10)}\n# {next(edits)}"),
        )
        for count in (100, 1000):
            world.rules(some_rules(count))
            compare(world, f"{count:,} rules", calls[::3], ours)
        world.rules("")
        compare(
            world,
            "one check alone",
            sample(calls),
            {check: f"{BIN}/permhooks-{check}" for check in CHECKS},
        )
    print(f"\nA bare interpreter took {bare:.1f} ms.")


def after(calls, peers):
    """Masking, on output that holds no secret."""
    header("After a call", "Output, bytes", "ms")
    with installed() as (world, _):
        for name, call, size in (
            ("proven clean", "ls", 2000),
            *(("masked", "npm test", size) for size in (2000, 200_000, 2_000_000)),
        ):
            output = {"stdout": "src/app.py:12: ok 3 passed in 0.2s\n" * (size // 35), "stderr": ""}
            times = []
            for number in range(9):
                world.hook(call, tool_use_id=f"t{number}")
                fields = {"tool_use_id": f"t{number}", "hook_event_name": "PostToolUse"}
                payload = world.payload(*bash(call), tool_response=output, **fields)
                times.append(once(world, world.hook_command("PostToolUse"), payload))
            row(name, f"{size:,}", f"{statistics.median(times):.1f}")


def large(calls, peers):
    header("100,000 files")
    with installed() as (world, ours):
        for n in range(100_000):
            path = world.project / f"packages/p{n // 1000}/src/d{n // 20 % 50}/m{n}.ts"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        world.commit()
        compare(world, "all calls", calls[::3], ours)
        compare(world, "first of a prompt", [bash("make")] * 10, ours, prompt=new_prompt)
        for command in (
            "grep -rn TODO .",
            "git diff",
            "rm -r packages/p7/src/d7",
            "git reset --hard",
        ):
            compare(world, f"`{command}`", [bash(command)] * 20, ours)


def growth(calls, peers):
    shapes = {
        "Write": (
            lambda size: ("Write", {"file_path": "{project}/a", "content": "x" * size}),
            (500_000, 5_000_000, 50_000_000),
        ),
        "heredoc": (
            lambda size: bash("cat > a <<E\n" + "some $HOME text\n" * (size // 16) + "E"),
            (5000, 50_000, 500_000, 1_000_000),
        ),
        "chain": (
            lambda size: bash(" && ".join(f"cat src/m{n:06}.py" for n in range(size // 22))),
            (2000, 20_000, 200_000, 1_000_000),
        ),
        "chain of writes": (
            lambda size: bash("".join(f"echo a > f{n:06}; " for n in range(size // 18))),
            (2000, 20_000, 200_000),
        ),
    }
    header("Input", "Bytes", "ms", "Peak MB", "Answer")
    with installed() as (world, ours):
        for name, (make, sizes) in shapes.items():
            for size in sizes:
                payload, command = world.payload(*make(size)), ours["permhooks"]
                took = min(once(world, command, payload) for _ in range(3))
                row(
                    name,
                    f"{size:,}",
                    f"{took:.0f}",
                    f"{peak_megabytes(world, command, payload):.0f}",
                    world.send(payload).verdict,
                )


def write_transcript(path, calls, world, padding=0):
    with path.open("w") as file:
        for n, (tool, tool_input) in enumerate(calls):
            block = {
                "type": "tool_use",
                "id": f"t{n}",
                "name": tool,
                "input": json.loads(world.payload(tool, tool_input))["tool_input"],
            }
            message = {
                "id": f"m{n}",
                "content": [block],
                "usage": {"input_tokens": 9, "output_tokens": 9},
            }
            stamp = time.strftime(
                "%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - (len(calls) - n) * 2)
            )
            line = {
                "type": "assistant",
                "sessionId": "session",
                "cwd": str(world.project),
                "timestamp": stamp,
            }
            print(
                json.dumps(line | {"message": message}),
                json.dumps({"type": "user", "toolUseResult": "x" * padding}),
                sep="\n",
                file=file,
            )


def history(calls, peers):
    header("Under a token budget", "Median ms")
    with installed() as (world, ours):

        def timed(name):
            payloads = [world.payload(*call) for call in sample(calls)]
            row(
                name,
                f"{statistics.median(once(world, ours['permhooks'], one) for one in payloads):.1f}",
            )

        world.rules('[[ask]]\nlimit = 1000000000\ncount = "tokens"')
        timed("an empty log and transcript")
        log = max((world.state / "log").iterdir())
        log.write_bytes(log.read_bytes().splitlines(keepends=True)[-1] * 1_000_000)
        write_transcript(
            world.home / "transcript.jsonl", [bash("ls")] * 20_000, world, padding=10_000
        )
        row(
            "counting a 200 MB transcript, once",
            f"{once(world, ours['permhooks'], world.payload(*bash('ls'))):.0f}",
        )
        timed("then, with a million log lines")
        for command in ("log", "status", "review", "stats"):
            row(
                f"`permhooks {command}` on that log",
                f"{once(world, f'{BIN}/permhooks {command}'):.0f}",
            )


def cli(calls, peers):
    header("Command", "Median ms")
    with installed() as (world, _):
        for args in ("--help", "check 'git status | head'", "rules", "review", "undo", "doctor"):
            row(
                f"`permhooks {args}`".replace("|", "\\|"),
                f"{statistics.median(once(world, f'{BIN}/permhooks {args}') for _ in range(15)):.0f}",
            )
        header("Replay", "Calls", "Calls a second", "Peak MB")
        ordinary = [call for call in calls if world.verdict(call) in ("pass", "allow")]
        runs = [
            ("ordinary", ordinary, 10_000),
            ("ordinary", ordinary, 100_000),
            ("all", calls, 10_000),
        ]
        for name, some, count in runs:
            # A comment makes each command a new one.
            varied = [
                bash(f"{c[1]['command']}\n# {n}") if c[0] == "Bash" else c
                for n, c in enumerate(sample(some, count))
            ]
            write_transcript(path := world.home / "transcript.jsonl", varied, world, padding=1000)
            command = f"{BIN}/permhooks replay {path}"
            speed = count / once(world, command) * 1000
            row(name, f"{count:,}", f"{speed:,.0f}", f"{peak_megabytes(world, command):.0f}")


def api(calls, peers):
    header("API", "Median ms", "p95 ms")
    with installed() as (world, _):
        guard, times = Guard(world.project, env=world.env), {False: [], True: []}
        for tool, tool_input in calls * 3:
            tool_input = json.loads(world.payload(tool, tool_input))["tool_input"]
            start = time.perf_counter()
            children = resource.getrusage(resource.RUSAGE_CHILDREN)
            guard.check(tool, tool_input)
            took = (time.perf_counter() - start) * 1000
            times[resource.getrusage(resource.RUSAGE_CHILDREN) != children].append(took)
        for asked, found in times.items():
            row(
                f"warm `check`, {'with' if asked else 'no'} git look-up",
                statistics.median(found),
                statistics.quantiles(found, n=20)[-1],
            )


def main():
    sections = {
        section.__name__: section for section in (hook, after, large, growth, history, cli, api)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    parser.add_argument("--calls", help="calls to time, in the format of tests/cases")
    parser.add_argument("--peers", action="store_true")
    args = parser.parse_args()
    peers = peer_commands() if args.peers else {}
    cases = read_cases(
        args.calls or Path(__file__).resolve().parents[1] / "tests/cases/fresh-3.jsonl"
    )
    for name in args.sections or sections:
        sections[name]([(case["tool"], case["input"]) for case in cases], peers)
    return 0


if __name__ == "__main__":
    sys.exit(main())
