import json
import time

import pytest

from permhooks.hooks.secrets.detector import Detector
from permhooks.hooks.state import audit
from permhooks.hooks.state.history import newest_first, oldest_first
from support.credentials import TABLE

redact = Detector(TABLE).redact


@pytest.mark.parametrize(
    "text",
    [
        "API_KEY=hunter2 make",
        "export DB_PASSWORD='a hunter2 b'",
        "tool --token hunter2",
        "tool --client-secret=hunter2",
        "mysql -u root -phunter2 shop",
        "curl -u me:hunter2 https://example.com",
        'curl -H "Authorization: Basic hunter2" https://example.com',
        "curl -H 'X-Api-Key: hunter2' https://example.com",
        """curl -d '{"password": "hunter2"}' https://example.com""",
        'curl -d "{\\"password\\":\\"hunter2\\"}" https://example.com',
        "psql postgres://app:hunter2@db.example.com/shop",
        "redis-cli -u redis://:hunter2@db.example.com",
        "git clone https://hunter2@example.com/a.git",
        "https://example.com/x?a=1&access_token=hunter2&b=2",
        "echo hunter2 | docker login --password-stdin",
        "aws configure set aws_secret_access_key hunter2",
        "psql -c \"ALTER USER a PASSWORD 'hunter2'\"",
        "deploy ghp_hunter2aaaaaaaaaaaaaaaa",
        "deploy Zq3hunter2Xw9Lk1Pm5Vb7Nc8Rt4Yh6Jd",
    ],
)
def test_secrets_are_masked(text):
    assert "hunter2" not in redact(text)
    assert redact(text).startswith(text[:4])


@pytest.mark.parametrize(
    "text",
    [
        "git checkout -b fix/token-refresh",
        "git show 0123456789abcdef0123456789abcdef01234567",
        "mkdir -p src/keys",
    ],
)
def test_ordinary_text_is_left(text):
    assert redact(text) == text


def test_every_call_is_logged_privately_and_without_content(installed):
    installed.rules('[[ask]]\ntool = "*"\nlimit = 3\n')
    calls = [
        "ls",
        ("Write", {"file_path": "{project}/a.txt", "content": "hunter2"}),
        ("mcp__a__b", {"text": "hunter2", "api_key": "hunter2", "to": {"password": "hunter2"}}),
        "sudo tee a <<E\nhunter2\nE",
        "T=hunter2; API_TOKEN=hunter2 sudo curl https://me:hunter2@example.com".removeprefix(
            "T=hunter2; "
        ),
        "rm -rf ~",
    ]
    for call in calls:
        installed.hook(call, agent_type="helper")
    entries = list(oldest_first(str(installed.state)))
    assert [entry["decision"] for entry in entries] == [
        "allow",
        "pass",
        "pass",
        "ask",
        "ask",
        "deny",
    ]
    assert (
        entries[0].items()
        >= {
            "format": 1,
            "session": "session",
            "agent": "helper",
            "tool": "Bash",
            "input": "ls",
        }.items()
    )
    assert "files.wipe-home" in entries[-1]["rules"]
    for path in [installed.state, *installed.state.rglob("*")]:
        assert not path.stat().st_mode & 0o077, path
        assert path.is_dir() or b"hunter2" not in path.read_bytes(), path


def test_old_days_are_dropped(world):
    now = time.time()
    for age in (31, 29, 0):
        audit.append(str(world.state), {}, now - age * 86400)
    assert sorted(path.stem for path in (world.state / "log").iterdir()) == [
        audit.stamp(now - age * 86400)[:10] for age in (29, 0)
    ]


def test_a_torn_line_costs_only_itself(installed):
    installed.hook("ls src")
    (log,) = (installed.state / "log").iterdir()
    log.write_bytes(log.read_bytes() * 2000 + json.dumps({"format": 1, "time": "x"}).encode()[:-4])
    installed.hook("ls docs")
    entries = list(newest_first(str(installed.state)))
    assert (len(entries), entries[0]["input"]) == (2001, "ls docs")


def test_a_log_that_cannot_be_written_changes_no_decision(installed):
    (installed.state / "log").write_text("in the way")
    answers = [installed.hook(call) for call in ("ls", "make", "rm -rf ~")]
    assert [answer.verdict for answer in answers] == ["allow", "pass", "deny"]
    assert all("audit log" in answer.notice for answer in answers)


def test_a_repeated_denial_says_to_stop(world):
    assert [
        "Stop trying" in world.decide(call).reason for call in ("cat .env", "rm -rf ~", "cat .env")
    ] == [False, False, True]
