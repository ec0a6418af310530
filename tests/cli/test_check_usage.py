"""What larder check takes to be in use, perhaps in use, and unused."""

import json
import plistlib

from check_harness import CheckTest, places, sheet, tile_map
from harness import main


class BuiltNames(CheckTest):
    def test_each_way_to_build_a_name_keeps_what_it_matches(self):
        self.game("m/a_1.png", "m/a_22.png", "other/b_x.png")
        for language, code in [
            ("cpp", 'p = "m/"; p += id; load(p);'),
            ("cpp", 'string p("m/"); p.append(id); load(p);'),
            ("cpp", 'DIR = "m/"; load(DIR + n + ".png");'),
            ("cpp", '#define DIR "m"\nload(std::string(DIR) + "/" + n);'),
            ("cpp", 'load(format("%s_%d.png", n, i));'),
            ("cpp", 'load(fmt::format("m/a_{}.png", i));'),
            ("cpp", 'out << "m/a_" << i << ".png";'),
            ("cpp", 'p = "m/a"; if (x) p += "_1"; else p += "_22"; p += ".png";'),
            ("cpp", 'animate("m/a_", 22);'),
            ("cpp", 'listFiles("m");'),
            ("cpp", 'load(QString("m/%1_%2.png").arg(a).arg(b));'),
            ("cpp", 'snprintf(b, n, "m/a_%" PRIu32 ".png", i);'),
            ("js", 'e.innerHTML = `<img src="m/a_${n}.png">`;'),
            ("js", 'load("m/$name.png".replace("$name", n));'),
            ("lua", 'load(("m/a_%d.png"):format(i))'),
            ("lua", 'load("m/a_" .. i .. ".png")'),
            ("js", "load(`m/a_${x ? 1 : 22}.png`);"),
            ("js", 'load("assets/m/" + this.name() + ".png");'),
        ]:
            with self.subTest(code):
                self.game(**{"cpp": "", "lua": "", "js": "", language: code})
                self.assertUsage(perhaps=["m/a_1.png", "m/a_22.png"], unused=["other/b_x.png"])

    def test_the_reason_is_given(self):
        self.game("hit_1.mp3", cpp='\nplay(format("%s_%d.mp3", a, b));')
        found = self.one("perhaps-used", "--unused", level="note")
        self.assertMentions(found["message"], '"%s_%d.mp3" in Classes/game.cpp:2')
        self.assertEqual(self.check(), [])

    def test_a_pattern_is_matched_whole(self):
        self.game({"effection/s.plist": sheet("gone.png")}, cpp='format("effect%d", i);')
        self.assertUsage(unused=["effection/s.plist"])
        self.assertEqual(len(self.one("missing-reference", dead=True)["places"]), 1)

    def test_a_vague_pattern_is_filled_with_the_games_strings(self):
        self.game("hero.png", "walk3.png", "old.png", cpp='load(n + ".png"); f("hero", "walk");')
        self.assertUsage(perhaps=["hero.png", "walk3.png"], unused=["old.png"])
        self.game(cpp='load(n + ".png");')
        self.assertUsage(perhaps=["hero.png", "old.png", "walk3.png"])

    def test_a_name_that_is_edited(self):
        self.game("ok_up.png", "ok_down.png", js='load("ok_up.png".replace("up", "down"));')
        self.assertUsage(perhaps=["ok_down.png"])

    def test_constants_make_whole_names(self):
        code = '#define ASSETS "art/"\nload(ASSETS "a.png");\nload(ASSETS "gone.png");'
        self.game("art/a.png", "art/old.png", c=code)
        self.assertUsage(unused=["art/old.png"])
        self.one("missing-reference", names=["art/gone.png"])

    def test_one_that_matches_nothing_is_reported(self):
        self.game("m/a.png")
        for code, name in [
            ('load(format("m/b%d.png", i));', "m/b%d.png"),
            ('load(ASSETS "gone.png");', "*gone.png"),
            ('p = "m/"; p += id; p += ".ogg";', "m/*.ogg"),
            ('load(join(folder, "gone.png"));', "*gone.png"),
        ]:
            self.game(cpp=code)
            self.one("missing-reference", level="warning", names=[name])

    def test_or_only_in_another_case(self):
        self.game("ui/a1.png", cpp='load(format("UI/a%d.png", i));')
        self.one("case-mismatch", level="warning", names=["UI/a%d.png"], paths=["ui/a1.png"])
        self.assertUsage(perhaps=["ui/a1.png"])

    def test_it_matches_frames_aliases_and_every_resolution(self):
        self.game({"s.plist": sheet("s.png", "w1.png")}, "s.png", "ui/hd/a1.png", "ui/sd/a1.png")
        self.game("x.ogg", cpp='f("s.plist", "w%d.png", "ui/a%d.png", "hit%d.wav");')
        aliases = {"metadata": {"version": 1}, "filenames": {"hit1.wav": "x.ogg"}}
        self.write("aliases.plist", plistlib.dumps(aliases))
        rules = ["--resolution=hd", "--resolution=sd", "--aliases=aliases.plist"]
        self.assertClean(*rules)
        self.assertUsage(*rules, perhaps=["ui/hd/a1.png", "ui/sd/a1.png", "x.ogg"])

    def test_what_a_match_needs_is_kept_but_is_no_error(self):
        self.game({"l1.tmx": tile_map("t.png", "gone.png")}, "t.png", cpp='load("l%d.tmx");')
        self.assertUsage(perhaps=["l1.tmx", "t.png"])
        self.one("missing-reference", level="warning", dead=False)


class Calls(CheckTest):
    def test_absent_files_of_many_kinds_are_reported(self):
        names = ["a.flac", "a.glb", "a.vs", "a.xml", "b.level", "gone.png"]
        self.game("a.level", cpp="".join(f'createSavePanel("{name}");' for name in names))
        self.assertEqual([f["names"][0] for f in self.find("missing-reference")], names)

    def test_unloading_a_sheet_excuses_no_load(self):
        self.game("a.png", cpp='removeSpriteFramesFromFile("s.plist"); addSpriteFrames("s.plist");')
        self.one("missing-reference", names=["s.plist"])

    def test_keys_tests_and_saves_are_not(self):
        code = """playActionByName("g.ExportJson", "go");
            if (isFileExist("a.json")) { load("a.json"); }
            fopen("b.json", "w"); load("b.json");
            sprintf(name, "shot%d.png", i); saveToFile(name);
            read(FileUtils::getInstance()->getWritablePath() + "c.json");
            cache->addImage(image, "made.png");"""
        self.game("a.png", cpp=code)
        self.assertEqual(self.check(), [])


class Frames(CheckTest):
    def setUp(self):
        super().setUp()
        self.game({"s.plist": sheet("s.png", "a.png", "w1.png")}, "s.png")

    def test_a_frame_in_no_sheet(self):
        for language, code, name in [
            ("cpp", 'Sprite::createWithSpriteFrameName("b.png");', "b.png"),
            ("cpp", 'cache->getSpriteFrameByName("b" + to_string(i) + ".png");', "b*.png"),
            ("js", 'new cc.Sprite("#A.png");', "A.png"),
        ]:
            self.game(**{"cpp": "", "js": "", language: code})
            found = self.one("missing-frame", level="warning", names=[name])
        self.assertIn('did you mean "a.png"', found["message"])

    def test_frames_that_are_there(self):
        code = """setSpriteFrame("a.png"); setSpriteFrame("w" + i + ".png");
            cache->addSpriteFrame(made, "mine.png"); setSpriteFrame("mine.png");"""
        self.game(cpp=code)
        self.assertEqual(self.check(), [])
        self.assertUsage(perhaps=["s.plist", "s.png"])

    def test_a_frame_where_a_file_is_wanted(self):
        self.game(cpp='Sprite::create("a.png");')
        self.assertIn("sprite frame", self.one("missing-reference", names=["a.png"])["message"])

    def test_the_frames_of_an_animation(self):
        run = {"frames": [{"spriteframe": "a.png"}, {"spriteframe": "b.png"}]}
        self.game({"run.plist": plistlib.dumps({"animations": {"run": run}})})
        self.one("missing-frame", names=["b.png"], paths=["run.plist"])

    def test_the_sheets_of_other_engines(self):
        atlas = {"frames": [{"filename": "b.png", "frame": {}}], "meta": {"image": "s.png"}}
        self.game({"s.json": json.dumps(atlas)}, js='load("s.json"); add("b.png");')
        self.assertEqual(self.check(), [])


class Data(CheckTest):
    def test_a_loaded_file_of_any_data_format_names_others(self):
        items = {"icons": ["a.png", "beside.png", "gone.png"]}
        xml = '<i icon="a.png"><b>\n beside.png\n</b><c d="gone.png"/></i>'
        self.game("a.png", "d/beside.png", "old.png")
        for name, contents in [
            ("items.json", json.dumps(items)),
            ("items.json", "\ufeff// notes\r\n" + json.dumps(items)),
            ("items.xml", xml),
            ("items.xml", xml.encode("utf-16")),
            ("items.plist", plistlib.dumps(items)),
            ("items.plist", plistlib.dumps(items, fmt=plistlib.FMT_BINARY)),
            ("items.csv", '\ufeffa.png, "beside.png"\r\n2;gone.png\r\n'),
        ]:
            with self.subTest(contents):
                self.game({f"d/{name}": contents})
                self.loads(f"d/{name}")
                self.assertUsage(unused=["old.png"])
                self.one("missing-reference", level="warning", names=["gone.png"])
                (self.dir / "Resources/d" / name).unlink()

    def loads_data(self, name, contents):
        self.game({name: contents})
        self.loads(name)

    def test_utf16_keeps_every_letter(self):
        self.game("é.png", "剑.png", "𠮷.png")
        # One byte of the first letter is a quote.
        text = '\ufeff["丢", "é.png", "剑.png", "𠮷.png"]'
        for encoding in "utf-16-le", "utf-16-be":
            self.loads_data("items.json", text.encode(encoding))
            self.assertEqual(self.check("--unused"), [])

    def test_a_name_in_a_legacy_encoding_keeps_its_file_and_tells_the_cause(self):
        self.game("icon_剑.png", "old.png")
        for text in '<a b="icon_剑.png"/>', '{"b": "icon_剑.png"}':
            self.loads_data("items.dat", text.encode("gbk"))
            self.assertUsage(perhaps=["icon_剑.png"], unused=["old.png"])
            self.assertIn("not UTF-8", self.one("missing-reference")["message"])

    def test_comments_in_json_name_nothing_and_hide_nothing(self):
        self.game("a.png", "old.png")
        text = '[ // 7" tablets\n/* "old.png",\n */ "a.png", "gone.png"]'
        self.loads_data("items.json", text)
        self.assertUsage(unused=["old.png"])
        self.assertEqual(places(self.one("missing-reference"))[0], ("items.json", 3))

    def test_data_that_is_not_quite_its_format_is_searched(self):
        self.game("a.png", "old.png")
        for name, contents in [
            ("items.json", "{icon: 'a.png'}"),
            ("items.json", '["表", "a.png"]'.encode("shift-jis")),  # that letter ends in a backslash
            ("items.xml", '<item/>\n<item icon="a.png"/>'),
        ]:
            with self.subTest(contents):
                self.loads_data(name, contents)
                self.assertUsage(perhaps=["a.png"], unused=["old.png"])
                (self.dir / "Resources" / name).unlink()

    def test_xml_text_before_a_child(self):
        self.game("a.png", "b.png")
        self.loads_data("items.xml", "<item>a.png<hd>b.png</hd></item>")
        self.assertUsage()

    def test_signs_inside_the_names_of_a_table(self):
        self.game("king's.png", "tree (2).png", "c[0].png", "d.png", "e.png")
        self.loads_data("items.csv", "king's.png,tree (2).png\rc[0].png,['d.png',e.png]\rgone.png")
        self.assertUsage()
        self.assertEqual(places(self.one("missing-reference"))[0], ("items.csv", 3))

    def test_a_name_with_signs_that_also_part_values(self):
        self.game("u=1,2.jpg", "x (v1) y.png", "[hd]z.png", "old.png")
        kept = ["[hd]z.png", "u=1,2.jpg", "x (v1) y.png"]
        self.loads_data("items.csv", '1,"u=1,2.jpg",x (v1) y.png;[hd]z.png\n')
        self.assertUsage(perhaps=["[hd]z.png", "x (v1) y.png"], unused=["old.png"])
        self.loads_data("items.txt", 'icon = "u=1,2.jpg"\nx (v1) y.png\n2 [hd]z.png 3\n')
        self.assertUsage(perhaps=kept, unused=["items.csv", "old.png"])

    def test_the_file_of_aliases_is_in_use(self):
        aliases = plistlib.dumps({"metadata": {"version": 1}, "filenames": {"x.png": "a.png"}})
        self.game({"lookup.plist": aliases}, "a.png", cpp="f();")
        self.assertUsage("--aliases=Resources/lookup.plist", unused=["a.png"])

    def test_one_that_is_not_loaded_names_nothing(self):
        self.game({"items.json": '["a.png", "gone.png"]'}, "a.png", cpp="f();")
        self.assertUsage(unused=["a.png", "items.json"])
        self.assertEqual(self.find("missing-reference"), [])

    def test_code_may_complete_its_strings(self):
        self.game({"items.json": '["sword", "axe.png"]'}, "i/sword.png", "i/axe.png", "i/old.png")
        self.loads("items.json")
        self.assertUsage(perhaps=["i/axe.png", "i/sword.png"], unused=["i/old.png"])
        self.assertClean()

    def test_an_unread_format_is_searched_and_named(self):
        self.game({"m/a.fbx": b"\0\0Rskin.png\0"}, "t/skin.png", "m/old.png")
        self.loads("m/a.fbx")
        self.assertUsage(perhaps=["t/skin.png"], unused=["m/old.png"])
        result = self.larder("check", "Resources", "--code=Classes", "--json")
        self.assertEqual(result.json["summary"]["unread_formats"], [".fbx"])
        self.game({"m/a.fbx": b"\0\0compressed"})
        self.assertUsage(perhaps=["m/old.png"], unused=["t/skin.png"])

    def test_no_sound_is_searched(self):
        self.game({"a.aiff": b"FORM\0\0old.png\0\0", "b.ogg": b"OggS\0\0old.png\0\0"}, "old.png")
        self.loads("a.aiff", "b.ogg")
        self.assertUsage(unused=["old.png"])

    def test_a_name_in_plain_text_however_it_is_spelt(self):
        self.game({"list.txt": "skin = ./t/a.png\nt\\b.png 3\n"}, "t/a.png", "t/b.png")
        self.loads("list.txt")
        self.assertUsage(perhaps=["t/a.png", "t/b.png"])

    def test_a_compiled_script_without_its_source_may_name_anything(self):
        self.game({"main.luac": b"\0secret"}, "a.png", cpp="f();")
        self.assertUsage(perhaps=["a.png"])
        self.write("Classes/main.lua", "f()")
        self.assertUsage(unused=["a.png"])


class Scripts(CheckTest):
    def test_entry_points_and_imports(self):
        self.game({
            "main.js": 'import "./lib/b.js";\nimport {c} from "./gone.js";',
            "lib/b.js": 'const c = require("../c");',
            "project.json": '{"jsList": ["d.js"]}',
            "config.json": '{"init_cfg": {"entry": "e.lua"}}',
        })
        self.game("c.js", "d.js", "e.lua", "conf.lua", "old.js")
        self.assertUsage("--trace", self.write("t", "main.js"), unused=["old.js"])
        self.assertUsage("--code=Resources")
        found = self.one("missing-reference", "--code=Resources", level="warning")
        self.assertEqual(places(found)[0], ("main.js", 2))

    def test_what_a_bundler_imports(self):
        self.game("a.glb", js='import a from "../Resources/a.glb"; import "../Resources/b.glb";')
        self.assertUsage()
        self.one("missing-reference", names=["b.glb"])

    def test_a_page_and_its_style_sheet(self):
        page = '<link href="./s/a.css?v=2"><script src="https://example.org/no.js"></script>'
        self.game({"index.html": page, "s/a.css": "a{b:url(a%20b.png);c:url('f.eot?#x')}"})
        self.game("s/a b.png", js="f();")
        self.assertUsage()
        self.one("missing-reference", names=["s/f.eot"])

    def test_pages_and_data_among_the_sources(self):
        self.game("a.css", "b.png", "old.png", js="f();")
        self.write("Classes/index.html", '<link href="../Resources/a.css">')
        self.write("Classes/items.json", '{"icon": "b.png", "state": "old"}')
        self.assertUsage(perhaps=["a.css", "b.png"], unused=["old.png"])

    def test_a_source_that_is_not_parsed_keeps_what_it_names(self):
        kinds = ["inc", "ipp", "java", "kt", "swift", "tpp"]
        self.game("old.png", "vue.png", *(f"{kind}.png" for kind in kinds), c="f();")
        self.game(**{kind: f'void f() {{ load("{kind}.png", 1); }}' for kind in kinds})
        self.game(vue='<template><p/></template>\n<script>load("vue.png")</script>')
        self.assertUsage(perhaps=[f"{kind}.png" for kind in [*kinds, "vue"]], unused=["old.png"])

    def test_a_module_that_is_missing(self):
        self.game("BattleScene.lua", "app/a.lua")
        self.game(lua='require "BatleScene" require "app.b" require "native" require "lib.c"')
        self.assertEqual(
            [f["message"] for f in self.find("missing-reference")],
            [
                'the module "BatleScene" finds no file; did you mean BattleScene.lua?',
                'the module "app.b" finds no file',
            ],
        )

    def test_a_built_module(self):
        self.game("app/views/Shop.lua", "app/old.lua", lua='require("app.views." .. name)')
        self.assertUsage(perhaps=["app/views/Shop.lua"], unused=["app/old.lua"])
        self.game(lua='require((...) .. ".old")')
        self.assertUsage(perhaps=["app/old.lua"], unused=["app/views/Shop.lua"])


class DeadFiles(CheckTest):
    def test_their_findings_fold(self):
        self.game({"old.tmx": tile_map("x.png"), "m.tmx": tile_map("y.png")})
        self.loads("m.tmx")
        dead = {f["paths"][-1]: f["dead"] for f in self.check()}
        self.assertEqual(dead, {"y.png": False, "x.png": True})

    def test_the_platforms_own_files_are_not_among_them(self):
        self.game("Icon-72.png", "bin/x/glfw3.dll", "old.png", cpp="f();")
        self.assertUsage(perhaps=["Icon-72.png", "bin/x/glfw3.dll"], unused=["old.png"])

    def test_companion_files_are_one_note(self):
        self.game({"._a.plist": b"\0\5\x16\7", "d/._b.tmx": b"\0\5\x16\7"})
        self.assertEqual(
            [(f["code"], f["level"], f["paths"]) for f in self.check("--unused")],
            [("unreadable", "note", ["._a.plist", "d/._b.tmx"])],
        )


if __name__ == "__main__":
    main()
