"""Compiled data, kept per user and used only while it agrees with its sources.

A stale, damaged or unwritable cache only costs time.
"""

import marshal
import os
import sys
from zlib import crc32

from .locations import PACKAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MOST_USED = 20  # files that this process used first, and that it does not prune
_LIMIT = 256 << 20
_used: set[str] = set()
_tables: "dict[str, dict[Any, Any]]" = {}


def checksum(text: str) -> str:
    """A short, stable name for a text. It tells things apart; it hides and proves nothing."""
    data = text.encode("utf-8", "surrogatepass")
    return f"{crc32(data):08x}{crc32(data[::-1]):08x}"


def is_checkout() -> bool:
    """An installer replaces files, which shows on their folder. In a checkout they are edited."""
    return os.access(f"{PACKAGE}/pyproject.toml", os.F_OK)


def signature(*folders: str) -> tuple[int, ...]:
    """Changes whenever a file of ours in one of these folders does."""
    paths = list(folders)
    if is_checkout():
        from .files import list_folder

        names = (f"{folder}/{name}" for folder in folders for name in list_folder(folder))
        paths = [name for name in names if name.endswith((".py", ".toml"))]
    return tuple(os.stat(path).st_ctime_ns for path in paths)


class Shelf:
    """Named pieces of one cache file. Each is checked only when it is taken.

    `names` gives each one's number, and `places` its start, size and checksum, in four bytes each.
    """

    def __init__(
        self, names: dict[str, int], places: bytes, read: "Callable[[int, int], bytes]"
    ) -> None:
        self.names, self._places, self._read = names, places, read

    def take(self, name: str) -> bytes | None:
        """None if it is damaged."""
        at = self.names[name] * 12
        place = self._places[at : at + 12]
        start, size, check = place[:4], place[4:8], place[8:]
        piece = self._read(int.from_bytes(start), int.from_bytes(size))
        return piece if crc32(piece).to_bytes(4) == check else None


class _OpenFile:
    """A cache file stays open, since most of it is never needed. It is replaced, not rewritten."""

    descriptor = -1
    origin = 0

    def __init__(self, path: str) -> None:
        self.descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def read(self, start: int, size: int) -> bytes:
        try:
            return os.pread(self.descriptor, min(size, _LIMIT), self.origin + start)
        except OSError:
            return b""

    def __del__(self, close: "Callable[[int], None]" = os.close) -> None:
        if self.descriptor >= 0:
            close(self.descriptor)


class Cache:
    """With "" for its folder, nothing is kept."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._table_shelf: Shelf | None = None

    def value(self, name: str, key: object, build: "Callable[[], bytes]") -> bytes:
        """What `build` gave for this `key`."""
        if (shelf := self.find(name, key)) and (value := shelf.take("")) is not None:
            return value
        value = build()
        self.keep(name, key, {"": value})
        return value

    def table(self, path: str) -> "dict[Any, Any]":
        """A TOML file that ships with permhooks. They are all cached together."""
        if path not in _tables and not self._take_table(path):
            from .cache_writing import all_tables, read_table

            if self.can_keep("tables"):
                self._table_shelf = self.keep("tables", None, all_tables())
            _tables[path] = read_table(path)
        return _tables[path]

    def _take_table(self, path: str) -> bool:
        shelf = self._table_shelf = self._table_shelf or self.find("tables", None)
        if not shelf or path not in shelf.names or not (piece := shelf.take(path)):
            return False
        stamp, table = marshal.loads(piece)
        if stamp == os.stat(path).st_ctime_ns:
            _tables[path] = table
        return path in _tables

    def find(self, name: str, key: object) -> Shelf | None:
        if not self.folder:
            return None
        try:
            file = _OpenFile(self._path(name))
            head = file.read(0, 8)
            index = file.read(8, int.from_bytes(head[4:]))
            if crc32(index).to_bytes(4) != head[:4]:
                return None
            stored_key, names, places = marshal.loads(index)
        except (OSError, ValueError, EOFError, TypeError):
            return None
        file.origin = 8 + len(index)
        return Shelf(names, places, file.read) if stored_key == key else None

    def keep(self, name: str, key: "Any", pieces: dict[str, bytes]) -> Shelf:
        from .cache_writing import prune, shelved, store

        names, places, body = shelved(pieces)
        index = marshal.dumps((key, names, places))
        head = crc32(index).to_bytes(4) + len(index).to_bytes(4)
        if self.folder and store(self._path(name), head + index + body):
            prune(self.folder, _used)
        return Shelf(names, places, lambda start, size: body[start : start + size])

    def can_keep(self, name: str) -> bool:
        from .cache_writing import store

        return bool(self.folder) and store(self._path(name), bytes(4096))

    def forget(self, name: str) -> None:
        from .files import remove

        remove(self._path(name))

    def _path(self, name: str) -> str:
        path = f"{self.folder}/{checksum(name + __file__)}.{sys.implementation.cache_tag}"
        if len(_used) < _MOST_USED:
            _used.add(path)
        return path
