"""Compression, GPU instances, VRM and further attributes."""

import json
import random
import unittest

from gltf_files import TRIANGLE, Gltf, GltfTest, turn
from harness import DATA

# TRIANGLE, from each library's own encoder. meshoptimizer's has each number n as 2n times 2 ** -1.
DRACO = bytes.fromhex(
    "445241434f020201010000000301000100000107ff011101ff0000010009030000020101010003035515ad2a0304708131100000"
    "0000ff0000000000000000000000000000000000803f08"
)
MESHOPT_VERTICES = bytes.fromhex(
    "a0013c0000000403000000010c00000004000000000000000000000000000000000000000000000000000000000000ff000000ff000000ff"
)
MESHOPT_INDICES = bytes.fromhex("e1f0007687566778a9866589689801690000")


def rotations(corners):
    return [corners[i:] + corners[:i] for i in range(3)]


def draco_triangle(data=DRACO, attribute=0):
    name = "KHR_draco_mesh_compression"
    gltf = Gltf(extensionsUsed=[name], extensionsRequired=[name])
    primitive = gltf.primitive(gltf.add("accessors", componentType=5126, count=3, type="VEC3"))
    extension = {"bufferView": gltf.view(data), "attributes": {"POSITION": attribute}}
    gltf.add("meshes", primitives=[{**primitive, "extensions": {name: extension}}])
    return gltf


def meshopt_triangle(vertices=MESHOPT_VERTICES, **changes):
    name = "EXT_meshopt_compression"
    gltf = Gltf(extensionsUsed=[name], extensionsRequired=[name])

    def accessor(data, component, kind, **how):
        view = gltf.view(data)
        extension = {**gltf["bufferViews"][view], "count": 3, **how}
        gltf["bufferViews"][view] = {"buffer": 1, "byteLength": 36, "extensions": {name: extension}}
        return gltf.add("accessors", bufferView=view, componentType=component, count=3, type=kind)

    how = {"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteStride": 12, **changes}
    primitive = gltf.primitive(accessor(vertices, 5126, "VEC3", **how))
    primitive["indices"] = accessor(MESHOPT_INDICES, 5123, "SCALAR", mode="TRIANGLES", byteStride=2)
    gltf.add("meshes", primitives=[primitive])
    gltf.add("buffers", byteLength=36, extensions={name: {"fallback": True}})
    return gltf


class Compression(GltfTest):
    def test_draco(self):
        self.assertIn(self.corners(draco_triangle(), "--strict"), rotations(TRIANGLE))
        self.assertIn("no such attribute", self.meshtool("info", self.save(draco_triangle(attribute=1)), code=3).err)
        self.assertIn("damaged", self.meshtool("info", self.save(draco_triangle(DRACO[:30])), code=3).err)

    def test_damaged_draco_is_read_or_refused(self):
        generator = random.Random(1)
        names = []
        for number in range(60):
            data = bytearray(DRACO)
            data[generator.randrange(5, len(data))] = generator.randrange(256)
            names.append(self.write(f"{number}.glb", draco_triangle(bytes(data)).as_glb()))
        self.assertEqual(len(self.meshtool("info", "--json", *names, code=3).out.splitlines()), 60)

    def test_meshopt(self):
        self.assertIn(self.corners(meshopt_triangle(), "--strict"), rotations(TRIANGLE))

    def test_meshopt_refuses_what_its_library_would_assert(self):
        for changes in [
            {"vertices": MESHOPT_VERTICES[:-9]},
            {"byteStride": 0},
            {"byteStride": 6},
            {"byteStride": 260},
            {"filter": "QUATERNION"},
            {"filter": "BLUR"},
            {"mode": "TRIANGLES"},
            {"count": 4_000_000_000},
        ]:
            with self.subTest(changes):
                result = self.meshtool("info", self.save(meshopt_triangle(**changes)), code=3)
                self.assertIn("EXT_meshopt_compression", result.err)


class Instances(GltfTest):
    def test_each_is_placed_within_its_node(self):
        gltf = Gltf()
        attributes = {
            "TRANSLATION": gltf.accessor([(0, 0, 0), (0, 0, 3)]),
            "ROTATION": gltf.accessor([turn(0), turn(90)]),
            "SCALE": gltf.accessor([(1, 1, 1), (2, 2, 2)]),
        }
        extensions = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
        gltf.add("nodes", mesh=gltf.mesh(), translation=[10, 0, 0], extensions=extensions)
        self.assertNear(self.corners(gltf), [(10, 0, 0), (11, 0, 0), (10, 1, 0), (10, 0, 3), (10, 2, 3), (8, 0, 3)])


class Vrm(GltfTest):
    def test_bones_and_morphs_take_their_names(self):
        old = {
            "humanoid": {"humanBones": [{"bone": "hips", "node": 0}]},
            "blendShapeMaster": {"blendShapeGroups": [{"name": "happy", "binds": [{"mesh": 0, "index": 1}]}]},
        }
        new = {
            "humanoid": {"humanBones": {"hips": {"node": 0}}},
            "expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": 1, "index": 1}]}}},
        }
        for extensions in {"VRM": old}, {"VRMC_vrm": new}:
            gltf = Gltf(nodes=[{}, {"name": "face", "mesh": 0}], extensions=extensions, extensionsUsed=[*extensions])
            gltf.add("meshes", primitives=[{**gltf.primitive(), "targets": [{"POSITION": 0}] * 2}])
            facts = self.info(self.write("in.vrm", gltf.as_glb()), "--strict")
            self.assertEqual([joint["name"] for joint in facts["joints"]], ["hips", "face"])
            self.assertIn('"happy"', json.dumps(facts["morphs"][1]))

    def test_retargeting_goes_by_the_bone_map(self):
        """Each limb has a twin that is named and shaped like one, but that the map leaves out."""
        nodes, bones = [], {}

        def add(name, parent, offset, role=None):
            nodes.append({"name": name, "translation": offset})
            if parent is not None:
                nodes[parent].setdefault("children", []).append(len(nodes) - 1)
            if role:
                bones[role] = {"node": len(nodes) - 1}
            return len(nodes) - 1

        hips = add("a", None, [0, 9, 0], "hips")
        spine = add("b", hips, [0, 2, 0], "spine")
        add("c", spine, [0, 4, 0], "head")
        expected = {}
        for side, x in ("Left", 1), ("Right", -1):
            arm = spine, [x, 3, 0], [3 * x, 0, 0], {"Arm": "UpperArm", "ForeArm": "LowerArm", "Hand": "Hand"}
            leg = hips, [x, 0, 0], [0, -4, 0], {"UpLeg": "UpperLeg", "Leg": "LowerLeg", "Foot": "Foot"}
            for top, offset, step, roles in arm, leg:
                real = twin = top
                for name, role in roles.items():
                    twin = add(side + name, twin, offset)
                    real = add(f"n{len(nodes)}", real, offset, side.lower() + role)
                    expected[side + name], offset = nodes[real]["name"], step
        old = {"VRM": {"humanoid": {"humanBones": [{"bone": role, **bone} for role, bone in bones.items()]}}}
        new = {"VRMC_vrm": {"humanoid": {"humanBones": bones}}}
        clip = "--animation", DATA / "seeds/figure.bvh", "--retarget", "--write-joint-map", "map.json"
        for extensions in old, new:
            gltf = Gltf(nodes=[*nodes, {"mesh": 0}], extensions=extensions, extensionsUsed=[*extensions])
            gltf.add("meshes", primitives=[gltf.primitive()])
            self.write("in.vrm", gltf.as_glb())
            for command in ["skin", "--joints"], ["convert", "-o", "out.glb"]:
                self.meshtool(*command, "in.vrm", *clip)
                pairs = self.read_json("map.json")["joints"]
                for name in "LeftArm", "LeftForeArm", "RightArm", "RightForeArm", "LeftUpLeg", "RightLeg":
                    self.assertEqual(pairs[name], expected[name])


class Attributes(GltfTest):
    def test_further_sets_survive_flattening(self):
        gltf = Gltf()
        gltf.mesh(TEXCOORD_0=[(0, 0)] * 3, TEXCOORD_1=[(0, 0)] * 3, TEXCOORD_2=[(0.25, 0.5)] * 3, _HEAT=[7, 8, 9])
        for options in [], ["--flatten"]:
            written = self.written(gltf, *options)
            attributes = written["meshes"][0]["primitives"][0]["attributes"]
            self.assertEqual(written.rows(attributes["TEXCOORD_2"]), [(0.25, 0.5)] * 3)
            self.assertEqual(written.rows(attributes["_HEAT"]), [(7,), (8,), (9,)])


if __name__ == "__main__":
    unittest.main()
