"""Draws one model's views, and writes its folder."""

from __future__ import annotations

import dataclasses
import math
import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np

from .._core.memory import Bytes, Doubles, Floats
from ..errors import Error, Warning
from ..loading import load_scene
from ..pictures import Calibration, Picture, encode_png
from ..pose import Pose
from ..rendering import Renderer
from ..scene import Scene
from . import folder
from .jobs import Entry, Job, Settings

_FIRST_AZIMUTH = 35
_GOLDEN_ANGLE = 180 * (3 - math.sqrt(5))  # steps of this spread any number of views evenly
_FILL = 0.96  # of the picture, by the sphere around the model
_FRAME_KEYS = {"color": "file_path", "depth": "depth_file_path", "normal": "normal_file_path", "mask": "mask_path"}


def _shown_positions(pose: Pose) -> Iterator[Floats]:
    for draw in pose.scene.posed_draws:
        positions = draw.deform("position", pose) if pose.visible(draw.node) else None
        if positions is not None:
            yield positions


def _find_sphere(pose: Pose) -> tuple[Doubles, float]:
    """Around all that shows, with its centre in the middle of that."""
    corners = np.array([(points.min(axis=0), points.max(axis=0)) for points in _shown_positions(pose)], np.float64)
    if len(corners) == 0:
        raise Error("there is nothing to draw", "empty", pose.scene._file)
    centre = (corners[:, 0].min(axis=0) + corners[:, 1].max(axis=0)) / 2
    radius = max(float(np.linalg.norm(points - centre, axis=1).max()) for points in _shown_positions(pose))
    return centre + pose.scene.origin, radius or 1


def _place_eyes(pose: Pose, settings: Settings) -> tuple[Doubles, Doubles]:
    """The target, and eyes on a spiral around it that gives each an equal share of the band between the elevations."""
    centre, radius = _find_sphere(pose)
    (width, height), fov = settings["picture"]["size"], settings["picture"]["fov"]
    slope = _FILL * math.tan(math.radians(fov) / 2) * min(width / height, 1)
    steps = np.arange(settings["views"])
    low, high = np.sin(np.radians(settings["elevations"]))
    rises = low + (high - low) * (steps + 0.5) / len(steps)
    azimuths, level = np.radians(_FIRST_AZIMUTH + _GOLDEN_ANGLE * steps), np.sqrt(1 - rises**2)
    directions = np.stack([level * np.sin(azimuths), rises, level * np.cos(azimuths)], axis=1)
    return centre, centre + directions * radius / math.sin(math.atan(slope))


def _paint(picture: Picture, name: str) -> Bytes:
    """As `plinth render --pass` paints it, on black."""
    if name == "color":
        return picture.color
    rgba = np.full((picture.camera.height, picture.camera.width, 4), 255, np.uint8)
    if name == "mask":
        rgba.view("<u4")[~picture.mask] = 0xFF000000
    else:
        normal = picture.normal
        rgba[..., :3] = normal * 127.5 + 128
        rgba.view("<u4")[(normal[..., 0] == 0) & (normal[..., 1] == 0) & (normal[..., 2] == 0)] = 0xFF000000
    return rgba


def _write_view(picture: Picture, passes: list[str], number: int, scratch: Path) -> dict[str, Any]:
    """Returns its frame for transforms.json, whose cameras have OpenGL's axes: +Y up and +Z backward."""
    frame: dict[str, Any] = {}
    for name in passes:
        frame[_FRAME_KEYS[name]] = file = f"{name}/{number:04}.{'npy' if name == 'depth' else 'png'}"
        (scratch / name).mkdir(exist_ok=True)
        if name == "depth":
            np.save(scratch / file, picture.depth)
        else:
            (scratch / file).write_bytes(encode_png(_paint(picture, name)))
    return {**frame, "transform_matrix": (picture.camera.camera_to_world * (1, -1, -1, 1) + 0.0).tolist()}


def _describe_lens(camera: Calibration) -> dict[str, Any]:
    (fx, _, cx), (_, fy, cy), _ = camera.intrinsics.tolist()
    angles = {"camera_angle_x": 2 * math.atan(cx / fx), "camera_angle_y": 2 * math.atan(cy / fy)}
    return {
        "camera_model": "OPENCV",
        **angles,
        "fl_x": fx,
        "fl_y": fy,
        "cx": cx,
        "cy": cy,
        "w": camera.width,
        "h": camera.height,
    }


def _shows_anything(picture: Picture, name: str) -> bool:
    values = getattr(picture, name)
    return bool((values != values[0, 0]).any())


def _count(scene: Scene, views: int) -> dict[str, int]:
    return {
        "views": views,
        "triangles": sum(draw.index_count // 3 for draw in scene.draws if draw.topology == "triangles"),
        "vertices": sum(draw.vertex_count for draw in scene.draws),
        **{name: len(getattr(scene, name)) for name in ("draws", "materials", "images", "animations")},
    }


def _list_inputs(scene: Scene, job: Job) -> list[str]:
    """With where its missing files belong, so that it is drawn again once they are there."""
    beside = os.path.dirname(job["source"])
    missing = [os.path.join(beside, image.path) for image in scene.images if not image.found]
    missing += [beside for warning in scene.warnings if warning.code in ("missing-library", "missing-layer")]
    return [*scene.files, *missing, *filter(None, [job["settings"]["picture"].get("environment")])]


def render_model(renderer: Renderer, job: Job, still_alive: Callable[[], None]) -> Entry:
    """An Error is the model's fault, and an OSError the output's."""
    settings, out = job["settings"], Path(job["out"])
    before = folder.stamp([job["source"]])
    scene = load_scene(job["source"], {"mipmaps": True, "threads": job["threads"], **settings["load"]})
    inputs = {**folder.stamp(_list_inputs(scene, job)), **before}
    options = dict(settings["picture"])
    pose = scene.pose(options.pop("animation", None), options.pop("time", None))
    if "variant" in options:
        pose.set_variant(options.pop("variant"))
    target, eyes = _place_eyes(pose, settings)
    scratch = folder.new_scratch(out)
    scratch.mkdir()
    written: list[Future[dict[str, Any]]] = []
    blanks = 0
    with ThreadPoolExecutor(job["threads"]) as writers:  # a view is compressed while the next is drawn
        for number, eye in enumerate(eyes):
            still_alive()
            picture = renderer.render(pose, eye=eye, target=target, **options)
            blanks += not _shows_anything(picture, options["passes"][-1])
            if number >= job["threads"]:
                written[number - job["threads"]].result()
            written.append(writers.submit(_write_view, picture, options["passes"], number, scratch))
    frames = [frame.result() for frame in written]
    folder.write_json(scratch / "transforms.json", {**_describe_lens(picture.camera), "frames": frames})
    blank = Warning(
        "blank-pictures",
        "a view shows nothing: the model is invisible, or one-sided and seen from behind",
        job["source"],
        0,
        0,
        blanks,
    )
    entry: Entry = {
        "source": job["source"],
        "folder": job["folder"],
        "status": "rendered",
        "counts": _count(scene, len(frames)),
        "warnings": [dataclasses.asdict(x) for x in (*scene.warnings, *picture.warnings, *[blank] * (blanks > 0))],
        "error": None,
    }
    folder.publish(scratch, out / job["folder"], entry, settings, inputs)
    return entry
