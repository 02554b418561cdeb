"""glTF to glTF keeps the scene, edits apply to it unflattened, and files can be made small."""

import bisect
import json
import math
import random
import subprocess
import unittest
from pathlib import Path

from gltf_files import TRIANGLE, Gltf, GltfTest, has_node_module, shift, turn
from harness import DATA, SAMPLES

FEATURES = DATA / "gltf/features.glb"
LIGHTS = "KHR_lights_punctual"
PACKED = ["--compress", "meshopt", "--quantize", "--optimize"]
SMALL = (["--quantize"], ["--compress", "meshopt"], PACKED)


def street():
    """Two instances of a mesh with two materials, a camera, a lamp, and a second scene."""
    gltf = Gltf(materials=[{"name": "unused"}, {"name": "red"}, {"name": "blue"}])
    raised = [(x, y, 1) for x, y, _ in TRIANGLE]
    primitives = [{**gltf.primitive(), "material": 1}, {**gltf.primitive(raised), "material": 2, "extras": {"id": 7}}]
    gltf.add("meshes", name="car", primitives=primitives, extras=[1, 2.5, "1.0"])
    gltf["nodes"] = [
        {"name": "left", "mesh": 0, "translation": [1, 0, 0], "extras": {"mass": 900}},
        {"name": "street", "rotation": turn(90), "scale": [1, 2, 3], "children": [0, 2]},
        {"name": "right", "mesh": 0, "translation": [4500000.125, 0, 0]},
        {"name": "eye", "camera": 0, "translation": [0, 0, 5]},
        {"name": "lamp", "extensions": {LIGHTS: {"light": 0}}},
        {"name": "backstage"},
    ]
    gltf["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.25, "zfar": 8}}]
    spot = {"innerConeAngle": 0.1, "outerConeAngle": 0.5}
    lamp = {"type": "spot", "color": [1, 0.5, 0], "intensity": 3, "range": 10, "spot": spot}
    gltf.update(extensions={LIGHTS: {"lights": [lamp]}}, extensionsUsed=[LIGHTS], scene=0)
    gltf["scenes"] = [{"name": "day", "nodes": [1, 3, 4]}, {"name": "night", "nodes": [5], "extras": {"dark": True}}]
    gltf["asset"]["copyright"] = '\u00a9 "Nobody" \\'
    return gltf


def many_weights():
    gltf = Gltf()
    sets = {f"JOINTS_{i}": [[4 * i + k for k in range(4)]] * 3 for i in range(3)}
    weights = [0.25, 0.25, 0.125, 0.125] + [0.0625, 0.0625, 0.03125, 0.03125] + [0.03125, 0.03125, 0, 0]
    sets.update({f"WEIGHTS_{i}": [weights[4 * i : 4 * i + 4]] * 3 for i in range(3)})
    gltf["nodes"] = [{"translation": [i, 0, 0]} for i in range(12)] + [{"mesh": gltf.mesh(**sets), "skin": 0}]
    gltf.add("skins", name="twelve roots", joints=[*range(12)], inverseBindMatrices=gltf.accessor([shift(0, 1, 0)] * 12))
    return gltf


def swinging(keys):
    gltf = Gltf()
    gltf.add("nodes", mesh=gltf.mesh())
    times = [i / 32 for i in range(keys)]
    gltf.animate(0, "translation", times, [(min(time, 2), 0, 0) for time in times])
    gltf.animate(0, "rotation", times, [turn(40 * math.sin(time)) for time in times])
    gltf.animate(0, "scale", times, [(1, 1, 1)] * keys)
    return gltf


def turned_and_sorted(corners):
    triangles = [[*map(tuple, corners[i : i + 3])] for i in range(0, len(corners), 3)]
    return sorted(min(each[i:] + each[:i] for i in range(3)) for each in triangles)


class SceneTest(GltfTest):
    def assertSameTriangles(self, actual, expected, tolerance):
        """Triangles may come in any order, and start at any corner."""
        triangles = lambda corners: [corners[i : i + 3] for i in range(0, len(corners), 3)]  # noqa: E731
        self.assertEqual(len(actual), len(expected))
        turned = sorted(each[i:] + each[:i] for each in triangles(actual) for i in range(3))
        starts = [each[0][0] for each in turned]
        for wanted in triangles(expected):
            x = wanted[0][0]
            near = turned[bisect.bisect_left(starts, x - tolerance) : bisect.bisect_right(starts, x + tolerance)]
            self.assertTrue(any(max(map(math.dist, each, wanted)) <= tolerance for each in near), wanted)


class Keeping(SceneTest):
    def test_the_tree_and_all_on_it(self):
        source = street()
        kept = self.written(source)
        self.assertEqual(self.result.err, "")
        self.assertNear(kept["nodes"][1].pop("rotation"), source["nodes"][1].pop("rotation"))
        for key in "nodes", "cameras", "extensions", "extensionsUsed", "scenes":
            self.assertEqual(kept[key], source[key])
        self.assertEqual(kept["asset"]["copyright"], source["asset"]["copyright"])
        (mesh,) = kept["meshes"]
        self.assertEqual(json.dumps(mesh["extras"]), '[1, 2.5, "1.0"]')
        self.assertEqual([each.get("extras") for each in mesh["primitives"]], [None, {"id": 7}])
        self.assertEqual([kept["materials"][each["material"]]["name"] for each in mesh["primitives"]], ["red", "blue"])

    def test_every_set_and_custom_attribute(self):
        attributes = {f"TEXCOORD_{i}": [(i, 0.25)] * 3 for i in range(4)}
        attributes.update(COLOR_0=[(0, 0.5, 1, 1)] * 3, COLOR_1=[(0.25, 0, 0, 0.5)] * 3, _HEAT=[(1,), (2,), (3,)])
        gltf = Gltf()
        gltf.mesh(**attributes)
        kept = self.written(gltf)
        accessors = kept["meshes"][0]["primitives"][0]["attributes"]
        self.assertEqual({name: kept.rows(i) for name, i in accessors.items()}, {"POSITION": TRIANGLE, **attributes})

    def test_srgb_colours_become_linear(self):
        kept = self.written(self.write("a.obj", "v 0 0 0 0.2 0.5 1\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n"))
        colors = kept.rows(kept["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"])
        self.assertNear(colors[0], [((value + 0.055) / 1.055) ** 2.4 for value in (0.2, 0.5, 1)] + [1])

    def test_ten_weights_on_twelve_roots(self):
        source = many_weights()
        kept = self.written(source)
        given, written = (each["meshes"][0]["primitives"][0]["attributes"] for each in (source, kept))
        for i in range(3):
            self.assertEqual(kept.rows(written[f"WEIGHTS_{i}"]), source.rows(given[f"WEIGHTS_{i}"]))
        self.assertEqual(kept.rows(written["JOINTS_2"]), [(8, 9, 0, 0)] * 3)
        self.assertEqual(kept["nodes"][13], {"name": "skeleton", "children": [*range(12)]})
        self.assertEqual(kept.rows(kept["skins"][0]["inverseBindMatrices"]), [shift(0, 1, 0)] * 12)

    def test_any_shear_becomes_two_nodes(self):
        draw = random.Random(14).uniform
        matrices = [[0 if i % 4 == 3 else draw(-2, 2) for i in range(15)] + [1] for _ in range(20)]
        matrices.append([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1])
        gltf = Gltf(nodes=[{"mesh": 0, "matrix": matrix} for matrix in matrices])
        gltf.mesh([(1, 0, 0), (0, 1, 0), (0, 0, 1)])
        kept = self.written(gltf)
        self.assertEqual((len(kept["nodes"]), [node for node in kept["nodes"] if "matrix" in node]), (42, []))
        self.assertSameTriangles(self.corners(kept), self.corners(gltf), 1e-5)

    def test_a_skin_may_list_a_joint_twice(self):
        gltf = Gltf(nodes=[{"translation": [0, 0, 1]}, {"mesh": 0, "skin": 0}])
        gltf.mesh(JOINTS_0=[(0, 0, 0, 0), (1, 0, 0, 0), (1, 0, 0, 0)], WEIGHTS_0=[(1, 0, 0, 0)] * 3)
        gltf.add("skins", joints=[0, 0], inverseBindMatrices=gltf.accessor([shift(0, 0, 0), shift(5, 0, 0)]))
        kept = self.written(gltf)
        self.assertEqual((kept["skins"][0]["joints"], kept["nodes"][0]["children"]), ([0, 2], [2]))
        self.assertNear(self.corners(kept), [(0, 0, 1), (6, 0, 1), (5, 1, 1)])

    def test_each_instance_has_its_own_morph_weights(self):
        gltf = Gltf(nodes=[{"mesh": 0}, {"mesh": 0, "weights": [1]}, {"mesh": 0}])
        gltf.add("meshes", primitives=[{**gltf.primitive(), "targets": [{"POSITION": gltf.accessor([(0, 0, 4)] * 3)}]}])
        gltf.animate(2, "weights", [0, 1], [0, 0.5])
        kept = self.written(gltf)
        self.assertEqual(kept["nodes"], gltf["nodes"])
        self.assertEqual([z for _, _, z in self.posed(kept, 1)[::3]], [0, 4, 2])

    def test_extensions_are_carried_unless_they_refer_to_accessors(self):
        nested = {"size": 2, "extensions": {"X_inner": {}}, "extras": {"extensions": {"X_not_one": {}}}}
        gltf = Gltf(nodes=[{"mesh": 0, "extensions": {"X_outer": nested, "X_data": {"bufferView": 0}}}])
        gltf.mesh()
        kept = self.written(gltf)
        self.assertEqual(kept["nodes"][0]["extensions"], {"X_outer": nested})
        self.assertEqual(kept["extensionsUsed"], ["X_outer", "X_inner"])
        self.assertIn("the extension X_data", self.result.err)

    def test_a_spline_that_starts_before_zero_keeps_its_curve(self):
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.mesh())
        cube = [(x, 0, 0) for time in (-1, 2) for x in (3 * time**2, time**3, 3 * time**2)]
        gltf.animate(0, "translation", [-1, 2], cube, "CUBICSPLINE")
        kept = self.written(gltf)
        self.assertNear([self.posed(kept, time)[0] for time in (0, 0.5, 2)], [self.posed(gltf, time)[0] for time in (0, 0.5, 2)])


class Bones(SceneTest):
    def test_an_unused_skin_adds_joints_only_if_it_is_marked(self):
        for extras, names in ({}, ["hip", "knee"]), ({"meshtoolBones": True}, ["hip", "knee", "toe"]):
            nodes = [{"name": "hip", "children": [1]}, {"name": "knee", "children": [2]}, {"name": "toe"}]
            gltf = Gltf(nodes=nodes, skins=[{"joints": [0, 1]}, {"joints": [2], "extras": extras}])
            gltf.add("nodes", skin=0, mesh=gltf.mesh(JOINTS_0=[(0, 1, 0, 0)] * 3, WEIGHTS_0=[(0.5, 0.5, 0, 0)] * 3))
            joints = json.loads(self.meshtool("list", "joints", self.save(gltf), "--json").out)
            self.assertEqual([joint["name"] for joint in joints], names)


class Editing(SceneTest):
    def test_placing_a_tree_equals_placing_its_vertices(self):
        for placing in ["--axes", "y,z,x", "--scale", 3], ["--axes=-x,z,y", "--translate", "1,2,3"], ["--axes", "x,z,y", "--center"]:
            kept = self.written(FEATURES, *placing)
            self.assertSameTriangles(self.posed(kept, 0.4), self.posed(FEATURES, 0.4, *placing), 1e-4)

    def test_cameras_and_lights_follow(self):
        kept = self.written(street(), "--axes", "x,-z,y", "--scale", 2)
        eye = kept["nodes"][3]
        self.assertEqual((eye["translation"], kept["nodes"][1]["scale"]), ([0, -10, 0], [1, 3, 2]))
        self.assertNear(kept["nodes"][eye["children"][0]]["rotation"], [0.5**0.5, 0, 0, 0.5**0.5])
        self.assertEqual(kept["cameras"][0]["perspective"], {"yfov": 0.7, "znear": 0.5, "zfar": 16})
        (lamp,) = kept["extensions"][LIGHTS]["lights"]
        self.assertEqual((lamp["range"], lamp["intensity"]), (20, 12))

    def test_selecting_by_node_and_by_material(self):
        def shown(*selectors):
            kept = self.written(street(), *(word for each in selectors for word in ("--select", each)))
            primitives = {node["name"]: kept["meshes"][node["mesh"]]["primitives"] for node in kept["nodes"] if "mesh" in node}
            names = {node: [kept["materials"][each["material"]]["name"] for each in some] for node, some in primitives.items()}
            return len(kept["meshes"]), names

        self.assertEqual(shown("object=l*"), (1, {"left": ["red", "blue"]}))
        self.assertEqual(shown("material=blue"), (1, {"left": ["blue"], "right": ["blue"]}))
        self.assertEqual(shown("material=blue", "object=right"), (2, {"left": ["blue"], "right": ["red", "blue"]}))
        self.assertIn("[nothing-selected]", self.meshtool("convert", "in.glb", "--select", "object=eye", "-o", "a.glb", code=3).err)

    def test_a_mesh_is_edited_once_and_keeps_its_materials(self):
        kept = self.written(street(), "--subdivide", 1, "--normals", "flat", "--optimize")
        (mesh,) = kept["meshes"]
        found = [(kept["materials"][each["material"]]["name"], len(kept.rows(each["indices"]))) for each in mesh["primitives"]]
        self.assertEqual(found, [("red", 18), ("blue", 18)])

    def test_a_weld_is_measured_as_the_mesh_is_shown(self):
        gltf = Gltf(nodes=[{"mesh": 0, "scale": [0.01] * 3}])
        gltf.mesh([(0, 0, 0), (100, 0, 0), (0, 100, 0), (100, 1, 0), (100, 100, 0), (1, 100, 0)])
        for distance, count in (0.005, 6), (0.02, 4):
            kept = self.written(gltf, f"--weld={distance}")
            self.assertEqual(len(kept.rows(kept["meshes"][0]["primitives"][0]["attributes"]["POSITION"])), count)


class SmallFiles(SceneTest):
    def test_compression_alone_loses_nothing(self):
        for method in "meshopt", "draco":
            small = self.written(SAMPLES / "robot.glb", "--compress", method)
            self.assertIn(method, small["extensionsRequired"][0])
            self.assertSameTriangles(self.posed(small, 0.3), self.posed(SAMPLES / "robot.glb", 0.3), 1e-6)

    def test_quantised_files_pose_alike(self):
        expected = self.posed(FEATURES, 0.4)
        size = math.dist([*map(min, zip(*expected))], [*map(max, zip(*expected))])
        for compress in [], ["--compress", "meshopt"], ["--compress", "draco"]:
            self.assertSameTriangles(self.posed(self.written(FEATURES, "--quantize", *compress), 0.4), expected, size / 200)

    def test_limits_choose_the_bits(self):
        draw = random.Random(18).random
        unit = lambda *xyz: [x / math.hypot(*xyz) for x in xyz]  # noqa: E731
        gltf = Gltf()
        rows = {"NORMAL": [unit(draw() - 0.5, draw() - 0.5, draw() - 0.5) for _ in range(30)], "TEXCOORD_0": [(draw(), draw()) for _ in range(30)]}
        gltf.add("nodes", scale=[10] * 3, mesh=gltf.mesh([(draw(), draw(), draw()) for _ in range(30)], **rows))
        for compress in [], ["--compress", "meshopt"], ["--compress", "draco"]:
            for name, width in ("position", 3), ("normal", 3), ("texcoord", 2):
                expected = self.corners(gltf, attribute=name, width=width)
                for limit in 2e-4, 5e-6:
                    small = self.written(gltf, "--quantize", *compress, "--max-error", f"{name}={limit}")
                    self.assertSameTriangles(self.corners(small, attribute=name, width=width), expected, limit * width**0.5)

    def test_vertices_that_round_alike_become_one(self):
        gltf = Gltf()
        gltf.mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1e-7, 1, 0), (1, 1e-7, 0), (1, 1, 0)])
        small = self.written(gltf, "--quantize")
        (primitive,) = small["meshes"][0]["primitives"]
        self.assertEqual(small.rows(primitive["indices"]), [(i,) for i in (0, 1, 2, 2, 1, 3)])
        self.assertEqual(small["accessors"][primitive["attributes"]["POSITION"]]["max"], [16383, 16383, 0])

    def test_a_limit_that_floats_cannot_meet_is_an_error(self):
        source = self.write("a.obj", "v 0.1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        result = self.meshtool("convert", source, "--quantize", "--max-error", "position=1e-12", "-o", "a.glb", code=3)
        self.assertIn("[too-imprecise]", result.err)

    def test_keys_that_add_nothing_are_dropped(self):
        small = self.written(swinging(161), "--quantize")
        (clip,) = small["animations"]
        self.assertEqual([channel["target"]["path"] for channel in clip["channels"]], ["translation", "rotation"])
        self.assertEqual(small.rows(clip["samplers"][0]["input"]), [(0,), (2,), (5,)])
        for time in 0.7, 2.3, 4.9:
            self.assertNear(self.posed(small, time), self.posed(swinging(161), time), 1e-3)


class Packing(SceneTest):
    def test_ordering_keeps_every_triangle_of_any_soup(self):
        draw = random.Random(7)
        for vertex_count in 3, 8, 40:
            points = [tuple(draw.randrange(3) for _ in range(3)) for _ in range(vertex_count)]
            gltf = Gltf()
            primitive = gltf.primitive(points, TEXCOORD_0=[(draw.randrange(2), 0) for _ in points])
            primitive["indices"] = gltf.accessor([draw.randrange(vertex_count) for _ in range(600)], "H")
            gltf.add("meshes", primitives=[primitive])
            small = self.written(gltf, "--compress", "meshopt", "--optimize")
            self.assertEqual(*(turned_and_sorted(self.corners(each)) for each in (small, gltf)))

    def test_a_shuffled_grid_takes_about_a_byte_for_each_triangle(self):
        cells = [((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for x in range(30) for y in range(30)]
        triangles = [each for a, b, c, d in cells for each in ((a, b, c), (a, c, d))]
        random.Random(3).shuffle(triangles)
        gltf = Gltf()
        gltf.mesh([(x, y, 0) for triangle in triangles for x, y in triangle])
        views = [view["extensions"]["EXT_meshopt_compression"] for view in self.written(gltf, *PACKED)["bufferViews"]]
        by_mode = {view["mode"]: view for view in views}
        self.assertEqual(by_mode["ATTRIBUTES"]["count"], 31 * 31)
        self.assertLess(by_mode["TRIANGLES"]["byteLength"], 1.25 * len(triangles))

    def test_morphs_and_weights_follow_their_vertices(self):
        for source, tolerance in (FEATURES, 0.02), (SAMPLES / "robot.glb", 0.01):
            self.assertSameTriangles(self.posed(self.written(source, *PACKED), 0.4), self.posed(source, 0.4), tolerance)

    def test_tracks_share_their_times_and_still_values(self):
        gltf = Gltf()
        mesh = gltf.mesh()
        for node in range(8):
            gltf.add("nodes", mesh=mesh, translation=[3 * node, 0, 0])
            times = [i / 8 for i in range(10) if i != node + 1]
            gltf.animate(node, "rotation", times, [turn(70 * math.sin(9 * time + node)) for time in times])
            gltf.animate(node, "scale", [0, 1], [(2, 2, 2)] * 2)
        small = self.written(gltf, *PACKED)
        samplers = small["animations"][0]["samplers"]
        self.assertEqual([len({each[key] for each in samplers}) for key in ("input", "output")], [2, 9])
        self.assertSameTriangles(self.posed(small, 0.3), self.posed(gltf, 0.3), 2e-3)

    def test_weights_round_to_the_nearest_that_keep_their_sum(self):
        gltf = Gltf(nodes=[{"children": [1, 2, 3]}, {}, {}, {}], skins=[{"joints": [0, 1, 2, 3]}])
        weights = [steps / 255 for steps in (100.3, 80.3, 50.35, 24.05)]
        gltf.add("nodes", skin=0, mesh=gltf.mesh(JOINTS_0=[(0, 1, 2, 3)] * 3, WEIGHTS_0=[weights] * 3))
        small = self.written(gltf, "--quantize")
        self.assertEqual(small.rows(small["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"])[0], (100, 80, 51, 24))

    def test_only_bones_lose_their_last_digits(self):
        noisy = {"translation": [1e-9, 0.123456789, 0], "scale": [1, 1.0000002, 1]}
        gltf = Gltf(nodes=[{"children": [1, 2]}, noisy, noisy], skins=[{"joints": [0, 1]}])
        gltf.add("nodes", skin=0, mesh=gltf.mesh(JOINTS_0=[(0, 1, 0, 0)] * 3, WEIGHTS_0=[(0.5, 0.5, 0, 0)] * 3))
        self.assertEqual(self.written(gltf, "--quantize")["nodes"][1:3], [{"translation": [0, 0.1234568, 0]}, noisy])


@unittest.skipUnless(has_node_module("gltf-validator"), "run: npm install --no-package-lock --prefix tests")
class Validator(SceneTest):
    def test_no_errors(self):
        sources = [FEATURES, SAMPLES / "robot.glb", SAMPLES / "cube.obj"]
        sources += [self.write(f"{i}.glb", each.as_glb()) for i, each in enumerate((street(), many_weights(), swinging(99)))]
        outputs = []
        for source in sources:
            for options in [], ["--axes", "x,z,y"], ["--compress", "draco", "--quantize"], *SMALL:
                outputs.append(f"out/{len(outputs)}.{'gltf' if len(outputs) % 5 else 'glb'}")
                self.meshtool("convert", source, *options, "-o", outputs[-1])
        script = Path(__file__).with_name("validate_gltf.cjs")
        result = subprocess.run(["node", script, *outputs], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.stdout.splitlines(), [f"{output}: valid" for output in outputs], result.stderr)


if __name__ == "__main__":
    unittest.main(verbosity=2)
