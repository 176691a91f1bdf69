"""Finds and reads a labelled corpus, whether it is a file, a folder or a list in memory."""

import bz2
import gzip
import io
import json
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from segue.errors import InputError, OptionName, warn
from segue.evaluation import originals
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.labels import LabelForm
from segue.evaluation.records import from_document, from_record, stated_granularity
from segue.readers.decoding import decode
from segue.readers.documents.markdown import read_markdown
from segue.results.json_reading import parse_json
from segue.support.files import MAX_BYTES, AnyPath, as_path, files_under, read_bytes, shorten

_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"\xfd7zXZ": lzma, b"BZh": bz2}
_MAX_UNPACKED_BYTES = 8 * MAX_BYTES
_SPLIT_FILE = re.compile(r"(?:(train|dev|test)\.jsonl|wikisection_\w+_(train|validation|test)\.json)(?:\.\w+)?")
_HEADINGS_SUFFIX = ".segmenttitles"  # Cities and Elements keep their headings in a file of their own
DESCRIPTION = "corpus.json"  # which may state a folder's granularity


def split_files(folder: Path) -> dict[str, list[Path]]:
    """List the files of each split, in a folder of `train`, `dev` and `test` JSON lines or of WikiSection's JSON."""
    splits: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*")):
        match = _SPLIT_FILE.fullmatch(path.name.lower())
        if match and match[1]:
            splits[match[1]] = [path]
        elif match:  # WikiSection has a file for each domain
            splits.setdefault(match[2].replace("validation", "dev"), []).append(path)
    return splits


def has_splits(corpus: AnyPath) -> bool:
    """Tell whether a corpus is a folder with splits."""
    path = as_path(corpus)
    return path.is_dir() and bool(split_files(path))


def corpus_files(corpus: AnyPath) -> list[Path]:
    """List every file that belongs to a corpus, in any split, so that no output replaces one."""
    path = as_path(corpus)
    if not path.is_dir():
        return [path, path.parent / f"{path.stem}{_HEADINGS_SUFFIX}"]
    splits = [file for files in split_files(path).values() for file in files]
    return [*splits, path / DESCRIPTION] if splits else files_under(path)


def read_corpus(corpus: AnyPath, split: str = "test", labels: LabelForm = "boundaries") -> list[LabelledDocument]:
    """Read a labelled corpus.

    Args:
        corpus: A file or a folder.
        split: The split to read from a folder that has splits. Any other folder or file is read whole.
        labels: The form of the field `labels`, in JSON records that have one.
    """
    path = as_path(corpus)
    if not path.is_dir():
        documents = _read_file(path, path.name, labels)
    else:
        splits = split_files(path)
        if splits and split not in splits:
            raise InputError(f"{path}: has no {split!r} split; it has {', '.join(splits)}")
        documents, granularity = [], _folder_granularity(path / DESCRIPTION)
        for file in splits[split] if splits else files_under(path):
            if granularity is not None and file == path / DESCRIPTION:
                continue
            if file.stem.lower() not in ("readme", "license") and file.suffix != _HEADINGS_SUFFIX:
                documents += _read_file(file, file.relative_to(path).as_posix(), labels)
        documents = [replace(one, granularity=granularity) if one.granularity is None else one for one in documents]
    if not documents:
        raise InputError(f"{path}: holds no labelled documents; see docs/corpora.md for the formats")
    return documents


def _folder_granularity(path: Path) -> str | float | None:
    """Read a folder's description. A file of that name that holds documents is not one."""
    try:
        fields = json.loads(read_bytes(path)) if path.is_file() else None
    except (ValueError, RecursionError):
        fields = None
    return stated_granularity(fields, str(path)) if isinstance(fields, dict) and "sentences" not in fields else None


def corpus_in_memory(corpus: Iterable[Any], labels: LabelForm) -> list[LabelledDocument]:
    """Check a corpus that is a list of records, of pairs of sentences and labels, or of segmentations."""
    if isinstance(corpus, bytes | Mapping) or not isinstance(corpus, Iterable):
        raise InputError(f"expected a corpus, got {shorten(corpus)}: pass a path, or a list of labelled documents")
    documents = []
    for index, given in enumerate(corpus):
        is_pair = isinstance(given, tuple | list) and len(given) == 2
        record = {"sentences": given[0], "labels": given[1]} if is_pair else given
        documents.append(from_record(record, f"corpus[{index}]", str(index), labels))
    if not documents:
        raise InputError("the corpus is empty; give one or more labelled documents")
    return documents


def read_unpacked(path: AnyPath) -> str:
    """Read a text file that may be compressed with gzip, xz or bzip2. Our own JSON is always UTF-8."""
    data = read_bytes(path)
    for signature, module in _UNPACKERS.items():
        if data.startswith(signature):
            try:
                with module.open(io.BytesIO(data)) as file:
                    data = file.read(_MAX_UNPACKED_BYTES + 1)
            except (OSError, EOFError, lzma.LZMAError, zlib.error):
                raise InputError(f"{path}: is a damaged or truncated archive; copy or pack it again") from None
            if len(data) > _MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: unpacks to over {_MAX_UNPACKED_BYTES >> 30} GB; split it into files")
    is_json = data[:100].lstrip(b" \t\r\n\xef\xbb\xbf").startswith(b"{")
    return decode(data, str(path), "utf-8" if is_json else None)


def json_records(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Give each record of JSON lines, or of one JSON array or object, with its place for error messages."""
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    is_indented = bool(lines) and lines[0][1].strip() in ("{", "[")
    is_one_array = len(lines) == 1 and re.match(r"\s*\[\s*[{\[]", text)
    if is_indented or is_one_array:
        whole = parse_json(text, name)
        for number, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield f"{name}, record {number}", record
        return
    for number, line in lines:
        yield f"{name}, line {number}", parse_json(line, f"{name}, line {number}")


def _read_file(path: Path, name: str, labels: LabelForm) -> list[LabelledDocument]:
    text = read_unpacked(path)
    if not text.strip():
        warn(f"{path}: is empty, and was left out")
        return []
    if re.match(r"\s*(\{|\[\s*\{)", text):
        documents = []
        for number, (place, record) in enumerate(json_records(text, str(path)), 1):
            if originals.is_wikisection(record):
                documents += originals.from_wikisection(record, place, f"{name}:{number}")
            else:
                documents.append(from_record(record, place, f"{name}:{number}", labels))
        return documents
    lines = _lines(text)
    if originals.has_inline_headings(lines):
        return originals.from_inline_headings(lines, name)
    if (headings := path.with_suffix(_HEADINGS_SUFFIX)).is_file():
        return originals.from_heading_file(lines, _lines(read_unpacked(headings)), name)
    if path.suffix.lower() not in (".md", ".markdown") and originals.has_separators(lines):
        return originals.from_separated(lines, name)
    document = read_markdown(text)
    if not document.headings:
        raise InputError(
            f"{path}: has no labels; a corpus is JSON lines with sentences and boundaries, text with "
            "========== between segments, or Markdown with headings, and a transcript needs ",
            OptionName("chapters"),
        )
    return [from_document(document, {heading.sentence: heading.title for heading in document.headings}, name)]


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, re.split(r"\r\n?|\n", text)) if line]
