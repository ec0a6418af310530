"""verify and unpack, on sound packs and on damaged ones."""

import ctypes.util
import os
import struct
import zipfile

from harness import EMULATOR, CliTest, main, noise, posix_only, prose

FILES = {"a/raw": noise(40), "a/text": prose(300), "copy": noise(40), "empty": b"", "kept": b"kept"}
STRIDE = 41 if EMULATOR else 1  # a process is slow to start there


def altered(data, at):
    return data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]


class SweepTest(CliTest):
    def setUp(self):
        super().setUp()
        self.sound = self.read(self.pack({**FILES, "b.ogg": "b"}, "--store=kept", "--loose=*.ogg"))

    def damage_raw_file(self):
        self.write("game.lpak", altered(self.sound, self.sound.index(FILES["a/raw"])))


class Verify(SweepTest):
    def test_a_sound_pack(self):
        result = self.larder("verify", "game.lpak", "--strict")
        self.assertEqual(result.lines[0], "game.lpak: ok, 5 files, 384 bytes")
        self.assertIn("b.ogg: skipped", result.err)
        report = self.larder("verify", "game.lpak", "--json").json
        self.assertEqual(
            (report["ok"], report["loose"], report["signed"]), (True, ["b.ogg"], False)
        )
        self.assertIn(report["id"], result.out)

    def test_every_damaged_file_is_named(self):
        self.damage_raw_file()
        report = self.larder("verify", "game.lpak", "--json", status=1).json
        self.assertEqual((report["ok"], report["files"]), (False, 3))
        self.assertEqual(len(report["errors"]), 2)
        self.assertIn("a/raw", report["errors"][0])
        self.assertIn("copy", report["errors"][1])

    def test_an_altered_byte_in_either_member_fails(self):
        with zipfile.ZipFile(self.dir / "game.lpak") as archive:
            members = [archive.read(name) for name in archive.namelist()]
        for member, stride in zip(members, [STRIDE, 3 * STRIDE]):
            start = self.sound.index(member)
            for at in range(start, start + len(member), stride):
                self.larder("verify", self.write("bad.lpak", altered(self.sound, at)), status=1)

    def test_a_pack_cut_short_fails(self):
        for size in [*range(0, len(self.sound), 13 * STRIDE), len(self.sound) - 1]:
            result = self.larder("verify", self.write("bad.lpak", self.sound[:size]), status=1)
            self.assertIn("bad.lpak: ", result.err)

    def test_what_is_no_pack(self):
        with zipfile.ZipFile(self.dir / "other.zip", "w") as archive:
            archive.writestr("a", "a")
        self.assertFalse(self.larder("verify", "other.zip", "--json", status=1).json["ok"])
        self.larder("verify", "absent.lpak", status=2)
        self.larder("verify", "game", status=2)


class Unpack(SweepTest):
    def test_every_stored_file_comes_back(self):
        self.tree("new/out", {"kept": "replaced", "other": "left alone"})
        result = self.larder("unpack", "game.lpak", "-o", "new/out", "--overwrite")
        self.assertEqual(self.read_tree("new/out"), {**FILES, "other": b"left alone"})
        self.assertIn("b.ogg: skipped", result.err)
        self.assertIn("5 files", result.out)

    def test_sound_files_are_saved_from_a_damaged_pack(self):
        self.damage_raw_file()
        self.assertIn("a/raw", self.larder("unpack", "game.lpak", "-o", "out", status=1).err)
        self.assertEqual(sorted(self.read_tree("out")), ["a/text", "empty", "kept"])
        self.assertEqual(self.larder("cat", "game.lpak", "a/raw", status=1).data, b"")

    def test_a_file_in_the_way_of_a_directory(self):
        self.write("out/a", "mine")
        self.assertIn("out/a: ", self.larder("unpack", "game.lpak", "-o", "out", status=2).err)
        self.assertEqual(self.read("out/a"), b"mine")

    @posix_only
    def test_it_never_writes_through_a_link(self):
        self.tree("outside", ["kept"])
        self.tree("out", [])
        os.symlink("../outside", self.dir / "out/a")
        os.symlink("../outside/kept", self.dir / "out/copy")
        self.assertIn(
            "out/a: is a link", self.larder("unpack", "game.lpak", "-o", "out", status=2).err
        )
        os.remove(self.dir / "out/a")
        self.larder("unpack", "game.lpak", "-o", "out", "--overwrite")
        self.assertEqual(self.read_tree("out"), FILES)
        self.assertEqual(self.read_tree("outside"), {"kept": b"kept"})


class Forged(CliTest):
    """Packs whose index lies, under hashes that have been made to agree."""

    def forge(self, pack, old, new):
        library = ctypes.util.find_library("xxhash")
        if not library:
            self.skipTest("needs xxHash's shared library")
        xxh3 = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_char_p, ctypes.c_size_t)(
            ("XXH3_64bits", ctypes.CDLL(library))
        )
        data = bytearray(self.read(pack))
        trailer = data.rindex(b"\x89Larder\n") - 168
        (start,) = struct.unpack_from("<Q", data, trailer)
        index = bytes(data[start:trailer])
        self.assertIn(old, index)
        data[start:trailer] = index = index.replace(old, new, 1)
        struct.pack_into("<Q", data, trailer + 16, xxh3(index, len(index)))
        struct.pack_into("<Q", data, trailer + 160, xxh3(bytes(data[trailer:][:160]), 160))
        return self.write("forged.lpak", data)

    def test_a_path_that_climbs_out_is_not_written(self):
        pack = self.pack(["aa/evil"])
        for path in [b"../evil", b"..\\evil", b"a/../..", b"..\0evil"]:
            forged = self.forge(pack, b"aa/evil", path)
            result = self.larder("unpack", forged, "-o", "deep/out", status=1)
            self.assertIn("not a path that a pack can hold", result.err)
            self.assertEqual(self.read_tree("deep"), {})

    def test_a_file_that_claims_a_huge_size(self):
        pack = self.pack({"a": prose(12345)})
        forged = self.forge(pack, struct.pack("<Q", 12345), struct.pack("<Q", 1 << 60))
        self.assertIn("a is damaged", self.larder("verify", forged, status=1).err)
        self.larder("cat", forged, "a", status=1)
        self.larder("unpack", forged, "-o", "out", status=1)
        self.assertEqual(self.read_tree("out"), {})


if __name__ == "__main__":
    main()
