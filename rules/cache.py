"""Compiled data, kept per user and used only while it agrees with its sources."""

from __future__ import annotations

import marshal
import os
import sys
from binascii import crc32

from .files import list_folder, read_bytes, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_LIMIT = 256 << 20


def checksum(text: str) -> str:
    """A short, stable name for a text. It tells things apart; it hides and proves nothing."""
    data = text.encode("utf-8", "surrogatepass")
    return f"{crc32(data):08x}{crc32(data[::-1]):08x}"


def signature(*folders: str) -> tuple[object, ...]:
    """Changes whenever a file of ours in one of these folders does."""
    found: list[object] = []
    for folder in folders:
        for name in list_folder(folder):
            if name.endswith((".py", ".toml")):
                status = os.stat(f"{folder}/{name}")
                found += (name, status.st_size, status.st_ctime_ns)
    return tuple(found)


def cached(folder: str, name: str, key: Any, build: Callable[[], Any]) -> Any:
    """What `build` gave for this `key`. A stale, damaged or unwritable cache only costs time."""
    if not folder:
        return build()
    path = f"{folder}/{checksum(name + __file__)}.{sys.implementation.cache_tag}"
    try:
        data = memoryview(read_bytes(path, _LIMIT))
        if len(data) > 4 and crc32(data[4:]).to_bytes(4) == data[:4]:
            stored_key, value = marshal.loads(data[4:])
            if stored_key == key:
                return value
    except (OSError, ValueError, EOFError, TypeError):
        pass
    value = build()
    body = marshal.dumps((key, value))
    try:
        write_atomically(path, crc32(body).to_bytes(4) + body, durable=False)
    except OSError:
        pass
    return value
