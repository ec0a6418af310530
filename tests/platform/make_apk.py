"""Makes fixtures/game.apk with Android's own tools, for test_android.c."""

import shutil
import subprocess
import sys
from pathlib import Path

from fixtures import empty_directory, labelled, pack, prose, write_tree

FRAMEWORK = Path("/usr/share/android-framework-res/framework-res.apk")
MANIFEST = b'<manifest package="org.example.game"><application/></manifest>'

if not (shutil.which("aapt") and shutil.which("zipalign") and FRAMEWORK.exists()):
    sys.exit("This test needs Debian's aapt, zipalign and android-framework-res.")

home = empty_directory(Path(sys.argv[1]))
assets = home / "assets"
long_text = prose(300_000, seed=1)
packed = labelled("pack", ["ui/hd/logo.png", "ui/sd/logo.png", "sounds/click.ogg"])
options = "--resolution hd --resolution sd --store *.png --loose *.ogg --loose-to".split()
game = pack(home / "game", {**packed, "long.txt": long_text}, *options, assets)

write_tree(assets, labelled("live", ["extra/sd/news.txt", "ui/hd/logo.png", "ui/hd/new.png"]))
write_tree(assets, {"extra/long.txt": long_text, "extra/empty.txt": b""})
shutil.copy(game, assets / "game.lpak")
# aapt compresses only what shrinks well.
shutil.copy(pack(home / "raw", {"long.txt": long_text}, "--store", "*"), assets / "squeezed.pack")

manifest = write_tree(home, {"AndroidManifest.xml": MANIFEST}) / "AndroidManifest.xml"
unaligned = home / "unaligned.apk"
aapt = ["aapt", "package", "-0", "lpak", "-M", manifest, "-I", FRAMEWORK, "-A", assets]
subprocess.run([*aapt, "-F", unaligned], check=True)
subprocess.run(["zipalign", "4", unaligned, home / "game.apk"], check=True)
