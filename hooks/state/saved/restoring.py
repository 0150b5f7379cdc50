"""Putting saved versions back, each whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ....rules.record import Record
from .copies import Copies
from .finding import Found
from .locks import Timer
from .model import SavedCall, Version
from .plan import DAMAGED, Step, current_at
from .saved_files import SavedFiles
from .saver import Saver

_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
_SAVING_SECONDS = 600


class Restored(Record):
    reference: str  # of what was replaced; "" if nothing was
    paths: list[str]
    failed: dict[str, str]  # by path, why it was left as it is


class _Refused(Exception):
    pass


def restore(saved: SavedFiles, steps: Sequence[Step], call: SavedCall) -> Restored:
    """Saves what it replaces first. It never prunes, as that could take the copies it needs."""
    failed = {step.version.path: step.obstacle for step in steps if step.obstacle}
    found = Found(saved.folder, Timer())
    for step in steps:
        if not step.obstacle:
            found.add(step.version.path, named=True)
    saver = Saver(saved.folder, saved.limits, Timer(_SAVING_SECONDS), whole_project=False)
    saving = saver.save(found, call)
    for one in saving.failed:
        failed[one.path] = f"what is there could not be saved ({one.cause}); move it away first"
    done = []
    for step in steps:
        try:
            if step.version.path not in failed:
                _take(step, Copies(saved.folder))
                done.append(step.version)
        except _Refused as error:
            failed[step.version.path] = str(error)
        except OSError as error:
            failed[step.version.path] = (error.strerror or str(error)).lower()
    failed |= _set_folder_modes(done)
    return Restored(saving.reference, [one.path for one in done], failed)


def _take(step: Step, copies: Copies) -> None:
    version = step.version
    parent, name = os.path.split(version.path)
    with _opened(parent) as folder:
        if version.kind == "folder":
            os.mkdir(name, version.mode | 0o700, dir_fd=folder)
            _give_away(name, folder, os.fstat(folder))
            return
        scratch = f".permhooks-{os.urandom(6).hex()}.tmp"
        try:
            if version.kind == "link":
                os.symlink(version.content, scratch, dir_fd=folder)
            else:
                _write(version, scratch, folder, copies)
            if not _is_as_planned(step):
                raise _Refused("it has changed since it was compared")
            os.replace(scratch, name, src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            with suppress(OSError):
                os.unlink(scratch, dir_fd=folder)


def _is_as_planned(step: Step) -> bool:
    """But for ctime, which also moves when another hard link to the file is replaced."""
    now = current_at(step.version.path)
    return now.stamp.split()[:-1] == step.current.stamp.split()[:-1]


def _write(version: Version, name: str, folder: int, copies: Copies) -> None:
    fd = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
    with open(fd, "wb") as file:
        if not copies.pour(version.content, file.write):
            raise _Refused(DAMAGED)
        file.flush()
        exists = os.path.lexists(version.path)
        _give_away(name, folder, os.lstat(version.path) if exists else os.fstat(folder))
        os.fchmod(fd, version.mode)
        os.fsync(fd)


def _give_away(name: str, folder: int, like: os.stat_result) -> None:
    """What root makes would be root's."""
    if os.geteuid() == 0:
        with suppress(OSError):
            os.chown(name, like.st_uid, like.st_gid, dir_fd=folder, follow_symlinks=False)


def _set_folder_modes(done: list[Version]) -> dict[str, str]:
    """Last, and from the inside out, since a mode may forbid writing."""
    failed = {}
    for version in reversed(done):
        try:
            if version.kind == "folder":
                with _opened(version.path) as folder:
                    os.chmod(".", version.mode, dir_fd=folder)
        except OSError as error:
            failed[version.path] = f"its mode could not be set: {error.strerror}"
    return failed


@contextmanager
def _opened(folder: str) -> Iterator[int]:
    """Goes down one name at a time, so as to follow no link, and makes what is missing."""
    fd = os.open("/", _FOLDER)
    try:
        for name in filter(None, folder.split("/")):
            try:
                inner = os.open(name, _FOLDER, dir_fd=fd)
            except FileNotFoundError:
                os.mkdir(name, dir_fd=fd)
                _give_away(name, fd, os.fstat(fd))
                inner = os.open(name, _FOLDER, dir_fd=fd)
            os.close(fd)
            fd = inner
        yield fd
    finally:
        os.close(fd)
