"""Makes four releases of a small game, and the published folder as it was after each."""

import shutil
import sys
from pathlib import Path

from fixtures import empty_directory, larder, noise, pack, prose

out = empty_directory(Path(sys.argv[1]))


def release(number):
    files = {
        "release.txt": str(number).encode(),
        "story.txt": prose(20_000, 1) + b"a new chapter\n" * number,
        "art.bin": noise(12_000, 2),
        "music.ogg": noise(2000, 3) + b"tag" * (number // 3),
    }
    return pack(out / f"v{number}", files, "--loose", "*.ogg")


def publish(number, site, after=None, *options):
    if after:
        shutil.copytree(out / after, out / site)
    larder("publish", out / f"v{number}.lpak", "--root", out / f"v{number}", "--to", out / site,
           *options)


release(0)  # which is listed, but has no delta
release(9)  # which no folder knows
for n in range(1, 5):
    release(n)
    publish(n, f"site-{n}", n > 1 and f"site-{n - 1}", "--replaces", out / "v0.lpak")
publish(2, "site-any", None, "--number", "7", "--bases", "any")
publish(1, "site-back-to-1", after="site-3")
publish(2, "site-back-to-2", after="site-4")

larder("patch", out / "v1.lpak", out / "v9.lpak", "--root", out / "v9", "-o", out / "mod.lpak")
for n in 1, 2:
    pack(out / f"dlc{n}", {"dlc.txt": str(n).encode()})
    larder("publish", out / f"dlc{n}.lpak", "--to", out / "site-dlc")
