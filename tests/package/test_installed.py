"""What `cmake --install` and CPack give: headers, the CMake package, pkg-config files, archives."""

import os
import shlex
import shutil
import tarfile
import unittest

import outside
from outside import LARDER, PREFIX

BUILD = os.environ["LARDER_BUILD"]
COMPILER = os.environ["CC"]
ESSENTIALS = [
    "bin/larder",
    "share/man/man1/larder.1",
    "include/larder/larder.h",
    "cmake/larder/larder-config.cmake",
    "pkgconfig/larder.pc",
    "share/doc/larder/LICENSE",
    "share/larder/PrivacyInfo.xcprivacy",
]


class Installed(outside.OutsideProject):
    def test_headers_compile_alone_as_c_and_as_cpp(self):
        flags = ["-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
        for header in "larder", "inspect", "crypto", "plist":
            for language in ["-xc", "-std=c11"], ["-xc++", "-std=c++11"]:
                command = [COMPILER, *flags, f"-I{PREFIX}/include", *language, "-"]
                self.call(*command, input=f"#include <larder/{header}.h>\n")

    def test_pkg_config_links_a_game_after_the_tree_has_moved(self):
        moved = shutil.copytree(PREFIX, self.scratch / "moved", symlinks=True)
        (module,) = moved.rglob("larder.pc")
        self.environment["PKG_CONFIG_PATH"] = str(module.parent)
        self.environment["LD_LIBRARY_PATH"] = str(module.parents[1])
        self.bin.mkdir(parents=True)
        self.call(LARDER, "pack", self.source / "Resources", "-o", self.pack)
        for name in "larder", "larder-plist", "larder-crypto":
            flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", name))
            self.call(COMPILER, self.source / "game.c", *flags, "-o", self.bin / "game")
            self.assertEqual(self.load("hello.txt"), "hello")

    def test_components_link_or_say_why_not(self):
        self.write(
            "pack.cmake",
            """find_package(larder REQUIRED COMPONENTS plist crypto)
            target_link_libraries(game PRIVATE larder::plist larder::crypto)""",
        )
        self.configure()
        self.build()
        self.write("pack.cmake", "find_package(larder REQUIRED COMPONENTS pantry)")
        self.assertIn("larder::pantry is not part", self.configure(fails=True))

    def test_the_man_page_has_every_option(self):
        page = (PREFIX / "share/man/man1/larder.1").read_text("utf-8").replace("\\-", "-")
        options = [word for word in self.call(LARDER, "pack", "--help").split() if word[:2] == "--"]
        self.assertIn("--search-path", options)
        for option in options:
            self.assertIn(option.rstrip(".,;:)"), page)

    def cpack(self, generator, pattern):
        self.call(os.environ["CPACK"], "-G", generator, "-B", self.scratch, cwd=BUILD)
        (package,) = self.scratch.glob(pattern)
        return package

    def assert_holds_the_essentials(self, names):
        has_sources = os.path.isdir(os.path.join(os.environ["LARDER_SOURCES"], "zlib"))
        for essential in ESSENTIALS + ["share/larder/larder.c"] * has_sources:
            self.assertTrue(any(name.endswith(essential) for name in names), essential)

    def test_cpack_makes_a_tarball(self):
        with tarfile.open(self.cpack("TGZ", "larder-*.tar.gz")) as tarball:
            self.assert_holds_the_essentials(tarball.getnames())

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed")
    def test_cpack_makes_a_deb(self):
        deb = self.cpack("DEB", "larder_*.deb")
        self.assertIn("libarchive", self.call("dpkg-deb", "--field", deb, "Depends"))
        self.call("dpkg-deb", "--extract", deb, self.scratch / "root")
        self.assert_holds_the_essentials([str(path) for path in self.scratch.glob("root/**/*")])
        self.assertIn("larder", self.call(self.scratch / "root/usr/bin/larder", "--version"))


if __name__ == "__main__":
    unittest.main()
