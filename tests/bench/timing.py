"""Timing commands side by side."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Sequence, Union

Command = Sequence[Union[str, Path]]
RUNS_PER_TURN = 3
OUT = Path(__file__).resolve().parents[2] / "build/bench/out"  # emptied before each run


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run_once(command: Command) -> Cost:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"exit {process.returncode}: {' '.join(map(str, command))}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def race(commands: Mapping[str, Command], runs: int, idle_seconds: float = 0) -> dict[str, Cost]:
    """Medians. The commands take turns, so that noise falls on all alike, and warm up at each."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for done in range(0, runs, RUNS_PER_TURN):
        for name, command in commands.items():
            run_once(command)
            for _ in range(min(RUNS_PER_TURN, runs - done)):
                time.sleep(idle_seconds)
                costs[name].append(run_once(command))
    return {
        name: Cost(
            statistics.median(cost.seconds for cost in each),
            statistics.median(cost.cpu_seconds for cost in each),
            statistics.median(cost.peak_megabytes for cost in each),
        )
        for name, each in costs.items()
    }


def report(title: str, costs: Mapping[str, Cost], megabytes: float = 0) -> None:
    """The ratio is each command's time over the first one's."""
    print(title)
    first = next(iter(costs.values()))
    for name, cost in costs.items():
        rate = f"{megabytes / cost.seconds:7.0f} MB/s" if megabytes else ""
        print(
            f"  {name:22}{cost.seconds * 1000:10.2f} ms {cost.seconds / first.seconds:7.2f}x"
            f"  cpu {cost.cpu_seconds * 1000:8.0f} ms  peak {cost.peak_megabytes:5.0f} MB{rate}",
            flush=True,
        )
