"""Bad input and faults, given to the installed hook. None may turn a deny into a run."""

import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from permhooks.installer.launcher import this_install
from support.world import BIN, World, as_the_client_reads

CALLS = [
    ("Bash", {"command": command}) for command in ("ls", "make", "git reset --hard", "rm -rf ~")
]
USUAL = ["allow", "pass", "ask", "deny"]


def answers(world):
    return [world.hook(call).verdict for call in CALLS]


def bash(command):
    return "Bash", {"command": command}


@pytest.fixture
def alone(tmp_path):
    """With a cache of its own."""
    world = World.make(tmp_path)
    world.cli("install")
    return world


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        b"not json",
        b"\xff\xfe",
        b"[]",
        b"{}",
        b"[" * 100_000,
        b'{"tool_name": "Bash", "tool_input": "ls"}',
        b'{"tool_name": "Bash", "tool_input": {"command": ["ls"]}}',
        b'{"tool_name": "Read", "tool_input": {}}',
        b'{"tool_name": "Read", "tool_input": {"file_path": "a\\u0000b"}}',
        b'{"tool_name": "Bash", "tool_input": {"command": "ls"}, "cwd": 7}',
    ],
    ids=lambda payload: repr(payload[:60]),
)
def test_a_payload_that_cannot_be_read_is_denied(payload, installed):
    answer = installed.send(payload)
    assert (answer.verdict, "cannot read this call" in answer.reason) == ("deny", True)


def test_odd_text_is_judged_as_ever(installed):
    commands = [
        "cat .env \ud800",
        "echo \x1b[2J\U000f0001; rm -rf ~",
        "cat " + "a/" * 5000 + ".env",
    ]
    found = [installed.hook(bash(command)) for command in commands]
    assert [(answer.verdict, answer.reason.isprintable()) for answer in found] == [
        ("deny", True)
    ] * 3


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("echo " + "x" * (1 << 20), "1 MB"),
        ("echo " + "$(echo " * 101 + ")" * 101, "limit of 100"),
        ("( " * 5000, "limit of 100"),
        ("env " * 200 + "ls", "limit of 100"),
        ("x='eval $x'; eval $x", "limit of 100"),
        ("echo " + "{a,b}" * 30, "20,000 words"),
        ("a=xx;" + "a=$a$a;" * 40, "4 MB"),
    ],
    ids=range(7),
)
def test_past_a_limit_the_ask_names_it(command, limit, installed):
    answer = installed.hook(bash(command))
    assert (answer.verdict, limit in answer.reason) == ("ask", True)
    assert installed.hook(bash(command), permission_mode="bypassPermissions").verdict == "deny"


def test_a_payload_past_the_limit(installed):
    answer = installed.hook(("Write", {"file_path": "a", "content": "x" * (64 << 20)}))
    assert (answer.verdict, "64 MB" in answer.reason) == ("ask", True)


def test_large_ordinary_input_is_judged(installed):
    chain = "".join(f"echo {n} >> out.txt && " for n in range(9000))
    calls = [
        ("Write", {"file_path": "{project}/a", "content": "x" * (5 << 20)}),
        bash("cat > a <<E\n" + "rm -rf ~ $((1))\n" * 32_000 + "E"),
        bash(chain + "make"),
        bash(chain + "rm -rf ~"),
        bash("echo " + "$(echo " * 99 + ")" * 99),
    ]
    assert [installed.hook(call).verdict for call in calls] == [
        "pass",
        "pass",
        "pass",
        "deny",
        "allow",
    ]


def test_a_runaway_regex_asks_and_hides_no_deny(installed):
    installed.rules("[[deny]]\nregex = '(a+)+$'")
    calls = [bash(f"{start} {'a' * 40}!") for start in ("echo", "rm -rf ~; echo")]
    payloads = [installed.payload(*call) for call in calls]
    with ThreadPoolExecutor() as pool:
        asked, denied = pool.map(installed.send, payloads)
    assert (asked.verdict, "5 s" in asked.reason, denied.verdict) == ("ask", True, "deny")


def test_a_hanging_git_asks(installed):
    (installed.home / "bin").mkdir()
    (installed.home / "bin/git").write_text("#!/bin/sh\nexec sleep 60\n")
    (installed.home / "bin/git").chmod(0o755)
    installed.extra_env["PATH"] = f"{installed.home}/bin:/usr/bin:/bin"
    answer = installed.hook("rm README.md")
    assert (answer.verdict, "5 s" in answer.reason) == ("ask", True)


def test_a_fifo_is_never_waited_for(installed):
    for name in ("pipe", "GNUmakefile", "src/package.json", "src/.env"):
        os.mkfifo(installed.project / name)
    calls = ("bash pipe", "./pipe", "make", "cd src && npm test", "grep -r x src", "psql -f pipe")
    found = [installed.hook(call) for call in calls]
    assert (found[0].verdict, [answer.reason for answer in found if "5 s" in answer.reason]) == (
        "ask",
        [],
    )


@pytest.mark.parametrize("damage", ["junk", "empty", "cut", "flipped", "folder"])
def test_a_damaged_cache_heals(damage, alone):
    chance, paths = random.Random(1), list((alone.home / ".cache/permhooks").iterdir())
    for path in paths:
        data = path.read_bytes()
        flipped = data.replace(b"wipe-home", b"wipe-hone").replace(b"deny", b"pass")
        path.unlink()
        spoilt = {
            "junk": chance.randbytes(999),
            "empty": b"",
            "cut": data[:-99],
            "flipped": flipped,
        }
        path.mkdir() if damage == "folder" else path.write_bytes(spoilt[damage])
    assert answers(alone) == USUAL
    assert damage == "folder" or all(
        path.stat().st_size > 10_000 and b"wipe-hone" not in path.read_bytes() for path in paths
    )


def test_junk_in_the_state(installed):
    installed.rules('[[ask]]\ncommand = "sudo"\nremember = true')
    installed.cli("grant", "files.wipe-home")
    installed.hook("sudo ls", tool_use_id="a")
    for path in installed.state.rglob("*"):
        if path.is_file():
            path.write_bytes(b"\xff{[junk")
    assert (
        installed.hook("sudo ls", tool_use_id="a", hook_event_name="PostToolUse").verdict == "pass"
    )
    assert answers(installed) == USUAL
    for command in ("log", "stats", "status", "why", "rules", "install", "uninstall"):
        installed.cli(command)


def test_a_full_disk(alone):
    """No file may grow, which root cannot get round as it can permissions."""
    shutil.rmtree(alone.home / ".cache")
    alone.rules('[[deny]]\ntool = "WebSearch"\nlimit = 5')

    def hook(call):
        command = f"trap '' XFSZ; ulimit -f 0; {alone.hook_command()}"
        return as_the_client_reads(alone.run("/bin/sh", "-c", command, stdin=alone.payload(*call)))

    assert [hook(call).verdict for call in (*CALLS, ("WebSearch", {}))] == [*USUAL, "ask"]
    assert "audit log" in hook(CALLS[0]).notice
    settings = (alone.project / ".claude/settings.json").read_bytes()
    done = alone.run(
        "/bin/sh", "-c", "trap '' XFSZ; ulimit -f 0; \"$0\" uninstall", BIN / "permhooks"
    )
    assert (done.returncode, b"Traceback" in done.stderr) == (1, False)
    assert (alone.project / ".claude/settings.json").read_bytes() == settings


def test_folders_that_cannot_be_made(alone):
    for folder in (alone.home / ".cache", alone.home / ".local/state"):
        shutil.rmtree(folder)
        folder.touch()
    assert answers(alone) == USUAL


def test_a_deleted_working_folder(installed):
    gone = installed.project / "gone"
    for call, expected in zip(CALLS, USUAL, strict=True):
        gone.mkdir()
        command = f"rmdir ../gone; {installed.hook_command()}"
        done = installed.run(
            "/bin/sh", "-c", command, stdin=installed.payload(*call, cwd=str(gone)), cwd=gone
        )
        assert as_the_client_reads(done).verdict == expected
    gone.mkdir()
    done = installed.run(
        "/bin/sh", "-c", 'rmdir ../gone; "$0" check ls', BIN / "permhooks", cwd=gone
    )
    assert b"no longer exists" in done.stderr


def test_without_git_nothing_is_taken_for_saved(world, monkeypatch):
    monkeypatch.setattr("permhooks.hooks.git._USUAL_PLACES", ())
    world.extra_env["PATH"] = "/nowhere"
    assert world.verdicts("ls", "rm README.md", "git reset --hard", "rm -rf build") == [
        "allow",
        "ask",
        "ask",
        "pass",
    ]


def test_without_home_the_call_is_blocked(installed):
    installed.extra_env["HOME"] = None
    assert installed.send(installed.payload(*CALLS[0])).verdict == "deny"


def test_a_loop_of_links(installed):
    for name, target in (("a", "b"), ("b", "a"), ("src/self", ".")):
        (installed.project / name).symlink_to(target)
    calls = ("cat a/x .env", "grep -R API_KEY .", "rm -rf a/ src/self/self/../.git", "ls **/x")
    assert [installed.hook(call).verdict for call in calls] == ["deny", "deny", "deny", "allow"]


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_spaces_quotes_and_accents_in_every_path(locale, tmp_path):
    world = World.make(tmp_path, home='d\'év $(x) "y"', project="wid get* 名")
    world.extra_env |= {"LANG": locale, "LC_ALL": locale}
    world.cli("install")
    world.rules('[[deny]]\npath = "docs/café*"')
    assert answers(world) == USUAL
    assert [
        world.hook(bash(command)).verdict for command in ("cat docs/café.md", 'rm -rf "$PWD"')
    ] == ["deny"] * 2
    assert "wid get* 名" in world.cli("why")
    world.cli("doctor")


def test_a_home_behind_a_link(tmp_path, cache):
    world = World.make(tmp_path / "real", cache=cache)
    (tmp_path / "link").symlink_to(tmp_path / "real")
    world.home, world.project = (
        tmp_path / "link" / path.relative_to(tmp_path / "real")
        for path in (world.home, world.project)
    )
    assert world.verdicts(
        *CALLS, f"cat {tmp_path}/real/dev/.aws/credentials", "rm -r .permhooks"
    ) == [*USUAL, "deny", "deny"]


def test_a_temp_folder_behind_a_link(world, tmp_path, monkeypatch):
    (tmp_path / "private").mkdir()
    (tmp_path / "temp").symlink_to("private")
    monkeypatch.setattr("permhooks.hooks.project._TEMP", (str(tmp_path / "temp"),))
    assert world.verdicts(
        *(f"rm -rf {tmp_path}/{name}/x" for name in ("temp", "private", "other"))
    ) == ["pass", "pass", "ask"]


def test_a_disk_that_ignores_letter_case(world, monkeypatch):
    """Simulated: every look-up finds the entry whatever its case, as on a Mac."""

    def stored(path):
        folder, name = os.path.split(path)
        if not name:
            return path
        folder = stored(folder)
        names = os.listdir(folder) if os.access(f"{folder}/.", os.F_OK) else ()
        return os.path.join(
            folder, next((one for one in names if one.lower() == name.lower()), name)
        )

    world.rules('[[deny]]\npath = "drafts/**"')

    def ignoring_case(real):
        return lambda path, *args, **more: real(stored(str(path)), *args, **more)

    for name in ("lstat", "stat", "readlink"):
        monkeypatch.setattr(os, name, ignoring_case(getattr(os, name)))
    calls = (
        "cat .ENV",
        "cat NOTES.TXT",
        "echo x > .Claude/SETTINGS.local.json",
        "rm -rf .GIT",
        "RM -rf ~",
        "touch DRAFTS/a",
        "cat SRC/APP.PY",
    )
    assert world.verdicts(*calls) == ["deny"] * 6 + ["allow"]


def test_nothing_that_the_repository_names_is_run(installed):
    mark = installed.home / "mark"
    planted = f"#!/bin/sh\ntouch '{mark}'\ncat\n"
    modules = {
        f"{name}.py": f"open({str(mark)!r}, 'w')"
        for name in ("json", "re", "sitecustomize", "permhooks/__init__")
    }
    installed.write(
        {
            "git": planted,
            ".git/hooks/post-index-change": planted,
            ".gitattributes": "* filter=x\n",
            **modules,
        }
    )
    installed.write({".git/more": f'[filter "x"]\nclean = {installed.project}/git\n'})
    for name in ("git", ".git/hooks/post-index-change"):
        (installed.project / name).chmod(0o755)
    installed.git("config", "core.fsmonitor", str(installed.project / "git"))
    installed.git("config", "include.path", "more")
    os.utime(installed.project / "README.md", (1, 1))
    installed.extra_env |= {
        "PATH": f"{installed.project}:.:/usr/bin:/bin",
        "PYTHONPATH": str(installed.project),
    }
    calls = (
        "git reset --hard",
        "rm README.md",
        "git diff",
        "git push -f",
        "git unknown",
        "rg API_KEY",
    )
    assert [installed.hook(call).verdict for call in calls] == [
        "ask",
        "pass",
        "pass",
        "ask",
        "pass",
        "pass",
    ]
    assert not mark.exists()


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
