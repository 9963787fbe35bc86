"""Runs generated cases, one for each seed, and keeps the files of those that fail.

PLINTH_USD_CASES    how many cases each test runs
PLINTH_USD_SEED     the first seed, 0 by default
PLINTH_USD_SHRINK   if set, a failing case is cut down to what it needs to fail
"""

import os
import random
import shutil
import tempfile
import unittest
from pathlib import Path

from pxr import UsdUtils

from comparison import KnownDifference, Undecided
from shrink import shrink

MOST_FAILURES = 10
# While this lives, OpenUSD prints no warnings. The cases provoke many on purpose.
SILENCE = UsdUtils.CoalescingDiagnosticDelegate()


class SeededTest(unittest.TestCase):
    def hold(self, generate, find_difference, count):
        """`generate(rng, folder)` writes a case and returns it. `find_difference(case)` gives None or a message."""
        first = int(os.environ.get("PLINTH_USD_SEED", 0))
        count = int(os.environ.get("PLINTH_USD_CASES", count))
        failures = undecided = known = 0
        for seed in range(first, first + count):
            folder = Path(tempfile.mkdtemp(prefix=f"plinth-usd-{generate.__name__}-{seed}-"))
            with self.subTest(seed=seed, files=str(folder)):
                try:
                    self.check(generate(random.Random(seed), folder), find_difference)
                except Undecided:
                    undecided += 1
                except KnownDifference:
                    known += 1
                shutil.rmtree(folder)
            SILENCE.TakeUncoalescedDiagnostics()
            failures += folder.exists()
            if failures == MOST_FAILURES:
                return
        print(f"{generate.__name__}: {count} cases, {failures} failed, {known} with a known difference, "
              f"{undecided} that OpenUSD can't compose")
        self.assertLessEqual(known, 1 + count // 30, "too many cases differ for a known reason to explain them")
        self.assertLessEqual(undecided, 1 + count // 5, "too many cases have no answer from OpenUSD")

    def check(self, case, find_difference):
        difference = find_difference(case)
        if difference and os.environ.get("PLINTH_USD_SHRINK"):
            shrink(case.root.parent, lambda: same_kind(find_difference(case), difference))
            difference = find_difference(case)
        if difference:
            self.fail(f"{difference}\n  plinth info {case.root} {' '.join(case.options)}")


def same_kind(message, other):
    """A message names its kind before the first colon."""
    return bool(message) and message.partition(":")[0] == other.partition(":")[0]
