"""FBX through the tool. The reader's own tests are in unit/fbx."""

import gzip
import json
import subprocess
import unittest
from pathlib import Path

from harness import DATA
from posing import PosingTest

SEEDS = DATA / "seeds"

SKELETON = """; FBX 7.4.0 project file
Objects: {
 Model: 1, "Model::hip", "LimbNode"
 Model: 2, "Model::knee", "LimbNode" { Properties70: { P: "Lcl Translation","","","",0,-50,0 } }
 NodeAttribute: 3, "", "LimbNode"
 AnimationStack: 4, "AnimStack::kick", "" { Properties70: { P: "LocalStop","","","",46186158000 } }
 AnimationLayer: 5, "", ""
 AnimationCurveNode: 6, "", ""
 AnimationCurve: 7, "", "" {
  KeyTime: *2 { a: 0,46186158000 } KeyValueFloat: *2 { a: 0,180 } KeyAttrRefCount: *1 { a: 2 }
  KeyAttrFlags: *1 { a: 4 } KeyAttrDataFloat: *4 { a: 0,0,0,0 }
 }
}
Connections: {
 C: "OO",2,1 C: "OO",3,1 C: "OO",3,2 C: "OO",5,4 C: "OO",6,5
 C: "OP",6,1,"Lcl Rotation" C: "OP",7,6,"d|Z"
}
"""


class FbxTest(PosingTest):
    def test_a_file_without_a_mesh_poses_its_joints(self):
        self.write("kick.fbx", SKELETON)
        result = self.meshtool("skin", "kick.fbx", "--joints", "--animation", "kick", "--time", 0.5)
        places = {joint["name"]: joint["matrix"][12:15] for joint in json.loads(result.out)["joints"]}
        self.assertNear(places["knee"], (0.5, 0, 0))

    def test_a_mesh_of_only_vertices_is_named_as_skipped(self):
        cloud = 'Geometry: 8, "", "Mesh" { Vertices: *3 { a: 1,2,3 } }\n NodeAttribute:'
        linked = SKELETON.replace('C: "OO",2,1', 'C: "OO",2,1 C: "OO",8,2')
        self.write("cloud.fbx", linked.replace("NodeAttribute:", cloud))
        self.assertIn("meshes that have only vertices", self.meshtool("info", "cloud.fbx").err)

    def test_text_binary_gzip_and_a_pipe_give_the_same_bytes(self):
        binary = (SEEDS / "binary.fbx").read_bytes()
        self.write("packed.fbx.gz", gzip.compress(binary))
        sources = [[SEEDS / "text.fbx"], [SEEDS / "binary.fbx"], ["packed.fbx.gz"], ["-", "--from", "fbx"]]
        outputs = set()
        for source in sources:
            self.meshtool("skin", *source, "--animation", "wave", "-o", "out.bin", stdin=binary)
            outputs.add(self.read("out.bin"))
        self.assertEqual(len(outputs), 1)

    def test_a_glb_is_valid_and_poses_as_its_fbx_does(self):
        for name in "binary", "binary_6100":
            self.meshtool("convert", SEEDS / f"{name}.fbx", "--weights", "all", "-o", f"{name}.glb")
            poses = [
                self.skin(source, "--animation", 0, "--time", 0.04)[0]
                for source in (SEEDS / f"{name}.fbx", f"{name}.glb")
            ]
            self.assertNear(*(sorted({tuple(round(x, 4) for x in p) for p in pose}) for pose in poses), 2e-4)
            script = Path(__file__).with_name("validate_gltf.cjs")
            result = subprocess.run(["node", script, f"{name}.glb"], cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(result.stdout, f"{name}.glb: valid\n", result.stderr)

    def test_bones_that_move_nothing_survive_trips_through_glb(self):
        self.write("a.fbx", SKELETON)
        for source, output in ("a.fbx", "b.glb"), ("b.glb", "c.glb"):
            self.meshtool("convert", source, "-o", output)
            joints = json.loads(self.meshtool("list", "joints", output, "--json").out)
            self.assertEqual([joint["name"] for joint in joints], ["hip", "knee"])
            self.assertEqual(self.read(output).count(b"meshtoolBones"), 1)

    def test_names_can_be_in_another_encoding(self):
        self.write("old.fbx", SKELETON.replace("knee", "kn\u00e4").encode("cp1252"))
        self.assertIn("non-utf8-name", self.meshtool("list", "joints", "old.fbx").err)
        self.assertIn("kn\u00e4", self.meshtool("list", "joints", "old.fbx", "--encoding", "CP1252").out)


if __name__ == "__main__":
    unittest.main(verbosity=2)
