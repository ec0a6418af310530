"""Makes the packs that only the packer can: compressed, patched, signed and encrypted.

Usage: make_fixtures.py DIRECTORY

Each NAME.lpak has its source beside it as NAME/, for tests to compare with.
"""

import sys
import zipfile
from pathlib import Path

from fixtures import aliases_option, empty_directory, labelled, larder, noise, pack, prose

PROJECT = Path(__file__).parents[2]
sys.path.append(str(PROJECT / "tests" / "packs"))
from make_packs import make_packs  # noqa: E402

KIB = 1024


def make_game(directory: Path) -> None:
    """A file for each way of storing one."""
    files = {
        "empty.txt": b"",
        "tiny.bin": b"\xef\xbb\xbfone\r\n\0two",
        "text.txt": prose(3000, 1),
        "twin/text.txt": prose(3000, 1),
        "noise.bin": noise(600 * KIB, 2),
        "mixed.bin": noise(300 * KIB, 3) + prose(600 * KIB, 4) + noise(300 * KIB, 5),
        "kept.raw": prose(600 * KIB, 6),
        "long.txt": prose(8 * KIB * KIB, 7),
        "sounds/click.ogg": prose(100 * KIB, 8),
    }
    options = ["--store", "*.raw", "--loose", "*.ogg"]
    pack(directory / "game", files, *options)
    keys = directory / "small" / "test-only"
    larder("pack", directory / "game", "-o", directory / "sealed.lpak", *options,
           "--sign", keys.with_suffix(".secret"), "--key", keys.with_suffix(".key"))


def make_names(directory: Path) -> None:
    """Names in both Unicode forms, and loose files among packed variants."""
    composed = ["men\u00fc/caf\u00e9.txt", "\ud55c.txt"]
    files = labelled("unicode", composed)
    files["nai\u0308ve.txt"] = "unicode:na\u00efve.txt".encode()
    files["se\u0301ance.ogg"] = "unicode:s\u00e9ance.ogg".encode()
    pack(directory / "unicode", files, "--search-path", "men\u00fc",
         "--loose", "*.ogg", "--loose-to", directory / "unicode-shipped")
    pack(directory / "ranked", labelled("ranked", ["hd/a.ogg", "a.ogg", "hd/b.ogg", "b.ogg"]),
         "--resolution", "hd", "--loose", "hd/a.ogg", "--loose", "/b.ogg", "--store", "*")


def make_versions(directory: Path) -> None:
    """Three versions of a game, and patches from the first."""
    level = noise(900 * KIB, 9)
    first = labelled("v1", ["maps/one.tmx", "maps/tiles.png", "hero.png", "gone.txt",
                            "old/name.txt", "same.ogg", "tune.ogg"])
    first["level.bin"] = level
    second = first | labelled("v2", ["maps/one.tmx", "hd/hero.png", "tune.ogg"])
    second["level.bin"] = level[: 450 * KIB] + b"ten bytes!" + level[450 * KIB :]
    second["new/name.txt"] = second.pop("old/name.txt")
    del second["gone.txt"]
    third = first | labelled("v3", ["maps/one.tmx", "extra/bonus.txt"])

    common = ["--loose", "*.ogg", "--resolution", "hd"]
    rules = common + aliases_option(directory / "v1.plist",
                                    {"player": "hero.png", "ex": "gone.txt"})
    base = pack(directory / "v1", first, *rules)
    larder("pack", directory / "v1", "-o", directory / "v1-repacked.lpak", *rules, "--level", "9",
           "--store", "*.png")
    pack(directory / "v2", second, *common,
         *aliases_option(directory / "v2.plist", {"player": "maps/tiles.png"}))
    pack(directory / "v3", third, *rules, "--search-path", "extra", "--ignore-case")
    for version in "v2", "v3":
        larder("patch", base, directory / f"{version}.lpak", "--root", directory / version,
               "-o", directory / f"{version}.patch.lpak")


def make_loose(directory: Path) -> None:
    """Packs that each leave another "m.ogg" loose; that of "twin" has the size of the base's."""
    for name in "base", "twin", "longer":
        pack(directory / "loose" / name, labelled(name, ["m.ogg"]), "--loose", "*.ogg")
    larder("patch", directory / "loose" / "base.lpak", directory / "loose" / "longer.lpak",
           "--root", directory / "loose" / "longer", "-o", directory / "loose" / "patch.lpak")
    silent = pack(directory / "loose" / "silent", {"a.txt": b""})
    larder("patch", directory / "loose" / "base.lpak", silent,
           "-o", directory / "loose" / "removal.lpak")


def make_overwrites(directory: Path, seed: int) -> None:
    """A pack, its patch and a zip, whose sizes are the same for every seed; "all" is their sum."""
    small = b"version %d" % seed
    base = {"noise.bin": noise(200 * KIB, seed), "text.txt": prose(300 * KIB, 1),
            "kept.raw": noise(100 * KIB, seed + 10), "small.txt": small,
            "patched.bin": noise(200 * KIB, 20)}
    patched = base | {"patched.bin": base["patched.bin"] + noise(50 * KIB, seed + 30),
                      "added.txt": small + b"!"}
    zipped = {"zip/stored.bin": noise(150 * KIB, seed + 40), "zip/text.txt": prose(150 * KIB, 2),
              "zip/small.txt": small}
    old = pack(directory / "base", base, "--store", "*.raw")
    new = pack(directory / "all", patched, "--store", "*.raw")
    larder("patch", old, new, "-o", directory / "patch.lpak")
    (directory / "all" / "zip").mkdir()
    with zipfile.ZipFile(directory / "mod.zip", "w") as archive:
        for name, data in zipped.items():
            (directory / "all" / name).write_bytes(data)
            method = zipfile.ZIP_DEFLATED if name == "zip/text.txt" else zipfile.ZIP_STORED
            archive.writestr(name, data, method)


def main(directory: Path) -> None:
    make_packs(directory / "small", lines=40)
    larder("keygen", "-o", directory / "stranger")
    pack(directory / "digits", {"long.txt": noise(3000, 9).hex().encode()})
    make_game(directory)
    make_names(directory)
    make_versions(directory)
    make_loose(directory)
    make_overwrites(directory / "overwrites" / "first", 1)
    make_overwrites(directory / "overwrites" / "second", 2)
    samples = PROJECT / "samples"
    larder("pack", samples / "Resources", f"@{samples / 'resources.options'}",
           "-o", directory / "sample.lpak")


if __name__ == "__main__":
    main(empty_directory(Path(sys.argv[1])))
