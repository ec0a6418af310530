"""Opens the web sample in Chromium, and looks at what the page shows."""

import http.server
import json
import os
import queue
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

SITE = Path(sys.argv[1])
LOGO = Path(__file__).resolve().parents[2] / "samples/Resources/res/ui/hd/logo.png"
CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server""".split()
ONLY_THIS_MACHINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

# Holds the sample in a frame, and reports once its caption has changed.
WATCHER = b"""<!doctype html><iframe src="index.html"></iframe><script>
onload = async () => {
  const page = frames[0].document;
  const caption = page.getElementById("caption"), picture = page.getElementById("picture");
  while (caption.textContent.startsWith("Fetching")) await new Promise(go => setTimeout(go, 20));
  const seen = {caption: caption.textContent};
  if (picture.src) {
    await picture.decode();
    seen.size = [picture.clientWidth, picture.clientHeight];
    seen.bytes = [...new Uint8Array(await (await fetch(picture.src)).arrayBuffer())];
  }
  fetch("seen", {method: "POST", body: JSON.stringify(seen)});
};
</script>"""


class Handler(http.server.SimpleHTTPRequestHandler):
    def __init__(self, request, address, server):
        super().__init__(request, address, server, directory=server.site)

    def do_POST(self):
        self.server.seen.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class WebSample(unittest.TestCase):
    def setUp(self):
        self.assertTrue(CHROMIUM, "put chromium on the PATH, or name it in CHROMIUM")
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(scratch.cleanup)
        self.site = Path(scratch.name)
        for name in ("index.html", "game.js", "game.lpak"):
            shutil.copy(SITE / name, self.site)
        (self.site / "watcher.html").write_bytes(WATCHER)

    def visit(self):
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.site, server.seen = self.site, queue.Queue()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)

        command = [CHROMIUM, *FLAGS, ONLY_THIS_MACHINE, f"--user-data-dir={self.site}/profile"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # it refuses to start as root otherwise
        command.append(f"http://127.0.0.1:{server.server_port}/watcher.html")
        home = {name: str(self.site) for name in ("HOME", "TMPDIR")}
        with subprocess.Popen(command, env={**os.environ, **home}, start_new_session=True) as browser:
            try:
                return server.seen.get(timeout=120)
            finally:
                os.killpg(browser.pid, signal.SIGKILL)

    def test_the_page_shows_the_hd_logo(self):
        seen = self.visit()
        png = LOGO.read_bytes()
        self.assertEqual(seen["caption"], "res/ui/hd/logo.png")
        self.assertEqual(tuple(seen["size"]), struct.unpack(">II", png[16:24]))
        self.assertEqual(bytes(seen["bytes"]), png)

    def test_a_download_cut_short_is_explained(self):
        pack = self.site / "game.lpak"
        os.truncate(pack, pack.stat().st_size // 2)
        seen = self.visit()
        self.assertRegex(seen["caption"], "^game.lpak: .*cut short")
        self.assertNotIn("size", seen)


unittest.main(argv=sys.argv[:1])
