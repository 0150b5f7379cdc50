"""Filters that keep the names in a NAME=value file and drop the values."""

from __future__ import annotations

import re

from ...rules.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation
    from .searching import Search

_NAME_ALONE = r"\^(?:(?:\[\^=\]|\[[-A-Za-z0-9_]+\]|\\w)(?:\*|\\?\+)?)+=?"


def names_only(run: Invocation, text: str) -> str:
    """What is left of `text` once everything after each line's first = is gone."""
    kept = [
        source
        for source in run.holes.sources(text)
        if source.how != "environment"
        and not (source.subject == "path" and _is_settings(source.real))
    ]
    return run.unknown_output(sources=tuple(kept))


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


def after_search(run: Invocation, search: Search, text: str) -> str:
    """What a search lets through of a settings file or of the whole environment."""
    if (
        run.command.has("--only-matching")
        and search.patterns
        and all(re.fullmatch(_NAME_ALONE, one) for one in search.patterns)
    ):
        return names_only(run, text)
    known = run.script.catalog.variables
    worded = any(
        word in pattern.upper() for pattern in search.patterns for word in known["secret-words"]
    )

    def may_show(present: str | None) -> bool:
        lines = [*(present or "").split(), *(f"{name}=" for name in known["usual-secrets"])]
        return (worded and not search.inverted) or search.finds("\n".join(lines)) is not False

    kept = [
        one for one in run.holes.sources(text) if one.how != "environment" or may_show(one.content)
    ]
    return run.unknown_output(sources=tuple(kept))
