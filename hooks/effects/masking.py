"""Filters that keep the names in a NAME=value file and drop the values."""

from __future__ import annotations

from ...rules.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation


def names_only(run: Invocation, text: str) -> str:
    """What is left of `text` once everything after each line's first = is gone."""
    kept = [
        source
        for source in run.holes.sources(text)
        if source.how != "environment"
        and not (source.subject == "path" and _is_settings(source.real))
    ]
    return run.holes.new(f"$({run.command.name} ...)", sources=tuple(kept))


def _is_settings(path: str) -> bool:
    """A line with no NAME= in front, as in a key, would get through whole."""
    text = read_text(path)
    if text is None:
        return ".env" in path.rpartition("/")[2]
    lines = [line.strip().removeprefix("export ") for line in text.splitlines()]
    names = [
        line.partition("=")[0].strip() if "=" in line else ""
        for line in lines
        if line[:1] not in "#["
    ]
    return all(name.replace(".", "_").replace("-", "_").isidentifier() for name in names)
