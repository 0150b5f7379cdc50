"""Credentials of every shape, made up at run time so that none stands in a file."""

import base64
import json
import random
import string
import textwrap
import tomllib
import uuid
from pathlib import Path

from permhooks.hooks.secrets.shapes import SHAPES

TABLE = tomllib.loads(Path(SHAPES).read_text())
ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"

# Where a token may stand with no name to give it away.
TOKEN_SETTINGS = [
    "§",
    "Tested with §.",
    'client = Client("§")',
    '{"log": "first line\\n§\\nlast line"}',
    "| staging | `§` |",
    "src/app.js:12:  const t = '§';",
    "GH=${GH:-§}",
    "https://api.acme.io/v1?q=a%3D§&page=2",
    "\x1b[32m§\x1b[0m",
]
# Where a value stands under a name. Any random value counts there.
NAMED_SETTINGS = [
    "API_KEY=§",
    "export DB_PASSWORD='§'",
    "SMTP_PW=§ # the relay",
    "export API_KEY=${API_KEY:-§}",
    "PGPASSWORD=§ psql -h db",
    "     3\tSECRET_KEY_BASE=§",
    "+STRIPE_SK=§",
    "PATH=/bin\0GH_PAT=§\0LANG=C",
    "ENV APP_SECRET §",
    "**API key:** `§`",
    '{"client_secret": "§", "id": 3}',
    '{"body": "{\\"accessToken\\":\\"§\\"}"}',
    '{"name": "DB_PASSWORD", "value": "§"}',
    '"args": ["--api-key", "§"]',
    "db:\n  password: §\n  port: 5432",
    "api_token: >-\n  §\n",
    "- name: API_TOKEN\n  value: §",
    'npmAuthToken: "§"',
    '[auth]\nsigning_key = "§"',
    "aws_secret_access_key = §",
    "spring.datasource.password=§",
    "<server><password>§</password></server>",
    '<add key="ApiKey" value="§" />',
    "<key>ApiSecret</key>\n<string>§</string>",
    'variable "db_password" {\n  default = "§"\n}',
    'connect(user="app", password="§")',
    'API_TOKEN: str = "§"',
    'token = os.environ.get("API_TOKEN", "§")',
    "const apiKey =\n  '§';",
    'apiSecret := "§"',
    'const API_KEY: &\'static str = "§";',
    "'secret' => '§',",
    "define('DB_PASSWORD', '§');",
    'source.setPassword("§");',
    'headers["X-Api-Key"] = "§"',
    "postgres://app:§@db.example.com/shop",
    "redis://:§@cache:6379/0",
    '"dsn": "mysql:\\/\\/app:§@db\\/shop"',
    'sql.Open("mysql", "app:§@tcp(db:3306)/shop")',
    "Server=db;User Id=sa;Password=§;Encrypt=true",
    "host=db user=app password=§ sslmode=require",
    "https://api.acme.io/v1?key=§&page=2",
    "curl -H 'Authorization: Bearer §' https://api.acme.io",
    '{"Authorization": "token §"}',
    "Cookie: theme=dark; sessionid=§",
    "machine api.acme.io\n  login ann\n  password §",
    "db.acme.io:5432:shop:app:§",
    "//registry.acme.io/:_authToken=§",
    "tool --password § --verbose",
    "curl -su ann:§ https://api.acme.io",
    "sshpass -p '§' ssh db",
    "mysql -uroot -p§ shop",
    "redis-cli -h cache -a § ping",
    "echo § | docker login -u ann --password-stdin",
    "CREATE USER app IDENTIFIED BY '§';",
    "ALTER USER app PASSWORD '§';",
]
KEY_KINDS = [
    "RSA PRIVATE KEY",
    "PRIVATE KEY",
    "EC PRIVATE KEY",
    "ENCRYPTED PRIVATE KEY",
    "OPENSSH PRIVATE KEY",
    "PGP PRIVATE KEY BLOCK",
]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


class Maker:
    def __init__(self, seed=0):
        self.random = random.Random(seed)

    def text(self, length, alphabet=ALNUM):
        return "".join(self.random.choices(alphabet, k=length))

    def password(self):
        return f"{self.text(7)}7{self.text(9)}"

    def value(self):
        """Of one of the kinds that programs and password managers make."""
        return self.random.choice(
            [
                self.password(),
                self.text(32, HEX),
                self.text(40),
                self.text(24, string.ascii_lowercase + string.digits),
                str(uuid.UUID(bytes=self.random.randbytes(16), version=4)),
                self.text(1) + self.text(42, ALNUM + "-_"),
            ]
        )

    def token(self, prefix):
        _, alphabet, shortest, _ = TABLE["tokens"][prefix]
        exact = {
            "hex": HEX,
            "dashed-hex": HEX,
            "base32": TABLE["alphabets"]["base32"],
            "upper": TABLE["alphabets"]["upper"],
        }
        return prefix + self.text(shortest, exact.get(alphabet, ALNUM))

    def jwt(self):
        parts = [
            json.dumps({"alg": "HS256", "typ": "JWT"}).encode(),
            json.dumps({"sub": self.text(12)}).encode(),
            self.random.randbytes(32),
        ]
        return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)

    def telegram(self):
        return f"{self.text(10, '123456789')}:AA{self.text(33)}"

    def webhook(self):
        ids = string.ascii_uppercase + string.digits
        return f"https://hooks.slack.com/services/T{self.text(8, ids)}/B{self.text(10, ids)}/{self.text(24)}"

    def body(self, width=64, size=400):
        return textwrap.wrap(base64.b64encode(self.random.randbytes(size)).decode(), width)

    def armoured(self, kind="PRIVATE KEY"):
        body = self.body(70 if "OPENSSH" in kind else 64)
        return "\n".join([f"-----BEGIN {kind}-----", *body, f"-----END {kind}-----"])

    def putty(self):
        public, private = self.body(size=100), self.body(size=200)
        lines = [
            "PuTTY-User-Key-File-3: ssh-rsa",
            f"Public-Lines: {len(public)}",
            *public,
            f"Private-Lines: {len(private)}",
            *private,
        ]
        return "\n".join([*lines, f"Private-MAC: {self.text(64, HEX)}"])

    def samples(self):
        """One of each shape, as its group, the secret, and a text that holds it."""
        for token in [*map(self.token, TABLE["tokens"]), self.jwt(), self.telegram()]:
            yield "tokens", token, self.random.choice(TOKEN_SETTINGS).replace("§", token)
        for setting in NAMED_SETTINGS:
            value = self.value()
            yield "named values", value, setting.replace("§", value)
        for kind in KEY_KINDS:
            key = self.armoured(kind)
            lines = key.splitlines()
            yield "private keys", lines[2], key
            yield "private keys", lines[2], json.dumps({"private_key": key})
            yield "private keys", lines[2], "\n".join(f"{n}:{lines[n]}" for n in (2, 3))
        webhook, login = self.webhook(), encoded(f"ann:{self.password()}")
        yield "other", webhook[-24:], f"notify('{webhook}')"
        yield "other", login, f"Authorization: Basic {login}"
        yield "other", login, json.dumps({"auths": {"ghcr.io": {"auth": login}}})
