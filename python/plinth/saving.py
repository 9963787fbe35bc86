"""Writes a scene as glTF or USDZ."""

from __future__ import annotations

import os
from typing import IO, Any

import numpy as np

from ._core.arguments import StrPath, Struct, as_text, call, check_names, refuse
from ._core.fields import SaveOptions
from ._core.library import Warn, native
from ._core.memory import Memory
from ._core.records import read_values, read_warning
from .errors import ArgumentError, Error, Warning
from .scene import Scene

# Any other name means a hope for another format, and may be the model's own source.
_ENDINGS = (b".glb", b".gltf", b".usdz")


def _write_stream(scene: Scene, stream: IO[bytes], struct: Struct) -> None:
    address = call(native.plinth_write_memory_sized, scene._address, struct.address, struct.size)
    memory, written = Memory(address, native.plinth_write_free), read_values("written", address)
    try:
        stream.write(memory.view(written["bytes"], np.uint8, written["size"]).tobytes())
    except TypeError:
        refuse("a stream", 'opened with "wb"', stream)
    except ValueError as error:
        raise ArgumentError(f"the stream can't be written: {error}") from error
    except OSError as error:
        raise Error.from_os_error(error) from error


def save(scene: Scene, target: StrPath | IO[bytes], options: dict[str, Any]) -> tuple[Warning, ...]:
    check_names(options, SaveOptions.__annotations__)
    if options.get("animation") is not None:
        options["animation"] = scene._find("animation", scene.animations, options["animation"]).index
    warnings: list[Warning] = []
    warn = Warn(lambda _, warning: warnings.append(read_warning(warning)))
    struct = Struct("write_options", {**options, "warn": warn})
    if isinstance(target, (str, os.PathLike)) or not hasattr(target, "write"):
        path = as_text("the target", target)
        if not path.lower().endswith(_ENDINGS):
            raise ArgumentError(
                "save writes glTF or USDZ, so end the name in .glb, .gltf or .usdz", file=os.fsdecode(path)
            )
        call(native.plinth_write_file_sized, scene._address, path, struct.address, struct.size)
    else:
        _write_stream(scene, target, struct)
    return tuple(warnings)
