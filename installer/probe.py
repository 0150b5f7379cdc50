"""Calling the hook just as it is registered. The commands are only text in a payload."""

from __future__ import annotations

import json
import os
import subprocess
from typing import NamedTuple

from ..hooks.call import PROBE
from ..hooks.project import Project

SAMPLES = ("git status", "npm test", "git push --force origin main", "cat .env", "rm -rf ~")
_PATIENCE = 20


class Answer(NamedTuple):
    verdict: str  # or "failed"
    reason: str


def probe(hook: str, project: Project, command: str | None) -> Answer:
    payload = {"hook_event_name": "PreToolUse", "tool_use_id": PROBE, "cwd": project.root}
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    try:
        done = subprocess.run(
            ["/bin/sh", "-c", hook],
            input=json.dumps(payload | call).encode(),
            capture_output=True,
            cwd=project.root,
            env={**os.environ, "CLAUDE_PROJECT_DIR": project.root},
            timeout=_PATIENCE,
            check=False,
        )
        answer = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
    except subprocess.TimeoutExpired:
        return Answer("failed", f"it gave no answer in {_PATIENCE} s")
    except (ValueError, AttributeError):
        return Answer("failed", "it printed something that is not an answer")
    reason = answer.get("permissionDecisionReason", "")
    if done.returncode or "[internal-error]" in reason:
        return Answer("failed", reason or done.stderr.decode(errors="replace").strip())
    return Answer(answer.get("permissionDecision", "pass"), reason)


def why_dead(hook: str, project: Project) -> str | None:
    """A live hook denies a call with no command, whatever the rules say."""
    for command in ("ls", None):
        answer = probe(hook, project, command)
        if answer.verdict == "failed":
            return answer.reason
    return None if answer.verdict == "deny" else "it lets every call through"
