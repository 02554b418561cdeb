"""Builds PMX, PMD, VMD and VPD files.

Arguments are in meshtool's right-handed space, and are mirrored here into MMD's.
"""

import math
import struct
from dataclasses import dataclass, field

NO_TURN = (0, 0, 0, 1)
STRAIGHT = (20, 20, 107, 107)
GROUP, VERTEX, BONE, UV, EXTRA_UV, MATERIAL, FLIP, IMPULSE = 0, 1, 2, 3, 4, 8, 9, 10
BDEF1, BDEF2, BDEF4, SDEF, QDEF = range(5)


def pack(layout, *values):
    return struct.pack("<" + layout, *values)


def counted(records, layout="I"):
    records = list(records)
    return pack(layout, len(records)) + b"".join(records)


def about(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(math.sin(half) * (i == axis) for i in range(3)), math.cos(half))


def point(xyz):
    return pack("3f", xyz[0], xyz[1], -xyz[2])


def quaternion(xyzw):
    return pack("4f", -xyzw[0], -xyzw[1], xyzw[2], xyzw[3])


def legacy(text, size):
    """MMD leaves rubbish after the NUL."""
    return (text.encode("cp932") + b"\0").ljust(size, b"\xfd")[:size]


@dataclass
class Vertex:
    position: tuple
    bones: tuple = (0,)
    weights: tuple = ()
    kind: int = BDEF1
    sdef: tuple = ()  # C, R0 and R1
    normal: tuple = (0, 0, 1)
    uv: tuple = (0.25, 0.125)

    def surface(self):
        return point(self.position) + point(self.normal) + pack("2f", *self.uv)


@dataclass
class Material:
    name: str
    corners: int
    texture: object = -1  # an index in a PMX, and a name in a PMD
    flags: int = 0
    sphere: int = -1
    opacity: float = 0.5


@dataclass
class Chain:
    effector: int
    links: list  # of (bone, None or (lowest, highest) in degrees about x, y and z)
    iterations: int = 100
    step: float = 2


@dataclass
class Bone:
    name: str
    position: tuple = (0, 0, 0)
    parent: int = -1
    flags: int = 0
    layer: int = 0
    append: tuple = ()  # source and ratio
    chain: Chain = None
    pmd: tuple = (-1, 0, 0)  # tail, type and the number after it


@dataclass
class Model:
    vertices: list
    bones: list
    morphs: list = field(default_factory=list)  # of (name, kind, entries)
    textures: list = field(default_factory=list)
    materials: list = None
    corners: list = None

    def __post_init__(self):
        count = len(self.vertices)
        if self.corners is None:
            self.corners = [(i + step) % count for i in range(0, count, 3) for step in range(3)]
        if self.materials is None:
            self.materials = [Material("肌", len(self.corners))]


class PmxWriter:
    def __init__(self, encoding, width, extra_uvs):
        self.encoding, self.width, self.extra_uvs = encoding, width, extra_uvs

    def text(self, text):
        data = text.encode(self.encoding, "surrogateescape")
        return pack("I", len(data)) + data

    def name(self, name):
        return self.text(name) + self.text("english")

    def index(self, index):
        return index.to_bytes(self.width, "little", signed=index < 0)

    def vertex(self, vertex):
        data = vertex.surface() + bytes(16 * self.extra_uvs) + pack("B", vertex.kind)
        data += b"".join(map(self.index, vertex.bones))
        data += pack(f"{len(vertex.weights)}f", *vertex.weights)
        return data + b"".join(map(point, vertex.sdef)) + pack("f", 1)

    def material(self, material):
        colors = pack("11f", 0.1, 0.2, 0.3, material.opacity, 0.4, 0.5, 0.6, 7, 0.7, 0.8, 0.9)
        data = self.name(material.name) + colors + pack("B20x", material.flags)
        data += self.index(material.texture) + self.index(material.sphere) + b"\1"
        toon = b"\1\0" if material.flags else b"\0" + self.index(-1)
        return data + toon + self.text("memo") + pack("i", material.corners)

    def link(self, link):
        bone, limits = link
        if not limits:
            return self.index(bone) + b"\0"
        low, high = ([math.radians(angle) for angle in end] for end in limits)
        mirrored = pack("6f", -high[0], -high[1], low[2], -low[0], -low[1], high[2])
        return self.index(bone) + b"\1" + mirrored

    def bone(self, bone):
        flags, chain = bone.flags | (0x20 if bone.chain else 0), bone.chain
        data = self.name(bone.name) + point(bone.position) + self.index(bone.parent)
        data += pack("iH", bone.layer, flags) + (self.index(-1) if flags & 1 else bytes(12))
        if bone.append:
            data += self.index(bone.append[0]) + pack("f", bone.append[1])
        data += bytes(sum(n for bit, n in {0x400: 12, 0x800: 24, 0x2000: 4}.items() if flags & bit))
        if chain:
            data += self.index(chain.effector) + pack("if", chain.iterations, chain.step)
            data += counted(map(self.link, chain.links))
        return data

    def morph(self, morph):
        name, kind, entries = morph
        unread_size = {MATERIAL: 113, FLIP: 4, IMPULSE: 25}.get(kind, 16)
        body = {
            GROUP: lambda ratio: pack("f", ratio),
            VERTEX: point,
            BONE: lambda move, turn: point(move) + quaternion(turn),
            UV: lambda uv: pack("4f", *uv, 9, 9),
        }.get(kind, lambda: bytes(unread_size))
        entries = (self.index(index) + body(*rest) for index, *rest in entries)
        return self.name(name) + pack("BB", 4, kind) + counted(entries)

    def tail(self):
        frame = self.name("Root") + b"\1" + counted([b"\0" + self.index(0), b"\1" + self.index(0)])
        body = self.name("body") + self.index(0) + bytes(61)
        spring = self.name("spring") + b"\0" + 2 * self.index(0) + bytes(96)
        return counted([frame]) + counted([body]) + counted([spring])


def pmx(model, encoding="utf-16-le", width=2, version=2.1, extra_uvs=0):
    writer = PmxWriter(encoding, width, extra_uvs)
    header = pack("4sf9B", b"PMX ", version, 8, encoding == "utf-8", extra_uvs, *[width] * 6)
    lists = [
        map(writer.vertex, model.vertices),
        map(writer.index, model.corners),
        map(writer.text, model.textures),
        map(writer.material, model.materials),
        map(writer.bone, model.bones),
        map(writer.morph, model.morphs),
    ]
    names = writer.name("人形") + writer.name("comment")
    return header + names + b"".join(map(counted, lists)) + writer.tail()


def pmd_vertex(vertex):
    percent = round(100 * vertex.weights[0]) if vertex.weights else 100
    return vertex.surface() + pack("2hBx", vertex.bones[0], vertex.bones[-1], percent)


def pmd_material(material):
    colors = pack("11f", 0.1, 0.2, 0.3, material.opacity, 7, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
    texture = "" if material.texture == -1 else material.texture
    return colors + pack("2xI", material.corners) + legacy(texture, 20)


def pmd_bone(bone):
    return legacy(bone.name, 20) + pack("2hBh", bone.parent, *bone.pmd) + point(bone.position)


def pmd_chain(goal, chain):
    links = [bone for bone, _ in chain.links]
    head = pack("2hBHf", goal, chain.effector, len(links), chain.iterations, chain.step / 4)
    return head + pack(f"{len(links)}h", *links)


def pmd_morphs(model):
    """The base lists every vertex backwards, so that an entry is not its vertex's index."""
    last = len(model.vertices) - 1
    base = [(last - i, vertex.position) for i, vertex in enumerate(reversed(model.vertices))]
    morphs = [(name, [(last - i, to) for i, to in entries]) for name, _, entries in model.morphs]
    for kind, (name, entries) in enumerate([("base", base), *morphs]):
        data = b"".join(pack("i", index) + point(offset) for index, offset in entries)
        yield legacy(name, 20) + pack("IB", len(entries), min(kind, 4)) + data


def pmd(model):
    data = pack("3sf", b"Pmd", 1) + legacy("人形", 20) + bytes(256)
    data += counted(map(pmd_vertex, model.vertices))
    data += counted(pack("H", corner) for corner in model.corners)
    data += counted(map(pmd_material, model.materials))
    data += counted(map(pmd_bone, model.bones), "H")
    data += counted((pmd_chain(i, b.chain) for i, b in enumerate(model.bones) if b.chain), "H")
    data += counted(pmd_morphs(model), "H")
    data += counted([bytes(2)], "B") + counted([bytes(50)], "B") + counted([bytes(3)])
    english = b"\1" + bytes(276 + 20 * (len(model.bones) + len(model.morphs)) + 50)
    return data + english + bytes(1000) + counted([bytes(83)]) + counted([bytes(124)])


def key(name, frame=0, move=(0, 0, 0), turn=NO_TURN, curves=(STRAIGHT,) * 4, one_row=False):
    """`curves` has x1, y1, x2 and y2 for each of x, y, z and the rotation."""
    row = bytes(curve[i] for i in range(4) for curve in curves)
    flagged = row[:2] + b"\x63\x0f" + row[4:]
    rows = row if one_row else flagged + b"".join(row[i:] + bytes(i) for i in range(1, 4))
    return legacy(name, 15) + pack("I", frame) + point(move) + quaternion(turn) + pack("64s", rows)


def vmd(bones=(), morphs=(), switches=(), cameras=0):
    """A morph key is (name, frame, weight), and a switch is (name, frame, on)."""
    data = pack("30s", b"Vocaloid Motion Data 0002") + legacy("人形", 20) + counted(bones)
    data += counted(legacy(name, 15) + pack("If", *rest) for name, *rest in morphs)
    data += counted([bytes(61)] * cameras) + counted([]) + counted([])
    return data + counted(
        pack("IBI", frame, 1, 1) + legacy(name, 20) + pack("B", on) for name, frame, on in switches
    )


def vpd(bones=(), morphs=()):
    """Text, from (name, move, turn) for bones and (name, weight) for morphs."""
    lines = ["Vocaloid Pose Data file", "", "人形.osm;\t\t// 親ファイル名", f"{len(bones)};", ""]
    for i, (name, (x, y, z), (qx, qy, qz, qw)) in enumerate(bones):
        lines += [f"Bone{i}{{{name}", f"  {x:f},{y:f},{-z:f};\t// trans x,y,z"]
        lines += [f"  {-qx:f},{-qy:f},{qz:f},{qw:f};\t// Quaternion x,y,z,w", "}", ""]
    for i, (name, weight) in enumerate(morphs):
        lines += [f"Morph{i}{{{name}", f"  {weight:f};", "}", ""]
    return "\r\n".join(lines)


def leg(knee_limits=((0.5, 0, 0), (180, 0, 0)), **chain):
    """Two segments of 4 hang from a hip at a height of 8. A vertex marks each joint."""
    bones = [Bone("左足", (0, 8, 0)), Bone("左ひざ", (0, 4, 0), 0), Bone("左足首", (0, 0, 0), 1)]
    vertices = [Vertex(bone.position, (i,)) for i, bone in enumerate(bones)]
    goal = Bone("左足ＩＫ", chain=Chain(2, [(1, knee_limits), (0, None)], **chain))
    return Model(vertices, [*bones, goal])
