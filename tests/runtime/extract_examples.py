"""Copies the C examples of a Markdown page into one file, for a test to include.

Usage: extract_examples.py PAGE OUTPUT
"""

import json
import re
import sys
from pathlib import Path


def main(page: Path, output: Path) -> None:
    text = page.read_text(encoding="utf-8")
    pieces = []
    for example in re.finditer(r"^```c\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        line = text.count("\n", 0, example.start(1)) + 1
        pieces.append(f"#line {line} {json.dumps(page.name)}\n{example[1]}")
    output.write_text("".join(pieces), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
