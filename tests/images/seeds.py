"""Seeds for --images: a small PNG of each kind, with a chunk whose loss makes room to grow."""

import struct
import sys
import zlib
from pathlib import Path

from fixtures import noise

KINDS = {
    0: (1, [1, 2, 4, 8, 16]),
    2: (3, [8, 16]),
    3: (1, [1, 2, 4, 8]),
    4: (2, [8, 16]),
    6: (4, [8, 16]),
}


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


for colour, (channels, depths) in KINDS.items():
    for depth in depths:
        rows = b"".join(bytes([y % 5]) + noise(channels * depth, y % 3) for y in range(8))
        palette = (
            chunk(b"PLTE", noise(3 << depth, 1)) + chunk(b"tRNS", b"\x80") if colour == 3 else b""
        )
        (Path(sys.argv[2]) / f"{colour}-{depth}.png").write_bytes(
            b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">IIBBBBB", 8, 8, depth, colour, 0, 0, 0))
            + palette
            + chunk(b"iDOT", noise(400, 2))
            + chunk(b"IDAT", zlib.compress(rows, 0))
            + chunk(b"tEXt", b"Title\0Seed")
            + chunk(b"IEND", b"")
        )
