"""make_fixtures.py DIRECTORY: a raylib game's pack."""

import io
import os
import subprocess
import sys
import wave
from pathlib import Path

from pictures import png

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\n"
FACES = "usemtl hull\nf 1/1/1 2/1/1 3/1/1\nusemtl sail\nf 3/1/1 2/1/1 1/1/1\n"
MATERIALS = "newmtl hull\nmap_Kd skin.png\nnewmtl sail\n  map_Kd ../cloth/a sail.png\n"


def picture(width):
    return png(width, 1, b"\xff" * 4 * width)


def song(frames):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, frames, "NONE", ""))
        sound.writeframes(bytes(2 * frames))
    return file.getvalue()


FILES = {
    "skin.png": picture(1),
    "ship/skin.png": picture(2),
    "cloth/a sail.png": picture(3),
    "ship/ship.obj": f"# A ship\nmtllib ship.mtl\n{TRIANGLE}{FACES}".encode(),
    "ship/ship.mtl": MATERIALS.encode(),
    "ship/crlf.obj": f"mtllib crlf.mtl\n{TRIANGLE}{FACES}".replace("\n", "\r\n").encode(),
    "ship/crlf.mtl": MATERIALS.replace("\n", "\r\n").encode(),
    "settings.ini": b"as shipped",
    "levels/1.txt": b"one",
    "levels/extra/2.txt": b"two",
    "levels/map.png": picture(4),
    "theme.wav": song(8000),
}

directory = Path(sys.argv[1])
for name, content in FILES.items():
    (directory / "resources" / name).parent.mkdir(parents=True, exist_ok=True)
    (directory / "resources" / name).write_bytes(content)
command = [os.environ["LARDER"], "pack", "resources", "--images=png", "-q", "-o", "game.lpak"]
subprocess.run(command, cwd=directory, check=True)
