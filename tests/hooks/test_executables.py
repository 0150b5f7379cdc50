"""The four checks, each as an executable of its own."""

import pytest

from support.world import BIN, as_the_client_reads

CHECKS = {
    "path-guard": "Read(.env)",
    "command-blacklist": "sudo ls",
    "budget-limit": "WebSearch(x)",
    "time-window": "make",
}


@pytest.mark.parametrize("check", CHECKS)
def test_each_executable_runs_its_own_check_and_never_allows(check, world):
    world.rules(
        '[[deny]]\ntool = "WebSearch"\nlimit = 0\n[[deny]]\ncommand = "make"\nduring = "Mon-Sun"\n[[allow]]\ncommand = "tsc"'
    )

    def verdict(payload):
        return as_the_client_reads(world.run(BIN / f"permhooks-{check}", stdin=payload)).verdict

    found = {
        call: verdict(world.payload(*world.parts(call))) for call in (*CHECKS.values(), "ls", "tsc")
    }
    assert [call for call in found if found[call] != "pass"] == [CHECKS[check]]
    assert verdict(b"junk") == "deny"
