"""The one detector that judging, masking and logging share."""

from __future__ import annotations

from . import private_keys, urls
from .assignments import under_names
from .commands import in_commands
from .encodings import percent_decoded
from .found import Found, merged
from .logins import HEADER, in_logins, inner_password
from .masks import holds_mask, masked, without_masks
from .names import is_about_something, is_public, kind_of, label_for, may_carry_login
from .settings import has_no_value, holds_random_text, setting_in
from .shapes import Shapes
from .text import WORD, Text
from .tokens import find_random_words, find_tokens
from .values import clears, is_location
from .words import is_uuid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from .found import Candidate
    from .known import Known

# A mask changes what stands beside the text around it, which can bring another secret to light.
_ROUNDS = 4
_DRAWN = 20  # characters


class Detector:
    def __init__(self, table: dict[str, Any]) -> None:
        self._shapes = Shapes(table)
        self._values: dict[str, str] = {}
        self._known: Known | None = None
        self._last_made: Detector | None = None  # a program asks for the same at each call

    def with_values(self, values: Mapping[str, str]) -> Detector:
        """One that also finds these values, each with its label, wherever they turn up."""
        from .known import Known

        values, detector = {**self._values, **values}, self._last_made
        if not detector or detector._values != values:
            detector = Detector(self._shapes.table)
            detector._shapes, detector._values = self._shapes, values
            detector._known = Known(values, self._shapes)
            self._last_made = detector
        return detector

    def find(self, text: str) -> list[Found]:
        """The secrets in any text, in order and without overlap."""
        return merged(self._findings(Text(without_masks(text)), wary=False))

    def mask(self, text: str) -> str:
        """With a mask in place of each secret, and as many lines as before."""
        for _ in range(_ROUNDS):
            if not (findings := self.find(text)):
                break
            text = masked(text, findings)
        return text

    def redact(self, text: str) -> str:
        """As `mask`, for the log: weak passwords and long random words are hidden too."""
        view = Text(without_masks(text))
        findings = [*self._findings(view, wary=True), *find_random_words(view, self._shapes)]
        return masked(text, merged(findings))

    def holds_mask(self, text: str) -> bool:
        return holds_mask(text)

    def values_in(self, text: str) -> dict[str, str]:
        """The secret values of a file that is secret by its place, each with its label."""
        values = self._found_values(text, wary=True)
        for line in text.splitlines():
            if setting := setting_in(line):
                values.update(self._values_of_setting(*setting) or self._drawn_value(*setting))
        whole = text.strip()
        if not values and "\n" not in whole and not setting_in(whole):
            return {whole: "secret"} if clears(whole, "random", self._shapes) else {}
        return values

    def holds_only_settings(self, text: str) -> bool:
        """Whether each line of such a file is a placeholder, a comment, a plain setting or part
        of a certificate."""
        if "\0" in text or "\ufffd" in text or self.values_in(text):
            return False
        lines = private_keys.without_public_blocks(text).splitlines()
        return all(map(self._is_plain_line, lines))

    def is_telling(self, name: str) -> bool:
        """Whether a variable of this name is likely to hold a secret, its value being unknown."""
        if name.isupper():
            return bool(kind_of(name, self._shapes)) or may_carry_login(name, self._shapes)
        return False

    def is_secret(self, name: str, value: str) -> bool:
        return bool(self._values_of_setting(name, value))

    def secret_variables(self, env: Mapping[str, str]) -> dict[str, str]:
        return {name: value for name, value in env.items() if self.is_secret(name, value)}

    def values_of(self, env: Mapping[str, str]) -> dict[str, str]:
        """As `values_in`, for variables: of a URL it takes only the password."""
        values: dict[str, str] = {}
        for name, value in env.items():
            values.update(self._values_of_setting(name, value))
        return values

    def _findings(self, text: Text, wary: bool) -> list[Found]:
        """Those with the most exact labels come first."""
        shapes = self._shapes
        findings = list(self._known.find(text)) if self._known else []
        findings += find_tokens(text, shapes)
        findings += private_keys.find_private_keys(text, shapes)
        for finder in (urls.in_urls, in_logins, in_commands, under_names):
            for candidate in finder(text, shapes):
                if self._counts(text.original[candidate.start : candidate.end], candidate, wary):
                    findings.append(Found(candidate.start, candidate.end, candidate.label))
        return findings

    def _counts(self, value: str, candidate: Candidate, wary: bool) -> bool:
        if self._known and value in self._known.in_place and not candidate.loose:
            return True
        bar = candidate.bar
        if wary:
            bar = "chosen" if candidate.loose else "any"
        if value and candidate.label in (HEADER, "auth", "_auth"):
            password = inner_password(value)
            if password is not None:
                return clears(password, "any" if wary else "chosen", self._shapes)
        return clears(value, bar, self._shapes)

    def _found_values(self, text: str, wary: bool) -> dict[str, str]:
        values: dict[str, str] = {}
        for found in reversed(self._findings(Text(without_masks(text)), wary)):
            value = text[found.start : found.end]
            forms = [value]
            if found.label == private_keys.LABEL:
                forms += private_keys.body_lines(value)
            elif found.label == urls.PASSWORD:
                forms.append(percent_decoded(value))
            elif found.label in (HEADER, "auth", "_auth"):
                forms.append(inner_password(value) or value)
            values.update(dict.fromkeys(forms, found.label))
        return values

    def _values_of_setting(self, name: str, value: str) -> dict[str, str]:
        shapes = self._shapes
        if not value:
            return {}
        values = self._found_values(value, wary="://" in value) if len(value) > 8 else {}
        is_named = self._may_tell(name) and kind_of(name, shapes) in ("password", "secret")
        if is_named and clears(value, "any", shapes) and value not in ("{", "[", "|", ">"):
            values[value] = name
        elif not values and may_carry_login(name, shapes) and is_location(value, shapes):
            path = value.partition("://")[2].partition("/")[2]
            if holds_random_text(path, shapes):
                values[value] = name
        return dict.fromkeys(values, label_for(name.rpartition(":")[2])) if values else {}

    def _drawn_value(self, name: str, value: str) -> dict[str, str]:
        """In a secret file, long random text is a secret unless its name says what else it is."""
        is_one_word = len(value) >= _DRAWN and not value.strip(f"{WORD}+/=") and value[0] != "/"
        if not is_one_word or is_uuid(value) or is_about_something(name, self._shapes):
            return {}
        is_drawn = holds_random_text(value, self._shapes) and clears(value, "random", self._shapes)
        return {value: label_for(name.rpartition(":")[2])} if is_drawn else {}

    def _may_tell(self, name: str) -> bool:
        """Spares most names the work of being split into words."""
        name = name.lower()
        return any(map(name.__contains__, self._shapes.table["names"]["anchors"]))

    def _is_plain_line(self, line: str) -> bool:
        if has_no_value(line):
            return not holds_random_text(line, self._shapes)
        setting = setting_in(line)
        if not setting or holds_random_text(setting[0], self._shapes):
            return False
        name, value = setting
        if is_public(name, self._shapes):
            return True
        return not holds_random_text(value, self._shapes) and not clears(
            value, "strong", self._shapes
        )
