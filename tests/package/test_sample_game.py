"""The sample game, built from the installed package and played without a display."""

import os
import shutil
import struct
import subprocess
import sys
import time
import unittest
import zipfile

import servers
from outside import CMAKE, HERE, LARDER, PREFIX, OutsideProject
from pictures import png

RED, GREEN, BLUE = (200, 0, 0), (0, 200, 0), (0, 0, 200)
LOGO, JAR = (192, 80), (192, 345)
PATIENCE = 60


def plain(colour):
    return png(8, 8, bytes([*colour, 255]) * 64)


class Play:
    """SDL's dummy driver writes each frame into the working directory."""

    def __init__(self, test, *arguments):
        self.frames = test.scratch / "frames"
        shutil.rmtree(self.frames, ignore_errors=True)
        self.frames.mkdir()
        self.log = test.scratch / "log"
        home = str(test.scratch / "home")
        settings = {"SDL_VIDEODRIVER": "dummy", "SDL_VIDEO_DUMMY_SAVE_FRAMES": "1", "HOME": home}
        settings["LD_LIBRARY_PATH"] = str(PREFIX / "lib")  # in case Larder is shared
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [test.shipped / "pantry", *arguments], cwd=self.frames, stderr=log, env=settings
            )
        test.addCleanup(self.quit)

    def quit(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def colour_at(self, x, y):
        *old, last, _ = [None, None, *sorted(self.frames.iterdir())]  # The newest may be partial.
        for frame in old[2:]:
            frame.unlink()
        if last is None:
            return None
        picture = last.read_bytes()
        start, _, width, height, _, bits = struct.unpack_from("<IIiiHH", picture, 10)
        at = start + ((height - 1 - y) * width + x) * bits // 8
        return tuple(reversed(picture[at:at + 3]))

    def until(self, what, is_so):
        deadline = time.monotonic() + PATIENCE
        while not is_so():
            if time.monotonic() > deadline or self.process.poll() is not None:
                raise AssertionError(f"never saw {what}; the log:\n{self.log.read_text()}")
            time.sleep(0.05)

    def sees(self, place, colour):
        self.until(f"{colour} at {place}", lambda: self.colour_at(*place) == colour)

    def says(self, text):
        self.until(text, lambda: self.colour_at(0, 0) and text in self.log.read_text())


class SampleGame(OutsideProject):
    def setUp(self):
        super().setUp()
        shutil.rmtree(self.source)
        shutil.copytree(HERE.parents[1] / "samples/game", self.source)
        self.site = self.scratch / "site"
        self.site.mkdir()
        self.shipped = self.scratch / "shipped"

    def paint(self, name, colour):
        time.sleep(0.02)
        (self.source / "Resources" / name).write_bytes(plain(colour))

    def publish(self):
        self.build()
        self.call(LARDER, "publish", self.build_directory / "game.lpak", "--to", self.site,
                  "--channel=pantry", "--sign", self.source / "keys/release.secret")

    def test_an_edit_a_mod_a_save_and_an_update(self):
        self.call(LARDER, "keygen", "-o", self.source / "keys/release")
        with servers.Nginx(self.site) as server:
            self.configure(f"-DUPDATE_URL={server.url}")
            self.publish()
            self.call(CMAKE, "--install", self.build_directory, "--prefix", self.shipped)
            self.assertCountEqual(os.listdir(self.shipped), ["pantry", "game.lpak"])

            artist = Play(self, self.source / "Resources")
            artist.says("Catch the food: 1 (best 1)")
            self.paint("ui/hd/logo.png", RED)
            artist.sees(LOGO, RED)
            self.paint("sprites/hd/jam.png", BLUE)
            self.write("Resources/title.txt", "Catch more food\r\n")
            artist.says("Catch more food: ")
            self.assertEqual(artist.quit(), 0)

            (self.shipped / "mods").mkdir()
            (self.shipped / "mods/broken.zip").write_text("half a download")
            with zipfile.ZipFile(self.shipped / "mods/jar.zip", "w", zipfile.ZIP_DEFLATED) as mod:
                mod.writestr("jar-main/sprites/hd/jam.png", plain(GREEN))
            player = Play(self)
            player.says("broken.zip")
            player.says("Catch the food: 0 (best ")
            self.assertNotIn("(best 0)", player.log.read_text())
            player.sees(JAR, GREEN)
            self.assertNotEqual(player.colour_at(*LOGO), RED)
            self.assertEqual(player.quit(), 0)

            self.publish()
            player = Play(self)
            player.says("Catch more food: ")
            player.sees(LOGO, RED)
            player.sees(JAR, GREEN)
            self.assertEqual(player.quit(), 0)

        shutil.rmtree(self.shipped / "mods")
        offline = Play(self)
        offline.sees(JAR, BLUE)
        self.assertNotIn("Catch the food", offline.log.read_text())


if __name__ == "__main__":
    if not servers.NGINX or subprocess.call(["pkg-config", "--exists", "sdl2", "SDL2_image"]):
        print("skipped: it needs nginx, SDL2 and SDL2_image")
        sys.exit(77)
    unittest.main()
