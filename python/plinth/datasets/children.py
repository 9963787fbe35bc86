"""Runs a job in a child process that is kept for the next, and turns its crash or hang into the model's error.

They are plain subprocesses. multiprocessing would import the caller's script again, and a Dask worker may not use it.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from typing import Any

from ..errors import Error
from .jobs import Entry, Job, failed_entry

_START = "import sys; sys.path[:] = sys.argv[1:]; from plinth.datasets.worker import serve; serve()"
_LEAST_TIME_TO_START = 120
_ATTEMPTS = 2  # a process may well be killed through no fault of its model

_lock = threading.Lock()
_runs: dict[str, _Run] = {}


class _Child:
    def __init__(self, threads: int) -> None:
        # Mesa's software renderer would start a thread for each processor. With 0 it uses the caller's.
        shares = {"LP_NUM_THREADS": str(threads if threads > 1 else 0), "OPENBLAS_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**shares, **os.environ},
            start_new_session=True,  # so that Ctrl+C is for the parent alone
        )
        self.has_started = self.is_late = False

    def ask(self, job: Job) -> dict[str, Any] | None:
        """Its answer, or None if it ended first."""
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(json.dumps(job).encode() + b"\n")
            self.process.stdin.flush()
        while True:
            timer = threading.Timer(max(job["timeout"], 0 if self.has_started else _LEAST_TIME_TO_START), self._give_up)
            timer.start()
            line = self.process.stdout.readline()
            timer.cancel()
            if not line.endswith(b"\n"):
                return None
            self.has_started = True
            answer: dict[str, Any] = json.loads(line)
            if answer:
                return answer

    def kill(self) -> None:
        """With the process that it may have forked for Assimp."""
        if self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with contextlib.suppress(BrokenPipeError), self.process:  # which closes its pipes, and waits for it
            pass

    def _give_up(self) -> None:
        self.is_late = True
        self.kill()


class _Run:
    """The children that one call of render_dataset has in this process."""

    def __init__(self) -> None:
        self.idle: list[_Child] = []
        self.busy: set[_Child] = set()
        self.is_over = False

    def take(self, threads: int) -> _Child:
        with _lock:
            if self.is_over:
                raise Error("the run was stopped", "cancelled")
            try:
                child = self.idle.pop() if self.idle else _Child(threads)
            except OSError as error:
                raise Error(f"can't start a worker: {error}", "file") from error
            self.busy.add(child)
        return child

    def give_back(self, child: _Child, is_sound: bool) -> None:
        with _lock:
            self.busy.remove(child)
            if is_sound and not self.is_over:
                return self.idle.append(child)
        child.close()


def _run_named(name: str) -> _Run:
    with _lock:
        return _runs.setdefault(name, _Run())


def _explain(child: _Child, job: Job) -> Error:
    status = child.process.wait()
    ending = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
    if not child.has_started:
        return Error(f"a worker ended with {ending} before it could render anything", "file")
    if child.is_late:
        return Error(f"loading it or drawing one view took over {job['timeout']:g} seconds; raise timeout", "limit")
    return Error(f"the process that rendered it ended with {ending}")


def run_job(run_name: str, job: Job) -> Entry:
    """Raises only what is no fault of the model's."""
    run = _run_named(run_name)
    for _ in range(_ATTEMPTS):
        child = run.take(job["threads"])
        answer = child.ask(job)
        run.give_back(child, is_sound=answer is not None and "entry" in answer and not child.is_late)
        if answer and "fatal" in answer:
            raise Error(**answer["fatal"])
        if answer:
            entry: Entry = answer["entry"]
            return entry
        if child.is_late:
            break
    if not child.has_started:
        raise _explain(child, job)
    return failed_entry(job["source"], _explain(child, job))


def end_run(run_name: str) -> None:
    """Its name stays known, so that a job that was already on its way starts no more children."""
    run = _run_named(run_name)
    with _lock:
        run.is_over = True
        for child in run.busy:
            child.kill()
    while run.idle:
        run.idle.pop().close()
