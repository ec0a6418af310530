"""Compares the public headers and the built libraries with the record in abi.txt.

Games are compiled against what the record says, so lines may be added to it but changed only
with LARDER_ABI_VERSION. After changing a header, run this with --update.
"""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

RECORD = Path(__file__).with_name("abi.txt")
INCLUDE = Path(__file__).parents[2] / "runtime" / "include"
HEADERS_OF = {
    "runtime": ["larder.h", "inspect.h", "mods.h", "queue.h", "transport.h", "watch.h"],
    **{name: [f"{name}.h"] for name in ("crypto", "plist", "fileutils", "android", "physfs")},
    **{name: [f"{name}.h"] for name in ("zip", "delta", "http", "remote", "update")},
}
# Functions that have a library of their own, apart from the rest of their header.
LIBRARY_OF = {"larder_update_open_url": "update_url"}

# Its layouts are measured without libplist, whose one type here is a pointer.
STAND_IN_FOR_LIBPLIST = "typedef void *plist_t;\n"


def code_of(header: str) -> str:
    """The header on one line, without comments, directives or what is only for a browser."""
    text = (INCLUDE / "larder" / header).read_text(encoding="utf-8")
    text = re.sub(r"#if defined\(__EMSCRIPTEN__\).*?#endif", "", text, flags=re.S)
    return " ".join(re.sub(r"/\*.*?\*/|^#[^\n]*", " ", text, flags=re.S | re.M).split())


def functions_of(header: str) -> list[str]:
    return re.findall(r"LARDER_API ([^;]+);", code_of(header))


def name_in(declaration: str) -> str:
    match = re.search(r"\(\*(\w+)\)|(\w+)(?:\(|\[|$)", declaration)
    assert match, declaration
    return match[1] or match[2]


def statements(header: str) -> Iterator[str]:
    """C that prints the header's part of the record."""
    code = code_of(header)
    yield f'puts("# {header}");'
    for body in re.findall(r"enum (?:\w+ )?\{(.*?)\}", code):
        for name in re.findall(r"(?:^|,) (\w+)", body):
            yield f'printf("{name} = %ld\\n", (long){name});'
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", code):
        yield f'printf("struct {name}: %zu bytes\\n", sizeof({name}));'
        for field in map(str.strip, body.split(";")[:-1]):
            yield f'printf("  %4zu  {field}\\n", offsetof({name}, {name_in(field)}));'
    for declaration in re.findall(r"typedef [^;{]+(?=;)", code) + functions_of(header):
        yield f'puts("{declaration}");'


def measure(compiler: str) -> str:
    headers = [header for headers in HEADERS_OF.values() for header in headers]
    lines = ["#include <stdio.h>", *(f"#include <larder/{header}>" for header in headers)]
    lines += ["int main(void) {", *(line for header in headers for line in statements(header)), "}"]
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "plist").mkdir()
        (work / "plist" / "plist.h").write_text(STAND_IN_FOR_LIBPLIST, encoding="utf-8")
        (work / "abi.c").write_text("\n".join(lines), encoding="utf-8")
        subprocess.run([compiler, "-I", INCLUDE, "-I", work, work / "abi.c", "-o", work / "abi"],
                       check=True)
        return subprocess.check_output([work / "abi"], text=True)


def symbol_faults(nm: str, name: str, library: str) -> Iterator[str]:
    """A shared library exports its headers' functions and no more. A static one has more, since it
    cannot hide them, but all in Larder's own prefix."""
    shared = not library.endswith(".a")
    table = subprocess.check_output([nm, "-PD" if shared else "-Pg", "--defined-only", library],
                                    text=True)
    # Names that start with an underscore are the toolchain's.
    defined = set(re.findall(r"^([A-Za-z]\w*) [A-Za-z] ", table, flags=re.M))
    declared = {
        name_in(text)
        for library, headers in HEADERS_OF.items() for header in headers
        for text in functions_of(header) if LIBRARY_OF.get(name_in(text), library) == name
    }
    for symbol in sorted(declared - defined):
        yield f"{library} lacks {symbol}\n"
    for symbol in sorted(defined - declared):
        if shared or not symbol.startswith("larder_"):
            yield f"{library} exports {symbol}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="rewrite the record")
    parser.add_argument("--compiler", default="cc")
    parser.add_argument("--nm", default="nm")
    parser.add_argument("libraries", nargs="*", metavar="NAME=LIBRARY")
    options = parser.parse_args()

    measured = measure(options.compiler)
    if options.update:
        RECORD.write_text(measured, encoding="utf-8")
    recorded = RECORD.read_text(encoding="utf-8")
    faults = list(difflib.unified_diff(recorded.splitlines(True), measured.splitlines(True),
                                       RECORD.name, "the headers"))
    for library in options.libraries:
        faults += symbol_faults(options.nm, *library.split("=", 1))
    if faults:
        print("".join(faults), __doc__, sep="\n", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
