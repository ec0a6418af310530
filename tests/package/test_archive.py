"""A package from scripts/cross, as an artist unpacks it: test_archive.py ARCHIVE [WINE]"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

ARCHIVE, *WINE = sys.argv[1:]
SAMPLES = Path(__file__).resolve().parents[2] / "samples"
LIBRARIES = "archive expat jansson plist png sodium utf8proc xxhash zlib zstd".split()
LIBC = r"(libc|libm|ld-linux-x86-64)\.so\.\d"
# Wine also has a vcruntime140.dll of its own, so a run alone would not show that one is missing.
WINDOWS = (
    r"(api-ms-win-.*|advapi32|bcrypt|crypt32|iphlpapi|kernel32|msvcrt|normaliz|ntdll|secur32"
    r"|shell32|ole32|user32|wldap32|ws2_32|dnsapi|gdi32)\.dll"
)


def needs_of(file):
    objdump = "x86_64-w64-mingw32-objdump" if WINE else "objdump"
    headers = subprocess.check_output([objdump, "-p", file], text=True, errors="replace")
    return {name.lower() for name in re.findall(r"(?:NEEDED|DLL Name:)\s+(\S+)", headers)}


class Unpacked(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(tempfile.mkdtemp(prefix="larder é "))
        cls.addClassCleanup(shutil.rmtree, cls.home)
        shutil.unpack_archive(ARCHIVE, cls.home)
        (cls.top,) = cls.home.iterdir()
        cls.command = cls.top / ("bin/larder.exe" if WINE else "bin/larder")
        shutil.copytree(SAMPLES / "Resources", cls.home / "Resources")

    def larder(self, *words):
        alone = {**os.environ, "WINEPATH": ""} if WINE else {}
        return subprocess.check_output([*WINE, self.command, *words], cwd=self.home, env=alone)

    def test_it_needs_only_the_system(self):
        files = list(self.command.parent.iterdir())
        needed = set().union(*map(needs_of, files)) - {file.name.lower() for file in files}
        self.assertTrue(needed)
        system = WINDOWS if WINE else LIBC
        self.assertEqual({name for name in needed if not re.fullmatch(system, name)}, set())

    def test_it_packs_a_folder_and_each_kind_of_archive_as_this_machines_command_does(self):
        words = ["pack", "Resources", "-o", "host.lpak", "--quiet"]
        subprocess.run([os.environ["LARDER"], *words], cwd=self.home, check=True)
        kinds = "zip", "gztar", "bztar", "xztar"
        archives = [shutil.make_archive(self.home / "a", k, self.home / "Resources") for k in kinds]
        for source in "Resources", *(Path(archive).name for archive in archives):
            with self.subTest(source):
                self.larder("pack", source, "-o", "game.lpak", "--quiet")
                ids = [self.larder("verify", "--json", pack) for pack in ("game.lpak", "host.lpak")]
                self.assertEqual(*(re.search(rb'"id": ?"\w+"', text)[0] for text in ids))

    def test_it_mounts_a_zip(self):
        with zipfile.ZipFile(self.home / "mod.zip", "w", zipfile.ZIP_DEFLATED) as mod:
            mod.writestr("hat.txt", "a hat")
        self.assertEqual(self.larder("cat", "Resources", "--mount", "mod.zip", "hat.txt"), b"a hat")

    def test_it_holds_the_two_files_and_the_licences(self):
        for name in "larder/larder.c", "larder/larder.h", "doc/larder/LICENSE":
            self.assertTrue((self.top / "share" / name).is_file(), name)
        notices = " ".join(os.listdir(self.top / "share/doc/larder/notices"))
        for library in LIBRARIES:
            self.assertIn(library, notices)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
