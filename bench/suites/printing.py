"""A slicer's 3MF file, beside Assimp."""

from __future__ import annotations

from ..contenders import ASSIMP
from ..harness import Harness
from ..workloads import Workloads, printing
from .beside_assimp import Race


def run(harness: Harness, workloads: Workloads) -> None:
    Race("3MF", ASSIMP, {printing.NAME: 8}, lambda _file, _own, peer: peer.peak_bytes / 2).run(harness, workloads)
    print("\nThe memory target is half of Assimp's peak.")
