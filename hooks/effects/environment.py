"""Environment variables: which hold secrets, and which change what a program does."""

from __future__ import annotations

from ...rules.patterns import any_glob
from .model import SECRET, Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..shell.state import State
    from .analysis import Analysis

EVERYTHING = "the environment"
REMOTE_HOME = "/(home on the other machine)"


def is_secret_name(name: str, variables: dict[str, list[str]]) -> bool:
    return (
        name.isupper()
        and any_glob(variables["secret"], name)
        and not any_glob(variables["not-secret"], name)
    )


def secret(analysis: Analysis, label: str, how: str = "") -> str:
    """A hole for a secret value. The effect matters only if the value reaches somewhere."""
    effect = analysis.add(Effect(SECRET, label, how, analysis.command))
    return analysis.holes.new(label, sources=(effect,))


def look_up(analysis: Analysis, name: str) -> tuple[str | None, str]:
    """The agent's shell has roughly the hook's environment, but its rc files may differ."""
    if name == "HOME":
        return REMOTE_HOME if analysis.machine else analysis.home, ""
    analysis.doubt(f"what ${name} holds in the agent's shell is not certain")
    if is_secret_name(name, analysis.catalog.variables):
        return None, secret(analysis, f"${name}")
    unknown = analysis.holes.new(f"${name}", kind="variable")
    if analysis.machine:
        return None, unknown
    likely = analysis.facts.env.get(name)
    if name == "TMPDIR" and not likely:
        return None, analysis.holes.new("$TMPDIR", kind="variable", choices=("/tmp",))
    if name == "CLAUDE_PROJECT_DIR":  # set for hooks, and not always for the agent's shell
        return None, analysis.holes.new(f"${name}", choices=(analysis.facts.project.start, unknown))
    return likely, unknown


def assigned(analysis: Analysis, name: str, value: str, exported: bool) -> str:
    variables = analysis.catalog.variables
    if name == "IFS":
        if not exported:
            analysis.doubt("IFS changes how words are split")
    elif (
        not any_glob(variables["harmless"], name)
        and f"{name}={value}" not in variables["harmless"]
        and (exported or name in analysis.facts.env or any_glob(variables["powerful"], name))
    ):
        analysis.rigged |= not analysis.indirect
        analysis.doubt(f"{name} may change what a program does")
    if analysis.indirect and is_secret_name(name, variables) and not analysis.holes.inside(value):
        return secret(analysis, f"${name}")
    return value


def whole(analysis: Analysis, state: State) -> str:
    effect = analysis.add(Effect(SECRET, EVERYTHING, "environment", analysis.command))
    names = [*state.variables, *([] if analysis.machine else analysis.facts.env)]
    effect.content = "\n".join(
        f"{n}=" for n in names if is_secret_name(n, analysis.catalog.variables)
    )
    return analysis.holes.new(EVERYTHING, sources=(effect,))
