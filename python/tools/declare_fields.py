"""Prints plinth/_core/fields.py: the types of the records' fields, from the library's description of them.

`make python-fields` runs this, and a test checks that the file is current.
"""

from __future__ import annotations

import runpy
import sys
import textwrap
from typing import Any, Iterator

HEADER = '''"""Generated from bindings/ by `make python-fields`. plinth.h explains each field."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Literal, Mapping, Sequence, TypedDict

from .arguments import StrPath
from .memory import Doubles, Floats
from .records import Record

if TYPE_CHECKING:
    import plinth'''

OPTIONS = {"options": "MeshOptions", "write_options": "SaveOptions"}
ONLY_COPIED = "error warning meshlet view framing renderer_options passes calibration written".split()
PRIVATE = "stream image_level custom_attribute placement".split()
SET_BY_THE_PACKAGE = "reader layout_count warn container".split()
# These renumber vertices or faces, or lay out a GPU's buffers. To load_mesh, `path` is the model.
ONLY_FOR_SCENES = """weld weld_distance merge optimize simplify lod_count meshlets max_meshlet_vertices
    max_meshlet_triangles adjacency layout strides custom_names indices absolute_indices path""".split()
ALWAYS_STATED = "name path encoding format".split()
MAY_BE_MISSING = "parent skin camera light variant field node.mesh track.node track.material".split()

BY_KIND = {
    "flag": "bool", "float": "float", "floats": "Floats", "doubles": "Doubles", "words": "Sequence[int]",
    "formats": "Sequence[str]", "names": "Sequence[str]",
}
OPTIONS_BY_NAME = {
    "simd": "bool", "indices": 'Literal[32, 16, "none"]', "scene": "str | int", "animation": "str | int",
    "layout": "Sequence[Mapping[str, Any]]", "clips": "Sequence[StrPath]", "progress": "Callable[[float], object]",
}


def camel_case(name: str) -> str:
    return name.title().replace("_", "")


def class_of(type_name: str) -> str:
    if type_name == "text":
        return "str"
    return f"{camel_case(type_name)}Fields" if type_name in PRIVATE else f"plinth.{camel_case(type_name)}"


def type_of(record: str, field: Any) -> str:
    is_option = record in OPTIONS
    if is_option and field.name in OPTIONS_BY_NAME:
        return OPTIONS_BY_NAME[field.name]
    if field.kind == "enum":
        words = ", ".join(f'"{word}"' for word in field.details)
        lines = textwrap.indent(textwrap.fill(words, 110, break_on_hyphens=False), " " * 8)
        return f"Literal[{words}]" if len(words) < 80 else f"Literal[\n{lines}\n    ]"
    if field.kind == "text":
        return "StrPath" if is_option else "str" if field.name in ALWAYS_STATED else "str | None"
    if field.kind == "list":
        return f"tuple[{class_of(field.details[0])}, ...]"
    if field.kind in ("link", "inline"):
        may_be_missing = field.name in MAY_BE_MISSING or f"{record}.{field.name}" in MAY_BE_MISSING
        return class_of(field.details[0]) + (" | None" if may_be_missing else "")
    return "float" if field.name.endswith("_limit") else BY_KIND.get(field.kind, "int")


def declare(record: str, fields: dict[str, Any]) -> Iterator[str]:
    if record in OPTIONS:
        yield f"\n\nclass {OPTIONS[record]}(TypedDict, total=False):"
    else:
        yield f'\n\nclass {camel_case(record)}Fields(Record, of="{record}"):'
    later = [name for name in fields if record == "options" and name in ONLY_FOR_SCENES]
    for name, field in fields.items():
        if name not in SET_BY_THE_PACKAGE + later:
            yield f"    {'_' if field.is_raw and record not in OPTIONS else ''}{name}: {type_of(record, field)}"
    if later:
        yield "\n\nclass LoadOptions(MeshOptions, total=False):"
        yield from (f"    {name}: {type_of(record, fields[name])}" for name in later)


def read_description(package: str) -> dict[str, Any]:
    """Imports just the schema, since the rest of the package needs the file that this makes."""
    sys.path.insert(0, package)
    types: dict[str, Any] = runpy.run_module("_core.schema")["TYPES"]
    return types


def main(package: str) -> None:
    print(HEADER)
    for record, (_, fields) in read_description(package).items():
        if record not in ONLY_COPIED:
            print("\n".join(declare(record, fields)))


if __name__ == "__main__":
    main(sys.argv[1])
