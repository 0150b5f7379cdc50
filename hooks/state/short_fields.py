"""The fields of an MCP call that are short enough to say what it acts on, and not what it sends."""

from __future__ import annotations

from ...rules import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..secrets.detector import Detector

_LONGEST = 80
_MOST = 20
# By the end of the name. A field that is called a value says nothing of what it holds.
_CONTENT = tuple(
    "body code comment content contents data diff input message patch string text value".split()
)


def short_fields(fields: Mapping[str, object], detector: Detector, prefix: str = "") -> list[str]:
    """Each as name=value, or name=... Those of an object come too, one level down."""
    words = []
    for name, value in list(fields.items())[:_MOST]:
        label = prefix + name[:_LONGEST]
        if name.lower().endswith(_CONTENT) or detector.is_telling(_as_variable(name)):
            words.append(f"{label}=...")
        elif isinstance(value, dict) and not prefix:
            words += short_fields(value, detector, f"{label}.")
        else:
            words.append(f"{label}={_shown(value, detector)}")
    return words[:_MOST]


def _as_variable(name: str) -> str:
    """apiKey becomes API_KEY."""
    if name.isupper():
        return name[:_LONGEST]
    return "".join(f"_{char}" if char.isupper() else char for char in name[:_LONGEST]).upper()


def _shown(value: object, detector: Detector) -> str:
    items = value if isinstance(value, list) else [value]
    if len(items) > _MOST or any(isinstance(item, dict | list) for item in items):
        return "..."
    text = ",".join(item if isinstance(item, str) else quick_json.dumps(item) for item in items)
    if len(text) > _LONGEST or not text.isprintable():
        return "..."
    text = detector.redact(text)
    return text if text and " " not in text else f'"{text}"'
