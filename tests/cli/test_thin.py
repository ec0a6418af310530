"""pack --thin. The runtime judges it: a thinned pack answers as the whole one does."""

import random

from harness import alias_plist, main
from test_bundles import BundleTest, sheet

SIZES = ["--resolution", "2x", "--resolution", "3x"]


class Examples(BundleTest):
    def thin(self, files, *options):
        self.tree("game", files)
        return self.bundle("--thin", "--strict", *options)

    def test_a_name_keeps_the_best_file_that_it_has(self):
        files = ["ui/2x/a", "ui/3x/a", "ui/3x/b", "ui/4x/a", "ui/a", "ui/c"]
        self.assertEqual(self.thin(files, *SIZES), ["ui/2x/a", "ui/3x/b", "ui/4x/a", "ui/c"])
        self.assertRegex(self.result.out, r"dropped +2 files, 11 bytes, by --thin\n")

    def test_a_kept_sheet_keeps_its_own_texture_and_a_dropped_one_does_not(self):
        files = {"3x/s.plist": sheet("s.png"), "3x/t.plist": sheet("t.png")}
        files.update({f"{size}/{name}.png": size for size in ("2x", "3x") for name in "st"})
        files["2x/t.plist"] = sheet("t.png")
        self.assertEqual(self.thin(files, *SIZES), sorted(set(files) - {"3x/t.plist", "3x/t.png"}))

    def test_an_alias_keeps_its_target_and_hides_nothing(self):
        self.write("names.plist", alias_plist({"sharp": "3x/a", "b": "a"}))
        files = ["2x/a", "2x/b", "3x/a", "3x/b"]
        self.assertEqual(self.thin(files, *SIZES, "--aliases=names.plist"), files[:3])

    def test_a_listed_name_keeps_its_file_but_a_traced_path_does_not(self):
        trace = "# root: /app/\n3x/a\t3x/a\na\t3x/a\nb\t3x/b\n/app/3x/b\t3x/b\n"
        files = ["2x/a", "2x/b", "3x/a", "3x/b"]
        found = self.thin(files, *SIZES, "--needed-by", self.write("run.trace", trace))
        self.assertEqual(found, files[:3])

    def test_a_variant_that_is_left_out_hides_nothing(self):
        self.assertEqual(self.thin(["2x/a", "3x/a"], *SIZES, "--include", "3x/"), ["3x/a"])

    def test_nested_search_paths_are_variants_only_if_declared(self):
        files = ["res/a", "res/hd/a", "res/sd/a", "res/sd/b"]
        rules = [f"--search-path={path}" for path in ("res/hd", "res/sd", "res")]
        self.assertEqual(self.thin(files, *rules), files)
        self.assertIn("--variants", self.result.err)
        found = self.thin(files, *rules, "--variants=res/hd,res/sd")
        self.assertEqual((found, self.result.err), (["res/hd/a", "res/sd/b"], ""))

    def test_other_search_paths_are_no_alternatives_but_each_has_its_resolutions(self):
        files = ["levels/2x/bg.png", "levels/3x/bg.png", "ui/2x/bg.png", "ui/3x/bg.png"]
        rules = ["--search-path=ui", "--search-path=levels", *SIZES]
        self.assertEqual(self.thin(files, *rules), [files[0], files[2]])
        self.assertEqual(self.thin(files, *rules, "--variants=ui,levels"), [files[2]])


def join(*parts):
    return "/".join(filter(None, parts))


class Property(BundleTest):
    FOLDERS = ["", "ui", "ui/icons"]
    BASES = ["a.png", "A.png", "b.png", "é.png"]

    def check_world(self, seed):
        chance = random.Random(seed)
        search_paths = chance.sample(["hd", "sd", "res", "res/ui", "dlc/res"], chance.randrange(4))
        resolutions = chance.sample(["1x", "2x", "3x", "tablet/2k"], chance.randrange(4))
        files = [
            join(top, folder, resolution, base)
            for top in [*search_paths, ""]
            for folder in self.FOLDERS
            for resolution in [*resolutions, ""]
            for base in self.BASES
            if chance.random() < 0.4
        ]
        aliases = {name: chance.choice(files) for name in ("logo", "ui/b.png")}
        for rules in (search_paths, resolutions):
            rules.insert(chance.randrange(len(rules) + 1), "")
        options = [f"--search-path={path}" for path in search_paths]
        options += [f"--resolution={resolution}" for resolution in resolutions]
        options += ["--aliases", self.write("names.plist", alias_plist(aliases))]
        options += ["--ignore-case"] * (seed % 2)

        source = self.zip_of({path: path for path in files})  # which holds any case
        self.larder("pack", source, "-o", "whole.lpak", *options)
        kept = self.bundle(*options, "--thin", source=source)
        spellings = [*self.BASES, "B.PNG", "e\u0301.png"]
        folders = [*self.FOLDERS, "icons"]
        names = [join(folder, base) for folder in folders for base in spellings]
        asked = "\n".join([*names, *(f"./{name}" for name in names), *aliases])
        whole, thin = (
            self.larder("resolve", pack, "-", stdin=asked, status=None).lines
            for pack in ("whole.lpak", "part.lpak")
        )
        self.assertEqual(thin, whole)
        found = set(whole)
        for path in search_paths:
            alone = ["resolve", "whole.lpak", "-", f"--search-path={path}"]
            found.update(self.larder(*alone, stdin=asked, status=None).lines)
        self.assertLessEqual(set(kept), found, "it keeps only what a search path gives some name")
        return len(set(files)) - len(kept)

    def test_thinning_changes_no_answer(self):
        dropped = 0
        for seed in range(14):
            with self.subTest(seed=seed):
                dropped += self.check_world(seed)
        self.assertGreater(dropped, 100)


if __name__ == "__main__":
    main()
