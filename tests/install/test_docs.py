"""Runs each page's `sh` blocks in order.

A block that opens with `# file: NAME` or `// file: NAME` is saved instead. An `output` block quotes
what the `sh` block before it prints, with `...` for lines that are left out.
"""

import re
import unittest

from consumer import ConsumerTest
from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Docs(ConsumerTest):
    def test_commands_run(self):
        for page in PAGES:
            with self.subTest(page.name):
                self.setUp()
                self.install()
                (self.folder / "include").symlink_to(ROOT / "include")
                for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
                    if saved := re.match(r"(?:#|//) file: (.*)\n", block):
                        self.write(saved[1], block)
                    elif language == "sh":
                        printed = self.shell(f"exec 2>&1\n{block}").splitlines()
                    elif language == "output":
                        for line in set(block.splitlines()) - {"..."}:
                            self.assertIn(line, printed)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    self.assertIn(anchor, anchors(target), page.name)
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())


unittest.main()
