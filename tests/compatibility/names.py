"""names.py RELEASE PREFIX: each name that a release's user docs show is still there."""

import re
import subprocess
import sys
from pathlib import Path

RELEASE, PREFIX = map(Path, sys.argv[1:])
HEADERS = Path(__file__).parents[2] / "runtime/include"  # Android's is not installed here.
FOR_DEVELOPERS = {"architecture.md", "benchmarks.md", "testing.md"}
NAME = r"\b(?:larder|LARDER)_\w+"
OPTION = r"(?<![\w-])--[a-z][a-z-]+"


def found_in(pattern, files):
    return {word for file in files for word in re.findall(pattern, file.read_text("utf-8"))}


pages = [page for page in RELEASE.glob("docs/**/*.md") if page.name not in FOR_DEVELOPERS]
pages.append(RELEASE / "README.md")
names = found_in(NAME, pages) & found_in(NAME, RELEASE.glob("runtime/include/**/*.h*"))
sources = " ".join(file.read_text("utf-8") for file in RELEASE.glob("packer/**/*.c"))
options = {option for option in found_in(OPTION, pages) if f'{{"{option[2:]}", ' in sources}
assert len(names) > 50 and len(options) > 20, "the release's pages were not read"

manual = subprocess.check_output([PREFIX / "bin/larder", "--man"], text=True)
manual = manual.replace("\\-", "-").replace("\\fB", " ")
today = found_in(NAME, HEADERS.rglob("*.h*")) | set(re.findall(OPTION, manual))
gone = sorted((names | options) - today)
print(f"{len(names)} names and {len(options)} options; gone: {', '.join(gone) or 'none'}")
sys.exit(bool(gone))
