"""larder check follows references as the engine does, and errs only where the game would."""

from check_harness import LFS_POINTER, CheckTest, font, particles, places, png, sheet
from check_harness import tile_map, tileset
from harness import alias_plist, main


class ExcludedTarget(CheckTest):
    def remarks(self, *options):
        result = self.larder("check", "Resources", "--code=Classes", "--strict", *options)
        return [line for line in result.lines if "[excluded-target]" in line]

    def test_a_note_tells_of_those_that_the_game_reaches(self):
        self.game({"m.tmx": tile_map("tiles.png"), "dead.tmx": tile_map("old.png")})
        self.game({"tiles.png": png(), "old.png": png(tag="old")})
        self.loads("m.tmx")
        self.assertEqual(self.remarks("--exclude=old.png"), [])
        (remark,) = self.remarks("--exclude=*.png", "--resolution=hd", "--resolution=sd")
        self.assertMentions(remark, "m.tmx:2: note", "loads tiles.png")
        self.larder("pack", "Resources", "-o", "game.lpak", "--exclude=*.png")
        found = self.find("missing-reference", source="game.lpak")
        errors = [f["paths"] for f in found if f["level"] == "error"]
        self.assertEqual(errors, [["m.tmx", "tiles.png"]])


class MissingReference(CheckTest):
    def broken_map(self):
        self.game(
            {"maps/a.tmx": tile_map("../sets/t.tsx"), "sets/t.tsx": tileset("grass.png")},
            "sets/gras.png",
        )

    def test_a_dead_file_is_a_warning_with_its_chain_and_near_names(self):
        self.broken_map()
        found = self.one(
            "missing-reference",
            level="warning",
            paths=["maps/a.tmx", "sets/grass.png", "sets/t.tsx"],
        )
        self.assertEqual(places(found), [("sets/t.tsx", 2), ("maps/a.tmx", 2)])
        self.assertMentions(
            found["message"], "maps/a.tmx -> sets/t.tsx -> sets/grass.png", "mean sets/gras.png?"
        )

    def test_the_nearest_name_alone_is_suggested(self):
        self.game(*(f"res/audio/{folder}/dead.mp3" for folder in ("bat", "cat", "elf", "rat")))
        self.loads("aduio/rat/dead.mp3")
        self.assertIn("mean res/audio/rat/dead.mp3?", self.one("missing-reference")["message"])

    def test_code_makes_it_an_error(self):
        self.broken_map()
        self.loads("maps/a.tmx")
        found = self.one("missing-reference", level="error")
        self.assertEqual(places(found)[-1], ("Classes/game.cpp", 1))

    def test_so_does_a_trace(self):
        self.broken_map()
        self.one("missing-reference", "--trace", self.write("t", "maps/a.tmx\n"), level="error")

    def test_one_finding_for_a_target_however_it_is_named(self):
        self.game({"res/a.tmx": tile_map("ui/x.png"), "res/ui/f.fnt": font("x.png")})
        self.loads("ui/x.png")
        self.one(
            "missing-reference",
            "--search-path=res",
            paths=["res/a.tmx", "res/ui/f.fnt", "res/ui/x.png"],
        )

    def test_the_order_of_the_names_does_not_part_a_target(self):
        self.game("res/a.png")
        self.loads("x.png", "res/x.png", "x.png")
        found = self.one("missing-reference", "--search-path=res", paths=["res/x.png"])
        self.assertEqual(sorted(line for _, line in places(found)), [1, 2, 3])

    def test_no_error_where_the_game_can_supply_a_texture(self):
        files = {"fire.plist": particles("p.png"), "implied.plist": sheet(None, "f")}
        self.game(files)
        self.loads(*files)
        self.assertEqual([f["level"] for f in self.find("missing-reference")], ["warning"] * 2)

    def test_nothing_where_it_does(self):
        self.game(
            {
                "s.plist": sheet("gone.png", "f"),
                "p.plist": particles("p.png", textureImageData="A"),
            },
            "real.png",
            cpp='cache->addSpriteFramesWithFile("s.plist", "real.png"); load("p.plist");',
        )
        self.assertClean()

    def test_a_sheet_searches_from_the_asked_name_but_a_map_does_not(self):
        self.game({"new/s.plist": sheet("a.png", "f"), "new/m.tmx": tile_map("a.png")}, "old/a.png")
        self.loads("s.plist", "m.tmx")
        rules = ("--search-path=new", "--search-path=old")
        self.one("missing-reference", *rules, level="error", paths=["new/a.png", "new/m.tmx"])

    def test_a_particle_drops_its_textures_folder(self):
        self.game({"fx/fire.plist": particles("../img/p.png")}, "fx/p.png")
        self.assertClean()

    def test_an_alias_applies_to_the_bare_reference(self):
        self.game({"ui/s.plist": sheet("a.png", "f")}, "ui/a.pvr")
        self.assertClean("--aliases", self.write("a.plist", alias_plist({"a.png": "a.pvr"})))

    def test_a_file_outside_the_root_will_not_ship(self):
        self.game({"m.tmx": tile_map("../art/a.png")})
        self.write("art/a.png", "there")
        self.assertMentions(self.one("missing-reference")["advice"], "leaves the root")

    def test_a_tileset_that_names_itself_ends(self):
        self.game({"a/m.tmx": tile_map("../a/m.tmx", "./m.tmx", "gone.png")})
        self.one("missing-reference")

    def test_either_unicode_form_finds_a_file(self):
        self.game({"m.tmx": tile_map("cafe\u0301.png")}, "caf\u00e9.png")
        self.assertClean()


class CaseMismatch(CheckTest):
    def test_levels(self):
        self.game({"m.tmx": tile_map("Art/Grass.PNG")}, "art/grass.png")
        expected = {"names": ["Art/Grass.PNG"], "paths": ["art/grass.png", "m.tmx"]}
        self.one("case-mismatch", level="warning", **expected)
        self.loads("m.tmx")
        self.assertIn("art/grass.png", self.one("case-mismatch", level="error")["message"])
        self.one("case-mismatch", "--ignore-case", level="note", **expected)
        self.assertEqual(self.find("missing-reference"), [])

    def test_names_holds_only_the_wrong_ones(self):
        self.game("res/ui/hd/logo.png", "res/ui/logo.png")
        self.loads("ui/logo.png", "UI/logo.png", "ui/Logo.png")
        rules = ("--search-path=res", "--resolution=hd")
        self.one("case-mismatch", *rules, names=["UI/logo.png", "ui/Logo.png"])

    def test_references_are_followed_past_it(self):
        self.game({"m.tmx": tile_map("gone.png")})
        self.loads("M.tmx")
        self.one("missing-reference", level="error")


class DanglingAlias(CheckTest):
    def test_an_error_only_when_used(self):
        self.game("jump.mp3", "ok.ogg")
        aliases = self.write("a.plist", alias_plist({"jump": "jump.ogg", "ok.wav": "ok.ogg"}))
        found = self.one("dangling-alias", "--aliases", aliases, level="warning", names=["jump"])
        self.assertIn("jump.mp3", found["message"])
        self.loads("jump")
        self.one("dangling-alias", "--aliases", aliases, level="error", paths=["jump.ogg"])
        self.assertEqual(self.find("missing-reference", "--aliases", aliases), [])


class Unreadable(CheckTest):
    def test_one_bad_file_is_one_finding(self):
        self.game({"bad.tmx": "<map>\n<tileset", "good.tmx": tile_map("gone.png")})
        self.assertEqual(places(self.one("unreadable", level="warning")), [("bad.tmx", 2)])
        self.one("missing-reference")
        self.loads("bad.tmx")
        self.one("unreadable", level="error", paths=["bad.tmx"])

    def test_past_a_limit_is_no_error_since_the_game_may_load_it(self):
        self.game({"m.tmx": "<map>" + "<group>" * 300 + "</group>" * 300 + "</map>"})
        self.loads("m.tmx")
        self.assertIn("may load it", self.one("unreadable", level="warning")["advice"])

    def test_a_git_lfs_pointer_is_always_an_error(self):
        self.game({"a.png": LFS_POINTER, "b.plist": LFS_POINTER})
        self.assertEqual(
            [(f["code"], f["level"]) for f in self.check()], [("unreadable", "error")] * 2
        )


class DuplicateKey(CheckTest):
    RULES = ("--search-path=", "--search-path=src", "--search-path=res")
    NAMES = ["ani1/test.png", "res/ani1/test.png"]

    def test_two_search_paths_by_code(self):
        self.game({"res/ani1/test.png": png()})
        self.loads(*self.NAMES)
        found = self.one("duplicate-key", *self.RULES, level="warning", names=self.NAMES, bytes=0)
        self.assertEqual(places(found), [("Classes/game.cpp", 1), ("Classes/game.cpp", 2)])
        self.assertIn("only once", found["message"])

    def test_two_search_paths_by_trace(self):
        self.game({"res/ani1/test.png": png()})
        trace = self.write("t", "".join(f"{name}\tres/ani1/test.png\n" for name in self.NAMES))
        self.one("duplicate-key", *self.RULES, "--trace", trace, names=self.NAMES)

    def test_each_spelling_of_the_full_path_costs_a_texture(self):
        self.game({"ui/a.png": png(64, 32)})
        self.loads("ui/a.png", "./ui/a.png", "ui\\\\a.png", "ui//a.png", "UI/a.png")
        found = self.one("duplicate-key", bytes=4 * 64 * 32 * 4)
        self.assertMentions(found["message"], "texture cache", "5 times")

    def test_maps_that_climb_to_one_image(self):
        maps = {f"{folder}/m.tmx": tile_map("../t.png") for folder in "ab"}
        self.game(maps, {"t.png": png(8, 8)}, cpp="USING_NS_CC;")
        self.one("duplicate-key", bytes=8 * 8 * 4, names=["a/../t.png", "b/../t.png"])

    def test_fonts_are_keyed_on_the_name_and_frames_on_their_own(self):
        self.game({"res/s.plist": sheet("s.png", "f")}, "res/s.png", "res/f.ttf")
        self.loads("s.plist", "res/s.plist", "f.ttf", "res/f.ttf")
        found = self.find("duplicate-key", "--search-path=res")
        messages = {f["message"].split()[0]: f["message"] for f in found}
        self.assertMentions(messages["res/s.plist"], "sprite-sheet cache", "each frame only once")
        self.assertMentions(messages["res/f.ttf"], "font cache", "twice")

    def test_names_that_nobody_chose_are_no_duplicates(self):
        self.game({"res/m.tmx": tile_map("a.png"), "res/dead.fnt": font("a.png")}, "res/a.png")
        self.loads("m.tmx", "res/a.png")
        self.assertClean("--search-path=res")

    def test_nor_is_a_plain_alias(self):
        self.game("a.png")
        self.loads("a.png", "old.png")
        self.assertClean("--aliases", self.write("a.plist", alias_plist({"old.png": "a.png"})))


class Traces(CheckTest):
    def test_full_paths_from_another_machine(self):
        self.game({"res/a.png": png(2, 2)}, cpp="USING_NS_CC;")
        lines = "# root: assets/\na.png\tres/a.png\nassets/res/a.png\tres/a.png\n"
        lines += "/data/save.plist\t\n/data/new.png\t/data/new.png\nmain.luac\t\n"
        self.assertClean("--search-path=res", "--trace", self.write("t", lines))
        self.write("t", lines + "assets/res/x/../a.png\tres/a.png\n")
        self.one("duplicate-key", "--search-path=res", "--trace=t", bytes=16)

    def test_names_that_only_the_games_own_rules_join(self):
        self.game("res/a.png")
        trace = self.write("t", "a.png\tres/a.png\nres/a.png\tres/a.png\n")
        self.one("duplicate-key", "--trace", trace, names=["a.png", "res/a.png"])

    def test_a_name_that_looks_like_a_comment(self):
        self.game("#a.png")
        self.one("case-mismatch", "--trace", self.write("t", "#A.png\t\n#b.png\n# c\td\n"))

    def test_a_miss_is_a_warning(self):
        self.game("a.png")
        found = self.one("missing-reference", "--trace", self.write("t", "# c\n\nb.png\t\n"))
        self.assertEqual((found["level"], places(found)), ("warning", [("t", 3)]))

    def test_a_search_path_that_the_game_added(self):
        self.game("dlc/a.png")
        self.assertEqual(self.check("--unused", "--trace", self.write("t", "a.png\tdlc/a.png")), [])

    def test_as_editors_save_it(self):
        self.game("a.png", "b.png")
        for end in ("\n", "\r\n", "\r"):
            self.write("t", f"\ufeffA.png {end}  b.png\tb.png{end}")
            self.one("case-mismatch", "--trace=t", names=["A.png"])
            self.assertEqual(len(self.check("--trace=t")), 1)

    def test_an_empty_one_is_told(self):
        self.game("a.png")
        self.write("t", "# nothing was recorded\n")
        self.assertIn("no names", self.larder("check", "Resources", "--trace=t").err)

    def test_unmarked_utf16_and_a_missing_file_are_refused(self):
        self.game("a.png")
        self.write("t", "a.png\n".encode("utf-16-le"))
        self.assertIn("UTF-16", self.larder("check", "Resources", "--trace=t", status=2).err)
        self.assertIn("none", self.larder("check", "Resources", "--trace=none", status=2).err)


if __name__ == "__main__":
    main()
