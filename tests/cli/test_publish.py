"""larder publish and larder update, through a directory."""

import ctypes.util
import os
import shutil
import struct
import time

from harness import CliTest, main, noise, prose

RECENT_STEPS = 64


def read_manifest(data):
    """As docs/internals/update-format.md has it."""
    magic, version, flags, release, expires, identity, channel = struct.unpack_from(
        "<8sIIQQ16s64s", data)
    assert (magic, version) == (b"\x89Lman\r\n\x1a", 1)
    [count] = struct.unpack_from("<I", data, 184)
    assert len(data) == 192 + 40 * count + 72

    def file(offset, suffix="lpak"):
        size, name = struct.unpack_from("<Q16s", data, offset)
        return (f"files/{name.hex()}.{suffix}", size) if size else None

    return {
        "signed": flags == 1, "release": release, "expires": expires, "id": identity.hex(),
        "channel": channel.rstrip(b"\0").decode(), "pack": file(112), "loose": file(136),
        "history": file(160, "lman"),
        "steps": [(data[at:at + 16].hex(), file(at + 16)) for at in range(192, len(data) - 72, 40)],
    }


class Releases(CliTest):
    def files(self, number):
        return {
            "release.txt": str(number).encode(),
            "art.bin": noise(300_000),
            **{f"text/{n}.txt": prose(3000, n) + b"more\n" * ((number + n) // 5) for n in range(5)},
        }

    def release(self, number, *options, packing=()):
        pack = self.pack(self.files(number), *packing, name=f"v{number}")
        return self.larder("publish", pack, "--to", "site", "--json", *options).json

    def update(self, base, *options, state="state", status=0):
        result = self.larder("update", f"v{base}.lpak", "--from", "site", "--state", state,
                             "--json", *options, status=status)
        return result.json if status == 0 else result.err

    def expect_release(self, number, base, *options, state="state"):
        result = self.update(base, "-o", "new.lpak", *options, state=state)
        shutil.rmtree(self.dir / "out", ignore_errors=True)
        keys = [word for pair in zip(options, options[1:]) if pair[0] == "--key" for word in pair]
        self.larder("unpack", "new.lpak", "-o", "out", *keys)
        self.assertEqual(self.read_tree("out"), self.files(number))
        return result

    def manifest(self):
        return read_manifest(self.read("site/manifest.lman"))


class Publishing(Releases):
    def test_the_folder_is_as_specified_and_its_files_never_change(self):
        first = self.release(1, "--channel", "pantry")
        before = self.read_tree("site/files")
        second = self.release(2, "--expires", "10")
        after = self.read_tree("site/files")
        self.assertEqual({name: after[name] for name in before}, before)

        manifest = self.manifest()
        [(origin, (delta, size))] = manifest["steps"]
        self.assertEqual((manifest["release"], manifest["id"], manifest["channel"], origin),
                         (2, second["id"], "pantry", first["id"]))
        self.assertEqual((len(self.read(f"site/{delta}")), size), (second["patch_bytes"],) * 2)
        self.assertEqual(len(self.read(f"site/{manifest['pack'][0]}")), second["bytes"])
        self.assertAlmostEqual(manifest["expires"], time.time() + 10 * 86400, delta=3600)
        self.assertEqual(sorted(os.listdir(self.dir / "site")),
                         [".larder-lock", "files", "manifest.lman"])

    def test_the_same_pack_again_is_the_same_release(self):
        self.release(1)
        self.release(2, "--expires", "1")
        files = self.read_tree("site/files")
        again = self.release(2)
        self.assertEqual((again["release"], again["new"], again["releases"]), (2, False, 2))
        self.assertMentions(again["warnings"][0], "--expires")
        self.assertEqual(self.read_tree("site/files"), files)

    def test_keep_bounds_the_folder(self):
        for number in range(1, 7):
            self.assertEqual(self.release(number, "--keep", "3")["releases"], min(number, 3))
        # Those that the manifest before named stay for one more release.
        self.assertEqual(len(self.read_tree("site/files")), 2 + 3)
        self.assertFalse(self.expect_release(6, 4, state="near")["whole_pack"])
        self.assertTrue(self.expect_release(6, 3, state="far")["whole_pack"])

    def test_a_missing_patch_ends_the_chain(self):
        for number in 1, 2, 3:
            self.release(number)
        os.remove(self.dir / "site" / self.manifest()["steps"][0][1][0])
        self.assertTrue(self.expect_release(3, 1, state="early")["whole_pack"])
        self.assertMentions(self.release(4)["warnings"][0], "a patch is missing")
        self.assertTrue(self.expect_release(4, 1)["whole_pack"])

        os.remove(self.dir / "site" / self.manifest()["pack"][0])
        publish = "publish", "v1.lpak", "--to", "site"
        self.assertMentions(self.larder(*publish, status=2).err, "--keep 1")
        self.larder("keygen", "-o", "k")
        result = self.larder(*publish, "--keep", "1", "--sign", "k.secret")
        self.assertMentions(result.err, "release 4 is taken on trust")

    def test_a_refusal_leaves_the_folder_as_it_was(self):
        self.larder("keygen", "-o", "k")
        self.release(1, "--number", "7", "--channel", "pantry")
        before = self.read_tree("site")
        pack = self.pack(self.files(2))
        self.larder("patch", "v1.lpak", pack, "-o", "patch.lpak")
        damaged = bytearray(self.read(pack))
        damaged[100_000] ^= 1
        for words, status, message in [
            (["patch.lpak"], 2, "is a patch"),
            ([self.write("damaged.lpak", bytes(damaged))], 1, "damaged.lpak"),
            ([pack, "--number", "7"], 2, "is at release 7"),
            ([pack, "--channel", "other"], 2, 'holds the channel "pantry"'),
            ([self.pack({"a": "b"}, "--sign", "k.secret", name="signed")], 2, "add --sign"),
            ([self.pack({"a.ogg": "b"}, "--loose", "*.ogg", name="loose"), "--force"], 2, "a.ogg"),
            ([self.pack({"dlc.txt": "b", "release.txt": "1"}, name="dlc")], 2, "lacks 6 of the 7"),
            ([pack, "--bases", "all"], 2, "any or listed"),
        ]:
            result = self.larder("publish", *words, "--to", "site", status=status)
            self.assertMentions(result.err, message)
            after = self.read_tree("site")
            self.assertEqual({name: after[name] for name in before}, before)
        self.assertMentions(self.larder("publish", pack, status=2).err, "--to")
        self.assertEqual(self.release(2)["release"], 8)

    def test_a_url_is_not_taken_for_a_folder(self):
        pack = self.pack({"a": "b"})
        options = "@" + self.write("conf/game.options", "--to s3://bucket/site")
        before = self.read_tree(".")
        for words in ["--to", "http://127.0.0.1/site"], [options]:
            self.assertMentions(self.larder("publish", pack, *words, status=2).err, "not a URL")
        result = self.larder("update", pack, "--from", "s3://bucket", "--state", "s", status=2)
        self.assertMentions(result.err, "--from takes a folder, or an http")
        self.assertEqual(self.read_tree("."), before)

    def test_a_clear_folder_is_not_encrypted_by_accident(self):
        self.larder("keygen", "-o", "k")
        self.release(1)
        before = self.read_tree("site")
        words = "publish", self.pack(self.files(2), name="v2"), "--to", "site", "--key", "k.key"
        self.assertMentions(self.larder(*words, status=2).err, "is not encrypted", "--force")
        self.assertEqual(self.read_tree("site"), before)
        self.larder(*words, "--force")

    def test_an_encrypted_folder_keeps_its_key(self):
        self.larder("keygen", "-o", "k")
        self.larder("keygen", "-o", "other")
        self.release(1, "--key", "k.key")
        before = self.read_tree("site")
        for words in ["v1.lpak", "--expires", "30"], [self.pack({"a": "b"}), "--keep", "1"]:
            result = self.larder("publish", *words, "--to", "site", status=2)
            self.assertMentions(result.err, "is encrypted", "add --key")
            result = self.larder("publish", *words, "--to", "site", "--key", "other.key", status=1)
            self.assertMentions(result.err, "another key", "give the old one")
            self.assertEqual(self.read_tree("site"), before)


class Losses(Releases):
    def refuses(self, *words, status=2):
        before = self.read_tree("site")
        result = self.larder("publish", "v1.lpak", "--to", "site", *words, status=status)
        self.assertEqual(self.read_tree("site"), before)
        return result.err

    def forget_what_1_1_did_not_say(self):
        library = ctypes.util.find_library("xxhash")
        if not library:
            self.skipTest("needs xxHash's shared library")
        xxh3 = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_char_p, ctypes.c_size_t)(
            ("XXH3_64bits", ctypes.CDLL(library)))
        data = bytearray(self.read("site/manifest.lman"))
        data[188:192] = bytes(4)
        data[-8:] = struct.pack("<Q", xxh3(bytes(data), len(data) - 8))
        self.write("site/manifest.lman", bytes(data))

    def test_a_folder_without_its_manifest_is_refused(self):
        self.release(1)
        self.release(2)
        os.remove(self.dir / "site/manifest.lman")
        for words in [], ["--number", "3"], ["--force"]:
            self.assertMentions(self.refuses(*words), "has lost its manifest.lman")
        os.remove(self.dir / "site/.larder-lock")  # as in a copy from the host
        self.assertMentions(self.refuses(), "has lost its manifest.lman")

    def test_a_manifest_from_a_backup_does_not_use_a_number_twice(self):
        self.release(1)
        backup = self.read("site/manifest.lman")
        self.release(2)
        self.write("site/manifest.lman", backup)
        for words in [], ["--number", "2"]:
            self.assertMentions(self.refuses(*words), "has been at release 2")
        self.assertEqual(self.release(3, "--number", "3")["release"], 3)

    def test_a_pack_that_is_ready_is_published_as_it_is(self):
        self.larder("keygen", "-o", "k")
        keys = "--sign", "k.secret", "--key", "k.key"
        self.release(1, *keys, packing=keys)
        self.assertEqual(self.read("site/" + self.manifest()["pack"][0]), self.read("v1.lpak"))

    def test_a_first_run_that_failed_is_no_loss(self):
        pack = self.pack({"a.ogg": "b"}, "--loose", "*.ogg", name="loose")
        self.larder("publish", pack, "--to", "site", status=2)
        self.assertEqual(self.release(1)["release"], 1)

    def test_a_new_folder_takes_the_place_of_a_lost_one(self):
        self.release(1)
        self.release(2)
        self.update(1, state="updated")
        shutil.rmtree(self.dir / "site/files")
        os.remove(self.dir / "site/manifest.lman")
        self.assertMentions(self.refuses(), "--number")
        self.release(3, "--number", "3")
        self.expect_release(3, 1, state="updated")
        self.assertMentions(self.expect_release(1, 1)["warnings"][0], "--replaces")
        self.release(3, "--replaces", "v1.lpak")
        self.expect_release(3, 1)
        self.expect_release(2, 2)
        self.release(3, "--bases", "any")
        self.release(4)
        self.expect_release(4, 2)
        self.release(4, "--bases", "listed")
        self.expect_release(2, 2, state="new")

    def test_an_encrypted_folder_with_only_its_manifest(self):
        for name in "k", "other":
            self.larder("keygen", "-o", name)
        self.release(1, "--key", "k.key")
        shutil.rmtree(self.dir / "site/files")
        for words in [], ["--force"], ["--keep", "1"]:
            self.assertMentions(self.refuses(*words), "add --key")
        self.assertMentions(self.refuses("--key", "other.key", status=1), "another key")
        self.forget_what_1_1_did_not_say()
        self.assertMentions(self.refuses(), "whether it is encrypted")
        self.release(1, "--key", "k.key")

    def test_a_folder_that_1_1_pruned_still_serves_old_bases(self):
        self.pack(self.files(1), name="v1")
        self.release(2, "--number", "2")
        self.forget_what_1_1_did_not_say()
        self.expect_release(2, 1)
        self.release(3)
        self.expect_release(3, 1, state="new")

    def test_damage_on_the_host_leads_to_another_way(self):
        self.release(1)
        self.release(2)
        delta = "site/" + self.manifest()["steps"][0][1][0]
        sound = self.read(delta)
        self.write(delta, sound[:-1] + bytes([sound[-1] ^ 1]))
        self.assertTrue(self.expect_release(2, 1)["whole_pack"])
        self.write("site/" + self.manifest()["pack"][0], b"P" * self.manifest()["pack"][1])
        self.assertMentions(self.update(1, state="new", status=1), "files/")
        self.assertMentions(self.refuses(), "missing or damaged", "--keep 1")

    def test_other_peoples_files_stay(self):
        stranger = "0123456789abcdef" * 2
        self.release(1)
        for name in f"{stranger}.lpak", f"{stranger}.part", "ledger", "lock":
            self.write(f"site/files/{name}", "mine")
        for number in 2, 3:
            self.release(number)
        before = self.read_tree("site")
        self.assertIn(f"files/{stranger}.lpak", before)
        self.expect_release(3, 1, state="site/files")
        after = self.read_tree("site")
        self.assertEqual({name: after.get(name) for name in before}, before)


class Updating(Releases):
    def test_many_releases_cost_about_their_patches(self):
        last = RECENT_STEPS + 3
        self.release(1)
        patches = received = 0
        for number in range(2, last + 1):
            patch = self.release(number)["patch_bytes"]
            patches += patch
            if number > last - 50:
                result = self.update(last - 50)
                self.assertEqual(result["release"], number)
                self.assertLessEqual(result["received"], patch + 3000)
                received += result["received"] - len(self.read("site/manifest.lman"))
        self.assertLess(received, patches)
        self.assertEqual(len(list((self.dir / "state").glob("*/*.lpak"))), 2)
        self.assertFalse(self.expect_release(last, last - 50)["changed"])

        history, _ = self.manifest()["history"]
        self.assertEqual(len(read_manifest(self.read(f"site/{history}"))["steps"]), last - 1)
        self.assertEqual(self.expect_release(last, 1, state="oldest")["bytes"], patches)

    def test_what_it_prints(self):
        def says(*options):
            words = "update", "v1.lpak", "--from", "site", "--state", "state"
            return self.larder(*words, *options).out

        self.release(1)
        self.assertEqual(says(), "release 1 is the newest\n")
        self.release(2)
        self.assertRegex(says("--check"), r"^release 2 is available: .*, as patches\n$")
        self.assertRegex(says(), r"^updated to release 2 by patches; received .*\n$")
        self.assertEqual(says("--go-back"), "went back to release 1\n")
        self.assertEqual(says(), "staying on release 1, since release 2 was given up\n")
        self.assertMentions(self.update(1, "-o", "v1.lpak", status=2), "both an input")

    def test_one_file_of_options_serves_both_commands(self):
        options = "@" + self.write("conf/game.options", "--to ../out\n--from ../out\n--state saved")
        for number in 1, 2:
            self.larder("publish", self.pack(self.files(number), name=f"v{number}"), options)
        self.assertEqual(self.larder("update", "v1.lpak", options, "--json").json["release"], 2)

    def test_loose_files(self):
        music = noise(200_000, 5)
        for number in 0, 1, 2:
            files = {"a.txt": str(number), "x.ogg": b"tag" * number + music, "y.ogg": "same"}
            pack = self.pack(files, "--loose", "*.ogg", name=f"v{number}")
            if number:
                self.larder("publish", pack, "--to", "site", "--root", f"v{number}",
                            "--replaces", "v0.lpak")
        for base, most in (1, 5000), (0, 210_000):
            result = self.update(base, "--root", f"v{base}", "-o", "new.lpak", "--loose-to",
                                 f"out{base}", state=f"state{base}")
            self.assertLess(result["received"], most)
            self.assertEqual(self.read_tree(f"out{base}"),
                             {"x.ogg": b"tagtag" + music, "y.ogg": b"same"})


class Trust(Releases):
    SIGN = "--sign", "a.secret"
    TRUST = "--trust", "a.public"

    def setUp(self):
        super().setUp()
        for name in "ab":
            self.larder("keygen", "-o", name)
        self.release(1, *self.SIGN, packing=self.SIGN)

    def test_a_forged_or_foreign_manifest_is_refused(self):
        first = self.read("site/manifest.lman")
        self.release(2, *self.SIGN)
        self.expect_release(2, 1, *self.TRUST)
        self.write("site/manifest.lman", first)
        self.assertEqual(self.update(1, *self.TRUST)["release"], 2)
        for options, message in [
            ([], "is not signed"),
            (["--sign", "b.secret"], "not signed by a trusted key"),
            ([*self.SIGN, "--channel", "beta"], 'is for the channel "beta", not ""'),
        ]:
            shutil.rmtree(self.dir / "site")
            self.release(3, "--number", "9", "--replaces", "v1.lpak", *options)
            self.assertMentions(self.update(1, *self.TRUST, status=1), "manifest.lman", message)
        self.expect_release(3, 1, *self.TRUST, "--channel", "beta")

    def test_without_a_key_a_signed_base_takes_no_unsigned_release(self):
        shutil.rmtree(self.dir / "site")
        self.release(2, "--replaces", "v1.lpak")
        self.assertMentions(self.update(1, status=1), "is not signed, though the base is")
        self.expect_release(2, 1, "--allow-unsigned")

    def test_changing_the_signing_key(self):
        self.release(2, *self.SIGN, "--number", "2000000000")  # as its thief might
        self.update(1, *self.TRUST)
        pack = self.pack(self.files(3), name="v3")
        publish = "publish", pack, "--to", "site"
        self.assertMentions(self.larder(*publish, status=2).err, "add --sign")
        self.assertMentions(self.larder(*publish, "--sign", "b.secret", status=1).err, "--trust")
        self.larder(*publish, "--sign", "b.secret", *self.TRUST)
        result = self.expect_release(3, 1, *self.TRUST, "--trust", "b.public")
        self.assertFalse(result["whole_pack"])

        # A game that no longer trusts the first key forgets the numbers that it signed.
        shutil.rmtree(self.dir / "site")
        self.release(3, *self.SIGN, "--number", "2000000000", "--replaces", "v1.lpak")
        self.update(1, *self.TRUST, state="robbed")
        shutil.rmtree(self.dir / "site")
        self.release(4, "--sign", "b.secret", packing=("--sign", "b.secret"))
        self.release(5, "--sign", "b.secret")
        self.expect_release(5, 4, "--trust", "b.public", state="robbed")

    def test_changing_the_cipher_key(self):
        old, both = ("--key", "a.key"), ("--key", "a.key", "--key", "b.key")
        self.release(2, *self.SIGN, *old, "--force", packing=(*self.SIGN, *old))
        self.release(3, *self.SIGN, *both)
        self.assertMentions(self.update(2, *self.TRUST, *old, status=1), "key")
        result = self.expect_release(3, 2, *self.TRUST, *both)
        self.assertEqual(result["received"], len(self.read("site/manifest.lman")))
        self.assertNotIn(b"text/1.txt", self.read(f"site/{self.manifest()['pack'][0]}"))


if __name__ == "__main__":
    main()
