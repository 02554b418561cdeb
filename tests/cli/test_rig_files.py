"""Rig and pose files: what they mean, what is refused, and writing a rig back out."""

import unittest

import mmd_files as mmd
from harness import DATA
from posing import PosingTest

ARM = "v 1 0 0\nv 1 1 0\nv 1 2 0\nf 1 2 3\n"
JOINTS = [{"name": "elbow", "parent": "shoulder", "translation": [0, 1, 0]}, {"name": "shoulder"}]
ROWS = [[[1, 1]], [[1, 0.5], [0, 0.5]], [[0, 1]]]
BEND = {"joints": {"elbow": {"euler": [0, 0, 90]}}}
BENT = [(1, 0, 0), (0.5, 1.5, 0), (-1, 2, 0)]
IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
POSED = ["arm.obj", "--rig", "rig.json", "--poses", "poses.json"]


class RigTest(PosingTest):
    def setUp(self):
        super().setUp()
        self.write("arm.obj", ARM)
        self.write_rig()
        self.write_poses(BEND)

    def write_rig(self, **changes):
        rig = {"schema": 1, "joints": JOINTS, "weights": ROWS, **changes}
        self.write("rig.json", {key: value for key, value in rig.items() if value is not None})

    def write_poses(self, *poses):
        self.write("poses.json", {"schema": 1, "poses": poses})


class Rigs(RigTest):
    def test_version_1_files_still_open(self):
        folder = DATA / "v1"
        files = ["--rig", folder / "arm.rig.json", "--poses", folder / "arm.poses.json"]
        moved = [(1, 0, 3), (1, 1, 1.5), (1, 2, 0)]
        turned = [(5, 2, 0), (3, 2, 0), (1, 2, 0)]
        self.assertNear(self.skin(folder / "arm.obj", *files, "--strict"), [BENT, turned, moved])

    def test_the_rest_pose_changes_no_bit(self):
        tilted = {"name": "shoulder", "rotation": [1, 2, 3, 4], "scale": [0.3, 0.7, 1.1]}
        self.write_rig(joints=[JOINTS[0], tilted])
        self.assertEqual(self.skin(*POSED[:3]), [[(1, 0, 0), (1, 1, 0), (1, 2, 0)]])

    def test_an_inverse_bind_replaces_the_default(self):
        self.write_rig(joints=[{**JOINTS[0], "inverse_bind": IDENTITY}, JOINTS[1]])
        self.assertNear(self.skin(*POSED[:3]), [[(1, 0, 0), (1, 1.5, 0), (1, 3, 0)]])

    def test_a_far_joint_does_not_hide_a_small_move_at_rest(self):
        lifted = {"name": "lifted", "translation": [0, 0.125, 0], "inverse_bind": IDENTITY}
        self.write_rig(joints=[lifted, {"name": "far", "translation": [1e5, 0, 0]}], weights=[[[0, 1]]] * 3)
        self.assertIn("v 1 2.125 0\n", self.meshtool("convert", *POSED[:3], "-o", "-").out)

    def test_centring_does_not_hide_a_rig_at_map_coordinates(self):
        self.write("arm.obj", "v 4500000 0 0\nv 4500001 1 0\nv 4500000 2 0\nf 1 2 3\n")
        self.assertRefused("rig the model nearer the origin", *POSED, "--center", "--strict")

    def test_vw_lines_serve_in_any_order(self):
        self.write("arm.obj", ARM + "vw 2 0 1\nvw 1 0 0.5\nvw 0 1 1\nvw 1 1 0.5\n")
        self.write_rig(weights=None)
        self.assertNear(self.skin(*POSED, "--strict"), [BENT])
        self.write("arm.obj", ARM + "vw 2 2 1\n")
        self.assertRefused("vw for vertex 2 and joint 2: the joint is out of range", *POSED)

    def test_a_vertex_without_weight_stays(self):
        self.write_rig(weights=[[], [[0, 0]], [[0, 3]]])
        self.assertNear(self.skin(*POSED), [[(1, 0, 0), (1, 1, 0), (-1, 2, 0)]])
        self.assertIn("[unweighted-vertex]", self.messages)
        self.assertIn("[weight-sum]", self.messages)

    def test_a_bad_rig_is_refused_at_its_path(self):
        def elbow(**changes):
            return {"joints": [{**JOINTS[0], **changes}, JOINTS[1]]}

        def last_row(row):
            return {"weights": [*ROWS[:2], row]}

        cases = {
            "schema: version 2 needs a newer meshtool": {"schema": 2},
            "schema: expected the number 1": {"schema": "1"},
            "joints: expected an array": {"joints": None},
            "joints[0]: expected an object": {"joints": ["elbow"]},
            "joints[0].name: expected a string": elbow(name=3),
            "joints[1].name: duplicate name": elbow(name="shoulder"),
            "joints[0].parent: there is no joint 'sholder'; did you mean 'shoulder'?": elbow(
                parent="sholder"
            ),
            "joints[0].parent: expected a joint's name": elbow(parent=1),
            "joints[0].parent: a cycle": elbow(parent="elbow"),
            "joints[0].translation: expected an array of 3": elbow(translation=[0, 1e99, 0]),
            "joints[0].rotation: a zero quaternion": elbow(rotation=[0, 0, 0, 0]),
            "joints[0]: the rest transform of 'elbow' is singular": elbow(scale=[1, 0, 1]),
            "joints[0].inverse_bind: the last row": elbow(inverse_bind=[1] * 16),
            "weights: expected an array": {"weights": {}},
            "weights: there are 2 rows, but the model has 3": {"weights": ROWS[:2]},
            "weights[2]: expected an array": last_row(1),
            "weights[2][0]: expected [joint index, weight]": last_row([[0.5, 1]]),
            "weights[2][1]: joint 2 is out of range": last_row([[0, 1], [2, 1]]),
            "weights[2][0]: a weight cannot be negative": last_row([[0, -1]]),
        }
        for words, changes in cases.items():
            with self.subTest(words):
                self.write_rig(**changes)
                self.assertRefused(f"rig.json: error: {words}", *POSED)

    def test_a_rig_file_replaces_a_skeleton_and_keeps_morphs(self):
        leg = mmd.leg()
        leg.morphs = [("up", mmd.VERTEX, [(i, (0, 1, 0))]) for i in (0, 1)]
        self.write("leg.pmx", mmd.pmx(leg))
        joints = [{"name": bone.name} for bone in reversed(leg.bones)]
        self.write_rig(joints=joints, weights=None)
        self.write_poses({"joints": {"左足": {"translation": [5, 0, 0]}}, "morphs": {"up": 2}})
        self.assertNear(self.skin("leg.pmx", *POSED[1:]), [[(5, 10, 0), (0, 6, 0), (0, 0, 0)]])
        self.assertIn("replaces the model's skeleton", self.messages)
        self.write_rig(joints=joints[:-1], weights=None)
        self.assertRefused("need a joint named '左足'", "leg.pmx", *POSED[1:])

    def test_a_written_pair_skins_as_the_original(self):
        name = 'the "elbow"\\\n'
        elbow = {**JOINTS[0], "name": name, "scale": [1, 2, 3]}
        for extra in {}, {"inverse_bind": IDENTITY}:
            self.write_rig(joints=[{**elbow, **extra}, JOINTS[1]])
            self.write_poses({"joints": {name: {"euler": [10, 20, 30]}}})
            placed = ["--scale", 3, "--translate", "1,2,3"]
            self.meshtool("convert", *POSED[:3], *placed, "-o", "b.obj", "--write-rig", "b.json")
            self.assertEqual(self.read_json("b.json")["weights"][1], [[0, 0.5], [1, 0.5]])
            again = self.skin("b.obj", "--rig", "b.json", *POSED[3:])
            self.assertNear(again, self.skin(*POSED, *placed), 1e-5)

    def test_a_rig_is_not_written_where_it_would_not_fit(self):
        for name in "a.stl", "a.ply":
            result = self.meshtool("convert", *POSED[:3], "-o", name, "--write-rig", "out.json", code=2)
            self.assertIn("weights would not fit", result.err)
        self.meshtool("convert", *POSED[:3], "-o", "bare.meshbin", "--buffer", "position")
        result = self.meshtool("convert", "bare.meshbin", "-o", "a.obj", "--write-rig", "out.json")
        self.assertIn("joints but no weights", result.err)

    def test_a_joint_scaled_past_floats_is_refused_by_every_writer(self):
        self.write_rig(joints=[{**JOINTS[0], "translation": [1e30, 0, 0]}, JOINTS[1]])
        for output in "a.meshbin --buffer position,weights", "a.obj --write-rig out.json", "a.glb":
            with self.subTest(output):
                self.meshtool("convert", *POSED[:3], "--scale", "1e10", "-o", *output.split(), code=3)

    def test_there_must_be_a_rig_to_write(self):
        result = self.meshtool("convert", "arm.obj", "-o", "b.obj", "--write-rig", "b.json", code=3)
        self.assertIn("no rig", result.err)


class Poses(RigTest):
    def test_each_part_replaces_only_its_own_rest_value(self):
        self.write_poses({"joints": {"elbow": {"scale": [2, 2, 2]}}}, {"name": "rest"})
        poses = self.skin(*POSED)
        self.assertNear([pose[2] for pose in poses], [(2, 3, 0), (1, 2, 0)])
        self.assertEqual([pose["name"] for pose in self.manifest["poses"]], ["0000", "rest"])

    def test_a_resampled_animation_takes_the_place_of_its_source(self):
        self.write_poses(BEND, {}, BEND, {})
        self.meshtool("convert", *POSED, "-o", "a.glb")
        self.meshtool("convert", "a.glb", "--animation", "poses", "--frames", "1..2", "-o", "b.glb")
        self.assertEqual(len(self.info("b.glb")["animations"]), 1)
        rest = [(1, 0, 0), (1, 1, 0), (1, 2, 0)]
        self.assertNear(self.skin("b.glb", "--animation", "poses"), [rest, BENT])

    def test_a_misspelt_key_warns_with_the_nearest(self):
        self.write_poses(BEND, {"joints": {"elbow": {"eular": [0, 0, 90]}}}, {"joint": {}})
        self.skin(*POSED)
        warning = "poses[1].joints.elbow.eular: an unknown key is ignored; did you mean 'euler'?"
        self.assertIn(warning, self.messages)

    def test_a_models_own_warnings_do_not_hide_a_misspelt_key(self):
        self.write("leg.pmx", mmd.pmx(mmd.leg(), extra_uvs=1))
        self.write_poses({"joint": {}})
        self.skin("leg.pmx", "--poses", "poses.json")
        self.assertIn("did you mean 'joints'? [unknown-key]", self.messages)

    def test_a_bad_pose_is_refused_at_its_path(self):
        both = {"euler": [0, 0, 0], "rotation": [0, 0, 0, 1]}
        huge = {"scale": [1e30] * 3}
        cases = {
            "poses[1]: expected an object": 7,
            "poses[1].name: expected a string": {"name": 7},
            "poses[1].joints: expected an object": {"joints": []},
            "there is no joint 'Elbo'; did you mean 'elbow'?": {"joints": {"Elbo": {}}},
            "poses[1].morphs.smile: there is no morph 'smile'": {"morphs": {"smile": 1}},
            "poses[1].joints.elbow: give either rotation or euler": {"joints": {"elbow": both}},
            "poses[1].joints.elbow.euler: expected an array": {"joints": {"elbow": {"euler": 9}}},
            "poses[1]: give either joints or palette": {**BEND, "palette": [IDENTITY] * 2},
            "poses[1].palette: expected 2 matrices": {"palette": [IDENTITY]},
            "poses[1].palette[1]: expected an array of 16": {"palette": [IDENTITY, [1]]},
            "pose 'big' gives": {"name": "big", "joints": {"elbow": huge, "shoulder": huge}},
        }
        for words, pose in cases.items():
            with self.subTest(words):
                self.write_poses(BEND, pose)
                self.assertRefused(words, *POSED)
        for words, text in ("top level: expected", "[]"), ("one or more", {"poses": []}):
            self.write("poses.json", text)
            self.assertRefused(words, *POSED)


if __name__ == "__main__":
    unittest.main()
