"""Small GLB files beside gltfpack's: their size, how far their vertices stray, and the time."""

import json
import math
import statistics
import subprocess
from bisect import bisect
from pathlib import Path
from typing import Optional

from inputs import FOLDER, MESHTOOL
from timing import Command, race

Point = tuple[float, ...]
MOMENTS = 0.23, 0.61  # shares of a clip's length
CLIPS = 2
SAMPLES = 2000


def printed(*arguments: str | Path) -> str:
    return subprocess.run([MESHTOOL, *arguments], check=True, capture_output=True, text=True).stdout


def clips_of(path: Path) -> dict[str, float]:
    return {clip["name"]: clip["duration"] for clip in json.loads(printed("list", "animations", path, "--json"))}


def posed(path: Path, pose: Optional[tuple[str, float]]) -> list[Point]:
    command = ["skin", f"--animation={pose[0]}", f"--time={pose[1]}"] if pose else ["convert"]
    lines = printed(*command, path, "--weights=all", "--to=obj", "-o-").splitlines()
    return sorted({tuple(map(float, line.split()[1:4])) for line in lines if line.startswith("v ")})


def distance_to_nearest(point: Point, points: list[Point]) -> float:
    """The points are sorted by x, so the search ends where x alone is too far."""
    start = bisect(points, point)
    nearest = math.inf
    for side in range(start, len(points)), range(start - 1, -1, -1):
        for i in side:
            if abs(points[i][0] - point[0]) >= nearest:
                break
            nearest = min(nearest, math.dist(point, points[i]))
    return nearest


def errors(source: Path, outputs: list[Path]) -> list[float]:
    """For each output, the root mean square distance from its vertices to the source's nearest, over
    the model's longest side. It is taken at rest and in clips that all the files have."""
    kept = [clips_of(output) for output in outputs]
    clips = [(name, seconds) for name, seconds in clips_of(source).items() if all(name in each for each in kept)]
    distances: list[list[float]] = [[] for _ in outputs]
    for pose in [None, *((name, share * seconds) for name, seconds in clips[:CLIPS] for share in MOMENTS)]:
        exact = posed(source, pose)
        size = max(max(axis) - min(axis) for axis in zip(*exact))
        for output, found in zip(outputs, distances):
            points = posed(output, pose)
            found += [distance_to_nearest(point, exact) / size for point in points[:: 1 + len(points) // SAMPLES]]
    return [math.hypot(*found) / math.sqrt(len(found)) for found in distances]


def compare(sources: list[Path], runs: int) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    outputs = [FOLDER / "packed-by-meshtool.glb", FOLDER / "packed-by-gltfpack.glb"]
    ratios = []
    print(f"{'meshtool and gltfpack':28}{'bytes':>18}{'error':>20}{'ms':>18}{'cpu ms':>18}")
    for source in sources:
        commands: dict[str, Command] = {
            "meshtool": [MESHTOOL, "convert", source, "--compress=meshopt", "--quantize", "--optimize", "-o", outputs[0]],
            "gltfpack": ["gltfpack", "-cc", "-kn", "-km", "-i", source, "-o", outputs[1]],
        }
        costs = race(commands, runs).values()
        pairs: list[list[float]] = [
            [output.stat().st_size for output in outputs],
            errors(source, outputs),
            [cost.seconds * 1000 for cost in costs],
            [cost.cpu_seconds * 1000 for cost in costs],
        ]
        forms = "9.0f", "10.2e", "9.1f", "9.1f"
        print(f"{source.name[:28]:28}", *(format(x, form) for pair, form in zip(pairs, forms) for x in pair), sep="", flush=True)
        ratios.append([(ours + 1e-12) / (theirs + 1e-12) for ours, theirs in pairs])
    for name, each in zip(("size", "error", "time", "cpu time"), zip(*ratios)):
        print(f"{name}: {statistics.geometric_mean(each):.3f} times gltfpack's on the mean ({min(each):.2f} to {max(each):.2f})")
