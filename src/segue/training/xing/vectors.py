"""Reads pretrained word vectors: word2vec's text and binary files, and fastText's .vec, plain or gzipped."""

import gzip
import zlib
from collections.abc import Container, Iterator
from itertools import chain
from typing import Any

import numpy as np

from segue.errors import InputError
from segue.support.arrays import Floats
from segue.support.files import AnyPath, opened

_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_MAX_WIDTH, _MAX_LINE_BYTES = 4096, 2**17


def read_vectors(path: AnyPath, wanted: Container[str], most: int) -> dict[str, Floats]:
    """Read the vectors of the wanted words, and of the file's first `most` words, which are its commonest.

    Words are lower-cased. If two spellings then coincide, the first is kept.
    """
    found: dict[str, Floats] = {}
    with opened(path) as raw:
        zipped = raw.peek(2)[:2] == b"\x1f\x8b"  # type: ignore[attr-defined]
        try:
            file = gzip.GzipFile(fileobj=raw) if zipped else raw
            for number, (spelt, numbers, width) in enumerate(_entries(file, str(path))):
                word = spelt.decode("utf-8", "replace").lower()
                if word not in found and (number < most or word in wanted):
                    found[word] = np.asarray(
                        numbers if isinstance(numbers, np.ndarray) else numbers.split(), np.float32
                    )
                    if found[word].shape != (width,) or not np.isfinite(found[word]).all():
                        raise ValueError
        except InputError:
            raise
        except (ValueError, EOFError, zlib.error, gzip.BadGzipFile):
            found = {}
    if not found:
        raise InputError(f"{path}: is cut short, or is not word vectors; give a word2vec file or fastText's .vec")
    return found


def _entries(file: Any, name: str) -> Iterator[tuple[bytes, Any, int]]:
    """Give each word, its numbers as text or as an array, and how many numbers there should be."""
    first = file.readline(_MAX_LINE_BYTES).removeprefix(b"\xef\xbb\xbf")
    if first.startswith(_FASTTEXT_MODEL):
        raise InputError(f"{name}: is a whole fastText model; give the .vec file that comes with it")
    fields = first.split()
    has_header = len(fields) == 2 and b"".join(fields).isdigit()
    width = int(fields[1]) if has_header else len(fields) - 1
    if not 1 < width <= _MAX_WIDTH:
        raise ValueError
    start, line = file.tell(), file.readline(_MAX_LINE_BYTES) if has_header else first
    if not has_header or (len(line.split()) == width + 1 and line.split(None, 1)[1].isascii()):
        for row in filter(bytes.strip, chain([line], iter(lambda: file.readline(_MAX_LINE_BYTES), b""))):
            word, numbers = row.split(None, 1)
            yield word, numbers, width
        return
    file.seek(start)
    for _ in range(int(fields[0])):
        word = b"".join(iter(lambda: file.read(1) or _raise_end_of_file(), b" "))
        yield word.strip(b"\n"), np.frombuffer(file.read(4 * width), "<f4", width), width


def _raise_end_of_file() -> bytes:
    raise EOFError
