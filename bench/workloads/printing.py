"""A million triangles as a slicer saves them in 3MF."""

from __future__ import annotations

import zipfile
from pathlib import Path
from typing import Iterator

NAME, SOURCE = "print.3mf", "textured.obj"
SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing"
PACKAGE_SCHEMAS = "http://schemas.openxmlformats.org/package/2006"


def model_lines(obj: Path) -> Iterator[str]:
    lines = [line.split() for line in obj.read_text().splitlines() if line.startswith(("v ", "f "))]
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield f'<model unit="millimeter" xml:lang="en-US" xmlns="{SCHEMAS}/core/2015/02">'
    yield ' <resources>\n  <object id="1" type="model">\n   <mesh>\n    <vertices>'
    for _, *position in (words for words in lines if words[0] == "v"):
        x, y, z = (f"{float(word) * 100 / 3:.9g}" for word in position)
        yield f'     <vertex x="{x}" y="{y}" z="{z}"/>'
    yield "    </vertices>\n    <triangles>"
    for _, *corners in (words for words in lines if words[0] == "f"):
        first, *rest = (int(corner.split("/")[0]) - 1 for corner in corners)
        yield from (f'     <triangle v1="{first}" v2="{b}" v3="{c}"/>' for b, c in zip(rest, rest[1:]))
    yield "    </triangles>\n   </mesh>\n  </object>\n </resources>"
    yield ' <build>\n  <item objectid="1"/>\n </build>\n</model>'


def write_3mf(obj: Path, archive: zipfile.ZipFile) -> None:
    archive.writestr(
        "[Content_Types].xml",
        f'<Types xmlns="{PACKAGE_SCHEMAS}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>',
    )
    archive.writestr(
        "_rels/.rels",
        f'<Relationships xmlns="{PACKAGE_SCHEMAS}/relationships">'
        f'<Relationship Target="/3D/3dmodel.model" Id="rel-1" Type="{SCHEMAS}/2013/01/3dmodel"/></Relationships>',
    )
    archive.writestr("3D/3dmodel.model", "\n".join(model_lines(obj)))


def write(obj: Path, file: Path) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        write_3mf(obj, archive)
