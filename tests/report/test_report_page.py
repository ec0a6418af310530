"""The report's page, as a reader uses it in Chromium."""

import os
import sys
import zipfile

from browser import CHROMIUM, Browser
from harness import CliTest, main, noise, prose
from pictures import png

LOGO = png(40, 30, bytes([200, 40, 40, 255]) * 40 * 30)
GAME = {
    "art/ui/logo.png": LOGO,
    "art/old logo.png": LOGO,
    "art/sky.jpg": noise(60_000),
    "text/Caf\u00e9.txt": prose(100_000),
    "maps/cave.tmx": "<map>\n<tileset source='gone.tsx'/></map>",
}
NAMES = "#entries .name"


class Page(CliTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, files, **size):
        return self.show_input(self.tree("game", files), **size)

    def show_input(self, game, **size):
        self.larder("report", game, "-o", "report.html")
        self.browser.open(self.dir / "report.html", **size)
        return self.browser

    def tearDown(self):
        """No page may throw, break its own policy, or ask for anything outside itself."""
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])
        logged = [log["entry"] for log in self.browser.reported("Log.entryAdded")]
        self.assertEqual([entry for entry in logged if entry["level"] == "error"], [])
        asked = [sent["request"]["url"] for sent in self.browser.reported("Network.requestWillBeSent")]
        self.assertEqual(len([url for url in asked if not url.startswith("data:")]), 1)

    def share_of_map(self, red, green, blue):
        return self.browser.each(
            "canvas",
            f"""new Uint32Array(it.getContext("2d").getImageData(0, 0, it.width, it.height).data.buffer)
                .filter(pixel => pixel === {red | green << 8 | blue << 16 | 255 << 24}).length
                / (it.width * it.height)""",
        )[0]

    def test_area_follows_raw_or_packed_size(self):
        page = self.show({"a.png": noise(30_000), "b.txt": bytes(90_000)})
        self.assertAlmostEqual(self.share_of_map(0x6F, 0xB1, 0xE4), 0.25, delta=0.02)
        self.assertEqual(page.texts(NAMES), ["b.txt", "a.png"])
        page.click("#measure [value=packed]")
        self.assertGreater(self.share_of_map(0x6F, 0xB1, 0xE4), 0.95)
        self.assertEqual(page.texts(NAMES), ["a.png", "b.txt"])

    def test_the_treemap_zooms_in_and_out(self):
        page = self.show(GAME)
        self.assertEqual(page.texts(NAMES), ["text/", "art/", "maps/"])
        page.point_at("canvas", across=0.8)
        self.assertEqual(page.texts("#tip .path"), ["art/sky.jpg"])
        page.click("canvas", across=0.8)
        self.assertEqual(page.texts("#trail button"), ["game", "art"])
        page.click("#entries .entry[title^='art/ui/']")
        self.assertEqual(page.texts(NAMES), ["logo.png"])
        page.press("Escape")
        self.assertEqual(page.texts("#trail button"), ["game", "art"])
        page.click("#trail button")
        self.assertEqual(page.texts("#trail button"), ["game"])

    def test_sizes_group_and_filter_by_type(self):
        page = self.show(GAME)
        page.click("#grouping [value=type]")
        self.assertEqual(page.texts(NAMES), ["*.txt/", "*.jpg/", "*.png/", "*.tmx/"])
        page.click("#legend [value=Images]")
        self.assertEqual(page.texts(NAMES), ["*.jpg/", "*.png/"])

    def test_identical_files_have_a_thumbnail(self):
        page = self.show(GAME)
        self.assertEqual(page.texts(".group .path"), ["art/old logo.png", "art/ui/logo.png"])
        self.assertEqual(page.each(".group img", "[it.naturalWidth, it.naturalHeight]"), [[40, 30]])

    def test_findings_filter_and_open(self):
        page = self.show(GAME)
        self.assertEqual(len(page.texts(".finding")), 2)
        page.click("#levels [value=error]")
        self.assertEqual(page.texts(".finding"), [])
        page.click("#levels [value=error]")
        page.each("#codes", "(it.value = 'missing-reference', it.dispatchEvent(new Event('change')))")
        self.assertEqual(page.texts(".finding summary .path"), ["maps/cave.tmx:2"])
        page.click(".finding summary")
        self.assertIn("maps/gone.tsx", page.texts(".detail .path"))

    def test_search_narrows_every_card(self):
        page = self.show(GAME)
        page.press("/")
        page.type("LOGO art\\ui")
        self.assertEqual(page.texts(NAMES), ["art/ui/logo.png"])
        self.assertEqual((len(page.texts(".finding")), len(page.texts(".group"))), (1, 1))
        page.press("Escape")
        page.type("cafe\u0301")
        self.assertEqual(page.texts(NAMES), ["text/Caf\u00e9.txt"])
        self.assertEqual(page.texts(".finding, .group"), [])

    def test_names_stay_text(self):
        names = [
            "<script>document.title='ran'</script>.txt",
            "<img src=x onerror=document.title='ran'>.txt",
            "<!--<script>\"&amp;{{data}}.txt",
            "__proto__/constructor.txt",
        ]
        page = self.show_input(self.tree("<b>game", dict.fromkeys(names, "same")))
        page.click(".finding summary")
        page.press("/")
        page.type(".txt")
        page.point_at("canvas")
        self.assertEqual(page.evaluate("document.title"), "<b>game · Larder report")
        self.assertCountEqual(page.texts(".group .path"), names)
        self.assertEqual(page.texts("img, h1 b, main script, #tip script"), [])

    def test_a_name_cannot_turn_its_line_around(self):
        self.assertEqual(self.show(["a\u202egnp.exe"]).texts(NAMES), ["a\\u202egnp.exe"])

    def test_nothing_to_show_is_said(self):
        self.assertEqual(self.show({}).texts(".list .empty"), ["Nothing found.", "No identical files."])

    def test_it_fits_a_phone(self):
        page = self.show({**GAME, "x" * 200: LOGO}, width=380)
        self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 380)

    def test_100000_files_make_no_more_elements_than_a_few(self):
        with zipfile.ZipFile(self.dir / "game.zip", "w") as archive:
            for i in range(100_000):
                archive.writestr(f"{i % 3}/file{i}.txt", str(i % 20_000))
        self.larder("pack", "game.zip", "-o", "game.lpak")
        page = self.show_input("game.lpak")
        page.click("#entries .entry")
        page.point_at("canvas")
        self.assertRegex(page.texts("#tip .path")[0], "^33,33. smaller items$")
        self.assertEqual(page.texts("#totals .figure")[0], "100,000")
        self.assertLess(page.evaluate("document.querySelectorAll('*').length"), 2000)
        page.click("#duplicates .list > .more")
        self.assertEqual(len(page.texts(".group")), 225)
        page.press("/")
        page.type("file99999")
        self.assertEqual(page.texts(NAMES), ["0/file99999.txt"])


if __name__ == "__main__":
    if CHROMIUM is None or os.name != "posix":
        print("skipped: chromium is not on the PATH")
        sys.exit(77)
    main()
