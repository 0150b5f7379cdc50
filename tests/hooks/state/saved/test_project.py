import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from permhooks.hooks.state.saved import marks, saver
from support.saving import Scene, settle, snapshot


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


def is_due(scene, prompt_id, session="s", later=0):
    return marks.is_due(
        scene.saved.folder, session, prompt_id, str(scene.project), time.time() + later
    )


def test_it_saves_what_git_could_not_bring_back(scene):
    scene.repository("clean", "edited", "staged", "deleted", "src/build/tracked")
    scene.write(".git/info/exclude", ".env\n/build/\nnode_modules/\ndata/\n*.pyc\n")
    wanted = {"edited", "staged", "new/deep/file", ".env", "data/raw/a", "lib/build/plan.py"}
    wanted.add("src/build/.env")
    skipped = {"build/a", "web/node_modules/a/b", "data/node_modules/a", "src/__pycache__/a.pyc"}
    for name in wanted | skipped | {".venv/lib/a"}:
        scene.write(name, "changed")
    scene.write(".venv/.gitignore", "*\n")
    scene.git("add", "staged")
    (scene.project / "deleted").unlink()
    (scene.project / "link").symlink_to("clean")
    os.mkfifo(scene.project / "data/fifo")
    saving = scene.save_project()
    assert (scene.names(saving), saving.failed) == (wanted | {"link"}, ())


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_files_that_git_was_told_to_overlook(scene, flag):
    scene.repository("a", "b")
    settle()
    assert scene.save_project().reference == ""
    scene.git("update-index", flag, "a")
    scene.write("a", "changed")
    settle()
    assert scene.names(scene.save_project()) == scene.names(scene.save_project()) == {"a"}


def test_nested_repositories_submodules_and_worktrees(scene):
    scene.repository("a", "b")
    scene.repository("a", "b", at="../origin")
    scene.git("submodule", "add", "-q", str(scene.top / "origin"), "module")
    scene.git("commit", "-qm", "module")
    scene.write(".git/info/exclude", "build/\nignored/\n")
    scene.git("worktree", "add", "-q", "--detach", "build")
    scene.repository("a", "b", at="nested")
    scene.repository("a", "b", at="ignored/deep")
    scene.git("init", "-q", "empty")
    wanted = {f"{tree}/a" for tree in ("module", "build", "nested", "ignored/deep", "empty")}
    for name in wanted:
        scene.write(name, "changed")
    assert scene.names(scene.save_project()) == wanted
    scene.project /= "build"
    assert scene.names(scene.save_project()) == {"a"}


@pytest.mark.parametrize("broken_git", [False, True])
def test_with_no_git_folders_are_skipped_by_name(scene, broken_git):
    for name in ("a", "src/b", "src/node_modules/c", *([".git/HEAD"] if broken_git else [])):
        scene.write(name)
    assert scene.names(scene.save_project()) == {"a", "src/b"}


def test_a_tracked_folder_that_became_a_link_is_not_followed(scene):
    scene.repository("src/a")
    scene.write("../outside/a", "other")
    shutil.rmtree(scene.project / "src")
    (scene.project / "src").symlink_to(scene.top / "outside")
    assert scene.names(scene.save_project()) == {"src"}


@pytest.mark.parametrize("place", ["own", "included", "global", "submodule", "equals", "above"])
def test_it_runs_nothing_and_writes_nothing(scene, place):
    marker = scene.top / "marker"
    script = scene.write("../mark", f"#!/bin/sh\ntouch '{marker}'\ncat\n", 0o755)
    driver = "x=y" if place == "equals" else "x"
    scene.write(".gitattributes", f"* filter={driver}\n")
    scene.repository("a")
    tree, config = ".", scene.project / ".git/config"
    if place == "submodule":
        scene.write("module/.gitattributes", "* filter=x\n")
        scene.repository("a", at="module")
        scene.git("add", "module")
        tree, config = "module", scene.project / "module/.git/config"
    elif place == "included":
        scene.git("config", "include.path", "more")
        config = scene.project / ".git/more"
    elif place == "global":
        config = scene.home / ".gitconfig"
    settle()
    scene.save_project()
    with config.open("a") as file:
        file.write(f'[filter "{driver}"]\nclean = {script}\n[core]\nfsmonitor = {script}\n')
    scene.write(".git/hooks/post-index-change", script.read_text(), 0o755)
    scene.write(f"{tree}/a", "TEXT\n")
    wanted = os.path.normpath(f"{tree}/a")
    if place == "above":
        scene.write("inner/.git/HEAD", "broken")
        scene.write("inner/a")
        scene.project /= "inner"
    before = snapshot(scene.project)
    assert wanted in scene.names(scene.save_project()) & scene.names(scene.save_project())
    assert not marker.exists()
    assert snapshot(scene.project) == before
    scene.git("status")
    assert marker.exists()


def test_git_is_not_taken_from_the_project(scene):
    scene.repository("a")
    scene.write("bin/git", f"#!/bin/sh\ntouch '{scene.top}/marker'\n", 0o755)
    scene.env["PATH"] = f"{scene.project}/bin:{scene.env['PATH']}"
    assert scene.names(scene.save_project()) == {"bin/git"}
    assert not (scene.top / "marker").exists()


def test_a_git_that_hangs_is_given_up_on(scene):
    scene.repository("a")
    (scene.project / ".git/config").unlink()
    os.mkfifo(scene.project / ".git/config")
    assert scene.causes(scene.save_project(seconds=0.1)) == {".": "out of time"}


def test_out_of_time_it_keeps_what_matters_most_and_goes_on(scene, monkeypatch):
    scene.repository("tracked")
    for name, size in {"tracked": 900, "small": 1, "middle": 50, "large": 99}.items():
        scene.write(name, "x" * size)
    settle()
    allowed, read = [], saver.Saver._read

    def read_while_allowed(*args):
        if not allowed:
            raise TimeoutError
        allowed.pop()
        return read(*args)

    monkeypatch.setattr(saver.Saver, "_read", read_while_allowed)
    allowed += [1, 2]
    assert scene.names(scene.save_project(prompt_id="p")) == {"tracked", "small"}
    assert is_due(scene, "p")
    allowed += [1, 2]
    assert len(scene.names(scene.save_project(prompt_id="p"))) == 4
    assert not is_due(scene, "p")


def test_a_save_that_never_ends_does_not_slow_every_call(scene):
    scene.write("a")
    for _ in range(marks.TRIES):
        assert is_due(scene, "p")
        scene.save_project(prompt_id="p", seconds=0)
    assert not is_due(scene, "p")


def test_it_is_due_once_for_each_prompt(scene):
    assert is_due(scene, "p")
    scene.save_project(prompt_id="p")
    assert not is_due(scene, "p", later=9999)
    assert is_due(scene, "q") and is_due(scene, "p", session="other")
    scene.save_project()
    assert not is_due(scene, "", later=60)
    assert is_due(scene, "", later=marks.INTERVAL + 1)


def test_parallel_first_calls_all_wait_for_one_save(scene, monkeypatch):
    scene.write("a")
    read = saver.Saver._read
    monkeypatch.setattr(saver.Saver, "_read", lambda *args: time.sleep(0.1) or read(*args))

    def first_call(_):
        if is_due(scene, "p"):
            scene.save_project(prompt_id="p")
        return len(scene.saved.entries())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(first_call, range(4))) == [1] * 4


def test_the_same_save_again_adds_only_a_line(scene):
    for number in range(50):
        scene.write(f"{number}", f"{number}")
    settle()
    scene.save_project(prompt_id="first")
    files = set(scene.store.rglob("*"))
    size = scene.saved.size()
    scene.save_project(prompt_id="second")
    assert set(scene.store.rglob("*")) == files
    assert scene.saved.size() - size < 700
