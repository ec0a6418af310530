"""Fifty signed releases of an eighth of wesnoth, and a player who takes each one."""

from __future__ import annotations

import json
import random
import shutil
import subprocess
from pathlib import Path
from typing import Any

from corpora import files_under, run, write_files
from groups import Bench
from results import Ratio

RELEASES = 50
EDITS = 10  # text files in each release, beside one new image
ALLOWANCE = 8192


def ask(bench: Bench, *words: str | Path) -> dict[str, Any]:
    answer: dict[str, Any] = json.loads(subprocess.check_output([bench.larder, *words, "--json"]))
    return answer


def edit(file: Path, chance: random.Random) -> None:
    lines = file.read_bytes().splitlines(keepends=True)
    lines.insert(chance.randrange(len(lines) + 1), b"# Note %d.\n" % chance.randrange(10**6))
    file.write_bytes(b"".join(lines))


def updates(bench: Bench) -> None:
    original, home = bench.corpora.game("wesnoth") / "tree", bench.scratch / "updates"
    tree, pack, site = home / "tree", home / "game.lpak", home / "site"
    names = files_under(original)
    write_files(tree, ((name, (original / name).read_bytes()) for name in names[::8]))
    texts = [name for name in names[::8] if name.endswith((".cfg", ".lua"))]
    chance = random.Random(1)
    images = chance.sample([name for name in names[1::8] if name.endswith(".png")], RELEASES)
    run(bench.larder, "keygen", "-o", home / "key", "--quiet")
    signed = ["--sign", str(home / "key.secret")]

    def release() -> int:
        run(*bench.packing(tree, pack, *signed))
        return int(ask(bench, "publish", pack, "--to", site, *signed)["patch_bytes"])

    release()
    shutil.copyfile(pack, home / "first.lpak")
    costs: list[tuple[int, int]] = []
    for image in images:
        for name in chance.sample(texts, EDITS):
            edit(tree / name, chance)
        write_files(tree, [(image, (original / image).read_bytes())])
        patch = release()
        player = ask(bench, "update", home / "first.lpak", "--from", site, "--state",
                     home / "state", "--trust", home / "key.public")
        costs.append((player["received"], patch))

    received, patch = max(costs, key=lambda cost: cost[0] / (1.2 * cost[1] + ALLOWANCE))
    bench.figures["size_update_one"] = {"received": received, "allowed": 1.2 * patch + ALLOWANCE}
    bench.figures["size_update_all"] = {
        "received": sum(cost[0] for cost in costs),
        "patches": sum(cost[1] for cost in costs),
    }
    kept = sum(file.stat().st_size for file in (home / "state").rglob("*") if file.is_file())
    bench.figures["size_update_disk"] = {"updated": kept, "fresh": pack.stat().st_size}
    bench.in_process("updated-game", home)
    shutil.rmtree(home)


GROUPS = [updates]
RATIOS: list[Ratio] = []
OTHER_RATIOS = [
    Ratio("update_one_behind", "One release behind, at worst: over 1.2 patches and 8 KiB",
          "size_update_one", ["received"], "allowed", most=1),
    Ratio("update_total", "Fifty updates: the bytes received over those of their patches",
          "size_update_all", ["received"], "patches", most=2),
    Ratio("updated_over_fresh", "Start and read everything: after fifty updates, over a fresh pack",
          "update_read", ["updated"], "fresh", most=2),
    Ratio("updated_start_over_fresh", "The start alone", "update_start", ["updated"], "fresh"),
]
TABLES = {
    "After fifty updates": {
        "update_start": "Start",
        "update_read": "Start and read everything",
        "size_update_disk": "The state directory, and the pack",
    },
    "Updating a running game": {"update_call": "The longest call"},
}
