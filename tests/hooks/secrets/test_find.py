import json
import marshal
import subprocess
import sys

import pytest

from permhooks.hooks.secrets.detector import Detector
from support.credentials import (
    ALNUM,
    HEX,
    KEY_KINDS,
    NAMED_SETTINGS,
    TABLE,
    TOKEN_SETTINGS,
    Maker,
    encoded,
)

DETECTOR = Detector(TABLE)


def found(text):
    return [(text[f.start : f.end], f.label) for f in DETECTOR.find(text)]


@pytest.mark.parametrize("prefix", TABLE["tokens"])
def test_each_token_is_found_and_named(prefix):
    token = Maker(prefix).token(prefix)
    for setting in TOKEN_SETTINGS:
        assert found(setting.replace("§", token)) == [(token, TABLE["tokens"][prefix][0])]
    assert not found(prefix + "x" * (len(token) - len(prefix)))


@pytest.mark.parametrize("setting", NAMED_SETTINGS)
def test_exactly_the_named_value_is_found(setting):
    made = Maker(setting)
    for value in (made.password(), made.text(32, HEX), made.text(40)):
        assert [text for text, _ in found(setting.replace("§", value))] == [value]


@pytest.mark.parametrize("setting", NAMED_SETTINGS)
@pytest.mark.parametrize(
    "value",
    [
        "changeme",
        "password123",
        "${DB_PASSWORD}",
        "$TOKEN",
        "<your-key>",
        "YOUR_API_KEY_HERE",
        "x" * 32,
    ],
)
def test_placeholders_are_not(setting, value):
    assert not found(setting.replace("§", value))


@pytest.mark.parametrize(
    "setting", ["DB_PASSWORD=§", "  password: §", 'password = "§"', "SECRET_KEY = '§'"]
)
def test_a_value_may_hold_symbols(setting):
    made = Maker()
    value = "".join(made.text(4) + symbol for symbol in "!%&*;,#^") + "7"
    assert [text for text, _ in found(setting.replace("§", value))] == [value]


def test_labels():
    made = Maker()
    assert found(f"DB_PASSWORD={made.password()}")[0][1] == "DB_PASSWORD"
    assert found(f"amqp://a:{made.password()}@mq/")[0][1] == "password in a URL"
    assert found(f"TOKEN={made.token('ghp_')}")[0][1] == "GitHub token"
    assert found(made.jwt())[0][1] == "JSON web token"
    assert found(made.webhook())[0][1] == "Slack webhook"
    assert found(f"{made.token('AKIA')},{made.text(40)}")[1][1] == "AWS secret key"


def test_a_label_never_repeats_a_secret():
    made = Maker()
    token = made.token("ghp_")
    assert token not in DETECTOR.mask(f"{token}_token={made.password()}")


def test_a_password_in_a_url_may_hold_an_at_sign():
    password = "@".join([Maker().password(), "x9"])
    assert found(f"postgres://app:{password}@db/shop") == [(password, "password in a URL")]


LAYOUTS = {
    "file": lambda lines: "\n".join(lines),
    "windows": lambda lines: "\r\n".join(lines),
    "json": lambda lines: json.dumps({"private_key": "\n".join(lines)}),
    "json in json": lambda lines: json.dumps(json.dumps("\n".join(lines))),
    "one line": lambda lines: " ".join(lines),
    "yaml": lambda lines: "key: |\n" + "\n".join(f"    {line}" for line in lines),
    "strings": lambda lines: " +\n".join(f'  "{line}\\n"' for line in lines),
    "cat -n": lambda lines: "\n".join(f"{n:6}\t{line}" for n, line in enumerate(lines, 1)),
    "read": lambda lines: "\n".join(f"{n:6}→{line}" for n, line in enumerate(lines, 1)),
    "grep": lambda lines: "\n".join(
        f"deploy/server.key:{n}:{line}" for n, line in enumerate(lines, 1)
    ),
    "grep -h": lambda lines: "\n".join(f"id_rsa:{line}" for line in lines),
    "added": lambda lines: "\n".join(f"+{line}" for line in lines),
    "removed": lambda lines: "\n".join(f"-{line}" for line in lines),
}


@pytest.mark.parametrize("kind", KEY_KINDS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_line_of_a_private_key_is_left(kind, layout):
    lines = Maker(kind).armoured(kind).splitlines()
    masked = DETECTOR.mask(LAYOUTS[layout](lines))
    assert not [line for line in lines[1:-1] if line[:8] in masked]


@pytest.mark.parametrize(
    "layout", ["file", "cat -n", "read", "grep", "grep -h", "added", "removed"]
)
@pytest.mark.parametrize("width", [64, 70])
def test_lines_from_the_middle_of_a_key_are_found(layout, width):
    lines = Maker().body(width)[2:5]
    masked = DETECTOR.mask(LAYOUTS[layout](lines))
    assert not [line for line in lines if line[:8] in masked]


def test_only_the_private_lines_of_a_putty_key_are_found():
    key = Maker().putty()
    private = key.partition("Private-Lines: ")[2].splitlines()[1:-1]
    assert found(key) == [("\n".join(private), "private key")]


def test_a_private_key_in_a_kubeconfig_is_found():
    assert found(f"client-key-data: {encoded(Maker().armoured())}")[0][1] == "private key"


@pytest.mark.parametrize(
    "kind", ["CERTIFICATE", "PUBLIC KEY", "PGP PUBLIC KEY BLOCK", "PGP SIGNATURE"]
)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_public_blocks_are_not(kind, layout):
    assert not found(LAYOUTS[layout](Maker().armoured(kind).splitlines()))


@pytest.mark.parametrize(
    "text",
    [
        'password = os.environ["DB_PASSWORD"]',
        'token = request.headers["Authorization"]',
        'API_KEY_HEADER = "X-Api-Key"',
        "secret = base64.b64decode(raw_v2)",
        "e.token=t.a(n,r)||x9,e.q=1",
        "signing_key: Ed25519PrivateKey",
        'TOKEN_KEY = "oauth2AccessTokenV2"',
        'PASSWORD_PATTERN = "^[a-zA-Z0-9]{8,64}$"',
        "--- PASS: TestX509KeyPair (0.01s)",
        'COMMIT = "{hex}"',
        '"cache_key": "{hex}"',
        '"key": "{hex}"',
        '"NextToken": "{random}"',
        'public_key = "{random}"',
        "STRIPE_PUBLISHABLE_KEY=pk_live_{random}",
        '"integrity": "sha512-{random}{random}=="',
        "github.com/acme/secret-store v0.0.0-20250811234530-d4b4214cd679 h1:{random}=",
        '"session_key": "7c9e6679-7425-40de-944b-e07fc1f90ae7"',
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{random} ann@laptop",
        "postgres://postgres:postgres@localhost:5432/shop",
        "https://registry.acme.io:8443/@scope/name",
        "ssh://git@github.com/acme/shop.git",
        "mkdir -p build2024 && docker run -p 8080:80 -u 1000:1000 app",
        "mysql -u root -p shop2024",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        "Authorization: Basic " + encoded("user:password"),
    ],
)
def test_near_misses(text):
    made = Maker()
    assert not found(text.replace("{hex}", made.text(40, HEX)).replace("{random}", made.text(43)))


PIECES = [
    *"=:'\"\\\n \0@/<>(),;&|\ud800é",
    "password",
    "API_KEY",
    "://",
    "-----BEGIN",
    " -p",
    "curl -u ",
    "\x1b[",
    "${",
    ":-",
    "Bearer ",
    "echo ",
    "value",
    "cookie: ",
    ":*:",
    "eyJ",
    "sk-ant-",
    "[permhooks hid ",
]


def test_any_text_gives_ordered_findings_and_a_stable_mask():
    made = Maker()
    for _ in range(1500):
        pieces = made.random.choices(
            [*PIECES, made.password(), made.token("ghp_"), made.text(64, ALNUM)], k=14
        )
        text = "".join(pieces)
        edges = [edge for f in DETECTOR.find(text) for edge in (f.start, f.end)]
        assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
        masked = DETECTOR.mask(text)
        assert DETECTOR.mask(masked) == masked
        assert masked.count("\n") == text.count("\n")
        DETECTOR.redact(text)
        DETECTOR.holds_only_settings(text)
        DETECTOR.with_values(DETECTOR.values_in(text)).find(text)


@pytest.mark.parametrize(
    "piece", ["a", "password=", "://", "-----BEGIN", "\ud800", "\0", "key", "\x1b["]
)
def test_long_runs_are_clean(piece):
    assert not DETECTOR.find(piece * (200_000 // len(piece)))


def test_a_token_is_found_at_the_end_of_a_very_long_line():
    token = Maker().token("ghp_")
    assert found("var a=1;" * 650_000 + token) == [(token, "GitHub token")]


def test_clean_text_imports_no_library():
    program = (
        "import marshal, sys; from permhooks.hooks.secrets.detector import Detector;"
        "detector = Detector(marshal.load(sys.stdin.buffer)); before = set(sys.modules);"
        "detector.mask('token = read(path)  # see https://acme.io'); print(*set(sys.modules) - before)"
    )
    done = subprocess.run(
        [sys.executable, "-I", "-c", program],
        input=marshal.dumps(TABLE),
        capture_output=True,
        check=True,
    )
    assert all(name.startswith(b"permhooks.") for name in done.stdout.split())
