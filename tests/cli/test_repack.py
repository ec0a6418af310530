"""The same tree gives the same bytes: on any number of threads, and with or without an earlier pack."""

import os
import random
from pathlib import Path

from harness import CliTest, main, noise, prose


def mixed_files():
    chance = random.Random(1)
    files = {}
    for n in range(700):
        make = chance.choice([noise, prose])
        files[f"d{n % 7}/{n}.{n % 5}"] = make(chance.choice([0, 40, 3000, 20_000]), n % 400)
    return {
        **files,
        "large": prose(1_500_000),
        "large copy": prose(1_500_000),
        "raw": noise(5_000_000),
    }


class Reproducible(CliTest):
    def test_threads_times_order_and_locale_change_nothing(self):
        files = mixed_files()
        options = ["--store", "*.1", "--loose", "*.2", "--level", 3]
        wanted = self.read(self.pack(files, *options, "--jobs", 1))
        self.tree("other", dict(reversed(files.items())))
        os.utime(self.dir / "other/large", (1e9, 1e9))
        for jobs, zone, locale in [
            (2, "Asia/Tokyo", "C"),
            (3, "UTC", "C.UTF-8"),
            (40, "EST5", "tr_TR"),
        ]:
            env = {"TZ": zone, "LC_ALL": locale}
            self.larder("pack", "other", "-o", f"{jobs}.lpak", *options, "--jobs", jobs, env=env)
            self.assertTrue(self.read(f"{jobs}.lpak") == wanted, jobs)


class Repack(CliTest):
    def repack(self, *options):
        """Packs over game.lpak, compares with a clean pack, and returns the summary."""
        summary = self.larder("pack", "game", "-o", "game.lpak", "--json", *options).json
        self.larder("pack", "game", "-o", "clean.lpak", *options)
        self.assertTrue(self.read("game.lpak") == self.read("clean.lpak"))
        os.remove(self.dir / "clean.lpak")
        return summary

    def test_only_new_blocks_are_compressed(self):
        self.tree("game", mixed_files())
        self.assertEqual(self.repack("--jobs", 3)["reused_blocks"], 0)
        self.write("game/new", prose(999, 999))
        os.rename(self.dir / "game/d1", self.dir / "game/moved")
        summary = self.repack("--jobs", 3)
        self.assertEqual(summary["reused_blocks"], summary["blocks"] - 1)

    def test_an_insertion_keeps_most_blocks_of_a_large_file(self):
        large = noise(4_000_000)
        self.pack({"large": large})
        self.write("game/large", large[:1000] + b"inserted" + large[1000:])
        summary = self.repack()
        self.assertIn(summary["blocks"] - summary["reused_blocks"], (1, 2))

    def test_an_edit_is_seen_whatever_the_file_time(self):
        self.pack({"a": "before"})
        times = (self.dir / "game/a").stat()
        self.write("game/a", "after!")
        os.utime(self.dir / "game/a", ns=(times.st_atime_ns, times.st_mtime_ns))
        self.repack()
        self.assertEqual(self.larder("cat", "game.lpak", "a").out, "after!")

    def test_blocks_made_in_another_way_are_not_reused(self):
        self.pack({"a": prose(9000)}, "--level", 1)
        for options in [["--level", 9], ["--level", 9, "--store", "a"], ["--level", 9]]:
            self.assertEqual(self.repack(*options)["reused_blocks"], 0)
        self.assertEqual(self.repack("--level", 9)["reused_blocks"], 1)

    def test_the_default_level_follows_the_size_and_takes_no_block_across(self):
        self.pack({"a": prose(9000), "zeroes": bytes((32 << 20) - 9000)})
        for extra, options, level, reuses in [
            (b"", [], 7, True),
            (b"!", [], 3, False),
            (b"!", ["--level", 3], 3, True),
            (b"!", ["--loose", "extra"], 7, False),
        ]:
            self.write("game/extra", extra)
            summary = self.repack(*options)
            self.assertEqual((summary["level"], summary["reused_blocks"] > 0), (level, reuses))

    def test_blocks_of_release_1_are_not_reused(self):
        released = Path(__file__).parents[1] / "packs/format-1/plain.lpak"
        self.write("game.lpak", released.read_bytes())
        self.larder("unpack", "game.lpak", "-o", "game")
        self.assertEqual(self.repack("--level", 3)["reused_blocks"], 0)

    def test_blocks_pass_between_plain_and_encrypted_packs_that_can_be_read(self):
        self.pack({"a": prose(9000), "b": noise(9000)})
        self.larder("keygen", "-o", "k")
        sealed = ["--sign", "k.secret", "--key", "k.key"]
        for options, reused in [(sealed, 2), (sealed, 2), ([], 0)]:
            self.assertEqual(self.repack(*options)["reused_blocks"], reused)

    def test_a_damaged_earlier_pack_leaves_no_trace(self):
        for level in 3, 4:  # one for each codec
            wanted = self.read(self.pack({"a": prose(300), "b": noise(50)}, "--level", level))
            places = list(range(0, len(wanted), 61))
            if level == 4:  # No decoder looks at that bit of a zstd frame's fifth byte.
                places.append(wanted.index(b"\x28\xb5\x2f\xfd") + 4)
            damaged = [b"", wanted[:-1], wanted[: len(wanted) // 2]]
            for at in places:
                damaged.append(wanted[:at] + bytes([wanted[at] ^ 0x10]) + wanted[at + 1 :])
            for data in damaged:
                self.write("game.lpak", data)
                self.larder("pack", "game", "-o", "game.lpak", "--level", level)
                self.assertEqual(self.read("game.lpak"), wanted)


if __name__ == "__main__":
    main()
