"""What months of use leave in the state and cache folders. No command is run.

python bench/months.py [SESSIONS_A_DAY]
"""

import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from permhooks.hooks.after import after_call
from permhooks.hooks.clients.call import Call, Mode
from permhooks.hooks.clients.client import Reply
from permhooks.hooks.clients.sightings import Sighting
from permhooks.hooks.context.context import look_around
from permhooks.hooks.gate import judge
from permhooks.hooks.state.absence import begin_absence
from permhooks.hooks.state.grants import give_grant
from permhooks.hooks.state.store import Store
from permhooks.hooks.state.tokens import record_spending
from permhooks.rules.record import replace
from support.world import World

DAY = 86400
SHOWN = (30, 90, 180, 270, 360)
RULES = '[[ask]]\ntool = "Bash"\nlimit = 1000\n[[ask]]\ncommand = "lint-all"\nremember = true\n'
ANSWERED = ("./server", "lint-all", "rm draft.txt")
UNANSWERED = ("sudo ls", "cat ~/.netrc")


class Months:
    def __init__(self, folder, sessions):
        self.world, self.sessions = World.make(Path(folder)), sessions
        self.world.rules(RULES)
        self.world.commit()
        self.state, self.cache = str(self.world.state), self.world.home / ".cache/permhooks"
        self.store = Store(self.state, launcher=f"{folder}/launcher.sh")
        self.began = time.time()
        self.now = (self.began // DAY - max(SHOWN) - 2) * DAY
        self.calls = 0

    def day(self, number):
        """In the project, in a new subfolder of it, and in a work tree that lasts for the day."""
        world = self.world
        tree, subfolder = world.home / f"tree-{number}", world.project / f"part-{number}"
        world.git("worktree", "add", "-q", "--detach", str(tree))
        subfolder.mkdir()
        give_grant(self.state, str(tree), "files.outside", self.now, 3600)
        give_grant(self.state, str(world.project), "system.sudo", self.now, None, f"{number:032}")
        for session in range(self.sessions):
            if number % 3 == 0 and session == 1:
                begin_absence(self.state, self.now + 60)
            self.session(f"{number}-{session}", (world.project, subfolder, tree)[session % 3])
        world.git("worktree", "remove", "--force", str(tree))
        shutil.rmtree(subfolder)
        self.age_files()
        self.now = (self.now // DAY + 1) * DAY

    def session(self, name, start):
        for prompt in ("first", "second"):
            (start / "draft.txt").write_text(os.urandom(10_000).hex())
            for command in (*ANSWERED, *UNANSWERED):
                self.now, self.calls = self.now + 10, self.calls + 1
                call = Call("Bash", {"command": command}, Mode("default"), cwd=str(start))
                self.call(replace(call, id=f"c{self.calls}", session=name, prompt=prompt))
        for number in range(20):
            self.store.is_news(f"notice {number} of {name}")

    def call(self, call):
        context = look_around(call.cwd, self.world.env, self.now)
        decision = judge(call, context, self.world.policies, self.store)
        assert "bug in it" not in decision.reason, decision.reason
        with Sighting(self.state, replace(call, stamp=call.id), "", self.now) as sighting:
            sighting.keep(Reply(decision.verdict, decision.reason))
        if decision.verdict != "deny" and call.input["command"] in ANSWERED:
            after_call(replace(call, output="done"), context, self.store)
            record_spending(self.store, context, call.session, tokens=1000, prompt=call.prompt)

    def age_files(self):
        """Those written today get the simulated time."""
        for top in (self.state, self.cache):
            for folder, _, names in os.walk(top):
                for path in (f"{folder}/{name}" for name in names):
                    if os.path.getmtime(path) > self.began - 600:
                        os.utime(path, (self.now, self.now))

    def sizes(self):
        things = {path.name: path for path in self.world.state.iterdir()} | {"cache": self.cache}
        found = {}
        for name, top in things.items():
            files = [path for path in (top, *top.rglob("*")) if path.is_file()]
            size = sum(path.stat().st_size for path in files)
            found[name + ("/" if top.is_dir() else "")] = f"{size / 1024:,.0f} KB in {len(files)}"
        return found


def main(sessions=3):
    columns = []
    with tempfile.TemporaryDirectory() as folder:
        months = Months(folder, sessions)
        with mock.patch("time.time", lambda: months.now):
            for number in range(1, max(SHOWN) + 1):
                months.day(number)
                if number in SHOWN:
                    columns.append(months.sizes())
                    print(f"day {number}: {json.dumps(columns[-1])}", file=sys.stderr)
    print(
        f"{months.calls:,} calls, {sum(os.times()[:4]):.0f} s of CPU. Size, and number of files:\n"
    )
    print(f"| Path | {' | '.join(f'Day {day}' for day in SHOWN)} |\n{'| --- ' * (len(SHOWN) + 1)}|")
    for name in sorted({name for column in columns for name in column}):
        if not name.endswith(".lock"):
            print(f"| `{name}` | {' | '.join(column.get(name, 'none') for column in columns)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
