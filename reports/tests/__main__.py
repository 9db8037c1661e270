"""Runs the tests on the executable named, and prints the lines that tests/summarise adds up."""

import os
import sys
import unittest
from pathlib import Path

os.environ["EULERMARK"] = str(Path(sys.argv[1]).resolve())


class Lines(unittest.TestResult):
    def startTest(self, test):
        super().startTest(test)
        self.before = len(self.failures) + len(self.errors), len(self.skipped)
        print("[ RUN      ]", test.id(), flush=True)

    def stopTest(self, test):
        if len(self.failures) + len(self.errors) > self.before[0]:
            print("[  FAILED  ]", test.id())
        elif len(self.skipped) > self.before[1]:
            print(f"skipped: {test.id()}: {self.skipped[-1][1]}\n[  SKIPPED ]", test.id())
        else:
            print("[       OK ]", test.id())


outcome = Lines()
unittest.defaultTestLoader.discover(str(Path(__file__).parent)).run(outcome)
for test, trace in outcome.failures + outcome.errors:
    print(test, trace, sep="\n")
sys.exit(not outcome.wasSuccessful())
