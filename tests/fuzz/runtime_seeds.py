"""Makes the seeds of the runtime's fuzz targets.

Usage: runtime_seeds.py index|patch|names DIRECTORY
"""

import json
import struct
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).parent.parent
sys.path.append(str(TESTS / "packs"))
from make_packs import make_packs  # noqa: E402

TRAILER_SIZE = 176


def sections(pack: Path) -> bytes:
    """The pack as take_pack reads it."""
    with zipfile.ZipFile(pack) as archive:
        trailer = archive.read("larder.index")[-TRAILER_SIZE:]
    offset, size = struct.unpack_from("<QQ", trailer)
    data = pack.read_bytes()
    parts = data[:offset], data[offset : offset + size]
    return b"".join(struct.pack("<H", len(part)) + part for part in parts)


def small_packs() -> Iterator[Path]:
    """Directories of packs whose compressed file has one block, and two."""
    for lines in 40, 40_000:
        with tempfile.TemporaryDirectory() as directory:
            make_packs(Path(directory), lines)
            yield Path(directory)


def index_seeds() -> Iterator[bytes]:
    for packs in small_packs():
        for mode in range(8):
            yield bytes([mode]) + sections(packs / "plain.lpak")
        yield b"\x09" + (packs / "signed.lpak").read_bytes()


def patch_seeds() -> Iterator[bytes]:
    for packs in small_packs():
        both = sections(packs / "plain.patch.lpak") + sections(packs / "plain.lpak")
        for mode in range(2):
            yield bytes([mode]) + both


def names_seeds() -> Iterator[bytes]:
    for line in (TESTS / "conformance" / "resolve.jsonl").read_bytes().splitlines()[:40]:
        scenario = json.loads(line)
        lists = {
            "f": scenario["files"],
            "a": [half for pair in scenario["aliases"].items() for half in pair],
            "?": [query["name"] for query in scenario["queries"]],
        }
        for paths, resolutions in "sr", "SR":
            rules = {paths: scenario["search_paths"], resolutions: scenario["resolutions"]}
            lines = [letter + text for letter, texts in (lists | rules).items() for text in texts]
            yield "\n".join(lines).encode()
    yield b"i\nfUI/a.png\nS/game/ui\nS/elsewhere\n?/game/ui/A.png\n?" + b"long/" * 204 + b"name"


if __name__ == "__main__":
    seeds = {"index": index_seeds, "patch": patch_seeds, "names": names_seeds}[sys.argv[1]]
    for number, seed in enumerate(seeds()):
        (Path(sys.argv[2]) / str(number)).write_bytes(seed)
