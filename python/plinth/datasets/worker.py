"""The child process: it reads a job from each line of its input, and answers with lines of JSON.

{}                  it is still at work
{"entry": ...}      the model is rendered, or has failed
{"fatal": ...}      no model could succeed here, as when there is no driver or the disk is full
"""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
from pathlib import Path
from typing import Any, Callable

from ..errors import Error
from ..loading import load_scene
from ..rendering import Renderer
from . import folder
from .jobs import Job, error_as_data, failed_entry
from .model import render_model


def _read_jobs(jobs: queue.SimpleQueue[Job]) -> None:
    """The input ends when the parent does, however that ends. Then this process must too, even within a model."""
    try:
        for line in sys.stdin.buffer:
            jobs.put(json.loads(line))
    finally:
        os._exit(0)


def _set_up(job: Job) -> Renderer:
    if not (Path(job["out"]) / folder.MANIFEST).exists():
        raise Error(
            "a worker can't see this folder; all machines must have it and the models at the same paths",
            "file",
            job["out"],
        )
    renderer = Renderer(job["device"])
    # With no passes, this only checks the size against the GPU's limit, and loads the environment.
    options: dict[str, Any] = {name: job["settings"]["picture"].get(name) for name in ("size", "environment")}
    renderer.render(load_scene(b"v 0 0 0\n", {"name": job["out"]}), passes=[], **options)
    return renderer


def _answer(renderer: Renderer, job: Job, still_alive: Callable[[], None]) -> dict[str, Any]:
    try:
        return {"entry": render_model(renderer, job, still_alive)}
    except Error as error:
        return {"entry": failed_entry(job["source"], error)}
    except MemoryError:
        return {"entry": failed_entry(job["source"], Error("out of memory", "out-of-memory"))}
    except OSError as error:
        return {"fatal": error_as_data(Error.from_os_error(error, job["out"]))}
    except Exception as error:
        return {"entry": failed_entry(job["source"], Error(f"plinth failed on it with {error!r}"))}


def serve() -> None:
    """All of its jobs are of one run."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # a driver may print

    def say(message: dict[str, Any]) -> None:
        try:
            print(json.dumps(message), file=answers, flush=True)
        except BrokenPipeError:  # the parent has gone
            os._exit(0)

    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
    threading.Thread(target=_read_jobs, args=(jobs,), daemon=True).start()
    job = jobs.get()
    try:
        renderer = _set_up(job)
    except Error as error:
        say({"fatal": error_as_data(error)})
        os._exit(0)
    while True:
        say({})
        say(_answer(renderer, job, lambda: say({})))
        job = jobs.get()
