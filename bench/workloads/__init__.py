"""The benchmark's input files, each made the first time that a suite asks for it."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .. import openusd
from ..harness import BenchError
from . import printing, respellings, scans, shapes, takes

LARGE_OBJ = ("scan.obj", "textured.obj", "scene.obj")
EVERYDAY_OBJ = tuple(
    f"{shape}{form}.obj" for shape in ("fitting", "room", "head", "statue") for form in ("", "-bare")
)
CHARACTER_GLB, CHARACTER_FBX = "character.glb", "character.fbx"
EIGHT_MAPS, FIVE_MAPS, ONE_MAP = "eight_maps.obj", "five_maps.glb", "one_map.glb"
TERRAIN_USD, TERRAIN_GLB = ("terrain.usda", "terrain.usdc"), "terrain.glb"
TOWN_USD = ("town.usda", "town.usdc")
HUGE, HUGE_PIECE, HUGE_COPIES = "huge.obj", "scan-negative.obj", 40


@dataclass(frozen=True)
class Workloads:
    folder: Path

    def get(self, name: str) -> Path:
        if not (self.folder / name).exists():
            print(f"Making {self.folder / name}", file=sys.stderr)
            self.folder.mkdir(parents=True, exist_ok=True)
            # Made aside and moved in last, so that an interrupted run leaves no part of a model.
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                self._make(Path(scratch, name))
                for file in sorted(Path(scratch).iterdir(), key=lambda file: file.name == name):
                    file.replace(self.folder / file.name)
        return self.folder / name

    def _make(self, file: Path) -> None:
        for source, respellers in respellings.BY_SOURCE.items():
            if file.name in respellers:
                respellings.write(self.get(source), file, respellers[file.name])
                return
        if file.suffix == ".ktx2":
            subprocess.run(["node", Path(__file__).with_name("basis.mjs"), file], check=True)
            return
        if file.name in (*TERRAIN_USD, TERRAIN_GLB, *TOWN_USD):
            subprocess.run([openusd.find_python(), Path(__file__).with_name("usd_models.py"), file], check=True)
            return
        if file.name == HUGE:
            write_copies(self.get(HUGE_PIECE), file)
            return
        if file.name == printing.NAME:
            printing.write(self.get(printing.SOURCE), file)
            return
        if file.name in takes.WRITERS:
            takes.WRITERS[file.name](file)
            return
        if file.name in scans.WRITERS:
            scans.write(self.get(scans.SOURCE), file)
            return
        for shape in shapes.SHAPES:
            for count in shape.counts:
                if file.name == shape.file_name(count):
                    shape.write(file, count)
                    return
        run_blender(file)


def write_copies(piece: Path, file: Path) -> None:
    """The piece's indices count backward, so each copy has vertices of its own."""
    text = piece.read_bytes()
    with file.open("wb") as output:
        for copy in range(HUGE_COPIES):
            output.write(text.replace(b"\no ", f"\no {copy}".encode()))
    if file.stat().st_size <= 1 << 32:
        raise BenchError(f"{HUGE} is not over 4 GiB")


def blender_script_for(name: str) -> str:
    if name in (EIGHT_MAPS, FIVE_MAPS, ONE_MAP):
        return "textured.py"
    is_everyday = name in (*EVERYDAY_OBJ, CHARACTER_GLB, CHARACTER_FBX)
    return "blender_everyday.py" if is_everyday else "blender_models.py"


def blender_environment() -> dict[str, str]:
    """Debian's Blender takes its modules from the first Python on the path, which must be Debian's."""
    return {**os.environ, "PATH": os.pathsep.join(["/usr/bin", *os.get_exec_path()])}


def run_blender(file: Path) -> None:
    script = Path(__file__).with_name(blender_script_for(file.name))
    # One thread, because more change the last digit of some normals.
    blender = ["blender", "--background", "--threads", "1", "--factory-startup"]
    command = [*blender, "--python-exit-code", "1", "--python", str(script), "--", str(file)]
    run = subprocess.run(command, env=blender_environment(), capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise BenchError(f"Blender couldn't make {file.name}:\n{run.stdout}{run.stderr}")
