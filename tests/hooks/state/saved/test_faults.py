import errno
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from permhooks.hooks.state.saved import copies, saver
from permhooks.hooks.state.saved.locks import Locked, Timer
from permhooks.hooks.state.saved.marks import is_due
from permhooks.hooks.state.saved.plan import DAMAGED
from permhooks.hooks.state.saved.restoring import restore
from support.saving import Scene, settle, snapshot


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_full_disk_is_a_cause_and_leaves_no_half_copy(scene, monkeypatch):
    scene.write("a")
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", failing(errno.ENOSPC))
        saving = scene.save("a", "missing")
    assert (saving.reference, scene.causes(saving)) == ("", {"a": "disk full"})
    assert not scene.copies()
    assert scene.names(scene.save("a")) == {"a"}


def test_a_full_disk_at_restore_keeps_what_is_there(scene, monkeypatch):
    scene.write("a", "old")
    reference = scene.save("a").reference
    scene.write("a", "new")
    before = snapshot(scene.project)
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    assert list(scene.undo(reference).failed.values()) == ["no space left on device"]
    assert snapshot(scene.project) == before


def test_a_store_that_cannot_be_made(scene):
    scene.write("a")
    (scene.home / ".local").write_text("")
    assert scene.causes(scene.save("a", "missing")) == {"a": "the store cannot be written"}
    assert scene.causes(scene.save_project()) == {".": "the store cannot be written"}


def test_an_unreadable_file(scene, monkeypatch):
    scene.write("a")
    monkeypatch.setattr(os, "read", failing(errno.EIO))
    assert scene.causes(scene.save("a")) == {"a": "unreadable"}


@pytest.mark.parametrize(("changes", "causes"), [(1, {}), (2, {"a": "changed while copied"})])
def test_a_file_that_changes_is_tried_once_more(scene, monkeypatch, changes, causes):
    path, left = scene.write("a"), list(range(changes))
    write = copies.NewCopy.write

    def write_and_change(self, data):
        write(self, data)
        if left:
            path.write_text(f"{path.read_text()}{left.pop()}")

    monkeypatch.setattr(copies.NewCopy, "write", write_and_change)
    assert scene.causes(scene.save("a")) == causes
    assert [copy.read_text() for copy in scene.copies()] == ([] if causes else [path.read_text()])


def test_a_file_that_becomes_a_fifo_does_not_block(scene, monkeypatch):
    path, read = scene.write("a"), saver.Saver._read

    def swap_and_read(*args):
        path.unlink()
        os.mkfifo(path)
        return read(*args)

    monkeypatch.setattr(saver.Saver, "_read", swap_and_read)
    assert scene.causes(scene.save("a")) == {"a": "changed while copied"}


@pytest.mark.parametrize("after_planning", [False, True])
def test_a_damaged_copy_never_replaces_the_original(scene, after_planning):
    scene.write("a", "old")
    reference = scene.save("a").reference
    path = scene.write("a", "new")
    early = scene.plan(reference)
    scene.copies()[0].write_text("odd")
    plan = early if after_planning else scene.plan(reference)
    assert restore(scene.saved, plan.steps, scene.call()).failed == {str(path): DAMAGED}
    assert path.read_text() == "new"
    assert os.listdir(scene.project) == ["a"]


def test_a_damaged_copy_is_made_again_by_the_next_save(scene):
    scene.write("a", "old")
    settle()
    scene.save("a")
    scene.copies()[0].write_text("odd")
    scene.save("a")
    assert scene.copies()[0].read_text() == "old"


@pytest.mark.parametrize("junk", [b"", b"\0\xff\n1 2 3", b"1,2,3,4,5"])
def test_a_store_damaged_all_over_still_saves(scene, junk):
    scene.repository("tracked")
    for name in "abcde":
        scene.write(name, name)
    settle()
    scene.save_project()
    for path in filter(os.path.isfile, scene.store.rglob("*")):
        path.write_bytes(junk)
    reference = scene.save_project().reference
    (scene.project / "a").unlink()
    assert not scene.undo(reference).failed
    assert (scene.project / "a").read_text() == "a"


def test_a_damaged_list_is_reported(scene):
    for name in "abcde":
        scene.write(name)
    reference = scene.save(*"abcde").reference
    (scene.store / "copies" / scene.saved.entry(reference).parts[0]).write_text("{}")
    assert "is damaged" in scene.plan(reference).problems[0]


def test_a_torn_line_costs_no_other_entry(scene):
    scene.write("a")
    first = scene.save("a").reference
    journal = scene.store / "journal"
    journal.write_bytes((journal.read_bytes() * 2)[:-20])
    second = scene.save("a").reference
    assert [entry.reference for entry in scene.saved.entries()] == [second, first]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_in_mid_copy(scene):
    content = os.urandom(3 << 20)
    path = scene.write("a", content)
    if not (pid := os.fork()):
        try:
            write = copies.NewCopy.write
            copies.NewCopy.write = lambda *args: write(*args) or signal.raise_signal(signal.SIGKILL)
            scene.save_project(prompt_id="p")
        finally:
            os._exit(0)
    assert os.waitpid(pid, 0)[1] == signal.SIGKILL
    assert not scene.saved.entries()
    assert is_due(scene.saved.folder, "s", "p", str(scene.project), time.time())
    reference = scene.save_project(prompt_id="p").reference
    scene.saved.prune(time.time())
    assert len(scene.copies()) == 1
    path.unlink()
    scene.undo(reference)
    assert path.read_bytes() == content


def test_parallel_saves_and_pruning_lose_nothing(scene):
    def work(number):
        path = scene.write(f"{number}", f"content {number % 3}")
        scene.saved.forget(reference=scene.save(path).reference)
        reference = scene.save(path).reference
        scene.saved.prune(time.time())
        path.unlink()
        assert not scene.undo(reference).failed
        assert path.read_text() == f"content {number % 3}"

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(24)))


def test_a_save_waits_for_pruning_no_longer_than_it_may(scene):
    scene.write("a")
    with Locked(f"{scene.store}/lock", Timer(0)):
        assert scene.causes(scene.save("a", seconds=0.1)) == {"a": "out of time"}
