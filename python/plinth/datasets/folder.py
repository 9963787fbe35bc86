"""A data set on disk. A model's folder appears whole or not at all, so a run that is killed loses only its last."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
import uuid
from collections import Counter
from pathlib import Path
from typing import Any, Iterable, Iterator, Mapping

from ..errors import ArgumentError, Error, reporting_os_errors
from .jobs import Entry, Manifest, Settings

GENERATOR = "plinth"
MANIFEST = "manifest.json"
RECORD = "model.json"  # in a model's folder: its entry, and what it was made from and of
SCRATCH = ".plinth-partial"

_LONGEST_STEM = 60  # characters, which may take four bytes each


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=1) + "\n", encoding="ascii")


def _read_json(path: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def new_scratch(out: Path) -> Path:
    """A name that no other process takes, on the data set's file system."""
    return out / SCRATCH / uuid.uuid4().hex


def _flatten(settings: Mapping[str, Any]) -> dict[str, Any]:
    flat = {}
    for name, value in settings.items():
        flat.update(value if isinstance(value, dict) else {name: value})
    return flat


def _check_is_ours(out: Path, settings: Settings) -> None:
    if not (out / MANIFEST).exists():
        return
    before = _read_json(out / MANIFEST)
    if before.get("generator") != GENERATOR:
        cause = "this is not plinth's, and would be overwritten; choose another folder"
        raise ArgumentError(cause, file=str(out / MANIFEST))
    old, new = _flatten(before.get("settings", {})), _flatten(settings)
    changes = [f"{name} {old.get(name, 'unset')}" for name in {**old, **new} if old.get(name) != new.get(name)]
    if changes and any(out.glob(f"*/{RECORD}")):
        cause = f"its data set was made with other settings: {', '.join(changes)}; give those, or choose another folder"
        raise ArgumentError(cause, file=str(out))


def _lock(out: Path, descriptor: int) -> None:
    """The system lets go of it however this process ends."""
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Error("another run is writing this folder; wait for it, or choose another", "file", str(out)) from None
    except OSError:
        pass  # a network's file system may have no locks


@contextlib.contextmanager
def claim(out: Path, settings: Settings) -> Iterator[None]:
    """Makes the folder or takes it up again, for this run alone."""
    with contextlib.ExitStack() as stack:
        with reporting_os_errors(str(out)):
            out.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(out, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            _lock(out, descriptor)
            _check_is_ours(out, settings)
            shutil.rmtree(out / SCRATCH, ignore_errors=True)
            (out / SCRATCH).mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, out / SCRATCH, ignore_errors=True)
        yield


def write_manifest(out: Path, manifest: Manifest) -> None:
    scratch = new_scratch(out)
    with reporting_os_errors(str(out)):
        write_json(scratch, manifest)
        scratch.replace(out / MANIFEST)


def name_folders(out: Path, sources: list[str]) -> list[str]:
    """A model's stem, with a hash of its path if that is taken. It keeps its folder when the list changes."""
    stems = [Path(source).stem[:_LONGEST_STEM].strip(". ") or "model" for source in sources]
    uses = Counter(stem.casefold() for stem in (*stems, MANIFEST))

    def name(source: str, stem: str) -> str:
        hashed = f"{stem}-{hashlib.sha256(os.fsencode(source)).hexdigest()[:12]}"
        if os.path.lexists(out / stem):
            return stem if _read_json(out / stem / RECORD).get("entry", {}).get("source") == source else hashed
        return stem if uses[stem.casefold()] == 1 and not os.path.lexists(out / hashed) else hashed

    return list(map(name, sources, stems))


def stamp(files: Iterable[str]) -> dict[str, list[int] | None]:
    """What tells whether files have changed, or have come or gone."""

    def of(file: str) -> list[int] | None:
        try:
            status = os.stat(file)
        except (OSError, ValueError):
            return None
        return [status.st_size, status.st_mtime_ns]

    return {file: of(file) for file in files}


def finished_entry(folder: Path, settings: Settings) -> Entry | None:
    """If the folder is whole and its model has not changed."""
    record = _read_json(folder / RECORD)
    if record.get("settings") != settings or stamp(record["inputs"]) != record["inputs"]:
        return None
    entry: Entry = record["entry"]
    return entry if all(os.path.isfile(folder / name) for name in record["outputs"]) else None


def publish(scratch: Path, folder: Path, entry: Entry, settings: Settings, inputs: dict[str, list[int] | None]) -> None:
    """Moves a model's files into place. Into an outdated folder they go one by one, to spare what else is there."""
    outputs = sorted(path.relative_to(scratch).as_posix() for path in scratch.rglob("*") if path.is_file())
    write_json(scratch / RECORD, {"entry": entry, "settings": settings, "inputs": inputs, "outputs": outputs})
    try:
        scratch.rename(folder)
    except OSError:
        for name in (*outputs, RECORD):
            (folder / name).parent.mkdir(exist_ok=True)
            (scratch / name).replace(folder / name)
        shutil.rmtree(scratch)
