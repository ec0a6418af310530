"""Makes the packs that the adapters' tests need a real packer for.

Usage: make_fixtures.py DIRECTORY
"""

import struct
import sys
import zlib
from pathlib import Path

from fixtures import empty_directory, labelled, larder, noise, pack, prose

SHEET = b"<plist><dict><key>frames</key><dict/></dict></plist>"
FILES = {
    **labelled("pack", ["a.png", "res/a.png", "res/ui/b.png", "res/ui/hd/b.png", "res/font.fnt",
                        "sounds/packed.wav", "sounds/loose.ogg", "web/help.html",
                        "scripts/main.js", "scripts/main.json"]),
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


# A game for the stand-in engine, in the formats that mock/ describes.
SCENE = {
    "hero.png": "8 8 hero", "grows.png": "8 8 small", "still.png": "8 8 still",
    "later.png": "8 8 later", "flag.png": "8 8 flag",
    "hd/k.plist": "frames k1 4", "hd/k.png": "8 8 hd",
    "sd/k.plist": "frames k1 2", "sd/k.png": "4 4 sd",
    "paint.plist": "frames p1 4", "paint.png": "8 8 paint",
    "moves.plist": "frames m1 4\nframes cut 4", "moves.png": "8 8 moves",
    "swap.plist": "frames s1 4\nmetadata textureFileName first.png", "first.png": "8 8 first",
    "walk.plist": "animations walk m1\nanimations limp cut",
    "fonts/x.ttf": "10 serif", "fonts/y.ttf": "10 other", "fonts/b.fnt": "10 pixels",
    "odd.png": "8 8 even", "wall.png": "8 8 Stone", "maps/tiles.png": "8 8 tiles",
    "maps/same.tmx": "tiles.png a 1 2 3", "maps/edited.tmx": "tiles.png door 1 1 3 4 1 1 1",
    "maps/longer.tmx": "tiles.png b 4 3",
}
NEXT_SCENE = {
    "hero.png": "8 8 new hero", "grows.png": "16 16 large", "later.png": "8 8 new later",
    "hd/flag.png": "16 16 hd flag", "sd/k.plist": "frames k1 3", "paint.png": "8 8 new paint",
    "moves.plist": "frames m1 6\nframes added 2", "moves.png": "8 8 new moves",
    "swap.plist": "frames s1 5\nmetadata textureFileName second.png", "second.png": "8 8 second",
    "walk.plist": "animations walk added m1",
    "fonts/x.ttf": "12 sans", "fonts/b.fnt": "12 blocks",
    "odd.png": "6 6 odd", "wall.png": "8 8 glass", "maps/tiles.png": "16 8 more tiles",
    "maps/edited.tmx": "tiles.png chest 0 3 4 0 1 1 1", "maps/longer.tmx": "tiles.png b 4 3 2",
}


def make_scenes(directory: Path) -> None:
    def packed(name: str, changes: dict) -> Path:
        files = {path: text.encode() for path, text in (SCENE | changes).items()}
        return pack(directory / name, files, "--resolution", "hd")

    scene = packed("scene", {})
    for name, changes in ("next", NEXT_SCENE), ("retouched", {"hero.png": "8 8 retouched"}):
        larder("patch", scene, packed(name, changes), "-o", directory / f"{name}.patch.lpak")


def make_pictures(directory: Path) -> None:
    """A PNG with every alpha. Its filter suits it badly, so that it is smaller as a PVR."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    colours = noise(3 * 256, seed=3)
    pixels = b"".join(colours[3 * alpha:3 * alpha + 3] + bytes([alpha])
                      for alpha in noise(16384, seed=4))
    row = b"\1" + bytes((byte - left) % 256 for byte, left in zip(pixels, bytes(4) + pixels))
    png = (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">II5B", 16384, 1, 8, 6, 0, 0, 0))
           + chunk(b"IDAT", zlib.compress(row)) + chunk(b"IEND", b""))
    (directory / "pictures.rgba").write_bytes(pixels)
    pack(directory / "pictures", {"every_alpha.png": png}, "--images", "pvr")


def main(directory: Path) -> None:
    options = ["--search-path", "res", "--resolution", "hd", "--loose", "sounds/loose.ogg"]
    game = pack(directory / "game", FILES, *options)
    update = pack(directory / "update", FILES | CHANGED, *options)
    larder("patch", game, update, "-o", directory / "patch.lpak")

    pack(directory / "plain", FILES, "--loose", "sounds/loose.ogg")

    make_scenes(directory)
    make_pictures(directory)

    damaged = bytearray(game.read_bytes())
    damaged[damaged.index(FILES["noise.bin"]) + 100] ^= 1
    (directory / "damaged.lpak").write_bytes(damaged)


if __name__ == "__main__":
    main(empty_directory(Path(sys.argv[1])))
