"""A file that Assimp can't take is an error that names it, and a batch goes on."""

import os
import unittest

from glb import Glb
from program import TRIANGLE, ProgramTest, png

X_MESH = "xof 0303txt 0032\nMesh m {\n3;\n0;0;0;,\n1;0;0;,\n0;1;0;;\n1;\n3;0,1,2;;\n%s}\n"
# Assimp 5.2 reads far past its normals for the first, and believes the count of vertices in the second.
CRASHES = X_MESH % "MeshNormals {\n1;\n0;0;1;;\n1;\n3;0,0,900000000;;\n}\n"
GROWS = (X_MESH % "").replace("{\n3;", "{\n400000000;")
WHOLE_FILES = {
    "a.x3d": '<X3D><Scene><Shape><IndexedFaceSet coordIndex="0 1 2 -1"><Coordinate point="0 0 0 1 0 0 0 1 0"/>'
             "</IndexedFaceSet></Shape></Scene></X3D>",
    "a.ac": 'AC3Db\nMATERIAL "m" rgb 1 1 1\nOBJECT poly\nnumvert 3\n0 0 0\n1 0 0\n0 1 0\nnumsurf 1\n'
            "SURF 0\nrefs 3\n0 0 0\n1 0 0\n2 0 0\nkids 0",
    "a.dxf": "0\nSECTION\n2\nENTITIES\n0\n3DFACE\n10\n0\n11\n1\n22\n1\n23\n1\n0\nENDSEC\n0\nEOF",
    "a.smd": "version 1\ntriangles\nm\n0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 0 0\n0 0 1 0 0 0 1 0 0\nend",
}


class Assimp(ProgramTest):
    def test_a_batch_outlives_bad_files(self):
        bad = {"crashes.x": CRASHES, "grows.x": GROWS, "renamed.glb": CRASHES}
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
        cut = WHOLE_FILES["a.x3d"][:-10].encode("utf-16")
        self.assertIn("unfinished", self.expect(1, "check", self.write("a.x3d", cut)).stderr)

    def test_blend_and_step_say_what_to_export(self):
        step = "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('AP214'));\nENDSEC;\nDATA;\nENDSEC;\nEND-ISO-10303-21;\n"
        self.assertIn("export a mesh", self.expect(1, "info", self.write("a.step", step)).stderr)
        zstandard = b"\x28\xb5\x2f\xfd" + bytes(range(99))
        self.assertIn("from Blender as glTF", self.expect(1, "info", self.write("a.blend", zstandard)).stderr)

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
