"""Lookups among mods, aliases and other spellings, and what mods and patches cost to mount."""

from __future__ import annotations

import plistlib
import random
import shutil
from pathlib import Path

from corpora import Corpora, deep_name, files_under, once, write_files, write_questions
from groups import Bench
from results import Ratio

RULES = ["--search-path=data", "--resolution=hd", "--resolution=sd"]
MOD_COUNT, STACKED_MODS, REPLACED, ADDED = 1000, 100, 25, 25


def name_of(path: str) -> str:
    return path.removeprefix("data/")


def write_mods(corpus: Path, paths: list[str]) -> None:
    """Each mod replaces some of the game's files and adds as many, in the game's folders."""
    chance = random.Random(1)
    best_last = sorted(paths, key=lambda path: name_of(path) != path)
    answers = {name_of(path): path for path in best_last}
    game = sorted(answers.values())
    in_mods = {}
    for number in range(MOD_COUNT):
        own = chance.sample(game, REPLACED)
        own += [f"{Path(path).with_name(f'mod-{number}-{n}.png')}"
                for n, path in enumerate(chance.sample(game, ADDED))]
        write_files(corpus / f"trees/{number}", [(path, b"%d" % number) for path in own])
        if number < STACKED_MODS:
            in_mods.update({name_of(path): path for path in own})
    write_questions(corpus, {name: path for name, path in answers.items() if name not in in_mods})
    (corpus / "in-mods").mkdir()
    write_questions(corpus / "in-mods", in_mods)


def modded_game(corpora: Corpora) -> Path:
    tree = corpora.game("wesnoth") / "tree"
    corpus = once(corpora.directory / "modded", lambda new: write_mods(new, files_under(tree)))
    corpora.made_by_larder(corpus / "game.lpak", "pack", tree, *RULES)
    for number in range(MOD_COUNT):
        mod = corpus / f"trees/{number}"
        corpora.made_by_larder(corpus / f"plain/{number}.lpak", "pack", mod)
        if number < STACKED_MODS:
            corpora.made_by_larder(corpus / f"ruled/{number}.lpak", "pack", mod, *RULES)
    return corpus


def aliased_game(corpora: Corpora) -> Path:
    """Every file has an alias, as where a game has changed the format of its art."""
    tree = corpora.game("wesnoth") / "tree"

    def make(corpus: Path) -> None:
        aliases = {f"{path}.old": path for path in files_under(tree)}
        dictionary = {"metadata": {"version": 1}, "filenames": aliases}
        (corpus / "aliases.plist").write_bytes(plistlib.dumps(dictionary))
        write_questions(corpus, aliases)

    corpus = once(corpora.directory / "aliased", make)
    aliases = corpus / "aliases.plist"
    corpora.made_by_larder(corpus / "game.lpak", "pack", tree, "--aliases", aliases)
    return corpus


def patched_multitude(corpora: Corpora) -> Path:
    first = deep_name(0)
    corpus = once(corpora.directory / "200k", lambda new: write_questions(new, {first: first}))
    if not corpora.is_current(corpus / "edit.lpatch"):
        old, new = corpus / "game.lpak", corpus / "edited.lpak"
        with corpora.many_files("deep", 200_000) as tree:
            corpora.made_by_larder(old, "pack", tree)
            shutil.copyfile(tree / deep_name(1), tree / first)
            corpora.made_by_larder(new, "pack", tree)
        corpora.made_by_larder(corpus / "edit.lpatch", "patch", old, new)
    return corpus


def names(bench: Bench) -> None:
    bench.in_process("spellings", bench.corpora.game("wesnoth"))
    bench.in_process("aliases", aliased_game(bench.corpora))


def mods(bench: Bench) -> None:
    corpus = modded_game(bench.corpora)
    bench.in_process("stacks", corpus)
    bench.in_process("many-mounts", corpus)
    bench.in_process("patch-mount", patched_multitude(bench.corpora), "_200k")


FLAT = ["flat_hash_map"]
STACKS = {
    f"hit_{made}_{count}": f"A base name behind {count}, made {words}"
    for made, words in (("ruled", "with the game's rules"), ("plain", "with no rules"))
    for count in (1, 10, 100)
}
GROUPS = [names, mods]
RATIOS = [
    Ratio("hit_vs_flat", "Hit, against a flat map", "hit_flat", FLAT, least=1.5),
    Ratio("hit_stacked_vs_flat", "Hit behind 1, 10 and 100 mods; the worst", "hit_plain_100", FLAT,
          least=1, worst_with=list(STACKS)),
    Ratio("hit_alias_vs_flat", "An alias", "hit_alias", FLAT, least=1),
    Ratio("hit_set_alias_vs_flat", "An alias that the game set", "hit_own_alias", FLAT, least=0.6),
    Ratio("hit_modded_vs_flat", "A name in one of 100 mods", "hit_in_mod", FLAT, least=0.6),
    Ratio("hit_behind_live_vs_flat", "A repeated hit behind a live directory",
          "hit_behind_live_again", FLAT, least=0.6),
    Ratio("hit_spelt_vs_flat", "`./name` and the full path; the worse", "hit_dotted", FLAT,
          least=0.7, worst_with=["hit_full_path"]),
    Ratio("miss_stacked_vs_flat", "Miss behind 100 mods", "miss_stacked", FLAT, least=0.33),
    Ratio("first_stacked_vs_single", "First lookups behind 100 mods, against one pack", "hit_first",
          ["one pack"], "100 mods", least=0.33),
]
OTHER_RATIOS = [
    Ratio("mods_scale", "Mounting ten times the mods: time", "mount_mods",
          ["1,000 mods"], "100 mods", most=15),
    Ratio("mods_scale_memory", "Mounting ten times the mods: memory", "mount_mods_memory",
          ["1,000 mods"], "100 mods", most=15),
    Ratio("patch_over_base_200k", "Mounting a patch over mounting its base, 200,000 files",
          "mount_patch_200k", ["the patch"], "its base", most=3),
]
TABLES = {
    "Names and mods": {
        "hit_flat": "One pack",
        "hit_dotted": "`./name`",
        "hit_full_path": "The full path",
        "hit_alias": "An alias of the pack",
        "hit_own_alias": "An alias that the game set",
        "hit_behind_live_again": "Behind a live directory, again",
        **STACKS,
        "hit_in_mod": "A name in one of 100 mods",
        "miss_stacked": "A miss behind 100 mods",
    },
    "Mounting mods": {
        "hit_first": "Each name's first lookup",
        "mount_mods": "Time to mount",
        "mount_mods_memory": "Memory, with nothing reclaimed",
    },
}
