"""Which string literals larder check sees, and which it takes for names."""

import os

from check_harness import CheckTest, places, sheet, tile_map
from harness import main, posix_only


class Scanning(CheckTest):
    def seen(self, **sources):
        """No file exists, so each literal that is taken for a name is reported."""
        self.game("other.txt", **sources)
        found = self.find("missing-reference")
        self.assertEqual({f["level"] for f in found} - {"warning"}, set())
        return {f["names"][0]: f["places"][0]["line"] for f in found}

    def test_c(self):
        source = r"""#include "no.png"
// "no.png" \
   "no.png"
/* "no.png"
*/ f('"', "a.png", 1'000, "b.png", '\'', "http://x/no.png");
f("dir/"
  "c.png", R"x(d\e.png)x", u8"caf\u00e9.png", "\x66\147.png");
#define HERO "h.png"
int i;
#if 0
#ifdef X
f("no.png");
#else
f("no.png");
#endif
#else
return "i.png";
#endif
"""
        names = {"a.png": 5, "b.png": 5, "dir/c.png": 6, "d\\e.png": 7, "caf\u00e9.png": 7}
        self.assertEqual(self.seen(cpp=source), names | {"fg.png": 7, "h.png": 8, "i.png": 17})

    def test_objective_c(self):
        source = '#import "no.png"\n[S withFile:@"a.png"];\n[S withSpriteFrameName:@"no.png"];'
        self.assertEqual(self.seen(mm=source), {"a.png": 2})

    def test_lua(self):
        source = """-- "no.png"
--[==[ "no.png" ]]
"no.png" ]==] f('a.png', [[b.png]], 7 // 2, "\\099.png", #t, "#no.png")
f(dir .. "e.png") f "d.png"
"""
        expected = {"a.png": 3, "b.png": 3, "c.png": 3, "d.png": 4, "*e.png": 4}
        self.assertEqual(self.seen(lua=source), expected)

    def test_javascript_and_typescript(self):
        source = """f(/['"/]no.png"/, 'a.png', x / 2, "b.png", y / 3); // "no.png"
f(`c.png`, `${dir}f.png`, `x${g({k: "d.png"})}g.png`, "e.png");
"""
        expected = {"a.png": 1, "b.png": 1, "c.png": 2, "d.png": 2, "e.png": 2}
        expected |= {"*f.png": 2, "x*g.png": 2}
        self.assertEqual(self.seen(js=source), expected)
        os.rename(self.dir / "Classes/game.js", self.dir / "Classes/game.ts")
        self.assertEqual(self.seen(), expected)

    def test_an_open_quote_costs_one_line(self):
        self.assertEqual(self.seen(c='f("open);\nf("a.png");'), {"a.png": 2})

    def test_as_editors_save_it(self):
        for end in ("\r\n", "\r"):
            source = f'\ufeff#include "no.png"{end}// \xe9{end}f("a.png");{end}'
            self.assertEqual(self.seen(c=source), {"a.png": 3})
        self.assertEqual(self.seen(c=b'// \xb0\xa1\nf("a.png");'), {"a.png": 2})

    def test_what_is_no_name(self):
        source = """
f(name + ".png"); f("%s.png"); f(writablePath + "no.png");
f(".png"); f("_no.png"); f("/sdcard/no.png");
f("Could not load no.png"); CCLOG("no.png"); t->saveToFile("no.png"); isFileExist("no.png");
createWithSpriteFrameName("no.png"); f("1.5"); f("com.example.game"); if (x == "no.png") {}
"""
        self.assertEqual(self.seen(cpp=source), {})


class Judging(CheckTest):
    def test_a_frames_name_is_not_a_misspelt_file(self):
        self.game({"s.plist": sheet("s.png", "Hero.png", "walk.png")}, "s.png", "hero.png")
        self.loads("Hero.png", "walk.png")
        self.assertEqual([f for f in self.check() if f["level"] == "error"], [])
        self.assertEqual(self.find("missing-reference"), [])

    def test_nor_is_a_caption(self):
        self.game("credits")
        self.loads("Credits")
        self.assertClean()

    def test_a_fragment_causes_no_error(self):
        self.game({"m.tmx": tile_map("gone.png")}, cpp='load(folder + "m.tmx");')
        self.one("missing-reference", level="warning")

    def test_a_folder_that_the_code_mentions_may_hold_the_file(self):
        self.game("fx/smoke.png", cpp='load("smoke.png");')
        self.assertIn("fx/smoke.png", self.one("missing-reference")["message"])
        self.game(cpp='addSearchPath("fx"); load("smoke.png");')
        self.assertEqual(self.check("--unused"), [])
        self.assertIn("--search-path", self.larder("check", "Resources", "--code=Classes").out)

    def test_a_table_entry_that_nothing_picks_causes_no_error(self):
        self.game("a.png", "b.png", {"old.plist": ""})
        table = "res = {a: 'a.png', b: 'b.png', old: 'old.plist'};"
        for uses, level in [
            ("res.a, res.b", "warning"),
            ("res.a, res.old", "error"),
            ("res", "error"),
        ]:
            self.game(js=f"{table} load({uses});")
            self.one("unreadable", level=level)

    def test_nor_does_a_constant_that_nothing_mentions(self):
        self.game("a.png", "b.png", "old.png")
        for form in ('#define {} "{}"', 'static const char {}[] = "{}";', 'auto {} = "{}";'):
            pairs = [("A", "a.png"), ("B", "b.png"), ("OLD", "Old.png")]
            self.game(h="\n".join(form.format(*pair) for pair in pairs), cpp="f(A, B); // OLD")
            self.one("case-mismatch", level="warning")
            self.game(cpp="f(A, OLD);")
            self.one("case-mismatch", level="error")

    def test_lua_modules(self):
        source = 'require "app.menu"\nrequire("app.Shop")\nrequire "socket"\n'
        self.game("src/app/menu.luac", "src/app/shop.lua", lua=source)
        found = self.check("--search-path=src", "--unused", "--allow=overlapping-search-paths")
        self.assertEqual([(f["code"], f["level"]) for f in found], [("case-mismatch", "error")])
        self.assertEqual(places(found[0]), [("Classes/game.lua", 2)])


class Sources(CheckTest):
    def test_a_comment_whose_last_letter_ends_in_a_backslash(self):
        self.game("a.png", cpp='// 機能\nload("a.png");'.encode("shift-jis"))
        self.assertUsage()

    def test_a_string_whose_last_letter_ends_in_a_backslash(self):
        self.game("a.ttf")
        texts = {"shift-jis": "表", "big5": "成功", "gbk": '中\\"', "utf-8": '中\\"'}
        for encoding, text in texts.items():
            with self.subTest(encoding):
                self.game(cpp=f'label("{text}", "a.ttf");'.encode(encoding))
                self.assertUsage()

    def test_a_utf16_source_is_read_if_it_has_a_mark(self):
        self.game("a.png", c='f("b.png");'.encode("utf-16"), lua='f("A.png")')
        self.one("missing-reference", names=["b.png"])
        self.game(c='f("b.png");'.encode("utf-16-le"))
        self.assertIn("UTF-16", self.one("unreadable", level="warning")["message"])
        self.one("case-mismatch")

    def test_what_an_unreadable_source_may_name_is_not_unused(self):
        self.game("a.png", "b.png", "old.png", "walk_1.png", lua='f("b.png")')
        self.game(c='f("a.png"); animate("walk_");'.encode("utf-16"))
        self.assertUsage(perhaps=["walk_1.png"], unused=["old.png"])
        self.game(c=b"\0enciphered")
        self.assertUsage(perhaps=["a.png", "old.png", "walk_1.png"])
        self.assertIn("Classes/game.c,", self.one("perhaps-used", "--unused")["message"])
        self.assertUsage("--exclude=game.c", unused=["a.png", "old.png", "walk_1.png"])

    def test_a_source_that_starts_with_a_conflict_marker_is_scanned(self):
        self.game("a.png", "b.png", lua='<<<<<<< HEAD\nf("a.png")\n=======\nf("b.png")\n>>>>>>> x')
        self.assertUsage()

    def test_excluded_sources_and_tilesets_are_not_scanned(self):
        self.game("a.png", tsx='<?xml version="1.0"?><image source="no.png"/>', c="")
        self.write("Classes/engine/x.cpp", 'f("no.png");')
        self.assertClean("--exclude=engine")

    def test_a_wrong_folder_is_told(self):
        self.game("a.png")
        self.assertIn("none", self.larder("check", "Resources", "--code=none", status=2).err)
        result = self.larder("check", "Resources", "--code=Resources")
        self.assertMentions(result.err, "found no source")
        self.assertMentions(result.out, "Without --code")

    @posix_only
    def test_links_that_loop(self):
        self.game("a.png", c='f("b.png");')
        for folder in ("Classes", "Resources"):
            os.symlink(".", self.dir / folder / "again")
            os.symlink("nowhere", self.dir / folder / "dangling.c")
        self.assertEqual([places(f) for f in self.check()], [[("Classes/game.c", 1)]])


if __name__ == "__main__":
    main()
