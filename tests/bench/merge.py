"""Merging 20 clips into a character, against a Blender script that does the same."""

import shutil
from itertools import cycle, islice
from pathlib import Path

import inputs
from exported import BLENDER
from inputs import MESHTOOL
from timing import OUT, Command, race, report, run_once

CLIPS = 20
SCRIPT = """
import bpy, numpy
numpy.bool = bool  # Blender 3.4's glTF add-on predates numpy 1.24
bpy.ops.wm.read_factory_settings(use_empty=True)
importers = dict(glb=bpy.ops.import_scene.gltf, fbx=bpy.ops.import_scene.fbx, bvh=bpy.ops.import_anim.bvh)

def load(path):
    before = set(bpy.data.objects)
    importers[path.rpartition(".")[2].lower()](filepath=path)
    added = set(bpy.data.objects) - before
    return next(each for each in added if each.type == "ARMATURE"), added

character, _ = load({character!r})
for path in {clips!r}:
    armature, added = load(path)
    action = armature.animation_data.action
    character.animation_data_create().nla_tracks.new().strips.new(action.name, 1, action)
    for each in added:
        bpy.data.objects.remove(each)
bpy.ops.export_scene.gltf(filepath={output!r})
"""


def race_merging(files: list[Path], runs: int) -> None:
    """`files` are a character and then clips for its skeleton, which are repeated to make 20."""
    character = files[0] if files else inputs.character()
    walk: Command = [MESHTOOL, "convert", character, "--animation=0", "-o-", "--to=bvh"]
    sources = files[1:] or [inputs.printed_by("walk.bvh", walk)]
    inputs.FOLDER.mkdir(exist_ok=True)
    clips = [
        str(shutil.copy(source, inputs.FOLDER / f"clip{i}{source.suffix}"))
        for i, source in enumerate(islice(cycle(sources), CLIPS))
    ]
    script = SCRIPT.format(character=str(character), clips=clips, output=str(OUT / "theirs.glb"))
    options = [f"--animation={clip}" for clip in clips]
    costs = race({"meshtool": [MESHTOOL, "convert", character, *options, "-o", OUT / "ours.glb"]}, runs)
    costs["Blender"] = run_once([*BLENDER, script])  # it takes minutes
    report(f"{CLIPS} clips into {character.name}", costs)
