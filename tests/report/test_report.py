"""larder report: the command, and the data that it puts in the page."""

import base64
import json
import re
import struct

from check_harness import LFS_POINTER
from harness import CliTest, main, noise, prose
from pictures import png


class Report(CliTest):
    def data(self, *words, status=0):
        self.larder("report", *words, "-o", "out/report.html", status=status)
        page = self.read("out/report.html").decode()
        return json.loads(re.search('type="application/json">(.*?)</script>', page)[1])

    def packed(self, *words):
        files = self.data(*words)["files"]
        return dict(zip(files["paths"], files["packed"]))

    def twice(self, files):
        return self.tree("game", {f"{top}/{name}": files[name] for top in "ab" for name in files})

    def test_it_holds_the_findings_of_check(self):
        game = self.twice({"map.tmx": "<map><tileset source='gone.tsx'/></map>"})
        findings = self.larder("check", game, "--unused", "--json").json["findings"]
        self.assertGreater(len(findings), 2)
        self.assertEqual(self.data(game, "--unused")["findings"], findings)

    def test_the_title_is_the_games_name(self):
        for path, title in [("Cave/Resources", "Cave"), ("Hill/app/src/main/assets", "Hill")]:
            data = self.data(self.tree(path, ["a"]))
            self.assertEqual((data["title"], data["root"]), (title, path.split("/")[-1]))

    def test_what_each_resolution_lacks(self):
        game = self.tree("game", ["ui/hd/a.png", "ui/sd/a.png", "ui/hd/b.png", "c.png", "d.ogg"])
        hd = ["ui/hd/a.png", "ui/hd/b.png"]
        for resolutions, lacks in [
            ("hd sd", {"hd": [], "sd": ["ui/hd/b.png"]}),
            ("hd", {"hd": ["c.png", "ui/sd/a.png"], "no resolution": hd}),
            ("", {}),
        ]:
            data = self.data(game, *(f"--resolution={name}" for name in resolutions.split()))
            self.assertEqual({each["name"]: each["lacks"] for each in data["variants"]}, lacks)

    def test_a_copy_adds_nothing_to_the_packed_size(self):
        files = {"a.bin": noise(5000), "b.bin": noise(5000), "c.txt": prose(5000), "empty": ""}
        packed = self.packed(self.pack(files))
        self.assertEqual([packed[name] for name in ("a.bin", "b.bin", "empty")], [5000, 0, 0])
        self.assertIn(packed["c.txt"], range(1, 2500))

    def test_each_loose_copy_counts_in_full(self):
        files = dict.fromkeys(("a.ogg", "b.bin", "c.ogg"), noise(5000))
        self.assertEqual(list(self.packed(self.pack(files, "--loose=*.ogg")).values()), [5000] * 3)

    def test_a_directory_gets_estimates_near_the_real_sizes(self):
        files = {"a": noise(5000), "b": noise(5000), "c": prose(5000), "d": prose(5_000_000)}
        real = self.packed(self.pack(files))
        for path, size in self.packed("game").items():
            self.assertAlmostEqual(size, real[path], delta=real[path] / 10)
        self.assertTrue(self.data("game")["estimated"])
        self.assertFalse(self.data("game.lpak")["estimated"])

    def test_excluded_files_are_left_out(self):
        self.assertEqual(list(self.packed(self.tree("game", ["a", "b"]), "--exclude", "a")), ["b"])

    def test_the_page_is_the_same_each_time_and_does_not_say_where_it_was_made(self):
        game = self.dir / self.twice({"a.png": png(64, 64, noise(64 * 64 * 4))})
        self.larder("report", game, "-o", "one.html", "--jobs", 1)
        self.larder("report", game, "-o", "two.html", "--jobs", 3)
        self.assertEqual(self.read("one.html"), self.read("two.html"))
        self.assertNotIn(self.dir.name.encode(), self.read("one.html"))

    def test_it_exits_as_check_does_and_still_writes_the_page(self):
        game = self.twice({"a.txt": "same"})
        said = self.larder("report", game, "-o", "r.html", "--json", "--strict", status=1).json
        self.assertEqual((said["summary"]["warnings"], said["bytes"]), (1, len(self.read("r.html"))))
        self.write("game/logo.png", LFS_POINTER)
        self.assertEqual(self.data(game, status=1)["summary"]["errors"], 1)

    def test_a_failure_keeps_the_old_page(self):
        self.write("r.html", "old")
        result = self.larder("report", "nowhere", "-o", "r.html", "--overwrite", status=2)
        self.assertIn("nowhere", result.err)
        self.assertEqual(self.read("r.html"), b"old")

    def test_a_large_png_is_shrunk(self):
        game = self.twice({"big.png": png(600, 300, noise(600 * 300 * 4))})
        [thumbnail] = self.data(game)["thumbnails"]
        small = base64.b64decode(thumbnail["source"].removeprefix("data:image/png;base64,"))
        self.assertEqual((thumbnail["width"], thumbnail["height"]), (600, 300))
        self.assertEqual(struct.unpack_from(">2I", small, 16), (256, 128))

    def test_thumbnails_have_an_allowance(self):
        files = {f"{i}.png": png(96, 96, noise(96 * 96 * 4, seed=i)) for i in range(120)}
        sources = [image["source"] for image in self.data(self.twice(files))["thumbnails"]]
        self.assertEqual(len(sources), 120)
        self.assertIn(sum(map(len, filter(None, sources))), range(3 << 20, (4 << 20) + 4096))

    def test_an_image_that_claims_to_be_huge_is_not_decoded(self):
        claim = png(1, 1, bytes(4)).replace(struct.pack(">2I", 1, 1), struct.pack(">2I", 60000, 60000))
        [thumbnail] = self.data(self.twice({"huge.png": claim + bytes(9000)}))["thumbnails"]
        self.assertIsNone(thumbnail["source"])


if __name__ == "__main__":
    main()
