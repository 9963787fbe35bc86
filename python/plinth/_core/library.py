"""Loads the C library and declares its functions. ctypes releases the GIL for every call."""

from __future__ import annotations

import ctypes
import sys
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_float, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

# A process gets one C++ library, the first that is loaded. NumPy's is the one that its environment's packages need.
import numpy  # noqa: F401

Listener = CFUNCTYPE(None, c_char_p, c_char_p, c_char_p, c_size_t, c_size_t, c_size_t)
Progress = CFUNCTYPE(c_bool, c_void_p, c_float)
Warn = CFUNCTYPE(None, c_void_p, c_void_p)
TakeBytes = CFUNCTYPE(None, c_void_p, c_size_t)

_TYPES: dict[str, Any] = {
    "void": None, "bool": c_bool, "enum": c_int, "u32": c_uint32, "u64": c_uint64, "size": c_size_t, "float": c_float,
    "text": c_char_p, "*": c_void_p,
}

# Each is the result's type, the name after "plinth_", and the parameters' types.
_PROTOTYPES = """
    text version
    u32  processor_count
    *    load_file_sized              text * size *
    *    load_memory_sized            * size * size *
    void scene_free                   *
    *    load_image_sized             text * size *
    void image_free                   *
    bool deform                       * * enum u32 size *
    *    assimp_reader

    *    pose_create                  *
    void pose_free                    *
    void pose_sample                  * * float
    void pose_blend                   * * * float
    void pose_overlay                 * * float *
    void pose_add                     * * * float *
    void mask_branch                  * * float *
    void pose_set_transform           * * *
    void pose_set_morph_weight        * * size float
    void pose_set_variant             * *
    void pose_update                  *
    *    pose_transform               * *
    *    pose_node_to_world           * *
    *    pose_joint_matrices          * *
    *    pose_morph_weights           * *
    bool pose_visible                 * *

    bool write_file_sized             * text * size *
    *    write_memory_sized           * * size *
    void write_free                   *

    *    renderer_create_sized        * size *
    void renderer_free                *
    bool renderer_set_environment     * * *
    *    renderer_upload              * * *
    void render_model_free            *
    bool place_camera_sized           * * size * size *
    *    render_pixels_sized          * * * size *
    *    render_passes_sized          * * * size *
    bool render_calibration_sized     * * size * *

    void python_describe              *
    bool python_encode_png            * u32 u32 * *
    *    python_load_file_in_order    text * size *
    *    python_load_memory_in_order  * size * size *
    *    python_plan_mesh             * text u64 *
    void python_free_mesh             *
    void python_write_vertices        * * *
    void python_write_faces           * bool *
    void python_write_materials       * *
    void python_write_owners          * *
    bool python_write_attribute       * enum u32 size *
"""


def _load() -> ctypes.CDLL:
    path = Path(__file__).with_name("libplinth-python" + (".dll" if sys.platform == "win32" else ".so"))
    if not path.exists():
        raise ImportError(f"{path.parents[1]} is only plinth's source: install it with pip, and import it elsewhere")
    library = ctypes.CDLL(str(path))
    for result, name, *parameters in (line.split() for line in _PROTOTYPES.splitlines() if line):
        function = getattr(library, f"plinth_{name}", None)  # a build may lack the renderer and Assimp
        if function is not None:
            function.restype, function.argtypes = _TYPES[result], [_TYPES[word] for word in parameters]
    return library


native = _load()
