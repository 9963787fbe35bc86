"""Runs one of this folder's tests in the Python of the OpenUSD whose prefix $PLINTH_OPENUSD names.

usage: with_openusd.py SCRIPT [ARGUMENT...]
"""

import os
import sys
from pathlib import Path

SKIPPED = 77
FOLDER = Path(__file__).resolve().parent

if not os.environ.get("PLINTH_OPENUSD"):
    print("skipped: set PLINTH_OPENUSD to OpenUSD's prefix; `scripts/deps.sh openusd` installs .cache/openusd")
    sys.exit(SKIPPED)

python = Path(os.environ["PLINTH_OPENUSD"], "bin/python")
environment = {**os.environ, "PYTHONPATH": str(FOLDER.parent / "cli")}
os.execve(python, [python, "-B", FOLDER / sys.argv[1], *sys.argv[2:]], environment)
