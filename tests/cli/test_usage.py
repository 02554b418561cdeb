"""The command line itself: help, mistakes, messages and the terminal."""

import json
import os
import pty
import subprocess
import unittest

from harness import MESHTOOL, SAMPLES, CliTest

CUBE = SAMPLES / "cube.obj"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
COMMANDS = "info list convert skin rig check diff render generate formats".split()


class Usage(CliTest):
    def test_help_has_examples(self):
        overview = self.meshtool("--help").out
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            text = self.meshtool(command, "--help").out
            self.assertIn(f"Examples:\n  meshtool {command}", text)
            self.assertEqual(self.meshtool("help", command).out, text)
        for arguments in ["--version"], ["skin", "--version"]:
            self.assertRegex(self.meshtool(*arguments).out, r"^meshtool \d+\.\d+\.\d+\n$")

    def test_help_starts_with_the_common_options(self):
        for command, first in ("convert", "-o, --output"), ("check", "--max-triangles"), ("info", "--json"):
            sections = self.meshtool(command, "--help").out.split("\n\n")
            self.assertTrue(sections[3].startswith(f"Common options:\n  {first}"), sections[3])
        for command in COMMANDS:
            lines = self.meshtool(command, "--help").out.splitlines()
            self.assertLess(lines.index("Common options:"), 15)
            self.assertEqual([line for line in lines if len(line) > 100 and "Usage" not in line], [])

    def test_mistakes_exit_with_2_and_say_what_to_do(self):
        convert = f"convert {CUBE} -o a.bin"
        for line, words in [
            ("", "give a command"),
            ("covnert", "did you mean 'convert'"),
            ("--quiet info", "comes first"),
            ("info", "too few"),
            ("diff a b c", "too many"),
            ("info a --jsno", "did you mean '--json'"),
            ("info a --qui", "unknown option"),
            ("info a --jso", "did you mean '--json'"),
            ("info a --json=1", "takes no value"),
            ("info a --split", "not an option of info"),
            ("info a -o b", "unknown option '-o'"),
            ("info a --threads", "needs a value"),
            ("info a --threads -1", "whole number"),
            ("info a --rig=", "takes FILE"),
            ("list materails a", "did you mean 'materials'"),
            ("check", "give the files"),
            ("check a --deny open-edges", "did you mean 'open-edge'"),
            ("diff a b --tolerance 1", "ATTRIBUTE=LIMIT"),
            ("diff a b --tolerance position=1deg", "limits such as"),
            ("diff a b --tolerance postion=1", "did you mean 'position'"),
            ("render a -o a.jpg", ".png"),
            ("render a -o a.png --view 1", "two angles"),
            ("render a -o {submesh}.png", "--select"),
            ("convert a", "-o"),
            ("convert a -o a.xyz", "--to"),
            ("convert a -o a.obj.gz", "gzip"),
            ("convert a -o a.pmx", "does not write"),
            ("convert a -o a.obj --split", "--split is for"),
            ("convert a -o a.glb --precision 3", "OBJ"),
            ("convert a -o a.glb --ascii", "PLY"),
            ("convert a -o a.obj --poses p", "skin"),
            ("convert a -o {pose}.obj", "skin"),
            ("convert a b -o c.obj", "{stem}"),
            ("convert x/a.obj y/a.obj -o {stem}.glb", "'a.glb'"),
            (f"{convert} --manifest a.bin", "two outputs"),
            (f"{convert} --manifest ./a.bin", "two outputs"),
            (f"{convert} --manifest {{submesh}}.json", "-o must too"),
            (f"{convert} --layout plnar", "planar"),
            (f"{convert} --layout planar --buffer position:float32x3", "not both"),
            (f"{convert} --axes x,x,y", "once"),
            (f"{convert} --axes x,y", "once"),
            (f"{convert} --scale 0", "other than 0"),
            (f"{convert} --translate 1,2", "three numbers"),
            (f"{convert} --simplify 2", "a number from"),
            (f"{convert} --weld nan", "a number from"),
            (f"{convert} --select red", "material=GLOB"),
            (f"{convert} --normals flat --crease 30", "smooth"),
            ("skin a -o a.bin --frames 0..3", "--animation"),
            ("skin a -o a.bin --animation A --frames 3..1", "a range"),
            ("skin a -o a.bin --animation A --time 1,x", "seconds"),
            ("skin a -o - --bounds", "stdout"),
            ("skin a -o a.obj --write-rig r.json", "convert"),
            ("generate box -o a.obj --segments 1.5", "whole numbers"),
            ("generate box -o a.obj --extent 1,2", "three sizes"),
        ]:
            with self.subTest(line):
                result = self.meshtool(*line.split(), code=2)
                self.assertIn(words, result.err)
                self.assertEqual((result.out, self.files()), ("", []))

    def test_an_unknown_kernel_is_refused(self):
        self.meshtool("info", CUBE, env={"MESHTOOL_KERNEL": "sse9"}, code=2)

    def test_a_glob_cannot_overwrite_a_source(self):
        self.write("a.obj", TRIANGLE)
        self.write("b.OBJ", "# precious\n")
        self.meshtool("convert", "a.obj", "b.OBJ", code=2)
        self.assertEqual(self.read("b.OBJ"), b"# precious\n")
        for options in [], [], ["--from", "obj"]:
            self.meshtool("convert", "a.obj", "b.stl", *options)
        self.assertEqual(len(self.read("b.stl")), 84 + 50)

    def test_repeats_of_a_warning_are_counted(self):
        self.write("a.obj", TRIANGLE + "f 1 2\n" * 3)
        result = self.meshtool("info", "a.obj", "--json")
        self.assertRegex(result.err, r"^a.obj:5: warning: .*\(3 in all\) \[short-face\]\n$")
        (diagnostic,) = json.loads(result.out)["diagnostics"]
        self.assertEqual((diagnostic["line"], diagnostic["count"]), (5, 3))
        self.assertEqual(self.meshtool("info", "a.obj", "--quiet").err, "")

    def test_strict_writes_nothing(self):
        self.write("a.obj", TRIANGLE + "f 1 2\n")
        for arguments in ["convert", "-o", "out/b.obj"], ["convert", "-o", "-"], ["info"]:
            result = self.meshtool(*arguments, "a.obj", "--strict", code=3)
            self.assertIn("[short-face]", result.err)
            self.assertEqual((result.out, os.listdir(self.folder)), ("", ["a.obj"]))

    def test_strict_holds_stdout_back_until_the_writer_has_had_its_say(self):
        result = self.meshtool("convert", CUBE, "-o", "-", "--to", "stl", "--strict", code=3)
        self.assertRegex(result.err, r"^<stdout>: warning: .*\[lost-in-output\]")
        self.assertEqual(result.stdout, b"")
        self.write("a.obj", TRIANGLE + "f 1 2 3\n" * 2999)
        result = self.meshtool("convert", "a.obj", "-o", "-", "--to", "stl", "--strict")
        self.assertEqual(len(result.stdout), 84 + 50 * 3000)

    def test_dashes_are_stdin_and_stdout(self):
        written = self.meshtool("convert", "-", "-", stdin=TRIANGLE.encode()).stdout
        facts = json.loads(self.meshtool("info", "-", "--json", stdin=written).out)
        self.assertEqual((facts["triangles"], facts["area"], self.files()), (1, 0.5, []))

    def test_a_file_that_outgrows_the_heap_set_up_for_it_converts_as_from_a_pipe(self):
        self.meshtool("generate", "sphere", "--segments", "160,80", "-o", "a.obj")
        text = self.read("a.obj")
        self.assertGreater(len(text), 1 << 20)
        options = "--subdivide", 3, "--to", "bin", "-o"
        self.meshtool("convert", "a.obj", *options, "file.bin")
        self.meshtool("convert", "-", *options, "pipe.bin", stdin=text)
        self.assertGreater(len(self.read("file.bin")), 32 << 20)
        self.assertTrue(self.read("file.bin") == self.read("pipe.bin"))

    def test_the_folder_tells_inputs_of_one_name_apart(self):
        inputs = ["scene.obj", "art/oak/scene.obj", "art/elm//scene.obj", "art/../art/oak/../scene.obj"]
        for name in inputs:
            self.write(name, TRIANGLE)
        self.assertIn("{folder}", self.meshtool("convert", *inputs, "-o", "{stem}.stl", code=2).err)
        self.meshtool("convert", *inputs, "-o", "out/{folder}/a.stl")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["_", "_.", "elm", "oak"])

    def test_names_never_add_folders(self):
        self.write("a.obj", "usemtl ../../up\n" + TRIANGLE + "usemtl ..\nl 1 2\n")
        self.meshtool("convert", "a.obj", "-o", "out/{submesh}/{stem}.stl", code=3)
        self.meshtool("convert", "a.obj", "-o", "out/{submesh}/{stem}.bin")
        self.assertEqual(self.files(), ["a.obj", "out/_.-lines/a.bin", "out/_._.._up/a.bin"])


class Listing(CliTest):
    def on_terminal(self, *arguments, **env):
        ours, theirs = pty.openpty()
        env = {**os.environ, "NO_COLOR": "", **env}
        with subprocess.Popen([MESHTOOL, *arguments], cwd=self.folder, stdout=theirs, env=env):
            os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal:
            return terminal.read(65536).decode().replace("\r", "")

    def test_a_pipe_gets_tabs_and_a_terminal_a_table(self):
        self.write("a.obj", "o 膝\n" + TRIANGLE + "o a\tb\x1b\nf 1 2 3\nf 1 2 3\n")
        self.assertEqual(self.meshtool("list", "objects", "a.obj").out, "膝\t1\na\\x09b\\x1b\t2\n")
        self.assertEqual(
            self.on_terminal("list", "objects", "a.obj", NO_COLOR="1").splitlines(),
            ["object      triangles", "膝                  1", "a\\x09b\\x1b          2"],
        )
        self.assertIn("\x1b[1mobject", self.on_terminal("list", "objects", "a.obj"))

    def test_a_terminal_gets_the_joint_tree(self):
        self.write("a.obj", TRIANGLE)
        parents = {"hand": "arm", "hip": None, "arm": "hip", "leg": "hip"}
        joints = [{"name": name, "parent": parent} for name, parent in parents.items()]
        self.write("rig.json", {"schema": 1, "joints": joints, "weights": [[[0, 1]]] * 3})
        command = "list", "joints", "a.obj", "--rig", "rig.json"
        self.assertEqual(
            self.on_terminal(*command, NO_COLOR="1").splitlines()[1:],
            ["1  hip", "2  ├─arm", "0  │ └─hand", "3  └─leg"],
        )
        rest = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
        self.assertEqual(json.loads(self.meshtool(*command, "--json").out), [{**joint, **rest} for joint in joints])
        self.assertEqual(self.meshtool(*command).out, "hand\tarm\nhip\t\narm\thip\nleg\thip\n")

    def test_info_marks_what_is_missing_and_cuts_long_tables(self):
        self.write("a.mtl", "newmtl m0\nKd 1 0.5 0\nmap_Kd gone.png\n")
        faces = "".join(f"usemtl m{i}\nf 1 2 3\n" for i in range(1200))
        self.write("a.obj", "mtllib a.mtl\n" + TRIANGLE + faces)
        text = self.meshtool("info", "a.obj").out
        self.assertIn("triangles   1,201\n", text)
        self.assertIn("(0, 0, 0) to (1, 1, 0)", text)
        self.assertRegex(text, r"m0 +map_Kd +gone.png +missing")
        self.assertRegex(text, r"m0 +1 0.5 0 .* defined\nm1 .* missing")
        self.assertIn("1181 more: `meshtool list submeshes`", text)

    def test_a_long_quotation_stays_readable(self):
        word = "ひ" * 400
        self.write("a.obj", f"v 0 0 {word}\n")
        self.write("b.obj", f"{TRIANGLE}{word} 1\n")
        self.write("a.stl", f"solid a\nfacet normal 0 0 1\n{word}\nendsolid\n")
        self.write("a.ply", f"ply\nformat ascii 1.0\nelement v 1\nproperty {word} x\nend_header\n")
        self.write("a.gltf", {"asset": {"version": "2.0"}, "extensionsRequired": [word]})
        self.write("b.gltf", {"asset": {"version": "2.0"}, "extensionsRequired": ["a" + word]})
        for name in self.files():
            with self.subTest(name):
                message = self.meshtool("info", "--strict", name, code=3).err
                self.assertIn("ひ" * 13, message)
                self.assertNotIn("\\x", message)

    def test_diff_shows_an_infinite_tolerance(self):
        table = self.meshtool("diff", CUBE, CUBE, "--tolerance", "position=inf").out
        self.assertRegex(table, r"position +ok +0 +0 +inf ")

    def test_quick_leaves_out_what_it_does_not_compute(self):
        full, quick = self.info(CUBE), self.info(CUBE, "--quick")
        self.assertEqual((full["vertices"], full["triangles"], full["area"]), (24, 12, 24))
        left_out = {"vertices", "attributes", "bounds", "area"}
        self.assertEqual(quick, {key: full[key] for key in full.keys() - left_out})

    def test_formats_follow_the_target(self):
        self.assertEqual(len(self.meshtool("formats").out.splitlines()), 53)
        webgpu = json.loads(self.meshtool("formats", "--target", "webgpu", "--json").out)
        sizes = {each["name"]: each["bytes"] for each in webgpu}
        self.assertEqual(sizes["float16x4"], 8)
        self.assertNotIn("float16x3", sizes)


unittest.main()
