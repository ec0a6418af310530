"""The loading queue, and a first screen from a pack that is still on its server."""

from __future__ import annotations

import random
import sys
from pathlib import Path

from corpora import run, write_files
from groups import Bench
from results import Ratio

sys.path.append(str(Path(__file__).parents[1] / "http"))
from servers import Server  # noqa: E402

SCREEN_FILES = 200
LARGEST_SCREEN_FILE = 256 * 1024


def queue(bench: Bench) -> None:
    bench.in_process("queue", bench.corpora.game("wesnoth"))


def remote(bench: Bench) -> None:
    game = bench.corpora.game("wesnoth").resolve()
    site = bench.scratch / "site"
    site.mkdir(exist_ok=True)
    for name, target in ("tree", "tree"), ("unordered.lpak", "game.lpak"):
        (site / name).unlink(missing_ok=True)
        (site / name).symlink_to(game / target)

    # The corpus's names are in random order, so these lie all over the tree.
    names = [name for name in (game / "names.txt").read_text().splitlines()
             if (game / "tree" / name).stat().st_size <= LARGEST_SCREEN_FILE][:SCREEN_FILES]
    for listing in "names.txt", "paths.txt":
        (site / listing).write_text("".join(name + "\n" for name in names))
    run(*bench.packing(game / "tree", site / "game.lpak", "--order", str(site / "names.txt")))

    with Server(site, latency=0.05, bits_a_second=50e6) as server:
        (site / "url.txt").write_text(server.url)
        bench.in_process("first-screen", site)


def priorities(bench: Bench) -> None:
    for count in 2_000, 20_000:
        site = bench.scratch / f"priorities-{count}"
        chance = random.Random(1)
        names = [f"tiles/{number:05}.bin" for number in range(count)]
        write_files(site / "tree", [(name, chance.randbytes(1000)) for name in names])
        run(*bench.packing(site / "tree", site / "game.lpak"))
        # Each name is more urgent than the one before.
        for suffix, order in ("", names), ("_shuffled", chance.sample(names, count)):
            for listing in "names.txt", "paths.txt":
                (site / listing).write_text("".join(name + "\n" for name in order))
            bench.in_process("priorities", site.resolve(), suffix, f"{count:,} files")


GROUPS = [queue, remote, priorities]
RATIOS = [
    Ratio("first_screen_vs_whole", "First screen, against downloading the whole pack",
          "first_screen", ["whole pack"], least=15),
    Ratio("first_screen_vs_loose", "First screen, against fetching its files loose",
          "first_screen", ["loose files"], least=1.5),
    Ratio("queue_vs_serial", "Load everything: a queue on two threads, against one loop",
          "load_and_keep", ["one loop"], "queue", least=1.5),
]
OTHER_RATIOS = [
    Ratio("queue_vs_serial_dropped", "The same, if each file is freed at once and unread",
          "load_and_drop", ["one loop"], "queue"),
    Ratio("priorities_scale", "Ten times the requests with priorities, on a remote pack",
          "priorities", ["20,000 files"], "2,000 files"),
    Ratio("priorities_scale_shuffled", "The same, with the priorities in random order",
          "priorities_shuffled", ["20,000 files"], "2,000 files"),
]
TABLES = {
    "From a server": {"first_screen": "Mount wesnoth and read 200 files"},
    "Requests with priorities": {
        "priorities": "Load a remote pack from its last file to its first: processor time",
        "priorities_shuffled": "The same, in random order",
    },
    "The loading queue": {
        "load_and_keep": "Load everything, and keep it",
        "load_and_drop": "Load everything, and free each file at once",
    },
}
