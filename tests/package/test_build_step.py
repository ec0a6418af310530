"""larder_add_pack after find_package, with each generator."""

import os
import random
import struct
import subprocess
import unittest
import zlib

import outside
from outside import CMAKE, LARDER

AWKWARD_NAMES = [
    "semi;colon.txt",
    "open[bracket.txt",
    "close]]==].txt",
    "a;/tmp/b.txt",
    "$(touch made) ${HOME} $<CONFIG>.txt",
    "`touch made`&|>.txt",
    "#hash %percent: a=b.txt",
    "quote\"s'.txt",
    "star*?.txt",
    "-dash.txt",
    "@at.txt",
    "line\nbreak.txt",
    "ends with a space ",
    "dir [1];x/图 é.txt",
]


class WithNinja(outside.OutsideProject):
    def assert_wholly_idle(self):
        output = self.assert_idle()
        if self.generator == "Ninja":
            self.assertIn("no work to do", output)

    def test_repacks_on_every_kind_of_change_and_only_then(self):
        self.start()
        self.assertEqual(self.load("hello.txt"), "hello")
        self.assert_wholly_idle()

        name = "new dir/ünï cödé (1).txt"
        for text in "added", "other":  # the same size, within a second
            self.write(f"Resources/{name}", text)
            self.build()
            self.assertEqual(self.load(name), text)
            self.assert_wholly_idle()

        self.write("older.txt", "older")
        os.utime(self.source / "older.txt", (1e9, 1e9))
        (self.source / "older.txt").rename(self.source / "Resources" / name)
        self.build()
        self.assertEqual(self.load(name), "older")

        self.remove(f"Resources/{name}")
        self.build("--target", "game")
        self.assertEqual(self.load(name), "not found")
        self.assert_wholly_idle()

        self.pack.unlink()
        self.build()
        self.assertEqual(self.load("hello.txt"), "hello")
        self.build("--target", "clean")
        self.assertFalse(self.pack.exists())
        self.build()
        self.configure()
        self.assert_idle()

    def test_awkward_names_stay_names(self):
        for name in AWKWARD_NAMES:
            self.write(f"Art [v2]/{name}", "first")
        self.start('LOOSE "*colon*" "*touch*"', 'SOURCE "Art [v2]" OUTPUT game.lpak BESIDE game')
        for name in AWKWARD_NAMES:
            with self.subTest(name):
                self.write(f"Art [v2]/{name}", "again")
                self.build()
                self.assertEqual(self.load(name), "again")
        self.assert_wholly_idle()
        self.remove("Art [v2]/semi;colon.txt")
        self.build()
        self.assertEqual(self.load("semi;colon.txt"), "not found")
        self.assertEqual(list(self.scratch.rglob("made")), [])

    def test_loose_files_follow_their_sources(self):
        self.write("Resources/music/theme.ogg", "tune")
        self.start("PRESET cocos2d-x INSTALL_DESTINATION share/game")
        copy = self.bin / "music/theme.ogg"
        self.assertEqual(copy.read_text(), "tune")
        self.assert_wholly_idle()

        copy.unlink()
        self.build()
        self.assertEqual(self.load("music/theme.ogg"), "tune")

        self.write("Resources/music/other.ogg", "song")
        self.remove("Resources/music/theme.ogg")
        self.write(self.bin / "music/not ours.ogg", "kept")
        self.build()
        self.assertEqual(sorted(os.listdir(copy.parent)), ["not ours.ogg", "other.ogg"])

        self.call(CMAKE, "--install", self.build_directory, "--prefix", self.scratch / "out")
        shipped = self.scratch / "out/share/game"
        names = sorted(str(path.relative_to(shipped)) for path in shipped.rglob("*.*"))
        self.assertEqual(names, ["game.lpak", "music/other.ogg"])

    def test_packs_that_share_a_loose_file_leave_it_to_each_other(self):
        self.write("Resources/a.ogg", "tune")
        second = "larder_add_pack(more SOURCE Resources OUTPUT more.lpak BESIDE game {})"
        self.declare("LOOSE *.ogg")
        first = (self.source / "pack.cmake").read_text()
        self.write("pack.cmake", first + second.format("LOOSE *.ogg"))
        self.configure()
        self.build()
        self.assert_wholly_idle()
        self.write("pack.cmake", first + second.format(""))
        self.build()
        self.assertEqual((self.bin / "a.ogg").read_text(), "tune")

    def test_packs_cannot_put_different_loose_files_in_one_place(self):
        self.write("Resources/a.ogg", "tune")
        self.write("Winter/a.ogg", "bell")
        self.declare("LOOSE *.ogg")
        first = (self.source / "pack.cmake").read_text()
        second = "larder_add_pack(more BESIDE game LOOSE *.ogg {})"
        self.write("pack.cmake", first + second.format("SOURCE Resources OUTPUT more.lpak"))
        self.configure()
        self.build()
        self.write("Resources/a.ogg", "song")
        self.build()
        self.assertEqual((self.bin / "a.ogg").read_text(), "song")

        self.write("pack.cmake", first + second.format("SOURCE Winter OUTPUT more.lpak"))
        for _ in range(2):
            self.assertIn("different loose files", " ".join(self.build(fails=True).split()))
            self.assertEqual((self.bin / "a.ogg").read_text(), "song")

        apart = "SOURCE Winter OUTPUT winter/more.lpak LOOSE_TO winter"
        self.write("pack.cmake", first + second.format(apart))
        self.build()
        self.write("Resources/a.ogg", "tune")
        self.build()
        self.assertEqual((self.bin / "a.ogg").read_text(), "tune")
        self.assertEqual((self.bin / "winter/a.ogg").read_text(), "bell")

    def test_a_very_deep_folder_is_watched(self):
        deep = "src/" + "d/" * 62 + "main.c"
        self.write(deep, 'load("hello.txt");')
        self.start("CHECK --code src")
        self.assert_wholly_idle()
        self.write(deep, 'load("Hello.txt");')
        self.assertIn("[case-mismatch]", self.build(fails=True))

    def test_check_fails_on_a_loaded_file_that_is_excluded(self):
        self.write("Resources/ui/logo.png", "image")
        self.write("src/main.c", 'load("ui/logo.png");')
        self.declare("EXCLUDE ui CHECK --code src")
        self.configure()
        self.assertIn("[excluded-target]", self.build(fails=True))
        self.declare("EXCLUDE ui CHECK --code src --allow excluded-target")
        self.build()

    def test_check_is_a_gate(self):
        self.write("Resources/res/ui/logo.png", "image")
        self.write("src/main.c", 'load("ui/logo.png");')
        self.start("SEARCH_PATHS res LEVEL 5 CHECK --code src")
        self.assert_wholly_idle()
        good = self.pack.read_bytes()

        self.write("src/main.c", 'load("UI/logo.png");')
        self.write("Resources/hello.txt", "changed")
        for _ in range(2):
            self.assertIn("[case-mismatch]", self.build(fails=True))
        self.assertEqual(self.pack.read_bytes(), good)

        self.write("src/main.c", 'load("ui/logo.png");')
        self.build()
        self.assertEqual(self.load("hello.txt"), "changed")


class WithMake(WithNinja):
    generator = "Unix Makefiles"


class WithSeveralConfigurations(outside.OutsideProject):
    generator = "Ninja Multi-Config"

    def test_each_gets_its_pack(self):
        self.declare()
        self.configure()
        for configuration in "Debug", "Release":
            self.build("--config", configuration)
            self.assertEqual(self.call(self.bin / configuration / "game", "hello.txt"), "hello")


class ForApple(outside.OutsideProject):
    def test_the_pack_goes_where_the_runtime_looks(self):
        """Only the pack is built, so this machine's compiler will do."""
        self.write("Resources/a.ogg", "tune")
        for bundle, root in ("ON", "bin/game.app/Contents/Resources"), ("OFF", "bin"):
            self.build_directory = self.scratch / bundle
            self.write(
                "CMakeLists.txt",
                f"""cmake_minimum_required(VERSION 3.21)
                project(game C)
                include("{outside.HERE.parents[1]}/cmake/LarderAddPack.cmake")
                add_executable(game game.c)
                larder_add_pack(assets SOURCE Resources OUTPUT game.lpak BESIDE game LOOSE *.ogg)
                set_target_properties(game PROPERTIES
                  MACOSX_BUNDLE {bundle} RUNTIME_OUTPUT_DIRECTORY bin)""",
            )
            self.configure(
                "-DCMAKE_SYSTEM_NAME=Darwin",
                "-DCMAKE_C_COMPILER_FORCED=ON",
                "-DCMAKE_INSTALL_NAME_TOOL=false",
                f"-DLARDER_HOST_COMMAND={LARDER}",
            )
            self.build("--target", "assets")
            for name in "game.lpak", "a.ogg":
                self.assertTrue((self.build_directory / root / name).exists(), name)


def aliases(target):
    return (
        "<plist><dict><key>metadata</key><dict><key>version</key><integer>1</integer></dict>"
        f"<key>filenames</key><dict><key>greeting</key><string>{target}</string></dict>"
        "</dict></plist>"
    )


class Keywords(outside.OutsideProject):
    def test_give_the_pack_that_the_options_give(self):
        for name in "res/hd/a.png", "res/a.png", "x[;].psd", "b.ogg", "c.raw", "d.tmp":
            self.write(f"Resources/{name}", name * 100)
        self.write("aliases.plist", aliases("hello.txt"))
        self.call(LARDER, "keygen", "-o", self.source / "studio")
        self.start(
            """SEARCH_PATHS "" res RESOLUTIONS hd ALIASES aliases.plist IGNORE_CASE
            EXCLUDE "x[[];].psd" "*.tmp" LOOSE *.ogg LOOSE_TO sounds LEVEL 7 JOBS 1 STRICT
            SIGN studio.secret KEY studio.key OPTIONS --store *.raw""",
            'SOURCE Resources OUTPUT "packs/a b.lpak"',
        )
        options = """--search-path= --search-path res --resolution hd --aliases aliases.plist
            --ignore-case --exclude *.psd --exclude *.tmp --loose *.ogg --level 7
            --sign studio.secret --key studio.key --store *.raw"""
        self.call(LARDER, "pack", "Resources", "-o", "x.lpak", *options.split(), cwd=self.source)
        self.pack = self.build_directory / "packs/a b.lpak"
        self.assertEqual(self.pack.read_bytes(), (self.source / "x.lpak").read_bytes())
        self.assertTrue((self.build_directory / "sounds/b.ogg").exists())
        self.assert_idle()

    def test_images_are_decoded_and_follow_an_edit(self):
        def paint(name, shade):
            def chunk(body):
                return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

            header = struct.pack(">IIBBBBB", 128, 180, 8, 2, 0, 0, 0)
            rows = b"".join(b"\0" + random.Random(y % 90).randbytes(383) + bytes([shade])
                            for y in range(180))
            self.write(f"Resources/{name}", "")
            (self.source / "Resources" / name).write_bytes(
                b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header)
                + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND"))

        def packed(name):
            return subprocess.check_output([LARDER, "cat", self.pack, name])

        for name in "a.png", "ui/b.png", "ui/c d.png":
            paint(name, 1)
        self.start('IMAGES pvr png:ui/ "keep:c d.png"')
        self.assertEqual((packed("a.png")[:3], packed("a.png")[-1]), (b"PVR", 1))
        self.assertEqual(packed("ui/b.png")[37:41], b"laRD")
        self.assertEqual(packed("ui/c d.png"), (self.source / "Resources/ui/c d.png").read_bytes())
        self.assert_idle()
        paint("a.png", 2)
        self.build()
        self.assertEqual(packed("a.png")[-1], 2)

    def test_another_step_can_depend_on_the_pack(self):
        self.write(
            "pack.cmake",
            """larder_add_pack(assets SOURCE Resources OUTPUT game.lpak)
            get_target_property(pack assets LARDER_PACK)
            add_custom_command(OUTPUT bin/game.lpak DEPENDS "${pack}"
              COMMAND ${CMAKE_COMMAND} -E copy "${pack}" bin/game.lpak)
            add_custom_target(deploy ALL DEPENDS bin/game.lpak)""",
        )
        self.configure()
        for text in "one", "two":
            self.write("Resources/hello.txt", text)
            self.build()
            self.assertEqual(self.load("hello.txt"), text)
            self.assertIn("no work to do", self.assert_idle())

    def test_files_named_in_an_options_file_are_watched(self):
        self.write("Resources/other.txt", "other")
        self.write("rules/pack.options", "\ufeff@more.options  # nested\r\n")
        for line in "--aliases my names.plist  # why\r\n", '  --aliases = "my names.plist"':
            self.write("rules/more.options", line)
            self.write("rules/my names.plist", aliases("hello.txt"))
            self.start("OPTIONS_FILE rules/pack.options")
            self.assertEqual(self.load("greeting"), "hello")
            self.write("rules/my names.plist", aliases("other.txt"))
            self.build()
            self.assertEqual(self.load("greeting"), "other")
            self.assertIn("no work to do", self.assert_idle())

    def test_output_among_the_sources_harms_none(self):
        resources = self.source / "Resources"
        self.write("Resources/theme.ogg", "tune")
        self.start(
            f'LOOSE *.ogg LOOSE_TO "{resources}"', f'SOURCE Resources OUTPUT "{resources}/p"'
        )
        self.pack = resources / "p"
        self.assert_idle()
        self.declare(f'LOOSE_TO "{resources}"', f'SOURCE Resources OUTPUT "{resources}/p"')
        self.build()
        self.assertEqual(sorted(os.listdir(resources)), ["hello.txt", "p", "theme.ogg"])

    def test_a_loose_file_replaces_nothing_that_the_build_did_not_make(self):
        self.write("Resources/b.ogg", "outer")
        self.write("Resources/audio/b.ogg", "inner")
        self.write("stage/b.ogg", "somebody's")
        for place, complaint in ("Resources/audio", "inside their source"), ("stage", "b.ogg"):
            self.declare(f'LOOSE *.ogg LOOSE_TO "${{CMAKE_SOURCE_DIR}}/{place}"')
            self.configure()
            self.assertIn(complaint, " ".join(self.build(fails=True).split()))
        self.assertEqual((self.source / "Resources/audio/b.ogg").read_text(), "inner")
        self.assertEqual(os.listdir(self.source / "stage"), ["b.ogg"])

        self.remove("stage/b.ogg")
        self.build()
        self.write("Resources/b.ogg", "a new take")
        self.build()
        self.assertEqual((self.source / "stage/b.ogg").read_text(), "a new take")

    def test_a_build_directory_among_the_inputs_is_no_change(self):
        self.build_directory = self.source / "build (1)"
        self.pack = self.build_directory / "game.lpak"
        self.start("CHECK --code ./", "SOURCE Resources/ OUTPUT bin/../game.lpak")
        self.assertIn("no work to do", self.assert_idle())

    def test_generated_assets_are_made_first(self):
        self.write(
            "pack.cmake",
            """set(made "${CMAKE_BINARY_DIR}/made/atlas.txt")
            add_custom_command(OUTPUT "${made}" DEPENDS atlas.in
              COMMAND ${CMAKE_COMMAND} -E copy "${CMAKE_SOURCE_DIR}/atlas.in" "${made}")
            larder_add_pack(assets SOURCE "${CMAKE_BINARY_DIR}/made" OUTPUT game.lpak
              BESIDE game DEPENDS "${made}")""",
        )
        for text in "one", "two":
            self.write("atlas.in", text)
            self.configure()
            self.build()
            self.assertEqual(self.load("atlas.txt"), text)

    def test_a_later_source_lies_over_an_earlier_one(self):
        self.write("Resources/theme.ogg", "draft")
        self.write("Resources/font.fnt", 'page id=0 file="font.txt"')
        for name in "hello.txt", "theme.ogg", "font.txt":
            self.write(f"made art/{name}", "converted")
        self.start("LOOSE *.ogg CHECK", 'SOURCE Resources "made art" OUTPUT game.lpak BESIDE game')
        self.assertEqual(self.load("hello.txt"), "converted")
        self.assertEqual((self.bin / "theme.ogg").read_text(), "converted")
        self.assert_idle()
        for name in "hello.txt", "theme.ogg":
            self.remove(f"made art/{name}")
        self.build()
        self.assertEqual(self.load("hello.txt"), "hello")
        self.assertEqual((self.bin / "theme.ogg").read_text(), "draft")

    def test_a_credential_stops_the_build_until_ship_names_it(self):
        self.write("Resources/.env", "TOKEN=1")
        self.declare("")
        self.configure()
        self.assertIn(".env: looks like a credential", self.build(fails=True))
        self.start("SHIP .env")
        self.assertEqual(self.load(".env"), "TOKEN=1")

    def test_mistakes_are_named(self):
        for head, complaint in [
            ("SOURCE Resources", "needs SOURCE and OUTPUT"),
            ("SOURCE Resources OUTPUT a LEVLE 3", '"LEVLE" is not one of its keywords'),
            ("SOURCE Resources LEVEL OUTPUT a", "LEVEL needs a value"),
            ("SOURCE Resources OUTPUT a BESIDE gmae", '"gmae", which is not a target'),
        ]:
            self.declare("", head)
            self.assertIn(complaint, " ".join(self.configure(fails=True).split()))
        self.declare("", "SOURCE Absent OUTPUT a")
        self.configure()
        self.assertIn("Absent", self.build(fails=True))


if __name__ == "__main__":
    unittest.main()
