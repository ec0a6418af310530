"""The command's frame: help, the man page, options, and files of options."""

import os
import re
import subprocess
from pathlib import Path

from harness import COMMAND, CliTest, alias_plist, main, posix_only

DOCS = Path(__file__).resolve().parents[2] / "docs/reference/command-line.md"


class Help(CliTest):
    def commands(self):
        return re.findall(r"^  ([a-z]+) ", self.larder("--help").out, re.M)

    def options(self):
        helps = "".join(self.larder(command, "--help").out for command in self.commands())
        return set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", helps, re.M))

    def test_the_overview_lists_the_commands(self):
        wanted = {"pack", "resolve", "cat", "explain", "ls", "verify", "unpack"}
        self.assertLessEqual(wanted, set(self.commands()))

    def test_a_command_lists_only_its_own_options(self):
        self.assertIn("--level N", self.larder("help", "pack").out)
        self.assertNotIn("--level", self.larder("cat", "-h").out)

    def test_the_version(self):
        self.assertRegex(self.larder("--version").out, r"^larder \d+\.\d+\.\d+\n$")

    def test_the_man_page_has_every_command_and_option(self):
        page = self.larder("--man").out
        self.assertTrue(page.startswith(".TH LARDER 1"))
        options = self.options()
        self.assertIn("--search-path", options)
        for word in [*self.commands(), *options]:
            self.assertIn(word.replace("-", "\\-"), page)

    def test_the_docs_have_every_command_and_only_real_options(self):
        text = DOCS.read_text(encoding="utf-8")
        for command in self.commands():
            self.assertIn(f"`{command}`", text)
        named = set(re.findall(r"--[a-z][a-z-]+", text)) - {"--man"}
        self.assertLessEqual(named, set(self.options()))


class Options(CliTest):
    def test_wrong_usage_says_what_is_wrong(self):
        self.tree("game", ["a"])
        pack = ["pack", "game", "-o", "x.lpak"]
        for words, phrase in [
            (["bake"], "unknown command 'bake'"),
            (["pack", "game"], "pack needs SOURCE... -o PACK"),
            (["pack", "", "-o", "x.lpak"], "empty path"),
            (["pack", "game", "-o"], "-o needs a value"),
            (["pack", "game", "-o", ""], "-o needs a value"),
            (["resolve", "game"], "resolve needs INPUT NAME..."),
            (["cat", "game", "a", "b"], "unexpected 'b'"),
            (["cat", "game", "a", "--level", "3"], "cat does not take --level"),
            ([*pack, "--exclude", "a.psd", "b.psd"], "put it in quotes"),
            ([*pack, "--search", "res"], "unknown option '--search'"),
            ([*pack, "-xyz"], "unknown option '-xyz'"),
            ([*pack, "--level", "23"], "from 1 to 22, not '23'"),
            ([*pack, "--level", "3x"], "from 1 to 22, not '3x'"),
            ([*pack, "--jobs", "0"], "--jobs takes a number"),
            ([*pack, "--ignore-case=no"], "takes no value"),
            ([*pack, "--preset", "unity"], "unknown preset 'unity'"),
            ([*pack, "@absent"], "absent"),
        ]:
            with self.subTest(words=words):
                result = self.larder(*words, status=2)
                self.assertIn(phrase, result.err)
                self.assertEqual(result.out, "")
        self.assertFalse((self.dir / "x.lpak").exists())
        self.assertIn("usage:", self.larder(status=2).out)

    def test_values_may_be_joined_and_options_may_come_first(self):
        self.tree("game", ["res/a"])
        self.larder("pack", "-j1", "--search-path=res", "-ox.lpak", "game")
        self.assertEqual(self.larder("resolve", "x.lpak", "a").lines, ["res/a"])

    def test_two_dashes_end_the_options(self):
        pack = self.pack(["-a", "@2x.png"])
        self.assertEqual(
            self.larder("resolve", pack, "--", "-a", "@2x.png").lines, ["-a", "@2x.png"]
        )

    @posix_only
    def test_output_that_cannot_be_written_is_a_failure(self):
        if not os.path.exists("/dev/full"):
            self.skipTest("needs /dev/full")
        pack = self.pack(["a"])
        with open("/dev/full", "wb") as full:
            process = subprocess.run(
                [*COMMAND, "cat", pack, "a"], cwd=self.dir, stdout=full, stderr=subprocess.PIPE
            )
        self.assertEqual(process.returncode, 2)
        self.assertIn(b"standard output", process.stderr)


class OptionFiles(CliTest):
    def setUp(self):
        super().setUp()
        self.tree("game", ["my res/hd/a", "my res/a", "#1/b"])

    def resolve(self, text, *names, status=0):
        self.write("conf/game.options", text)
        return self.larder("resolve", "game", "@conf/game.options", *names, status=status)

    def test_every_way_of_writing_it_means_the_same(self):
        for text in [
            "--search-path my res\n--resolution hd\n",
            "\ufeff--search-path my res\r\n--resolution hd",
            "--search-path my res\r--resolution hd\r",
            "# rules\n\n  --search-path\tmy res  \n--resolution   hd # large screens\n",
            "--search-path=my res\n--resolution = hd\n",
            "--search-path \"my res\" # quoted\n--resolution 'hd'\n",
            "--search-path my res/\n--resolution .\\hd\n",
        ]:
            with self.subTest(text=text):
                self.assertEqual(self.resolve(text, "a").lines, ["my res/hd/a"])

    def test_quotes_keep_a_hash(self):
        self.assertEqual(self.resolve('--search-path "#1"', "b").lines, ["#1/b"])

    def test_paths_start_at_the_file(self):
        self.write("conf/more/names.plist", alias_plist({"b": "my res/a"}))
        self.write("conf/more/inner.options", "--aliases names.plist")
        self.assertEqual(self.resolve("@more/inner.options", "b").lines, ["my res/a"])

    def test_a_command_passes_over_the_options_of_others(self):
        result = self.resolve("--level 19\n--store *.png\n--search-path my res", "a")
        self.assertEqual(result.lines, ["my res/a"])

    def test_a_command_lists_its_inputs(self):
        self.write("conf/game.options", "@more/é.options\n--loose-to out\n--trace run.trace")
        self.write("conf/more/é.options", "--aliases '../my names.plist'\n--search-path res")
        shared = ["game", "conf/game.options", "conf/more/é.options", "conf/my names.plist"]
        for words, own in [
            (["pack", "game", "-o", "x.lpak", "--sign", "a.secret"], ["a.secret"]),
            (["pack", "game"], []),
            (["check", "game"], ["conf/run.trace"]),
            (["resolve", "game", "a.png"], []),
        ]:
            with self.subTest(words=words):
                lines = self.larder(*words, "@conf/game.options", "--list-inputs").lines
                found = [line.partition(f"/{self.dir.name}/")[2] for line in lines]
                self.assertCountEqual(found, shared + own)
        self.assertEqual(sorted(os.listdir(self.dir)), ["conf", "game"])

    def test_a_fault_is_named_with_its_line(self):
        for text, phrase in [
            ("\n--serch-path res", "game.options:2: unknown option '--serch-path'"),
            ("res", "game.options:1: unknown option 'res'"),
            ("--search-path\nres", "game.options:1: --search-path needs a value"),
            ("--search-path a --resolution b", ":1: '--resolution b' needs a line of its own"),
            ("--search-path res \\\n--resolution hd", ":1: remove the '\\' at the end"),
            ("--ignore-case \\ ", ":1: remove the '\\' at the end"),
            ('--search-path "a', ":1: a quote is not closed"),
            ('--search-path "a" "b"', "one option a line"),
            ("--ignore-case false", "takes no value"),
            ("@game.options", "include each other"),
            ("--search-path é".encode("latin-1"), "line 1 is not UTF-8"),
            ("--search-path res".encode("utf-16-le"), "UTF-16"),
        ]:
            with self.subTest(text=text):
                self.assertIn(phrase, self.resolve(text, "a", status=2).err)


if __name__ == "__main__":
    main()
