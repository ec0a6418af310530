"""The report's page, as a reader uses it in the browser that LARDER_BROWSER names."""

import csv
import os
import sys
import unittest
import zipfile

from check_harness import tile_map, tileset
from chromium import Chromium
from firefox import Firefox
from harness import CliTest, main, noise, prose
from pictures import png

BROWSER = {"chromium": Chromium, "firefox": Firefox}[os.environ.get("LARDER_BROWSER", "chromium")]
LOGO = png(40, 30, bytes([200, 40, 40, 255]) * 40 * 30)
GAME = {
    "art/ui/logo.png": LOGO,
    "art/old logo.png": LOGO,
    "art/sky.jpg": noise(60_000),
    "text/Caf\u00e9.txt": prose(100_000),
    "maps/cave.tmx": "<map>\n<tileset source='gone.tsx'/></map>",
}
NAMES = "#entries .name"


def setUpModule():
    PageTest.browser = BROWSER()
    unittest.addModuleCleanup(PageTest.browser.close)


class PageTest(CliTest):
    def show(self, files, *options, **size):
        return self.show_input(self.tree("game", files), *options, **size)

    def show_input(self, game, *options, view="", **size):
        self.larder("report", game, *options, "-o", "report.html", status=None)
        self.browser.open((self.dir / "report.html").as_uri() + view, **size)
        return self.browser

    def tearDown(self):
        """No page may throw, break its own policy, or ask for anything outside itself."""
        self.assertEqual(self.browser.faults(), [])


class Sizes(PageTest):
    def share_of_map(self, red, green, blue):
        return self.browser.each(
            "canvas",
            f"""new Uint32Array(
                    it.getContext("2d").getImageData(0, 0, it.width, it.height).data.buffer)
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
        page.click("canvas", across=0.8, down=0.02)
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
        self.assertEqual(page.texts(NAMES), ["*.txt", "*.jpg", "*.png", "*.tmx"])
        page.click("#legend [value=Images]")
        self.assertEqual(page.texts(NAMES), ["*.jpg", "*.png"])

    def test_figures_are_the_folders(self):
        page = self.show(GAME)
        page.click("#entries .entry[title^='art/']")
        images = (2 * len(LOGO) + 60_000) / 1024
        self.assertEqual(page.texts("#legend button"), [f"Images {images:.1f} KiB"])
        page.click("#grouping [value=type]")
        self.assertEqual(page.texts(NAMES), ["*.jpg", "*.png"])
        page.click("#entries .entry:last-child")
        self.assertEqual(page.texts("#trail button"), ["game", "art", "*.png"])
        self.assertCountEqual(page.texts(NAMES), ["ui/", "old logo.png"])

    def test_a_search_shows_names_and_counts_matches_elsewhere(self):
        deep = "a long folder/" * 6
        files = [f"{deep}hero1.png", f"{deep}hero2.png", "b/hero3.png", "b/c.png"]
        page = self.show(files, view="#folder=a+long+folder/")
        page.press("/")
        page.type("hero")
        self.assertEqual(page.texts(NAMES), ["hero1.png", "hero2.png"])
        self.assertEqual(page.texts("#elsewhere"), ["1 match elsewhere"])
        page.click("#elsewhere")
        self.assertEqual((len(page.texts(NAMES)), page.texts("#elsewhere")), (3, []))

    def test_a_nested_heading_opens_its_own_folder(self):
        page = self.show({"a/b/c.png": noise(900)})
        page.click("canvas", down=27 / page.each("canvas", "it.clientHeight")[0])
        self.assertEqual(page.texts("#trail button"), ["game", "a", "b"])

    def test_smaller_items_open(self):
        small = {f"a/{i}.txt": f"{i:9}" for i in range(25)}
        page = self.show({"a/big.png": noise(200_000), **small})
        # They share the last pixels of the folder.
        page.click("canvas", across=1 - 6 / page.each("canvas", "it.clientWidth")[0])
        self.assertEqual(page.texts("#trail button"), ["game", "a", "25 smaller items"])
        self.assertCountEqual(page.texts(NAMES), [path[2:] for path in small])

    def test_files_can_be_shown_by_their_use(self):
        self.write("main.cpp", 'load("a.png");')
        page = self.show(["a.png", "b.png"], "--code=main.cpp", "--unused")
        self.assertEqual(page.texts("#uses button"), ["Unused 5 bytes", "In use 5 bytes"])
        page.click("#uses [value=unused]")
        self.assertEqual(page.texts(NAMES), ["b.png"])


class Address(PageTest):
    @staticmethod
    def seen(page):
        controls = page.each("#search, #codes", "it.value")
        parts = ("#trail", NAMES, "[aria-pressed=true]", "summary", ".advice", "#file h2")
        return controls, [page.texts(part) for part in parts]

    def test_back_undoes_each_step_and_a_reload_keeps_it(self):
        page = self.show(GAME)
        steps = [
            lambda: page.click("#entries .entry[title^='art/']"),
            lambda: page.click("#measure [value=packed]"),
            lambda: page.click("#levels [value=warning]"),
            lambda: page.choose("#codes", "duplicate-content"),
            lambda: page.click(".finding summary"),
            lambda: (page.click("#search"), page.type("lo"), page.type("go")),
            lambda: page.click(".group [role=link]"),
        ]
        views = [self.seen(page)]
        for step in steps:
            step()
            self.assertNotIn(self.seen(page), views)
            views.append(self.seen(page))
        page.reload()
        page.settle()
        self.assertEqual(self.seen(page), views.pop())
        while views:
            page.back()
            self.assertEqual(self.seen(page), views.pop())

    def test_a_copied_address_keeps_any_name(self):
        path = "a&b=c #1%2F+/\u56fe.png"
        page = self.show([path])
        page.click("#entries .entry")
        page.click("#entries .entry")
        page.open(page.evaluate("location.href"))
        self.assertEqual(page.texts("#file h2"), [path])
        self.assertEqual(page.texts(NAMES), ["\u56fe.png"])

    def test_a_folder_may_be_typed(self):
        for folder in ("art", "/art/", "./art"):
            self.assertEqual(self.show(GAME, view=f"#folder={folder}").texts(NAMES)[0], "sky.jpg")

    def test_an_address_of_another_report_does_no_harm(self):
        for view in ("#folder=ar&skip=x&open=99.y&size=z&%", "#folder=gone/&skip=-1&file=gone"):
            page = self.show(GAME, view=view)
            self.assertEqual(page.texts("#entries"), ["No files."])
        self.assertEqual(page.texts("#file .body"), ["This report has no such file."])


class OneFile(PageTest):
    FILES = {"res/m.tmx": tile_map("t.tsx"), "res/t.tsx": tileset("t.png"), "res/t.png": LOGO}

    def test_names_referrers_and_needs(self):
        self.write("main.cpp", '\nload("m.tmx");')
        page = self.show(self.FILES, "--search-path=res", "--code=main.cpp", view="#folder=res/")
        page.click("#entries .entry[title^='res/t.tsx']")
        self.assertEqual(page.texts("#names .path"), ["res/t.tsx", "t.tsx"])
        self.assertEqual(page.texts("#referrers .path"), ["res/m.tmx:2"])
        self.assertEqual(page.texts("#needs .path"), ["res/t.png"])
        page.click("#referrers [role=link]")
        self.assertEqual(page.texts("#referrers .rows p"), ['main.cpp:2 asks for "m.tmx"'])
        page.press("Escape")
        self.assertEqual((page.texts("#file"), len(page.texts(NAMES))), ([], 3))

    def test_its_findings_whatever_the_filters(self):
        page = self.show(GAME, view="#level=error&folder=maps/")
        page.click("canvas")
        self.assertEqual(page.texts("#file h2"), ["maps/cave.tmx"])
        self.assertEqual(page.texts("#faults summary .faint"), ["missing-reference"])

    def test_a_finding_about_a_group_names_this_file(self):
        page = self.show(GAME, view="#file=art/ui/logo.png")
        self.assertEqual(page.texts("#faults summary .path"), ["art/ui/logo.png"])
        page.click("#faults summary")
        self.assertEqual(page.in_view("#faults .advice"), [True])

    def test_names_in_code_are_counted(self):
        self.write("main.cpp", 'load("a.png"); load("b.png");')
        page = self.show(["a.png", "b.png"], "--code=main.cpp")
        self.assertEqual(page.texts("#totals .faint")[0], "2 references, 2 by the game")


def broken_maps(numbers):
    return {f"maps/{i:03}.tmx": tile_map(f"gone{i}.tsx") for i in numbers}


class InView(PageTest):
    """Whatever a link or a button shows ends up inside the window, on a desk and on a phone."""

    SIZES = ({"width": 1280, "height": 600}, {"width": 360, "height": 640})
    FILES = {
        **broken_maps(range(120)),
        **{f"{size}/{i}.png": f"{size} {i}" for size in ("1x", "2x") for i in range(3)},
        "1x/only.png": "alone",
        "Town/a.txt": "copy",
        "Town/b.txt": "copy",
        "sky.bin": "no finding names it",
    }

    def pages(self, *options):
        self.show(self.FILES, "--variants=1x,2x", *options)
        for size in self.SIZES:
            self.browser.open((self.dir / "report.html").as_uri(), **size)
            yield self.browser, size

    def link_to(self, page, text):
        page.follow(f"#search={text}")
        page.click(".finding summary")
        return "#" + page.evaluate("location.hash").split("&")[1]

    def test_a_linked_finding_or_variant(self):
        for page, size in self.pages():
            address = page.evaluate("location.href")
            links = {
                self.link_to(page, "gone99."): ".finding[open]",
                "#variant=2x/": ".variant .detail:not([hidden])",
            }
            for link, shown in links.items():
                page.open(address + link, **size)
                self.assertEqual(page.in_view(shown), [True])
                page.open(address, **size)
                page.follow(link)
                self.assertEqual(page.in_view(shown), [True])

    def test_a_link_holds_in_the_next_report(self):
        page = self.show(self.FILES)
        kept, mended, group = (self.link_to(page, it) for it in ("gone99.", "gone7.", "Town/a"))
        later = {
            **broken_maps(range(50, 200)),
            "maps/099.tmx": "\n\n" + tile_map("gone99.tsx"),
            "maps/007.tmx": tile_map("another.tsx"),
            **dict.fromkeys(["Town/0.txt", "Town/a.txt", "Town/b.txt"], "copy"),
        }
        page = self.show_input(self.tree("later", later), view=kept + "&level=note")
        self.assertIn("gone99.tsx", page.texts(".finding[open] .message")[0])
        page.follow(group)
        self.assertEqual(page.texts(".finding[open] summary .path"), ["Town/0.txt"])
        self.assertEqual(page.in_view(".finding[open]"), [True])
        page.follow(mended)
        self.assertEqual((page.texts(".finding[open]"), page.in_view("#lost")), ([], [True]))

    def test_a_files_folder(self):
        for page, _ in self.pages():
            for _ in range(2):  # The second time, the folder is the one that is shown.
                page.click(".group [role=link]")
                page.click("#file .actions button")
                self.assertEqual(page.texts("#trail button"), ["game", "Town"])
                self.assertEqual(page.in_view("#trail"), [True])

    def test_findings_among_dead_files(self):
        self.write("main.cpp", "".join(f'load("{path}");' for path in broken_maps(range(60))))
        for page, _ in self.pages("--code=main.cpp"):
            page.click("#live-findings > .more")
            live = page.texts("#live-findings summary")
            page.click("#dead")
            self.assertEqual(page.texts("#live-findings summary"), live)
            self.assertTrue(page.in_view("#dead-findings summary")[0])

    def test_a_search_from_far_down(self):
        for page, _ in self.pages():
            for text, result in (("gone1", ".finding"), ("sky", ".entry")):
                page.press("Escape")
                page.evaluate("document.querySelector('#search').focus()")
                page.evaluate("scrollTo(0, 2500)")
                page.type(text)
                self.assertTrue(page.in_view(result)[0], text)

    def test_a_finding_that_opens_at_the_foot(self):
        for page, _ in self.pages():
            page.evaluate("document.querySelectorAll('summary')[9].focus()")
            page.evaluate("document.activeElement.scrollIntoView(false)")
            page.press("Enter")
            self.assertEqual(page.in_view(".advice"), [True])


class TakingAway(PageTest):
    def test_one_table_of_files_not_in_use(self):
        self.write("main.cpp", 'load("a.png"); load(format("ui/%d.png", n));')
        files = {"a.png": "a", "ui/1.png": "12", "=b, c.png": "123", "old/d.png": "1234"}
        page = self.show(files, "--code=main.cpp", "--unused")
        page.click("#unused .bar .copy")
        copied = [line.split("\t") for line in page.clipboard().split("\n")]
        self.assertEqual(
            [row[:3] for row in copied],
            [
                ["Path", "Bytes", "Verdict"],
                ["old/d.png", "4", "Unused"],
                ["./=b, c.png", "3", "Unused"],
                ["ui/1.png", "2", "Perhaps in use"],
            ],
        )
        self.assertIn("main.cpp", copied[3][3])

        page.evaluate("void (URL.createObjectURL = file => (window.saved = file, '#saved'))")
        page.evaluate("void (HTMLAnchorElement.prototype.click = () => {})")
        page.click("#unused .bar .copy:last-child")
        saved = list(csv.reader(page.evaluate("saved.text()").splitlines()))
        self.assertEqual([row[:3] for row in saved], [row[:3] for row in copied])

    def test_a_finding_and_a_list_of_them(self):
        page = self.show(broken_maps(range(50)))
        page.click(".finding summary")
        page.click(".finding .copy")
        self.assertRegex(page.clipboard(), r"^maps/000.tmx:2: \w+: .*gone0.tsx.*missing-reference")
        page.click("#findings .bar .copy")
        self.assertEqual(page.clipboard().count("[missing-reference]"), 50)


class Cards(PageTest):
    def test_the_most_wasteful_copies_come_first(self):
        self.write("main.cpp", 'load("a.png"); load("b.png");')
        files = {"a.png": LOGO, "b.png": LOGO, "c.bin": noise(9000), "d.bin": noise(9000)}
        page = self.show(files, "--code=main.cpp")
        self.assertEqual(page.texts(".group b"), ["8.8 KiB wasted", "4.8 KiB wasted"])
        page.click("#waste [value=memory]")
        self.assertEqual(page.texts(".group .path")[0], "a.png")
        self.assertEqual(page.texts(".group:first-child .loads, .loads"), ["loaded twice"])

    def test_a_search_tells_of_matches_that_a_filter_hides(self):
        page = self.show(GAME, view="#level=error&type=Audio&search=logo")
        said = page.texts("#findings .empty, #filtered")
        self.assertEqual(said, ["Show 1 match of other levels"])
        page.click("#filtered")
        page.click("#elsewhere")
        self.assertEqual((len(page.texts(".finding")), len(page.texts(NAMES))), (1, 2))

    def test_a_groups_paths_can_be_selected_and_copied(self):
        page = self.show(GAME)
        page.drag_across(".group [role=link]")
        self.assertEqual(page.evaluate("String(getSelection())"), "art/old logo.png")
        self.assertEqual(page.evaluate("location.hash"), "")
        page.click(".group .copy")
        self.assertEqual(page.clipboard(), "art/old logo.png\nart/ui/logo.png")

    def test_a_thumbnail_opens_a_larger_view(self):
        page = self.show(GAME)
        page.click(".group img")
        self.assertGreaterEqual(page.each("#file img", "it.clientWidth")[0], 256)

    def test_each_variant_says_what_it_lacks(self):
        page = self.show(["1x/a.png", "1x/b.png", "2x/a.png"], "--variants=1x,2x")
        self.assertEqual(page.texts(".variant .heading > :last-child"), ["lacks 0", "lacks 1"])
        page.click(".variant:last-child .heading")
        self.assertEqual(page.texts(".variant [role=link]"), ["1x/b.png"])

    def test_findings_among_dead_files_are_folded(self):
        self.write("main.cpp", 'load("art/ui/logo.png");')
        page = self.show(GAME, "--code=main.cpp")
        self.assertEqual(page.texts("#findings summary .path"), ["art/old logo.png"])
        self.assertEqual(page.texts("#dead"), ["Show 1 finding among dead files"])
        page.click("#dead")
        self.assertEqual(page.texts("#findings summary .path")[1:], ["maps/cave.tmx:2"])

    def test_the_error_count_leads_to_the_errors(self):
        self.write("main.cpp", 'load("maps/cave.tmx");')
        page = self.show({**GAME, **{f"{i}.txt": str(i) for i in range(40)}}, "--code=main.cpp")
        page.press("/")
        page.press("Tab")
        page.press("Enter")
        self.assertEqual(page.texts("#findings .level"), ["error"])
        page.press("Enter")
        self.assertEqual(len(page.texts("#findings .advice")), 1)

    def test_the_focus_stays_clear_of_the_header(self):
        page = self.show({f"{i}/{copy}": str(i) for i in range(30) for copy in "ab"}, height=500)
        page.evaluate("scrollBy(0, document.querySelector('summary').getBoundingClientRect().top)")
        page.evaluate("document.querySelector('summary').focus()")
        header, focus = page.each("header, summary:focus", "it.getBoundingClientRect().toJSON()")
        self.assertGreaterEqual(focus["top"], header["bottom"])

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
        page.choose("#codes", "missing-reference")
        self.assertEqual(page.texts(".finding summary .path"), ["maps/cave.tmx:2"])
        page.click(".finding summary")
        self.assertIn("maps/gone.tsx", page.texts(".detail .path"))

    def test_search_narrows_every_card(self):
        page = self.show(GAME)
        page.press("/")
        page.type("LOGO art\\ui")
        self.assertEqual(page.texts(NAMES), ["logo.png"])
        self.assertEqual((len(page.texts(".finding")), len(page.texts(".group"))), (1, 1))
        page.press("Escape")
        page.type("cafe\u0301")
        self.assertEqual(page.texts(NAMES), ["Caf\u00e9.txt"])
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
        page.click(".group [role=link]")
        self.assertEqual(page.evaluate("document.title"), "<b>game · Larder report")
        self.assertCountEqual(page.texts(".group .path"), names)
        self.assertEqual(page.texts("img, h1 b, main script, #tip script, dialog script"), [])

    def test_a_name_cannot_turn_its_line_around(self):
        self.assertEqual(self.show(["a\u202egnp.exe"]).texts(NAMES), ["a\\u202egnp.exe"])

    def test_nothing_to_show_is_said(self):
        said = self.show({}).texts(".list .empty")
        self.assertEqual(said, ["Nothing found.", "No identical files."])

    def test_paths_are_readable_on_a_phone(self):
        page = self.show({**GAME, "x" * 200: LOGO}, "--search-path=art", width=320)
        self.assertEqual(page.evaluate("innerWidth"), 320)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 320)
        widths = page.each("summary .path, .group .rows", "it.clientWidth")
        self.assertGreater(min(widths), 230)
        page.click(".group .rows p:last-child [role=link]")
        self.assertEqual(page.each("#file .body", "it.scrollWidth - it.clientWidth"), [0])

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
        self.assertEqual(page.texts(NAMES), ["file99999.txt"])


if __name__ == "__main__":
    if BROWSER.PROGRAM is None or os.name != "posix":
        print(f"skipped: {BROWSER.__name__} is not on the PATH")
        sys.exit(77)
    main()
