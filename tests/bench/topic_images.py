"""Packs made with --images, beside the default pack, and beside WebP, QOI and optipng.

Times run from the name to the pixels, as processor time, and every picture is compared. The peers
are slow to encode, so they run on a seeded sample of each game's pictures.
"""

from __future__ import annotations

import random
import shutil
from functools import partial
from pathlib import Path

from corpora import ZIP, files_under, once, run, write_files, write_questions
from groups import Bench
from results import Ratio

GAMES = {"wesnoth": "", "supertux": "_supertux"}  # with the suffix of their measures
SAMPLE = 150
REPAINTED = 10


def pictures_of(game: Path) -> list[str]:
    return [name for name in files_under(game / "tree") if name.endswith(".png")]


def link_pictures(game: Path, names: list[str], corpus: Path) -> None:
    write_files(corpus / "tree", [(name, f"{game}/tree/{name}") for name in names])
    write_questions(corpus, {name: name for name in names})


def make_sample(bench: Bench, game: Path, corpus: Path) -> None:
    names = random.Random(1).sample(pictures_of(game), SAMPLE)
    link_pictures(game, names, corpus)
    bench.in_process("encode-for-peers", corpus)
    shutil.copytree(corpus / "tree", corpus / "optipng")
    run("optipng", "-o2", "-quiet", "--", *names, cwd=corpus / "optipng")


def make_repaints(bench: Bench, game: Path, corpus: Path) -> None:
    by_size = {
        (game / "tree" / name).stat().st_size: name for name in pictures_of(game)
    }  # no copies
    link_pictures(game, [by_size[size] for size in sorted(by_size)[-REPAINTED:]], corpus)
    bench.in_process("repaint", corpus)


def workplace(bench: Bench, source: Path) -> Path:
    """An empty corpus with the questions of another."""
    corpus = bench.scratch / "images"
    shutil.rmtree(corpus, ignore_errors=True)
    corpus.mkdir()
    for part in "names.txt", "paths.txt":
        (corpus / part).symlink_to(source / part)
    return corpus


def race_whole_game(bench: Bench, game: Path, repaints: Path, suffix: str) -> None:
    corpus = workplace(bench, game)
    (corpus / "keep").symlink_to(game)
    bench.timed(f"images_pack{suffix}", "zip", [*ZIP, corpus / "out.zip", "."], cwd=game / "tree")
    for form in "png", "pvr":
        bench.timed(
            f"images_pack{suffix}",
            form,
            bench.packing(game / "tree", corpus / form / "game.lpak", f"--images={form}"),
        )
    for form in "keep", "png", "pvr":
        bench.note(f"size_images{suffix}", form, (corpus / form / "game.lpak").stat().st_size)
    for _ in range(2):
        bench.in_process("images", corpus, suffix)

    edited = files_under(repaints / "after")[0]
    files = {name: f"{game}/tree/{name}" for name in files_under(game / "tree")}
    write_files(corpus / "edited", {**files, edited: f"{repaints}/after/{edited}"}.items())
    for form in "png", "pvr":
        bench.timed(
            f"images_repack{suffix}",
            form,
            bench.packing(corpus / "edited", corpus / form / "game.lpak", f"--images={form}"),
        )
        bench.figures[f"images_clean_over_repack_{form}{suffix}"] = {
            "clean": bench.figures[f"images_pack{suffix}"][form],
            "repack": bench.figures[f"images_repack{suffix}"][form],
        }


def race_patches(bench: Bench, repaints: Path, suffix: str) -> None:
    corpus = workplace(bench, repaints)
    for form in "keep", "png":
        old, new, delta = (corpus / f"{form}.{part}" for part in ("old", "new", "delta"))
        run(*bench.packing(repaints / "before", old, f"--images={form}"))
        shutil.copy(old, new)  # which spares compressing what has not changed
        run(*bench.packing(repaints / "after", new, f"--images={form}"))
        run(bench.larder, "patch", old, new, "--delta", "-o", delta)
        bench.note(f"size_images_patch{suffix}", form, delta.stat().st_size)


def race_peers(bench: Bench, sample: Path, suffix: str) -> None:
    """Each peer's files go into a default pack, which compresses them if it can."""
    corpus = workplace(bench, sample)
    packs = {
        **{form: ("tree", [f"--images={form}"]) for form in ("keep", "png", "pvr")},
        "pvr, growth 50": ("tree", ["--images=pvr", "--image-growth=50"]),
        **{peer: (peer, []) for peer in ("optipng", "WebP", "QOI")},
    }
    for name, (tree, options) in packs.items():
        run(*bench.packing(sample / tree, corpus / name / "game.lpak", *options))
        bench.note(f"size_images_peers{suffix}", name, (corpus / name / "game.lpak").stat().st_size)
    for _ in range(3):
        bench.in_process("image-peers", corpus, suffix)


def images(bench: Bench) -> None:
    for name, suffix in GAMES.items():
        game = bench.corpora.game(name)
        repaints = once(game.with_name(f"{name}-repaints"), partial(make_repaints, bench, game))
        sample = once(game.with_name(f"{name}-pictures"), partial(make_sample, bench, game))
        race_whole_game(bench, game, repaints, suffix)
        race_patches(bench, repaints, suffix)
        race_peers(bench, sample, suffix)
    shutil.rmtree(bench.scratch / "images")


def worse_game(key: str, title: str, measure: str, over: str, under: str, least: float) -> Ratio:
    return Ratio(key, title, measure, [over], under, least, worst_with=[f"{measure}_supertux"])


GROUPS = [images]
RATIOS = [
    worse_game(
        "images_vs_libpng",
        "Pictures as `png`, in libpng (aim 3)",
        "images_libpng",
        "keep",
        "png",
        1.8,
    ),
    worse_game(
        "images_vs_stb", "Pictures as `png`, in stb_image (aim 4)", "images_stb", "keep", "png", 2
    ),
    worse_game(
        "images_pvr_vs_libpng",
        "Pictures as `pvr`, against libpng and premultiplying (aim 7)",
        "images_engine",
        "keep",
        "pvr",
        3,
    ),
    worse_game(
        "images_size_vs_png",
        "The default pack's size over that with `png` (aim 1.2)",
        "size_images",
        "keep",
        "png",
        1,
    ),
    worse_game(
        "images_patch_vs_png",
        "A repaint's delta by default, over that with `png` (aim 200)",
        "size_images_patch",
        "keep",
        "png",
        25,
    ),
]
OTHER_RATIOS = [
    worse_game(
        "images_size_vs_pvr",
        "The default pack's size over that with `pvr`",
        "size_images",
        "keep",
        "pvr",
        0.953,
    ),
    *(
        worse_game(
            f"images_{form}_pack_vs_zip",
            f"Packing with `{form}`, against zip",
            "images_pack",
            "zip",
            form,
            0.1,
        )
        for form in ("png", "pvr")
    ),
    *(
        worse_game(
            f"images_{form}_repack_vs_clean",
            f"A clean pack with `{form}` over a repack",
            f"images_clean_over_repack_{form}",
            "clean",
            "repack",
            5,
        )
        for form in ("png", "pvr")
    ),
]
TABLES = {
    "Pictures, by the form of `--images`": {
        f"{measure}{suffix}{memory}": f"{name}: {title}"
        for name, suffix in GAMES.items()
        for measure, memory, title in [
            ("images_libpng", "", "load all, by libpng"),
            ("images_stb", "", "load all, by stb_image"),
            ("images_engine", "", "load all, premultiplied"),
            ("size_images", "", "the whole pack"),
            ("size_images_patch", "", f"a delta for 32 by 32 pixels of its {REPAINTED} largest"),
            ("images_pack", "", "a clean pack"),
            ("images_pack", "_memory", "peak memory of that"),
            ("images_repack", "", "a repack after one edit"),
        ]
    },
    f"Pictures in other formats: {SAMPLE} of each game": {
        f"{measure}{suffix}": f"{name}: {title}"
        for name, suffix in GAMES.items()
        for measure, title in [
            ("images_peers", "load all"),
            ("images_growth", "load all, premultiplied"),
            ("size_images_peers", "their pack"),
        ]
    },
}
