"""What `larder check --mount` tells a modder."""

import json
import zipfile

from harness import CliTest, main


class CheckingMods(CliTest):
    def zip(self, name, files):
        with zipfile.ZipFile(self.dir / name, "w", zipfile.ZIP_DEFLATED) as mod:
            for path, text in files.items():
                mod.writestr(path, text)

    def effects(self, *words):
        mods = json.loads(self.larder("check", "--json", *words).out)["mods"]
        return [{f["path"]: (f["effect"], f["other"]) for f in mod["files"]} for mod in mods]

    def test_each_file_is_printed_with_its_effect(self):
        pack = self.pack(["ui/logo.png", "ui/menu.png"])
        self.zip("hats.zip", {f"hats-main/ui/{n}.png": n for n in ("logo", "hat", "Menu")})
        shown = (
            "hats.zip, from its folder hats-main/: replaces 1 file and adds 1 file\n"
            "    replaces   ui/logo.png\n"
            "    adds       ui/hat.png\n"
            "    no effect  ui/Menu.png: the game spells it ui/menu.png\n"
        )
        self.assertIn(shown, self.larder("check", pack, "--mount", "hats.zip").out)
        failed = self.larder("check", pack, "--mount", "hats.zip", "--strict", status=1)
        self.assertMentions(failed.err, "hats.zip: 1 file with no effect")

    def test_each_way_to_have_no_effect_is_told(self):
        names = "hidden", "same", "aliased", "target", "twice", "kind", "place"
        files = {f"res/ui/{name}.dat": name for name in names} | {"res/ui/hd/big.dat": "big"}
        for path, text in files.items():
            self.write(f"game/{path}", text)
        self.write("aliases.plist", "<plist><dict><key>metadata</key><dict><key>version</key>"
                   "<integer>1</integer></dict><key>filenames</key><dict><key>ui/aliased.dat</key>"
                   "<string>ui/target.dat</string></dict></dict></plist>")
        mod = ["res/ui/hidden.dat", "res/ui/aliased.dat", "res/ui/twice.dat", "ui/twice.dat",
               "ui/big.dat", "res/ui/kind.bin", "res/iu/place.dat", "res/ui/new.dat"]
        self.zip("a.zip", {f"a/{path}": f"mod {path}" for path in mod}
                 | {"a/res/ui/same.dat": "same", "stray.dat": "", "README.md": "", ".DS_Store": ""})
        self.write("b/res/ui/hidden.dat", "in front")
        rules = "--search-path=res", "--resolution=hd", "--aliases=aliases.plist"
        self.assertEqual(self.effects("game", *rules, "--mount=a.zip", "--mount=b"), [
            {
                "res/ui/hidden.dat": ("none", None),
                "res/ui/same.dat": ("none", "res/ui/same.dat"),
                "res/ui/aliased.dat": ("none", "ui/target.dat"),
                "res/ui/twice.dat": ("replaces", "res/ui/twice.dat"),
                "ui/twice.dat": ("none", "res/ui/twice.dat"),
                "ui/big.dat": ("replaces", "res/ui/hd/big.dat"),
                "res/ui/kind.bin": ("adds", "res/ui/kind.dat"),
                "res/iu/place.dat": ("adds", "res/ui/place.dat"),
                "res/ui/new.dat": ("adds", None),
                "stray.dat": ("none", None),
            },
            {"res/ui/hidden.dat": ("replaces", "res/ui/hidden.dat")},
        ])

    def test_other_commands_see_a_mod_as_the_game_does(self):
        pack = self.pack(["ui/a.png"])
        self.zip("hats.zip", {"hats-main/UI/A.PNG": "modded"})
        found = self.larder("cat", pack, "ui/a.png", "--mount=hats.zip", "--ignore-case")
        self.assertEqual(found.out, "modded")


if __name__ == "__main__":
    main()
