"""Brace expansion: {a,b} and {1..3}."""

from __future__ import annotations

from ..limits import EXPANSION_WORDS, NESTING, LimitError, TooDeep
from .syntax import TEXT, VARIABLE
from .words import NAME_CHARACTERS, add_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .syntax import Part
    from .world import World

    Atoms = list[str | Part]  # a character that was not quoted, or any other part

_LONGEST_SEQUENCE = 1000


def expand_braces(word: list[Part], world: World) -> list[list[Part]]:
    atoms: Atoms = []
    for part in word:
        atoms += part[1] if part[0] == TEXT and not part[2] else [part]
    found = []
    for variant in _expand(atoms, world, 0):
        parts: list[Part] = []
        for atom in variant:
            if not isinstance(atom, str):
                parts.append(atom)
                continue
            if parts and parts[-1][0] == VARIABLE and not parts[-1][2] and atom in NAME_CHARACTERS:
                world.doubt("bash may join a variable's name with what braces put after it")
            add_text(parts, atom, False)
        found.append(parts)
    if [] in found or ("$" in atoms and len(found) > 1):
        world.doubt("bash and zsh expand these braces differently")
    return found


def _expand(atoms: Atoms, world: World, depth: int) -> list[Atoms]:
    if depth > NESTING:
        raise TooDeep
    found: list[Atoms] = [[]]
    done = 0
    for start, commas, end in _pairs(atoms):
        if start < done:
            continue
        edges = zip([start, *commas], [*commas, end], strict=True)
        items = (
            [atoms[a + 1 : b] for a, b in edges]
            if commas
            else _sequence(atoms[start + 1 : end], world)
        )
        if not items:
            if "," in atoms[end:] and "}" in atoms[end + 1 :]:
                world.doubt("bash and zsh pair these braces differently")
            continue
        options = [one for item in items for one in _expand(item, world, depth + 1)]
        if len(found) * len(options) * (1 + len(atoms) // 200) > EXPANSION_WORDS:
            raise LimitError(f"it expands to more than the limit of {EXPANSION_WORDS:,} words")
        found = [[*head, *atoms[done:start], *option] for head in found for option in options]
        done = end + 1
    return [head + atoms[done:] for head in found]


def _pairs(atoms: Atoms) -> list[tuple[int, list[int], int]]:
    """Each {, the commas directly inside it, and its }, outermost and leftmost first."""
    pairs = []
    opened: list[tuple[int, list[int]]] = []
    for at, atom in enumerate(atoms):
        if atom == "{":
            opened.append((at, []))
        elif atom == "," and opened:
            opened[-1][1].append(at)
        elif atom == "}" and opened:
            pairs.append((*opened.pop(), at))
    return sorted(pairs)


def _sequence(atoms: Atoms, world: World) -> list[Atoms]:
    ends = "".join(atom if isinstance(atom, str) else "$" for atom in atoms[:60]).split("..")
    if len(ends) not in (2, 3):
        return []
    numbers = all(end.removeprefix("-").isdecimal() and end.isascii() for end in ends)
    letters = len(ends) == 2 and all(
        len(end) == 1 and end.isalpha() and end.isascii() for end in ends
    )
    if not numbers and not (letters and ends[0].islower() == ends[1].islower()):
        world.doubt("bash and zsh expand this {..} differently")
        return []
    first, last = (int(end) if numbers else ord(end) for end in ends[:2])
    step = (abs(int(ends[2])) if len(ends) == 3 else 1) or 1
    if abs(last - first) // step >= _LONGEST_SEQUENCE:
        return [[(TEXT, world.holes.new(f"{{{'..'.join(ends)}}}", kind="number"), True)]]
    values = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    padded = any(len(end.lstrip("-")) > 1 and end.lstrip("-")[0] == "0" for end in ends[:2])
    width = max(map(len, ends[:2])) if padded else 1
    return [list(f"{value:0{width}}" if numbers else chr(value)) for value in values]
