"""A file that Assimp can't take is an error that names it, and a batch goes on."""

import os
import unittest

from glb import Glb
from program import TRIANGLE, ProgramTest, png

X_MESH = "xof 0303txt 0032\nMesh m {\n3;\n0;0;0;,\n1;0;0;,\n0;1;0;;\n1;\n3;0,1,2;;\n%s}\n"
COLLADA = """<?xml version="1.0"?><COLLADA version="1.4.1"><!-- <a> -->
<library_geometries><geometry id="g" name="a > b"><mesh>
<source id="p"><float_array id="a" %s="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>%s 1 2</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">
<node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""
# Assimp 5.2 reads through a null pointer for the first, and allocates without end for the second.
CRASHES, GROWS = COLLADA % ("Count", "0"), COLLADA % ("count", "0.0")
SCALED_RIG = """<asset><contributor><authoring_tool>%s</authoring_tool></contributor></asset>
<library_controllers><controller id="c"><skin source="#g">
<bind_shape_matrix>2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1</bind_shape_matrix>
<source id="j"><Name_array id="ja" count="1">bone</Name_array><technique_common>
<accessor source="#ja" count="1"><param name="JOINT" type="name"/></accessor></technique_common></source>
<source id="m"><float_array id="ma" count="16">100 0 0 -300 0 100 0 0 0 0 100 0 0 0 0 1</float_array>
<technique_common><accessor source="#ma" count="1" stride="16"><param name="TRANSFORM" type="float4x4"/>
</accessor></technique_common></source>
<source id="w"><float_array id="wa" count="1">1</float_array><technique_common>
<accessor source="#wa" count="1"><param name="WEIGHT" type="float"/></accessor></technique_common></source>
<joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#m"/></joints>
<vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/>
<input semantic="WEIGHT" source="#w" offset="1"/><vcount>1 1 1</vcount><v>0 0 0 0 0 0</v></vertex_weights>
</skin></controller></library_controllers>""", """<node id="armature">
<matrix>0.01 0 0 3 0 0.01 0 0 0 0 0.01 0 0 0 0 1</matrix><node id="bone" sid="bone" type="JOINT"/>
<node id="n"><instance_controller url="#c"><skeleton>#bone</skeleton></instance_controller></node></node>"""
WHOLE_FILES = {
    "a.dae": COLLADA % ("count", "0"),
    "a.x3d": '<X3D><Scene><Shape><IndexedFaceSet coordIndex="0 1 2 -1"><Coordinate point="0 0 0 1 0 0 0 1 0"/>'
             "</IndexedFaceSet></Shape></Scene></X3D>",
    "a.ac": 'AC3Db\nMATERIAL "m" rgb 1 1 1\nOBJECT poly\nnumvert 3\n0 0 0\n1 0 0\n0 1 0\nnumsurf 1\n'
            "SURF 0\nrefs 3\n0 0 0\n1 0 0\n2 0 0\nkids 0",
    "a.dxf": "0\nSECTION\n2\nENTITIES\n0\n3DFACE\n10\n0\n11\n1\n22\n1\n23\n1\n0\nENDSEC\n0\nEOF",
    "a.smd": "version 1\ntriangles\nm\n0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 0 0\n0 0 1 0 0 0 1 0 0\nend",
}


class Assimp(ProgramTest):
    def test_a_batch_outlives_bad_files(self):
        bad = {"crashes.dae": CRASHES, "grows.dae": GROWS, "renamed.glb": CRASHES}
        good = {"a.obj": TRIANGLE, "b.x": X_MESH % ""}
        models = [self.write(name, text) for name, text in {**bad, **good}.items()]
        lines = self.expect(1, "convert", *models, "-o", "out", "--memory-limit=20M").stderr.splitlines()
        self.assertEqual([line.split(": error: ")[0] for line in lines], [*bad, "plinth"])
        self.assertEqual(sorted(os.listdir("out")), ["a.glb", "b.glb"])

    def test_a_file_that_stops_short(self):
        for name, text in WHOLE_FILES.items():
            self.assertGreater(self.info(self.write(name, text))["triangles"], 0, name)
            for cut in text[:-18], text[:-18] + "\0" * 18:
                self.assertIn("unfinished", self.expect(1, "check", self.write(name, cut)).stderr, name)
        cut = WHOLE_FILES["a.dae"][:-10].encode("utf-16")
        self.assertIn("unfinished", self.expect(1, "check", self.write("a.dae", cut)).stderr)

    def test_blend_and_step_say_what_to_export(self):
        step = "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('AP214'));\nENDSEC;\nDATA;\nENDSEC;\nEND-ISO-10303-21;\n"
        self.assertIn("export a mesh", self.expect(1, "info", self.write("a.step", step)).stderr)
        zstandard = b"\x28\xb5\x2f\xfd" + bytes(range(99))
        self.assertIn("from Blender as glTF", self.expect(1, "info", self.write("a.blend", zstandard)).stderr)

    def test_a_collada_skeleton_is_sound(self):
        bones = WHOLE_FILES["a.dae"].replace('"n"><instance_geometry url="#g"/>', '"n" type="JOINT">')
        self.assertIn("skeleton", self.expect(0, "check", "--strict", self.write("a.dae", bones)).stderr)

    def test_a_rig_from_blender_keeps_its_armatures_scale(self):
        for tool, far_corner in ("Blender 3.4.1", [3.02, 0.02, 0]), ("Blender 2.79", [2, 2, 0]), ("Maya", [2, 2, 0]):
            text = WHOLE_FILES["a.dae"].replace("<!-- <a> -->", SCALED_RIG[0] % tool)
            text = text.replace('<node id="n"><instance_geometry url="#g"/></node>', SCALED_RIG[1])
            bounds = self.info(self.write("a.dae", text))["bounds"]
            self.assertEqual([round(value, 4) for value in bounds["max"]], far_corner)

    def test_an_image_that_no_material_uses_is_not_overwritten(self):
        images = '<library_images><image id="i"><init_from>b%20c.png</init_from></image></library_images>'
        model = self.write("a.dae", WHOLE_FILES["a.dae"].replace("<!-- <a> -->", images))
        self.assertIn("overwrite", self.expect(2, "render", model, "-o", self.write("b c.png", png())).stderr)

    def test_a_pipe_has_no_extension_to_go_by(self):
        self.assertIn("extension", self.expect(1, "check", "-", input=WHOLE_FILES["a.x3d"]).stderr)

    def test_emission_never_washes_a_map_out(self):
        self.write("a.png", png())
        lists = ("MeshTextureCoords {\n3;\n0;0;,\n1;0;,\n0;1;;\n}\nMeshMaterialList {\n1;\n1;\n0;;\nMaterial {\n"
                 "%s;1;;\n1;\n0;0;0;;\n1;1;1;;\n%s}\n}\n")

        def material(diffuse, texture='TextureFilename {\n"a.png";\n}\n'):
            self.expect(0, "convert", self.write("a.x", X_MESH % (lists % (diffuse, texture))), "-o", "a.glb")
            return Glb("a.glb").json["materials"][0]

        self.assertNotIn("emissiveFactor", material("1;1;1"))
        dim = material("0.75;0.75;0.75")
        self.assertEqual(dim["emissiveFactor"], [0.25] * 3)
        self.assertEqual(dim["emissiveTexture"], dim["pbrMetallicRoughness"]["baseColorTexture"])
        self.assertEqual(material("1;1;1", "")["emissiveFactor"], [1] * 3)


if __name__ == "__main__":
    unittest.main()
