"""An asset of 5 GiB goes through the real packer and back out of the runtime, in little memory."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from fixtures import larder

MIB = 1 << 20
MARKED_MEBIBYTES = (0, 4095, 4096, 5119)  # The last is the file's last.


def mebibyte(number: int) -> bytes:
    mark = f"mebibyte {number}".encode() if number in MARKED_MEBIBYTES else b""
    return mark.ljust(MIB, b"\0")


class HugeAsset(unittest.TestCase):
    def test_five_gibibytes_pack_and_read_back(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            tree, pack = Path(name, "tree"), Path(name, "huge.lpak")
            tree.mkdir()
            with open(tree / "huge.bin", "wb") as sparse:
                for number in MARKED_MEBIBYTES:
                    sparse.seek(number * MIB)
                    sparse.write(mebibyte(number))
            larder("pack", tree, "-o", pack, "--jobs", "2")

            command = [os.environ["LARDER"], "cat", pack, "huge.bin"]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as cat:
                for number in range(MARKED_MEBIBYTES[-1] + 1):
                    self.assertTrue(cat.stdout.read(MIB) == mebibyte(number), f"at {number} MiB")
                self.assertEqual(cat.stdout.read(), b"")
            self.assertEqual(cat.returncode, 0)

        peak_kibibytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        self.assertLess(peak_kibibytes, 128 * 1024)


if __name__ == "__main__":
    unittest.main()
