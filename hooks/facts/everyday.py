"""Everyday development: what may be approved when nobody is watching."""

from __future__ import annotations

import os

from ...rules.patterns import any_glob
from ..effects.everyday import is_ruled_out, known_work, work_of
from ..effects.model import Delete, Host, OnPath, Read, Run, Secret, Unknown
from ..effects.network import is_loopback
from ..shell.holes import is_known
from .everyday_reach import is_in_reach, is_plain_request, keeps_to_the_project
from .proof import is_proven
from .worth import is_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.command import Command
    from ..effects.everyday import Work
    from ..effects.model import Effect
    from .evidence import Evidence

# What these run is followed, and what cannot be is an effect of its own.
_FOLLOWED = ("shell", "python", "scripting", "make")
_SYSTEM = (
    "/usr/",
    "/dev/null",
    "/dev/std",
    "/opt/",
    "/Library/Developer/",
    "/Applications/Xcode.app/",
)


def is_everyday(evidence: Evidence, effect: Effect) -> bool:
    if is_proven(evidence, effect):
        return True
    if isinstance(effect, Run):
        parts = [one for one in evidence.effects.all if one.command is effect.command]
        reaches = [one for one in parts if isinstance(one, Host | Unknown)]
        is_known_work = _work(evidence, effect.command, effect.indirect) is not None
        return is_known_work and all(is_everyday(evidence, one) for one in reaches)
    if isinstance(effect, OnPath):
        return _is_everyday_path(evidence, effect)
    if isinstance(effect, Host):
        # git and the clients of services reach only what the user has set them up for.
        is_own = effect.command and effect.command.name in (
            "git",
            *known_work(evidence.context)["services"],
        )
        return is_loopback(effect.name) or bool(is_own)
    if isinstance(effect, Unknown):
        return effect.indirect and effect.how == "doubt" and not effect.hides_code
    return isinstance(effect, Secret) and "network" not in effect.reaches


def runs_code(evidence: Evidence, effect: Effect) -> bool:
    """Whether a command may run code of the project's, or of its packages."""
    if not isinstance(effect, Run) or effect.command.readonly:
        return False
    return _work(evidence, effect.command, effect.indirect) not in ("local", "query")


def _is_everyday_path(evidence: Evidence, effect: OnPath) -> bool:
    project, path = evidence.project, effect.real
    if effect.remote:
        return False
    if not effect.known:
        return effect.indirect and not isinstance(effect, Delete)
    if project.contains(path) or project.is_scratch(path):
        follows = isinstance(effect, Read) and effect.within and effect.within.follows
        return (
            not follows or not effect.within or evidence.folders.stays_inside(effect, effect.within)
        )
    if not isinstance(effect, Read) or effect.how in ("named", "link"):
        return False
    if effect.how == "peek" or path.startswith(_SYSTEM):
        return True
    # Another git repository. And where nothing is, nothing is shown.
    place = path if effect.missing else project.work_tree(path)
    follows_links = effect.within and effect.within.follows == "all"
    return place is not None and "/." not in place.removeprefix(project.home) and not follows_links


def _work(evidence: Evidence, command: Command, indirect: bool) -> Work | None:
    if (command, indirect) not in evidence.works:
        evidence.works[command, indirect] = _find_work(evidence, command, indirect)
    return evidence.works[command, indirect]


def _find_work(evidence: Evidence, command: Command, indirect: bool) -> Work | None:
    known = known_work(evidence.context)
    if (
        not command.trusted
        or {"skips-hooks", "destroys-data"} & {*command.traits}
        or not is_known(command.argv[0])
    ):
        return None
    if command.foreign and not is_in_reach(evidence, command.cwd, command.argv[0]):
        return None
    if command.readonly or (command.builtin and indirect):
        return "query"
    if is_ruled_out(command, known):
        return None
    work = work_of(command, known) or _by_evidence(evidence, command)
    if work is None or (work != "query" and not keeps_to_the_project(evidence, command, work)):
        return None
    if command.name == "java" and not _has_own_classes(evidence, command):
        return None
    if command.name == "git":
        from .everyday_git import is_local

        return work if is_local(evidence, command) else None
    return work


def _by_evidence(evidence: Evidence, command: Command) -> Work | None:
    """For what is in no list: by its table, by what its analyser found, or by where it lies."""
    known, spec = known_work(evidence.context), command.spec
    if spec.output == "download":
        return "query" if is_plain_request(evidence, command) else None
    if "query" in command.traits and command.name in known["services"]:
        return "query"
    if command.tasks:
        return None if command.subcommands[-1:] == ["watch"] else "check"
    if spec.finds or _runs_a_task(command) or command.builtin:
        return "check" if command.name not in ("alias", "trap", "eval") or spec.finds else None
    if command.name == "npm" and command.operands == ["init"]:
        return "local"
    is_followed = spec.language in _FOLLOWED and not command.has("-m") and spec.runs != "runner"
    if is_followed and (spec.language != "make" or _names_a_task(command)):
        return "check"
    return _as_own_file(evidence, command) if command.foreign else None


def _runs_a_task(command: Command) -> bool:
    verb = "".join(command.subcommands[:1])
    has_name = bool(command.positionals or command.passed_on)
    is_script = verb in ("run", "test", "start", "workspace") or (
        not verb and has_name and command.name != "npm"
    )
    return command.spec.language == "package" and is_script


def _names_a_task(command: Command) -> bool:
    """The others have commands of their own beside the project's tasks, and say which is meant."""
    return command.spec.dry or command.name in ("make", "just", "task", "poe")


def _has_own_classes(evidence: Evidence, command: Command) -> bool:
    paths = [*command.flags.get("-jar", ()), *command.value("--class-path").split(":")]
    return all(
        evidence.project.contains(evidence.disk.real(os.path.join(command.cwd, path)))
        for path in paths
    )


def _as_own_file(evidence: Evidence, command: Command) -> Work | None:
    """A script has been followed. A compiled program counts if the project has built it."""
    path = evidence.disk.real(os.path.join(command.cwd, command.argv[0]))
    if any(isinstance(one, Run) and one.command.parent is command for one in evidence.effects.all):
        return "check"
    names = path.split("/")
    if not {*names}.isdisjoint([*evidence.catalog.files["dependencies"], "vendor"]):
        return None
    commands = [one.command for one in evidence.effects.all if isinstance(one, Run)]
    outputs = [
        os.path.join(one.cwd, one.value("-o"))
        for one in commands
        if one.has("-o") and one.name in ("go", "gcc", "swiftc")
    ]
    if any(output[:1] == "/" and evidence.disk.real(output) == path for output in outputs):
        return "own"
    folders = [*evidence.catalog.files["build-folders"], ".build"]
    is_built = any(any_glob(folders, name) for name in names[-4:-1]) or is_compiled(evidence, path)
    return (
        "own"
        if is_built and evidence.project.contains(path) and evidence.context.git.ignores(path)
        else None
    )
