"""What the hook imports, which is most of its time."""

import subprocess

import pytest

from permhooks.installer.launcher import this_install

STANDARD = {"json", "re", "signal", "zlib", "gc", "errno", "os", "__future__"}
ON_EVERY_CALL = """
    hooks hooks.bundle hooks.call hooks.candidates hooks.decision hooks.disk hooks.engine hooks.facts hooks.gate
    hooks.limits hooks.main hooks.matching hooks.policy hooks.project hooks.settlement hooks.wording hooks.checks
    hooks.checks.circumstances hooks.checks.command_blacklist hooks.checks.effect_facts hooks.checks.path_guard
    hooks.effects hooks.effects.analysis hooks.effects.catalog hooks.effects.model hooks.effects.tools hooks.shell
    hooks.shell.holes hooks.state hooks.state.audit hooks.state.memory hooks.state.redact rules rules.cache
    rules.files rules.locations rules.model rules.patterns rules.sources rules.trust
"""
FOR_A_COMMAND = """
    hooks.effects.invocation hooks.effects.options hooks.effects.output hooks.effects.proof hooks.effects.script
    hooks.shell.evaluate hooks.shell.expand hooks.shell.parser hooks.shell.state hooks.shell.syntax hooks.shell.words
"""


@pytest.mark.parametrize(
    ("call", "more"), [("Read(README.md)", ""), ("cat README.md | head", FOR_A_COMMAND)]
)
def test_what_a_plain_call_imports(call, more, installed):
    """Imports are most of the hook's time. Add to these lists only with a measurement."""

    def imported(*args, stdin=b""):
        done = subprocess.run(
            [python, "-IS", "-X", "importtime", *args],
            env=installed.env,
            input=stdin,
            capture_output=True,
        )
        return {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}

    python, *args = this_install()
    payload = installed.payload(*installed.parts(call))
    installed.send(payload)
    extra = imported(*args, stdin=payload) - imported("-c", f"import {', '.join(STANDARD)}")
    assert extra == {f"permhooks.{name}" for name in (ON_EVERY_CALL + more).split()}
