"""MMD's skinning types, morphs, append and IK, with answers worked by hand."""

import math
import unittest

import mmd_files as mmd
from mmd_files import Bone, Chain, Model, Vertex, about, key
from posing import PosingTest, turned

X, Y, Z = range(3)
ROTATES, TRANSLATES, LOCAL, AFTER_PHYSICS = 0x100, 0x200, 0x80, 0x1000
TRIANGLE = [Vertex((1, 0, 0)), Vertex((0, 1, 0)), Vertex((0, 0, 1))]


class MmdTest(PosingTest):
    def play(self, model, *options, write=mmd.pmx, attribute="position", width=3, **motion):
        name = self.write(f"model.{write.__name__}", write(model)).name
        self.write("dance.vmd", mmd.vmd(**motion))
        arguments = [name, "--animation", "dance.vmd", *options]
        return self.skin(*arguments, attribute=attribute, width=width)


class Skinning(MmdTest):
    BONES = [Bone("still"), Bone("turns"), Bone("rises"), Bone("slides")]
    KEYS = [
        key("turns", turn=about(Z, 90)),
        key("rises", move=(0, 8, 0)),
        key("slides", move=(0, 0, 4)),
    ]

    def moved(self, *vertices, options=(), **more):
        model = Model([*vertices, *TRIANGLE], self.BONES)
        return self.play(model, *options, bones=self.KEYS, **more)[0][: len(vertices)]

    def test_all_five_types_in_one_mesh(self):
        at, origin = (2, 0, 0), [(0, 0, 0)] * 3
        vertices = [
            Vertex(at, (1,)),
            Vertex(at, (0, 1), (0.25,), mmd.BDEF2),
            Vertex(at, (0, 1, 2, 3), (0.125, 0.125, 0.25, 0.5), mmd.BDEF4),
            Vertex(at, (0, 1), (2 / 3,), mmd.SDEF, origin),
            Vertex(at, (0, 1, -1, -1), (0.5, 0.5, 0, 0), mmd.QDEF),
        ]
        linear = [(0, 2, 0), (0.5, 1.5, 0), (1.75, 2.25, 2)]
        on_the_arc = [turned(at, Z, 30), turned(at, Z, 45)]
        self.assertNear(self.moved(*vertices), linear + on_the_arc, 1e-5)
        self.assertEqual(self.messages, "")
        as_linear = self.moved(*vertices, options=["--method", "linear"])
        self.assertNear(as_linear, [*linear, (4 / 3, 2 / 3, 0), (1, 1, 0)], 1e-5)

    def test_sdef_moves_its_two_anchors_whichever_bone_weighs_more(self):
        # r = (0, -1, 2), so c0 = (1, 1.5, 2) and c1 = (1, -0.5, 2), which turns to (0.5, 1, 2).
        points = [(1, 0, 2), (0, 2, 2), (0, -2, 2)]
        vertex = Vertex((2, 0, 3), (0, 1), (0.25,), mmd.SDEF, points, normal=(1, 0, 0))
        arm = turned((1, 0, 1), Z, 67.5)
        self.assertNear(self.moved(vertex), [(arm[0] + 0.625, arm[1] + 1.125, arm[2] + 2)], 1e-5)
        self.assertNear(self.moved(vertex, attribute="normal"), [turned((1, 0, 0), Z, 67.5)], 1e-5)

    def test_bone_minus_one_is_no_bone(self):
        half = Vertex((2, 0, 0), (2, -1), (0.5,), mmd.SDEF, [(5, 5, 5)] * 3)
        self.assertNear(self.moved(half, Vertex((2, 0, 0), (-1,))), [(2, 8, 0), (2, 0, 0)])
        self.assertIn("[unweighted-vertex]", self.messages)

    def test_pmd_weights_are_percentages(self):
        vertex = Vertex((2, 0, 1), (0, 2), (0.3,))
        self.assertNear(self.moved(vertex, write=mmd.pmd), [(2, 5.6, 1)])


class Morphs(MmdTest):
    MODEL = Model(
        TRIANGLE,
        [Bone("root")],
        [
            ("outer", mmd.GROUP, [(4, 0.5), (-1, 1)]),
            ("あ", mmd.VERTEX, [(2, (0, 0, 2)), (0, (4, 0, 0)), (2, (0, 2, 0))]),
            ("scroll", mmd.UV, [(1, (0.5, 0.25))]),
            ("nod", mmd.BONE, [(0, (0, 0, 6), about(Z, 90)), (-1, (1, 1, 1), mmd.NO_TURN)]),
            ("inner", mmd.GROUP, [(1, 0.5)]),
        ],
    )

    def test_a_vertex_morph_applies_before_skinning(self):
        keys = {"morphs": [("あ", 2, 1), ("あ", 0, 0)], "bones": [key("root", turn=about(Z, 90))]}
        self.assertNear(self.play(self.MODEL, **keys)[1], [(0, 3, 0), (-1, 0, 0), (-1, 0, 2)])

    def test_a_uv_morph(self):
        poses = self.play(self.MODEL, morphs=[("scroll", 0, 0.5)], attribute="texcoord", width=2)
        self.assertNear(poses[0], [(0.25, 0.125), (0.5, 0.25), (0.25, 0.125)])

    def test_a_bone_morph_turns_after_the_bones_own_turn(self):
        keys = {"morphs": [("nod", 0, 1 / 3)], "bones": [key("root", turn=about(Y, 90))]}
        self.assertNear(self.play(self.MODEL, **keys)[0][2], turned((1, 0, 2), Z, 30))

    def test_groups_nest_and_add_to_a_members_own_weight(self):
        poses = self.play(self.MODEL, morphs=[("outer", 0, 1), ("あ", 0, 0.5)])
        self.assertNear(poses[0][0], (4, 0, 0))

    def test_a_cycle_of_groups_is_broken(self):
        a, b = ("a", mmd.GROUP, [(2, 1)]), ("b", mmd.GROUP, [(0, 1), (1, 1)])
        groups = [a, self.MODEL.morphs[1], b]
        poses = self.play(Model(TRIANGLE, [Bone("root")], groups), morphs=[("a", 0, 0.25)])
        self.assertNear(poses[0][0], (2, 0, 0))
        self.assertIn("morph 2, 'b', is in a cycle", self.messages)

    def test_pmd_morphs_go_through_the_base_morph(self):
        model = Model(TRIANGLE, [Bone("root")], [self.MODEL.morphs[1]])
        poses = self.play(model, write=mmd.pmd, morphs=[("あ", 0, 1)])
        self.assertNear(poses[0], [(5, 0, 0), (0, 1, 0), (0, 2, 3)])


class Append(MmdTest):
    def moved(self, bones, *keys, **more):
        """Where the first bone takes (1, 0, 0)."""
        return self.play(Model(TRIANGLE, bones), bones=keys, **more)[0][0]

    def test_a_negative_share_comes_before_the_bones_own_turn(self):
        bones = [Bone("a", flags=ROTATES, append=(1, -0.5)), Bone("b", (9, 9, 9))]
        keys = key("a", turn=about(X, 90)), key("b", 0, (5, 5, 5), about(Z, 60))
        self.assertNear(self.moved(bones, *keys), turned(turned((1, 0, 0), Z, -30), X, 90))

    def test_translation(self):
        bones = [Bone("a", flags=TRANSLATES, append=(1, 2)), Bone("b", (9, 9, 9))]
        self.assertNear(self.moved(bones, key("b", 0, (1, 2, 3), about(Z, 60))), (3, 4, 6))

    def test_a_local_append_sees_the_sources_parents(self):
        first = Bone("a", flags=ROTATES | TRANSLATES | LOCAL, append=(1, 1))
        bones = [first, Bone("b", (2, 0, 0), 2), Bone("c")]
        self.assertNear(self.moved(bones, key("c", turn=about(Z, 90))), (-2, 3, 0))

    def test_the_deform_order_decides_whether_appends_chain(self):
        orders = [(0, 0, 0, 0), (0, 1, 0, 20), (AFTER_PHYSICS, -3, 7, 20), (0, -1, 0, 0)]
        for flags, layer, source_layer, degrees in orders:
            first = Bone("a", flags=ROTATES | flags, layer=layer, append=(1, 0.5))
            second = Bone("b", flags=ROTATES, layer=source_layer, append=(2, 0.5))
            moved = self.moved([first, second, Bone("c")], key("c", turn=about(Z, 80)))
            self.assertNear(moved, turned((1, 0, 0), Z, degrees))

    def test_pmds_two_kinds_of_linked_rotation(self):
        for numbers, degrees in ((-1, 5, 1), 80), ((1, 9, 25), 20):
            bones = [Bone("a", pmd=numbers), Bone("b")]
            moved = self.moved(bones, key("b", turn=about(Z, 80)), write=mmd.pmd)
            self.assertNear(moved, turned((1, 0, 0), Z, degrees))

    def test_cycles_of_parents_and_appends_are_broken(self):
        bones = [Bone("a", parent=1, flags=ROTATES, append=(0, 1)), Bone("b", parent=0)]
        self.assertNear(self.moved(bones, key("a", turn=about(Z, 90))), (0, 1, 0))
        self.assertIn("bone 0, 'a', is in a cycle of parents", self.messages)


class InverseKinematics(MmdTest):
    LIFT = key("左足ＩＫ", move=(0, 4, 0))
    STRAIGHT = [(0, 8, 0), (0, 4, 0), (0, 0, 0)]
    BENT = [(0, 8, 0), (0, 6, math.sqrt(12)), (0, 4, 0)]  # an equilateral triangle, knee forward

    def test_a_straight_knee_bends_forward_to_reach_its_goal(self):
        for write in mmd.pmx, mmd.pmd:
            poses = self.play(mmd.leg(), write=write, bones=[self.LIFT])
            self.assertNear(poses, [self.BENT], 1e-3)

    def test_goals_all_around_are_reached_without_stretching(self):
        goals = [(x, y, z) for x in (-3, 0, 2) for y in (2, 5) for z in (-3, 0.5, 3)]
        keys = [key("左足ＩＫ", frame, goal) for frame, goal in enumerate(goals)]
        for goal, (hip, knee, ankle) in zip(goals, self.play(mmd.leg(), bones=keys)):
            self.assertNear(ankle, goal, 1e-3)
            self.assertNear([math.dist(hip, knee), math.dist(knee, ankle)], [4, 4], 1e-5)

    def test_a_knee_stops_at_its_limit(self):
        hip, _, ankle = self.play(mmd.leg(((0, 0, 0), (90, 0, 0))), bones=[self.LIFT])[0]
        self.assertNear(ankle, (0, hip[Y] - math.sqrt(32), 0), 1e-4)

    def aim(self, limits, goal, **chain):
        """Where one link at the origin takes (0, -4, 0)."""
        bones = [Bone("link"), Bone("tip", (0, -4, 0), 0)]
        bones.append(Bone("goal", chain=Chain(1, [(1, None), (0, limits), (-1, None)], **chain)))
        model = Model([Vertex((0, -4, 0), (1,)), *TRIANGLE], bones)
        return self.play(model, bones=[key("goal", move=goal)])[0][0]

    def test_each_turn_is_capped(self):
        for limits in None, ((0, 0, -90), (0, 0, 90)):
            tip = self.aim(limits, (4, 0, 0), iterations=3, step=math.radians(10))
            self.assertNear(tip, turned((0, -4, 0), Z, 30), 1e-5)

    def test_limits_on_several_axes_in_each_euler_order(self):
        for x, y in (45, 45), (120, 45), (120, 120):
            limits = (-x, -y, -10), (x, y, 25)
            self.assertNear(self.aim(limits, (4, -3, 0)), turned((0, -4, 0), Z, 25), 1e-5)
            self.assertNear(self.aim(limits, (-4, -3, 0)), turned((0, -4, 0), Z, -10), 1e-5)
            within = turned(turned((0, -4, 0), Z, 15), X, 30)
            self.assertNear(self.aim(limits, within), within, 1e-3)

    def test_a_link_with_no_freedom_stays(self):
        self.assertNear(self.aim(((0, 0, 0), (0, 0, 0)), (4, 0, 0)), (0, -4, 0))

    def test_ik_is_switched_by_the_motion_and_by_the_option(self):
        switches = [("左足ＩＫ", 3, True), ("左足ＩＫ", 1, False), ("左足ＩＫ", 0, True)]
        poses = self.play(mmd.leg(), bones=[self.LIFT], switches=switches)
        self.assertNear(poses, [self.BENT, self.STRAIGHT, self.STRAIGHT, self.BENT], 1e-3)
        poses = self.play(mmd.leg(), "--no-ik", bones=[self.LIFT], switches=switches)
        self.assertNear(poses, [self.STRAIGHT] * 4)

    def test_an_append_takes_its_sources_ik(self):
        model = mmd.leg()
        model.bones.append(Bone("左足D", (0, 8, 0), flags=ROTATES, layer=1, append=(0, 1)))
        model.vertices[1].bones = (4,)
        self.assertNear(self.play(model, bones=[self.LIFT])[0], self.BENT, 1e-3)

    def test_a_link_that_cannot_move_the_effector_is_left_out(self):
        model = mmd.leg()
        model.bones[3].chain.links.append((3, None))
        self.assertNear(self.play(model, bones=[self.LIFT])[0], self.BENT, 1e-3)
        self.assertIn("no ancestor", self.messages)

    def test_a_glb_gets_the_motion_with_its_ik_baked(self):
        keys = [key("左足ＩＫ"), key("左足ＩＫ", 4, (1, 4, 2))]
        expected = self.play(mmd.leg(), "--scale", 0.5, bones=keys)
        arguments = ["model.pmx", "--animation", "dance.vmd", "--scale", 0.5, "-o", "leg.glb"]
        self.assertIn("not kept in glTF: IK [", self.meshtool("convert", *arguments).err)
        self.assertEqual(len(self.info("leg.glb")["animations"]), 1)
        baked = self.skin("leg.glb", "--animation", 0)
        self.assertNear(baked, expected, 1e-5)


class Motions(MmdTest):
    MODEL = Model(TRIANGLE, [Bone("センター")])

    def test_each_channel_follows_its_curve_on_the_later_key(self):
        # Half way along these, x is 1/2 and y is 1/8 or 7/8.
        slow, fast = (0, 0, 127, 0), (0, 127, 127, 127)
        curves = [slow, mmd.STRAIGHT, fast, slow]
        for one_row in False, True:
            last = key("センター", 2, (8, 8, 8), about(Z, 80), curves, one_row)
            poses = self.play(self.MODEL, bones=[last, key("センター", curves=[fast] * 4)])
            self.assertNear(poses[1][0], turned((2, 4, 7), Z, 10, (1, 4, 0)), 1e-5)

    def test_the_later_of_two_keys_on_a_frame_wins_and_values_hold(self):
        keys = [key("センター", 2, (5, 0, 0)), key("センター", 2, (1, 0, 0), (0, 0, 0, 0))]
        poses = self.play(self.MODEL, "--frames", "0..4", bones=keys)
        self.assertNear([pose[0] for pose in poses], [(2, 0, 0)] * 5)

    def test_names_that_the_motion_cut_short_still_bind(self):
        names = ["スカート右前の", "スカート右前の先端", "ﾈｸﾀｲ_and_a_long_name", "fifteen_letters"]
        model = Model([Vertex((0, 0, 0), (i,)) for i in range(4)], [*map(Bone, names)])
        keys = [key(name, move=(i + 1, 0, 0)) for i, name in enumerate(names)]
        self.assertNear([x for x, _, _ in self.play(model, bones=keys)[0]], [1, 2, 3, 4])
        self.assertEqual(self.messages, "")

    def test_a_vpd_name_that_ends_in_half_a_character_binds(self):
        name = "Aスカート右前の先端側"
        text = mmd.vpd([("NAME", (5, 0, 0), mmd.NO_TURN)]).encode("cp932")
        self.write("a.vpd", text.replace(b"NAME", name.encode("cp932")[:20]))
        for write in mmd.pmx, mmd.pmd:
            model = self.write(f"a.{write.__name__}", write(Model(TRIANGLE, [Bone(name)]))).name
            self.assertNear(self.skin(model, "--poses", "a.vpd", "--strict")[0][0], (6, 0, 0))

    def test_one_warning_counts_the_names_that_the_model_lacks(self):
        lacking = {"morphs": [("い", 0, 1), ("base", 0, 0)], "switches": [("尻尾", 0, False)]}
        poses = self.play(self.MODEL, bones=[key("尻尾"), key("尻尾", 3), key("耳")], **lacking)
        self.assertEqual(len(poses), 4)
        self.assertEqual(self.messages.count("warning"), 1)
        self.assertIn("such as '尻尾' (3 in all)", self.messages)

    def test_a_vpd_in_either_encoding(self):
        self.write("model.pmx", mmd.pmx(Morphs.MODEL))
        bones = [("root  // 根", (0, 0, 3), about(X, 90)), ("尻尾", (0, 0, 0), mmd.NO_TURN)]
        for encoding in "cp932", "utf-8-sig":
            self.write("wave.vpd", mmd.vpd(bones, [("あ", 0.5), ("い", 1)]).encode(encoding))
            pose = self.skin("model.pmx", "--poses", "wave.vpd")[0]
            self.assertNear(pose, [(3, 0, 3), (0, 0, 4), (0, -2, 4)])
            self.assertEqual(self.manifest["poses"][0]["name"], "wave")
            self.assertIn("(2 in all)", self.messages)


if __name__ == "__main__":
    unittest.main()
