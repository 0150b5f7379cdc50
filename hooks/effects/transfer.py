"""Copying, moving and linking, on this machine or to and from another."""

from __future__ import annotations

import os

from .model import DELETE, READ, WRITE, Selection
from .network import host_of, is_loopback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation


def transfer(run: Invocation) -> None:
    arguments = run.command.arguments
    sources = [(role, path) for role, path in arguments if role in ("copy", "move", "link")]
    role, dest = next(
        ((r, p) for r, p in arguments if r in ("dest", "into", "mirror")), ("into", ".")
    )
    if _is_remote(run, dest):
        _upload(run, sources, dest, role == "mirror")
        return
    if dest in ("-", "/dev/stdout", "/dev/stderr", "/dev/tty"):
        run.print("".join(_content(run, how, path) for how, path in sources))
        return
    into = role == "into" or dest.endswith("/") or len(sources) > 1
    into = into or (
        run.script.is_folder(run.state.absolute(dest))
        and not run.command.has("--no-target-directory")
    )
    for how, path in sources:
        # With a slash at its end, rsync copies what is in a folder, and not the folder.
        flat = path.endswith("/.") or (path.endswith("/") and run.spec.get("network"))
        name = os.path.basename(path.rpartition(":")[2].rstrip("/"))
        target = os.path.join(dest, name) if into and not flat and name not in (".", "..") else dest
        _place(run, how, path, target)
        if role == "mirror":
            _clear_out(run, path, target)


def _is_remote(run: Invocation, path: str) -> bool:
    return bool(run.spec.get("network")) and ":" in path.partition("/")[0]


def _content(run: Invocation, how: str, path: str) -> str:
    if _is_remote(run, path):
        return run.holes.new(path, sources=(run.script.host(host_of(path)),))
    if how == "link":  # nothing is read yet, but the new name leads to the old one
        return run.holes.new(path, sources=tuple(run.touch(READ, path, "link")))
    if how == "move":
        run.touch(DELETE, path, "move", run.within or Selection())
        return run.holes.new(
            path,
            run.script.made.get(run.state.absolute(path), ""),
            tuple(run.touch(READ, path, "link")),
        )
    return run.read(path)


def _place(run: Invocation, how: str, path: str, target: str) -> None:
    script = run.script
    content = _content(run, how, path)
    source = script.disk.real(run.state.absolute(path))
    folder = how != "link" and not script.machine and script.is_folder(source)
    if path == "/dev/null" or not folder:
        kept = run.command.has("--no-clobber", "--ignore-existing") or (
            how == "link" and not run.command.has("--force")
        )
        manner = "create" if kept else "empty" if path == "/dev/null" else "replace"
        script.write_file(target, run.state, manner).write(content, script.shell.level)
        return
    within = run.within or Selection()
    copied = within.but(
        accepts=lambda one: os.path.lexists(f"{source}/{one}") and within.takes(one), narrow=True
    )
    for effect in run.touch(WRITE, target, "replace", copied):
        script.folders.add(effect.real)
        if not script.facts.project.contains(source):  # inside it, files keep their protected names
            for read in run.holes.sources(content):
                read.copies += (effect.real,)


def _clear_out(run: Invocation, path: str, target: str) -> None:
    source, within = run.state.absolute(path), run.within or Selection()
    extra = within.but(
        accepts=lambda one: within.takes(one) and not os.path.lexists(f"{source}/{one}")
    )
    alike = os.path.isdir(source) and bool(os.listdir(source))
    run.touch(DELETE, f"{target}/", "remove", extra.but(narrow=alike))


def _upload(run: Invocation, sources: list[tuple[str, str]], dest: str, mirror: bool) -> None:
    host = run.script.host(host_of(dest))
    for how, path in sources:
        content = _content(run, how, path)
        run.script.flow(content, "program" if is_loopback(host.target) else "network")
    if mirror:
        before, run.script.machine = run.script.machine, "remote"
        folder = dest.partition(":")[2]
        run.script.touch(
            DELETE, folder if folder.startswith("/") else f"/~/{folder}", "remove", Selection()
        )
        run.script.machine = before
