"""The hook as a process: a payload on standard input, and the answer alone on standard output."""

from __future__ import annotations

import json
import os
import signal
import sys
import time

from ..rules.model import BUDGET_LIMIT, COMMAND_BLACKLIST, PATH_GUARD, TIME_WINDOW
from .call import ANSWERED, PROBE, BadPayload, Call
from .facts import Facts
from .gate import failure, judge
from .limits import PAYLOAD_BYTES, SECONDS, LimitError, OutOfTime
from .policy import Policies
from .settlement import LOSE_ASKS
from .state.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from .decision import Decision

_AFTERWARDS = ("PostToolUse", "PostToolUseFailure")


def main(check: str = "", status: int = 0) -> NoReturn:
    signal.signal(signal.SIGALRM, _out_of_time)
    signal.setitimer(signal.ITIMER_REAL, SECONDS, 1)
    os.environ.pop("PYTHONTZPATH", None)
    call = None
    try:
        call = _read_call()
        decision = _handle(call, check)
    except Exception as error:
        has_run = call and call.event != "PreToolUse"
        decision = None if has_run else failure(error, call.mode if call else "")
    signal.setitimer(signal.ITIMER_REAL, 0)
    if decision and (answer := decision.as_hook_output()):
        sys.stdout.write(json.dumps(answer) + "\n")
        sys.stdout.flush()
    os._exit(status)  # tearing the interpreter down would take a tenth of the whole run


def _out_of_time(*_: object) -> NoReturn:
    raise OutOfTime


def _read_call() -> Call:
    data = sys.stdin.buffer.read(PAYLOAD_BYTES + 1)
    if len(data) > PAYLOAD_BYTES:
        error = LimitError("the payload is larger than the limit of 64 MB")
        error.mode = next((mode for mode in LOSE_ASKS if f'"{mode}"'.encode() in data[:4096]), "")
        raise error
    try:
        return Call(json.loads(data.decode().removeprefix("\ufeff")))
    except BadPayload:
        raise
    except (ValueError, RecursionError) as error:
        raise BadPayload(f"it is not valid JSON ({error})") from None


def _handle(call: Call, check: str) -> Decision | None:
    env = dict(os.environ)
    facts = Facts(env.get("CLAUDE_PROJECT_DIR") or call.cwd or os.getcwd(), env, time.time())
    memory = Memory(facts.locations.state, dry=call.id == PROBE)
    if call.event == "PreToolUse":
        return judge(call, facts, Policies(), memory, check)
    if call.event in _AFTERWARDS:
        memory.approve(call, facts)
    return None


def launched() -> NoReturn:
    main(status=ANSWERED)


def path_guard() -> NoReturn:
    main(PATH_GUARD)


def command_blacklist() -> NoReturn:
    main(COMMAND_BLACKLIST)


def budget_limit() -> NoReturn:
    main(BUDGET_LIMIT)


def time_window() -> NoReturn:
    main(TIME_WINDOW)
