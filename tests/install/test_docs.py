"""Runs each page's `sh` blocks in order. A block that opens with `# file: NAME` or `// file: NAME` is saved instead."""

import re
import unittest

from consumer import ConsumerTest
from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Docs(ConsumerTest):
    def test_commands_run(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.setUp()
                self.install()
                for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
                    if saved := re.match(r"(?:#|//) file: (.*)\n", block):
                        self.write(saved[1], block)
                    elif language == "sh":
                        self.shell(block)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())


unittest.main()
