"""`patch --delta` and `apply`."""

import json
import random
import unicodedata

from harness import CliTest, alias_plist, main, noise, prose

OVERHEAD = 1200  # of the smallest delta, rounded up


def texts(count, directory="data"):
    return {f"{directory}/unit{n}/stats{n}.cfg": prose(3000 + n, seed=n) for n in range(count)}


class DeltaTest(CliTest):
    def release(self, name, files, *options):
        """Packs NAME/game.lpak, with its loose files beside it."""
        source = self.tree(f"{name}.source", files)
        self.larder("pack", source, "-o", f"{name}/game.lpak", "--loose-to", name, *options)
        return f"{name}/game.lpak"

    def delta(self, old, new, *options):
        """Gives the size of the delta between two trees, once it is known to yield the new one."""
        packs = [self.release("v1", old, *options), self.release("v2", new, *options)]
        made = self.larder("patch", *packs, "-o", "delta", "--delta", "--json", "--strict").json
        self.larder("apply", packs[0], "delta", "-o", "out/game.lpak", "--loose-to", "out")
        self.assertTrue(self.read_tree("out") == self.read_tree("v2"))
        return made["bytes"]


class Sizes(DeltaTest):
    def test_a_line_added_to_every_file(self):
        old = texts(300)
        new = {path: text + b"# one more line\n" for path, text in old.items()}
        self.assertLess(self.delta(old, new), OVERHEAD + 100)

    def test_every_file_moved(self):
        self.assertLess(self.delta(texts(300), texts(300, "assets/core")), OVERHEAD + 100)

    def test_every_loose_file_moved(self):
        size = self.delta(texts(300), texts(300, "assets/core"), "--loose", "*.cfg")
        self.assertLess(size, OVERHEAD + 300 * 8)

    def test_a_tag_on_loose_sounds(self):
        tag = noise(128, seed=9)
        old = {"a.mp3": noise(900_000, seed=1), "b.mp3": noise(700_000, seed=2)}
        new = {"a.mp3": tag + old["a.mp3"], "b.mp3": old["b.mp3"] + tag}
        self.assertLess(self.delta(old, new, "--loose", "*.mp3"), OVERHEAD + 300)

    def test_a_file_both_renamed_and_edited(self):
        old = {f"old{n}.bin": noise(100_000, seed=n) for n in range(5)}
        new = {f"x/{9 - n}.dat": b"header" + old[f"old{n}.bin"][40:] for n in range(5)}
        self.assertLess(self.delta(old, new), OVERHEAD + 200)

    def test_edits_all_over_a_large_file(self):
        rng = random.Random(1)
        old = noise(2_000_000)
        new = bytearray(old)
        for _ in range(200):
            at = rng.randrange(len(new))
            new[at:at + rng.randrange(20)] = rng.randbytes(10)
        self.assertLess(self.delta({"a": old}, {"a": bytes(new)}), OVERHEAD + 200 * 24)

    def test_shuffled_paragraphs(self):
        paragraphs = [prose(2000, seed=n) for n in range(400)]
        old = b"".join(paragraphs)
        random.Random(2).shuffle(paragraphs)
        self.assertLess(self.delta({"a": old}, {"a": b"".join(paragraphs)}), OVERHEAD + 400 * 12)

    def test_a_file_larger_than_the_window(self):
        old = noise(36 << 20)
        new = b"x" * 1000 + old[:20 << 20] + old[(21 << 20):-5000] + b"edit" + old[-5000:]
        self.assertLess(self.delta({"a.ogv": old}, {"a.ogv": new}, "--loose", "*.ogv"), 6000)

    def test_copies_of_a_new_file_are_sent_once(self):
        new = {"keep": "1", **{f"copy{n}": noise(300_000) for n in range(3)}}
        self.assertLess(self.delta({"keep": "1"}, new), OVERHEAD + 300_200)

    def test_a_kept_file_is_sent_as_a_delta_and_stays_kept(self):
        font = noise(600_000)
        size = self.delta({"f.ttf": font}, {"f.ttf": font + b"!"}, "--store", "*.ttf")
        self.assertLess(size, OVERHEAD + 100)

    def test_from_and_to_nothing(self):
        self.delta({"gone": ""}, {"empty": "", "a": "text"})


class Chains(DeltaTest):
    def setUp(self):
        super().setUp()
        self.versions = [{"big": noise(500_000), "n": "1"}]
        self.versions.append({**self.versions[0], "big": noise(500_000, seed=1)})
        self.versions.append({**self.versions[1], "n": noise(4096, seed=2)})

    def make(self, options=(), kinds=(["--delta"], ["--delta"])):
        packs = [self.release(f"v{n + 1}", v, *options) for n, v in enumerate(self.versions)]
        for n, kind in enumerate(kinds):
            self.larder("patch", *packs[n:n + 2], "-o", f"to{n + 2}", *kind, *options)
        return packs

    def test_a_release_costs_only_its_own_change(self):
        v1, _, v3 = self.make()
        self.assertLess(len(self.read("to3")), 4096 + OVERHEAD)
        result = self.larder("apply", v1, "to2", "to3", "-o", "new.lpak", "--json").json
        self.assertEqual(result["id"], self.larder("verify", v3, "--json").json["id"])
        self.assertEqual(result["bytes"], len(self.read(v3)))
        self.assertEqual(self.read("new.lpak"), self.read(v3))

    def test_plain_patches_chain_too(self):
        for kinds in ([[], []], [["--delta"], []], [[], ["--delta"]]):
            v1, _, v3 = self.make(kinds=kinds)
            self.larder("apply", v1, "to2", "to3", "-o", "new.lpak")
            self.assertEqual(self.read("new.lpak"), self.read(v3))

    def test_wrong_operands_leave_the_output_alone(self):
        v1, v2, _ = self.make()
        self.write("new.lpak", self.read(v1))
        for operands, status, words in [
            ([v1, "to3"], 1, ["to3", "another base"]),
            ([v1, "to3", "to2"], 1, ["to3", "another base"]),
            ([v1, "to2", "to2"], 1, ["to2", "another base"]),
            ([v1, v2], 2, [v2, "not a patch"]),
            (["to2", "to3"], 2, ["to2", "is a patch"]),
            ([v1, "absent"], 2, ["absent"]),
            ([v1, self.write("page.html", "<html>")], 1, ["page.html", "not a Larder pack"]),
            ([v1, self.write("cut", self.read("to2")[:9000])], 1, ["cut", "cut short"]),
        ]:
            result = self.larder("apply", *operands, "-o", "new.lpak", status=status)
            self.assertMentions(result.err, *words)
            self.assertEqual(self.read("new.lpak"), self.read(v1))
        self.assertMentions(self.larder("apply", v1, "to2", "-o", v1, status=2).err, "both")

    def test_damage_is_found(self):
        v1, _, _ = self.make()
        self.assertMentions(self.larder("verify", "to2").out, "a delta")
        damaged = bytearray(self.read("to2"))
        damaged[300_000] ^= 1
        self.write("to2", bytes(damaged))
        self.larder("verify", "to2", status=1)
        result = self.larder("apply", v1, "to2", "-o", "new.lpak", status=1)
        self.assertMentions(result.err, "to2", "damaged")

    def test_signatures_are_checked_and_made(self):
        for name in ("ours", "theirs"):
            self.larder("keygen", "-o", name)
        v1, v2, v3 = self.make(["--sign", "ours.secret"])
        trust = ["--trust", "ours.public"]
        self.larder("apply", v1, "to2", "to3", "-o", "new.lpak", *trust, "--sign", "ours.secret")
        self.assertEqual(self.read("new.lpak"), self.read(v3))
        self.larder("patch", v2, v3, "-o", "to3", "--delta", "--sign", "theirs.secret")
        result = self.larder("apply", v1, "to2", "to3", "-o", "x.lpak", *trust, status=1)
        self.assertMentions(result.err, "to3", "trusted key")

    def test_a_patch_crosses_keys(self):
        for name in ("one", "two"):
            self.larder("keygen", "-o", name)
        v1 = self.release("v1", self.versions[1], "--key", "one.key")
        v2 = self.release("v2", self.versions[2], "--key", "two.key")
        both = ["--key", "one.key", "--key", "two.key"]
        for kind in ([], ["--delta"]):
            self.larder("patch", v1, v2, "-o", "patch", *kind, *both)
            self.larder("verify", "patch", "--key", "two.key")
            self.larder("verify", "patch", "--key", "one.key", status=1)
            self.larder("apply", v1, "patch", "-o", "new.lpak", *both)
            self.assertEqual(self.read("new.lpak"), self.read(v2))


class Rules(DeltaTest):
    def test_aliases_rules_and_spellings_follow(self):
        nfd = unicodedata.normalize("NFD", "é")
        one = self.write("one.plist", alias_plist({"gone": "a", "moved": "a", "same": "a"}))
        two = self.write("two.plist", alias_plist({"new": "b", "moved": "b", "same": "a"}))
        v1 = self.release("v1", ["a", f"caf{nfd}"], "--aliases", one)
        v2 = self.release("v2", ["a", "b", f"th{nfd}"], "--aliases", two, "--resolution", "hd")
        for kind in ([], ["--delta"]):
            self.larder("patch", v1, v2, "-o", "patch", *kind)
            self.larder("apply", v1, "patch", "-o", "new.lpak")
            self.assertEqual(self.read("new.lpak"), self.read(v2))


class LooseFiles(DeltaTest):
    def setUp(self):
        super().setUp()
        self.sound = noise(50_000)
        self.v1 = self.release("v1", {"a.ogg": self.sound, "b.ogg": "b"}, "--loose", "*.ogg")
        new = {"a.ogg": self.sound + b"tag", "b.ogg": "b"}
        self.v2 = self.release("v2", new, "--loose", "*.ogg")
        self.patch = ["patch", self.v1, self.v2, "-o", "delta", "--delta", "--json"]

    def test_without_the_old_file_the_new_one_is_carried_whole(self):
        self.write("v1/a.ogg", noise(50_000, seed=1))
        result = self.larder(*self.patch).json
        self.assertGreater(result["bytes"], 50_000)
        self.assertMentions(json.dumps(result["warnings"]), "a.ogg", "--old-root")
        self.larder("apply", self.v1, "delta", "-o", "out/game.lpak", "--loose-to", "out")
        self.assertEqual(self.read_tree("out"), self.read_tree("v2"))
        result = self.larder(*self.patch, "--old-root", "v1.source", "--strict").json
        self.assertLess(result["bytes"], OVERHEAD)

    def test_an_altered_or_missing_old_file_is_named(self):
        self.larder(*self.patch)
        apply = ["apply", self.v1, "delta", "-o", "new.lpak"]
        for contents in (b"short", self.sound[:-1] + b"?"):
            self.write("v1/a.ogg", contents)
            self.assertMentions(self.larder(*apply, status=1).err, "a.ogg", "not the loose file")
        (self.dir / "v1/a.ogg").unlink()
        self.assertMentions(self.larder(*apply, status=2).err, "a.ogg", "not found")
        self.assertMentions(self.larder(*apply, "--root", "v1.source").err, "--loose-to")


if __name__ == "__main__":
    main()
