"""Reads a pack by docs/internals/format.md alone, so that the page and the packer cannot drift apart."""

import base64
import ctypes
import ctypes.util
import io
import struct
import unicodedata
import zipfile

from harness import CliTest, alias_plist, main, noise, prose

XXHASH = ctypes.CDLL(ctypes.util.find_library("xxhash"))
XXHASH.XXH3_64bits.restype = ctypes.c_uint64
ZSTD = ctypes.CDLL(ctypes.util.find_library("zstd"))


class Hash128(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


XXHASH.XXH3_128bits.restype = Hash128


def short_hash(data):
    return XXHASH.XXH3_64bits(data, ctypes.c_size_t(len(data)))


def long_hash(data):
    value = XXHASH.XXH3_128bits(data, ctypes.c_size_t(len(data)))
    return struct.pack(">QQ", value.high, value.low)


def decompress(data):
    out = ctypes.create_string_buffer(300_000)
    size = ZSTD.ZSTD_decompress(out, ctypes.c_size_t(len(out)), data, ctypes.c_size_t(len(data)))
    return out.raw[:size]


def decode_lz(data, size):
    length, is_frame = divmod(int.from_bytes(data[:3], "little"), 2)
    part, records = data[3 : 3 + length], data[3 + length :]
    literals = io.BytesIO(decompress(part) if is_frame else part)

    def number():
        (first,) = literals.read(1)
        return first if first < 255 else int.from_bytes(literals.read(3), "little")

    out, bit = bytearray(literals.read(number())), 0
    while len(out) < size:
        width = min(max(len(out).bit_length(), 8), 16)
        record = int.from_bytes(records[bit // 8 : bit // 8 + 4], "little") >> bit % 8
        bit += 8 + width
        length, count = (n + number() if n == 15 else n for n in (record & 15, record >> 4 & 15))
        for _ in range(length + 5):
            out.append(out[-16 - (record >> 8) % 2**width])
        out += literals.read(count)
    assert (literals.read(), (bit + 7) // 8) == (b"", len(records))
    return bytes(out)


def decode(codec, stored, size):
    return decompress(stored) if codec == 1 else decode_lz(stored, size) if codec == 2 else stored


class Reader:
    def __init__(self, pack):
        self.pack = pack
        end = pack.rindex(b"\x89Larder\n", max(0, len(pack) - 1024)) + 8
        self.trailer = pack[end - 176 : end]
        self.offset, size, self.index_hash = struct.unpack_from("<3Q", self.trailer)
        self.index = pack[self.offset : self.offset + size]
        counts = list(struct.unpack_from("<8I", self.index, 32))
        self.file_count = counts[2]
        shape_count, second_count = struct.unpack_from("<2I", self.index, 80)
        counts = [counts[0], second_count, -(-counts[0] // 4) + 1, *counts[1:4], shape_count, *counts[4:]]
        sections, at = [], 128
        for count, width in zip(counts, (64, 64, 4, 1, 20, 32, 4, 8, 8, 4, 4)):
            sections.append(self.index[at : at + count * width])
            at += count * width
            if len(sections) == 7 and self.index[68] & 2:
                at += len(sections[5])  # the digests
        self.left_over = size - at
        *self.tables, self.guides, self.entries, self.files, self.blocks, self.shapes = sections[:7]
        self.aliases, self.spellings, self.search_paths, self.resolutions = (
            [self.text(offset) for (offset,) in struct.iter_unpack("<I", section)]
            for section in sections[7:]
        )

    def text(self, offset):
        return self.entries[offset : self.entries.index(b"\0", offset)]

    def find(self, name):
        entries = (self.find_in(table, name) for table in self.tables if table)
        return next((entry for entry in entries if entry is not None), None)

    def find_in(self, table, name):
        count = len(table) // 64
        value = short_hash(name)
        number = (value >> 32) * count >> 32
        while True:
            tags, spilled, *offsets = struct.unpack_from("<12s13I", table, 64 * number)
            for tag, offset in zip(tags, offsets):
                if tag == (value & 255 or 1) and self.text(offset + 8) == name:
                    return offset
            if not spilled >> (value >> 8 & 31) & 1:
                return None
            number = (number + 1) % count

    def shape(self, name):
        return struct.unpack_from("<H", self.entries, self.find(name) + 2)[0]

    def variants(self, name):
        entry = self.find(name)
        length, shape, word = struct.unpack_from("<HHI", self.entries, entry)
        if not word >> 24 & 128:
            return {(b"", b""): name} if word >> 24 & 16 else {}
        start = entry + 8 + length + 1
        (count,) = struct.unpack_from("<H", self.entries, start)
        records = self.entries[start + 2 : start + 2 + 24 * count]
        found, rules = {}, []
        for key, size, file, path_length, rule in struct.iter_unpack("<2QI2H", records):
            path = self.text(file + 8)
            assert (key, path_length) == (short_hash(path), len(path))
            assert (size,) == struct.unpack_from("<Q", self.entries, file - 8)
            search_path, resolution = divmod(rule, len(self.resolutions))
            found[self.search_paths[search_path], self.resolutions[resolution]] = path
            rules.append(rule)
        assert shape == 0 or self.rules_of(shape) == rules
        return found

    def rules_of(self, shape):
        shorter, rule = struct.unpack_from("<2H", self.shapes, 4 * shape)
        return [rule, *self.rules_of(shorter)] if shape else []

    def file(self, number):
        entry, content = struct.unpack_from("<I16s", self.files, 20 * number)
        path = self.text(entry + 8)
        first, count, hint, size = struct.unpack_from("<3IQ", self.entries, entry - 20)
        blocks = list(struct.iter_unpack("<3Q2I", self.blocks[32 * first : 32 * (first + count)]))
        return path, hint, size, self.entries[entry + 7] & 1, content, blocks


class FormatTest(CliTest):
    FILES = {
        "a.txt": b"plain",
        "café/empty": b"",
        "res/a.txt": prose(400_000),
        "res/hd/a.txt": noise(300_000),
        "res/map.tmx": base64.b64encode(noise(90_000)) + prose(5000),
        "res/song.ogg": b"loose",
        "z.bin": prose(1000),
        **{f"many/{number}": b"same" for number in range(300)},
    }

    def setUp(self):
        super().setUp()
        self.write("lookup.plist", alias_plist({"other": "a.txt"}))
        rules = ["--search-path", "res", "--resolution", "hd", "--aliases", "lookup.plist"]
        self.name = self.pack(self.FILES, *rules, "--level=3", "--loose", "*.ogg", "--store", "z.bin")
        self.reader = Reader(self.read(self.name))

    def test_container_and_trailer(self):
        reader = self.reader
        with zipfile.ZipFile(self.dir / self.name) as archive:
            self.assertEqual(archive.namelist(), ["larder.data", "larder.index"])
            self.assertTrue(archive.read("larder.index").endswith(reader.index + reader.trailer))
        self.assertEqual(reader.trailer[24:160], bytes(64) + b"\1" + bytes(71))
        self.assertEqual(reader.trailer[160:168], struct.pack("<Q", short_hash(reader.trailer[:160])))
        self.assertEqual(reader.index_hash, short_hash(reader.index))
        self.assertEqual((reader.offset % 64, reader.left_over), (0, 0))

    def test_names(self):
        self.assertEqual(
            self.reader.variants(b"a.txt"),
            {(b"", b""): b"a.txt", (b"res", b""): b"res/a.txt", (b"res", b"hd"): b"res/hd/a.txt"},
        )
        self.assertIsNone(self.reader.find(b"absent"))
        self.assertEqual(self.reader.aliases, [b"other", b"a.txt"])
        forms = [unicodedata.normalize(form, "café").encode() for form in ("NFD", "NFC")]
        self.assertEqual(self.reader.spellings, forms)

    def test_guides(self):
        reader = self.reader
        buckets = struct.iter_unpack("<12s4x12I", reader.tables[0])
        entries = [[at for tag, at in zip(tags, offsets) if tag] for tags, *offsets in buckets]
        in_order = sum(entries, [])
        self.assertEqual(in_order, sorted(in_order))
        guides = [guide for (guide,) in struct.iter_unpack("<I", reader.guides)]
        for number, (start, end) in enumerate(zip(guides, guides[1:])):
            guided = sum(entries[4 * number : 4 * number + 4], [])
            self.assertEqual([at for at in in_order if start <= at < end], guided)

    def test_shapes(self):
        shapes = {
            b"z.bin": 0xFFFF,
            b"other": 0,
            b"song.ogg": 0,
            b"res/song.ogg": 0,
        }
        self.assertEqual({name: self.reader.shape(name) for name in shapes}, shapes)
        self.assertEqual(len(self.reader.rules_of(self.reader.shape(b"a.txt"))), 3)

    def test_contents(self):
        self.assertEqual(self.check_contents(), {(0, False), (2, False), (2, True), (3, False)})
        self.reader = Reader(self.read(self.pack(self.FILES, "--loose", "*.ogg", "--level", 4)))
        self.assertEqual(self.check_contents(), {(0, False), (1, False)})

    def check_contents(self):
        """Gives the codecs that it met, each with whether its literals were a frame."""
        codecs = set()
        for number, (name, expected) in enumerate(sorted(self.FILES.items())):
            path, hint, size, loose, content, blocks = self.reader.file(number)
            self.assertEqual((path, size), (name.encode(), len(expected)))
            self.assertEqual(hint, blocks[0][0] // 64 if blocks else 0)
            self.assertEqual(content, long_hash(expected))
            self.assertIsNotNone(self.reader.find(path))
            data = b""
            for offset, start, check, stored_size, word in blocks:
                stored = self.reader.pack[offset : offset + stored_size]
                decoded = decode(word >> 24, stored, word & 0xFFFFFF)
                codecs.add((word >> 24, word >> 24 == 2 and stored[0] & 1))
                self.assertEqual((start, check), (len(data), short_hash(decoded)))
                data += decoded
            self.assertEqual(data, b"" if loose else expected)
        return codecs

    def test_id(self):
        reader = self.reader
        text = struct.pack("<Q", reader.file_count)
        for path, _, size, loose, content, _ in map(reader.file, range(reader.file_count)):
            text += path + b"\0" + struct.pack("<2Q", size, loose) + content
        for rules in (reader.search_paths, reader.resolutions):
            text += struct.pack("<Q", len(rules)) + b"\0".join(rules) + b"\0"
        text += bytes(8) + b"\0".join(reader.aliases) + b"\0"
        self.assertEqual(reader.index[:16], long_hash(text))


if __name__ == "__main__":
    main()
