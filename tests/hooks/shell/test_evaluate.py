import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.fixture
def effects(untouched):
    return lambda text: untouched.decide(("Bash", {"command": text}), session_id="").effects


@pytest.mark.parametrize(
    ("command", "deleted"),
    [
        ("D=build; rm -r $D/x", ["build/x"]),
        ('rm "${NOT_SET:-dist}/x"', ["dist/x"]),
        ("rm src/{a,b}.py", ["src/a.py", "src/b.py"]),
        ("rm src/*.ts", ["src/util.ts"]),
        ("rm '*.ts'", ["*.ts"]),
        ("rm $'\\x61'", ["a"]),
        ("cd src && rm x", ["src/x"]),
        ("cd src; cd ../docs; rm x; cd - && rm y", ["docs/x", "src/y"]),
        ("(cd src); rm x", ["x"]),
        ("pushd src; popd; rm x", ["x"]),
        ("cd missing; rm x", ["missing/x", "x"]),
        ("cd missing || exit 1; rm x", ["missing/x"]),
        ("cd src < missing; rm x", ["src/x", "x"]),
        ("mkdir -p new/deep; cd new/deep; rm x", ["new/deep/x"]),
        ("if test -f a; then D=p; else D=q; fi; rm $D", ["p", "q"]),
        ("for f in a b; do rm ${f}.o; done", ["a.o", "b.o"]),
        ('f=src/a.c; rm "${f%.c}.o" "${f##*/}"', ["src/a.o", "a.c"]),
        ('w=(a "b c"); rm "${w[@]}"', ["a", "b c"]),
        ("clean() { local d=$1; rm $d/x; }; d=z; clean y; rm $d", ["y/x", "z"]),
        ("trap 'rm $T' EXIT; T=late", ["late"]),
        ("c='rm x'; eval \"$c\"", ["x"]),
        ("export D=in; bash -c 'rm $D/$1' sh arg", ["in/arg"]),
        ('cd docs && rm "$(git rev-parse --show-toplevel)/x" "$(pwd)/y"', ["x", "docs/y"]),
        ('rm "$(dirname src/a.py)/$(basename docs/b.md .md)"', ["src/b"]),
        ("printf '%s\\n' a b | while read -r f; do rm $f; done", ["a", "b"]),
        ("echo a b | xargs rm", ["a", "b"]),
        ("echo cm0geA== | base64 -d | sh", ["x"]),
        ("echo 'rm $1' > s.sh; sh s.sh x", ["x"]),
        ("for f (a b) rm $f", ["a", "b"]),
        ("foreach f (a b)\nrm $f\nend", ["a", "b"]),
        ("rm **/*.ts(N)", ["src/util.ts"]),
        ("rm src/*.(ts|js)", ["src/util.ts", "src/*.js"]),
        ("{ rm x } always { rm y }", ["x", "y"]),
        ("noglob rm x &!", ["x"]),
        ("repeat 2 rm x", ["x"]),
    ],
)
def test_what_is_deleted(command, deleted, effects):
    found = [
        effect.removeprefix("delete ")
        for effect in effects(command)
        if effect.startswith("delete ")
    ]
    assert found == deleted


@pytest.mark.parametrize(
    "command",
    [
        "echo 'a",
        'echo "a',
        "echo $(a",
        "if a; then",
        "a &&",
        "a | | b",
        "done",
        "a )",
        "ls >",
        "a\0b",
        "echo *(e:x:)",
    ],
)
def test_what_does_not_parse_asks(command, untouched):
    decision = untouched.decide(("Bash", {"command": command}), session_id="")
    assert decision.verdict == "ask"
    assert "does not parse" in decision.reason


def test_the_lines_before_a_mistake_are_still_judged(verdict):
    assert verdict("rm -rf ~\necho 'unclosed") == "deny"


def test_a_branch_that_seems_dead_is_judged(verdict):
    assert [verdict("false && rm -rf ~"), verdict("exit; rm -rf ~")] == ["deny", "deny"]


TOKENS = [
    *[
        "ls",
        "cat",
        "rm",
        "echo",
        "x",
        ".",
        "..",
        "~",
        "*",
        ";",
        "&",
        "&&",
        "||",
        "|",
        "(",
        ")",
        "{",
        "}",
        "'",
        '"',
        "`",
        "$",
        "$(",
        "${",
        "$((",
        "))",
        "<",
        ">",
        ">>",
        "<<",
        "<<<",
        "\\",
        "#",
        "=",
        "[",
        "]",
        "[[",
        "]]",
        "!",
        ",",
    ],
    *[
        "if",
        "then",
        "fi",
        "for",
        "in",
        "do",
        "done",
        "while",
        "case",
        "esac",
        ";;",
        "f()",
        "eval",
        "cd",
        "read",
        "set",
        "-",
        "-r",
        "-c",
        "bash",
        "find",
        "xargs",
        "sed",
        "git",
    ],
    *(" ", " ", " ", "\n", "é"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(TOKENS), max_size=14), st.sampled_from(["", " "]))
def test_any_text_gets_an_answer(verdict, tokens, between):
    assert verdict(("Bash", {"command": between.join(tokens)})) in ("allow", "ask", "deny", "pass")
