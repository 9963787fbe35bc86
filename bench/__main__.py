"""Runs the chosen suites and prints their results as Markdown."""

import argparse
import sys
from pathlib import Path

from .harness import BenchError, Harness
from .report import describe_machine
from .suites import SUITES
from .workloads import Workloads


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--runners", type=Path, default=Path("build/bench"))
    parser.add_argument("--workloads", type=Path, default=Path("build/workloads"))
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in SUITES:
            parser.error(f"no suite is named {name}; choose from {', '.join(SUITES)}")
    if arguments.rounds < 1:
        parser.error("there must be at least one round")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    harness = Harness(arguments.runners, arguments.rounds)
    workloads = Workloads(arguments.workloads)
    print(describe_machine())
    print(f"Times are the best of {harness.rounds}, with the median in brackets. MB is 10^6 bytes.")
    try:
        for name in arguments.suites or SUITES:
            SUITES[name](harness, workloads)
    except BenchError as error:
        sys.exit(f"bench: {error}")


main()
