"""Finds OpenUSD's Python, for the scripts that need it."""

from __future__ import annotations

import os
from pathlib import Path

INSTALLED = Path(__file__).resolve().parents[1] / ".cache/openusd"


def find_python() -> Path:
    """It may not exist."""
    return Path(os.environ.get("PLINTH_OPENUSD") or INSTALLED, "bin/python")
