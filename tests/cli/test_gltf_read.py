"""Reading glTF's geometry, scenes and materials, against answers worked from the specification."""

import json
import math
import random
import struct
import unittest

from gltf_files import TRIANGLE, Gltf, GltfTest, png, shift, turn
from harness import DATA

ROOT_HALF = math.sqrt(0.5)


class Accessors(GltfTest):
    def test_interleaved_attributes(self):
        gltf = Gltf()
        view = gltf.view(b"skip" + b"".join(struct.pack("<5f", *p, 0.25, p[0]) for p in TRIANGLE), byteStride=20)
        shared = {"bufferView": view, "componentType": 5126, "count": 3}
        positions = gltf.add("accessors", byteOffset=4, type="VEC3", **shared)
        gltf.mesh(positions, TEXCOORD_0=gltf.add("accessors", byteOffset=16, type="VEC2", **shared))
        self.assertEqual(self.corners(gltf), TRIANGLE)
        self.assertEqual(self.corners(gltf, attribute="texcoord", width=2), [(0.25, 0), (0.25, 1), (0.25, 0)])

    def test_quantised_numbers(self):
        for code, stored, normalised in [
            ("b", (-128, -127, 127), (-1, -1, 1)),
            ("B", (0, 51, 255), (0, 0.2, 1)),
            ("h", (-32768, -16384, 32767), (-1, -16384 / 32767, 1)),
            ("H", (0, 13107, 65535), (0, 0.2, 1)),
        ]:
            with self.subTest(code):
                gltf = Gltf(extensionsRequired=["KHR_mesh_quantization"])
                gltf.mesh(gltf.accessor([stored] * 3, code, normalized=True))
                gltf.mesh(gltf.accessor([stored] * 3, code))
                self.assertNear(self.corners(gltf), [normalised] * 3 + [stored] * 3)

    def test_sparse_elements_replace_stored_ones_or_zeros(self):
        gltf = Gltf()
        sparse = {
            "count": 2,
            "indices": {"bufferView": gltf.view(struct.pack("<2H", 0, 2)), "componentType": 5123},
            "values": {"bufferView": gltf.view(struct.pack("<7f", 9, 1, 2, 3, 4, 5, 6)), "byteOffset": 4},
        }
        gltf.mesh(gltf.accessor(TRIANGLE, sparse=sparse))
        gltf.mesh(gltf.add("accessors", componentType=5126, count=3, type="VEC3", sparse=sparse))
        self.assertEqual(self.corners(gltf), [(1, 2, 3), (1, 0, 0), (4, 5, 6), (1, 2, 3), (0, 0, 0), (4, 5, 6)])

    def test_a_buffer_that_starts_like_gzip_is_read_as_it_is(self):
        (x,) = struct.unpack("<f", b"\x1f\x8b\x08\x3f")
        gltf = Gltf()
        gltf.mesh([(x, 0, 0), *TRIANGLE[1:]])
        gltf["buffers"][0]["uri"] = self.write("a.bin", gltf.data).name
        self.assertEqual(self.corners(self.write("a.gltf", gltf))[0], (x, 0, 0))

    def test_attributes_that_only_some_primitives_have(self):
        gltf = Gltf()
        gltf.mesh()
        gltf.mesh(COLOR_0=[(1, 0.5, 0)] * 3, TEXCOORD_1=[(2, 3)] * 3)
        gltf.mesh()
        white, orange = [(1, 1, 1, 1)] * 3, [(1, 0.5, 0, 1)] * 3
        self.assertEqual(self.corners(gltf, attribute="color", width=4), white + orange + white)
        self.assertEqual(self.corners(gltf, attribute="texcoord1", width=2)[::3], [(0, 0), (2, 3), (0, 0)])

    def test_an_attribute_that_is_not_finite_becomes_zero(self):
        gltf = Gltf()
        gltf.mesh(TEXCOORD_0=[(math.nan, 1)] * 3)
        self.assertEqual(self.corners(gltf, attribute="texcoord", width=2), [(0, 1)] * 3)
        self.assertIn("[non-finite-attribute]", self.result.err)


class Primitives(GltfTest):
    def test_every_mode(self):
        for mode, expected in enumerate(
            [
                [0, 1, 2, 3, 4, 5],
                [0, 1, 2, 3, 4, 5],
                [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0],
                [0, 1, 1, 2, 2, 3, 3, 4, 4, 5],
                [0, 1, 2, 3, 4, 5],
                [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4],
                [1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0],
            ]
        ):
            with self.subTest(mode):
                gltf = Gltf()
                primitive = gltf.primitive([(5 - i, i * i, 0) for i in range(6)])
                indices = gltf.accessor([5, 4, 3, 2, 1, 0], "BHI"[mode % 3])
                gltf.add("meshes", primitives=[{**primitive, "mode": mode, "indices": indices}])
                self.assertEqual([x for x, _, _ in self.corners(gltf)], expected)
                kind = self.read_json("out.json")["submeshes"][0]["primitive"]
                self.assertEqual(kind, "points" if mode == 0 else "lines" if mode < 4 else "triangles")

    def test_a_pool_of_vertices_is_not_repeated(self):
        gltf = Gltf()
        pool = gltf.primitive([(i, i * i, 0) for i in range(7)])
        faces = [{**pool, "indices": gltf.accessor(face, "B")} for face in ([0, 1, 2], [2, 1, 3], [4, 5, 6])]
        gltf["meshes"] = [{"primitives": faces[:2]}, {"primitives": faces[2:]}]
        self.assertEqual([x for x, _, _ in self.corners(gltf)], [0, 1, 2, 2, 1, 3, 4, 5, 6])
        self.assertEqual(self.info("in.glb")["source"]["positions"], 7)


class Scenes(GltfTest):
    def test_extras_may_be_any_json(self):
        gltf = Gltf(extras={"id": 2**64 - 1, "padded": "a\0\0"})
        gltf.mesh()
        self.assertEqual(self.corners(gltf, "--strict"), TRIANGLE)

    def test_a_static_scene_has_its_transforms_applied_and_no_rig(self):
        gltf = Gltf(scene=1, scenes=[{"nodes": [3]}, {"nodes": [0]}])
        gltf.mesh()
        gltf["meshes"][0]["name"] = "tri"
        gltf.add("nodes", children=[1, 2], translation=[10, 0, 0], rotation=turn(90), scale=[2, 3, 1])
        gltf.add("nodes", mesh=0, matrix=shift(1, 0, 0))
        gltf.add("nodes", mesh=0)
        gltf.add("nodes", mesh=0, name="hidden")
        self.assertNear(self.corners(gltf), [(10, 2, 0), (10, 4, 0), (7, 2, 0), (10, 0, 0), (10, 2, 0), (7, 0, 0)])
        self.assertIn("meshes outside the default scene", self.result.err)
        info = self.info("in.glb")
        self.assertEqual([item["name"] for item in info["objects"]], ["tri", "tri#2"])
        self.assertEqual(info["joints"], [])

    def test_a_mirrored_node_keeps_its_front_faces(self):
        for animated in False, True:
            gltf = Gltf()
            mesh = gltf.mesh(NORMAL=[(0, 0, 1)] * 3, TANGENT=[(1, 0, 0, 1)] * 3)
            gltf.add("nodes", mesh=mesh, scale=[-1, 1, 1], children=[1])
            gltf.add("nodes", mesh=mesh, scale=[1, 1, -1])
            if animated:
                gltf.animate(0, "translation", [0], [(0, 0, 0)])
            once, twice = [(0, 0, 0), (0, 1, 0), (-1, 0, 0)], [(0, 0, 0), (-1, 0, 0), (0, 1, 0)]
            self.assertNear(self.corners(gltf), once + twice)
            self.assertNear(self.corners(gltf, attribute="normal")[::3], [(0, 0, 1), (0, 0, -1)])
            self.assertNear(self.corners(gltf, attribute="tangent", width=4)[::3], [(-1, 0, 0, -1), (-1, 0, 0, 1)])

    def test_normals_under_uneven_scale(self):
        """The plane x + y = 1, stretched twice along x, is x + 2y = 2."""
        gltf = Gltf()
        slope = gltf.mesh([(1, 0, 0), (0, 1, 0), (1, 0, 1)], NORMAL=[(ROOT_HALF, ROOT_HALF, 0)] * 3)
        gltf.add("nodes", mesh=slope, scale=[2, 1, 1])
        self.assertNear(self.corners(gltf, attribute="normal")[0], (1 / math.sqrt(5), 2 / math.sqrt(5), 0))
        gltf.animate(0, "scale", [0, 1], [(2, 1, 1), (1, 3, 1)])
        self.assertNear(self.posed(gltf, 1, attribute="normal")[0], (3 / math.sqrt(10), 1 / math.sqrt(10), 0))

    def test_map_coordinates_survive(self):
        gltf = Gltf()
        gltf.add("nodes", mesh=gltf.mesh(), translation=[6378137.125, 0, 0])
        self.assertEqual(self.info(self.save(gltf))["bounds"]["max"], [6378138.125, 1, 0])

    def test_a_very_deep_tree(self):
        gltf = Gltf(nodes=[{"children": [i + 1], "translation": [1, 0, 0]} for i in range(20000)])
        gltf.add("nodes", mesh=gltf.mesh())
        self.assertEqual(self.corners(gltf)[0], (20000, 0, 0))

    def test_random_chains_match_the_definition_with_and_without_a_rig(self):
        chance = random.Random(5)
        gltf = Gltf()
        gltf.mesh([(1, 2, 3)] * 3)
        expected = []
        for _ in range(20):
            x, y, z = 1, 2, 3
            for depth in range(3):
                move = [chance.uniform(-1, 1) for _ in range(3)]
                scale = [chance.choice([-1, 1]) * chance.uniform(0.5, 2) for _ in range(3)]
                angle = chance.uniform(-3, 3)
                below = {"children": [len(gltf["nodes"]) - 1]} if depth else {"mesh": 0}
                gltf.add("nodes", translation=move, rotation=turn(math.degrees(angle)), scale=scale, **below)
                x, y, z = x * scale[0], y * scale[1], z * scale[2]
                x, y = x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)
                x, y, z = x + move[0], y + move[1], z + move[2]
            expected += [(x, y, z)] * 3
        self.assertNear(self.corners(gltf), expected, 1e-5)
        gltf.animate(gltf.add("nodes"), "scale", [0], [(1, 1, 1)])
        self.assertNear(self.posed(gltf, 0), expected, 1e-4)


class Files(GltfTest):
    def test_text_and_binary_agree(self):
        self.assertEqual(self.corners(DATA / "gltf/features.gltf"), self.corners(DATA / "gltf/features.glb"))

    def test_percent_encoded_files_are_found_and_listed(self):
        gltf = Gltf(images=[{"uri": "sub/%C3%A9.png"}], textures=[{"source": 0}])
        gltf.add("materials", emissiveTexture={"index": 0})
        gltf.mesh()
        gltf["buffers"][0]["uri"] = "100% a%20b.bin"
        self.write("m/100% a b.bin", gltf.data)
        self.write("m/sub/é.png", png((0, 0, 0, 0)))
        self.write("m/a.gltf", "\ufeff" + json.dumps(gltf))
        self.assertEqual(self.corners("m/a.gltf", "--depfile", "a.d"), TRIANGLE)
        self.assertIn(b"b.bin", self.read("a.d"))
        texture = self.info("m/a.gltf")["materials"][0]["textures"]["map_Ke"]
        self.assertEqual((texture["path"], texture["found"]), ("sub/é.png", True))

    def test_flattening_names_the_extensions_that_it_leaves(self):
        gltf = Gltf(extensionsUsed=["EXT_unheard_of", "KHR_lights_punctual"])
        gltf.mesh()
        self.corners(gltf)
        self.assertIn("not read: EXT_unheard_of [", self.result.err)

    def test_all_that_is_not_read_is_named_in_one_warning(self):
        gltf = Gltf(textures=[{}])
        coat = {"KHR_materials_clearcoat": {"clearcoatTexture": {"index": 0}}}
        gltf.add("materials", normalTexture={"index": 0}, extensions=coat)
        gltf.mesh(HEAT=[1, 2, 3])
        gltf["meshes"][0]["primitives"][0]["targets"] = [{"COLOR_0": 0}]
        gltf["meshes"][0]["primitives"].append({"attributes": {}})
        self.corners(gltf)
        self.assertIn(
            "not read: textures with no image, attribute HEAT, "
            "morphs of colours or other attributes, primitives with no positions",
            self.result.err,
        )


class Materials(GltfTest):
    def test_factors_become_classic_and_pbr_keys(self):
        gltf = Gltf()
        pbr = {"baseColorFactor": [1, 0.5, 0, 0.25], "metallicFactor": 0.5, "roughnessFactor": 0.75}
        boost = {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}
        gltf.add("materials", name="a", pbrMetallicRoughness=pbr, emissiveFactor=[1, 0.5, 0], extensions=boost)
        gltf.add("materials", name="a", pbrMetallicRoughness=pbr, alphaMode="BLEND")
        legacy = {"diffuseFactor": [0, 1, 0, 1], "specularFactor": [0.5, 0.5, 0.5], "glossinessFactor": 0.9}
        gltf.add("materials", extensions={"KHR_materials_pbrSpecularGlossiness": legacy})
        gltf.mesh()
        materials = self.info(self.save(gltf))["materials"]
        self.assertEqual([material["name"] for material in materials], ["a", "a#1", "material2"])
        opaque, blended, glossy = (material["values"] for material in materials)
        expected = {"Kd": [1, 0.5, 0], "Ks": [0.13, 0.0675, 0.005], "Ns": 62.5, "Pm": 0.5, "Pr": 0.75, "Ke": [4, 2, 0]}
        self.assertEqual(opaque, {**expected, "d": 1, "illum": 2})
        self.assertEqual(blended["d"], 0.25)
        self.assertEqual([glossy[key] for key in ("Kd", "Ks", "Ns", "Pm")], [[0, 1, 0], [0.5] * 3, 810, 0])

    def test_an_embedded_image_is_written_beside_an_obj_with_its_mapping(self):
        gltf = Gltf()
        image = png((1, 2, 3, 4))
        info = gltf.texture(image, sampler=gltf.add("samplers", wrapS=33071, wrapT=33071))
        gltf["images"][0]["name"] = "../wood"
        info["extensions"] = {"KHR_texture_transform": {"offset": [0.5, 0.125], "scale": [2, 0.5]}}
        gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": info})
        gltf.add("meshes", primitives=[{**gltf.primitive(TEXCOORD_0=[(0, 0.25)] * 3), "material": 0}])
        source = self.save(gltf)
        self.meshtool("convert", source, "-o", "out/a.obj")
        self.assertEqual(self.read(f"out/{(self.folder / source).stem}-wood.png"), image)
        self.assertIn(b"vt 0 0.75", self.read("out/a.obj"))
        # v = 0.25 maps to 0.25 from the top. From the bottom, 0.75 must map to 0.75.
        options = self.info("out/a.obj")["materials"][0]["textures"]["map_Kd"]["options"]
        self.assertEqual(options, {"o": [0.5, 0.375, 0], "s": [2, 0.5, 1], "clamp": "on"})


if __name__ == "__main__":
    unittest.main()
