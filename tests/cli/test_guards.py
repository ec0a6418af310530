"""Keys never go into a pack, and -o never replaces an input or a key."""

import shutil

from harness import CliTest, alias_plist, main


class KeysInTheSource(CliTest):
    def setUp(self):
        super().setUp()
        self.larder("keygen", "-o", "game/keys/rel")
        self.secret = self.read("game/keys/rel.secret")

    def packed(self, source="game"):
        """The paths in the pack, and the warnings."""
        result = self.larder("pack", source, "-o", "game.lpak", "--json", "--strict", status=1)
        self.larder("unpack", "game.lpak", "-o", "out")
        return sorted(self.read_tree("out")), result.json["warnings"]

    def test_private_keys_stay_out_though_no_option_names_them(self):
        paths, warnings = self.packed()
        self.assertEqual(paths, ["keys/rel.public"])
        self.assertEqual(len(warnings), 2)
        self.assertMentions(warnings[0], "game/keys/rel.key: left out")
        self.assertMentions(warnings[1], "game/keys/rel.secret: left out")

    def test_in_an_archive(self):
        archive = shutil.make_archive(self.dir / "game", "zip", self.dir / "game")
        self.assertEqual(self.packed(archive)[0], ["keys/rel.public"])

    def test_renamed_or_saved_again(self):
        copies = {
            "backup.txt": self.secret,
            "bare": self.read("game/keys/rel.key").strip(),
            "notepad.txt": b"\xef\xbb\xbf" + self.secret.replace(b"\n", b"\r\n"),
            "wide.SECRET": self.secret.decode().encode("utf-16"),
            "noted.secret": self.secret + b"made for the first release\n" * 40,
        }
        self.tree("game", copies)
        self.assertEqual(self.packed()[0], ["keys/rel.public"])

    def test_a_games_own_files_go_in(self):
        own = {"door.key": "gold" * 500, "e.key": "", "x.secret": "larder-secret-1:" + "0" * 72}
        self.tree("game", own)
        self.assertEqual(self.packed()[0], sorted([*own, "keys/rel.public"]))

    def test_an_excluded_key_needs_no_warning(self):
        self.larder("pack", "game", "-o", "game.lpak", "--strict", "--exclude", "rel.[sk]*")


class Output(CliTest):
    def setUp(self):
        super().setUp()
        self.larder("keygen", "-o", "k")
        self.pack(["a"], name="old")
        self.pack(["a", "b"], name="new")
        self.commands = [["pack", "new"], ["patch", "old.lpak", "new.lpak"], ["report", "new.lpak"]]

    def assertSpared(self, path, *words):
        before = self.read(path)
        result = self.larder(*words, "-o", f"./{path}", status=2)
        self.assertMentions(result.err, path, "give -o another path")
        self.assertEqual(self.read(path), before)

    def test_operands(self):
        self.assertSpared("old.lpak", "report", "old.lpak")
        self.assertSpared("new.lpak", "patch", "old.lpak", "new.lpak")

    def test_files_that_options_name(self):
        self.write("a.plist", alias_plist({"x": "a"}))
        self.write("base.json", self.larder("check", "new", "--json").data)
        self.write("trace", "a\n")
        self.assertSpared("k.secret", "pack", "new", "--sign", "k.secret")
        self.assertSpared("a.plist", "pack", "new", "--aliases", "a.plist")
        self.assertSpared("old.lpak", "report", "new", "--mount", "old.lpak")
        self.assertSpared("base.json", "report", "new", "--baseline", "base.json")
        self.assertSpared("trace", "report", "new", "--trace", "trace")

    def test_files_of_options(self):
        self.write("outer", "@inner\n")
        self.write("inner", "--quiet\n")
        for words in self.commands:
            for path in ("outer", "inner"):
                self.assertSpared(path, *words, "@outer")

    def test_any_key(self):
        for words in self.commands:
            for path in ("k.secret", "k.public", "k.key"):
                self.assertSpared(path, *words)

    def test_a_directory_is_refused_before_it_is_made(self):
        for words in self.commands:
            result = self.larder(*words, "-o", "out/", status=2)
            self.assertIn("out/: names a directory", result.err)
            self.assertFalse((self.dir / "out").exists())

    def test_other_files_are_replaced(self):
        for words in self.commands:
            for path in ("other.key", "new/inside"):
                self.larder(*words, "-o", self.write(path, "x" * 89))
                self.assertNotEqual(self.read(path), b"x" * 89)


if __name__ == "__main__":
    main()
