"""The two files in clang's MSVC mode, with Wine for the Windows SDK: test_msvc.py FOLDER WINE"""

import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

from fixtures import pack

TWO_FILES, WINE = sys.argv[1:]
HERE = Path(__file__).resolve().parent
HEADERS = Path("/usr/include/wine/wine")
LIBRARIES = Path("/usr/lib/x86_64-linux-gnu/wine/x86_64-windows")
# Wine's C runtime has no stack cookie, and not the names of Microsoft's libraries.
FOR_WINE = ["/GS-", "/Zl", "/X", f"/FI{HERE / 'wine_gaps.h'}"]
FOR_WINE += [f"/imsvc{HEADERS / folder}" for folder in ("msvcrt", "windows")]
BASE, HAT = "Well packed. " * 200, "A tall hat. " * 200


class AsVisualStudio(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="larder é ")))
        shutil.copytree(TWO_FILES, self.home, dirs_exist_ok=True)
        game = (HERE / "zip_game.c").read_text().replace("#include <larder/zip.h>\n", "")
        (self.home / "game.c").write_text(game.replace("<larder/larder.h>", '"larder.h"'))

    def call(self, *command):
        done = subprocess.run(command, cwd=self.home, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def compile(self, processor, *words):
        target = f"--target={processor}-pc-windows-msvc"
        self.call("clang", "--driver-mode=cl", target, "/W4", "/WX", *FOR_WINE, *words)

    def test_a_game_reads_a_pack_and_a_zip(self):
        self.compile("x86_64", "/std:c11", "/c", "larder.c", "game.c")
        # larder.c must itself ask for any library but those that every program gets.
        usual = ["winecrt0", "ucrtbase", "kernel32", "ntdll"]
        for name in *usual, "advapi32":
            (self.home / f"{name}.lib").symlink_to(LIBRARIES / f"lib{name}.a")
        libraries = [f"{name}.lib" for name in usual]
        self.call("lld-link", "/subsystem:console", "game.obj", "larder.obj", *libraries)

        with zipfile.ZipFile(self.home / "mod.zip", "w", zipfile.ZIP_DEFLATED) as mod:
            mod.writestr("hat.txt", HAT)
        for level in "1", "19":  # Larder's own codec, and zstd
            files = {"base.txt": BASE.encode(), "hat.txt": b"no hat"}
            pack(self.home / "game", files, "--level", level)
            said = self.call(WINE, "game.exe", "base.txt", "hat.txt")
            self.assertEqual(said.splitlines(), [BASE, HAT])

    def test_they_compile_for_32_bits(self):
        self.compile("i686", "/arch:SSE2", "/std:c11", "/Zs", "larder.c")  # Microsoft's default

    def test_the_header_compiles_as_cpp(self):
        self.compile("x86_64", "/TP", "/Zs", "game.c")


unittest.main(argv=sys.argv[:1])
