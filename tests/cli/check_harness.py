"""What the tests of `larder check` share: small assets, and asking for findings."""

import plistlib
import struct
import zlib

from harness import CliTest

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"


def png(width=4, height=4, tag=""):
    """A PNG's header with four channels. The tag makes its contents its own."""
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    return b"\x89PNG\r\n\x1a\n" + chunk + tag.encode()


def sheet(texture, *frames, tag=""):
    """With None for its texture, the engine takes the sheet's own name."""
    metadata = {"format": 2, "tag": tag} | ({"textureFileName": texture} if texture else {})
    frame = {"frame": "{{0,0},{1,1}}", "offset": "{0,0}", "sourceSize": "{1,1}"}
    return plistlib.dumps({"frames": {name: frame for name in frames}, "metadata": metadata})


def particles(texture, **more):
    return plistlib.dumps({"maxParticles": 9, "emitterType": 0, "textureFileName": texture, **more})


def font(page):
    return f'info face="A" size=9\ncommon lineHeight=9 pages=1\npage id=0 file="{page}"\n'


def tile_map(*sources):
    """Each source is a tileset or an image, on a line of its own from line 2."""
    lines = (
        f'<tileset firstgid="1" source="{source}"/>'
        if source.endswith(".tsx")
        else f'<tileset firstgid="1" name="t"><image source="{source}"/></tileset>'
        for source in sources
    )
    return '<map version="1.0">\n' + "\n".join(lines) + "\n</map>\n"


def tileset(image):
    return f'<tileset name="t">\n<image source="{image}"/>\n</tileset>\n'


class CheckTest(CliTest):
    """The game's files are in Resources, and its sources in Classes."""

    def game(self, *plain, **sources):
        """Takes paths, which hold themselves, and dicts of contents. `cpp=` writes game.cpp."""
        for files in plain:
            self.tree("Resources", files if isinstance(files, dict) else [files])
        for extension, text in sources.items():
            self.write(f"Classes/game.{extension}", text)

    def loads(self, *names):
        """The game is on cocos2d-x."""
        self.game(cpp="".join(f'load("{name}");\n' for name in names) + "USING_NS_CC;")

    def check(self, *options, source="Resources"):
        """All findings, once the exit status has been seen to agree with them."""
        code = ["--code", "Classes"] if (self.dir / "Classes").exists() else []
        result = self.larder("check", source, "--json", *code, *options, status=None)
        self.assertIn(result.status, (0, 1), result.err)
        findings = result.json["findings"]
        self.assertEqual(result.status, any(f["level"] == "error" for f in findings), result.err)
        return findings

    def find(self, code, *options, **more):
        return [f for f in self.check(*options, **more) if f["code"] == code]

    def one(self, code, *options, **expected):
        """The only finding with this code, which has the expected fields."""
        found = self.find(code, *options)
        self.assertEqual(len(found), 1, found)
        self.assertEqual({field: found[0][field] for field in expected}, expected)
        return found[0]

    def assertUsage(self, *options, perhaps=(), unused=()):
        """Every other file is in use."""
        found = self.check("--unused", *options)
        listed = {
            code: sorted(path for f in found if f["code"] == code for path in f["paths"])
            for code in ("perhaps-used", "unused")
        }
        self.assertEqual(listed, {"perhaps-used": list(perhaps), "unused": list(unused)})

    def assertClean(self, *options):
        self.assertEqual([f for f in self.check(*options) if f["level"] != "note"], [])


def places(finding):
    return [(place["file"], place["line"]) for place in finding["places"]]
