"""larder pack on good input: what goes in, how it is stored, and what it says."""

import os
import plistlib
import shutil
import subprocess
import unicodedata
import zipfile

from harness import CliTest, alias_plist, main, noise, posix_only, prose

KIB = 1024


def nfd(text):
    return unicodedata.normalize("NFD", text)


class PackTest(CliTest):
    def paths(self, pack):
        return [line for line in self.larder("ls", "-r", pack).lines if not line.endswith("/")]

    def summary(self, files, *options):
        return self.larder(
            "pack", self.tree("game", files), "-o", "game.lpak", "--json", *options
        ).json


class Contents(PackTest):
    def test_files_of_every_size_come_back(self):
        sizes = [0, 1, 15, 4096] + [n * 256 * KIB + d for n in (1, 2, 3, 6) for d in (-1, 0, 1)]
        files = {f"{make.__name__}/{n}": make(n, n) for n in sizes for make in (noise, prose)}
        files["zeroes"] = bytes(2000 * KIB)
        pack = self.pack(files)
        self.larder("verify", pack)
        self.larder("unpack", pack, "-o", "out")
        self.assertTrue(self.read_tree("out") == files)

    def test_it_is_a_zip_of_two_stored_members(self):
        pack = self.pack({"a": prose(5000)})
        with zipfile.ZipFile(self.dir / pack) as archive:
            self.assertIsNone(archive.testzip())
            members = [(info.filename, info.compress_type) for info in archive.infolist()]
        self.assertEqual(members, [("larder.data", 0), ("larder.index", 0)])

    def test_unzip_accepts_it(self):
        if not shutil.which("unzip"):
            self.skipTest("needs unzip")
        for name, files in [("some", ["a"]), ("none", [])]:
            subprocess.run(["unzip", "-tqq", self.dir / self.pack(files, name=name)], check=True)

    def test_zstd_is_used_only_where_it_saves_three_percent(self):
        barely, enough = noise(9900, 1) + bytes(100), noise(9500, 2) + bytes(500)
        data = self.read(self.pack({"barely": barely, "enough": enough}))
        self.assertTrue(barely in data)
        self.assertFalse(enough in data)

    def test_a_higher_level_is_smaller_and_has_the_same_id(self):
        files = {"a": prose(100 * KIB)}
        quick, small = self.summary(files, "--level", 1), self.summary(files, "--level", 19)
        self.assertLess(small["pack_bytes"], quick["pack_bytes"])
        self.assertEqual(small["id"], quick["id"])

    def test_equal_contents_are_stored_once(self):
        small, large = noise(50 * KIB, 1), noise(900 * KIB, 2)
        files = {"a": small, "b/a": small, "c": large, "d": large, "e": large, "f": b"", "g": b""}
        summary = self.summary(files)
        self.assertEqual(summary["duplicate_files"], 3)
        self.assertEqual(summary["duplicate_bytes"], len(small) + 2 * len(large))
        self.assertLess(summary["pack_bytes"], len(small) + len(large) + 4 * KIB)
        self.larder("unpack", "game.lpak", "-o", "out")
        self.assertTrue(self.read_tree("out") == files)

    def test_stored_files_are_raw_whole_and_aligned(self):
        files = {f"{n}.pvr": prose(n, n) for n in (33, 1001, 300 * KIB + 1, 900 * KIB + 3)}
        data = self.read(self.pack({**files, "0.txt": "odd"}, "--store", "*.pvr"))
        for path, contents in files.items():
            self.assertEqual(data.find(contents) % 16, 0, path)

    def test_a_copy_of_a_stored_file_shares_its_raw_bytes(self):
        for size in (5000, 900 * KIB):
            contents = prose(size)
            summary = self.summary({"a.txt": contents, "z.pvr": contents}, "--store", "*.pvr")
            self.assertEqual(summary["duplicate_files"], 1)
            self.assertEqual(self.read("game.lpak").count(contents), 1)

    def test_the_summary(self):
        self.tree("game", {"a": noise(2048), "b": noise(2048), "c.ogg": "xyz"})
        result = self.larder("pack", "game", "-o", "game.lpak", "--loose", "*.ogg")
        self.assertEqual(result.lines[0], "game.lpak: 3 files, 3 names, 0 warnings")
        self.assertMentions(result.out, "4.0 KiB before", "1 file, 2.0 KiB saved", "larder check")
        self.assertIn("1 file, 3 bytes more", result.out)
        self.assertEqual(result.err, "")
        self.assertEqual(self.larder("pack", "game", "-o", "game.lpak", "--quiet").out, "")

    def test_awkward_folder_names(self):
        self.tree("用户 é/my game", ["ü.png"])
        self.larder("pack", "用户 é/my game/", "-o", "用户 é/new/out/a b.lpak")
        self.assertEqual(self.larder("cat", "用户 é/new/out/a b.lpak", "ü.png").out, "ü.png")


class Choosing(PackTest):
    def test_junk_is_skipped_at_any_depth(self):
        junk = [".git/HEAD", "a/.svn/x", ".hg/x", "__MACOSX/._a", "a/.DS_Store", "Thumbs.db"]
        junk += ["a/desktop.ini", "Desktop.ini", ".0.larder-draft"]
        kept = [".gitignore", "a/git", "myThumbs.db"]
        self.assertEqual(self.paths(self.pack(junk + kept)), kept)

    def test_its_own_output_is_never_packed(self):
        self.tree("game", ["a", "b.ogg"])
        words = ["pack", ".", "-o", "out/game.lpak", "--loose", "*.ogg", "--loose-to", "beside"]
        self.larder(*words, cwd=self.dir / "game")
        first = self.read("game/out/game.lpak")
        self.assertIn("beside: left out", self.larder(*words, cwd=self.dir / "game").err)
        self.assertEqual(self.read("game/out/game.lpak"), first)
        self.assertEqual(self.paths("game/out/game.lpak"), ["a", "b.ogg"])

    def test_globs(self):
        files = ["a.psd", "art/a.psd", "art/raw/b.png", "raw", "ui/art/c.png", "x1", "x[", "é.png"]
        self.tree("game", files)
        for glob, dropped in [
            ("*.psd", ["a.psd", "art/a.psd"]),
            ("*.PSD", []),
            ("/*.psd", ["a.psd"]),
            ("./a.psd", ["a.psd"]),
            ("art", ["art/a.psd", "art/raw/b.png", "ui/art/c.png"]),
            ("art/*", ["art/a.psd", "art/raw/b.png"]),
            ("art\\*.psd", ["art/a.psd"]),
            ("art/*.png", []),
            ("art/**", ["art/a.psd", "art/raw/b.png"]),
            ("art/**/*.p??", ["art/a.psd", "art/raw/b.png"]),
            ("**/art/*.png", ["ui/art/c.png"]),
            ("raw/", ["art/raw/b.png"]),
            ("?.png", ["art/raw/b.png", "ui/art/c.png", "é.png"]),
            ("[!a-b].png", ["ui/art/c.png", "é.png"]),
            ("x[0-9]", ["x1"]),
            ("x[", ["x["]),
            (nfd("é*"), ["é.png"]),
            ("", []),
        ]:
            with self.subTest(glob=glob):
                self.larder("pack", "game", "-o", "game.lpak", f"--exclude={glob}")
                self.assertEqual(sorted(set(files) - set(self.paths("game.lpak"))), dropped)

    def test_many_stars_do_not_hang(self):
        path = "a/" * 30 + "a" * 60
        pack = self.pack([path], "--exclude=" + "*a" * 30 + "b", "--exclude=" + "**/a/" * 15 + "b")
        self.assertEqual(self.paths(pack), [path])

    @posix_only
    def test_links_are_followed(self):
        self.tree("game", ["a"])
        self.tree("shared", ["b"])
        for link, target in [("file", "a"), ("one", "../shared"), ("two", self.dir / "shared")]:
            os.symlink(target, self.dir / "game" / link)
        self.larder("pack", "game", "-o", "game.lpak")
        self.larder("unpack", "game.lpak", "-o", "out")
        wanted = {"a": b"a", "file": b"a", "one/b": b"b", "two/b": b"b"}
        self.assertEqual(self.read_tree("out"), wanted)


class Level(PackTest):
    def test_the_summary_says_that_it_changed_and_how_to_hold_it(self):
        words = ["pack", self.tree("game", {"zeroes": bytes(32 << 20)}), "-o", "game.lpak"]
        self.assertNotIn("changed", self.larder(*words).out)
        self.write("game/one more", "!")
        self.assertMentions(self.larder(*words).out, "changed from 7 to 3", "--level 7 holds it")
        self.assertNotIn("changed", self.larder(*words).out)


class Loose(PackTest):
    def test_loose_files_are_indexed_and_copied_but_not_stored(self):
        loose = {"hd/a.ogg": noise(1500 * KIB), "empty.ogg": b""}
        self.tree("game", {**loose, "a.ogg.txt": "text"})
        options = ["--loose", "*.ogg", "--loose-to", "out", "--resolution", "hd"]
        self.larder("pack", "game", "-o", "out/game.lpak", *options)
        shipped = self.read_tree("out")
        self.assertLess(len(shipped.pop("game.lpak")), 4 * KIB)
        self.assertTrue(shipped == loose)
        self.assertTrue(self.larder("cat", "out/game.lpak", "a.ogg").data == loose["hd/a.ogg"])

    def test_only_changed_copies_are_written(self):
        options = ["--loose", "*", "--loose-to", "out"]
        self.pack({"same": "1", "edited": "2"}, *options)
        os.utime(self.dir / "out/same", (1e9, 1e9))
        self.pack({"edited": "3"}, *options)
        self.assertEqual(self.read("out/edited"), b"3")
        self.assertEqual((self.dir / "out/same").stat().st_mtime, 1e9)

    def test_copying_into_the_source_itself_does_no_harm(self):
        pack = self.pack(["a.ogg"], "--loose", "*", "--loose-to", "game")
        self.assertEqual(self.paths(pack), ["a.ogg"])
        self.assertEqual(self.read_tree("game"), {"a.ogg": b"a.ogg"})

    def test_the_cocos_preset(self):
        loose = ["a.MP3", "a.db", "a.html", "a.material", "a.mp4", "a.ogg", "a.ttf", "a.wav"]
        packed = ["a.js", "a.png", "a.fnt", "click.ogg", "ogg"]
        pack = self.pack(loose + packed, "--preset", "cocos2d-x", "--store", "click.*")
        self.assertEqual(self.larder("verify", pack, "--json").json["loose"], loose)


class Rules(PackTest):
    def test_the_pack_carries_its_rules(self):
        self.write("names.plist", alias_plist({"logo": "ui/a.png"}))
        options = ["--search-path", "res", "--resolution", "hd", "--aliases", "names.plist"]
        pack = self.pack(["res/ui/a.png", "res/ui/hd/a.png"], *options, "--ignore-case")
        result = self.larder("resolve", pack, "ui/a.png", "logo", "UI/A.png")
        self.assertEqual(result.lines, ["res/ui/hd/a.png"] * 3)

    @posix_only
    def test_an_absolute_search_path_inside_the_source_is_the_relative_one(self):
        relative = self.summary(["res/a"], "--search-path", "res")
        self.assertEqual(
            self.summary([], "--search-path", self.dir / "game/res")["id"], relative["id"]
        )

    def test_alias_plists_as_people_save_them(self):
        clean = alias_plist({"é & b": "a"})
        for name, data in [
            ("clean", clean),
            ("mark", b"\xef\xbb\xbf" + clean),
            ("crlf", clean.replace(b"\n", b"\r\n")),
            ("binary", alias_plist({"é & b": "a"}, fmt=plistlib.FMT_BINARY)),
        ]:
            with self.subTest(name):
                pack = self.pack(["a"], "--aliases", self.write("names.plist", data))
                self.assertEqual(self.larder("resolve", pack, "é & b").lines, ["a"])

    def test_names_are_found_in_either_unicode_form(self):
        self.write("names.plist", alias_plist({"x": nfd("한글/é.png")}))
        options = ["--search-path", nfd("rés"), "--aliases", "names.plist", "--strict"]
        composed = self.pack({"rés/한글/é.png": ""}, *options, name="composed")
        decomposed = self.pack({nfd("rés/한글/é.png"): ""}, *options, name="decomposed")
        self.assertEqual(self.read(composed), self.read(decomposed))
        result = self.larder("resolve", composed, "한글/é.png", nfd("한글/é.png"), "x")
        self.assertEqual(result.lines, ["rés/한글/é.png"] * 3)

    def test_a_name_in_neither_form_is_found_as_the_disk_spells_it(self):
        mixed = "é" + nfd("é")
        self.assertEqual(self.larder("resolve", self.pack([mixed]), mixed).lines, ["éé"])


class Warnings(PackTest):
    def assertWarnings(self, summary, *phrases):
        self.assertEqual(len(summary["warnings"]), len(phrases), summary["warnings"])
        for warning, phrase in zip(summary["warnings"], phrases):
            self.assertIn(phrase, warning)

    def test_rules_that_match_nothing(self):
        paths = [f"--search-path={path}" for path in ("res/", ".", "", "re", "../up")]
        resolutions = [f"--resolution={name}" for name in ("hd", "ui/hd", "", "d", "ui")]
        summary = self.summary(["res/ui/hd/a", "re.txt"], *paths, *resolutions)
        self.assertWarnings(
            summary, "path 're'", "path '../up'", "resolution 'd'", "resolution 'ui'"
        )

    def test_globs_that_match_nothing(self):
        files = ["a.ogg", "a.psd", "a.pvr", "raw/b.wav"]
        matching = ["--exclude=*.psd", "--exclude=a.ps?", "--exclude=raw/", "--store=*.pvr"]
        matching += ["--loose=*.ogg", "--store=a.*", "--exclude=.DS_Store", "--preset=cocos2d-x"]
        self.assertWarnings(self.summary(files, *matching))
        idle = ["--exclude=*.PSD", "--exclude=a.ogg/", "--store=*.ktx", "--loose=*.wav"]
        self.assertWarnings(
            self.summary([], *matching, *idle),
            "--exclude '*.PSD' matches nothing: game has no such path",
            "--exclude 'a.ogg/'",
            "--store '*.ktx'",
            "--loose '*.wav'",
        )

    def test_an_alias_to_nothing(self):
        self.write("names.plist", alias_plist({"good": "a", "bad": "b", "chain": "good"}))
        summary = self.summary(["res/a"], "--aliases", "names.plist", "--search-path", "res")
        self.assertWarnings(summary, "alias 'bad'", "alias 'chain'")

    def test_an_empty_source(self):
        self.assertWarnings(self.summary([]), "no files")
        self.larder("verify", "game.lpak")

    def test_a_loose_file_that_the_game_would_not_find(self):
        self.assertWarnings(self.summary([nfd("é.ogg")], "--loose", "*.ogg"), "NFC")
        self.assertWarnings(self.summary([], "--loose", "*.ogg", "--loose-to", "out"))
        self.assertEqual(list(self.read_tree("out")), ["é.ogg"])

    @posix_only
    def test_paths_that_differ_only_in_case(self):
        warnings = self.summary(["UI/a", "ui/a", "x/A", "x/a", "É", "é"])["warnings"]
        pairs = sorted(warning.split(" differ only in case")[0] for warning in warnings)
        self.assertEqual(pairs, ["'UI' and 'ui'", "'x/A' and 'x/a'", "'É' and 'é'"])

    @posix_only
    def test_a_dangling_link_and_a_pipe(self):
        self.tree("game", ["a"])
        os.symlink("gone", self.dir / "game/link")
        os.mkfifo(self.dir / "game/pipe")
        self.assertWarnings(self.summary([]), "game/link: left out", "game/pipe: left out")
        self.assertWarnings(self.summary([], "--exclude", "link", "--exclude", "pipe"))

    def test_keys_inside_the_source_stay_out_of_the_pack(self):
        self.tree("game", ["a"])
        self.larder("keygen", "-o", "game/k")
        summary = self.summary([], "--sign", "game/k.secret", "--key", "game/k.key")
        self.assertWarnings(summary, "game/k.key: left out", "game/k.secret: left out")
        result = self.larder("ls", "game.lpak", "--trust", "game/k.public", "--key", "game/k.key")
        self.assertEqual(result.lines, ["a", "k.public"])

    def test_strict_makes_a_warning_exit_1(self):
        words = ["pack", self.tree("game", ["a"]), "-o", "game.lpak", "--search-path", "res"]
        self.assertIn("larder: warning: the search path 'res'", self.larder(*words).err)
        self.larder(*words, "--strict", status=1)


if __name__ == "__main__":
    main()
