import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest

from permhooks.hooks.secrets.detector import Detector
from support.credentials import HEX, TABLE, Maker, encoded

DETECTOR = Detector(TABLE)


def test_the_values_of_an_env_file():
    made = Maker()
    in_url, token = made.password(), made.token("sk_live_")
    text = f"""# settings
PORT=3000
DB_URI=postgres://app:{in_url}@db.example.com/shop
STRIPE={token}
export SMTP_PW="two horses" # the relay
API_KEY=made-up
SECRET_KEY=changethis
TOKEN_TTL=3600
"""
    assert DETECTOR.values_in(text) == {
        in_url: "DB_URI",
        token: "STRIPE",
        "two horses": "SMTP_PW",
        "made-up": "API_KEY",
    }


@pytest.mark.parametrize(
    "text",
    [
        "[default]\naws_secret_access_key = §\n",
        "machine example.com password §\n",
        "machine example.com login ann password §\n",
        '{"db": {"password": "§"}}',
        "export API_KEY=${API_KEY:-§}\n",
        "//registry.acme.io/:_authToken=§\n",
        "db:5432:shop:app:§\n",
        "https://ann:§@git.acme.io\n",
    ],
)
def test_a_weak_value_counts_in_a_secret_file(text):
    text = text.replace("§", "made-up")
    assert list(DETECTOR.values_in(text)) == ["made-up"]
    assert not DETECTOR.holds_only_settings(text)


def test_a_file_of_one_random_word_is_its_value():
    value = Maker().text(32, HEX)
    assert list(DETECTOR.values_in(value + "\n")) == [value]


def test_each_line_of_a_private_key_is_a_value():
    key = Maker().armoured()
    assert set(key.splitlines()[1:-1]) <= set(DETECTOR.values_in(key))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "PROJECT_NAME=Shop\nAPI_URL=http://localhost:8000\nSECRET_KEY=changethis\n",
        "# copy me\nAPI_KEY=\nTOKEN=<your token>\nPASSWORD=${PASSWORD}\nAUTH_ENABLED=true\nKEY_FILE=./a.pem\n",
        'NAME="My Shop"\nPOSTGRES_PASSWORD=postgres\nDATABASE_URL=postgres://postgres:postgres@db/app\n',
        "OPENAI_API_KEY=your openai key here\nJWT_SECRET=change-me-in-production\nMAX_TOKENS=4096\n",
        "@acme:registry=https://npm.acme.io/\n//npm.acme.io/:_authToken=${NPM_TOKEN}\nalways-auth=true\n",
        "use flake\nlayout python3\nexport PATH=$PWD/bin:$PATH\n",
        "org.gradle.jvmargs=-Xmx2048m -Dfile.encoding=UTF-8\n",
        'nodeLinker: node-modules\nregion = "eu-west-1"\n',
    ],
)
def test_only_settings(text):
    assert DETECTOR.holds_only_settings(text)


@pytest.mark.parametrize(
    "text",
    [
        "made-up private key\n",
        "A=\0",
        "UNUSUAL=§\n",
        "# was §\n",
        "§==\n",
        "DB_PASSWORD=4821\n",
        "HOOK=https://acme.io/in/§\n",
        "password: |\n  horses\n",
        'PASSWORD="\nhorses"\n',
        "# DB_PASSWORD=horses\n",
        "PASSWORD=test-horses-91\n",
        "PASSWORD=\\nhorses\n",
    ],
)
def test_not_only_settings(text):
    assert not DETECTOR.holds_only_settings(text.replace("§", Maker().text(22)))


@pytest.mark.parametrize(
    "name",
    "API_KEY GH_PAT PGPASSWORD SMTP_PW MYSQL_PWD SECRET_KEY_BASE NPM_TOKEN DATABASE_URL MONGODB_URI SENTRY_DSN SLACK_WEBHOOK_URL AWS_SECRET_ACCESS_KEY OPENAI_APIKEY BASIC_AUTH".split(),
)
def test_telling_names(name):
    assert DETECTOR.is_telling(name)


@pytest.mark.parametrize(
    "name",
    "PATH PWD OLDPWD SSH_AUTH_SOCK GPG_KEY MAX_TOKENS TOKEN_FILE NEXT_PUBLIC_API_KEY CACHE_KEY GIT_AUTHOR_NAME GIT_ASKPASS GOOGLE_APPLICATION_CREDENTIALS API_URL key token".split(),
)
def test_other_names(name):
    assert not DETECTOR.is_telling(name)


def test_variables_are_judged_by_name_and_by_value():
    made = Maker()
    password, token = made.password(), made.token("ghp_")
    secret = {"HTTPS_PROXY": f"http://dev:{password}@proxy:3128", "GH": token, "DB_PASS": "made-up"}
    plain = {
        "PWD": "/home/ann",
        "API_KEY": "",
        "USE_AUTH": "1",
        "DATABASE_URL": "postgres://db/shop",
        "COMMIT": made.text(40, HEX),
    }
    assert DETECTOR.secret_variables(secret | plain) == secret
    assert DETECTOR.values_of(secret | plain) == {
        password: "HTTPS_PROXY",
        token: "GH",
        "made-up": "DB_PASS",
    }


@pytest.mark.parametrize("form", [str, quote, quote_plus, json.dumps, html.escape])
def test_a_known_value_is_found_in_other_forms(form):
    made = Maker()
    head = made.text(6)
    value = f'{head}/é "&{made.text(6)}'
    masked = DETECTOR.with_values({value: "SMTP_PW"}).mask(f"got {form(value)}!")
    assert head not in masked and "SMTP_PW" in masked


def test_a_known_value_is_found_in_base64_at_any_offset():
    value = Maker().password()
    detector = DETECTOR.with_values({value: "SMTP_PW"})
    for offset in range(120):
        text = f"{'.' * offset}{value}\nPORT=1"
        for form in (encoded(text), base64.encodebytes(text.encode()).decode()):
            (found,) = detector.find(form)
            assert found.end - found.start >= len(value) * 4 // 3


def test_ordinary_values_are_masked_only_where_a_credential_stands():
    detector = DETECTOR.with_values({"postgres": "A", "sunshine": "B", "4821": "C", "": "D"})
    assert not detector.find("postgres is up, in the sunshine, with 4821 rows; PASSWORD=postgres")
    assert "sunshine" not in detector.mask("DB_PASSWORD=sunshine")


def test_adding_values_leaves_the_first_detector_as_it_was():
    value = Maker().password()
    assert DETECTOR.with_values({value: "A"}).with_values({}).find(value)
    assert not DETECTOR.find(value)


def test_a_certificate_is_plain_until_a_key_joins_it():
    made = Maker()
    certificate = made.armoured("CERTIFICATE") + "\n"
    assert DETECTOR.holds_only_settings(certificate * 2)
    assert not DETECTOR.holds_only_settings(certificate + made.armoured())
