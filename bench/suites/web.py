"""The npm package under Node, against three.js."""

from pathlib import Path

from .. import report
from ..harness import Contender, Harness, agreed_triangles
from ..workloads import Workloads

TARGET = 8
SCRIPT = str(Path(__file__).resolve().parents[2] / "web/dist/bench/run.js")
NODE = ("node", "--max-old-space-size=4096")

PLINTH = Contender("plinth, to indexed buffers", SCRIPT, ("plinth",), interpreter=NODE)
SCALAR = Contender("plinth, `simd: false`", SCRIPT, ("plinth-scalar",), interpreter=NODE)
THREE = Contender("three.js OBJLoader, parse only", SCRIPT, ("three",), every=3, interpreter=NODE)
CONTENDERS = (PLINTH, SCALAR, THREE)


def run(harness: Harness, workloads: Workloads) -> None:
    file = workloads.get("textured.obj")
    results = harness.race(CONTENDERS, [file])
    agreed_triangles(results, CONTENDERS, file)
    rows = [
        [
            contender.name,
            report.milliseconds(result),
            report.speedup(result, results[THREE, file], TARGET if contender is PLINTH else None),
            report.megabytes(result.peak_bytes),
        ]
        for (contender, _), result in results.items()
    ]
    header = ["", "ms", "Multiple of three.js's speed", "Peak MB"]
    report.print_table(f"Under Node: {report.file_heading(file)}", header, rows)
