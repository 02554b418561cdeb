"""What an output may replace, and runs that write to one folder at the same time."""

import subprocess
import unittest

from harness import MESHTOOL, CliTest


def strip(triangles):
    return "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "".join(f"v {i} 1 1\nf 1 2 -1\n" for i in range(triangles))


class Outputs(CliTest):
    def test_a_gltf_and_its_buffer_come_from_one_run(self):
        models = [self.write(f"{count}.obj", strip(count)) for count in (1, 50)]
        pairs = []
        for model in models:
            self.meshtool("convert", model, "-o", "a.gltf")
            pairs.append((self.read("a.gltf"), self.read("a.bin")))
        for flags in [[], ["--write-if-changed"]] * 5:
            command = [MESHTOOL, "convert", "-o", "a.gltf", *flags]
            runs = [subprocess.Popen([*command, model], cwd=self.folder) for model in models * 3]
            self.assertEqual([run.wait() for run in runs], [0] * len(runs))
            self.assertIn((self.read("a.gltf"), self.read("a.bin")), pairs)
        self.assertEqual(self.files(), ["1.obj", "50.obj", "a.bin", "a.gltf"])

    def test_a_model_may_replace_itself_and_its_buffer(self):
        self.write("a.obj", strip(1))
        self.meshtool("convert", "a.obj", "-o", "a.gltf")
        self.meshtool("convert", "a.obj", "-o", "a.meshbin")
        for name in "a.obj", "a.gltf", "a.meshbin":
            self.meshtool("convert", name, "--scale", 3, "-o", name)
            self.assertNear(self.info(name)["bounds"]["max"], [3, 3, 3])
        self.assertEqual(self.files(), ["a.bin", "a.gltf", "a.meshbin", "a.obj"])

    def test_a_read_only_companion_keeps_the_whole_output_back(self):
        self.write("a.bin", "kept").chmod(0o444)
        result = self.meshtool("convert", self.write("a.obj", strip(1)), "-o", "a.gltf", code=4)
        self.assertRegex(result.err, r"a\.bin: .*read-only \[cannot-write\]")
        self.assertEqual((self.files(), self.read("a.bin")), (["a.bin", "a.obj"], b"kept"))

    def test_a_descriptor_gets_no_companion_file(self):
        with open(self.write("log", "first\n"), "ab") as log:
            model, number = self.write("a.obj", strip(1)), log.fileno()
            self.meshtool("convert", model, "--to", "gltf", "-o", f"/dev/fd/{number}", pass_fds=[number])
        self.assertRegex(self.read("log"), rb'(?s)^first\n\{.*"data:')
        self.assertEqual(self.files(), ["a.obj", "log"])


unittest.main()
