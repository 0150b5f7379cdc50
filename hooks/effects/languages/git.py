"""git: aliases, what its queries may print or run, and values that it gives."""

from __future__ import annotations

import os

from ....rules.files import read_text
from ...project import git_folders, work_tree
from ...shell.holes import is_known
from ..model import READ, Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

_SHOW_CONTENT = ("diff", "show", "whatchanged", "diff-tree", "diff-index", "diff-files")
_GIT_FOLDER = ("--git-dir", "--absolute-git-dir", "--git-common-dir")
_NO_PATCH = (
    "--stat",
    "--numstat",
    "--shortstat",
    "--name-only",
    "--name-status",
    "--no-patch",
    "--quiet",
    "--summary",
    "--dirstat",
)
_CHANGE_WORK = (
    "checkout",
    "restore",
    "reset",
    "switch",
    "clean",
    "rm",
    "stash",
    "add",
    "commit",
    "branch",
    "worktree",
    "read-tree",
    "checkout-index",
    "mv",
    "init",
    "clone",
)


def analyse(run: Invocation) -> None:
    command = run.command
    verb = "".join(command.subcommands[:1])
    settings = dict(
        one.partition("=")[::2]
        for one in command.flags.get("git -c", command.flags.get("-c", []) * (not verb))
    )
    if not all(_is_harmless(run, key, value) for key, value in settings.items()):
        command.trusted = False
    if folder := command.value("git --work-tree"):
        run.change_folder(folder)
    if not verb and command.own:
        from .git_alias import run_alias

        run_alias(run, settings)
        return
    tree = tree_of(run)
    command.readonly = command.readonly and bool(tree) and _runs_nothing(run, tree or "")
    output = _query(run, verb, tree)
    if verb in ("push", "fetch", "pull", "ls-remote", "clone"):
        from .git_push import analyse_remote

        analyse_remote(run, verb, tree)
    if verb in _CHANGE_WORK and not command.readonly and not run.spec.get("dry"):
        from .git_work import analyse_work

        analyse_work(run, tree)
    if verb == "config" and len(command.own) == 2:
        run.script.notes[f"git {command.own[0]}"] = command.own[1]
    run.apply_roles(output)


def tree_of(run: Invocation) -> str | None:
    cwd = run.state.cwd
    return (
        work_tree(run.script.disk.real(cwd))
        if cwd[:1] == "/" and is_known(cwd) and not run.script.machine
        else None
    )


def _is_harmless(run: Invocation, key: str, value: str) -> bool:
    key = key.lower()
    plain_pager = key == "core.pager" and value in ("", "cat")
    return plain_pager or key.startswith(tuple(run.script.catalog.git["harmless-settings"]))


def _runs_nothing(run: Invocation, tree: str) -> bool:
    """A repository's own configuration can make even `git status` start a program."""
    folder = run.script.disk.real(run.state.cwd)
    run.script.look_at(folder, run.state)
    while len(folder) > len(tree):  # git would take a folder with a HEAD for a repository
        if os.path.lexists(f"{folder}/HEAD"):
            return False
        folder = os.path.dirname(folder)
    own, shared = git_folders(tree)
    files = [f"{shared}/config", f"{own}/config.worktree"]
    if os.path.isdir(f"{shared}/modules"):
        walk = run.script.disk.walk(
            f"{shared}/modules", lambda _, name: name not in ("objects", "refs", "logs"), False
        )
        files += [f"{shared}/modules/{name}" for name in walk.containing("config")]
    lines = [
        line for file in files for line in (read_text(file, 64 << 20) or "").lower().split("\n")
    ]
    text = "\n".join(
        line.partition("=")[0]
        if "[" not in line
        else line.partition('"')[0] + line.rpartition('"')[2]
        for line in lines
    )
    hooked = os.path.lexists(f"{shared}/hooks/post-index-change")
    return not hooked and not any(
        word in text for word in run.script.catalog.git["running-settings"]
    )


def _query(run: Invocation, verb: str, tree: str | None) -> str | None:
    """The output, where we know more of it than the table says."""
    command, holes, cwd = run.command, run.holes, run.state.cwd
    if any("%G" in value for value in command.values("text")):
        command.readonly = False  # it checks signatures with gpg
    if (
        verb == "rev-parse"
        and tree
        and list(command.flags)[-1:] == ["--show-toplevel"]
        and len(command.argv) - command.argv.index(verb) == 2
    ):
        run.succeeds = True
        return f"{tree}\n"
    if (
        verb == "rev-parse"
        and tree
        and command.argv[-2] == verb
        and command.argv[-1] in _GIT_FOLDER
    ):
        return f"{git_folders(tree)[command.argv[-1] == '--git-common-dir']}\n"
    if verb == "rev-parse":
        plain = command.dashes is None and all(len(word.split()) == 1 for word in command.own)
        named = command.own == ["HEAD"] and command.has("--abbrev-ref")
        return (
            _branch(run)
            if named
            else None
            if plain
            and not command.has(
                "--git-dir",
                "--show-prefix",
                "--show-cdup",
                "--show-toplevel",
                "--git-common-dir",
                "--absolute-git-dir",
            )
            else holes.new("$(git rev-parse ...)")
        )
    if verb == "branch" and command.has("--show-current"):
        return _branch(run)
    if verb == "ls-files" and command.flags.keys() <= {
        "-z",
        "--cached",
        "--modified",
        "--others",
        "--exclude-standard",
        "git -C",
        "git --no-pager",
    }:
        kinds = (
            ("untracked",) + ("ignored",) * (not command.has("--exclude-standard"))
            if command.has("--others")
            else ()
        )
        kinds += (
            ("changed",)
            if command.has("--modified")
            else ("tracked",) * (not kinds or command.has("--cached"))
        )
        return holes.new(
            "$(git ls-files)", paths=[("", cwd, pathspecs(command.own).but(git=kinds))]
        )
    if (
        verb == "diff"
        and command.has("--name-only")
        and not command.has("--no-index")
        and tree == run.script.disk.real(cwd)
    ):
        changed = Selection().but(git=("tracked",), narrow=True)
        _shown(run, verb)
        return holes.new("$(git diff --name-only)", paths=[("", cwd, changed)])
    return _shown(run, verb)


def _branch(run: Invocation) -> str:
    from .git_push import current_branch

    name = current_branch(run)
    return run.holes.new(
        "$(git branch --show-current)",
        kind="word",
        choices=(name,) if name and is_known(name) else (),
    )


def pathspecs(words: list[str]) -> Selection:
    from ..lists import ancestors, name_matches

    globs = [os.path.normpath(word) for word in words]
    if not globs or any(
        glob == "." or glob[:1] in ":/" or ".." in glob or not is_known(glob) for glob in globs
    ):
        return Selection()
    return Selection().but(
        accepts=lambda path: any(name_matches(globs, one) for one in ancestors(path)), narrow=True
    )


def _shown(run: Invocation, verb: str) -> str | None:
    """Text that stands for the files whose content a query prints."""
    command, script = run.command, run.script
    patch = command.has(
        "--patch", "--unified", "-L", "--word-diff", "--cc", "--verbose" if verb == "status" else ""
    )
    patch = patch or (verb in _SHOW_CONTENT and not command.has(*_NO_PATCH))
    if verb == "grep":
        return _grep(run)
    if verb not in (*_SHOW_CONTENT, "log", "cat-file", "stash", "reflog", "status"):
        return None
    texts = [run.read(value.rpartition(":")[2]) for value in command.flags.get("-L", ())]
    narrowed = False
    for at, word in enumerate(command.own):
        _, colon, path = word.partition(":")
        if colon and path and is_known(word) and not path.startswith("/"):
            texts.append(
                run.read(
                    os.path.join(
                        "." if path[0] == "." else tree_of(run) or ".", path.lstrip("0123:")
                    )
                )
            )
            narrowed = verb in ("show", "cat-file") and len(command.own) == 1
            continue
        is_path = command.has("--no-index") or (command.dashes is not None and at >= command.dashes)
        is_path = is_path or (
            command.dashes is None and (script.exists(run.state.absolute(word)) or word[:1] in "./")
        )
        if is_path and word[:1] != ":" and "*" not in word:
            loose = command.has("--no-index") or (
                verb == "diff"
                and not script.facts.project.contains(script.disk.real(run.state.absolute(word)))
            )
            texts += [run.read(word, Selection() if loose else _TRACKED)] if patch else []
            run.touch(READ, word, "peek" if patch or not loose else "content")
            narrowed = True
        elif is_path or "*" in word:
            texts += [run.read(".", _TRACKED)] * patch
    if (patch or verb == "cat-file") and not narrowed:
        texts.append(run.read(tree_of(run) or ".", _TRACKED))
    return run.holes.new("$(git ...)", "".join(texts + command.values("text")))


def _grep(run: Invocation) -> str:
    from .search import make_search

    command = run.command
    words = command.own[not command.has("--regexp", "--file") :]
    paths = [word for word in words if run.script.exists(run.state.absolute(word))]
    some = make_search(run).selection()
    if not command.has("--no-index", "--no-exclude-standard"):
        some = some.but(
            git=("tracked", "untracked") if command.has("--untracked") else ("tracked",)
        )
    if len(paths) != len(words) or command.has(
        "--cached", "--not"
    ):  # other versions than the disk's
        some = some.but(prints=_TRACKED.prints)
    text = "".join(
        run.read(path, some) for path in paths + ["."] * (len(paths) != len(words) or not paths)
    )
    return run.holes.new("$(git grep ...)", "" if run.spec.get("output") == "summary" else text)


# A patch may show any file that git tracks. That is reason not to approve, but none to stop.
_TRACKED = Selection().but(git=("tracked",), prints=lambda path: None, narrow=True)
