"""Frozen records. mypy checks them as dataclasses, whose import would double the hook's time."""

from __future__ import annotations

import marshal

_set = object.__setattr__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from dataclasses import replace
    from typing import Any, TypeVar, dataclass_transform

    AnyRecord = TypeVar("AnyRecord", bound="Record")
    # The name of the class, its plain fields, and its fields that are tuples of records.
    Flat = tuple[str, dict[str, object], dict[str, list["Flat"]]]

    @dataclass_transform(frozen_default=True, eq_default=False)
    class Record:
        def __init_subclass__(cls, kw_only: bool = False) -> None: ...

else:

    class Record:
        """Its fields are its annotations. A record is equal only to itself."""

        _positional = ()

        def __init_subclass__(cls, kw_only=False):
            _CLASSES[cls.__name__] = cls
            if not kw_only:
                names = (*cls._positional, *cls.__annotations__)
                cls._positional = tuple(dict.fromkeys(names))

        def __init__(self, *values, **named):
            self.__dict__.update(zip(self._positional, values), **named)  # noqa: B905

        def __setattr__(self, name, value):
            raise AttributeError(f"a {type(self).__name__} cannot be changed")

        def __repr__(self):
            return f"{type(self).__name__}({vars(self)})"

    def replace(record, /, **changes):
        return updated(record, changes)


__all__ = ["Record", "from_table", "pack", "replace", "unpack", "updated"]

_CLASSES: dict[str, type[Record]] = {}


def updated(record: AnyRecord, changes: Mapping[str, object]) -> AnyRecord:
    """As `replace`, for changes that come from a table which has been checked."""
    copy = object.__new__(type(record))
    _set(copy, "__dict__", {**record.__dict__, **changes})
    return copy


def from_table(kind: type[AnyRecord], table: Mapping[str, object]) -> AnyRecord:
    """A record with the keys of a table that has been checked, or that ships with permhooks."""
    record = object.__new__(kind)
    record.__dict__.update(table)
    return record


def pack(record: Record) -> bytes:
    """For the cache. Records inside it must stand in tuples."""
    return marshal.dumps(_flatten(record))


def unpack(kind: type[AnyRecord], data: bytes) -> AnyRecord:
    record: AnyRecord = _rebuild(marshal.loads(data))
    return record


def _flatten(record: Record) -> Flat:
    plain: dict[str, object] = {}
    nested: dict[str, list[Flat]] = {}
    for name, value in vars(record).items():
        if isinstance(value, tuple) and value and isinstance(value[0], Record):
            nested[name] = [_flatten(inner) for inner in value]
        else:
            plain[name] = value
    return type(record).__name__, plain, nested


def _rebuild(flat: Flat) -> Any:
    kind, plain, nested = flat
    record = object.__new__(_CLASSES[kind])
    for name in nested:
        plain[name] = tuple(map(_rebuild, nested[name]))
    _set(record, "__dict__", plain)
    return record
