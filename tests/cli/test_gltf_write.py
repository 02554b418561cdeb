"""Writing glTF: what the file holds, and that Khronos's validator accepts it."""

import json
import struct
import subprocess
import unittest
from pathlib import Path

from gltf_files import TRIANGLE, Gltf, GltfTest, has_node_module, png, png_pixels
from harness import DATA, SAMPLES

FACE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
MIXED = """v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 5 5 5\nvt 0 0.25\nvn 0 0 2
p 5
o lid\nusemtl red\nf 1/1/1 2/1/1 3/1/1 4/1/1\nl 1 2 5
o box\nf 5 1 2\nusemtl blue\ns 1\nf 2 3 4
o lid\nusemtl red\ns off\nf 4/1/1 3/1/1 1/1/1
"""
TGA = struct.pack("<3B9x2H2B", 0, 0, 2, 1, 1, 24, 0) + bytes([30, 20, 10])
ROBOT = [SAMPLES / "robot.obj", "--rig", SAMPLES / "robot.rig.json", "--poses", SAMPLES / "robot.poses.json"]


class WritingTest(GltfTest):
    def with_material(self, statements):
        self.write("a.mtl", "newmtl m\n" + statements + "\n")
        return self.write("a.obj", "mtllib a.mtl\nusemtl m\n" + FACE)

    def loose_rig(self):
        """Two roots, and a vertex with no weight."""
        joints = [{"name": "a", "parent": None}, {"name": "b", "parent": None, "translation": [1, 0, 0]}]
        self.write("rig.json", {"schema": 1, "joints": joints, "weights": [[[0, 1]], [[1, 1]], []]})
        moves = {"a": {"translation": [0, 0, 1]}, "b": {"translation": [1, 0, 2]}}
        self.write("poses.json", {"schema": 1, "poses": [{}, {"joints": moves}]})
        return [self.write("loose.obj", FACE), "--rig", "rig.json", "--poses", "poses.json"]

    def awkward_keys(self):
        """A jump, a key before time 0, a lone spline key, and rotations that are too long."""
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.mesh())
        gltf.animate(0, "translation", [-1, 0, 1, 1, 2], [(x, 0, 0) for x in (0, 0, 1, 5, 7)])
        gltf.animate(0, "scale", [0], [(9, 9, 9), (2, 2, 2), (9, 9, 9)], "CUBICSPLINE")
        gltf.animate(0, "rotation", [0, 1], [(0, 0, 0, 2), (0, 0, 0, 3)])
        return gltf


class Meshes(WritingTest):
    def test_a_node_per_object_and_a_primitive_per_material(self):
        gltf = self.written(self.write("a.obj", MIXED))
        self.assertEqual([node.get("name") for node in gltf["nodes"]], [None, "lid", "box"])
        (point,), (quad, line), (flat, smooth) = (mesh["primitives"] for mesh in gltf["meshes"])
        self.assertEqual([p.get("mode", 4) for p in (point, quad, line, flat, smooth)], [0, 4, 1, 4, 4])
        self.assertEqual([p.get("material") for p in (point, quad, line, flat, smooth)], [None, 0, 0, 0, 1])
        self.assertEqual(gltf.rows(line["attributes"]["POSITION"]), [(0, 0, 0), (1, 0, 0), (5, 5, 5)])
        self.assertEqual(gltf.rows(line["indices"]), [(0,), (1,), (1,), (2,)])
        self.assertEqual(len(gltf.rows(quad["indices"])), 9)
        self.assertEqual(gltf.rows(quad["attributes"]["NORMAL"]), [(0, 0, 1)] * 4)
        self.assertEqual(gltf.rows(quad["attributes"]["TEXCOORD_0"]), [(0, 0.75)] * 4)
        self.assertEqual(list(flat["attributes"]), ["POSITION"])
        self.assertNear(gltf.rows(smooth["attributes"]["NORMAL"]), [(0, 0, 1)] * 3)

    def test_every_attribute_comes_back(self):
        attributes = {
            "NORMAL": [(0, 0, 1)] * 3,
            "TANGENT": [(1, 0, 0, -1)] * 3,
            "TEXCOORD_0": [(0.5, 0.25)] * 3,
            "TEXCOORD_1": [(2, 3)] * 3,
            "COLOR_0": [(0, 0.5, 1, 0.25)] * 3,
        }
        gltf = Gltf()
        gltf.mesh(**attributes)
        gltf = self.written(gltf)
        accessors = gltf["meshes"][0]["primitives"][0]["attributes"]
        self.assertEqual({name: gltf.rows(i) for name, i in accessors.items()}, {"POSITION": TRIANGLE, **attributes})

    def test_indices_widen_before_the_restart_value_and_far_vertices_keep_their_order(self):
        gltf = Gltf()
        for count in 0xFFFF, 0x10000:
            zeros = gltf.add("accessors", componentType=5126, count=count, type="VEC3")
            gltf.add("meshes", primitives=[{"attributes": {"POSITION": zeros}, "mode": 0}])
        gltf = self.written(gltf)
        kinds = [gltf["accessors"][mesh["primitives"][0]["indices"]]["componentType"] for mesh in gltf["meshes"]]
        self.assertEqual(kinds, [5123, 5125])
        text = "".join(f"v {i} 0 0\n" for i in range(200)) + "l 200 1\no rest\np " + " ".join(map(str, range(2, 200)))
        gltf = self.written(self.write("a.obj", text + "\n"))
        self.assertEqual(gltf.rows(gltf["meshes"][0]["primitives"][0]["indices"]), [(1,), (0,)])

    def test_text_gltf_has_its_files_beside_it_or_inside_on_a_pipe(self):
        self.write("a b.png", png((1, 2, 3, 4)))
        source = self.with_material("map_Kd a b.png")
        self.meshtool("convert", source, "-o", "out/50% #1.gltf")
        gltf = self.read_json("out/50% #1.gltf")
        self.assertEqual((gltf["buffers"][0]["uri"], gltf["images"]), ("50%25%20%231.bin", [{"uri": "../a%20b.png"}]))
        self.assertEqual(self.corners("out/50% #1.gltf"), TRIANGLE)
        piped = self.meshtool("convert", source, "--to", "gltf", "-o", "-").stdout
        self.assertIn("bufferView", json.loads(piped)["images"][0])
        self.assertEqual(self.corners(self.write("alone/a.gltf", piped)), TRIANGLE)

    def test_a_buffer_is_replaced_only_with_its_own_model(self):
        self.meshtool("convert", self.with_material("Kd 1 0 0"), "-o", "x.gltf")
        source, buffer = self.read_json("x.gltf"), self.read("x.bin")
        source["buffers"].append({"uri": "x%2D2.bin", "byteLength": 6})
        self.write("y.gltf", source)
        self.write("x-2.bin", "unused")
        self.assertIn("[renamed]", self.meshtool("convert", "y.gltf", "-o", "x.gltf", "--scale", 2).err)
        self.assertEqual(self.read_json("x.gltf")["buffers"][0]["uri"], "x-3.bin")
        self.assertIn("x.bin", self.meshtool("convert", "y.gltf", "-o", "x.bin", code=2).err)
        before = self.files()
        self.meshtool("convert", "x.gltf", "-o", "x.gltf", "--scale", 0.5)
        self.assertEqual((self.files(), self.read("x.bin"), self.read("x-2.bin")), (before, buffer, b"unused"))
        self.assertEqual(self.corners("x.gltf"), TRIANGLE)
        self.meshtool("convert", "y.gltf", "-o", "z.gltf")
        self.assertEqual(self.meshtool("convert", "z.gltf", "-o", "z.gltf", "--scale", 3).err, "")
        self.assertEqual(self.read_json("z.gltf")["buffers"][0]["uri"], "z.bin")

    def test_poses_give_the_same_files_on_any_number_of_threads(self):
        for threads in 1, 4:
            for name in "{pose}.gltf", "{pose}.glb":
                options = ["--animation", 0, "--fps", 5, "--threads", threads, "-o", f"{threads}/{name}"]
                self.meshtool("skin", DATA / "gltf/features.glb", *options)
        names = [name[2:] for name in self.files() if name.startswith("1/")]
        self.assertEqual(len(names), 6 * 3 + 2)
        self.assertEqual([self.read("1/" + name) for name in names], [self.read("4/" + name) for name in names])


class Materials(WritingTest):
    def material(self, statements):
        self.gltf = self.written(self.with_material(statements))
        return self.gltf["materials"][0]

    def test_classic_keys_become_metallic_roughness(self):
        material = self.material("Kd 1 0.5 2\nNs 250\nd 0.5\nKe 0 0.25 0\nNi 1")
        pbr = {"baseColorFactor": [1, 0.5, 1, 0.5], "metallicFactor": 0, "roughnessFactor": 0.5}
        self.assertEqual(
            material, {"name": "m", "pbrMetallicRoughness": pbr, "alphaMode": "BLEND", "emissiveFactor": [0, 0.25, 0]}
        )

    def test_separate_maps_are_packed_and_other_formats_converted(self):
        self.write("color.tga", TGA)
        self.write("ramp.png", png((60, 60, 60, 255), (200, 200, 200, 255)))
        self.write("one.png", png((7, 8, 9, 255)))
        material = self.material("map_Kd color.tga\nmap_d ramp.png\nmap_Pr ramp.png\nmap_Pm -imfchan r one.png\nmap_Ke color.tga")
        pbr = material["pbrMetallicRoughness"]
        pixels = lambda info: png_pixels(self.gltf.image_of(info))  # noqa: E731
        self.assertEqual(pixels(pbr["baseColorTexture"]), [(10, 20, 30, 60), (10, 20, 30, 200)])
        self.assertEqual(pixels(pbr["metallicRoughnessTexture"]), [(255, 60, 7, 255), (255, 200, 7, 255)])
        self.assertEqual(pixels(material["emissiveTexture"]), [(10, 20, 30, 255)])
        self.assertEqual((pbr["metallicFactor"], pbr["roughnessFactor"]), (1, 1))

    def test_a_bump_map_is_kept_only_if_it_holds_normals(self):
        normals = png((128, 128, 255, 255))
        self.write("bump.png", normals)
        info = self.material("bump -bm 2 bump.png")["normalTexture"]
        self.assertEqual((self.gltf.image_of(info), info["scale"]), (normals, 2))
        self.write("bump.png", png((9, 9, 9, 255)))
        self.write("junk.png", "junk")
        material = self.material("bump bump.png\nmap_Kd gone.png\nmap_Ke junk.png\nmap_Ka bump.png\nmap_Ks bump.png")
        self.assertEqual(list(material), ["name", "pbrMetallicRoughness"])
        self.assertIn(
            "the missing texture gone.png, the undecodable texture junk.png, height maps in map_Bump, map_Ka, map_Ks",
            self.result.err,
        )

    def test_losses_are_named_unless_every_exporter_writes_them(self):
        self.write("a.png", png((1, 2, 3, 4)))
        self.write("b.png", png((5, 6, 7, 8)))
        self.material("Ka 1 1 1\nKs 0.5 0.5 0.5\nTf 1 1 1\nillum 2\nPs 0\naniso 0\nmap_Kd -s 2 2 a.png\nmap_d -s 2 2 b.png")
        self.assertEqual(self.result.err, "")
        self.material("Ps 0.5\naniso 1\nmap_Kd -s 2 2 a.png\nmap_d b.png")
        self.assertIn("not kept in glTF: the -s and -o of map_d, Ps, aniso [", self.result.err)
        self.written(self.write("a.obj", FACE + "vw 0 0 1\n"))
        self.assertIn("vw weights", self.result.err)

    def test_an_image_keeps_its_name_through_a_glb(self):
        self.write("wood.JPEG", b"\xff\xd8\xff\xe0" + bytes(20))
        self.material("map_Kd wood.JPEG")
        self.meshtool("convert", "out.glb", "-o", "back/a.obj")
        self.assertIn("back/out-wood.JPEG", self.files())

    def test_a_texture_that_is_not_a_file_keeps_its_uri(self):
        gltf = Gltf(images=[{"uri": "nowhere:a%20b.png"}], textures=[{"source": 0}])
        gltf.add("materials", emissiveTexture={"index": 0})
        gltf.add("meshes", primitives=[{**gltf.primitive(), "material": 0}])
        self.assertIn("is not fetched", self.meshtool("convert", self.save(gltf), "-o", "a.gltf").err)
        self.assertEqual(self.read_json("a.gltf")["images"], gltf["images"])

    def test_a_gltf_material_comes_back_directly_and_through_obj(self):
        gltf = Gltf()
        sampler = {"wrapS": 33648, "wrapT": 33071, "magFilter": 9728}
        transform = {"offset": [0.5, 0.25], "rotation": 1.5, "scale": [2, 4]}
        color = gltf.texture(png((1, 2, 3, 4)), sampler=gltf.add("samplers", **sampler))
        packed = gltf.texture(png((5, 6, 7, 8)))
        material = {
            "name": "all",
            "pbrMetallicRoughness": {
                "baseColorFactor": [0.1, 0.2, 0.3, 0.4],
                "baseColorTexture": {**color, "extensions": {"KHR_texture_transform": transform}},
                "metallicFactor": 0.6,
                "roughnessFactor": 0.7,
                "metallicRoughnessTexture": packed,
            },
            "normalTexture": {**packed, "scale": 0.5},
            "occlusionTexture": {**packed, "texCoord": 1, "strength": 0.5},
            "emissiveFactor": [1, 0.5, 0],
            "alphaMode": "MASK",
            "alphaCutoff": 0.25,
            "doubleSided": True,
            "extensions": {
                "KHR_materials_emissive_strength": {"emissiveStrength": 3},
                "KHR_materials_ior": {"ior": 1.33},
                "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.1},
                "KHR_materials_unlit": {},
            },
        }
        gltf.update(materials=[material], meshes=[{"primitives": [{**gltf.primitive(), "material": 0}]}])
        self.meshtool("convert", self.save(gltf), "-o", "between.obj")
        for source in "in.glb", "between.obj":
            back = self.written(source)
            self.assertEqual((back["materials"], back["samplers"]), ([material], [sampler]))
            self.assertEqual(back.image_of(color), png((1, 2, 3, 4)))
            material["occlusionTexture"].pop("texCoord", None)  # OBJ has one UV set


class Rigs(WritingTest):
    def test_several_roots_and_unweighted_vertices(self):
        gltf = self.written(*self.loose_rig())
        self.assertEqual(gltf["nodes"][3], {"name": "skeleton", "children": [0, 1]})
        self.assertNear(self.posed(gltf, 1 / 30), [(0, 0, 1), (1, 0, 2), (0, 1, 0)])

    def test_a_written_rig_poses_like_its_source_after_a_mirror(self):
        source, placing = DATA / "gltf/features.glb", ["--axes", "x,z,y", "--scale", 2, "--translate", "1,2,3"]
        self.assertNear(self.posed(self.written(source, *placing), 0.4), self.posed(source, 0.4, *placing), 1e-5)

    def test_morphs_keep_their_names_and_are_sparse_where_that_is_smaller(self):
        gltf = Gltf()
        deltas = [[(0, 0, 0), (0, 0, 2), (0, 0, 0)], [(0, 0, 0)] * 3, [(1, 2, 3)] * 3]
        primitive = {**gltf.primitive(), "targets": [{"POSITION": gltf.accessor(rows)} for rows in deltas]}
        described = {"weights": [0.5, 0, 1], "extras": {"targetNames": ["one", "none", "all"]}}
        gltf.add("meshes", primitives=[primitive], **described)
        gltf = self.written(gltf)
        (mesh,) = gltf["meshes"]
        accessors = [target["POSITION"] for target in mesh["primitives"][0]["targets"]]
        self.assertEqual({key: mesh[key] for key in described}, described)
        self.assertEqual([gltf.rows(accessor) for accessor in accessors], deltas)
        self.assertEqual(["sparse" in gltf["accessors"][accessor] for accessor in accessors], [True, True, False])

    def test_a_morph_of_two_objects_is_animated_on_both(self):
        gltf = Gltf()
        targets = [{"POSITION": gltf.accessor([delta] * 3)} for delta in ((1, 0, 0), (0, 0, 1))]
        primitive = {**gltf.primitive(), "targets": targets}
        gltf.add("meshes", primitives=[primitive, primitive], extras={"targetNames": ["x", "z"]})
        gltf["nodes"] = [{"mesh": 0}, {"mesh": 0, "translation": [0, 5, 0]}]
        self.write("poses.json", {"schema": 1, "poses": [{"morphs": {"x": 1}}, {"morphs": {"z": 3}}]})
        corners = self.posed(self.written(gltf, "--poses", "poses.json"), 1 / 60)
        self.assertNear(corners[::3], [(0.5, 0, 1.5)] * 2 + [(0.5, 5, 1.5)] * 2)

    def test_keys_that_gltf_forbids_are_mended(self):
        gltf = self.written(self.awkward_keys())
        self.assertIn("keys before time 0", self.result.err)
        # The reader moves the clip to start at 0.
        self.assertNear([self.posed(gltf, time)[1] for time in (1.5, 2.5)], [(2.5, 0, 0), (8, 0, 0)], 1e-5)


@unittest.skipUnless(
    has_node_module("gltf-validator"),
    "gltf-validator is not installed: npm install --no-package-lock --prefix tests",
)
class Validator(WritingTest):
    def test_no_errors(self):
        self.write("color.tga", TGA)
        sources = [[path] for path in sorted(SAMPLES.glob("*.obj")) + sorted(SAMPLES.glob("*.glb"))] + [
            ROBOT,
            [DATA / "gltf/features.glb"],
            [self.write("mixed.obj", MIXED)],
            [self.write("wild.obj", b"o \xff\nv 0 0 0 2 -1 0\nvt nan 0\nvn 0 0 0\nf 1/1/1 1/1/1 1/1/1\n")],
            [self.with_material("map_Kd -clamp on -s 2 2 color.tga\nKe 5 0 0\nPr 7")],
            self.loose_rig(),
            [self.save(self.awkward_keys())],
            [self.write("empty.gltf", Gltf(animations=[{"channels": [], "samplers": []}]).as_text())],
        ]
        outputs = [f"out/{i}.{kind}" for i in range(len(sources)) for kind in ("glb", "gltf")]
        for i, output in enumerate(outputs):
            self.meshtool("convert", *sources[i // 2], "-o", output)
        script = Path(__file__).with_name("validate_gltf.cjs")
        result = subprocess.run(["node", script, *outputs], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.stdout.splitlines(), [f"{output}: valid" for output in outputs], result.stderr)


if __name__ == "__main__":
    unittest.main(verbosity=2)
