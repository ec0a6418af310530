"""test_update.py PROGRAM: the sample prints what expected.txt holds."""

import subprocess
import sys
import unittest
from pathlib import Path


class Update(unittest.TestCase):
    maxDiff = None

    def test_output(self):
        expected = Path(__file__).with_name("expected.txt").read_text()
        self.assertEqual(subprocess.check_output(sys.argv[1:], text=True), expected)


unittest.main(argv=sys.argv[:1])
