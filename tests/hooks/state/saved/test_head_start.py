"""Git starts on a prompt's save before the call has been judged."""

import os

import pytest

from permhooks.hooks.context import git_process


@pytest.fixture
def started(monkeypatch):
    """The id of each `git status` for a save."""
    found, spawn = [], os.posix_spawn

    def noting(program, argv, *args, **more):
        pid = spawn(program, argv, *args, **more)
        if "-uall" in argv:
            found.append(pid)
        return pid

    monkeypatch.setattr(git_process.os, "posix_spawn", noting)
    return found


def test_the_save_uses_it_and_a_later_call_starts_none(world, started):
    world.write({"draft.txt": "unsaved"})
    assert world.judge("make", prompt_id="p").saved
    assert not world.judge("make", prompt_id="p").saved
    assert len(started) == 1


def test_a_denied_call_leaves_no_process_and_the_next_one_saves(world, started):
    world.write({"draft.txt": "unsaved"})
    assert world.judge("rm -rf ~", prompt_id="p").verdict == "deny"
    with pytest.raises(ChildProcessError):
        os.waitpid(started[0], os.WNOHANG)
    assert world.judge("make", prompt_id="p").saved


def test_it_is_not_started_for_a_read_or_with_undo_off(world, started):
    assert world.judge("cat README.md", prompt_id="p").verdict == "allow"
    world.rules("[undo]\nenabled = false")
    assert world.judge("make", prompt_id="p").verdict == "pass"
    assert started == []
