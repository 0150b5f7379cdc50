"""Telling a certificate or a plain settings file from one of the same name that holds a secret."""

from __future__ import annotations

from ...rules.files import read_text

_SIGNS = ("token", "secret", "passw", "auth", "key", "credential", "private", "@")


def is_plain(path: str) -> bool:
    text = (read_text(path) or "").lower()
    if "-----begin" in text:
        return "private" not in text
    name = path.rpartition("/")[2].lower()
    if not text and name.endswith(".pem"):
        return "key" not in name and any(word in name for word in ("cert", "pub", "chain", "ca"))
    settings = name in (".npmrc", ".yarnrc.yml", ".envrc", "gradle.properties") or name.endswith(
        ".tfvars"
    )
    lines = [
        line
        for line in text.splitlines()
        if "${" not in line and not line.startswith(("#", ";", "@"))
    ]
    return settings and bool(text) and not any(sign in line for line in lines for sign in _SIGNS)
