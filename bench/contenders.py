"""The contenders that several suites share."""

from dataclasses import replace

from .harness import Contender


def plinth(name: str, *settings: str) -> Contender:
    return Contender(f"plinth, {name}", "run-plinth", settings)


def after_idling(contender: Contender) -> Contender:
    """Linux starts to hand free pages back to a virtual machine's host after two seconds.

    Race these apart from warm contenders, whose warming would linger.
    """
    return replace(contender, idle_seconds=5)


def floor(output_bytes: int) -> Contender:
    return Contender("Floor: read and write, 1 thread", "run-floor", (str(output_bytes),))


DEFAULT = Contender("plinth", "run-plinth")

# The peers below make no normals, so neither does plinth unless the name says so.
TWO_THREADS = plinth("2 threads", "threads=2", "normals=keep")
ONE_THREAD = plinth("1 thread", "threads=1", "normals=keep")
AVX2_ONLY = plinth("1 thread, AVX2 only", "threads=1", "simd=avx2", "normals=keep")
MAKING_NORMALS = plinth("2 threads, making normals", "threads=2")

TINYOBJLOADER = Contender("tinyobjloader, parse only", "run-tinyobjloader")
ASSIMP = Contender("Assimp, ready", "run-assimp", ("triangulate", "join"), every=3)
