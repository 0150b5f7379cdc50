"""A scratch home, project and store, for the tests of saved files."""

import os
import stat
import subprocess
import time
from pathlib import Path

from permhooks.hooks.state.saved.model import Limits, SavedCall
from permhooks.hooks.state.saved.plan import Planner
from permhooks.hooks.state.saved.restoring import restore
from permhooks.hooks.state.saved.saved_files import SavedFiles

SKIPPED = ("node_modules", "build", ".venv", "__pycache__")


class Scene:
    def __init__(self, folder, **limits):
        self.top = Path(folder).resolve()
        self.home, self.project = self.top / "home", self.top / "project"
        self.store = self.home / ".local/state/permhooks/saved"
        self.home.mkdir(exist_ok=True)
        self.project.mkdir(exist_ok=True)
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"]}
        self.limit(**limits)

    def limit(self, **limits):
        self.saved = SavedFiles(str(self.store), Limits(**limits), self.env)

    def write(self, name, content="text\n", mode=None):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if mode is not None:
            path.chmod(mode)
        return path

    def git(self, *args, at="."):
        user = ("-c", "user.name=A", "-c", "user.email=a@example.com")
        command = ["git", *user, "-c", "protocol.file.allow=always", *args]
        subprocess.run(
            command, cwd=self.project / at, env=self.env, check=True, capture_output=True
        )

    def repository(self, *names, at="."):
        """With these files committed."""
        for name in names:
            self.write(f"{at}/{name}")
        self.git("init", "-q", at=at)
        self.git("add", "-f", *names, at=at)
        self.git("commit", "-qm", "first", at=at)

    def call(self, **fields):
        usual = {"time": time.time(), "session": "s", "project": str(self.project)}
        return SavedCall(**usual | {"tool": "Bash", "text": "a call"} | fields)

    def save(self, *names, seconds=30, **fields):
        paths = [os.path.join(self.project, name) for name in names]
        return self.saved.save(paths, self.call(**fields), seconds)

    def save_project(self, seconds=30, **fields):
        return self.saved.save_project(
            str(self.project),
            self.call(**fields),
            lambda folder: os.path.basename(folder) in SKIPPED,
            seconds,
        )

    def names(self, saving):
        """Of the files and links that it holds."""
        versions = self.saved.versions(self.saved.entry(saving.reference))
        paths = (one.path for one in versions if one.kind in ("file", "link"))
        return {os.path.relpath(path, self.project) for path in paths}

    def causes(self, saving):
        return {os.path.relpath(one.path, self.project): one.cause for one in saving.failed}

    def plan(self, reference):
        return Planner(self.saved).for_entry(self.saved.entry(reference))

    def undo(self, reference):
        return restore(self.saved, self.plan(reference).steps, self.call())

    def copies(self):
        return sorted((self.store / "copies").glob("*"))


def settle():
    """Until what was just written is old enough for the stat cache."""
    time.sleep(0.04)


def snapshot(folder):
    """By relative path: the mode, and the bytes or the link's target."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            mode = path.lstat().st_mode
            content = path.read_bytes() if stat.S_ISREG(mode) else None
            target = os.readlink(path) if stat.S_ISLNK(mode) else None
            found[os.path.relpath(path, folder)] = (mode, content, target)
    return found
