"""Pictures with no display, through EGL."""

from __future__ import annotations

import copy
import os
import threading
import weakref
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import NDArray

from . import views
from ._core.arguments import StrPath, Struct, as_text, call, refuse
from ._core.fields import RenderModelFields
from ._core.library import native
from ._core.memory import Doubles, Memory
from ._core.records import read_values
from .errors import ArgumentError, Error, reporting_os_errors
from .loading import load_scene
from .pictures import Calibration, Picture
from .pose import Pose
from .scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Unpack

Subject = Union[Scene, Pose, StrPath]

# The process that started the graphics driver. Its threads don't survive a fork, so a child would wait for ever.
_driver_process: int | None = None
_shared: Renderer | None = None
_shared_lock = threading.Lock()


def _claim_driver() -> None:
    global _driver_process
    if _driver_process not in (None, os.getpid()):
        advice = 'start processes with multiprocessing\'s "spawn", or render only after they are forked'
        raise Error(f"the graphics driver can't draw in a fork of a process that has rendered; {advice}", "argument")
    _driver_process = os.getpid()


class _Context:
    """The C renderer, and the one model that it holds. Use it only with its lock."""

    def __init__(self, device: str | None) -> None:
        if not hasattr(native, "plinth_renderer_create_sized"):
            advice = "install OpenGL's and EGL's headers (on Debian: libgl-dev libegl-dev), and then plinth again"
            raise Error(f"this plinth was built without its renderer; {advice}", "file")
        _claim_driver()
        options = Struct("renderer_options", {"headless": True, "device": device})
        self.address = call(native.plinth_renderer_create_sized, options.address, options.size, file="")
        self.lock = threading.Lock()
        self.model: RenderModelFields | None = None
        self.scene: weakref.ref[Scene] | None = None

    def upload(self, scene: Scene) -> RenderModelFields:
        if self.model is None or self.scene is None or self.scene() is not scene:
            self.free_model()
            address = call(native.plinth_renderer_upload, self.address, scene._address, file=scene._file)
            self.model = RenderModelFields(Memory(address, needs=scene._memory), address)
            self.scene = weakref.ref(scene, self._forget)
        return self.model

    def free_model(self) -> None:
        if self.model is not None:
            native.plinth_render_model_free(self.model._address)
        self.model = self.scene = None

    def _forget(self, scene: weakref.ref[Scene]) -> None:
        """Any thread may be here, even within `render`. If the lock is taken, the next upload frees the model."""
        if os.getpid() == _driver_process and self.lock.acquire(blocking=False):
            if scene is self.scene:
                self.free_model()
            self.lock.release()

    def close(self) -> None:
        if os.getpid() == _driver_process:
            with self.lock:
                self.free_model()
                native.plinth_renderer_free(self.address)
                self.address = 0


class Renderer:
    """Keeps an OpenGL context, its shaders and its environment for any number of models.

    It also keeps the last scene on the GPU, until that scene goes or another is drawn. Threads take turns at it.
    `device` is an EGL device's number or a part of its name. The default is a GPU, or else Mesa's software renderer.
    """

    def __init__(self, device: str | int | None = None) -> None:
        self._context = _Context(None if device is None else str(device))
        self._environment: tuple[bytes, int] | None = None
        self._close = weakref.finalize(self, self._context.close)
        self._close.atexit = False  # a thread may still be drawing

    def render(self, scene: Subject, **options: Unpack[views.ViewOptions]) -> Picture:
        """As `plinth.render`."""
        chosen = views.take_options(options)
        view, passes = views.begin_view(chosen), views.choose_passes(chosen)
        model, pose = _choose_moment(scene, chosen)
        view.set(pose=pose and pose._address)
        views.aim_view(view, model, chosen)
        _claim_driver()
        with self._context.lock:
            if not self._context.address:
                raise ArgumentError("the renderer is closed")
            self._use_environment(chosen.get("environment"))
            uploaded = self._context.upload(model)
            view = _place_camera(uploaded, view, model._file)
            drawn = self._draw(uploaded, view, passes, model._file)
            return Picture(_calibrate(uploaded, view, model.origin, model._file), uploaded.warnings, drawn)

    def close(self) -> None:
        """Frees the context now, and not when the renderer goes."""
        self._close()

    def __enter__(self) -> Renderer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _use_environment(self, path: StrPath | None) -> None:
        with reporting_os_errors():
            wanted = (
                None if path is None else (os.path.abspath(as_text("environment", path)), os.stat(path).st_mtime_ns)
            )
        if wanted != self._environment:
            image = wanted and Memory(
                call(native.plinth_load_image_sized, wanted[0], None, 0), native.plinth_image_free
            )
            file = os.fsdecode(path or "")
            call(native.plinth_renderer_set_environment, self._context.address, image and image.address, file=file)
            self._environment = wanted

    def _draw(self, model: RenderModelFields, view: Struct, passes: list[str], file: str) -> dict[str, NDArray[Any]]:
        """The renderer's own pixels last only until its next picture, so these are copies."""
        arguments = self._context.address, model._address, view.address, view.size
        shape, borrowed = (view.get("height"), view.get("width")), Memory(0)
        drawn = {}
        if "color" in passes:
            pixels = call(native.plinth_render_pixels_sized, *arguments, file=file)
            drawn["color"] = borrowed.view(pixels, np.uint8, *shape, 4)
        if set(passes) - {"color"}:
            made = read_values("passes", call(native.plinth_render_passes_sized, *arguments, file=file))
            drawn["depth"] = borrowed.view(made["depth"], np.float32, *shape)
            drawn["normal"] = borrowed.view(made["normal"], np.float32, *shape, 3)
            drawn["mask"] = borrowed.view(made["mask"], np.bool_, *shape)
        return {name: drawn[name].copy() for name in passes}


def _choose_moment(subject: Subject, options: dict[str, Any]) -> tuple[Scene, Pose | None]:
    if isinstance(subject, (str, os.PathLike)):
        subject = load_scene(subject, {"mipmaps": True})
    if isinstance(subject, Pose):
        if "animation" in options or "time" in options:
            raise ArgumentError("a pose is a moment already, so it can't go with animation or time")
        pose = copy.copy(subject) if "variant" in options else subject
    elif not isinstance(subject, Scene):
        refuse("scene", "a path, a Pose, or a Scene from plinth.load", subject)
    elif options.keys() & {"animation", "time", "variant"}:
        pose = subject.pose(options.get("animation"), options.get("time"))
    else:
        return subject, None
    return pose.scene, pose.set_variant(options["variant"]) if "variant" in options else pose


def _place_camera(model: RenderModelFields, view: Struct, file: str) -> Struct:
    """Frames the model tightly, as the program does. A scene's camera stays, since its lights go with it."""
    is_aimed = view.get("has_eye") or view.get("has_target")
    placed, framing = view.copy(), Struct("framing", {"tight": not is_aimed, "all_around": view.get("turn") != 0})
    call(
        native.plinth_place_camera_sized,
        model._address,
        placed.address,
        placed.size,
        framing.address,
        framing.size,
        file=file,
    )
    if is_aimed and (placed.get("eye") == placed.get("target")).all():
        raise ArgumentError("the eye is at the target; give another eye or target", file=file)
    return view if view.get("camera") else placed


def _calibrate(model: RenderModelFields, view: Struct, origin: Doubles, file: str) -> Calibration:
    found = Struct("calibration")
    call(native.plinth_render_calibration_sized, model._address, view.address, view.size, found.address, file=file)
    values = found.read()
    intrinsics, extrinsics = np.diag([*values["focal_length"], 1]), np.ascontiguousarray(values["world_to_camera"])
    intrinsics[:2, 2] = values["center"]
    extrinsics[:3, 3] -= extrinsics[:3, :3] @ origin
    return Calibration(intrinsics, extrinsics + 0.0, values["width"], values["height"], values["is_orthographic"])


def render(scene: Subject, **options: Unpack[views.ViewOptions]) -> Picture:
    """Draws a scene, a pose or the model at a path, with no display.

    By default it shows the whole model at 1024 x 768. `size`, `eye`, `target`, `fov` and the other options are the
    program's; `plinth.views.ViewOptions` lists them. All calls share one `Renderer`.
    """
    global _shared
    _claim_driver()
    with _shared_lock:
        _shared = _shared or Renderer()
    return _shared.render(scene, **options)
