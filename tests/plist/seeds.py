"""Seeds for fuzz_plist:  seeds.py NAME DIRECTORY"""

import plistlib
import sys
from pathlib import Path

from samples import ENGINE_PROLOGUE, EVERY_TYPE, array, binary, xml

LOOKUP = {"metadata": {"version": 1}, "filenames": {"a.png": "b.png", "c": "d"}}
SEEDS = {
    "types.xml": plistlib.dumps(EVERY_TYPE),
    "types.bin": plistlib.dumps(EVERY_TYPE, fmt=plistlib.FMT_BINARY),
    "lookup.xml": plistlib.dumps(LOOKUP),
    "lookup.bin": plistlib.dumps(LOOKUP, fmt=plistlib.FMT_BINARY),
    "save.xml": xml("<dict><key>null</key><key/><integer>0x10</integer></dict>", ENGINE_PROLOGUE),
    "text.xml": xml("<string>a<!-- b --><![CDATA[<c>]]>&#x41;&#66;&amp;\r\n</string>"),
    "shared.bin": binary(array(1, 1), array(2, 2), b"\x09"),
}

for name, contents in SEEDS.items():
    (Path(sys.argv[2]) / name).write_bytes(contents)
