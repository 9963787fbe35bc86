"""Spreads jobs over this machine's processors or over a Dask cluster, and yields their entries as they finish."""

from __future__ import annotations

import concurrent.futures as futures
import contextlib
import importlib
import itertools
import uuid
from typing import Any, Generator, Iterator

from ..errors import Error
from .children import end_run, run_job
from .jobs import Entry, Job, failed_entry

_LEAST_AHEAD = 256  # jobs are handed out a few at a time, as there may be millions


def _complete(executor: futures.Executor, run_name: str, jobs: list[Job], ahead: int) -> Iterator[tuple[Job, Any]]:
    waiting = iter(jobs)
    running: dict[futures.Future[Entry], Job] = {}
    while True:
        for job in itertools.islice(waiting, max(ahead, _LEAST_AHEAD) - len(running)):
            running[executor.submit(run_job, run_name, job)] = job
        if not running:
            return
        for future in futures.wait(running, return_when=futures.FIRST_COMPLETED).done:
            yield running.pop(future), future


def run_locally(jobs: list[Job], workers: int) -> Generator[Entry, None, None]:
    """Each thread only waits for its child."""
    executor, run_name = futures.ThreadPoolExecutor(workers), uuid.uuid4().hex
    try:
        for _, future in _complete(executor, run_name, jobs, 2 * workers):
            yield future.result()
    finally:
        end_run(run_name)
        executor.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _connect(distributed: Any, cluster: Any) -> Iterator[Any]:
    """A client that the caller gave stays open."""
    if isinstance(cluster, distributed.Client):
        yield cluster
        return
    try:
        client = distributed.Client(cluster, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise Error(f"can't reach the Dask cluster: {error}", "argument") from error
    with client:
        yield client


def run_on_dask(jobs: list[Job], cluster: Any) -> Generator[Entry, None, None]:
    """Dask gives a lost worker's jobs to the others. That is safe, since a model's folder appears whole."""
    try:
        distributed = importlib.import_module("distributed")
    except ImportError as error:
        raise Error(f"a cluster needs Dask's `distributed` package: {error}", "argument") from error
    run_name = uuid.uuid4().hex
    with _connect(distributed, cluster) as client:
        executor = client.get_executor(pure=False)
        try:
            for job, future in _complete(executor, run_name, jobs, 4 * sum(client.nthreads().values())):
                try:
                    yield future.result()
                except distributed.KilledWorker:
                    yield failed_entry(job["source"], Error("several of the cluster's workers died while they had it"))
        except Error:
            raise
        except Exception as error:
            advice = "is it running, with plinth installed on every worker?"
            raise Error(f"the Dask cluster failed with {error!r}; {advice}", "file") from error
        finally:
            with contextlib.suppress(Exception):  # what is gone needs no cleaning up
                executor.shutdown(wait=False)
                client.run(end_run, run_name, on_error="ignore")
