"""The one function: checks what is asked for, finds what is done already, and keeps the manifest."""

from __future__ import annotations

import contextlib
import json
import os
import threading
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, Generator, Iterable, Mapping, Union

import numpy as np

from .. import views as view_options
from .._core.arguments import StrPath, as_list, as_number, as_text, as_vector, as_whole, refuse
from .._core.fields import LoadOptions
from .._core.library import native
from ..errors import ArgumentError
from ..loading import encode_options
from . import executors, folder
from .jobs import Entry, Job, Manifest, Settings, pending_entry
from .progress import ProgressLine

if TYPE_CHECKING:
    from typing_extensions import Unpack

Progress = Union[bool, Callable[[int, int, Entry], object]]

_MOST_VIEWS = 10000  # so that their numbers have four digits, and their names sort
_MOST_DEFAULT_WORKERS = 16  # each has a context, which may be on one GPU
_DEFAULTS = {"size": 512, "fov": 35, "background": "transparent", "fixed_studio": True}
_CAMERA_OPTIONS = ("eye", "target", "up", "orbit", "turn", "camera", "orthographic_height")


def _absolute(name: str, path: Any) -> str:
    return os.path.abspath(os.fsdecode(as_text(name, path)))


def _as_plain_data(value: Any) -> Any:
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    return refuse("a data set's options", "names, numbers and paths", value)


def _settle_picture(options: Mapping[str, Any]) -> dict[str, Any]:
    picture = {**_DEFAULTS, **view_options.take_options(options)}
    for name in picture.keys() & _CAMERA_OPTIONS:
        advice = '; for a file\'s up axis, give load={"up": "z"}' if name == "up" else ""
        raise ArgumentError(f"a data set places its own cameras, so it takes no {name}{advice}")
    view_options.begin_view(picture)
    picture.update(size=view_options.choose_size(picture), passes=view_options.choose_passes(picture))
    if not picture["passes"]:
        refuse("passes", "at least one", [])
    if "time" in picture:
        as_number("time", picture["time"])
    if "environment" in picture:
        picture["environment"] = _absolute("environment", picture["environment"])
    return picture


def _settle_load(options: Any) -> dict[str, Any]:
    if not isinstance(options, Mapping):
        refuse("load", "a dict of plinth.load's options", options)
    load = {name: value for name, value in options.items() if value is not None}
    if "clips" in load:
        load["clips"] = [_absolute("clips", clip) for clip in as_list("clips", load["clips"])]
    for name in load.keys() & {"root", "fallback_texture"}:
        load[name] = _absolute(name, load[name])
    encode_options(load)
    return {name: 2**64 - 1 if name.endswith("_limit") and x == np.inf else x for name, x in load.items()}


def _settle(views: int, elevations: Any, load: Any, options: Mapping[str, Any]) -> Settings:
    """As they are after a trip through JSON, so that they compare with those of an earlier run."""
    low, high = as_vector("elevations", elevations, 2)
    if not -90 <= low <= high <= 90:
        refuse("elevations", "the lowest and the highest, in degrees from -90 to 90", elevations)
    given = {
        "views": as_whole("views", views, 1, _MOST_VIEWS),
        "elevations": [low, high],
        "load": _settle_load(load or {}),
        "picture": _settle_picture(options),
    }
    settings: Settings = json.loads(json.dumps(given, default=_as_plain_data))
    return settings


def _make_manifest(settings: Settings, entries: Iterable[Entry]) -> Manifest:
    models = list(entries)
    statuses = Counter(entry["status"] for entry in models)
    counts = {
        "models": len(models),
        "rendered": statuses["rendered"],
        "failed": statuses["failed"],
        "pending": statuses["pending"],
        "views": sum(entry["counts"].get("views", 0) for entry in models),
        "warnings": sum(len(entry["warnings"]) for entry in models),
    }
    return {"generator": folder.GENERATOR, "settings": settings, "counts": counts, "models": models}


def _collect(
    finished: Generator[Entry, None, None], entries: dict[str, Entry], save: Callable[[], None], progress: Progress
) -> None:
    """The manifest is saved as often as takes a fiftieth of the time, and again however the run ends."""
    with contextlib.ExitStack() as stack:
        stack.callback(save)
        stack.enter_context(contextlib.closing(finished))
        done = sum(entry["status"] == "rendered" for entry in entries.values())
        if progress is True:
            progress = stack.enter_context(contextlib.closing(ProgressLine(len(entries), done)))
        next_save = 0.0
        for done, entry in enumerate(finished, done + 1):
            entries[entry["source"]] = entry
            start = time.monotonic()
            if start >= next_save:
                save()
                next_save = start + 50 * (time.monotonic() - start)
            if callable(progress):
                progress(done, len(entries), entry)


def render_dataset(
    models: Iterable[StrPath] | StrPath,
    out: StrPath,
    views: int = 12,
    *,
    elevations: tuple[float, float] = (-15, 60),
    load: LoadOptions | None = None,
    workers: int | None = None,
    cluster: Any = None,
    device: str | int | None = None,
    timeout: float = 300,
    progress: Progress = True,
    **options: Unpack[view_options.ViewOptions],
) -> Manifest:
    """Writes `views` views of each model into a folder of its own in `out`, and returns the manifest.

    A model that fails is listed there and stops nothing. Calling it again does only what is missing or outdated.

    elevations  The band around the model over which the cameras are spread, in degrees.
    load        Options for `plinth.load`, such as {"up": "z", "fit": True}.
    workers     How many local processes; by default one for each processor, up to 16.
    cluster     In their place: a Dask client, cluster or scheduler's address.
    timeout     The seconds that loading a model or drawing one view may take.
    progress    True shows it on standard error. A function gets the models done, all of them, and the latest's entry.
    options     Those of `render` that don't place the camera. `size` is 512, and the background transparent.
    """
    settings, root = _settle(views, elevations, load, options), Path(_absolute("out", out))
    sources = list(dict.fromkeys(_absolute("a model", model) for model in as_list("models", models)))
    if not sources:
        raise ArgumentError("there are no models in the list")
    seconds = threading.TIMEOUT_MAX if timeout == np.inf else min(as_number("timeout", timeout), threading.TIMEOUT_MAX)
    if seconds <= 0:
        refuse("timeout", "a number of seconds above 0", timeout)
    processors = native.plinth_processor_count()
    most_workers = min(processors, _MOST_DEFAULT_WORKERS) if workers is None else as_whole("workers", workers, 1)

    def start(names: dict[str, str]) -> Generator[Entry, None, None]:
        count = max(min(most_workers, len(names)), 1)
        threads = max(processors // count, 1) if cluster is None else 1
        on = None if device is None else str(device)
        jobs = [
            Job(source=x, out=str(root), folder=name, settings=settings, device=on, threads=threads, timeout=seconds)
            for x, name in names.items()
        ]
        return executors.run_locally(jobs, count) if cluster is None else executors.run_on_dask(jobs, cluster)

    def save() -> None:
        folder.write_manifest(root, _make_manifest(settings, entries.values()))

    with folder.claim(root, settings):
        names = dict(zip(sources, folder.name_folders(root, sources)))
        entries = {x: folder.finished_entry(root / names[x], settings) or pending_entry(x) for x in sources}
        save()
        _collect(
            start({x: names[x] for x in sources if entries[x]["status"] == "pending"}), entries, save, progress
        )
    return _make_manifest(settings, entries.values())
