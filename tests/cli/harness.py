"""Runs the built meshtool in a temporary folder."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MESHTOOL = Path(os.environ.get("MESHTOOL", ROOT / "build" / "meshtool"))
SAMPLES = ROOT / "samples"
DATA = ROOT / "tests" / "data"


class CliTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="meshtool-test-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, content):
        """Writes text, bytes, or anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def read_json(self, name):
        return json.loads(self.read(name))

    def files(self):
        paths = self.folder.rglob("*")
        return sorted(str(path.relative_to(self.folder)) for path in paths if path.is_file())

    def meshtool(self, *arguments, code=0, stdin=b"", env=None, **options):
        """Checks the exit code. The result has stdout as bytes, and `out` and `err` as text."""
        result = subprocess.run(
            [MESHTOOL, *map(str, arguments)],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            env={**os.environ, **(env or {})},
            timeout=120,
            **options,
        )
        result.out = result.stdout.decode(errors="replace")
        result.err = result.stderr.decode()
        self.assertEqual(result.returncode, code, result.err)
        return result

    def info(self, *arguments):
        return json.loads(self.meshtool("info", "--json", *arguments).out)

    def assertNear(self, actual, expected, tolerance=1e-6):
        """Compares numbers or nested sequences of them. NaN fails."""
        if isinstance(expected, (int, float)):
            self.assertTrue(abs(actual - expected) <= tolerance, f"{actual} is not {expected}")
            return
        self.assertEqual(len(actual), len(expected))
        for one, other in zip(actual, expected):
            self.assertNear(one, other, tolerance)
