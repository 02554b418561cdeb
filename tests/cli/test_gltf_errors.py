"""Broken and explosive glTF files are refused, with the JSON path or the offset."""

import functools
import math
import struct
import unittest

from gltf_files import TRIANGLE, Gltf, GltfTest
from harness import DATA

MISSING = object()

# A place in features.glb, its new value, and what the error says if that is not the place.
PRIMITIVE = "meshes[0].primitives[0]"
FAULTS = [
    ("asset.version", "1.0"),
    ("asset.minVersion", "2.1"),
    ("extensionsRequired", ["EXT_unheard_of"], "needs EXT_unheard_of"),
    ("scene", 1),
    ("nodes", {}),
    ("nodes[1]", None),
    ("nodes[1].name", 5),
    ("nodes[1].mesh", -2),
    ("nodes[1].mesh", 0.5),
    ("nodes[1].translation", [1, 2]),
    ("nodes[1].translation[0]", 1e39),
    ("nodes[1].rotation", [0, 0, 0, 0]),
    ("nodes[2].children", [1], "nodes[2].children[0]: nodes[1] is already a child of nodes[0]"),
    ("nodes[2].weights", [1, 1]),
    ("nodes[3].matrix", [3e38] * 16),
    ("skins[0].joints", [0], f"{PRIMITIVE}.attributes.JOINTS_0: vertex 1 has joint 1"),
    ("skins[0].joints", [0, 1, 3], "skins[0].inverseBindMatrices: has 2 matrices for 3 joints"),
    ("skins[0].joints[1]", 4),
    ("buffers[0].byteLength", 99999),
    ("buffers[0].uri", "data:;base64,A*AA"),
    ("buffers[0].uri", "a%00.bin"),
    ("buffers[0].uri", "nowhere://a.bin"),
    ("bufferViews[1].byteLength", 99999, "bufferViews[1]: ends at byte"),
    ("bufferViews[1].byteStride", 2),
    ("bufferViews[1].buffer", MISSING),
    ("accessors[0].count", 4, "accessors[0]: 4 elements end at byte 15"),
    ("accessors[0].count", 2, "NORMAL: has 2 elements for 3 positions"),
    ("accessors[0].componentType", 5124),
    ("accessors[0].normalized", 2),
    ("accessors[0].type", "VEC2", "NORMAL: needs a VEC3 accessor"),
    ("accessors[1].sparse.count", 4),
    ("accessors[1].sparse.indices.componentType", 5126, "accessors[1].sparse.indices: must be unsigned"),
    ("accessors[1].sparse.indices.bufferView", 0, "accessors[1].sparse.indices: element 0 is 137"),
    ("accessors[1].sparse.values", MISSING),
    ("accessors[6].bufferView", 0, f"{PRIMITIVE}.indices: element 0 is 20617, but there are 3 vertices"),
    ("accessors[8].count", 0, "samplers[0].input: has no keys"),
    (f"{PRIMITIVE}.mode", 7),
    (f"{PRIMITIVE}.attributes", []),
    (f"{PRIMITIVE}.attributes._UNREAD", 99),
    (f"{PRIMITIVE}.material", 1),
    (f"{PRIMITIVE}.attributes.WEIGHTS_0", MISSING),
    (f"{PRIMITIVE}.targets[0].POSITION", 99),
    ("materials[0].alphaMode", "FUZZY"),
    ("materials[0].normalTexture.index", 2),
    ("images[0].uri", "data:image/png"),
    ("images[1].bufferView", MISSING),
    ("animations[0].channels[0].sampler", 2),
    ("animations[0].channels[0].target.path", "colour"),
    ("animations[0].samplers[0].interpolation", "CATMULLROM"),
    ("animations[0].samplers[1].interpolation", "STEP", "samplers[1].output: has 6 values"),
]


class Refusals(GltfTest):
    def refuse(self, source, words, code=3):
        result = self.meshtool("convert", self.save(source), "-o", "out.obj", code=code)
        self.assertIn(words, result.err)
        self.assertNotIn("out.obj", self.files())

    def test_each_fault_is_named_by_its_path(self):
        for path, value, *words in FAULTS:
            with self.subTest(path=path, value=value):
                gltf = Gltf.of_glb((DATA / "gltf/features.glb").read_bytes())
                *steps, last = (int(s) if s.isdigit() else s for s in path.replace("[", ".").replace("]", "").split("."))
                owner = functools.reduce(lambda value, step: value[step], steps, gltf)
                if value is MISSING:
                    del owner[last]
                else:
                    owner[last] = value
                self.refuse(gltf, words[0] if words else f"error: {path}: ")

    def test_broken_containers(self):
        glb = (DATA / "gltf/features.glb").read_bytes()
        for content, words in [
            (b"", "empty"),
            (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
            (b"[]", "not glTF"),
            (b'{"asset":\n}', "in.glb:2: error: invalid JSON"),
            (b'{"meshes": [{\n"name": "]}\\""}],\n"asset": }', "in.glb:3: error: invalid JSON"),
            (b'{"asset": {"version": "2.0"},\n"meshes": [{"name" 1}]}', "in.glb:2: error: invalid JSON"),
            (glb[:10], "ends inside the GLB header"),
            (glb[:-1], "bytes that its header promises"),
            (glb[:4] + struct.pack("<I", 1) + glb[8:], "GLB version 1"),
            (glb[:12] + struct.pack("<I", len(glb)) + glb[16:], "chunk runs past the end"),
            (glb[:16] + b"BIN\0" + glb[20:], "first chunk is not JSON"),
        ]:
            with self.subTest(words):
                self.refuse(self.write("in.glb", content), words)

    def test_a_buffer_must_be_a_file_that_is_there(self):
        gltf = Gltf()
        gltf.mesh()
        (self.folder / "folder.bin").mkdir()
        for name in "absent.bin", "folder.bin":
            gltf["buffers"][0]["uri"] = name
            self.refuse(gltf, f"buffers[0].uri: cannot find the file '{name}'", code=4)

    def test_bad_numbers_in_buffers(self):
        gltf = Gltf()
        gltf.mesh([(0, 0, 0), (math.inf, 0, 0), (0, 1, 0)])
        self.refuse(gltf, "accessors[0]: element 1 is NaN or infinite")
        gltf = Gltf(nodes=[{"mesh": 0, "scale": [3e38, 1, 1], "translation": [3e38, 0, 0]}])
        gltf.mesh()
        self.refuse(gltf, "nodes[0]: moves a vertex beyond the range of a float")
        gltf = Gltf(skins=[{"joints": [0]}], nodes=[{"mesh": 0, "skin": 0}])
        gltf.mesh(JOINTS_0=[(0, 0, 0, 0)] * 3, WEIGHTS_0=[(2, -1, 0, 0)] * 3)
        self.refuse(gltf, "WEIGHTS_0: vertex 0 has a negative weight")
        gltf = Gltf(nodes=[{}])
        gltf.animate(0, "scale", [0, 2, 1], TRIANGLE)
        self.refuse(gltf, "animations[0].samplers[0].input: key 2 is earlier")

    def test_a_cycle(self):
        self.refuse(Gltf(nodes=[{}, {"children": [2]}, {"children": [1, 0]}]), "nodes[2]: is its own ancestor")
        self.refuse(Gltf(nodes=[{}, {"children": [1]}]), "nodes[1]: is its own ancestor")

    def test_primitives_must_agree_on_their_targets(self):
        gltf = Gltf()
        gltf.add("meshes", primitives=[{**gltf.primitive(), "targets": [{}] * count} for count in (1, 2)])
        self.refuse(gltf, "meshes[0].primitives[0].targets: has 1, but another primitive has 2")

    def test_a_small_file_cannot_describe_a_huge_model(self):
        gltf = Gltf()
        gltf.mesh(gltf.add("accessors", componentType=5126, count=3_000_000_000, type="VEC3"))
        self.refuse(gltf, "[too-large]")
        gltf = Gltf(nodes=[{"mesh": 0}] * 100)
        gltf.mesh(gltf.add("accessors", componentType=5126, count=300_000, type="VEC3"))
        self.refuse(gltf, "[too-large]")


if __name__ == "__main__":
    unittest.main()
