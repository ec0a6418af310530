"""A game's project in a scratch directory, whose path holds a space and letters beyond ASCII."""

import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
PREFIX = Path(os.environ["LARDER_PREFIX"])
LARDER = PREFIX / "bin/larder"
CMAKE = os.environ["CMAKE"]
TOOLS = {"Ninja": "ninja", "Ninja Multi-Config": "ninja", "Unix Makefiles": "make"}


class OutsideProject(unittest.TestCase):
    generator = "Ninja"

    def setUp(self):
        if not shutil.which(TOOLS[self.generator]):
            self.skipTest(f"{TOOLS[self.generator]} is not installed")
        self.scratch = Path(tempfile.mkdtemp(prefix="larder-"))
        self.addCleanup(shutil.rmtree, self.scratch)
        self.source = self.scratch / "mon jeu été"
        self.build_directory = self.scratch / "build 构建"
        self.bin = self.build_directory / "bin"
        self.pack = self.bin / "game.lpak"
        self.environment = dict(os.environ)
        shutil.copytree(HERE / "game", self.source)
        self.write("Resources/hello.txt", "hello")

    def call(self, *command, fails=False, **options):
        done = subprocess.run(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=self.environment,
            **options,
        )
        self.assertEqual(done.returncode != 0, fails, done.stdout)
        return done.stdout

    def write(self, name, text):
        time.sleep(0.02)  # File times tick coarsely, and Ninja must see this as later.
        path = self.source / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def remove(self, name):
        time.sleep(0.02)
        (self.source / name).unlink()

    def declare(self, keywords="", head="SOURCE Resources OUTPUT game.lpak BESIDE game"):
        self.write("pack.cmake", f"larder_add_pack(assets {head} {keywords})\n")

    def configure(self, *options, fails=False):
        places = ["-S", self.source, "-B", self.build_directory, f"-Dlarder_ROOT={PREFIX}"]
        return self.call(CMAKE, "-G", self.generator, *places, *options, fails=fails)

    def build(self, *options, fails=False):
        return self.call(CMAKE, "--build", self.build_directory, "-j2", *options, fails=fails)

    def start(self, *declaration):
        self.declare(*declaration)
        self.configure()
        self.build()

    def load(self, name):
        return self.call(self.bin / "game", name, cwd="/")

    def assert_idle(self):
        """Another build does not pack. Returns its output."""
        before = self.pack.stat()
        output = self.build()
        after = self.pack.stat()
        self.assertEqual((before.st_ino, before.st_mtime_ns), (after.st_ino, after.st_mtime_ns))
        self.assertNotIn(self.pack.name, output)
        return output
