"""Measures Larder beside its peers. docs/internals/benchmarks.md gives the method."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpora import Corpora
from groups import GROUPS, Bench
from publish import publish
from results import OTHER_RATIOS, RATIOS, Figures, markdown, measured
from topics import enrol_topics

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build-bench"


def group_list(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if name not in GROUPS:
            raise argparse.ArgumentTypeError(f"{name!r} is none of {', '.join(GROUPS)}")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the results here")
    parser.add_argument(
        "--data",
        type=Path,
        default=BUILD / "data",
        metavar="DIR",
        help="where the trees are kept between runs (default: build-bench/data)",
    )
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument(
        "--only",
        type=group_list,
        default=list(GROUPS),
        metavar="GROUP,...",
        help=f"some of: {', '.join(GROUPS)}",
    )
    extent.add_argument(
        "--publish", action="store_true", help="rewrite docs/internals/benchmarks.md's results"
    )
    return parser.parse_args()


def write_json(figures: Figures, path: Path) -> None:
    results: dict[str, object] = {
        name: {ratio.key: round(ratio.value(figures), 4) for ratio in measured(ratios, figures)}
        for name, ratios in (("ratios", RATIOS), ("other_ratios", OTHER_RATIOS))
    }
    path.write_text(json.dumps({**results, "figures": figures}, indent=2) + "\n")


def main() -> None:
    enrol_topics()
    arguments = parse_arguments()
    data = arguments.data.resolve()
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        bench = Bench(BUILD, Corpora(data, BUILD / "larder"), Path(scratch))
        for name in arguments.only:
            start = time.monotonic()
            GROUPS[name](bench)
            print(f"Measured {name} in {time.monotonic() - start:.0f} s", file=sys.stderr)
            if arguments.json:  # After each group, so that a later failure loses nothing.
                write_json(bench.figures, arguments.json)
    print("\n" + markdown(bench.figures), end="")
    if arguments.publish:
        publish(bench.figures, ROOT / "docs/internals/benchmarks.md")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
