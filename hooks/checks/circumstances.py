"""The keys that speak of the call as a whole, and of when and where it is made."""

from __future__ import annotations

import re

from ...rules.patterns import any_glob

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Selector
    from ..call import Call
    from ..effects.analysis import Analysis
    from ..effects.model import Effect


def circumstances_hold(selector: Selector, call: Call, analysis: Analysis, effect: Effect) -> bool:
    """The dearest come last."""
    if selector.mode and call.mode not in selector.mode:
        return False
    if selector.agent and not (call.agent and any_glob(selector.agent, call.agent)):
        return False
    for name, globs in selector.env:
        if name not in analysis.facts.env or not any_glob(globs, analysis.facts.env[name]):
            return False
    for path, globs in selector.input:
        if not any(any_glob(globs, text) for text in _texts(call.field(*path))):
            return False
    if selector.regex and not _found(selector.regex, analysis.text):
        return False
    if selector.branch and not (
        (branch := _branch(call, analysis, effect)) and any_glob(selector.branch, branch)
    ):
        return False
    if selector.during:
        from .time_window import is_during

        return is_during(selector, analysis.facts.now)
    return True


def _texts(value: object) -> list[str]:
    """An input field as text to match; a list matches if any item does."""
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if value is None or isinstance(value, dict):
        return []
    return [value if isinstance(value, str) else str(value).lower()]


def _found(regexes: tuple[tuple[str, str], ...], text: str) -> bool:
    lower = text.lower()
    return bool(text) and any(hint in lower and re.search(regex, text) for regex, hint in regexes)


def _branch(call: Call, analysis: Analysis, effect: Effect) -> str:
    """That of the work tree which the effect is in."""
    command, project = effect.command, analysis.facts.project
    if command and command.branch:
        return command.branch
    folder = command.cwd if command else call.cwd
    if effect.real[:1] == "/" and project.contains(effect.real):
        folder = effect.real
    return analysis.facts.branch(folder if folder[:1] == "/" else project.start)
