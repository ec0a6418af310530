"""What the command-line tests share: a scratch directory, and running larder in it.

To run one file by hand:  LARDER=build/larder python3 tests/cli/test_pack.py
LARDER_EMULATOR is a command to run it under, with "|" between its words.
"""

import json
import os
import plistlib
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ.get("LARDER_UNDER_TEST") or os.environ["LARDER"])
EMULATOR = [word for word in os.environ.get("LARDER_EMULATOR", "").split("|") if word]
COMMAND = [*EMULATOR, PROGRAM]
WINDOWS = PROGRAM.endswith(".exe")
GAMES = Path(os.environ["LARDER_GAMES"]).resolve() if os.environ.get("LARDER_GAMES") else None

posix_only = unittest.skipIf(WINDOWS, "needs POSIX names, links or signals")
needs_games = unittest.skipUnless(GAMES, "LARDER_GAMES is not set")


def noise(size, seed=0):
    """Bytes that do not compress."""
    return random.Random(seed).randbytes(size)


def prose(size, seed=0):
    """Bytes that do."""
    words = [b"sprite", b"tile", b"frame", b"atlas", b"level", b"sound", b"hero", b"\n"]
    return b" ".join(random.Random(seed).choices(words, k=size // 4 + 8))[:size]


def alias_plist(aliases, **options):
    """A cocos2d-x lookup dictionary."""
    return plistlib.dumps({"metadata": {"version": 1}, "filenames": aliases}, **options)


class Result:
    def __init__(self, process):
        self.status = process.returncode
        self.data = process.stdout
        self.out = process.stdout.decode(errors="replace")
        self.err = process.stderr.decode(errors="replace")
        self.lines = self.out.split("\n")[:-1]

    @property
    def json(self):
        return json.loads(self.data)


class CliTest(unittest.TestCase):
    """Each test gets its own working directory, `self.dir`. Paths are relative to it."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="larder-")
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name).resolve()

    def write(self, path, contents):
        file = self.dir / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def read(self, path):
        return (self.dir / path).read_bytes()

    def tree(self, directory, files):
        """Makes files from a dict of contents, or from a list of paths that each hold their own."""
        (self.dir / directory).mkdir(parents=True, exist_ok=True)
        for path in files:
            self.write(f"{directory}/{path}", files[path] if isinstance(files, dict) else path)
        return directory

    def read_tree(self, directory):
        top = self.dir / directory
        files = (file for file in top.rglob("*") if file.is_file())
        return {file.relative_to(top).as_posix(): file.read_bytes() for file in files}

    def larder(self, *words, status=0, stdin=b"", env=None, **options):
        """Runs larder and checks its exit status, unless that is given as None."""
        # A sanitizer's own exit status would pass for a miss.
        sanitizers = {
            name: os.environ.get(name, "") + ":exitcode=99"
            for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS")
        }
        process = subprocess.run(
            [*COMMAND, *map(str, words)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            env={**os.environ, **sanitizers, **(env or {})},
            **{"cwd": self.dir, "timeout": 300, **options},
        )
        result = Result(process)
        expected = (0, 1, 2) if status is None else (status,)
        self.assertIn(result.status, expected, f"larder {words}\n{result.out[:2000]}{result.err}")
        return result

    def pack(self, files, *options, name="game"):
        """Makes the tree NAME and packs it as NAME.lpak, which it returns."""
        self.larder("pack", self.tree(name, files), "-o", f"{name}.lpak", *options)
        return f"{name}.lpak"

    def assertMentions(self, text, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, text)


main = unittest.main
