"""Rewrites a model in the other ways that exporters write numbers, indices and lines."""

from __future__ import annotations

from array import array
from functools import partial
from pathlib import Path
from typing import Callable, Iterable, Iterator

Respeller = Callable[[Iterable[str]], Iterator[str]]

ATTRIBUTES = ("v", "vt", "vn")  # in the order of a corner's indices


def with_crlf(lines: Iterable[str]) -> Iterator[str]:
    return (line.replace("\n", "\r\n") for line in lines)


def with_negative_indices(lines: Iterable[str]) -> Iterator[str]:
    next_index = dict.fromkeys(ATTRIBUTES, 1)

    def count_back(corner: str) -> str:
        pairs = zip(corner.split("/"), next_index.values())
        return "/".join(index and str(int(index) - following) for index, following in pairs)

    for line in lines:
        keyword, _, rest = line.partition(" ")
        if keyword in next_index:
            next_index[keyword] += 1
        yield f"f {' '.join(map(count_back, rest.split()))}\n" if keyword == "f" else line


def with_number_format(number_format: str, lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        keyword, _, rest = line.partition(" ")
        if keyword in ATTRIBUTES:
            # Through single precision, as in an exporter; or else %.9g would give the same digits.
            values = array("f", map(float, rest.split()))
            yield f"{keyword} {' '.join(number_format % value for value in values)}\n"
        else:
            yield line


def with_colors(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        if line.startswith("v "):
            color = " ".join(f"{float(word) * 0.37 % 1:.6f}" for word in line.split()[1:])
            yield f"{line.rstrip()} {color}\n"
        else:
            yield line


BY_SOURCE: dict[str, dict[str, Respeller]] = {
    "textured.obj": {
        "textured-crlf.obj": with_crlf,
        "textured-negative.obj": with_negative_indices,
        "textured-9g.obj": partial(with_number_format, "%.9g"),
        "textured-exponents.obj": partial(with_number_format, "%e"),
    },
    "scan.obj": {"scan-colors.obj": with_colors, "scan-negative.obj": with_negative_indices},
}


def write(source: Path, target: Path, respell: Respeller) -> None:
    with source.open() as lines, target.open("w", newline="") as output:
        output.writelines(respell(lines))
