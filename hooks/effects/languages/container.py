"""docker run: a throwaway machine, but for the folders that are mounted from this one."""

from __future__ import annotations

import os

from ..nested import run_nested

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse(run: Invocation) -> None:
    command, script = run.command, run.script
    pairs = [volume.split(":")[:2] for volume in command.flags.get("--volume", ())]
    for mount in command.flags.get("--mount", ()):
        keys = dict(item.partition("=")[::2] for item in mount.split(","))
        pairs.append(
            [keys.get("source") or keys.get("src", ""), keys.get("target") or keys.get("dst", "")]
        )
    outer, script.mounts = (
        script.mounts,
        {
            os.path.normpath(pair[1]): run.state.absolute(pair[0])
            for pair in pairs
            if len(pair) == 2 and pair[0][:1] in ("/", ".")
        },
    )
    if entry := command.value("--entrypoint"):
        command.rest = [entry, *command.rest]
    run.touch_paths()
    run_nested(run, machine="throwaway")
    script.mounts = outer
