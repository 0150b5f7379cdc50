"""The rules and the catalog for a project, from the cache whenever their sources are unchanged."""

from __future__ import annotations

from zlib import adler32, crc32

from ..rules.cache import cached, signature
from ..rules.locations import PACKAGE
from ..rules.model import PROJECT, Policy
from ..rules.sources import gather
from ..rules.trust import trusted_projects
from .effects.catalog import FOLDER, Catalog, load_catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rules.model import CommandPattern, Fields
    from ..rules.sources import Source
    from .facts import Facts

_SHIPPED = (
    f"{PACKAGE}/rules",
    f"{PACKAGE}/rules/packs",
    f"{PACKAGE}/rules/presets",
    FOLDER,
    f"{FOLDER}/programs",
)


class Policies:
    """Loads policies. `handed` take the place of the project's rule files; `extra` add to them."""

    def __init__(
        self,
        handed: list[Source] | None = None,
        extra: list[Source] | None = None,
        trusted: bool = False,
        store: bool = True,
    ) -> None:
        self.handed, self.extra, self.trusted, self.store = handed, extra or [], trusted, store
        self.version = signature(*_SHIPPED)
        self._last: tuple[object, Policy, Catalog] | None = None

    def load(self, facts: Facts) -> tuple[Policy, Catalog]:
        """Also tells `facts` which further folders belong to the project."""
        project, locations = facts.project, facts.locations
        given = (self.handed or []) + self.extra
        sources = gather(locations, project.root, project.start, own=self.handed is None) + given
        trusted = self.trusted or (
            any(source[0] == PROJECT for source in sources) and is_trusted(facts)
        )
        key, last = (self.version, list(map(_fingerprint, sources)), trusted), self._last
        if last is None or last[0] != key:
            folder = locations.cache if self.store else ""
            name = f"{project.start} {[source[1] for source in given]}"
            fields, shipped = cached(
                folder, name, key, lambda: self._compile(folder, sources, trusted)
            )
            last = self._last = key, Policy(fields), Catalog(shipped, fields["programs"])
        project.add_folders(last[1].folders)
        return last[1:]

    def _compile(self, folder: str, sources: list[Source], trusted: bool) -> tuple[Fields, Fields]:
        from ..rules.layers import combine, load_packs
        from .effects.patterns import canonical_pattern

        packs, shipped = cached(
            folder, "shipped", self.version, lambda: (load_packs(), load_catalog())
        )
        catalog = Catalog(shipped, {})

        def canonical(words: list[str], programs: Fields) -> CommandPattern:
            catalog.own_programs = programs
            return canonical_pattern(words, catalog)

        return combine(packs, sources, trusted, canonical), shipped


def _fingerprint(source: Source) -> tuple[object, ...]:
    """Not the content itself, since a settings file may hold secrets."""
    layer, path, data, origin = source
    return (
        layer,
        path,
        origin,
        data if isinstance(data, str) else (len(data), crc32(data), adler32(data)),
    )


def is_trusted(facts: Facts) -> bool:
    """A linked work tree shares the trust of its repository."""
    trusted = trusted_projects(facts.locations.state)
    return facts.project.root in trusted or any(tree in trusted for tree in facts.project.trees())
