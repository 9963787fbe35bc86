"""What passes between the processes, as plain data that JSON can hold."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

from ..errors import Error


class Settings(TypedDict):
    """All that decides what the pictures look like."""

    views: int
    elevations: list[float]
    load: dict[str, Any]
    picture: dict[str, Any]


class Job(TypedDict):
    source: str
    out: str
    folder: str  # within `out`
    settings: Settings
    device: str | None
    threads: int
    timeout: float


class Entry(TypedDict):
    """One model in the manifest."""

    source: str
    folder: str | None
    status: Literal["rendered", "failed", "pending"]
    counts: dict[str, int]
    warnings: list[dict[str, Any]]
    error: dict[str, Any] | None


class Manifest(TypedDict):
    generator: str
    settings: Settings
    counts: dict[str, int]
    models: list[Entry]


def error_as_data(error: Error) -> dict[str, Any]:
    return {name: getattr(error, name) for name in ("status", "file", "line", "offset", "cause")}


def pending_entry(source: str) -> Entry:
    return {"source": source, "folder": None, "status": "pending", "counts": {}, "warnings": [], "error": None}


def failed_entry(source: str, error: Error) -> Entry:
    entry = pending_entry(source)
    entry["status"], entry["error"] = "failed", {**error_as_data(error), "file": error.file or source}
    return entry
