"""What the tests of rigs and of MMD files share: reading posed vertices back."""

import math
import struct

from harness import CliTest


def turned(point, axis, degrees, pivot=(0, 0, 0)):
    """Turns a point about the axis 0, 1 or 2 through a pivot, by the right-hand rule."""
    u, v = (axis + 1) % 3, (axis + 2) % 3
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    along, across = point[u] - pivot[u], point[v] - pivot[v]
    result = list(point)
    result[u] = pivot[u] + cos * along - sin * across
    result[v] = pivot[v] + sin * along + cos * across
    return result


class PosingTest(CliTest):
    def skin(self, *arguments, attribute="position", width=3):
        """Gives [pose][vertex] values, and keeps the manifest and the messages."""
        layout = ["--buffer", f"{attribute}:float32x{width}", "--manifest", "out.json"]
        self.messages = self.meshtool("skin", *arguments, *layout, "-o", "out.bin").err
        self.manifest = self.read_json("out.json")
        data, size = self.read("out.bin"), 4 * width * self.manifest["vertices"]
        starts = [pose["buffer_offsets"][0] for pose in self.manifest["poses"]]
        return [list(struct.iter_unpack(f"<{width}f", data[at : at + size])) for at in starts]

    def assertRefused(self, words, *arguments):
        before = self.files()
        self.assertIn(words, self.meshtool("skin", *arguments, "-o", "never.bin", code=3).err)
        self.assertEqual(self.files(), before)
