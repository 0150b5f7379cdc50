"""Whether the arguments of an everyday command keep it to the project and to this machine."""

from __future__ import annotations

import os

from ...rules.files import is_within
from ...rules.patterns import any_glob
from ..effects.everyday import calls_for_caution, known_work
from ..effects.network import host_of, is_loopback
from ..shell.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.command import Command
    from ..effects.everyday import Work
    from .evidence import Evidence

_EVERY_ADDRESS = ("0.0.0.0", "0:", "[::]")
_STAGE_FLAGS = ("--env", "--environment", "--settings", "--stage")
_HOST_FLAGS = ("-host", "-hostname", "-bind", "-binding")
_ONLY_READS = ("--check", "-check", "--dry-run", "--list-different")


def keeps_to_the_project(evidence: Evidence, command: Command, work: Work) -> bool:
    if not is_in_reach(evidence, command.cwd, "."):
        return False
    if work == "local" and command.name != "git":
        return True  # its paths are effects
    known = known_work(evidence.context)
    root = evidence.project.root
    if any(calls_for_caution(name, known) for name in _telling_names(command, work, root)):
        return False
    if _fetches_a_package(evidence, command, work):
        return False
    if command.spec.finds:
        own = command.argv[1 : len(command.argv) - len(command.passed_on)]
        return all(_stays(evidence, command.cwd, word.rpartition("=")[2]) for word in own)
    texts = {*command.values("code"), *command.flags.get("--message", ())}
    words = [part for word in command.argv[1:] if word not in texts for part in word.split("=", 1)]
    if not all(_stays(evidence, command.cwd, word) for word in words):
        return False
    return command.name == "git" or not (
        _names_a_host(words) or _may_change_guarded(evidence, command, words)
    )


def is_plain_request(evidence: Evidence, command: Command) -> bool:
    """A web request that neither deletes nor uploads. Its host and what it saves are effects."""
    if command.spec.language != "http":
        return command.name == "nc" and command.has("-z")
    urls, named = command.values("host"), command.values("named")
    return (
        (command.understood or "query" in command.traits)
        and not command.values("send")
        and all(url.startswith(("http://", "https://")) or "://" not in url for url in urls)
        and not any(_is_guarded(evidence, command.cwd, path) for path in named)
    )


def _telling_names(command: Command, work: Work, root: str) -> list[str]:
    """Those that say what code we cannot see into will do: of tasks, scripts and environments."""
    names = [*command.tasks, *command.values("goal")]
    names += [
        value[len(root) :] if is_within(value, root) else value
        for name, value in command.variables.items()
        if name != "NODE_ENV" and value[:1] != "-"
    ]
    words = [part for word in command.argv for part in word.split("=", 1)]
    names += [
        after for word, after in zip(words, [*words[1:], ""], strict=True) if word in _STAGE_FLAGS
    ]
    if command.name in ("gradle", "mvn"):  # profiles and properties
        properties = [*command.flags.get("-P", ()), *command.flags.get("-D", ())]
        names += [one for one in properties if "test" not in one.partition("=")[0]]
    if work == "own":
        return names + [word for word in command.operands if word != "release"]
    only_parses = command.spec.language == "shell" and command.has("-n")
    script = command.passed_on if command.passes_on == "script" and not only_parses else []
    if not command.spec.name and (
        command.tasks or (command.foreign and "bin/" not in command.foreign)
    ):
        script = command.argv
    words = [word for word in script[1:] if not any(sign in word for sign in "/. ")]
    return names + [os.path.basename(path) for path in script[:1]] + words


def _fetches_a_package(evidence: Evidence, command: Command, work: Work) -> bool:
    if work == "install":  # by a list that is not the project's
        lists = [os.path.join(command.cwd, path) for path in command.values("use")]
        return not all(evidence.project.contains(evidence.disk.real(path)) for path in lists)
    if command.name == "mise" and command.spec.finds:  # mise exec TOOL -- COMMAND
        return bool(command.positionals[: command.dashes])
    return work == "own" and any("@" in word for word in command.operands[:2])


def _names_a_host(words: list[str]) -> bool:
    """One to connect to, or an address to serve on, that is not only this machine's."""
    hosts = [
        after
        for word, after in zip(words, [*words[1:], "-"], strict=False)
        if word[:1] == "-" and word.endswith(_HOST_FLAGS)
    ]
    serves_all = any(word.startswith(_EVERY_ADDRESS) for word in words)
    return serves_all or not all(is_loopback(host_of(host)) for host in hosts)


def _may_change_guarded(evidence: Evidence, command: Command, words: list[str]) -> bool:
    """We do not know which of a tool's arguments it writes to."""
    if command.name in known_work(evidence.context)["linters"]:
        return False
    if command.spec.language == "shell" or any(word in _ONLY_READS for word in words):
        return False
    script = command.passed_on[:1] if command.passes_on == "script" else []
    return any(
        _is_guarded(evidence, command.cwd, word)
        for before, word in zip(["", *words], words, strict=False)
        if word not in script and "exclude" not in before and "ignore" not in before
    )


def _is_guarded(evidence: Evidence, cwd: str, word: str) -> bool:
    if word[:1] == "-" or " " in word or not is_known(word):
        return False
    path = os.path.normpath(os.path.join(cwd, word))
    globs = [f"*/{name}/*" for name in known_work(evidence.context)["guarded"]]
    return evidence.context.client.is_protected(path) or any_glob(globs, f"{path}/")


def _stays(evidence: Evidence, cwd: str, word: str) -> bool:
    """Whether an argument names no other machine, and no place beyond the project."""
    if "://" in word and " " not in word:
        return word.startswith("sqlite:") or is_loopback(host_of(word))
    if word[:2] in ("-I", "-L", "-o"):
        word = word[2:]
    if word[:1] == "~" or word.startswith(("git@", "git+")):
        return False
    if not (word[:1] == "/" or ".." in word.split("/")) or not is_known(word):
        return True
    # What starts like no folder here is a pattern, or a label such as //src:all.
    is_place = word[:1] != "/" or evidence.disk.exists("/" + word.lstrip("/").split("/")[0])
    return (
        not is_place
        or word.startswith(("/dev/null", "/dev/std", "/usr/include", "/usr/lib"))
        or is_in_reach(evidence, cwd, word)
    )


def is_in_reach(evidence: Evidence, cwd: str, word: str) -> bool:
    path = os.path.join(cwd, word)
    if path[:1] != "/" or not is_known(path):
        return False
    folder, name = os.path.split(path)
    # A virtual environment's python is a link to the system's.
    real = (
        f"{evidence.disk.real(folder)}/{name}"
        if folder.endswith("bin")
        else evidence.disk.real(path)
    )
    return evidence.project.contains(real) or evidence.project.is_scratch(real)
