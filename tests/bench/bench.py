"""Times meshtool beside other tools. docs/performance.md has the method and the figures."""

import argparse
import shlex
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import exported
import inputs
import rigging
import packing
from inputs import FOLDER, KINDS, MESHTOOL, ROOT
from merge import race_merging
from timing import OUT, Command, race, report

BLENDER_SCRIPT = """
import bpy, numpy
numpy.bool = bool  # Blender 3.4's importer predates numpy 1.24
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 99
bpy.ops.import_scene.gltf(filepath={source!r})
bpy.ops.wm.obj_export(filepath={output!r}, export_animation=True, start_frame=0, end_frame=99)
"""
KEPT = FOLDER / "kept"  # for outputs that each run replaces


@dataclass
class Plan:
    runs: int
    loaders: dict[str, list[str]]
    files: list[Path]

    def inputs(self, megabytes: int) -> list[Path]:
        return self.files or [inputs.generated(kind, megabytes) for kind in KINDS]

    def other_loaders(self, path: Path) -> dict[str, Command]:
        return {name: [*command, path] for name, command in self.loaders.items()}


def size_of(path: Path) -> float:
    return path.stat().st_size / 1e6


def loading(path: Path, *options: str) -> Command:
    return [MESHTOOL, "convert", path, "--to=bin", "-o/dev/null", *options]


def real(plan: Plan) -> None:
    """Ends with each command's time over meshtool's, as a geometric mean of the files."""
    for files, others in (plan.files or exported.obj_files(), True), ([] if plan.files else exported.other_files(), False):
        ratios: dict[str, list[float]] = {}
        for path in files:
            ours = {"meshtool": loading(path), "meshtool, one thread": loading(path, "--threads=1")}
            costs = race(ours | (plan.other_loaders(path) if others else {}), plan.runs)
            report(f"{path.name} to indexed buffers", costs, size_of(path))
            for name, cost in costs.items():
                ratios.setdefault(name, []).append(cost.seconds / costs["meshtool"].seconds)
        for name, each in ratios.items():
            print(f"{name}: {statistics.geometric_mean(each):.2f}x on the mean")


def folder(plan: Plan) -> None:
    models = plan.files or exported.small_models()
    loop = 'out=$1; shift; for f; do n=${f##*/}; gltfpack -noq -i "$f" -o "$out/${n%.*}.glb"; done'
    halves = [shlex.join(["sh", "-c", loop, "sh", str(OUT), *map(str, models[i::2])]) for i in range(2)]
    script = inputs.FOLDER / "pack.sh"
    script.write_text(" & ".join(halves) + "; wait")
    commands: dict[str, Command] = {
        "meshtool": [MESHTOOL, "convert", *models, "-o", OUT / "{stem}.glb"],
        "two loops of gltfpack": ["sh", script],
    }
    report(f"{len(models)} small models to GLB", race(commands, min(plan.runs, 3)))


def load(plan: Plan) -> None:
    for path in plan.inputs(200) + ([] if plan.files else [inputs.long_numbers()]):
        ours = {"meshtool": loading(path), "meshtool, one thread": loading(path, "--threads=1")}
        costs = race(ours | plan.other_loaders(path), plan.runs)
        report(f"{path.name} to indexed buffers", costs, size_of(path))


def quick(plan: Plan) -> None:
    for path in plan.inputs(200):
        commands: dict[str, Command] = {
            "wc -l": ["wc", "-l", path],
            "meshtool": [MESHTOOL, "info", "--quick", path],
        }
        report(f"info --quick {path.name}", race(commands, plan.runs), size_of(path))


def skin(plan: Plan) -> None:
    subprocess.run([inputs.BUILD / "tests/bench_skin"], check=True)


def start(plan: Plan) -> None:
    commands: dict[str, Command] = {
        "an empty C program": [inputs.empty_program()],
        "meshtool": [MESHTOOL, "info", ROOT / "samples/cube.obj"],
    }
    report("info on a cube", race(commands, 100 * plan.runs))


def convert(plan: Plan) -> None:
    for path in plan.inputs(50):
        to_buffers: dict[str, Command] = {
            "meshtool": [MESHTOOL, "convert", path, "-o", OUT / "ours.bin"],
            "gltfpack -noq": ["gltfpack", "-noq", "-i", path, "-o", OUT / "theirs.glb"],
        }
        report(f"{path.name} to a file of buffers", race(to_buffers, min(plan.runs, 3)))
        to_text: dict[str, Command] = {
            "meshtool": [MESHTOOL, "convert", path, "-o", OUT / "ours.obj"],
            "assimp export": ["assimp", "export", path, OUT / "theirs.obj"],
        }
        report(f"{path.name} to OBJ", race(to_text, min(plan.runs, 3)))


def pack(plan: Plan) -> None:
    packing.compare(plan.files or [exported.sculpt(), exported.props(), inputs.character()], plan.runs)


def frames(plan: Plan) -> None:
    source = inputs.character()
    script = BLENDER_SCRIPT.format(source=str(source), output=str(OUT / "theirs.obj"))
    skinning: Command = [MESHTOOL, "skin", source, "--animation=0", "--fps=99", "-o"]
    commands: dict[str, Command] = {
        "meshtool": [*skinning, OUT / "{pose}.obj"],
        "meshtool, replacing": [*skinning, KEPT / "{pose}.obj"],
        "Blender": [*exported.BLENDER, script],
    }
    report("100 frames of a character to OBJ files", race(commands, min(plan.runs, 3)))


def merge(plan: Plan) -> None:
    race_merging(plan.files, min(plan.runs, 3))


def gate(plan: Plan) -> None:
    for path in plan.files or [inputs.character(), inputs.large_robot()]:
        for fps in 30, 1000:
            clips: Command = [path, "--animation=all", f"--fps={fps}"]
            commands: dict[str, Command] = {
                "skin --bounds": [MESHTOOL, "skin", *clips, "--bounds"],
                "check": [MESHTOOL, "check", *clips],
            }
            report(f"all clips of {path.name} at {fps} frames a second", race(commands, plan.runs))


def rig(plan: Plan) -> None:
    mesh, skeleton = rigging.figure(200_000), rigging.skeleton()
    blender = [*exported.BLENDER, rigging.BLENDER_SCRIPT.format(mesh=str(mesh), skeleton=str(skeleton))]
    binding: Command = [MESHTOOL, "rig", "--skeleton", skeleton, "-o", OUT / "ours.glb"]
    commands: dict[str, Command] = {
        "meshtool": [*binding, mesh],
        "meshtool, one thread": [*binding, mesh, "--threads=1"],
        "meshtool, half as many": [*binding, rigging.figure(100_000)],
    }
    report("weights for 200,000 vertices", race(commands, min(plan.runs, 3)))
    # Blender takes over a minute, so it runs once, and times its weights without its reading.
    lines = subprocess.run(blender, check=True, capture_output=True, text=True).stdout.splitlines()
    print("\n".join(f"  Blender's {line}" for line in lines if line.startswith(("weights", "unweighted"))))


def cold(plan: Plan) -> None:
    for path in plan.inputs(200):
        commands = {"meshtool": loading(path)} | plan.other_loaders(path)
        report(f"{path.name} after 5 idle seconds", race(commands, 3, 5), size_of(path))


def scale(plan: Plan) -> None:
    for kind in KINDS:
        sizes = {f"{size} MB": loading(inputs.generated(kind, size)) for size in (200, 2000)}
        report(f"{kind} at two sizes", race(sizes, 3))
        inputs.generated(kind, 2000).unlink()
    for shape in inputs.AWKWARD_SHAPES:
        counts = {f"{n} faces": loading(inputs.awkward(shape, n)) for n in (100_000, 1_000_000)}
        report(shape, race(counts, 3))


def gpu(plan: Plan) -> None:
    subprocess.run([inputs.BUILD / "tests/bench_skin", "--gpu"], check=True)
    for path in inputs.large_tube(), inputs.large_robot():
        for poses in 1, 2000, 5000, 20000:
            clip = "--animation=0", f"--fps={poses}", f"--frames=0..{poses - 1}"
            commands: dict[str, Command] = {
                device: [MESHTOOL, "skin", path, *clip, "--bounds", "--device", device]
                for device in ("gpu", "cpu")
            }
            report(f"bounds of {path.name} in {poses} poses", race(commands, min(plan.runs, 5)))


PARTS: dict[str, Callable[[Plan], None]] = {
    part.__name__: part for part in (real, folder, load, quick, skin, start, convert, pack, frames, merge, gate, rig, cold, scale, gpu)
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}; by default all but the last three")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--file", type=Path, action="append", default=[], help="use this input instead")
    parser.add_argument(
        "--loader",
        metavar="NAME=COMMAND",
        action="append",
        default=[],
        help="also time this command, with the OBJ's path after it",
    )
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    loaders = {name: shlex.split(line) for name, _, line in (each.partition("=") for each in given.loader)}
    for name in given.parts or list(PARTS)[:-3]:
        PARTS[name](Plan(given.runs, loaders, given.file))
    for folder in OUT, KEPT:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
