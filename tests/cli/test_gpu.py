"""skin --device gpu, on whatever OpenCL device there is, and with none."""

import os
import unittest

from harness import SAMPLES, CliTest

WALK = ["skin", SAMPLES / "robot.glb", "--animation", "Walk", "--frames", "0..4"]

# A driver's compiler keeps memory for the life of the process.
DRIVER_MAY_LEAK = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}


class Gpu(CliTest):
    def test_no_device_is_an_error_and_writes_nothing(self):
        self.write("vendors/none.txt", "")
        env = {**DRIVER_MAY_LEAK, "OCL_ICD_VENDORS": f"{self.folder}/vendors/"}
        env["OCL_ICD_FILENAMES"] = ""
        result = self.meshtool(*WALK, "--device", "gpu", "-o", "walk.bin", code=4, env=env)
        self.assertRegex(result.err, r"no OpenCL device.*--device cpu \[no-device\]")
        self.assertEqual(self.files(), ["vendors/none.txt"])

    @unittest.skipUnless(os.path.isdir("/etc/OpenCL/vendors"), "no OpenCL driver is installed")
    def test_every_output_is_the_cpus(self):
        for output in "walk.meshbin", "{pose}.obj":
            results = []
            for device in "cpu", "gpu":
                options = ["--method", "dual-quaternion", "--bounds", "--device", device]
                result = self.meshtool(*WALK, *options, "-o", output, env=DRIVER_MAY_LEAK)
                if "[inexact-device]" in result.err:
                    self.skipTest("the device does not round as a CPU does")
                results.append([result.out, *map(self.read, self.files())])
            self.assertEqual(len(result.out.splitlines()), 5)
            self.assertTrue(results[0] == results[1], output)


unittest.main()
