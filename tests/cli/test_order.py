"""pack --order: where each file's data lies, as docs/internals/format.md says to read it."""

from harness import CliTest, alias_plist, main, noise, prose
from test_format import Reader

KEPT_RAW = 3


class Order(CliTest):
    def first_blocks(self, pack):
        """Each stored file's offset and codec."""
        reader = Reader(self.read(pack))
        files = map(reader.file, range(reader.file_count))
        return {
            path.decode(): (blocks[0][0], blocks[0][4] >> 24)
            for path, *_, blocks in files
            if blocks
        }

    def layout(self, files, trace, *options):
        pack = self.pack(files, "--order", self.write("run.trace", trace), "--strict", *options)
        blocks = self.first_blocks(pack)
        return sorted(blocks, key=blocks.get)

    def test_data_follows_first_use_and_the_id_stays(self):
        files = {"a": prose(99), "b": noise(700_000), "c": prose(20_000), "d": b"d", "e": b"e"}
        self.assertEqual(self.layout(files, "e\nb\ngone\nc\ne\n"), ["e", "b", "c", "a", "d"])
        plain = self.larder("pack", "game", "-o", "plain.lpak", "--json").json
        ordered = self.larder("pack", "game", "-o", "x.lpak", "--order=run.trace", "--json").json
        self.assertEqual((ordered["id"], ordered["ordered_files"]), (plain["id"], 3))
        self.larder("unpack", "x.lpak", "-o", "out")
        self.assertEqual(self.read_tree("out"), files)

    def test_a_list_as_editors_save_it(self):
        for text in ["\ufeffc\r\n\r\n# then\r\n  b \r\n", "./c\rb", "c\tc\nb\tb\n"]:
            with self.subTest(text=text):
                self.assertEqual(self.layout(["a", "b", "c"], text), ["c", "b", "a"])

    def test_names_go_through_the_rules(self):
        self.write("names.plist", alias_plist({"logo": "z.png"}))
        trace = "# root: C:/game/\nlogo\t\nC:/game/res/y.png\tres/y.png\n/saves/a\t/saves/a\n"
        rules = ["--search-path", "res", "--aliases", "names.plist"]
        found = self.layout(["a", "res/y.png", "res/z.png"], trace, *rules)
        self.assertEqual(found, ["res/z.png", "res/y.png", "a"])

    def test_each_device_finds_its_variants_side_by_side(self):
        files = [f"{size}/{name}" for size in ("hd", "md", "sd") for name in "abc"]
        rules = ["--resolution=hd", "--resolution=md", "--resolution=sd"]
        found = self.layout(files, "c\tmd/c\na\tmd/a\n", *rules)
        self.assertEqual(found[:6], ["md/c", "md/a", "hd/c", "hd/a", "sd/c", "sd/a"])

    def test_traces_follow_each_other(self):
        self.write("level.trace", "b\nd\n")
        self.assertEqual(self.layout(list("abcd"), "d\nc", "--order=level.trace"), list("dcba"))

    def test_a_stored_file_stays_raw_behind_a_compressed_copy(self):
        for size in (5000, 600_000):
            files = {"copy": prose(size), "kept": prose(size), "odd": b"odd"}
            found = self.layout(files, "copy\nodd\nkept", "--store", "kept")
            self.assertEqual(found, ["copy", "odd", "kept"])
            offset, codec = self.first_blocks("game.lpak")["kept"]
            self.assertEqual((offset % 16, codec), (0, KEPT_RAW))

    def test_a_repack_in_another_order_is_a_clean_pack(self):
        self.pack({"a": prose(9000), "b": prose(9000, 1)})
        for output in ("game.lpak", "clean.lpak"):
            self.larder("pack", "game", "-o", output, "--order", self.write("run.trace", "b"))
        self.assertEqual(self.read("game.lpak"), self.read("clean.lpak"))

    def test_a_trace_that_is_of_no_use(self):
        pack = ["pack", self.tree("game", ["a"]), "-o", "x.lpak", "--order", "run.trace"]
        self.assertIn("run.trace", self.larder(*pack, status=2).err)
        self.write("run.trace", "a\n".encode("utf-16-le"))
        self.assertIn("UTF-16", self.larder(*pack, status=2).err)
        self.write("run.trace", "gone")
        self.assertIn("run.trace: none of its names finds a file", self.larder(*pack).err)


if __name__ == "__main__":
    main()
