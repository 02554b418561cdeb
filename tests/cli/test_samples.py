"""The samples are clean, and are what their script and meshtool make."""

import json
import subprocess
import sys
import unittest

from harness import SAMPLES, CliTest

ROBOT = (SAMPLES / "robot.obj", "--rig", SAMPLES / "robot.rig.json")


class Samples(CliTest):
    def test_they_pass_every_rule(self):
        every_rule = ("--strict", "--deny", "open-edge", "--deny", "unused-material")
        for model in ([SAMPLES / "cube.obj"], [SAMPLES / "figure.obj"], ROBOT, [SAMPLES / "robot.glb"]):
            self.assertEqual(self.meshtool("check", *model, *every_rule).err, "")

    def test_the_script_makes_the_robot(self):
        subprocess.run([sys.executable, SAMPLES / "make_robot.py", self.folder], check=True)
        self.meshtool("diff", SAMPLES / "robot.obj", "robot.obj", "--tolerance", "position=2e-4")
        for name in ("robot.rig.json", "robot.poses.json", "robot.walk.json"):
            self.assertEqual(self.read(name), (SAMPLES / name).read_bytes(), name)

    def test_the_script_makes_the_figure(self):
        subprocess.run([sys.executable, SAMPLES / "make_figure.py", self.folder], check=True)
        self.meshtool("diff", SAMPLES / "figure.obj", "figure.obj", "--tolerance", "position=2e-4,normal=1deg")
        self.assertEqual(self.read("walk.bvh"), (SAMPLES / "walk.bvh").read_bytes())

    def test_the_glb_walks_as_the_obj_does(self):
        self.meshtool("skin", *ROBOT, "--poses", SAMPLES / "robot.walk.json", "-o", "obj.meshbin")
        self.meshtool("skin", SAMPLES / "robot.glb", "--animation", "Walk", "-o", "glb.meshbin")
        # The blobs keep their sources' materials, and glTF words those differently.
        report = json.loads(self.meshtool("diff", "obj.meshbin", "glb.meshbin", "--json", code=1).out)
        self.assertEqual({each["kind"] for each in report["mismatches"]}, {"material"})
        self.assertEqual([each["ok"] for each in report["attributes"]], [True] * 3)


if __name__ == "__main__":
    unittest.main()
