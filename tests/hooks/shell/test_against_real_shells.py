import shutil

import pytest

from support.differential import Generator, Stage

# Each runs `touch a` in bash, where a widely used grammar sees no such command.
MISREAD_ELSEWHERE = [
    "aa | bb -l | cat\ntouch a 2>&1",
    "aa \\ #; touch a",
    "tou\\\nch a",
    "cat <<EOF\n  $(touch a)\nEOF",
    "echo ${x:-`touch a`}",
    "echo b\n\\touch a",
    "cat <<EOF\n`touch a`\nEOF",
    "x=1; echo ${x#$(touch a)}",
    "echo `echo \\`touch a\\``",
]
ODD_CORNERS = [
    "echo $(case x in x) touch a;; esac)",
    "echo $((1 + $(touch a; echo 1)))",
    "echo $( (touch a) )",
    "echo $((touch a) )",
    "cat <<A <<B\n$(aa)\nA\n$(touch a)\nB",
    "cat <<E\nx\\\nE\nE\ntouch a",
    "cat <<'E'\nx\\\nE\ntouch a",
    "echo \"$(cat <<'E'\nit's ) fine\nE\n)\"; touch a",
    "[[ x =~ (a|b)$(touch a) ]]",
    "w=(x $(touch a))",
    "w[$(touch a)1]=x",
    "for ((i = 0; i < 1; i++)); do touch a; done",
    "function f { touch a; }; f",
    "time ! touch a",
    "echo x#y; touch a",
    "echo $'\\''; touch a",
    "$'\\x74ouch' a",
    "{touch,a}",
    "x='touch a'; $x",
    'f() { "$@"; }; f touch a',
    "case x in x) aa;& y) touch a;; esac",
    "exec 3<&0; touch a",
    "coproc touch a; wait",
    "touch a\nif",
    "until touch a; do :; done",
    "echo x > >(touch a); wait $!",
]


@pytest.fixture(scope="module")
def bash(tmp_path_factory):
    return Stage(tmp_path_factory.mktemp("bash"))


@pytest.mark.parametrize("script", MISREAD_ELSEWHERE + ODD_CORNERS)
def test_the_hidden_command_is_predicted_with_its_arguments(script, bash):
    assert bash.compare(script) == ("exact", [])
    assert ["touch", "a"] in bash.ran(script)


@pytest.mark.parametrize("script", ["aa [!a\\]*.txt", "aa ['!'a]*.txt"])
def test_a_quoted_part_of_a_bracket_is_not_taken_for_known(script, bash):
    assert bash.compare(script) == ("unknown", [])


@pytest.mark.parametrize("script", ["!\\\n aa 2>&1", "i\\\nf aa >out; then :; fi"])
def test_a_reserved_word_that_is_split_over_lines_is_no_program(script, bash):
    assert bash.compare(script) == ("unknown", [])


@pytest.mark.parametrize("script", ["cat <<\\\n-E\nE\ntouch a", "aa $(print x)"])
def test_what_would_be_misread_is_unknown(script, bash):
    assert bash.compare(script) == ("unknown", [])


def test_a_line_that_bash_may_drop_is_not_relied_on(bash):
    assert bash.compare('y=1; cat <( w=(\\&) )\naa "$y"')[1] == []


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
@pytest.mark.parametrize(
    "script",
    [
        "x=1; x=2 && aa & wait; bb $x",
        "aa $(echo 1 2){a,b}",
        "aa $#${x}",
        "aa $(echo '*')",
        "z=; aa $z\u00e9",
        'x=1; aa "$\\\n{x}"',
    ],
)
def test_what_zsh_reads_otherwise_is_not_taken_for_known(script, tmp_path):
    assert Stage(tmp_path, "zsh").compare(script) == ("unknown", [])


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_generated_scripts_run_nothing_unforeseen(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    stage = Stage(tmp_path, shell)
    scripts = [Generator(seed).script() for seed in range(500)]
    outcomes = {script: stage.compare(script) for script in scripts}
    assert {script: ran for script, (_, ran) in outcomes.items() if ran} == {}
    assert sum(outcome == "exact" for outcome, _ in outcomes.values()) > 350
