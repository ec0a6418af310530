"""larder pack --images. tests/images holds the pixels of every kind of PNG to libpng's."""

import base64
import os
import random
import re
import struct
import subprocess
import sys
import unittest
import zipfile
import zlib

from harness import COMMAND, EMULATOR, CliTest, main, noise, prose

SIGNATURE = b"\x89PNG\r\n\x1a\n"


def chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width, rows, colour=6, before=b"", level=1, data=None, height=None):
    header = struct.pack(">IIBBBBB", width, height or len(rows), 8, colour, 0, 0, 0)
    data = data or zlib.compress(b"".join(b"\0" + row for row in rows), level)
    return SIGNATURE + chunk(b"IHDR", header) + before + chunk(b"IDAT", data) + chunk(b"IEND")


def tiles(side, seed=0):
    """RGBA rows of a map with a dozen kinds of tile."""
    chance = random.Random(seed)
    kinds = [[chance.randbytes(16 * 4) for _ in range(16)] for _ in range(12)]
    rows = []
    for _ in range(side // 16):
        chosen = chance.choices(kinds, k=side // 16)
        rows += [b"".join(tile[y] for tile in chosen) for y in range(16)]
    return rows


def art(seed=0, side=128, **options):
    """Opaque but for one pixel, and saved as carelessly as most tools do."""
    rows = [bytes(255 if n % 4 == 3 else b for n, b in enumerate(row)) for row in tiles(side, seed)]
    rows[0] = bytes([200, 100, 50, 128]) + rows[0][4:]
    return png(side, rows, **options)


def form_of(data):
    return "pvr" if data[:4] == b"PVR\3" else "png" if data[37:41] == b"laRD" else "keep"


class ImagesTest(CliTest):
    def packed(self, files, *options, name="game"):
        """The summary, and each file as the pack holds it."""
        summary = self.larder(
            "pack", self.tree(name, files), "-o", f"{name}.lpak", "--json", *options
        ).json
        out = f"unpacked-{len(os.listdir(self.dir))}"
        self.larder("unpack", f"{name}.lpak", "-o", out)
        return summary, self.read_tree(out)

    def forms(self, files, *options):
        return {path: form_of(data) for path, data in self.packed(files, *options)[1].items()}


class Forms(ImagesTest):
    def test_a_pack_gives_back_its_tree_unless_asked(self):
        files = {"a.png": art()}
        self.assertEqual(self.packed(files)[1], files)
        before = self.read("game.lpak")
        self.assertEqual(self.packed(files, "--images", "keep")[1], files)
        self.assertEqual(self.read("game.lpak"), before)

    def test_png_has_no_deflate_and_keeps_its_chunks(self):
        own = chunk(b"gAMA", b"\0\0\xb1\x8f") + chunk(b"grAb", bytes(8))
        source = art(before=own + chunk(b"iDOT", bytes(28))) + b"trailer"
        made = self.packed({"a.png": source}, "--images", "png")[1]["a.png"]
        self.assertEqual(made[:33], source[:33])
        self.assertEqual(made[65 : 65 + len(own)], own)
        self.assertNotIn(b"iDOT", made)
        self.assertTrue(made.endswith(chunk(b"IEND") + b"trailer"))
        stream = made[made.index(b"IDAT") + 4 : -23]
        self.assertEqual(len(stream), len(zlib.decompress(stream)) + 6 + 2 * 5)

    def test_pvr_is_premultiplied_as_the_engine_does_it(self):
        made = self.packed({"a.png": art()}, "--images", "pvr")[1]["a.png"]
        header = struct.unpack_from("<4sI8s9I", made)
        self.assertEqual(
            header[:-1], (b"PVR\3", 2, b"rgba\10\10\10\10", 0, 0, 128, 128, 1, 1, 1, 1)
        )
        pixels = made[52 + header[-1] :]
        self.assertEqual((len(pixels), list(pixels[:4])), (128 * 128 * 4, [100, 50, 25, 128]))

    def test_the_last_match_wins_also_from_a_file(self):
        files = {
            path: art(n) for n, path in enumerate(["a.PNG", "ui/b.png", "ui/mask.png", "c.dat"])
        }
        self.write("options", "--images pvr\n--images png:ui/\n--images keep:mask.png\n")
        self.assertEqual(
            self.forms(files, "@options"),
            {"a.PNG": "pvr", "ui/b.png": "png", "ui/mask.png": "keep", "c.dat": "keep"},
        )

    def test_pvr_falls_back_to_png(self):
        indices = [noise(128, y) for y in range(128)]
        files = {
            "palette.png": png(128, indices, 3, chunk(b"PLTE", noise(768))),
            "grey.png": png(128, [noise(128, y) for y in range(128)], 0),
            "own chunk.png": art(before=chunk(b"npTc", bytes(32))),
            "trailer.png": art() + b"level data",
        }
        self.assertEqual(self.forms(files, "--images", "pvr"), dict.fromkeys(files, "png"))

    def test_more_growth_buys_a_quicker_form(self):
        rows = [bytes(b % 64 for b in noise(128, y)) for y in range(128)]
        files = {"palette.png": png(128, rows, 3, chunk(b"PLTE", noise(192)))}
        self.assertEqual(self.forms(files, "--images=pvr"), {"palette.png": "png"})
        self.assertEqual(
            self.forms(files, "--images=pvr", "--image-growth=150"), {"palette.png": "pvr"}
        )
        result = self.larder("pack", "game", "-o", "game.lpak", "--image-growth=9", status=2)
        self.assertMentions(result.err, "--image-growth needs --images")

    def test_an_archive_gives_the_same_pack(self):
        summary, _ = self.packed({"a.png": art(), "b.txt": "b"}, "--images", "pvr")
        with zipfile.ZipFile(self.dir / "game.zip", "w") as archive:
            archive.writestr("a.png", art())
            archive.writestr("b.txt", "b")
        again = self.larder("pack", "game.zip", "-o", "zip.lpak", "--images", "pvr", "--json").json
        self.assertEqual(again["id"], summary["id"])

    def test_mistakes_are_named(self):
        self.tree("game", {"a.png": art()})
        for rule in "webp", "PNG", "png:", "*.png", "":
            result = self.larder("pack", "game", "-o", "game.lpak", "--images", rule, status=2)
            self.assertMentions(result.err, "--images")
        result = self.larder("pack", "game", "-o", "game.lpak", "--images", "png:ui/")
        self.assertMentions(result.err, "--images 'png:ui/' matches no PNG")


class WhatStays(ImagesTest):
    def test_each_reason_is_told(self):
        good = art()
        rows = b"".join(b"\0" + row for row in tiles(128))
        stream = zlib.compress(rows)
        reasons = {
            "not_png": [
                b"",
                b"\xff\xd8\xff\xe0" + noise(500),
                SIGNATURE + chunk(b"CgBI", bytes(4)) + good[8:],
            ],
            "damaged": [
                good[:-20],
                good.replace(b"\r\n", b"\n"),
                good[:99] + bytes([good[99] ^ 1]) + good[100:],
                png(128, [], height=128, data=stream[:-4] + bytes(4)),
                png(128, [], height=129, data=stream),
                png(128, [], height=127, data=stream),
                art(before=chunk(b"NEWx")),
                art(before=chunk(b"pr\xa9W")),
            ],
            "animated": [art(before=chunk(b"acTL", struct.pack(">II", 2, 0)))],
            "too_large": [
                png(8192, [], height=4097, data=stream),
                png(2**31, [], height=2**31, data=stream),
            ],
            "would_grow": [png(1, [b"\1"], 0)],
        }
        files = {
            f"{why}-{n}.png": data for why, some in reasons.items() for n, data in enumerate(some)
        }
        files.update({"loose.png": good, "stored.png": good})
        options = (
            "--images",
            "pvr",
            "--loose",
            "loose.png",
            "--store",
            "stored.png",
            "--loose-to",
            ".",
        )
        summary = self.larder(
            "pack", self.tree("game", files), "-o", "game.lpak", "--json", *options
        ).json
        counts = {why: len(some) for why, some in reasons.items()}
        self.assertEqual(
            summary["images"]["kept"], {**counts, "loose_or_stored": 2, "decoded_already": 0}
        )
        for path, data in files.items():
            self.assertEqual(self.larder("cat", "game.lpak", path).data, data, path)
        text = self.larder("pack", "game", "-o", "game.lpak", *options).out
        self.assertRegex(text, r"kept +1 file, .*, animated: animated-0.png\n")

    def test_an_unpacked_tree_packs_to_the_same_id(self):
        for form in "png", "pvr":
            summary, files = self.packed({"a.png": art()}, "--images", form)
            again, _ = self.packed(files, "--images", form, name=f"again-{form}")
            self.assertEqual(
                (again["id"], again["images"]["kept"]["decoded_already"]), (summary["id"], 1)
            )

    def test_no_kind_of_art_grows_a_pack_by_more_than_a_twentieth(self):
        def grain(seed):
            """Filtered by Average, under which little but the grain is left."""
            return b"".join(
                b"\3" + bytes(b % 5 for b in noise(384, seed * 999 + y)) for y in range(128)
            )

        kinds = {
            "tiny": lambda n: png(4, [noise(16, n)] * 4, level=9),
            "noise": lambda n: png(64, [noise(256, n * 64 + y) for y in range(64)], level=9),
            "palette": lambda n: png(
                64,
                [bytes(b % 16 for b in noise(64, n * 64 + y)) for y in range(64)],
                3,
                chunk(b"PLTE", noise(48, n)),
                level=9,
            ),
            "photographs": lambda n: png(128, [], 2, height=128, data=zlib.compress(grain(n), 9)),
            "not deflated": lambda n: png(128, [], 2, height=128, data=zlib.compress(grain(n), 0)),
        }
        for name, make in kinds.items():
            self.tree(name, {f"{n}.png": make(n) for n in range(8)})
            sizes = [
                self.larder("pack", name, "-o", "game.lpak", "--images", form, "--json").json[
                    "pack_bytes"
                ]
                for form in ("keep", "png", "pvr")
            ]
            self.assertLessEqual(max(sizes), sizes[0] * 1.05, name)

    @unittest.skipUnless(sys.platform == "linux" and not EMULATOR, "asks Linux for the peak")
    def test_memory_does_not_grow_with_the_threads(self):
        self.tree(
            "game",
            dict.fromkeys(
                (f"{n}.png" for n in range(12)),
                png(4096, [], height=4096, data=zlib.compress(bytes(4000 * (1 + 4 * 4096)), 1)),
            ),
        )
        env = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}
        with subprocess.Popen(
            [*COMMAND, "pack", "game", "-o", "game.lpak", "--images", "png", "-j12", "-q"],
            cwd=self.dir,
            env=env,
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        self.assertLess(usage.ru_maxrss, 500 * 1024)  # All at once, they take 790 MB.


class Releases(ImagesTest):
    FILES = {**{f"art/{n}.png": art(n) for n in range(5)}, "notes.txt": prose(3000)}

    def test_the_id_depends_on_neither_the_level_nor_the_threads(self):
        for form in "png", "pvr":
            ids = {
                self.packed(self.FILES, "--images", form, *more, name=f"game-{form}-{n}")[0]["id"]
                for n, more in enumerate([["-j1"], ["-j7", "--level=1"], ["--level=19"]])
            }
            self.assertEqual(len(ids), 1)

    def test_a_repack_decodes_only_what_changed_and_equals_a_clean_pack(self):
        _, before = self.packed(self.FILES, "--images", "pvr")
        edited = {**self.FILES, "art/2.png": art(9)}
        summary, after = self.packed(edited, "--images", "pvr")
        self.assertEqual((summary["images"]["pvr"], summary["images"]["reused"]), (5, 4))
        self.assertEqual([path for path in after if after[path] != before[path]], ["art/2.png"])
        self.assertEqual(
            self.read(self.pack(edited, "--images", "pvr", name="clean")), self.read("game.lpak")
        )
        self.assertEqual(self.packed(edited, "--images", "png")[0]["images"]["reused"], 0)

    def test_a_damaged_earlier_pack_is_not_believed(self):
        good = self.read(self.pack(self.FILES, "--images", "png"))
        middle = len(good) // 2
        self.write("game.lpak", good[:middle] + bytes(8) + good[middle + 8 :])
        self.assertEqual(self.read(self.pack(self.FILES, "--images", "png")), good)

    def test_a_repaint_is_a_small_delta_that_players_can_update_with(self):
        rows = [bytes(b | 0xF0 for b in noise(512 * 4, y)) for y in range(256)]
        painted = [
            row[:400] + b"\xff\0\0\xff" * 32 + row[528:] if 99 < y < 132 else row
            for y, row in enumerate(rows)
        ]
        for form in "png", "pvr":
            old = self.pack({"a.png": png(512, rows)}, "--images", form, name=f"old-{form}")
            new = self.pack({"a.png": png(512, painted)}, "--images", form, name=f"new-{form}")
            self.larder("patch", old, new, "--delta", "-o", "delta")
            self.assertLess(len(self.read("delta")), len(self.read(new)) / 40)
            self.larder("apply", old, "delta", "-o", "applied.lpak")
            self.assertEqual(
                self.larder("cat", "applied.lpak", "a.png").data,
                self.larder("cat", new, "a.png").data,
            )
            for release in old, new:
                self.larder("publish", release, "--to", f"site-{form}")
            self.assertMentions(
                self.larder(
                    "update", old, "--from", f"site-{form}", "--state", f"state-{form}"
                ).out,
                "release 2",
            )

    def test_except_knows_a_picture_in_any_form(self):
        base = self.pack(self.FILES, "--images", "pvr", name="base")
        edited = {**self.FILES, "art/2.png": art(9)}
        self.assertEqual(
            self.forms(edited, "--except", base, "--images", "pvr"), {"art/2.png": "pvr"}
        )
        self.assertEqual(self.forms(edited, "--except", base), {"art/2.png": "keep"})

    def test_a_bundle_holds_the_same_bytes_as_the_whole(self):
        _, whole = self.packed(self.FILES, "--images", "pvr")
        self.write("names.txt", "art/3.png\n")
        _, part = self.packed(
            self.FILES, "--images", "pvr", "--needed-by", "names.txt", name="part"
        )
        self.assertEqual(part, {"art/3.png": whole["art/3.png"]})

    def test_check_finds_the_same_and_the_report_has_its_picture(self):
        files = {"a.png": art(), "copy.png": art()}
        found = []
        for form in "keep", "png", "pvr":
            pack = self.pack(files, "--images", form)
            findings = self.larder("check", pack, "--json", status=None).json["findings"]
            found.append([(finding["code"], finding["paths"]) for finding in findings])
            self.larder("report", pack, "-o", "report.html", status=None)
            [small] = re.findall(
                rb"data:image\\?/png;base64,([\w+/=\\]{999,})", self.read("report.html")
            )
            found[-1].append(base64.b64decode(small)[:24])
        self.assertEqual(found, [found[0]] * 3)
        self.assertEqual(len(found[0]), 2)


if __name__ == "__main__":
    main()
