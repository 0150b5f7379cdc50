"""What is to be saved before a call runs, and what it makes the agent's own."""

from __future__ import annotations

from ...rules.record import Record
from ..effects.model import Read, Write
from ..facts.proof import is_proven
from ..shell.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..effects.model import OnPath
    from ..facts.evidence import Evidence

_LOSING = ("replace", "empty", "edit", "discard", "remove")
_MOST_FILES = 20_000


class Changes(Record):
    """To files, by one call."""

    save: tuple[str, ...] = ()
    too_many: bool = False  # there are more than those
    project: str = ""  # a work tree that is to be saved whole, once for each prompt
    marks: tuple[str, ...] = ()  # of files whose new content we know
    made: tuple[str, ...] = ()  # and paths whose content is the agent's once the call has run


def changes_of(evidence: Evidence) -> Changes:
    effects = evidence.effects
    if _only_looks(evidence):
        return Changes()
    project = evidence.project
    changed = [
        one for one in effects.paths if not isinstance(one, Read) and one.is_on_disk and one.known
    ]
    changed = [one for one in changed if not project.is_scratch(one.real)]
    marks, made = _agents_own(evidence, changed) if changed else ([], [])
    if not evidence.saves:
        return Changes(marks=tuple(marks), made=tuple(made))
    paths = _to_save(evidence, changed)
    return Changes(
        tuple(paths[:_MOST_FILES]),
        len(paths) > _MOST_FILES,
        _tree_at_work(evidence),
        tuple(marks),
        tuple(made),
    )


def tree_to_save(evidence: Evidence) -> str:
    """The `project` of its changes, which is known before any rule is tried."""
    return _tree_at_work(evidence) if evidence.saves and not _only_looks(evidence) else ""


def _only_looks(evidence: Evidence) -> bool:
    if evidence.only_looks is None:
        evidence.only_looks = evidence.effects.kind == "inert" or all(
            isinstance(one, Read) or one.subject == "host" or is_proven(evidence, one)
            for one in evidence.effects.all
        )
    return evidence.only_looks


def _tree_at_work(evidence: Evidence) -> str:
    project, cwd = evidence.project, evidence.call.cwd
    tree = project.work_tree(evidence.disk.real(cwd)) if cwd[:1] == "/" else None
    root = tree if tree and tree in project.trees() else project.root
    return root if project.contains(root) else ""


def _to_save(evidence: Evidence, changed: list[OnPath]) -> list[str]:
    """A named file is quicker to save than to ask git about. Of a folder, only what git lacks."""
    paths: dict[str, None] = {}
    for effect in changed:
        if effect.within and effect.how in _LOSING:
            from ..facts.unsaved import lost_files

            for lost in lost_files(evidence, effect):
                paths[lost.path] = None
                if len(paths) > _MOST_FILES:
                    break
        elif effect.how in (*_LOSING, "append", "move") and not evidence.disk.is_folder(
            effect.real, follow=False
        ):
            from ..facts.worth import lies_in_disposable

            if not lies_in_disposable(evidence, effect.real):
                paths[effect.real] = None
    return list(paths)


def is_lost(evidence: Evidence, path: str) -> OnPath | None:
    """The effect, if any, by which the call would lose a file that could not be saved."""
    from ...rules.files import is_within
    from ..facts.unsaved import lost_files

    for effect in evidence.effects.paths:
        takes_it = effect.how in _LOSING and effect.is_on_disk and is_within(path, effect.real)
        if takes_it and (effect.within or any(lost_files(evidence, effect))):
            return effect
    return None


def _agents_own(evidence: Evidence, changed: list[OnPath]) -> tuple[list[str], list[str]]:
    from ..facts.marks import mark_of
    from ..facts.unsaved import holds_work, is_agents_own

    marks, made = [], []
    for effect in changed:
        if not isinstance(effect, Write) or not evidence.project.contains(effect.real):
            continue
        if effect.missing or is_agents_own(evidence, effect.real):
            if (text := _text_after(evidence, effect)) is not None:
                marks.append(mark_of(effect.real, text.encode(errors="replace")))
            if text is None or effect.command:
                made.append(effect.real)
    # A new name does not make the user's work the agent's.
    if made and any(
        one.how == "move" and holds_work(evidence, one)
        for one in evidence.effects.paths
        if one.is_on_disk
    ):
        made = []
    return marks, made[:100]


def _text_after(evidence: Evidence, effect: Write) -> str | None:
    before = "" if effect.missing else evidence.disk.text(effect.real, 8 << 20) or ""
    if not effect.command and (effect.content is not None or effect.replacements):
        return effect.text_after(before)
    if not effect.text or not is_known(effect.text):
        return None
    return before + effect.text if effect.how == "append" else effect.text
