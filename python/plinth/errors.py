"""What went wrong, and what was repaired."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from typing import Iterator


def printable(text: str) -> str:
    """With control characters and bytes that are not UTF-8 escaped, so that it is safe in a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _with_place(file: str, line: int, text: str) -> str:
    return f"{file}:{line}: {text}" if line else f"{file}: {text}" if file else text


class Error(Exception):
    """Any failure of plinth's.

    `status` is "argument", "file", "format", "data", "empty", "out-of-memory", "limit" or "cancelled". `file` is the
    one at fault, or "". `line` counts from 1, and is 0 if the fault has none; a binary file has an `offset` instead.
    """

    def __init__(self, cause: str, status: str = "data", file: str = "", line: int = 0, offset: int = 0) -> None:
        super().__init__(cause, status, file, line, offset)
        self.cause, self.status, self.file, self.line, self.offset = printable(cause), status, file, line, offset

    def __str__(self) -> str:
        cause = f"byte {self.offset}: {self.cause}" if self.offset and not self.line else self.cause
        return _with_place(printable(self.file), self.line, cause)

    @staticmethod
    def from_os_error(error: OSError, file: str = "") -> Error:
        return Error(error.strerror or str(error), "file", file or str(error.filename or ""))


class ArgumentError(Error, TypeError, ValueError):
    """An argument or option is invalid."""

    def __init__(self, cause: str, status: str = "argument", file: str = "", line: int = 0, offset: int = 0) -> None:
        super().__init__(cause, status, file, line, offset)


@contextlib.contextmanager
def reporting_os_errors(file: str = "") -> Iterator[None]:
    """Raises an Error in an OSError's place. It names `file`, or else the one that the system did."""
    try:
        yield
    except OSError as error:
        raise Error.from_os_error(error, file) from error


@dataclass(frozen=True)
class Warning:
    """Something that was skipped, repaired or guessed. It is never raised or printed."""

    code: str  # stable, such as "missing-texture"
    message: str
    file: str
    line: int  # of the first occurrence, from 1; 0 if it has none
    offset: int
    count: int

    def __str__(self) -> str:
        return _with_place(self.file, self.line, f"{self.message} [{self.code}]")
