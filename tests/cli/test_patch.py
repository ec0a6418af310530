"""larder diff and larder patch."""

import os
import unicodedata

from harness import CliTest, alias_plist, main, noise, prose

MIB = 2**20


class PatchTest(CliTest):
    def patch(self, old, new, *options):
        """Packs two trees as old.lpak and new.lpak, and gives the size of update.lpak."""
        self.pack(old, *options, name="old")
        self.pack(new, *options, name="new")
        return self.make_patch()

    def make_patch(self, *options):
        self.larder("patch", "old.lpak", "new.lpak", "-o", "update.lpak", *options)
        return len(self.read("update.lpak"))

    def patched(self, command, *words, base="old.lpak", **options):
        cache = {"XDG_CACHE_HOME": str(self.dir / "cache")}
        return self.larder(command, base, *words, "--mount", "update.lpak", env=cache, **options)


class Diff(PatchTest):
    def setUp(self):
        super().setUp()
        self.write("old.plist", alias_plist({"gone": "a", "kept": "a", "turned": "a"}))
        self.write("new.plist", alias_plist({"fresh": "b", "kept": "a", "turned": "b"}))
        old = {"same": "1", "edit": "22", "drop": "333", "from": "4444", "song": "55555"}
        new = {"same": "1", "edit": "twenty", "add": "7777777", "to/it": "4444", "song": "55555"}
        self.pack(old, "--aliases", "old.plist", name="old")
        rules = ["--aliases", "new.plist", "--search-path", "to", "--ignore-case"]
        self.pack(new, *rules, "--loose", "song", name="new")

    def test_text(self):
        self.assertEqual(
            self.larder("diff", "old.lpak", "new.lpak").lines,
            [
                "added    add  (7 bytes)",
                "removed  drop  (3 bytes)",
                "changed  edit  (2 bytes -> 6 bytes)",
                "changed  song  (5 bytes -> 5 bytes, now loose)",
                "moved    from -> to/it  (4 bytes)",
                "alias    fresh  (none -> b)",
                "alias    gone  (a -> none)",
                "alias    turned  (a -> b)",
                'rule     search_paths  ([""] -> ["to", ""])',
                "rule     ignore_case  (false -> true)",
                "1 file added, 2 files changed, 1 file removed, 1 file moved, aliases changed, "
                "rules changed",
            ],
        )

    def test_json(self):
        result = self.larder("diff", "old.lpak", "new.lpak", "--json").json
        self.assertNotEqual(result.pop("old_id"), result.pop("new_id"))
        self.assertEqual(
            result,
            {
                "added": [{"path": "add", "size": 7, "storage": "packed"}],
                "changed": [
                    {"path": "edit", "size": 6, "old_size": 2, "storage": "packed"},
                    {"path": "song", "size": 5, "old_size": 5, "storage": "loose"},
                ],
                "removed": [{"path": "drop", "size": 3, "storage": "packed"}],
                "moved": [{"path": "to/it", "old_path": "from", "size": 4, "storage": "packed"}],
                "aliases": [
                    {"name": "fresh", "old": None, "new": "b"},
                    {"name": "gone", "old": "a", "new": None},
                    {"name": "turned", "old": "a", "new": "b"},
                ],
                "rules": {
                    "search_paths": {"old": [""], "new": ["to", ""]},
                    "resolutions": None,
                    "ignore_case": {"old": False, "new": True},
                },
            },
        )

    def test_the_level_is_no_difference(self):
        self.larder("pack", "old", "-o", "again.lpak", "--aliases", "old.plist", "--level", 9)
        self.assertEqual(self.larder("diff", "old.lpak", "again.lpak").lines, ["no differences"])

    def test_each_removed_file_moves_once_and_empty_ones_never(self):
        self.pack({"a": "x", "nil": ""}, name="one")
        self.pack({"b": "x", "c": "x", "void": ""}, name="two")
        result = self.larder("diff", "one.lpak", "two.lpak", "--json").json
        paths = {kind: [file["path"] for file in result[kind]] for kind in ("moved", "added")}
        self.assertEqual(paths, {"moved": ["b"], "added": ["c", "void"]})


class Sizes(PatchTest):
    def test_one_small_change_in_a_large_game(self):
        game = {f"units/{n % 40}/unit-{n}.cfg": f"unit {n}" for n in range(2000)}
        change = noise(1000)
        size = self.patch(game, {**game, "units/7/unit-7.cfg": change})
        self.assertLessEqual(size, len(change) + 4096)
        self.assertEqual(self.patched("cat", "units/7/unit-7.cfg").data, change)

    def test_a_moved_or_copied_file_costs_no_content(self):
        movie = noise(4 * MIB)
        for options in ([], ["--store", "*.mp4"]):
            size = self.patch({"a.mp4": movie}, {"films/b.mp4": movie, "c.mp4": movie}, *options)
            self.assertLess(size, 2048)
            self.assertEqual(self.patched("cat", "films/b.mp4").data, movie)
            self.patched("cat", "a.mp4", status=1)

    def test_an_insertion_costs_the_blocks_around_it(self):
        data = noise(8 * MIB)
        for place in (0, 3_000_001, 8 * MIB):
            with self.subTest(place):
                edited = data[:place] + b"0123456789" + data[place:]
                self.assertLessEqual(self.patch({"big": data}, {"big": edited}), len(data) // 20)
                self.assertEqual(self.patched("cat", "big").data, edited)

    def test_equal_new_files_are_carried_once(self):
        data = noise(100_000)
        self.assertLess(self.patch({"a": "a"}, {"b": data, "c": data}), len(data) + 4096)
        self.assertEqual(self.patched("cat", "c").data, data)

    def test_a_file_kept_raw_is_carried_whole_and_aligned(self):
        data = prose(MIB)
        edited = data + b"more"
        self.patch({"font.ttf": data}, {"a": "odd", "font.ttf": edited}, "--store", "*.ttf")
        self.assertEqual(self.read("update.lpak").index(edited) % 16, 0)
        self.assertEqual(self.patched("cat", "font.ttf").data, edited)

    def test_a_file_newly_kept_raw_is_carried(self):
        data = prose(10_000)
        self.pack({"font.ttf": data}, name="old")
        self.pack({"font.ttf": data}, "--store", "*.ttf", name="new")
        self.make_patch()
        self.assertIn(data, self.read("update.lpak"))
        self.assertEqual(self.patched("cat", "font.ttf").data, data)


class Fit(PatchTest):
    def test_a_changed_map_finds_the_tileset_of_the_base(self):
        old = {"res/maps/1.tmx": "old map", "res/maps/hd/tiles.png": "tiles"}
        rules = ["--search-path", "res", "--resolution", "hd"]
        self.patch(old, {**old, "res/maps/1.tmx": "new map"}, *rules)
        self.assertEqual(self.patched("cat", "maps/1.tmx").out, "new map")
        self.assertEqual(self.patched("cat", "res/maps/tiles.png").out, "tiles")

    def test_a_base_repacked_at_another_level(self):
        book = prose(2 * MIB)
        edited = book[:MIB] + b"insertion" + book[MIB:]
        self.patch({"book": book, "a": prose(999)}, {"book": edited, "b": prose(999)})
        for options in (["--level", 9], ["--store", "*"]):
            self.larder("pack", "old", "-o", "other.lpak", *options)
            self.assertNotEqual(self.read("other.lpak"), self.read("old.lpak"))
            self.assertEqual(self.patched("cat", "book", base="other.lpak").data, edited)
            self.assertEqual(self.patched("cat", "b", base="other.lpak").data, prose(999))

    def test_a_new_name_is_found_in_both_unicode_forms(self):
        self.patch(["a"], ["a", "café/thé.txt"])
        name = unicodedata.normalize("NFD", "café/thé.txt")
        self.assertEqual(self.patched("resolve", "-", stdin=name).lines, ["café/thé.txt"])

    def test_a_newer_patch_replaces_an_older_one(self):
        self.patch({"a": "1", "b": "1"}, {"a": "2", "b": "2", "c": "2"})
        self.larder("patch", "old.lpak", self.pack({"a": "3", "b": "1"}), "-o", "later.lpak")
        both = ["--mount", "update.lpak", "--mount", "later.lpak"]
        self.assertEqual(self.larder("ls", "old.lpak", *both).lines, ["a", "b"])
        self.assertEqual([self.larder("cat", "old.lpak", n, *both).out for n in "ab"], ["3", "1"])

    def test_an_independent_pack_is_a_layer_beside_a_patched_one(self):
        self.patch({"a": "1", "b": "1"}, {"a": "2", "b": "2"})
        dlc = ["--mount", self.pack({"b": "dlc", "c": "dlc"}, name="dlc")]
        texts = [self.patched("cat", name, *dlc).out for name in "abc"]
        self.assertEqual(texts, ["2", "dlc", "dlc"])

    def test_a_patch_between_equal_packs_changes_nothing(self):
        self.patch(["a"], ["a"])
        self.assertEqual(self.patched("cat", "a").out, "a")

    def test_the_same_packs_give_the_same_patch(self):
        self.patch({"a": prose(MIB)}, {"a": prose(MIB) + b"!", "b": "b"})
        first = self.read("update.lpak")
        self.larder("pack", "old", "-o", "old.lpak", "--level", 7)
        self.make_patch()
        self.assertEqual(self.read("update.lpak"), first)
        self.larder("verify", "update.lpak")

    def test_json(self):
        self.patch(["a", "b"], {"a": "new", "c": "b"})
        result = self.larder("patch", "old.lpak", "new.lpak", "-o", "update.lpak", "--json").json
        ids = self.larder("diff", "old.lpak", "new.lpak", "--json").json
        self.assertEqual((result["base_id"], result["id"]), (ids["old_id"], ids["new_id"]))
        self.assertEqual(result["bytes"], len(self.read(result["output"])))
        counts = [result[kind] for kind in ("added", "changed", "removed", "moved")]
        self.assertEqual(counts, [0, 1, 0, 1])


class LooseFiles(PatchTest):
    SONG = prose(600_000, seed=1) + noise(200_000)

    def setUp(self):
        super().setUp()
        self.pack({"song.ogg": "old song", "same.ogg": "same"}, "--loose", "*.ogg", name="old")
        self.pack({"song.ogg": self.SONG, "same.ogg": "same"}, "--loose", "*.ogg", name="new")

    def test_a_changed_one_is_carried(self):
        self.assertLess(self.make_patch("--root", "new"), len(self.SONG) // 2)
        self.assertEqual(self.patched("cat", "song.ogg", "--root", "old").data, self.SONG)
        self.assertEqual(self.patched("cat", "same.ogg", "--root", "old").out, "same")
        self.assertEqual(self.read("old/song.ogg"), b"old song")

    def test_they_are_sought_beside_the_new_pack(self):
        self.write("song.ogg", self.SONG)
        self.make_patch()
        os.remove(self.dir / "song.ogg")
        self.assertEqual(self.patched("cat", "song.ogg").data, self.SONG)

    def test_one_that_is_missing_or_different_is_refused(self):
        command = ["patch", "old.lpak", "new.lpak", "-o", "update.lpak"]
        self.assertMentions(self.larder(*command, status=2).err, "song.ogg", "--root")
        result = self.larder(*command, "--root", "old", status=2)
        self.assertMentions(result.err, "old/song.ogg", "not the loose file")
        self.assertEqual(sorted(os.listdir(self.dir)), ["new", "new.lpak", "old", "old.lpak"])


class Refusals(PatchTest):
    def setUp(self):
        super().setUp()
        self.patch({"a": "old"}, {"a": noise(500)})

    def test_another_base(self):
        result = self.patched("cat", "a", base=self.pack({"a": "other"}), status=1)
        self.assertMentions(result.err, "update.lpak", "patch")
        self.assertEqual(result.out, "")

    def test_a_patch_as_the_input_points_to_mount(self):
        for command, *words in (["ls"], ["cat", "a"], ["check"]):
            result = self.larder(command, "update.lpak", *words, status=1)
            self.assertMentions(result.err, "update.lpak: is a patch", "--mount update.lpak")

    def test_a_patch_cut_short(self):
        whole = self.read("update.lpak")
        for size in [*range(1, len(whole), 97), len(whole) - 1]:
            self.write("update.lpak", whole[:size])
            self.assertMentions(self.patched("cat", "a", status=1).err, "update.lpak", "cut short")

    def test_patches_do_not_stack(self):
        for operands in (["update.lpak", "new.lpak"], ["old.lpak", "update.lpak"]):
            self.assertIn("is a patch", self.larder("patch", *operands, "-o", "x", status=2).err)
            self.assertIn("is a patch", self.larder("diff", *operands, status=2).err)

    def test_unpacking_a_patch_is_wrong_usage(self):
        self.assertIn("is a patch", self.larder("unpack", "update.lpak", "-o", "x", status=2).err)

    def test_an_input_is_never_overwritten(self):
        old = self.read("old.lpak")
        self.larder("patch", "old.lpak", "new.lpak", "-o", "./old.lpak", status=2)
        self.assertEqual(self.read("old.lpak"), old)

    def test_damage_is_not_copied_into_a_patch(self):
        earlier = self.read("update.lpak")
        self.write("new.lpak", self.read("new.lpak").replace(noise(500), noise(500, seed=1)))
        result = self.larder("patch", "old.lpak", "new.lpak", "-o", "update.lpak", status=1)
        self.assertMentions(result.err, "new.lpak", "damaged")
        self.assertEqual(self.read("update.lpak"), earlier)

    def test_what_is_no_pack(self):
        self.larder("diff", "old.lpak", self.write("notes.txt", "some text " * 50), status=1)
        self.assertIn("absent.lpak", self.larder("diff", "absent.lpak", "new.lpak", status=2).err)


if __name__ == "__main__":
    main()
