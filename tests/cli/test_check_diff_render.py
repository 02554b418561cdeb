"""check, diff and render, as a build script would use them."""

import json
import math
import struct
import unittest
import zlib

from gltf_files import png
from harness import SAMPLES, CliTest

ROBOT = (SAMPLES / "robot.obj", "--rig", SAMPLES / "robot.rig.json")
POSES = ("--poses", SAMPLES / "robot.poses.json")
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
QUAD = SQUARE + "f 1 2 3 4\n"
ONE_JOINT_EACH = [[[0, 1]]] * 3


class Check(CliTest):
    def findings(self, *arguments, code=0):
        report = json.loads(self.meshtool("check", "--json", *arguments, code=code).out)
        self.assertEqual(report["ok"], code == 0)
        return [(each["code"], each["line"]) for each in report["diagnostics"]]

    def test_a_clean_open_quad_passes_until_that_is_denied(self):
        self.write("a.obj", QUAD)
        self.assertEqual(self.findings("a.obj", "--strict"), [])
        self.assertEqual(self.findings("a.obj", "--deny", "open-edge", code=1), [("open-edge", 5)])

    def test_a_flipped_face_warns_with_its_line(self):
        self.write("a.obj", SQUARE + "f 1 2 3\nf 1 4 3\n")
        self.assertRegex(self.meshtool("check", "a.obj").err,
                         r"a\.obj:6: warning: .* line 5 \[inconsistent-winding\]")
        self.meshtool("check", "a.obj", "--strict", code=3)
        self.assertEqual(self.findings("a.obj", "--allow", "inconsistent-winding"), [])

    def test_broken_references_fail(self):
        self.write("a.mtl", "newmtl wood\nmap_Kd wood.png\n")
        for rule, text in {
            "missing-library": "mtllib lost.mtl\n" + QUAD,
            "missing-material": "usemtl steel\n" + QUAD,
            "missing-texture": "mtllib a.mtl\nusemtl wood\n" + QUAD,
            "bad-attribute-index": SQUARE + "f 1/9 2 3 4\n",
        }.items():
            self.write("a.obj", text)
            self.assertEqual([code for code, _ in self.findings("a.obj", code=1)], [rule])
            self.assertEqual(self.findings("a.obj", "--allow", rule), [])

    def test_budgets_fail(self):
        for rule, count in {"max-triangles": 12, "max-vertices": 24, "max-submeshes": 1}.items():
            self.assertEqual(self.findings(SAMPLES / "cube.obj", f"--{rule}", count), [])
            found = self.findings(SAMPLES / "cube.obj", f"--{rule}", count - 1, code=1)
            self.assertEqual(found[0][0], rule)

    def test_weight_faults(self):
        self.write("a.obj", QUAD)
        joints = [{"name": name, "parent": None} for name in "abcde"]
        for rules, row in [
            ([], [[joint, 0.25] for joint in range(4)]),
            (["dropped-weight"], [[joint, 0.2] for joint in range(5)]),
            (["weight-sum"], [[0, 0.5]]),
            (["unweighted-vertex"], []),
        ]:
            self.write("rig.json", {"schema": 1, "joints": joints, "weights": ONE_JOINT_EACH + [row]})
            self.assertEqual([code for code, _ in self.findings("a.obj", "--rig", "rig.json")], rules)
            pairs = enumerate(ONE_JOINT_EACH + [row])
            lines = [f"vw {v} {joint} {weight}\n" for v, each in pairs for joint, weight in each]
            self.write("vw.obj", QUAD + "".join(reversed(lines)))
            self.assertEqual([code for code, _ in self.findings("vw.obj")], rules)


class Diff(CliTest):
    def diff(self, *arguments, code):
        report = json.loads(self.meshtool("diff", "--json", *arguments, code=code).out)
        return report, {each["name"]: each for each in report["attributes"]}

    def test_a_model_equals_its_conversions(self):
        for name in ("robot.obj", "robot.glb", "robot.gltf", "robot.meshbin"):
            self.meshtool("convert", SAMPLES / "robot.obj", "-o", name)
            _, attributes = self.diff(SAMPLES / "robot.obj", name, code=0)
            self.assertEqual(list(attributes), ["position", "normal", "texcoord"])

    def test_an_attribute_can_be_let_go(self):
        self.meshtool("convert", SAMPLES / "cube.obj", "-o", "a.obj", "--normals", "none")
        report, _ = self.diff(SAMPLES / "cube.obj", "a.obj", code=1)
        self.assertEqual([each["kind"] for each in report["mismatches"]], ["attribute"])
        self.diff(SAMPLES / "cube.obj", "a.obj", "--tolerance", "normal=inf", code=0)

    def test_a_file_of_any_name_has_all_its_material_values_compared(self):
        for name, shine in ("a.obj", 9), ("b.txt", 10):
            self.write(f"{shine}.mtl", f"newmtl m\nNs {shine}\n")
            self.write(name, f"mtllib {shine}.mtl\nusemtl m\n" + QUAD)
        self.assertIn("Ns differs", self.meshtool("diff", "a.obj", "b.txt", code=1).out)

    def test_a_colour_on_one_side_differs_across_formats(self):
        for name, values in ("plain", "Ns 9"), ("red", "Kd 1 0 0"):
            self.write(f"{name}.mtl", f"newmtl m\n{values}\n")
            self.write(f"{name}.obj", f"mtllib {name}.mtl\nusemtl m\n" + QUAD)
            self.meshtool("convert", f"{name}.obj", "-o", f"{name}.glb")
        self.diff("plain.obj", "plain.glb", code=0)
        self.assertIn("only the second gives", self.meshtool("diff", "plain.obj", "red.glb", code=1).out)

    def test_a_texture_does_not_equal_a_missing_one(self):
        for folder in "ab":
            self.write(f"{folder}/m.mtl", "newmtl m\nmap_Kd wood.png\n")
            self.write(f"{folder}/m.obj", "mtllib m.mtl\nusemtl m\n" + QUAD)
        self.diff("a", "b", code=0)
        self.write("a/wood.png", png((1, 2, 3, 255)))
        self.assertIn("is missing from the second", self.meshtool("diff", "a", "b", code=1).out)

    def test_it_measures_a_move(self):
        self.meshtool("convert", SAMPLES / "cube.obj", "-o", "a.glb", "--translate", "0,3,4")
        _, attributes = self.diff(SAMPLES / "cube.obj", "a.glb", code=1)
        self.assertNear([attributes["position"][key] for key in ("max_error", "rms_error")], [5, 5])
        self.diff(SAMPLES / "cube.obj", "a.glb", "--tolerance", "position=5.1", code=0)

    def test_folders_of_gltf_are_compared_without_their_bin_files(self):
        self.meshtool("convert", SAMPLES / "cube.obj", "-o", "a/cube.gltf")
        self.meshtool("convert", SAMPLES / "cube.obj", "-o", "b/cube.gltf", "--scale", 2)
        self.assertEqual(self.diff("a", "a", code=0)[0]["files"], 1)
        self.assertEqual(self.diff("a/", "b/", code=1)[1]["position"]["worst"]["file"], "b/cube.gltf")
        self.meshtool("convert", SAMPLES / "cube.obj", "-o", "bare/cube.bin")
        self.assertIn("bare buffers", self.meshtool("diff", "bare", "bare", code=2).err)

    def test_it_names_the_pose_that_changed(self):
        self.write("a.obj", QUAD)
        self.write("rig.json", {"schema": 1, "joints": [{"name": "root", "parent": None}],
                                "weights": [[[0, 1]]] * 4})
        for name, angle in (("golden", 0), ("new", 60)):
            turned = {"name": "turned", "joints": {"root": {"euler": [0, 0, angle]}}}
            self.write("poses.json", {"schema": 1, "poses": [{"name": "still"}, turned]})
            for output in (f"{name}.meshbin", name + "/{pose}.obj"):
                self.meshtool("skin", "a.obj", "--rig", "rig.json", "--poses", "poses.json",
                              "-o", output)
        # A turn of 60 degrees moves a point by its distance from the axis.
        position = self.diff("golden.meshbin", "new.meshbin", code=1)[1]["position"]
        self.assertNear(position["max_error"], math.sqrt(2))
        self.assertEqual((position["worst"]["pose"], position["worst"]["vertex"]), ("turned", 2))
        report, attributes = self.diff("golden", "new", code=1)
        self.assertEqual((report["files"], report["differing_files"]), (2, 1))
        self.assertEqual(attributes["position"]["worst"]["file"], "new/turned.obj")


class Render(CliTest):
    def test_it_writes_a_sheet_that_another_reader_takes(self):
        self.meshtool("render", *ROBOT, *POSES, "--size", 40, "-o", "a.png")
        png, chunks = self.read("a.png"), {}
        self.assertEqual(png[:8], b"\x89PNG\r\n\x1a\n")
        rest = png[8:]
        while rest:
            end = 8 + int.from_bytes(rest[:4], "big")
            self.assertEqual(zlib.crc32(rest[4:end]), int.from_bytes(rest[end : end + 4], "big"))
            chunks[rest[4:8]], rest = rest[8:end], rest[end + 4 :]
        self.assertEqual(struct.unpack(">IIBB", chunks[b"IHDR"][:10]), (160, 40, 8, 6))
        self.assertEqual(len(zlib.decompress(chunks[b"IDAT"])), 40 * (1 + 160 * 4))

    def test_each_mode_has_its_own_bytes_whatever_runs_it(self):
        pictures = set()
        for mode in ("solid", "wireframe", "points", "submeshes", "normals", "weights"):
            command = ("render", *ROBOT, *POSES, "--size", 61, "--mode", mode, "-o", "-")
            plain = self.meshtool(*command, "--threads", 1, env={"MESHTOOL_KERNEL": "scalar"})
            self.assertEqual(self.meshtool(*command, "--threads", 7).stdout, plain.stdout, mode)
            pictures.add(plain.stdout)
        self.assertEqual(len(pictures), 6)

    def test_no_output_replaces_a_part_of_the_source(self):
        self.write("a.png", png((1, 2, 3, 255)))
        self.write("a.mtl", "newmtl m\nmap_Kd a.png\n")
        self.write("a.obj", "mtllib a.mtl\nusemtl m\n" + QUAD)
        self.write("rig.json", {"schema": 1, "joints": [{"name": "j"}], "weights": [[[0, 1]]] * 4})
        before = {name: self.read(name) for name in self.files()}
        for command in (
            "render a.obj -o a.png",
            "convert a.obj -o a.mtl --to stl",
            "convert a.obj -o b.bin --manifest a.mtl",
            "convert a.obj -o b.bin --header a.obj",
            "convert a.obj -o b.obj --depfile ./a.mtl",
            "convert a.obj -o b.obj --rig rig.json --write-rig a.obj",
        ):
            with self.subTest(command):
                self.assertIn("choose another name", self.meshtool(*command.split(), code=2).err)
                self.assertEqual({name: self.read(name) for name in self.files()}, before)

    def test_a_refusal_writes_nothing(self):
        self.meshtool("render", SAMPLES / "cube.obj", "--mode", "weights", "-o", "a.png", code=3)
        self.meshtool("render", *ROBOT, *POSES, "--size", 4000, "-o", "a.png", code=2)
        self.assertEqual(self.files(), [])


if __name__ == "__main__":
    unittest.main()
