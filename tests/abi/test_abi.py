"""Holds the headers and the shared library to the released interface."""

import shutil
import unittest

from abi import breaks, describe, output_of
from harness import DATA, MESHTOOL, ROOT, CliTest

HEADER = """
typedef enum mt_mode { MT_FAST, MT_EXACT } mt_mode;
typedef struct mt_options {
    mt_mode mode;
    int count;
    char flag;
} mt_options;
typedef struct mt_job {
    mt_options options;
    int (*done)(float share);
} mt_job;
typedef struct mt_lone {
    short width;
} mt_lone;
int mt_run(const mt_job *job);
int mt_stop(void);
"""

# Each is a text of HEADER, and what takes its place.
BREAKS = {
    "a removed function": ("int mt_stop(void);", ""),
    "a changed parameter": ("mt_stop(void)", "mt_stop(int now)"),
    "a changed result": ("int mt_stop", "long mt_stop"),
    "a changed callback": ("float share", "double share"),
    "a removed enum value": (", MT_EXACT", ""),
    "a renamed enum value": ("MT_EXACT", "MT_SLOW"),
    "a renumbered enum value": ("MT_FAST,", "MT_FAST, MT_MEDIUM,"),
    "a removed field": ("char flag;", ""),
    "a renamed field": ("int count", "int number"),
    "a field of another type": ("int count", "float count"),
    "swapped fields": ("mt_mode mode;\n    int count;", "int count;\n    mt_mode mode;"),
    "a field in the middle": ("int count;", "int added;\n    int count;"),
    "a change beside a new field": ("char flag;", "short flag;\n    double added;"),
    "a change in a struct that no function takes": ("short width", "int width"),
}
GROWTH = {
    "a last field": ("char flag;", "char flag;\n    double added;"),
    "a last field in the padding": ("char flag;", "char flag;\n    char added;"),
}
ADDITIONS = {
    "a function": ("int mt_stop(void);", "int mt_stop(void);\nint mt_pause(void);"),
    "a last enum value": ("MT_EXACT", "MT_EXACT, MT_DRAFT"),
}


@unittest.skipUnless(shutil.which("abidiff"), "needs abigail-tools")
class Abi(CliTest):
    def test_the_released_interface_is_kept(self):
        current = describe(ROOT / "include", MESHTOOL.parent / "libmeshtool.so")
        report = breaks((DATA / "abi.xml").read_text(), current)
        self.assertFalse(report, report)

    def library(self, version, functions=("mt_run", "mt_stop", "mt_pause")):
        source = self.write("library.c", "".join(f"void {name}(void) {{}}\n" for name in functions))
        path = self.folder / f"library.so.{version}"
        output_of("gcc", "-shared", f"-Wl,-soname,{path.name}", source, "-o", path)
        return path

    def describe(self, header, library):
        self.write("meshtool/small.h", header)
        return describe(self.folder, library)

    def test_the_check_finds_planted_breaks(self):
        first, second = self.library(1), self.library(2)
        released = self.describe(HEADER, first)
        for changes, fails in (BREAKS, [True, True]), (GROWTH, [True, False]), (ADDITIONS, [False, False]):
            for name, (old, new) in changes.items():
                with self.subTest(name):
                    self.assertIn(old, HEADER)
                    current = self.describe(HEADER.replace(old, new), first)
                    renumbered = current.replace(first.name, second.name)
                    self.assertEqual([bool(breaks(released, text)) for text in (current, renumbered)], fails)
        self.assertIn("mt_stop", breaks(released, self.describe(HEADER, self.library(2, ["mt_run"]))))


unittest.main()
