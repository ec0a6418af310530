"""test_served.py PROGRAM: the one call against real hosts, and against one that misbehaves."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import servers
from servers import Nginx, NodeHost, Server, status

PROGRAM = Path(sys.argv[1]).resolve()
SIGN = "--sign", "release.secret"
ART = random.Random(1).randbytes(400_000)
SLOW = "limit_rate_after 260k; limit_rate 10k; output_buffers 1 16k;"


def limit_files():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))


class Studio(unittest.TestCase):
    """The studio has shipped and published the release in which apples cost 30."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="larder-")
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)
        self.site = self.dir / "site"
        self.larder("keygen", "-o", "release")
        self.pack(30, "game.lpak")
        self.larder("publish", "game.lpak", "--to", "site", "--channel", "pantry", *SIGN)

    def larder(self, *words):
        return subprocess.run([os.environ["LARDER"], *words], cwd=self.dir, check=True,
                              stdout=subprocess.PIPE, text=True).stdout

    def pack(self, price, output, art=b""):
        tree = self.dir / "tree"
        tree.mkdir(exist_ok=True)
        (tree / "price").write_text(str(price))
        (tree / "hat").write_text("plain")
        (tree / "map.bin").write_bytes(random.Random(2).randbytes(20_000))
        (tree / "art.bin").write_bytes(art)
        self.larder("pack", tree, "-o", output, *SIGN)

    def publish(self, price, art=b""):
        self.pack(price, "next.lpak", art)
        self.larder("publish", "next.lpak", "--to", "site", *SIGN)

    def play(self, url, *words, **options):
        return subprocess.run([PROGRAM, url, *words], cwd=self.dir, stdout=subprocess.PIPE,
                              text=True, timeout=120, **options).stdout

    def expect_prices(self, output, *prices):
        said = [int(line.split()[-1]) for line in output.splitlines() if line.startswith("price")]
        self.assertEqual(said, list(prices), output)

    def expect_update(self, url, *prices, words=()):
        output = self.play(url, *words)
        self.expect_prices(output, *prices)
        self.assertIn("Up to date\n", output)
        return output

    def expect_failure(self, output, message):
        self.expect_prices(output, 30)
        self.assertRegex(output, f"Failed: .*{message}")

    def downloaded(self):
        return sum(file.stat().st_size for file in self.dir.glob("saves/updates/*/*.part"))


@unittest.skipUnless(servers.NGINX, "nginx is not installed")
class WithNginx(Studio):
    def test_with_a_dlc_mods_and_hot_reload(self):
        files = {"dlc/island": "small", "mods/hats/hat": "red", "sources/draft": "new"}
        for name, text in files.items():
            (self.dir / name).parent.mkdir(parents=True)
            (self.dir / name).write_text(text)
        for output in "dlc.lpak", "next.lpak":
            self.larder("pack", "dlc", "-o", output)  # A base need not be signed.
            self.larder("publish", output, "--to", "site/dlc", "--channel", "pantry", *SIGN)
            (self.dir / "dlc/island").write_text("large")
        self.publish(3)
        with Nginx(self.site) as server:
            output = self.play(server.url, "together")
        self.expect_prices(output, 30, 3)
        self.assertIn("reload draft\ndraft: edited\nhat: red\nisland: large\n", output)

    def test_a_bad_url_or_key_leaves_the_game_its_assets(self):
        self.publish(3)
        self.expect_failure(self.play("site"), "URL")
        with Nginx(self.site) as server:
            self.expect_update(server.url, 30, 3)
            self.expect_prices(self.play("site"), 3)
            key = (self.dir / "release.public").read_text()
            (self.dir / "release.public").write_text(key[:-9])
            self.expect_failure(self.play(server.url), "public_key")
            (self.dir / "release.public").write_text(key)
            self.expect_update(server.url, 3)

    def test_an_edge_that_lags(self):
        self.publish(29)
        with Nginx(self.site) as origin, servers.caching_proxy(origin.url) as edge:
            words = "update", edge.certificate
            self.expect_update(edge.url, 30, 29, words=words)
            self.publish(28)
            self.expect_update(origin.url, 29, 28)
            self.expect_update(edge.url, 28, words=words)
            shutil.copy(self.dir / "next.lpak", self.dir / "game.lpak")  # from a store
            shutil.rmtree(self.dir / "saves")
            self.expect_update(edge.url, 28, words=words)

    def test_a_life_of_updates(self):
        with Nginx(self.site) as server:
            self.expect_update(server.url, 30)
            self.publish(29, ART)
            self.publish(28, ART)
            self.expect_update(server.url, 30, 28)
            old_manifest = (self.site / "manifest.lman").read_bytes()

            self.publish(27, ART + b"retouched")
            server.requests()
            self.expect_update(server.url, 28, 27)
            self.assertLess(sum(request.size for request in server.requests()), 4096)

            self.expect_prices(self.play(server.url, "go-back"), 27, 28)
            self.expect_update(server.url, 28)

            self.publish(26, ART)
            self.expect_update(server.url, 28, 26)
            for price in 26, 26, 28:
                self.expect_prices(self.play(server.url, "crash"), price)

            self.pack(99, "game.lpak")  # from a store, and never published
            self.expect_update(server.url, 99)
            self.larder("publish", "next.lpak", "--to", "site", "--replaces", "game.lpak", *SIGN)
            self.assertIn("as a whole pack", self.expect_update(server.url, 99, 26))
            self.assertEqual(len(list(self.dir.glob("saves/updates/*/*.lpak"))), 1)

            (self.site / "manifest.lman").write_bytes(old_manifest)
            self.expect_update(server.url, 26)
        self.expect_prices(self.play(server.url, "crash"), 26)

    def resume(self):
        have = self.downloaded()
        self.assertGreater(have, 0)
        with Nginx(self.site) as server:
            self.expect_update(server.url, 30, 3)
            rest = server.requests()[-1]
        self.assertEqual((rest.status, rest.range), (206, f"bytes={have}-"))

    def test_cancel(self):
        self.publish(3, ART)
        with Nginx(self.site, SLOW) as server:
            self.assertTrue(self.play(server.url, "cancel").endswith("Cancelled\n"))
        self.resume()

    def test_kill(self):
        self.publish(3, ART)
        with Nginx(self.site, SLOW) as server:
            game = subprocess.Popen([PROGRAM, server.url], cwd=self.dir, stdout=subprocess.DEVNULL)
            while self.downloaded() == 0 and game.poll() is None:
                time.sleep(0.005)
            game.kill()
            game.wait()
        self.resume()

    def test_no_room(self):
        self.publish(3, ART)
        with Nginx(self.site) as server:
            self.expect_failure(self.play(server.url, preexec_fn=limit_files), "cannot write it")
        self.resume()

    def test_tls_and_redirects(self):
        self.publish(3)
        moved = "location /old/ { rewrite ^/old(.*) $1 redirect; }"
        with Nginx(self.site, moved, tls=True) as server:
            self.expect_failure(self.play(server.url), "certificate")
            self.expect_prices(self.play(server.url + "/old", "update", server.certificate), 30, 3)
            output = self.larder("update", "game.lpak", "--from", server.url, "--state", "state",
                                 "--channel", "pantry", "--certificates", server.certificate)
            self.assertIn("updated to release 2", output)

    def test_an_absent_or_forged_folder(self):
        with Nginx(self.site) as server:
            self.expect_failure(self.play(server.url + "/typo"), "typo/manifest.lman: .* 404")
            shutil.rmtree(self.site)
            self.larder("keygen", "-o", "forger")
            self.pack(0, "next.lpak")
            self.larder("publish", "next.lpak", "--to", "site", "--channel", "pantry",
                        "--sign", "forger.secret")
            self.expect_failure(self.play(server.url), "not signed by a trusted key")


@unittest.skipUnless(servers.NODE_TOOLS.exists(), "run `npm ci` in tests/http")
class WithNode(Studio):
    def test_resuming_and_a_lost_delta(self):
        """vite answers for a missing file with the site's page."""
        (self.site / "index.html").write_text("<html>The game</html>")
        for price, program in (29, "http-server"), (28, "vite"):
            before = set(self.site.glob("files/*"))
            self.publish(price, ART + bytes(price))
            added = set(self.site.glob("files/*")) - before
            min(added, key=lambda file: file.stat().st_size).unlink()
            with NodeHost(program, self.site) as server:
                self.play(server.url, preexec_fn=limit_files)
                self.assertEqual(self.downloaded(), 300_000)
                output = self.expect_update(server.url, price + 1, price)
            self.assertIn("as a whole pack", output)


class WithBadServer(Studio):
    def play_against(self, *faults):
        with Server(self.site) as server:
            server.faults = list(faults)
            output = self.play(server.url)
            self.assertEqual(server.faults, [])
        return output

    def test_what_another_try_mends(self):
        self.publish(3, ART)
        self.expect_prices(self.play_against(
            status(503), servers.web_page(), None,
            servers.cut_after(1000), servers.web_page(),
            servers.cut_after(1000, stall=True), servers.flip_byte(5),
            servers.cut_after(200_000), servers.ignore_range), 30, 3)

    def test_a_file_without_end_is_taken_up_to_its_size(self):
        self.publish(3)
        self.expect_prices(self.play_against(None, servers.endless), 30, 3)

    def test_what_no_try_mends(self):
        self.publish(3, ART)
        for faults, message in [
            ([status(503)] * 3, "manifest.lman: .* 503"),
            ([None] + [servers.web_page()] * 6, "web page"),
            ([servers.endless] * 2, "manifest.lman: is damaged"),
            ([None, status(404)] * 2, "files/.* 404"),
            (([None] + [servers.flip_byte(500)] * 2) * 2, "not the file that the manifest names"),
        ]:
            self.expect_failure(self.play_against(*faults), message)


unittest.main(argv=sys.argv[:1] + sys.argv[2:])
