"""No command destroys what it did not make, or ships a secret, unless it is told to."""

import shutil

from harness import CliTest, alias_plist, main, noise, posix_only


class GuardTest(CliTest):
    def everything(self):
        return {path: path.is_file() and path.read_bytes() for path in self.dir.rglob("*")}

    def assertRefused(self, words, *phrases, status=2):
        before = self.everything()
        self.assertMentions(self.larder(*words, status=status).err, *phrases)
        self.assertEqual(self.everything(), before)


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


class Output(GuardTest):
    def setUp(self):
        super().setUp()
        self.larder("keygen", "-o", "k")
        self.pack(["a"], name="old")
        self.pack(["a", "b"], name="new")
        self.commands = [["pack", "new"], ["patch", "old.lpak", "new.lpak"], ["report", "new.lpak"]]

    def assertSpared(self, path, *words):
        before = self.read(path)
        result = self.larder(*words, "-o", f"./{path}", "--overwrite", status=2)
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

    def test_other_files_are_replaced_only_when_asked(self):
        self.larder("patch", "old.lpak", "new.lpak", "-o", "patch")
        for words in [*self.commands, ["apply", "old.lpak", "patch"]]:
            for path in ("index.html", "new/inside"):
                command = [*words, "-o", self.write(path, "<!DOCTYPE html>")]
                self.assertRefused(command, path, "--overwrite")
                self.larder(*command, "--overwrite")
                self.assertNotEqual(self.read(path), b"<!DOCTYPE html>")
                self.larder(*command)

    def test_each_replaces_only_its_own_kind(self):
        for made, maker in enumerate(self.commands):
            self.larder(*maker, "-o", f"made{made}")
            for words in self.commands:
                if words != maker:
                    self.assertRefused([*words, "-o", f"made{made}"], "--overwrite")

    def test_an_empty_or_cut_output_is_replaced(self):
        for data in b"", self.read("old.lpak")[:100]:
            self.larder("pack", "new", "-o", self.write("x.lpak", data))


class LooseFiles(GuardTest):
    def command(self, folder, *sources):
        return ["pack", *(sources or ["R"]), "-o", "g.lpak", "--loose=*.ogg", "--loose-to", folder]

    def test_a_folder_of_the_source_loses_nothing(self):
        self.tree("R", ["b.ogg", "audio/b.ogg"])
        self.assertRefused(self.command("R/audio"), "R/audio/b.ogg", "--exclude '/audio/'")
        self.assertRefused([*self.command("R/audio"), "--exclude=audio/"], "--overwrite")
        self.tree("R", ["ui/a.png"])
        self.assertRefused(self.command("R/ui"), "R/ui/a.png")

    def test_an_original_is_not_taken_for_an_earlier_copy(self):
        self.larder(*self.command(self.tree("R", ["m.ogg"])))
        self.tree("later", {"m.ogg": "other"})
        self.assertRefused([*self.command("R", "R", "later"), "--overwrite"], "R/m.ogg: is a file")
        self.tree("R", ["R/m.ogg"])
        self.assertRefused([*self.command("."), "--overwrite"], "R/m.ogg: is a file")

    def test_only_an_untouched_copy_is_replaced(self):
        self.tree("R", ["a.ogg", "b.ogg", "c.ogg"])
        self.larder(*self.command("out"))
        self.tree("R", {"a.ogg": "2", "b.ogg": "2", "new/d.ogg": "2"})
        self.tree("out", {"b.ogg": "edited here", "c.ogg": "and here"})
        self.assertRefused(self.command("out"), "out/b.ogg", "out/c.ogg", "--overwrite")
        self.larder(*self.command("out"), "--overwrite")
        self.assertEqual(self.read_tree("out"), self.read_tree("R"))

    def test_an_encrypted_pack_knows_its_copies(self):
        self.larder("keygen", "-o", "k")
        for text in "1", "2":
            self.tree("R", {"a.ogg": text})
            self.larder(*self.command("out"), "--key", "k.key")
        self.assertEqual(self.read_tree("out"), {"a.ogg": b"2"})


class Apply(GuardTest):
    def release(self, name, files):
        source = self.tree(f"{name}.source", files)
        self.larder("pack", source, "-o", f"{name}/g.lpak", "--loose=*", "--loose-to", name)

    def prepare(self, old, new):
        self.release("v1", old)
        self.release("v2", new)
        self.larder("patch", "v1/g.lpak", "v2/g.lpak", "-o", "delta", "--delta")
        return ["apply", "v1/g.lpak", "delta", "-o", "new/g.lpak", "--loose-to"]

    def test_the_base_stays_whole_or_all_changes_at_once(self):
        one, two = noise(9000, 1), noise(9000, 2)
        words = self.prepare({"a": one, "b": two}, {"a": two, "b": one})
        self.larder("pack", "v1.source", "-o", "new/g.lpak", "--loose=*")
        self.assertRefused([*words, "v1"], "v1/a", "v1/b", "--overwrite")
        self.larder(*words, "v1", "--overwrite")
        wanted = {"a": two, "b": one, "g.lpak": self.read("v1/g.lpak")}
        self.assertEqual(self.read_tree("v1"), wanted)

    def test_files_and_folders_that_trade_places(self):
        words = self.prepare({"a": "1", "m": "", "n/x": ""}, {"a": "2", "m/x": "", "n": ""})
        self.assertRefused([*words, "v1", "--overwrite"], "v1/m: is a file", "v1/n: is a directory")

    def test_a_failure_half_way_takes_all_back(self):
        words = self.prepare({"a": "1", "z": "same"}, {"a": "2", "b/c": "new", "z": "same"})
        self.write("v1/z", "gone")
        self.write("out/a", "mine")
        self.assertRefused([*words, "out", "--overwrite"], "z: the copy in v1/", status=1)


class Unpack(GuardTest):
    def test_what_differs_is_kept_unless_asked(self):
        self.tree("out", {"a": "a", "c": "edit"})
        words = ["unpack", self.pack(["a", "b", "c"]), "-o", "out"]
        self.assertRefused(words, "out/c", "--overwrite")
        self.larder(*words, "--overwrite")
        self.assertEqual(self.read_tree("out"), self.read_tree("game"))
        self.assertEqual(self.larder(*words, "--json").json["files"], 3)

    def test_keys_and_the_pack_itself_are_never_replaced(self):
        self.larder("keygen", "-o", "k")
        words = ["unpack", self.pack(["a", "game.lpak", "k.secret"]), "-o", ".", "--overwrite"]
        self.assertRefused(words, "game.lpak: is both an input", "k.secret: is a key")

    def test_many_refusals_are_counted(self):
        names = [str(number) for number in range(30)]
        folder = self.tree("out", dict.fromkeys(names, "edit"))
        self.assertRefused(["unpack", self.pack(names), "-o", folder], "9 more files in the way")

    @posix_only
    def test_links_are_kept(self):
        words = ["unpack", self.pack(["a", "b", "d/c"]), "-o", self.tree("out", [])]
        (self.dir / "out/b").symlink_to("nowhere")
        (self.dir / "out/d").symlink_to("..")
        errors = self.larder(*words, status=2).err
        self.assertMentions(errors, "out/b: is there already", "out/d: is a link")
        self.assertFalse((self.dir / "out/a").exists())


if __name__ == "__main__":
    main()
