"""What convert and skin make of scenes, weights and clips, and point caches."""

import ast
import json
import os
import struct
import subprocess
import unittest

from gltf_files import TRIANGLE, Gltf, GltfTest, turn
from harness import MESHTOOL


def instances(count=3):
    gltf = Gltf(scenes=[{"nodes": [0]}], cameras=[{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}])
    mesh = gltf.mesh()
    gltf.add("nodes", name="wood", translation=[0, 0, 5], camera=0, children=[*range(1, count + 1)])
    for i in range(count):
        gltf.add("nodes", name=f"tree {i}", mesh=mesh, translation=[10 * i, 0, 0])
    return gltf


def character(*clips, prefix="", with_mesh=True):
    """A triangle on `arm`, one above `root`. Each clip, a (name, distance), moves `root` along X in a second."""
    gltf = Gltf(scenes=[{"nodes": [0, 2] if with_mesh else [0]}], skins=[{"joints": [0, 1]}])
    gltf.add("nodes", name=prefix + "root", children=[1])
    gltf.add("nodes", name=prefix + "arm", translation=[0, 1, 0], rotation=turn(90))
    if with_mesh:
        gltf.add("nodes", name="body", skin=0, mesh=gltf.mesh(JOINTS_0=[(1, 0, 0, 0)] * 3, WEIGHTS_0=[(1, 0, 0, 0)] * 3))
    for name, distance in clips:
        sampler = {"input": gltf.accessor([0, 1]), "output": gltf.accessor([(0, 0, 0), (distance, 0, 0)])}
        channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
        gltf.add("animations", name=name, samplers=[sampler], channels=[channel])
    return gltf.as_glb()


class ExportTest(GltfTest):
    def listed(self, kind, path):
        return json.loads(self.meshtool("list", kind, path, "--json").out)

    def lines(self, *arguments):
        self.result = self.meshtool("skin", *arguments)
        return [json.loads(line) for line in self.result.out.splitlines()]


class Scenes(ExportTest):
    def test_every_edit_keeps_the_nodes_and_one_mesh(self):
        edits = ["--weld 0", "--subdivide 1", "--scale 2", "--axes x,z,-y", "--center", "--flip-winding"]
        for edit in "", *edits, "--normals flat", "--optimize", "--primitive lines", "--select object=tree*":
            with self.subTest(edit=edit):
                kept = self.written(instances(), *edit.split())
                self.assertEqual(self.result.err, "")
                self.assertEqual([node["name"] for node in kept["nodes"][:4]], ["wood", "tree 0", "tree 1", "tree 2"])
                self.assertEqual((len(kept["meshes"]), len(kept["cameras"])), (1, 1))
                self.meshtool("convert", "in.glb", *edit.split(), "--flatten", "-o", "flat.glb")
                for end in "min", "max":
                    self.assertNear(self.info("out.glb")["bounds"][end], self.info("flat.glb")["bounds"][end], 1e-5)

    def test_a_shared_name_selects_the_same_node_in_a_tree_and_flat(self):
        gltf = Gltf(scenes=[{"nodes": [1]}])
        gltf.add("nodes", name="twin", mesh=gltf.mesh(), translation=[10, 0, 0])
        gltf.add("nodes", name="twin", mesh=0, children=[0])
        self.write("in.glb", gltf.as_glb())
        for flags in [], ["--flatten"]:
            self.meshtool("convert", "in.glb", "--select", "object=twin", *flags, "-o", "out.glb")
            self.assertEqual(self.info("out.glb")["bounds"]["min"][0], 0)

    def test_a_clip_without_a_name_goes_by_its_index(self):
        gltf = instances()
        gltf.animate(1, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)])
        for flags, names in (
            ("0", ["0"]),
            ("all --fps 10", ["0"]),
            ("all --in-place", [None]),
            ("in.glb", [None, "in"]),
            ("in.glb#all", [None, "0#1"]),
        ):
            with self.subTest(flags=flags):
                clips = self.written(gltf, "--animation", *flags.split())["animations"]
                self.assertEqual([clip.get("name") for clip in clips], names)
        for request in "Walk", "in.glb#Walk":
            result = self.meshtool("convert", "in.glb", "--animation", request, "-o", "x.glb", code=3)
            self.assertIn("did you mean '0'", result.err)

    def test_morphs_without_names_bind_by_their_order(self):
        gltf = Gltf(scenes=[{"nodes": [0]}])
        gltf.add("nodes", mesh=gltf.mesh())
        gltf["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([(0, 0, z)] * 3)} for z in (1, 4)]
        gltf.animate(0, "weights", [0, 1], [0, 0, 0, 1])
        self.write("in.glb", gltf.as_glb())
        self.meshtool("skin", "in.glb", "--animation", "in.glb", "--time", 0.5, "-o", "x.obj")
        self.assertEqual(self.info("x.obj")["bounds"]["max"][2], 2)

    def test_flatten_bakes_the_instances(self):
        flat = self.written(instances(), "--flatten")
        positions = [flat.rows(p["attributes"]["POSITION"]) for mesh in flat["meshes"] for p in mesh["primitives"]]
        wanted = {(x + 10 * i, y, 5) for i in range(3) for x, y, _ in TRIANGLE}
        self.assertEqual({point for rows in positions for point in rows}, wanted)
        self.assertIn("cameras", self.result.err)

    def test_what_needs_one_space_says_so(self):
        self.save(instances())
        self.write("hero.glb", character(("Walk", 1)))
        commands = ["convert in.glb -o {submesh}.glb", "skin in.glb -o x.glb", "convert hero.glb -o x.glb --write-rig r.json"]
        for command in commands:
            self.assertRegex(self.meshtool(*command.split()).err, r"note: .*\[flattened]")

    def test_list_nodes(self):
        nodes = self.listed("nodes", self.save(instances(2)))
        self.assertEqual([(n["name"], n["parent"], n["mesh"]) for n in nodes], [("wood", None, None), ("tree 0", 0, 0), ("tree 1", 0, 0)])
        self.assertEqual([nodes[2][key] for key in ("translation", "rotation", "scale")], [[10, 0, 0], [0, 0, 0, 1], [1, 1, 1]])
        self.assertEqual(self.meshtool("list", "nodes", "in.glb").out.splitlines()[2], "tree 1\t2\t0\t0\t10 0 0")

    def test_info_counts_instances_without_expanding_them(self):
        gltf = instances(3000)
        gltf["meshes"][0]["primitives"] = [gltf.primitive([(i % 3, i // 3, i % 2) for i in range(3000)])]
        with subprocess.Popen([MESHTOOL, "info", "--json", self.save(gltf)], stdout=subprocess.PIPE) as child:
            facts = json.load(child.stdout)
            peak_bytes = 1024 * os.wait4(child.pid, 0)[2].ru_maxrss
        self.assertLess(peak_bytes, 3000 * 3000 * 24)  # what the expanded positions alone would take
        self.assertEqual(facts["triangles"], 3000 * 1000)
        self.assertEqual(facts["bounds"], {"min": [0, 0, 5], "max": [29_992, 999, 6]})
        self.assertEqual((facts["scene"]["nodes"], facts["scene"]["meshes"]), (3001, 1))

    def test_a_file_without_a_mesh(self):
        self.write("bones.glb", character(("Walk", 4), with_mesh=False))
        self.assertEqual(self.info("bones.glb")["triangles"], 0)
        arm = self.listed("joints", "bones.glb")[1]
        self.assertEqual((arm["name"], arm["parent"], arm["translation"]), ("arm", "root", [0, 1, 0]))
        self.assertNear(arm["rotation"], turn(90))
        self.meshtool("convert", "bones.glb", "-o", "copy.glb")
        (line,) = self.lines("copy.glb", "--animation", "Walk", "--time", 0.5, "--joints")
        self.assertNear(line["joints"][1]["matrix"], [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 2, 1, 0, 1])
        for command in "convert -o x.stl", "skin -o x.meshbin", "skin --bounds":
            self.assertIn("[not-a-mesh]", self.meshtool(*command.split(), "bones.glb", code=3).err)

    def test_all_clips_keep_their_names(self):
        self.write("a.glb", character(("Walk", 4)))
        result = self.meshtool("convert", "a.glb", "--animation=all", "--animation-name=X", "-o", "b.glb", "--strict")
        self.assertIn("[unused-option]", result.err)
        self.assertEqual([clip["name"] for clip in self.listed("animations", "b.glb")], ["Walk"])


class Weights(ExportTest):
    def setUp(self):
        """Joint j has the weight (j + 1) / 21, and moves by j."""
        super().setUp()
        self.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        joints = [{"name": f"j{j}", "parent": None} for j in range(6)]
        self.write("rig.json", {"schema": 1, "joints": joints, "weights": [[[j, (j + 1) / 21] for j in range(6)]] * 3})
        self.write("p.json", {"schema": 1, "poses": [{"joints": {f"j{j}": {"translation": [j, 0, 0]} for j in range(6)}}]})

    def assertKeeps(self, count, *arguments):
        kept = range(6 - count, 6)
        (line,) = self.lines(*arguments, "--poses", "p.json", "--bounds")
        self.assertNear(line["bounds"]["min"][0], sum(j * (j + 1) for j in kept) / sum(j + 1 for j in kept), 1e-5)

    def test_the_largest_are_kept(self):
        self.assertKeeps(4, "m.obj", "--rig", "rig.json")
        self.assertIn("--weights", self.result.err)
        for option, count in (1, 1), (5, 5), (9, 6), ("all", 6):
            self.assertKeeps(count, "m.obj", "--rig", "rig.json", "--weights", option)
        for bad in "0", "some", "2.5":
            self.meshtool("info", "m.obj", "--weights", bad, code=2)

    def test_diff_compares_weights_where_both_sides_have_them(self):
        for count in 1, 2:
            self.meshtool("convert", "m.obj", "--rig", "rig.json", "--weights", count, "-o", f"{count}.glb")
        report = json.loads(self.meshtool("diff", "1.glb", "2.glb", "--json", code=1).out)
        (weights,) = [each for each in report["attributes"] if not each["ok"]]
        self.assertEqual((weights["name"], weights["compared"]), ("weights", 3))
        self.assertNear(weights["max_error"], 5 / 11)
        self.meshtool("diff", "1.glb", "m.obj")

    def test_diff_says_when_it_compared_nothing(self):
        self.write("two.obj", self.read("m.obj") + b"f 1 2 3\n")
        self.assertRegex(self.meshtool("diff", "m.obj", "two.obj", code=1).out, "position +not compared")

    def test_only_gltf_to_gltf_keeps_all_by_default(self):
        self.meshtool("convert", "m.obj", "--rig", "rig.json", "-o", "four.glb")
        self.assertKeeps(4, "four.glb", "--weights", "all")
        self.meshtool("convert", "m.obj", "--rig", "rig.json", "--weights", "all", "-o", "six.glb")
        self.assertKeeps(4, "six.glb")
        for options, count in ([], 6), (["--flatten"], 6), (["--weights", 2], 2):
            self.meshtool("convert", "six.glb", "-o", "again.glb", *options)
            self.assertKeeps(count, "again.glb", "--weights", "all")


class Clips(ExportTest):
    def setUp(self):
        super().setUp()
        self.write("hero.glb", character(("Walk", 1), ("Run", 2)))
        self.write("a#b/moves.glb", character(("Hop", 3), ("Skip#2", 4), prefix="rig:", with_mesh=False))

    def travel(self, path, *animations, options=()):
        flags = [word for animation in animations for word in ("--animation", animation)]
        lines = self.lines(path, *flags, "--time", 1, "--joints", *options)
        return [(line["animation"], line["joints"][0]["matrix"][12]) for line in lines]

    def test_each_way_to_name_a_clip(self):
        cases = {
            "Run": [("Run", 2)],
            "0": [("Walk", 1)],
            "all": [("Walk", 1), ("Run", 2)],
            "a#b/moves.glb": [("moves", 3)],
            "a#b/moves.glb#Skip#2": [("Skip#2", 4)],
            "a#b/moves.glb#0": [("Hop", 3)],
            "a#b/moves.glb#all": [("Hop", 3), ("Skip#2", 4)],
        }
        for animation, wanted in cases.items():
            self.assertEqual(self.travel("hero.glb", animation), wanted)
        for animation, code in ("Fly", 3), ("a#b/moves.glb#Fly", 3), ("gone.glb", 4):
            self.meshtool("skin", "hero.glb", "--animation", animation, "--joints", code=code)

    def test_a_clips_real_name_wins(self):
        self.write("odd.glb", character(("x.fbx", 5), ("all", 6)))
        self.assertEqual(self.travel("odd.glb", "all"), [("all", 6)])
        self.assertEqual(self.travel("odd.glb", "x.fbx"), [("x.fbx", 5)])
        self.assertEqual(self.travel("hero.glb", "odd.glb#all"), [("all", 6)])

    def test_the_last_plain_name_wins_unless_the_output_names_each(self):
        self.assertEqual(self.travel("hero.glb", "Walk", "Run"), [("Run", 2)])
        self.assertIn("--animation Walk has no effect", self.result.err)
        self.assertEqual(self.travel("hero.glb", "Walk", "a#b/moves.glb"), [("Walk", 1), ("moves", 3)])
        both = self.travel("hero.glb", "Walk", "Run", options=["-o", "{animation}.bin", "--header", "one.h", "--depfile", "x.d"])
        self.assertEqual((both, self.result.err), ([("Walk", 1), ("Run", 2)], ""))
        self.assertTrue(self.read("x.d").startswith(b"Run.bin Walk.bin:"))

    def test_several_clips_need_several_names(self):
        for command, output in ("skin", "x.meshbin"), ("render", "x.png"), ("convert", "x.bvh"):
            self.assertIn("{animation}", self.meshtool(command, "hero.glb", "--animation", "all", "-o", output, code=2).err)

    def test_convert_adds_clips_and_keeps_the_scene(self):
        merged = self.written("hero.glb", "--animation", "a#b/moves.glb", "--animation", "a#b/moves.glb#1", "--depfile", "x.d")
        self.assertEqual([node["name"] for node in merged["nodes"]], ["root", "arm", "body"])
        self.assertEqual(self.travel("out.glb", "all"), [("Walk", 1), ("Run", 2), ("moves", 3), ("Skip#2", 4)])
        self.assertIn(b"moves.glb", self.read("x.d"))

    def test_resampling_replaces_a_clip_and_keeps_the_scene(self):
        gltf = self.written("hero.glb", "--animation", "Walk", "--fps", 4, "--frames", "2..")
        self.assertEqual((self.result.err, [clip["name"] for clip in gltf["animations"]]), ("", ["Run", "Walk"]))
        (sampler,) = gltf["animations"][1]["samplers"]
        self.assertEqual(gltf.rows(sampler["output"]), [(0.5, 0, 0), (0.75, 0, 0), (1, 0, 0)])

    def test_convert_splits_clips(self):
        for options in [], ["--flatten"], ["--fps", 4]:
            self.meshtool("convert", "hero.glb", "--animation", "all", "-o", "{animation}.glb", *options)
            self.assertEqual(self.travel("Walk.glb", "all") + self.travel("Run.glb", "all"), [("Walk", 1), ("Run", 2)])

    def test_bvh_output_holds_the_chosen_clip(self):
        self.meshtool("convert", "hero.glb", "--animation", "Run", "--fps", 20, "-o", "run.bvh")
        self.assertRegex(self.read("run.bvh").decode(), r"Frames: 21\nFrame Time: 0.05")
        self.assertEqual(self.travel("hero.glb", "run.bvh"), [("run", 2)])

    def test_bvh_output_holds_the_pose_files_rather_than_a_clip_of_the_model(self):
        self.write("p.json", {"schema": 1, "poses": [{"joints": {"root": {"translation": [7, 0, 0]}}}] * 2})
        self.meshtool("convert", "hero.glb", "--poses", "p.json", "-o", "{animation}.bvh", "--strict")
        self.assertEqual(self.travel("hero.glb", "p.bvh"), [("p", 7)])

    def test_in_place(self):
        self.assertEqual(self.travel("hero.glb", "Run", options=["--in-place"]), [("Run", 0)])
        self.meshtool("convert", "hero.glb", "--animation", "Run", "--in-place", "-o", "still.glb")
        self.assertEqual(self.travel("still.glb", "all"), [("Walk", 1), ("Run", 0)])

    def test_joint_maps(self):
        self.write("other.glb", character(("Hop", 3), prefix="other_", with_mesh=False))
        command = "skin", "hero.glb", "--animation", "other.glb", "--joints"
        self.assertIn("--retarget", self.meshtool(*command, code=3).err)
        self.assertIn("--joint-map", self.meshtool(*command, "--retarget", code=3).err)
        pairs = {"schema": 1, "joints": {"other_root": "root", "other_arm": "arm"}}
        self.write("map.json", pairs)
        ((_, distance),) = self.travel("hero.glb", "other.glb", options=["--joint-map", "map.json", "--write-joint-map", "used.json"])
        self.assertNear(distance, 3, 1e-5)
        self.assertEqual(self.read_json("used.json"), pairs)


class PointCaches(ExportTest):
    POSITIONS = [(0, 0, 0), (7, 7, 7), (1, 0, 0), (0, 1, 0), (1, 1, 0)]

    def setUp(self):
        """The second position is unused, and a seam splits the third. Pose k moves all up by k."""
        super().setUp()
        faces = "vt 0 0\nvt 1 1\nf 5/1 4/1 3/1\nf 1/1 3/2 4/1\n"
        self.write("m.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in self.POSITIONS) + faces)
        self.write("rig.json", {"schema": 1, "joints": [{"name": "a", "parent": None}], "weights": [[[0, 1]]] * 5})
        self.write("p.json", {"schema": 1, "poses": [{"joints": {"a": {"translation": [0, k, 0]}}} for k in range(3)]})
        self.command = "skin", "m.obj", "--rig", "rig.json", "--poses", "p.json"
        self.posed_positions = [(x, y + k, z) for k in range(3) for x, y, z in self.POSITIONS]

    def npy(self, name):
        data = self.read(name)
        magic, size = struct.unpack_from("<8sH", data)
        header = ast.literal_eval(data[10 : 10 + size].decode())
        self.assertEqual((magic, (10 + size) % 64, data[9 + size]), (b"\x93NUMPY\1\0", 0, ord("\n")))
        self.assertEqual((header["descr"], header["fortran_order"]), ("<f4", False))
        return header["shape"], list(struct.iter_unpack("<3f", data[10 + size :]))

    def test_npy_has_every_position_in_the_sources_order(self):
        for options in [], ["--optimize"]:
            self.meshtool(*self.command, "-o", "x.npy", "--strict", *options)
            self.assertEqual(self.npy("x.npy"), ((3, 5, 3), self.posed_positions))
        self.meshtool("convert", "m.obj", "-o", "rest.npy")
        self.assertEqual(self.npy("rest.npy"), ((1, 5, 3), self.POSITIONS))

    def test_pc2(self):
        data = self.meshtool(*self.command, "--to", "pc2", "-o", "-").stdout
        self.assertEqual(struct.unpack_from("<12siiffi", data), (b"POINTCACHE2\0", 1, 5, 0, 1, 3))
        self.assertEqual(list(struct.iter_unpack("<3f", data[32:])), self.posed_positions)

    def test_the_indexed_order_is_that_of_the_buffers(self):
        self.meshtool(*self.command, "-o", "{pose}.npy", "--vertex-order", "indexed")
        self.assertEqual(self.npy("0002.npy"), ((1, 5, 3), [(0, 2, 0), (1, 2, 0), (1, 2, 0), (0, 3, 0), (1, 3, 0)]))

    def test_a_long_clip_goes_out_in_several_batches(self):
        self.write("hero.glb", character(("Walk", 1)))
        self.meshtool("skin", "hero.glb", "--animation", "Walk", "--fps", 65536, "-o", "x.npy")
        shape, points = self.npy("x.npy")
        self.assertEqual(shape, (65537, 3, 3))
        self.assertNear([x for x, _, _ in points[::3]], [k / 65536 for k in range(65537)])

    def test_buffers_in_the_sources_order(self):
        layout = "--buffer", "position:float32x3", "--buffer", "texcoord:float32x2,normal:float32x3"
        result = self.meshtool("convert", "m.obj", "--vertex-order", "source", *layout, "-o", "x.bin", "--manifest", "x.json")
        self.assertRegex(result.err, r"warning: .*seam.*\[lost-in-output]")
        manifest = self.read_json("x.json")
        self.assertEqual(manifest["vertices"], 5)
        start = manifest["buffers"][0]["byte_offset"]
        self.assertEqual(list(struct.iter_unpack("<3f", self.read("x.bin")[start : start + 60])), self.POSITIONS)


unittest.main()
