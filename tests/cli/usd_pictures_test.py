"""What only USD says about a map must show in its picture, and in those of its conversions."""

import unittest

import render_test
from program import ProgramTest
from render_test import image, srgb, stored

SQUARE = """#usda 1.0
(metersPerUnit = 1)
def Mesh "Square" {
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    point3f[] points = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 1)] (interpolation = "vertex")
    rel material:binding = </Paint>
}
def Material "Paint" {
    token outputs:surface.connect = </Paint/Surface.outputs:surface>
    def Shader "Surface" {
        uniform token info:id = "UsdPreviewSurface"
        float3 inputs:%s.connect = </Paint/Map.outputs:%s>
    }
    def Shader "Map" {
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @map.png@
        %s
    }
}
"""
FRONT = ("--eye=0,0,1", "--target=0,0,0", "--fov=90")


class UsdPictures(ProgramTest):
    render = render_test.RenderTest.render
    check = render_test.RenderTest.check

    def assert_shows(self, shading, texel, expected, *network):
        self.write("map.png", image([texel]))
        model = self.write("model.usda", SQUARE % network)
        for output in "out.glb", "out.usdz":
            self.expect(0, "convert", model, "-o", output)
        for each in model, "out.glb", "out.usdz":
            with self.subTest(each):
                self.check(self.render(each, f"--shading={shading}", *FRONT), expected)

    def test_one_channel_makes_a_grey(self):
        texel = 200, 100, 50, 64
        self.assert_shows("unlit", texel, texel[:3], "diffuseColor", "rgb", "")
        self.assert_shows("unlit", texel, [100] * 3, "diffuseColor", "g", "")
        self.assert_shows("unlit", texel, srgb(64 / 255) * 3, "diffuseColor", "a", "")

    def test_a_scale_may_brighten(self):
        raw = 'float4 inputs:scale = (4, 2, 1, 1)\ntoken inputs:sourceColorSpace = "raw"'
        self.assert_shows("unlit", (51, 51, 51), srgb(0.8, 0.4, 0.2), "diffuseColor", "rgb", raw)

    def test_a_normal_maps_green_may_point_down(self):
        texel = 166, 204, 222
        x, y, z = (value / 127.5 - 1 for value in texel)
        for sign in 1, -1:
            inputs = f"float4 inputs:scale = (2, {2 * sign}, 2, 1)\nfloat4 inputs:bias = (-1, {-sign}, -1, 0)"
            self.assert_shows("normals", texel, stored(x, sign * y, z), "normal", "rgb", inputs)


if __name__ == "__main__":
    unittest.main()
