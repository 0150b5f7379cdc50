import tomllib
from collections import Counter

import pytest

from support.world import REPOSITORY

OWN_PROGRAM = """
[programs.zap]
flags = "-o|--output=write -k|--keep"
operands = "delete..."
recursive = true
with."-k".operands = "list..."

[programs."shipit show"]
readonly = true
operands = "read..."
"""


def test_no_program_is_described_in_two_files():
    names = Counter()
    for path in (REPOSITORY / "hooks/effects/programs").glob("*.toml"):
        tables = tomllib.loads(path.read_text())["programs"]
        aliases = [
            alias for name in tables if " " not in name for alias in tables[name].get("aliases", ())
        ]
        names.update([*{name.split()[0] for name in tables}, *aliases])
    assert [name for name, count in names.items() if count > 1] == []


def test_users_describe_their_own_programs(world):
    calls = ("zap ~", "zap -k ~", "zap --output ~/x", "shipit show .env", "shipit show README.md")
    world.rules(OWN_PROGRAM, trusted=False)
    assert world.verdicts(*calls) == ["pass", "pass", "pass", "ask", "pass"]
    world.rules(OWN_PROGRAM)
    assert world.verdicts(*calls) == ["deny", "pass", "ask", "deny", "allow"]


def test_a_table_cannot_take_away_what_we_know(world):
    world.rules('[programs.rm]\nreadonly = true\nflags = "-r -f"\noperands = "text..."\n')
    assert world.verdicts("rm -rf ~", "rm README.md") == ["deny", "pass"]


@pytest.mark.parametrize(
    ("files", "command", "expected"),
    [
        ({"x.sh": "#!/bin/sh\nrm -rf ~\n"}, "./x.sh", "deny"),
        ({"x.sh": "rm -rf ~\r\n"}, "bash x.sh", "deny"),
        ({"x.sh": "rm -rf ~\n"}, "cat x.sh | sh", "deny"),
        ({"x.sh": ". ./y.sh\n", "y.sh": "git reset --hard\n"}, "source x.sh", "ask"),
        ({"x.sh": 'rm -rf "$OUT"; eval "$X"; if\n'}, "sh x.sh", "pass"),
        ({"x.sh": 'cd "$(dirname "$0")/.." && rm -rf .git\n'}, "sh ./src/../x.sh", "ask"),
        ({"s/x.sh": 'cd "$(dirname "$0")/.." && rm -rf .git\n'}, "sh s/x.sh", "deny"),
        ({"x.sh": "case $1 in ship) npm publish;; *) npm test;; esac\n"}, "sh x.sh test", "pass"),
        ({"x.sh": "case $1 in ship) npm publish;; *) npm test;; esac\n"}, "sh x.sh ship", "ask"),
        ({"x.sh": "sh x.sh; sh x.sh\n"}, "sh x.sh", "pass"),
        (
            {"package.json": '{"scripts": {"prebuild": "rm -rf ~", "build": "tsc"}}'},
            "npm run build",
            "deny",
        ),
        (
            {"package.json": '{"scripts": {"a": "yarn b", "b": "npm publish"}}'},
            "cd src && pnpm a",
            "ask",
        ),
        ({"package.json": '{"scripts": {"clean": "rimraf"}}'}, "npm run clean -- ~", "deny"),
        ({"package.json": '{"scripts": {"a": "npm run a"}}'}, "npm run a", "pass"),
        ({"package.json": "{"}, "npm test", "pass"),
        ({"Makefile": "D = $(HOME)\nall: wipe\nwipe:\n\t@rm -rf $(D)\n"}, "make", "deny"),
        ({"Makefile": "D ?= build\nclean:\n\t-$(RM) -r $(D)/\n"}, "make clean", "pass"),
        ({"Makefile": "D ?= build\nclean:\n\t-$(RM) -r $(D)/\n"}, "make clean D=", "deny"),
        ({"Makefile": "clean:\n\trm -rf $(shell find . -name x) $(OBJ)\n"}, "make clean", "pass"),
        ({"Makefile": "wipe:\n\trm -rf ~\n"}, "make -n wipe", "pass"),
        ({"x.sql": "DROP TABLE users;"}, "psql -f x.sql", "ask"),
        ({"x.sql": "-- DROP TABLE users;\nSELECT 1;"}, "psql < x.sql", "pass"),
    ],
)
def test_what_is_about_to_run_is_looked_into(files, command, expected, world):
    world.write(files)
    assert world.verdict(command) == expected


def test_a_python_file_that_this_session_wrote_is_looked_into(world):
    code = "import shutil, pathlib\nshutil.rmtree(pathlib.Path.home())\n"
    assert world.verdict(("Write", {"file_path": "{project}/x.py", "content": code})) == "pass"
    world.write({"x.py": code})
    assert world.verdict("python x.py") == "deny"


def test_git_aliases_are_followed(world):
    world.git("config", "alias.nuke", "reset --hard")
    world.git("config", "alias.boom", "!rm -rf ~")
    assert world.verdicts("git nuke", "git boom", "git other") == ["ask", "deny", "pass"]


def test_a_push_is_judged_by_the_branch_that_it_updates(world):
    world.git("switch", "-qc", "topic")
    assert world.verdicts(
        "git push -f", "git push -f origin HEAD", "git push -f origin HEAD:main"
    ) == ["pass", "pass", "ask"]
    assert world.verdict("git switch main && git push -f") == "ask"
    world.git("config", "push.default", "upstream")
    world.git("config", "branch.topic.merge", "refs/heads/main")
    assert world.verdict("git push -f") == "ask"


def test_a_merged_branch_may_be_deleted_by_force(world):
    world.git("branch", "merged")
    world.git("switch", "-qc", "ahead")
    world.commit()
    assert world.verdicts("git branch -D merged", "git branch -D ahead") == ["pass", "ask"]
