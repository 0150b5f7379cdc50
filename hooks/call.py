"""One tool call."""

from __future__ import annotations

from ..rules.cache import checksum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

PROBE = "permhooks-probe"  # the tool_use_id of a trial call, which spends and logs nothing
ANSWERED = 77  # tells the launcher that we ran to the end, which a broken install cannot by chance


class BadPayload(ValueError):
    """The message completes "permhooks cannot read this call: "."""


class Call:
    """Made from a hook's payload, of which only `tool_name` and `tool_input` are required."""

    transcript_end: int | None = None  # in a replay: how much of the transcript was there by then

    def __init__(self, payload: Mapping[str, Any]) -> None:
        if not isinstance(payload, dict):
            raise BadPayload("it is not a JSON object")
        tool, tool_input = payload.get("tool_name"), payload.get("tool_input")
        if not tool or not isinstance(tool, str):
            raise BadPayload('"tool_name" is missing, or is not text')
        if not isinstance(tool_input, dict):
            raise BadPayload('"tool_input" is missing, or is not an object')
        self.payload = payload
        self.tool: str = tool
        self.input: dict[str, Any] = tool_input
        self.event = _text(payload, "hook_event_name") or "PreToolUse"
        self.cwd = _text(payload, "cwd")
        self.mode = _text(payload, "permission_mode") or "default"
        self.id = _text(payload, "tool_use_id")
        self.session = _text(payload, "session_id")
        self.prompt = _text(payload, "prompt_id")
        self.agent_id = _text(payload, "agent_id")
        self.agent = _text(payload, "agent_type")
        self.transcript = _text(payload, "transcript_path")

    def field(self, *path: str) -> Any:
        value: Any = self.input
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def fingerprint(self) -> str:
        """The same for calls that do the same, whatever the model says about them."""
        fields = sorted(
            item for item in self.input.items() if item[0] not in ("description", "timeout")
        )
        return checksum(f"{self.tool} {fields}")


def _text(payload: Mapping[str, Any], name: str) -> str:
    value = payload.get(name)
    if value is not None and (not isinstance(value, str) or "\0" in value):
        raise BadPayload(f'"{name}" is not plain text')
    return value or ""
