"""jq and yq, whose programs can read the environment and other files."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse(run: Invocation) -> None:
    program = " ".join(run.command.values("code"))
    if any(
        word in program
        for word in ("env", "ENV", "import", "include", "load", "modulemeta", "eval")
    ):
        code = re.sub(r"(?<![\w$])\.\w+|(?<=\w)\.\w+", " ", program)  # .env is only a field
        if re.search(r"\b(env|ENV|strenv|envsubst|import|include|load\w*|modulemeta|eval)\b", code):
            run.command.readonly = False
        if re.search(r"\b(env|ENV)\b(?!\s*[(\[])", code):
            named = re.findall(r"\b(?:env|ENV)\.(\w+)", program)
            values = [run.script.environment(name)[1] for name in named]
            run.print("".join(values) if named else run.script.whole_environment(run.state))
    if run.command.name == "yq" and run.exists(program) and not run.is_folder(program):
        run.command.arguments.append(("read", program))  # it needs no expression
    run.apply_roles()
