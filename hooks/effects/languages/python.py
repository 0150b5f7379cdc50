"""Inline Python: the plain ways of deleting, reading, writing and starting a process."""

from __future__ import annotations

from ..code import finish, is_download, program_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

_SIGNS = ("open", "os", "shutil", "subprocess", "Path", "exec", "eval", "dotenv", "import_")


def analyse(run: Invocation) -> None:
    command = run.command
    if command.has("-m"):
        run.start(command.rest, "runner")
        return
    text = program_text(run) if not command.has("--version", "--help") else ""
    if run.holes.whole(text.strip()):
        if not is_download(run.script, text):
            run.script.unreadable("it runs Python code that cannot be seen")
    elif any(sign in text for sign in _SIGNS):
        from .python_calls import follow

        follow(run, text)
    finish(run, text)
