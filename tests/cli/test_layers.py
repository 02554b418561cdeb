"""Holds the source to the table of layers in docs/architecture.md."""

import re
import unittest

from harness import ROOT

SOURCES = [path for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".h", ".inl")]


def documented_layers():
    text = (ROOT / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| `(\w+)/(?:NAME/)?` \|[^|]*\|([^|]*)\|$", text, re.M)
    return {name: set(re.findall(r"`(\w+)`", allowed)) for name, allowed in rows[1:]}


def includes(path):
    return re.findall(r'^#include ([<"])(.+)[>"]', path.read_text(), re.M)


class Layers(unittest.TestCase):
    def test_each_folder_includes_only_what_it_may(self):
        layers = documented_layers()
        self.assertEqual(set(layers), {folder.name for folder in (ROOT / "src").iterdir()})
        for path in SOURCES:
            own = path.relative_to(ROOT / "src").parts
            for name in (name for quote, name in includes(path) if quote == '"' and name.endswith((".h", ".inl"))):
                with self.subTest(file=str(path), include=name):
                    if own[0] == "cli":
                        self.assertTrue(name.startswith("cli/"))
                        continue
                    other = name.split("/")
                    self.assertIn(other[0], layers[own[0]] | {own[0]})
                    if other[0] == "formats" and len(other) > 2:
                        self.assertEqual(other[1], own[1])

    def test_public_headers_include_only_each_other_and_the_c_library(self):
        for path in (ROOT / "include/meshtool").glob("*.h"):
            for _, name in includes(path):
                self.assertRegex(name, r"^(meshtool/\w+|std\w+|string)\.h$", path)


unittest.main()
