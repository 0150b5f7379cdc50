"""The four executables that each run one check."""

import gc

from .bundle import start


def _run(check: str) -> None:
    gc.disable()
    start().main(check)


def path_guard() -> None:
    _run("path-guard")


def command_blacklist() -> None:
    _run("command-blacklist")


def budget_limit() -> None:
    _run("budget-limit")


def time_window() -> None:
    _run("time-window")
