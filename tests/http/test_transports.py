"""test_transports.py FETCH: the transports over HTTP and over a directory, driven by fetch.c."""

import gzip
import itertools
import os
import random
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import servers
from servers import Nginx, Server, status

PROGRAM = os.path.abspath(sys.argv[1])
DATA = random.Random(1).randbytes(3_000_000)
SIZE = len(DATA)
ODD_NAME = "a b/100% é?#&.bin"
needs_nginx = unittest.skipUnless(servers.NGINX, "nginx is not installed")


class Transports(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="larder-")
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)
        (self.dir / "a b").mkdir()
        for name, contents in {"big": DATA, "empty": b"", ODD_NAME: b"odd"}.items():
            (self.dir / name).write_bytes(contents)

    def fetch(self, source, *requests, how="together", certificates="", header="", env=None):
        words = [str(word) for request in requests for word in request]
        return subprocess.run(
            [PROGRAM, str(source), how, certificates, header, *words], cwd=self.dir, timeout=60,
            env={**os.environ, **(env or {})}, check=True, stdout=subprocess.PIPE, text=True,
        ).stdout.splitlines()

    def got(self, number=0):
        return (self.dir / f"{number}.out").read_bytes()

    def answer_to(self, *faults, request=("big", 0, 0), **options):
        with Server(self.dir) as server:
            server.faults = list(faults)
            return self.fetch(server.url, request, **options)[0].replace(server.url, "URL")

    def check_ranges(self, source, **options):
        cases = [
            (("big", 0, 0), 0, DATA),
            (("big", 5, 0), 5, DATA[5:]),
            (("big", 0, 1), 0, DATA[:1]),
            (("big", 1000, 2_000_000), 1000, DATA[1000:2_001_000]),
            (("big", SIZE - 3, 100), SIZE - 3, DATA[-3:]),
            (("big", 7, 2**64 - 1), 7, DATA[7:]),
            (("big", SIZE, 0), SIZE, b""),
            (("big", SIZE + 9, 4), SIZE, b""),
            (("big", "end", 1024), SIZE - 1024, DATA[-1024:]),
            ((ODD_NAME, "end", 1024), 0, b"odd"),
            (("empty", 0, 0), 0, b""),
            (("empty", "end", 10), 0, b""),
        ]
        for how in "together", "threads":
            lines = self.fetch(source, *(case[0] for case in cases), ("gone", 0, 0),
                               ("../big", 0, 0), how=how, **options)
            for number, (request, offset, contents) in enumerate(cases):
                size = (self.dir / request[0]).stat().st_size
                self.assertEqual(lines[number].split()[:2], [str(offset), str(size)], request)
                self.assertTrue(self.got(number) == contents, request)
            self.assertRegex(lines[-2], "^not found: .*/gone: ")
            self.assertRegex(lines[-1], "^invalid argument: ../big: is not a path")

    def test_directory(self):
        self.check_ranges(self.dir)

    def test_the_tests_own_server(self):
        with Server(self.dir) as server:
            self.check_ranges(server.url)

    @needs_nginx
    def test_nginx(self):
        with Nginx(self.dir) as server:
            self.check_ranges(server.url + "/")
            server.requests()
            self.fetch(server.url, *[("big", n, 10) for n in range(5)], how="in-turn")
            self.assertEqual(len({request.connection for request in server.requests()}), 1)

    @unittest.skipUnless(servers.NODE_TOOLS.exists(), "run `npm ci` in tests/http")
    def test_npms_hosts_resume_a_download(self):
        (self.dir / "big").rename(self.dir / "big.lpak")
        for program in "http-server", "vite":
            with servers.NodeHost(program, self.dir) as server:
                for offset in 1, SIZE - 1:
                    lines = self.fetch(server.url, ("big.lpak", offset, 0))
                    self.assertEqual(lines, [f"{offset} {SIZE} range"])
                    self.assertTrue(self.got() == DATA[offset:])

    @needs_nginx
    def test_tls(self):
        with Server(self.dir) as plain:
            down = f"location = /down {{ return 302 {plain.url}/big; }}"
            with Nginx(self.dir, down, tls=True) as server, Nginx(self.dir, tls=True) as other:
                trusted = str(server.certificate)
                self.check_ranges(server.url, certificates=trusted)
                for url, certificates in [
                    (server.url, ""),
                    (other.url, trusted),
                    (server.url.replace(servers.HOST, "localhost"), trusted),
                ]:
                    [line] = self.fetch(url, ("big", 0, 1), certificates=certificates)
                    self.assertRegex(line, "^untrusted.*certificate")
                [line] = self.fetch(server.url, ("down", 0, 1), certificates=trusted)
                self.assertIn("less secure URL (http:)", line)
            self.assertEqual(plain.requests(), [])

    def test_a_server_that_ignores_ranges_gives_the_whole_file(self):
        line = self.answer_to(servers.ignore_range, request=("big", 100, 10))
        self.assertEqual(line, f"0 {SIZE} whole")
        self.assertTrue(self.got() == DATA)

    def test_redirects(self):
        moved = status(302, Location="/big")
        self.assertEqual(self.answer_to(moved, moved, request=("old", 4, 2)), f"4 {SIZE} range")
        self.assertEqual(self.got(), DATA[4:6])
        self.assertRegex(self.answer_to(*[moved] * 20), "URL/big: .*redirects it over 8")
        to_disk = status(302, Location=(self.dir / "big").as_uri())
        self.assertIn("less secure URL (file:)", self.answer_to(to_disk))

    def test_statuses_tell_whether_to_try_again(self):
        for code, again in {403: False, 404: False, 204: False, 429: True, 503: True}.items():
            line = self.answer_to(status(code, b"" if code == 204 else b"Sorry"))
            self.assertIn(f"URL/big: the server answered with HTTP status {code}", line)
            self.assertEqual(line.startswith("unavailable"), again, line)
            self.assertEqual(self.got(), b"")

    def test_bytes_before_a_cut_or_a_stall_are_given(self):
        self.assertRegex(self.answer_to(servers.cut_after(70_000)), "^unavailable: URL/big: ")
        self.assertEqual(self.got(), DATA[:70_000])
        line = self.answer_to(servers.cut_after(9, stall=True), env={"IMPATIENT": "1"})
        self.assertRegex(line, "^unavailable: URL/big: .*too slow")
        self.assertEqual(self.got(), DATA[:9])

    def test_nobody_listens(self):
        with socket.socket() as held:
            held.bind((servers.HOST, 0))
            [line] = self.fetch(f"http://{servers.HOST}:{held.getsockname()[1]}", ("big", 0, 0))
        self.assertRegex(line, "^unavailable: .*connect")

    def test_wrong_ranges(self):
        for wrong in "bytes 0-3/100", "bytes 10-99/100", "bytes 13-10/100", "nonsense":
            line = self.answer_to(status(206, b"abcd", Content_Range=wrong), request=("big", 10, 4))
            self.assertIn("another range", line)
        short = status(206, b"ab", Content_Range="bytes 10-11/100")
        self.assertRegex(self.answer_to(short, request=("big", 10, 4)), "^unavailable")

    def test_only_real_compression_is_refused(self):
        for label in "aws-chunked", "identity", "UTF-8", "binary", "", "gzip", "gzip,aws-chunked":
            line = self.answer_to(status(200, b"plain", Content_Encoding=label))
            self.assertEqual((line, self.got()), ("0 5 whole", b"plain"), label)
        for label in "gzip", "X-GZIP", "aws-chunked, gzip", "br", "zstd":
            packed = status(200, gzip.compress(b"plain"), Content_Encoding=label)
            self.assertIn("Content-Encoding", self.answer_to(packed), label)

    def test_no_request_is_sent_until_retry_after(self):
        def by_a_slow_clock(exchange):
            exchange.date_time_string = lambda: "Sat, 01 Jan 2000 00:00:00 GMT"
            exchange.reply(503, b"", {"Retry-After": "Sat, 01 Jan 2000 00:10:00 GMT"})

        for busy, seconds in [(status(429, Retry_After="600"), "(600|5..)"),
                              (by_a_slow_clock, "(600|5..)"),
                              (status(503, Retry_After="9" * 17), "3[56]..")]:
            with Server(self.dir) as server:
                server.faults = [busy]
                lines = self.fetch(server.url, *[("big", 0, 9)] * 3, how="in-turn")
                self.assertEqual(len(server.requests()), 1)
            self.assertRegex(lines[2], f"^unavailable: .*left alone for {seconds} s")
        for value in "0", "soon", "-5":
            with Server(self.dir) as server:
                server.faults = [status(503, Retry_After=value)]
                lines = self.fetch(server.url, *[("big", 0, 9)] * 2, how="in-turn")
            self.assertEqual(lines[1], f"0 {SIZE} range")

    def test_secrets_stay_with_their_origin(self):
        seen = []

        def noting(answer):
            def fault(exchange):
                seen.append([name for name in ("X-Api-Key", "Authorization")
                             if name in exchange.headers])
                answer(exchange)
            return fault

        with Server(self.dir) as own, Server(self.dir) as other:
            renamed = own.url.replace(servers.HOST, "localhost")
            for code in 301, 302, 303, 307, 308:
                own.faults = [noting(status(code, Location=target))
                              for target in ("/a", own.url + "/b", other.url + "/c")]
                other.faults = [noting(status(code, Location=target))
                                for target in ("/d", renamed + "/big")]
                own.faults.append(noting(servers.Exchange.serve))
                self.fetch(own.url.replace("//", "//me:hush@") + "?token=hush", ("old", 4, 2),
                           header="X-Api-Key: hush")
                self.assertEqual(self.got(), DATA[4:6])
                self.assertEqual(seen, 3 * [["X-Api-Key", "Authorization"]] + 3 * [[]])
                self.assertEqual([request.path for request in other.requests()], ["/c", "/d"])
                seen.clear()

    @needs_nginx
    def test_a_directory_of_authorities_as_android_keeps_them(self):
        folder = self.dir / "cacerts"
        folder.mkdir()
        with Nginx(self.dir, tls=True) as server, Nginx(self.dir, tls=True) as other:
            self.assertIn("holds no cert", self.fetch(server.url, certificates=str(folder))[0])
            for number, (owner, result) in enumerate([(other, "^untrusted"), (server, "range$")]):
                text = owner.certificate.read_text() + "Certificate:\n    Data:\nSHA1 Fingerprint=0"
                (folder / f"0000000{number}.0").write_text(text)
                [line] = self.fetch(server.url, ("big", 0, 9), certificates=str(folder))
                self.assertRegex(line, result)

    def test_nothing_goes_on_without_end(self):
        def for_ever(head, piece):
            def fault(exchange):
                exchange.wfile.write(head)
                while True:
                    exchange.wfile.write(piece)
            return fault

        self.assertEqual(self.answer_to(servers.endless, request=("big", 1, 4)), f"1 {SIZE} range")
        self.assertEqual(self.got(), DATA[1:5])
        headers = for_ever(b"HTTP/1.1 200 OK\r\n", b"X-More: " + b"x" * 1000 + b"\r\n")
        self.assertIn("headers without end", self.answer_to(headers))
        redirect = for_ever(
            b"HTTP/1.1 302 Found\r\nLocation: /big\r\nTransfer-Encoding: chunked\r\n\r\n",
            b"1000\r\n" + bytes(4096) + b"\r\n")
        self.assertIn("redirect without end", self.answer_to(redirect))

    def test_secrets_are_sent_and_not_shown(self):
        seen = []

        def look(exchange):
            seen.extend([exchange.path, exchange.headers["X-Player"]])
            exchange.serve()

        with Server(self.dir) as server:
            server.faults = [look]
            url = server.url.replace("//", "//me:hush@") + "/sub?token=hush"
            [line] = self.fetch(url, ("gone", 0, 0), header="X-Player: 7")
        self.assertEqual(seen, ["/sub/gone?token=hush", "7"])
        self.assertIn(f": {server.url}/sub/gone: ", line)

    def sweep_allocations(self, source, **options):
        """Even trials fail one allocation, and odd ones all from there on. A leak is an error."""
        for trial in itertools.count():
            lines = self.fetch(source, ("big", 0, 9), ("big", 0, 9), how="in-turn",
                               env={"TRIAL": str(trial)}, **options)
            failures = [line for line in lines if line.startswith("out of memory: ")]
            for number, line in enumerate(lines):
                if line not in failures:
                    self.assertEqual((line, self.got(number)), (f"0 {SIZE} range", DATA[:9]))
            if not failures:
                self.assertGreaterEqual(trial, 6)
                return
            self.assertTrue(trial % 2 or len(failures) == 1, lines)

    def test_any_allocation_may_fail(self):
        self.sweep_allocations(self.dir)
        with Server(self.dir) as server:
            self.sweep_allocations(server.url, certificates="unused.pem")

    def test_bad_settings(self):
        with Server(self.dir) as server:
            self.assertIn("must start with https://", self.fetch(self.dir.as_uri())[0])
            self.assertIn("not one line", self.fetch(server.url, header="A: b\r\nC: d")[0])


unittest.main(argv=sys.argv[:1] + sys.argv[2:])
