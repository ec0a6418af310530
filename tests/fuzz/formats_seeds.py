"""Seeds for formats.c: the samples of the readers' own tests, each behind its name."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "formats"))
from make_samples import samples

for name, contents in samples().items():
    if len(contents) < 4096:
        Path(sys.argv[2], name).write_bytes(f"{name}\n".encode() + contents)
