"""C's memory: who keeps it alive, and how NumPy looks into it."""

from __future__ import annotations

import math
import weakref
from typing import Any, Callable, NoReturn, Optional

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..errors import ArgumentError

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Integers = NDArray[np.int32]
Free = Optional[Callable[[int], object]]


class Memory:
    """Something that C made. Every record and view holds this, and the last one to go frees it.

    It holds its records only weakly, so there is no cycle, and a scene doesn't wait for the garbage collector.
    """

    def __init__(self, address: int, free: Free = None, needs: object = None) -> None:
        self.address, self._free, self._needs = address, free, needs
        self.records: weakref.WeakValueDictionary[tuple[str, int], Any] = weakref.WeakValueDictionary()

    def __del__(self) -> None:
        if self._free is not None:
            self._free(self.address)

    def __reduce__(self) -> NoReturn:
        raise ArgumentError("a scene and its records can't be pickled; send the path, a TriangleMesh or arrays")

    def view(self, address: int, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
        """A read-only array, since C trusts the indices and sizes that it has checked."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if size == 0:
            return np.empty(shape, dtype)
        return np.ndarray(shape, dtype, np.asarray(_Window(self, address, size)).data)

    def matrices(self, address: int, *counts: int) -> Floats:
        """C's are column-major. These are indexed [row, column], so that `matrix @ point` is right."""
        return self.view(address, np.float32, *counts, 4, 4).swapaxes(-1, -2)


class _Window:
    """NumPy makes this the base of an array of the bytes that it describes."""

    def __init__(self, memory: Memory, address: int, size: int) -> None:
        self.memory = memory
        self.__array_interface__ = {"version": 3, "typestr": "|u1", "shape": (size,), "data": (address, True)}


def address_of(array: NDArray[Any]) -> int:
    address: int = array.__array_interface__["data"][0]
    return address
