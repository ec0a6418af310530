"""Seeds for the codec of the quick levels: texts, and the blocks that the packer makes of them."""

import sys
import tempfile
import zipfile
from pathlib import Path

from fixtures import noise, pack, prose

TEXTS = [bytes(100), prose(300, 1), prose(5000, 2), noise(400, 3) * 3 + prose(600, 4), bytes(60_000)]

directory = Path(sys.argv[2])
for number, text in enumerate(TEXTS):
    with tempfile.TemporaryDirectory() as work:
        with zipfile.ZipFile(pack(Path(work) / "tree", {"text": text})) as archive:
            block = archive.read("larder.data")
    (directory / f"text-{number}").write_bytes(text[:2000])
    (directory / f"block-{number}").write_bytes(len(text).to_bytes(2, "little") + block)
