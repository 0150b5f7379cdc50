"""Database clients: does the text that they are given destroy data?"""

from __future__ import annotations

import re

from ...shell.holes import is_known
from ..code import program_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation

_WORDS = ("drop", "truncate", "delete", "update", "flush", "remove", "destroy")
_NOT_CODE = r"--[^\n]*|/\*.*?\*/|'(?:''|[^'])*'"
_DESTROYS = (
    r"(?:^|;|\$\$|\bbegin\b)\s*(?:drop\s+(?:database|schema|table|keyspace|owned|tablespace)|truncate)\b"
    r"|\balter\s+table\b[^;]*\bdrop\s+(?!constraint|index|key|foreign|primary|default|not|check)"
    r"|\.(?:dropdatabase|drop)\s*\(|\.(?:deletemany|remove)\s*\(\s*(?:\{\s*\})?\s*\)"
    r"|^\s*flush(?:all|db)\b|\bmatch\s*\(\w+\)\s*detach\s+delete\b"
    r"|\.objects\.all\(\)\.delete\(|\b[a-z]\w*\.(?:delete|destroy)_all\b"
)
_EVERY_ROW = r"(?:^|[;(]|\bbegin\b)\s*(?:delete\s+from|update\s+\S+\s+set)\b([^;]*)"


def analyse(run: Invocation) -> None:
    command = run.command
    text = program_text(run, on_disk=True)
    for line in text.split("\n"):
        escape, _, rest = line.strip().partition(" ")
        if escape in ("\\!", ".shell", ".system"):
            run.start_shell(rest, "wrapper", stdin="")
    if destroys(text) and not _is_scratch(run):
        command.traits += ("destroys-data",)
    run.apply_roles(run.unknown_output())


def destroys(text: str) -> bool:
    text = text.lower()
    if not any(word in text for word in _WORDS):
        return False
    code = re.sub(_NOT_CODE, " ", text, flags=re.DOTALL)
    if re.search(r"^\s*begin\b.*\brollback\s*;?\s*$", code, re.DOTALL) and "commit" not in code:
        return False
    if re.search(_DESTROYS, code, re.MULTILINE):
        return True
    tails = re.findall(_EVERY_ROW, code, re.MULTILINE)
    return any(not re.search(r"\bwhere\b(?!\s*(?:1\s*=\s*1|true|1)\s*$)", tail) for tail in tails)


def _is_scratch(run: Invocation) -> bool:
    """Whether it works on a database file of no worth."""
    files = run.command.values("create")
    if "create" not in run.spec.get("operands", ()):
        return False
    path = run.state.absolute(files[0]) if files else ""
    if not files or files[0] in (":memory:", ""):
        return True
    return is_known(path) and run.script.facts.project.is_scratch(run.script.disk.real(path))
