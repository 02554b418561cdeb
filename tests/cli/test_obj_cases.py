"""Each case in data/obj gives its expected result, as it is and after a round trip."""

import json
import struct
import unittest

from harness import DATA, CliTest


def facing(a, b, c, direction):
    u, v = [q - p for p, q in zip(a, b)], [q - p for p, q in zip(a, c)]
    return sum((u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2]) * direction[i] for i in range(3))


class ObjCases(CliTest):
    def corners(self, path, attribute, size, arguments):
        """The attribute's value at each index."""
        layout = ["--buffer", f"{attribute}:float32x{size}", "--index", "uint32"]
        self.meshtool("convert", path, "-o", "a.bin", "--manifest", "a.json", *layout, *arguments)
        data, manifest = self.read("a.bin"), self.read_json("a.json")
        start, indices = manifest["buffers"][0]["byte_offset"], manifest["indices"]
        order = struct.unpack_from(f"<{indices['count']}I", data, indices["byte_offset"])
        return [struct.unpack_from(f"<{size}f", data, start + 4 * size * i) for i in order]

    def check_corners(self, path, expected, arguments):
        for attribute, values in expected.get("corners", {}).items():
            self.assertNear(self.corners(path, attribute, len(values[0]), arguments), values)
        if "facing" in expected:
            positions = self.corners(path, "position", 3, [*arguments, "--center"])
            triangles = zip(*[iter(positions[: 3 * expected["triangles"]])] * 3)
            sides = [facing(*triangle, expected["facing"]) for triangle in triangles]
            self.assertTrue(min(sides) >= 0 and max(sides) > 0, sides)

    def check_materials(self, info, expected, moved):
        materials = {material["name"]: material for material in info["materials"]}
        for name, fields in expected.get("materials", {}).items():
            for key, value in fields.items():
                if isinstance(value, str):
                    texture = materials[name]["textures"][key]
                    self.assertTrue(texture["found"])
                    self.assertEqual(texture["path"][-len(value) if moved else 0 :], value)
                else:
                    self.assertNear(materials[name]["values"][key], value)
        for name, maps in expected.get("options", {}).items():
            for key, options in maps.items():
                self.assertEqual(materials[name]["textures"][key]["options"], options)

    def check_info(self, info, expected):
        submeshes = [
            {"material": submesh["material"], "triangles": submesh["index_count"] // 3}
            for submesh in info["submeshes"]
            if submesh["primitive"] == "triangles"
        ]
        names = {key: [part["name"] for part in info[key]] for key in ("objects", "groups")}
        actual = {**info, **names, "submeshes": submeshes}
        for key in "triangles lines points vertices attributes objects groups submeshes".split():
            self.assertEqual(actual[key], expected.get(key, actual[key]), key)
        self.assertNear(info["area"], expected.get("area", info["area"]))
        for end, corner in expected.get("bounds", {}).items():
            self.assertNear(info["bounds"][end], corner)

    def check_case(self, path, expected):
        arguments, code = expected.get("args", []), expected["exit"]
        result = self.meshtool("info", "--json", path, *arguments, code=code)
        for words in expected.get("stderr_has", []):
            self.assertIn(words, result.err)
        again = f"{path.parent.name}/again.obj"
        self.meshtool("convert", path, "-o", again, *arguments, code=code)
        if code:
            self.assertFalse((self.folder / again).exists())
            return
        self.assertEqual("warning:" in result.err, expected.get("warns", False), result.err)
        readings = (path, arguments, json.loads(result.out)), (again, [], self.info(again))
        for source, flags, info in readings:
            self.check_info(info, expected)
            self.check_materials(info, expected, moved=source is again)
            self.check_corners(source, expected, flags)

    def test_cases(self):
        cases = sorted((DATA / "obj").glob("*/expect.json"))
        self.assertGreaterEqual(len(cases), 55)
        for case in cases:
            with self.subTest(case.parent.name):
                self.check_case(case.with_name("model.obj"), json.loads(case.read_bytes()))


if __name__ == "__main__":
    unittest.main()
