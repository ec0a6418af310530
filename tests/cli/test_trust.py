"""larder keygen, and signed and encrypted packs and patches."""

import hashlib
import os
import zipfile

from harness import CliTest, alias_plist, main, noise, posix_only, prose

KINDS = ("secret", "public", "key")
SIGN = ["--sign", "ours.secret"]
TRUST = ["--trust", "ours.public"]
KEY = ["--key", "ours.key"]
SCRIPT = noise(300, seed=9)
MIB = 2**20


class TrustTest(CliTest):
    def setUp(self):
        super().setUp()
        self.keygen = self.larder("keygen", "-o", "ours")
        self.larder("keygen", "-o", "theirs")

    def key_digits(self, path):
        return self.read(path).decode().split(":")[1][:64]

    def assertRefused(self, *words, phrase=""):
        result = self.larder(*words, status=1)
        self.assertEqual(result.data, b"")
        self.assertIn(phrase, result.err)


class KeyFiles(TrustTest):
    def test_each_is_one_checked_line(self):
        for kind in KINDS:
            key = bytes.fromhex(self.key_digits(f"ours.{kind}"))
            check = hashlib.blake2b(kind.encode(), key=key, digest_size=32).digest()[:4]
            line = f"larder-{kind}-1:{key.hex()}{check.hex()}\n"
            self.assertEqual(self.read(f"ours.{kind}").decode(), line)

    def test_no_two_are_alike_and_none_is_printed(self):
        keys = {self.key_digits(f"{name}.{kind}") for name in ("ours", "theirs") for kind in KINDS}
        self.assertEqual(len(keys), 6)
        self.assertMentions(self.keygen.out, "ours.secret", "ours.public", "ours.key")
        for key in keys:
            self.assertNotIn(key[:8], self.keygen.out + self.keygen.err)

    @posix_only
    def test_they_are_private(self):
        self.larder("keygen", "-o", "new/folder/keys", umask=0)
        for kind in KINDS:
            self.assertEqual((self.dir / f"new/folder/keys.{kind}").stat().st_mode & 0o777, 0o600)

    def test_none_is_overwritten(self):
        for kind in KINDS:
            self.write(f"{kind}/game.{kind}", "precious")
            result = self.larder("keygen", "-o", f"{kind}/game", status=2)
            self.assertMentions(result.err, f"game.{kind}", "never overwritten")
            self.assertEqual(self.read_tree(kind), {f"game.{kind}": b"precious"})

    @posix_only
    def test_a_link_is_not_followed(self):
        os.symlink("elsewhere", self.dir / "game.secret")
        self.larder("keygen", "-o", "game", status=2)
        self.assertFalse((self.dir / "elsewhere").exists())

    def test_a_folder_is_no_name(self):
        self.assertIn("keys/release", self.larder("keygen", "-o", "keys/", status=2).err)

    def test_as_editors_save_them(self):
        expected = self.read(self.pack(["a"], *SIGN))
        line = self.read("ours.secret").strip()
        wrapped = line[:48] + b"\r\n  " + line[48:]
        for text in (line, b"\xef\xbb\xbf" + line + b"\r\n", b"\n\t " + line + b" \n\n", wrapped):
            pack = self.pack(["a"], "--sign", self.write("edited", text))
            self.assertEqual(self.read(pack), expected)

    def test_a_bad_one_is_named_but_never_quoted(self):
        line = self.read("ours.secret").decode()
        digit = "1" if line[30] == "0" else "0"
        for text, phrase in (
            ("", "is not a key"),
            (line[16:], "is not a key"),
            (line[:60], "cut short"),
            (line[:30] + digit + line[31:], "mistyped"),
            (line + line, "followed by other text"),
            (line.replace("-1:", "-2:"), "another version"),
            (line.encode("utf-16"), "UTF-16"),
        ):
            with self.subTest(phrase):
                command = ["pack", self.tree("game", ["a"]), "-o", "game.lpak"]
                result = self.larder(*command, "--sign", self.write("bad", text), status=None)
                self.assertNotEqual(result.status, 0)
                self.assertMentions(result.err, "bad: ", phrase)
                self.assertNotIn(line[16:24], result.err)
                self.assertFalse((self.dir / "game.lpak").exists())

    def test_the_wrong_kind_is_named(self):
        pack = self.pack(["a"])
        for words, phrase in (
            (["pack", "game", "-o", "x", "--sign", "ours.public"], "is a public key"),
            (["pack", "game", "-o", "x", "--key", "ours.secret"], "is a secret signing key"),
            (["ls", pack, "--trust", "ours.secret"], "is a secret signing key"),
            (["ls", pack, "--trust", "ours.key"], "is an encryption key"),
        ):
            self.assertMentions(self.larder(*words, status=2).err, words[-1], phrase)


class Signatures(TrustTest):
    def test_every_reading_command_takes_trust(self):
        signed = self.pack({"main.lua": SCRIPT}, *SIGN)
        unsigned = self.pack({"main.lua": SCRIPT}, name="unsigned")
        foreign = self.pack({"main.lua": SCRIPT}, "--sign", "theirs.secret", name="foreign")
        for command, *words in (
            ["cat", "main.lua"],
            ["resolve", "main.lua"],
            ["explain", "main.lua"],
            ["ls"],
            ["verify"],
            ["unpack", "-o", "unpacked"],
            ["check"],
            ["report", "-o", "report.html"],
            ["diff", signed],
            ["patch", signed, "-o", "update.lpak"],
        ):
            with self.subTest(command):
                self.larder(command, signed, *words, *TRUST)
                for pack in (unsigned, foreign):
                    self.assertIn(pack, self.larder(command, pack, *words, *TRUST, status=1).err)

    def test_any_trusted_key_will_do_and_none_is_needed(self):
        pack = self.pack(["a"], *SIGN)
        self.assertEqual(self.larder("cat", pack, "a", "--trust", "theirs.public", *TRUST).out, "a")
        self.assertEqual(self.larder("cat", pack, "a").out, "a")

    def test_altered_content_is_refused_as_it_is_read(self):
        pack = self.pack({"main.lua": SCRIPT, "other": "fine"}, *SIGN)
        self.write(pack, self.read(pack).replace(SCRIPT, noise(300, seed=10)))
        self.assertEqual(self.larder("cat", pack, "other", *TRUST).out, "fine")
        self.assertRefused("cat", pack, "main.lua", *TRUST, phrase="not what was signed")

    def test_an_altered_index_is_refused_at_mount(self):
        pack = self.pack({"main.lua": SCRIPT}, *SIGN)
        self.write(pack, self.read(pack).replace(b"main.lua", b"evil.lua"))
        self.assertRefused("ls", pack, *TRUST, phrase=pack)

    def test_patches(self):
        self.pack({"main.lua": "old"}, *SIGN, name="old")
        self.pack({"main.lua": SCRIPT}, name="new")
        make = ["patch", "old.lpak", "new.lpak", "-o", "update.lpak"]
        cat = ["cat", "old.lpak", "main.lua", "--mount", "update.lpak", *TRUST]

        self.assertIn("--sign", self.larder(*make).err)
        self.assertRefused(*cat, phrase="update.lpak")
        self.larder(*make, "--strict", status=1)
        self.larder(*make, "--sign", "theirs.secret")
        self.assertRefused(*cat, phrase="update.lpak")

        self.assertEqual(self.larder(*make, *SIGN).err, "")
        self.assertEqual(self.larder(*cat).data, SCRIPT)
        self.write("update.lpak", self.read("update.lpak").replace(SCRIPT, noise(300, seed=10)))
        self.assertRefused(*cat, phrase="not what was signed")


class Encryption(TrustTest):
    FILES = {"spoilers/ending.txt": b"the butler did it", "art.png": noise(400_000), "none": b""}

    def test_names_contents_and_rules_are_hidden(self):
        lookup = self.write("lookup.plist", alias_plist({"whodunit": "ending.txt"}))
        rules = ["--search-path", "spoilers", "--aliases", lookup]
        plain = self.read(self.pack(self.FILES, *rules, name="plain"))
        pack = self.pack(self.FILES, *rules, *KEY)
        for secret in (b"spoilers", b"ending", b"butler", b"whodunit", noise(400_000)[-16:]):
            self.assertIn(secret, plain)
            self.assertNotIn(secret, self.read(pack))
        with zipfile.ZipFile(self.dir / pack) as archive:
            self.assertEqual(archive.namelist(), ["larder.data", "larder.index"])
            self.assertIsNone(archive.testzip())
        self.assertEqual(self.larder("cat", pack, "whodunit", *KEY).out, "the butler did it")

    def test_it_unpacks_to_its_source(self):
        pack = self.pack(self.FILES, *KEY, *SIGN)
        self.larder("verify", pack, *KEY, *TRUST)
        self.larder("unpack", pack, "-o", "out", *KEY, *TRUST)
        self.assertEqual(self.read_tree("out"), self.FILES)

    def test_a_missing_or_wrong_key(self):
        pack = self.pack(self.FILES, *KEY)
        self.assertRefused("ls", pack, phrase="encrypted")
        self.assertRefused("ls", pack, "--key", "theirs.key", phrase="key")

    def test_an_altered_block(self):
        pack = self.pack({"art.png": noise(1000)}, *KEY)
        altered = bytearray(self.read(pack))
        altered[500] ^= 1
        self.assertRefused("cat", self.write(pack, altered), "art.png", *KEY, phrase="damaged")

    def test_output_is_reproducible(self):
        first = self.read(self.pack(self.FILES, *KEY, *SIGN, "--jobs", 1, name="first"))
        self.assertEqual(self.read(self.pack(self.FILES, *KEY, *SIGN, "--jobs", 3)), first)

    def test_a_nonce_is_a_keyed_hash_of_its_bytes(self):
        nonce_key = hashlib.blake2b(
            key=bytes.fromhex(self.key_digits("ours.key")),
            salt=(2).to_bytes(16, "little"),
            person=b"larderv1",
            digest_size=32,
        ).digest()
        files = {"a": SCRIPT, "b": SCRIPT[:-1], "copy": SCRIPT}
        pack = self.read(self.pack(files, *KEY))
        for contents in files.values():
            nonce = hashlib.blake2b(contents, key=nonce_key, digest_size=24).digest()
            self.assertEqual(pack.count(nonce), 1)

    def test_compression_comes_first(self):
        self.assertLess(len(self.read(self.pack({"book": prose(MIB)}, *KEY))), MIB // 3)

    def test_a_patch_stays_small_and_hidden(self):
        data = noise(8 * MIB)
        edited = data[: 5 * MIB] + b"0123456789" + data[5 * MIB :]
        self.pack({"big": data}, *KEY, *SIGN, name="old")
        self.pack({"big": edited, **self.FILES, "art.png": b""}, *KEY, *SIGN, name="new")
        for output in ("update.lpak", "again.lpak"):
            self.larder("patch", "old.lpak", "new.lpak", "-o", output, *KEY, *SIGN)
        patch = self.read("update.lpak")
        self.assertEqual(patch, self.read("again.lpak"))
        self.assertLessEqual(len(patch), len(data) // 20)
        for secret in (b"spoilers", b"butler", b"0123456789"):
            self.assertNotIn(secret, patch)
        cat = ["cat", "old.lpak", "big", "--mount", "update.lpak", *KEY, *TRUST]
        self.assertEqual(self.larder(*cat).data, edited)
        self.assertRefused("diff", "old.lpak", "new.lpak", phrase="encrypted")


if __name__ == "__main__":
    main()
