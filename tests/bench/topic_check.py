"""Checking against packing, where the check has the most to do."""

from __future__ import annotations

import random
from pathlib import Path

from corpora import once, write_files
from groups import Bench
from results import Ratio

SEARCH_PATHS = [f"chapter-{number}" for number in range(60)]
RESOLUTIONS = [f"size-{number}" for number in range(6)]
RULES = [f"--search-path={path}" for path in SEARCH_PATHS]
RULES += [f"--resolution={directory}" for directory in RESOLUTIONS]


def make_ruled_game(corpus: Path) -> None:
    """10,000 files of wesnoth's median size, and a source with their 8,000 names. Each name is in
    the last resolution, under any of the search paths, and every fourth in another too."""
    chance = random.Random(1)
    files, names = [], []
    for number in range(8_000):
        directory, base = f"sprites/set-{number % 20}", f"creature-{number}.png"
        home = chance.choice(SEARCH_PATHS)
        larger = [chance.choice(RESOLUTIONS[:-1])] if number % 4 == 0 else []
        for resolution in [RESOLUTIONS[-1], *larger]:
            contents = chance.randbytes(chance.randint(700, 3000))
            files.append((f"{home}/{directory}/{resolution}/{base}", contents))
        names.append(f"{directory}/{base}")
    write_files(corpus / "tree", files)
    (corpus / "game.cpp").write_text("".join(f'load("{name}");\n' for name in names), "utf-8")


def list_data_files(tree: Path, trace: Path) -> Path:
    """With these for a trace, the check reads all that may name a picture or a sound."""
    media = {".png", ".jpg", ".webp", ".ogg", ".wav", ".ttf"}
    paths = (path for path in sorted(tree.rglob("*")) if path.is_file())
    names = (path.relative_to(tree).as_posix() for path in paths if path.suffix not in media)
    trace.write_text("\n".join(names), "utf-8")
    return trace


def unused(bench: Bench) -> None:
    ruled = once(bench.corpora.directory / "many-rules", make_ruled_game)
    wesnoth = bench.corpora.game("wesnoth") / "tree"
    trace = list_data_files(wesnoth, bench.fresh("data.txt"))
    cases: list[tuple[str, Path, list[str], list[str]]] = [
        ("check_rules", ruled / "tree", RULES, [f"--code={ruled / 'game.cpp'}"]),
        ("check_unused", wesnoth, [], [f"--trace={trace}"]),
    ]
    for measure, tree, rules, code in cases:
        check: list[str | Path] = [bench.larder, "check", tree, "--jobs=2", "--unused"]
        for _ in range(3):
            bench.timed(measure, "pack", bench.packing(tree, bench.fresh("out.lpak"), *rules))
            bench.timed(measure, "check", [*check, *rules, *code], statuses=(0, 1))


CASES = {
    "check_rules": "10,000 files named in code, under 60 search paths and 6 resolutions",
    "check_unused": "wesnoth, with --unused and every data file loaded",
}
GROUPS = [unused]
RATIOS = [
    Ratio(f"{measure}_over_pack", f"Checking over packing: {title}", measure, ["check"], "pack",
          most=2)
    for measure, title in CASES.items()
]
OTHER_RATIOS: list[Ratio] = []
TABLES = {"Checking and packing": CASES}
