"""pack's options for a part of the source: --include, --needed-by, --except and --max-size."""

import plistlib
import zipfile

from harness import CliTest, alias_plist, main, noise, prose

RULES = ["--search-path", "res", "--resolution", "hd", "--resolution", "sd"]


def sheet(texture):
    return plistlib.dumps({"frames": {}, "metadata": {"format": 2, "textureFileName": texture}})


GAME = {
    "res/maps/one.tmx": '<map><tileset firstgid="1" source="tiles.tsx"/></map>',
    "res/maps/tiles.tsx": '<tileset name="t"><image source="../art/tiles.png"/></tileset>',
    "res/art/tiles.png": "tiles",
    "res/hd/hero.plist": sheet("hero-a.png"),
    "res/hd/hero-a.png": "hd hero",
    "res/sd/hero.plist": sheet("hero-b.png"),
    "res/sd/hero-b.png": "sd hero",
    "res/music/one.ogg": "music",
    "res/other.png": "other",
}


def game_files(*phrases):
    return sorted(path for path in GAME if any(phrase in path for phrase in phrases))


class BundleTest(CliTest):
    def zip_of(self, files):
        with zipfile.ZipFile(self.dir / "game.zip", "w") as archive:
            for path, data in files.items():
                archive.writestr(path, data)
        return "game.zip"

    def bundle(self, *options, source="game", output="part.lpak"):
        """Gives the paths that the pack holds."""
        self.result = self.larder("pack", source, "-o", output, *options)
        entries = self.larder("ls", "-r", output, "--search-path=", "--json").json["entries"]
        return [entry["name"] for entry in entries if entry["kind"] == "file"]


class Wanted(BundleTest):
    def setUp(self):
        super().setUp()
        self.tree("game", GAME)

    def needed(self, text, *options, **settings):
        needed_by = ["--needed-by", self.write("level.txt", text)]
        return self.bundle(*RULES, *needed_by, *options, **settings)

    def test_include_keeps_only_its_matches_and_exclude_goes_first(self):
        options = ["--include", "music/", "--include", "*.png", "--exclude", "hd/", "--strict"]
        found = self.bundle(*options, "--resolution", "sd", "--store", "*.tmx")
        self.assertEqual(found, game_files("ogg", "other", "tiles.png", "hero-b"))
        self.assertRegex(self.result.out, r"dropped +3 files, \d+ bytes, by --include\n")

    def test_options_that_leave_nothing_are_warned_of(self):
        self.assertEqual(self.bundle("--include", "*.wav"), [])
        self.assertMentions(self.result.err, "--include '*.wav' matches nothing", "leave none")

    def test_a_name_needs_every_variant_and_all_that_those_refer_to(self):
        self.assertEqual(self.needed("maps/one.tmx", "--strict"), game_files("maps", "tiles"))
        self.assertEqual(self.needed("hero.plist", "--strict"), game_files("hero"))

    def test_a_trace_and_a_list_as_editors_save_it(self):
        for text in [
            "# root: /app/\nhero.plist\tres/hd/hero.plist\n/saves/a\t/saves/a\n",
            "\ufeff# heroes\r\n\r\n  hero.plist \r\n",
        ]:
            with self.subTest(text=text):
                self.assertEqual(self.needed(text, "--strict"), game_files("hero"))

    def test_with_include_the_files_of_both_go_in(self):
        found = self.needed("other.png", "--include", "*.ogg", "--json")
        self.assertEqual(found, game_files("other", "ogg"))
        self.assertEqual(self.result.json["unwanted_files"], len(GAME) - 2)

    def test_a_name_that_finds_nothing_is_a_warning(self):
        self.assertEqual(self.needed("other.png\ngone.png"), game_files("other"))
        self.assertMentions(self.result.err, "warning: level.txt:2", "gone.png")

    def test_aliases_are_followed_and_those_of_other_parts_are_no_fault(self):
        self.write("names.plist", alias_plist({"logo": "other.png", "song": "music/one.ogg"}))
        found = self.needed("logo", "--aliases", "names.plist", "--strict")
        self.assertEqual(found, game_files("other"))

    def test_variants_that_are_search_paths(self):
        self.tree("sizes", ["large/a", "large/b", "small/a", "small/b"])
        options = ["--needed-by", self.write("level.txt", "a"), "--search-path", "large"]
        found = self.bundle(*options, "--variants", "large, small/", source="sizes")
        self.assertEqual(found, ["large/a", "small/a"])

    def test_an_archive_and_a_file_of_options(self):
        self.write("conf/level.txt", "hero.plist")
        self.write("conf/level.options", "--needed-by level.txt\n--thin\n--max-size 1.5 MB")
        found = self.bundle(*RULES, "@conf/level.options", "--strict", source=self.zip_of(GAME))
        self.assertEqual(found, game_files("hd/hero", "hero-b"))


class Except(BundleTest):
    def test_only_the_same_path_with_the_same_contents_is_left_out(self):
        large = noise(700_000)
        base = {"same": "1", "large": large, "edited": large, "a.ogg": "2", "old": "3", "empty": ""}
        self.pack(base, "--loose", "*.ogg", name="base")
        self.pack({"second": "4"}, name="more")
        self.tree("game", {**base, "edited": large[:-1] + b"!", "moved": "3", "second": "4"})
        found = self.bundle("--except", "base.lpak", "--except", "more.lpak", "--json", "--strict")
        self.assertEqual(found, ["edited", "moved"])
        summary = self.result.json
        self.assertEqual((summary["excepted_files"], summary["excepted_bytes"]), (6, 700_004))

    def test_variants_that_it_parts_are_warned_of(self):
        self.pack(["res/hd/a", "res/sd/a"], *RULES)
        self.write("game/res/sd/a", "edited")
        self.assertEqual(self.bundle(*RULES, "--except", "game.lpak"), ["res/sd/a"])
        self.assertIn("'res/sd/a' will hide 'res/hd/a'", self.result.err)

    def test_an_encrypted_pack_needs_its_key(self):
        self.larder("keygen", "-o", "k")
        self.pack(["a"], "--key", "k.key")
        self.write("game/b", "b")
        pack = ["pack", "game", "-o", "part.lpak", "--except", "game.lpak"]
        self.assertMentions(self.larder(*pack, status=1).err, "game.lpak", "encrypted")
        self.assertEqual(self.larder(*pack, "--key", "k.key", "--json").json["files"], 1)

    def test_what_is_not_a_whole_pack_is_refused(self):
        self.larder("patch", self.pack(["a"]), self.pack(["b"], name="new"), "-o", "patch.lpak")
        for other, status, phrase in [
            ("patch.lpak", 2, "is a patch"),
            ("game/a", 1, "not a Larder pack"),
            ("gone.lpak", 2, "gone.lpak"),
            ("new.lpak", 2, "both an input and the output"),
        ]:
            before = self.read("new.lpak")
            result = self.larder("pack", "game", "-o", "new.lpak", "--except", other, status=status)
            self.assertIn(phrase, result.err)
            self.assertEqual(self.read("new.lpak"), before)


class MaxSize(CliTest):
    def limit(self, size, status):
        options = ["--loose", "*.ogg", "--loose-to", "out", "--max-size", size]
        return self.larder("pack", "game", "-o", "out/game.lpak", *options, status=status)

    def test_the_limit_is_on_the_pack_and_its_loose_files_to_the_byte(self):
        self.tree("game", {"a": noise(5000), "b.ogg": noise(3000, 1)})
        self.limit("1M", 0)
        size = sum(map(len, self.read_tree("out").values()))
        self.limit(size, 0)
        self.assertIn("1 byte over", self.limit(size - 1, 1).err)

    def test_over_it_nothing_changes_and_the_largest_parts_are_named(self):
        self.tree("game", {"res/b.ogg": "small"})
        self.limit("10K", 0)
        before = self.read_tree("out")
        files = {f"res/art/{n}.png": noise(2000 + n, n) for n in range(20)}
        self.tree("game", {**files, "res/b.ogg": noise(30_000), "res/text/a": b"a" * 900_000})
        result = self.limit("10K", 1)
        self.assertEqual((self.read_tree("out"), result.out), (before, ""))
        names = [line.split()[-1] for line in result.err.splitlines()[1:]]
        self.assertEqual(names[:3], ["shipped:", "res/b.ogg", "res/art/19.png"])
        self.assertEqual(names[11:], ["shipped:", "res/", "res/art/", "res/text/"])

    def test_units(self):
        self.tree("game", {"b.ogg": noise(1_010_000)})
        for size in ["1M", "1MiB", "1m", "1000K", "1.1 MB", "1G"]:
            self.limit(size, 0)
        for size in ["1MB", "1000kb", "0.5M", "1010000B"]:
            self.limit(size, 1)
        for size in ["", "M", "0", "-1", "1e9", "0x100", "1,5M", "1X", "1iB", "inf", "9" * 30]:
            self.assertIn("--max-size takes a size", self.limit(size, 2).err)


class LongListing(CliTest):
    def test_each_file_shows_its_own_raw_and_stored_size(self):
        self.write("names.plist", alias_plist({"text": "hd/text"}))
        files = {"text": prose(300_000), "hd/text": "hd", "a.ogg": "loose", "empty": ""}
        pack = self.pack(files, "--resolution=hd", "--loose=*.ogg", "--aliases=names.plist")
        *rows, text = [line.split() for line in self.larder("ls", "-lr", pack).lines]
        self.assertEqual(
            rows,
            [["5", "-", "a.ogg"], ["0", "0", "empty"], ["-", "-", "hd/"], ["2", "2", "hd/text"]],
        )
        self.assertEqual(text[0], "300000")
        self.assertAlmostEqual(int(text[1]), len(self.read(pack)), delta=2000)
        self.assertEqual(
            self.larder("ls", "game", "hd", "--long", "--json").json["entries"],
            [{"name": "text", "kind": "file", "size": 2, "stored_size": None}],
        )


if __name__ == "__main__":
    main()
