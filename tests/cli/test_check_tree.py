"""What larder check finds in a tree and its rules, whatever the game asks for."""

import os

from check_harness import CheckTest, font, particles, sheet, tile_map
from harness import alias_plist, main, posix_only

HD_SD = ("--resolution=hd", "--resolution=sd")


class Copies(CheckTest):
    def test_one_finding_a_group(self):
        self.game({"a": "same", "b/c": "same", "d": "same", "e": "diff", "nil": "", "void": ""})
        self.one("duplicate-content", level="warning", paths=["a", "b/c", "d"], bytes=8)


class SearchPaths(CheckTest):
    def test_languages_draw_no_notes(self):
        code = 'addSearchPath("lang/" + chosen); addSearchPath("lang/en"); f("a.txt");'
        self.game("lang/en/a.txt", "lang/de/a.txt", cpp=code)
        self.assertClean(
            "--search-path=lang/en", "--search-path=lang/de", "--variants=lang/en,lang/de"
        )

    def test_one_overlap_for_each_pair(self):
        self.game("res/ui/a.png", "res/b.png", "c.png")
        found = self.find("overlapping-search-paths", "--search-path=res/ui", "--search-path=res")
        self.assertCountEqual(
            [f["names"] for f in found],
            [
                ["a.png", "ui/a.png"],
                ["a.png", "res/ui/a.png"],
                ["b.png", "res/b.png", "res/ui/a.png", "ui/a.png"],
            ],
        )
        self.assertEqual(self.check(), [])

    def test_a_later_search_path_is_shadowed(self):
        self.game("new/a.png", "old/a.png", {"new/same.png": "x", "old/same.png": "x"})
        rules = ("--search-path=new", "--search-path=old")
        found = self.one("shadowed", *rules, level="note", paths=["new/a.png", "old/a.png"])
        self.assertIn("finds new/a.png and hides old/a.png", found["message"])
        self.assertEqual(self.find("shadowed", *rules, "--variants=new,old"), [])

    def test_resolutions_are_no_shadows(self):
        self.game("hd/a.png", "a.png")
        self.assertEqual(self.check("--resolution=hd"), [])

    def test_an_alias_hides_a_file(self):
        self.game("a.wav", "a.ogg")
        aliases = self.write("a.plist", alias_plist({"a.wav": "a.ogg"}))
        self.one("shadowed", "--aliases", aliases, names=["a.wav"], paths=["a.ogg", "a.wav"])


class Variants(CheckTest):
    def test_a_name_that_a_smaller_device_cannot_find(self):
        self.game("ui/hd/a.png", "ui/sd/a.png", "ui/sd/small.png", "ui/hd/big.png")
        self.one("variant-gap", *HD_SD, names=["ui/big.png"], paths=["ui/hd/big.png"])

    def test_plain_files_as_the_smallest_size(self):
        self.game("hd/a.png", "a.png", "hd/b.png")
        self.one("variant-gap", "--resolution=hd", names=["b.png"])
        self.game("sd/a.png", "sd/b.png")
        self.one("variant-gap", *HD_SD, names=["b.png"])

    def test_a_gap_is_not_also_missing(self):
        self.game("hd/a.png", {"p.plist": particles("a.png")})
        self.loads("a.png")
        self.assertEqual([f["code"] for f in self.check("--resolution=hd")], ["variant-gap"])

    def test_an_hd_sheet_with_an_sd_image(self):
        sheets = {f"{size}/s.plist": sheet("s.png", "f", tag=size) for size in ("hd", "sd")}
        self.game(sheets, "sd/s.png")
        self.one("variant-gap", *HD_SD, paths=["hd/s.plist", "sd/s.png"])

    def test_a_sheet_that_no_device_loads_mixes_nothing(self):
        for folder in ("", "hd/", "sd/"):
            self.game({f"{folder}s.plist": sheet("s.png", "f", tag=folder)}, f"{folder}s.png")
        self.game("sd/a.png", "sd/b.png", "sd/c.png")
        self.assertEqual(self.check(*HD_SD), [])

    def test_each_size_may_have_images_of_its_own(self):
        self.game({"hd/f.fnt": font("big.png"), "sd/f.fnt": font("small.png")})
        self.game("hd/big.png", "sd/small.png")
        self.assertEqual(self.check(*HD_SD), [])

    def test_every_size_is_followed(self):
        self.game({"hd/f.fnt": font("big.png"), "sd/f.fnt": font("gone.png")}, "hd/big.png")
        self.loads("f.fnt")
        self.one("missing-reference", *HD_SD, level="error", paths=["gone.png", "sd/f.fnt"])

    def test_search_paths_chosen_by_screen_size(self):
        self.game("1x/a.png", "2x/a.png", "3x/a.png", "1x/b.png", "3x/b.png", "common.png")
        self.loads("a.png", "b.png", "common.png")
        for rules in ([], ["--search-path=2x"], [f"--search-path={n}x" for n in "321"]):
            for variants in ("1x,2x,3x", " 1x/, 2x ,./3x,"):
                found = self.check(
                    "--variants", variants, "--allow=overlapping-search-paths", *rules
                )
                self.assertEqual([f["paths"] for f in found], [["1x/b.png", "3x/b.png"]])
                self.assertIn("missing for 2x;", found[0]["message"])

    def test_the_root_as_a_variant(self):
        self.game("hd/a.png", "a.png", "hd/b.png", "sound.ogg")
        self.one("variant-gap", "--variants=hd,.", names=["b.png"])

    def test_wrong_variants_are_told(self):
        self.game("res/1x/a.png")
        self.assertIn("under 1x", self.larder("check", "Resources", "--variants=1x").err)
        self.assertIn("../x", self.larder("check", "Resources", "--variants=../x", status=2).err)


class Frames(CheckTest):
    def sheets(self, frames):
        for path, names in frames.items():
            self.game({f"{path}.plist": sheet(None, *names, tag=path)}, f"{path}.png")

    def test_one_finding_for_each_set_of_sheets(self):
        self.sheets({"a": "xyz", "b": "xy", "c": "z", "d": "w"})
        self.assertCountEqual(
            [(f["paths"], f["names"]) for f in self.find("frame-collision")],
            [(["a.plist", "b.plist"], ["x", "y"]), (["a.plist", "c.plist"], ["z"])],
        )

    def test_variants_do_not_collide(self):
        self.sheets({"hd/a": "x", "sd/a": "x"})
        self.assertEqual(self.check(*HD_SD), [])
        self.assertEqual(self.find("frame-collision", "--variants=hd,sd"), [])

    def test_an_undeclared_resolution_is_mentioned_once(self):
        self.sheets({f"{f}/{size}/s": [f] for f in "ab" for size in ("hd", "sd", "huge")})
        self.assertIn('"huge/"', self.one("frame-collision", *HD_SD, level="note")["message"])

    def test_so_are_sizes_without_any_rule(self):
        self.sheets({"a": "x", "a-hd": "x", "1x/b": "y", "2x/b": "y"})
        self.one("frame-collision", level="note")

    def test_other_folders_do_collide(self):
        self.sheets({"level1/s": "x", "level2/s": "x"})
        self.one("frame-collision", level="warning")


@posix_only
class Portability(CheckTest):
    def test_names_that_windows_forbids(self):
        bad = ["a:b.png", "aux.png", "COM1", "dot.", "back\\slash", "what?/a", "tab\t"]
        self.game(*bad, "what?/b", "auxiliary.png", "com10", "caf\u00e9.png")
        self.assertCountEqual([f["paths"] for f in self.check()], [[path] for path in bad])

    def test_paths_that_differ_in_case(self):
        self.game("a.png", "A.png", "UI/x.png", "ui/y.png", "Fx/z.png", "fx/z.png")
        self.assertCountEqual(
            [f["paths"] for f in self.find("unportable-path")],
            [["A.png", "a.png"], ["UI/x.png", "ui/y.png"], ["Fx/z.png", "fx/z.png"]],
        )

    def test_a_name_must_be_nfc_only_while_it_is_loose(self):
        self.game("cafe\u0301.png")
        self.assertIn("NFC", self.one("unportable-path")["message"])
        self.larder("pack", "Resources", "-o", "game.lpak")
        self.assertEqual(self.check(source="game.lpak"), [])

    def test_a_packs_loose_file_must_be_nfc_on_disk(self):
        self.game("cafe\u0301.ogg", "e\u0301te\u0301/a.ogg", "e\u0301te\u0301/b.ogg", "\u00e0.ogg")
        if (self.dir / "Resources/caf\u00e9.ogg").exists():
            self.skipTest("this disk finds a name in either form")
        self.larder("pack", "Resources", "-o", "Resources/game.lpak", "--loose", "*.ogg")
        for options in ([], ["--root", "Resources"]):
            found = self.find("unportable-path", *options, source="Resources/game.lpak")
            paths = [f["paths"] for f in found]
            self.assertEqual(paths, [["caf\u00e9.ogg"], ["\u00e9t\u00e9/a.ogg"]])
        self.larder("pack", "Resources", "-o", "out/game.lpak", "--loose=*.ogg", "--loose-to=out")
        self.assertEqual(self.find("unportable-path", source="out/game.lpak"), [])

    def test_a_file_that_no_name_reaches_is_not_also_unused(self):
        self.game("back\\slash")
        self.assertEqual([f["code"] for f in self.check("--unused")], ["unportable-path"])

    def test_a_name_that_is_not_utf8(self):
        self.game({os.fsdecode(b"\xff.png"): "x"})
        self.one("unportable-path", paths=["\ufffd.png"])


class Unused(CheckTest):
    def test_summed_by_folder_and_only_on_request(self):
        self.game(
            {"m.tmx": tile_map("t.png"), "old/m.tmx": tile_map("u.png")}, "t.png", "old/u.png"
        )
        self.game("run/walk_01.png", "e.pkm", "e.pkm@alpha", "hd/e.pkm")
        self.loads("m.tmx", "run/walk_%02d.png", "e.pkm")
        self.assertEqual(self.find("unused"), [])
        size = len(tile_map("u.png") + "old/u.png")
        options = ("--unused", "--resolution=hd")
        self.one("unused", *options, level="note", paths=["old/m.tmx", "old/u.png"], bytes=size)

    def test_without_code_or_a_trace_nothing_is_unused(self):
        self.game({"m.tmx": tile_map("t.png")}, "t.png")
        self.assertUsage()
        self.assertIn("needs --code or --trace", self.larder("check", "Resources", "--unused").out)


if __name__ == "__main__":
    main()
