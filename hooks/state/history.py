"""Reading the audit log."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from ...rules.files import list_folder

if TYPE_CHECKING:
    from .entries import Entry

_START = b'{"format": '
_BLOCK = 1 << 18
_texts = itemgetter("time", "project", "session", "agent", "id", "tool", "input", "decision")
_decode = json.JSONDecoder().raw_decode

OnRead = Callable[[int], None]  # is told how many bytes have been read so far


class Stretch(NamedTuple):
    path: str
    start: int
    size: int


def log_files(state: str, since: str = "") -> list[str]:
    names = list_folder(f"{state}/log")
    return [
        f"{state}/log/{name}"
        for name in names
        if name.endswith(".jsonl") and name[:10] >= since[:10]
    ]


def log_size(state: str, since: str = "") -> int:
    return sum(map(os.path.getsize, log_files(state, since)))


def field_start(name: str, value: str) -> bytes:
    """What a line contains if that field starts so. It spares parsing the others."""
    return json.dumps({name: value})[1:-2].encode()


def parse(line: bytes) -> Entry | None:
    """A full disk can leave a torn line, with a whole one straight after it."""
    try:
        entry: Entry = _decode(line[max(line.rfind(_START), 0) :].decode())[0]
        "".join(_texts(entry))  # fails unless each is there, and is a text
        return entry if isinstance(entry["rules"], list) else None
    except (ValueError, RecursionError, TypeError, KeyError):
        return None


def oldest_first(state: str, since: str = "", containing: bytes = b"") -> Iterator[Entry]:
    for stretch in stretches(state, since, _BLOCK):
        yield from entries_in(stretch, containing)


def stretches(state: str, since: str, size: int) -> list[Stretch]:
    """The log in parts of at most `size` bytes, which can be read side by side."""
    lengths = {path: os.path.getsize(path) for path in log_files(state, since)}
    return [
        Stretch(path, start, min(size, length - start))
        for path, length in lengths.items()
        for start in range(0, length, size)
    ]


def entries_in(stretch: Stretch, containing: bytes = b"") -> Iterator[Entry]:
    """Of the lines that start in it."""
    with open(stretch.path, "rb") as file:
        if stretch.start:
            file.seek(stretch.start - 1)
            file.readline()
        block = file.read(max(stretch.start + stretch.size - file.tell(), 0))
        if block and not block.endswith(b"\n"):
            block += file.readline()
    return filter(None, map(parse, _lines_with(containing, block)))


def newest_first(
    state: str, since: str = "", containing: bytes = b"", on_read: OnRead | None = None
) -> Iterator[Entry]:
    """Reads from the end, so that the latest entries cost the same however long the log is."""
    read = 0
    for path in reversed(log_files(state, since)):
        for block in _blocks_from_the_end(path):
            yield from filter(None, map(parse, reversed(_lines_with(containing, block))))
            read += len(block)
            if on_read:
                on_read(read)


def _blocks_from_the_end(path: str) -> Iterator[bytes]:
    """Each is of whole lines."""
    with open(path, "rb") as file:
        end, rest = file.seek(0, 2), b""
        while end:
            start = file.seek(max(end - _BLOCK, 0))
            block = file.read(end - start) + rest
            if start:
                rest, _, block = block.partition(b"\n")
            end = start
            yield block


def _lines_with(text: bytes, block: bytes) -> list[bytes]:
    return [line for line in block.split(b"\n") if text in line] if text in block else []


def follow(state: str, pause: float = 0.2) -> Iterator[Entry]:
    """Entries written from this call on, without end."""
    offsets = {}
    for path in log_files(state):
        with open(path, "rb") as file:
            offsets[path] = file.seek(0, 2)

    def entries() -> Iterator[Entry]:
        while True:
            for path in log_files(state)[-2:]:
                with open(path, "rb") as file:
                    file.seek(offsets.get(path, 0))
                    data = file.read()
                whole = data[: data.rfind(b"\n") + 1]
                offsets[path] = offsets.get(path, 0) + len(whole)
                yield from filter(None, map(parse, whole.splitlines()))
            time.sleep(pause)

    return entries()
