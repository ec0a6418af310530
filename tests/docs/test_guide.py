"""Follows the guide from its first page to its last, as a reader would.

console   Each command is run. The lines after it must appear in that order; "..." is any text.
diff      It is applied to the one file of the game that has its old lines.
c, cmake  After "Save this as `FILE`" it is saved. Otherwise it must be part of the game's files.
"""

import os
import re
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"(?:Save this as `(\S+)`:\n\n)?```(\w*)\n(.*?)```", re.DOTALL)
FAILS = re.compile(r"error: |^not found", re.MULTILINE)
PATIENCE = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def squeezed(text):
    return " ".join(text.split())


class Reader(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="larder-")
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name)
        self.directory = self.home / "larder"
        self.directory.mkdir()
        (self.directory / "samples").symlink_to(ROOT / "samples")
        (self.directory / "build").symlink_to(os.environ["LARDER_BUILD"])
        self.environment = {
            "HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8",
            "SDL_VIDEODRIVER": "dummy", "PYTHONUNBUFFERED": "1",
        }
        self.terminal = self.home / "terminal"
        self.terminal.touch()
        self.games = []

    def close(self, process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGTERM)
        return process.wait(PATIENCE)

    def start(self, command):
        with self.terminal.open("a") as output:
            process = subprocess.Popen(
                ["bash", "-c", command], cwd=self.directory, env=self.environment, stdout=output,
                stderr=output, start_new_session=True,
            )
        self.addCleanup(self.close, process)
        return process

    def type(self, command, expected):
        seen = len(self.terminal.read_bytes())
        state = self.home / "state"
        is_game = re.search(r"(build|release)/pantry( |$)", command)
        stays = command.endswith("&")
        process = self.start(
            command.rstrip("&") if is_game or stays else f"{command} && env -0 > '{state}'"
        )
        if not is_game and not stays:
            failed = process.wait(PATIENCE) != 0
            self.assertEqual(failed, bool(FAILS.search(expected)), self.since(seen, command))
            if not failed:
                pairs = (pair.split("=", 1) for pair in state.read_text().split("\0") if pair)
                self.environment = dict(pairs)
                self.directory = Path(self.environment["PWD"])

        lines = (".*".join(map(re.escape, line.split("..."))) for line in expected.splitlines())
        pattern = re.compile("(?s:.*?)".join(f"^{line}$" for line in lines), re.MULTILINE)
        deadline = time.monotonic() + PATIENCE
        while not pattern.search(self.since(seen, command)):
            may_come = any(each.poll() is None for each in (process, *self.games))
            if time.monotonic() > deadline or not may_come:
                self.assertRegex(self.since(seen, command), pattern)
            time.sleep(0.05)
        if is_game and stays:
            self.games.append(process)
        elif is_game:
            self.assertEqual(self.close(process), 0, self.since(seen, command))

    def since(self, seen, command):
        return f"$ {command}\n" + self.terminal.read_bytes()[seen:].decode(errors="replace")

    def files_with(self, is_in):
        game = self.home / "pantry"
        return [file for file in game.iterdir() if file.is_file() and is_in(file.read_bytes())]

    def edit(self, diff):
        old, new = (
            "".join(line[1:] for line in diff.splitlines(True) if line[0] != left_out).encode()
            for left_out in "+-"
        )
        (file,) = self.files_with(lambda text: old in text)
        file.write_bytes(file.read_bytes().replace(old, new))

    def follow(self, name, language, text):
        if language == "console":
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                self.type(*step.split("\n", 1))
            while self.games:
                self.assertEqual(self.close(self.games.pop()), 0)
        elif language == "diff":
            self.edit(text)
        elif name:
            (self.directory / name).write_text(text)
        elif language:
            found = self.files_with(lambda file: squeezed(text).encode() in b" ".join(file.split()))
            self.assertTrue(found, f"the game has no such code:\n{text}")

    def test_the_whole_guide(self):
        port = str(free_port())
        pages = sorted((ROOT / "docs/guide").glob("*.md"))
        for page in pages:
            for block in BLOCK.findall(page.read_text("utf-8").replace("8000", port)):
                self.follow(*block)
        self.assertTrue((self.home / "pantry/site/manifest.lman").exists())


if __name__ == "__main__":
    unittest.main()
