"""The rules and the catalog for a project, from the cache whenever their sources are unchanged."""

from __future__ import annotations

from ...rules.cache import signature
from ...rules.locations import PACKAGE
from ...rules.model import Policy
from ...rules.record import Record, replace
from ...rules.trust import record_path, trusted_projects
from ..effects.catalog import PROGRAMS, Catalog
from .gathering import Gathering, fingerprint, stamp
from .shelving import cached_policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...rules.sources import Source
    from ..context.context import Context
    from .compiling import Trust

_SHIPPED = (f"{PACKAGE}/rules", f"{PACKAGE}/rules/packs", f"{PACKAGE}/rules/presets", PROGRAMS)


class InForce(Record):
    """All that calls in one project are judged by."""

    policy: Policy
    catalog: Catalog
    context: Context  # with the folders that the policy adds to the project, and its rule files


class Policies:
    """Loads policies. `handed` take the place of the project's rule files; `extra` add to them."""

    def __init__(
        self,
        handed: Sequence[Source] | None = None,
        extra: Sequence[Source] = (),
        trusted: bool = False,
    ) -> None:
        self.handed, self.extra, self.trusted = handed, extra, trusted
        self.version = signature(*_SHIPPED)
        self._last: tuple[object, Policy, Catalog] | None = None

    def load(self, context: Context, subfolders: Sequence[str] = ()) -> InForce:
        """`subfolders` are some that are known to have rules, named from the root."""
        projects = trusted_projects(context.locations.state)
        gathering = Gathering(context, projects)
        given = [*(self.handed or ()), *self.extra]
        sources = gathering.sources(given, self.handed is None, subfolders)
        name = f"{context.client.name} {context.project.start} {[one.path for one in given]}"
        compiled, catalog = self._compiled(name, sources, self._trust(context, projects), context)

        def extend(met: list[str]) -> None:
            vars(policy).update(vars(self.load(context, [*subfolders, *met]).policy))

        policy = replace(
            compiled,
            subfolders=frozenset([*gathering.subfolders, *subfolders]),
            extend=extend if self.handed is None else None,
        )
        rule_files = (*context.rule_files, *gathering.guarded, *policy.guarded)
        with_folders = context.with_folders(policy.folders)
        return InForce(policy, catalog, replace(with_folders, rule_files=rule_files))

    def load_thoroughly(self, context: Context) -> InForce:
        """For a command that shows the rules: every subfolder is searched first."""
        from ...rules.subfolders import THOROUGH, search

        root = context.project.root
        subfolders = search(root, THOROUGH) if context.project.contains(root) else []
        context.deadline.restart()
        return self.load(context, subfolders)

    def _trust(self, context: Context, projects: list[str]) -> Trust:
        if self.trusted:
            return "whole"
        return "as recorded" if _is_among(context, projects) else "none"

    def _compiled(
        self, name: str, sources: list[Source], trust: Trust, context: Context
    ) -> tuple[Policy, Catalog]:
        project = context.project
        trees = project.trees() if any(one.folder for one in sources) else []
        inputs = self.version, list(map(fingerprint, sources)), trust, trees
        record = record_path(context.locations.state, project.root)
        key, last = (inputs, stamp(record)), self._last

        def build() -> Policy:
            from .compiling import compile_policy

            return compile_policy(sources, trust, context, self.version, self.handed is None)

        if last is None or last[0] != key:
            policy = cached_policy(context.cache, name, key, build)
            last = self._last = key, policy, Catalog(context.cache, policy.programs)
        return last[1:]


def is_trusted(context: Context) -> bool:
    return _is_among(context, trusted_projects(context.locations.state))


def _is_among(context: Context, projects: list[str]) -> bool:
    """A linked work tree shares the trust of its repository."""
    project = context.project
    return project.root in projects or any(tree in projects for tree in project.trees())
