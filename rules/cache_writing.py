"""Making the files of the cache, and keeping their number and size within bounds."""

from __future__ import annotations

import marshal
import os
from zlib import crc32

from .files import list_folder, remove, write_atomically
from .locations import PACKAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Any

MOST_FILES = 200
MOST_BYTES = 20 << 20


def shelved(pieces: dict[str, bytes]) -> tuple[dict[str, int], bytes, bytes]:
    """The names, places and body of a Shelf. Equal pieces are kept once."""
    numbers: dict[bytes, int] = {}
    names = {name: numbers.setdefault(piece, len(numbers)) for name, piece in pieces.items()}
    fields, end = [], 0
    for piece in numbers:
        fields += [end, len(piece), crc32(piece)]
        end += len(piece)
    return names, b"".join(field.to_bytes(4) for field in fields), b"".join(numbers)


def store(path: str, data: bytes) -> bool:
    try:
        write_atomically(path, data, durable=False)
    except OSError:
        return False
    return True


def prune(folder: str, in_use: Container[str]) -> None:
    """The oldest go first."""
    files = []
    for path in (f"{folder}/{name}" for name in list_folder(folder)):
        try:
            if path in in_use:
                os.utime(path)
            status = os.lstat(path)
        except OSError:
            continue
        files.append((status.st_mtime, status.st_size, path))
    total = 0
    for count, (_, size, path) in enumerate(sorted(files, reverse=True)):
        total += size
        if (count >= MOST_FILES or total > MOST_BYTES) and path not in in_use:
            remove(path)


def read_table(path: str) -> dict[str, Any]:
    import tomllib

    with open(path, "rb") as file:
        return tomllib.load(file)


def all_tables() -> dict[str, bytes]:
    """By path, each with the time of its file. The tables of programs have a cache of their own."""
    paths = [
        f"{folder}/{name}"
        for folder, _, names in os.walk(f"{PACKAGE}/hooks")
        for name in names
        if name.endswith(".toml") and not folder.endswith("/programs")
    ]
    return {path: marshal.dumps((os.stat(path).st_ctime_ns, read_table(path))) for path in paths}
