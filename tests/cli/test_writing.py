"""Writing OBJ, PLY and STL, and the edits on the way, end to end."""

import shutil
import struct
import unittest
import zlib

from harness import SAMPLES, CliTest

CUBE = SAMPLES / "cube.obj"
ROBOT = SAMPLES / "robot.obj"
IMAGE = (SAMPLES / "robot.png").read_bytes()


class WritingTest(CliTest):
    def statements(self, name, keyword):
        rows = (line.split() for line in self.read(name).decode().splitlines())
        return [row[1:] for row in rows if row[:1] == [keyword]]

    def shape(self, path):
        info = self.info(path)
        return [info["triangles"], info["area"], info["bounds"]["min"], info["bounds"]["max"]]

    def test_ply_keeps_an_unused_position_exactly(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5000000.125 0 0\nf 1 2 3\n")
        self.meshtool("convert", "a.obj", "-o", "a.ply")
        self.assertIn("v 5000000.125 0 0\n", self.meshtool("convert", "a.ply", "-o", "-").out)

    def test_a_nan_among_ply_colours_of_255_is_white(self):
        names = "".join(f"property float {name}\n" for name in "x y z red green blue".split())
        rows = "0 0 0 255 0 0\n1 0 0 nan nan nan\n"
        self.write("a.ply", f"ply\nformat ascii 1.0\nelement vertex 2\n{names}end_header\n{rows}")
        self.assertIn("v 0 0 0 1 0 0\nv 1 0 0 1 1 1\n", self.meshtool("convert", "a.ply", "-o", "-").out)

    def test_the_samples_come_back_whole_and_then_byte_for_byte(self):
        for sample in CUBE, ROBOT:
            self.meshtool("convert", sample, "-o", "a/m.obj", "--strict")
            self.meshtool("convert", "a/m.obj", "-o", "b/m.obj", "--strict", "--threads", 3)
            self.assertEqual(self.read("a/m.obj"), self.read("b/m.obj"))
            self.assertEqual(self.read("a/m.mtl"), self.read("b/m.mtl"))
            for keyword in "v", "vt", "vn":
                before, after = (
                    [[*map(float, row)] for row in self.statements(name, keyword)]
                    for name in (sample, "a/m.obj")
                )
                self.assertEqual(before, after)
            self.assertEqual(self.statements(sample, "f"), self.statements("a/m.obj", "f"))
            before, after = self.info(sample), self.info("a/m.obj")
            for key in "objects", "groups", "submeshes":
                self.assertEqual(before[key], after[key])

    def test_stdout_names_the_source_library_and_writes_no_file(self):
        for name in "cube.obj", "cube.mtl":
            self.write(f"art/{name}", (SAMPLES / name).read_bytes())
        result = self.meshtool("convert", "art/cube.obj", "-o", "-", "--strict")
        self.assertIn("\nmtllib art/cube.mtl\n", result.out)
        self.assertEqual(self.files(), ["art/cube.mtl", "art/cube.obj"])

    def test_selecting_in_place_spares_the_library(self):
        for name in "robot.obj", "robot.mtl", "robot.png":
            shutil.copy(SAMPLES / name, self.folder)
        result = self.meshtool("convert", "robot.obj", "-o", "robot.obj", "--select", "material=l*")
        self.assertIn("[renamed]", result.err)
        self.assertEqual(self.read("robot.mtl"), (SAMPLES / "robot.mtl").read_bytes())
        self.assertEqual([row["name"] for row in self.info("robot.obj")["materials"]], ["lamp"])
        self.meshtool("convert", ROBOT, "-o", "none.obj", "--select", "group=none", code=3)

    def test_each_submesh_gets_a_file(self):
        self.meshtool("convert", ROBOT, "-o", "{submesh}.obj", "--strict")
        for submesh in self.info(ROBOT)["submeshes"]:
            part = self.info(submesh["material"] + ".obj")
            self.assertEqual(part["submeshes"], [{**submesh, "first_index": 0}])
            self.assertEqual([row["defined"] for row in part["materials"]], [True])

    def test_triangulate_and_precision(self):
        self.meshtool("convert", CUBE, "-o", "t.obj", "--triangulate", "--precision", 3)
        self.assertEqual([len(face) for face in self.statements("t.obj", "f")], [3] * 12)
        self.assertEqual(self.statements("t.obj", "v")[0], ["-1.000"] * 3)

    def test_texture_modes(self):
        self.write("art/tex/a b.png", IMAGE)
        self.write("art/m.mtl", "newmtl m\nmap_Kd -s 2 2 1 tex\\a b.png\n")
        self.write("art/m.obj", "mtllib m.mtl\nv 0 0 0\nusemtl m\np 1\n")
        paths = {"rebase": "../art/tex/a b.png", "keep": "tex/a b.png", "copy": "a b.png"}
        for mode, path in paths.items():
            self.meshtool("convert", "art/m.obj", "-o", f"{mode}/m.obj", "--textures", mode)
            self.assertIn(f"map_Kd -s 2 2 1 {path}\n", self.read(f"{mode}/m.mtl").decode())
        self.assertEqual(self.read("copy/a b.png"), IMAGE)

    def textured(self, name, **textures):
        """Writes a model with a material and a point for each texture's path."""
        library = "".join(f"newmtl {key}\nmap_Kd {path}\n" for key, path in textures.items())
        points = "".join(f"usemtl {key}\np 1\n" for key in textures)
        self.write(f"{name}.mtl", library)
        return self.write(f"{name}.obj", f"mtllib {name.split('/')[-1]}.mtl\nv 0 0 0\n{points}")

    def test_a_copied_texture_replaces_the_last_runs_copy(self):
        model = self.textured("art/m", m="t.png")
        for edit in b"1", b"2":
            self.write("art/t.png", IMAGE + edit)
            self.meshtool("convert", model, "-o", "out/m.obj", "--textures", "copy", "--strict")
            self.assertEqual(self.statements("out/m.mtl", "map_Kd"), [["t.png"]])
            self.assertEqual(self.read("out/t.png"), IMAGE + edit)

    def test_a_copied_texture_spares_the_models_own_even_if_they_are_not_selected(self):
        model = self.textured("m", far="sub/t.png", near="t.png")
        self.write("sub/t.png", IMAGE + b"far")
        inode = self.write("t.png", IMAGE).stat().st_ino
        renamed = f"t-{zlib.crc32(IMAGE + b'far'):08x}.png"
        for flags in ["-o", "far.obj", "--select", "material=far"], ["-o", "all.obj"]:
            self.meshtool("convert", model, "--textures", "copy", *flags)
            self.assertEqual((self.folder / "t.png").stat().st_ino, inode)
        self.assertEqual(self.statements("far.mtl", "map_Kd"), [[renamed]])
        self.assertEqual(self.statements("all.mtl", "map_Kd"), [[renamed], ["t.png"]])
        self.assertEqual(self.read(renamed), IMAGE + b"far")

    def test_the_first_input_keeps_a_contested_texture_name_on_any_thread_count(self):
        models = [self.textured(f"{i}/m{i}", m="t.png") for i in range(6)]
        for i in range(6):
            self.write(f"{i}/t.png", IMAGE + bytes(2_000_000 if i == 0 else i))
        self.meshtool("convert", *models, "-o", "{stem}.obj", "--textures", "copy", "--threads", 3)
        self.assertEqual(self.statements("m0.mtl", "map_Kd"), [["t.png"]])
        for i in range(6):
            [[path]] = self.statements(f"m{i}.mtl", "map_Kd")
            self.assertEqual(self.read(path), self.read(f"{i}/t.png"))

    def test_embedded_images_are_named_after_their_model_and_spare_other_files(self):
        self.write("robot.png", "the artist's own")
        self.write("robot-robot.png", "another's")
        self.write("twin.glb", (SAMPLES / "robot.glb").read_bytes())
        self.meshtool("convert", SAMPLES / "robot.glb", "twin.glb", "-o", "{stem}.obj")
        self.meshtool("convert", "twin.obj", "-o", "twin.glb")
        self.meshtool("convert", "twin.glb", "-o", "twin.obj")
        images = {name: self.read(name) for name in self.files() if name.endswith(".png")}
        (renamed,) = (texture["path"] for texture in self.info("robot.obj")["textures"])
        spared = {"robot.png": b"the artist's own", "robot-robot.png": b"another's"}
        self.assertEqual(images, {**spared, renamed: IMAGE, "twin-robot.png": IMAGE})

    def test_poses_share_one_embedded_image(self):
        frames = "--animation", "Walk", "--frames", "0..3"
        self.meshtool("skin", SAMPLES / "robot.glb", *frames, "-o", "{pose}.obj", "--strict")
        self.assertEqual([self.read(n) for n in self.files() if n.endswith(".png")], [IMAGE])
        self.meshtool("info", "0003.obj", "--strict")

    def test_placing_and_welding(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 1 0.001 0\nf 1 2 3\nf 3 4 1\n")
        edits = "--axes", "x,z,-y", "--scale", 2, "--center", "--weld", 0.01, "--flip-winding"
        result = self.meshtool("convert", "a.obj", "-o", "-", *edits)
        self.assertEqual(result.out, "v -1 0 2\nv 1 0 2\nv -1 0 -2\nf 1 3 2\nf 3 1 2\n")

    def test_ply_and_stl_keep_the_shape_and_say_once_what_they_drop(self):
        for name, start in ("r.ply", b"ply\nformat ascii"), ("r.stl", b"solid"):
            for flags in [], ["--ascii"]:
                result = self.meshtool("convert", ROBOT, "-o", name, *flags)
                self.assertEqual(result.err.count("[lost-in-output]"), 1)
                self.assertIn("materials", result.err)
                self.assertEqual(self.read(name).startswith(start), bool(flags))
                self.assertNear(self.shape(name), self.shape(ROBOT), 1e-5)

    def test_a_binary_stl_cube_faces_outwards_and_closes_again(self):
        self.meshtool("convert", CUBE, "-o", "c.stl")
        facets = list(struct.iter_unpack("<12fH", self.read("c.stl")[84:]))
        self.assertEqual(len(facets), 12)
        for facet in facets:
            for corner in facet[3:6], facet[6:9], facet[9:12]:
                self.assertEqual(sum(n * x for n, x in zip(facet[:3], corner)), 1)
        self.assertEqual(self.info("c.stl")["vertices"], 8)
        self.meshtool("check", "c.stl", "--deny", "open-edge", "--deny", "inside-out")


if __name__ == "__main__":
    unittest.main()
