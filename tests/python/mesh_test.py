"""plinth.load_mesh: the file's vertices and faces, what comes per corner, samples and conversions."""

import io
import math
import os
import pickle
import zipfile
from pathlib import Path

import numpy as np
from support import BLUE, GREEN, MODELS, RED, SAMPLE, SQUARE, TRIANGLE, WEDGE, WHITE, Test, gltf, needs, tga

import plinth

# The first and the last are unused, and the third repeats the second.
POINTS = [[9, 9, 9], [0, 0, 0], [0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [8, 7, 6]]
FACES = [[5, 3, 4], [2, 4, 3], [1, 3, 5]]
ENDINGS = ".obj .gltf .glb .fbx .ply .stl .off .dae .3mf .usda .usdc .usdz .zip".split()


def lines(pattern, rows, start=0):
    return "".join(pattern.format(*(value + start for value in row)) for row in rows)


def package_3mf(objects, items):
    body = "".join(
        f'<object id="{number}" type="model"><mesh><vertices>'
        + lines('<vertex x="{}" y="{}" z="{}"/>', points)
        + "</vertices><triangles>"
        + lines('<triangle v1="{}" v2="{}" v3="{}"/>', faces)
        + "</triangles></mesh></object>"
        for number, (points, faces) in enumerate(objects, 1)
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        namespace = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
        model = f'<model unit="meter" xmlns="{namespace}"><resources>{body}</resources><build>{items}</build></model>'
        archive.writestr("3D/3dmodel.model", model)
        kind = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"
        archive.writestr(
            "_rels/.rels", f'<Relationships><Relationship Target="/3D/3dmodel.model" Type="{kind}"/></Relationships>'
        )
    return file.getvalue()


def primitive(indices, positions=0):
    return {"attributes": {"POSITION": positions}, "indices": indices}


def in_every_format():
    numbers, corners = " ".join(map(str, np.ravel(POINTS))), " ".join(map(str, np.ravel(FACES)))
    yield "a.obj", lines("v {} {} {}\n", POINTS) + lines("f {} {} {}\n", FACES, 1)
    records = lines("{} {} {}\n", POINTS) + lines("3 {} {} {}\n", FACES)
    yield "a.off", "OFF\n7 3 0\n" + records
    properties = "".join(f"property float {axis}\n" for axis in "xyz")
    yield "a.ply", (
        f"ply\nformat ascii 1.0\nelement vertex 7\n{properties}element face 3\n"
        f"property list uchar int vertex_indices\nend_header\n{records}"
    )
    yield "a.gltf", gltf([POINTS, np.ravel(FACES)], meshes=[{"primitives": [primitive(1)]}], nodes=[{"mesh": 0}])
    yield "a.usda", (
        '#usda 1.0\n(metersPerUnit = 1)\ndef Mesh "m" {\nint[] faceVertexCounts = [3, 3, 3]\n'
        f"int[] faceVertexIndices = {np.ravel(FACES).tolist()}\npoint3f[] points = {list(map(tuple, POINTS))}\n}}\n"
    )
    yield "a.dae", (
        '<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh><source id="s">'
        f'<float_array id="f" count="21">{numbers}</float_array><technique_common>'
        '<accessor source="#f" count="7" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>'
        '</technique_common></source><vertices id="v"><input semantic="POSITION" source="#s"/></vertices>'
        f'<triangles count="3"><input semantic="VERTEX" source="#v" offset="0"/><p>{corners}</p></triangles>'
        '</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="w"><node>'
        '<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>'
        '<scene><instance_visual_scene url="#w"/></scene></COLLADA>'
    )
    polygons = ",".join(f"{a},{b},{~c}" for a, b, c in FACES)
    yield "a.fbx", (
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        'GlobalSettings: {\nProperties70: {\nP: "UnitScaleFactor", "double", "Number", "",100\n}\n}\n'
        f'Objects: {{\nGeometry: 1, "Geometry::g", "Mesh" {{\nVertices: *21 {{\na: {numbers.replace(" ", ",")}\n}}\n'
        f'PolygonVertexIndex: *9 {{\na: {polygons}\n}}\n}}\nModel: 2, "Model::m", "Mesh" {{\n}}\n}}\n'
        'Connections: {\nC: "OO",2,0\nC: "OO",1,2\n}\n'
    )


def sorted_along_a_line(points):
    return np.sort(np.reshape(points, (-1, 3)) @ (0.3, 0.5, 0.81))


class FileOrder(Test):
    def test_vertices_and_faces_are_the_files(self):
        for name, content in in_every_format():
            with self.subTest(name):
                mesh = plinth.load_mesh(self.write(name, content))
                self.assert_same(mesh.vertices, POINTS)
                self.assert_same(mesh.faces, FACES)
                self.assertEqual((mesh.vertices.dtype, mesh.faces.dtype), (np.float32, np.int32))
                turned = plinth.load_mesh(name, up="z", scale=2, left_handed=True, normals="smooth")
                self.assert_same(turned.vertices, 2 * np.array(POINTS)[:, [0, 2, 1]])

    def test_objects_and_materials_keep_their_places(self):
        self.write("a.mtl", "newmtl m0\nKd 1 0 0\nnewmtl m1\nKd 0 1 0\nnewmtl m2\nKd 0 0 1\n")
        for seed, face_count in enumerate((1, 5, 40, 40, 60000)):
            random = np.random.default_rng(seed)
            points = random.random((face_count + 7, 3)).astype(np.float32)
            faces = (random.integers(len(points), size=(face_count, 1)) + (0, 2, 5)) % len(points)
            materials, objects = random.integers(3, size=(2, face_count))
            text = "".join(
                f"o o{o}\nusemtl m{m}\nf {a} {b} {c}\n" for o, m, (a, b, c) in zip(objects, materials, faces + 1)
            )
            mesh = plinth.load_mesh(
                self.write("a.obj", "mtllib a.mtl\n" + lines("v {:.9g} {:.9g} {:.9g}\n", points) + text)
            )
            self.assert_same(mesh.vertices, points)
            self.assert_same(mesh.faces, faces)
            self.assertEqual([mesh.materials[x].name for x in mesh.face_materials], [f"m{x}" for x in materials])
            self.assert_same(mesh.corner_materials[:, 2], mesh.face_materials)

    def test_an_unused_position_that_is_no_number_keeps_its_place(self):
        mesh = plinth.load_mesh(b"v nan 1e99 2\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 2 3 4\n")
        self.assertTrue(np.isfinite(mesh.vertices).all())
        self.assert_same(mesh.faces, [[1, 2, 3]])

    def test_a_polygons_triangles_lie_together(self):
        mesh = plinth.load_mesh(b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 5 5 5\nf 5 1 2\nl 1 5\nf 1 2 3 4\nf 5 2 3\n")
        self.assertEqual([5 - 1 in face for face in mesh.faces], [True, False, False, True])

    def test_primitives_that_share_an_accessor_share_its_vertices(self):
        arrays = [POINTS, FACES[0], FACES[1] + FACES[2]]
        together = {"meshes": [{"primitives": [primitive(1), primitive(2)]}], "nodes": [{"mesh": 0}]}
        meshes = [{"primitives": [primitive(1)]}, {"primitives": [primitive(2)]}]
        for members in (together, {"meshes": meshes, "nodes": [{"mesh": 0}, {"mesh": 1}]}):
            mesh = plinth.load_mesh(gltf(arrays, **members))
            self.assert_same(mesh.vertices, POINTS)
            self.assert_same(mesh.faces, FACES)
        apart = plinth.load_mesh(
            gltf(arrays, meshes=meshes, nodes=[{"mesh": 0}, {"mesh": 1, "translation": [0, 0, 10]}])
        )
        self.assert_same(apart.vertices, [*POINTS[3:6], *(np.array(POINTS[1:6]) + (0, 0, 10))])
        self.assert_same(apart.faces, [[2, 0, 1], [4, 6, 5], [3, 5, 7]])

    def test_each_instance_has_all_its_vertices_and_faces_outward(self):
        nodes = [{"mesh": 0}, {"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]}]
        mesh = plinth.load_mesh(gltf([POINTS, np.ravel(FACES)], meshes=[{"primitives": [primitive(1)]}], nodes=nodes))
        self.assert_same(mesh.vertices, [*POINTS, *POINTS, *(np.array(POINTS) * (-1, 1, 1))])
        self.assert_same(mesh.faces, [*FACES, *(np.array(FACES) + 7), *(np.array(FACES)[:, [0, 2, 1]] + 14)])
        a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
        self.assertTrue(((np.cross(b - a, c - a) * mesh.normals[:, 0]).sum(axis=1) > 0).all())

    def test_3mf_has_a_list_for_each_object(self):
        spare = (np.eye(3) * 50).tolist(), [[0, 1, 2]]
        mesh = plinth.load_mesh(package_3mf([spare, (POINTS, FACES), spare], '<item objectid="2"/>'))
        self.assert_same(mesh.vertices, np.array(POINTS)[:, [0, 2, 1]] * (1, 1, -1))
        self.assert_same(mesh.faces, FACES)

    def test_a_face_across_udim_tiles_adds_vertices_at_the_end(self):
        for tile in (1001, 1002):
            self.write(f"t.{tile}.tga", tga([[RED]]))
        mesh = plinth.load_mesh(self.write_painted("map_Kd t.<UDIM>.tga", SQUARE.replace("vt 1 ", "vt 2 ")))
        self.assert_same(mesh.vertices[:4], [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
        self.assertEqual(set(mesh.vertices[4:, 0]), {0})

    def test_far_coordinates_stay_exact(self):
        points = np.eye(3) * 0.25 + (500000.125, 4000000.5, 20)
        mesh = plinth.load_mesh((lines("v {} {} {}\n", points) + "f 1 2 3\n").encode())
        self.assert_near(mesh.vertices, points)

    def test_it_is_the_surface_that_the_scene_draws(self):
        corpus = Path(os.environ.get("PLINTH_CORPUS", MODELS)).rglob("*")
        paths = [x for x in {*MODELS.iterdir(), *corpus} if x.suffix in ENDINGS and not x.stem.startswith("syntax")]
        self.assertGreater(len(paths), 25)
        for path in paths:
            try:
                scene = plinth.load(path, images="skip")
            except plinth.Error as error:
                self.assertNotEqual(path.parent, MODELS, error)
                continue
            moment = {"time": scene.animations[0].duration / 3} if scene.animations else {}
            pose, mesh = scene.pose(**moment), plinth.load_mesh(path, images="skip", **moment)
            draws = [x for x in scene.posed_draws if x.topology == "triangles" and pose.visible(x.node)]
            drawn = np.concatenate([np.empty((0, 3)), *(x.deform(pose=pose)[x.part.indices] for x in draws)])
            with self.subTest(path.name):
                found = sorted_along_a_line(mesh.vertices[mesh.faces] - scene.origin)
                self.assert_near(found, sorted_along_a_line(drawn), 1e-5 * abs(drawn).max(initial=0))

    def test_what_would_renumber_it_is_refused(self):
        for name in ("merge", "optimize", "weld"):
            self.assert_refused(f"{name} is only for plinth.load", plinth.load_mesh, SAMPLE, **{name: True})

    def test_a_small_file_of_a_huge_mesh_is_refused(self):
        meshes = [{"primitives": [{"attributes": {"POSITION": 0}}]}]
        file = gltf([np.random.default_rng(0).random((30000, 3))], meshes=meshes, nodes=[{"mesh": 0}] * 5000)
        self.assertEqual(self.assert_refused("too many for one mesh", plinth.load_mesh, file).status, "limit")
        self.assertEqual(len(plinth.load_mesh(SAMPLE, memory_limit=math.inf).faces), 8560)


class Corners(Test):
    def test_each_has_its_own_values(self):
        mesh = plinth.load_mesh(
            b"v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nv 0 0 1 1 1 1\nvt 0 0\nvt 0.5 0.25\nvn 0 0 1\nvn 0 1 0\n"
            b"f 1/1/1 2/2/1 3/1/1\nf 2/1/2 1/2/2 4/2/2\n"
        )
        self.assert_same(mesh.uvs, [[[0, 1], [0.5, 0.75], [0, 1]], [[0, 1], [0.5, 0.75], [0.5, 0.75]]])
        self.assert_same(mesh.normals, [[[0, 0, 1]] * 3, [[0, 1, 0]] * 3])
        self.assert_same(mesh.colors, np.array([RED, GREEN, BLUE, WHITE])[mesh.faces] / 255)
        self.assert_near(mesh.vertex_normals[0], (0, 0.5**0.5, 0.5**0.5))

    def test_what_the_file_lacks_is_none(self):
        mesh = plinth.load_mesh(TRIANGLE.encode(), normals="keep")
        self.assertEqual((mesh.normals, mesh.uvs, mesh.colors, mesh.vertex_colors), (None,) * 4)

    def test_a_point_cloud(self):
        mesh = plinth.load_mesh(b"v 0 0 0 1 0 0\nv 1 2 3 0 0 1\n")
        self.assertEqual(mesh.faces.shape, (0, 3))
        self.assert_same(mesh.vertex_colors * 255, [RED, BLUE])
        self.assert_refused("no area", mesh.sample, 1)

    def test_no_change_is_silently_ignored(self):
        mesh = plinth.load_mesh(SAMPLE)
        before = mesh.sample(10, seed=0).points
        mesh.vertices = mesh.vertices * 2
        self.assert_near(mesh.sample(10, seed=0).points, 2 * before)
        for name in ("normals", "uvs", "face_materials", "vertex_normals"):
            self.assertRaises(ValueError, getattr(mesh, name).fill, 0)
            self.assertRaises(AttributeError, setattr, mesh, name, None)
        mesh.faces = mesh.faces[::-1]
        for use in (lambda: mesh.sample(1), mesh.to_trimesh, mesh.to_open3d):
            self.assert_refused("no longer fit", use)

    def test_a_pickle_is_whole(self):
        mesh = plinth.load_mesh(SAMPLE)
        mesh.vertices += 1
        copy = pickle.loads(pickle.dumps(mesh))
        for name in ("vertices", "faces", "normals", "uvs", "face_materials", "vertex_normals"):
            self.assert_same(getattr(copy, name), getattr(mesh, name))
        self.assert_same(copy.sample(100, seed=1).colors, mesh.sample(100, seed=1).colors)


class Sampling(Test):
    def test_points_fall_evenly(self):
        mesh = plinth.load_mesh(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 3 0 1\nv 0 1 1\nf 1 2 3\nf 1 1 2\nf 4 5 6\n")
        samples = mesh.sample(40000, seed=0)
        self.assert_near(np.bincount(samples.faces) / 40000, (0.25, 0, 0.75), 0.01)
        self.assert_near(samples.points[samples.faces == 2].mean(axis=0), (1, 1 / 3, 1), 0.02)
        self.assert_near((samples.barycentric > 0.5).mean(axis=0), [0.25] * 3, 0.01)
        self.assert_near(samples.normals, [[0, 0, 1]] * 40000)

    def test_colours_are_those_that_the_renderer_shows(self):
        self.write("holes.tga", tga([[(255, 255, 255, 255), (255, 255, 255, 0)]] * 2))
        tinted = SQUARE.replace(" 0\nv", " 0 0.5 1 1\nv", 2)
        for statements, geometry in (
            ("map_Kd quarters.tga", SQUARE),
            ("Kd 0.5 0.2 0.9\nmap_Kd -s 2 1.5 -o 0.3 0.1 quarters.tga", tinted),
            ("map_Kd -clamp on -s 2 2 quarters.tga", SQUARE),
            ("Kd 0.1 0.5 0.3\nd 0.5", SQUARE),
        ):
            path = self.write_painted(statements, geometry)
            samples = plinth.load_mesh(path).sample(500, seed=2)
            view = {"orbit": (0, 0), "orthographic_height": 2, "shading": "unlit", "background": "transparent"}
            picture = plinth.render(path, size=700, target=(0, 0, 0), **view)
            columns, rows = picture.camera.project(samples.points)[:, :2].astype(int).T
            self.assert_near(
                np.column_stack([samples.colors, samples.opacities]), picture.color[rows, columns] / 255, 0.09
            )
            self.assertLess(abs(samples.colors - picture.color[rows, columns, :3] / 255).mean(), 0.005)

    def test_a_cut_outs_holes(self):
        self.write("holes.tga", tga([[WHITE] * 8 + [(255, 255, 255, 0)] * 8]))
        samples = plinth.load_mesh(self.write_painted("map_Kd holes.tga")).sample(500, seed=3)
        x = samples.points[:, 0]
        clear = abs(abs(x) - 0.5) < 0.4
        self.assert_same(samples.opacities[clear], x[clear] < 0)


class Conversions(Test):
    def write_two_materials(self):
        """A map that repeats three times, beside a plain colour."""
        self.write_painted()
        self.write("two.mtl", "newmtl a\nKd 1 1 1\nmap_Kd -s 3 3 quarters.tga\nnewmtl b\nKd 0 1 0\n")
        return self.write("two.obj", f"mtllib two.mtl\nusemtl a\n{SQUARE}usemtl b\nv 2 0 0\nf 2/1 5/2 3/3\n")

    def assert_same_colours(self, mesh, corner_uvs, images_by_face):
        """The uvs have v = 0 at the bottom. Samples where colours blend are left out."""
        samples = mesh.sample(400, seed=4)
        uvs = np.einsum("nc,nck->nk", samples.barycentric, np.asarray(corner_uvs)[samples.faces]) % 1
        pure = np.flatnonzero((abs(samples.colors - 0.5) > 0.499).all(axis=1))
        self.assertGreater(len(pure), 100)
        for index in pure:
            image, (u, v) = images_by_face[samples.faces[index]], uvs[index]
            self.assert_near(
                image[int((1 - v) * image.shape[0]), int(u * image.shape[1]), :3], samples.colors[index] * 255, 1
            )

    @needs("trimesh")
    def test_trimesh_has_the_same_vertices(self):
        made = plinth.load_mesh(self.write("a.obj", WEDGE + "v 7 7 7\n")).to_trimesh()
        self.assert_same(made.vertices[-1], (7, 7, 7))
        self.assertTrue(made.is_watertight)
        self.assertAlmostEqual(made.volume, 1)
        plain = plinth.load_mesh(self.write_two_materials()).to_trimesh(textures=False)
        self.assertEqual((len(plain.vertices), tuple(plain.visual.vertex_colors[4])), (5, GREEN))
        self.assert_same(plinth.load_mesh(b"v 0 0 0 1 0 0\nv 1 2 3 0 0 1\n").to_trimesh().colors, [RED, BLUE])

    @needs("trimesh")
    def test_trimesh_has_the_textures(self):
        for path in (self.write_two_materials(), "painted.obj"):
            mesh = plinth.load_mesh(path)
            made = mesh.to_trimesh()
            self.assert_same(made.vertices[: len(mesh.vertices)], mesh.vertices)
            self.assert_same(made.triangles, mesh.vertices[mesh.faces])
            image = np.asarray(made.visual.material.baseColorTexture)
            self.assert_same_colours(mesh, made.visual.uv[made.faces], [image] * len(mesh.faces))
            again = plinth.load_mesh(made.export(file_type="glb"))
            self.assert_near(again.sample(50, seed=5).colors, mesh.sample(50, seed=5).colors, 0.01)

    @needs("open3d")
    def test_open3d(self):
        mesh = plinth.load_mesh(self.write_two_materials())
        made = mesh.to_open3d()
        self.assert_same(np.asarray(made.vertices), mesh.vertices)
        self.assert_same(np.asarray(made.triangles), mesh.faces)
        images = [np.asarray(made.textures[number])[::-1] for number in made.triangle_material_ids]
        self.assert_same_colours(mesh, np.asarray(made.triangle_uvs).reshape(-1, 3, 2), images)
        self.assertAlmostEqual(plinth.load_mesh(WEDGE.encode()).to_open3d().get_volume(), 1)
        cloud = plinth.load_mesh(b"v 0 0 0 1 0 0\nv 1 2 3 0 0 1\n").to_open3d()
        self.assert_near(np.asarray(cloud.colors), [[1, 0, 0], [0, 0, 1]])
