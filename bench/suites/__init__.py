"""A suite is a module whose `run` races some contenders and prints tables. List new ones here."""

from __future__ import annotations

from typing import Callable

from ..harness import Harness
from ..workloads import Workloads
from . import basis, batch, collada, cook, engine, fbx, gltf, huge, idle, images, meshopt, obj, peers
from . import printing, python, release, render, scaling, scans, spellings, uastc, usd, web

SUITES: dict[str, Callable[[Harness, Workloads], None]] = {
    "peers": peers.run,
    "release": release.run,
    "obj": obj.run,
    "spellings": spellings.run,
    "scaling": scaling.run,
    "huge": huge.run,
    "gltf": gltf.run,
    "meshopt": meshopt.run,
    "fbx": fbx.run,
    "collada": collada.run,
    "usd": usd.run,
    "scans": scans.run,
    "3mf": printing.run,
    "engine": engine.run,
    "images": images.run,
    "basis": basis.run,
    "uastc": uastc.run,
    "cook": cook.run,
    "batch": batch.run,
    "idle": idle.run,
    "render": render.run,
    "web": web.run,
    "python": python.run,
}
