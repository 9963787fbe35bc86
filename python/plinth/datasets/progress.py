"""Shows on standard error how far a run is."""

from __future__ import annotations

import datetime
import sys
import time

from ..errors import Error
from .jobs import Entry

_SECONDS_BETWEEN_LOG_LINES = 10


class ProgressLine:
    """A terminal or a notebook gets one line that changes, and a log gets a new one now and then."""

    def __init__(self, total: int, resumed: int) -> None:
        self.total, self.resumed, self.failed = total, resumed, 0
        self.start = self.last_shown = time.monotonic()
        self.rewrites = sys.stderr.isatty() or "ipykernel" in sys.modules
        self.width = 0
        self._show(resumed)

    def __call__(self, done: int, total: int, entry: Entry) -> None:
        if entry["error"]:
            self.failed += 1
            error = Error(**entry["error"])
            error.cause = f"error: {error.cause}"
            self._write(str(error), stays=True)
        is_due = done in (self.resumed + 1, total) or time.monotonic() > self.last_shown + _SECONDS_BETWEEN_LOG_LINES
        if self.rewrites or is_due:
            self._show(done)

    def close(self) -> None:
        if self.width:
            print(file=sys.stderr)

    def _show(self, done: int) -> None:
        self.last_shown = time.monotonic()
        words = [f"plinth: {done}/{self.total} models ({100 * done // self.total}%)"]
        words += [
            f"{count} {what}" for count, what in ((self.resumed, "from before"), (self.failed, "failed")) if count
        ]
        if self.resumed < done < self.total:
            seconds = (self.last_shown - self.start) * (self.total - done) / (done - self.resumed)
            words.append(f"{datetime.timedelta(seconds=round(seconds))} left")
        self._write(", ".join(words), stays=not self.rewrites)

    def _write(self, text: str, stays: bool) -> None:
        line = f"\r{text:{self.width}}" if self.rewrites else text
        print(line, end="\n" if stays else "", file=sys.stderr, flush=True)
        self.width = 0 if stays else len(text)
