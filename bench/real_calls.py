"""Times the hook, before and after, on calls drawn at random from Claude Code's transcripts.

python bench/real_calls.py [--peers] [--count N] [--seed N] TRANSCRIPT_OR_FOLDER...

Each call is judged in the folder that it was made in, with a scratch HOME. None is run.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from peers import MASKING, peer_commands
from run import BIN, some_rules
from timing import BARE, header, row

from permhooks.hooks.clients.claude.transcripts import Transcripts, transcripts_in

RULES = {
    "permhooks": "",
    "with autopilot": 'use = ["autopilot"]',
    "with 1,000 rules": some_rules(1000),
}
CALLS_IN_A_PROMPT = 25
OUTPUT = {"stdout": "src/app.py:12: some ordinary output here\n" * 40, "stderr": ""}


class Guard:
    """The commands that run before and after a call, and their times."""

    def __init__(self, home, before="", after=""):
        self.env = {"HOME": home, "PATH": f"{BIN}:/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.before, self.after, self.times = before, after, []

    def install(self, rules):
        home = Path(self.env["HOME"])
        (home / ".config/permhooks").mkdir(parents=True)
        (home / ".config/permhooks/rules.toml").write_text(rules)
        command = [BIN / "permhooks", "install", "--user"]
        subprocess.run(command, env=self.env, cwd=home, capture_output=True, check=True)
        hooks = json.loads((home / ".claude/settings.json").read_bytes())["hooks"]
        self.before, self.after = (
            hooks[event][0]["hooks"][0]["command"] for event in ("PreToolUse", "PostToolUse")
        )
        return self

    def time(self, project, payload):
        ran = payload | {"hook_event_name": "PostToolUse", "tool_response": OUTPUT}
        return self._once(self.before, project, payload), self._once(self.after, project, ran)

    def _once(self, command, project, payload):
        if not command:
            return 0
        env, data = self.env | {"CLAUDE_PROJECT_DIR": project}, json.dumps(payload).encode()
        start = time.perf_counter()
        subprocess.run(
            ["/bin/sh", "-c", command], env=env, cwd=project, input=data, capture_output=True
        )
        return (time.perf_counter() - start) * 1000


def project_of(cwd):
    folders = (Path(cwd), *Path(cwd).parents)
    return str(next((folder for folder in folders if (folder / ".git").exists()), cwd))


def payload_of(call, number):
    return {
        "session_id": "session",
        "prompt_id": f"prompt{number // CALLS_IN_A_PROMPT}",
        "transcript_path": os.devnull,
        "cwd": call.cwd,
        "permission_mode": "default",
        "hook_event_name": "PreToolUse",
        "tool_use_id": f"call{number}",
        "tool_name": call.tool,
        "tool_input": dict(call.input),
    }


def drawn(paths, count, seed):
    """By project, as one works on one at a time."""
    files = [file for path in paths for file in transcripts_in(os.path.abspath(path))]
    calls = [call for _, call in Transcripts(files).calls() if os.path.isdir(call.cwd)]
    chosen = random.Random(seed).sample(calls, min(count, len(calls)))
    return sorted(((project_of(call.cwd), call) for call in chosen), key=lambda pair: pair[0])


def report(guards):
    bare = statistics.median(before for before, _ in guards.pop("bare").times)
    header("Times a bare interpreter", "Before a call, median", "p95", "Before and after, mean")
    for name, guard in guards.items():
        before = [took / bare for took, _ in guard.times]
        both = statistics.mean(map(sum, guard.times)) / bare
        row(name, statistics.median(before), statistics.quantiles(before, n=20)[-1], both)
    print(f"\nA bare interpreter took {bare:.1f} ms.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", nargs="+")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--peers", action="store_true")
    args = parser.parse_args()
    peers = peer_commands() if args.peers else {}
    calls = drawn(args.transcripts, args.count, args.seed)
    if len(calls) < 20:
        parser.error("these transcripts hold fewer than 20 calls in folders that still exist")
    with ExitStack() as stack:

        def home():
            return stack.enter_context(tempfile.TemporaryDirectory())

        guards = {"bare": Guard(home(), BARE)}
        guards |= {name: Guard(home()).install(rules) for name, rules in RULES.items()}
        for name, command in peers.items():
            guards[name] = Guard(home(), command, command if name == MASKING else "")
        for project, call in dict(calls).items():  # the first call there compiles the rules
            for guard in guards.values():
                guard.time(project, payload_of(call, -1))
        for number, (project, call) in enumerate(calls):
            for guard in guards.values():
                guard.times.append(guard.time(project, payload_of(call, number)))
    report(guards)


if __name__ == "__main__":
    main()
