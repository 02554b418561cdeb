"""FetchContent from a git URL, built with clang where there is one."""

import shutil
import unittest

from consumer import ConsumerTest
from harness import ROOT

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(game C)
include(FetchContent)
FetchContent_Declare(meshtool GIT_REPOSITORY file://${CMAKE_SOURCE_DIR}/upstream GIT_TAG main)
FetchContent_MakeAvailable(meshtool)
add_executable(game samples/skin_in_memory.c)
target_link_libraries(game PRIVATE meshtool::meshtool)
meshtool_convert(INPUT samples/cube.obj OUTPUT cube.bin OPTIONS --buffer position:float32x3)
add_custom_target(assets ALL DEPENDS cube.bin)
"""


class Fetched(ConsumerTest):
    def test_a_project_builds_on_it(self):
        for folder in "src", "include":
            shutil.copytree(ROOT / folder, self.folder / "upstream" / folder)
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "upstream")
        self.write("CMakeLists.txt", PROJECT)
        self.env["CC"] = shutil.which("clang") or "cc"
        self.shell(
            "git -C upstream init -b main && git -C upstream add . &&"
            "git -C upstream -c user.name=test -c user.email= -c commit.gpgsign=false commit -m all &&"
            "cmake -B build -G Ninja -DMESHTOOL_WERROR=ON && ninja -C build"
        )
        self.assert_skins_the_robot("build/game")
        self.assertEqual(len(self.read("build/cube.bin")), 24 * 12 + 36 * 2)


unittest.main()
