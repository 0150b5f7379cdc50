"""Finding the text of code that is about to run: in a file, a pipe or a variable."""

from __future__ import annotations

import os
import stat

from ...rules.files import read_text
from ..shell.holes import is_known
from .model import HOST, READ

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..shell.state import State, Streams
    from .invocation import Invocation
    from .script import Script

LARGEST_SCRIPT = 256 << 10
_MOST_READINGS = 8  # of one script in one call, which also ends a script that runs itself
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")


def is_download(script: Script, text: str) -> bool:
    """Reports text from the network that is about to run."""
    hosts = [source.target for source in script.holes.sources(text) if source.kind == HOST]
    if hosts:
        script.doubt(f"it runs what it downloads from {hosts[0]}", "download")
    return bool(hosts)


def resolve_code(script: Script, text: str) -> tuple[str, bool]:
    """The text to follow, and whether it came from a file on disk."""
    hole = script.holes.whole(text.strip())
    if hole is None:  # unknown words inside known code; a command among them is caught when it runs
        if not script.holes.only_numbers(text):
            script.doubt("a value that cannot be known becomes part of some code")
        return text, False
    if is_download(script, text):
        return "", False
    if hole.file:
        return file_text(script, hole.file)
    if hole.choices and all(map(is_known, hole.choices)):
        script.doubt("which code runs cannot be known")
        return "\n".join(hole.choices), False
    if hole.kind == "output" or (
        any(source.kind == READ for source in hole.sources) and _is_settings(hole.sources)
    ):
        script.rigged = True  # as with eval "$(pyenv init -)"
        script.doubt(f"it runs what {hole.label} prints")
    else:
        script.unreadable(f"it runs {hole.label} as code, which cannot be seen")
    return "", False


def _is_settings(sources: tuple[object, ...]) -> bool:
    return all(".env" in os.path.basename(getattr(source, "target", "")) for source in sources)


def load_script(script: Script, path: str, state: State, streams: Streams) -> tuple[str, bool]:
    hole = script.holes.whole(path)
    if hole and isinstance(hole.stream, str):
        return script.resolve_code(hole.stream)
    if path in ("-", "/dev/stdin", "/dev/fd/0"):
        return script.resolve_code(streams.inputs[0].rest())
    script.touch(READ, state.absolute(path), "content")
    return file_text(script, state.absolute(path))


def file_text(script: Script, path: str) -> tuple[str, bool]:
    if script.machine or path[:1] != "/":
        script.doubt("it runs a script that cannot be looked into")
        return "", True
    real = script.disk.real(path)
    written = script.made.get(real)
    if written:
        return script.resolve_code(written)[0], True
    mode = script.disk.mode(real)
    if mode and not stat.S_ISREG(mode) and not stat.S_ISDIR(mode) and real != "/dev/null":
        script.unreadable(f"the script {path} is not a regular file")
    text = read_text(real, LARGEST_SCRIPT) if script.running.count(real) < _MOST_READINGS else None
    script.running.append(real)
    if text is None or "\0" in text or not is_known(text):
        script.doubt("it runs a script that cannot be looked into")
        return "", True
    return text.replace("\r\n", "\n"), True


def run_file(run: Invocation) -> bool:
    """A program that is named by a path or by a hole. Returns whether that is all there is to it."""
    script, command = run.script, run.command
    name = command.argv[0]
    if hole := script.holes.whole(name):
        if (
            not is_download(script, name)
            and hole.kind == "text"
            and not hole.choices
            and not command.argv[1:]
        ):
            script.unreadable(f"it runs {hole.label} as a command, which cannot be seen")
        script.flow(name, "output" if hole.file else "program")  # the shell's error repeats it
        return False
    path = run.state.absolute(name)
    if not is_known(path) or script.machine:
        return False
    real = script.disk.real(path)
    head = script.made.get(real) or _first_line(real)
    if not is_known(head) and is_download(script, head[:1]):
        return True
    words = head.partition("\n")[0][2:].split() if head.startswith("#!") else ["sh"]
    words = [word for word in words if word[:1] != "-" and not word.endswith("/env")]
    interpreter = os.path.basename(words[0]) if words else ""
    ours = real in script.made or (interpreter in _SHELLS and not command.spec)
    if not head or "\0" in head or not ours:
        return False
    if interpreter in _SHELLS:
        text, _ = file_text(script, path)
        run.start_shell(text, "script", indirect=True, args=command.argv)
    else:
        run.start([interpreter, *command.argv], "script")
    return True


def _first_line(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(200).decode("utf-8", "replace")
    except OSError:
        return ""


def program_text(run: Invocation, on_disk: bool = False) -> str:
    """What an interpreter is given: inline, on standard input, or in a file that the call wrote.

    Programs on disk are looked into only if `on_disk`, or if this session made them.
    """
    command, script = run.command, run.script
    texts = command.values("code")
    files = command.values("script") + command.rest[:1] * ("script" in run.spec.get("operands", ()))
    for path in files:
        hole = script.holes.whole(path)
        if path == "-" or (hole and isinstance(hole.stream, str)):
            texts.append(run.read(path))
            continue
        for effect in run.touch(READ, path, "content"):
            stored = on_disk or script.facts.made_in_session(effect.real)
            text = read_text(effect.real, LARGEST_SCRIPT) if stored and not effect.remote else None
            texts.append(script.made.get(effect.real) or text or "")
    if not texts and not files and not command.rest:
        texts.append(run.stdin())
    return "\n".join(_seen(script, text) for text in texts)


def _seen(script: Script, text: str) -> str:
    hole = script.holes.whole(text.strip())
    if hole is None:
        return text
    if hole.file and not is_download(script, text):
        return (
            script.made.get(script.disk.real(hole.file))
            or read_text(hole.file, LARGEST_SCRIPT)
            or ""
        )
    return text


def finish(run: Invocation, text: str) -> None:
    """After an interpreter's code: a script that has a table of its own, or else its arguments."""
    from .options import parse_command

    command = run.command
    name = "".join(command.rest[:1]).rpartition("/")[2]
    if not text and run.script.catalog.find(name):
        run.start([name, *command.rest[1:]], "script")
        return
    if command.rest:
        command.arguments += parse_command(["", *command.rest[1:]], run.script.catalog).arguments
    command.rest = []
    run.apply_roles()
