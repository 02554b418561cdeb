"""Small USD files for tests: text, crates of any version, and packages."""

import io
import struct
import zipfile

TRIANGLE = """
    int[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]
    point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
"""


def layer(body, settings="metersPerUnit = 1"):
    return f"#usda 1.0\n(\n{settings}\n)\n{body}\n"


def mesh(name="M", more="", metadata=""):
    return f'def Mesh "{name}" ({metadata}) {{{TRIANGLE}{more}\n}}\n'


def moved(x):
    return f"""double3 xformOp:translate = ({x}, 0, 0)
        uniform token[] xformOpOrder = ["xformOp:translate"]\n"""


def package(members, method=zipfile.ZIP_STORED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def u64(*numbers):
    return struct.pack(f"<{len(numbers)}Q", *numbers)


def lz4(data):
    """Its size, no chunks, and one block that is all literals."""
    more = len(data) - 15
    length = bytes([len(data) << 4] if more < 0 else [0xF0, *[255] * (more // 255), more % 255])
    return u64(1 + len(length) + len(data)) + b"\0" + length + data


def integers(numbers):
    """The common step is 1, and any other takes the fewest bytes that hold it."""
    codes, steps = 0, b""
    for i, (before, number) in enumerate(zip([0, *numbers], numbers)):
        step = number - before
        code = 0 if step == 1 else 1 if abs(step) < 128 else 2 if abs(step) < 32768 else 3
        codes |= code << 2 * i
        steps += struct.pack("<" + " bhi"[code], step) if code else b""
    return lz4(struct.pack("<i", 1) + codes.to_bytes((len(numbers) + 3) // 4, "little") + steps)


def crate(minor, points, indices, path_steps=(-1, -1, 0, 0, -2)):
    """A mesh of triangles, /M, in centimetres. Its indices are compressed from version 0.5."""
    tokens = ["", "M", "points", "faceVertexCounts", "faceVertexIndices", "Mesh"]
    tokens += ["primChildren", "specifier", "typeName", "default"]
    array, inline, compressed = 1 << 63, 1 << 62, 1 << 61
    body = bytearray(88)

    def store(bits, data):
        body.extend(data)
        return bits | len(body) - len(data)

    def size(count):
        return struct.pack("<II", 1, count) if minor < 5 else u64(count)[: 4 if minor < 7 else 8]

    def ints(numbers):
        if minor >= 5 and len(numbers) >= 16:
            return store(array | compressed | 3 << 48, size(len(numbers)) + integers(numbers))
        plain = struct.pack(f"<{len(numbers)}i", *numbers)
        return store(array | 3 << 48, size(len(numbers)) + plain)

    packed_points = b"".join(struct.pack("<3f", *point) for point in points)
    values = [store(41 << 48, u64(1) + struct.pack("<I", 1))]
    values += [inline | 42 << 48, inline | 11 << 48 | 5]
    values += [store(array | 24 << 48, size(len(points)) + packed_points)]
    values += [ints([3] * (len(indices) // 3)), ints(indices)]
    text = "\0".join([*tokens, ""]).encode()
    every = integers([0, 1, 2, 3, 4])
    sections = {
        "TOKENS": u64(len(tokens), len(text)) + lz4(text),
        "STRINGS": u64(0),
        "FIELDS": u64(6) + integers([6, 7, 8, 9, 9, 9]) + lz4(u64(*values)),
        "FIELDSETS": u64(11) + integers([0, -1, 1, 2, -1, 3, -1, 4, -1, 5, -1]),
        "PATHS": u64(5, 5) + every + integers([0, 1, -2, -3, -4]) + integers(path_steps),
        "SPECS": u64(5) + every + integers([0, 2, 5, 7, 9]) + integers([7, 6, 1, 1, 1]),
    }
    contents = u64(len(sections))
    for name, data in sections.items():
        contents += struct.pack("<16sQQ", name.encode(), store(0, data), len(data))
    body[:24] = b"PXR-USDC" + bytes([0, minor, 0, 0, 0, 0, 0, 0]) + u64(len(body))
    return bytes(body + contents)
