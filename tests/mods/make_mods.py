"""Makes a game, and mods that need the packer or a real tool: make_mods.py DIRECTORY"""

import subprocess
import sys
import unicodedata
from pathlib import Path

from fixtures import aliases_option, empty_directory, labelled, larder, pack, write_tree

home = empty_directory(Path(sys.argv[1]))
larder("keygen", "-o", home / "studio")
sign = ["--sign", home / "studio.secret"]
GAME = ["ui/a.png", "ui/b.png", "ui/menü.png"]
pack(home / "game", labelled("game", GAME), *sign)
pack(home / "next", labelled("next", GAME), *sign)
larder("patch", home / "game.lpak", home / "next.lpak", "-o", home / "patch.lpak", *sign)
pack(home / "dlc", labelled("dlc", ["ui/a.png", "ui/dlc.png"]), *sign)
pack(home / "unsigned", labelled("unsigned", ["ui/b.png"]))
pack(home / "wrapped", {"hats/UI/A.PNG": b"wrapped"},
     *aliases_option(home / "aliases.plist", {"hat": "ui/a.png"}))

write_tree(home / "hats-main", {"ui/a.png": b"hats:ui/a.png", "README.md": b"", ".DS_Store": b""})
subprocess.run(["zip", "-qr", "hats.zip", "hats-main"], cwd=home, check=True)

# Each line is a letter that has two forms, in NFC and then in NFD.
letters = [chr(code) for code in [*range(0xC0, 0xD800)] if code < 0xAC00 or code % 7 == 0]
forms = [(letter, unicodedata.normalize("NFD", letter)) for letter in letters]
lines = [f"{c} {d}\n" for c, d in forms if c != d and unicodedata.normalize("NFC", d) == c]
(home / "forms.txt").write_bytes("".join(lines).encode())
