"""larder check as a command: its inputs, its output, and the ways to silence it."""

import os
import unittest

from check_harness import CheckTest, font, sheet, tile_map
from harness import GAMES, main, needs_games, noise, posix_only


class Output(CheckTest):
    def setUp(self):
        super().setUp()
        self.game({"res/m.tmx": tile_map("gone.png"), "res/a": "same", "res/b": "same"})

    def test_text_is_in_the_compilers_form_and_worst_first(self):
        self.loads("m.tmx", "a")
        result = self.larder("check", "Resources", "--code=Classes", "--search-path=res", status=1)
        heads = [line for line in result.lines if line.endswith("]")]
        self.assertRegex(heads[0], r"^Resources/res/m\.tmx:2: error: .* \[missing-reference\]$")
        self.assertEqual([line.split(": ")[1] for line in heads], ["error", "warning", "note"])
        self.assertMentions(result.out, "Classes/game.cpp:1: loads", "1 error, 1 warning, 1 note")

    def test_every_place_can_be_opened_from_the_working_directory(self):
        self.game({name: "same" for name in "cde"})
        self.assertIn("    Resources/res/b", self.larder("check", "Resources").lines)

    def test_the_fields_of_the_json(self):
        result = self.larder("check", "Resources", "--json").json
        first = result["findings"][0]
        for fields, names in [
            (result, "findings summary"),
            (first, "code level message advice bytes paths names places memory loads dead"),
            (first["places"][0], "file line note"),
            (
                result["summary"],
                "errors warnings notes files references source_files traced_names allowed known "
                "unchecked folded unread_formats unread_files implied_options",
            ),
        ]:
            self.assertEqual(list(fields), names.split())

    def test_the_summary_says_what_went_unchecked(self):
        self.loads("res/a")
        trace = ("--trace", self.write("t", "res/a\n"))
        for options, wanted in [
            ((), "--code or --trace"),
            (trace, "--code"),
            (("--code=Classes",), "--trace"),
        ]:
            self.assertIn(f"Without {wanted},", self.larder("check", "Resources", *options).out)
        self.assertNotIn("Without", self.larder("check", "Resources", "--code=Classes", *trace).out)

    def test_strict_fails_on_warnings_but_not_on_notes(self):
        options = ("check", "Resources", "--strict", "--search-path=res")
        self.larder(*options, status=1)
        self.larder(*options, "--allow=duplicate-content", "--allow=missing-reference")

    @posix_only
    def test_a_name_cannot_break_a_line(self):
        self.game("x\n\x1b[2J")
        self.assertIn("x\\x0a\\x1b[2j", self.larder("check", "Resources").out.lower())


class Inputs(CheckTest):
    def test_a_pack_gives_the_findings_of_its_tree_by_its_own_rules(self):
        self.game({"res/hd/s.plist": sheet("s.png", "f"), "res/t.plist": sheet("T.png", "f")})
        self.game({"res/a": "same", "res/b": "same"}, "res/s.png", "res/t.png", "t.png")
        self.loads("s.plist", "./s.plist", "t.plist", "gone.png")
        rules = ("--search-path=res", "--resolution=hd")
        self.larder("pack", "Resources", "-o", "game.lpak", *rules)
        findings = self.check("--unused", *rules)
        self.assertEqual(len({f["code"] for f in findings}), 10)
        self.assertEqual(self.check("--unused", source="game.lpak"), findings)

    def test_a_mounted_update_mends_a_reference(self):
        self.game({"f.fnt": font("f.png")})
        self.one("missing-reference")
        self.assertClean("--mount", self.tree("update", ["f.png"]))

    def test_loose_files_need_their_root(self):
        self.game({"f.fnt": font("gone.png")})
        self.larder("pack", "Resources", "-o", "game.lpak", "--loose=*.fnt")
        self.assertEqual(self.check(source="game.lpak"), [])
        self.assertIn("Without --root", self.larder("check", "game.lpak").out)
        for root, code in [
            ("Resources", "missing-reference"),
            (self.tree("empty", []), "unreadable"),
        ]:
            found = self.check("--root", root, source="game.lpak")
            self.assertEqual([f["code"] for f in found], [code])

    def test_any_number_of_jobs_gives_one_result(self):
        self.game({f"{n}.fnt": font(f"{n % 70}.png") for n in range(300)})
        self.assertEqual(self.check("--jobs=4"), self.check("--jobs=1"))

    def test_a_damaged_block_is_one_finding(self):
        contents = b"<map>" + noise(3000)
        data = self.read(self.pack({"m.tmx": contents, "f.fnt": font("gone.png")}))
        self.write("game.lpak", data.replace(contents[100:120], bytes(20)))
        codes = [f["code"] for f in self.check(source="game.lpak")]
        self.assertEqual(codes, ["unreadable", "missing-reference"])

    @posix_only
    @unittest.skipIf(os.name == "posix" and os.geteuid() == 0, "root may read anything")
    def test_a_closed_folder_is_one_finding(self):
        self.game("a/closed/x.png", {"b/f.fnt": font("gone.png")})
        os.chmod(self.dir / "Resources/a/closed", 0)
        self.assertEqual([f["code"] for f in self.check()], ["unreadable", "missing-reference"])

    def test_an_empty_tree_and_litter(self):
        self.game({".git/a": "same", ".git/b": "same"})
        self.assertEqual(self.check(), [])

    def test_a_wrong_input(self):
        self.assertIn("none", self.larder("check", "none", status=2).err)
        self.larder("check", self.write("text", "not a pack"), status=1)


class Silencing(CheckTest):
    def setUp(self):
        super().setUp()
        self.game({"old/m.tmx": tile_map("x.png"), "a": "same", "b": "same", "old/c": "same"})

    def save_baseline(self):
        self.write("base.json", self.larder("check", "Resources", "--json").data)

    def test_exclude_leaves_files_out_but_names_still_find_them(self):
        self.game({"f.fnt": font("old/c"), "g.fnt": font("old/gone.png")})
        self.assertEqual([f["paths"] for f in self.check("--exclude=old")], [["a", "b"]])

    def test_allow(self):
        self.assertEqual(self.find("duplicate-content", "--allow=duplicate-content"), [])
        self.assertEqual(self.find("missing-reference", "--allow=missing-reference:old/**"), [])
        self.assertEqual(len(self.check("--allow=missing-reference:new/**")), 2)
        refusal = self.larder("check", "Resources", "--allow=duplicate", status=2).err
        self.assertMentions(refusal, '"duplicate"', "duplicate-key")

    def test_a_source_is_silenced_however_its_folder_is_spelt(self):
        self.write("src/a.c", 'f("gone.png");')
        self.write("src/b.c", "f();".encode("utf-16"))
        allowed = self.find("missing-reference", "--code=./src", "--allow=missing-reference:src/*")
        self.assertEqual([f["paths"] for f in allowed], [["old/m.tmx", "old/x.png"]])
        self.write("base.json", self.larder("check", "Resources", "--json", "--code=src").data)
        self.assertEqual(self.check("--code=./src", "--baseline=base.json"), [])

    def test_a_baseline_ignores_lines_and_shows_what_is_new(self):
        self.save_baseline()
        self.game({"old/m.tmx": tile_map("y.png", "x.png")})
        self.assertEqual(
            [f["paths"] for f in self.check("--baseline=base.json")], [["old/m.tmx", "old/y.png"]]
        )

    def test_a_group_is_new_when_it_grows_but_not_when_it_shrinks(self):
        self.save_baseline()
        os.remove(self.dir / "Resources/a")
        self.larder("check", "Resources", "--baseline=base.json", "--strict")
        self.game({"d": "same"})
        self.one("duplicate-content", "--baseline=base.json")

    def test_a_baseline_needs_only_codes_and_paths(self):
        known = '{"findings": [{"code": "duplicate-content", "paths": ["old/c", "b", "a"]}]}'
        found = self.check("--baseline", self.write("base.json", known))
        self.assertEqual([f["code"] for f in found], ["missing-reference"])

    def test_a_baseline_as_editors_save_it(self):
        self.save_baseline()
        self.write("base.json", b"\xef\xbb\xbf" + self.read("base.json").replace(b"\n", b"\r\n"))
        self.assertEqual(self.check("--baseline=base.json"), [])

    def test_a_wrong_baseline(self):
        for text, cause in [
            ("{\n,", "line 2"),
            ("[]", '"findings"'),
            ('{"findings": [{"code": "unused"}]}', '"paths"'),
            ("{}".encode("utf-16-le"), "UTF-16"),
        ]:
            result = self.larder(
                "check", "Resources", "--baseline", self.write("b.json", text), status=2
            )
            self.assertMentions(result.err, "b.json", cause)


@needs_games
class RealGames(CheckTest):
    def test_crystal_craze(self):
        game = GAMES / "crystalcraze"
        rules = [f"--resolution=resources-{size}" for size in ("large", "medium", "small")]
        found = self.check(*rules, "--aliases", game / "fileLookup.plist", source=game)
        self.assertEqual([(f["code"], f["level"]) for f in found], [("frame-collision", "note")])
        self.assertIn("resources-xlarge", found[0]["message"])


if __name__ == "__main__":
    main()
