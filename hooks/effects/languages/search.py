"""grep, ripgrep and their like."""

from __future__ import annotations

import os

from ...shell.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..invocation import Invocation
    from ..model import Selection
    from ..searching import Search

_NAMES_ONLY = (
    "^[^=]*",
    "^[^=]+",
    "^[^=]\\+",
    "^[A-Z_]",
    "^[A-Z0-9_]",
    "^[A-Z_0-9]",
    "^[A-Za-z_]",
    "^[A-Za-z0-9_]",
    "^\\w",
)
_SECRET_WORDS = "KEY SECRET TOKEN PASSWORD PASS AUTH CREDENTIALS API_KEY AWS_SECRET_ACCESS_KEY"
_USUAL_SECRETS = "ANTHROPIC_API_KEY OPENAI_API_KEY GITHUB_TOKEN GH_TOKEN NPM_TOKEN STRIPE_SECRET_KEY DATABASE_URL DB_PASSWORD"
_CHANGE_LINES = (
    "--only-matching",
    "--line-number",
    "--byte-offset",
    "--with-filename",
    "--replace",
)


def analyse(run: Invocation) -> None:
    command = run.command
    paths = command.values("read")
    piped = run.streams.inputs[0].text
    if paths == ["."] and "." not in command.own and piped and command.name != "grep":
        paths = []  # ripgrep searches its input if it has any
    if command.has("--files"):
        _list_files(run, paths)
        return
    plain = (
        paths
        and not run.within
        and is_known("".join(paths))
        and not command.has("--files-with-matches", "--only-matching")
    )
    if plain or (not paths and not run.holes.inside(piped)):
        run.apply_roles()
        return
    search = make_search(run)
    within = search.selection().but(
        descends=bool(run.within), follows="all" if command.has("--follow") else ""
    )
    texts = [run.read(path, within if run.within or not is_known(path) else None) for path in paths]
    text = "".join(texts) if paths else run.stdin()
    command.arguments = [(role, value) for role, value in command.arguments if role != "read"]
    run.apply_roles(_output(run, search, paths, text))


def make_search(run: Invocation) -> Search:
    from ..searching import Search

    command = run.command
    grep = command.name in ("grep", "git")
    patterns = [] if command.has("--file") else command.flags.get("--regexp") or command.own[:1]
    spelling = command.argv[0].rpartition("/")[2]
    syntax = "basic" if grep else "perl"
    syntax = {"egrep": "extended", "fgrep": "fixed"}.get(spelling, syntax)
    chosen = [
        name
        for name in ("extended-regexp", "perl-regexp", "fixed-strings")
        if command.has(f"--{name}")
    ]
    search = Search(
        run.script,
        patterns if len(chosen) < 2 else [],
        chosen[0].partition("-")[0] if chosen else syntax,
    )
    search.inverted = command.has("--invert-match")
    search.ignore_case = not search.inverted and (
        command.has("--smart-case") or command.name == "ag"
    )
    search.ignore_case |= command.has("--ignore-case")
    search.whole_words, search.whole_lines = (
        command.has("--word-regexp"),
        command.has("--line-regexp"),
    )
    search.everything = command.has("--passthru")
    search.multiline = command.has("--multiline", "--null-data")
    if command.name == "grep":
        search.included, search.excluded = (
            command.flags.get("--include", []),
            command.flags.get("--exclude", []),
        )
        if search.included and search.excluded:  # which wins depends on their order
            search.included, search.excluded, search.typed = [], [], True
        search.excluded_folders = command.flags.get("--exclude-dir", [])
    elif not grep:
        loosened = len(command.flags.get("--unrestricted", ()))
        search.skips_ignored = not (loosened or command.has("--no-ignore", "--no-ignore-vcs"))
        search.skips_hidden = not (
            loosened > 1 or command.has("--hidden") or (loosened and command.name == "ag")
        )
        search.add_globs(command.flags.get("--glob", []) if not command.has("--iglob") else [])
        search.typed = command.has("--type")
    return search


def _list_files(run: Invocation, paths: list[str]) -> None:
    from ..model import READ

    search = make_search(run)
    some = search.selection().but(prints=None, narrow=bool(search.included))
    for path in paths:
        run.touch(READ, path, "list")
    if search.skips_hidden and not search.included:
        accepts = some.takes
        some = some.but(accepts=lambda path: accepts(path) and "/." not in f"/{path}")
    run.print(
        run.holes.new("$(rg --files)", paths=[(p, run.state.absolute(p), some) for p in paths])
    )


def _output(run: Invocation, search: Search, paths: list[str], text: str) -> str | None:
    command, holes = run.command, run.holes
    label = f"$({command.name} ...)"
    if command.has("--files-with-matches"):
        return _matching_files(run, search, paths)
    if run.spec.get("output") in ("summary", "number"):
        return holes.new(label, kind="text" if paths else "number")
    if command.has("--only-matching") and all(
        _is_name_pattern(pattern) for pattern in search.patterns
    ):
        from ..masking import names_only

        return names_only(run, text)
    hole = (
        holes.whole(text)
        if not paths
        and not command.has(*_CHANGE_LINES, "--context", "--after-context", "--before-context")
        else None
    )
    if hole and hole.paths:
        return holes.new(label, paths=[_filtered(search, *entry) for entry in hole.paths])
    if hole and hole.choices:
        return holes.new(
            label, text, choices=tuple(c for c in hole.choices if search.finds(c) is not False)
        )
    sources = [
        s
        for s in holes.sources(text)
        if s.how != "environment" or _may_show_secret(search, s.content)
    ]
    return holes.new(label, "".join(search.patterns), tuple(sources))


def _is_name_pattern(pattern: str) -> bool:
    rest = pattern
    while start := next((one for one in _NAMES_ONLY if rest.startswith(one)), ""):
        rest = "^" + rest[len(start) :].lstrip("*+").removeprefix("\\+")
    return pattern != rest and rest in ("^", "^=")


def _may_show_secret(search: Search, present: str) -> bool:
    names = [f"{name}=" for name in (*_SECRET_WORDS.split(), *_USUAL_SECRETS.split())]
    worded = any(
        word in pattern.upper() for pattern in search.patterns for word in _SECRET_WORDS.split()
    )
    return (worded and not search.inverted) or search.finds(
        "\n".join([present or names[0], *names])
    ) is not False


def _filtered(search: Search, spelt: str, root: str, some: Selection) -> tuple[str, str, Selection]:
    def accepts(path: str) -> bool:
        return (
            some.takes(path)
            and search.finds(os.path.join(spelt, path) if path else spelt) is not False
        )

    return spelt, root, some.but(accepts=accepts, narrow=some.narrow or not search.inverted)


def _matching_files(run: Invocation, search: Search, paths: list[str]) -> str:
    label, whole = f"$({run.command.name} -l ...)", search.selection()
    if not run.within and is_known("".join(paths)):
        return run.holes.new(label, choices=tuple(paths))
    found = []
    for path in paths:
        hole = run.holes.whole(path)
        for spelt, root, some in (
            hole.paths if hole and hole.paths else [(path, run.state.absolute(path), whole)]
        ):
            found.append(
                (
                    spelt,
                    root,
                    some.but(accepts=_holding(whole, some, root), prints=None, narrow=True),
                )
            )
    return run.holes.new(label, paths=found)


def _holding(whole: Selection, some: Selection, root: str) -> Callable[[str], bool]:
    def accepts(path: str) -> bool:
        file = f"{root}/{path}"
        return (
            some.takes(path)
            and (some is not whole or not os.path.islink(file))
            and bool(whole.prints and whole.prints(file) is not False)
        )

    return accepts
