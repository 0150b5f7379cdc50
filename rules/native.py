"""Claude Code's own rule strings, such as `Bash(git status:*)`, as selectors."""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING

from .globs import host_globs, path_patterns
from .mistakes import Mistake

if TYPE_CHECKING:
    from .model import Fields

_EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_INPUT_FIELD = {"Agent": "subagent_type", "Task": "subagent_type", "Skill": "skill"}


def native_selectors(text: str, strict: bool, origin: str = ".") -> list[Fields]:
    """Alternatives, any of which matches. `strict` is for what loosens: it reads narrowly.

    `origin` is the folder that a path with one leading slash starts from. A "command" comes
    back as lists of words, for the caller to put in canonical form.
    """
    shape = re.fullmatch(r"([\w*.-]+)(?:\((.*)\))?", text.strip(), re.DOTALL)
    if not shape:
        raise Mistake(f'"{text}" is not of the form Tool or Tool(specifier)')
    tool, specifier = shape[1], (shape[2] or "").strip()
    if specifier in ("", "*"):
        return [{"tool": _tools(tool, strict)}]
    if tool == "Bash":
        return _bash(specifier if strict else re.sub(r"[^\S\n]", " ", specifier), strict)
    if tool == "Read":
        return [_path(specifier, origin, ("read",))]
    if tool == "Edit" or (tool in _EDIT_TOOLS and not strict):
        return [_path(specifier, origin, ("write", "delete"))]
    if tool == "WebFetch" and specifier.startswith("domain:"):
        hosts = {"subject": "host", "host": tuple(host_globs(specifier[7:].strip()))}
        return [{**hosts, "tool": (tool,)} if strict else hosts]
    if tool in _INPUT_FIELD:
        return [{"tool": (tool,), "input": (((_INPUT_FIELD[tool],), _wildcards(specifier)),)}]
    instead = "; for paths use Read(...) or Edit(...)" if "/" in specifier else ""
    raise Mistake(f'"{text}": permhooks does not understand this specifier{instead}')


def _tools(tool: str, strict: bool) -> tuple[str, ...]:
    if strict and "*" in tool and not re.match(r"mcp__[^*]+?__", tool):
        raise Mistake(f'"{tool}" is too wide: Claude Code allows a glob only after mcp__server__')
    if tool.startswith("mcp__") and tool.count("__") == 1:
        return tool, f"{tool}__*"
    return _EDIT_TOOLS if tool == "Edit" else (tool,)


def _wildcards(specifier: str) -> tuple[str, ...]:
    """A final `:*` or ` *` stands for nothing, or for a space and anything."""
    if specifier.endswith(":*") or (specifier.endswith(" *") and specifier.count("*") == 1):
        return specifier[:-2], f"{specifier[:-2]} *"
    return (specifier,)


def _bash(specifier: str, strict: bool) -> list[Fields]:
    prefix, *more = _wildcards(specifier)
    try:
        words = shlex.split(prefix)
    except ValueError as error:
        raise Mistake(f'"Bash({specifier})": {str(error).lower()}') from None
    if not words or re.search(r"[|&;<>`$\\]", prefix):
        raise Mistake(f'"Bash({specifier})" is not one plain command')
    if strict and re.search(r"""["'].*\*.*["']""", prefix):
        raise Mistake(f'"Bash({specifier})" has a wildcard between quotes')
    line = " ".join(words)
    found: list[Fields] = [{"subject": "run", "line": (line, f"{line} *") if more else (line,)}]
    if more and not strict and not re.search(r"[*?\[]", line) and "=" not in words[0]:
        found.append({"subject": "run", "command": [words]})
    return found


def _path(specifier: str, origin: str, access: tuple[str, ...]) -> Fields:
    if specifier.startswith("//"):
        specifier = specifier[1:]
    elif specifier.startswith("/"):
        specifier = origin + specifier
    return {"subject": "path", "path": tuple(path_patterns(specifier)), "access": access}
