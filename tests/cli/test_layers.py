"""Holds the source to the table of layers in docs/architecture.md, and finds files that need each other."""

import graphlib
import re
import subprocess
import unittest
from collections import defaultdict

from harness import MESHTOOL, ROOT

SOURCES = [path for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".h", ".inl")]


def documented_layers():
    text = (ROOT / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| `(\w+)/(?:NAME/)?` \|[^|]*\|([^|]*)\|$", text, re.M)
    return {name: set(re.findall(r"`(\w+)`", allowed)) for name, allowed in rows[1:]}


def includes(path):
    return re.findall(r'^#include ([<"])(.+)[>"]', path.read_text(), re.M)


def needs_by_includes():
    return [(str(path.relative_to(ROOT / "src")), name) for path in SOURCES for _, name in includes(path)]


def needs_by_symbols():
    """Which .c file uses a function or variable of which other."""
    objects = {}
    for source in (path.relative_to(ROOT / "src") for path in SOURCES if path.suffix == ".c" and "windows" not in path.name):
        target = "meshtool_cli" if source.parts[0] == "cli" else "meshtool_objects"
        objects[f"CMakeFiles/{target}.dir/src/{source}.o:"] = str(source)
    command = ["nm", "--extern-only", "--portability", "--print-file-name", *(name[:-1] for name in objects)]
    rows = [line.split()[:3] for line in subprocess.check_output(command, cwd=MESHTOOL.parent, text=True).splitlines()]
    definers = {name: objects[file] for file, name, kind in rows if kind != "U"}
    return [(objects[file], definers[name]) for file, name, kind in rows if kind == "U" and name in definers]


def cycles(needs):
    graph = defaultdict(set)
    for user, used in needs:
        graph[user].add(used)
    while True:
        try:
            return graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            graph[cycle[0]].remove(cycle[1])
            yield " needs ".join(cycle)


class Layers(unittest.TestCase):
    def test_each_folder_includes_only_what_it_may(self):
        layers = documented_layers()
        self.assertEqual(set(layers), {folder.name for folder in (ROOT / "src").iterdir()})
        for path in SOURCES:
            own = path.relative_to(ROOT / "src").parts
            for name in (name for quote, name in includes(path) if quote == '"' and name.endswith((".h", ".inl"))):
                with self.subTest(file=str(path), include=name):
                    if name == "libraries.h":  # CMake writes it
                        continue
                    if own[0] == "cli":
                        self.assertRegex(name, r"^(cli/|base/(os|libc|status)\b)")
                        continue
                    other = name.split("/")
                    self.assertIn(other[0], layers[own[0]] | {own[0]})
                    if other[0] == "formats" and len(other) > 2:
                        self.assertEqual(other[1], own[1])

    def test_no_files_need_each_other(self):
        self.assertEqual(len([*cycles([("a", "b"), ("b", "c"), ("c", "a"), ("d", "a")])]), 1)
        found = [*cycles([*needs_by_includes(), *needs_by_symbols()])]
        self.assertEqual(len(found), 0, "\n" + "\n".join(found))

    def test_public_headers_include_only_each_other_and_the_c_library(self):
        for path in (ROOT / "include/meshtool").glob("*.h"):
            for _, name in includes(path):
                self.assertRegex(name, r"^(meshtool/\w+|std\w+|string|math)\.h$", path)


unittest.main()
