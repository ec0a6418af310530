"""test_hosts.py PLAY: remote packs and updates on real hosts, all on loopback."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "support"))
from fixtures import larder, noise, pack  # noqa: E402
from servers import NGINX, NODE_TOOLS, Nginx, NodeHost, caching_proxy  # noqa: E402

PLAY = os.path.abspath(sys.argv[1])
MUSIC = noise(1_500_000, 1)
needs_npm = unittest.skipUnless(NODE_TOOLS.exists(), "run `npm ci` in tests/http")


def version(number, music=MUSIC):
    return {"music.ogg": music, "news.txt": noise(3000 * number, number)}


@unittest.skipUnless(NGINX, "nginx is not installed")
class Hosts(unittest.TestCase):
    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.site = self.dir / "site"
        self.site.mkdir()
        (self.site / "index.html").write_text("<!DOCTYPE html><title>Log in</title>" + "." * 5000)
        self.certificate = ""
        self.changed = lambda: None

    def upload(self, files, name="game.lpak"):
        (self.site / name).parent.mkdir(exist_ok=True)
        shutil.rmtree(self.dir / "made", ignore_errors=True)
        pack(self.dir / "made", files).rename(self.site / name)
        self.changed()

    def play(self, url, name, remote="game.lpak"):
        """The file's bytes, and the last line."""
        words = [PLAY, url, remote, self.certificate, self.dir / "cache", name]
        output = subprocess.run(words, check=True, stdout=subprocess.PIPE, timeout=60).stdout
        contents, _, line = output.rpartition(b"\n")
        return contents, line.decode()

    def expect(self, url, name, files, state="online", most=10_000, remote="game.lpak"):
        contents, line = self.play(url, name, remote)
        self.assertTrue(contents == files[name], line)
        self.assertEqual(line.split()[0], state)
        self.assertLessEqual(int(line.split()[1]), most)

    def check_remote_packs(self, url):
        self.upload(version(2))
        self.expect(url, "news.txt", version(2))
        self.expect(url, "music.ogg", version(2), most=len(MUSIC) + 1024)
        self.expect(url, "music.ogg", version(2), most=1024)
        for files in version(3), version(1):  # larger, and then smaller
            self.upload(files)
            self.expect(url, "news.txt", files, most=15_000)
            self.expect(url, "music.ogg", files, most=1024)
        tiny = {"a.txt": b"a"}  # shorter than a tail, and a URL that must be escaped
        self.upload(tiny, "é 1/tiny.lpak")
        self.expect(url, "a.txt", tiny, remote="é 1/tiny.lpak")
        self.assertRegex(self.play(url, "a.txt", "absent.lpak")[1], "404|name is wrong")

    def check_updates(self, url):
        larder("keygen", "-o", self.dir / "ours")
        sign, trust = ("--sign", self.dir / "ours.secret"), ("--trust", self.dir / "ours.public")
        certificates = ("--certificates", self.certificate) if self.certificate else ()
        releases = [version(1), version(2), version(3, noise(1_500_000, 2))]
        packs = [pack(self.dir / f"release-{i}", files, *sign) for i, files in enumerate(releases)]
        for release, files in zip(packs, releases):
            larder("publish", release, "--to", self.site / "updates", "--channel", "live", *sign)
            self.changed()
            larder("update", packs[0], "--from", url + "/updates", "--state", self.dir / "state",
                   "--channel", "live", *trust, *certificates, "-o", self.dir / "now.lpak")
            for name, contents in files.items():
                got = subprocess.check_output([os.environ["LARDER"], "cat", self.dir / "now.lpak",
                                               name])
                self.assertTrue(got == contents, name)

    def check(self, server):
        with server:
            self.check_remote_packs(server.url)
            self.check_updates(server.url)
        self.expect(server.url, "music.ogg", version(1), "offline", most=0)

    def test_nginx(self):
        self.check(Nginx(self.site))

    @needs_npm
    def test_http_server(self):
        self.check(NodeHost("http-server", self.site))

    @needs_npm
    def test_vite_preview(self):
        self.check(NodeHost("vite", self.site))

    def test_a_caching_proxy_with_https(self):
        with Nginx(self.site) as origin:
            edge = caching_proxy(origin.url)
            self.certificate, self.changed = str(edge.certificate), edge.forget
            self.check(edge)

    def test_an_edge_that_is_behind_serves_a_whole_old_version(self):
        self.upload(version(1))
        with Nginx(self.site) as origin, caching_proxy(origin.url) as edge:
            self.certificate = str(edge.certificate)
            self.expect(edge.url, "news.txt", version(1))
            origin.requests()
            self.upload(version(2))
            self.expect(edge.url, "music.ogg", version(1), most=len(MUSIC) + 1024)
            self.assertEqual(origin.requests(), [])

            self.certificate = ""  # as when a hotel's network answers in its place
            self.expect(edge.url, "music.ogg", version(1), "offline", most=0)

    def test_whatever_a_network_answers_in_the_hosts_place_is_as_offline(self):
        self.upload(version(1))
        answers = ["return 200 '<html>Log in</html>'", "return 302 /index.html", "return 403",
                   "return 511", "return 204", "return 302 /game.lpak", "return 200 'Blocked'"]
        rules = "".join(f"if (-f {self.dir}/block-{number}) {{ {answer}; }}"
                        for number, answer in enumerate(answers))
        with Nginx(self.site, f"location = /game.lpak {{ {rules} }}") as server:
            self.expect(server.url, "news.txt", version(1))
            for number, answer in enumerate(answers):
                with self.subTest(answer):
                    (self.dir / f"block-{number}").touch()
                    self.expect(server.url, "news.txt", version(1), "offline")
                    if number < 3:
                        self.assertRegex(self.play(server.url, "music.ogg")[1], "^unavailable")
                    (self.dir / f"block-{number}").unlink()

    def test_several_copies_of_a_game_share_the_cache_at_once(self):
        names = {f"game-{number}.lpak": version(number) for number in (1, 2, 3)}
        for name, files in names.items():
            self.upload(files, name)
        with Nginx(self.site) as server, ThreadPoolExecutor(6) as copies:
            list(copies.map(lambda name: self.expect(
                server.url, "music.ogg", names[name], most=2_000_000, remote=name), 2 * [*names]))
        for name, files in names.items():
            self.expect(server.url, "music.ogg", files, "offline", remote=name)
        cached = sum(file.stat().st_size for file in self.dir.glob("cache/remote/*/*"))
        self.assertLess(cached, len(MUSIC) + 20_000)

    def test_every_range_has_both_ends_and_lies_in_the_file(self):
        self.upload(version(1))
        with Nginx(self.site) as server:
            for name in version(1):
                self.expect(server.url, name, version(1), most=len(MUSIC) + 5000)
            for request in server.requests():
                first, last = map(int, request.range.removeprefix("bytes=").split("-"))
                self.assertEqual((request.status, request.size), (206, last - first + 1))


unittest.main(argv=sys.argv[:1] + sys.argv[2:])
