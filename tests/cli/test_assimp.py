"""Collada and DirectX files: variations on the two seeds, with answers worked out by hand."""

import os
import re
import shutil
import unittest

from harness import DATA, MESHTOOL
from posing import PosingTest

ARM = (DATA / "seeds" / "arm.dae").read_text()
ARM_X = (DATA / "seeds" / "arm.x").read_text()


def without(text, tag):
    return re.sub(f"<{tag}[ >].*</{tag}>", "", text, flags=re.S)


def with_nodes(nodes, text=ARM):
    return re.sub('(<visual_scene id="w">).*(</visual_scene>)', rf"\1{nodes}\2", text, flags=re.S)


class ImportTest(PosingTest):
    def setUp(self):
        super().setUp()
        shutil.copy(DATA / "seeds" / "wood.png", self.folder)

    def corners(self, name, text, *arguments):
        self.write(name, text)
        return sorted(self.skin(name, *arguments)[0])

    def gltf(self, name, text):
        self.write(name, text)
        self.meshtool("convert", name, "-o", "out.gltf", "--textures", "keep")
        return self.read_json("out.gltf")

    def faces(self, name, text):
        """The corners of each face, in order from the least, by way of OBJ."""
        self.write(name, text)
        self.meshtool("convert", name, "-o", "out.obj", "--textures", "keep")
        lines = [line.split() for line in self.read("out.obj").decode().splitlines() if line]
        points = [tuple(map(float, line[1:4])) for line in lines if line[0] == "v"]
        faces = [line[1:] for line in lines if line[0] == "f"]
        faces = [[points[int(corner.split("/")[0]) - 1] for corner in face] for face in faces]
        return [min(face[i:] + face[:i] for i in range(len(face))) for face in faces]


class Collada(ImportTest):
    def test_arrives_in_metres_with_y_up(self):
        self.assertNear(self.corners("a.dae", ARM), [(0, 0, 0), (0, 1, 0), (1, 0, 0)])
        self.assertEqual(self.messages, "")

    def test_lists_may_start_with_blanks(self):
        spaced = re.sub(r">(?=[-\w])", ">\n ", ARM)
        self.assertNear(self.corners("a.dae", spaced), [(0, 0, 0), (0, 1, 0), (1, 0, 0)])
        self.assertEqual(self.messages, "")

    def test_keeps_names_materials_and_morphs(self):
        gltf = self.gltf("a.dae", ARM)
        self.assertEqual([n["name"] for n in gltf["nodes"]], ["w", "root", "hand & é", "body"])
        self.assertEqual(gltf["meshes"][0]["extras"]["targetNames"], ["wide"])
        self.assertEqual(gltf["images"][0]["uri"], "wood.png")
        self.assertNear(gltf["materials"][0]["emissiveFactor"], [0, 0, 0.5])

    def test_a_clip_moves_joints_and_morphs(self):
        posed = self.corners("a.dae", ARM, "--animation", "all", "--time", 0.5)
        self.assertNear(posed, [(0, 0, 0), (0.25, 1, 0), (2, 0, 0)])

    def test_a_clip_starts_and_ends_where_it_says(self):
        for time, share in (0, 0.25), (0.25, 0.5), (9, 0.75):
            posed = self.corners("a.dae", ARM, "--animation", "middle", "--time", time)
            self.assertNear(posed, [(0, 0, 0), (share / 2, 1, 0), (1 + 2 * share, 0, 0)])

    def test_a_relative_morph_adds_its_target_at_its_rest_weight(self):
        text = ARM.replace("<morph ", '<morph method="RELATIVE" ').replace('"1">0<', '"1">0.5<')
        self.assertNear(self.corners("a.dae", text), [(0, 0, 0), (0, 1.5, 0), (2.5, 0, 0)])

    def test_loose_animations_play_together_unless_they_clash(self):
        more = '<animation name="more"><channel source="#l" target="hand.1/t.%s"/></animation>'
        loose = without(ARM, "library_animation_clips")
        for axis, names in ("Y", ["animation"]), ("X", ["n", "more"]):
            text = loose.replace("</library_animations>", more % axis + "</library_animations>")
            self.assertEqual([a["name"] for a in self.gltf("a.dae", text)["animations"]], names)

    def test_a_channel_outside_the_clips_is_named_as_skipped(self):
        more = '<animation><channel source="#l" target="hand.1/t.Y"/></animation></library_animations>'
        for text, is_named in (ARM, False), (ARM.replace("</library_animations>", more), True):
            self.write("a.dae", text)
            self.assertEqual("none of the file's clips" in self.meshtool("info", "a.dae").err, is_named)

    def test_a_skin_finds_its_joints_under_its_own_skeleton(self):
        decoy = '<node name="b" sid="b"><translate>9 9 9</translate></node><node id="root"'
        text = ARM.replace('<node id="root"', decoy)
        self.assertNear(self.corners("a.dae", text), [(0, 0, 0), (0, 1, 0), (1, 0, 0)])

    def test_instances_share_a_mesh(self):
        shape = '<node id="one"><instance_geometry url="#t"/></node>'
        again = '<node><translate>0 0 8</translate><instance_node url="#one"/></node>'
        text = with_nodes(shape + again)
        self.assertEqual(len(self.gltf("a.dae", text)["meshes"]), 1)
        self.assertNear(self.info("a.dae")["bounds"]["max"], [3, 5, 0])

    def test_an_instance_with_one_other_material_keeps_its_faces(self):
        second = '<triangles count="1" material="r"><input semantic="VERTEX" source="#u"/>'
        text = ARM.replace("</mesh></geometry>\n</", second + "<p>2 1 0</p></triangles></mesh></geometry></")
        text = text.replace("</library_m", '<material id="o"><instance_effect url="#e"/></material></library_m')
        node = (
            '<node><instance_geometry url="#t"><bind_material><technique_common>'
            '<instance_material symbol="" target="#m"/><instance_material symbol="r" target="#%s"/>'
            "</technique_common></bind_material></instance_geometry></node>"
        )
        faces = self.faces("a.dae", with_nodes(node % "m" + node % "o", without(text, "library_controllers")))
        front = [(0, 0, 0), (3, 0, 0), (0, 1, 0)]
        self.assertNear(faces, [front, [front[0], front[2], front[1]]] * 2)

    def test_damage_is_an_error(self):
        for words, text in [
            ("a.dae:4: error: the text ends", ARM[: ARM.index("wood.png")]),
            ("a.dae:3: error: </up> does not close", ARM.replace("</up_axis>", "</up>")),
            ("not a Collada file", "<html></html>"),
            ("assimp cannot read it", ARM.replace("<p>0 1 2", "<p>0 1 7")),
            ("not finite", ARM.replace("0 0 0 2 0 0", "0 0 0 nan 0 0")),
            ("assimp crashed", with_nodes('<node id="loop"><instance_node url="#loop"/></node>')),
        ]:
            self.write("a.dae", text)
            self.assertRefused(words, "a.dae")

    def test_a_texture_outside_the_confines_is_refused(self):
        self.write("in/a.dae", ARM.replace("wood.png", "../wood.png"))
        self.assertRefused("outside", "in/a.dae", "--confine", "in")

    def test_files_are_read_side_by_side(self):
        names = [self.write(f"{i}.dae", ARM).name for i in range(24)]
        # Unlike the C library, GCC's sanitizers leave their allocator locked in a forked child.
        threads = 1 if b"libasan" in MESHTOOL.read_bytes() else 8
        self.meshtool("convert", *names, "-o", "{stem}.glb", "--threads", threads)
        self.assertEqual(len({len(self.read(f"{i}.glb")) for i in range(10)}), 1)

    def test_a_missing_library_names_its_package(self):
        self.write("lib/libassimp.so.5", "")
        path = os.pathsep.join(["lib", os.environ.get("LD_LIBRARY_PATH", "")])
        result = self.meshtool("info", self.write("a.dae", ARM), code=4, env={"LD_LIBRARY_PATH": path})
        self.assertRegex(result.err, "libassimp5.*missing-dependency")


class DirectX(ImportTest):
    def test_z_is_negated_and_faces_are_reversed(self):
        self.assertNear(self.faces("a.x", ARM_X), [[(0, 0, -1), (2, 0, -1), (0, 2, -1)]])

    def test_a_mirroring_frame_does_not_reverse_faces(self):
        mirror = "Frame root { FrameTransformMatrix { -1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }"
        text = ARM_X.replace("Frame root {", mirror)
        for variant in text, re.sub("SkinWeights.*", "", text):
            self.assertNear(self.faces("a.x", variant), [[(-2, 0, -1), (0, 2, -1), (0, 0, -1)]])

    def test_a_clip_moves_only_weighted_vertices(self):
        posed = self.corners("a.x", ARM_X, "--animation", "reach", "--time", 1)
        self.assertNear(posed, [(0, 0, -1), (0, 2, -3), (2, 0, -1)])

    def test_ticks_are_frames_if_the_rate_is_not_given(self):
        text = ARM_X.replace("AnimTicksPerSecond { 10; }", "")
        self.assertNear(self.corners("a.x", text, "--animation", 0, "--time", 0.4)[1], (0, 2, -3))
        self.assertIn("taken to be 25", self.messages)

    def test_a_reference_finds_its_material_by_name(self):
        mesh = re.search(r"Mesh arm.*?\{ hand \} \}", ARM_X, re.S)[0] + "}"
        (material,) = self.gltf("a.x", ARM_X.replace("Mesh arm", mesh + " Mesh arm"))["materials"]
        self.assertEqual((material["name"], material["alphaMode"]), ("hand", "BLEND"))
        self.assertNear(material["pbrMetallicRoughness"]["baseColorFactor"][3], 0.5)

    def test_damage_is_an_error(self):
        for text in "xof", ARM_X[: ARM_X.index("MeshTex")], ARM_X.replace("1; 1; 1;", "1; 999999999; 1;"):
            self.write("a.x", text)
            self.assertRefused("a.x", "a.x")


unittest.main()
