"""What the figures mean: their titles and units, the ratios with their targets, and the tables."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Figures = dict[str, dict[str, float]]  # by measure, then by contender; seconds or bytes


class Ratio(NamedTuple):
    """The least figure among `over`, divided by that of `under`."""

    key: str
    title: str
    measure: str
    over: Sequence[str]
    under: str = "Larder"
    least: float | None = None
    most: float | None = None
    worst_with: Sequence[str] = ()  # further measures, of which the least ratio counts

    def value(self, figures: Figures) -> float:
        rows = [figures[measure] for measure in (self.measure, *self.worst_with)]
        return min(row[name] / row[self.under] for row in rows for name in self.over)

    def target(self) -> str:
        if self.least is not None:
            return f"≥ {self.least:g}"
        return "" if self.most is None else f"≤ {self.most:g}"

    def is_met(self, figures: Figures) -> bool:
        return (self.least or 0) <= self.value(figures) <= (self.most or math.inf)


MAP = ["unordered_map"]
MAPPED = "Larder, mapped"
ARCHIVES = ["PhysicsFS", "libzip", "libziparchive"]
READERS = [*ARCHIVES, "loose files"]
SHAPES = {"deep": "deep directories", "flat": "one directory", "identical": "identical files"}

# fmt: off
RATIOS = [
    Ratio("hit_vs_map", "Hit, against a warm map", "hit", MAP, least=1.5),
    Ratio("hit_rules_vs_map", "Hit under reordered rules, against a warm map", "hit_rules", MAP, least=1.3),
    Ratio("hit_1m_vs_map", "Hit among a million, against a warm map", "hit_1m", MAP, least=2),
    Ratio("batch_1m_vs_map", "The same, batched", "hit_1m", MAP, "Larder, batched", least=5),
    Ratio("hit_vs_physfs", "Hit, against PhysicsFS", "hit", ["PhysicsFS"], least=50),
    Ratio("miss_vs_best", "Miss, against the fastest peer", "miss", MAP + READERS, least=1.3),
    Ratio("mount_vs_best", "Mount, against the fastest archive", "mount", ARCHIVES, least=0.3),
    Ratio("read_small_vs_best", "Read small files, against the fastest peer", "read_small", READERS, least=2.2),
    Ratio("read_all_vs_best", "Read everything, against the fastest peer", "read_all", READERS, least=1.2),
    Ratio("mount_mapped_vs_best", "Mount, mapped", "mount", ARCHIVES, MAPPED, least=3),
    Ratio("read_small_mapped_vs_best", "Read small files, mapped", "read_small", READERS, MAPPED, least=3.5),
    Ratio("read_all_mapped_vs_best", "Read everything, mapped", "read_all", READERS, MAPPED, least=1.7),
    Ratio("seek_vs_physfs", "Seek and read, against PhysicsFS", "seek", ["PhysicsFS"], least=20),
    Ratio("pack_vs_zip", "Pack, against zip", "pack", ["zip"], least=7),
    Ratio("pack_vs_squashfs", "Pack, against mksquashfs", "pack", ["mksquashfs"], least=1),
    Ratio("size_vs_zip", "Size, against zip", "size", ["zip"], least=0.98),
]
OTHER_RATIOS = [
    Ratio("mount_vs_physfs", "Mount, against PhysicsFS", "mount", ["PhysicsFS"], least=300),
    Ratio("cold_vs_best", "Cold start, against the fastest peer", "read_cold", READERS),
    Ratio("repack_vs_clean", "A clean pack over a repack", "repack", ["clean"], "after an edit", least=10),
    Ratio("patched_over_plain", "A patched hit over a plain one", "hit_patched", ["patched"], "plain", most=1.5),
    Ratio("patch_over_base", "Mounting a patch over mounting its base", "mount_patch", ["the patch"], "its base", most=3),
    Ratio("hit_two_threads", "Hits a second, two threads over one", "hit_threads", ["one thread"], "two threads"),
    Ratio("read_two_threads", "Reads a second, two threads over one", "read_threads", ["one thread"], "two threads"),
    Ratio("check_over_pack", "Checking over packing", "check", ["check"], "pack", most=2),
    Ratio("check_scale", "Checking ten times the files", "check_scale", ["100,000 files"], "10,000 files"),
    *(
        Ratio(f"scale_{shape}{suffix}", f"Packing ten times the files, {words}: {what}",
              f"scale_{shape}{suffix}", ["1,000,000 files"], "100,000 files", most=10)
        for shape, words in SHAPES.items()
        for suffix, what in (("", "time"), ("_memory", "memory"))
    ),
]
# fmt: on

LOADING = {
    "hit": "Hit",
    "miss": "Miss, live fallback off",
    "mount": "Open, mount and first lookup",
    "mount_memory": "Private memory of that",
    "read_small": "Read all files under 16 KB",
    "read_all": "Read everything",
    "read_cold": "Cold cache: mount, read 1,000 files",
    "seek": "Random 4 KiB read in 8 MiB of text",
    "hit_rules": "Hit, 10,000 names, rules reordered",
    "hit_1m": "Hit among a million names",
}
TABLES = {
    "Loading": LOADING,
    "Loading supertux-data": {f"{measure}_supertux": title for measure, title in LOADING.items()},
    "Packing": {
        "pack": "wesnoth: time",
        "size": "wesnoth: size",
        "pack_memory": "wesnoth: peak memory",
        "pack_supertux": "supertux: time",
        "size_supertux": "supertux: size",
        "pack_supertux_memory": "supertux: peak memory",
    },
    "Levels": {"pack_level": "Pack", "size_level": "Size", "read_own": "Read everything"},
    "Packing many files": {
        f"scale_{shape}{suffix}": f"{words.capitalize()}: {what}"
        for shape, words in SHAPES.items()
        for suffix, what in (("", "time"), ("_memory", "peak memory"))
    },
}
LARDER_ALONE = {
    "miss_live": "Miss, live fallback on",
    "hit_behind_live_first": "Hit behind a live directory, the first time",
    "mount_1m": "Mount a million names",
    "mount_memory_1m": "Private memory of that",
    "hit_threads": "Time per hit",
    "read_threads": "Read and compare everything",
    "hit_patched": "Hit",
    "mount_patch": "Mount a patch of one file",
    "mount_patch_200k": "The same at 200,000 files",
    "repack": "Pack at level 19",
    "check": "wesnoth",
    "check_scale": "Check",
    "code": "Code and data of the core runtime, without zstd",
}


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def with_unit(measure: str, value: float) -> str:
    if measure.startswith("size"):
        return f"{value / 1e6:.1f} MB" if value >= 1e6 else f"{value / 1e3:,.1f} kB"
    if "memory" in measure or measure == "code":
        return f"{value / 2**20:.1f} MiB" if value >= 2**20 else f"{value / 2**10:.0f} KiB"
    for unit, scale in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if value >= scale:
            return f"{three_digits(value / scale)} {unit}"
    return f"{three_digits(value / 1e-9)} ns"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Markdown that also reads well in a terminal; nothing if there are no rows."""
    lines = [header, *rows]
    if len(lines) == 1:
        return ""
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    text = "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)
    return f"### {title}\n\n{text}\n"


def measured(ratios: Sequence[Ratio], figures: Figures) -> list[Ratio]:
    return [ratio for ratio in ratios if ratio.measure in figures]


def ratio_table(title: str, ratios: Sequence[Ratio], figures: Figures) -> str:
    rows = [
        [
            f"`{ratio.key}`",
            ratio.title,
            three_digits(ratio.value(figures)),
            ratio.target() + ("" if ratio.is_met(figures) else ", **missed**"),
        ]
        for ratio in measured(ratios, figures)
    ]
    return table(title, ["Key", "What", "Ratio", "Target"], rows)


def figure_table(title: str, measures: dict[str, str], figures: Figures) -> str:
    present = [measure for measure in measures if measure in figures]
    columns = list(dict.fromkeys(name for measure in present for name in figures[measure]))

    def cell(measure: str, name: str) -> str:
        row = figures[measure]
        if name not in row:
            return ""
        text = with_unit(measure, row[name])
        return f"**{text}**" if "Larder" in row and row[name] == min(row.values()) else text

    rows = [[measures[measure], *(cell(measure, name) for name in columns)] for measure in present]
    return table(title, ["", *columns], rows)


def markdown(figures: Figures) -> str:
    alone = [
        [title if name == "Larder" else f"{title}, {name}", with_unit(measure, value)]
        for measure, title in LARDER_ALONE.items()
        for name, value in figures.get(measure, {}).items()
    ]
    return (
        ratio_table("Ratios", RATIOS, figures)
        + ratio_table("Other ratios", OTHER_RATIOS, figures)
        + "".join(figure_table(title, measures, figures) for title, measures in TABLES.items())
        + table("Larder alone", ["", "Figure"], alone)
    )
