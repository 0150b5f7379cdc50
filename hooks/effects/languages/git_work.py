"""git commands that change the work tree: what they would throw away, and what they save first."""

from __future__ import annotations

import os

from ....rules.patterns import has_magic
from ...shell.holes import is_known
from ..model import DELETE, WRITE, Selection
from .git_queries import pathspecs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse_work(run: Invocation, tree: str) -> None:
    if handler := _HANDLERS.get(" ".join(run.command.subcommands)):
        handler(run, tree)


def _lose(
    run: Invocation, tree: str, paths: list[str], kinds: tuple[str, ...], kind: str = WRITE
) -> None:
    saved = run.script.notes.get(f"saved {tree}", "").split()
    kinds = tuple(one for one in kinds if one not in saved)
    for path in paths if kinds else ():
        some = Selection()
        if has_magic(path) or path.startswith(":"):
            path, some = tree if path.startswith(":") else ".", pathspecs([path])
        how = "discard" if kind == WRITE else "remove"
        for effect in run.touch(kind, path, how, some):
            effect.within = (effect.within or some).but(git=kinds, narrow=True)


def _saves(run: Invocation, tree: str, *kinds: str) -> None:
    run.script.notes[f"saved {tree}"] = " ".join(
        [run.script.notes.get(f"saved {tree}", ""), *kinds]
    )


def _checkout(run: Invocation, tree: str) -> None:
    command = run.command
    words = command.own
    if command.dashes is not None:
        paths = words[command.dashes :]
    else:
        first = words[0] if words else ""
        is_path = run.exists(first) or has_magic(first) or first.startswith(":")
        hole = run.holes.whole(first)
        paths = words if first and (is_path or (hole and hole.paths)) else words[1:]
    if command.has("--pathspec-from-file") or (command.has("--patch") and not paths):
        paths = [tree]
    if created := command.value("--create") or command.value("--orphan"):
        paths = []
    if paths and not command.has("--ours", "--theirs", "--merge"):
        _lose(run, tree, paths, ("changed",))
    elif not paths:
        _switch(run, tree, created)


def _switch(run: Invocation, tree: str, created: str = "") -> None:
    command = run.command
    if command.has("--force"):
        _lose(run, tree, [tree], ("changed",))
    branch = created or command.value("--create") or "".join(command.own[:1])
    if created or command.has("--create"):
        run.script.notes[f"made {tree} {branch}"] = "here"
    if branch:
        run.script.notes[f"branch {tree}"] = run.holes.new("a branch") if branch == "-" else branch


def _restore(run: Invocation, tree: str) -> None:
    command = run.command
    if (command.has("--worktree") or not command.has("--staged")) and not command.has(
        "--ours", "--theirs"
    ):
        _lose(run, tree, command.own or [tree], ("changed",))


def _reset(run: Invocation, tree: str) -> None:
    command = run.command
    if command.has("--hard") or (command.has("--reset") and command.has("-u")):
        _lose(run, tree, [tree], ("changed",))
    elif command.subcommands == ["reset"]:
        run.script.notes.pop(f"saved {tree}", None)


def _checkout_index(run: Invocation, tree: str) -> None:
    if run.command.has("--force") and not run.command.has("--prefix"):
        _lose(run, tree, run.command.own or [tree], ("changed",))


def _clean(run: Invocation, tree: str) -> None:
    from ..lists import excluding

    command = run.command
    kinds = ("untracked", "ignored") if command.has("-x") else ("untracked",)
    kinds = ("ignored",) if command.has("-X") else kinds
    before = len(run.script.effects)
    _lose(run, tree, command.own or ["."], kinds, DELETE)
    for effect in run.script.effects[before:]:
        if effect.within and command.has("--exclude") and not command.has("-X"):
            effect.within = excluding(effect.within, command.flags["--exclude"])


def _rm(run: Invocation, tree: str) -> None:
    """Without --force, git refuses to remove a file that has changes."""
    command = run.command
    for path in command.own if not command.has("--cached") else ():
        some = pathspecs([path]) if has_magic(path) else Selection()
        how = "remove" if command.has("--force") else "move"
        run.touch(
            DELETE, "." if has_magic(path) else path, how, some.but(git=("tracked",), narrow=True)
        )


def _stash(run: Invocation, tree: str) -> None:
    command = run.command
    if not command.has("--keep-index", "--patch", "--staged") and (
        not command.own or command.subcommands[1:] == ["save"]
    ):
        _saves(run, tree, "changed", *["untracked"] * command.has("--include-untracked", "--all"))
        _saves(run, tree, *["ignored"] * command.has("--all"))


def _unstash(run: Invocation, tree: str) -> None:
    run.script.notes.pop(f"saved {tree}", None)


def _add(run: Invocation, tree: str) -> None:
    command = run.command
    everything = command.own == ["."] and run.script.disk.real(run.state.cwd) == tree
    if everything or (command.has("--all") and not command.own):
        run.script.notes[f"staged {tree}"] = "all"


def _commit(run: Invocation, tree: str) -> None:
    if run.script.notes.get(f"staged {tree}") and not run.command.own:
        _saves(run, tree, "changed", "untracked")
    elif run.command.has("--all"):
        _saves(run, tree, "changed")


def _branch(run: Invocation, tree: str) -> None:
    command = run.command
    if command.own and not command.flags:
        run.script.notes[f"made {tree} {command.own[0]}"] = "here"
    if command.has("-D"):
        command.flags |= {"--delete": [""], "--force": [""]}
    if command.has("--delete") and command.has("--force"):
        command.flags["-D"] = [""]
        if not command.has("--remotes") and not all(
            _is_merged(run, tree, name) for name in command.own
        ):
            command.traits += ("loses-commits",)


def _is_merged(run: Invocation, tree: str, name: str) -> bool:
    """Whether a ref that stays holds all of this branch."""
    if not is_known(name + tree) or run.script.machine:
        return False
    if f"made {tree} {name}" in run.script.notes:
        return not run.script.facts.git.ask(tree, "for-each-ref", f"refs/heads/{name}")
    holders = run.script.facts.git.ask(
        tree, "for-each-ref", "--format=%(refname)", f"--contains=refs/heads/{name}"
    )
    return bool({*(holders or "").split()} - {f"refs/heads/{one}" for one in run.command.own})


def _remove_worktree(run: Invocation, tree: str) -> None:
    for path in run.command.own if run.command.has("--force") else ():
        run.touch(DELETE, path, "remove", Selection())


def _clone(run: Invocation, tree: str) -> None:
    own = run.command.own
    name = own[1] if own[1:] else os.path.basename("".join(own).rstrip("/")).removesuffix(".git")
    for effect in run.touch(WRITE, name, "folder"):
        run.script.folders.add(effect.real)


def _apply(run: Invocation, tree: str) -> None:
    from .patch import apply_diff

    apply_diff(run)


_HANDLERS = {
    "apply": _apply,
    "checkout": _checkout,
    "switch": _switch,
    "restore": _restore,
    "reset": _reset,
    "read-tree": _reset,
    "checkout-index": _checkout_index,
    "clean": _clean,
    "rm": _rm,
    **dict.fromkeys(("stash", "stash push", "stash save"), _stash),
    **dict.fromkeys(("stash pop", "stash apply"), _unstash),
    "add": _add,
    "commit": _commit,
    "branch": _branch,
    "worktree remove": _remove_worktree,
    "clone": _clone,
}
