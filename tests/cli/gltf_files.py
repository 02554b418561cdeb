"""Builds glTF files for tests, and takes apart the ones that meshtool writes."""

import base64
import json
import math
import shutil
import struct
import zlib

from harness import ROOT, CliTest

COMPONENTS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


def has_node_module(name):
    return shutil.which("node") and (ROOT / "tests/node_modules" / name).is_dir()


def turn(degrees):
    """A quaternion about Z."""
    return [0, 0, math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))]


def shift(x, y, z):
    return (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1)


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def png(*rgba):
    """One row of pixels."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", len(rgba), 1, 8, 6, 0, 0, 0)
    row = zlib.compress(b"\0" + b"".join(map(bytes, rgba)))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + row) + chunk(b"IEND")


def png_pixels(data):
    """The first row of an 8-bit RGB or RGBA file, as RGBA."""
    (width,), size = struct.unpack_from(">I", data, 16), {2: 3, 6: 4}[data[25]]
    method, *row = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4 :])
    for i in range(size, size * width):  # with no row above, filters use only the left pixel
        row[i] = (row[i] + {1: row[i - size], 3: row[i - size] // 2, 4: row[i - size]}.get(method, 0)) % 256
    return [(*row[i : i + size], 255)[:4] for i in range(0, size * width, size)]


class Gltf(dict):
    """The JSON, with its one buffer in `data`."""

    def __init__(self, **members):
        super().__init__(asset={"version": "2.0"}, **members)
        self.data = b""

    @classmethod
    def of_glb(cls, data):
        (size,) = struct.unpack_from("<I", data, 12)
        gltf = cls()
        gltf.update(json.loads(data[20 : 20 + size]))
        gltf.data = data[28 + size :]
        return gltf

    def add(self, kind, **entry):
        self.setdefault(kind, []).append(entry)
        return len(self[kind]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data), **more)
        self.data += data + bytes(-len(data) % 4)
        self["buffers"] = [{"byteLength": len(self.data)}]
        return index

    def accessor(self, rows, code="f", **more):
        rows = [row if isinstance(row, (list, tuple)) else [row] for row in rows]
        view = self.view(b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows))
        shape = {"componentType": COMPONENTS[code], "count": len(rows), "type": TYPES[len(rows[0])]}
        return self.add("accessors", bufferView=view, **shape, **more)

    def primitive(self, positions=TRIANGLE, **attributes):
        """Attributes are rows, or accessors."""
        attributes = {"POSITION": positions, **attributes}
        return {
            "attributes": {
                name: rows if isinstance(rows, int) else self.accessor(rows, "B" if "JOINTS" in name else "f")
                for name, rows in attributes.items()
            }
        }

    def mesh(self, positions=TRIANGLE, **attributes):
        return self.add("meshes", primitives=[self.primitive(positions, **attributes)])

    def animate(self, node, path, times, values, interpolation="LINEAR"):
        """Adds to the first animation."""
        animation = self.setdefault("animations", [{"channels": [], "samplers": []}])[0]
        sampler = {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": {"node": node, "path": path}})
        animation["samplers"].append(sampler)

    def texture(self, image, **more):
        return {"index": self.add("textures", source=self.add("images", uri=data_uri(image)), **more)}

    def as_text(self):
        buffers = [{"uri": data_uri(self.data), **buffer} for buffer in self.get("buffers", [])]
        return json.dumps({**self, "buffers": buffers})

    def as_glb(self):
        text = json.dumps(self, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def bytes_of(self, owner):
        view = self["bufferViews"][owner["bufferView"]]
        return self.data[view["byteOffset"] :][: view["byteLength"]]

    def rows(self, index):
        """Of a tightly packed or wholly sparse accessor."""
        accessor = self["accessors"][index]
        code = next(code for code, number in COMPONENTS.items() if number == accessor["componentType"])
        width = next(width for width, name in TYPES.items() if name == accessor["type"])
        sparse = accessor.get("sparse")
        rows = list(struct.iter_unpack(f"<{width}{code}", self.bytes_of(sparse["values"] if sparse else accessor)))
        if not sparse:
            return rows[accessor.get("byteOffset", 0) // struct.calcsize(f"<{width}{code}") :][: accessor["count"]]
        given = dict(zip(struct.iter_unpack("<I", self.bytes_of(sparse["indices"])), rows))
        return [given.get((i,), (0,) * width) for i in range(accessor["count"])]

    def image_of(self, info):
        return self.bytes_of(self["images"][self["textures"][info["index"]]["source"]])


class GltfTest(CliTest):
    def save(self, gltf):
        return self.write("in.glb", gltf.as_glb()) if isinstance(gltf, Gltf) else gltf

    def corners(self, source, *options, command="convert", attribute="position", width=3):
        """One attribute for each index."""
        self.result = self.meshtool(
            command, self.save(source), *options, "--buffer", f"{attribute}:float32x{width}",
            "--index", "uint32", "-o", "out.bin", "--manifest", "out.json",
        )  # fmt: skip
        manifest, data = self.read_json("out.json"), self.read("out.bin")
        start = manifest["poses"][0]["buffer_offsets"][0] if command == "skin" else manifest["buffers"][0]["byte_offset"]
        indices = struct.unpack_from(f"<{manifest['indices']['count']}I", data, manifest["indices"]["byte_offset"])
        return [struct.unpack_from(f"<{width}f", data, start + 4 * width * index) for index in indices]

    def posed(self, source, time, *options, **keywords):
        return self.corners(source, "--animation", 0, "--time", time, *options, command="skin", **keywords)

    def written(self, source, *options):
        self.result = self.meshtool("convert", self.save(source), *options, "-o", "out.glb")
        return Gltf.of_glb(self.read("out.glb"))
