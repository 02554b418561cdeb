"""The samples of the first release, built against today's headers and library."""

import unittest

from consumer import ConsumerTest
from harness import DATA

FLAGS = "-std=c11 -Wall -Wextra -Werror $(pkg-config --cflags --libs meshtool)"


class Released(ConsumerTest):
    def build(self, name):
        self.install()
        self.shell(f"cc '{DATA}/v1/samples/{name}.c' -o {name} {FLAGS}")
        return f"./{name}"

    def test_skinning_in_memory(self):
        self.assert_skins_the_robot(self.build("skin_in_memory"))

    def test_loading_a_meshbin(self):
        program = self.build("load_meshbin")
        self.meshtool("convert", "samples/cube.obj", "-o", "cube.meshbin")
        self.assertIn("24 vertices, 16-bit indices", self.shell(f"{program} cube.meshbin"))


unittest.main()
