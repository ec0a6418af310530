"""Makes zips as players' tools do, and damaged ones: make_zips.py DIRECTORY"""

import stat
import struct
import subprocess
import sys
import warnings
import zipfile
import zlib
from pathlib import Path

from fixtures import empty_directory, labelled, noise, pack, prose, write_tree

home = empty_directory(Path(sys.argv[1]))
LARGE = {"large.txt": prose(700_000, 1), "stored.bin": noise(300_000, 2)}
write_tree(home / "plain", LARGE)
warnings.simplefilter("ignore")  # of the name that is written twice


def make(name, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(home / name, "w", method) as archive:
        for path, contents in files:
            stored = isinstance(path, str) and path.endswith(".bin")
            archive.writestr(path, contents, zipfile.ZIP_STORED if stored else None)
    return home / name


def alter(path, field, value):
    """Sets the four bytes at an offset in the last record of the central directory."""
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + field, value)
    path.write_bytes(data)


dated = zipfile.ZipInfo("dated.txt", (2020, 6, 15, 12, 0, 0))
exact = zipfile.ZipInfo("exact.txt", (2020, 6, 15, 12, 0, 0))
exact.extra = struct.pack("<HHBI", 0x5455, 5, 1, 1_600_000_001)
small = labelled("zip", ["a.png", "ui/hd/b.png", "menü.png"])
make("mod.pk3", [*small.items(), *LARGE.items(), ("ui/", b""), ("empty", b""), (dated, b"x"),
                 (exact, b"x")])
make("newer.zip", {**small, "a.png": b"new:a.png"}.items())
make("nothing.zip", [])

link = zipfile.ZipInfo("link")
link.external_attr = (stat.S_IFLNK | 0o777) << 16
make("odd.zip", [
    ("../out.txt", b"out"), ("a/../../out.txt", b"out"), ("..\\out.txt", b"out"),
    ("/rooted.txt", b"out"), (link, b"../out.txt"), ("twice.txt", b"first"),
    ("twice.txt", b"zip:twice.txt"), ("win\\a.png", b"zip:win/a.png"), ("./b.png", b"zip:b.png"),
])
dos = make("dos.zip", [("men#.png", "zip:menü.png".encode())])
dos.write_bytes(dos.read_bytes().replace(b"men#", "menü".encode("cp437")))

# More entries than 16 bits count, and an entry whose sizes are in the zip64 field.
with zipfile.ZipFile(home / "wide.zip", "w") as wide:
    for number in range(66_000):
        wide.writestr(str(number), b"")
    zipfile.ZIP64_LIMIT, limit = 1, zipfile.ZIP64_LIMIT
    with wide.open("last.txt", "w", force_zip64=True) as member:
        member.write(b"zip:last.txt")
zipfile.ZIP64_LIMIT = limit

FLAGS, CRC, SIZE = 8, 16, 24
alter(make("bad-crc.zip", [("large.txt", LARGE["large.txt"])]), CRC, 1)
alter(make("bad-stored.zip", [("stored.bin", LARGE["stored.bin"])]), CRC, 1)
alter(make("absurd.zip", small.items()), SIZE, 0xF0000000)
alter(make("longer.zip", [("large.txt", LARGE["large.txt"])]), SIZE, 1000)
alter(make("shorter.zip", [("large.txt", LARGE["large.txt"])]), SIZE, 800_000)
make("bzip2.zip", small.items(), zipfile.ZIP_BZIP2)
make("lzma.zip", small.items(), zipfile.ZIP_LZMA)
alter(make("deflate64.zip", small.items()), FLAGS, 9 << 16)
alter(make("password.zip", small.items()), FLAGS, 8 << 16 | 1)

# Behind a program, with offsets that count it or do not; and with more after its end.
PROGRAM = b"MZ PK\3\4 PK\5\6" + noise(70_000, 3)
newer = (home / "newer.zip").read_bytes()
(home / "joined.exe").write_bytes(PROGRAM + newer)
(home / "joined-wide.exe").write_bytes(PROGRAM + (home / "wide.zip").read_bytes())
(home / "adjusted.exe").write_bytes(PROGRAM + newer)
subprocess.run(["zip", "-qA", home / "adjusted.exe"], check=True)
(home / "padded.zip").write_bytes(newer + bytes(3000))
with zipfile.ZipFile(make("comment.zip", [("a.png", b"new:a.png")]), "a") as commented:
    commented.comment = b"PK\5\6" + bytes(30)
piped = subprocess.check_output(["zip", "-q", "-", "large.txt", "stored.bin"], cwd=home / "plain")
(home / "piped.zip").write_bytes(piped)

# Two zips whose entries lie in the same places. Their bytes differ only in the middle.
for name, middle in ("first.zip", b"1"), ("second.zip", b"2"):
    contents = LARGE["stored.bin"][:40_000] + middle * 200_000 + LARGE["stored.bin"][:40_000]
    with zipfile.ZipFile(home / name, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as twin:
        twin.writestr("stored", contents, zipfile.ZIP_STORED)
        twin.writestr("deflated", contents)

# Names as Windows writes them in each country, without the flag for UTF-8.
for code_page, names in {
    "cp437": ["Müll.png", "größe.png", "été.png", "château/niño.png", "ÉCRAN.png"],
    "gbk": ["菜单.png", "地图/关卡.tmx", "bg_山.png"],
    "cp932": ["表.png", "テスト.png", "bg_ソ.png", "あい.png", "海.png"],
    "big5": ["功能.png"],
    "cp866": ["да.png", "еда.png", "меню.png"],
    "cp949": ["메뉴.png"],
}.items():
    for number, name in enumerate(names):
        raw = name.encode(code_page)
        entry = zipfile.ZipInfo("#" * len(raw))
        entry.create_system = 0
        path = make(f"{code_page}-{number}.zip", [(entry, name.encode())])
        path.write_bytes(path.read_bytes().replace(b"#" * len(raw), raw))
named = zipfile.ZipInfo("####.png")
raw = "菜单.png".encode("gbk")
named.extra = struct.pack("<HHBI", 0x7075, 15, 1, zlib.crc32(raw)) + "菜单.png".encode()
path = make("both-names.zip", [(named, b"menu")])
path.write_bytes(path.read_bytes().replace(b"####.png", raw))
pack(home / "game", labelled("game", ["a.png"]))
