"""Hot reload: what a poll costs with 10,000 files looked up, and how soon an edit is told."""

from __future__ import annotations

from pathlib import Path

from corpora import once, write_files, write_questions
from groups import Bench
from results import Ratio


def make_edited_tree(corpus: Path) -> None:
    """Every name passes over an hd variant that is not there, which must be watched too."""
    places = [(f"sprites/chapter-{n % 100}", f"creature-{n}.png") for n in range(10_000)]
    answers = {f"{folder}/{base}": f"res/{folder}/sd/{base}" for folder, base in places}
    write_files(corpus / "tree", [(path, path.encode()) for path in answers.values()])
    write_questions(corpus, answers)


def watch(bench: Bench) -> None:
    bench.in_process("watch", once(bench.corpora.directory / "watched", make_edited_tree))


GROUPS = [watch]
RATIOS = [
    Ratio("frame_vs_idle_poll", "A 60 Hz frame, against a poll of 10,000 files that finds nothing",
          "watch_poll", ["a 60 Hz frame"], least=100),
    Ratio("second_vs_edit_delay", "A second, against the longest wait to hear of an edit",
          "watch_delay", ["a second"], least=1),
    Ratio("budget_vs_longest_poll", "4 ms, against the longest poll of 10,000 files",
          "watch_longest_poll", ["4 ms"], least=1),
    Ratio("frame_vs_watching", "A 60 Hz frame, against all the processor time of watching in it",
          "watch_processor", ["a 60 Hz frame"], least=20),
]
OTHER_RATIOS: list[Ratio] = []
TABLES = {
    "Hot reload of 10,000 files": {
        "watch_poll": "A poll that finds nothing",
        "watch_processor": "Processor time of all threads, each frame",
        "watch_longest_poll": "The longest poll, also after lookups, edits and new rules",
        "watch_delay": "From an edit to the callback",
    },
}
