"""Joins the core runtime, zips and their libraries: amalgamate.py SOURCES DIRECTORY

SOURCES holds xxhash/, zlib/ and zstd/. Each header is written once, ahead of the first file that
includes it, and so outside any #if. Every name of the libraries gains a prefix, so that neither
their symbols nor their macros can meet a game's own copies.
"""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PUBLIC = ROOT / "runtime/include"
ADAPTERS = ("lua", "raylib", "sdl2", "sdl3")  # Each is a header and nothing more.

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">]+)[">].*\n', re.MULTILINE)
COMMENT_STRING_OR_THEIR_NAME = re.compile(
    r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|\b(ZSTD|XXH|FSE|HUF|ERR_|g_debuglevel)', re.DOTALL
)

# The libraries' headers show some parts only when asked, and here each is read just once.
SETTINGS = """
#define XXH_INLINE_ALL
#define FSE_STATIC_LINKING_ONLY
#define HUF_STATIC_LINKING_ONLY
#define ZSTD_STATIC_LINKING_ONLY
#define ZSTD_DEPS_NEED_MALLOC
#define ZSTD_DISABLE_ASM 1
#define ZSTD_DISABLE_DEPRECATE_WARNINGS
#define ZSTD_LEGACY_SUPPORT 0
#define ZSTD_TRACE 0
#define ZSTDLIB_VISIBLE
#define ZSTDERRORLIB_VISIBLE
#define ZSTDERRORLIB_VISIBILITY

#if defined(__GNUC__) || defined(__clang__) /* Headers are not meant to be used in full. */
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#endif
"""


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def with_prefix(text: str, prefix: str = "larder_") -> str:
    return COMMENT_STRING_OR_THEIR_NAME.sub(
        lambda match: prefix + match[0] if match[1] else match[0], text
    )


def core_parts() -> list[str]:
    unity = read(ROOT / "runtime/unity.c")
    return sorted(set(re.findall(r'^#include "(\w+)/', unity, re.MULTILINE)))


def sources_in(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.glob("*.c"))]


class Joiner:
    """Gives the text of files, with the headers that it has not given before."""

    def __init__(self, libraries: Path) -> None:
        self.libraries = libraries
        self.xxhash = libraries / "xxhash/xxhash.h"
        self.zstd = libraries / "zstd/lib"
        self.written: set[Path] = set()

    def locate(self, name: str, quoted: bool, includer: Path) -> Path | None:
        """None for a header of the system's."""
        if Path(name).name == "xxhash.h":  # zstd shares ours
            return self.xxhash
        if quoted:
            return Path(os.path.normpath(includer.parent / name))
        if name.startswith("larder/"):
            return PUBLIC / name
        return self.zstd / name if name in ("zstd.h", "zstd_errors.h") else None

    def file(self, path: Path) -> str:
        if path in self.written or path.parent == self.zstd / "legacy":
            return ""
        self.written.add(path)
        text = read(path)
        # Such a file builds xxHash again, for another instruction set, so it needs other names.
        is_second_build = "#define XXH_VECTOR" in text and path != self.xxhash
        headers: list[Path] = []

        def take_out(match: re.Match[str]) -> str:
            header = self.locate(match[2], match[1] == '"', path)
            if header is None:
                return match[0]
            if header == self.xxhash and is_second_build:
                return INCLUDE.sub(lambda line: line[0] * (line[1] == "<"), read(header))
            headers.append(header)
            return ""

        body = INCLUDE.sub(take_out, text)
        body = with_prefix(body, f"larder_{path.stem}_" if is_second_build else "larder_")
        name = path.relative_to(self.libraries if self.libraries in path.parents else ROOT)
        return f"{self.files(headers)}\n/* ==== {name.as_posix()} ==== */\n{body}"

    def files(self, paths: list[Path]) -> str:
        return "".join(self.file(path) for path in paths)


class Inflater:
    """Gives zlib's inflater. Its private names are as short as `N` and `local`, so every name gains
    the prefix, but for those of C. That also hides it from the macros that set up a game's zlib."""

    SOURCES = ("zutil.c", "adler32.c", "crc32.c", "inftrees.c", "inflate.c", "inffast.c")
    KEPT = frozenset(
        """break case char const continue default defined do else enum extern for goto if inline int
        long return short signed sizeof static struct switch typedef union unsigned void volatile
        while NULL SEEK_SET UINT_MAX ULLONG_MAX ULONG_MAX USHRT_MAX calloc free malloc memcmp memcpy
        memset off64_t off_t ptrdiff_t size_t va_list wchar_t
        avail_in avail_out next_in next_out opaque zalloc zfree""".split()
    )
    TEXT_OR_NAME = re.compile(
        r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
        r"|\#[ \t]*(?:include|pragma|error)[^\n]*|\#[ \t]*\w+|\b([A-Za-z]\w*)",
        re.DOTALL,
    )
    NAME_IN_OUR_CODE = re.compile(r"\b(z_stream\b|Z_[A-Z]|MAX_WBITS|(inflate\w*|crc32)\()")
    OLD_STYLE_HEAD = re.compile(
        r"^(\w[^\n;(]*)\(\w+(?:,\s+\w+)*\)\n((?:[^\n{};#]+;[^\n]*\n)+)\{", re.MULTILINE
    )
    UNUSED_CRC_TABLES = re.compile(r"(?ms)^#if N == [^5]\n.*?^#endif\n\n#endif\n")

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.written = {"gzguts.h"}  # It serves files, which the inflater does not open.

    @staticmethod
    def as_prototype(head: re.Match[str]) -> str:
        """C23 no longer takes the functions of zlib before 1.3."""
        parameters = [line.split(";")[0].strip() for line in head[2].splitlines()]
        return f"{head[1]}({', '.join(parameters)})\n{{"

    def file(self, name: str) -> str:
        """Its headers go where they are included, as some are the inside of a function."""
        if name in self.written:
            return ""
        self.written.add(name)
        text = self.UNUSED_CRC_TABLES.sub("", read(self.directory / name))
        text = self.OLD_STYLE_HEAD.sub(self.as_prototype, text)
        text = re.sub(r"^(\w[^\n;(]*)\(\)\n\{", r"\1(void)\n{", text, flags=re.MULTILINE)
        text = INCLUDE.sub(lambda line: self.file(line[2]) if line[1] == '"' else line[0], text)
        return f"\n/* ==== zlib/{name} ==== */\n{text}"

    def with_users(self, users: str) -> str:
        def prefixed(match: re.Match[str]) -> str:
            return f"larder_z_{match[1]}" if match[1] and match[1] not in self.KEPT else match[0]

        library = self.TEXT_OR_NAME.sub(prefixed, "".join(map(self.file, self.SOURCES)))
        users = users.replace("#include <zlib.h>\n", "")
        return library + self.NAME_IN_OUR_CODE.sub(r"larder_z_\1", users)


def comment(*paragraphs: str) -> str:
    lines = "\n\n".join(paragraph.strip() for paragraph in paragraphs).splitlines()
    return "/*\n" + "".join(f" * {line}".rstrip() + "\n" for line in lines) + " */\n"


def adapter_on_request(joiner: Joiner, name: str) -> str:
    """larder.c asks for none, whatever the build defines: raylib's names clash with Windows'."""
    condition = f"defined(LARDER_WITH_{name.upper()}) && !defined(LARDER_IN_LARDER_C)"
    return f"\n#if {condition}\n{joiner.file(PUBLIC / f'larder/{name}.h')}#endif\n"


def make_header(joiner: Joiner) -> str:
    names = ["larder", "transport", *core_parts(), "zip"]
    headers = [PUBLIC / f"larder/{name}.h" for name in names]
    title = "Larder's core runtime, for larder.c. Generated by scripts/amalgamate: do not edit."
    present = [header for header in headers if header.exists()]
    core = joiner.files(present)
    adapters = "".join(adapter_on_request(joiner, name) for name in ADAPTERS)
    usage = "For an engine's adapter, first define one of these:\n" + "".join(
        f"    LARDER_WITH_{name.upper()}\n" for name in ADAPTERS
    )
    return comment(title, usage, read(ROOT / "LICENSE")) + core + adapters


def make_source(joiner: Joiner) -> str:
    title = comment(
        "Larder's core runtime as one file. Generated by scripts/amalgamate: do not edit.",
        "    cc -std=c11 -O2 larder.c game.c -pthread",
        "It holds xxHash, zstd's decoder and zlib's inflater, altered to start their names with\n"
        "larder_. Of zstd's two licences it takes the BSD one. A game that ships must reproduce\n"
        "the notices of xxHash and zstd.",
        "---- Larder ----",
        read(ROOT / "LICENSE"),
        "---- xxHash ----",
        read(joiner.libraries / "xxhash/LICENSE"),
        "---- zstd ----",
        read(joiner.libraries / "zstd/LICENSE"),
        "---- zlib ----",
        read(joiner.libraries / "zlib/LICENSE"),
    )
    common = ROOT / "common"
    core = sources_in(common, common / "format", *(ROOT / "runtime" / p for p in core_parts()))
    # A file that changes the compiler's target changes it for all that follows.
    retargeted = [path for path in core if "#pragma GCC target" in read(path)]
    decoder = sources_in(joiner.zstd / "common", joiner.zstd / "decompress")
    needless = {"pool.c", "threading.c", "xxhash.c"}
    # The order keeps the macros of <windows.h>, and then zstd's, away from what precedes them.
    return "".join(
        [
            title,
            joiner.file(common / "platform/feature_macros.h"),
            '\n#define LARDER_IN_LARDER_C\n#include "larder.h"\n',
            with_prefix(SETTINGS),
            joiner.files([path for path in core if path not in retargeted]),
            "\n/* A game that takes no zips may define this, if its linker keeps unused code. */\n",
            "#if !defined(LARDER_WITHOUT_ZIP)\n",
            Inflater(joiner.libraries / "zlib").with_users(
                joiner.files(sources_in(ROOT / "runtime/zip"))
            ),
            "#endif\n",
            "\n/* A port to another system defines this, and implements platform.h itself. */\n",
            "#if !defined(LARDER_WITHOUT_PLATFORM)\n",
            joiner.files(sources_in(common / "platform")),
            "#endif\n",
            joiner.files([path for path in decoder if path.name not in needless]),
            joiner.files(retargeted),
        ]
    )


def main() -> None:
    libraries, directory = (Path(argument).resolve() for argument in sys.argv[1:])
    joiner = Joiner(libraries)
    try:
        texts = {"larder.h": make_header(joiner), "larder.c": make_source(joiner)}
        directory.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (directory / name).write_bytes(text.encode())
    except OSError as error:
        sys.exit(f"amalgamate: {error.filename}: {error.strerror}")


if __name__ == "__main__":
    main()
