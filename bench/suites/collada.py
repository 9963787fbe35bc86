"""plinth's whole load of Collada files from Blender, beside Assimp's."""

from __future__ import annotations

from ..contenders import ASSIMP
from ..harness import Harness
from ..workloads import Workloads
from .beside_assimp import Race

# The least multiples of Assimp's speed, on two threads.
SPEED_TARGETS = {"textured.dae": 8, "scene.dae": 8}


def run(harness: Harness, workloads: Workloads) -> None:
    race = Race("Collada", ASSIMP, SPEED_TARGETS, lambda _file, _own, peer: peer.peak_bytes / 2)
    race.run(harness, workloads)
    print("\nThe memory target is half of Assimp's peak.")
