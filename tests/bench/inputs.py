"""The benchmarks' input files, made on first use."""

import json
import math
import subprocess
from pathlib import Path
from typing import Callable, Iterator

from timing import Command

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
MESHTOOL = BUILD / "meshtool"
FOLDER = BUILD / "bench"
KINDS = "scan", "dcc", "voxel"


def made(name: str, make: Callable[[Path], object]) -> Path:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        partial = path.with_name("partial-" + name)
        make(partial)
        partial.rename(path)
    return path


def printed_by(name: str, command: Command) -> Path:
    def make(path: Path) -> None:
        with path.open("wb") as file:
            subprocess.run(command, stdout=file, cwd=FOLDER, check=True)

    return made(name, make)


def generated(kind: str, megabytes: int) -> Path:
    generator = BUILD / "tests/bench_generate_obj"
    return printed_by(f"{kind}-{megabytes}.obj", [generator, kind, str(megabytes), f"{kind}.mtl"])


def long_numbers() -> Path:
    """Scaled by pi, nearly every coordinate needs 16 or 17 digits."""
    source = generated("scan", 50)
    return printed_by("long.obj", [MESHTOOL, "convert", source, "-qo-", "--scale=3.14159265358979"])


def character() -> Path:
    """The walking robot, with about 30,000 vertices."""
    edits = "--subdivide=2", "--simplify=0.44"
    command: Command = [MESHTOOL, "convert", ROOT / "samples/robot.glb", *edits, "-o-", "--to=glb"]
    return printed_by("character.glb", command)


def large_robot() -> Path:
    """About 1 M vertices, most of them on one joint."""
    command: Command = [MESHTOOL, "convert", ROOT / "samples/robot.glb", "--subdivide=4"]
    return printed_by("large-robot.glb", [*command, "-o-", "--to=glb"])


def large_tube() -> Path:
    """1 M vertices, each on four of 64 joints, which bend for a second."""
    ring, count, joints = 100, 1_000_000, 64

    def lines() -> Iterator[str]:
        for v in range(count):
            angle, along = math.tau * (v % ring) / ring, v / count * (joints - 3)
            yield f"v {math.cos(angle):.5f} {along + 1:.5f} {math.sin(angle):.5f}\n"
            weights = (f"{int(along) + i} {w}" for i, w in enumerate((0.15, 0.5, 0.3, 0.05)))
            yield f"vw {v} {' '.join(weights)}\n"
        for v in range(1, count - ring):
            yield f"f {v} {v + ring} {v + ring + 1} {v + 1}\n"

    def written(name: str, text: Callable[[], str]) -> Path:
        return made(name, lambda path: path.write_text(text()))

    chain = [
        {"name": f"j{i}", "parent": f"j{i - 1}" if i else None, "translation": [0, min(i, 1), 0]}
        for i in range(joints)
    ]
    poses = [{"joints": {f"j{i}": {"rotation": [0, 0, z, 1]} for i in range(joints)}} for z in (0, 0.02)]
    mesh = written("tube.obj", lambda: "".join(lines()))
    rig = written("tube.rig.json", lambda: json.dumps({"joints": chain}))
    bend = written("tube.poses.json", lambda: json.dumps({"poses": poses}))
    command: Command = [MESHTOOL, "convert", mesh, "--rig", rig, "--poses", bend, "--fps=1"]
    return printed_by("large-tube.glb", [*command, "-o-", "--to=glb"])


def empty_program() -> Path:
    def make(path: Path) -> None:
        source = b"int main(void) { return 0; }"
        subprocess.run(["cc", "-O2", "-xc", "-", "-o", path], input=source, check=True)

    return made("empty", make)


AWKWARD_SHAPES = {
    "a material per face": "usemtl m{i}\nv {i} 0 0\nv {i} 1 0\nv {i} 0 1\nf -1 -2 -3\n",
    "a group per face": "g g{i}\nv {i} 0 0\nv {i} 1 0\nv {i} 0 1\nf -1 -2 -3\n",
    "usemtl before each face": "usemtl m{odd}\nv {i} 0 0\nv {i} 1 0\nv {i} 0 1\nf -1 -2 -3\n",
    "one shared position": "v {i} 1 0\nv {i} 0 1\nvt {i} 0\nf 1/-1 -1/-1 -2/-1\n",
    "relative indices, CRLF": "v {i} 0 0\r\nv {i} 1 0\r\nv {i} 0 1\r\nf -1 -2 -3\r\n",
}


def awkward(shape: str, faces: int) -> Path:
    def lines() -> Iterator[str]:
        return (AWKWARD_SHAPES[shape].format(i=i, odd=i % 2) for i in range(faces))

    def make(path: Path) -> None:
        with path.open("w", newline="") as file:
            file.writelines(lines())

    return made(f"awkward-{list(AWKWARD_SHAPES).index(shape)}-{faces}.obj", make)
