"""Whatever stops `larder pack`, it names the file and the cause, and the earlier pack stays."""

import os
import plistlib
import resource
import select
import signal
import subprocess
import threading

from harness import COMMAND, CliTest, alias_plist, main, noise, posix_only, prose


class RefusalTest(CliTest):
    def setUp(self):
        super().setUp()
        self.larder("pack", self.tree("old", ["old"]), "-o", "out/game.lpak")
        self.earlier = self.read_tree("out")
        self.tree("game", ["a"])

    def assertRefused(self, phrases, *options, source="game", **how):
        result = self.larder("pack", source, "-o", "out/game.lpak", *options, status=2, **how)
        self.assertMentions(result.err, "larder: error: ", *phrases)
        self.assertEqual(result.out, "")
        self.assertEqual(self.read_tree("out"), self.earlier)


class Sources(RefusalTest):
    def test_a_missing_source(self):
        self.assertRefused(["absent: "], source="absent")

    def test_a_source_that_is_no_archive(self):
        for contents in ["", "hello\n", noise(2000)]:
            self.assertRefused(["notes: ", "nor an archive"], source=self.write("notes", contents))

    def test_a_source_that_is_a_pack(self):
        self.assertRefused(["is a pack already"], source=self.pack(["a"], name="other"))

    def test_a_source_that_is_the_output(self):
        self.assertRefused(["both an input and the output"], source="out/game.lpak")

    def test_an_output_that_is_a_directory(self):
        self.assertIn("out: ", self.larder("pack", "game", "-o", "out", status=2).err)

    @posix_only
    def test_what_cannot_be_read(self):
        if os.geteuid() == 0:
            self.skipTest("root can read anything")
        self.tree("game", ["secret", "locked/a"])
        for path in ["game/secret", "game/locked"]:
            os.chmod(self.dir / path, 0)
            self.assertRefused([path, "Permission denied"])
            os.chmod(self.dir / path, 0o700)

    @posix_only
    def test_link_loops(self):
        self.tree("game", ["deep/b"])
        for target in ["..", ".", "link"]:
            os.symlink(target, self.dir / "game/deep/link")
            self.assertRefused(["game/deep/link: ", "link loop"])
            self.larder("pack", "game", "-o", "other.lpak", "--exclude", "link", "--strict")
            os.remove(self.dir / "game/deep/link")

    @posix_only
    def test_a_name_that_is_not_utf8(self):
        self.write(os.fsdecode(b"game/caf\xe9/b.png"), "")
        self.assertRefused(["game/caf\\xE9/b.png: ", "not UTF-8"])
        self.larder("pack", "game", "-o", "other.lpak", "--exclude", "caf?")

    @posix_only
    def test_a_backslash(self):
        self.write("game/ui\\b.png", "")
        self.assertRefused(["game/ui\\b.png: ", "backslash"])

    def test_two_unicode_forms(self):
        self.tree("game", ["\u00e9.png", "e\u0301.png"])
        self.assertRefused(["\u00e9.png", "e\u0301.png", "Unicode form"])

    def test_a_file_and_a_directory_in_two_unicode_forms(self):
        self.tree("game", ["\u00e9", "\u00e9.png", "e\u0301/b"])
        self.assertRefused(["'\u00e9' is both a file and a directory"])

    def test_a_file_that_keeps_changing(self):
        self.write("game/busy", prose(3_000_000))
        done = threading.Event()

        def scribble():
            with open(self.dir / "game/busy", "r+b", buffering=0) as file:
                while not done.wait(0.001):
                    os.pwrite(file.fileno(), os.urandom(8), 0)

        writer = threading.Thread(target=scribble)
        writer.start()
        try:
            self.assertRefused(["game/busy: ", "changed while"], "--level", 19, "--jobs", 1)
        finally:
            done.set()
            writer.join()


class Rules(RefusalTest):
    def test_broken_alias_plists(self):
        self.assertRefused(["names.plist: "], "--aliases", "names.plist")
        for data in [
            b"",
            alias_plist({"b": "a"})[:-30],
            alias_plist({"b": ["a"]}),
            plistlib.dumps(["a"]),
            plistlib.dumps({"b": "a"}),
            plistlib.dumps({"metadata": {"version": 2}, "filenames": {}}),
        ]:
            with self.subTest(data=data):
                self.assertRefused(["names.plist"], "--aliases", self.write("names.plist", data))
                self.larder("resolve", "game", "a", "--aliases", "names.plist", status=2)

    def test_a_search_path_outside_the_source(self):
        self.assertRefused(["'/elsewhere' is outside the source"], "--search-path", "/elsewhere")


class Limits(RefusalTest):
    def test_the_length_of_a_path(self):
        folders = ("d" * 199 + "/") * 5
        pack = self.pack([folders + "f" * 24])
        self.larder("resolve", pack, folders + "f" * 24)
        self.tree("game", [folders + "f" * 25])
        self.assertRefused(["f" * 25, "limit of 1,024 bytes"])

    def test_the_number_of_rules(self):
        for option, limit in [("--search-path", 256), ("--resolution", 64)]:
            rules = [f"{option}=d{n}" for n in range(limit + 1)]
            self.larder("pack", "game", "-o", "other.lpak", *rules[:limit], rules[0])
            self.assertRefused([str(limit)], *rules)

    def test_the_size_of_a_plist(self):
        with open(self.dir / "names.plist", "wb") as file:
            file.truncate(64 * 1024 * 1024 + 1)
        self.assertRefused(["names.plist: ", "64 MiB"], "--aliases", "names.plist")


@posix_only
class Accidents(RefusalTest):
    def test_a_disk_that_fills_up(self):
        self.write("game/large", noise(600_000))
        self.larder("pack", "game", "-o", "other.lpak")
        size = len(self.read("other.lpak"))
        for room in [0, 10, 300_000, size - 300, size - 1]:
            with self.subTest(room=room):
                self.assertRefused(
                    ["out/game.lpak: cannot write"],
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
                )

    def test_loose_files_that_cannot_be_copied(self):
        self.assertRefused(["blocked"], "--loose", "a", "--loose-to", self.write("blocked", ""))

    def start_long_pack(self):
        """Returns once the packer shows its progress through a terabyte of holes."""
        with open(self.dir / "game/endless", "wb") as file:
            file.truncate(1 << 40)
        self.terminal, other_end = os.openpty()
        self.addCleanup(os.close, self.terminal)
        self.addCleanup(os.close, other_end)
        process = subprocess.Popen(
            [*COMMAND, "pack", "game", "-o", "out/game.lpak"],
            cwd=self.dir,
            stderr=other_end,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(process.kill)
        self.await_message("hashing large files 0%")
        return process

    def await_message(self, phrase):
        shown = b""
        while phrase.encode() not in shown:
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], shown)
            shown += os.read(self.terminal, 1000)

    def test_an_interrupt(self):
        for number in [signal.SIGINT, signal.SIGTERM]:
            process = self.start_long_pack()
            process.send_signal(number)
            self.await_message("\rlarder: error: out/game.lpak: interrupted")
            self.assertEqual(process.wait(60), 2)
            self.assertEqual(self.read_tree("out"), self.earlier)

    def test_a_kill(self):
        process = self.start_long_pack()
        process.kill()
        process.wait()
        self.assertEqual(self.read("out/game.lpak"), self.earlier["game.lpak"])


if __name__ == "__main__":
    main()
