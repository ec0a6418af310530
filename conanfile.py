"""Larder's recipe for Conan 2: conan create ."""

import re
from pathlib import Path

from conan import ConanFile
from conan.errors import ConanInvalidConfiguration
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy

# An option for each optional library: Larder's name for what it needs, and Conan Center's.
LIBRARIES = {
    "crypto": ("sodium", "libsodium/[^1.0.18]"),
    "http": ("curl", "libcurl/[>=7.88 <9]"),
    "plist": ("plist", "libplist/[^2.2]"),
    "zip": ("zlib", "zlib/[^1.2.11]"),
}
COMMAND_NEEDS = [
    "expat/[^2.5]",
    "jansson/[^2.14]",
    "libiconv/[^1.17]",
    "libpng/[^1.6]",
    "utf8proc/[^2.6]",
]
# Without these, Conan's libarchive reads no .7z, .tar.xz, .tar.bz2 or .tar.zst.
ARCHIVE_OPTIONS = {f"with_{codec}": True for codec in ("bzip2", "lz4", "lzma", "zstd")}


class Larder(ConanFile):
    name = "larder"
    description = "Asset packer and runtime loader for games"
    license = "Zlib"
    package_type = "library"
    languages = "C"
    settings = "os", "arch", "compiler", "build_type"
    default_options = dict.fromkeys(["shared", "command", *LIBRARIES], False)
    options = {option: [True, False] for option in default_options}
    exports_sources = "CMakeLists.txt", "LICENSE", "cmake/*", "common/*", "packer/*", "runtime/*"

    def set_version(self) -> None:
        text = Path(self.recipe_folder, "CMakeLists.txt").read_text("utf-8")
        self.version = re.findall(r"project\(larder VERSION (\S+)", text)[0]

    def has(self, option: str) -> bool:
        """The command is built on three of the libraries."""
        chosen = getattr(self.options, option)
        return bool(chosen or (option in ("crypto", "plist", "zip") and self.has("command")))

    def validate(self) -> None:
        if self.has("plist") and self.settings.compiler == "msvc":  # type: ignore[attr-defined]
            raise ConanInvalidConfiguration(
                "Conan's libplist, which the options plist and command need, does not build with "
                "Visual Studio. Turn them off, and take the command from Larder's package for "
                "Windows or from vcpkg."
            )

    def requirements(self) -> None:
        if self.has("command"):  # First, since its recipe may pin what the ranges below leave open.
            self.requires("libarchive/[^3.6]", options=ARCHIVE_OPTIONS)
        self.requires("xxhash/[^0.8]", libs=False, visible=False)
        self.requires("zstd/[^1.5]")
        for option, (_, reference) in LIBRARIES.items():
            if self.has(option):
                self.requires(reference, transitive_headers=option == "plist")
        for reference in COMMAND_NEEDS if self.has("command") else []:
            self.requires(reference)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        CMakeDeps(self).generate()
        toolchain = CMakeToolchain(self)
        unwanted = [name for option, (name, _) in LIBRARIES.items() if not self.has(option)]
        toolchain.cache_variables.update(
            {f"LARDER_WITH_{option.upper()}": self.has(option) for option in LIBRARIES},
            LARDER_WITHOUT=",".join(["physfs", *unwanted]),
            LARDER_WITH_REMOTE=True,
            LARDER_WITH_UPDATE=True,
            LARDER_BUILD_PACKER=self.has("command"),
            LARDER_BUILD_SAMPLES=False,
            LARDER_BUILD_TESTS=False,
            LARDER_DOWNLOAD=False,
        )
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, str(Path(self.package_folder, "licenses")))

    def package_info(self) -> None:
        # Larder's own CMake package has larder_add_pack and the components; Conan's would not.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["lib/cmake/larder"]
        parts = [*filter(self.has, LIBRARIES), "fileutils", "remote", "update", "delta"]
        if self.has("http") and self.has("crypto"):
            parts.insert(0, "update_url")
        self.cpp_info.libs = [*(f"larder-{part}" for part in parts), "larder"]
        if self.settings.os in ("Linux", "FreeBSD"):  # type: ignore[attr-defined]
            self.cpp_info.system_libs = ["pthread"]
