"""An archive as the source: it packs to the same bytes as its directory, or is refused by name."""

import io
import os
import tarfile
import zipfile

from harness import CliTest, main, noise, posix_only, prose

FILES = {
    "z.txt": prose(5000),
    "ui/é 用户.png": noise(700_000),
    "ui/hd/copy.txt": prose(5000),
    "ui.txt": b"beside ui/",
    "empty": b"",
    "a.psd": b"excluded",
    "b.ogg": b"loose",
    "__MACOSX/._z.txt": b"junk",
}


def member(name, data=b"", **fields):
    info = tarfile.TarInfo(name)
    info.size = len(data)
    for field, value in fields.items():
        setattr(info, field, value)
    return info, io.BytesIO(data)


def link(name, target):
    return member(name, type=tarfile.SYMTYPE, linkname=target)


class ArchiveTest(CliTest):
    def tar(self, *members, name="game.tar", mode="w", **options):
        with tarfile.open(self.dir / name, mode, **options) as archive:
            for info, data in members:
                archive.addfile(info, data)
        return name

    def zip(self, files, name="game.zip"):
        with zipfile.ZipFile(self.dir / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, data in files.items():
                archive.writestr(path, data)
        return name

    def unpacked(self, source, *options):
        self.warnings = self.larder("pack", source, "-o", "game.lpak", *options).err
        self.larder("unpack", "game.lpak", "-o", "out")
        return self.read_tree("out")

    def assertRefused(self, source, *phrases):
        result = self.larder("pack", source, "-o", "out/game.lpak", status=2)
        self.assertMentions(result.err, source, *phrases)
        self.assertEqual(self.read_tree("out"), {})


class Good(ArchiveTest):
    def test_an_archive_and_its_directory_give_the_same_bytes(self):
        options = [
            "--exclude",
            "*.psd",
            "--loose",
            "*.ogg",
            "--store",
            "ui/hd",
            "--resolution",
            "hd",
        ]
        wanted = self.read(self.pack(FILES, *options))

        def members():
            folders = [member(name, type=tarfile.DIRTYPE) for name in (".", "./ui", "./void")]
            return folders + [member(f"./{path}", data) for path, data in FILES.items()]

        for source in [
            self.zip(FILES),
            self.zip(FILES, "game.apk"),
            self.tar(*members()),
            self.tar(*members(), name="game.tgz", mode="w:gz"),
        ]:
            with self.subTest(source):
                output = f"{source}.out/game.lpak"
                more = ["--loose-to", f"{source}.out", "--strict"]
                self.larder("pack", source, "-o", output, *options, *more, env={"LC_ALL": "C"})
                shipped = self.read_tree(f"{source}.out")
                self.assertTrue(shipped == {"game.lpak": wanted, "b.ogg": b"loose"})

    def test_an_empty_archive(self):
        self.assertEqual(self.unpacked(self.zip({})), {})

    def test_links_are_followed_inside_the_archive(self):
        source = self.tar(
            link("early", "art/./b/../b/c"),
            member("art/b/c", b"c"),
            member("art/hard", type=tarfile.LNKTYPE, linkname="./art/b/c"),
            link("art/b/up", "../hard"),
            link("folder", "art/b/"),
            link("through", "folder/../hard"),
        )
        wanted = {path: b"c" for path in ["early", "folder/c", "folder/up", "through"]}
        self.assertEqual(self.unpacked(source, "--exclude", "art", "--strict"), wanted)

    def test_a_link_never_leads_out_of_the_archive(self):
        outside = self.dir / self.write("outside", "private")
        links = [link("a", "../outside"), link("b", str(outside)), link("c", "outside")]
        source = self.tar(
            *links, member("pipe", type=tarfile.FIFOTYPE), link("d", "e/f"), member("e")
        )
        self.assertEqual(self.unpacked(source), {"e": b""})
        self.assertEqual(self.warnings.count("dangling link"), 4)
        self.assertIn("game.tar/pipe: left out", self.warnings)

    def test_a_sparse_member(self):
        headers = {"GNU.sparse.map": "4,2,9,0", "GNU.sparse.size": "9"}
        source = self.tar(member("a", b"xy", pax_headers=headers))
        self.assertEqual(self.unpacked(source), {"a": b"\0\0\0\0xy\0\0\0"})


class Bad(ArchiveTest):
    def test_a_member_that_climbs_out(self):
        for name in ["../evil", "a/../../evil", "/evil"]:
            self.assertRefused(self.tar(member(name)), f"'{name}' climbs out")
            self.assertRefused(self.zip({name: ""}), f"'{name}' climbs out")

    def test_link_loops(self):
        self.assertRefused(self.tar(link("a", "b"), link("b", "a")), "game.tar/a: ", "link loop")
        self.assertRefused(self.tar(link("a/b/up", "..")), "game.tar/a/b/up: ", "link loop")
        self.assertRefused(self.tar(link("a/top", "..")), "game.tar/a/top: ", "link loop")

    def test_paths_that_cannot_share_a_pack(self):
        self.assertRefused(self.tar(member("a"), member("./a")), "'a' twice")
        self.assertRefused(self.tar(member("a"), member("a/b")), "both a file and a directory")
        self.assertRefused(self.zip({"\u00e9": "", "e\u0301": ""}), "Unicode form")

    def test_a_backslash(self):
        self.assertRefused(self.tar(member("a/b\\c")), "backslash")

    def test_a_long_path(self):
        self.assertRefused(self.tar(member("a/" * 3000 + "b")), "limit of 1,024 bytes")

    @posix_only
    def test_a_name_that_is_not_utf8(self):
        source = self.tar(member(os.fsdecode(b"caf\xe9")), format=tarfile.GNU_FORMAT)
        self.assertRefused(source, "caf\\xE9", "not UTF-8")

    def test_an_archive_cut_short(self):
        for source in [self.zip({"a": noise(9000)}), self.tar(member("a", noise(9000)))]:
            self.assertRefused(self.write(source, self.read(source)[:5000]), "cannot read 'a'")

    def test_an_altered_member(self):
        data = bytearray(self.read(self.zip({"a": noise(9000)})))
        data[4000] ^= 1
        self.assertRefused(self.write("game.zip", data), "cannot read 'a'")

    def test_a_member_that_claims_a_huge_size(self):
        for headers in [
            {"size": str(1 << 59)},
            {"GNU.sparse.map": f"{1 << 59},0", "GNU.sparse.size": str(1 << 59)},
        ]:
            self.assertRefused(
                self.tar(member("a", pax_headers=headers)), "claims a size of 512.0 PiB"
            )


if __name__ == "__main__":
    main()
