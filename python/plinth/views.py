"""The options of a picture, checked and turned into a plinth_view."""

from __future__ import annotations

import re
from typing import Any, Literal, Mapping, Sequence, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._core.arguments import StrPath, Struct, as_choice, as_list, as_number, as_vector, as_whole, check_names, refuse
from .errors import ArgumentError
from .scene import Animation, Camera, Scene, Variant

PASSES = ["color", "depth", "normal", "mask"]

_DEFAULT_SIZE = 1024, 768
_AS_IN_C = ("up", "orthographic_height", "turn", "shading", "lights", "no_shadows", "fixed_studio")


class ViewOptions(TypedDict, total=False):
    """As the program's options of the same names. Angles are in degrees."""

    size: int | tuple[int, int]  # a square's side, or the width and height
    passes: str | Sequence[str]  # all four by default
    eye: ArrayLike
    target: ArrayLike
    up: ArrayLike
    fov: float  # vertical
    orbit: tuple[float, float]  # azimuth and elevation
    turn: float  # then carries the camera round the upright line through its target
    orthographic_height: float
    camera: Camera | str | int  # one of the file's
    shading: Literal["lit", "phong", "unlit", "normals", "uv", "wireframe"]
    lights: Literal["default", "scene", "studio", "none"]
    fixed_studio: bool
    environment: StrPath
    exposure: float
    no_shadows: bool
    background: str | tuple[int, int, int]  # "transparent", "environment", "#RRGGBB" or three bytes
    animation: Animation | str | int
    time: float
    variant: Variant | str | int


def take_options(options: Mapping[str, Any]) -> dict[str, Any]:
    check_names(options, ViewOptions.__annotations__)
    return {name: value for name, value in options.items() if value is not None}


def choose_passes(options: Mapping[str, Any]) -> list[str]:
    chosen = {as_choice("a pass", name, PASSES) for name in as_list("passes", options.get("passes", PASSES))}
    return [PASSES[index] for index in sorted(chosen)]


def choose_size(options: Mapping[str, Any]) -> tuple[int, int]:
    size = options.get("size", _DEFAULT_SIZE)
    sides = [size, size] if isinstance(size, (int, float, np.number)) else as_list("size", size)
    if len(sides) != 2:
        refuse("size", "a number of pixels, or a width and a height", size)
    return as_whole("size", sides[0], 1), as_whole("size", sides[1], 1)


def _set_background(view: Struct, background: Any) -> None:
    if not isinstance(background, str):
        parts = as_list("background", background)  # floats would mean 0 to 1
        are_bytes = all(isinstance(part, (int, np.integer)) and 0 <= part <= 255 for part in parts)
        color = [int(part) for part in parts] if are_bytes else []
    elif background in ("transparent", "environment"):
        return view.set(background=background)
    else:
        color = list(bytes.fromhex(background[1:])) if re.fullmatch("#[0-9a-fA-F]{6}", background) else []
    if len(color) != 3:
        refuse("background", '"transparent", "environment", "#RRGGBB" or three whole numbers up to 255', background)
    view.set(background="color", background_color=color)


def begin_view(options: Mapping[str, Any]) -> Struct:
    """All that is the same for any scene."""
    width, height = choose_size(options)
    view = Struct("view", {"width": width, "height": height, **{name: options.get(name) for name in _AS_IN_C}})
    if "fov" in options:
        if not 0 < as_number("fov", options["fov"]) < 180:
            refuse("fov", "an angle in degrees, between 0 and 180", options["fov"])
        view.set(fov=options["fov"])
    if "orthographic_height" in options and view.get("orthographic_height") <= 0:
        refuse("orthographic_height", "above 0", options["orthographic_height"])
    if "exposure" in options:
        if abs(as_number("exposure", options["exposure"])) > 64:
            refuse("exposure", "a number of stops from -64 to 64", options["exposure"])
        view.set(exposure=options["exposure"], has_exposure=True)
    if "orbit" in options:
        if "eye" in options or "camera" in options:
            raise ArgumentError("orbit places the camera, so it can't go with eye or camera")
        azimuth, elevation = as_vector("orbit", options["orbit"], 2)
        view.set(azimuth=azimuth, elevation=elevation, has_orbit=True)
    if "background" in options:
        _set_background(view, options["background"])
    return view


def _find_camera(scene: Scene, wanted: Any) -> Camera:
    """A name may be that of the camera's node too."""
    if isinstance(wanted, str) and all(camera.name != wanted for camera in scene.cameras):
        wanted = next((camera for camera in scene.cameras if camera.node.name == wanted), wanted)
    return scene._find("camera", scene.cameras, wanted)


def aim_view(view: Struct, scene: Scene, options: Mapping[str, Any]) -> None:
    """Places are in the file's coordinates, as a TriangleMesh's vertices are."""
    for name in ("eye", "target"):
        if name in options:
            view.set(**{name: as_vector(name, options[name], 3) - scene.origin, f"has_{name}": True})
    if "camera" in options:
        view.set(camera=_find_camera(scene, options["camera"])._address)
