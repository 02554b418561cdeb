"""No output replaces a file that the run needs, and nothing is ignored without a word."""

import json
import os
import re
import resource
import signal
import subprocess
import time
import unittest

from gltf_files import png
from harness import MESHTOOL, ROOT, SAMPLES, CliTest

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
RIG = {"schema": 1, "joints": [{"name": "a", "parent": None}], "weights": [[[0, 1]]] * 3}
RED = png((255, 0, 0, 255))
ROBOT = SAMPLES / "robot.glb"
SANITIZED = any(name in MESHTOOL.read_bytes() for name in (b"__asan_init", b"__tsan_init"))


class SafetyTest(CliTest):
    def textured(self, stem, texture):
        self.write(f"{stem}.mtl", f"newmtl m\nmap_Kd {texture}\n")
        self.write(texture, RED)
        self.write(f"{stem}.obj", f"mtllib {stem}.mtl\nusemtl m\n" + TRIANGLE)

    def contents(self):
        return {name: self.read(name) for name in self.files()}


class Inputs(SafetyTest):
    def test_no_side_output_replaces_any_input(self):
        self.textured("m", "t.png")
        self.write("rig.json", RIG)
        self.write("poses.json", {"schema": 1, "poses": [{"joints": {}}]})
        self.meshtool("convert", "m.obj", "-o", "/dev/null", "--to", "bin", "--manifest", "layout.json")
        os.link(self.folder / "rig.json", self.folder / "another-name.json")
        command = "skin", "m.obj", "--rig", "rig.json", "--poses", "poses.json", "--layout", "layout.json", "-o", "x.bin"
        self.meshtool(*command)
        os.remove(self.folder / "x.bin")
        before = self.contents()
        for flag in "--manifest", "--depfile", "--header":
            for victim in before:
                with self.subTest(flag=flag, victim=victim):
                    self.meshtool(*command, flag, victim, code=2)
                    self.assertEqual(self.contents(), before)

    def test_no_output_replaces_a_file_of_clips(self):
        self.write("clips.glb", ROBOT.read_bytes())
        for outputs in ["-o", "clips.glb"], ["-o", "x.glb", "--write-joint-map", "clips.glb"]:
            self.meshtool("convert", ROBOT, "--animation", "clips.glb", *outputs, code=2)
            self.assertEqual(self.contents(), {"clips.glb": ROBOT.read_bytes()})

    def test_a_batch_spares_the_files_of_inputs_in_any_order(self):
        self.textured("a", "b.png")
        others = [self.write(f"{name}.obj", TRIANGLE).name for name in "bcdefg"]
        for threads in 1, 2:
            for inputs in ["a.obj", *others], [*others, "a.obj"]:
                self.write("c.png", "an earlier picture")
                result = self.meshtool("render", *inputs, "-o", "{stem}.png", "--size", 8, "--threads", threads, code=2)
                self.assertEqual(self.read("b.png"), RED)
                self.assertEqual(result.err.count("error:"), 1)
                self.assertEqual(self.read("c.png")[:4], b"\x89PNG")

    def test_a_batch_spares_a_later_inputs_buffer(self):
        self.write("a.obj", TRIANGLE)
        self.meshtool("convert", "a.obj", "-o", "a.gltf", "--scale", 2)
        os.rename(self.folder / "a.gltf", self.folder / "b.gltf")
        before = self.read("a.bin")
        self.meshtool("convert", "a.obj", "b.gltf", "-o", "{stem}.bin", code=2)
        self.assertEqual(self.read("a.bin"), before)

    def test_each_input_of_a_batch_may_replace_itself(self):
        for name in "ab":
            self.write(f"{name}.obj", TRIANGLE)
        self.meshtool("convert", "a.obj", "b.obj", "-o", "{stem}.obj", "--scale", 3)
        for name in "ab":
            self.assertEqual(self.info(f"{name}.obj")["bounds"]["max"], [3, 3, 0])


class Process(SafetyTest):
    def run_closed(self, descriptor, *arguments):
        command = [MESHTOOL, *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, preexec_fn=lambda: os.close(descriptor))

    def test_messages_stay_out_of_outputs_when_stderr_is_closed(self):
        names = [self.write(f"{i}.obj", TRIANGLE + "nonsense\n").name for i in range(200)]
        self.assertEqual(self.run_closed(2, "convert", *names, "-o", "out/{stem}.stl", "--threads", "4").returncode, 0)
        self.assertEqual({len(self.read(f"out/{i}.stl")) for i in range(200)}, {84 + 50})

    def test_a_closed_stream_fails_only_a_run_that_uses_it(self):
        self.write("a.obj", TRIANGLE)
        self.assertEqual(self.run_closed(1, "convert", "a.obj", "-o", "a.stl").returncode, 0)
        self.assertEqual(self.run_closed(1, "convert", "a.obj", "-o", "-").returncode, 4)
        self.assertEqual(self.run_closed(1, "info", "a.obj").returncode, 4)
        self.assertEqual(self.run_closed(0, "info", "-").returncode, 4)

    def test_every_fatal_signal_removes_the_temporary_files(self):
        names = "INT TERM HUP QUIT ALRM USR1 USR2 XCPU VTALRM PROF IO PWR RTMIN RTMAX TRAP SYS"
        names += "" if SANITIZED else " ABRT SEGV BUS FPE ILL"

        def start_plainly():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.signal(number, signal.SIG_DFL)

        for number in (getattr(signal, "SIG" + name) for name in names.split()):
            with self.subTest(signal=number):
                command = [MESHTOOL, "skin", ROBOT, "--animation", "Walk", "--fps", "20000", "-o", "out/{pose}.obj"]
                child = subprocess.Popen(command, cwd=self.folder, preexec_fn=start_plainly, stderr=subprocess.DEVNULL)
                while child.poll() is None and not self.files():
                    time.sleep(0.002)
                child.send_signal(number)
                self.assertEqual(child.wait(), -number)
                self.assertEqual(self.files(), [])


class PercentInDepfiles(SafetyTest):
    def setUp(self):
        super().setUp()
        self.library = self.write("50%.mtl", "newmtl m\n")
        self.write("m.obj", "mtllib 50%.mtl\nusemtl m\n" + TRIANGLE)

    def build(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def test_make(self):
        self.write("Makefile", f"9\\%.stl: m.obj\n\t{MESHTOOL} convert m.obj -o 9%.stl --depfile x.d\n-include x.d\n")
        self.assertEqual(self.build("make", "9%.stl").returncode, 0)
        self.assertEqual(self.build("make", "-q", "9%.stl").returncode, 0)
        os.utime(self.library, (time.time() + 9,) * 2)
        self.assertEqual(self.build("make", "-q", "9%.stl").returncode, 1)
        self.library.unlink()
        self.assertEqual(self.build("make", "-B", "9%.stl").returncode, 0)

    def test_ninja(self):
        rule = f"rule r\n  command = {MESHTOOL} convert $in -o $out --depfile x.d\n  depfile = x.d\n"
        self.write("build.ninja", rule + "build x.stl: r m.obj\n")
        self.assertEqual(self.build("ninja").returncode, 0)
        self.assertIn("no work", self.build("ninja").stdout)
        os.utime(self.library, (time.time() + 9,) * 2)
        self.assertIn("[1/1]", self.build("ninja").stdout)


class Notes(SafetyTest):
    def setUp(self):
        super().setUp()
        self.write("m.obj", TRIANGLE)

    def test_an_option_without_effect_draws_a_note_that_strict_passes(self):
        cases = [
            ("convert m.obj -o x.glb", "--animation-name x", "--fps 10", "--no-ik", "--retarget", "--in-place"),
            ("convert m.obj -o x.glb", "--uv-origin top-left", "--triangulate", "--weights 8", "--joint-map j.json"),
            ("convert m.obj -o x.stl", "--textures copy", "--flatten"),
            ("convert m.obj -o -", "--write-if-changed"),
            ("info x.glb", "--quick", "--encoding CP1252"),
            ("info x.stl", "--search-path ."),
            ("render m.obj -o x.png --size 4", "--method linear"),
            ("generate box -o box.obj", "--from ply", "--confine ."),
            (f"skin {ROBOT} --bounds", "--ascii", "--precision 3", "--to ply", "--fps 10"),
            ("check --rules", "--max-triangles 3"),
        ]
        for command, *options in cases:
            self.assertEqual(self.meshtool(*command.split()).err, "")
            for option in options:
                with self.subTest(option=option):
                    messages = self.meshtool(*command.split(), *option.split(), "--strict").err
                    self.assertRegex(messages, rf"^meshtool: note: {option.split()[0]} has no effect.*\[unused-option]\n$")

    def test_a_replaced_value_draws_a_note(self):
        command = "convert", "m.obj", "-o", "x.obj", "--scale", 2, "--scale"
        self.assertIn("--scale 2 has no effect", self.meshtool(*command, 3).err)
        self.assertEqual(self.info("x.obj")["bounds"]["max"], [3, 3, 0])
        self.assertEqual(self.meshtool(*command, 2).err, "")
        for silencer in ["-q"], ["--allow", "unused-option"]:
            self.assertEqual(self.meshtool(*command, 3, *silencer).err, "")

    def test_an_unknown_placeholder_stays_with_a_note(self):
        messages = self.meshtool("convert", "m.obj", "-o", "{stme}.bin", "--header", "{animation}.h", "--strict").err
        self.assertIn("{stme} in --output is no placeholder, and stays as it is; did you mean '{stem}'?", messages)
        self.assertIn("{animation} in --header", messages)
        self.assertEqual(self.files(), ["m.obj", "{animation}.h", "{stme}.bin"])

    def test_a_name_that_looks_like_a_placeholder_stays_text(self):
        self.write("{submesh}.obj", TRIANGLE)
        self.meshtool("convert", "{submesh}.obj", "-o", "out/{stem}-{submesh}.stl")
        self.assertIn("out/{submesh}-none.stl", self.files())

    def test_rig_data_that_is_left_out_draws_a_note(self):
        for output in "x.meshbin", "x.bin":
            messages = self.meshtool("convert", ROBOT, "-o", output, "--strict").err
            self.assertRegex(messages, r"note: .*skin weights.* and animation clips \[lost-in-output]")
        layout = "position:float32x3,joints:uint8x4,weights:float32x4"
        messages = self.meshtool("convert", ROBOT, "-o", "x.meshbin", "--buffer", layout).err
        self.assertNotIn("weights", messages)
        self.assertIn("animation", messages)

    def test_allow_works_with_every_command(self):
        self.write("odd.obj", TRIANGLE + "nonsense\n")
        self.write("rig.json", RIG)
        commands = ["info", "list materials", "convert -o x.stl", "skin --rig rig.json --bounds", "diff m.obj"]
        for command in *commands, "render -o x.png --size 4":
            arguments = *command.split(), "odd.obj", "--strict"
            self.meshtool(*arguments, code=3)
            self.assertEqual(self.meshtool(*arguments, "--allow", "unknown-statement").err, "")

    def test_the_librarys_messages_name_no_option(self):
        for path in (ROOT / "src").rglob("*"):
            if path.suffix in (".c", ".h", ".inl") and path.relative_to(ROOT).parts[1] != "cli":
                self.assertEqual(re.findall(r'"[^"\n]*[ ("]--[a-z][^"\n]*"', path.read_text()), [], path)

    def test_the_tool_adds_the_option_that_would_help(self):
        self.write("latin.obj", b"o caf\xe9\n" + TRIANGLE.encode())
        self.write("far.obj", "v 1e9 0 0\nv 1000000001 0 0\nv 1e9 1 0\nf 1 2 3\n")
        self.write("huge.obj", "v 1e300 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.write("in/a.obj", "mtllib ../m.obj\n" + TRIANGLE)
        self.meshtool("generate", "plane", "--segments", 300, "-o", "large.ply")
        cases = {
            "info latin.obj": (0, "--encoding"),
            "info in/a.obj --confine in": (3, "--confine"),
            "convert far.obj -o x.bin": (0, "--center"),
            "convert far.obj -o x.stl": (0, "--ascii"),
            "convert huge.obj -o x.bin": (3, "--scale"),
            "convert far.obj -o x.bin --buffer position:snorm16x4": (3, "--center"),
            "convert large.ply -o x.bin --index uint16": (3, "--split"),
            "convert m.obj -o x.bin --buffer position:float32x3,joints:uint8x4": (3, "--rig"),
            "render m.obj -o x.png --mode weights": (3, "--rig"),
            "skin m.obj --bounds": (3, "--rig"),
            f"render {ROBOT} --animation Walk --fps 9000 -o x.png": (2, "--frames"),
            f"render {ROBOT} --animation Walk --size 8000 -o x.png": (2, "--size"),
        }
        for command, (code, hint) in cases.items():
            with self.subTest(command=command):
                self.assertIn(hint, self.meshtool(*command.split(), code=code).err)
        message = json.loads(self.meshtool("info", "latin.obj", "--json").out)["diagnostics"][0]["message"]
        self.assertIn("--encoding", message)


unittest.main()
