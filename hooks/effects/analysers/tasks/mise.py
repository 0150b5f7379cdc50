"""mise: the tasks in its TOML files, and the scripts in its task folders."""

from __future__ import annotations

import os

from .....rules.patterns import stars_match
from .....rules.record import Record
from ...code import source_text
from .documents import folders_up, items, load, parse_toml, table, text_of, texts
from .runner import Runner, quoted, split_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...invocation import Invocation
    from .documents import Table

# Later ones win.
_FILES = """.config/mise/config.toml .config/mise.toml .mise/config.toml mise/config.toml mise.toml
.mise.toml mise.local.toml .mise.local.toml""".split()
_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"]
_COMMANDS = frozenset(
    """activate tool-alias backends b bin-paths cache completion config cfg deactivate doctor dr en
    env e fmt generate gen github implode edit install i install-into latest link ln lock ls list
    ls-remote mcp outdated plugins p prepare prep prune registry reshim search self-update set
    settings shell sh shell-alias sync test-tool tool tool-stub trust uninstall unset unuse rm
    remove upgrade up use u version v where which help""".split()
)
_ARGUMENT = r"""(?m)^\s*arg\s+["'][<\[]([\w-]+)"""
_DEEPEST = 4  # of folders of scripts


class _Task(Record):
    body: Table
    root: str
    script: str = ""  # its path, if the task is a file


def follow(run: Invocation) -> None:
    command, words = run.command, run.command.passed_on
    is_own_command = not command.subcommands and (not words or words[0] in _COMMANDS)
    if is_own_command or command.subcommands == ["tasks"] or command.has("--help"):
        return
    mise = _Mise(run)
    for folder in reversed(folders_up(run)):
        mise.read(folder)
    calls: list[list[str]] = [[]]
    for word in words or ["default"]:
        if word == ":::":
            calls.append([])
        elif word != "--":
            calls[-1].append(word)
    command.tasks = tuple(call[0] for call in calls if call)
    for call in calls:
        mise.call(call)


class _Mise(Runner):
    def __init__(self, run: Invocation) -> None:
        super().__init__(run)
        self.tasks: dict[str, _Task] = {}
        self.vars: Table = {}
        self.env: Table = {}

    def read(self, root: str) -> None:
        names = [*_FILES, *(f"mise.{env}.toml" for env in self.run.command.flags.get("--env", ()))]
        loaded = (load(self.run, f"{root.rstrip('/')}/{name}") for name in names)
        documents = [document for document in loaded if document]
        includes = [
            one for doc in documents for one in texts(table(doc, "task_config").get("includes"))
        ]
        for path in (os.path.join(root, name) for name in includes or _FOLDERS):
            if path.endswith(".toml"):
                self._add(load(self.run, path), root)
            elif self.run.disk.is_folder(path):
                self._add_scripts(path, "", root)
        for document in documents:
            self._add(table(document, "tasks"), root)
            self.vars |= table(document, "vars")
            self.env |= table(document, "env")

    def _add(self, tasks: Table, root: str) -> None:
        for name, value in tasks.items():
            body = table(value) or {"run": value}
            is_script = name in self.tasks and "run" not in body
            task = _Task(body, root, self.tasks[name].script if is_script else "")
            self.tasks |= dict.fromkeys((name, *texts(body.get("alias"))), task)

    def _add_scripts(self, folder: str, prefix: str, root: str) -> None:
        disk = self.run.disk
        for name in disk.names(folder) if prefix.count(":") < _DEEPEST else ():
            path = f"{folder}/{name}"
            if disk.is_folder(path):
                self._add_scripts(path, f"{prefix}{name}:", root)
                continue
            for spelling in (name, os.path.splitext(name)[0]):
                self.tasks[(prefix + spelling).removesuffix(":_default")] = _Task({}, root, path)

    def call(self, words: list[str]) -> None:
        pattern, *args = words or [""]
        names = [name for name in self.tasks if stars_match(pattern, name)]
        if not names:
            self.not_found(pattern)
        for name in names:
            self._start(name, self.tasks[name], args)

    def _start(self, name: str, task: _Task, args: list[str]) -> None:
        self.once(f"{task.root} {name}", args, lambda: self._run(task, args))

    def _run(self, task: _Task, args: list[str]) -> None:
        path = task.script or text_of(task.body.get("file"))
        script = source_text(self.run.recorder, os.path.join(task.root, path)) if path else ""
        body = _header(self.run, script or "") | task.body
        names = self._names(task, body, args)
        for key in () if self.run.command.has("--skip-deps") else ("depends", "depends_post"):
            for need in items(body.get(key)):
                self._call_entry(need, names)
        self.move_to(task.root, self._filled(body.get("dir"), names, []))
        self._set_variables(body, names)
        if script is None:
            self.not_found(path)
        elif script:
            self.script(script, args)
        steps = items(body.get("run"))
        for at, step in enumerate(steps, 1):
            if not isinstance(step, str):
                self._call_entry(step, names)
                continue
            text, left = text_of(step).lstrip(), list(args)
            filled = self._filled(text, names, left)
            if text.startswith("#!") or "shell" in body:
                self.script(filled, args, text_of(body.get("shell")))
            else:
                takes_them = at == len(steps) and left == args and "usage" not in body
                self.appending(filled, args if takes_them else [])

    def _names(self, task: _Task, body: Table, args: list[str]) -> dict[str, str]:
        """What a template may name."""
        names = {"config_root": task.root, "cwd": self.start_folder}
        usage = text_of(body.get("usage"))
        declared = self.run.context.regexes.findall(_ARGUMENT, usage) if usage else []
        if not any(arg.startswith("-") for arg in args):
            names |= {f"usage.{name}": arg for name, arg in zip(declared, args, strict=False)}
        for kind, outer in (("vars", self.vars), ("env", self.env)):
            for name, value in (outer | table(body, kind)).items():
                if isinstance(value, dict | list):  # such as `_.file`, which loads more
                    self.sees_all_variables = False
                else:
                    names[f"{kind}.{name}"] = self._filled(value, names, [])
        return names

    def _set_variables(self, body: Table, names: dict[str, str]) -> None:
        self.sees_all_variables &= "usage" not in body
        self.provide("MISE_PROJECT_ROOT", names["config_root"])
        self.provide("MISE_CONFIG_ROOT", names["config_root"])
        self.provide("MISE_ORIGINAL_CWD", self.start_folder)
        for key, value in names.items():
            kind, _, name = key.partition(".")
            if kind == "env":
                self.export(name, value)
            elif kind == "usage":
                self.provide(f"usage_{name.replace('-', '_')}", value)

    def _call_entry(self, entry: object, names: dict[str, str]) -> None:
        """A dependency or a step: "name args", ["name", "arg"], {task, args} or {tasks}."""
        fields = table(entry)
        if isinstance(entry, list):
            self.call(texts(entry))
            return
        for call in texts(fields.get("tasks") or fields.get("task") or entry) or [""]:
            self.call([*split_words(self._filled(call, names, [])), *texts(fields.get("args"))])

    def _filled(self, template: object, names: dict[str, str], args: list[str]) -> str:
        """Each `arg()` takes one of `args`."""
        text = text_of(template)
        if "{%" in text:
            self.run.recorder.unseen("a task's template has conditions")
            text = self.run.context.regexes.sub(r"\{%[^%]*%\}", " ", text)
        text, *actions = text.split("{{")
        for one in actions:
            action, _, after = one.partition("}}")
            name = action.strip("- ")
            value = names.get(name)
            if name.startswith("arg(") and args:
                value = quoted([args.pop(0)])
            elif value is None and name.startswith("env."):
                value = self.inherited(name[4:])
            text += (self.unknown(f"{{{{{name}}}}}") if value is None else value) + after
        return self.bounded(text)


def _header(run: Invocation, script: str) -> Table:
    """The settings in a script's #MISE comments, and its #USAGE."""
    settings: Table = {}
    usage = []
    for line in script.split("\n"):
        word, _, rest = line[1:].strip().partition(" ") if line[:1] == "#" else ("", "", "")
        if word.strip("[]") == "USAGE":
            usage.append(rest)
        elif word.strip("[]").upper() == "MISE":
            try:
                settings |= table(parse_toml(run, rest, rest))
            except (ValueError, RecursionError):
                settings["depends"] = [rest]  # which is not found, and so leaves a doubt
    return settings | {"usage": "\n".join(usage)} if usage else settings
