"""A URL as INPUT, from real servers on loopback."""

import sys
import unittest
from pathlib import Path

from harness import WINDOWS, CliTest, main, noise, prose

sys.path.append(str(Path(__file__).parents[1] / "http"))
from servers import (  # noqa: E402
    NGINX, Nginx, Server, cut_after, endless, flip_byte, ignore_range, status, web_page,
)

TO_INDEX = [None, None]  # good answers for the head and the tail
TO_BLOCKS = [*TO_INDEX, None]
FILES = {
    "ui/hd/logo.png": noise(3000, 1),
    "ui/logo.png": noise(900, 2),
    "level one.txt": prose(700_000, 3),
    "music.ogg": noise(4_000_000, 4),
    **{f"tiles/{number}.bin": noise(2000, 10 + number) for number in range(100)},
}


class Urls(CliTest):
    def setUp(self):
        super().setUp()
        self.pack(FILES, "--resolution", "hd")
        self.server = self.enterContext(Server(self.dir))
        self.url = self.server.url + "/game.lpak"
        if "without libcurl" in self.larder("ls", self.url, status=None).err:
            self.skipTest("this larder takes no URLs")
        self.server.requests()

    @unittest.skipUnless(NGINX, "needs nginx")
    def test_cat_fetches_the_index_and_the_file_alone(self):
        with Nginx(self.dir) as nginx:
            url = nginx.url + "/game.lpak"
            self.assertEqual(self.larder("cat", url, "ui/logo.png").data, FILES["ui/hd/logo.png"])
            _head, tail, index, logo = nginx.requests()
            self.assertEqual((tail.size, logo.size), (1024, 3000))
            self.assertLess(index.size, 30_000)

            self.assertEqual(self.larder("cat", url, "music.ogg").data, FILES["music.ogg"])
            self.assertLess(len(nginx.requests()), 12)

    def test_a_url_is_no_path(self):
        options = "@" + self.write("conf/game.options", f"--mount {self.url}")
        result = self.larder("cat", self.tree("empty", []), "ui/logo.png", options)
        self.assertEqual(result.data, FILES["ui/hd/logo.png"])
        [listed] = self.larder("ls", self.url, options, "--list-inputs").lines
        self.assertTrue(listed.endswith("/conf/game.options"), listed)

    def test_each_command_says_what_it_says_of_the_file(self):
        for command, *rest in (["ls", "-r", "-l"], ["resolve", "ui/logo.png", "absent"],
                               ["explain", "ui/logo.png"], ["cat", "level one.txt"], ["check"]):
            local = self.larder(command, "game.lpak", *rest, status=None)
            remote = self.larder(command, self.url, *rest, status=local.status)
            self.assertEqual(remote.out.replace(self.url, "game.lpak"),
                             local.out.replace(f"{'Z:' if WINDOWS else ''}{self.dir}/", ""))
            self.assertLess(len(self.server.requests()), 12, command)
        self.larder("report", self.url, "-o", "page.html")
        self.assertIn(b"music.ogg", self.read("page.html"))

    def test_a_url_may_be_mounted_over_an_input(self):
        self.pack({"ui/hd/logo.png": "modded"}, name="mod")
        mod = self.server.url + "/mod.lpak"
        for base in "game.lpak", self.url:
            self.assertEqual(self.larder("cat", base, "ui/logo.png", "--mount", mod).out, "modded")

    def test_signed_and_encrypted(self):
        self.larder("keygen", "-o", "ours")
        self.larder("pack", "game", "-o", "game.lpak", "--sign", "ours.secret", "--key", "ours.key")
        words = ["cat", self.url, "level one.txt", "--trust", "ours.public"]
        self.assertEqual(self.larder(*words, "--key", "ours.key").data, FILES["level one.txt"])
        self.assertMentions(self.larder(*words, status=1).err, self.url, "encrypted")

    def test_a_server_that_stumbles_still_gives_the_right_bytes(self):
        for faults in ([status(503)], [web_page()], [*TO_INDEX, cut_after(50)],
                       [*TO_BLOCKS, cut_after(300_000)], [ignore_range], [None, ignore_range],
                       [*TO_INDEX, ignore_range], [*TO_BLOCKS, ignore_range],
                       [*TO_INDEX, flip_byte(500)], [*TO_BLOCKS, endless],
                       [*TO_BLOCKS, web_page()], [*TO_BLOCKS, status(403)]):
            self.server.faults = list(faults)
            self.assertEqual(self.larder("cat", self.url, "music.ogg").data, FILES["music.ogg"])
            self.assertEqual(self.server.faults, [])

    def test_what_cannot_be_mended_is_named(self):
        for faults, cause, code in (([status(404)], "404", 2),
                                    ([web_page()] * 3, "a web page, not a Larder pack", 2),
                                    ([status(200, b"text")], "not a Larder pack", 1),
                                    ([*TO_BLOCKS, flip_byte(5)], "not what the index says", 1),
                                    ([*TO_BLOCKS, status(404)], "no longer on the server", 2)):
            self.server.faults = faults
            result = self.larder("cat", self.url, "ui/logo.png", status=code)
            self.assertMentions(result.err, self.url, cause)
            self.assertEqual(result.data, b"")

    def test_no_output_shows_a_password_or_a_query(self):
        url = self.url.replace("//", "//me:hunter2@") + "?token=sesame"
        results = [self.larder("explain", url, "ui/logo.png"),
                   self.larder("check", url, "--json", status=None),
                   self.larder("report", url, "-o", "page.html"),
                   self.larder("cat", url.replace("game", "gone"), "a", status=2)]
        self.assertEqual(self.server.requests()[0].path, "/game.lpak?token=sesame")
        for text in [self.read("page.html").decode(), *(it.out + it.err for it in results)]:
            self.assertNotRegex(text, "hunter2|sesame")


if __name__ == "__main__":
    main()
