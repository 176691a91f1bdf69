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
_WIDEST, _LINE = 4096, 2**17


def read_vectors(path: AnyPath, wanted: Container[str], most: int) -> dict[str, Floats]:
    """The wanted words, and the file's first `most`, which are its commonest. Of two spellings, the first wins."""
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
    """Each word, its numbers as text or as an array, and how many there should be."""
    first = file.readline(_LINE).removeprefix(b"\xef\xbb\xbf")
    if first.startswith(_FASTTEXT_MODEL):
        raise InputError(f"{name}: is a whole fastText model; give the .vec file that comes with it")
    fields = first.split()
    headed = len(fields) == 2 and b"".join(fields).isdigit()
    width = int(fields[1]) if headed else len(fields) - 1
    if not 1 < width <= _WIDEST:
        raise ValueError
    start, line = file.tell(), file.readline(_LINE) if headed else first
    if not headed or (len(line.split()) == width + 1 and line.split(None, 1)[1].isascii()):
        for row in filter(bytes.strip, chain([line], iter(lambda: file.readline(_LINE), b""))):
            word, numbers = row.split(None, 1)
            yield word, numbers, width
        return
    file.seek(start)
    for _ in range(int(fields[0])):
        word = b"".join(iter(lambda: file.read(1) or _cut_short(), b" "))
        yield word.strip(b"\n"), np.frombuffer(file.read(4 * width), "<f4", width), width


def _cut_short() -> bytes:
    raise EOFError
