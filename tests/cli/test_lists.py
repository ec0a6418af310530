"""Lists of names and files of options, as editors save them."""

from harness import CliTest, main

NAMES = ["a.png", "b.png", "menü.png", "Track #1.ogg", "Take # 2.ogg", "C# 4.ogg", "#x.png", "all"]


class Lists(CliTest):
    def needed(self, text):
        self.pack(NAMES, "--strict", "--needed-by", self.write("list", text))
        return self.larder("ls", "game.lpak").lines

    def test_a_comment_is_no_part_of_a_name(self):
        for line in [
            "a.png # the title",
            "a.png #the title",
            "  a.png\t# not b.png",
            "a.png\ta.png  # as traced",
            "a.png #",
            '"a.png" # quoted',
            "#b.png\n\t#b.png\n# b.png\tb.png\na.png",
        ]:
            with self.subTest(line):
                self.assertEqual(self.needed(line), ["a.png"])
        self.assertEqual(self.needed("all # of them"), ["all"])

    def test_a_name_may_hold_the_sign(self):
        for name in "Track #1.ogg", "Take # 2.ogg", "C# 4.ogg":
            for line in name, f"{name} # music", f"{name}\t{name}":
                with self.subTest(line):
                    self.assertEqual(self.needed(line), [name])
        for line in '"#x.png"', "#x.png\t#x.png":
            self.assertEqual(self.needed(line), ["#x.png"])

    def test_every_marked_encoding_and_line_ending(self):
        for encoding in "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be":
            with self.subTest(encoding):
                text = "\ufeffa.png \r\n\r\nmenü.png\rb.png"
                self.assertEqual(self.needed(text.encode(encoding)), NAMES[:3])
                self.write("options", "\ufeff--include menü.png\r\n".encode(encoding))
                self.assertEqual(self.larder("ls", self.pack(NAMES, "@options")).lines, NAMES[2:3])

    def test_what_does_not_decode_is_refused_with_its_line(self):
        for data, cause in [
            ("a.png\r\nmenü.png".encode("latin-1"), "list: line 2 is not UTF-8"),
            ("a.png".encode("utf-16-le"), "UTF-16 with no byte order mark"),
            ("a.png".encode("utf-16")[:-1], "line 1 is not UTF-16"),
        ]:
            words = ["pack", self.tree("game", NAMES), "-o", "x.lpak", "--needed-by", "list"]
            self.write("list", data)
            self.assertIn(cause, self.larder(*words, status=2).err)


if __name__ == "__main__":
    main()
