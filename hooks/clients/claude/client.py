"""Claude Code, as the Client protocol asks. What few calls need is imported when they do."""

from __future__ import annotations

import os

from ....rules.files import list_folder
from ....rules.model import PROJECT, SYSTEM, USER
from ....rules.record import from_table, unpack
from ....rules.tables import Tool
from ..client import SettingsFile
from ..fields import Fields
from . import payload
from .tools import request_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ....rules.cache import Cache
    from ....rules.rule_file import RuleFile
    from ....rules.sources import Source
    from ....rules.vocabulary import Vocabulary
    from ..actions import Request
    from ..call import Call, Json, Mode
    from ..client import Reply, TokenLog

MANAGED_SETTINGS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
SETTINGS_NAMES = ("settings.json", "settings.local.json")
_TABLE = f"{os.path.dirname(__file__)}/tools.toml"


class Claude:
    name = "claude"
    title = "Claude Code"
    start_variable = "CLAUDE_PROJECT_DIR"

    def __init__(self, env: Mapping[str, str], home: str, cache: Cache) -> None:
        self.env, self.home, self.cache = env, home, cache

    def read_call(self, sent: Json, /) -> Call:
        return payload.read_call(sent)

    def mode(self, name: str) -> Mode:
        return payload.mode_named(name)

    def mode_in(self, start: bytes) -> Mode:
        risky = [name for name, mode in payload.MODES.items() if mode.loses_asks]
        return self.mode(next((name for name in risky if f'"{name}"'.encode() in start), ""))

    def has_run(self, start: bytes) -> bool:
        event = start.partition(b'"hook_event_name"')[2].lstrip(b': "')
        return event.startswith(b"PostToolUse")

    def start_folder(self, call: Call) -> str:
        return self.env.get(self.start_variable) or call.cwd

    def added_folders(self) -> list[str]:
        if self.start_variable not in self.env:
            return []
        from .launch import added_folders

        return added_folders(self.env)

    def tool(self, name: str, declared: Mapping[str, bytes]) -> Tool | None:
        own = self.cache.table(_TABLE)["tools"]
        if name in own:
            return from_table(Tool, own[name])
        return unpack(Tool, declared[name]) if name in declared else None

    def tool_names(self) -> tuple[str, ...]:
        return tuple(self.cache.table(_TABLE)["tools"])

    def request(self, call: Call, cwd: str, declared: Mapping[str, bytes]) -> Request:
        return request_of(Fields(call, cwd, self.home), self.tool(call.tool, declared))

    def telling_fields(self) -> list[str]:
        return list(self.cache.table(_TABLE)["telling"])

    def answer(self, reply: Reply) -> dict[str, object]:
        return payload.answer(reply)

    def answer_after(self, output: object, notices: Sequence[str]) -> dict[str, object]:
        return payload.answer_after(output, notices)

    def refuse_prompt(self, reason: str) -> dict[str, object]:
        return payload.refuse_prompt(reason)

    def shows_output(self, tool: str) -> bool:
        table = self.cache.table(_TABLE)
        return tool in table["showing"] or tool not in table["tools"]

    def vocabulary(self) -> Vocabulary:
        from ....rules.vocabulary import Vocabulary
        from .rule_strings import RuleStrings

        strings = RuleStrings(self.cache.table(_TABLE)["tools"])
        return Vocabulary(self.tool_names(), tuple(payload.MODES), strings.selectors)

    def settings_files(self, root: str, start: str) -> list[SettingsFile]:
        found = [file for folder in MANAGED_SETTINGS for file in _managed_files(folder)]
        own = f"{self.config_folder()}/settings.json"
        found.append(SettingsFile(USER, own, self.config_folder()))
        for folder in dict.fromkeys((root, start)):
            paths = [os.path.join(folder, ".claude", name) for name in SETTINGS_NAMES]
            found += [SettingsFile(PROJECT, path, folder) for path in paths if path != own]
        return found

    def read_settings(self, source: Source) -> RuleFile:
        from .permissions import load_settings
        from .rule_strings import RuleStrings

        return load_settings(source, RuleStrings(self.cache.table(_TABLE)["tools"], source.origin))

    def config_folder(self) -> str:
        return self._claude_folder()

    def _claude_folder(self) -> str:
        return self.env.get("CLAUDE_CONFIG_DIR") or os.path.join(self.home, ".claude")

    def is_notebook(self, name: str) -> bool:
        first, *rest = name.split("/")
        is_memory = first == "projects" and rest[1:2] == ["memory"]
        return is_memory or first in ("plans", "todos", "agent-memory", "CLAUDE.md")

    def is_protected(self, path: str) -> bool:
        names = path.rpartition("/.claude/worktrees/")[2].lower().split("/")
        return not {*names}.isdisjoint(self.cache.table(_TABLE)["protected"])

    def hook_folders(self) -> list[str]:
        from ..hook_places import fixed_places

        return [*MANAGED_SETTINGS, *fixed_places(self.env, self.home)]

    def hook_files(self, folders: list[str]) -> list[str]:
        from ..hook_places import settings_files

        places = [f"{folder}/.claude" for folder in (self.home, *folders)]
        places.append(os.path.abspath(self._claude_folder()))
        own = [f"{place}/{name}" for place in places for name in SETTINGS_NAMES]
        return own + settings_files(self.env, self.home, folders)

    def is_settings_file(self, path: str) -> bool:
        return path.lower().endswith(tuple(f"/.claude/{name}" for name in SETTINGS_NAMES))

    def changes_hooks(self, before: str, after: str) -> bool:
        from .settings_shape import changes_hooks

        return changes_hooks(before, after)

    def keeps_hook(self, path: str, before: str, after: str) -> bool:
        from ..hook_places import is_of_other_client, keeps_other_hooks
        from .settings_shape import keeps_hook

        is_claudes = not is_of_other_client(path)
        return keeps_hook(before, after, is_claudes) and keeps_other_hooks(before, after)

    def token_log(self) -> TokenLog:
        from . import tokens

        return tokens


def _managed_files(folder: str) -> list[SettingsFile]:
    if not os.path.isdir(folder):
        return []
    extra = [f"managed-settings.d/{name}" for name in list_folder(f"{folder}/managed-settings.d")]
    names = [name for name in ("managed-settings.json", *extra) if name.endswith(".json")]
    return [SettingsFile(SYSTEM, f"{folder}/{name}", folder) for name in names]
