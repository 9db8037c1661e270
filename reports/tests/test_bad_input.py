"""What is refused, what is forgiven, and that a refusal leaves the output as it was."""

import json
import sys
import unittest
from pathlib import Path

from support import SCRATCH, Report, bench, eulermark, record, run_report, save


class BadInput(unittest.TestCase):
    def assert_refused(self, content, cause):
        path = save(content)
        ran = run_report(path, "--output", "never")
        self.assertEqual(ran.returncode, 2)
        self.assertRegex(ran.stderr, f"^eulermark: {path}.*{cause}.*\n$")
        self.assertFalse((SCRATCH / "never").exists())

    def test_a_truncated_record(self):
        self.assert_refused(json.dumps(bench(("serial", 1))).encode()[:-40], "not a whole JSON record")

    def test_a_newer_record(self):
        self.assert_refused({"format": 2, "runs": []}, "of format 2, and this eulermark reads up to 1")

    def test_a_file_that_is_not_ours(self):
        self.assert_refused({"results": [{"name": "x"}]}, "not an eulermark record")

    def test_a_member_of_the_wrong_type(self):
        self.assert_refused(bench(("serial", 1, {"cells": "many"})), r"results\[0\].cells is not a number")

    def test_a_fault_found_while_drawing_leaves_the_old_report(self):
        made = record("run sod --cells 20 --backend serial")
        next(iter(made["previews"].values()))["lines"][0]["values"]["levels"] = "not base64"
        folder = SCRATCH / "old"
        folder.mkdir()
        (folder / "index.html").write_text("old")
        ran = run_report(save(bench(("serial", 1))), save(made), "--output", folder)
        self.assertEqual(ran.returncode, 2)
        self.assertIn("lines[0].values.levels is not", ran.stderr)
        self.assertEqual(
            [(path.name, path.read_text()) for path in folder.iterdir()], [("index.html", "old")]
        )

    def test_a_missing_library_is_named(self):
        bare = SCRATCH / "bare-python"
        bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "$@"\n')
        bare.chmod(0o755)
        ran = eulermark("report", save(bench()), "--output", "never", EULERMARK_PYTHON=str(bare))
        self.assertEqual(ran.returncode, 2)
        self.assertRegex(ran.stderr, "lacks matplotlib and jinja2.*\n.*pip install")

    def test_the_first_format_still_opens_as_windows_saves_it(self):
        text = (Path(__file__).parents[2] / "tests/data/record-format-1.json").read_text()
        rows = Report(text.replace("\n", "\r\n").encode("utf-8-sig")).rows("verification")
        self.assertEqual(
            {row["Case"] for row in rows}, {result["case"] for result in json.loads(text)["results"]}
        )
