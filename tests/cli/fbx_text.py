"""Writes small text FBX files, whose objects and links are given as text."""

SQUARE = "0,0,0,1,0,0,1,1,0,0,1,0", "0,1,2,-4"
TRIANGLE = "0,0,0,1,0,0,0,1,0", "0,1,-3"


def array(name, numbers):
    return f"{name}: *{numbers.count(',') + 1} {{\na: {numbers}\n}}\n"


def thing(kind, number, name, subclass="", properties=None, body=""):
    rows = "".join(f'P: "{key}", "", "", "",{value}\n' for key, value in (properties or {}).items())
    return f'{kind}: {number}, "{kind}::{name}", "{subclass}" {{\nProperties70: {{\n{rows}}}\n{body}}}\n'


def geometry(number, shape=SQUARE, color=None):
    """It has uvs, and perhaps one colour."""
    body = array("Vertices", shape[0]) + array("PolygonVertexIndex", shape[1])
    for layer, values, numbers in ("UV", "UV", "0.5,0.5"), ("Color", "Colors", color):
        if numbers:
            body += (f'LayerElement{layer}: 0 {{\nMappingInformationType: "AllSame"\n'
                     f'ReferenceInformationType: "Direct"\n{array(values, numbers)}}}\n')
    return thing("Geometry", number, "", "Mesh", body=body)


def texture(number, name):
    return thing("Texture", number, name, body=f'RelativeFilename: "{name}"\n')


def fbx_text(objects, links):
    """A link is a source, a destination and perhaps a property."""
    rows = "".join(f'C: "OP",{a},{b}, "{rest[0]}"\n' if rest else f'C: "OO",{a},{b}\n'
                   for a, b, *rest in links)
    return ("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
            'GlobalSettings: {\nProperties70: {\nP: "UnitScaleFactor", "", "", "",100\n}\n}\n'
            f"; Object properties\nObjects: {{\n{''.join(objects)}}}\n"
            f"; Object connections\nConnections: {{\n{rows}}}\n")


def painted_square(maps, properties=None, color=None):
    """`maps` gives the image that is linked to each of its material's properties."""
    objects = [geometry(1, color=color), thing("Model", 2, "square", "Mesh"),
               thing("Material", 3, "paint", properties={"DiffuseColor": "1,1,1", **(properties or {})})]
    objects += [texture(10 + i, name) for i, name in enumerate(maps.values())]
    return fbx_text(objects, [(1, 2), (2, 0), (3, 2), *((10 + i, 3, key) for i, key in enumerate(maps))])
