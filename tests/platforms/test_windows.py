"""meshtool.exe, from its zip and under wine, against the Linux tool."""

import os
import re
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

from harness import DATA, SAMPLES, CliTest

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
POSED = "robot.obj --rig robot.rig.json --poses robot.poses.json"


def setUpModule():
    global EXE
    folder = Path(tempfile.mkdtemp(prefix="meshtool-道具-"))
    unittest.addModuleCleanup(shutil.rmtree, folder)
    (archive,) = Path(os.environ["BUILD"]).glob("meshtool-*.zip")
    zipfile.ZipFile(archive).extractall(folder)
    (EXE,) = folder.glob("*/meshtool.exe")


def on_drive(path):
    """Wine's drive Z is the root."""
    return "Z:" + str(path).replace("/", "\\")


class WindowsTest(CliTest):
    def setUp(self):
        super().setUp()
        self.folder /= "モデル 置き場"
        self.folder.mkdir()

    def exe(self, *arguments, code=0, stdin=b"", **env):
        command = ["wine", EXE, *map(str, arguments)]
        result = subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, env=os.environ | env, timeout=300)
        result.out, result.err = result.stdout.decode(errors="replace"), result.stderr.decode()
        self.assertEqual(result.returncode, code, result.err)
        return result

    def take_outputs(self):
        outputs = {name: self.read(name) for name in self.files() if name.startswith("出力/")}
        shutil.rmtree(self.folder / "出力", ignore_errors=True)
        return outputs

    def assertSameBytes(self, *commands, stdin=b"", **env):
        """Each command prints the same, and writes the same files under 出力."""
        for command in commands:
            with self.subTest(command, **env):
                native = self.meshtool(*command.split(), stdin=stdin)
                expected = self.take_outputs()
                self.assertTrue(expected or native.stdout)
                result = self.exe(*command.split(), stdin=stdin, **env)
                actual = self.take_outputs()
                self.assertEqual((result.err, sorted(actual)), (native.err, sorted(expected)))
                self.assertEqual(result.stdout, native.stdout)
                self.assertEqual([name for name in expected if actual[name] != expected[name]], [])


class SameBytes(WindowsTest):
    def setUp(self):
        super().setUp()
        for folder in SAMPLES, DATA / "seeds", DATA / "mmd":
            shutil.copytree(folder, self.folder, dirs_exist_ok=True)

    def test_conversions(self):
        for sources in "robot.obj features.obj.gz leg.pmd binary.ply", "robot.glb binary.fbx text_6100.fbx leg.pmx features.usdc layers.usdz text.stl":
            self.assertSameBytes(*(f"convert {sources} -o 出力/{{stem}}.{to}" for to in ("obj", "gltf", "glb", "meshbin", "usdz", "ply")))

    def test_work_that_needs_a_dll(self):
        self.assertSameBytes(
            "convert robot.glb --optimize --quantize --compress meshopt -o 出力/小.glb",
            "convert robot.glb --keep all --lod 0.5 --meshlets 64,124 --textures bc -o 出力/a.meshbin --header 出力/a.h --manifest 出力/a.json",
            "render robot.glb --animation Walk --fps 5 --size 64 -o 出力/歩く.gif",
        )

    def test_skinning_on_each_kernel(self):
        for kernel in "auto", "scalar":
            self.assertSameBytes(
                f"skin {POSED} -o 出力/{{pose}}.obj",
                f"skin {POSED} --method dual-quaternion --threads 3 -o 出力/a.meshbin",
                "skin binary.fbx --animation wave -o 出力/a.bin",
                "skin leg.pmx --animation lift.vmd -o 出力/a.bin",
                MESHTOOL_KERNEL=kernel,
            )

    def test_rigging_and_motion(self):
        self.meshtool("rig", "figure.obj", "--skeleton", "humanoid", "-o", "figure.glb")
        self.assertSameBytes(
            "rig figure.obj --skeleton humanoid -o 出力/a.glb",
            "convert figure.glb --animation walk.bvh --retarget -o 出力/a.glb",
            "render figure.glb --size 96 -o 出力/a.png",
        )

    def test_reports(self):
        self.assertSameBytes(
            "info leg.pmx robot.glb binary.fbx robot.obj cube.obj --threads 2",
            "info leg.pmx --json",
            "check robot.glb --animation all --report sarif",
            "skin robot.glb --animation Walk --time 0.3 --joints",
        )

    def test_a_large_file_is_read_in_chunks_on_all_threads(self):
        self.meshtool("convert", "robot.obj", "--subdivide", 3, "-o", "large.obj")
        self.assertSameBytes("convert large.obj --threads 4 -o 出力/a.meshbin")

    def test_pipes_carry_any_byte(self):
        data = self.read("robot.glb")
        self.assertTrue(b"\x1a" in data and b"\n" in data)
        self.assertSameBytes("convert - --from glb --to glb -o -", "convert - --from glb --to glb -o - --strict", stdin=data)

    def test_text_encodings(self):
        for encoding, name in ("CP932", "表ｱ肌"), ("GBK", "皮肤"), ("windows-1252", "é€"), ("ISO-8859-2", "ř"), ("UTF-16BE", "𠮷"), ("UTF-32LE", "𠮷肌"):
            self.write("a.obj", (f"o {name}\n{TRIANGLE}" * 2000).encode(encoding))
            self.assertIn(name, self.exe("list", "objects", "a.obj", "--encoding", encoding).out)
        self.write("a.obj", b"v 0 0 0\no \x81\x20\n")
        self.assertRegex(self.exe("info", "a.obj", "--encoding", "CP932", code=3).err, "10.*not valid CP932")
        self.assertIn("unknown encoding", self.exe("info", "a.obj", "--encoding", "CP0", code=2).err)

    def test_patterns_select_the_same(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "".join(f"o {name}\nf 1 2 3\n" for name in ("arm", "army", "b*", "c]", "farm")))
        self.assertSameBytes(*(f"convert a.obj --select=object={pattern} --to obj -o -" for pattern in ("*arm", "?r*", "[!a-e]*m", "b\\*", "c[]]", "*a*m*y")))


class Paths(WindowsTest):
    def test_drive_letters_and_either_slash(self):
        self.write("in/模型.obj", "mtllib m/a.mtl\nusemtl a\n" + TRIANGLE)
        self.write("in/m/a.mtl", "newmtl a\nmap_Kd ..\\木.png\n")
        shutil.copy(SAMPLES / "robot.png", self.folder / "in/木.png")
        for source in "in\\模型.obj", on_drive(self.folder) + "/in\\模型.obj", "Z:in/模型.obj", "\\\\?\\" + on_drive(self.folder / "in/模型.obj"):
            self.exe("convert", source, "-o", on_drive(self.folder) + "\\out/deep\\{stem}.obj", "--strict")
            self.assertIn("map_Kd ../../in/木.png\n", self.read("out/deep/模型.mtl").decode())

    def test_a_path_of_more_than_260_characters(self):
        deep = "/".join(["長い" + "x" * 60] * 6)
        self.write("a.obj", TRIANGLE)
        self.exe("convert", "a.obj", "-o", deep + "/a.gltf")
        self.assertIn('"triangles":1', self.exe("info", deep + "/a.gltf", "--json").out.replace(" ", ""))

    def test_wildcards_are_expanded_in_operands(self):
        for name in "x/b.obj", "x/a.OBJ", "y/肌.obj", "y/.hidden.obj", "y/c.objx", "z/d.txt":
            self.write(name, TRIANGLE)
        self.exe("convert", "?\\*.obj", "-o", "out/{folder}-{stem}.stl")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["x-a.stl", "x-b.stl", "y-肌.stl"])
        self.assertIn("*.ply: error: cannot open", self.exe("info", "*.ply", code=4).err)

    def test_names_from_a_model_make_legal_files(self):
        self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl rig:hip|a?\nf 1 2 3\nusemtl nul\nf 1 2 3\n")
        self.exe("convert", "a.obj", "-o", "out/{submesh}.stl")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["_nul.stl", "rig_hip_a_.stl"])

    def test_letter_case_hides_no_clash(self):
        for name in "x/a.obj", "y/A.obj":
            self.write(name, TRIANGLE + f"# {name}\n")
        self.assertIn("choose another name", self.exe("convert", "x/a.obj", "-o", "b.bin", "--manifest", "X\\A.OBJ", code=2).err)
        self.assertIn("two outputs", self.exe("convert", "x/a.obj", "y/A.obj", "-o", "{stem}.stl", code=2).err)

    def test_confinement(self):
        self.write("secret.mtl", "newmtl a\n")
        self.write("in/a.mtl", "newmtl a\n")
        for name, code in ("a.mtl", 0), ("..\\IN\\a.mtl", 0), ("..\\secret.mtl", 3), (on_drive(self.folder / "secret.mtl"), 3), ("C:a.mtl", 3):
            self.write("in/a.obj", f"mtllib {name}\n{TRIANGLE}")
            self.exe("info", "in\\a.obj", "--confine", on_drive(self.folder / "in").lower(), code=code)

    def test_sarif_has_uris(self):
        self.write("in/a b.obj", TRIANGLE)
        for path, uri in ("in\\a b.obj", '"in/a%20b.obj"'), (on_drive(self.folder / "in/a b.obj"), '"file:///Z:/'):
            self.assertIn(uri, self.exe("check", path, "--max-triangles", 0, "--report", "sarif", code=1).out)

    def test_folders_are_compared(self):
        for side in "ab":
            self.write(f"{side}/下/t.obj", TRIANGLE)
        self.exe("diff", "a\\", "b")
        self.write("b/下/t.obj", TRIANGLE.replace("v 1", "v 2"))
        self.assertIn("下/t.obj", self.exe("diff", "a", "b", code=1).out)


class Outputs(WindowsTest):
    def test_files_are_replaced_together_or_not_at_all(self):
        self.write("a.obj", TRIANGLE)
        for name in "b.gltf", "b.bin":
            self.write(name, "old")
        self.exe("convert", "a.obj", "-o", "b.gltf", "--manifest", "a.obj", code=2)
        self.assertEqual(self.read("b.bin"), b"old")
        self.exe("convert", "a.obj", "-o", "b.gltf")
        self.assertIn(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0), self.read("b.bin"))
        self.assertEqual(self.files(), ["a.obj", "b.bin", "b.gltf"])

    def test_nul_takes_an_output(self):
        self.write("a.obj", TRIANGLE)
        self.exe("convert", "a.obj", "--to", "stl", "-o", "NUL")
        self.assertEqual(self.files(), ["a.obj"])

    def test_ctrl_c_leaves_no_file(self):
        command = ["wine", EXE, "skin", SAMPLES / "robot.glb", "--animation", "Walk", "--fps", "10000", "-o", "{pose}.obj"]
        with subprocess.Popen(command, cwd=self.folder) as process:
            while not self.files() and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        self.assertEqual(self.files(), [])


class Package(WindowsTest):
    def test_nothing_needs_a_dll_that_windows_lacks(self):
        for file in EXE, *EXE.parent.glob("*.dll"):
            headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", file], text=True)
            needed = set(re.findall(r"DLL NAME: (\w+)", headers.upper()))
            self.assertLessEqual(needed, {"KERNEL32", "MSVCRT", "ADVAPI32", "SHELL32", "SHLWAPI"})
            self.assertIn("KERNEL32", needed)

    def test_formats_without_their_library_say_so(self):
        self.meshtool("convert", SAMPLES / "cube.obj", "--compress", "draco", "-o", "draco.glb")
        for arguments in ["info", "draco.glb"], ["info", DATA / "seeds/arm.dae"], ["convert", SAMPLES / "cube.obj", "--compress", "draco", "-o", "a.glb"]:
            self.assertIn("[missing-dependency]", self.exe(*arguments, code=4).err)


unittest.main()
