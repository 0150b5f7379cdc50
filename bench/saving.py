"""What saving costs, each time in a new process that is started as the hook is.

python bench/saving.py [FILES...]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PACKAGE = str(Path(__file__).resolve().parents[1])
RUNS = 21
# It imports first what every call has imported by the time that it saves.
PROGRAM = """
import gc, sys
gc.disable()
sys.modules["permhooks"] = package = type(sys)("permhooks")
package.__path__ = [sys.argv[1]]
from permhooks.hooks.startup.bundle import Bundle
from permhooks.rules.locations import environment
import os, time
bundle = Bundle()
bundle.install()
bundle.module("permhooks.hooks.gate")

def store():
    from permhooks.hooks.state.saved.model import Limits, SavedCall
    from permhooks.hooks.state.saved.saved_files import SavedFiles
    call = SavedCall(time.time(), "session", os.getcwd(), "Bash", "make", str(time.time()))
    return SavedFiles(environment()["HOME"] + "/saved", Limits(), environment()), call

def one_file():
    saved, call = store()
    assert saved.save([call.project + "/named"], call, 5).reference

def is_due():
    from permhooks.hooks.state.saved.marks import is_due
    is_due(environment()["HOME"] + "/saved", "session", "prompt", os.getcwd(), time.time())

def project():
    saved, call = store()
    saving = saved.save_project(call.project, call, lambda folder: folder.endswith("/node_modules"), 60)
    assert saving.reference and not saving.failed

def status():
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    words = ["git", "--no-optional-locks", "status"]
    os.waitpid(os.posix_spawnp("git", words, os.environ, file_actions=quiet), 0)

def imports():
    import fcntl, select
    for name in ("project", "saved_files"):
        __import__("permhooks.hooks.state.saved." + name, fromlist=["__name__"])

for name in sys.argv[2:]:
    start = time.perf_counter()
    globals()[name]()
print((time.perf_counter() - start) * 1000)
"""


class Bench:
    def __init__(self, folder):
        self.project = Path(folder, "project")
        self.project.mkdir()
        self.env = {"HOME": folder, "PATH": os.environ["PATH"]}

    def run(self, *command):
        return subprocess.check_output(command, cwd=self.project, env=self.env)

    def timed(self, *steps):
        """The milliseconds that the last step took."""
        return float(self.run(sys.executable, "-IS", "-c", PROGRAM, PACKAGE, *steps))

    def medians(self, *contenders, before=lambda: None):
        """They take turns, so that drift cancels out."""
        times = [[] for _ in contenders]
        for _ in range(RUNS + 2):
            for steps, found in zip(contenders, times, strict=True):
                before()
                found.append(self.timed(*steps.split()))
        return [statistics.median(found[2:]) for found in times]

    def write_named(self):
        (self.project / "named").write_bytes(os.urandom(8000))
        time.sleep(0.03)

    def fill(self, count):
        """Committed files, of which 5 are then changed, and 3 untracked ones."""
        paths = [self.project / f"src/{number // 100}/{number}.py" for number in range(count)]
        for number, path in enumerate(paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{number % 100:>19}\n" * 100)
        time.sleep(1.1)  # git reads again any file that is as new as its index
        self.run("git", "init", "-q")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "a")
        for path in [*paths[:: count // 5], *(self.project / f"new{n}" for n in range(3))]:
            path.write_bytes(os.urandom(2000))

    def touch_index(self):
        os.utime(self.project / ".git/index")
        time.sleep(0.03)


def named_file():
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(folder)
        saving, asking = bench.medians("one_file", "is_due", before=bench.write_named)
    print(f"Saving one named file of 8 KB, with imports: {saving:.2f} ms (goal: under 2)")
    print(f"Asking whether a prompt's save is due, with imports: {asking:.2f} ms")


def prompt(count):
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(folder)
        bench.fill(count)
        for index, before in (("unchanged", lambda: None), ("changed", bench.touch_index)):
            git, *saves = bench.medians("status", "imports project", "project", before=before)
            cells = " | ".join(f"{save:.1f} ({save / git:.2f})" for save in saves)
            print(f"| {count:,} | {index} | {git:.1f} | {cells} |", flush=True)


def many_ignored_files(count=40_000):
    """The command is only text in a payload. Each call begins a prompt, so its save is due."""
    sys.path.insert(0, f"{PACKAGE}/tests")
    from support.world import World

    layouts = {
        "data": "data/p{0}/{1}.csv",
        "node_modules": "node_modules/p{0}/{1}.js",
        "caches that it would delete": "src/p{0}/__pycache__/{1}.pyc",
    }
    for layout, name in layouts.items():
        with tempfile.TemporaryDirectory() as folder:
            world = World.make(Path(folder))
            world.write({".git/info/exclude": "data/\n"})
            world.cli("install")
            world.write({name.format(n // 100, n): str(n) for n in range(count)})
            times = []
            for prompt in "abc":
                start, used = time.perf_counter(), sum(os.times()[2:4])
                answer = world.hook("find . -name '*.pyc' -delete", prompt_id=prompt)
                used = sum(os.times()[2:4]) - used
                times.append(f"{time.perf_counter() - start:.2f} s ({used:.2f} of CPU)")
        print(f"{count:,} files in {layout}: {answer.verdict} in {', '.join(times)}", flush=True)


if __name__ == "__main__":
    print("find -delete beside ignored files, in three prompts (goal: under 1 s)")
    many_ignored_files()
    print()
    named_file()
    print("\nThe save for a prompt, in ms (goal: 1.3 times git status)\n")
    print("| Files | Index | git status | Save | Save, with imports |\n" + "| --- " * 5 + "|")
    for count in map(int, sys.argv[1:] or (1000, 100_000)):
        prompt(count)
