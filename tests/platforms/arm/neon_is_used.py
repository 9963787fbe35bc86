"""Requires a load to enter the NEON kernels, unless it is told not to, and counts instructions.

usage: neon_is_used.py qemu-aarch64 [OPTION...] PROGRAM

Equal bytes prove nothing if both runs were scalar. QEMU's trace names the function of each block
of instructions that it runs.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[3] / "samples/plinth/plinth.obj"
LAYOUT = "position:f16,normal:snorm8,uv:f16"
KERNELS = {
    "take_plain_floats",
    "take_plain_integers",
    "cut_in_groups",
    "make_halves_neon",
    "make_integers_neon",
}


def count_instructions(emulator: list[str], arguments: list[str]) -> Counter[str]:
    """How many each function ran. A block is listed once, and then named each time that it runs."""
    traced = [*emulator, "-d", "in_asm,exec,nochain", *arguments]
    counts: Counter[str] = Counter()
    sizes: dict[str, int] = {}
    listed = 0
    with subprocess.Popen(traced, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        assert run.stderr
        for line in run.stderr:
            if line.startswith("0x"):
                listed += 1
            elif line.startswith("Trace"):
                block, _, function = line.partition("] ")
                if listed:
                    sizes[block], listed = listed, 0
                counts[function.strip().partition(".")[0]] += sizes[block]
    assert run.returncode == 0, f"{traced} failed"
    return counts


def main(command: list[str]) -> None:
    *emulator, program = command
    load = [program, "info", str(SAMPLE), "--threads", "1", "--layout", LAYOUT, "--simd"]
    neon, scalar = (count_instructions(emulator, [*load, simd]) for simd in ("best", "none"))
    print(f"Instructions: {neon.total():,} with NEON, {scalar.total():,} without")
    assert KERNELS <= set(neon), f"not entered: {KERNELS - set(neon)}"
    assert not KERNELS & set(scalar), f"entered, though masked: {KERNELS & set(scalar)}"


if __name__ == "__main__":
    main(sys.argv[1:])
