"""Tangents against another MikkTSpace, further UV sets, and the names in C headers."""

import base64
import json
import random
import struct
import subprocess
import unittest
from pathlib import Path

from harness import CliTest

SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 0, 0), (1, 1, 0), (0, 1, 0)]
UPRIGHT = [(x, 1 - y) for x, y, _ in SQUARE]
TURNED = [(1 - y, 1 - x) for x, y, _ in SQUARE]  # u grows towards -Y


def gltf_square(material, **attributes):
    arrays = {"POSITION": SQUARE, "NORMAL": [(0, 0, 1)] * 6, **attributes}
    blobs = [b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows) for rows in arrays.values()]
    return {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
        "meshes": [{"primitives": [{"attributes": {name: i for i, name in enumerate(arrays)}, "material": 0}]}],
        "materials": [material],
        "textures": [{"source": 0}],
        "images": [{"uri": "a.png"}],
        "accessors": [
            {"bufferView": i, "componentType": 5126, "count": 6, "type": f"VEC{len(rows[0])}"}
            for i, rows in enumerate(arrays.values())
        ],
        "bufferViews": [{"buffer": i, "byteLength": len(blob)} for i, blob in enumerate(blobs)],
        "buffers": [
            {"byteLength": len(blob), "uri": "data:application/octet-stream;base64," + base64.b64encode(blob).decode()}
            for blob in blobs
        ],
    }


def rough_sheet(seed, size=12):
    """Its texture is mirrored down the middle."""
    noise = random.Random(seed).uniform
    lines = []
    for y in range(size + 1):
        for x in range(size + 1):
            lines.append(f"v {x + noise(-0.3, 0.3)} {y + noise(-0.3, 0.3)} {noise(-0.5, 0.5)}")
            lines.append(f"vt {abs(x - size / 2) + noise(0, 0.2)} {y + noise(0, 0.2)}")
    for a in (y * (size + 1) + x + 1 for y in range(size) for x in range(size)):
        for face in (a, a + 1, a + size + 2), (a, a + size + 2, a + size + 1):
            lines.append("f " + " ".join(f"{i}/{i}" for i in face))
    return "\n".join(lines)


class Attributes(CliTest):
    def corners(self, source, buffer, floats):
        """A row of floats for each index."""
        self.meshtool("convert", source, "--buffer", buffer, "--index", "uint32", "-o", "a.bin", "--manifest", "a.json")
        manifest, data = self.read_json("a.json"), self.read("a.bin")
        start, indices = manifest["buffers"][0]["byte_offset"], manifest["indices"]
        return [
            struct.unpack_from(f"<{floats}f", data, start + 4 * floats * index)
            for index in struct.unpack_from(f"<{indices['count']}I", data, indices["byte_offset"])
        ]

    def test_tangents_are_those_of_another_mikktspace(self):
        for seed in range(3):
            rows = self.corners(self.write("a.obj", rough_sheet(seed)), "position,normal,texcoord,tangent", 12)
            script = Path(__file__).with_name("mikktspace.cjs")
            theirs = subprocess.run(["node", script], input=json.dumps(rows), capture_output=True, text=True, check=True)
            self.assertNear([x for row in rows for x in row[8:]], json.loads(theirs.stdout), 1e-4)

    def test_tangents_come_from_the_normal_maps_set(self):
        for uv_set, along_u in (0, (1, 0, 0)), (1, (0, -1, 0)):
            square = gltf_square({"normalTexture": {"index": 0, "texCoord": uv_set}}, TEXCOORD_0=UPRIGHT, TEXCOORD_1=TURNED)
            rows = self.corners(self.write("a.gltf", square), "tangent:float32x3", 3)
            self.assertNear(rows, [along_u] * 6)

    def test_obj_and_ply_get_the_set_that_the_material_uses(self):
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}}}
        self.write("a.gltf", gltf_square(material, TEXCOORD_0=UPRIGHT, TEXCOORD_1=TURNED))
        for output in "b.obj", "b.ply":
            self.meshtool("convert", "a.gltf", "-o", output)
            self.assertNear(self.corners(output, "texcoord", 2), [(u, 1 - v) for u, v in TURNED])

    def test_further_sets_reach_buffers_and_come_back(self):
        colors = [(x, y, 0.5, 1) for x, y, _ in SQUARE]
        sets = {"TEXCOORD_0": UPRIGHT, "TEXCOORD_1": UPRIGHT, "TEXCOORD_2": TURNED}
        self.write("a.gltf", gltf_square({}, **sets, COLOR_0=[(1, 1, 1)] * 6, COLOR_1=colors))
        self.meshtool("convert", "a.gltf", "--buffer", "position,texcoord2,color1", "-o", "b.meshbin")
        for source in "a.gltf", "b.meshbin":
            self.assertNear(self.corners(source, "texcoord2,color1", 6), [(*uv, *c) for uv, c in zip(TURNED, colors)])

    def test_headers_with_names_outside_ascii_compile_together(self):
        self.write("a.obj", "v 0 0 0\n")
        for name, buffer in ("木", "position"), ("石", "position,normal"):
            self.meshtool("convert", "a.obj", "--buffer", buffer, "-o", "a.bin", "--header", f"{name}.h")
        self.write("a.c", '#include "木.h"\n#include "石.h"\n')
        text = subprocess.run(["gcc", "-E", "a.c"], cwd=self.folder, capture_output=True, text=True, check=True).stdout
        self.assertIn("normal[3]", text)
        subprocess.run(["gcc", "-fsyntax-only", "a.c"], cwd=self.folder, check=True)


if __name__ == "__main__":
    unittest.main(verbosity=2)
