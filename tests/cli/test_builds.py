"""Batches, depfiles under real Make and Ninja, and what a failing system leaves behind."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
import unittest

from harness import MESHTOOL, SAMPLES, CliTest

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
SANITIZED = b"__asan_init" in MESHTOOL.read_bytes()


class Batches(CliTest):
    def test_all_inputs_are_tried_and_answer_in_order(self):
        names = [f"{i:02}.obj" for i in range(40)]
        for i, name in enumerate(names):
            self.write(name, TRIANGLE + "f 1 2 3\n" * (4000 if i % 5 == 0 else i) + "f 1\n")
        self.write("07.obj", "f 1 2 3\n")
        os.remove(self.folder / "21.obj")
        for threads in 1, 7:
            result = self.meshtool("info", *names, "--json", "--threads", threads, code=4)
            lines = [json.loads(line) for line in result.out.splitlines()]
            self.assertEqual([line["file"] for line in lines], names)
            self.assertEqual([line["file"] for line in lines if not line["ok"]], ["07.obj", "21.obj"])
            self.assertEqual([line[:6] for line in result.err.splitlines()], names)
            self.meshtool("convert", *names, "-o", f"{threads}/{{stem}}.stl", "--threads", threads, code=4)
            self.assertEqual(len(os.listdir(self.folder / str(threads))), 38)
            self.assertEqual(len(self.read(f"{threads}/39.stl")), 84 + 50 * 40)

    def test_the_first_input_keeps_a_shared_image_name_on_any_thread_count(self):
        image = next(SAMPLES.glob("*.png")).read_bytes()
        for i in range(8):
            faces = "f 1 2 3\n" * (0 if i else 100_000)  # the first is the last to be ready
            self.write(f"{i}/{i}.obj", "mtllib a.mtl\nusemtl m\n" + TRIANGLE + faces)
            self.write(f"{i}/a.mtl", "newmtl m\nmap_Kd skin.png\n")
            self.write(f"{i}/skin.png", image + bytes(i))
        inputs = [f"{i}/{i}.obj" for i in range(8)]
        self.meshtool("convert", *inputs, "-o", "out/{stem}.obj", "--textures", "copy", "--threads", 4)
        self.assertEqual(self.read("out/skin.png"), image)
        for i in range(8):
            copy = self.info(f"out/{i}.mtl")["textures"][0]["path"]
            self.assertEqual(self.read(f"out/{copy}"), image + bytes(i))

    def test_write_if_changed_keeps_the_time(self):
        self.write("a.obj", TRIANGLE)
        command = "convert", "a.obj", "-o", "a.bin", "--write-if-changed"
        self.meshtool(*command)
        os.utime(self.folder / "a.bin", (1, 1))
        self.meshtool(*command)
        self.assertEqual((self.folder / "a.bin").stat().st_mtime, 1)
        self.meshtool(*command, "--scale", 2)
        self.assertGreater((self.folder / "a.bin").stat().st_mtime, 1)


class Depfiles(CliTest):
    SOURCES = "my art/a #1.obj", "my art/cost $5.mtl", "my art/the rig.json", "my art/a b.png"
    COMMAND = (
        f"{MESHTOOL} convert 'my art/a #1.obj' --rig 'my art/the rig.json' -o 'out dir/a.glb'"
        " --depfile a.d && echo ran >> runs"
    )

    def setUp(self):
        super().setUp()
        model, library, rig, texture = self.SOURCES
        self.write(model, "mtllib cost $5.mtl\nusemtl m\nvt 0 0\n" + TRIANGLE.replace("1 2 3", "1/1 2/1 3/1"))
        self.write(library, "newmtl m\nmap_Kd a b.png\n")
        self.write(rig, {"schema": 1, "joints": [{"name": "j", "parent": None}], "weights": [[[0, 1]]] * 3})
        shutil.copy(next(SAMPLES.glob("*.png")), self.folder / texture)

    def drive(self, tool):
        def runs_after_building():
            subprocess.run([tool], cwd=self.folder, check=True, capture_output=True)
            return self.read("runs").count(b"ran")

        self.assertEqual([runs_after_building(), runs_after_building()], [1, 1])
        for runs, source in enumerate(self.SOURCES, 2):
            built = (self.folder / "out dir/a.glb").stat().st_mtime_ns
            while (self.folder / source).stat().st_mtime_ns <= built:
                (self.folder / source).touch()
            self.assertEqual([runs_after_building(), runs_after_building()], [runs, runs], source)

    def test_make(self):
        self.write("Makefile", f"out\\ dir/a.glb:\n\t{self.COMMAND}\n-include a.d\n")
        self.drive("make")

    def test_ninja(self):
        rule = f"rule mesh\n command = {self.COMMAND}\n depfile = a.d\n deps = gcc\n"
        self.write("build.ninja", rule + "build out$ dir/a.glb: mesh\n")
        self.drive("ninja")

    def test_a_name_that_make_would_run_is_refused(self):
        self.write("a;b.obj", TRIANGLE)
        result = self.meshtool("convert", "a;b.obj", "-o", "a.bin", "--depfile", "a.d", code=3)
        self.assertIn("depfile", result.err)
        self.assertNotIn("a.bin", self.files())

    def test_one_depfile_serves_all_poses_or_each_has_its_own(self):
        self.write("p.json", {"schema": 1, "poses": [{"name": "x", "joints": {}}, {"joints": {}}]})
        skin = "skin", self.SOURCES[0], "--rig", self.SOURCES[2], "--poses", "p.json"
        self.meshtool(*skin, "-o", "{pose}.stl", "--depfile", "all.d")
        self.assertTrue(self.read("all.d").startswith(b"0001.stl x.stl: "))
        self.meshtool(*skin, "-o", "{pose}.bin", "--depfile", "{pose}.d", "--header", "v.h")
        self.assertTrue(self.read("x.d").startswith(b"x.bin: "))
        self.assertIn(b"p.json", self.read("0001.d"))


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


class FailingSystem(CliTest):
    LARGE = "generate", "sphere", "--segments", "200,200"

    def setUp(self):
        super().setUp()
        self.write("a.obj", "earlier")

    def assert_untouched(self):
        self.assertEqual((os.listdir(self.folder), self.read("a.obj")), (["a.obj"], b"earlier"))

    def test_a_full_disk(self):
        result = self.meshtool(*self.LARGE, "-o", "a.obj", "--to", "bin", "--manifest", "/dev/full", code=4)
        self.assertIn("No space left", result.err)
        self.assert_untouched()
        with open("/dev/full", "w") as full:
            done = subprocess.run([MESHTOOL, "formats"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 4)

    def test_a_file_size_limit(self):
        limit = limited(resource.RLIMIT_FSIZE, 100_000)
        self.assertIn("too large", self.meshtool(*self.LARGE, "-o", "a.obj", preexec_fn=limit, code=4).err)
        self.assert_untouched()

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([MESHTOOL, *self.LARGE, "-o", "-"], stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        self.assertEqual(done.returncode, 4)

    def test_a_read_only_folder(self):
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        # Root ignores permissions unless it gives up this power.
        as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        command = [*as_user, MESHTOOL, "generate", "box", "-o", "a.obj"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.stderr.startswith("setpriv"):
            self.skipTest(done.stderr)
        self.assertEqual(done.returncode, 4)
        self.assertIn("Permission denied", done.stderr)
        self.assert_untouched()

    @unittest.skipIf(SANITIZED, "ASan needs terabytes of address space")
    def test_a_memory_cap(self):
        cap = limited(resource.RLIMIT_AS, 64 << 20)
        result = self.meshtool("generate", "box", "--subdivide", 10, "-o", "a.obj", preexec_fn=cap, code=4)
        self.assertIn("out of memory", result.err)
        self.meshtool("generate", "box", "--subdivide", 20, "-o", "a.obj", preexec_fn=cap, code=3)
        self.assert_untouched()

    @unittest.skipIf(SANITIZED, "ASan needs terabytes of address space")
    def test_threads_that_cannot_start(self):
        def no_room_for_stacks():
            limited(resource.RLIMIT_STACK, 1 << 30)()
            limited(resource.RLIMIT_AS, 512 << 20)()

        serial = self.meshtool(*self.LARGE, "-o", "-", "--threads", 1)
        crowded = self.meshtool(*self.LARGE, "-o", "-", "--threads", 8, preexec_fn=no_room_for_stacks)
        self.assertEqual(serial.stdout, crowded.stdout)

    def test_an_interrupt(self):
        # The manifest is a pipe that nobody reads, which holds the run open.
        os.mkfifo(self.folder / "pipe")
        command = [MESHTOOL, *self.LARGE, "-o", "new/a.bin", "--manifest", "pipe"]
        default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        with subprocess.Popen(command, cwd=self.folder, preexec_fn=default_interrupt) as process:
            while not list(self.folder.glob("new/.*")) and process.poll() is None:
                time.sleep(0.005)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        os.remove(self.folder / "pipe")
        self.assert_untouched()


unittest.main()
