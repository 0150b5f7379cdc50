"""What a deny or ask rule in the client's own settings stops.

It holds across rephrasings, and no further: a rule on reading is about showing content, and any
other about what the agent itself wrote. What the client might refuse beyond that is never approved.
"""

from __future__ import annotations

from ...rules.files import is_within
from ...rules.patterns import stars_match
from ...rules.record import replace
from ..checks.command_blacklist import command_matches
from ..effects.model import Host, OnPath, Read, Run, Write
from ..facts.flows import is_exposed
from .native_allows import host_matches
from .native_paths import NativePaths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...rules.model import Rule, Selector
    from ..context.selection import Selection
    from ..effects.command import Command
    from ..effects.model import Effect
    from ..facts.evidence import Evidence

    Stop = tuple[Effect, bool]  # with whether the rule surely holds for it


def stops(evidence: Evidence, rule: Rule, selector: Selector, effect: Effect) -> Iterator[Stop]:
    if isinstance(effect, Run):
        if _is_agents_own(evidence, effect) and _names(evidence, rule, selector, effect.command):
            yield effect, True
    elif isinstance(effect, Host):
        if host_matches(selector.host, effect.name) and _is_agents_own(evidence, effect):
            yield effect, True
    elif isinstance(effect, OnPath) and effect.access in selector.access:
        is_its_tool = not selector.tool or evidence.effects.tools[0] in selector.tool
        if is_its_tool and not effect.remote:
            yield from _OnPaths(evidence, rule, selector).stops(effect)
    elif isinstance(effect, Write) and effect.how == "edit" and effect.command:  # it reads it too
        yield from ((hit, False) for hit, _ in _OnPaths(evidence, rule, selector).stops(effect))


def _is_agents_own(evidence: Evidence, effect: Effect) -> bool:
    """Whether it stands in the call, or in a script that the call writes, and happens here."""
    command = effect.command
    outer = command
    while outer:
        if outer.link == "remote" or outer.of_tool:
            return False
        outer = outer.parent
    if not effect.indirect or not command:
        return not effect.indirect
    return any(
        isinstance(one, Write) and not one.indirect and all(w in one.text for w in command.argv)
        for one in evidence.effects.paths
    )


def _names(evidence: Evidence, rule: Rule, selector: Selector, command: Command) -> bool:
    lines = rule.selectors[0].line
    written = lines[0].split()[0] if lines else command.argv[0]
    is_it = _program(written) == _program(command.argv[0])
    if selector.command:
        return is_it and command_matches(selector.command, command)
    names = {command.argv[0], command.argv[0].rpartition("/")[2]}
    if is_it:
        names.add(written)
    for line in selector.line:
        for words in _spellings(evidence, command, line):
            if any(stars_match(line, " ".join([name, *words])) for name in names):
                return True
    return False


def _program(name: str) -> str:
    """python3.12 is python, but tsx is not node, though the two share a table."""
    return name.rpartition("/")[2].lower().removesuffix(".exe").rstrip("0123456789.")


def _spellings(evidence: Evidence, command: Command, line: str) -> Iterator[list[str]]:
    """The arguments, with and without the flags that the rule leaves out."""
    args = command.argv[1:]
    found = [args, command.operands] if line.endswith("*") else [args]
    if command.subcommands and command.subcommands[0] in args:
        found.append(args[args.index(command.subcommands[0]) :])
    home = evidence.context.home
    for words in found:
        if home in evidence.effects.text or home in line:
            yield words
        yield [f"~{word[len(home) :]}" if is_within(word, home) else word for word in words]


class _OnPaths:
    def __init__(self, evidence: Evidence, rule: Rule, selector: Selector) -> None:
        self.evidence, self.rule, self.patterns = evidence, rule, selector.path
        self.paths = NativePaths(evidence, selector.folder, stops=True)

    def stops(self, effect: OnPath) -> Iterator[Stop]:
        if not isinstance(effect, Read):
            if _is_agents_own(self.evidence, effect):
                yield from ((hit, not hit.unsure) for hit in self._hits(effect))
        elif not self._shows(effect):
            if not effect.indirect and effect.how != "peek":
                yield from self._perhaps(effect, replace(effect, within=None))
        elif not effect.within or not effect.within.prints:
            yield from self._shown(effect)
        elif not effect.command:  # the client's own search tool leaves such files out
            yield from self._perhaps(effect, effect)
        else:
            yield from self._shown(self._part(effect, effect.within, generated=False))
            yield from self._perhaps(effect, self._part(effect, effect.within, generated=True))

    def _hits(self, effect: OnPath) -> Iterator[OnPath]:
        for hit in self.paths.hits(self.patterns, effect, thorough=True):
            if not any(self.paths.any_matches(one.path, hit.real) for one in self.rule.exceptions):
                yield hit

    def _shows(self, effect: Read) -> bool:
        """Now, or later under a name that the rule does not know."""
        if is_exposed(self.evidence, effect):
            return True
        if effect.indirect or (effect.within and not self._is_named(effect.real)):
            return False
        return effect.how == "link" or not all(map(self._is_named, effect.copies))

    def _is_named(self, path: str) -> bool:
        return self.paths.any_matches(self.patterns, path)

    def _shown(self, effect: OnPath) -> Iterator[Stop]:
        return ((hit, not hit.unsure) for hit in self._hits(effect))

    def _perhaps(self, effect: OnPath, part: OnPath) -> Iterator[Stop]:
        if next(self._hits(part), None) or part in self.evidence.too_large:
            yield effect, False

    def _part(self, effect: OnPath, within: Selection, generated: bool) -> OnPath:
        """A search, in or outside the generated folders, which ugrep passes by and GNU grep not."""
        known = self.evidence.catalog.files
        names = {".git", *known["dependencies"], *known["tool-folders"], *known["build-folders"]}

        def accepts(path: str) -> bool:
            return names.isdisjoint(path.split("/")[:-1]) != generated and within.takes(path)

        return replace(effect, within=replace(within, accepts=accepts))
