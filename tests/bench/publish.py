"""Writes a full run's figures into docs/internals/benchmarks.md, and its chart beside that."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from results import LOADING, TABLES, Figures, markdown, with_unit

START = "<!-- scripts/bench --publish writes from here -->\n"
END = "<!-- to here -->\n"
PACKAGES = {
    "PhysicsFS": "libphysfs-dev",
    "libzip": "libzip-dev",
    "libziparchive": "android-libziparchive-dev",
    "zip": "zip",
    "mksquashfs": "squashfs-tools",
    "zstd": "libzstd-dev",
    "xdelta3": "xdelta3",
    "Abseil": "libabsl-dev",
    "GCC": "gcc",
}
PANELS = {
    **{measure: LOADING[measure] for measure in ("hit", "miss", "mount", "read_small", "read_all")},
    "pack": "Pack",
}
PANEL_WIDTH, PANEL_HEIGHT, LABEL_WIDTH, LONGEST_BAR, ROW_HEIGHT = 420, 170, 110, 230, 21


def field_of(path: str, pattern: str) -> str:
    found = re.search(pattern, Path(path).read_text(), re.MULTILINE)
    return found[1] if found else "unknown"


def version_of(package: str) -> str:
    version = subprocess.check_output(["dpkg-query", "-W", "-f", "${Version}", package], text=True)
    return re.sub(r"^\d+:|[-+~].*", "", version)


def machine() -> str:
    processor = field_of("/proc/cpuinfo", r"^model name\s*: (.*)")
    system = field_of("/etc/os-release", r'^PRETTY_NAME="(.*)"')
    versions = ", ".join(f"{name} {version_of(package)}" for name, package in PACKAGES.items())
    return f"Measured on {os.cpu_count()} cores of {processor}, under {system}, with {versions}."


def peer_wins(figures: Figures) -> str:
    lines = []
    for heading, measures in TABLES.items():
        for measure, title in measures.items():
            row = figures.get(measure, {})
            best = min(row, key=row.__getitem__, default="Larder")
            if "Larder" in row and not best.startswith("Larder") and row[best] < row["Larder"]:
                lines.append(f"- {heading}, “{title}”: {best}.\n")
    return "### Where a peer wins\n\n" + "".join(lines) + "\n" if lines else ""


def panel(measure: str, row: dict[str, float]) -> list[str]:
    """Bars on a linear scale from zero, shortest first."""
    shapes = [f'<text y="14" font-weight="bold">{PANELS[measure]}</text>']
    for place, name in enumerate(sorted(row, key=row.__getitem__)):
        top = 26 + place * ROW_HEIGHT
        length = max(1.5, LONGEST_BAR * row[name] / max(row.values()))
        colour, weight = ("#c2410c", "bold") if name == "Larder" else ("#94a3b8", "normal")
        text = f'<text y="{top + 12}" font-weight="{weight}"'
        shapes += [
            f'{text} x="{LABEL_WIDTH - 8}" text-anchor="end">{name}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{length:.1f}" height="15" fill="{colour}"/>',
            f'{text} x="{LABEL_WIDTH + length + 6:.1f}">{with_unit(measure, row[name])}</text>',
        ]
    return shapes


def chart(figures: Figures) -> str:
    width, height = 2 * PANEL_WIDTH + 20, 3 * PANEL_HEIGHT + 10
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#1e293b">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        '<text x="20" y="24" fill="#475569">wesnoth-1.16-data; shorter is better</text>',
    ]
    for place, measure in enumerate(PANELS):
        left, top = 20 + place % 2 * PANEL_WIDTH, 38 + place // 2 * PANEL_HEIGHT
        lines += [
            f'<g transform="translate({left} {top})">',
            *panel(measure, figures[measure]),
            "</g>",
        ]
    return "\n".join([*lines, "</svg>\n"])


def publish(figures: Figures, page: Path) -> None:
    before, rest = page.read_text("utf-8").split(START)
    after = rest.split(END)[1]
    picture = page.with_suffix(".svg")
    picture.write_text(chart(figures), "utf-8")
    results = f"\n![Larder beside its peers]({picture.name})\n\n{machine()}\n\n"
    results += markdown(figures) + peer_wins(figures)
    page.write_text(before + START + results + END + after, "utf-8")
