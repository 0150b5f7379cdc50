"""Copying, moving and linking, on this machine or to and from another."""

from __future__ import annotations

import os

from ...rules.files import list_folder
from .model import DELETE, READ, WRITE, Selection
from .network import host_of, is_loopback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation

# What, done to the new name, is really done to the old one.
_PASSED_BACK = {"copy": (READ,), "move": (READ, DELETE), "link": (READ, WRITE, DELETE)}


def transfer(run: Invocation) -> None:
    arguments = run.command.arguments
    sources = [(role, path) for role, path in arguments if role in _PASSED_BACK]
    targets = [(role, path) for role, path in arguments if role in ("dest", "into", "mirror")]
    role, dest = targets[0] if targets else ("into", ".")
    if _is_remote(run, dest):
        _upload(run, sources, dest, role == "mirror")
    elif dest in ("-", "/dev/stdout", "/dev/stderr", "/dev/tty"):
        run.print("".join(_content(run, how, path) for how, path in sources))
    else:
        is_folder = run.is_folder(dest) and not run.command.has("--no-target-directory")
        into = role == "into" or dest.endswith("/") or len(sources) > 1 or is_folder
        for how, path in sources:
            target = _inside(run, dest, path) if into else dest
            _place(run, how, path, target)
            if role == "mirror":
                _clear_out(run, path, target)


def _is_remote(run: Invocation, path: str) -> bool:
    return bool(run.spec.get("network")) and ":" in path.partition("/")[0]


def _inside(run: Invocation, folder: str, source: str) -> str:
    """With a slash at its end, rsync copies what is in a folder, and not the folder."""
    name = os.path.basename(source.rpartition(":")[2].rstrip("/"))
    flat = name in (".", "..") or (source.endswith("/") and run.spec.get("network"))
    return folder if flat else os.path.join(folder, name)


def _content(run: Invocation, how: str, path: str) -> str:
    if _is_remote(run, path):
        return run.holes.new(path, sources=(run.script.host(host_of(path)),))
    if how == "copy":
        return run.read(path)
    if how == "move":
        run.touch(DELETE, path, "move", run.within or Selection())
    written = run.script.made.get(run.state.absolute(path), "")
    return run.holes.new(path, written, tuple(run.touch(READ, path, "link")))


def _place(run: Invocation, how: str, path: str, target: str) -> None:
    script = run.script
    content = _content(run, how, path)
    is_folder = not script.machine and run.is_folder(path)
    is_new = not run.is_folder(target)
    if how != "link" and is_folder:
        _place_folder(run, content, run.real(path), target)
    elif path == "/dev/null":
        run.write(target, "", "empty")
    else:
        keeps = run.command.has("--no-clobber", "--ignore-existing")
        keeps = keeps or (how == "link" and not run.command.has("--force"))
        run.write(target, content, "create" if keeps else "replace")
    if how == "link" and run.command.has("--symbolic"):
        path = os.path.join(os.path.dirname(target), path)
    if not script.machine and run.exists(path) and is_new and (is_folder or how != "copy"):
        script.other_names[run.real(target)] = run.real(path), _PASSED_BACK[how]


def _place_folder(run: Invocation, content: str, source: str, target: str) -> None:
    script, within = run.script, run.within or Selection()

    def is_copied(path: str) -> bool:
        return os.path.lexists(f"{source}/{path}") and within.takes(path)

    for effect in run.touch(WRITE, target, "replace", within.but(accepts=is_copied, narrow=True)):
        script.folders.add(effect.real)
        if not script.facts.project.contains(source):  # inside it, files keep their protected names
            for read in run.holes.sources(content):
                read.copies += (effect.real,)


def _clear_out(run: Invocation, path: str, target: str) -> None:
    source, within = run.state.absolute(path), run.within or Selection()

    def is_extra(path: str) -> bool:
        return within.takes(path) and not os.path.lexists(f"{source}/{path}")

    extra = within.but(accepts=is_extra, narrow=bool(list_folder(source)))
    run.touch(DELETE, f"{target}/", "remove", extra)


def _upload(run: Invocation, sources: list[tuple[str, str]], dest: str, mirror: bool) -> None:
    script = run.script
    host = script.host(host_of(dest))
    for how, path in sources:
        script.flow(_content(run, how, path), "program" if is_loopback(host.target) else "network")
    if mirror:
        before, script.machine = script.machine, "remote"
        script.touch(DELETE, os.path.join("/~", dest.partition(":")[2]), "remove", Selection())
        script.machine = before
