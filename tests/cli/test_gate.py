"""check and diff on characters: planted faults are found and located, and sound work passes."""

import json
import math
import random
import struct
import unittest
import xml.etree.ElementTree as xml
import zlib

from gltf_files import Gltf, png
from harness import SAMPLES, CliTest

RINGS, SIDES, RADIUS = 41, 12, 0.3
POINTS = [(RADIUS * math.cos(s * math.tau / SIDES), r / 10, RADIUS * math.sin(s * math.tau / SIDES))
          for r in range(RINGS) for s in range(SIDES)]
QUADS = [(r * SIDES + s, (r + 1) * SIDES + s, (r + 1) * SIDES + (s + 1) % SIDES, r * SIDES + (s + 1) % SIDES)
         for r in range(RINGS - 1) for s in range(SIDES)]
STRAY = 4 * SIDES  # at (0.3, 0.4, 0)
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"


def turns(angles, axis=2):
    return [{"j2": {"euler": [angle * (k == axis) for k in range(3)]}} for angle in angles]


BEND = turns(range(0, 62, 2))


def smooth_weights():
    alongs = [min(max(y - 0.5, 0), 3) for _, y, _ in POINTS]
    return [[[j, 1 - (along - j)], [j + 1, along - j]] for along in alongs for j in [min(int(along), 2)]]


def pixels(data):
    """The rows of an 8-bit RGB or RGBA PNG, as (r, g, b)."""
    width, height, _, kind = struct.unpack(">IIBB", data[16:26])
    step, at, packed = 4 if kind == 6 else 3, 8, b""
    while at < len(data):
        size, name = struct.unpack(">I4s", data[at:at + 8])
        packed += data[at + 8:at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    raw, above, rows = zlib.decompress(packed), bytes(step * (width + 1)), []
    for y in range(height):
        method, *line = raw[y * (step * width + 1):(y + 1) * (step * width + 1)]
        row = bytearray(step)
        for i, byte in enumerate(line):
            a, b, c = row[i], above[i + step], above[i]
            paeth = min((a, b, c), key=lambda near: abs(a + b - c - near)) if method == 4 else 0
            row.append((byte + (0, a, b, (a + b) // 2, paeth)[method]) % 256)
        rows.append([tuple(row[x:x + 3]) for x in range(step, len(row), step)])
        above = row
    return rows


class Tube(CliTest):
    def tube(self, name, frames, weights=None, clip="Wave", last_joint="j3"):
        """A tube from y = 0 to 4, with a joint at each whole y below that."""
        self.write("m.obj", "o sleeve\n" + "".join("v %f %f %f\n" % point for point in POINTS)
                   + "".join("f %d %d %d %d\n" % tuple(i + 1 for i in quad) for quad in QUADS))
        joints = [{"name": joint, "parent": f"j{j - 1}" if j else None, "translation": [0, min(j, 1), 0]}
                  for j, joint in enumerate(["j0", "j1", "j2", last_joint])]
        rows = [(weights or {}).get(v, row) for v, row in enumerate(smooth_weights())]
        self.write("rig.json", {"schema": 1, "joints": joints, "weights": rows})
        self.write("poses.json", {"schema": 1, "poses": [{"joints": frame} for frame in frames]})
        self.meshtool("convert", "m.obj", "--rig", "rig.json", "--poses", "poses.json",
                      "--animation-name", clip, "-o", name)
        return name

    def findings(self, *arguments, code=0):
        report = json.loads(self.meshtool("check", "--json", *arguments, code=code).out)
        return {each["code"]: each for each in report["diagnostics"] if "position" in each}

    def judge(self, frames, *flags, weights=None, code=0):
        return self.findings(self.tube("a.glb", frames, weights), "--animation", "all", *flags, code=code)


class Deformation(Tube):
    def test_sound_work_passes(self):
        self.assertEqual(self.judge(BEND, "--strict"), {})
        self.meshtool("check", SAMPLES / "robot.glb", "--animation", "all", "--strict")

    def test_a_stray_weight_is_located(self):
        found = self.judge(BEND, weights={STRAY: [[0, 0.3], [3, 0.7]]})
        for rule in "stray-weight", "stretched-edge":
            self.assertEqual((found[rule]["object"], found[rule]["joint"]), ("sleeve", "j3"))
            self.assertNear(found[rule]["position"], [0.3, 0.4, 0])
        self.assertEqual((found["stretched-edge"]["animation"], found["stretched-edge"]["time"]), ("Wave", 1))
        self.assertRegex(found["stretched-edge"]["message"], r"'sleeve' at \(0.3, 0.4, 0\).*'j3', 1 s into 'Wave'")
        self.assertEqual(self.findings("a.glb", "--animation=0", "--stray-distance=0.7", "--max-stretch=50"), {})
        self.assertEqual(self.findings("a.glb"), {})

    def test_a_stray_patch_counts_its_weights(self):
        patch = {v: [[3, 1]] for v in (STRAY, STRAY + 1, STRAY - SIDES)}
        self.assertEqual(self.judge(BEND, weights=patch)["stray-weight"]["count"], 3)

    def test_swapped_joints_are_named(self):
        swapped = {v: [[{1: 2, 2: 1}.get(j, j), w] for j, w in row] for v, row in enumerate(smooth_weights())}
        self.assertIn("'j2', which seems swapped with 'j1'", self.judge(BEND, weights=swapped)["stray-weight"]["message"])

    def test_a_twist_keeps_the_square_of_the_cosine_of_half_its_angle(self):
        twist = turns(range(0, 130, 10), axis=1)
        self.assertEqual(self.judge(twist, "--min-volume=0.24"), {})
        found = self.judge(twist, "--min-volume=0.26")["collapsed-volume"]
        self.assertEqual((found["joint"], found["count"]), ("j2", 1))
        self.assertNear([found["position"][1], found["time"]], [2, 0.4])
        self.assertIn("keeps 25%", found["message"])
        self.assertEqual(self.judge(twist, "--min-volume=0.26", "--method=dual-quaternion"), {})

    def test_the_screen_misses_no_edge_that_skinning_shows(self):
        edges = {(quad[i - 1], quad[i]) for quad in QUADS for i in range(4)}
        for seed in range(4):
            chance = random.Random(seed)
            frames = [{f"j{j}": {"euler": [chance.uniform(-90, 90) for _ in range(3)]} for j in range(4)}]
            vertex = chance.randrange(SIDES * 10)
            self.tube("a.glb", frames, {vertex: [[0, 0.4], [2, 0.2], [3, 0.4]]})
            model = "m.obj", "--rig", "rig.json", "--poses", "poses.json"
            posed = [list(map(float, line.split()[1:])) for line in
                     self.meshtool("skin", *model, "-o", "-").out.splitlines() if line.startswith("v ")]
            most = max(math.dist(posed[a], posed[b]) / math.dist(POINTS[a], POINTS[b]) for a, b in edges)
            for factor in 0.99, 1.01:
                found = self.findings(*model, "--min-growth=1e-6", f"--max-stretch={most * factor}")
                self.assertEqual("stretched-edge" in found, factor < 1, seed)

    def test_growing_or_hiding_the_whole_is_no_fault(self):
        self.assertEqual(self.judge([{"j0": {"scale": [s] * 3}} for s in (1, 20, 0, 1)]), {})

    def test_jumps(self):
        for angles, time in ([0] * 5 + [50] + [0] * 5, 5), ([0] * 4 + [80] * 4, 4), ([0] * 6 + [80], 6):
            found = self.judge(turns(angles))["pose-jump"]
            self.assertEqual(found["joint"], "j2")
            self.assertNear(found["time"], time / 30)
        self.assertNotIn("pose-jump", self.judge(turns([0, 80, 160, 240, 320])))
        self.assertNotIn("pose-jump", self.judge(turns([0] * 4 + [80] * 4), "--max-jump=81"))
        leap = [{"j0": {"translation": [3 * (k == 3), 0, 0]}} for k in range(7)]
        self.assertIn("'j0' jumps by 3 units", self.judge(leap)["pose-jump"]["message"])

    def test_a_loop_may_leave_out_its_last_frame_but_no_more(self):
        self.assertIn("by 60 degrees", self.judge(BEND, "--deny=loop-seam", code=1)["loop-seam"]["message"])
        self.judge(turns(60 * math.sin(k * math.tau / 30) for k in range(30)), "--deny=loop-seam")


class Rules(Tube):
    def test_budgets(self):
        self.write("a.png", png((1, 2, 3, 255)))
        self.write("b.dds", b"DDS " + struct.pack("<4I", 124, 0, 64, 256) + bytes(108))
        self.write("a.mtl", "newmtl a\nmap_Kd a.png\nnewmtl b\nmap_Kd b.dds\n")
        self.write("a.obj", "mtllib a.mtl\nusemtl a\n" + TETRAHEDRON)
        joints = [{"name": name, "parent": None} for name in "abcdef"]
        self.write("rig.json", {"schema": 1, "joints": joints, "weights": [[[j, 0.2] for j in range(5)]] * 4})
        for rule, count in {"max-joints": 6, "max-weights": 5, "max-materials": 2, "max-texture-size": 256}.items():
            self.meshtool("check", "a.obj", "--rig=rig.json", f"--{rule}={count}", "--strict")
            self.assertIn(f"[{rule}]", self.meshtool("check", "a.obj", "--rig=rig.json", f"--{rule}={count - 1}", code=1).err)

    def test_objects_are_judged_apart_but_close_each_other(self):
        self.write("a.obj", f"o body\n{TETRAHEDRON}o armour\n{TETRAHEDRON}")
        self.assertEqual(self.findings("a.obj", "--deny=open-edge"), {})
        self.write("a.obj", "o body\n" + TETRAHEDRON.replace("f -3", "o lid\nf -3"))
        self.assertEqual(self.findings("a.obj", "--deny=open-edge"), {})
        self.write("a.obj", "o body\n" + TETRAHEDRON * 2)
        self.assertEqual(self.findings("a.obj")["duplicate-face"]["severity"], "warning")

    def test_what_is_usual_is_a_note_until_it_is_denied(self):
        for rule, faces in {"duplicate-face": "f 1 2 3\nf 3 2 1\n", "degenerate-face": "f 1 2 3\nf 1 1 2\n"}.items():
            self.write("a.obj", "o leaf\nv 0 0 0\nv 3 0 0\nv 0 3 0\n" + faces)
            self.meshtool("convert", "a.obj", "-o", "a.glb")
            self.assertEqual(self.findings("a.obj", "--strict")[rule]["severity"], "note")
            self.findings("a.obj", "--deny", rule, code=1)
        found = self.findings("a.glb")["degenerate-face"]
        self.assertEqual((found["object"], found["position"]), ("leaf", [1, 0, 0]))


class Differences(Tube):
    def diff(self, *arguments, code=1):
        report = json.loads(self.meshtool("diff", "--json", *arguments, code=code).out)
        return [(each["kind"], each["message"]) for each in report["mismatches"]], {
            each["name"]: each for each in report["attributes"]}

    def test_a_changed_key_is_located_and_drawn(self):
        self.tube("a.glb", BEND), self.tube("b.glb", BEND[:21] + turns([45]) + BEND[22:])
        self.diff("a.glb", "b.glb", code=0), self.diff("a.glb", "a.glb", "--animation=all", code=0)
        _, attributes = self.diff("a.glb", "b.glb", "--animation=all", "--image=heat.png")
        worst = attributes["position"]["worst"]
        self.assertEqual([worst[key] for key in ("object", "joint", "animation")], ["sleeve", "j3", "Wave"])
        self.assertNear([worst["time"], worst["position"][1]], [0.7, 4])
        self.assertNear(attributes["position"]["max_error"], 2 * math.hypot(2, 0.3) * math.sin(math.radians(1.5)), 1e-5)
        red = [y for y, row in enumerate(pixels(self.read("heat.png"))) for r, g, b in row if r > 150 and g < 60]
        self.assertTrue(min(red) < 150 and max(red) > 480 and not any(256 < y < 480 for y in red))

    def test_missing_clips_and_joints_and_changed_weights(self):
        self.tube("a.glb", BEND), self.tube("b.glb", BEND, clip="Other", last_joint="tip")
        self.assertEqual(self.diff("a.glb", "b.glb", "--animation=all")[0], [
            ("joint", "only the first has the joint 'j3'"), ("joint", "only the second has the joint 'tip'"),
            ("animation", "only the first has the animation 'Wave'"),
            ("animation", "only the second has the animation 'Other'")])
        self.assertIn(("animation", "only the first has the animation 'Wave'"),
                      self.diff("a.glb", "m.obj", "--animation=Wave")[0])
        self.meshtool("diff", "a.glb", "b.glb", "--animation=Nothing", code=3)
        self.tube("b.glb", BEND[:11], {STRAY: [[0, 0.3], [2, 0.3], [3, 0.4]]}, clip="Armature|Wave")
        mismatches, attributes = self.diff("a.glb", "b.glb", "--animation=all")
        self.assertIn(("animation", "'Wave' has 31 poses in the first and 11 in the second"), mismatches)
        self.assertEqual(attributes["weights"]["worst"]["joint"], "j0")
        self.assertNear(attributes["weights"]["worst"]["position"], [0.3, 0.4, 0])

    def test_surfaces_are_compared_whatever_their_topology(self):
        self.meshtool("convert", self.tube("a.glb", BEND), "--optimize", "-o", "b.glb")
        self.diff("a.glb", "b.glb"), self.diff("a.glb", "b.glb", "--surface", "--animation=all", code=0)
        self.write("a.obj", TETRAHEDRON)
        self.write("b.obj", TETRAHEDRON.replace("f -3 -2 -1\n", ""))
        for pair in ("a.obj", "b.obj"), ("b.obj", "a.obj"):
            self.assertNear(self.diff(*pair, "--surface", "--image=a.png")[1]["position"]["max_error"], 1 / 3)

    def test_another_order_points_to_surface(self):
        self.meshtool("convert", self.tube("a.glb", BEND), "--optimize", "-o", "b.glb")
        self.assertIn("--surface", self.meshtool("diff", "a.glb", "b.glb", code=1).out)
        self.assertNotIn("--surface", self.meshtool("diff", "a.glb", "a.glb").out)

    def test_polygons_are_cut_as_they_were_bound(self):
        """The rest pose moves one corner of a dart, which makes its other diagonal the only one inside."""
        self.write("a.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4\n")
        unmoved = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
        joints = [{"name": "a"}, {"name": "b", "translation": [3, 0, 0], "inverse_bind": unmoved},
                  {"name": "c", "translation": [0, -4, 0], "inverse_bind": unmoved}]
        self.write("rig.json", {"schema": 1, "joints": joints, "weights": [[[j, 1]] for j in (1, 2, 0, 0)]})
        self.meshtool("convert", "a.obj", "--rig", "rig.json", "--triangulate", "-o", "b.obj", "--write-rig", "b.json")
        for pair in ("a.obj", "b.obj"), ("b.obj", "a.obj"):
            self.diff(*pair, "--rig", "rig.json", code=0)

    def test_a_joint_without_weights_may_be_a_plain_node(self):
        self.tube("a.glb", BEND, {v: [[2, 1]] for v in range(len(POINTS))})
        gltf = Gltf.of_glb(self.read("a.glb"))
        gltf["skins"][0]["joints"].pop()
        self.write("node.glb", gltf.as_glb())
        self.diff("a.glb", "node.glb", "--animation=all", code=0)
        next(node for node in gltf["nodes"] if node["name"] == "j3")["name"] = "other"
        self.write("gone.glb", gltf.as_glb())
        self.meshtool("convert", "a.glb", "--keep", "all", "-o", "a.meshbin")
        for first in "a.glb", "a.meshbin":
            self.assertIn(("joint", "only the first has the joint 'j3'"), self.diff(first, "gone.glb", "--animation=all")[0])

    def test_skeletons_without_meshes(self):
        def bvh(name, angle, length=2):
            self.write(name, "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Zrotation\n"
                       f"JOINT b\n{{\nOFFSET 0 {length} 0\nCHANNELS 1 Zrotation\n}}\n}}\n"
                       f"MOTION\nFrames: 2\nFrame Time: 1\n0 0\n{angle} 0\n")
            return name

        self.diff(bvh("a.bvh", 10), bvh("b.bvh", 10), code=0)
        ((kind, message),), _ = self.diff("a.bvh", bvh("b.bvh", 70))
        self.assertEqual(kind, "animation")
        self.assertIn("differs by up to 2, at 1 s", message)  # a chord of 60 degrees is the radius
        self.assertIn(("joint", "'b' has moved by 1 in the rest pose"), self.diff("a.bvh", bvh("b.bvh", 10, 3))[0])

    def test_materials_are_compared_as_far_as_they_convert(self):
        for source in "robot.obj", "robot.glb":
            self.meshtool("convert", SAMPLES / source, "-o", "a.usdz")
            self.assertEqual(self.diff(SAMPLES / source, "a.usdz", code=0)[0], [])

    def test_an_emission_of_zero_need_not_be_stated(self):
        for name, more in ("a", {}), ("zero", {"emissiveFactor": [0, 0, 0]}), ("red", {"emissiveFactor": [1, 0, 0]}):
            gltf = Gltf(materials=[{"name": "m", **more}])
            gltf["meshes"] = [{"primitives": [{**gltf.primitive(), "material": 0}]}]
            self.write(f"{name}.glb", gltf.as_glb())
        self.diff("a.glb", "zero.glb", code=0), self.diff("a.glb", "red.glb"), self.diff("zero.glb", "red.glb")

    def test_a_first_frame_that_jumps_has_a_remedy(self):
        self.tube("a.glb", turns([100] + [0] * 10))
        self.assertIn("--frames 1..", self.meshtool("check", "a.glb", "--animation=all", "--strict", code=3).err)
        self.meshtool("convert", "a.glb", "--animation=Wave", "--frames=1..", "-o", "b.glb")
        self.assertEqual(self.findings("b.glb", "--animation=all", "--deny=pose-jump").get("pose-jump"), None)

    def test_one_joint_and_stretch_are_drawn(self):
        self.tube("a.glb", turns([0, 90]))

        def rows_with(wanted, *flags):
            self.meshtool("render", "a.glb", "-o", "a.png", "--size=100", "--view=0,0", *flags)
            return [y for y, row in enumerate(pixels(self.read("a.png"))) if any(wanted(*pixel) for pixel in row)]

        def is_warm(r, g, b):
            return r > b + 60

        self.assertGreater(min(rows_with(is_warm, "--joint=j0")), 55)
        self.assertLess(max(rows_with(is_warm, "--joint=j3")), 45)
        self.assertEqual(rows_with(is_warm, "--mode=stretch"), [])
        self.assertNotEqual(rows_with(is_warm, "--mode=stretch", "--animation=0", "--frames=1..1"), [])
        self.assertIn("'j3'", self.meshtool("render", "a.glb", "-o", "a.png", "--joint=J3", code=3).err)


class Reports(Tube):
    def test_names_stay_text(self):
        name = 'a<&">,:%0A\x01\n.obj'
        self.write(name, "usemtl ]]><b>\uffff\n" + TETRAHEDRON)
        self.write("good.obj", TETRAHEDRON)
        junit, sarif, github = (self.meshtool("check", name, "good.obj", "--report", kind, code=1).out
                                for kind in ("junit", "sarif", "github"))
        cases = xml.fromstring(junit).findall(".//testcase")
        self.assertEqual([len(case) for case in cases], [1, 0])
        self.assertIn("]]><b>", cases[0].find("failure").get("message"))
        place = json.loads(sarif)["runs"][0]["results"][0]["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "a%3C%26%22%3E%2C%3A%250A%01%0A.obj")
        self.assertEqual(len(github.splitlines()), 1)
        self.assertTrue(github.startswith('::error file=a<&">%2C%3A%250A'), github)

    def test_diff_reports_differences_and_failures(self):
        self.tube("a.glb", BEND), self.tube("b.glb", BEND[::-1])
        sarif = self.meshtool("diff", "a.glb", "b.glb", "--animation=all", "--report=sarif", code=1).out
        results = {each["ruleId"]: each for each in json.loads(sarif)["runs"][0]["results"]}
        self.assertEqual(results["position"]["properties"]["animation"], "Wave")
        self.assertEqual(self.meshtool("diff", "a.glb", "a.glb", "--report=github").out, "")
        self.write("bad.glb", "not a model")
        junit = self.meshtool("diff", "a.glb", "bad.glb", "--report=junit", code=3).out
        self.assertIsNotNone(xml.fromstring(junit).find(".//failure"))


if __name__ == "__main__":
    unittest.main()
