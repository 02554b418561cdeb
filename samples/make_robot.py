#!/usr/bin/env python3
"""Writes the sample robot: its mesh, materials, texture, rig, poses and walk cycle.

Usage: make_robot.py [FOLDER]

Units are metres. Y is up, the robot faces +Z, and its left is +X.
"""

import json
import math
import struct
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

Vector = tuple[float, ...]
Weights = dict[str, float]
Pose = dict[str, dict[str, Vector]]
SIDES = {"left": 1, "right": -1}


def add(a: Vector, b: Vector, times: float = 1) -> Vector:
    return tuple(x + y * times for x, y in zip(a, b))


def unit(a: Vector) -> Vector:
    return tuple(x / math.hypot(*a) for x in a)


def rolled(a: Vector, degrees: float) -> Vector:
    """Turned about Z."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return (a[0] * cos - a[1] * sin, a[0] * sin + a[1] * cos, a[2])


def rounded(a: Vector, digits: int) -> Vector:
    """Whole numbers become ints, which print shorter and have no negative zero."""
    return tuple(int(x) if x == int(x) else x for x in (round(x, digits) for x in a))


def smoothstep(low: float, high: float, x: float) -> float:
    t = min(max((x - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


# The skeleton.


@dataclass(frozen=True)
class Joint:
    parent: str | None
    translation: Vector
    roll: float = 0


THIGH = SHIN = 0.22
ARM = 0.2
HIP_HEIGHT = 0.64

JOINTS = {
    "hips": Joint(None, (0, HIP_HEIGHT, 0)),
    "spine": Joint("hips", (0, 0.08, 0)),
    "chest": Joint("spine", (0, 0.08, 0)),
    "head": Joint("chest", (0, 0.4, 0)),
    "antenna": Joint("head", (0, 0.46, 0)),
}
for side, sign in SIDES.items():
    JOINTS |= {
        f"{side}_shoulder": Joint("chest", (0.29 * sign, 0.27, 0), 16 * sign),
        f"{side}_elbow": Joint(f"{side}_shoulder", (0, -ARM, 0)),
        f"{side}_wrist": Joint(f"{side}_elbow", (0, -ARM, 0)),
        f"{side}_hip": Joint("hips", (0.125 * sign, -0.05, 0)),
        f"{side}_knee": Joint(f"{side}_hip", (0, -THIGH, 0)),
        f"{side}_ankle": Joint(f"{side}_knee", (0, -SHIN, 0)),
    }


def in_model_space(name: str | None, vector: Vector, is_point: bool) -> Vector:
    while name:
        joint = JOINTS[name]
        vector = add(rolled(vector, joint.roll), joint.translation, is_point)
        name = joint.parent
    return vector


def blend(first: str, *handovers: tuple[str, float, float]) -> Callable[[Vector], Weights]:
    """Weights along a chain: each later joint takes over between two heights."""

    def weigh(point: Vector) -> Weights:
        weights = {first: 1.0}
        for name, start, end in handovers:
            share = smoothstep(start, end, point[1])
            weights = {key: value * (1 - share) for key, value in weights.items()} | {name: share}
        return weights

    return weigh


# Shapes: closed, all quads, and in the space of a joint.


@dataclass(frozen=True)
class Corner:
    position: Vector
    uv: Vector
    normal: Vector


Quads = Iterator[list[Corner]]
Region = tuple[float, float, float, float]  # left, bottom, right, top
WHOLE: Region = (0, 0, 1, 1)

# Each side's right, up and outward axes; the front is first.
BOX_SIDES = [
    ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ((-1, 0, 0), (0, 1, 0), (0, 0, -1)),
    ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
    ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
]


def grid(rows: Sequence[Sequence[Corner]]) -> Quads:
    for below, above in pairwise(rows):
        for i in range(len(below) - 1):
            yield [below[i], below[i + 1], above[i + 1], above[i]]


def box(
    center: Vector, half: Vector, radius: float, steps: int = 1, front: Region | None = None
) -> Quads:
    """Each round edge is 2 * `steps` quads wide. `front` is the front's part of the texture."""
    core = [size - radius for size in half]

    def size_along(axis: Vector) -> float:
        return sum(abs(a) * size for a, size in zip(axis, half))

    def cuts(size: float) -> list[float]:
        slopes = [math.tan(math.pi / 4 * step / steps) for step in range(steps + 1)]
        return sorted({way * (size - radius + radius * s) for s in slopes for way in (-1, 1)})

    def corner(axes: Sequence[Vector], x: float, y: float, region: Region) -> Corner:
        right, up, out = axes
        on_box = add(add(add((0, 0, 0), right, x), up, y), out, size_along(out))
        on_core = tuple(min(max(a, -size), size) for a, size in zip(on_box, core))
        normal = unit(add(on_box, on_core, -1))
        u = region[0] + (region[2] - region[0]) * (x / size_along(right) + 1) / 2
        v = region[1] + (region[3] - region[1]) * (y / size_along(up) + 1) / 2
        return Corner(add(center, add(on_core, normal, radius)), (u, v), normal)

    for axes in BOX_SIDES:
        region = WHOLE if not front else front if axes == BOX_SIDES[0] else BLANK
        xs, ys = cuts(size_along(axes[0])), cuts(size_along(axes[1]))
        yield from grid([[corner(axes, x, y, region) for x in xs] for y in ys])


def ball(center: Vector, radius: float) -> Quads:
    return box(center, (radius, radius, radius), radius, 2)


def hose(bottom: float, top: float, radius: float, ribs: int, sides: int = 10) -> Quads:
    """A ribbed tube along Y."""
    circle = [(math.sin(a), 0.0, math.cos(a)) for a in (math.tau * i / sides for i in range(sides))]
    rings = []
    for ring in range(2 * ribs + 1):
        v = ring / (2 * ribs)
        axis = (0, bottom + (top - bottom) * v, 0)
        reach = radius * (1 if ring % 2 else 0.88)
        around = enumerate(circle + circle[:1])
        rings.append([Corner(add(axis, out, reach), (i / sides, v), out) for i, out in around])
    for band, pair in enumerate(pairwise(rings)):
        tilt = (0, 0.4 if band % 2 else -0.4, 0)
        yield from grid([[replace(c, normal=unit(add(c.normal, tilt))) for c in r] for r in pair])

    for rim, y, way in ((rings[0][::-1], bottom, -1), (rings[-1], top, 1)):
        normal = (0, way, 0)
        cap = [Corner(c.position, add((0.5, 0.5), (c.normal[0], -way * c.normal[2]), 0.5), normal)
               for c in rim]
        for i in range(0, sides, 2):
            yield [Corner((0, y, 0), (0.5, 0.5), normal), *cap[i : i + 3]]


# The mesh.


class Obj:
    """Collects OBJ statements, and one row of weights for each position."""

    def __init__(self) -> None:
        self.lines = ["# The meshtool robot, written by make_robot.py.", "mtllib robot.mtl", "s 1"]
        self.indices: dict[str, dict[Vector, int]] = {"v": {}, "vt": {}, "vn": {}}
        self.weights: list[list[Vector]] = []

    def index(self, keyword: str, value: Vector, digits: int) -> int:
        known, value = self.indices[keyword], rounded(value, digits)
        if value not in known:
            known[value] = len(known) + 1
            self.lines.append(" ".join([keyword, *map(str, value)]))
        return known[value]

    def add_weights(self, weights: Weights) -> None:
        hundredths = {name: round(100 * weight) for name, weight in weights.items()}
        hundredths[max(weights, key=weights.__getitem__)] += 100 - sum(hundredths.values())
        row = [(list(JOINTS).index(name), n / 100) for name, n in hundredths.items() if n]
        self.weights.append([rounded(pair, 2) for pair in row])

    def part(self, group: str, material: str, joint: str, quads: Quads,
             weigh: Callable[[Vector], Weights] | None = None) -> None:
        """Without `weigh`, the part moves rigidly with its joint."""
        faces = []
        for quad in quads:
            words = ["f"]
            for corner in quad:
                v = self.index("v", in_model_space(joint, corner.position, True), 4)
                vt = self.index("vt", corner.uv, 3)
                vn = self.index("vn", in_model_space(joint, corner.normal, False), 4)
                if v > len(self.weights):
                    self.add_weights(weigh(corner.position) if weigh else {joint: 1})
                words.append(f"{v}/{vt}/{vn}")
            faces.append(" ".join(words))
        self.lines += [f"g {group}", f"usemtl {material}", *faces]


def add_head(obj: Obj) -> None:
    obj.lines.append("o Head")
    obj.part("skull", "shell", "head", box((0, 0.25, 0), (0.3, 0.215, 0.22), 0.12, 3))
    obj.part("face", "display", "head", box((0, 0.245, 0.17), (0.235, 0.15, 0.065), 0.06, 2, FACE))
    for sign in SIDES.values():
        obj.part("ears", "trim", "head", box((0.29 * sign, 0.24, 0), (0.055, 0.085, 0.085), 0.05))
    obj.part("antenna", "steel", "antenna", hose(-0.01, 0.13, 0.013, 2, 6),
             blend("head", ("antenna", -0.01, 0.08)))
    obj.part("antenna", "lamp", "antenna", ball((0, 0.15, 0), 0.045))


def add_body(obj: Obj) -> None:
    obj.lines.append("o Body")
    obj.part("neck", "steel", "head", hose(-0.05, 0.06, 0.08, 2),
             blend("chest", ("head", -0.04, 0.04)))
    obj.part("chest", "shell", "chest", box((0, 0.19, 0), (0.25, 0.18, 0.17), 0.09, 2))
    obj.part("chest", "display", "chest",
             box((0, 0.19, 0.16), (0.14, 0.052, 0.025), 0.02, 1, METER))
    obj.part("waist", "steel", "spine", hose(-0.06, 0.11, 0.125, 3, 14),
             blend("hips", ("spine", -0.05, 0.03), ("chest", -0.01, 0.1)))

    def pelvis(point: Vector) -> Weights:
        legs = 0.3 * smoothstep(0.04, -0.09, point[1])
        left = smoothstep(-0.2, 0.2, point[0])
        spine = 0.15 * smoothstep(-0.09, 0.05, point[1])
        return {"hips": 1 - legs - spine, "spine": spine,
                "left_hip": legs * left, "right_hip": legs * (1 - left)}

    obj.part("pelvis", "trim", "hips", box((0, -0.025, 0), (0.205, 0.07, 0.14), 0.07, 2), pelvis)


def add_limbs(obj: Obj, side: str) -> None:
    shoulder, elbow, wrist = f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist"
    obj.lines.append(f"o {side.title()}Arm")
    obj.part("arms", "trim", shoulder, ball((0, 0, 0), 0.08))
    obj.part("arms", "steel", shoulder, hose(-2 * ARM, -0.04, 0.046, 6),
             blend(shoulder, (elbow, -0.09, -0.31), (wrist, -0.28, -0.42)))
    obj.part("hands", "shell", wrist, box((0, -0.065, 0), (0.055, 0.085, 0.07), 0.055, 2))
    obj.part("hands", "shell", wrist, box((0, -0.04, 0.075), (0.028, 0.028, 0.045), 0.028))

    hip, knee, ankle = f"{side}_hip", f"{side}_knee", f"{side}_ankle"
    obj.lines.append(f"o {side.title()}Leg")
    obj.part("legs", "steel", hip, hose(-THIGH - SHIN - 0.02, 0.02, 0.058, 7),
             blend("hips", (hip, 0.03, -0.06), (knee, -0.1, -0.34), (ankle, -0.32, -0.46)))
    obj.part("feet", "trim", ankle, box((0, -0.075, 0.045), (0.095, 0.075, 0.15), 0.07, 2))


MATERIALS = {
    "shell": ["Kd 0.9 0.3 0.05", "Ks 0.3 0.3 0.3", "Ns 60"],
    "trim": ["Kd 0.03 0.27 0.36", "Ks 0.3 0.3 0.3", "Ns 60"],
    "steel": ["Kd 0.3 0.33 0.38", "Ks 0.4 0.4 0.4", "Ns 40"],
    "lamp": ["Kd 0.9 0.6 0.08", "Ke 0.3 0.2 0.02", "Ks 0.5 0.5 0.5", "Ns 100"],
    "display": ["Kd 1 1 1", "Ks 0.2 0.2 0.2", "Ns 200", "map_Kd robot.png"],
}

# The texture.

TEXTURE_SIZE = 128
FACE: Region = (0, 0.36, 1, 1)
METER: Region = (0, 0, 0.75, 0.28)
BLANK: Region = (0.8, 0.05, 0.95, 0.2)


def texel(x: float, y: float) -> Vector:
    """The sRGB colour at a point, in texels from the top left."""

    def bar(center: float, top: float, bottom: float, radius: float) -> float:
        return math.hypot(x - center, y - min(max(y, top), bottom)) - radius

    arc, tips = abs(math.hypot(x - 64, y - 46) - 16), math.hypot(abs(x - 64) - 13.2, y - 55)
    smile = arc if y > 55 else tips
    glow, amber, green = (130, 245, 255), (255, 200, 80), (120, 235, 150)
    shapes = [(bar(38, 30, 39, 9), glow), (bar(90, 30, 39, 9), glow), (smile - 2.4, glow)]
    shapes += [(bar(20 + 14 * i, 105, 115, 4), green if i < 4 else amber) for i in range(5)]
    color: Vector = (22, 30, 44)
    for distance, ink in shapes:
        color = add(color, add(ink, color, -1), smoothstep(0.8, -0.8, distance))
    return color


def texture_png() -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    span = range(TEXTURE_SIZE)
    rows = [b"\0" + bytes(round(c) for x in span for c in texel(x + 0.5, y + 0.5)) for y in span]
    header = struct.pack(">IIBBBBB", TEXTURE_SIZE, TEXTURE_SIZE, 8, 2, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(b"".join(rows), 9))
    return b"\x89PNG\r\n\x1a\n" + chunks + chunk(b"IEND", b"")


# Poses. About X, a negative angle swings a limb forwards.


def pose(hips_height: float = HIP_HEIGHT, **angles: Vector) -> Pose:
    """Angles are Euler degrees. A joint named without a side stands for both, mirrored."""
    joints: Pose = {}
    for name, (x, y, z) in angles.items():
        targets = {name: 1} if name in JOINTS else {f"{s}_{name}": way for s, way in SIDES.items()}
        for target, way in targets.items():
            joints[target] = {"euler": rounded((x, y * way, z * way), 1)}
    if hips_height != HIP_HEIGHT:
        joints.setdefault("hips", {})["translation"] = rounded((0, hips_height, 0), 4)
    return joints


POSES = {
    "wave": pose(spine=(0, 0, -4), head=(-3, 8, -8), antenna=(0, 0, -14), left_elbow=(-20, 0, 0),
                 right_shoulder=(0, 0, -98), right_elbow=(0, 0, -52), right_wrist=(0, -70, -10)),
    "run": pose(0.66, hips=(0, -30, 0), spine=(8, 6, 0), chest=(4, 6, 0), head=(-12, 14, 0),
                antenna=(-30, 0, 0), elbow=(-75, 0, 0),
                left_shoulder=(50, 0, 20), right_shoulder=(-45, 0, -14),
                left_hip=(-62, 0, 0), left_knee=(55, 0, 0), left_ankle=(-8, 0, 0),
                right_hip=(28, 0, 0), right_knee=(50, 0, 0), right_ankle=(15, 0, 0)),
    "cheer": pose(0.72, spine=(-5, 0, 0), head=(-10, 0, 0), antenna=(15, 0, 0),
                  shoulder=(0, 0, 112), elbow=(0, 0, 32), wrist=(0, 70, 0),
                  hip=(-8, 0, 17), knee=(24, 0, 0), ankle=(12, 0, 0)),
    "sit": pose(0.14, hips=(0, -12, 0), spine=(-6, 0, 0), head=(0, 24, 9), antenna=(0, 0, 22),
                shoulder=(16, 0, 24), elbow=(-12, 0, 0), hip=(-96, 20, 0), knee=(14, 0, 0)),
}

WALK_FRAMES = 30


def walk(frame: int) -> Pose:
    phase = math.tau * frame / WALK_FRAMES
    angles: dict[str, Vector] = {
        "chest": (3, -7 * math.sin(phase), 0),
        "head": (-2, 5 * math.sin(phase), 2 * math.cos(phase)),
        "antenna": (12 * math.sin(2 * phase) - 6, 0, 0),
    }
    reach = 0.0
    for side, sign in SIDES.items():
        swing, lift = sign * math.sin(phase), smoothstep(-0.4, 1, sign * math.cos(phase))
        hip, knee = -26 * swing - 3 - 22 * lift, 6 + 56 * lift
        angles |= {
            f"{side}_hip": (hip, 0, 0),
            f"{side}_knee": (knee, 0, 0),
            f"{side}_ankle": (-hip - knee + 10 * lift, 0, 0),
            f"{side}_shoulder": (30 * swing, 0, 13 * sign),
            f"{side}_elbow": (14 * swing - 28, 0, 0),
        }
        leg = THIGH * math.cos(math.radians(hip)) + SHIN * math.cos(math.radians(hip + knee))
        reach = max(reach, leg)
    # The longer leg stands on the ground.
    return pose(HIP_HEIGHT - THIGH - SHIN + reach, **angles)


# Files.


def json_file(**lists: Sequence[object]) -> str:
    """Each element of each list gets a line."""
    text = '{"schema": 1'
    for key, items in lists.items():
        rows = ",\n".join(f"  {json.dumps(item)}" for item in items)
        text += f',\n "{key}": [\n{rows}]'
    return text + "}\n"


def joint_json(name: str, joint: Joint) -> dict[str, object]:
    half = math.radians(joint.roll) / 2
    rotation = {"rotation": rounded((0, 0, math.sin(half), math.cos(half)), 7)} if half else {}
    return {"name": name, "parent": joint.parent, "translation": joint.translation, **rotation}


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    obj = Obj()
    add_head(obj)
    add_body(obj)
    for side in SIDES:
        add_limbs(obj, side)

    materials = ["\n".join([f"newmtl {name}", *lines, ""]) for name, lines in MATERIALS.items()]
    joints = [joint_json(name, joint) for name, joint in JOINTS.items()]
    poses = [{"name": name, "joints": turns} for name, turns in POSES.items()]
    # The last frame repeats the first, so that the clip loops.
    frames = [{"joints": walk(frame % WALK_FRAMES)} for frame in range(WALK_FRAMES + 1)]
    (folder / "robot.obj").write_text("\n".join(obj.lines) + "\n")
    (folder / "robot.mtl").write_text("\n".join(materials))
    (folder / "robot.png").write_bytes(texture_png())
    (folder / "robot.rig.json").write_text(json_file(joints=joints, weights=obj.weights))
    (folder / "robot.poses.json").write_text(json_file(poses=poses))
    (folder / "robot.walk.json").write_text(json_file(poses=frames))


if __name__ == "__main__":
    main()
