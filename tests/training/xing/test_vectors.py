import gzip

import numpy as np
import pytest

import segue
from segue.training.xing.vectors import read_vectors

WORDS = {"Tide": [1, 2.5, -3], "café": [0, 0.25, 8], "rare": [1, 1, 1], "wanted": [2, 2, 2]}
LINES = "".join(f"{word} {' '.join(map(str, row))} \n" for word, row in WORDS.items()).encode()
BINARY = b"4 3\n" + b"".join(f"{word} ".encode() + np.float32(row).tobytes() + b"\n" for word, row in WORDS.items())


@pytest.mark.parametrize(
    "data", [LINES, b"4 3\n" + LINES, b"\xef\xbb\xbf4 3\r\n" + LINES, BINARY, gzip.compress(BINARY)], ids=range(5)
)
def test_each_format(tmp_path, data):
    (tmp_path / "vectors").write_bytes(data)
    found = read_vectors(tmp_path / "vectors", {"wanted"}, 2)
    assert {word: row.tolist() for word, row in found.items()} == {
        word.lower(): row for word, row in WORDS.items() if word != "rare"
    }


@pytest.mark.parametrize(
    "data", [b"", b"Some prose here.", LINES[:-5], BINARY[:-5], gzip.compress(LINES, mtime=0)[:-12]]
)
def test_a_bad_file(tmp_path, data):
    (tmp_path / "vectors").write_bytes(data)
    with pytest.raises(segue.InputError, match="cut short, or is not word vectors"):
        read_vectors(tmp_path / "vectors", (), 10)
