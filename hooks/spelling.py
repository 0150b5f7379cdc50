"""Calls as people write them for `check`, examples and tests: a command, or Tool(argument)."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

from .call import BadPayload, Call

if TYPE_CHECKING:
    from ..rules.model import Fields

_ROLES = ("shell", "opaque", "read", "write", "delete", "url")
_OTHER_FIELDS = {"Glob": "pattern", "Grep": "pattern", "WebSearch": "query", "Skill": "skill"}
_OTHER_FIELDS |= {"Agent": "subagent_type", "Task": "subagent_type"}


def read_call(text: str, tools: dict[str, Fields], **payload: Any) -> Call:
    """The argument is the tool's main field, or its whole input as a JSON object."""
    shape = re.fullmatch(r"([A-Za-z][\w.-]*)(?:\((.*)\))?", text.strip(), re.DOTALL)
    name, argument = (shape[1], shape[2]) if shape else ("", None)
    known = name in tools or name in _OTHER_FIELDS or name.startswith("mcp__")
    if not (known or (argument is not None and not argument.lstrip().startswith(")"))):
        return Call({"tool_name": "Bash", "tool_input": {"command": text}, **payload})
    tool_input = _input(name, (argument or "").strip(), tools.get(name, {}))
    return Call({"tool_name": name, "tool_input": tool_input, **payload})


def _input(name: str, argument: str, spec: Fields) -> Any:
    if re.match(r'\{\s*["}]', argument):
        try:
            return json.loads(argument)
        except ValueError as error:
            raise BadPayload(f"the argument of {name} is not valid JSON ({error})") from None
    field = _OTHER_FIELDS.get(name) or next((spec[role] for role in _ROLES if role in spec), None)
    if argument and field is None:
        raise BadPayload(f'write the input of {name} as JSON, as in {name}({{"field": "value"}})')
    if name == "WebFetch" and argument.startswith("domain:"):
        argument = f"https://{argument[7:]}/"
    content = {spec["content"]: ""} if "content" in spec else {}
    more = {"output_mode": "content"} if name == "Grep" else content
    return {field: argument, **more} if argument else {}
