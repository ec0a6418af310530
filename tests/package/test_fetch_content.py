"""Larder through FetchContent, from a git repository made of this working tree."""

import os
import shutil
import unittest

import outside
from outside import CMAKE, HERE, LARDER


class FetchContent(outside.OutsideProject):
    def setUp(self):
        super().setUp()
        repository = self.scratch / "larder.git"
        for part in "cmake", "common", "runtime", "packer":
            shutil.copytree(HERE.parents[1] / part, repository / part)
        shutil.copy(HERE.parents[1] / "CMakeLists.txt", repository)
        self.environment.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--message=Larder")
        self.url = f"-DLARDER_URL={repository.as_uri()}"
        self.declare()

    def assert_follows_changes(self):
        self.build("--target", "game")
        self.assertEqual(self.load("hello.txt"), "hello")
        self.write("Resources/new.txt", "new")
        self.build("--target", "game")
        self.assertEqual(self.load("new.txt"), "new")


class WithThePacker(FetchContent):
    def test_builds_the_command_and_leaves_the_project_alone(self):
        self.configure(self.url)
        self.assert_follows_changes()
        self.assertIn("no work to do", self.build("--target", "game"))

        cache = (self.build_directory / "CMakeCache.txt").read_text("utf-8")
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", cache)
        commands = self.build("--", "-t", "commands")
        self.assertNotIn("-Wall", commands)
        self.assertRegex(commands, r" -O2 .*packer/main\.c")
        self.assertNotRegex(commands, r" -O2 .*game\.c")
        self.assertFalse((self.build_directory / "compile_commands.json").exists())
        self.call(CMAKE, "--install", self.build_directory, "--prefix", self.scratch / "out")
        self.assertFalse((self.scratch / "out").exists())


class Cross(FetchContent):
    generator = "Unix Makefiles"

    def test_builds_the_runtime_alone_and_packs_with_the_hosts_command(self):
        # Naming the system is what makes a build a cross build, and this one's programs still run.
        cross = [self.url, f"-DCMAKE_SYSTEM_NAME={os.uname().sysname}"]
        complaint = self.configure(*cross, "-DLARDER_HOST_COMMAND=/absent/larder", fails=True)
        self.assertIn("LARDER_HOST_COMMAND", complaint)

        self.environment["PATH"] = f"{LARDER.parent}:{os.environ['PATH']}"
        self.configure(*cross, "-DLARDER_HOST_COMMAND=")
        self.assert_follows_changes()
        self.assert_idle()
        cache = (self.build_directory / "CMakeCache.txt").read_text("utf-8")
        for library in "ARCHIVE", "PLIST", "SODIUM":
            self.assertNotIn(f"LARDER_{library}_LIBRARY", cache)


if __name__ == "__main__":
    unittest.main()
