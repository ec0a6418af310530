"""Lays out each scenario as a tree and two packs, and Crystal Craze if LARDER_GAMES has it.

Usage: make_fixtures.py DIRECTORY
"""

import json
import os
import shutil
import sys
from pathlib import Path

from fixtures import aliases_option, empty_directory, labelled, larder, pack, repeated_option


def make_scenario(directory: Path, scenario: dict) -> list[tuple[str, ...]]:
    """Gives the scenario as rows that C can read without a JSON parser."""
    name = scenario["id"]
    rules = repeated_option("--search-path", scenario["search_paths"])
    rules += repeated_option("--resolution", scenario["resolutions"])
    if scenario["aliases"]:
        rules += aliases_option(directory / f"{name}.plist", scenario["aliases"])
    pack(directory / name, labelled("file", scenario["files"]), *rules)
    larder("pack", directory / name, "-o", directory / f"{name}.bare.lpak")

    rows = [("search", path, "") for path in scenario["search_paths"]]
    rows += [("resolution", path, "") for path in scenario["resolutions"]]
    rows += [("alias", *pair) for pair in scenario["aliases"].items()]
    rows.append(("start", name, ""))
    for query in scenario["queries"]:
        kind = "packed query" if query.get("packed_only") else "query"
        rows.append((kind, query["name"], query["expect"] or ""))
    return rows


def make_crystal_craze(directory: Path, games: Path) -> None:
    tree = directory / "crystalcraze"
    shutil.copytree(games / "crystalcraze", tree, copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(tree):  # The originals may be read-only.
        os.chmod(folder, 0o755)
    shutil.copyfile(games / "crystalcraze.expected.tsv", directory / "crystalcraze.tsv")
    sizes = ["resources-large", "resources-medium", "resources-small"]
    larder("pack", tree, "-o", tree.with_suffix(".lpak"), *repeated_option("--resolution", sizes),
           "--aliases", tree / "fileLookup.plist")


def main(directory: Path) -> None:
    lines = Path(__file__).with_name("resolve.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for line in lines for row in make_scenario(directory, json.loads(line))]
    table = "".join("\t".join(row) + "\n" for row in rows)
    (directory / "scenarios.tsv").write_bytes(table.encode())

    games = os.environ.get("LARDER_GAMES")
    if games:
        make_crystal_craze(directory, Path(games))


if __name__ == "__main__":
    main(empty_directory(Path(sys.argv[1])))
