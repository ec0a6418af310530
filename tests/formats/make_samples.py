"""Fills a directory with a sample of every format: those of samples/, and the binary ones."""

import gzip
import plistlib
import struct
import sys
import zlib
from pathlib import Path

TEXT_SAMPLES = Path(__file__).parent / "samples"


def flatbuffer(root):
    """A dict is a table, keyed by field number; a list is a vector. Children follow parents."""
    out = bytearray(4)

    def place(value, pointer):
        out.extend(bytes(-len(out) % 4))
        start, children = len(out), []
        if isinstance(value, str):
            out.extend(struct.pack("<I", len(value)) + value.encode() + b"\0")
        elif isinstance(value, list):
            out.extend(struct.pack("<I", len(value)) + bytes(4 * len(value)))
            children = [(item, start + 4 + 4 * i) for i, item in enumerate(value)]
        else:
            count = (max(value, default=0) + 2) // 2 * 2
            slots = [4 + 4 * i if i in value else 0 for i in range(count)]
            out.extend(struct.pack(f"<{count + 2}H", 4 + 2 * count, 4 + 4 * count, *slots))
            vtable, start = start, len(out)
            out.extend(struct.pack("<i", start - vtable) + bytes(4 * count))
            children = [(item, start + slots[field]) for field, item in value.items()]
        struct.pack_into("<I", out, pointer, start - pointer)
        for child, at in children:
            if isinstance(child, int):
                struct.pack_into("<I", out, at, child)
            else:
                place(child, at)

    place(root, 0)
    return bytes(out)


def node(kind, options, *children):
    return {0: kind, 1: list(children), 2: {0: options}}


def scene():
    frame = {0: "ok_down.png", 1: "ui/menu.plist", 2: 1}
    tab = {0: {5: {0: "ui/tab.png"}}, 1: node("Panel", {1: {0: "ui/page.png"}})}
    nodes = node(
        "Node",
        {},
        node("Button", {1: {0: "ui/ok.png"}, 2: frame, 3: {0: "Default/Button_Disable.png"}}),
        node("TextBMFont", {1: {0: "score.fnt"}, 2: "not-a-file.png"}),
        node("ProjectNode", {1: "popup.csb"}),
        node("ArmatureNode", {1: {0: 0, 1: "knight.ExportJson"}}),
        node("TabControl", {7: [tab]}),
    )
    action = {2: [{2: [{0: {}}, {3: {2: {0: "ui/blink.png"}}}]}]}
    return flatbuffer({0: "2.1.0.0", 1: ["ui/menu.plist"], 3: nodes, 4: action})


def nested_scene(depth):
    nodes = node("Node", {})
    for _ in range(depth - 1):
        nodes = node("Node", {}, nodes)
    return flatbuffer({3: nodes})


def endless_scene():
    """Both children of each node are the same node, so 60 levels hold 2**60 of them."""
    out = struct.pack("<I6H", 16, 12, 8, 0, 0, 0, 4) + struct.pack("<iI", 12, 12)
    for _ in range(60):
        out += struct.pack("<4H", 8, 8, 0, 4) + struct.pack("<i4I", 8, 4, 2, 16, 12)
    return out + struct.pack("<4Hi", 4, 4, 0, 0, 8)


def binary_font():
    blocks = {1: bytes(14) + b"face\0", 2: bytes(15), 3: b"a_0.png\0a_1.png\0", 4: bytes(20)}
    return b"BMF\3" + b"".join(struct.pack("<BI", n, len(b)) + b for n, b in blocks.items())


def images():
    """The headers of images 64 wide and 32 high."""
    pack = struct.pack
    pvr3 = b"PVR\3" + pack("<I", 0) + b"rgba\4\4\4\4" + pack("<4I", 0, 0, 32, 64) + bytes(20)
    riff = b"RIFF\0\0\0\0WEBP"
    metadata = b"\xff\xe1" + pack(">H", 1002) + b"\xff\xc0" * 500
    return {
        "image.png": b"\x89PNG\r\n\x1a\n" + pack(">I4s2I5B", 13, b"IHDR", 64, 32, 8, 6, 0, 0, 0),
        "image.jpg": b"\xff\xd8" + metadata + b"\xff\xff\xc2" + pack(">HB2HB", 17, 8, 32, 64, 3),
        "image.gif": b"GIF89a" + pack("<2H", 64, 32),
        "image.bmp": b"BM" + bytes(16) + pack("<2i", 64, -32),
        "lossy.webp": riff + b"VP8 " + bytes(10) + pack("<2H", 64, 32),
        "lossless.webp": riff + b"VP8L" + bytes(5) + pack("<I", 63 | 31 << 14),
        "extended.webp": riff + b"VP8X" + bytes(8) + b"\x3f\0\0\x1f\0\0",
        "image.tga": b"\0\0\x0a" + bytes(9) + pack("<2H2B", 64, 32, 24, 0),
        "old.pvr": pack("<7I", 52, 32, 64, 0, 0, 0, 2) + bytes(16) + b"PVR!",
        "image.pvr": pvr3,
        "pvrtc.pvr": pvr3[:8] + pack("<Q", 3) + pvr3[16:],
        "image.pvr.ccz": b"CCZ!" + bytes(12) + zlib.compress(pvr3),
        "image.pvr.gz": gzip.compress(pvr3, mtime=0),
        "image.pkm": b"PKM 10" + pack(">5H", 0, 64, 32, 64, 32),
        "image.ktx": b"\xabKTX 11\xbb\r\n\x1a\n" + pack("<8I", 0, 0, 1, 0, 0x8D64, 0, 64, 32),
        "image.dds": b"DDS " + pack("<4I", 124, 0, 32, 64) + bytes(64) + b"DXT5",
        "image.astc": b"\x13\xab\xa1\x5c\x08\x08\1\x40\0\0\x20\0\0\1\0\0",
    }


def samples():
    sys.setrecursionlimit(5000)
    made = {file.name: file.read_bytes() for file in TEXT_SAMPLES.iterdir()}
    return made | images() | {
        "binary.plist": plistlib.dumps(plistlib.loads(made["sheet.plist"]), fmt=plistlib.FMT_BINARY),
        "binary.fnt": binary_font(),
        "scene.csb": scene(),
        "words.csb": flatbuffer({0: [{0: "key", 1: "word"}]}),
        "deep.csb": nested_scene(256),
        "too_deep.csb": nested_scene(257),
        "endless.csb": endless_scene(),
    }


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    directory.mkdir(parents=True, exist_ok=True)
    for name, contents in samples().items():
        (directory / name).write_bytes(contents)
