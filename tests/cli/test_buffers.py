"""Buffers, decoded with nothing but their manifest or the specification in docs/meshbin.md."""

import ctypes.util
import os
import shutil
import struct
import subprocess
import unittest

from gltf_files import Gltf, shift
from harness import DATA, ROOT, SAMPLES, CliTest

CUBE = SAMPLES / "cube.obj"
ROBOT = [SAMPLES / "robot.obj", "--rig", SAMPLES / "robot.rig.json"]
POSES = ["--poses", SAMPLES / "robot.poses.json"]
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]


def snorm_10_10_10_2(data, at):
    (word,) = struct.unpack_from("<I", data, at)
    fields = [(word >> shift & (1 << bits) - 1, bits) for shift, bits in zip((0, 10, 20, 30), (10, 10, 10, 2))]
    return [(code - (code >> bits - 1 << bits)) / (2 ** (bits - 1) - 1) for code, bits in fields]


def decode(data, at, name):
    if name == "snorm10-10-10-2":
        return snorm_10_10_10_2(data, at)
    scalar, count = name.split("x")
    return struct.unpack_from("<" + count + {"float32": "f", "float16": "e", "unorm8": "B"}[scalar], data, at)


def rounded(codes, values):
    return struct.unpack(codes, struct.pack(codes, *values))


class Blob:
    def __init__(self, data, manifest):
        self.data, self.manifest = data, manifest

    def attribute(self, name, pose=None):
        for i, buffer in enumerate(self.manifest["buffers"]):
            start = buffer["byte_offset"] if pose is None else self.manifest["poses"][pose]["buffer_offsets"][i]
            for attribute in buffer["attributes"]:
                if attribute["name"] == name:
                    places = range(start + attribute["offset"], start + buffer["byte_length"], buffer["stride"])
                    return [decode(self.data, at, attribute["format"]) for at in places]
        raise KeyError(name)

    def corners(self):
        indices = self.manifest["indices"]
        code = {"uint16": "H", "uint32": "I"}[indices["format"]]
        values = struct.unpack_from(f"<{indices['count']}{code}", self.data, indices["byte_offset"])
        return [
            values[submesh["first_index"] + i] + submesh["base_vertex"]
            for submesh in self.manifest["submeshes"]
            for i in range(submesh["index_count"])
        ]


def meshbin_tables(data):
    """The header's fields, and each section's records as bytes."""
    header = struct.unpack_from("<8sIIQQIIQQQ", data)
    tables = {}
    for i in range(header[5]):
        kind, _, size, _, offset, count = struct.unpack_from("<IIIIQQ", data, header[4] + 32 * i)
        tables[kind] = [data[offset + size * k : offset + size * (k + 1)] for k in range(count)]
    return header, tables


def manifest_of_meshbin(data):
    (_, _, _, _, _, _, index_size, index_offset, index_count, vertices), tables = meshbin_tables(data)
    names = {1: "position", 2: "normal", 3: "tangent", 5: "texcoord"}
    formats = {34: "float16x2", 39: "float32x3", 50: "snorm10-10-10-2"}
    buffers = [
        {"byte_offset": offset, "byte_length": size, "stride": stride, "attributes": []}
        for offset, size, _, stride in (struct.unpack_from("<QQQI", record) for record in tables[1])
    ]
    for record in tables[2]:
        name, format, buffer, offset, _, _, error = struct.unpack("<6Id", record)
        row = {"name": names[name], "format": formats[format], "offset": offset, "max_error": error}
        buffers[buffer]["attributes"].append(row)
    keys = "first_index", "index_count", "base_vertex"
    return {
        "vertices": vertices,
        "buffers": buffers,
        "indices": {"format": f"uint{8 * index_size}", "byte_offset": index_offset, "count": index_count},
        "submeshes": [dict(zip(keys, struct.unpack_from("<QQI", record))) for record in tables[3]],
    }


class BufferTest(CliTest):
    def blob(self, *arguments, output="out.bin"):
        self.meshtool(*arguments, "-o", output, "--manifest", "out.json")
        return Blob(self.read(output), self.read_json("out.json"))

    def compile(self, compiler, *arguments):
        command = [compiler, *STRICT, "-I", ROOT / "include", *arguments]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_lines_and_points_get_the_normals_of_their_polygons(self):
        self.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        for primitive in "lines", "points":
            self.meshtool("convert", "flat.obj", "--primitive", primitive, "--buffer", "normal", "-o", "a.bin")
            self.assertEqual(struct.unpack_from("<9f", self.read("a.bin")), (0, 0, 1) * 3)

    def test_a_bitangent_gives_a_read_tangent_its_handedness(self):
        self.write("mirrored.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1 0\nvt 0 0\nvt 1 1\nf 1/1 2/2 3/3\n")
        layout = "position,normal,tangent:float32x3,bitangent"
        self.meshtool("convert", "mirrored.obj", "-o", "a.meshbin", "--buffer", layout)
        self.meshtool("convert", "a.meshbin", "-o", "a.bin", "--buffer", "tangent:float32x4")
        self.assertNear(struct.unpack_from("<4f", self.read("a.bin")), (-1, 0, 0, -1))

    def test_a_packed_and_split_meshbin_decodes_by_its_specification(self):
        # A ribbon that is too long for 16-bit indices, facing (0, -0.6, 0.8), with u along x.
        steps = 33000
        lines = ["vn 0 -0.6 0.8"]
        for i in range(steps):
            lines += [f"v {i} 0 0\nv {i} 4 3\nvt {i / steps} 0\nvt {i / steps} 1"]
        triangles = [t for a in range(0, 2 * steps - 2, 2) for t in ((a, a + 2, a + 1), (a + 1, a + 2, a + 3))]
        lines += [f"f {a + 1}/{a + 1}/1 {b + 1}/{b + 1}/1 {c + 1}/{c + 1}/1" for a, b, c in triangles]
        self.write("a.obj", "\n".join(lines))
        self.meshtool(
            *"convert a.obj -o a.meshbin --buffer position:float32x3,stride=16"
            " --buffer texcoord:float16x2,normal:snorm10-10-10-2,tangent:snorm10-10-10-2"
            " --index uint16 --split --target metal --header a.h".split()
        )
        data = self.read("a.meshbin")
        self.assertEqual(meshbin_tables(data)[0][:4], (b"MESHBIN\0", 1, 0, len(data)))
        blob = Blob(data, manifest_of_meshbin(data))
        self.assertEqual([(b["stride"], b["byte_offset"] % 16) for b in blob.manifest["buffers"]], [(16, 0), (12, 0)])
        self.assertEqual((blob.manifest["indices"]["format"], len(blob.manifest["submeshes"])), ("uint16", 2))

        positions = blob.attribute("position")
        source = [2 * int(x) + (y == 4) for x, y, _ in positions]
        self.assertEqual([source[v] for v in blob.corners()], [v for triangle in triangles for v in triangle])
        halves = [rounded("ee", rounded("ff", (x / steps, y / 4))) for x, y, _ in positions]
        self.assertEqual(blob.attribute("texcoord"), halves)
        self.assertEqual(set(map(tuple, blob.attribute("normal"))), {(0, -307 / 511, 409 / 511, 0)})
        self.assertEqual(set(map(tuple, blob.attribute("tangent"))), {(1, 0, 0, 1)})
        self.assertNear(blob.manifest["buffers"][1]["attributes"][1]["max_error"], 307 / 511 - 0.6)
        self.assertIn(b"uint32_t tangent;", self.read("a.h"))

    def test_the_default_layout_is_interleaved_floats(self):
        blob = self.blob("convert", CUBE)
        attributes = [("position", "float32x3", 0), ("normal", "float32x3", 12), ("texcoord", "float32x2", 24)]
        rows = [{"name": n, "format": f, "offset": o, "max_error": 0} for n, f, o in attributes]
        submesh = {"material": "blue", "primitive": "triangles", "first_index": 0, "index_count": 36, "base_vertex": 0}
        expected = {
            "schema": 1,
            "vertices": 24,
            "bounds": {"min": [-1, -1, -1], "max": [1, 1, 1]},
            "uv_origin": "bottom-left",
            "buffers": [{"byte_offset": 0, "byte_length": 768, "stride": 32, "attributes": rows}],
            "indices": {"format": "uint16", "byte_offset": 768, "count": 36},
            "submeshes": [submesh],
        }
        self.assertEqual(blob.manifest, expected)
        self.assertEqual(len(blob.data), 768 + 72)
        self.assertEqual(blob.attribute("position")[blob.corners()[0]], (-1, -1, 1))

    def test_a_manifest_is_a_layout_and_a_pipe_gets_the_same_bytes(self):
        layout = ["--buffer", "normal:unorm8x4+bias@4", "--buffer", "position:half4"]
        blob = self.blob("skin", *ROBOT, *POSES, *layout, "--textures", "keep", output="out.meshbin")
        again = ["--layout", "out.json", "--textures", "keep", "--to", "meshbin", "-o", "-", "--threads", 3]
        self.assertEqual(self.meshtool("skin", *ROBOT, *POSES, *again).stdout, blob.data)

    def test_each_pose_has_its_name_and_bounds(self):
        blob = self.blob("skin", *ROBOT, *POSES, "--layout", "planar")
        poses = blob.manifest["poses"]
        self.assertEqual([pose["name"] for pose in poses[:2]], ["wave", "run"])
        self.assertEqual(len({pose["buffer_offsets"][2] for pose in poses}), 1)
        for k, pose in enumerate(poses):
            axes = list(zip(*blob.attribute("position", k)))
            self.assertNear(pose["bounds"]["min"], list(map(min, axes)))
            self.assertNear(pose["bounds"]["max"], list(map(max, axes)))

    def test_max_error_fails_a_build(self):
        self.write("tiled.obj", "v 0 0 0\nv 1 0 0\nv 0 1 5000000.1\nvt 0 0\nvt 300.1 0\nf 1/1 2/2 3/1\n")
        command = ["convert", "tiled.obj", "-o", "t.bin", "--buffer", "position,texcoord:half2", "--max-error"]
        self.assertIn("off by up to 0.1", self.meshtool(*command, "texcoord=0.0005", code=3).err)
        self.assertIn("position as float32x3", self.meshtool(*command, "position=0.01", code=3).err)
        self.assertEqual(self.files(), ["tiled.obj"])
        self.meshtool(*command, "texcoord=0.11")

    def test_a_bad_request_is_exit_2_and_an_unfit_mesh_exit_3(self):
        for buffer, code in ("position,normal@4", 2), ("normal:unorm8x4", 2), ("color", 3), ("position:unorm8x4", 3):
            self.meshtool("convert", CUBE, "-o", "a.bin", "--buffer", buffer, code=code)
        self.meshtool("convert", CUBE, "-o", "a.bin", "--buffer", "position:half3", "--target", "webgpu", code=2)
        self.assertEqual(self.files(), [])

    def test_only_optimizing_and_simplifying_need_meshoptimizer(self):
        self.write(f"lib/{ctypes.util.find_library('meshoptimizer')}", "not a library")
        env = {"LD_LIBRARY_PATH": str(self.folder / "lib")}
        for option in ["--optimize"], ["--simplify", 0.5]:
            result = self.meshtool("convert", CUBE, "-o", "a.bin", *option, env=env, code=4)
            self.assertIn("needs the package libmeshoptimizer", result.err)
        self.assertNotIn("a.bin", self.files())
        self.meshtool("convert", CUBE, "-o", "a.bin", env=env)

    def test_a_meshbin_reads_back_with_its_materials_and_uv_origin(self):
        blob = self.blob("convert", ROBOT[0], "--uv-origin", "top-left", output="deep/robot.meshbin")
        self.assertEqual(blob.manifest["uv_origin"], "top-left")
        source, copy = self.info(ROBOT[0]), self.info("deep/robot.meshbin", "--strict")
        for key in "vertices", "triangles", "submeshes", "attributes":
            self.assertEqual(copy[key], source[key])
        self.assertEqual([m["values"] for m in copy["materials"]], [m["values"] for m in source["materials"]])
        self.meshtool("convert", "deep/robot.meshbin", "-o", "back.obj")
        self.meshtool("diff", ROBOT[0], "back.obj")

    def test_a_meshbin_with_weights_can_be_skinned(self):
        layout = "position,normal,texcoord,joints:uint8x4,weights"
        self.meshtool("convert", *ROBOT, "-o", "rigged.meshbin", "--buffer", layout, "--axes", "x,z,-y")
        self.meshtool("skin", *ROBOT, "-o", "direct.meshbin", "--axes", "x,z,-y")
        self.meshtool("skin", "rigged.meshbin", "-o", "indirect.meshbin")
        self.meshtool("diff", "direct.meshbin", "indirect.meshbin")
        self.meshtool("convert", *ROBOT, "-o", "rigged.meshbin", "--buffer", layout)
        self.meshtool("skin", *ROBOT, *POSES, "-o", "direct.meshbin")
        self.meshtool("skin", "rigged.meshbin", *POSES, "-o", "indirect.meshbin")
        self.meshtool("diff", "direct.meshbin", "indirect.meshbin")

    def test_a_meshbin_without_weights_has_the_rest_pose_and_the_joints(self):
        gltf = Gltf(nodes=[{"name": "hip", "translation": [0, 3, 0]}, {"mesh": 0, "skin": 0}])
        gltf.add("skins", joints=[0], inverseBindMatrices=gltf.accessor([shift(0, -1, 0)]))
        gltf.mesh(JOINTS_0=[(0, 0, 0, 0)] * 3, WEIGHTS_0=[(1, 0, 0, 0)] * 3)
        source = self.write("a.glb", gltf.as_glb())
        blob = self.blob("convert", source, "--scale", 2, "--strict", output="a.meshbin")
        self.assertEqual(blob.attribute("position"), [(0, 4, 0), (2, 4, 0), (0, 6, 0)])
        self.assertNotIn("poses", blob.manifest)
        (joint,) = meshbin_tables(blob.data)[1][8]
        self.assertEqual(struct.unpack("<8x26f", joint), (0, 6, 0, 0, 0, 0, 1, 1, 1, 1, *shift(0, -2, 0)))
        (joint,) = self.info("a.meshbin")["joints"]
        self.assertEqual((joint["name"], joint["parent"], joint["translation"]), ("hip", None, [0, 6, 0]))
        self.write("poses.json", {"schema": 1, "poses": [{}]})
        self.assertIn("no weights", self.meshtool("skin", "a.meshbin", "--poses", "poses.json", "--bounds", code=3).err)

    def test_the_best_copy_of_an_attribute_is_read_back(self):
        copies = "position:float32x2,position:snorm8x4,position,position:half4,color:unorm8x3"
        self.write("a.obj", "v 0.1 0.2 0.3 1 0 0\nv 1 0 0 1 0 0\np 1 2\n")
        self.meshtool("convert", "a.obj", "-o", "a.meshbin", "--buffer", copies)
        info = self.info("a.meshbin")
        self.assertEqual((info["points"], info["attributes"]), (2, ["position", "color"]))
        self.assertNear(info["bounds"]["max"], [1, 0.2, 0.3], 1e-7)

    def test_version_1_manifest_still_describes_its_file(self):
        shutil.copy(DATA / "v1/manifest.json", self.folder)
        old = Blob((DATA / "v1/flag.meshbin").read_bytes(), self.read_json("manifest.json"))
        flag = [DATA / "v1/flag.obj", "--rig", DATA / "v1/rig.json"]
        new = self.blob("convert", *flag, "--layout", "manifest.json")
        self.assertLessEqual(old.manifest.keys(), new.manifest.keys())
        self.assertEqual(old.attribute("position"), new.attribute("position"))

    def test_the_header_compiles_and_overlays_the_buffer(self):
        name = '3d *"mesh".v2.h'
        unaligned = "normal:snorm8x3@1,position@5,position:half4,stride=31"
        aligned = "texcoord:unorm16,normal:unorm10-10-10-2+bias"
        blob = self.blob("convert", CUBE, "--buffer", unaligned, "--buffer", aligned, "--header", name)
        shutil.copy(self.folder / name, self.folder / "layout.h")
        self.write("use.c", """#include "layout.h"
            #include <meshtool/meshbin.h>
            int main(void) {
                mesh_3d_mesh_v2_vertex0 vertex;
                memcpy(&vertex, "%s", sizeof vertex);
                return !(vertex.position[2] == -1 && vertex.position_2[3] == 0x3C00 &&
                         mesh_3d_mesh_v2_attributes[MESH_3D_MESH_V2_ATTRIBUTE_COUNT - 1].bias);
            }
            """ % "".join(f"\\x{byte:02x}" for byte in blob.data[:31]))
        self.compile(os.environ.get("CC", "cc"), "-std=c11", "use.c", "-o", "use")
        subprocess.run([self.folder / "use"], check=True)
        self.compile(os.environ.get("CXX", "c++"), "-std=c++11", "-fsyntax-only", "-x", "c++", "use.c")

    def test_the_sample_loader_maps_a_meshbin(self):
        self.compile(os.environ.get("CC", "cc"), "-std=c99", SAMPLES / "load_meshbin.c", "-o", "load")
        self.meshtool("convert", CUBE, "-o", "cube.meshbin")

        def run(name):
            return subprocess.run(["./load", name], cwd=self.folder, capture_output=True, text=True)

        expected = [
            "24 vertices, 16-bit indices, 0 joints, 0 poses",
            "buffer 0: 768 bytes, stride 32",
            "first position: -1 -1 -1",
            "draw 36 indices from 0, base vertex 0, material blue",
        ]
        self.assertEqual(run("cube.meshbin").stdout.splitlines(), expected)
        self.write("cut.meshbin", self.read("cube.meshbin")[:-1])
        self.assertEqual(run("cut.meshbin").returncode, 1)


if __name__ == "__main__":
    unittest.main()
