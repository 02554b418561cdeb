"""A user's project, outside the checkout."""

import json
import os
import shutil
import subprocess

from harness import MESHTOOL, SAMPLES, CliTest


class ConsumerTest(CliTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.folder / "samples")
        self.prefix = self.folder / "prefix"
        self.env = {**os.environ, "CMAKE_PREFIX_PATH": str(self.prefix)}
        self.env["PATH"] = f"{self.prefix}/bin:{os.environ['PATH']}"

    def shell(self, script):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, f"{script}\n{done.stdout}\n{done.stderr}")
        return done.stdout

    def install(self):
        self.shell(f"cmake --install '{MESHTOOL.parent}' --prefix prefix")
        (libraries,) = self.prefix.glob("lib*")
        self.env["LD_LIBRARY_PATH"] = str(libraries)
        self.env["PKG_CONFIG_PATH"] = str(libraries / "pkgconfig")

    def assert_skins_the_robot(self, program):
        lines = self.meshtool("skin", SAMPLES / "robot.glb", "--animation", 0, "--bounds").out
        boxes = [json.loads(line)["bounds"] for line in lines.splitlines()]
        heights = [line.split()[3] for line in self.shell(f"{program} samples/robot.glb").splitlines()]
        self.assertEqual(len(heights), 31)
        self.assertNear([*map(float, heights)], [box["max"][1] - box["min"][1] for box in boxes], 1e-3)
