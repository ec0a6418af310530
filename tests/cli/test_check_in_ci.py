"""larder check on a build server: --deny, and the formats that such servers read."""

import re
from urllib.parse import unquote

from check_harness import CheckTest, tile_map
from harness import WINDOWS, main, posix_only


class Deny(CheckTest):
    def setUp(self):
        super().setUp()
        self.game({"ui/a": "same", "ui/b": "same", "old/a": "other", "old/b": "other"})

    def levels(self, *options):
        return {f["paths"][0]: f["level"] for f in self.check(*options)}

    def test_a_code_or_only_its_matching_findings(self):
        self.assertEqual(self.levels(), {"old/a": "warning", "ui/a": "warning"})
        self.assertEqual(set(self.levels("--deny=duplicate-content").values()), {"error"})
        levels = self.levels("--deny=duplicate-content:ui/")
        self.assertEqual(list(levels.items()), [("ui/a", "error"), ("old/a", "warning")])

    def test_allow_and_the_baseline_win(self):
        deny = "--deny=duplicate-content"
        self.assertEqual(self.levels(deny, "--allow=duplicate-content:old/"), {"ui/a": "error"})
        self.write("base.json", self.larder("check", "Resources", "--json").data)
        self.assertEqual(self.levels(deny, "--baseline=base.json"), {})

    def test_denying_unused_files_looks_for_them(self):
        self.loads("ui/a", "ui/b")
        self.one("unused", "--deny=unused", level="error", paths=["old/a", "old/b"])

    def test_a_finding_among_dead_files_is_listed_once_it_fails_the_check(self):
        self.loads("ui/a")
        for form in ("--format=text", "--format=github"):
            words = ("check", "Resources", "--code=Classes", form)
            self.assertNotIn("old/a", self.larder(*words).out)
            for gate in ("--strict", "--deny=duplicate-content:old/"):
                self.assertIn("old/a", self.larder(*words, gate, status=1).out)

    def test_the_report_obeys_it_too(self):
        self.larder("report", "Resources", "-o", "r.html", "--deny=duplicate-content", status=1)

    def test_wrong_usage(self):
        for options, phrases in [
            (["--deny=duplicate"], ["--deny", '"duplicate"', "duplicate-key"]),
            (["--deny=unused:"], ["--deny", "a glob must follow"]),
            (["--format=xml"], ['"xml"', "sarif"]),
            (["--format=sarif", "--json"], ["give one"]),
        ]:
            self.assertMentions(self.larder("check", "Resources", *options, status=2).err, *phrases)


class Formats(CheckTest):
    ODD = "a,b%0A{0} [x](y) ##[error]#\u56fe.tmx"

    def setUp(self):
        super().setUp()
        self.game({"m.tmx": tile_map("gone.png")})
        self.loads("m.tmx")

    def run_check(self, form, *words, **options):
        words = words or ("Resources", "--code=Classes")
        return self.larder("check", *words, f"--format={form}", status=None, **options)

    def results(self, *words, **options):
        return self.run_check("sarif", *words, **options).json["runs"][0]["results"]

    def commands(self, *words, **options):
        """Each as the runner reads it: its name, its properties and its message."""
        *lines, totals = self.run_check("github", *words, **options).lines
        self.assertRegex(totals, r"^\d+ errors?, ")
        found = [re.fullmatch("::([a-z]+) (.*?)::(.*)", line).groups() for line in lines]
        return [
            (name, dict(map(unquote, it.split("=", 1)) for it in pairs.split(",")), unquote(text))
            for name, pairs, text in found
        ]

    @staticmethod
    def place(location):
        physical = location["physicalLocation"]
        return physical["artifactLocation"]["uri"], physical["region"]["startLine"]

    def test_text_and_json_by_name(self):
        for form, flags in [("text", []), ("json", ["--json"])]:
            usual = self.larder("check", "Resources", *flags).data
            self.assertEqual(self.run_check(form, "Resources").data, usual)

    def test_sarif(self):
        ran = self.run_check("sarif")
        self.assertEqual((ran.status, ran.json["version"]), (1, "2.1.0"))
        [run] = ran.json["runs"]
        [result] = run["results"]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual([result["ruleId"], rule["id"]], ["missing-reference"] * 2)
        self.assertEqual(result["level"], "error")
        self.assertMentions(result["message"]["text"], "gone.png is missing", "Add the file")
        places = map(self.place, result["locations"] + result["relatedLocations"])
        self.assertEqual(list(places), [("Resources/m.tmx", 2), ("Classes/game.cpp", 1)])

    def test_github(self):
        (name, properties, text), unchecked = self.commands()
        place = {"file": "Resources/m.tmx", "line": "2", "title": "missing-reference"}
        self.assertEqual((name, properties, unchecked[0]), ("error", place, "notice"))
        self.assertMentions(text, "gone.png is missing", "\n    Classes/game.cpp:1: loads")

    def test_paths_start_at_the_working_directory(self):
        self.larder("pack", "Resources", "-o", "out/game.lpak")
        self.tree("base", ["b"])
        full_path = f"{'Z:' if WINDOWS else ''}{self.dir}/Resources"
        for words, directory, wanted in [
            ([full_path], "", ("Resources/m.tmx", 2)),
            (["./Classes/../Resources/"], "", ("Resources/m.tmx", 2)),
            (["."], "Resources", ("m.tmx", 2)),
            ([full_path], "Classes", ("../Resources/m.tmx", 2)),
            (["base", "--mount=Resources"], "", ("Resources/m.tmx", 2)),
            (["out/game.lpak"], "", ("out/game.lpak", 1)),
        ]:
            with self.subTest(words):
                where = {"cwd": self.dir / directory}
                [location] = self.results(*words, **where)[0]["locations"]
                self.assertEqual(self.place(location), wanted)
                properties = self.commands(*words, **where)[0][1]
                self.assertEqual((properties["file"], int(properties["line"])), wanted)

    def test_names_stay_text(self):
        self.tree("odd", {self.ODD: tile_map("gone.png")})
        [result] = self.results("odd")
        uri, _ = self.place(result["locations"][0])
        self.assertRegex(uri, r"^[\w%/.]+$")
        self.assertEqual(unquote(uri), f"odd/{self.ODD}")
        self.assertIn(r"{{0}} \[x\](y)", result["message"]["text"])
        _, properties, text = self.commands("odd")[0]
        self.assertEqual(properties["file"], f"odd/{self.ODD}")
        self.assertIn(self.ODD, text)

    @posix_only
    def test_a_name_cannot_start_a_command(self):
        name = "a\n::error::b\r.tmx"
        self.tree("odd", {name: tile_map("gone.png")})
        commands = self.commands("odd")
        self.assertEqual([command[0] for command in commands], ["warning", "warning", "notice"])
        self.assertEqual(commands[0][1]["file"], f"odd/{name}")
        self.assertNotIn("\n::", commands[0][2])


if __name__ == "__main__":
    main()
