"""Writes Python's values into C's records, checks each, and calls functions that may fail."""

from __future__ import annotations

import ctypes
import difflib
import math
import numbers
import os
import reprlib
from typing import Any, Callable, Iterable, Mapping, NoReturn, Union

import numpy as np

from ..errors import ArgumentError, Error
from .memory import Doubles, Memory
from .records import read_field, read_values
from .schema import TYPES, UNSIGNED, Field

StrPath = Union[str, "os.PathLike[str]"]

_MOST_ATTRIBUTES = 64
_WHOLE_BLOCKS_BIT = 63
_LARGEST_FLOAT = float(np.finfo(np.float32).max)
# To C, zero is the default and a negative number is none at all.
_NEGATIVE_FOR_ZERO = ("crease_angle", "_error")


def refuse(name: str, expected: str, value: object) -> NoReturn:
    raise ArgumentError(f"{name} must be {expected}, not {reprlib.repr(value)}")


def check_names(given: Iterable[str], known: Iterable[str]) -> None:
    names = sorted(known)
    for name in given:
        if name not in names:
            near = difflib.get_close_matches(str(name), names, 1)
            advice = f"did you mean {near[0]}?" if near else f"there are {', '.join(names)}"
            raise ArgumentError(f"there is no option {name!r}; {advice}")


def as_text(name: str, value: Any) -> bytes:
    """Of a string or a path."""
    try:
        text = os.fsencode(value)
    except (TypeError, UnicodeError):
        refuse(name, "a string or a path", value)
    return text if b"\0" not in text else refuse(name, "free of null characters", value)


def as_number(name: str, value: Any) -> float:
    is_number = isinstance(value, numbers.Real) and value <= _LARGEST_FLOAT and -value <= _LARGEST_FLOAT
    return float(value) if is_number else refuse(name, "a finite number", value)


def as_whole(name: str, value: Any, least: int = 0, most: int = 2**32 - 1) -> int:
    is_whole = isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer())
    is_whole = is_whole and least <= int(value) <= most
    return int(value) if is_whole else refuse(name, f"a whole number from {least} to {most}", value)


def as_vector(name: str, value: Any, length: int) -> Doubles:
    try:
        vector = np.array(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        refuse(name, f"{length} numbers", value)
    is_sound = vector.shape == (length,) and bool((abs(vector) <= _LARGEST_FLOAT).all())
    return vector if is_sound else refuse(name, f"{length} finite numbers", value)


def as_choice(name: str, value: Any, choices: list[str]) -> int:
    word = str(value).lower().replace("_", "-")
    return choices.index(word) if word in choices else refuse(name, f"one of {', '.join(choices)}", value)


def as_list(name: str, value: Any) -> list[Any]:
    """A lone string or path is a list of one."""
    if isinstance(value, (str, bytes, os.PathLike)):
        return [value]
    return list(value) if isinstance(value, Iterable) else refuse(name, "a list", value)


class Struct:
    """A record for C to read or fill in. Fields that are not set, or are set to None, stay zero."""

    def __init__(self, type_name: str, values: Mapping[str, Any] = {}) -> None:
        self._type_name = type_name
        self.size, self._fields = TYPES[type_name]
        self.buffer = ctypes.create_string_buffer(self.size)
        self.address = ctypes.addressof(self.buffer)
        self._held: list[object] = []
        check_names(values, self._fields)
        self.set(**values)

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if value is not None:
                field = self._fields[name]
                self._put(field.offset, self._encode(field, value))

    def get(self, name: str) -> Any:
        return read_field(Memory(self.address, needs=self.buffer), self.address, self._fields[name])

    def copy(self) -> Struct:
        copy = Struct(self._type_name)
        copy._put(0, self.buffer)
        copy._held = list(self._held)
        return copy

    def read(self) -> dict[str, Any]:
        return read_values(self._type_name, self.address)

    def _put(self, offset: int, value: Any) -> None:
        ctypes.memmove(self.address + offset, ctypes.byref(value), ctypes.sizeof(value))

    def _point_to(self, value: Any) -> ctypes.c_void_p:
        self._held.append(value)
        return ctypes.cast(value, ctypes.c_void_p)

    def _encode(self, field: Field, value: Any) -> Any:
        name, kind = field.name, field.kind
        if kind == "flag":
            is_flag = isinstance(value, (numbers.Integral, np.bool_))
            return ctypes.c_bool(bool(value)) if is_flag else refuse(name, "True or False", value)
        if kind == "float":
            number = as_number(name, value)
            return ctypes.c_float(-1 if number == 0 and name.endswith(_NEGATIVE_FOR_ZERO) else number)
        if kind == "floats":
            return (ctypes.c_float * (field.size // 4))(*as_vector(name, value, field.size // 4))
        if kind == "bytes":
            return (ctypes.c_uint8 * field.size)(*value)
        if kind == "enum":
            return UNSIGNED[field.size](as_choice(name, value, field.details))
        if kind == "formats":
            return ctypes.c_uint64(_format_bits(field, value))
        if kind == "text":
            return self._point_to(ctypes.c_char_p(as_text(name, value)))
        if kind in ("list", "names"):
            return self._encode_texts(field, [as_text(name, item) for item in as_list(name, value)])
        if kind == "pointer":
            return self._point_to(value)
        if kind == "words":
            words, room = [as_whole(name, item) for item in as_list(name, value)], field.size // 4
            return (ctypes.c_uint32 * room)(*words) if len(words) <= room else refuse(name, f"{room} at most", value)
        most = 256**field.size - 1
        is_unlimited = name.endswith("_limit") and isinstance(value, float) and value == math.inf
        return UNSIGNED[field.size](most if is_unlimited else as_whole(name, value, 0, most))

    def _encode_texts(self, field: Field, texts: list[bytes]) -> ctypes.c_void_p:
        """Names have no count, so their list is long enough for any set of a layout."""
        if field.kind == "list":
            self._put(field.count_offset, ctypes.c_size_t(len(texts)))
        return self._point_to((ctypes.c_char_p * max(len(texts), _MOST_ATTRIBUTES))(*texts))


def _format_bits(field: Field, value: Any) -> int:
    names = as_list(field.name, value)
    bits = {
        _WHOLE_BLOCKS_BIT if str(x) == "whole-blocks-only" else as_choice(field.name, x, field.details) for x in names
    }
    return sum(1 << bit for bit in bits)


def call(function: Callable[..., int], *arguments: object, file: str | None = None) -> int:
    """Calls a function whose last parameter is a plinth_error, and raises that. `file` replaces the error's."""
    error = Struct("error")
    result = function(*arguments, error.address)
    if not result:
        fields = error.read()
        fields["file"] = fields["file"] if file is None else file
        raise (ArgumentError if fields["status"] == "argument" else Error)(**fields)
    return result
