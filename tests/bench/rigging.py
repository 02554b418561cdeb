"""The inputs of the race with Blender's automatic weights."""

import json
import subprocess
from pathlib import Path

from inputs import MESHTOOL, ROOT, made
from timing import Command

SCALE = "--scale=100"  # in metres, the faces are too small for Blender to find a solution

# Blender reads the same two files. A bone ends at its first child, or else goes on a little.
BLENDER_SCRIPT = """
import bpy, json, time
from mathutils import Vector
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.obj_import(filepath={mesh!r}, forward_axis="Y", up_axis="Z")
mesh = bpy.context.selected_objects[0]
bpy.ops.object.armature_add(enter_editmode=True)
bones = bpy.context.object.data.edit_bones
bones.remove(bones[0])
for joint in json.load(open({skeleton!r}))["joints"]:
    bone = bones.new(joint["name"])
    bone.parent = bones.get(joint.get("parent") or "")
    step = Vector(joint["translation"])
    bone.head = step + (bone.parent.head if bone.parent else Vector())
    bone.tail = bone.head + 0.08 * step.normalized()
    if bone.parent and len(bone.parent.children) == 1:
        bone.parent.tail = bone.head
bpy.ops.object.mode_set(mode="OBJECT")
mesh.select_set(True)
start = time.perf_counter()
bpy.ops.object.parent_set(type="ARMATURE_AUTO")
print("weights alone: %.2f s" % (time.perf_counter() - start))
print("unweighted vertices:", sum(not vertex.groups for vertex in mesh.data.vertices))
"""


def figure(vertices: int) -> Path:
    """The sample figure with about this many vertices, up to 250,000."""
    edits = SCALE, "--normals=none", "--subdivide=3", f"--simplify={vertices / 250_000}"
    command: Command = [MESHTOOL, "convert", "-q", ROOT / "samples/figure.obj", *edits, "-o"]
    return made(f"figure-{vertices}.obj", lambda path: subprocess.run([*command, path], check=True))


def skeleton() -> Path:
    def make(path: Path) -> None:
        fit: Command = [MESHTOOL, "rig", ROOT / "samples/figure.obj", "--skeleton=humanoid", SCALE, "-o/dev/null"]
        subprocess.run([*fit, "--to=glb", "--write-rig", path], check=True)
        path.write_text(json.dumps({"schema": 1, "joints": json.loads(path.read_text())["joints"]}))

    return made("figure-skeleton.json", make)
