#!/usr/bin/env python3
"""Writes the sample figure, which has no rig, and a walk for a skeleton of other proportions.

Usage: make_figure.py [FOLDER]

Y is up, and both face +Z. The figure is in metres and in an A pose; the walk is in centimetres.
"""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path

Vector = tuple[float, ...]
Cell = tuple[int, ...]
Quad = list[Vector]

# The figure is rounded cones that melt into each other: two ends, each with its radius.
CONES = [
    ((0, 1.5, 0.01), 0.135, (0, 1.45, 0.025), 0.11),  # head
    ((0, 1.48, 0.14), 0.015, (0, 1.46, 0.15), 0.02),  # nose
    ((0, 1.38, 0), 0.05, (0, 1.26, -0.01), 0.055),  # neck
    ((0.06, 1.17, 0), 0.11, (0.03, 0.98, 0), 0.1),  # chest
    ((0.03, 0.98, 0), 0.1, (0.055, 0.84, -0.005), 0.105),  # belly
    ((0.18, 1.22, -0.01), 0.06, (0.37, 1.07, -0.02), 0.048),  # upper arm
    ((0.37, 1.07, -0.02), 0.048, (0.54, 0.94, 0), 0.032),  # forearm
    ((0.57, 0.915, 0.005), 0.04, (0.63, 0.87, 0.01), 0.034),  # hand
    ((0.565, 0.915, 0.03), 0.028, (0.575, 0.905, 0.065), 0.025),  # thumb
    ((0.092, 0.8, 0), 0.078, (0.11, 0.45, 0.01), 0.057),  # thigh
    ((0.11, 0.45, 0.01), 0.057, (0.12, 0.1, -0.01), 0.042),  # shin
    ((0.12, 0.052, -0.02), 0.052, (0.13, 0.042, 0.12), 0.042),  # foot
]
MELT = 0.03
STEP = 0.025
COLOURS = {
    "skin": (0.85, 0.6, 0.45),
    "shirt": (0.85, 0.3, 0.2),
    "trousers": (0.2, 0.33, 0.55),
    "dark": (0.16, 0.12, 0.1),
}


def mix(a: Vector, b: Vector, share: float) -> Vector:
    return tuple(x + (y - x) * share for x, y in zip(a, b))


def mean(points: list[Vector]) -> Vector:
    return tuple(sum(axis) / len(points) for axis in zip(*points))


def body(point: Vector) -> float:
    """About how far outside the figure a point is."""
    point = (abs(point[0]), point[1], point[2])
    nearest = math.inf
    for start, first, end, second in CONES:
        along = sum((p - a) * (b - a) for p, a, b in zip(point, start, end)) / math.dist(start, end) ** 2
        share = min(max(along, 0), 1)
        distance = math.dist(point, mix(start, end, share)) - first - (second - first) * share
        overlap = max(MELT - abs(nearest - distance), 0)
        nearest = min(nearest, distance) - overlap**2 / (4 * MELT)
    return nearest


def moved(cell: Cell, axis: int, by: int) -> Cell:
    return tuple(x + by * (i == axis) for i, x in enumerate(cell))


def surface_net(field: Callable[[Vector], float], step: float, low: Vector, high: Vector) -> list[Quad]:
    """A quad across each edge of a grid that the surface crosses, with a corner in each cell around it."""
    ranges = [range(math.floor(a / step), math.ceil(b / step) + 1) for a, b in zip(low, high)]
    values = {cell: field(tuple(x * step for x in cell)) for cell in product(*ranges)}
    crossings: dict[Cell, list[Vector]] = {}
    rings = []
    for (cell, here), axis in product(values.items(), range(3)):
        there = values.get(moved(cell, axis, 1), here)
        if (here < 0) != (there < 0):
            u, v = (axis + 1) % 3, (axis + 2) % 3
            ring = [cell, moved(cell, u, -1), moved(moved(cell, u, -1), v, -1), moved(cell, v, -1)]
            rings.append(ring if here < 0 else ring[::-1])
            for around in ring:
                crossings.setdefault(around, []).append(mix(cell, moved(cell, axis, 1), here / (here - there)))
    corners = {cell: tuple(round(x * step, 4) + 0 for x in mean(points)) for cell, points in crossings.items()}
    return [[corners[cell] for cell in ring] for ring in rings]


def material(quad: Quad) -> str:
    x, y, z = mean(quad)
    if y < 0.112 or y > 1.562 or (y > 1.412 and z < -0.012):
        return "dark"
    if y > 1.312 or abs(x) > 0.337:
        return "skin"
    return "shirt" if y > 0.887 else "trousers"


def eye(side: int) -> list[Quad]:
    """A loose part, which rigging must keep in the face."""
    middle = (0.05 * side, 1.51, 0.125)
    low, high = (tuple(x + reach for x in middle) for reach in (-0.03, 0.03))
    return surface_net(lambda point: math.dist(point, middle) - 0.019, 0.01, low, high)


def smooth_normals(quads: Iterable[Quad]) -> dict[Vector, Vector]:
    """Each corner's, from the cross products of its quads' diagonals."""
    around: dict[Vector, list[Vector]] = {}
    for quad in quads:
        u, v = ([b - a for a, b in zip(quad[i], quad[i + 2])] for i in (0, 1))
        for corner in quad:
            around.setdefault(corner, []).append(tuple(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)))
    means = {corner: mean(normals) for corner, normals in around.items()}
    return {corner: tuple(round(x / math.hypot(*each), 3) + 0 for x in each) for corner, each in means.items()}


def obj_lines() -> Iterator[str]:
    groups: dict[str, list[Quad]] = {name: [] for name in COLOURS}
    for quad in surface_net(body, STEP, (-0.7, -0.03, -0.17), (0.7, 1.68, 0.2)):
        groups[material(quad)].append(quad)
    groups["dark"] += eye(1) + eye(-1)
    normals = smooth_normals(quad for quads in groups.values() for quad in quads)
    numbers = {corner: f"{number}//{number}" for number, corner in enumerate(normals, 1)}
    yield "mtllib figure.mtl"
    yield "o Figure"
    yield from ("v {:g} {:g} {:g}".format(*corner) for corner in normals)
    yield from ("vn {:g} {:g} {:g}".format(*normal) for normal in normals.values())
    for name, quads in groups.items():
        yield f"usemtl {name}"
        yield from ("f " + " ".join(numbers[corner] for corner in quad) for quad in quads)


def mtl_lines() -> Iterator[str]:
    for name, colour in COLOURS.items():
        yield "newmtl {}\nKd {} {} {}".format(name, *colour)


# The walk. Each joint has a parent and an offset, and one named End is an End Site.
FRAMES = 30
THIGH = SHIN = 42
JOINTS: dict[str, tuple[str, Vector]] = {
    "Hips": ("", (0, 96, 0)),
    "Spine": ("Hips", (0, 12, 0)),
    "Chest": ("Spine", (0, 16, 0)),
    "Neck": ("Chest", (0, 22, 0)),
    "Head": ("Neck", (0, 10, 0)),
    "HeadEnd": ("Head", (0, 18, 0)),
}
for prefix, sign in ("Left", 1), ("Right", -1):
    JOINTS |= {
        f"{prefix}Arm": ("Chest", (18 * sign, 17, 0)),
        f"{prefix}ForeArm": (f"{prefix}Arm", (28 * sign, 0, 0)),
        f"{prefix}Hand": (f"{prefix}ForeArm", (25 * sign, 0, 0)),
        f"{prefix}HandEnd": (f"{prefix}Hand", (17 * sign, 0, 0)),
        f"{prefix}UpLeg": ("Hips", (9 * sign, -4, 0)),
        f"{prefix}Leg": (f"{prefix}UpLeg", (0, -THIGH, 0)),
        f"{prefix}Foot": (f"{prefix}Leg", (0, -SHIN, 0)),
        f"{prefix}FootEnd": (f"{prefix}Foot", (0, -8, 16)),
    }


def hierarchy(name: str, indent: str = "") -> Iterator[str]:
    parent, offset = JOINTS[name]
    yield indent + ("End Site" if name.endswith("End") else f"{'JOINT' if parent else 'ROOT'} {name}")
    yield indent + "{"
    yield indent + "  OFFSET {} {} {}".format(*offset)
    if not name.endswith("End"):
        start = "3" if parent else "6 Xposition Yposition Zposition"
        yield f"{indent}  CHANNELS {start} Xrotation Zrotation Yrotation"
    for child, (above, _) in JOINTS.items():
        if above == name:
            yield from hierarchy(child, indent + "  ")
    yield indent + "}"


def frame(turn: float) -> list[float]:
    """The channels at a point of the cycle, in radians. The walk stays on the spot."""
    angles: dict[str, Vector] = {"Hips": (2, 0, -4 * math.cos(turn)), "Chest": (2, 0, 9 * math.cos(turn))}
    angles["Head"] = (-3, 0, -4 * math.cos(turn))
    reach = 0.0
    for side, mirror, phase in ("Left", 1, turn), ("Right", -1, turn + math.pi):
        hip = -8 - 24 * math.cos(phase)
        knee = 8 + 52 * max(-math.sin(phase + 0.45), 0) ** 2
        angles[f"{side}UpLeg"] = (hip, 0, 0)
        angles[f"{side}Leg"] = (knee, 0, 0)
        angles[f"{side}Foot"] = (-0.55 * (hip + knee) - 2, 0, 0)
        angles[f"{side}Arm"] = (24 * math.cos(phase), -76 * mirror, 0)
        angles[f"{side}ForeArm"] = (0, 0, (-24 + 12 * math.cos(phase)) * mirror)
        reach = max(reach, THIGH * math.cos(math.radians(hip + 2)) + SHIN * math.cos(math.radians(hip + knee + 2)))
    names = (line.split()[1] for line in hierarchy("Hips") if line.split()[0] in ("ROOT", "JOINT"))
    turned = (angles.get(name, (0, 0, 0)) for name in names)
    return [0, 12 + reach, 0, *(angle for each in turned for angle in each)]


def bvh_lines() -> Iterator[str]:
    yield "HIERARCHY"
    yield from hierarchy("Hips")
    yield f"MOTION\nFrames: {FRAMES}\nFrame Time: {1 / 30:.7f}"
    for i in range(FRAMES):
        yield " ".join(f"{round(value, 2) + 0:g}" for value in frame(2 * math.pi * i / FRAMES))


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for name, lines in ("figure.obj", obj_lines()), ("figure.mtl", mtl_lines()), ("walk.bvh", bvh_lines()):
        (folder / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
