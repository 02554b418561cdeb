"""`meshtool rig`, on shapes whose right weights follow from their symmetry or their making."""

import math
import random
import unittest

from harness import SAMPLES, CliTest

FIGURE = SAMPLES / "figure.obj"
AROUND = 12


def tube(x=0, radius=0.2, bottom=0, top=2, rings=21):
    """Open at both ends, along Y. A shape is a list of faces, each a list of points."""

    def point(ring, k):
        turn = 2 * math.pi * (k % AROUND) / AROUND
        return x + radius * math.cos(turn), bottom + (top - bottom) * ring / (rings - 1), -radius * math.sin(turn)

    return [
        [point(ring, k), point(ring, k + 1), point(ring + 1, k + 1), point(ring + 1, k)]
        for ring in range(rings - 1)
        for k in range(AROUND)
    ]


def chain(*joints):
    """Each joint is a name, a parent and a translation."""
    return {"schema": 1, "joints": [dict(zip(("name", "parent", "translation"), joint)) for joint in joints]}


ARM = chain(("upper", None, [0, 0, 0]), ("lower", "upper", [0, 1, 0]))


class RigTest(CliTest):
    def write_faces(self, name, faces):
        """No two faces share a vertex, so every edge is a seam."""
        lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for face in faces for x, y, z in face]
        first = 1
        for face in faces:
            lines.append("f " + " ".join(str(first + i) for i in range(len(face))))
            first += len(face)
        return self.write(name, "\n".join(lines) + "\n")

    def rig(self, model, *options, most=4):
        """Each vertex's place and its weights by name, which must be a valid row."""
        self.result = self.meshtool("rig", model, *options, "-o", "out.obj", "--write-rig", "out.json")
        data = self.read_json("out.json")
        self.joints = {}
        for joint in data["joints"]:
            above = self.joints.get(joint.get("parent"), (0, 0, 0))
            self.joints[joint["name"]] = [a + b for a, b in zip(above, joint.get("translation", (0, 0, 0)))]
        lines = self.read("out.obj").decode().splitlines()
        points = [tuple(map(float, line.split()[1:4])) for line in lines if line.startswith("v ")]
        self.assertEqual(len(points), len(data["weights"]))
        for row in data["weights"]:
            self.assertTrue(1 <= len(row) <= most and all(weight > 0 for _, weight in row), row)
            self.assertNear(sum(weight for _, weight in row), 1, 1e-5)
        return [(p, {data["joints"][j]["name"]: w for j, w in row}) for p, row in zip(points, data["weights"])]

    def bind(self, faces, skeleton, *options, **limits):
        model = self.write_faces("model.obj", faces)
        return self.rig(model, "--skeleton", self.write("skeleton.json", skeleton), *options, **limits)


class Weights(RigTest):
    def assertBendsInTheMiddle(self, vertices):
        for (_, y, _), row in vertices:
            self.assertEqual(row.get("lower", 0) > 0.5, y > 0.95, y)
            if abs(y - 1) < 0.15:
                self.assertEqual(len(row), 2, y)
            elif abs(y - 1) > 0.7:
                self.assertEqual(list(row), ["lower" if y > 1 else "upper"], y)

    def test_an_open_tube_blends_at_its_joint(self):
        vertices = self.bind(tube(), ARM)
        self.assertEqual(self.result.err, "")
        self.assertBendsInTheMiddle(vertices)
        shares = [row.get("lower", 0) for (x, _, _), row in sorted(vertices) if x == 0.2]
        self.assertEqual(shares, sorted(shares))
        first = {}
        for point, row in vertices:
            self.assertEqual(first.setdefault(point, row), row)

    def test_winding_repeats_and_fins_change_little(self):
        for seed in range(4):
            draw = random.Random(seed)
            faces = [face[:: draw.choice((1, -1))] for face in tube()]
            faces += draw.sample(faces, 10)
            faces += [[face[0], face[1], (2 * face[0][0], face[0][1], 2 * face[0][2])] for face in tube()[:12]]
            faces.append([(0.2, 0, 0)] * 3)
            for (_, y, _), row in self.bind(faces, ARM):
                self.assertTrue(abs(y - 1) < 0.3 or row["lower" if y > 1 else "upper"] > 0.85, (seed, y, row))

    def test_a_dense_mesh_gets_the_weights_of_a_coarse_one(self):
        coarse = {point: row for point, row in self.bind(tube(rings=101), ARM)}
        for point, row in self.bind(tube(rings=2001), ARM):
            if point in coarse:
                self.assertNear(row.get("lower", 0), coarse[point].get("lower", 0), 0.06)

    def test_a_thin_leg_does_not_drag_the_stout_one_beside_it(self):
        # The stout leg's inner side is 0.5 from its own bone, and 0.15 from the other.
        legs = chain(
            ("stout", None, [0, 0, 0]),
            ("stout end", "stout", [0, 2, 0]),
            ("thin", None, [0.65, 0, 0]),
            ("thin end", "thin", [0, 2, 0]),
        )
        for faces in tube(radius=0.5) + tube(0.65, 0.1), [face[::-1] for face in tube(radius=0.5) + tube(0.65, 0.1)]:
            for (x, _, _), row in self.bind(faces, legs):
                self.assertEqual({name.split()[0] for name in row}, {"thin" if x > 0.52 else "stout"})

    def test_a_buckle_moves_as_one_with_what_it_sits_on(self):
        buckle = tube(0.225, 0.02, 1.05, 1.15, rings=3)
        vertices = self.bind(tube() + buckle, ARM)
        seat = next(row for point, row in vertices if point == (0.2, 1.1, 0))
        rows = [row for _, row in vertices[-4 * len(buckle) :]]
        self.assertEqual(rows, [rows[0]] * len(rows))
        self.assertNear(rows[0]["lower"], seat["lower"], 0.01)

    def test_a_root_on_the_ground_moves_nothing(self):
        skeleton = chain(("root", None, [0, -3, 0.3]), ("upper", "root", [0, 3.1, -0.3]), ("lower", "upper", [0, 0.9, 0]))
        self.assertFalse(any("root" in row for _, row in self.bind(tube(), skeleton)))

    def test_a_twist_joint_stops_at_the_next_joint(self):
        skeleton = chain(("upper", None, [0, 0, 0]), ("twist", "upper", [0, 0.5, 0]), ("lower", "upper", [0, 1, 0]))
        self.assertFalse(any("twist" in row for (_, y, _), row in self.bind(tube(), skeleton) if y > 1.6))

    def test_the_number_of_weights(self):
        spine = chain(("0", None, [0, 0, 0]), *((str(i), str(i - 1), [0, 0.05, 0]) for i in range(1, 40)))
        for most in 1, 2, 4, 6:
            vertices = self.bind(tube(radius=0.5, rings=41), spine, "--weights", most, most=most)
            self.assertEqual(max(len(row) for _, row in vertices), most)
            self.assertEqual(self.result.err, "")

    def test_points_lines_and_unused_vertices_get_weights(self):
        model = self.write("model.obj", "v 0 0.1 0\nv 0 0.5 0\nv 0 1.5 0\nv 0.1 1.9 0\nl 1 2\np 3\n")
        vertices = self.rig(model, "--skeleton", self.write("arm.json", ARM))
        self.assertEqual([list(row) for _, row in vertices], [["upper"], ["upper"], ["lower"], ["lower"]])

    def test_a_model_gives_its_skeleton_and_clips(self):
        self.meshtool("rig", SAMPLES / "robot.obj", "--skeleton", SAMPLES / "robot.glb", "-o", "a.glb", "--strict")
        self.assertIn("Walk", self.meshtool("list", "animations", "a.glb").out)

    def test_a_skeleton_that_stands_elsewhere_warns(self):
        self.bind(tube(x=10), ARM)
        self.assertIn("[poor-fit]", self.result.err)


class Humanoid(RigTest):
    # The ends of the cones that make_figure.py builds the left limbs from.
    LIMBS = {
        "UpperArm": (0.18, 1.22, -0.01),
        "LowerArm": (0.37, 1.07, -0.02),
        "Hand": (0.54, 0.94, 0),
        "UpperLeg": (0.09, 0.8, 0),
        "LowerLeg": (0.11, 0.45, 0.01),
        "Foot": (0.12, 0.1, -0.01),
    }

    def assertFits(self):
        for name, (x, y, z) in self.LIMBS.items():
            self.assertLess(math.dist(self.joints["left" + name], (x, y, z)), 0.07, name)
            left = self.joints["left" + name]
            self.assertNear(self.joints["right" + name], (2 * self.joints["hips"][0] - left[0], *left[1:]), 1e-5)

    def test_joints_are_where_the_limbs_bend(self):
        vertices = self.rig(FIGURE, "--skeleton", "humanoid", "--strict")
        self.assertFits()
        self.assertEqual({name for _, row in vertices for name in row}, set(self.joints))
        for (x, y, _), row in vertices:
            if y < 0.6:
                self.assertFalse(any(name.startswith("right" if x > 0 else "left") for name in row))
            if y > 1.48:
                self.assertGreater(row["head"], 0.9)

    def test_axes_turn_a_figure_upright(self):
        self.meshtool("convert", FIGURE, "--axes", "x,-z,y", "-o", "lying.obj")
        self.assertIn("--axes", self.meshtool("rig", "lying.obj", "--skeleton=humanoid", "-oa.glb", code=3).err)
        self.rig("lying.obj", "--skeleton", "humanoid", "--axes", "x,z,-y", "--strict")
        self.assertFits()
        self.rig(FIGURE, "--skeleton", "humanoid", "--axes", "-x,y,-z")
        self.assertIn("backwards", self.result.err)

    def test_other_shapes_are_refused(self):
        for shape in "plane", "box", "sphere", "cylinder", "cone", "capsule":
            self.meshtool("generate", shape, "-o", "shape.obj")
            self.assertIn("[cannot-rig]", self.meshtool("rig", "shape.obj", "--skeleton=humanoid", "-oa.glb", code=3).err)
        for axes in "-x,-y,z", "z,y,-x", "y,-x,z":
            self.meshtool("rig", FIGURE, "--skeleton=humanoid", "--axes", axes, "-oa.glb", code=3)
        self.assertNotIn("a.glb", self.files())

    def test_a_joint_can_be_moved_and_bound_again(self):
        def shin(vertices):
            return sum(row.get("leftLowerLeg", 0) for _, row in vertices)

        before = self.rig(FIGURE, "--skeleton", "humanoid")
        data = self.read_json("out.json")
        self.assertEqual(self.rig(FIGURE, "--skeleton", self.write("same.json", data)), before)
        for joint in data["joints"]:
            if lift := {"leftLowerLeg": 0.1, "leftFoot": -0.1}.get(joint["name"]):
                joint["translation"][1] += lift
        self.assertGreater(shin(self.rig(FIGURE, "--skeleton", self.write("moved.json", data))), 1.2 * shin(before))

    def test_any_thread_count_gives_the_same_bytes(self):
        self.meshtool("convert", FIGURE, "--subdivide", 2, "-o", "dense.obj")
        for way in ("--skeleton", "humanoid"), ("--weights-from", "1.glb"):
            outputs = [self.meshtool("rig", "dense.obj", *way, "--threads", n, "-o-", "--to=glb").stdout for n in (1, 5)]
            self.assertEqual(outputs[0], outputs[1])
            self.write("1.glb", outputs[0])


class Transfer(RigTest):
    def setUp(self):
        """The source's lower joint has a weight of y / 2."""
        super().setUp()
        faces = tube()
        rows = [[[0, 1 - y / 2], [1, y / 2]] for face in faces for _, y, _ in face]
        rig = self.write("rig.json", {**ARM, "weights": rows})
        self.meshtool("convert", self.write_faces("source.obj", faces), "--rig", rig, "-o", "source.glb")

    def transfer(self, faces):
        return self.rig(self.write_faces("model.obj", faces), "--weights-from", "source.glb")

    def test_a_sleeve_takes_the_weights_beneath_it(self):
        for rings in 8, 2001:
            for (_, y, _), row in self.transfer(tube(radius=0.22, rings=rings)):
                self.assertNear(row.get("lower", 0), y / 2, 1e-4)

    def test_a_flap_is_filled_in_from_its_seam(self):
        # It hangs from y = 1.5, too far from the source to match, so all of it has that seam's weights.
        line = [(0.2, 1.5), (0.4, 1.5), (0.4, 1.2), (0.4, 0.9)]
        flap = [[(*a, -0.01), (*a, 0.01), (*b, 0.01), (*b, -0.01)] for a, b in zip(line, line[1:])]
        for _, row in self.transfer(flap):
            self.assertNear(row["lower"], 0.75, 0.03)

    def test_mistakes(self):
        far = self.write_faces("far.obj", tube(x=50))
        point = self.write("point.obj", "v 1 1 1\nf 1 1 1\n")
        for code, words, *arguments in (
            (3, "nowhere near", far, "--weights-from", "source.glb"),
            (3, "no weighted faces", far, "--weights-from", "source.obj"),
            (3, "no joints", far, "--skeleton", "source.obj"),
            (3, "size is above zero", point, "--skeleton", "rig.json"),
            (4, "missing.json", far, "--skeleton", "missing.json"),
            (2, "humanoid or a file", far, "--skeleton", "humanod"),
            (2, "exactly one", far),
            (2, "exactly one", far, "--skeleton", "rig.json", "--weights-from", "source.glb"),
        ):
            self.assertIn(words, self.meshtool("rig", *arguments, "-o", "a.glb", code=code).err)


if __name__ == "__main__":
    unittest.main()
