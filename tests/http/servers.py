"""Web servers for tests, on loopback: real ones, and one that is slow or misbehaves on request.

    with Nginx(folder) as server:          with Server(folder, latency=0.05) as server:
        fetch(server.url + "/a.lpak")          server.faults = [status(503), cut_after(100)]
        server.requests()                      fetch(server.url + "/a.lpak")
"""

import contextlib
import http.server
import os
import re
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import urllib.parse
from pathlib import Path
from typing import Any, Callable, NamedTuple, Optional

HOST = "127.0.0.1"
NGINX = shutil.which("nginx", path=os.environ.get("PATH", "") + os.pathsep + "/usr/sbin")
NODE_TOOLS = Path(__file__).parent / "node_modules/.bin"  # from `npm ci` in this folder
os.environ["no_proxy"] = "*"  # so that what the tests start talks to these servers alone


class Request(NamedTuple):
    path: str
    range: str  # the header's value, or ""
    status: int
    size: int  # of the body
    connection: int


NGINX_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    log_format plain '$request_uri|$http_range|$status|$body_bytes_sent|$connection';
    access_log access.log plain;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    proxy_cache_path cache keys_zone=edge:1m;
    server {{
        listen {listen};
        root "{root}";
        location = /.settle {{ access_log off; return 204; }}
        {directives}
    }}
}}
"""


class Nginx:
    """Serves `root`. With `tls`, `certificate` is the file to trust, and HTTP/2 is on offer."""

    def __init__(self, root: Path, directives: str = "", tls: bool = False) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="larder-nginx-")
        self.home = Path(self.scratch.name)
        self.certificate = self.home / "server.pem"
        if tls:
            directives += self.make_certificate()
        for _ in range(5):  # another program may take the port first
            with socket.create_server((HOST, 0)) as probe:
                self.port = probe.getsockname()[1]
            listen = f"{HOST}:{self.port}" + (" ssl http2" if tls else "")
            if self.start(listen=listen, root=Path(root).resolve(), directives=directives):
                self.url = f"{'https' if tls else 'http'}://{HOST}:{self.port}"
                return
        raise RuntimeError((self.home / "error.log").read_text())

    def make_certificate(self) -> str:
        key = self.home / "server.key"
        subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-nodes", "-keyout", str(key), "-out", str(self.certificate), "-days", "2",
             "-subj", "/CN=Larder test", "-addext", f"subjectAltName=IP:{HOST}"],
            check=True, capture_output=True)
        return f'ssl_certificate "{self.certificate}"; ssl_certificate_key "{key}";'

    def start(self, **settings: object) -> bool:
        (self.home / "nginx.conf").write_text(NGINX_CONFIGURATION.format(**settings))
        self.process = subprocess.Popen(
            [NGINX or "nginx", "-p", str(self.home), "-c", "nginx.conf", "-e", "error.log"])
        while self.process.poll() is None:
            if (self.home / "nginx.pid").exists():  # written once it listens
                return True
            time.sleep(0.01)
        return False

    def requests(self) -> list[Request]:
        """Those since the last call."""
        # Its one process has logged what it sent before it answers anything else.
        with socket.create_connection((HOST, self.port)) as connection:
            connection.sendall(b"GET /.settle HTTP/1.0\r\n\r\n")
            connection.recv(1)
        log = self.home / "access.log"
        rows = [line.split("|") for line in log.read_text().splitlines()]
        log.write_text("")
        return [
            Request(path, "" if asked == "-" else asked, int(code), int(size), int(connection))
            for path, asked, code, size, connection in rows if path != "/.settle"
        ]

    def forget(self) -> None:
        """Empties the cache of a proxy."""
        for file in (self.home / "cache").iterdir():
            file.unlink()

    def __enter__(self) -> "Nginx":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()
        self.scratch.cleanup()


def caching_proxy(origin: str) -> Nginx:
    """An edge as CDNs have them: HTTPS, an hour's memory, and no regard for a client's no-cache."""
    return Nginx(Path(), f"location / {{ proxy_pass {origin}; proxy_cache edge;"
                 " proxy_cache_valid 200 1h; proxy_force_ranges on;"
                 " proxy_ignore_headers Cache-Control Expires; }", tls=True)


class NodeHost:
    """Serves `root` with npm's "http-server", or with the preview of "vite"."""

    def __init__(self, program: str, root: Path) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="larder-node-")
        with socket.create_server((HOST, 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://{HOST}:{port}"
        words = {
            "http-server": [str(root), "--silent", "-a", HOST],
            "vite": ["preview", "--outDir", str(root), "--strictPort", "--host", HOST],
        }[program]
        self.process = subprocess.Popen(
            [str(NODE_TOOLS / program), *words, "--port", str(port)], cwd=self.scratch.name,
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)  # vite ends with its input
        while self.process.poll() is None:
            with contextlib.suppress(ConnectionError), socket.create_connection((HOST, port)):
                return
            time.sleep(0.02)
        raise RuntimeError(f"{program} did not start")

    def __enter__(self) -> "NodeHost":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate()
        self.scratch.cleanup()


class Exchange(http.server.BaseHTTPRequestHandler):
    """One connection to a Server. A fault is a function that answers in place of `serve`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Server"

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        time.sleep(self.server.latency)
        with self.server.lock:
            fault = self.server.faults.pop(0) if self.server.faults else None
        (fault or Exchange.serve)(self)

    def begin(self, code: int, size: Optional[int], headers: dict[str, str]) -> None:
        """Without a size, the body lasts until the connection is closed."""
        with self.server.lock:
            self.server.log.append(Request(
                self.path, self.headers.get("Range", ""), code, size or 0, self.client_address[1]))
        self.send_response(code)
        length = {"Connection": "close"} if size is None else {"Content-Length": str(size)}
        for name, value in {**length, **self.server.headers, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def send(self, body: bytes) -> None:
        for start in range(0, len(body), 16384):
            piece = body[start:start + 16384]
            self.server.take_turn(len(piece))
            self.wfile.write(piece)

    def answer(self, ranges: bool = True) -> tuple[int, bytes, dict[str, str]]:
        """The status, body and headers that a good server would send."""
        name = urllib.parse.unquote(urllib.parse.urlsplit(self.path).path)
        file = self.server.root / name.lstrip("/")
        if ".." in file.parts or not file.is_file():
            return 404, b"not found", {}
        asked = re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers.get("Range", ""))
        if not (asked and ranges and self.server.ranges):
            return 200, file.read_bytes(), {}
        size = file.stat().st_size
        start = int(asked[1]) if asked[1] else max(size - int(asked[2]), 0)
        end = min(int(asked[2]) + 1, size) if asked[1] and asked[2] else size
        if start >= size:
            return 416, b"", {"Content-Range": f"bytes */{size}"}
        with file.open("rb") as opened:
            opened.seek(start)
            body = opened.read(end - start)
        return 206, body, {"Content-Range": f"bytes {start}-{end - 1}/{size}"}

    def reply(self, code: int, body: bytes, headers: dict[str, str]) -> None:
        self.begin(code, len(body), headers)
        self.send(body)

    def serve(self) -> None:
        self.reply(*self.answer())


Fault = Callable[[Exchange], None]


class Server(http.server.ThreadingHTTPServer):
    """Serves `root`, each answer after `latency` seconds, and all within `bits_a_second`.

    Each request takes the first of `faults`, where None is a good answer. `headers` go with all.
    """

    request_queue_size = 64

    def __init__(self, root: Path, latency: float = 0, bits_a_second: float = 0,
                 ranges: bool = True) -> None:
        super().__init__((HOST, 0), Exchange)
        self.root = Path(root)
        self.latency = latency
        self.bits_a_second = bits_a_second
        self.ranges = ranges
        self.faults: list[Optional[Fault]] = []
        self.headers: dict[str, str] = {}
        self.url = f"http://{HOST}:{self.server_port}"
        self.lock = threading.Lock()
        self.log: list[Request] = []
        self.busy_until = 0.0
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def take_turn(self, size: int) -> None:
        if self.bits_a_second:
            with self.lock:
                # The slack keeps a late waker from losing the link's time.
                start = max(self.busy_until, time.monotonic() - 0.002)
                until = self.busy_until = start + 8 * size / self.bits_a_second
            time.sleep(max(until - time.monotonic(), 0))

    def requests(self) -> list[Request]:
        """Those since the last call. A size is what the server set out to send."""
        with self.lock:
            log, self.log = self.log, []
        return log

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


def status(code: int, body: bytes = b"<html>Sorry</html>", **headers: str) -> Fault:
    """A header's name has _ for each -."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda exchange: exchange.reply(code, body, named)


def web_page() -> Fault:
    """What a hotel's network sends for every URL."""
    return status(200, b"<!DOCTYPE html>\n<title>Please log in</title>\n", Content_Type="text/html")


def ignore_range(exchange: Exchange) -> None:
    exchange.reply(*exchange.answer(ranges=False))


def flip_byte(position: int) -> Fault:
    def fault(exchange: Exchange) -> None:
        code, body, headers = exchange.answer()
        altered = bytearray(body)
        altered[position] ^= 1
        exchange.reply(code, bytes(altered), headers)
    return fault


def cut_after(count: int, stall: bool = False) -> Fault:
    """Sends that much of the body, and then hangs up or says no more."""
    def fault(exchange: Exchange) -> None:
        code, body, headers = exchange.answer()
        exchange.begin(code, len(body), headers)
        exchange.send(body[:count])
        if stall:
            exchange.server.closing.wait()
        exchange.close_connection = True
    return fault


def endless(exchange: Exchange) -> None:
    """The right bytes, and then more for ever."""
    code, body, headers = exchange.answer()
    exchange.begin(code, None, headers)
    exchange.send(body)
    while not exchange.server.closing.is_set():
        exchange.send(bytes(65536))
