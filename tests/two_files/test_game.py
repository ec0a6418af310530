"""A game outside the checkout, built from what scripts/amalgamate writes and from nothing else."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILER = os.environ["CC"]
TEXT = "Well packed. " * 200

# Calls that Android's C library gained after API 16, of the kinds that a file layer might make.
LATER_ANDROID = set(
    """accept4 copy_file_range dup3 fallocate fmemopen fstatvfs
    futimens getentropy getline getrandom linkat memfd_create mkostemp posix_fadvise posix_fallocate
    posix_madvise preadv pwritev pthread_condattr_setclock pthread_mutex_timedlock readlinkat
    renameat2 seekdir statvfs statx stpcpy symlinkat sync_file_range syncfs telldir""".split()
)

# For each adapter: the engine's pkg-config module, and lines that load `text` through it.
ADAPTERS = {
    "RAYLIB": (None, 'larder_raylib_install(assets, "art"); text = LoadFileText("art/a.lua");'),
    "SDL2": ("sdl2", 'text = SDL_LoadFile_RW(larder_sdl2_open(assets, "a.lua"), NULL, 1);'),
    "SDL3": ("sdl3", 'text = SDL_LoadFile_IO(larder_sdl3_open(assets, "a.lua"), NULL, true);'),
    "LUA": (
        "lua5.4",
        """lua_State *lua = luaL_newstate();
        larder_lua_loadfile(lua, assets, "a.lua");
        lua_call(lua, 0, 1);
        text = lua_tostring(lua, -1);""",
    ),
}
ADAPTED_GAME = """#include "larder.h"
#include <stdio.h>
int main(void)
{
    larder_context *assets;
    const char *text;
    larder_open(NULL, &assets, NULL);
    larder_mount(assets, "adapted.lpak", NULL, NULL, NULL);
    LINES
    puts(text);
}
"""


def call(*command, **options):
    return subprocess.check_output(command, text=True, **options)


class TwoFiles(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(tempfile.mkdtemp(prefix="larder é ")).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.home)
        call(ROOT / "scripts/amalgamate", cls.home)
        game = (ROOT / "tests/platform/small_game.c").read_text()
        (cls.home / "game.c").write_text(game.replace("<larder/larder.h>", '"larder.h"'))

    def compile(self, *words):
        return call(COMPILER, "-std=c11", "-Wall", "-Werror", *words, cwd=self.home)

    def symbols(self, file, *options):
        lines = call("nm", "--portability", *options, self.home / file).splitlines()
        return {line.split()[0] for line in lines}

    def test_the_line_in_the_docs_builds_a_game(self):
        page = (ROOT / "docs/reference/building.md").read_text("utf-8")
        (line,) = re.findall(r"^cc (.*larder\.c.*)", page, re.MULTILINE)
        call(COMPILER, *shlex.split(line), cwd=self.home)

        (self.home / "Resources").mkdir()
        (self.home / "Resources/hello.txt").write_text(TEXT)
        for level in "1", "19":  # Larder's own codec, and zstd
            words = ["Resources", "-o", "game.lpak", "--level", level, "--quiet"]
            call(os.environ["LARDER"], "pack", *words, cwd=self.home)
            output = call(self.home / "game", env={"HOME": str(self.home)}, cwd="/")
            self.assertEqual(output, f"{self.home}/\n{TEXT}\n")

    def test_a_macro_brings_each_adapter_that_is_a_header(self):
        (self.home / "art").mkdir()
        (self.home / "art/a.lua").write_text("return 'from the pack'")
        call(os.environ["LARDER"], "pack", "art", "-o", "adapted.lpak", "--quiet", cwd=self.home)
        # A build may define them for every file, and larder.c must still need no engine.
        self.compile("-c", "larder.c", "-o", "core.o", *(f"-DLARDER_WITH_{n}" for n in ADAPTERS))
        stand_in = ROOT / "tests/raylib/stand-in"
        for name, (module, lines) in ADAPTERS.items():
            with self.subTest(name):
                engine = [f"-I{stand_in}", "-DRAYLIB_VERSION_MAJOR=5", stand_in / "raylib.c"]
                if module:
                    if not shutil.which("pkg-config") or subprocess.call(["pkg-config", module]):
                        self.skipTest(f"{module} is not installed")
                    engine = shlex.split(call("pkg-config", "--cflags", "--libs", module))
                (self.home / "adapted.c").write_text(ADAPTED_GAME.replace("LINES", lines))
                words = f"-DLARDER_WITH_{name}", "adapted.c", "core.o", *engine, "-pthread"
                self.compile(*words, "-o", "adapted")
                output = call(self.home / "adapted", env={"HOME": str(self.home)}, cwd="/")
                self.assertIn("from the pack", output)

    def test_it_takes_nothing_from_a_games_own_libraries_and_gives_them_nothing(self):
        theirs = ["-DXXH_NAMESPACE=game_", "-DXXH_NO_XXH3", "-DZSTD_MULTITHREAD", "-DZ_PREFIX"]
        headers = self.compile("-c", "larder.c", "-o", "plain.o", *theirs, "-MD", "-MF", "-")
        self.assertNotRegex(headers, "zstd|xxhash|zlib|zconf|larder/")
        defined = self.symbols("plain.o", "--defined-only", "--extern-only")
        self.assertIn("larder_ZSTD_decompressDCtx", defined)
        self.assertEqual({name for name in defined if not name.startswith("larder_")}, set())
        needed = self.symbols("plain.o", "--undefined-only")
        self.assertNotRegex(" ".join(needed), "ZSTD|XXH|inflate|crc|larder")

    def test_a_game_without_zips_has_none_of_their_code(self):
        self.compile("-c", "larder.c", "-o", "bare.o", "-DLARDER_WITHOUT_ZIP")
        defined = self.symbols("bare.o", "--defined-only")
        self.assertIn("larder_mount_mods", defined)
        self.assertEqual({name for name in defined if re.match("larder_z(ip)?_", name)}, set())

    def test_it_calls_nothing_that_android_16_lacks(self):
        android = "-D__ANDROID__", "-D__ANDROID_API__=16"
        own_call = "int pthread_cond_timedwait_relative_np(void *, void *, const void *);\n"
        (self.home / "bionic.h").write_text(own_call)  # Android's headers declare it; ours do not.
        self.compile("-c", "larder.c", "-o", "android.o", *android, "-include", "bionic.h")
        needed = {re.sub("64$", "", name) for name in self.symbols("android.o", "--undefined-only")}
        self.assertIn("pread", needed)
        self.assertEqual(needed & LATER_ANDROID, set())

    def test_the_header_is_cpp_too(self):
        options = "-xc++", "-std=c++11", "-fsyntax-only", "-Wall", "-Werror"
        call(COMPILER, *options, self.home / "larder.h")

    def test_the_notices_are_kept(self):
        words = " ".join((self.home / "larder.c").read_text("utf-8").replace(" * ", " ").split())
        sources = Path(os.environ["LARDER_SOURCES"])
        for folder in ROOT, sources / "xxhash", sources / "zlib", sources / "zstd":
            for line in (folder / "LICENSE").read_text("utf-8").splitlines():
                self.assertTrue(" ".join(line.replace(" * ", " ").split()) in words, line)


if __name__ == "__main__":
    unittest.main()
