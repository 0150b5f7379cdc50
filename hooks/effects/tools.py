"""A tool call -> its effects."""

from __future__ import annotations

import os
import sys

from ..call import BadPayload
from ..limits import LimitError
from .analysis import Analysis
from .model import DELETE, READ, TOOL, WRITE, Effect, Selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields
    from ..call import Call
    from ..facts import Facts
    from .catalog import Catalog

_FRAMES = 5000  # enough for the deepest nesting that we take


def analyse(call: Call, facts: Facts, catalog: Catalog, declared: Fields) -> Analysis:
    """`declared` has the tools that rule files describe. Raises BadPayload."""
    spec = catalog.tools.get(call.tool) or declared.get(call.tool, {})
    cwd = os.path.join(facts.project.start, call.cwd)
    cwd = cwd.rstrip("/") or "/"
    command = call.field(*spec["shell"].split(".")) if "shell" in spec else None
    if "shell" in spec and (command is not None or "url" not in spec):
        analysis = _shell(text_field(call, spec["shell"]), cwd, facts, catalog)
    else:
        analysis = Analysis(facts, catalog)
        analysis.role = "inert" if spec.get("inert") else ""
        _describe(call, spec, cwd, analysis)
    analysis.names = (call.tool, *spec.get("aliases", ()))
    analysis.effects.insert(0, Effect(TOOL, call.tool))
    return analysis


def text_field(call: Call, field: str, default: str | None = None) -> str:
    value = call.field(*field.split("."))
    value = default if value is None else value
    if not isinstance(value, str):
        raise BadPayload(f'the input\'s "{field}" is missing, or is not text')
    return value


def _shell(text: str, cwd: str, facts: Facts, catalog: Catalog) -> Analysis:
    from .script import Script

    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    script = Script(facts, catalog)
    script.role = "shell"
    try:
        script.follow(text, cwd)
    except (LimitError, RecursionError) as error:
        script.indirect, script.command = False, None
        script.doubt(
            str(error) if isinstance(error, LimitError) else "it is nested too deeply", "limit"
        )
    return script


def absolute(path: str, cwd: str, analysis: Analysis) -> str:
    """As the client reads a path in a tool's input."""
    if "\0" in path:
        raise BadPayload("a path holds a NUL character")
    path = path.strip()
    return (
        analysis.home + path[1:]
        if path == "~" or path.startswith("~/")
        else os.path.join(cwd, path)
    )


def _describe(call: Call, spec: Fields, cwd: str, analysis: Analysis) -> None:
    for kind, how in ((READ, "content"), (WRITE, spec.get("how", "replace")), (DELETE, "remove")):
        value = call.field(*spec[kind].split(".")) if kind in spec else None
        if kind not in spec or (value is None and spec.get("optional")):
            continue
        several = isinstance(value, list) and value and all(isinstance(one, str) for one in value)
        for path in (
            value if isinstance(value, list) and several else [text_field(call, spec[kind])]
        ):
            _touch(call, spec, analysis, kind, how, absolute(path, cwd, analysis))
        analysis.role = "" if spec.get("optional") else "plain"
    if "url" in spec:
        from .network import host_of

        url = text_field(call, spec["url"])
        if url.startswith("file://"):
            analysis.flow(analysis.read(os.path.join("/", url[7:])), "output")
        analysis.host(host_of(url))
        analysis.role = "plain"
    if not spec:
        _mention_paths(call, cwd, analysis)
    if "opaque" in spec:
        analysis.text = text_field(call, spec["opaque"])
        analysis.unreadable(f"permhooks cannot read {call.tool}")
    if "analyser" in spec:
        from .tool_analysers import ANALYSERS

        ANALYSERS[spec["analyser"]](call, cwd, analysis)


def _mention_paths(call: Call, cwd: str, analysis: Analysis) -> None:
    """A tool that we know nothing of is like such a program: a secret's path given to it asks."""
    for name, value in call.input.items():
        if str(name).lower().rstrip("s").endswith(("path", "file", "filename")):
            for path in value if isinstance(value, list) else [value]:
                if isinstance(path, str) and path.isprintable() and 0 < len(path) < 1000:
                    analysis.touch(READ, absolute(path, cwd, analysis), "named")


def _touch(call: Call, spec: Fields, analysis: Analysis, kind: str, how: str, path: str) -> None:
    effect = analysis.touch(kind, path, how, Selection() if os.path.isdir(path) else None)
    if kind == READ and not spec.get("optional"):
        effect.reaches = ("output",)
    written = call.field(*spec["content"].split(".")) if "content" in spec else None
    if kind == WRITE and isinstance(written, str):
        effect.size = len(written) if written.isascii() else len(written.encode("utf-8", "replace"))
        effect.content = written
        if isinstance(old := call.input.get("old_string"), str):
            effect.edit = old, bool(call.input.get("replace_all"))
