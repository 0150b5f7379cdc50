import os
import socket
import stat
import subprocess
import sys

import pytest

from permhooks.hooks.state.saved import digests, finding
from permhooks.hooks.state.saved.digests import Digests
from permhooks.hooks.state.saved.locks import Timer
from permhooks.rules.locations import PACKAGE
from support.saving import Scene, settle, snapshot


def digest_of(scene, path):
    digests = Digests(scene.saved.folder)
    digest = digests.of(path, 1 << 20, Timer())
    digests.flush()
    return digest


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


@pytest.fixture
def reads(monkeypatch):
    """Grows by one for each file that is read."""
    made, read = [], digests._read_whole
    monkeypatch.setattr(digests, "_read_whole", lambda *args: made.append(1) or read(*args))
    return made


def test_equal_content_is_stored_once_and_privately(scene):
    scene.write("a", mode=0o666)
    scene.write("b")
    settle()
    assert scene.names(scene.save("a", "b")) == {"a", "b"}
    assert len(scene.copies()) == 1
    modes = {mode for mode, *_ in snapshot(scene.store.parent).values()}
    assert modes == {stat.S_IFDIR | 0o700, stat.S_IFREG | 0o600}


def test_a_path_that_does_not_exist_is_recorded_and_never_deleted(scene):
    saving = scene.save("new")
    assert (saving.reference, saving.failed) == ("", ())
    [entry] = scene.saved.entries()
    assert [one.kind for one in scene.saved.versions(entry)] == ["absent"]
    scene.write("new")
    scene.undo(entry.reference)
    assert (scene.project / "new").exists()


def test_what_is_not_a_file_is_passed_over(scene, monkeypatch):
    os.mkfifo(scene.project / "fifo")
    monkeypatch.chdir(scene.project)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("socket")
        saving = scene.save("fifo", "socket", "/dev/null", "/dev/stdout", "nul\0", "\ud800")
    assert (saving.reference, saving.failed) == ("", ())
    assert digest_of(scene, "fifo") is None
    assert digest_of(scene, "nul\0") is None


def test_a_link_brings_its_file_but_not_its_folder(scene):
    scene.write("real/a")
    scene.write("real/b")
    (scene.project / "to-file").symlink_to("real/a")
    (scene.project / "to-folder").symlink_to("real")
    assert scene.names(scene.save("to-file", "to-folder")) == {"to-file", "to-folder", "real/a"}
    assert scene.names(scene.save("to-folder/")) == {"real/a", "real/b"}
    assert scene.names(scene.save("to-folder/b")) == {"real/b"}


def test_the_store_does_not_save_itself(scene):
    scene.write("a")
    scene.save("a")
    assert scene.names(scene.save(scene.top)) == {"a"}


def test_an_unchanged_file_is_read_once(scene, reads):
    path = scene.write("a")
    settle()
    scene.save("a")
    scene.save("a")
    assert digest_of(scene, str(path)) == scene.copies()[0].name
    assert len(reads) == 1


def test_a_change_that_keeps_size_and_mtime_is_seen(scene):
    path = scene.write("a", "one")
    settle()
    before, status = digest_of(scene, str(path)), path.stat()
    path.write_text("two")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert digest_of(scene, str(path)) != before


def test_a_file_changed_in_this_tick_of_the_clock_is_not_trusted(scene, reads, monkeypatch):
    path = scene.write("a")
    monkeypatch.setattr(digests.time, "time_ns", lambda: path.stat().st_ctime_ns + 1000)
    scene.save("a")
    scene.save("a")
    assert len(reads) == 2


def test_the_stat_cache_is_bounded(scene, monkeypatch):
    monkeypatch.setattr(digests, "_BUCKET_BYTES", 200)
    for number in range(600):
        scene.write(f"many/{number}", "")
    settle()
    scene.save("many")
    assert max(path.stat().st_size for path in (scene.store / "digests").iterdir()) <= 200


def test_limits_are_causes(scene):
    scene.limit(max_file=2000, max_store=3000)
    for name, size in {"small": 10, "middle": 1500, "larger": 1600, "huge": 2001}.items():
        scene.write(name, os.urandom(size))
    saving = scene.save("huge", "larger", "middle", "small")
    assert scene.causes(saving) == {"huge": "too large", "larger": "more than the store can hold"}
    assert scene.names(saving) == {"small", "middle"}


def test_a_folder_past_the_bound_is_reported(scene, monkeypatch):
    monkeypatch.setattr(finding, "WALK_ENTRIES", 2)
    for name in "abc":
        scene.write(f"folder/{name}")
    assert scene.causes(scene.save("folder")) == {"folder": "too many files"}


def test_with_no_time_only_what_exists_fails(scene):
    scene.write("a")
    assert scene.causes(scene.save("a", "missing", seconds=0)) == {"a": "out of time"}


def test_entries_are_newest_first_and_filtered(scene):
    scene.write("a")
    first = scene.save("a", session="one").reference
    second = scene.save("a", session="two", project="/other").reference

    def references(**filters):
        return [entry.reference for entry in scene.saved.entries(**filters)]

    assert references() == [second, first]
    assert references(session="one") == references(project=str(scene.project)) == [first]


def test_saving_imports_nothing_slow(scene):
    scene.repository("a")
    program = f"""
import sys
sys.modules["permhooks"] = package = type(sys)("permhooks")
package.__path__ = [{PACKAGE!r}]
from permhooks.hooks.state.saved.model import Limits, SavedCall
from permhooks.hooks.state.saved.saved_files import SavedFiles
saved, call = SavedFiles({str(scene.store)!r}, Limits(max_store=100), {{}}), SavedCall(0, "", "", "", "")
saved.save(["a"], call, 30), saved.save_project(".", call, lambda folder: False, 30)
saved.prune(0)
print(*sys.modules)
"""
    command = [sys.executable, "-IS", "-c", program]
    modules = subprocess.check_output(command, cwd=scene.project, env=scene.env, text=True).split()
    slow = "re json typing dataclasses hashlib shutil subprocess tempfile pathlib contextlib"
    assert not set(modules) & set(slow.split())
