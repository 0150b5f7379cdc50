"""What permhooks needs from an agent client."""

from __future__ import annotations

from ...rules.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Protocol

    from ...rules.model import Layer, Verdict
    from ...rules.rule_file import RuleFile
    from ...rules.sources import Source
    from ...rules.tables import Tool
    from ...rules.vocabulary import Vocabulary
    from .actions import Request
    from .call import Call, Json, Mode


class Reply(Record):
    verdict: Verdict
    reason: str = ""  # for the model
    notices: tuple[str, ...] = ()  # for the user


class SettingsFile(Record):
    layer: Layer
    path: str
    origin: str  # the folder that its paths start from


class Usage(Record):
    """What one message of the model cost. The same message may come again, with a higher count."""

    message: str
    tokens: int
    at: float | None


if TYPE_CHECKING:

    class TokenLog(Protocol):
        """How a client's transcripts record what the model has used."""

        def transcripts(self, main: str) -> Iterator[tuple[str, str]]:
            """A session's files, each with the id of its subagent."""

        def prompt_in(self, line: bytes) -> str | None: ...

        def usage_in(self, line: bytes) -> Usage | None: ...

    class Client(Protocol):
        name: str
        title: str
        start_variable: str  # that tells a hook where the client was started; "" if none does

        def read_call(self, payload: Json, /) -> Call:
            """Raises BadPayload."""

        def mode(self, name: str) -> Mode: ...

        def mode_in(self, start: bytes) -> Mode:
            """As far as it shows in the start of a payload that is too large to read."""

        def has_run(self, start: bytes) -> bool:
            """The same of whether it comes after a call."""

        def start_folder(self, call: Call) -> str:
            """Where the client was started; "" if it does not say."""

        def added_folders(self) -> list[str]:
            """Those that its command line adds to the project."""

        def tool(self, name: str, declared: Mapping[str, bytes]) -> Tool | None:
            """One of its own, or else one that a rule file declares."""

        def request(self, call: Call, cwd: str, declared: Mapping[str, bytes]) -> Request:
            """Raises BadPayload."""

        def telling_fields(self) -> list[str]:
            """The fields of a tool's input that say what it does, and hold no file's content."""

        def answer(self, reply: Reply) -> dict[str, object]:
            """What the hook prints. It is empty if there is nothing to say."""

        def answer_after(self, output: object, notices: Sequence[str]) -> dict[str, object]:
            """The same after a call. `output` takes the place of the tool's, unless it is None."""

        def refuse_prompt(self, reason: str) -> dict[str, object]:
            """The same in the place of the user's answer to a prompt."""

        def shows_output(self, tool: str) -> bool:
            """Whether what the tool returns may hold a file's or a program's text."""

        def vocabulary(self) -> Vocabulary: ...

        def settings_files(self, root: str, start: str) -> list[SettingsFile]:
            """Those that may hold rules of the client's own."""

        def read_settings(self, source: Source) -> RuleFile: ...

        def config_folder(self) -> str: ...

        def is_notebook(self, name: str) -> bool:
            """Whether this path, from `config_folder`, is where the agent keeps plans or notes."""

        def is_protected(self, path: str) -> bool:
            """Whether the client has its own handling for a change to this file."""

        def hook_folders(self) -> list[str]:
            """Places where any change may turn hooks off, in any client that we support."""

        def hook_files(self, folders: list[str]) -> list[str]:
            """Settings files that may, for the user and for any client started in these folders."""

        def is_settings_file(self, path: str) -> bool:
            """By its name alone, wherever it lies."""

        def changes_hooks(self, before: str, after: str) -> bool:
            """Whether such a file, changed so, has other hooks than it had."""

        def keeps_hook(self, path: str, before: str, after: str) -> bool:
            """Whether such a file, changed so, leaves the guard as it was."""

        def token_log(self) -> TokenLog: ...
