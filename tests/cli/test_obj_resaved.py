"""The sample robot, saved again in other ways, gives the same result or names the cause."""

import gzip
import json
import re
import unittest

from harness import SAMPLES, CliTest

OBJ = (SAMPLES / "robot.obj").read_text()
MTL = (SAMPLES / "robot.mtl").read_text()


def on_number_lines(change):
    lines = re.compile(r"^(v|vt|vn|f|K[adse]|Ns|d) .*", re.MULTILINE)
    return lambda text: lines.sub(lambda line: change(line[0]), text).encode()


def with_exponents(line):
    return re.sub(r"(\d+)\.(\d+)", lambda number: f"{number[1]}{number[2]}E-{len(number[2])}", line)


SILENT = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "doubled line ends": lambda text: text.replace("\n", "\r\r\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "closing NUL": lambda text: text.encode() + b"\0",
    "indented": lambda text: text.replace("\n", " \n\t").encode(),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16LE": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "UTF-16BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "tabs": on_number_lines(lambda line: line.replace(" ", "\t")),
    "columns": on_number_lines(lambda line: line.replace(" ", "    ")),
    "continued": on_number_lines(lambda line: line.replace(" ", " \\\n")),
    "commented": on_number_lines(lambda line: line + " #1 2 3"),
    "exponents": on_number_lines(with_exponents),
}


class Resaved(CliTest):
    def result(self, path, *arguments, **options):
        """The buffers, the submeshes and materials, and the messages."""
        done = self.meshtool("convert", path, "--to", "bin", "-o", "-", *arguments, **options)
        quick = self.meshtool("info", "--json", "--quick", path, *arguments, **options)
        info = json.loads(quick.out)
        materials = [(material["name"], material["values"]) for material in info["materials"]]
        return done.stdout, (info["submeshes"], materials), done.err

    def resave(self, save, folder="."):
        self.write(f"{folder}/robot.png", (SAMPLES / "robot.png").read_bytes())
        self.write(f"{folder}/robot.mtl", save(MTL))
        return self.write(f"{folder}/robot.obj", save(OBJ))

    def setUp(self):
        super().setUp()
        self.original = self.result(self.resave(str.encode))
        self.assertEqual(self.original[2], "")

    def test_line_ends_encodings_and_spacing(self):
        for name, save in SILENT.items():
            with self.subTest(name):
                self.assertEqual(self.result(self.resave(save)), self.original)

    def test_folder_names(self):
        for folder in "My Models (2)", "模型/größe", "a#b %s", "-x.mtl y", "back\\slash":
            with self.subTest(folder):
                self.assertEqual(self.result(self.resave(str.encode, folder)), self.original)

    def test_standard_input(self):
        for data in OBJ.encode(), gzip.compress(OBJ.encode()):
            self.assertEqual(self.result("-", stdin=data), self.original)

    def test_decimal_commas(self):
        result = self.result(self.resave(on_number_lines(lambda line: line.replace(".", ","))))
        self.assertEqual(result[:2], self.original[:2])
        self.assertIn("[decimal-comma]", result[2])

    def test_utf16_without_a_mark(self):
        path = self.resave(lambda text: text.encode("utf-16-le"))
        self.assertIn("--encoding", self.meshtool("info", path, code=3).err)
        self.assertEqual(self.result(path, "--encoding", "UTF-16LE"), self.original)

    def test_cut_archive(self):
        path = self.write("cut.obj.gz", gzip.compress(OBJ.encode())[:-100])
        self.assertIn("[truncated]", self.meshtool("info", path, code=3).err)


if __name__ == "__main__":
    unittest.main()
