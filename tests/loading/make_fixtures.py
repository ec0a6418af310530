"""Makes two versions of a game, plain and sealed.

Usage: make_fixtures.py DIRECTORY
"""

import sys
from pathlib import Path

from fixtures import empty_directory, larder, noise, pack, prose

KIB = 1024


def main(directory):
    first = {f"tiles/{number:02}.png": noise(5 * KIB, number) for number in range(60)}
    first |= {"empty.txt": b"", "script.lua": prose(40 * KIB, 1), "music.ogg": noise(900 * KIB, 99),
              "world.map": noise(2200 * KIB, 98) + prose(2400 * KIB, 2)}
    first["twin.lua"] = first["script.lua"]
    second = first | {"tiles/07.png": noise(5 * KIB, 100), "added.txt": prose(3 * KIB, 3)}
    base = pack(directory / "v1", first)
    larder("patch", base, pack(directory / "v2", second), "-o", directory / "v2.patch.lpak")
    pack(directory / "same-size", first | {"tiles/07.png": noise(5 * KIB, 101)})
    pack(directory / "small", {"a.txt": prose(2 * KIB, 4), "b.bin": noise(300 * KIB, 5)})
    for number in range(5):
        pack(directory / f"other-{number}", {"b.bin": noise(300 * KIB, 200 + number)})

    for keys in "ours", "theirs":
        larder("keygen", "-o", directory / keys)
        larder("pack", directory / "small", "-o", directory / f"{keys}-sealed.lpak",
               "--sign", directory / f"{keys}.secret", "--key", directory / f"{keys}.key")
        larder("pack", directory / "small", "-o", directory / f"{keys}-encrypted.lpak",
               "--key", directory / f"{keys}.key")
    signed = directory / "ours-signed.lpak"
    larder("pack", directory / "small", "-o", signed, "--sign", directory / "ours.secret")
    larder("patch", signed, directory / "other-0.lpak", "-o", directory / "unsigned.patch.lpak")


if __name__ == "__main__":
    main(empty_directory(Path(sys.argv[1])))
