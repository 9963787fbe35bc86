"""Takes samples: each is a fresh process that times one load."""

from __future__ import annotations

import json
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Sequence


class BenchError(Exception):
    """A result can't be had or can't be trusted."""


@dataclass(frozen=True)
class Contender:
    """A runner with its settings."""

    name: str
    runner: str
    settings: tuple[str, ...] = ()
    every: int = 1  # a slow contender runs only in every nth round
    idle_seconds: int = 0  # wait this long before a sample, instead of warming huge pages
    interpreter: tuple[str, ...] = ()  # for a runner that is a script, given by its full path


@dataclass(frozen=True)
class Sample:
    """What a runner prints; see runners/sample.h."""

    seconds: float
    start_bytes: int
    peak_bytes: int
    triangles: int
    output_bytes: int
    cache_misses: int = 0


@dataclass(frozen=True)
class Result:
    """The samples of one contender on one file."""

    samples: list[Sample]

    @property
    def best(self) -> float:
        return min(sample.seconds for sample in self.samples)

    @property
    def median(self) -> float:
        return statistics.median(sample.seconds for sample in self.samples)

    @property
    def peak_bytes(self) -> int:
        return max(sample.peak_bytes for sample in self.samples)

    @property
    def added_bytes(self) -> int:
        """The peak, less what the process held before the load."""
        return max(sample.peak_bytes - sample.start_bytes for sample in self.samples)

    @property
    def output_bytes(self) -> int:
        return self.samples[0].output_bytes


@dataclass(frozen=True)
class Harness:
    runners: Path
    rounds: int

    def sample(self, contender: Contender, file: Path, address_limit: int = 0) -> Sample:
        runner = str(self.runners / contender.runner)
        command = [*contender.interpreter, runner, str(file), *contender.settings]
        if address_limit:
            command = ["sh", "-c", f'ulimit -v {address_limit // 1024} && exec "$@"', "-", *command]
        if contender.idle_seconds:
            time.sleep(contender.idle_seconds)
        else:
            subprocess.run([self.runners / "warm-pages"], check=True)
        run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if run.returncode != 0:
            raise BenchError(f"{contender.name} exited with {run.returncode} on {file}")
        return Sample(**json.loads(run.stdout))

    def race(
        self, contenders: Sequence[Contender], files: Sequence[Path]
    ) -> dict[tuple[Contender, Path], Result]:
        return self.race_pairs([(contender, file) for file in files for contender in contenders])

    def race_pairs(self, pairs: Sequence[tuple[Contender, Path]]) -> dict[tuple[Contender, Path], Result]:
        """Interleaves the samples, so that a drift in the machine's speed falls on all alike."""
        results = {pair: Result([]) for pair in pairs}
        for file in dict.fromkeys(file for _, file in pairs):
            load_into_cache(file)
        for round_index in range(self.rounds):
            for (contender, file), result in results.items():
                if round_index % contender.every == 0:
                    result.samples.append(self.sample(contender, file))
        return results


def load_into_cache(file: Path) -> None:
    with file.open("rb") as stream:
        while stream.read(1 << 20):
            pass


def agreed_triangles(
    results: dict[tuple[Contender, Path], Result], contenders: Iterable[Contender], *files: Path
) -> int:
    """The triangle count that every sample of these contenders found in these files."""
    witnesses = {
        sample.triangles: f"{contender.name} on {file.name}"
        for contender in contenders
        for file in files
        for sample in results[contender, file].samples
    }
    if len(witnesses) != 1:
        counts = "; ".join(f"{count} from {who}" for count, who in witnesses.items())
        raise BenchError(f"the triangle counts disagree: {counts}")
    return next(iter(witnesses))
