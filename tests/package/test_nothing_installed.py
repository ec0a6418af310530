"""Larder in a game's project on a machine without libraries: CMake's find root is empty."""

import hashlib
import os
import re
import shutil
import unittest
from pathlib import Path

import outside
from outside import CMAKE, HERE, LARDER

ROOT = HERE.parents[1]
SOURCES = Path(os.environ["LARDER_SOURCES"])
TEXT = "Well packed. " * 200
# As cocos2d-x has, and puts on the include path of its whole project.
OLD_XXHASH = "#define XXH_VERSION_MAJOR 0\n#define XXH_VERSION_MINOR 6\n#error too old\n"
PROJECT = """cmake_minimum_required(VERSION 3.6)
project(game C)
set(APP_NAME game)
include_directories(engine)
add_executable(${APP_NAME} game.c)
set_target_properties(${APP_NAME} PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
"""


@unittest.skipUnless((SOURCES / "zstd").is_dir(), "scripts/sources has not filled LARDER_SOURCES")
class NothingInstalled(outside.OutsideProject):
    def setUp(self):
        super().setUp()
        for part in "cmake", "common", "runtime", "packer":
            shutil.copytree(ROOT / part, self.source / "larder" / part)
        for file in "CMakeLists.txt", "LICENSE":
            shutil.copy(ROOT / file, self.source / "larder")
        self.write("engine/xxhash.h", OLD_XXHASH)
        self.write("engine/zstd.h", "#error not the one that is linked\n")
        self.write("CMakeLists.txt", PROJECT + "add_subdirectory(larder)\n")
        self.environment["PATH"] = f"{LARDER.parent}:{os.environ['PATH']}"
        kinds = "INCLUDE", "LIBRARY", "PACKAGE"
        self.bare = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in kinds]
        self.bare.append(f"-DCMAKE_FIND_ROOT_PATH={self.scratch / 'empty'}")

    def mirror(self):
        """The options that make archives on this disk stand for the pinned ones."""
        options = []
        for name, part in ("xxhash", "xxhash.h"), ("zstd", "lib"):
            archive = self.scratch / f"{name}.tar"
            self.call("tar", "-cf", archive, "-C", SOURCES, f"{name}/LICENSE", f"{name}/{part}")
            digest = hashlib.sha256(archive.read_bytes()).hexdigest()
            prefix = f"-DLARDER_{name.upper()}"
            options += [f"{prefix}_URL={archive.as_uri()}", f"{prefix}_SHA256={digest}"]
        return options

    def said(self, *options, fails=False):
        return " ".join(self.configure(*self.bare, *options, fails=fails).split())

    def test_the_lines_of_the_cocos2d_x_page_build_a_game(self):
        page = (ROOT / "docs/reference/engines/cocos2d-x.md").read_text("utf-8")
        lines = re.search(r"```cmake\n(.*?)```", page, re.DOTALL)[1]
        self.write("CMakeLists.txt", PROJECT + lines)
        self.write("Resources/hello.txt", TEXT)
        for name in "res/hd/a.txt", "res/sd/a.txt":
            self.write(f"Resources/{name}", name)
        for folder in set(re.findall(r"SOURCE (\w+)", lines)) - {"Resources"}:
            shutil.copytree(self.source / "Resources", self.source / folder)

        said = self.said(*self.mirror())
        for name in "xxhash", "zstd":
            self.assertIn(f"Larder is downloading {name}", said)
        self.assertIn("not its command", said)
        for manager in "apt install libarchive-dev", "brew install libarchive", "vcpkg install":
            self.assertIn(manager, said)
        self.build()
        shipped = self.bin / "Resources/game.lpak"
        self.assertEqual(self.call(LARDER, "cat", shipped, "hello.txt"), TEXT)
        self.assertNotIn("zstd", self.call("objdump", "-p", self.bin / "game"))
        self.call(LARDER, "pack", self.source / "Resources", "-o", self.pack, "--level", "19")
        self.assertEqual(self.load("hello.txt"), TEXT)
        self.assertNotIn("downloading", self.said())

    def test_an_engines_old_header_is_passed_over(self):
        # Without a find root, as on Windows, and with the engine's folder searched first.
        options = [f"-DCMAKE_INCLUDE_PATH={self.source / 'engine'}", "-DLARDER_BUILD_PACKER=OFF"]
        (self.source / "engine/zstd.h").unlink()
        said = " ".join(self.configure(*options, f"-DLARDER_SOURCES={SOURCES}").split())
        self.assertIn("engine/xxhash.h, which is older than 0.8.0", said)
        self.assertIn(f"builds the one in {SOURCES}/xxhash", said)

    def test_a_download_can_be_forbidden_and_is_checked(self):
        mirror = self.mirror()
        said = self.said(*mirror, "-DLARDER_DOWNLOAD=OFF", fails=True)
        self.assertIn("may not download", said)
        self.assertIn("brew install xxhash", said)
        wrong = f"-DLARDER_XXHASH_SHA256={'0' * 64}"
        self.assertIn("has the SHA-256", self.said("-DLARDER_DOWNLOAD=ON", wrong, fails=True))
        (self.scratch / "xxhash.tar").unlink()
        self.assertIn("could not download xxhash", self.said(fails=True))
        self.assertFalse(list(self.build_directory.glob("**/sources/xxhash")))

    def test_what_it_installs_needs_no_library_either(self):
        prefix, build = self.scratch / "empty", self.scratch / "runtime"
        options = "-DLARDER_BUILD_PACKER=OFF", "-DCMAKE_BUILD_TYPE=Debug", "-G", "Ninja"
        places = "-S", self.source / "larder", "-B", build, f"-DLARDER_SOURCES={SOURCES}"
        self.call(CMAKE, *places, *options, *self.bare)
        self.call(CMAKE, "--build", build, "--target", "installed", "-j2")
        self.call(CMAKE, "--install", build, "--prefix", prefix)
        self.assertTrue((prefix / "share/doc/larder/notices/zstd.txt").exists())

        shutil.copy(HERE / "game/CMakeLists.txt", self.source)
        self.write("Resources/hello.txt", TEXT)
        self.declare("LEVEL 19")
        self.said()
        self.build()
        self.assertEqual(self.load("hello.txt"), TEXT)


if __name__ == "__main__":
    unittest.main()
