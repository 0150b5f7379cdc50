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

_LARGEST_SCRIPT = 256 << 10
_MOST_READINGS = 8  # of one script in one call, which also ends a script that runs itself


def is_download(script: Script, text: str) -> bool:
    """Reports text from the network that is about to run."""
    hosts = [source.target for source in script.holes.sources(text) if source.kind == HOST]
    if hosts:
        script.doubt(f"it runs what it downloads from {hosts[0]}", "download")
    return bool(hosts)


def resolve_code(script: Script, text: str) -> tuple[str, bool]:
    """The shell text to follow, and whether it came from a file."""
    hole = script.holes.whole(text.strip())
    if hole is None:  # unknown words in known code; a command among them is caught when it runs
        if not script.holes.only_numbers(text):
            script.doubt("a value that cannot be known becomes part of some code")
        return text, False
    if is_download(script, text):
        return "", False
    if hole.file:
        return file_text(script, hole.file), True
    if hole.choices and all(map(is_known, hole.choices)):
        script.doubt("which code runs cannot be known")
        return "\n".join(hole.choices), False
    settings = [".env" in os.path.basename(source.target) for source in hole.sources]
    if hole.kind == "output" or (settings and all(settings)):
        script.rigged = True  # it sets variables, as eval "$(pyenv init -)" does
        script.doubt(f"it runs what {hole.label} prints")
    else:
        script.unreadable(f"it runs {hole.label} as code, which cannot be seen")
    return "", False


def load_script(script: Script, path: str, state: State, streams: Streams) -> tuple[str, bool]:
    hole = script.holes.whole(path)
    if hole and isinstance(hole.stream, str):
        return script.resolve_code(hole.stream)
    if path in ("-", "/dev/stdin", "/dev/fd/0"):
        return script.resolve_code(streams.inputs[0].rest())
    script.touch(READ, state.absolute(path), "content")
    return file_text(script, state.absolute(path)), True


def file_text(script: Script, path: str) -> str:
    """The text of a shell script; "" if it cannot be looked into."""
    here = path[:1] == "/" and not script.machine
    real = script.disk.real(path) if here else ""
    script.running.append(real)
    if here and script.running.count(real) <= _MOST_READINGS:
        if script.made.get(real):
            return script.resolve_code(script.made[real])[0]
        mode = script.disk.mode(real)
        if mode and not stat.S_ISREG(mode) and not stat.S_ISDIR(mode) and real != "/dev/null":
            script.unreadable(f"the script {path} is not a regular file")
        text = read_text(real, _LARGEST_SCRIPT)
        if text is not None and "\0" not in text and is_known(text):
            return text.replace("\r\n", "\n")
    script.doubt("it runs a script that cannot be looked into")
    return ""


def program_text(run: Invocation, on_disk: bool = False) -> str:
    """What an interpreter is given: inline, on standard input, or in a file that the call wrote.

    Other files are looked into only if `on_disk`, or if this session made them.
    """
    command = run.command
    texts = command.values("code")
    files = command.values("script") + command.rest[:1] * (command.passes_on == "script")
    texts += [text for path in files for text in _file_texts(run, path, on_disk)]
    if not texts and not files:
        texts.append(run.stdin())
    return "\n".join(_looked_into(run.script, text) for text in texts)


def _file_texts(run: Invocation, path: str, on_disk: bool) -> list[str]:
    script, hole = run.script, run.holes.whole(path)
    if path == "-" or (hole and isinstance(hole.stream, str)):
        return [run.read(path)]
    if path.startswith(("http://", "https://")):
        return [run.holes.new(path, sources=(script.host(path.split("/")[2]),))]
    places = [e.real for e in run.touch(READ, path, "content") if not e.remote]
    seen = [
        one for one in places if on_disk or one in script.made or script.facts.made_in_session(one)
    ]
    return [script.made.get(one) or read_text(one, _LARGEST_SCRIPT) or "" for one in seen]


def _looked_into(script: Script, text: str) -> str:
    hole = script.holes.whole(text.strip())
    if hole is None or not hole.file or is_download(script, text):
        return text
    return (
        script.made.get(script.disk.real(hole.file)) or read_text(hole.file, _LARGEST_SCRIPT) or ""
    )
