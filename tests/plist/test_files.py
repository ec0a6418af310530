"""Plist files through larder_plist_load and larder_plist_write, judged by Python's plistlib."""

import math
import os
import plistlib
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from samples import ENGINE_PROLOGUE, EVERY_TYPE, array, binary, sized, xml

OVER_LIMIT, BAD_SYNTAX, BAD_ENCODING = 7, 17, 18
BOM = b"\xef\xbb\xbf"
TRUE = b"\x09"


class PlistTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="larder-")
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name).resolve()

    def convert(self, contents, form="xml", **env):
        (self.dir / "in.plist").write_bytes(contents)
        command = [os.environ["PLIST_CONVERT"], self.dir / "in.plist", self.dir / "out.plist", form]
        environment = {**os.environ, "LC_ALL": "C", **env}
        return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)

    def written(self):
        return plistlib.loads((self.dir / "out.plist").read_bytes())

    def value_of(self, contents, form="xml"):
        result = self.convert(contents, form)
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.written()

    def assertRefused(self, contents, status, *phrases):
        result = self.convert(contents)
        self.assertEqual(result.returncode, status, result.stderr)
        for phrase in ("in.plist: ", *phrases):
            self.assertIn(phrase, result.stderr)


class Values(PlistTest):
    def test_every_type_survives_in_both_formats(self):
        for source in (plistlib.FMT_XML, plistlib.FMT_BINARY):
            for form in ("xml", "binary"):
                with self.subTest(source=source, form=form):
                    contents = plistlib.dumps(EVERY_TYPE, fmt=source)
                    self.assertEqual(self.value_of(contents, form), EVERY_TYPE)

    def test_spellings(self):
        for body, value in {
            "<integer>010</integer>": 10,
            "<integer>-009</integer>": -9,
            "<integer> +0x1F\n</integer>": 31,
            "<real>.5</real>": 0.5,
            "<real>5.</real>": 5.0,
            "<real>-1.25E+2</real>": -125.0,
            "<real>0.1000000000000000055511151231257827</real>": 0.1,
            "<string>   </string>": "   ",
            "<string/>": "",
            "<string>a<!-- b -->c</string>": "ac",
            "<string><![CDATA[<&amp;>]]></string>": "<&amp;>",
            "<string>&#x0001F409;&#65;&quot;&apos;</string>": "🐉A\"'",
            "<string>a&#13;b</string>": "a\rb",
            "<true></true>": True,
            "<false />": False,
            "<data>YW<!-- -->Jj\n\tZA</data>": b"abcd",
            "<dict><key/><true/></dict>": {"": True},
            "<dict><key>a</key><true/><key>a</key><false/></dict>": {"a": False},
        }.items():
            with self.subTest(body):
                self.assertEqual(self.value_of(xml(f"<array>{body}</array>")), [value])

    def test_not_a_number(self):
        self.assertTrue(math.isnan(self.value_of(xml("<real>NaN</real>"))))

    def test_a_long_string_of_entities(self):
        text = "<tag>&</tag>" * 100_000
        self.assertEqual(self.value_of(plistlib.dumps([text])), [text])

    def test_as_editors_save_it(self):
        clean = plistlib.dumps(EVERY_TYPE)
        for name, contents in {
            "byte order mark": BOM + clean,
            "CRLF": clean.replace(b"\n", b"\r\n"),
            "CR": clean.replace(b"\n", b"\r"),
            "blank lines": b"\n \n" + clean + b"\n\n<!-- end -->",
            "terminator": clean + b"\0",
            "no prologue": clean[clean.index(b"<dict>") : clean.index(b"</plist>")],
        }.items():
            with self.subTest(name):
                self.assertEqual(self.value_of(contents), EVERY_TYPE)

    def test_a_save_of_the_engine(self):
        body = "<dict><key>null</key><key>gold</key><real>2.5000000</real><key>last</key></dict>"
        self.assertEqual(self.value_of(xml(body, ENGINE_PROLOGUE)), {"gold": 2.5})

    @unittest.skipUnless(shutil.which("localedef"), "needs localedef")
    @unittest.skipUnless(os.path.isdir("/usr/share/i18n/charmaps"), "needs the locale sources")
    def test_reals_under_other_decimal_marks(self):
        for mark in (",", "\u066b"):
            source = self.dir / "numeric"
            source.write_text(
                f'LC_NUMERIC\ndecimal_point "<U{ord(mark):04X}>"\n'
                'thousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
            )
            # It fails for the categories that are left out, but writes this one.
            command = ["localedef", "-c", "-f", "UTF-8", "-i", source, self.dir / "xx"]
            subprocess.run(command, capture_output=True, check=False)
            for form in ("xml", "binary"):
                with self.subTest(mark=mark, form=form):
                    contents = plistlib.dumps(EVERY_TYPE)
                    result = self.convert(contents, form, LOCPATH=str(self.dir), LC_ALL="xx")
                    self.assertEqual(result.stdout, f"1{mark}5\n", result.stderr)
                    self.assertEqual(self.written(), EVERY_TYPE)

    @unittest.skipUnless(os.environ.get("LARDER_GAMES"), "LARDER_GAMES is not set")
    def test_every_plist_of_real_games(self):
        paths = sorted(Path(os.environ["LARDER_GAMES"]).rglob("*.plist"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path):
                contents = path.read_bytes()
                self.assertEqual(self.value_of(contents), plistlib.loads(contents))


class Refusals(PlistTest):
    def test_broken_xml_names_its_line(self):
        for body, phrase in {
            "<integer>abc</integer>": 'a whole number of 64 bits, not "abc"',
            "<integer>1.5</integer>": "a whole number",
            "<integer/>": "a whole number",
            "<integer>18446744073709551616</integer>": "64 bits",
            "<integer>-9223372036854775809</integer>": "64 bits",
            "<real>1,5</real>": 'a number such as 1.5, not "1,5"',
            "<real>1e</real>": "a number",
            "<date>yesterday</date>": "a date",
            "<date>2020-13-01T00:00:00Z</date>": "a date",
            "<date>2021-04-31T00:00:00Z</date>": "a date",
            "<date>2100-02-29T00:00:00Z</date>": "a date",
            "<data>a*b</data>": "base64",
            "<true>no</true>": "takes nothing",
            "<string>R&D</string>": "&amp;",
            "<string>&#xD800;</string>": "names no character",
            "<string>a</key>": "<string> lacks its </string>",
            "<strung>a</strung>": "found <strung>",
            "<key>a</key>": "expected a value or </array>",
            "<dict><true/></dict>": "expected <key> or </dict>",
            "<dict><key>a</key></dict>": "expected the key's value",
            "<dict></array>": "found </array>",
            "stray": 'found "stray"',
            "<!-- open": "a comment is never closed",
            "<string><![CDATA[": "never closed",
            "<true": "lacks its '>'",
        }.items():
            for newline in (b"\n", b"\r\n"):
                with self.subTest(body, newline=newline):
                    contents = xml(f"<array>\n{body}\n</array>").replace(b"\n", newline)
                    self.assertRefused(contents, BAD_SYNTAX, "line 4: ", phrase)

    def test_what_is_no_plist(self):
        self.assertRefused(b"", BAD_SYNTAX, "expected a plist")
        self.assertRefused(b'{"a": 1}', BAD_SYNTAX, "line 1")
        self.assertRefused(xml(""), BAD_SYNTAX, "expected a value")
        self.assertRefused(xml("<true/><true/>"), BAD_SYNTAX, "expected </plist>")
        self.assertRefused(xml("<true/>") * 2, BAD_SYNTAX, "expected the end of the file")

    def test_text_that_is_not_utf8(self):
        text = xml("<string>勇者</string>").decode()
        self.assertRefused(text.encode("gbk"), BAD_ENCODING, "line 3", "UTF-8")
        for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
            self.assertRefused(text.encode(encoding), BAD_ENCODING, "UTF-16")
        for bad in (b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe2\x82", b"\x80", b"\0"):
            self.assertRefused(xml("<string>?</string>").replace(b">?", b">" + bad), BAD_ENCODING)
        self.assertRefused(binary(b"\x52\xd3\xc2"), BAD_ENCODING)
        self.assertRefused(binary(b"\x61\xd8\x00"), BAD_ENCODING)

    def test_broken_binary(self):
        for phrase, contents in {
            "holds itself": binary(array(1), array(0)),
            "leads nowhere": binary(array(7)),
            "container is cut short": binary(sized(0xA, 1000)),
            "value is cut short": binary(sized(0x4, 1000)),
            "key is not a string": binary(b"\xd1\0\1\0\1", TRUE),
            "no known type": binary(b"\x70"),
        }.items():
            with self.subTest(phrase):
                self.assertRefused(contents, BAD_SYNTAX, phrase)


class Limits(PlistTest):
    def test_depth(self):
        def as_xml(depth):
            return xml("<array>" * depth + "</array>" * depth)

        def as_binary(depth):
            return binary(*(array(level + 1) for level in range(depth)), TRUE)

        for nested in (as_xml, as_binary):
            self.assertEqual(self.convert(nested(256)).returncode, 0)
            self.assertRefused(nested(257), OVER_LIMIT, "256 levels")
            self.assertRefused(nested(60_000), OVER_LIMIT, "256 levels")

    def test_size(self):
        self.assertRefused(xml("<true/>").ljust(64 * 2**20 + 1), OVER_LIMIT, "64 MiB")

    def test_values(self):
        count = 10_000_000
        contents = binary(sized(0xA, count) + b"\0\1" * count, TRUE)
        self.assertRefused(contents, OVER_LIMIT, "10 million values")

    def test_shared_references(self):
        doubling = binary(*(array(level + 1, level + 1) for level in range(20)), TRUE)
        self.assertRefused(doubling, OVER_LIMIT, "shared references")
        one_string = binary(array(*[1] * 2000), sized(0x5, 50_000) + b"a" * 50_000)
        self.assertRefused(one_string, OVER_LIMIT, "64 MiB")

    def test_modest_sharing_is_fine(self):
        grid = [[0] * 100] * 100
        self.assertEqual(self.value_of(plistlib.dumps(grid, fmt=plistlib.FMT_BINARY)), grid)


if __name__ == "__main__":
    unittest.main()
