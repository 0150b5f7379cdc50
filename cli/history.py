"""Judging past calls by today's rules, for `replay` and `suggest`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..hooks.call import BadPayload
from ..hooks.engine import decide
from ..hooks.facts import Facts
from ..hooks.state.scratch import ScratchMemory
from ..hooks.transcripts import Transcripts, transcripts_in, transcripts_of
from ..rules.model import ASK
from .common import facts_here, load_rules
from .output import progress

if TYPE_CHECKING:
    from ..hooks.call import Call
    from ..hooks.decision import Decision

_CALLS_PER_LOOK = 2000  # what is looked up on the disk is kept for this many


class History:
    def __init__(self, paths: tuple[str, ...]) -> None:
        self.here = facts_here()
        self.policy, self.catalog = load_rules(self.here)
        given = [found for path in paths for found in transcripts_in(os.path.abspath(path))]
        self.transcripts = Transcripts(given if paths else transcripts_of(self.here.project))

    def decisions(self) -> Iterator[tuple[Call, Decision]]:
        """An ask counts as approved, since the session did go on."""
        known: dict[str, Facts] = {}
        with ScratchMemory() as memory, progress("Replaying", self.transcripts.size) as show:
            for number, (at, call) in enumerate(self.transcripts.calls()):
                if number % _CALLS_PER_LOOK == 0:
                    known.clear()
                    show(self.transcripts.bytes_read)
                facts = known.get(call.cwd) or known.setdefault(call.cwd, self._facts(call.cwd))
                facts.move_to(at)
                try:
                    decision = decide(call, self.policy, self.catalog, facts, memory)
                except BadPayload:  # the client turned such a call down before any hook
                    self.transcripts.skipped += 1
                    continue
                if decision.verdict == ASK:
                    memory.approve(call, facts)
                yield call, decision

    def _facts(self, cwd: str) -> Facts:
        """A session from another folder is judged with that folder as its project."""
        project = self.here.project
        elsewhere = os.path.isabs(cwd) and not project.contains(self.here.disk.real(cwd))
        facts = Facts(cwd if elsewhere else project.root, self.here.env, 0)
        facts.project.add_folders(self.policy.folders)
        return facts
