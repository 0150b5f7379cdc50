from pathlib import Path

import pytest

from permhooks.hooks.secrets.detector import Detector
from permhooks.hooks.secrets.masks import holds_mask
from permhooks.hooks.secrets.shapes import SHAPES
from support.credentials import TABLE, Maker

DETECTOR = Detector(TABLE)
REPOSITORY = Path(__file__).parents[3]


def test_a_mask_names_what_was_there():
    masked = DETECTOR.mask(f"DB_PASSWORD={Maker().password()}\nPORT=1\n")
    assert masked.startswith("DB_PASSWORD=[permhooks hid DB_PASSWORD #") and masked.endswith(
        "]\nPORT=1\n"
    )
    assert holds_mask(masked) and DETECTOR.holds_mask(masked)


def test_masking_keeps_the_lines_and_is_done_in_one_go():
    for _, secret, text in Maker().samples():
        masked = DETECTOR.mask(text)
        assert secret not in masked
        assert masked.count("\n") == text.count("\n")
        assert DETECTOR.mask(masked) == masked


def test_any_label_makes_a_mask_that_is_recognised():
    value = Maker().password()
    assert holds_mask(DETECTOR.with_values({value: "a]\n#é" * 40}).mask(value))


@pytest.mark.parametrize(
    "text", ["[permhooks hid DB_PASSWORD]", "[permhooks hid DB_PASSWORD #0000]", "[permhooks hid "]
)
def test_talk_of_masks_is_no_mask(text):
    assert not holds_mask(text)


def test_our_own_files_hold_no_mask():
    for folder in ("hooks", "docs", "tests"):
        for path in (REPOSITORY / folder).rglob("*"):
            assert path.suffix not in (".py", ".toml", ".md") or not holds_mask(path.read_text())


def test_the_detector_finds_nothing_in_itself():
    for path in Path(SHAPES).parent.glob("*.*"):
        assert not DETECTOR.find(path.read_text()), path


@pytest.mark.parametrize(
    "text",
    [
        "API_KEY=§ make",
        "export DB_PASSWORD='a § b'",
        "tool --token §",
        "tool --client-secret=§",
        "mysql -u root -p§ shop",
        "curl -u me:§ https://example.com",
        'curl -H "Authorization: Basic §" https://example.com',
        "curl -H 'X-Api-Key: §' https://example.com",
        """curl -d '{"password": "§"}' https://example.com""",
        'curl -d "{\\"password\\":\\"§\\"}" https://example.com',
        "psql postgres://app:§@db.example.com/shop",
        "redis-cli -u redis://:§@db.example.com",
        "git clone https://§@example.com/a.git",
        "https://example.com/x?a=1&access_token=§&b=2",
        "echo § | docker login --password-stdin",
        "aws configure set aws_secret_access_key §",
        "psql -c \"ALTER USER a PASSWORD '§'\"",
        "deploy ghp_§aaaaaaaaaaaaaaaa",
        "deploy Zq3§Xw9Lk1Pm5Vb7Nc8Rt4Yh6Jd",
    ],
)
def test_the_log_hides_weak_secrets_too(text):
    redacted = DETECTOR.redact(text.replace("§", "hunter2"))
    assert "hunter2" not in redacted and redacted.startswith(text[:4])


@pytest.mark.parametrize(
    "text",
    [
        "git checkout -b fix/token-refresh",
        "git show 0123456789abcdef0123456789abcdef01234567",
        "mkdir -p src/keys",
        "git commit -m 'Send the password reset mail'",
        'curl -H "Authorization: Bearer $TOKEN" https://example.com',
        "grep -rn API_KEY src/v2/app.py",
    ],
)
def test_the_log_keeps_ordinary_commands(text):
    assert DETECTOR.redact(text) == text
