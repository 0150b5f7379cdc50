"""git: hands each kind of subcommand to its own analyser."""

from __future__ import annotations

from ...project import work_tree
from ...shell.holes import is_known
from .git_queries import query_output
from .git_settings import check_settings, given_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

_REACH_OUT = ("push", "fetch", "pull", "ls-remote", "clone")


def analyse(run: Invocation) -> None:
    command = run.command
    verb = "".join(command.subcommands[:1])
    if folder := command.value("git --work-tree"):
        run.change_folder(folder)
    cwd = run.state.cwd
    here = cwd[:1] == "/" and is_known(cwd) and not run.script.machine
    tree = work_tree(run.script.disk.real(cwd)) if here else None
    check_settings(run, verb, tree)
    if not verb and command.own:
        _run_alias(run, tree)
        return
    if verb in _REACH_OUT:
        from .git_push import analyse_remote

        analyse_remote(run, verb, tree)
    if not command.readonly and not run.spec.get("dry"):
        from .git_work import analyse_work

        analyse_work(run, tree or cwd)
    run.apply_roles(query_output(run, verb, tree))


def _run_alias(run: Invocation, tree: str | None) -> None:
    script, (name, *args) = run.script, run.command.own
    key = f"git alias.{name}"
    text = given_settings(run).get(f"alias.{name}") or script.notes.get(key)
    if text is None and is_known(name) and not script.machine:
        text = script.facts.git.ask(tree or "/", "config", "--get", f"alias.{name}")
    if not text or key in script.running:
        run.apply_roles()
        return
    script.running.append(key)
    if text.startswith("!"):
        run.state = run.state.but(cwd=tree or run.state.cwd)
    line = (text[1:] if text.startswith("!") else f"git {text}").strip()
    run.start_shell(line + ' "$@"' * bool(args), "wrapper", [name, *args])
    script.running.remove(key)
