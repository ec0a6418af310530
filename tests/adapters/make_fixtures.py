"""Makes the packs that the adapters' tests need a real packer for.

Usage: make_fixtures.py DIRECTORY
"""

import sys
from pathlib import Path

from fixtures import empty_directory, labelled, larder, noise, pack, prose

SHEET = b"<plist><dict><key>frames</key><dict/></dict></plist>"
FILES = {
    **labelled("pack", ["a.png", "res/a.png", "res/ui/b.png", "res/ui/hd/b.png", "res/font.fnt",
                        "sounds/packed.wav", "sounds/loose.ogg", "web/help.html"]),
    "res/sheet.plist": SHEET,
    "list.plist": b"<plist><array><string>frames</string></array></plist>",
    "empty.txt": b"",
    "music.bin": prose(700_000, seed=1),
    "noise.bin": noise(4096, seed=2),
}
CHANGED = {
    **labelled("patch", ["res/a.png", "sounds/packed.wav"]),
    "res/sheet.plist": SHEET + b"\n",
    "list.plist": FILES["list.plist"] + b"\n",
}


def main(directory: Path) -> None:
    options = ["--search-path", "res", "--resolution", "hd", "--loose", "sounds/loose.ogg"]
    game = pack(directory / "game", FILES, *options)
    update = pack(directory / "update", FILES | CHANGED, *options)
    larder("patch", game, update, "-o", directory / "patch.lpak")

    pack(directory / "plain", FILES, "--loose", "sounds/loose.ogg")

    damaged = bytearray(game.read_bytes())
    damaged[damaged.index(FILES["noise.bin"]) + 100] ^= 1
    (directory / "damaged.lpak").write_bytes(damaged)


if __name__ == "__main__":
    main(empty_directory(Path(sys.argv[1])))
