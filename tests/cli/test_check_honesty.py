"""What the check and --needed-by say, and keep, where they cannot see all."""

import gzip
import json
import random
import shutil
import zlib

from check_harness import CheckTest, font, png, sheet, tile_map
from harness import alias_plist, main, noise

MAP = tile_map("../art/tiles.png").encode()
UNREADABLE = {
    "maps/deflated.tmx": zlib.compress(MAP),
    "maps/level.json.gz": gzip.compress(b'["art/tiles.png"]'),
    "maps/wide.csv": "1,art/tiles.png\n".encode("utf-16-le"),
    "maps/big_endian.xml": '<a b="art/tiles.png"/>'.encode("utf-16-be"),
    "maps/gbk.xml": '<a name="地图" b="art/tiles.png"/>'.encode("gbk"),
    "maps/own.bin": b"\0\0\x0dart/tiles.png\0\1",
}


class HonestTest(CheckTest):
    def needed(self, *names, options=()):
        """The paths in the pack, and the warnings."""
        self.write("list.txt", "\n".join(names))
        said = self.larder("pack", "Resources", "-o", "p.lpak", "--needed-by=list.txt", *options)
        entries = self.larder("ls", "-r", "p.lpak", "--search-path=", "--json").json["entries"]
        return sorted(entry["name"] for entry in entries if entry["kind"] == "file"), said.err

    def text(self, *options):
        return self.larder("check", "Resources", "--code=Classes", *options, status=None).out


class Unread(HonestTest):
    def test_an_unread_file_keeps_what_shows_in_it_and_is_named(self):
        self.game(UNREADABLE, "art/tiles.png", "old/boss.png")
        for name in UNREADABLE:
            with self.subTest(name):
                kept, warnings = self.needed(name)
                self.assertIn("art/tiles.png", kept)
                self.assertNotIn("old/boss.png", kept)
                self.assertIn(f"warning: {name}: what it needs is unknown", warnings)
                self.loads(name)
                found = self.check("--unused")
                self.assertNotIn("error", [f["level"] for f in found])
                [old] = [f for f in found if f["paths"] == ["old/boss.png"]]
                self.assertMentions(old["message"], "no reference found", name)
                self.assertNotIn("Delete", old["advice"])

    def test_one_that_shows_no_name_keeps_its_folder(self):
        self.game({"maps/a.dat": noise(300)}, "maps/sets/t.png", "old.png")
        self.loads("maps/a.dat")
        self.assertUsage(perhaps=["maps/sets/t.png"], unused=["old.png"])

    def test_it_keeps_the_parts_that_are_called_after_it(self):
        parts = ["UI/Shop_atlas0.png", "UI/Shop_click.mp3"]
        self.game(*parts, "UI/Shopping.png")
        for name in "UI/Shop.fui", "UI/Shop_fui.bytes":
            self.game({name: b"FGUI\0\0\0\x0aatlas0.png\0"})
            self.assertLessEqual(set(parts), set(self.needed(name)[0]))
            self.assertNotIn("UI/Shopping.png", self.needed(name)[0])

    def test_a_models_buffer_and_a_picture_under_another_name_hide_nothing(self):
        model = json.dumps({"buffers": [{"uri": "m.bin"}]})
        self.game({"m.gltf": model, "m.bin": noise(99), "a.tex": png()}, "old.png")
        self.loads("m.gltf", "a.tex")
        self.assertIn("Delete", self.one("unused", "--unused", paths=["old.png"])["advice"])
        self.loads("m", "a.tex")
        self.assertIn("Delete", self.one("unused", "--unused", paths=["old.png"])["advice"])

    def test_a_trace_alone_advises_no_deleting(self):
        self.game("a.png", "old.png")
        found = self.one("unused", "--unused", "--trace", self.write("t", "a.png # the title"))
        self.assertEqual(found["paths"], ["old.png"])
        self.assertNotIn("Delete", found["advice"])

    def test_when_most_is_perhaps_it_cannot_tell(self):
        self.game("a/1.png", "a/2.png", "b.png", cpp='f("b.png", "a/%d.png");')
        self.assertMentions(self.text("--unused"), "cannot tell", "--trace")
        self.game(cpp='f("b.png", "a/1.png", "a/%d.png");')
        self.assertNotIn("cannot tell", self.text("--unused"))

    def test_escaped_letters(self):
        self.game("icons/茶.png", "icons/a b.png", "icons/𠮷.png", "old.png")
        text = r'''a: "icons/\u8336.png"
            b = ['icons/a%20b.png', "icons/\ud842\udfb7.png"]'''
        self.game({"items.yaml": text})
        self.loads("items.yaml")
        self.one("unused", "--unused", paths=["old.png"])

    def test_a_name_in_another_encoding_is_blamed_on_that(self):
        self.game({"f.fnt": font("menü.png").encode("latin-1")}, "menü.png")
        self.loads("f.fnt")
        self.assertIn("not UTF-8", self.one("missing-reference")["message"])
        self.assertUsage(perhaps=["menü.png"])

    def test_a_picture_that_was_taken_for_text(self):
        self.loads("a.png")
        for old, new in (b"\r\n", b"\n"), (b"\n", b"\r\n"), (b"\x1a\n", b"\x1a\r\n"):
            self.game({"a.png": png().replace(old, new)})
            self.assertIn("line ends", self.one("unreadable", level="error")["message"])

    def test_a_picture_that_is_cut_short(self):
        self.loads("a.png")
        pixels = (b"\0\0\1\0IDAT" + noise(260)) * 2
        whole = png()[:29].ljust(33, b"\0") + pixels + b"\0\0\0\0IEND\xaeB`\x82"
        for size in 50, 400:
            self.game({"a.png": whole[:size]})
            self.assertIn("cut short", self.one("unreadable", level="error")["message"])
        for sound in whole, whole + b"a signature", whole[:-12]:
            self.game({"a.png": sound})
            self.assertEqual(self.find("unreadable"), [])


class Sources(HonestTest):
    def test_the_rest_of_a_project_around_its_assets_is_never_listed(self):
        self.game({"src/main.c": 'f("a.png");'}, "a.png", "old.png")
        self.game("CMakeLists.txt", "Makefile", "game.options", "include/a.h", "tools/bake.py")
        self.assertUsage("--code=Resources/src", unused=["old.png"])

    def test_a_folder_that_a_script_lists_or_that_yaml_names(self):
        self.game("levels/1.dat", "old/1.dat")
        for name, text in {
            "a.lua": 'love.filesystem.getDirectoryItems("levels")',
            "b.lua": 'function all(d) return lfs.dir(d) end all("levels")',
            "c.yaml": "first: levels/\n",
            "d.yaml": "all:\n  - levels/\n",
        }.items():
            with self.subTest(name):
                self.game({name: text})
                self.assertEqual(self.needed(name)[0], [name, "levels/1.dat"])

    def test_any_language_is_searched_in_a_folder_or_alone(self):
        self.game("fx/sparks.png", "walk/1.png", "old.png")
        for name, code in {
            "table.py": "old = {'a': 'fx/sparks.png', 'b': f'walk/{n}.png'}",
            "main.rs": 'let old = load("fx/sparks.png"); format!("walk/{}.png", n);',
            "Game.cs": 'var old = Content.Load("fx/sparks"); Load("walk/" + n);',
            "build": "cp old fx/sparks.png walk/1.png",
        }.items():
            self.write(f"{name}.d/{name}", code)
            for option in f"--code={name}.d", f"--code={name}.d/{name}":
                with self.subTest(option):
                    found = self.one("unused", "--unused", option, paths=["old.png"])
                    self.assertIn("Delete", found["advice"])

    def test_a_folder_that_it_lists(self):
        self.game("music/a.ogg", "old.png", py="for f in os.listdir(join(top, 'music')): play(f)")
        self.assertUsage(perhaps=["music/a.ogg"], unused=["old.png"])

    def test_sources_among_the_assets_are_never_listed(self):
        self.game({"src/main.c": 'f("a.png");', "src/x.rs": "", "src/notes.txt": ""})
        self.game({"old.json": '["old.png"]'}, "a.png", "old.png")
        self.assertUsage("--code=Resources/src", unused=["old.json", "old.png"])
        self.assertUsage("--code=Resources", unused=["old.json", "old.png", "src/notes.txt"])


class OpenedByOthers(HonestTest):
    def test_used_declares_files_and_what_they_need(self):
        self.game({"sdk/s.plist": sheet("../t.png")}, "t.png", "old.png", cpp="f();")
        self.assertUsage("--used=sdk/", unused=["old.png"])
        said = self.larder("check", "Resources", "--code=Classes", "--used=skd/")
        self.assertIn("matches nothing", said.err)

    def test_licences_are_not_to_be_deleted(self):
        kept = ["LICENSE", "fonts/sans/OFL.txt"]
        self.game(*kept, "licence-plate.png", cpp="f();")
        self.assertUsage(perhaps=kept, unused=["licence-plate.png"])

    def test_a_librarys_settings_and_a_replacement(self):
        kept = ["sdkbox_config.json", "wide_hud/menus/a.txt"]
        self.game(*kept, "menus/a.txt", "wide_hud/menus/b.txt")
        self.loads("menus/a.txt")
        self.assertUsage(perhaps=kept, unused=["wide_hud/menus/b.txt"])


class Guesses(HonestTest):
    def test_signs_and_escapes_keep_nothing(self):
        self.game("tree.png", "ui/tab.png", "ui/nut.png")
        for code in [
            'listFiles("/");',
            'opendir(a + "/" + b); f("/");',
            r'out << "\\t"; out << "\\n" << x;',
            r's += "\\t"; replace(s, a, "\\n");',
        ]:
            with self.subTest(code):
                self.game(cpp=code)
                self.assertUsage(unused=["tree.png", "ui/nut.png", "ui/tab.png"])

    def test_a_word_of_data_needs_a_way_to_the_folder(self):
        self.game({"text.json": '["sword"]'}, "icons/sword.png")
        self.loads("text.json")
        self.assertUsage(unused=["icons/sword.png"])
        self.game(cpp='load("text.json"); join("icons", name);')
        self.assertUsage(perhaps=["icons/sword.png"])


class Findings(HonestTest):
    def test_a_name_with_folders_that_the_file_lacks(self):
        value = '<map><property name="s" value="resources/sounds/a.ogg"/></map>'
        self.game({"m.tmx": value, "d.json": '["music/a.ogg"]'}, "sounds/a.ogg")
        self.loads("m.tmx", "d.json")
        names = [f["names"] for f in self.find("missing-reference")]
        self.assertCountEqual(names, [["resources/sounds/a.ogg"], ["music/a.ogg"]])

    def test_no_engine_is_spoken_of_that_the_game_is_not_on(self):
        self.game({"maps/m.tmx": tile_map("../t.png"), "t.png": png(64, 64)})
        self.game(c='LoadTexture("t.png"); LoadMap("maps/m.tmx");')
        found = self.one("duplicate-key", memory=0, names=["maps/../t.png", "t.png"])
        self.assertNotIn("engine", found["message"] + found["advice"])

    def test_the_regions_of_an_atlas_are_one_finding(self):
        self.game({"a.json": json.dumps([f"gfx/{i}.png" for i in range(200)])})
        self.loads("a.json")
        self.assertEqual(len(self.one("missing-reference")["names"]), 200)

    def test_a_file_that_is_there_is_never_missing(self):
        material = "material m {\nvertexShader = ui/s.plist\n}"
        self.game({"res/a.material": material, "res/ui/s.plist": sheet("s.png")}, "res/ui/s.png")
        self.game(cpp='addSearchPath("res");')
        self.assertEqual(self.find("missing-reference"), [])
        self.loads("s.plist")
        (self.dir / "Resources/res/a.material").unlink()
        self.write("a.plist", alias_plist({"s.plist": "res/ui/s.plist"}))
        said = self.one("missing-reference", "--aliases=a.plist")["message"]
        self.assertRegex(said, "^s.png is missing .* did you mean res/ui/s.png")

    def test_a_quoted_name_with_a_comma(self):
        self.game({"t.csv": '1,"ui/hi, you.png","a.png,b.png"'}, "ui/hi, you.png", "a.png", "b.png")
        self.loads("t.csv")
        self.assertEqual(self.check("--unused"), [])

    def test_languages_are_no_sizes(self):
        self.game({"lang/en/a.png": png(), "lang/fr/a.png": png()}, "lang/en/b.ogg", cpp="f();")
        found = [f for f in self.check("--variants=lang/en,lang/fr") if f["level"] != "note"]
        self.assertCountEqual([f["code"] for f in found], ["variant-gap", "duplicate-content"])
        self.assertNotIn("size", "".join(f["message"] + f["advice"] for f in found))

    def test_a_long_list_shows_the_worst_of_each_kind(self):
        self.game({"m.tmx": tile_map("gone.png")}, *(f"old{i}/a{i}.png" for i in range(99)))
        self.loads("m.tmx", *(f"lost{i}.ogg" for i in range(99)))
        lines = self.text("--unused").splitlines()
        self.assertLess(len(lines), 40)
        self.assertIn("error: gone.png", lines[0])
        self.assertIn("Not shown: 93 notes [unused], which --json and the report list.", lines)

    def test_paths_prints_the_unused_files_alone(self):
        self.game("a.png", "b/old 1.png", "c/1.png", "old.png", cpp='f("a.png", "c/%d.png");')
        self.assertEqual(self.text("--format=paths").splitlines(), ["b/old 1.png", "old.png"])


class Bundles(HonestTest):
    def test_companions_go_in(self):
        kept = {
            "a.pkm": "", "a.pkm@alpha": "1", "bg.png": "2", "bg@2x.png": "3", "walk/1.png": "4",
            "s.lua": 'f("bg.png")', "d.json": '["walk/"]', "hero.json": '{"bones": []}',
            "hero.atlas": "page.png\nsize: 1,1\n", "page.png": "5",
            "boss.skel": b"\0\0bones", "boss.atlas": "page.png\nsize: 2,2\n",
        }
        self.game(kept, "old.png")
        listed = "a.pkm", "s.lua", "d.json", "hero.json", "boss.skel"
        found = self.needed(*listed, options=["--strict"])
        self.assertEqual(found, (sorted(kept), ""))

    def random_game(self, chance):
        """Gives names by which the game might ask for its files."""
        kinds = [".png", ".png", "@2x.png", ".pkm", ".pkm@alpha", ".plist", ".fnt", ".tmx"]
        kinds += [".json", ".atlas", ".lua", ".csv", ".bin", ".json.gz", ".txt"]
        names = [
            chance.choice(["", "ui/", "ui/icons/", "maps/"]) + f"{stem}{chance.choice(kinds)}"
            for stem in ["ant", "bee", "cat", "dog", "elk", "fox_1", "fox_2"] * 6
        ]

        def string():
            name = chance.choice(names)
            base = name.rpartition("/")[2]
            odd = [base.partition(".")[0], "icons/", "fox_%d.png", name.upper(), f"../{name}"]
            return chance.choice([name, name, base, chance.choice(odd)])

        contents = {
            ".plist": lambda: sheet(chance.choice([string(), None]), string()),
            ".fnt": lambda: font(string()),
            ".tmx": lambda: tile_map(string(), string()),
            ".json": lambda: json.dumps({"a": string()}),
            ".atlas": lambda: f"{string()}\nsize: 1,1\n",
            ".lua": lambda: f'f("{string()}", n .. "{chance.choice(["_1", ".fnt"])}")',
            ".csv": lambda: f"1,{string()}".encode(chance.choice(["utf-8", "utf-16-le"])),
            ".bin": lambda: b"\0\0" + string().encode() + b"\0\1",
            ".gz": lambda: gzip.compress(json.dumps([string()]).encode()),
            ".txt": string,
        }
        for name in names:
            folder, slash, base = name.rpartition("/")
            for _ in range(chance.choice([1, 1, 2])):
                top = chance.choice(["", "res/", "res/", "big/", "small/"])
                path = f"{top}{folder}{slash}{chance.choice(['', '', 'hd/', 'sd/'])}{base}"
                self.game({path: contents.get(base[base.rindex("."):], lambda: path)()})
        return names

    def test_a_pack_holds_exactly_what_the_check_counts_from_its_list(self):
        kept_count = dropped_count = 0
        for seed in range(25):
            with self.subTest(seed=seed):
                chance = random.Random(seed)
                shutil.rmtree(self.dir / "Resources", ignore_errors=True)
                listed = chance.sample(self.random_game(chance), 3)
                rules = ["--search-path=res", "--resolution=hd", "--resolution=sd"]
                rules += chance.sample(["--variants=big,small", "--ignore-case"], seed % 3)
                kept = set(self.needed(*listed, options=rules)[0])
                found = self.find("unused", "--unused", "--trace=list.txt", *rules)
                unused = {path for f in found for path in f["paths"]}
                root = self.dir / "Resources"
                every = {p.relative_to(root).as_posix() for p in root.rglob("*") if p.is_file()}
                self.assertEqual(kept, every - unused)
                kept_count += len(kept)
                dropped_count += len(unused)
        self.assertGreater(min(kept_count, dropped_count), 200)


if __name__ == "__main__":
    main()
