"""What the program makes of Collada files, beyond what tests/collada/ holds the library to."""

import unittest

from program import ProgramTest, png

COLLADA = """<?xml version="1.0"?><COLLADA version="1.4.1">%s<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array>0 0 0 1 0 0 0 1 0</float_array></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s">%s</visual_scene>
</library_visual_scenes></COLLADA>"""
PLACED = '<node id="n" name="%s"><instance_geometry url="#g"/></node>'


class Collada(ProgramTest):
    def test_a_skeleton_is_sound(self):
        model = self.write("a.dae", COLLADA % ("", '<node id="n" type="JOINT"/>'))
        self.assertIn("skeleton", self.expect(0, "check", "--strict", model).stderr)

    def test_an_image_that_no_material_uses_is_not_overwritten(self):
        images = '<library_images><image id="i"><init_from>b%20c.glb</init_from></image></library_images>'
        model = self.write("a.dae", COLLADA % (images, PLACED % "n"))
        image = self.write("b c.glb", png())
        self.assertIn("overwrite", self.expect(2, "convert", model, "-o", image).stderr)

    def test_names_as_exporters_print_them(self):
        for name, encoding in ("R&D <2>", "utf-8"), ("Tür", "latin-1"), ("Tür", "utf-16"):
            model = self.write("a.xml", (COLLADA % ("", PLACED % name)).encode(encoding))
            self.assertEqual(self.info(model)["nodes"][0]["extras"], {"name": name})

    def test_other_faults_that_lenient_parsers_pass_over(self):
        for spelled, name in ('a" name="b', "a"), ("&#1;&#b;&AMP;&#x41;", "&#1;&#b;&AMP;A"):
            model = self.write("a.dae", COLLADA % ("<extra><t°>]]></t°></extra>", PLACED % spelled))
            self.assertEqual(self.info(model)["nodes"][0]["extras"], {"name": name})

    def test_a_file_that_stops_short(self):
        text = COLLADA % ("", PLACED % "n")
        for cut in text[:-18].encode(), text[:-18].encode() + bytes(18), text[:-10].encode("utf-16"):
            self.assertIn("unfinished", self.expect(1, "check", self.write("a.dae", cut)).stderr)


if __name__ == "__main__":
    unittest.main()
