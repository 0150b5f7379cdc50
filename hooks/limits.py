"""How much work one call may cause. Past a limit the answer is an ask that names it."""

from __future__ import annotations

import time

PAYLOAD_BYTES = 64 << 20
COMMAND_BYTES = 1 << 20
NESTING = 100
SECONDS = 5
EXPANSION_WORDS = 20_000
VALUE_CHARACTERS = 4 << 20


class LimitError(Exception):
    """The message names the limit, and can follow "permhooks cannot judge this call: "."""

    mode = ""  # the permission mode, if it was gleaned from a payload too large to parse


class OutOfTime(LimitError):
    def __init__(self) -> None:
        super().__init__(f"deciding took longer than the limit of {SECONDS} s")


class TooDeep(LimitError):
    def __init__(self) -> None:
        super().__init__(f"it is nested deeper than the limit of {NESTING}")


class Deadline:
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self.end = time.monotonic() + SECONDS

    def left(self) -> float:
        """The seconds that remain. Raises once there are none."""
        left = self.end - time.monotonic()
        if left <= 0:
            raise OutOfTime
        return left
