"""Files as real programs write them, made on first use by Blender, assimp and MeshLab."""

import subprocess
from pathlib import Path

from inputs import FOLDER, made
from timing import Command

# Blender takes its Python library from the first python3 on the PATH, and needs Debian's.
BLENDER = "env", "PATH=/usr/bin", "blender", "--background", "--python-exit-code", "1", "--python-expr"
MESHLAB = "xvfb-run", "--auto-servernum", "meshlabserver"

MONKEYS = """
import bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
for i in range({count}):
    bpy.ops.mesh.primitive_monkey_add(location=(3 * (i % 8), 3 * (i // 8), 0), rotation=(0, 0, i))
    monkey = bpy.context.object
    monkey.modifiers.new("smooth", "SUBSURF").levels = {levels}
    monkey.data.materials.append(bpy.data.materials.new("paint"))
    if {smooth}:
        bpy.ops.object.shade_smooth()
bpy.ops.wm.obj_export(filepath={path!r}, export_triangulated_mesh={triangles})
"""
PARTS = """
import bpy, random
random.seed(1)
shapes = "uv_sphere", "ico_sphere", "cylinder", "cone", "torus", "monkey", "cube"
bpy.ops.wm.read_factory_settings(use_empty=True)
for i in range(1000):
    getattr(bpy.ops.mesh, "primitive_%s_add" % random.choice(shapes))(rotation=(i, 2 * i, 0))
    bpy.ops.wm.obj_export(filepath={folder!r} + "/%d.obj" % i, export_materials=False)
    bpy.data.meshes.remove(bpy.context.object.data)
"""


def run(command: Command) -> None:
    subprocess.run(command, cwd=FOLDER, check=True, capture_output=True)


def from_blender(name: str, count: int, levels: int, smooth: bool, triangles: bool) -> Path:
    def make(path: Path) -> None:
        script = MONKEYS.format(count=count, levels=levels, smooth=smooth, triangles=triangles, path=str(path))
        run([*BLENDER, script])

    return made(name, make)


def from_assimp(name: str, source: Path, *options: str) -> Path:
    return made(name, lambda path: run(["assimp", "export", source, path, *options]))


def from_meshlab(name: str, source: Path, *options: str) -> Path:
    """MeshLab 2020 fails on many OBJ files, so it gets the source as PLY."""

    def make(path: Path) -> None:
        plain = from_assimp(f"{source.stem}.ply", source, "-fplyb", "-jiv", "-tri")
        run([*MESHLAB, "-i", plain, "-o", path, *options])

    return made(name, make)


def sculpt() -> Path:
    return from_blender("blender-sculpt.obj", count=1, levels=4, smooth=True, triangles=False)


def props() -> Path:
    return from_blender("blender-props.obj", count=12, levels=2, smooth=False, triangles=True)


def obj_files() -> list[Path]:
    return [
        sculpt(),
        props(),
        from_assimp("assimp-props.obj", props()),
        from_meshlab("meshlab-sculpt.obj", sculpt(), "-m", "vn"),
        from_meshlab("meshlab-props.obj", props()),
    ]


def other_files() -> list[Path]:
    """Text PLY, binary PLY and binary STL."""
    return [
        from_meshlab("meshlab-text.ply", sculpt(), "-m", "sa", "vn"),
        from_assimp("assimp-text.ply", props(), "-fply", "-jiv"),
        from_meshlab("meshlab-binary.ply", sculpt(), "-m", "vn", "vc"),
        from_assimp("assimp-binary.ply", props(), "-fplyb", "-jiv"),
        from_meshlab("meshlab-binary.stl", sculpt()),
        from_assimp("assimp-binary.stl", props(), "-fstlb"),
    ]


def small_models() -> list[Path]:
    def make(folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        run([*BLENDER, PARTS.format(folder=str(folder))])

    return sorted(made("small", make).iterdir())
