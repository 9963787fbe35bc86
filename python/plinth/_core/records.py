"""Reads C records as Python objects, each field when it is first asked for."""

from __future__ import annotations

import ctypes
import os
from typing import Any, ClassVar, NoReturn, TypeVar

import numpy as np

from ..errors import Warning
from .memory import Memory
from .schema import TYPES, UNSIGNED, Field

_SCALARS: dict[str, Any] = {"flag": ctypes.c_bool, "signed": ctypes.c_int32, "float": ctypes.c_float}
_VECTORS = {"floats": np.float32, "doubles": np.float64, "words": np.uint32, "bytes": np.uint8}
_MATRIX_SIDES = {9: 3, 16: 4}
_classes: dict[str, type[Record]] = {}  # by C's type; the last to be defined is the public one

Self = TypeVar("Self", bound="Record")


class Record:
    """One of C's records. `fields.py` declares a class for each type, and the public classes build on those."""

    _type: ClassVar[str]
    _memory: Memory
    _address: int

    def __init_subclass__(cls, of: str = "") -> None:
        if of:
            cls._type = of
            for field in TYPES[of].fields.values():
                name = f"_{field.name}" if field.is_raw else field.name
                setattr(cls, name, _Reader(name, field))
        _classes[cls._type] = cls

    def __init__(self, memory: Memory, address: int) -> None:
        vars(self).update(_memory=memory, _address=address)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a scene never changes, so {name} can't be set")

    def __copy__(self: Self) -> Self:
        return self

    def __deepcopy__(self: Self, _: object) -> Self:
        return self

    def __repr__(self) -> str:
        telling = ("index", "name", "path", "slot", "semantic", "property", "topology", "min", "max")
        shown = [f" {name}={getattr(self, name)!r}" for name in telling if name in TYPES[self._type].fields]
        return f"<plinth.{type(self).__name__}{''.join(shown)}>"


class _Reader:
    """The attribute for one field. It leaves the value in the record, where Python looks first from then on."""

    def __init__(self, name: str, field: Field) -> None:
        self.name, self.field = name, field

    def __get__(self, record: Record | None, _: object = None) -> Any:
        if record is None:
            return self
        value = read_field(record._memory, record._address, self.field)
        if self.field.kind != "link":  # links lead back up too, so keeping them would make cycles
            vars(record)[self.name] = value
        return value


def _text(pointer: bytes | None, field_name: str) -> str | None:
    """A file's name is decoded as Python's own are, so that it can be opened."""
    if pointer is None:
        return None
    return os.fsdecode(pointer) if field_name in ("file", "files") else pointer.decode(errors="surrogateescape")


def record_at(memory: Memory, type_name: str, address: int | None) -> Any:
    """The one object for this record, for as long as anything holds it."""
    if not address:
        return None
    if type_name == "warning":
        return read_warning(address)
    record = memory.records.get((type_name, address))
    if record is None:
        record = memory.records.setdefault((type_name, address), _classes[type_name](memory, address))
    return record


def read_list(memory: Memory, type_name: str, start: int | None, count: int) -> tuple[Any, ...]:
    if not start:
        return ()
    return tuple(record_at(memory, type_name, item) for item in (ctypes.c_void_p * count).from_address(start))


def read_field(memory: Memory, record: int, field: Field) -> Any:
    at, kind = record + field.offset, field.kind
    if kind in _SCALARS:
        return _SCALARS[kind].from_address(at).value
    if kind in _VECTORS:
        vector = memory.view(at, _VECTORS[kind], field.size // np.dtype(_VECTORS[kind]).itemsize)
        side = _MATRIX_SIDES.get(len(vector))
        return vector.reshape(side, side).T if side else vector
    if kind in ("text", "chars"):
        return _text(ctypes.string_at(at) if kind == "chars" else ctypes.c_char_p.from_address(at).value, field.name)
    if kind == "inline":
        return record_at(memory, field.details[0], at)
    if kind == "list":
        count = ctypes.c_size_t.from_address(record + field.count_offset).value
        start = ctypes.c_void_p.from_address(at).value
        if start and field.details[0] == "text":
            return tuple(_text(item, field.name) for item in (ctypes.c_char_p * count).from_address(start))
        return read_list(memory, field.details[0], start, count)
    number = UNSIGNED[field.size].from_address(at).value
    if kind == "link":
        return record_at(memory, field.details[0], number)
    return field.details[number] if kind == "enum" else number


def read_values(type_name: str, address: int) -> dict[str, Any]:
    """Copies of all the fields of a record that points to no others."""
    memory = Memory(address)
    values = {name: read_field(memory, address, field) for name, field in TYPES[type_name].fields.items()}
    return {name: np.array(value) if isinstance(value, np.ndarray) else value for name, value in values.items()}


def read_warning(address: int) -> Warning:
    return Warning(**read_values("warning", address))
