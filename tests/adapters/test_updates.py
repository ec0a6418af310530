"""Publishes two releases as docs/guide/7-updates.md says, and serves them to test_updates.cpp.

Usage: test_updates.py PROGRAM
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from fixtures import larder, pack
from servers import Server

with tempfile.TemporaryDirectory() as name:
    top = Path(name)
    site = top / "site"
    signed = ("--sign", top / "release.secret")
    for key in "release", "other":
        larder("keygen", "-o", top / key)
    for release, hero in ("game", b"8 8 old"), ("next", b"8 8 new"):
        made = pack(top / release, {"hero.png": hero, "still.png": b"8 8 still"}, *signed)
        larder("publish", made, "--to", site, "--channel", "pantry", *signed)
    with Server(site) as server:
        sys.exit(subprocess.run([sys.argv[1], server.url, site], check=False).returncode)
