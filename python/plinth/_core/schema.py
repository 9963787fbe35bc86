"""Where the fields of C's records lie, as the library tells it through bindings/describe.h."""

from __future__ import annotations

import ctypes
from typing import NamedTuple

from .library import Listener, native

UNSIGNED = {2: ctypes.c_uint16, 4: ctypes.c_uint32, 8: ctypes.c_uint64}


class Field(NamedTuple):
    name: str
    kind: str
    details: list[str]  # the names of an enum's values, or else just the type of a record
    offset: int
    size: int
    count_offset: int  # of a list

    @property
    def is_raw(self) -> bool:
        """Whether only hand-written code can make sense of it, as its length is stated elsewhere."""
        return self.kind in ("array", "pointer") or self.details[0] in ("stream", "image_level", "custom_attribute")


class RecordType(NamedTuple):
    size: int
    fields: dict[str, Field]


def _ask_library() -> dict[str, RecordType]:
    types: dict[str, RecordType] = {}
    fields: dict[str, Field] = {}

    def listen(name: bytes, kind: bytes | None, details: bytes, offset: int, size: int, count_offset: int) -> None:
        nonlocal fields
        if kind is None:
            fields = {}
            types[name.decode()] = RecordType(size, fields)
        else:
            field = Field(name.decode(), kind.decode(), details.decode().split(" "), offset, size, count_offset)
            fields[field.name] = field

    native.plinth_python_describe(Listener(listen))
    return types


TYPES = _ask_library()
