"""A slicer's 3MF file, beside Assimp."""

from __future__ import annotations

from ..contenders import ASSIMP, MAKING_NORMALS
from ..harness import Harness
from ..workloads import Workloads, printing
from .beside_assimp import Race


def run(harness: Harness, workloads: Workloads) -> None:
    race = Race("3MF", ASSIMP, {printing.NAME: 8}, lambda _file, _own, peer: peer.peak_bytes / 2, MAKING_NORMALS)
    race.run(harness, workloads)
    print("\nThe targets are for the first row, which is the default call. The memory target is half of Assimp's peak.")
