"""Renders views of many models, with depth, normals, masks and a transforms.json for each.

A model that fails is listed in OUT/manifest.json and stops nothing; the exit status is then 1. The same command
resumes a run that was stopped.
"""

from __future__ import annotations

import argparse
import codecs
import math
import os
import sys
from pathlib import Path
from typing import Any, NoReturn

from ..errors import ArgumentError, Error, printable, reporting_os_errors
from .run import render_dataset

_LIMITS = ("memory", "pixel", "depth", "instance", "inflate")
_LOAD_OPTIONS = ("up", "scale", "fit", "root", *(f"{name}_limit" for name in _LIMITS))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {printable(message)}\nTry '{self.prog} --help'.\n")


def size(text: str) -> int | tuple[int, ...]:
    return tuple(map(int, text.lower().split("x"))) if "x" in text.lower() else int(text)


def limit(text: str) -> float:
    power = "KMGT".find(text[-1:].upper()) + 1
    return math.inf if text == "none" else float(text[:-1] if power else text) * 1024.0**power // 1


def _make_parser() -> _Parser:
    parser = _Parser(prog="plinth-dataset", description=__doc__, argument_default=argparse.SUPPRESS)
    add = parser.add_argument
    add("models", nargs="*", metavar="MODEL", default=[])
    add("--list", metavar="FILE", help="a file with a model's path on each line; - for standard input")
    add("-o", "--output", dest="out", metavar="OUT", required=True, help="the folder to write")
    add("--views", type=int, metavar="N", help="the views of each model (default: 12)")
    add("--elevations", type=float, nargs=2, metavar=("LOW", "HIGH"), help="of the cameras, in degrees (-15 60)")
    add("--passes", type=lambda text: text.split(","), metavar="LIST", help="default: color,depth,normal,mask")
    add("-q", "--quiet", dest="progress", action="store_false", help="show no progress")

    add = parser.add_argument_group("pictures, as in plinth render").add_argument
    add("--size", type=size, metavar="N|WxH", help="in pixels (default: 512)")
    add("--fov", type=float, metavar="DEGREES", help="the vertical field of view (default: 35)")
    add("--background", metavar="COLOR", help="transparent (default), environment or '#RRGGBB'")
    add("--shading", metavar="MODE", help="lit (default), phong, unlit, normals, uv or wireframe")
    add("--lights", metavar="WHICH", help="scene, studio or none")
    add("--environment", metavar="FILE", help="light with an equirectangular .hdr or .exr image")
    add("--exposure", type=float, metavar="EV", help="multiply the light by 2^EV (default: metered)")
    add("--no-shadows", action="store_true", help="draw no shadows")
    add("--animation", type=lambda x: int(x) if x.isdecimal() else x, metavar="NAME", help="a clip, by name or number")
    add("--time", type=float, metavar="SECONDS", help="the moment in that clip, or in the first")

    add = parser.add_argument_group("loading").add_argument
    add("--up", metavar="x|y|z", help="the files' up axis, which is turned to become +Y")
    add("--fit", action="store_true", help="centre each model and make its longest side 1")
    add("--scale", type=float, metavar="FACTOR", help="multiply every length")
    add("--root", metavar="DIR", help="the folder tree where the models may name files")
    for name in _LIMITS:
        add(f"--{name}-limit", type=limit, metavar="N", help="such as 1e9, 2G or none")

    add = parser.add_argument_group("where it runs").add_argument
    add("--workers", type=int, metavar="N", help="local processes (default: one for each processor, up to 16)")
    add("--cluster", metavar="ADDRESS", help="a Dask scheduler, such as tcp://host:8786, in their place")
    add("--device", metavar="NAME", help="the EGL device to draw on, by name or number")
    add("--timeout", type=float, metavar="SECONDS", help="for loading a model or drawing one view (default: 300)")
    return parser


def read_list(name: str) -> list[str]:
    """Blank lines and the quotes that file managers put around a path are left out."""
    with reporting_os_errors(name):
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    if b"\0" in data:
        raise ArgumentError("this is no list of paths in UTF-8; save it as such, with one on each line", file=name)
    lines = (os.fsdecode(line.strip()) for line in data.removeprefix(codecs.BOM_UTF8).splitlines())
    return [line[1:-1] if line[0] == line[-1] == '"' else line for line in lines if line]


def main() -> NoReturn:
    parser = _make_parser()
    options: dict[str, Any] = vars(parser.parse_intermixed_args())
    options["load"] = {name: options.pop(name) for name in _LOAD_OPTIONS if name in options}
    try:
        models = options.pop("models") + (read_list(options.pop("list")) if "list" in options else [])
        if not models:
            parser.error("name some models, or a file that lists them with --list")
        counts = render_dataset(models, **options)["counts"]
    except ArgumentError as error:
        parser.error(str(error))
    except Error as error:
        sys.exit(f"{parser.prog}: error: {error}")
    except KeyboardInterrupt:
        parser.exit(130, f"{parser.prog}: stopped; the same command resumes it\n")
    manifest = printable(str(Path(options["out"], "manifest.json")))
    print(f"{counts['rendered']} of {counts['models']} models rendered, {counts['failed']} failed; see {manifest}")
    sys.exit(1 if counts["failed"] else 0)
