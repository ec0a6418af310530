"""The groups of measurements that `scripts/bench --only` chooses among."""

from __future__ import annotations

import filecmp
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpora import ZIP, Corpora, run
from results import Figures

DEFAULT_LEVEL = 3


@dataclass
class Bench:
    build: Path
    corpora: Corpora
    scratch: Path
    figures: Figures = field(default_factory=dict)

    @property
    def larder(self) -> Path:
        return self.corpora.larder

    def note(self, measure: str, contender: str, value: float) -> None:
        """Keeps the least of a contender's values."""
        row = self.figures.setdefault(measure, {})
        row[contender] = min(value, row.get(contender, value))

    def in_process(self, measurement: str, corpus: Path, suffix: str = "", name: str = "") -> None:
        """A `name` replaces that of the contender."""
        os.sync()  # Or the writing of a new corpus would still be going on.
        program = self.build / "tests/bench/larder_bench"
        for line in subprocess.check_output([program, measurement, corpus], text=True).splitlines():
            measure, contender, value = line.split("\t")
            self.note(measure + suffix, name or contender, float(value))

    def timed(
        self,
        measure: str,
        contender: str,
        command: Sequence[str | Path],
        cwd: Path | None = None,
        statuses: Sequence[int] = (0,),
    ) -> None:
        """Notes a command's time, and its peak memory as MEASURE_memory."""
        # A child of this process would start with this process's peak; one of `time` does not.
        peak = self.scratch / "peak"
        os.sync()
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "--quiet", "--format=%M", f"--output={peak}", *command],
            cwd=cwd,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        self.note(measure, contender, time.perf_counter() - start)
        if done.returncode not in statuses:
            raise SystemExit(f"{command[0]} failed: {done.stderr.decode(errors='replace')}")
        self.note(f"{measure}_memory", contender, int(peak.read_text()) * 1024)

    def packing(self, tree: Path, output: Path, *options: str) -> list[str | Path]:
        return [self.larder, "pack", tree, "--jobs", "2", "--quiet", "-o", output, *options]

    def fresh(self, name: str) -> Path:
        """A path with no file at it, since a packer would reuse an earlier output."""
        path = self.scratch / name
        path.unlink(missing_ok=True)
        return path


def require_same(a: Path, b: Path, complaint: str) -> None:
    if not filecmp.cmp(a, b, shallow=False):
        raise SystemExit(complaint)


def lookup(bench: Bench) -> None:
    bench.in_process("lookups", bench.corpora.game("wesnoth"))
    bench.in_process("reordered-rules", bench.corpora.variants())


def live(bench: Bench) -> None:
    bench.in_process("live-lookups", bench.corpora.game("wesnoth"))


def million(bench: Bench) -> None:
    corpus = bench.corpora.million()
    bench.in_process("large-index", corpus)
    bench.in_process("mounts", corpus, "_1m")
    bench.in_process("memory", corpus, "_1m")


def mount(bench: Bench) -> None:
    bench.in_process("mounts", bench.corpora.game("wesnoth"))
    bench.in_process("memory", bench.corpora.game("wesnoth"))


def read(bench: Bench) -> None:
    bench.in_process("reads", bench.corpora.game("wesnoth"))


def seek(bench: Bench) -> None:
    bench.in_process("seeks", bench.corpora.large_asset())


def cold(bench: Bench) -> None:
    bench.in_process("cold-reads", bench.corpora.game("wesnoth"))


def threads(bench: Bench) -> None:
    bench.in_process("threaded-lookups", bench.corpora.game("wesnoth"))
    bench.in_process("threaded-reads", bench.corpora.game("wesnoth"))


def patch(bench: Bench) -> None:
    corpus = bench.corpora.patched_game()
    bench.in_process("patched-lookups", corpus)
    bench.in_process("patch-mount", corpus)


def race_packers(bench: Bench, corpus: Path, rounds: int, suffix: str = "") -> None:
    tree, measure = corpus / "tree", "pack" + suffix
    squashing = ["-comp", "zstd", "-Xcompression-level", str(DEFAULT_LEVEL), "-processors", "2"]
    squashing += ["-no-xattrs", "-no-progress", "-quiet"]
    for turn in range(rounds):
        pack, image = bench.fresh("out.lpak"), bench.fresh("out.squashfs")
        bench.timed(measure, "Larder", bench.packing(tree, pack))
        bench.timed(measure, "mksquashfs", ["mksquashfs", tree, image, *squashing])
        if turn % 3 == 0:  # It is slow, and its time hardly varies.
            bench.timed(measure, "zip", [*ZIP, bench.fresh("out.zip"), "."], cwd=tree)

    for contender, output in ("Larder", pack), ("mksquashfs", image), ("zip", corpus / "peer.zip"):
        bench.note("size" + suffix, contender, output.stat().st_size)
    run(bench.larder, "unpack", pack, "--quiet", "-o", bench.scratch / "unpacked")
    run("diff", "--recursive", "--brief", tree, bench.scratch / "unpacked")
    shutil.rmtree(bench.scratch / "unpacked")
    run(*bench.packing(tree, bench.fresh("level.lpak"), f"--level={DEFAULT_LEVEL}"))
    require_same(pack, bench.scratch / "level.lpak", "DEFAULT_LEVEL is not Larder's default level")


def pack(bench: Bench) -> None:
    race_packers(bench, bench.corpora.game("wesnoth"), rounds=5)


def levels(bench: Bench) -> None:
    game, corpus = bench.corpora.game("wesnoth"), bench.scratch / "levels"
    corpus.mkdir(exist_ok=True)
    for part in "tree", "names.txt", "paths.txt":
        bench.fresh(f"levels/{part}").symlink_to(game / part)
    for level in 1, 3, 4, 9:
        name = f"Level {level}"
        for _ in range(3):
            output = bench.fresh("levels/game.lpak")
            bench.timed("pack_level", name, bench.packing(game / "tree", output, f"--level={level}"))
        bench.note("size_level", name, output.stat().st_size)
        bench.in_process("own-reads", corpus, name=name)


def repack(bench: Bench) -> None:
    original, edited = bench.corpora.game("wesnoth") / "tree", bench.corpora.edited_tree()
    output, clean = bench.fresh("out.lpak"), bench.fresh("clean.lpak")
    bench.timed("repack", "clean", bench.packing(original, output, "--level=19"))
    shutil.copyfile(output, clean)
    for tree in edited, original, edited, original:
        bench.timed("repack", "after an edit", bench.packing(tree, output, "--level=19"))
    require_same(output, clean, "a repack differs from a clean pack")


def check(bench: Bench) -> None:
    tree = bench.corpora.game("wesnoth") / "tree"
    small, large = bench.corpora.references(10_000), bench.corpora.references(100_000)
    for _ in range(3):
        bench.timed("check", "pack", bench.packing(tree, bench.fresh("out.lpak")))
        bench.timed("check", "check", [bench.larder, "check", tree], statuses=(0, 1))
        bench.timed("check_scale", "10,000 files", [bench.larder, "check", small])
        bench.timed("check_scale", "100,000 files", [bench.larder, "check", large])


def scale(bench: Bench) -> None:
    for shape in "deep", "flat", "identical":
        for count in 100_000, 1_000_000:
            with bench.corpora.many_files(shape, count) as tree:
                for _ in range(3):
                    output = bench.fresh("out.lpak")
                    bench.timed(f"scale_{shape}", f"{count:,} files", bench.packing(tree, output))
            run(bench.larder, "verify", output)


def supertux(bench: Bench) -> None:
    corpus = bench.corpora.game("supertux")
    for measurement in "lookups", "mounts", "reads":
        bench.in_process(measurement, corpus, "_supertux")
    race_packers(bench, corpus, rounds=2, suffix="_supertux")


def code(bench: Bench) -> None:
    listing = subprocess.check_output(
        ["size", "-A", bench.build / "runtime/liblarder.a"], text=True
    )
    sections = [line.split() for line in listing.splitlines()]
    loaded = (".text", ".rodata", ".data")
    bench.note("code", "Larder", sum(int(s[1]) for s in sections if s and s[0].startswith(loaded)))


GROUPS: dict[str, Callable[[Bench], None]] = {
    group.__name__: group
    for group in (
        *(lookup, live, million, mount, read, seek, cold, threads, patch),
        *(pack, levels, repack, check, scale, supertux, code),
    )
}
