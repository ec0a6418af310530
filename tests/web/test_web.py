"""Opens the web sample in Chromium, and looks at the page and at what its server was asked for."""

import re
import shutil
import struct
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
sys.path += [str(PROJECT / "tests" / folder) for folder in ("http", "report", "support")]
from chromium import Chromium  # noqa: E402
from fixtures import larder, noise, write_tree  # noqa: E402
from servers import NODE_TOOLS, Nginx, NodeHost, Server, cut_after, status, web_page  # noqa: E402

BUILT = Path(sys.argv[1])
LOGO = (PROJECT / "samples/Resources/res/ui/hd/logo.png").read_bytes()
MEGABYTE = 1000 * 1000

# Notes the bar at each frame, and whether the picture has been drawn.
RECORDER = """window.seen = [];
(function note() {
  const bar = document.getElementById("bar"), picture = document.getElementById("picture");
  if (bar) seen.push([bar.value, picture.naturalWidth > 0]);
  requestAnimationFrame(note);
})();"""
PICTURE = """fetch(picture.src).then(got => got.arrayBuffer())
    .then(bytes => [...new Uint8Array(bytes)])"""
# A transaction starts only when the writes before it have ended.
STORAGE_SETTLED = """indexedDB.databases().then(([{name}]) => new Promise(done => {
  indexedDB.open(name).onsuccess = event =>
    event.target.result.transaction("items").objectStore("items").count().onsuccess = done;
})).then(() => true)"""


class WebSample(unittest.TestCase):
    """Each server has a port of its own, and so storage of its own."""

    @classmethod
    def setUpClass(cls):
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)
        cls.browser.call("Page.addScriptToEvaluateOnNewDocument", source=RECORDER)

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site = self.scratch / "site"
        self.site.mkdir()
        self.site.chmod(0o755)
        for name in ("index.html", "game.js", "game.lpak"):
            shutil.copy(BUILT / name, self.site)

    def pack_with_music(self, seeds):
        tree = self.scratch / "Resources"
        shutil.copytree(PROJECT / "samples/Resources", tree, dirs_exist_ok=True)
        write_tree(tree, {f"music/{i}.ogg": noise(MEGABYTE, seed) for i, seed in enumerate(seeds)})
        larder("pack", tree, f"@{PROJECT / 'samples/resources.options'}",
               "-o", self.site / "game.lpak")

    def visit(self, server, until):
        self.browser.events.clear()
        self.browser.navigate("about:blank")
        self.browser.navigate(server.url + "/index.html")
        deadline = time.monotonic() + 120
        while not self.browser.evaluate(until):
            self.assertLess(time.monotonic(), deadline, self.browser.texts("#caption, #amounts"))
            time.sleep(0.02)
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])
        requests = [] if isinstance(server, NodeHost) else server.requests()
        return [request for request in requests if request.path == "/game.lpak"]

    def play(self, server):
        requests = self.visit(server, until="bar.value == 1 && picture.naturalWidth > 0")
        self.assertEqual(self.browser.texts("#caption"), ["res/ui/hd/logo.png"])
        self.assertEqual(bytes(self.browser.evaluate(PICTURE)), LOGO)
        self.assertEqual(self.browser.evaluate("[picture.clientWidth, picture.clientHeight]"),
                         list(struct.unpack(">II", LOGO[16:24])))
        self.browser.evaluate(STORAGE_SETTLED)
        return requests

    def redirect_fetches(self, origin, other):
        """As if the sample had been given the other's URL."""
        added = self.browser.call("Page.addScriptToEvaluateOnNewDocument", source=f"""
            if (origin == "{origin}") window.fetch = (real => (url, options) =>
              real(options ? "{other}" + url.pathname : url, options))(fetch);""")
        self.addCleanup(self.browser.call, "Page.removeScriptToEvaluateOnNewDocument", **added)

    def complaint(self, server):
        self.visit(server, until="!caption.textContent.startsWith('Fetching')")
        return self.browser.texts("#caption")[0]

    def test_the_picture_is_drawn_before_a_twentieth_has_arrived(self):
        self.pack_with_music(range(24))
        with Server(self.site, latency=0.05, bits_a_second=50e6) as server:
            requests = self.play(server)
        seen = self.browser.evaluate("seen")
        self.assertLess(next(share for share, is_drawn in seen if is_drawn), 0.05)
        shares = [share for share, _ in seen]
        self.assertEqual(shares, sorted(shares))
        self.assertGreater(len(set(shares)), 5)
        size = (self.site / "game.lpak").stat().st_size
        self.assertAlmostEqual(sum(request.size for request in requests), size, delta=2048)

    def test_a_reload_takes_from_storage_all_that_has_not_changed(self):
        self.pack_with_music([0, 1, 2, 3])
        with Nginx(self.site) as server:
            self.play(server)
            self.assertEqual([request.size for request in self.play(server)], [1024])

            self.pack_with_music([0, 1, 9, 3])
            fetched = sum(request.size for request in self.play(server))
            self.assertAlmostEqual(fetched, MEGABYTE, delta=20000)

    def test_it_gets_over_a_cut_and_later_plays_offline(self):
        with Server(self.site) as server:
            page = [None, None]
            server.faults = [*page, None, None, cut_after(100)]
            self.play(server)
            server.faults = [*page, status(503)]
            self.assertEqual([request.status for request in self.play(server)], [503])
            self.assertIn("offline", self.browser.texts("#amounts")[0])
            server.faults = [*page, web_page()]
            self.assertEqual([request.status for request in self.play(server)], [200])
            self.assertIn("offline", self.browser.texts("#amounts")[0])

    @unittest.skipUnless(NODE_TOOLS.exists(), "run `npm ci` in tests/http")
    def test_the_hosts_that_web_developers_have(self):
        for program in "http-server", "vite":
            self.pack_with_music([0, 1])
            with NodeHost(program, self.site) as server:
                self.play(server)
                self.pack_with_music([0])
                self.play(server)
                self.assertRegex(self.browser.texts("#amounts")[0], r" \d\d? kB downloaded$")

    def test_a_busy_server_is_left_alone(self):
        with Server(self.site) as server:
            server.faults = [None, None, status(429, Retry_After="600")]
            self.assertIn("429", self.complaint(server))
            self.assertEqual(server.requests(), [])

    def test_a_server_that_ignores_ranges_sends_the_pack_once(self):
        with Server(self.site, ranges=False) as server:
            self.assertEqual([request.status for request in self.play(server)], [200])

    def test_another_origin_needs_the_headers_that_the_manual_lists(self):
        manual = (PROJECT / "docs/reference/hosts.md").read_text()
        headers = re.findall(r"^(Access-Control-.*): (.*)$", manual, re.MULTILINE)
        self.assertEqual(len(headers), 2)
        for given in headers, headers[:1]:
            directives = "".join(f"add_header {name} '{value}';" for name, value in given)
            directives += "if ($request_method = OPTIONS) { return 405; }"  # no preflight
            with Nginx(self.site, directives) as other, Server(self.site) as server:
                self.redirect_fetches(server.url, other.url)
                if given is headers:
                    self.assertEqual(self.play(server), [])
                else:
                    self.assertIn("Access-Control-Expose-Headers", self.complaint(server))

    def test_a_pack_that_is_cut_short_or_missing_is_explained(self):
        pack = self.site / "game.lpak"
        pack.write_bytes(pack.read_bytes()[:-1500])
        with Server(self.site) as server:
            self.assertRegex(self.complaint(server), "^game.lpak: .*cut short")
            pack.unlink()
            self.assertRegex(self.complaint(server), "/game.lpak: .*404")


unittest.main(argv=sys.argv[:1] + sys.argv[2:])
