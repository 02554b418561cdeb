"""Skins, morphs and animations from glTF, against answers worked from the specification."""

import math
import struct
import unittest

from gltf_files import TRIANGLE, Gltf, GltfTest, shift, turn
from harness import DATA

FIRST_JOINT = {"JOINTS_0": [(0, 0, 0, 0)] * 3, "WEIGHTS_0": [(1, 0, 0, 0)] * 3}


class Skins(GltfTest):
    def joints(self):
        return [(joint["name"], joint["parent"]) for joint in self.info("in.glb")["joints"]]

    def test_joints_are_named_after_their_nodes(self):
        gltf = Gltf(skins=[{"joints": [3, 2, 4]}])
        gltf.add("nodes", name="inert", children=[1])
        gltf.add("nodes", name="armature", translation=[0, 0, 5], children=[2])
        gltf.add("nodes", name="bone", children=[3])
        gltf.add("nodes", translation=[1, 0, 0], children=[4])
        gltf.add("nodes", name="bone")
        gltf.add("nodes", mesh=gltf.mesh(**FIRST_JOINT), skin=0, translation=[100, 0, 0])
        self.assertEqual(self.corners(gltf), [(1, 0, 5), (2, 0, 5), (1, 1, 5)])
        self.assertEqual(
            self.joints(), [("node3", "bone"), ("bone", "armature"), ("bone#4", "node3"), ("armature", None)]
        )
        self.write("pose.json", {"schema": 1, "poses": [{"joints": {"bone": {"euler": [0, 0, 90]}}}]})
        self.assertNear(self.corners(gltf, "--poses", "pose.json", command="skin"), [(0, 1, 5), (0, 2, 5), (-1, 1, 5)])

    def test_moved_positions_are_floats_on_every_axis(self):
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.mesh(), translation=[0.1] * 3, scale=[0.3] * 3)
        bounds = self.info(self.save(gltf))["bounds"]
        tenth = struct.unpack("f", struct.pack("f", 0.1))
        self.assertNear(bounds["min"], tenth * 3, 1e-14)

    def test_centring_goes_by_the_rest_pose(self):
        gltf = Gltf(skins=[{"joints": [0]}])
        gltf.add("nodes", translation=[10, 0, 0], scale=[2, 2, 2])
        gltf.add("nodes", mesh=gltf.mesh(**FIRST_JOINT), skin=0)
        centred = [(-1, -1, 0), (1, -1, 0), (-1, 1, 0)]
        self.assertNear(self.corners(gltf, "--center"), centred)
        self.assertNear(self.corners(gltf, "--center", command="skin"), centred)
        self.written(gltf, "--center")
        self.assertNear(self.corners("out.glb"), centred)

    def test_one_node_with_several_inverse_binds_and_a_mesh_of_its_own(self):
        gltf = Gltf()
        mesh = gltf.mesh(**FIRST_JOINT)
        gltf.add("nodes", name="hip", mesh=mesh)
        for x in 1, 2, 1:
            skin = gltf.add("skins", joints=[0], inverseBindMatrices=gltf.accessor([shift(x, 0, 0)]))
            gltf.add("nodes", mesh=mesh, skin=skin)
        gltf.animate(0, "rotation", [0, 1], [turn(0), turn(90)])
        self.assertNear(self.posed(gltf, 1)[1::3], [(0, 1, 0), (0, 2, 0), (0, 3, 0), (0, 2, 0)])
        self.assertEqual(self.joints(), [("hip", None), ("hip#1", "hip")])

    def test_the_four_largest_of_eight_weights_are_kept(self):
        gltf = Gltf(nodes=[{"translation": [i, 0, 0]} for i in range(8)], skins=[{"joints": list(range(8))}])
        mesh = gltf.mesh(
            JOINTS_0=[(0, 1, 2, 3)] * 3,
            WEIGHTS_0=[(0.05, 0.3, 0.05, 0.1)] * 3,
            JOINTS_1=[(4, 5, 6, 7)] * 3,
            WEIGHTS_1=[(0.05, 0.2, 0.05, 0.2)] * 3,
        )
        gltf.add("nodes", mesh=mesh, skin=0)
        self.assertNear(self.corners(gltf)[0], ((0.3 * 1 + 0.1 * 3 + 0.2 * 5 + 0.2 * 7) / 0.8, 0, 0))
        self.assertIn("[dropped-weight]", self.result.err)

    def test_a_skinned_mesh_with_no_weights_follows_its_first_joint(self):
        gltf = Gltf(nodes=[{"translation": [5, 0, 0]}], skins=[{"joints": [0]}])
        gltf.add("nodes", mesh=gltf.mesh(), skin=0)
        self.assertEqual(self.corners(gltf), [(5, 0, 0), (6, 0, 0), (5, 1, 0)])
        self.assertIn("[unweighted-vertex]", self.result.err)

    def test_a_skinned_mesh_is_mirrored_only_with_its_joints(self):
        gltf = Gltf(nodes=[{"scale": [-1, 1, 1], "children": [1]}], skins=[{"joints": [2]}])
        gltf["nodes"] += [{"mesh": gltf.mesh(**FIRST_JOINT), "skin": 0}, {}]
        self.assertEqual(self.corners(gltf), TRIANGLE)
        gltf["nodes"][0]["children"].append(2)
        mirrored = [(0, 0, 0), (0, 1, 0), (-1, 0, 0)]
        self.assertEqual(self.corners(gltf), mirrored)
        self.assertEqual(self.corners(self.written(gltf)), mirrored)

    def test_a_rigid_node_grows_from_nothing(self):
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.mesh(), scale=[0, 0, 0], translation=[0, 0, 1])
        gltf.animate(0, "scale", [0, 1], [(0, 0, 0), (4, 4, 4)])
        self.assertEqual(self.posed(gltf, 0.5), [(0, 0, 1), (2, 0, 1), (0, 2, 1)])

    def test_a_rigid_node_that_rests_tiny_keeps_its_shape_and_its_mirror(self):
        gltf = Gltf(nodes=[{"scale": [1e-8] * 3, "translation": [10, 0, 0], "children": [1]}])
        gltf.add("nodes", mesh=gltf.mesh(NORMAL=[(0, 0, 1)] * 3, TANGENT=[(1, 0, 0, 1)] * 3), scale=[-1, 1, 1])
        gltf.animate(0, "scale", [0], [(1, 1, 1)])
        self.assertEqual(self.posed(gltf, 0), [(10, 0, 0), (10, 1, 0), (9, 0, 0)])
        self.assertNear(self.posed(gltf, 0, attribute="normal")[0], (0, 0, 1))
        self.assertNear(self.posed(gltf, 0, attribute="tangent", width=4)[0], (-1, 0, 0, -1))

    def test_obj_with_a_written_rig_skins_like_the_original(self):
        source = DATA / "gltf/features.glb"
        pose = {"joints": {"hip": {"euler": [20, 0, 0]}, "knee": {"euler": [0, 0, 70]}}}
        self.write("plain.json", {"schema": 1, "poses": [pose]})
        self.write("unmorphed.json", {"schema": 1, "poses": [{**pose, "morphs": {"lift": 0}}]})
        result = self.meshtool("convert", source, "-o", "a.obj", "--write-rig", "rig.json")
        self.assertIn("morph", result.err)
        self.assertNear(
            self.corners("a.obj", "--rig", "rig.json", "--poses", "plain.json", command="skin"),
            self.corners(source, "--poses", "unmorphed.json", command="skin"),
        )


class Morphs(GltfTest):
    def two_targets(self, **mesh):
        gltf = Gltf()
        primitive = gltf.primitive(NORMAL=[(0, 0, 1)] * 3, TEXCOORD_0=[(0, 0)] * 3)
        primitive["targets"] = [
            {"POSITION": gltf.accessor([(0, 0, 4), (0, 0, 0), (0, 0, 0)])},
            {"NORMAL": gltf.accessor([(1, 0, 0)] * 3), "TEXCOORD_0": gltf.accessor([(0, 0.5)] * 3)},
        ]
        gltf.add("meshes", primitives=[primitive], **mesh)
        return gltf

    def test_names_and_default_weights(self):
        gltf = self.two_targets(weights=[0.5, 0], extras={"targetNames": ["peak"]})
        gltf["nodes"] = [{"mesh": 0}, {"mesh": 0, "weights": [0.25, 0], "scale": [1, 1, 3]}]
        self.assertNear(self.corners(gltf)[::3], [(0, 0, 2), (0, 0, 3)])
        self.assertEqual([morph["name"] for morph in self.info("in.glb")["morphs"]], ["peak", "1", "peak", "3"])

    def test_deltas_apply_before_the_node(self):
        """The morphed normal (1, 0, 1) under the scale (2, 1, 4) is along (1/2, 0, 1/4)."""
        gltf = self.two_targets()
        gltf.add("nodes", mesh=0, scale=[2, 1, 4])
        gltf.animate(0, "weights", [0, 2], [0, 0, 1, 2])
        self.assertNear(self.posed(gltf, 1)[0], (0, 0, 8))
        self.assertNear(self.posed(gltf, 1, attribute="normal")[0], (2 / math.sqrt(5), 0, 1 / math.sqrt(5)))
        self.assertNear(self.posed(gltf, 1, attribute="texcoord", width=2)[0], (0, 0.5))


class Animations(GltfTest):
    def sample(self, path, values, interpolation, time):
        """Where (1, 0, 0) goes, with keys at 1 and 3 seconds; and the same after writing."""
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.mesh())
        gltf["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([(0, 1, 0)] * 3)}]
        gltf.animate(0, path, [1, 3], values, interpolation)
        point = self.posed(gltf, time)[1]
        self.assertNear(self.posed(self.written(gltf), time)[1], point)
        return point

    def test_step_and_linear(self):
        moves = [(0, 2, 0), (0, 6, 0)]
        self.assertNear(self.sample("translation", moves, "STEP", 2.9), (1, 2, 0))
        self.assertNear(self.sample("translation", moves, "LINEAR", 1.5), (1, 3, 0))
        self.assertNear(self.sample("scale", [(2, 1, 1), (4, 1, 1)], "LINEAR", 0), (2, 0, 0))
        self.assertNear(self.sample("weights", [2, 6], "STEP", 9), (1, 6, 0))

    def test_rotations_turn_at_a_steady_rate(self):
        point = self.sample("rotation", [turn(0), turn(120)], "LINEAR", 1.5)
        self.assertNear(point, (math.sqrt(3) / 2, 0.5, 0))

    def test_cubic_splines(self):
        """Half way, the value is the keys' mean plus (out-tangent - in-tangent) * duration / 8."""
        keys = [99, 2, 5, 1, 6, 99]
        self.assertNear(self.sample("weights", keys, "CUBICSPLINE", 2), (1, 5, 0))
        self.assertNear(self.sample("translation", [(0, 0, z) for z in keys], "CUBICSPLINE", 2), (1, 0, 5))
        still = (0, 0, 0, 0)
        turns = [still, turn(0), still, still, turn(180), still]
        self.assertNear(self.sample("rotation", turns, "CUBICSPLINE", 2), (0, 1, 0))

    def test_channels_that_move_nothing_still_set_the_duration(self):
        gltf = Gltf(scenes=[{"nodes": [0]}])
        gltf["nodes"] = [{"mesh": gltf.mesh()}, {}]
        gltf.animate(0, "scale", [1], [(2, 2, 2)])
        gltf.animate(0, "scale", [1], [(3, 3, 3)])
        gltf.animate(1, "scale", [4], [(1, 1, 1)])
        gltf["animations"][0]["channels"].append({"sampler": 0, "target": {"path": "pointer"}})
        self.assertEqual(self.posed(gltf, 0)[1], (2, 0, 0))
        self.assertIn("channels that repeat a target, animation channels with no node", self.result.err)
        self.written(gltf)
        for name in "in.glb", "out.glb":
            self.assertEqual(self.info(name)["animations"], [{"name": "0", "duration": 4}])


if __name__ == "__main__":
    unittest.main()
