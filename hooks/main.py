"""The hook as a process: a payload on standard input, and the answer alone on standard output."""

from __future__ import annotations

import os
import sys
import time

from ..rules import quick_json
from ..rules.cache import Cache
from ..rules.locations import Locations, environment
from ..rules.model import ALLOW, ASK, PASS
from ..rules.record import replace
from .clients.call import ANSWERED, PROBE, BadPayload
from .clients.registry import client_named, sender_in, sender_of
from .context.context import look_around
from .context.limits import PAYLOAD_BYTES, SECONDS, LimitError, OutOfTime
from .state.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from typing import NoReturn

    from ..rules.model import Check
    from .clients.call import Call, Json, Mode
    from .clients.client import Client, Reply
    from .context.context import Context
    from .decide.decision import Decision
else:
    import _signal as signal  # the same functions, without the import of enum

_FRAMES = 5000  # enough for the deepest nesting that we take


def main(check: Check | None = None, status: int = 0) -> NoReturn:
    signal.signal(signal.SIGALRM, _out_of_time)
    signal.setitimer(signal.ITIMER_REAL, SECONDS, 1)
    sys.setrecursionlimit(_FRAMES)
    env = environment()
    if env.pop("PYTHONTZPATH", None) is not None:
        del os.environ["PYTHONTZPATH"]
    answer = _answer(env, check)
    signal.setitimer(signal.ITIMER_REAL, 0)
    if answer:
        sys.stdout.write(quick_json.dumps(answer) + "\n")
        sys.stdout.flush()
    os._exit(status)  # tearing the interpreter down would take a tenth of the whole run


def _out_of_time(*_: object) -> NoReturn:
    raise OutOfTime


def _answer(env: dict[str, str], check: Check | None) -> dict[str, object]:
    locations = Locations(env)
    cache = Cache(locations.cache)
    data, client, call = b"", None, None
    try:
        data = sys.stdin.buffer.read(PAYLOAD_BYTES + 1)
        payload = _payload(data)
        client = client_named(sender_of(payload, env), env, locations.home, cache)
        call = client.read_call(payload)
        return _handle(call, client, env, check)
    except Exception as error:
        signal.setitimer(signal.ITIMER_REAL, 0)
        start = data[:4096]
        client = client or client_named(sender_in(start, env), env, locations.home, cache)
        if call and call.event == "prompt":
            return {}
        if call.event != "before" if call else client.has_run(start):
            from .after import cannot_mask

            return client.answer_after(None, [cannot_mask(error)])
        from .gate import failure

        mode = call.mode if call else client.mode_in(start)
        return _before(failure(error, mode), mode, call, client, time.time())


def _before(
    decision: Decision, mode: Mode, call: Call | None, client: Client, now: float
) -> dict[str, object]:
    answer = client.answer(_reply(decision, mode, client, now))
    if call and call.id == PROBE:
        answer[PROBE] = [finding.id for finding in decision.deciding]
    return answer


def _reply(decision: Decision, mode: Mode, client: Client, now: float) -> Reply:
    """Within what the client can be told."""
    reply, findings = decision.reply(), decision.findings
    if reply.verdict == ALLOW and not mode.can_approve:
        return replace(reply, verdict=PASS, reason="")
    only_asks = findings and all(one.verdict == ASK for one in findings)
    if mode.can_ask or decision.queued or not only_asks:
        return reply
    from .clients.unasked import as_denial
    from .state.audit import reference_of, stamp

    reference = reference_of(stamp(now), decision.call.id if decision.call else "")
    return as_denial(reply, client.title, [one.rule for one in findings], reference)


def _payload(data: bytes) -> Json:
    if len(data) > PAYLOAD_BYTES:
        raise LimitError("the payload is larger than the limit of 64 MB")
    try:
        payload = quick_json.loads(data.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise BadPayload(f"it is not valid JSON ({error})") from None
    if not isinstance(payload, dict):
        raise BadPayload("it is not a JSON object")
    return payload


def _handle(
    call: Call, client: Client, env: dict[str, str], check: Check | None
) -> dict[str, object]:
    start = client.start_folder(call) or os.getcwd()
    context = look_around(start, env, time.time(), client, alarm=True)
    store = Store(context.locations.state, call.id == PROBE, context.locations.launcher)
    if call.event == "before":
        return _judge_once(call, context, store, check)
    if call.event == "prompt":
        from .gate import refuse_prompt
        from .policy.policies import Policies

        reason = refuse_prompt(call, context, Policies(), store)
        return client.refuse_prompt(reason) if reason else {}
    if call.event == "after":
        from .after import after_call

        if call.stamp and not call.id:
            from .clients.sightings import id_before

            call = replace(call, id=id_before(store.folder, call))
        masked = after_call(call, context, store)
        return client.answer_after(masked.output, masked.notices)
    return {}


def _judge_once(
    call: Call, context: Context, store: Store, check: Check | None
) -> dict[str, object]:
    """A client that runs the hook again for the same call gets the same answer."""
    if not call.stamp or store.dry:
        decision = _judge(call, context, store, check)
        return _before(decision, call.mode, call, context.client, context.now)
    from .clients.sightings import Sighting

    with Sighting(store.folder, call, check or "", context.now) as sighting:
        reply = sighting.earlier_reply()
        if not reply:
            decision = _judge(call, context, store, check)
            reply = _reply(decision, call.mode, context.client, context.now)
            sighting.keep(reply)
    return context.client.answer(reply)


def _judge(call: Call, context: Context, store: Store, check: Check | None) -> Decision:
    from .gate import judge
    from .policy.policies import Policies

    decision = judge(call, context, Policies(), store, check)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return decision


def launched() -> NoReturn:
    main(status=ANSWERED)
