"""The Conan recipe and its test package, with no remote: the system's libraries stand in."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROFILE = """include(default)
[settings]
build_type=Debug
[platform_requires]
expat/2.5.0
jansson/2.14
libcurl/7.88.1
libiconv/1.17
libplist/2.2.0
libpng/1.6.39
libsodium/1.0.18
utf8proc/2.8.0
xxhash/0.8.1
zlib/1.2.13
"""
# As in Conan Center: its codecs are off, and it pins a zstd that is not the newest.
LIBARCHIVE = """from conan import ConanFile
class Archive(ConanFile):
    default_options = {f"with_{codec}": False for codec in ("bzip2", "lz4", "lzma", "zstd")}
    options = {option: [True, False] for option in default_options}
    def requirements(self):
        if self.options.with_zstd:
            self.requires("zstd/1.5.5")
"""
EMPTY = "from conan import ConanFile\nclass Empty(ConanFile): pass\n"


@unittest.skipUnless(shutil.which("conan"), "conan is not on the PATH")
class Conan(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.home / "profile").write_text(PROFILE)
        self.conan("profile", "detect")

    def conan(self, *words):
        environment = {**os.environ, "CONAN_HOME": str(self.home / "conan")}
        done = subprocess.run(["conan", *words], env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done

    def on_larder(self, words, options):
        """Returns the packages of the graph by name, and what Conan said."""
        chosen = [f"--options=larder/*:{option}=True" for option in options]
        profile = "--profile", self.home / "profile"
        done = self.conan(*words, ROOT, *profile, *chosen, "--no-remote", "--format=json")
        nodes = json.loads(done.stdout)["graph"]["nodes"].values()
        return {node["name"]: node for node in nodes}, done.stderr

    def test_the_package_names_every_library_that_it_holds(self):
        (self.home / "profile").write_text(PROFILE + "zstd/1.5.4\n")
        game = shutil.copytree(ROOT / "test_package", self.home / "test_package")
        graph, said = self.on_larder(["create", "--test-folder", game], ["crypto", "http", "zip"])
        self.assertRegex(said, r"Larder 1\.\S+ loaded \d+ bytes")
        package = Path(graph["larder"]["package_folder"])
        self.assertTrue((package / "licenses/LICENSE").is_file())
        named = graph["larder"]["cpp_info"]["root"]["libs"]
        self.assertIn("larder-update_url", named)
        self.assertCountEqual([file.stem[3:] for file in package.glob("lib/*.a")], named)

    def test_the_command_gets_a_libarchive_with_its_codecs(self):
        recipe = self.home / "conanfile.py"
        stand_ins = {"libarchive/3.7.4": LIBARCHIVE, "zstd/1.5.5": EMPTY, "zstd/1.5.7": EMPTY}
        for reference, text in stand_ins.items():
            recipe.write_text(text)
            name, version = reference.split("/")
            self.conan("export", recipe, "--name", name, "--version", version)
        graph, _ = self.on_larder(["graph", "info"], ["command"])
        self.assertEqual(set(graph["libarchive"]["options"].values()), {"True"})
        self.assertEqual(graph["zstd"]["version"], "1.5.5")


if __name__ == "__main__":
    unittest.main()
