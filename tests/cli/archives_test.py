"""Models in zip and gzip archives, as people download them."""

import gzip
import io
import os
import stat
import struct
import tarfile
import unittest
import zipfile
import zlib
from pathlib import Path
from unittest import mock

from archives import zipped
from glb import Glb
from program import TRIANGLE, UV_TRIANGLE, ProgramTest, png, strip

MODELS = Path(__file__).resolve().parents[1] / "models"
PAINTED = f"mtllib m.mtl\nusemtl paint\n{UV_TRIANGLE}"


def painted(texture="paint.png", folder=""):
    return {f"{folder}m.obj": PAINTED, f"{folder}m.mtl": f"newmtl paint\nmap_Kd {texture}\n"}


def codes(info):
    return [warning["code"] for warning in info["warnings"]]


class ArchiveTest(ProgramTest):
    def load(self, members, *options, name="a.zip"):
        return self.info(self.write(name, members if isinstance(members, bytes) else zipped(members)), *options)

    def texture(self, members, *options):
        return self.load(members, *options)["materials"][0]["textures"]["diffuse"]

    def refusal(self, content, *options, name="a.zip", status=1):
        return self.expect(status, "check", self.write(name, content), *options).stderr


class Spellings(ArchiveTest):
    MEMBERS = {**painted("maps/paint.png", "pack/"), "pack/maps/paint.png": png()}

    def assert_as_clean(self, content, name="a.zip"):
        self.assertEqual(self.load(content, name=name), self.load(self.MEMBERS))

    def test_every_format_loads_as_it_does_from_a_folder(self):
        members = {path.name: path.read_bytes() for path in MODELS.iterdir()}
        for name in "shed.obj", "rig.gltf", "rig.glb", "rig.fbx", "rig-text.fbx", "tent.ply", "tent.stl":
            packed, loose = self.load(members, "--member", name), self.info(MODELS / name)
            self.assertEqual(packed.pop("member"), name)
            self.assertEqual(codes(packed), codes(loose))
            for key in loose.keys() - {"warnings"}:
                self.assertEqual(packed[key], loose[key], (name, key))

    def test_the_clean_one(self):
        info = self.load(self.MEMBERS)
        self.assertEqual((info["triangles"], info["members"], codes(info)), (1, ["pack/m.obj"], []))
        self.assertEqual(os.listdir(), ["a.zip"])
        self.expect(0, "convert", "a.zip", "-o", "a.glb")
        self.assertEqual(Glb(Path("a.glb")).pixels(0), [[(128, 128, 128, 255)]])

    def test_stored_commented_renamed_and_padded(self):
        self.assert_as_clean(zipped(self.MEMBERS, zipfile.ZIP_STORED))
        self.assert_as_clean(zipped(self.MEMBERS, comment=b"PK\5\6" + bytes(30)))
        self.assert_as_clean(zipped(self.MEMBERS) + bytes(500))
        for name in "download", "a.obj", "a.kmz", "A.ZIP":
            self.assert_as_clean(zipped(self.MEMBERS), name)

    def test_zip64(self):
        with mock.patch("zipfile.ZIP64_LIMIT", 8), mock.patch("zipfile.ZIP_FILECOUNT_LIMIT", 1):
            content = bytearray(zipped(self.MEMBERS))
        self.assertIn(b"PK\6\6", content)
        content[-14:-2] = b"\xff" * 12
        self.assert_as_clean(bytes(content))

    def test_streamed_with_sizes_after_the_data(self):
        class Pipe(io.BytesIO):
            def seek(self, *_):
                raise OSError

        with zipfile.ZipFile(pipe := Pipe(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in self.MEMBERS.items():
                archive.writestr(name, content)
        self.assertIn(b"PK\7\10", pipe.getvalue())
        self.assert_as_clean(pipe.getvalue())

    def test_names_as_other_tools_spell_them(self):
        for spell in (lambda n: n.replace("/", "\\"), "/{}".format, "./{}".format, "../../{}".format, "C:/{}".format):
            self.assert_as_clean(zipped({spell(name): content for name, content in self.MEMBERS.items()}))

    def test_macos_litter_and_folder_entries(self):
        litter = {"pack/": "", "__MACOSX/pack/._m.obj": b"\0\5\26\7" * 99, "pack/._a.glb": b"\0\5", ".git/a.glb": "x"}
        self.assert_as_clean(zipped({**litter, **self.MEMBERS}))

    def test_the_later_of_two_entries_counts(self):
        self.assertEqual(self.load({"m.obj": strip(5), "./m.obj": strip(3)})["triangles"], 3)

    def test_names_in_a_code_page(self):
        content = zipped({**painted("grün.png"), "gr#n.png": png()}).replace(b"gr#n", b"gr\x81n")
        self.assertTrue(self.texture(content)["found"])
        entry = zipfile.ZipInfo("x.png")
        field = struct.pack("<BI", 1, zlib.crc32(b"x.png")) + "木.png".encode()
        entry.extra = struct.pack("<2H", 0x7075, len(field)) + field
        self.assertEqual(self.texture({**painted("木.png"), entry: png()})["path"], "木.png")

    def test_from_a_pipe(self):
        self.write("a.zip", zipped(self.MEMBERS))
        with open("a.zip", "rb") as piped:
            self.assertIn("maps/paint.png", self.expect(0, "info", "-", stdin=piped).stdout)


class Picking(ArchiveTest):
    def test_the_best_format_wins_and_the_others_are_listed(self):
        members = {"big.stl": (MODELS / "tent.stl").read_bytes(), "OBJ/m.obj": strip(99), "readme.txt": "hello",
                   "deep/er/m.glb": (MODELS / "rig.glb").read_bytes(), "m.fbx": (MODELS / "rig.fbx").read_bytes()}
        info = self.load(members)
        self.assertEqual(info["members"], ["deep/er/m.glb", "m.fbx", "OBJ/m.obj", "big.stl"])
        self.assertEqual((info["member"], info["format"]), ("deep/er/m.glb", "gltf"))
        self.assertIn("'m.fbx', 'OBJ/m.obj', 'big.stl'", info["warnings"][0]["message"])
        self.assertIn("deep/er/m.glb (this one)", self.expect(0, "info", "a.zip").stdout)
        for name in "OBJ/m.obj", "M.OBJ", "obj\\m.obj":
            info = self.load(members, "--member", name)
            self.assertEqual((info["triangles"], codes(info)), (99, []))

    def test_of_one_format_the_namesake_then_the_highest_then_the_largest(self):
        members = {"lods/huge.obj": strip(9), "small.obj": strip(1), "large.obj": strip(5), "x/y/a.obj": strip(2)}
        self.assertEqual(self.load(members)["members"], ["x/y/a.obj", "large.obj", "small.obj", "lods/huge.obj"])

    def test_a_manifest_names_the_model(self):
        model = (MODELS.parent / "cases/files/dae-tristrips/model.dae").read_text()
        members = {"large.dae": model + " " * 99, "in/the one.dae": model}
        for index in ({"manifest.xml": "<dae_root>./in/the%20one.dae#scene</dae_root>"},
                      {"doc.kml": "<kml><href>icon.png</href><Link><href> in/the one.dae </href></Link></kml>"}):
            self.assertEqual(self.load({**members, **index})["member"], "in/the one.dae")

    def test_a_wrong_name_lists_the_right_ones(self):
        content = zipped({"a/m.obj": TRIANGLE, "b/m.obj": TRIANGLE, "b/am.obj": TRIANGLE})
        self.assertIn("it has 'a/m.obj', 'b/am.obj', 'b/m.obj'", self.refusal(content, "--member", "x.obj"))
        self.assertIn("end in 'm.obj': 'a/m.obj', 'b/m.obj'\n", self.refusal(content, "--member", "m.obj"))
        self.assertIn("which this is not", self.refusal(TRIANGLE, "--member", "m.obj", name="m.obj"))

    def test_a_bad_model_says_where_and_what_else_there_is(self):
        stderr = self.refusal(zipped({"in/m.obj": TRIANGLE + "f 1 2 9\n", "m.stl": "solid"}))
        self.assertRegex(stderr, "^a.zip/in/m.obj:5: error: .*another model: 'm.stl'")

    def test_no_model(self):
        stderr = self.refusal(zipped({"t/a.png": png(), "source/ship.rar": "Rar!", "ship.blend": "BLENDER"}))
        self.assertIn("only 'ship.rar', 'ship.blend', 'a.png'", stderr)
        self.assertIn("unpack its RAR", stderr)
        self.assertIn("holds no file", self.refusal(zipped({})))

    def test_many_models_make_a_short_warning(self):
        info = self.load({f"part-{i}.obj": TRIANGLE for i in range(3000)})
        self.assertEqual(len(info["members"]), 3000)
        self.assertRegex(info["warnings"][0]["message"], r", and 29\d\d more$")


class Nesting(ArchiveTest):
    def test_a_zip_within_the_zip_reaches_the_outer_textures(self):
        for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
            members = {"source/ship.zip": zipped(painted("C:/art/paint.png")), "textures/paint.png": png()}
            info = self.load(zipped(members, method))
            self.assertEqual(info["member"], "source/ship.zip/m.obj")
            self.assertTrue(info["materials"][0]["textures"]["diffuse"]["found"])

    def test_textures_in_a_zip_of_their_own(self):
        self.assertTrue(self.texture({**painted(), "textures.zip": zipped({"paint.png": png()})})["found"])

    def test_a_site_may_have_renamed_the_outer_textures(self):
        members = {"source/ship.zip": zipped(painted("old paint.jpg")), "textures/old_paint.png": png()}
        self.assertEqual(self.texture(members)["path"], "../../textures/old_paint.png")

    def test_a_damaged_inner_zip_is_a_warning(self):
        self.assertEqual(codes(self.load({"m.obj": TRIANGLE, "more.zip": "PK\3\4"})), ["unreadable-archive"])

    def test_gzip_within_zip_and_zip_within_gzip(self):
        self.assertEqual(self.load({"m.obj.gz": gzip.compress(strip(4).encode())})["triangles"], 4)
        self.assertEqual(self.load(gzip.compress(zipped({"m.obj": strip(4)})), name="a.zip.gz")["triangles"], 4)

    def test_endless_nesting_ends(self):
        packed = content = TRIANGLE.encode()
        for depth in range(9):
            content, packed = zipped({"m.zip" if depth else "m.obj": content}), gzip.compress(packed)
        self.assertIn("no model", self.refusal(content))
        self.assertIn("packed more than", self.refusal(packed))


class Reach(ArchiveTest):
    def test_a_member_names_nothing_outside(self):
        self.write("paint.png", png())
        for name in "paint.png", "../paint.png", "../../paint.png", os.path.abspath("paint.png"):
            for options in (), ("--root", "/"):
                self.assertFalse(self.texture(painted(name), *options)["found"], name)
        self.assertIn("is not in the archive", self.load(painted())["warnings"][0]["message"])

    def test_a_link_is_no_file(self):
        self.write("secret.png", png())
        link = zipfile.ZipInfo("paint.png")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        self.assertFalse(self.texture({**painted(), link: os.path.abspath("secret.png")})["found"])

    def test_a_depfile_lists_the_archive_alone(self):
        self.write("a.zip", zipped({**painted(), "paint.png": png()}))
        self.expect(0, "convert", "a.zip", "-o", "a.glb", "--depfile", "a.d")
        self.assertNotIn("a.zip/", Path("a.d").read_text())
        self.assertIn("a.zip", Path("a.d").read_text())


class Faults(ArchiveTest):
    def test_a_changed_byte_is_noticed(self):
        stored = zipped({**painted(), "paint.png": png()}, zipfile.ZIP_STORED)
        self.assertIn("damaged", self.refusal(stored.replace(b"v 1 0 0", b"v 2 0 0")))
        self.assertEqual(codes(self.load(stored.replace(b"IHDR", b"IHDX"))), ["damaged-texture"])

    def test_a_cut_download_is_not_taken_for_the_zip_stored_in_it(self):
        content = zipped({"in.zip": zipped({"m.obj": TRIANGLE}), "m.glb": "glTF" * 99}, zipfile.ZIP_STORED)
        self.assertIn("unfinished", self.refusal(content[:-300]))

    def test_what_is_not_read_is_named(self):
        self.assertIn("another method", self.refusal(zipped({"m.obj": TRIANGLE}, zipfile.ZIP_BZIP2)))
        content = bytearray(zipped({"m.obj": TRIANGLE}))
        content[content.index(b"PK\1\2") + 8] |= 1
        self.assertIn("encrypted", self.refusal(bytes(content)))
        self.assertIn("RAR", self.refusal(b"Rar!\x1a\7\0" + bytes(99)))
        self.assertIn("7-Zip", self.refusal(b"7z\xbc\xaf\x27\x1c" + bytes(99)))
        self.assertIn("web page", self.refusal("<!DOCTYPE html>"))
        with tarfile.open("a.tar.gz", "w:gz") as archive:
            archive.add(self.write("m.obj", TRIANGLE))
        self.assertIn("tar archive", self.expect(1, "check", "a.tar.gz").stderr)

    def test_the_inflate_limit_holds(self):
        bomb = TRIANGLE.encode() + b"\n" * (90 << 20)
        for content in zipped({"m.obj": bomb}), gzip.compress(bomb, 6), zipped({"in.zip": bomb, "m.obj": TRIANGLE}):
            self.assertIn("--inflate-limit", self.refusal(content))
        for content in zipped({"m.obj": TRIANGLE}), gzip.compress(TRIANGLE.encode()):
            self.assertIn("--inflate-limit", self.refusal(content, "--inflate-limit", str(len(TRIANGLE) - 1)))
            self.expect(0, "check", "a.zip", "--inflate-limit", str(len(TRIANGLE)))

    def test_an_image_past_the_limit_is_left_out(self):
        info = self.load({**painted(), "paint.png": png() + bytes(5000)}, "--inflate-limit", "5000")
        self.assertEqual((info["triangles"], codes(info)), (1, ["oversized-texture"]))

    def test_members_dont_raise_the_limit_for_each_other(self):
        members = {"m.obj": f"mtllib a.mtl b.mtl\n{TRIANGLE}", "a.mtl": "\n" * (9 << 20), "b.mtl": "\n" * (80 << 20)}
        self.assertIn("--inflate-limit", self.refusal(zipped(members)))

    def test_a_stated_size_is_not_trusted(self):
        for size in 5, 500, 0xFFFFFFF0:
            content = bytearray(zipped({"m.obj": TRIANGLE}))
            struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, size)
            self.assertIn("damaged", self.refusal(bytes(content)))


class Gzip(ArchiveTest):
    def test_its_files_lie_beside_it(self):
        self.write("m.mtl", "newmtl paint\nmap_Kd paint.png\n")
        self.write("paint.png", png())
        info = self.load(gzip.compress(f"usemtl paint\n{UV_TRIANGLE}".encode()), name="m.obj.gz")
        self.assertTrue(info["materials"][0]["textures"]["diffuse"]["found"])
        self.assertNotIn("member", info)
        self.expect(0, "convert", "m.obj.gz", "-o", "out/")
        self.assertEqual(os.listdir("out"), ["m.glb"])

    def test_members_names_and_padding(self):
        text = strip(5000).encode()
        with gzip.GzipFile("name.obj", "wb", fileobj=(named := io.BytesIO())) as stream:
            stream.write(text)
        pieces = [gzip.compress(text[at:at + 9000]) for at in range(0, len(text), 9000)]
        empty = gzip.compress(b"")
        for content in named.getvalue(), b"".join(pieces) + empty, empty.join(pieces), b"".join(pieces) + bytes(512):
            self.assertEqual(self.load(content, name="m.gz")["triangles"], 5000)

    def test_cut_or_changed(self):
        content = gzip.compress(strip(500).encode())
        for faulty in content[:-1], content[:-8], content[:900], content[:5], content[:-5] + b"\1" + content[-4:]:
            self.assertIn("unfinished or damaged", self.refusal(faulty, name="m.obj.gz"))


if __name__ == "__main__":
    unittest.main()
