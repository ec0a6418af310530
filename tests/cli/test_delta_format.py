"""Applies a delta by docs/internals/format.md alone, so that the two cannot drift apart."""

import ctypes
import ctypes.util
import hashlib
import io
import re
import struct
import unittest
from pathlib import Path

from harness import CliTest, alias_plist, main, noise, prose
from test_format import Reader, decode, long_hash, short_hash

SPECIFICATION = Path(__file__).parents[2] / "docs/internals/format.md"
SODIUM = ctypes.util.find_library("sodium")
BLOCK = 262_144


def stored_blocks(reader, number):
    for offset, _, _, stored_size, word in reader.file(number)[5]:
        yield decode(word >> 24, reader.pack[offset:offset + stored_size], word & 0xFFFFFF)


def parts_of(delta):
    reader = Reader(delta)
    assert [reader.file(number)[0] for number in (0, 1)] == [b"changes", b"literals"]
    return [b"".join(stored_blocks(reader, number)) for number in (0, 1)]


def digest(data):
    return hashlib.blake2b(data, digest_size=32).digest()


class Replay:
    """Files are (path, contents, is loose)."""

    def __init__(self, delta, old):
        self.changes, self.literals = map(io.BytesIO, parts_of(delta))
        self.old, self.new, self.passed, self.named = old, [], 0, 0
        self.kinds = set()
        self.aliases, self.spellings = self.pairs(), self.pairs()
        while self.record():
            pass
        assert (self.changes.read(), self.literals.read()) == (b"", b"")

    def number(self):
        (byte,) = self.changes.read(1)
        return byte if byte < 128 else byte - 128 + 128 * self.number()

    def step(self, start):
        number = self.number()
        return start + number // 2 if number % 2 == 0 else start - (number + 1) // 2

    def text(self):
        return self.changes.read(self.number())

    def pairs(self):
        pairs = {}
        for _ in range(self.number()):
            name, length = self.text(), self.number()
            pairs[name] = self.changes.read(length - 1) if length else None
        return pairs

    def record(self):
        flags, kind = divmod(self.number(), 8)
        self.kinds.add(kind)
        if kind >= 3:
            self.new.append(self.file(kind, flags * 8))
            return True
        count = self.number() if kind else len(self.old) - self.passed
        self.new += self.old[self.passed:self.passed + count] if kind != 2 else []
        self.passed += count
        return kind != 0

    def file(self, kind, flags):
        source = replaced = self.old[self.passed] if flags & 8 else (b"", b"", False)
        self.passed += bool(flags & 8)
        if kind == 4:
            source = self.new[-self.number()]
        elif flags & 16:
            self.named = self.step(self.named)
            source = self.old[self.named]
        path = replaced[0]
        if not flags & 8:
            start, skipped = self.number(), self.number()
            path = (self.new[-1][0] if self.new else b"")[:start] + self.text()
            path += source[0][skipped:]
        if kind != 5:
            return path, *source[1:]
        size = self.step(len(source[1]))
        check = self.changes.read(4) if source[2] else b""
        contents = self.blocks(size, source[1])
        assert long_hash(contents).startswith(check)
        return path, contents, bool(flags & 32)

    def blocks(self, size, source):
        out, offset = bytearray(), 0
        while len(out) < size:
            end = len(out) + self.number() if size - len(out) >= BLOCK else size
            while len(out) < end:
                out += self.literals.read(self.number())
                if len(out) < end:
                    if named := self.number():
                        source, offset = self.old[named - 1][1], 0
                    offset = self.step(offset)
                    copy = source[offset:offset + (self.number() or end - len(out))]
                    out += copy
                    offset += len(copy)
        return bytes(out)


def listed(files):
    return sorted((path.encode(), data, path.endswith(".ogg")) for path, data in files.items())


class DeltaFormat(CliTest):
    def make(self, old, new, *options, rules=((), ())):
        packs = [
            self.pack(files, "--loose", "*.ogg", *more, name=name)
            for name, files, more in zip(("old", "new"), (old, new), rules)
        ]
        roots = ["--old-root", "old", "--root", "new"]
        self.larder("patch", *packs, "-o", "delta", "--delta", *roots, *options)
        return self.read("delta")

    def test_every_kind_of_record(self):
        level, text = noise(700_000), prose(9000)
        old = {"a": b"stays", "b/gone": b"x", "b/moves": b"m", "c.ogg": text, "level": level}
        old |= {"other": noise(600_000, 1), "text": text, "zz": b"stays too"}
        new = {**old, "c.ogg": b"tag" + text, "d/b/moves": b"m", "e": b"new", "f": b"new"}
        new |= {"level": level[:300_000] + old["other"] + level[300_010:], "né": text[50:]}
        for path in "b/gone", "b/moves", "text":
            del new[path]
        rules = [
            ["--aliases", self.write(f"{n}.plist", alias_plist({name: "a"}))]
            for n, name in enumerate(["was", "is"])
        ]
        delta = self.make(old, new, rules=rules)
        self.assertTrue(Reader(delta).trailer[24:88].startswith(b"patch\0delta\0\0"))
        replay = Replay(delta, listed(old))
        self.assertTrue(replay.new == listed(new))
        self.assertEqual(replay.kinds, set(range(6)))
        self.assertEqual(replay.aliases, {b"was": None, b"is": b"a"})
        self.assertEqual(replay.spellings, {"ne\u0301".encode(): "né".encode()})

    def test_the_example(self):
        page = SPECIFICATION.read_text(encoding="utf-8")
        lines = re.findall(r"^    ((?:[0-9A-F]{2} )+) +\w", page, re.MULTILINE)
        old = {"a.txt": b"a", "b.txt": noise(300), "c.txt": b"c"}
        delta = self.make(old, {**old, "b.txt": old["b.txt"] + b"!"})
        self.assertEqual(parts_of(delta), [bytes.fromhex("".join(lines)), b"!"])

    @unittest.skipUnless(SODIUM, "needs libsodium")
    def test_the_signature_of_a_release(self):
        self.larder("keygen", "-o", "k")
        new = {"big": noise(700_000), "empty": b"", "né.ogg": b"loose", "text": prose(900)}
        signature = parts_of(self.make({"old": b"1"}, new, "--sign", "k.secret"))[0][:64]

        reader = Reader(self.read("new.lpak"))
        table, listing = b"", struct.pack("<Q", reader.file_count)
        for number in range(reader.file_count):
            path, _, size, loose, content, _ = reader.file(number)
            listing += path + b"\0" + struct.pack("<2Q", size, loose) + content
            file = bytes(32)
            for block in stored_blocks(reader, number):
                facts = struct.pack("<2Q", len(block), short_hash(block))
                file = digest(file + digest(block) + facts)
            table += file
        listing += (struct.pack("<Q", 1) + b"\0") * 2 + bytes(8)
        one = struct.pack("<Q", 1)
        spellings = one + b"\0".join(reader.spellings) + b"\0"
        signed = digest(reader.index[:16] + one + digest(table) + spellings + listing)
        message = b"larder release 1".ljust(96, b"\0") + signed

        key = bytes.fromhex(self.read("k.public").decode().split(":")[1])[:32]
        verify = ctypes.CDLL(SODIUM).crypto_sign_ed25519_verify_detached
        self.assertEqual(verify(signature, message, ctypes.c_uint64(len(message)), key), 0)


if __name__ == "__main__":
    main()
