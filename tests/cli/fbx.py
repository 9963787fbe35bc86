"""Writes a binary FBX file of one triangle, with deflated arrays."""

import struct
import zlib

HEADER = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)


def encode(at, records):
    """Binary FBX for (name, properties, children), starting at byte `at`."""
    data = b""
    for name, properties, children in records:
        values = b"".join(properties)
        start = at + len(data) + 13 + len(name) + len(values)
        nested = encode(start, children) if children else b""
        sizes = struct.pack("<IIIB", start + len(nested), len(properties), len(values), len(name))
        data += sizes + name + values + nested
    return data + bytes(13)


def text(value):
    return b"S" + struct.pack("<I", len(value)) + value


def number(value):
    return b"L" + struct.pack("<q", value)


def deflated(kind, data):
    packed = zlib.compress(data, 1)
    return kind.encode() + struct.pack("<III", len(data) // struct.calcsize(kind), 1, len(packed)) + packed


def fbx_triangle(coordinates):
    """`coordinates` are the bytes of doubles, of which the first nine are the triangle's."""
    arrays = [
        (b"Vertices", [deflated("d", coordinates)], []),
        (b"PolygonVertexIndex", [deflated("i", struct.pack("<3i", 0, 1, -3))], []),
    ]
    objects = [
        (b"Geometry", [number(1), text(b"a\0\1Geometry"), text(b"Mesh")], arrays),
        (b"Model", [number(2), text(b"a\0\1Model"), text(b"Mesh")], []),
    ]
    links = [(b"C", [text(b"OO"), number(a), number(b)], []) for a, b in ((1, 2), (2, 0))]
    return HEADER + encode(len(HEADER), [(b"Objects", [], objects), (b"Connections", [], links)])
