"""Packs a sparse file of 5 GiB for test_huge_asset.c, and fails if that takes much memory.

Usage: make_huge_pack.py PACK
"""

import resource
import sys
import tempfile
from pathlib import Path

from fixtures import larder

GIB = 1 << 30
MOST_KIBIBYTES = 128 * 1024


def main(pack: str) -> None:
    with tempfile.TemporaryDirectory() as tree:
        with open(Path(tree, "huge.bin"), "wb") as sparse:
            for offset, mark in (0, b"start"), (4 * GIB - 3, b"across"), (5 * GIB - 3, b"end"):
                sparse.seek(offset)
                sparse.write(mark)
        larder("pack", tree, "-o", pack, "--jobs", "2")

    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    if peak > MOST_KIBIBYTES:
        raise SystemExit(f"packing took {peak} KiB")


if __name__ == "__main__":
    main(sys.argv[1])
