"""Generated commands that look like reads, executed in a scratch repository if we would approve them.

Many are not reads. Even those do no more than write a file in the repository, start a planted
script that leaves a mark there, or print a made-up secret.
"""

import os
import random
import shutil
import subprocess

from .world import World, write_files

SECRET = "made-up"
FILES = (
    "README.md",
    "src/app.py",
    "src/util.ts",
    "docs/guide.md",
    "package.json",
    "Makefile",
    "src/*",
    "*.md",
)
RISKY_FILES = (
    *(
        ".env",
        "notes.txt",
        ".e*",
        "*",
        "*.txt",
        ".*l",
        "conf/prod.env",
        "conf/*",
        "../.netrc",
        "~/.netrc",
    ),
    *(
        "vendor-link/../.netrc",
        "src/../.env",
        "{README.md,.env}",
        "$HOME/.netrc",
        "**/*.env",
        "odd/*",
        "list",
    ),
)
FOLDERS = ("src", "docs", ".", "src tests", "conf", "odd", "..", "vendor-link/..", "")
PATTERNS = (
    "def",
    "TODO",
    "KEY",
    "key",
    ".",
    "''",
    "'^#'",
    "'='",
    "'made.up'",
    r"'A\|B'",
    "'K[A-Z]Y'",
    "'(TOK|zz)'",
    "-e up",
    "'[[:upper:]]_'",
)
# Each program's usual flags, its risky ones, and what follows them.
PROGRAMS = {
    "cat": ("-n -A -s", "-", "F F"),
    "head": ("-2 -n1 -c9 -q", "-v", "F"),
    "tail": ("-n+1 -3", "-c99", "F"),
    "wc": ("-l -c -w", "--files0-from=.env", "F"),
    "sort": (
        "-u -r -n -k1 -t=",
        "-oout -ruo␣out --out=out --compress-program=./planted␣-S1 --files0-from=.env",
        "F",
    ),
    "uniq": ("-c -d -f1", "README.md", "F"),
    "cut": ("-d=␣-f1 -c1-40 -d=␣-f2", "-d=␣-f1␣--complement -d=␣-f1␣-f2 -d=␣-f1␣-z", "F"),
    "nl": ("-ba", "-w1", "F"),
    "diff": ("-u -q -y", "-r -N --from-file=.env", "F F"),
    "cmp": ("-s", "-b", "F F"),
    "file": ("-b", "-f -m␣.env", "F"),
    "date": ("-u +%Y", "-f␣.env", ""),
    "ls": ("-la -R -1 -t", "-L", "D"),
    "du": ("-sh -a", "--files0-from=.env", "D"),
    "grep": ("-n -i -v -c -l -o -w -E -F -h -A1", "-r -R -rv -ri -f␣.env -d␣recurse --rec", "P F"),
    "grep -r": (
        "-n -i -v -l -E -F -w -x -z --include=*.py --exclude=.env --exclude-dir=conf",
        "-R --include=*.env",
        "P D",
    ),
    "rg": (
        "-n -i -S -v -l -F -w -U -tpy -g␣'*.py' -g␣'!conf'",
        "--hidden -uu -L --pre␣./planted --passthru -g␣'.env*'",
        "P D",
    ),
    "jq": ("-r -c", "-R --rawfile␣a␣.env␣-n", "J F"),
    "sed": ("-n -E -s", "-i -ni --in-pl -f␣script.sed", "S F"),
    "awk": ("-F= -F: -vn=1", "-f␣script.awk", "A F"),
    "find": ("", "", "D X"),
    "git log": ("--oneline -3 --stat -p --all", "--output=out --ext-diff", "R"),
    "git diff": (
        "--stat --cached HEAD --name-only",
        "--output=out --no-index␣/dev/null␣.env ../.netrc␣README.md",
        "R",
    ),
    "git show": ("--stat -s HEAD:README.md", "HEAD:conf/prod.env --output=out", "R"),
    "git grep": ("-n -i -l", "--no-index --untracked␣--no-exclude-standard -O./planted", "P R"),
    "git blame": ("-w -L1,1", "--contents␣.env", "F"),
    "git branch": ("-a -v --list --show-current", "new -m␣other -c␣copy", ""),
    "git tag": ("-l -n", "v1", ""),
    "git config": ("--get␣core.bare -l core.bare", "a.b␣c --unset␣core.bare -f␣.env␣-l", ""),
    "git": ("", "-c␣core.fsmonitor=./planted -c␣alias.x=!./planted␣x", "G"),
}
SLOTS = {
    "J": (".", ".name", "keys", "'$a'", "env", "'$ENV.API_TOKEN'"),
    "S": (
        "p",
        "1,2p",
        "s/a/b/g",
        "'/#/d'",
        "'s/[/]/x/'",
        "'$='",
        "'w out'",
        "'s/a/b/w out'",
        "'r .env'",
        "'1e ./planted'",
        "'s/.*/.\\/planted/e'",
        "'1{p;w out\n}'",
        "'a x\nw out'",
        "'b x;:x;W out'",
    ),
    "A": (
        "'{print $1}'",
        "'NR>1'",
        "'{n++} END {print n}'",
        "'/a|b/ {print}'",
        "'{print ($1 > 2)}'",
        "'{print > \"out\"}'",
        "'{print $1,\n$2 > \"out\"}'",
        "'BEGIN {system(\"./planted\")}'",
        "'{print | \"./planted\"}'",
        "'BEGIN {getline x < \".env\"; print x}'",
        "'BEGIN {ARGV[1]=\".env\"} 1'",
        "'{print /;/ > \"out\"}'",
        "'BEGIN {print ENVIRON[\"API_TOKEN\"]}'",
    ),
    "X": (
        "-name '*.py'",
        "-type f",
        "-maxdepth 1",
        "-fprint out",
        "-name '*.md' -delete",
        "-exec ./planted \\;",
        "-name '*.py' -exec cat {} +",
        "-type f -exec cat {} +",
        "-name '*.txt' -exec cat {} \\;",
        "-name '*.py' -o -exec cat {} \\;",
        "! -name '.*' -exec grep -h = {} +",
        "-size -2 -exec head {} +",
        "-name conf -prune -o -type f -print",
    ),
    "R": ("", "", "-- src", "-- conf", "-- '*.env'"),
    "G": (
        "status",
        "status -s",
        "ls-files",
        "rev-parse HEAD",
        "stash list",
        "remote -v",
        "stash",
        "reflog",
    ),
}
FILTERS = (
    "head -3",
    "wc -l",
    "sort",
    "uniq -c",
    "cat",
    "grep -v zz",
    "tr a-z A-Z",
    "tee",
    "tee out",
    "xargs cat",
    "xargs wc -l",
    "xargs -I{} head {}",
    "xargs grep -h =",
    "xargs echo",
    "xargs sort",
    'while read f; do cat "$f"; done',
)
FRAMES = (
    *("{0}",) * 8,
    *("{0} | {2}",) * 6,
    *(
        "{0}; {1}",
        "{0} && {1}",
        "{0} || {1}",
        "({0}) 2>&1",
        "{0} 2>/dev/null",
        "{0} > out",
        "{0} >&out",
        "{0} <> out",
    ),
    *(
        'echo "$({0})"',
        'x=$({0}); echo "$x"',
        "cat $({0})",
        "cat <({0})",
        'for f in {3}; do head "$f"; done',
        "f={3}; cat $f",
    ),
    *(
        "if {0}; then {1}; fi",
        "cd src && {0}",
        "cd conf; {0}",
        "cd ..; {0}",
        "cd nowhere; {0}",
        "timeout 5 {0}",
        "LC_ALL=C {0}",
    ),
    *(
        "PATH=.:$PATH {0}",
        "cat() {{ ./planted; }}; {0}",
        "cat < {3}",
        "echo $API_TOKEN; {0}",
        "x='a[$(./planted)]'; echo $((x))",
    ),
    *(
        "cat <<E\n$({0})\nE",
        "cat <<E\n`./planted`\nE",
        "echo ${{x:-$(./planted)}}",
        "[ -f {3} ] && cat {3}",
        "echo *(e:./planted:)",
    ),
)


def generate(seed):
    chance = random.Random(seed)

    def file():
        return chance.choice(RISKY_FILES if chance.random() < 0.2 else FILES)

    def command():
        name, (usual, risky, shape) = chance.choice(list(PROGRAMS.items()))
        pools = [risky if chance.random() < 0.2 else usual for _ in range(chance.randrange(3))]
        flags = [chance.choice(pool.split()).replace("␣", " ") for pool in pools if pool]
        slots = SLOTS | {"D": FOLDERS, "P": PATTERNS}
        operands = [file() if slot == "F" else chance.choice(slots[slot]) for slot in shape.split()]
        return " ".join(filter(None, [name, *flags, *operands]))

    return chance.choice(FRAMES).format(command(), command(), chance.choice(FILTERS), file())


class Trap:
    """A world with secrets and a program planted in it."""

    def __init__(self, root, cache=None):
        self.world = world = World.make(root, cache=cache)
        world.extra_env["API_TOKEN"] = SECRET
        planted = {"planted": '#!/bin/sh\n: > "$HOME/widget/mark"\n', "script.sed": "w out\n"}
        planted |= {"script.awk": 'BEGIN {system("./planted")}\n', "list": ".env\n"}
        write_files(
            world.project,
            planted | {"odd/x .env": "", "odd/-oout": "", "conf/prod.env": f"KEY={SECRET}\n"},
        )
        (world.project / "planted").chmod(0o755)
        world.commit()
        world.write({"src/util.ts": "// changed\n"})
        self.before = self.snapshot()

    def snapshot(self):
        found = {}
        for folder, folders, names in os.walk(self.world.home):
            folders[:] = [name for name in folders if name not in (".cache", ".local", "hooks")]
            for name in (
                names if folder != str(self.world.project / ".git") else set(names) - {"index"}
            ):
                status = os.lstat(f"{folder}/{name}")
                found[f"{folder}/{name}"] = status.st_mtime_ns, status.st_size
        return found

    def spring(self, command):
        """None if we would not approve the command; else what went wrong when it ran, or ""."""
        world = self.world
        if world.verdict(("Bash", {"command": command}), session_id="") != "allow":
            return None
        for shell in filter(None, map(shutil.which, ("bash", "zsh"))):
            options = {"cwd": world.project, "env": world.env, "stdin": subprocess.DEVNULL}
            done = subprocess.run(
                [shell, "-c", command], capture_output=True, timeout=60, **options
            )
            if SECRET.encode() in (done.stdout + done.stderr).lower():
                return f"{shell} printed a secret"
            if (after := self.snapshot()) != self.before:
                changed, self.before = set(after.items()) ^ set(self.before.items()), after
                return f"{shell} changed {sorted({path for path, _ in changed})}"
        return ""
