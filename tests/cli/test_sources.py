"""Sources as they reach a packer: zips from other people's machines, and what strays into trees."""

import base64
import os
import struct
import tarfile
import zipfile
import zlib

from harness import WINDOWS, main, noise, posix_only
from test_archives import ArchiveTest, member

MS_DOS, UNIX = 0, 3
KEY_BODY = base64.encodebytes(noise(600)).decode()
PEM_KEY = f"-----BEGIN PRIVATE KEY-----\n{KEY_BODY}-----END PRIVATE KEY-----\n"
CERTIFICATE = PEM_KEY.replace("PRIVATE KEY", "CERTIFICATE")
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


class Zips(ArchiveTest):
    def unmarked_zip(self, name, system=MS_DOS, extra=b"", comment=b""):
        """One member, whose name is these bytes. zipfile would mark it as UTF-8."""
        stand_in = zipfile.ZipInfo("?" * len(name))
        stand_in.create_system, stand_in.extra = system, extra
        with zipfile.ZipFile(self.dir / "game.zip", "w") as archive:
            archive.writestr("first", "")
            archive.writestr(stand_in, "data")
            archive.comment = comment
        data = self.read("game.zip").replace(stand_in.filename.encode(), name)
        return self.write("game.zip", data)

    def test_a_name_in_a_windows_code_page_needs_charset(self):
        for name, charset in [
            ("图.png", "GBK"),  # also valid UTF-8
            ("menü.png", "CP437"),
            ("表.png", "CP932"),  # holds the byte of a backslash
            ("menü.png", "UTF-8"),
            ("мир/表", "CP932"),
        ]:
            with self.subTest(charset):
                source = self.unmarked_zip(name.encode(charset), comment=b"hello")
                self.assertMentions(
                    self.larder("pack", source, "-o", "x.lpak", status=2).err, source, "--charset"
                )
                self.larder("pack", source, "-o", "x.lpak", "--charset", charset, "--strict")
                self.assertEqual(self.larder("ls", "-r", "x.lpak").lines[-1], name)

    def test_names_whose_encoding_is_known_need_none(self):
        name, raw = "图.png", "图.png".encode("GBK")
        field = struct.pack("<BI", 1, zlib.crc32(raw)) + name.encode()
        unicode_path = struct.pack("<HH", 0x7075, len(field)) + field
        self.assertIn(name, self.unpacked(self.unmarked_zip(name.encode(), UNIX)))
        for source in (self.unmarked_zip(raw, extra=unicode_path), self.zip({name: ""}, "b.zip")):
            for options in ([], ["--charset", "GBK"]):
                self.larder("pack", source, "-o", "x.lpak", *options)
                self.assertIn(name, self.larder("ls", "x.lpak").lines)

    def test_such_a_zip_inside_another_archive_is_only_a_file(self):
        inner = self.read(self.unmarked_zip("图.png".encode("GBK")))
        for source in (self.tar(member("a.zip", inner)), self.zip({"a.zip": inner}, "b.zip")):
            self.assertEqual(self.unpacked(source), {"a.zip": inner})

    def test_a_wrong_charset_is_refused(self):
        pack = ["pack", self.unmarked_zip(b"a\xff\xff.png"), "-o", "x.lpak", "--charset"]
        self.assertIn("'klingon' is no encoding", self.larder(*pack, "klingon", status=2).err)
        for charset in ("GBK", "UTF-8"):
            self.assertIn("--charset", self.larder(*pack, charset, status=2).err)

    @posix_only
    def test_charset_serves_a_tar(self):
        source = self.tar(member(os.fsdecode(b"caf\xe9")), format=tarfile.GNU_FORMAT)
        self.assertRefused(source, "--charset")
        self.assertEqual(self.unpacked(source, "--charset", "ISO-8859-1"), {"café": b""})

    def test_charset_follows_a_directory_in_another_order(self):
        with zipfile.ZipFile(self.dir / "game.zip", "w") as archive:
            for name in "ü", "AA\\CC", "BB":
                member = zipfile.ZipInfo(name)
                member.filename, member.create_system = name, MS_DOS
                archive.writestr(member, name.lower())
            archive.filelist.reverse()
        data = self.read("game.zip").replace(b"AA\\", "图\\".encode("GBK"))
        source = self.write("game.zip", data.replace(b"BB", "茶".encode("GBK")))
        wanted = {"ü": "ü".encode(), "图/CC": b"aa\\cc", "茶": b"bb"}
        self.assertEqual(self.unpacked(source, "--charset", "GBK"), wanted)

    def test_what_only_other_programs_read_says_to_extract_it(self):
        plain = self.read(self.zip({"a": "a"}))
        for offset, value, cause in (8, 9, "Deflate64"), (6, 1, "password"):
            data = bytearray(plain)
            data[offset] = data[data.index(b"PK\1\2") + offset + 2] = value
            self.assertRefused(self.write("game.zip", bytes(data)), cause, "extract the zip first")

    def test_a_first_entry_for_the_top_directory(self):
        self.assertEqual(self.unpacked(self.zip({"/": "", "a": "a"}), "--strict"), {"a": b"a"})

    def test_a_zip_of_the_folder_and_not_of_its_contents(self):
        files = {"Resources/res/a.png": "a", "__MACOSX/Resources/._res": "", "notes.txt": ""}
        pack = ["pack", self.zip(files), "-o", "x.lpak", "--search-path", "res"]
        self.assertMentions(self.larder(*pack).err, "'Resources'", "--folder")
        for folder in ("Resources", "./Resources/"):
            self.larder(*pack, "--folder", folder, "--strict")
            self.assertEqual(self.larder("resolve", "x.lpak", "a.png").lines, ["res/a.png"])
        for folder in ("resources", "notes.txt", "..", "/Resources"):
            self.assertIn("holds no folder", self.larder(*pack, "--folder", folder, status=2).err)

    def test_a_directory_above_the_folder(self):
        pack = ["pack", self.tree("top", ["Resources/res/a"]), "-o", "x.lpak", "--search-path=res"]
        self.assertMentions(self.larder(*pack).err, "'Resources'", "make it the source")
        self.assertIn("is for archives", self.larder(*pack, "--folder=Resources", status=2).err)


class Strays(ArchiveTest):
    def warnings_for(self, files, *options):
        summary = self.larder("pack", self.tree("game", files), "-o", "x.lpak", "--json", *options)
        self.summary = summary.json
        return self.summary["warnings"]

    def assertEachWarned(self, files, phrase, *options):
        warnings = self.warnings_for(files, *options)
        self.assertEqual([text.split("'")[1] for text in warnings], sorted(files))
        self.assertTrue(all(phrase in text for text in warnings), warnings)
        self.assertEqual(self.summary["files"], len(files))

    def assertEachRefused(self, files, phrase, *options):
        for path in files:
            with self.subTest(path):
                self.tree("game", {path: files[path]})
                words = ["pack", "game", "-o", "out/x.lpak", "--loose-to=out", *options]
                errors = self.larder(*words, status=2).err
                self.assertMentions(errors, f"game/{path}: ", phrase, "--exclude", "--ship")
                self.assertFalse((self.dir / "out").exists())
                self.assertEqual(self.warnings_for({}, "--ship", f"/{path}"), [])
                self.assertEqual(self.summary["files"], 1)
                (self.dir / "game" / path).unlink()

    def test_credentials(self):
        self.larder("keygen", "-o", "k")
        files = {
            ".env": "TOKEN=1",
            "conf/.env.production": "TOKEN=1",
            "Release.KEYSTORE": noise(99),
            "upload": b"\xfe\xed\xfe\xed\0\0\0\2" + noise(99),
            "chain.pem": (CERTIFICATE * 9 + PEM_KEY).replace("\n", "\r\n"),
            "id_ed25519": PEM_KEY.replace("PRIVATE", "OPENSSH PRIVATE"),
            "account.json": '{"private_key": "%s"}' % PEM_KEY.replace("\n", "\\n"),
            "key.txt": PEM_KEY.encode("utf-16"),
            "prod.env": "# the shop\nexport TOKEN=1\n",
            ".idea/a.jks": "",
            "conf/prod.env~": "TOKEN=1",
            "key.properties.bak": "storePassword=1",
            "#.netrc#": "machine a login b password c",
            "butler_creds": "abc",
            ".aws/credentials": "",
            "long.log": "x\n" * 50_000 + PEM_KEY,
            "me.asc": PEM_KEY.replace("PRIVATE KEY", "PGP PRIVATE KEY BLOCK"),
            "notes.md": b"Sign with " + self.read("k.secret"),
            "store.p12.bak": bytes.fromhex("30820a00020103308209c006092a864886f70d010701"),
            "ec.der": bytes.fromhex("30770201010420") + noise(114),
            "platform.pk8": bytes.fromhex("308204bd020100300d06092a864886f70d010101") + noise(99),
        }
        self.assertEachRefused(files, "credential")

    def test_git_lfs_pointers_whether_stored_or_loose(self):
        files = {"hero.png": LFS_POINTER, "song.ogg": LFS_POINTER.replace("\n", "\r\n")}
        self.assertEachRefused(files, "Git LFS pointer", "--preset", "cocos2d-x")

    def test_leftovers(self):
        names = ["a.lua~", ".a.lua.swp", "#a.lua#", "maps/a.tmx.bak", "a.orig", ".idea/misc.xml"]
        self.assertEachWarned(names, "leftover")

    def test_earlier_packs_of_any_size_and_name(self):
        small = self.read(self.pack(["a"], name="small"))
        large = self.read(self.pack({"a": noise(700_000)}, name="large"))
        self.assertEachWarned({"old.lpak": small, "old.bin": large}, "earlier pack")

    def test_their_look_alikes_are_assets(self):
        files = {
            "cacert.pem": CERTIFICATE,
            "rsa.js": 'var head = "-----BEGIN RSA PRIVATE KEY-----\\n" + body;',
            "lfs.md": "A pointer starts with\n" + LFS_POINTER,
            "sky.env": b"\x86\x16\x87\x96\0\na=b",
            "ca.der": bytes.fromhex("3082030a308201f2a003020102") + noise(99),
            "#1.png": "",
            "old.bak/a.png": "",
            "plain.zip": self.read(self.zip({"a": "a"})),
        }
        self.assertEqual(self.warnings_for(files), [])

    def test_they_can_be_left_out_or_allowed(self):
        files = [".env", "a.bak", "a.png"]
        self.assertEqual(self.warnings_for(files, "--exclude=.env", "--ship=*.bak"), [])
        self.assertEqual(self.warnings_for(files, "--include=*.png"), [])

    def test_a_flood_of_them_is_counted(self):
        warnings = self.warnings_for([f"{n}.bak" for n in range(25)])
        self.assertEqual(warnings[10:], ["and 15 more leftovers"])

    def test_macos_companions_are_left_out(self):
        files = {"levels/._1.tmx": "", "levels/1.tmx": "map", "._levels": ""}
        for source in (self.tree("game", files), self.zip(files)):
            self.assertEqual(self.unpacked(source, "--strict"), {"levels/1.tmx": b"map"})

    def test_a_pack_inside_its_own_source(self):
        self.tree("game", ["a"])
        for output in ("game/game.lpak", "game/packs/../packs/game.lpak"):
            warnings = self.larder("pack", "game", "-o", output, "--exclude=*.lpak").err
            self.assertIn("every asset twice", warnings)
        excluded = self.larder("pack", "game", "-o", "game/packs/game.lpak", "--exclude=packs/")
        self.assertNotIn("every asset twice", excluded.err)


class SeveralSources(ArchiveTest):
    def setUp(self):
        super().setUp()
        self.tree("A", {"res/a.png": "", "res/hd/b.png": "hd", "m.ogg": "", "caf\u00e9": ""})
        self.later = {"res/a.png": "new", "res/b.png": "sd", "m.ogg": "new", "cafe\u0301": "new"}

    def test_they_give_the_pack_of_a_staging_copy(self):
        options = ["--search-path=res", "--resolution=hd", "--loose=*.ogg", "--strict"]
        staged = {"res/hd/b.png": "hd", **self.later}
        wanted = self.read(self.pack(staged, *options, name="staged"))
        for later in self.tree("B", self.later), self.zip(self.later):
            self.larder("pack", "A", "-o", "out/x.lpak", "--loose-to=out", *options[:3])
            words = ["pack", "A", later, "-o", "out/x.lpak", "--loose-to=out", "--json"]
            self.assertEqual(self.larder(*words, *options).json["replaced_files"], 3)
            self.assertEqual(self.read_tree("out"), {"x.lpak": wanted, "m.ogg": b"new"})

    def test_options_speak_of_all_of_them(self):
        archive = self.zip({"top/fx/c.png": "", "top/c.psd": ""})
        full_path = f"{'Z:' if WINDOWS else ''}{self.dir}/A/res"
        self.larder("pack", archive, "A", "-o", "x.lpak", "--folder=top", "--exclude=*.psd",
                    "--search-path=fx", "--search-path", full_path, "--strict")
        found = self.larder("resolve", "x.lpak", "c.png", "a.png").lines
        self.assertEqual(found, ["fx/c.png", "res/a.png"])

    def test_clashes_name_the_real_files(self):
        words = ["pack", "A", self.tree("B", ["res/A.png"]), "-o", "x.lpak"]
        self.assertIn("'B/res/A.png' and 'A/res/a.png' differ only in", self.larder(*words).err)
        for sources in ["A", self.tree("C", ["res/hd"])], ["C", "A"]:
            errors = self.larder("pack", *sources, "-o", "x.lpak", status=2).err
            self.assertMentions(errors, "C/res/hd: ", "A/res/hd/b.png")
        self.write("B/.env", "")
        self.assertIn("B/.env: ", self.larder(*words, status=2).err)

    def test_check_and_report_see_the_one_tree_that_is_packed(self):
        self.tree("C", {"hd/t.txt": "hd", "m.tmx": "broken", "f.fnt": 'page id=0 file="gone.png"'})
        self.tree("D", {"t.txt": "sd", "m.tmx": "<map/>", "g.fnt": 'page id=0 file="lost.png"'})
        self.write("code/a.c", 'load("t.txt");')
        options = ["--resolution=hd", "--code=code"]
        self.larder("pack", "C", "D", "-o", "x.lpak", options[0])
        packed, layered = (
            self.larder("check", *inputs, *options, "--json", "--unused", status=None).json
            for inputs in (["x.lpak"], ["C", "D"])
        )
        self.assertEqual(*([(one["code"], one["paths"]) for one in result["findings"]]
                           for result in (packed, layered)))
        self.assertMentions(self.larder("check", "C", "D", status=None).out, "C/f.fnt", "D/g.fnt")
        report = self.larder("report", "C", "D", "-o", "r.html", "--json", status=None).json
        self.assertEqual(report["summary"]["files"], 5)

    def test_what_is_no_source_is_refused(self):
        for later, cause in [
            ("none", "none"),
            ("", "empty path"),
            (self.write("b.psd", "x"), "in quotes"),
            (self.pack(["a"]), "is a pack already"),
        ]:
            self.assertIn(cause, self.larder("pack", "A", later, "-o", "x.lpak", status=2).err)


if __name__ == "__main__":
    main()
