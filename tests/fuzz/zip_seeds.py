"""Seeds for the zip reader: both methods, zip64, wrapping folders and names in several forms."""

import sys
import zipfile
from pathlib import Path

from fixtures import prose

TREES = [
    ["a.png", "ui/b.png"],
    ["hats/UI/B.PNG", "hats/ui/b.png", "hats/ui/menu\u0308.png", "README", "__MACOSX/._a"],
    ["one/ui/b.png", "two/ui/b.png", "\uba54\ub274/####.txt"],
]

for number, paths in enumerate(TREES):
    for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
        zipfile.ZIP64_LIMIT = 1 if number == 0 and method else 1 << 30
        with zipfile.ZipFile(Path(sys.argv[2]) / f"{number}-{method}", "w", method) as archive:
            for path in paths:
                archive.writestr(path, prose(100, number))
