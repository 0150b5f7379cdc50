"""make and the other task runners: each is handed to the module that reads its file."""

from __future__ import annotations

from ...code import InFile
from ...model import Run
from ...roles import apply_roles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...invocation import Invocation

_MODULES = {
    "composer": "composer",
    "just": "just",
    "mise": "mise",
    "nx": "nx",
    "poe": "poe",
    "task": "taskfile",
    "turbo": "turbo",
}


def analyse(run: Invocation) -> None:
    command = run.command
    apply_roles(run)
    if run.spec.runs == "runner" and command.dashes is not None and not command.passed_on:
        run.start(command.positionals[command.dashes :], "runner")  # mise exec TOOL -- COMMAND
    if run.spec.runs == "runner" or command.passes_on == "command" or run.spec.dry:
        return
    if command.name == "make" and _is_cmakes(run):
        targets = [f"--target={goal}" for goal in command.positionals if not goal.isdigit()]
        run.start(["cmake", "--build", ".", *targets], "runner")
        return
    module = _MODULES.get(command.name, "makefile")
    with InFile(run):
        __import__(f"{__package__}.{module}", fromlist=["follow"]).follow(run)


def _is_cmakes(run: Invocation) -> bool:
    """Whether CMake wrote the Makefile, or is about to. Such a one only hands over to others."""
    command = run.command
    if not {*command.flags} <= {"--jobs", "--directory", "-k", "-s"}:
        return False
    if "=" in "".join(command.positionals) or run.exists("GNUmakefile"):
        return False
    if run.real("Makefile") in run.earlier.made or run.recorder.machine:
        return False
    if run.exists("Makefile") or run.exists("makefile"):
        return run.exists("CMakeCache.txt") and run.exists("CMakeFiles/Makefile2")
    return any(isinstance(one, Run) and one.command.name == "cmake" for one in run.recorder.effects)
