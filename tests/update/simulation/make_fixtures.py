"""Makes seven releases of a game and of its DLC, and their folders as they were after each.

Both change their signing key at release 4, and the DLC its cipher key too. In one history the
folders are pruned at release 6, and in the other they are lost and begun again.
"""

import shutil
import sys
from pathlib import Path

from fixtures import empty_directory, larder, noise, pack, prose

out = empty_directory(Path(sys.argv[1]))
for name in "old", "new":
    larder("keygen", "-o", out / name)


def keys(line, number):
    name = "old" if number < 4 else "new"
    ciphers = ["old", "new"] if number == 4 else [name]
    return ["--sign", out / f"{name}.secret",
            *(word for key in ciphers if line == "dlc" for word in ("--key", out / f"{key}.key"))]


for line in "game", "dlc":
    for number in range(1, 8):
        files = {
            f"{line}/number": b"#" * number,
            f"{line}/art": noise(6000, 1),
            f"{line}/map": noise(400, 2 + number // 2),
            f"{line}/story": prose(500, 3) + b"a new chapter\n" * number,
            f"{line}/music": noise(300, 4) + b"tag" * (number // 3),
        }
        pack(out / f"{line}-{number}", files, "--loose", "game/music", *keys(line, number))

    for history in "pruned", "lost":
        for number in range(1, 8):
            site = out / f"{line}-{history}-{number}"
            if history == "lost" and number < 6:
                shutil.copytree(out / f"{line}-pruned-{number}", site)
                continue
            options = ["--trust", out / "old.public"] if number == 4 else []
            if number == 6 and history == "lost":
                options += ["--number", "6", *(["--key", out / "old.key"] if line == "dlc" else [])]
                for earlier in range(1, 6):
                    options += ["--replaces", out / f"{line}-{earlier}.lpak"]
            elif number > 1:
                shutil.copytree(out / f"{line}-{history}-{number - 1}", site)
                options += ["--keep", "4"] if number == 6 else []
            larder("publish", out / f"{line}-{number}.lpak", "--root", out / f"{line}-{number}",
                   "--to", site, *options, *keys(line, number))
