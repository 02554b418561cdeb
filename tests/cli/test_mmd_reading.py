"""Reading PMX, PMD, VMD and VPD files, sound and broken."""

import math
import struct
import unittest
from dataclasses import replace

import mmd_files as mmd
from harness import DATA
from mmd_files import Bone, Chain, Material, Model, Vertex, key
from posing import PosingTest

# MMD shows this triangle, which is clockwise there, to a camera in front of the model.
FACING = [Vertex((0, 0, 1)), Vertex((0, 1, 1)), Vertex((1, 0, 1))]
PLAIN = Model(FACING, [Bone("センター"), Bone("頭", (0, 1, 0), 0)])
COLORS = {"Ka": [0.7, 0.8, 0.9], "Kd": [0.1, 0.2, 0.3], "Ks": [0.4, 0.5, 0.6], "Ns": 7, "d": 0.5}


class Models(PosingTest):
    def test_every_encoding_and_index_width_gives_one_obj(self):
        encodings = "utf-8", "utf-16-le"
        files = [mmd.pmx(PLAIN, encoding, width) for encoding in encodings for width in (1, 2, 4)]
        files.append(mmd.pmx(PLAIN, version=2.0))
        for data in files:
            self.write("a.pmx", data)
            self.meshtool("convert", "a.pmx", "--strict", "-o", "a.obj")
            lines = self.read("a.obj").decode().splitlines()
            for line in "v 0 1 1", "vt 0.25 0.875", "vn 0 0 1", "o 人形", "usemtl 肌":
                self.assertIn(line, lines)
            self.assertIn("f 3/3/3 2/2/2 1/1/1", lines)

    def test_one_byte_vertex_indices_are_unsigned(self):
        model = Model([Vertex((i, i % 2, 0)) for i in range(256)], PLAIN.bones)
        self.write("a.pmx", mmd.pmx(model, width=1))
        self.assertEqual(self.info("a.pmx")["bounds"]["max"], [255, 1, 0])

    def test_materials_become_submeshes_with_their_textures(self):
        self.write("Tex/顔.png", b"")
        materials = [Material("肌", 3, 0, opacity=1), Material("肌", 0), Material("", 6, flags=1)]
        model = replace(PLAIN, corners=[0, 1, 2] * 3, materials=materials, textures=["tex\\顔.PNG"])
        self.write("a.pmx", mmd.pmx(model))
        info = self.info("a.pmx")
        submeshes = [(row["material"], row["index_count"]) for row in info["submeshes"]]
        self.assertEqual(submeshes, [("肌", 3), ("material2", 6)])
        self.assertEqual(info["materials"][0]["values"], {**COLORS, "d": 1, "alpha_mode": "MASK"})
        self.assertTrue(info["materials"][0]["textures"]["map_Kd"]["found"])
        self.assertEqual(info["materials"][1]["name"], "肌#1")
        self.assertEqual(info["materials"][2]["values"], {**COLORS, "double_sided": 1})
        head = info["joints"][1]
        self.assertEqual((head["name"], head["parent"]), ("頭", "センター"))

    def test_pmd_materials_and_names(self):
        self.write("顔.bmp", b"")
        materials = [Material("", 3, "光.sph*顔.bmp"), Material("", 0, "光.spa")]
        self.write("a.pmd", mmd.pmd(replace(PLAIN, materials=materials)))
        info = self.info("a.pmd")
        self.assertEqual(info["materials"][0]["values"], {**COLORS, "double_sided": 1})
        self.assertEqual(info["materials"][0]["textures"]["map_Kd"]["path"], "顔.bmp")
        self.assertEqual([joint["name"] for joint in info["joints"]], ["センター", "頭"])
        messages = [row["message"] for row in info["diagnostics"]]
        self.assertEqual(messages, ["not read: 2 sphere maps"])

    def test_encoding_overrides_legacy_text(self):
        self.write("a.pmd", mmd.pmd(PLAIN).replace("頭".encode("cp932"), "头".encode("gbk")))
        self.assertEqual(self.info("a.pmd", "--encoding", "GBK")["joints"][1]["name"], "头")

    def test_encoding_leaves_a_pmxs_sound_text_alone(self):
        bones = [Bone("頭"), Bone("左".encode("gbk").decode("utf-8", "surrogateescape"))]
        self.write("a.pmx", mmd.pmx(Model(FACING, bones), "utf-8"))
        joints = self.info("a.pmx", "--encoding", "GBK")["joints"]
        self.assertEqual([joint["name"] for joint in joints], ["頭", "左"])

    def test_pmx_2_1_draws_lines_and_points(self):
        materials = [Material("dots", 3, flags=0x40), Material("wire", 3, flags=0x80)]
        self.write("a.pmx", mmd.pmx(replace(PLAIN, corners=[0, 1, 2] * 2, materials=materials)))
        info = self.info("a.pmx")
        self.assertEqual((info["triangles"], info["lines"], info["points"]), (0, 3, 3))

    def test_what_is_not_read_is_stepped_over_and_named(self):
        kinds = mmd.EXTRA_UV, mmd.MATERIAL, mmd.FLIP, mmd.IMPULSE
        morphs = [("", kind, [(0,), (0,)]) for kind in kinds] + [("last", mmd.VERTEX, [])]
        bones = [Bone("", flags=0x1 | 0x400 | 0x800 | 0x2000), Bone("last")]
        self.write("a.pmx", mmd.pmx(Model(FACING, bones, morphs), extra_uvs=2))
        info = self.info("a.pmx")
        self.assertEqual([row["name"] for row in info["morphs"]], ["0", "1", "2", "3", "last"])
        self.assertEqual([row["name"] for row in info["joints"]], ["bone0", "last"])
        expected = "2 additional UV sets, 1 additional UV morph, 1 material morph, 1 flip morph"
        self.assertIn(expected, info["diagnostics"][0]["message"])

    def test_faults_that_only_warn(self):
        faults = {
            "broken-reference": replace(PLAIN, materials=[Material("a", 3, 5)]),
            "missing-material": replace(PLAIN, materials=[]),
            "non-finite-attribute": Model([Vertex((0, 0, 0), uv=(math.nan, 0))] * 3, PLAIN.bones),
            "non-utf8-name": Model(FACING, [Bone("\udcff")]),
        }
        for code, model in faults.items():
            self.write("a.pmx", mmd.pmx(model, "utf-8"))
            info = self.info("a.pmx")
            self.assertEqual([row["code"] for row in info["diagnostics"]], [code])
            self.assertEqual(info["triangles"], 1)

    def test_other_formats_warn_of_what_they_cannot_hold(self):
        leg = DATA / "mmd" / "leg.pmx"
        weights = "--buffer position:float32x3,joints:uint8x4,weights:float32x4"
        outputs = ["a.glb", "a.obj", "a.obj --write-rig a.json", "{submesh}.ply", "a.stl"]
        outputs += [f"a.{kind} {layout}" for kind in ("bin", "meshbin") for layout in ("", weights)]
        for output in outputs:
            result = self.meshtool("convert", leg, "-o", *output.split())
            self.assertIn("SDEF, QDEF, IK, append, bone morphs and group morphs", result.err)
        for command in "info", "check", "skin -o a.obj", "skin -o a.meshbin", "render -o a.png":
            self.assertNotIn("SDEF", self.meshtool(*command.split(), leg).err)
        self.write("a.pmx", mmd.pmx(PLAIN))
        self.meshtool("convert", "a.pmx", "--strict", "-o", "a.obj", "--write-rig", "a.json")

    def test_the_saved_files_pose_alike(self):
        folder = DATA / "mmd"
        for model in "leg.pmx", "leg.pmd":
            danced = self.skin(folder / model, "--animation", folder / "lift.vmd")[-1:]
            posed = self.skin(folder / model, "--poses", folder / "lift.vpd")
            self.assertNear(posed, danced, 1e-5)
            self.assertNear(posed[0][2], (0, 4, 0), 1e-3)


class BrokenFiles(PosingTest):
    def refuse(self, name, cases, *arguments):
        for words, data in cases.items():
            with self.subTest(words):
                self.write(name, data)
                self.assertRefused(words, *arguments, name)

    def test_pmx(self):
        def changed(**changes):
            return mmd.pmx(replace(PLAIN, **changes))

        sound = mmd.pmx(PLAIN)
        vertex_count = sound.index(struct.pack("<I", 3) + FACING[0].surface())
        tower = [Bone(f"b{i}", parent=i - 1) for i in range(120)]
        tower.append(Bone("goal", chain=Chain(119, [(i, None) for i in range(119)], 10**9)))
        cases = {
            "not a PMX file": mmd.pmd(PLAIN),
            "not PMX 2.0 or 2.1": mmd.pmx(PLAIN, version=3),
            "an encoding of 0 or 1": sound[:9] + b"\2" + sound[10:],
            "an index has 3 bytes": mmd.pmx(PLAIN, width=3),
            "4294967295 vertices cannot fit": sound[:vertex_count] + b"\xff" * 99,
            "physics joint 0: the file ends too soon": sound[:-1],
            "vertex 0: there is no skinning type 5": changed(vertices=[Vertex((0, 0, 0), kind=5)]),
            "vertex 3: a number is NaN": changed(vertices=[*FACING, Vertex((math.inf, 0, 0))]),
            "vertex 3: bone 2 is out of": changed(vertices=[*FACING, Vertex((0, 0, 0), (2,))]),
            "face 1: vertex 3 is out of range": changed(corners=[0, 1, 2, 0, 1, 3]),
            "4 indices are not whole triangles": changed(corners=[0, 1, 2, 0]),
            "material 0: it takes 6 face indices": changed(materials=[Material("a", 6)]),
            "bone 0: bone 1 is out of range": changed(bones=[Bone("a", parent=1)]),
            "bone 0: bone 9 is out of": changed(bones=[Bone("a", chain=Chain(0, [(9, None)]))]),
            "too far": changed(bones=[Bone("a", (3e38, 0, 0)), Bone("b", (-3e38, 0, 0), 0)]),
            "steps for each pose": changed(bones=tower),
            "morph 0: there is no morph type 11": changed(morphs=[("a", 11, [])]),
            "morph 0: morph 1 is out of range": changed(morphs=[("a", mmd.GROUP, [(1, 1)])]),
            "morph 0: vertex 7 is out of range": changed(morphs=[("a", mmd.UV, [(7, (0, 0))])]),
        }
        self.refuse("a.pmx", cases)

    def test_pmd(self):
        sound = mmd.pmd(PLAIN)
        stray_morph = replace(PLAIN, morphs=[("a", mmd.VERTEX, [(-1, (0, 0, 0))])])
        cases = {
            "not PMD 1.0": sound[:3] + bytes(4) + sound[7:],
            "the header: the file ends too soon": sound[:12],
            "physics joints cannot fit": sound[:-1],
            "bone 0: bone 4 is out of range": mmd.pmd(Model(FACING, [Bone("a", pmd=(4, 9, 50))])),
            "entry 3 of the base morph": mmd.pmd(stray_morph),
        }
        self.refuse("a.pmd", cases)

    def test_vmd(self):
        self.write("a.pmx", mmd.pmx(PLAIN))
        sound = mmd.vmd([key("頭")])
        cases = {
            "not a VMD file": b"",
            "not VMD 1 or 2": sound.replace(b"0002", b"0003"),
            "1 bone keys cannot fit": sound[:100],
            "ends before its IK keys": sound[:-1],
            "bone key 1: a number is NaN": mmd.vmd([key("頭"), key("頭", 1, (math.nan, 0, 0))]),
            "bone key 0: frame 4294967295 is past the limit": mmd.vmd([key("頭", 2**32 - 1)]),
            "morph key 0: frame 4194306 is past the limit": mmd.vmd(morphs=[("あ", 2**22 + 2, 1)]),
        }
        self.refuse("a.vmd", cases, "a.pmx", "--animation")
        self.write("a.obj", "v 0 0 0\np 1\n")
        self.assertRefused("no rig", "a.obj", "--animation", "a.vmd")

    def test_old_and_camera_motions_are_not_broken(self):
        self.write("a.pmx", mmd.pmx(PLAIN))
        header = struct.pack("<30s10x", b"Vocaloid Motion Data file")
        self.write("a.vmd", header + mmd.counted([key("センター", 1, (2, 0, 0))]))
        self.assertNear(self.skin("a.pmx", "--animation", "a.vmd")[1][0], (2, 0, 1))
        self.write("a.vmd", mmd.vmd([key("頭")], cameras=2))
        self.skin("a.pmx", "--animation", "a.vmd")
        self.assertIn("camera, light and shadow keys are not read (2 in all)", self.messages)
        self.write("a.pmx", mmd.pmx(PLAIN, extra_uvs=1))
        self.write("a.vmd", mmd.vmd(cameras=2))
        self.assertEqual(len(self.skin("a.pmx", "--animation", "a.vmd")), 1)
        self.assertIn("for a camera or a light, so the model stays at rest", self.messages)

    def test_vpd(self):
        self.write("a.pmx", mmd.pmx(PLAIN))
        sound = mmd.vpd([("頭", (1, 2, 3), mmd.NO_TURN)])
        cases = {
            "a.vpd:1: error: expected 'Vocaloid Pose Data file'": "{}",
            "a.vpd:4: error: expected a semicolon": sound.replace("osm;", "osm"),
            "a.vpd:6: error: expected an opening brace": sound.replace("{", " "),
            "a.vpd:6: error: expected 'Bone' or 'Morph'": sound.replace("Bone", "Bome"),
            "a.vpd:7: error: expected a finite number": sound.replace("2.000000", "1e99"),
            "a.vpd:7: error: expected a comma": sound.replace(",-3.000000", ""),
            "expected a closing brace": sound.replace("}", ""),
            "as many bones as the file states": sound.replace("1;", "2;"),
            "NUL": sound.encode("utf-16"),
        }
        self.refuse("a.vpd", cases, "a.pmx", "--poses")


if __name__ == "__main__":
    unittest.main()
