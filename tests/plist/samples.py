"""Plists that the tests and the fuzz seeds share."""

import datetime
import struct

EVERY_TYPE = {
    "text": ["", " spaced ", "<&>\"'", "two\nlines\ttabbed", "größe 勇者 🐉"],
    "integers": [0, 1, -1, 255, 65536, 2**31, 2**32 + 2, 2**63 - 1, -(2**63), 2**64 - 1],
    "reals": [0.0, 1.5, -0.1, 1e-20, 1e300, 5e-324, 0.1 + 0.2, float("inf"), float("-inf")],
    "flags": [True, False],
    "data": [b"", b"a", b"ab", bytes(range(256))],
    "dates": [datetime.datetime(2020, 2, 29, 23, 59, 58), datetime.datetime(1, 1, 1)],
    "empty": [{}, []],
    "": {"nested": {"deeper": [{"größe": 1}]}},
}

ENGINE_PROLOGUE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" '
    '"http://www.apple.com/DTDs/PropertyList-1.0.dtd"/>\n'
)


def xml(body: str, prologue: str = '<?xml version="1.0" encoding="UTF-8"?>\n') -> bytes:
    """With the usual prologue, the body starts on line 3."""
    return f'{prologue}<plist version="1.0">\n{body}\n</plist>\n'.encode()


def sized(kind: int, length: int) -> bytes:
    """The start of a binary object."""
    return bytes([kind << 4 | 15, 0x12]) + struct.pack(">I", length)


def array(*numbers: int) -> bytes:
    return sized(0xA, len(numbers)) + struct.pack(f">{len(numbers)}H", *numbers)


def binary(*objects: bytes) -> bytes:
    """A binary plist of these objects, the first being its root."""
    body, table = bytearray(b"bplist00"), bytearray()
    for each in objects:
        table += struct.pack(">I", len(body))
        body += each
    return bytes(body + table + struct.pack(">6xBBQQQ", 4, 2, len(objects), 0, len(body)))
