"""Checks that includes only point down the order of folders, and form no circles.

x.c and x.h count as one file. A folder that the order does not name belongs to the one above it.
It also checks that no two sources have the same base name.
"""

from __future__ import annotations

import os
import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath
from typing import Iterator

TOPS = "common", "runtime", "packer"

# Lowest first. Folders on one line may use each other, in one direction.
ORDER = """
    common
    common/platform
    common/format
    runtime/storage
    runtime/layer
    runtime/context
    runtime/read
    runtime/lookup
    runtime/mount
    runtime/save runtime/inspect runtime/watch runtime/queue runtime/mods
    runtime/plist runtime/crypto runtime/zip runtime/delta runtime/http runtime/remote
    runtime/update
    runtime/adapters
    runtime
    packer/platform
    packer/support
    packer/write
    packer/images
    packer/references/text
    packer/references/syntax
    packer/references/formats
    packer/references/graph
    packer/references/code
    packer/pack packer/patch packer/check packer/mods
    packer/report packer/publish
    packer/cli
    packer/commands
    packer
"""
RANKS = {name: rank for rank, line in enumerate(ORDER.splitlines()) for name in line.split()}

Include = tuple[PurePosixPath, PurePosixPath]


def find_includes(root: Path) -> Iterator[Include]:
    for top in TOPS:
        for path in sorted((root / top).rglob("*.[ch]")):
            file = PurePosixPath(path.relative_to(root))
            if file.parts[1] != "include":  # The public headers stand below everything.
                for name in re.findall(r'^#\s*include "(.+?)"', path.read_text("utf-8"), re.M):
                    yield file, PurePosixPath(os.path.normpath(file.parent / name))


def folder_of(file: PurePosixPath) -> str:
    return next((str(folder) for folder in file.parents if str(folder) in RANKS), "")


def find_circle(edges: dict[tuple[str, str], str]) -> Iterator[str]:
    """Each edge has the words that tell where it comes from."""
    graph: defaultdict[str, set[str]] = defaultdict(set)
    for user, used in edges:
        if user != used:
            graph[user].add(used)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        yield "a circle: " + "; ".join(edges[edge] for edge in zip(circle, circle[1:]))


def find_faults(includes: list[Include]) -> Iterator[str]:
    files: dict[tuple[str, str], str] = {}
    neighbours: dict[tuple[str, str], str] = {}
    for file, header in includes:
        words = f"{file} includes {header}"
        user, used = folder_of(file), folder_of(header)
        files[str(file.with_suffix("")), str(header.with_suffix(""))] = words
        if user in ("runtime", "packer") and len(file.parts) > 2:
            yield f"{file.parent} has no place in the order of .ci/includes.py"
        elif not used or RANKS[used] > RANKS[user]:
            yield f"{words}, which stands above it"
        elif RANKS[used] == RANKS[user]:
            neighbours[user, used] = words
    yield from find_circle(neighbours)
    yield from find_circle(files)


def find_namesakes(root: Path) -> Iterator[str]:
    """Visual Studio puts a project's objects in one folder, under their sources' base names."""
    seen: dict[str, Path] = {}
    for top in TOPS:
        for path in sorted((root / top).rglob("*.c")):
            first = seen.setdefault(path.name.lower(), path)
            if first != path:
                yield f"{path.relative_to(root)} has the base name of {first.relative_to(root)}"


def main() -> None:
    root = Path(__file__).resolve().parents[1]
    includes = list(find_includes(root))
    faults = [*dict.fromkeys(find_faults(includes)), *find_namesakes(root)]
    print(*faults, f"includes: {len(faults)} faults among {len(includes)}", sep="\n")
    sys.exit(bool(faults) or not includes)


if __name__ == "__main__":
    main()
