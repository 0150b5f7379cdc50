"""Guard: the hook's own deciding code, called from a program."""

from __future__ import annotations

import asyncio
import copy
import inspect
import os
import time
import uuid
from collections.abc import Awaitable, Callable, Generator, Mapping
from typing import Any, TypeVar, overload

from ..hooks.call import BadPayload, Call
from ..hooks.decision import Decision
from ..hooks.facts import Facts
from ..hooks.gate import failure, judge
from ..hooks.policy import Policies
from ..hooks.state.approvals import forget
from ..hooks.state.memory import Memory
from ..rules.model import ASK, DENY, HANDED
from ..rules.sources import Source, handed_in
from .confirm import Approve, Confirm, Refuse, Request, ask, ask_async

Result = TypeVar("Result")
Input = dict[str, Any]
# Yields what to ask, is sent the answers, and returns the input to run with or else a refusal.
Negotiation = Generator[Request, Approve | Refuse, Input | str]
TIMEOUT = 300.0


class RulesError(ValueError):
    """The rules have mistakes. Each line of the message names a file and a line."""


class Guard:
    """Judges tool calls for one project. It may be shared between threads and tasks.

    `rules` (a file or a folder) and `rules_text` (TOML) take the place of the project's rule files,
    and are trusted. `tools` declares tools with other names: `{"run_shell": {"shell": "command"}}`.
    Each Guard is a session of its own, unless `session` names one.
    """

    def __init__(
        self,
        project: str | os.PathLike[str] = ".",
        *,
        rules: str | os.PathLike[str] | None = None,
        rules_text: str | None = None,
        tools: Mapping[str, Mapping[str, str]] | None = None,
        session: str | None = None,
        env: Mapping[str, str] | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.project = os.path.abspath(project)
        if not os.path.isdir(self.project):
            raise NotADirectoryError(f"the project {self.project} is not a folder")
        self.session = session or str(uuid.uuid4())
        self._env, self._clock = os.environ if env is None else env, clock
        self._rules = None if rules is None else os.path.abspath(rules)
        self._text: list[Source] = (
            [] if rules_text is None else [(HANDED, "rules_text", rules_text.encode(), "")]
        )
        self._policies = Policies(extra=_declared(tools) if tools else None)
        facts = self._facts()
        self._memory = Memory(facts.locations.state)
        if errors := self._current_policies().load(facts)[0].errors:
            raise RulesError("\n".join(errors))

    def _facts(self) -> Facts:
        facts = Facts(self.project, self._env, self._clock())
        facts.rule_files = [self._rules] if self._rules else []
        return facts

    def _current_policies(self) -> Policies:
        if self._rules or self._text:
            self._policies.handed = (handed_in(self._rules) if self._rules else []) + self._text
        return self._policies

    def check(
        self,
        tool: str,
        input: Mapping[str, Any],
        *,
        cwd: str | os.PathLike[str] = "",
        mode: str = "default",
        session: str | None = None,
        agent: str = "",
        prompt: str = "",
        call_id: str | None = None,
        transcript: str = "",
    ) -> Decision:
        """Decides, spends and logs, as the hook does. After a yes to an ask, call `approve`."""
        return self.check_payload(
            {
                "tool_name": tool,
                "tool_input": dict(input) if isinstance(input, Mapping) else input,
                "cwd": os.fspath(cwd),
                "permission_mode": mode,
                "session_id": session or self.session,
                "agent_id": agent,
                "agent_type": agent,
                "prompt_id": prompt,
                "tool_use_id": call_id or os.urandom(12).hex(),
                "transcript_path": transcript,
            }
        )

    def check_payload(self, payload: Mapping[str, Any]) -> Decision:
        """The same for a PreToolUse payload, as Claude Code sends it."""
        try:
            call = Call(dict(payload))
        except BadPayload as error:
            return failure(error)
        decision = judge(call, self._facts(), self._current_policies(), self._memory)
        decision.call = call
        return decision

    async def acheck(self, tool: str, input: Mapping[str, Any], **context: Any) -> Decision:
        """`check` in a worker thread, since it may wait for git or the ledger."""
        return await asyncio.to_thread(self.check, tool, input, **context)

    def approve(self, decision: Decision, for_session: bool = False) -> None:
        """A yes to an ask: it spends, renews a spent budget, and satisfies `remember`."""
        if decision.verdict == ASK and decision.call:
            self._memory.approve(decision.call, self._facts())
            keys = [*(rule.key for rule in decision.rules), decision.call.fingerprint()]
            self._memory.note(decision.call, "approved", keys if for_session else [])

    def run(
        self,
        tool: str,
        input: Mapping[str, Any],
        function: Callable[..., Result],
        *,
        confirm: Confirm | None = None,
        timeout: float = TIMEOUT,
        **context: Any,
    ) -> Result | str:
        """Returns `function(**input)` if the call may run, and else text for the model."""
        negotiation = self.negotiate(self.check(tool, input, **context), timeout)
        step = _advance(negotiation, None)
        while isinstance(step, Request):
            step = _advance(negotiation, ask(confirm, step))
        return step if isinstance(step, str) else function(**step)

    @overload
    async def arun(
        self,
        tool: str,
        input: Mapping[str, Any],
        function: Callable[..., Awaitable[Result]],
        **options: Any,
    ) -> Result | str: ...

    @overload
    async def arun(
        self, tool: str, input: Mapping[str, Any], function: Callable[..., Result], **options: Any
    ) -> Result | str: ...

    async def arun(
        self, tool: str, input: Mapping[str, Any], function: Callable[..., Any], **options: Any
    ) -> Any:
        """`run` for async code, with the same options. `function` may be sync or async."""
        confirm, timeout = options.pop("confirm", None), options.pop("timeout", TIMEOUT)
        outcome = await self.settle(await self.acheck(tool, input, **options), confirm, timeout)
        if isinstance(outcome, str):
            return outcome
        result = await asyncio.to_thread(function, **outcome)
        return await result if inspect.isawaitable(result) else result

    async def settle(
        self, decision: Decision, confirm: Confirm | None, timeout: float, ask_anyway: bool = False
    ) -> Input | str:
        """The input to run with, once any ask is answered; or else text for the model."""
        negotiation = self.negotiate(decision, timeout, ask_anyway)
        step = await asyncio.to_thread(_advance, negotiation, None)
        while isinstance(step, Request):
            step = await asyncio.to_thread(_advance, negotiation, await ask_async(confirm, step))
        return step

    def negotiate(
        self, decision: Decision, timeout: float, ask_anyway: bool = False
    ) -> Negotiation:
        while (call := decision.call) and decision.verdict != DENY:
            if decision.verdict != ASK and not ask_anyway:
                return call.input
            answer = yield Request(call.tool, copy.deepcopy(call.input), decision, timeout)
            if isinstance(answer, Refuse) or answer.input not in (None, call.input):
                forget(self._memory, call)
            if isinstance(answer, Refuse):
                parts = ("The user did not approve this call.", answer.reason, decision.reason)
                return " ".join(filter(None, parts))
            asked, ask_anyway = {finding.id for finding in decision.findings}, False
            if answer.input not in (None, call.input):
                decision = self.check_payload({**call.payload, "tool_input": answer.input})
            # Changed input that only meets the same rules again has been approved already.
            if (
                decision.call
                and decision.verdict != DENY
                and {f.id for f in decision.findings if f.verdict == ASK} <= asked
            ):
                self.approve(decision, answer.for_session)
                return decision.call.input
        return decision.reason


def _advance(negotiation: Negotiation, answer: Approve | Refuse | None) -> Request | Input | str:
    try:
        return next(negotiation) if answer is None else negotiation.send(answer)
    except StopIteration as end:
        outcome: Input | str = end.value
        return outcome


def _declared(tools: Mapping[str, Mapping[str, str]]) -> list[Source]:
    import tomli_w

    return [(HANDED, "tools", tomli_w.dumps({"tools": tools}).encode(), "")]
