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
# The stages are too small to gain from threads, and other tests run meanwhile.
settings = {"PXR_WORK_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1", "TF_ENV_SETTING_ALERTS_ENABLED": "0"}
settings["PYTHONPATH"] = str(FOLDER.parent / "cli")
os.execve(python, [python, "-B", FOLDER / sys.argv[1], *sys.argv[2:]], {**os.environ, **settings})
