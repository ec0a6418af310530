"""Delta patches beside zstd and xdelta3, for four kinds of change to wesnoth."""

from __future__ import annotations

import os
import random
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from corpora import files_under, once, run, write_files
from groups import Bench, require_same
from results import Ratio

Files = dict[str, bytes | str]  # by path: the bytes, or the file that has them
ALLOWANCE = 2048  # for what a bare zstd frame lacks: ids, hashes and a container
PLAIN = "Larder, no --delta"


def add_lines(files: dict[str, Path], _: Bench) -> Files:
    """Each file gets a line of its own, at a place of its own."""
    chance = random.Random(1)

    def edited(path: Path) -> bytes | str:
        text = path.read_bytes()
        if not text or b"\0" in text:
            return str(path)
        lines = text.splitlines(keepends=True)
        lines.insert(chance.randrange(len(lines)), b"# Note %d.\n" % chance.randrange(10**6))
        return b"".join(lines)

    return {name: edited(path) for name, path in files.items()}


def move_all(files: dict[str, Path], _: Bench) -> Files:
    """Into a folder for each extension, which changes their order too."""
    return {f"{path.suffix[1:] or 'other'}/{name}": str(path) for name, path in files.items()}


def tag_sounds(files: dict[str, Path], _: Bench) -> Files:
    def tagged(path: Path) -> bytes:
        return path.read_bytes() + (b"TAG" + path.stem.encode()[:30]).ljust(128, b"\0")

    return {
        name: tagged(path) if path.suffix in (".ogg", ".wav") else str(path)
        for name, path in files.items()
    }


def add_images(files: dict[str, Path], bench: Bench) -> Files:
    other = bench.corpora.game("supertux") / "tree"
    images = [name for name in files_under(other) if name.endswith(".png")]
    added = {f"images/new/{name}": str(other / name) for name in images[::len(images) // 100][:100]}
    return {**{name: str(path) for name, path in files.items()}, **added}


Change = Callable[[dict[str, Path], Bench], Files]
CHANGES: dict[str, tuple[str, Change]] = {
    "lines": ("A line added to every text file", add_lines),
    "moved": ("Every file moved", move_all),
    "tags": ("A tag added to each sound", tag_sounds),
    "images": ("100 new images", add_images),
}


def write_changed(bench: Bench, change: Change, tree: Path) -> None:
    original = bench.corpora.game("wesnoth") / "tree"
    files = {name: original / name for name in files_under(original)}
    write_files(tree, change(files, bench).items())


def tar(bench: Bench, tree: Path, name: str) -> Path:
    """In order and without times or owners, so that the peers pay for none of those."""
    output = bench.fresh(name)
    plain = ["--sort=name", "--mtime=@0", "--owner=0", "--group=0", "--numeric-owner", "--mode=644"]
    run("tar", *plain, "--hard-dereference", "-cf", output, "-C", tree, ".")
    return output


def race_peers(bench: Bench, key: str, old: Path, new: Path) -> None:
    patch, result = bench.scratch / "peer.patch", bench.scratch / "peer.tar"
    zstd = ["zstd", "-qf", "--long", "--memory=1024MB", f"--patch-from={old}"]
    xdelta = ["xdelta3", "-f", "-B", str(old.stat().st_size), "-s", str(old)]
    commands: dict[str, tuple[list[str | Path], list[str | Path]]] = {
        "zstd": ([*zstd, "-3", new, "-o", patch], [*zstd, "-d", patch, "-o", result]),
        "xdelta3": ([*xdelta, "-e", new, patch], [*xdelta, "-d", patch, result]),
    }
    for name, (make, apply) in commands.items():
        bench.timed(f"delta_make_{key}", name, make)
        bench.note(f"size_delta_{key}", name, patch.stat().st_size)
        bench.timed(f"delta_apply_{key}", name, apply)
        require_same(new, result, f"{name} did not give the new tree")
        result.unlink()


def race_larder(bench: Bench, key: str, old: Path, tree: Path) -> None:
    """larder_bench folds `delta` into `edit.lpatch`, mounts that, and compares it with `tree`."""
    corpus = bench.scratch / "delta"
    corpus.mkdir()
    (corpus / "game.lpak").symlink_to(old)
    (corpus / "tree").symlink_to(tree)
    new = corpus / "new.lpak"
    run(*bench.packing(tree, new))
    patching: list[str | Path] = [bench.larder, "patch", old, new, "--quiet", "-o"]

    bench.timed(f"delta_make_{key}", "Larder", [*patching, corpus / "delta", "--delta"])
    bench.note(f"size_delta_{key}", "Larder", (corpus / "delta").stat().st_size)
    folding: list[str | Path] = [bench.build / "tests/bench/larder_bench", "fold", corpus]
    bench.timed(f"delta_apply_{key}", "Larder", folding)
    bench.note(f"size_folded_{key}", "Larder", (corpus / "edit.lpatch").stat().st_size)
    bench.in_process("folded-mount", corpus, f"_{key}")

    os.remove(corpus / "edit.lpatch")
    bench.timed(f"delta_make_{key}", PLAIN, [*patching, corpus / "edit.lpatch"])
    bench.note(f"size_delta_{key}", PLAIN, (corpus / "edit.lpatch").stat().st_size)
    bench.in_process("folded-mount", corpus, f"_{key}", name=PLAIN)
    shutil.rmtree(corpus)


def delta(bench: Bench) -> None:
    game = bench.corpora.game("wesnoth")
    old_tar = tar(bench, game / "tree", "old.tar")
    for key, (_, change) in CHANGES.items():
        tree = once(game.with_name(f"wesnoth-{key}"), partial(write_changed, bench, change))
        race_larder(bench, key, game / "game.lpak", tree)
        race_peers(bench, key, old_tar, tar(bench, tree, "new.tar"))
    for name in "old.tar", "new.tar":
        bench.fresh(name)
    rows = [bench.figures[f"size_delta_{key}"] for key in CHANGES]
    worst = min(rows, key=lambda row: (row["zstd"] + ALLOWANCE) / row["Larder"])
    bench.figures["size_delta_worst"] = {**worst, "zstd": worst["zstd"] + ALLOWANCE}


GROUPS = [delta]
RATIOS = [
    Ratio("delta_vs_zstd", "A delta's size, against zstd: the worst of four changes",
          "size_delta_worst", ["zstd"], least=0.8),
]
OTHER_RATIOS: list[Ratio] = []
TABLES = {
    f"Patches: {title[0].lower()}{title[1:]}": {
        f"size_delta_{key}": "Download",
        f"delta_make_{key}": "Make it",
        f"delta_make_{key}_memory": "Peak memory of that",
        f"delta_apply_{key}": "Apply it, once",
        f"delta_apply_{key}_memory": "Peak memory of that",
        f"size_folded_{key}": "The folded patch, on the device",
        f"delta_mount_{key}": "Mount the patch, at each start",
        f"delta_mount_memory_{key}": "Heap that it keeps",
    }
    for key, (title, _) in CHANGES.items()
}
