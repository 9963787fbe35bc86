"""plinth's whole load of binary glTF files, beside Assimp's."""

from __future__ import annotations

from pathlib import Path

from ..harness import Contender, Harness, Result
from ..workloads import Workloads
from .beside_assimp import Race

# glTF is indexed already, so Assimp is not asked to join vertices.
ASSIMP = Contender("Assimp, Triangulate alone", "run-assimp", ("triangulate",))

# The least multiples of Assimp's speed, on two threads.
SPEED_TARGETS = {"textured.glb": 8, "scene.glb": 6}


def memory_target(file: Path, own: Result, _peer: Result) -> float:
    return 1.25 * (file.stat().st_size + own.output_bytes)


def run(harness: Harness, workloads: Workloads) -> None:
    Race("glTF", ASSIMP, SPEED_TARGETS, memory_target).run(harness, workloads)
    print("\nThe memory target is the file plus the output, and 25% more.")
