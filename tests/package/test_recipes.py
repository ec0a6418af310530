"""The recipes of docs/reference/build-step.md for other build systems, as written there."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/reference/build-step.md"
LARDER = Path(os.environ["LARDER"])


def recipe(heading):
    """The first block of code under a heading."""
    section = PAGE.read_text("utf-8").split(f"\n## {heading}\n")[1]
    return re.search(r"```\w*\n(.*?)```", section, re.DOTALL)[1]


class Recipes(unittest.TestCase):
    def setUp(self):
        self.home = Path(tempfile.mkdtemp(prefix="larder game "))
        self.addCleanup(shutil.rmtree, self.home)
        self.write("game.options", "--search-path res\n--preset cocos2d-x\n")
        self.write("Resources/res/hello.txt", "hello")
        self.write("Resources/res/old sound.ogg", "tune")

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def call(self, *command, **variables):
        path = f"{LARDER.parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, **variables}
        done = subprocess.run(
            command, cwd=self.home, env=environment, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def assert_follows_a_renamed_sound(self, build, output, others=()):
        """Returns what the second build said."""
        for name in "old sound.ogg", "new.ogg":
            next(self.home.glob("Resources/res/*.ogg")).rename(self.home / "Resources/res" / name)
            said = build()
            files = {str(file.relative_to(output)) for file in output.rglob("*") if file.is_file()}
            self.assertEqual(files, {"game.lpak", f"res/{name}", *others})
            self.assertEqual(self.call(LARDER, "cat", output / "game.lpak", name), "tune")
        return said

    @unittest.skipUnless(shutil.which("gradle"), "gradle is not on the PATH")
    def test_gradle_with_its_configuration_cache(self):
        self.write("settings.gradle.kts", 'include(":app")')
        self.write("app/build.gradle.kts", recipe("Gradle"))

        def build():
            options = "--offline", "--no-daemon", "--configuration-cache", "--warning-mode=fail"
            return self.call("gradle", *options, "packAssets", GRADLE_USER_HOME=self.home / "g")

        said = self.assert_follows_a_renamed_sound(build, self.home / "app/build/larder")
        self.assertIn("Configuration cache entry reused", said)
        self.assertIn("packAssets UP-TO-DATE", build())

    def test_the_script_for_xcode(self):
        self.write("built/game.app/Info.plist", "Xcode's own")

        def build():
            return self.call(
                "sh",
                "-c",
                recipe("Xcode"),
                SRCROOT=self.home,
                TARGET_BUILD_DIR=self.home / "built",
                UNLOCALIZED_RESOURCES_FOLDER_PATH="game.app",
                DERIVED_FILE_DIR=self.home / "derived",
            )

        self.assert_follows_a_renamed_sound(build, self.home / "built/game.app", ["Info.plist"])


if __name__ == "__main__":
    unittest.main()
