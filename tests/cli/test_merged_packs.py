"""Packing with the dictionary of --merge-copies, after the files have changed."""

import plistlib

from harness import CliTest, alias_plist, main, noise

SOUND = b"RIFF" + noise(300)


class StaleMerges(CliTest):
    def setUp(self):
        super().setUp()
        self.tree("R", {"a.wav": SOUND, "b.wav": SOUND, "x.txt": "x", "y.txt": "y"})
        self.write("own.plist", alias_plist({"x.txt": "y.txt"}))
        self.merge("own.plist", "m.plist")

    def merge(self, own, output):
        self.larder("check", "R", "--aliases", own, "--merge-copies", output, status=None)
        self.assertEqual(plistlib.loads(self.read(output))["filenames"]["b.wav"], "a.wav")

    def packing(self, *options, status=0, aliases="m.plist"):
        words = ["pack", "R", *options, "-o", "g", "--aliases", aliases]
        return self.larder(*words, status=status).err

    def test_it_holds_while_the_bytes_are_the_same(self):
        self.packing("--strict")
        self.tree("R", {"a.wav": "both", "b.wav": "both", "x.txt": "the game's own alias hides it"})
        self.packing("--strict")
        (self.dir / "R/b.wav").unlink()
        self.packing("--strict")

    def test_an_edit_of_either_copy_is_refused(self):
        for path in "R/a.wav", "R/b.wav":
            self.write(path, SOUND[:-1] + b"!")
            self.assertMentions(self.packing(status=2), "m.plist", "R/a.wav", "R/b.wav", "again")
            self.write(path, SOUND)

    def test_so_is_a_new_variant_a_later_source_or_a_lost_target(self):
        self.assertIn("later/b.wav", self.packing(self.tree("later", ["b.wav"]), status=2))
        self.assertIn("which is gone", self.packing("--exclude=a.wav", status=2))
        self.write("R/sd/b.wav", "small")
        self.tree("R", {"hd/b.wav": SOUND})
        self.assertIn("R/sd/b.wav", self.packing("--resolution=hd", "--resolution=sd", status=2))

    def test_a_merge_that_is_fed_back_stays_on_record(self):
        self.merge("m.plist", "second.plist")
        self.write("R/b.wav", "edit")
        self.assertIn("R/b.wav", self.packing(status=2, aliases="second.plist"))

    def test_a_dictionary_of_release_1_1(self):
        metadata = {"version": 1, "generator": "larder check --merge-copies"}
        root = {"metadata": metadata, "filenames": {"b.wav": "a.wav"}}
        self.write("m.plist", plistlib.dumps(root))
        self.packing("--strict")
        self.write("R/b.wav", "edit")
        self.assertIn("R/b.wav", self.packing(status=2))


if __name__ == "__main__":
    main()
