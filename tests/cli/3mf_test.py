"""3MF packages, as the specifications have them and as slicers write them."""

import json
import unittest
from pathlib import Path

from archives import zipped
from glb import Glb
from program import ProgramTest, png, tga

SCHEMAS = "http://schemas.microsoft.com/3dmanufacturing"
SPACES = f'xmlns="{SCHEMAS}/core/2015/02" xmlns:p="{SCHEMAS}/production/2015/06" xmlns:m="m" xmlns:b="b"'
SQUARE = [(0, 0, 0), (1000, 0, 0), (1000, 1000, 0), (0, 1000, 0)]
UVS = '<m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="1"/>'
GREY = 0.21586  # 0x80, in linear light


def mesh(*stylings, vertices=SQUARE, more=""):
    """A triangle of half a square metre for each styling."""
    rows = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>\n' for x, y, z in vertices)
    faces = "".join(f'<triangle v1="0" v2="{1 + i % 2}" v3="{2 + i % 2}"{" " * bool(s)}{s}/>\n'
                    for i, s in enumerate(stylings or ("", "")))
    return f"<mesh><vertices>\n{rows}</vertices><triangles>\n{faces}</triangles>{more}</mesh>"


def thing(content=None, number=1, attributes=""):
    return f'<object id="{number}" {attributes}>{mesh() if content is None else content}</object>'


def assembly(number, *components):
    return thing(f"<components>{''.join(f'<component {c}/>' for c in components)}</components>", number)


def model(resources=thing(), build='<item objectid="1"/>', attributes="", metadata=""):
    return (f'<?xml version="1.0" encoding="UTF-8"?>\n<model {SPACES} {attributes}>{metadata}'
            f"<resources>{resources}</resources><build>{build}</build></model>")


def package(root, others=None, path="3D/3dmodel.model"):
    kinds = f"{SCHEMAS}/2013/01"
    relationships = (f'<Relationships><Relationship Target="/t.png" Type="{kinds}/thumbnail"/>'
                     f'<Relationship Target="/{path}" Type="{kinds}/3dmodel"/></Relationships>')
    return zipped({"_rels/.rels": relationships, path: root, **(others or {})})


def codes(info):
    return [warning["code"] for warning in info["warnings"]]


class PackageTest(ProgramTest):
    def load(self, root, others=None, *options):
        return self.info(self.write("a.3mf", package(root, others)), *options)

    def refusal(self, root, others=None, *options):
        return self.expect(1, "check", self.write("a.3mf", package(root, others)), *options).stderr

    def converted(self):
        self.expect(0, "convert", "a.3mf", "-o", "a.glb")
        return Glb(Path("a.glb"))

    def assert_near(self, got, expected, tolerance=1e-4):
        self.assertEqual(len(got), len(expected))
        self.assertLess(max(abs(a - b) for a, b in zip(got, expected)), tolerance, got)

    def assert_bounds(self, info, low, high):
        self.assert_near(info["bounds"]["min"] + info["bounds"]["max"], low + high)

    def triangles_by_material(self, info):
        return {material["name"]: material["triangles"] for material in info["materials"] if material["triangles"]}


class Geometry(PackageTest):
    def test_units_and_axes(self):
        for unit, side in ("", 1), ("micron", 1e-3), ("centimeter", 10), ("inch", 25.4), ("foot", 304.8):
            info = self.load(model(attributes=f'unit="{unit}"' if unit else ""))
            self.assert_bounds(info, [0, 0, -side], [side, 0, 0])
            self.assertEqual((info["format"], codes(info)), ("3mf", []))
        self.assertGreater(self.converted().measure()["facing"][1], 0)

    def test_any_spelling_of_the_xml_gives_the_same(self):
        clean = model(thing(mesh(*[""] * 9000, vertices=SQUARE + [(1.5e-3, -2, 3)] * 9000)))
        expected = self.load(clean)
        self.assertEqual(expected["triangles"], 9000)
        for spelled in (
            clean.replace('"', "'"), clean.replace("/>", " />"), clean.replace("\n", "\r\n\t\t"),
            clean.replace("\n", ""), clean.replace("=", " = "), clean.replace('x="1000"', 'x=" +1.0E3 "'),
            clean.replace('<vertex x="1000" y="0"', '<vertex y="0"\nx="1000"'), clean.replace('v1="0"', 'v1="&#48;"'),
            clean.replace('z="3"/>', 'z="3"></vertex>'),
            clean.replace("<triangles>", "<triangles><!-- <triangle/> -->"),
            clean.replace("<mesh>", "<!-- <vertices>x</vertices> --><mesh>"), clean.replace(' v3=', ' q:x="/>" v3='),
            clean.replace("<vert", "<c:vert").replace("</vert", "</c:vert"), "\ufeff" + clean, clean + "\0" * 99,
            clean.replace("UTF-8", "UTF-16").encode("utf-16"),
        ):
            self.assertNotEqual(spelled, clean)
            self.assertEqual(self.load(spelled), expected)

    def test_xml_that_was_printed_carelessly_is_mended(self):
        quoted = [(name.encode(), name) for name in ('3" bolt', '"X1 0.4";"P1S"', 'M3 x 1"')]
        for name, shown in (b"a & b", "a & b"), (b"<auto>", "<auto>"), (b"gr\xfcn\1", "grün "), *quoted:
            info = self.load(model(thing(attributes='name="@"')).encode().replace(b"@", name))
            self.assertEqual((info["nodes"][0]["name"], codes(info), info["triangles"]), (shown, ["faulty-xml"], 2))
        for root in "\n " + model(), model().replace("UTF-8", "utf-16"), model().replace("UTF-8", "GBK"):
            self.assertEqual(self.load(root)["triangles"], 2)
        info = self.load(model(metadata='<metadata name="Title">I <3 cats</metadata>'))
        self.assertEqual(info["asset"]["extras"], {"title": "I <3 cats"})

    def test_xml_that_is_only_unusual_raises_no_warning(self):
        root = model(thing(attributes='name="5 € – ü"')).replace("<model", "<!DOCTYPE model [ ]><model")
        info = self.load(root.replace("UTF-8", "windows-1252").encode("cp1252"))
        self.assertEqual((info["nodes"][0]["name"], codes(info)), ("5 € – ü", []))

    def test_what_is_left_out_is_named(self):
        mirrored = thing('<mesh><vertices/><triangles/><m:mirrormesh originalmesh="1"/></mesh>', 2)
        for root in (model(thing() + mirrored, '<item objectid="1"/><item objectid="2"/>'),
                     model(attributes='xmlns:z="urn:other" requiredextensions="z"')):
            self.assertEqual(codes(self.load(root)), ["unsupported-extension"])

    def test_the_root_model_is_where_the_relationships_say(self):
        content = package(model(), {"3D/3dmodel.model": "junk"}, "3D/Other Name.model")
        self.assertEqual(self.info(self.write("download", content))["triangles"], 2)
        info = self.info(self.write("a.zip", zipped({"files/a.3mf": content, "files/a.stl": "solid"})))
        self.assertEqual((info["format"], info["member"], info["triangles"]), ("3mf", "files/a.3mf", 2))

    def test_components_share_meshes_across_models_whose_ids_clash(self):
        root = model(assembly(1, 'p:path="/3D/Objects/a%20b.model" objectid="1"',
                              'p:path="/3d/objects/A B.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 500"'),
                     '<item objectid="1" transform="0 1 0 -1 0 0 0 0 1 3000 0 0"/>')
        info = self.load(root, {"3D/Objects/a b.model": model(thing(attributes='name="leaf"'), "")})
        self.assertEqual((info["triangles"], len(info["meshes"]), codes(info)), (4, 1, []))
        self.assertEqual([node["name"] for node in info["nodes"]], ["", "leaf", "leaf"])
        self.assert_bounds(info, [2, 0, -1], [3, 0.5, 0])

    def test_a_model_far_out_keeps_its_shape(self):
        far = [(x / 1000 + 5e8, y / 1000, z) for x, y, z in SQUARE]
        small = [(x / 1000, y / 1000, z) for x, y, z in SQUARE]
        for vertices, shift in (far, 0), (small, 5e8):
            info = self.load(model(assembly(1, 'objectid="2"') + thing(mesh(vertices=vertices), 2),
                                   f'<item objectid="1" transform="1 0 0 0 1 0 0 0 1 {shift} 0 0"/>', 'unit="meter"'))
            self.assertAlmostEqual(info["area"], 1)
            self.assert_bounds(info, [5e8, 0, -1], [5e8 + 1, 0, 0])

    def test_credits(self):
        names = {"Title": "Nut", "Designer": "Studio", "Copyright": "CC0", "Application": "CAD 1"}
        info = self.load(model(metadata="".join(f'<metadata name="{k}">{v}</metadata>' for k, v in names.items())))
        self.assertEqual(info["asset"], {"copyright": "CC0", "generator": "CAD 1",
                                         "extras": {"title": "Nut", "author": "Studio"}})

    def test_a_lattice_is_lines_with_a_warning(self):
        beams = '<b:beamlattice><b:beams><b:beam v1="0" v2="1"/><b:beam v1="1" v2="3"/></b:beams></b:beamlattice>'
        info = self.load(model(thing(mesh("", more=beams))))
        self.assertEqual((info["triangles"], info["lines"], codes(info)), (1, 2, ["unsupported-extension"]))


class Properties(PackageTest):
    BASES = ('<basematerials id="5" m:displaypropertiesid="6"><base name="red" displaycolor="#FF0000"/>'
             '<base name="glass" displaycolor="#80808033"/></basematerials>'
             '<m:pbmetallicdisplayproperties id="6"><m:pbmetallic metallicness="1" roughness="0.25"/>'
             "</m:pbmetallicdisplayproperties>")
    COLORS = '<m:colorgroup id="7"><m:color color="#0000ff"/><m:color color="#80000080"/></m:colorgroup>'
    TEXTURE = f'<m:texture2d id="8" path="/3D/t.png" @/><m:texture2dgroup id="9" texid="8">{UVS}</m:texture2dgroup>'

    def test_a_triangle_overrides_its_object(self):
        styled = thing(mesh("", 'p1="0"', 'pid="5" p1="0"'), attributes='pid="5" pindex="1"')
        info = self.load(model(self.BASES + styled))
        self.assertEqual(self.triangles_by_material(info), {"glass": 1, "red": 2})
        glass, red = info["materials"]
        self.assert_near([*glass["diffuse"], glass["opacity"]], [GREY] * 3 + [0.2])
        self.assertEqual((glass["alpha_mode"], red["alpha_mode"]), ("blend", "opaque"))
        self.assertEqual((red["metallic"], red["roughness"], glass["metallic"]), (1, 0.25, 0))

    def test_composites_mix_their_bases(self):
        mixed = '<m:compositematerials id="2" matid="5" matindices="0 1"><m:composite values=".3 .1"/>'
        info = self.load(model(f"{self.BASES}{mixed}</m:compositematerials>" + thing(attributes='pid="2" pindex="0"')))
        self.assert_near(info["materials"][0]["diffuse"], [0.75 + GREY / 4, GREY / 4, GREY / 4])

    def test_colors_go_to_corners_and_are_opaque(self):
        info = self.load(model(self.COLORS + thing(mesh('pid="7" p1="0" p2="1" p3="0"', ""))))
        self.assertEqual(self.triangles_by_material(info), {"colors": 1, "": 1})
        colored = {tuple(v["POSITION"]): v["COLOR_0"] for v in self.converted().vertices() if "COLOR_0" in v}
        self.assert_near(colored[1, 0, 0][:3], [GREY, 0, 0], 0.01)
        self.assert_near(colored[0, 0, 0][:3], [0, 0, 1], 0.01)

    def test_textures(self):
        root = model(self.TEXTURE.replace("@", 'tilestyleu="mirror" tilestylev="clamp" filter="nearest"') +
                     thing(mesh('pid="9" p1="0" p2="1" p3="2"')))
        self.assertEqual(codes(self.load(root, {"3D/t.png": png()})), [])
        glb = self.converted()
        self.assertEqual({tuple(v["TEXCOORD_0"]) for v in glb.vertices()}, {(0, 1), (1, 1), (1, 0)})
        sampler = glb.json["samplers"][0]
        self.assertEqual((sampler["wrapS"], sampler["wrapT"], sampler["magFilter"]), (33648, 33071, 9728))
        self.assertEqual(codes(self.load(root)), ["missing-texture"])

    def layered(self, ids, indices, texels, methods="mix"):
        rows = "".join(f'<m:multi pindices="{indices.format(i)}"/>' for i in range(3))
        layers = f'<m:multiproperties id="3" pids="{ids}" blendmethods="{methods}">{rows}</m:multiproperties>'
        resources = self.BASES + self.COLORS + self.TEXTURE.replace("@", "") + layers
        info = self.load(model(resources + thing(mesh('pid="3" p1="0" p2="1" p3="2"'))), {"3D/t.png": tga([texels])})
        self.assertEqual(codes(info), [])
        return info["materials"][0]["textures"].get("diffuse"), self.converted()

    def test_layers_blend_in_linear_light(self):
        _, glb = self.layered("5 7", "0 1", [(0, 0, 0, 0)])
        self.assert_near(next(glb.vertices())["COLOR_0"][:3], [(127 + 128 * GREY) / 255, 0, 0], 0.01)
        _, glb = self.layered("7 9", "0 {}", [(255, 0, 0, 255), (255, 0, 0, 128), (255, 0, 0, 0)])
        self.assertEqual(glb.pixels(0), [[(255, 0, 0, 255), (188, 0, 187, 255), (0, 0, 255, 255)]])

    def test_a_texture_that_hides_or_tints_what_is_below_keeps_its_image(self):
        texture, glb = self.layered("5 9", "0 {}", [(9, 9, 9, 255)])
        self.assertEqual(texture["path"], "3D/t.png")
        self.assertNotIn("COLOR_0", next(glb.vertices()))
        texture, glb = self.layered("7 9", "0 {}", [(9, 9, 9, 99)], "multiply")
        self.assertEqual(texture["path"], "3D/t.png")
        self.assert_near(next(glb.vertices())["COLOR_0"][:3], [0, 0, 1], 0.01)

    def test_a_property_that_is_not_there_is_a_warning(self):
        info = self.load(model(self.COLORS + thing(mesh('pid="7" p1="2"', 'pid="4" p1="0"', 'pid="1" p1="0"'))))
        self.assertEqual((info["triangles"], set(codes(info))), (3, {"bad-property"}))


def setting(key, value, kind=""):
    return f'<metadata {kind} key="{key}" value="{value}"/>'


class Slicers(PackageTest):
    def bambu(self, stylings=("", "")):
        parts = [f'p:path="/3D/Objects/object_1.model" objectid="{i}"' for i in (1, 2, 1)]
        settings = (f'<config><object id="3">{setting("name", "Lid")}{setting("extruder", 2)}'
                    f'<part id="1" subtype="normal_part">{setting("name", "Body")}</part>'
                    f'<part id="2" subtype="modifier_part">{setting("name", "Infill")}</part>'
                    f'<part id="1" subtype="normal_part">{setting("name", "Text")}{setting("extruder", 3)}</part>'
                    "</object><plate/></config>")
        project = {"default_filament_colour": ["#111111"], "filament_colour": ["#FFFFFF", "#00FF00", "#0000FFFF"]}
        return self.load(model(assembly(3, *parts), '<item objectid="3"/>', 'requiredextensions="p"'), {
            "3D/Objects/object_1.model": model(thing(mesh(*stylings)) + thing(number=2, attributes='type="other"'), ""),
            "Metadata/model_settings.config": settings,
            "Metadata/project_settings.config": json.dumps(project, indent=4),
        })

    def test_bambu_has_names_filaments_and_hidden_modifiers(self):
        info = self.bambu()
        self.assertEqual([(node["name"], node.get("hidden", False)) for node in info["nodes"]],
                         [("Lid", False), ("Body", False), ("Infill", True), ("Text", False)])
        self.assertEqual(self.triangles_by_material(info), {"filament 2": 2, "filament 3": 2})
        self.assertEqual(([m["diffuse"] for m in info["materials"]], codes(info)), ([[0, 1, 0], [0, 0, 1]], []))

    def test_painted_triangles(self):
        info = self.bambu(['paint_color="4"', 'paint_color="0C"', 'paint_color="0"'])
        self.assertEqual(self.triangles_by_material(info), {"filament 1": 2, "filament 2": 1, "filament 3": 3})
        info = self.bambu(['paint_color="44843"'])
        self.assertEqual((self.triangles_by_material(info), codes(info)), ({"filament 1": 2}, ["simplified-paint"]))

    def test_prusa_has_volumes_within_one_mesh(self):
        def volume(first, last, kind, more=""):
            return f'<volume firstid="{first}" lastid="{last}">{setting("volume_type", kind)}{more}</volume>'

        volumes = volume(0, 0, "ModelPart") + volume(1, 3, "ParameterModifier", setting("name", "Box"))
        volumes += volume(4, 5, "ModelPart", setting("extruder", 2))
        settings = f'<config><object id="1">{setting("name", "Hook")}{volumes}</object></config>'
        info = self.load(model(thing(mesh(*[""] * 5, 'slic3rpe:mmu_segmentation="4"'))), {
            "Metadata/Slic3r_PE_model.config": settings,
            "Metadata/Slic3r_PE.config": '; extruder_colour = "";#0000FF\n; filament_colour = #FF0000;#00FF00\n',
        })
        self.assertEqual(self.triangles_by_material(info), {"filament 1": 2, "filament 2": 1})
        self.assertEqual([m["diffuse"] for m in info["materials"]], [[1, 0, 0], [0, 0, 1]])
        self.assertEqual((info["nodes"][0]["name"], codes(info)), ("Hook", ["printing-aid"]))

    def test_cura_marks_its_blockers_in_the_model(self):
        def marked(number, value):
            group = f'<metadatagroup><metadata name="cura:anti_overhang_mesh">{value}</metadata></metadatagroup>'
            return thing(group + mesh(), number)

        info = self.load(model(marked(1, False) + marked(2, True), '<item objectid="1"/><item objectid="2"/>'))
        self.assertEqual([node.get("hidden", False) for node in info["nodes"]], [False, True])

    def test_the_model_does_without_faulty_settings(self):
        for settings in "", "<config><object></config>", "<config>":
            info = self.load(model(), {"Metadata/model_settings.config": settings})
            self.assertEqual((info["triangles"], codes(info)), (2, ["faulty-xml"]))

    def test_a_sliced_plate_says_what_it_is(self):
        self.assertIn("only a slicer's G-code", self.refusal(model("", ""), {"Metadata/plate_1.gcode": "G1"}))


class Faults(PackageTest):
    def test_each_has_its_line(self):
        for right, wrong, line in (('v3="3"', 'v3="4"', 9), ('v3="3"', 'v3="-1"', 9), (' v3="3"', "", 9),
                                   ('y="1000"', 'y="nan"', 5), ('x="1000"', 'x="1e39"', 4), ('v3="3"/', 'v3="3"', 9),
                                   ('objectid="1"', 'objectid="2"', 10), ("<item ", '<item transform="1 0" ', 10)):
            stderr = self.refusal(model().replace(right, wrong))
            self.assertIn(f"a.3mf/3D/3dmodel.model:{line}: error", stderr, wrong)

    def test_nothing_loads_as_empty(self):
        self.assertIn("lacks its model", self.refusal(model(assembly(1, 'p:path="/3D/gone.model" objectid="1"'))))
        self.assertIn("no geometry", self.refusal(model(build="")))
        self.assertIn("unfinished", self.refusal(model()[:-30]))
        self.assertIn("no zip archive", self.expect(1, "check", self.write("b.3mf", "hello")).stderr)

    def test_cycles_and_bombs(self):
        cycle = assembly(1, 'objectid="2"') + assembly(2, 'objectid="1"')
        self.assertIn("its own components", self.refusal(model(cycle)))
        doubling = "".join(assembly(i, *[f'objectid="{i + 1}"'] * 2) for i in range(1, 40)) + thing(number=40)
        self.assertRegex(self.refusal(model(doubling)), "--(instance|memory)-limit")
        self.assertIn("--depth-limit", self.refusal(model(metadata="<a>" * 999 + "</a>" * 999)))
        self.assertIn("256 attributes", self.refusal(model(attributes=" ".join(f'a{i}=""' for i in range(300)))))
        settings = {"Metadata/model_settings.config": f'<config><object id="1">{"<a/>" * 9000}</object></config>'}
        self.assertIn("--inflate-limit", self.refusal(model(build='<item objectid="1"/>' * 9000), settings))
        laughs = model().replace("<model", '<!DOCTYPE model [<!ENTITY a SYSTEM "a.3mf">]><model')
        self.assertIn("DOCTYPE", self.refusal(laughs))

    def test_components_may_nest_to_any_depth(self):
        chain = "".join(assembly(i, f'objectid="{i + 1}"') for i in range(1, 20000)) + thing(number=20000)
        self.assertEqual(self.load(model(chain))["triangles"], 2)


if __name__ == "__main__":
    unittest.main()
