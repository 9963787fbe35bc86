"""From a path or some bytes, and keyword options, to a scene."""

from __future__ import annotations

import ctypes
import io
import os
from typing import IO, TYPE_CHECKING, Any, Callable, Mapping, Union

import numpy as np

from ._core.arguments import StrPath, Struct, as_list, as_number, as_text, call, check_names, refuse
from ._core.fields import LoadOptions
from ._core.library import Progress, native
from ._core.memory import Bytes, Memory, address_of
from ._core.records import record_at
from .errors import ArgumentError, Error
from .scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Unpack

Source = Union[StrPath, bytes, bytearray, memoryview, IO[bytes]]

_ASSIMP = native.plinth_assimp_reader() if hasattr(native, "plinth_assimp_reader") else None


def load(path_or_bytes: Source, **options: Unpack[LoadOptions]) -> Scene:
    """Loads a model and the files that it names, without holding the GIL.

    The options are those of plinth_options in plinth.h, with enums as strings: `up="z"`, `normals="flat"`,
    `merge=True`. Two defaults differ: compressed images become pixels, and `keep_all` is on, so that `save` loses
    nothing. With bytes or a stream, `path` says where the model's other files are sought.
    """
    return load_scene(path_or_bytes, {"keep_all": True, **options})


def encode_options(options: Mapping[str, Any]) -> Struct:
    check_names(options, LoadOptions.__annotations__)
    values = {name: value for name, value in options.items() if value is not None}
    values.setdefault("images", "decompress")
    values.pop("progress", None)
    if "scale" in values and as_number("scale", values["scale"]) <= 0:
        refuse("scale", "above 0", values["scale"])
    if isinstance(values.get("scene"), (int, np.integer)):
        values["scene"] = str(values["scene"])
    if "layout" in values:
        layout = as_list("layout", values["layout"])
        if not all(isinstance(attribute, Mapping) for attribute in layout):
            refuse("layout", "a list of dicts with the fields of plinth_attribute", values["layout"])
        packed = b"".join(Struct("attribute", attribute).buffer.raw for attribute in layout)
        values.update(layout=ctypes.create_string_buffer(packed), layout_count=len(layout))
    return Struct("options", {**values, "reader": _ASSIMP})


def _bytes_of(source: Any) -> Bytes:
    if isinstance(source, io.TextIOBase):
        refuse("a stream", 'opened with "rb"', source)
    try:
        view = memoryview(source.read() if hasattr(source, "read") else source)
    except TypeError:
        refuse("the model", "a path, bytes or a binary stream", source)
    except ValueError as error:
        raise ArgumentError(f"the stream can't be read: {error}") from error
    except OSError as error:
        raise Error.from_os_error(error) from error
    return np.frombuffer(view if view.c_contiguous else view.tobytes(), np.uint8)


def _report_to(progress: Callable[[float], object], raised: list[BaseException]) -> object:
    """An exception can't pass through C, so it cancels the load and waits in `raised`."""

    def report(_: object, fraction: float) -> bool:
        try:
            return progress(fraction) is not False
        except BaseException as exception:
            raised.append(exception)
            return False

    return Progress(report) if callable(progress) else refuse("progress", "a function", progress)


def load_scene(source: Source, options: Mapping[str, Any], in_file_order: bool = False) -> Scene:
    struct = encode_options(options)
    raised: list[BaseException] = []
    if options.get("progress") is not None:
        struct.set(progress=_report_to(options["progress"], raised))
    try:
        if isinstance(source, (str, os.PathLike)):
            function = native.plinth_python_load_file_in_order if in_file_order else native.plinth_load_file_sized
            address = call(function, as_text("the path", source), struct.address, struct.size)
        else:
            data = _bytes_of(source)
            opened = getattr(source, "name", None)
            if isinstance(source, io.BufferedReader) and isinstance(opened, str) and not struct.get("path"):
                struct.set(path=opened if os.path.isfile(opened) else None)
            function = native.plinth_python_load_memory_in_order if in_file_order else native.plinth_load_memory_sized
            address = call(function, address_of(data), len(data), struct.address, struct.size)
    except Error:
        if raised:
            raise raised.pop() from None
        raise
    scene: Scene = record_at(Memory(address, native.plinth_scene_free), "scene", address)
    name = source if isinstance(source, (str, os.PathLike)) else struct.get("path") or struct.get("name") or "memory"
    vars(scene)["_file"] = os.fsdecode(name)
    return scene
