"""The installed tree and the Debian package."""

import shutil
import unittest

from consumer import ConsumerTest
from harness import MESHTOOL

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(game C CXX)
find_package(meshtool 1.0 REQUIRED)
configure_file(samples/skin_in_memory.c main.cpp COPYONLY)
add_executable(game main.cpp)
target_compile_options(game PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(game PRIVATE meshtool::meshtool)
meshtool_convert(INPUT samples/cube.obj OUTPUT "my assets/cube.meshbin")
add_custom_target(assets ALL DEPENDS "my assets/cube.meshbin")
"""


class Installed(ConsumerTest):
    def setUp(self):
        super().setUp()
        self.install()

    def test_c_through_pkg_config(self):
        flags = "-std=c11 -Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags --libs meshtool)"
        self.shell(f"cc samples/skin_in_memory.c -o game {flags}")
        self.assertIn("libmeshtool.so.2", self.shell("readelf -d game"))
        self.assert_skins_the_robot("./game")

    def test_cpp_and_asset_rules_through_cmake(self):
        self.write("CMakeLists.txt", PROJECT)
        self.shell("cmake -B build -G Ninja && ninja -C build")
        self.assert_skins_the_robot("build/game")
        self.assertIn("no work to do", self.shell("ninja -C build"))
        self.write("samples/cube.mtl", self.read("samples/cube.mtl") + b"\nNs 77\n")
        self.shell("ninja -C build")
        self.assertEqual(self.info("build/my assets/cube.meshbin")["materials"][0]["values"]["Ns"], 77)

    def test_only_our_names_are_exported(self):
        for listing in "-D prefix/lib*/libmeshtool.so", "-g prefix/lib*/libmeshtool.a":
            names = self.shell(f"nm --defined-only --format=just-symbols {listing}").split()
            self.assertIn("mt_skin", names)
            self.assertEqual([name for name in names if not name.startswith("mt_")], [])

    def test_the_tool_finds_its_draco_module(self):
        del self.env["LD_LIBRARY_PATH"]
        self.shell("mv prefix moved && moved/bin/meshtool convert samples/cube.obj --compress draco -o cube.glb")
        self.assertIn(b"KHR_draco_mesh_compression", self.read("cube.glb"))
        self.assertEqual(self.shell("moved/bin/meshtool convert cube.glb --to obj -o - | grep -c '^f '"), "12\n")
        self.shell("rm moved/lib*/libmeshtool-draco-*")
        self.assertIn("[missing-dependency]", self.shell("! moved/bin/meshtool info cube.glb 2>&1"))

    def test_no_library_is_taken_from_the_current_folder(self):
        self.write("libz.so.1", "not a library")
        for tool in MESHTOOL, "prefix/bin/meshtool":
            self.shell(f"'{tool}' info samples/cube.obj")

    def test_the_manual_and_completions_know_the_options(self):
        for path in "man/man1/meshtool.1", "zsh/vendor-completions/_meshtool":
            self.assertIn(b"--max-triangles", self.read(f"prefix/share/{path}").replace(b"\\", b""))
        script = """. prefix/share/bash-completion/completions/meshtool
            COMP_WORDS=(meshtool {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _meshtool
            echo "${{COMPREPLY[*]}}" """
        for typed, offered in ("sk", "skin"), ("skin --ani", "--animation"), ("list m", "materials morphs"):
            self.assertEqual(self.shell(script.format(typed)).strip(), offered)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's tools")
    def test_the_debian_package(self):
        self.shell(f"cpack --config '{MESHTOOL.parent}/CPackConfig.cmake' -B .")
        depends = self.shell("dpkg-deb --field meshtool_*.deb Depends")
        for package in "libc6", "libjansson4", "zlib1g", "libmeshoptimizer", "libdraco":
            self.assertIn(package, depends)
        self.shell("dpkg-deb -x meshtool_*.deb root && root/usr/bin/meshtool info samples/cube.obj")
        self.shell("root/usr/bin/meshtool convert samples/cube.obj --compress draco -o cube.glb")


unittest.main()
