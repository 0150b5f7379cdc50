"""git's network commands: which host they reach, and which branches a push really updates."""

from __future__ import annotations

from ....rules.files import read_text
from ....rules.patterns import any_glob
from ...project import git_folders
from ...shell.holes import is_known
from ..network import host_of
from .git_settings import given_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation
    from ..model import Command


def current_branch(run: Invocation) -> str:
    script, cwd = run.script, run.state.cwd
    if script.machine or not is_known(cwd):
        return run.holes.new("the current branch")
    return run.command.branch or script.facts.branch(cwd)


def normalise_refspecs(command: Command, head: str = "HEAD") -> None:
    """Each refspec becomes the branch that it updates; `+` becomes --force and `:` --delete."""
    start = len(command.operands) - len(command.own) + 1
    for at, refspec in enumerate(command.operands[start:], start):
        if refspec.startswith("+"):
            command.flags["--force"] = [""]
        source, colon, target = refspec.removeprefix("+").rpartition(":")
        if colon and not source and target:
            command.flags["--delete"] = [""]
        target = target.removeprefix("refs/").removeprefix("heads/") or "*"
        command.operands[at] = head if target in ("HEAD", "@") else target


def analyse_remote(run: Invocation, verb: str, tree: str | None) -> None:
    command = run.command
    settings = _settings(run, tree) if tree and verb != "clone" else {}
    branch = current_branch(run) if verb != "clone" else ""
    default = settings.get(f"branch.{branch}.pushremote") or settings.get(
        f"branch.{branch}.remote", "origin"
    )
    remote = command.own[0] if command.own else command.value("--repo", default)
    url = (verb == "push" and settings.get(f"remote.{remote}.pushurl")) or settings.get(
        f"remote.{remote}.url", remote
    )
    if (":" in url.partition("/")[0] and not url.startswith("file:")) or not is_known(url):
        run.script.host(host_of(url))
    if verb == "push":
        if not command.own[1:]:
            implied = [remote][len(command.own) :] + _implied(command, settings, remote, branch)
            command.own += implied
            command.operands += implied
        command.unordered = len(command.operands) - len(command.own) + 1
        normalise_refspecs(command, branch or "HEAD")
        _judge_push(run, tree, remote)


def _implied(command: Command, settings: dict[str, str], remote: str, branch: str) -> list[str]:
    style = settings.get("push.default", "simple")
    if command.has("--all", "--mirror") or style == "matching":
        return ["*"]
    if command.has("--tags"):
        return ["tags/*"]
    upstream = settings.get(f"branch.{branch}.merge") if style in ("upstream", "tracking") else None
    return [settings.get(f"remote.{remote}.push") or upstream or branch or "HEAD"]


def _judge_push(run: Invocation, tree: str | None, remote: str) -> None:
    command = run.command
    targets = [
        one
        for target in command.operands[command.unordered :]
        for one in run.holes.spell_out(target)
    ]
    command.operands[command.unordered :] = targets
    if not command.has("--force", "--force-with-lease", "--delete", "--mirror", "--prune"):
        return
    head = (
        read_text(f"{git_folders(tree)[1]}/refs/remotes/{remote}/HEAD")
        if tree and is_known(remote)
        else ""
    )
    shared = [
        *run.script.catalog.git["shared-branches"],
        (head or "").strip().partition(f"/{remote}/")[2],
    ]
    if any(
        "*" in target or not is_known(target[:1]) or any_glob(shared, target) for target in targets
    ):
        command.traits += ("shared-branch",)


def _settings(run: Invocation, tree: str) -> dict[str, str]:
    answer = run.script.facts.git.ask(tree, "config", "--list", "-z") or ""
    settings = dict(entry.partition("\n")[::2] for entry in answer.split("\0"))
    return settings | given_settings(run)
