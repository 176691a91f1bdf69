"""Reads labelled corpora: our JSON lines, Choi and Wiki-727K files, Markdown, and saved segmentations."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from segue.cutting import layout
from segue.document import Document
from segue.errors import InputError, warn
from segue.evaluation import originals
from segue.evaluation.labelled import LabelledDocument
from segue.readers.decoding import decode
from segue.readers.documents.markdown import read_markdown
from segue.results.json_format import from_data, is_stored, parse_json
from segue.support.files import MAX_BYTES, AnyPath, as_path, files_under, read_bytes, shorten

_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"\xfd7zXZ": lzma, b"BZh": bz2}
_MOST_UNPACKED = 8 * MAX_BYTES
_SPLIT = re.compile(r"(?:(train|dev|test)\.jsonl|wikisection_\w+_(train|validation|test)\.json)(?:\.\w+)?")
_HEADINGS = ".segmenttitles"  # beside a file of Cities or Elements
_SEPARATOR = re.compile(r"={8,}(?:,\d+,(.*?)\.?)?")
_PLACEHOLDER = re.compile(r"\*\*\*(?:LIST|formula|codice)\*\*\*\.?")


def split_files(folder: Path) -> dict[str, list[Path]]:
    """The files of a corpus that is a folder of `train`, `dev` and `test` JSON lines, or of WikiSection's JSON."""
    splits: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*")):
        if match := _SPLIT.fullmatch(path.name.lower()):
            split = match[1] or match[2].replace("validation", "dev")
            splits[split] = [path] if match[1] else [*splits.get(split, []), path]
    return splits


def read_corpus(corpus: AnyPath, split: str = "test") -> list[LabelledDocument]:
    """`split` applies to a folder that has splits; any other folder or file is read whole."""
    path = as_path(corpus)
    if not path.is_dir():
        documents = _read_file(path, path.name)
    else:
        if (splits := split_files(path)) and split not in splits:
            raise InputError(f"{path}: has no {split!r} split; it has {', '.join(splits)}")
        files = splits[split] if splits else files_under(path)
        wanted = (file for file in files if file.stem.lower() not in ("readme", "license") and file.suffix != _HEADINGS)
        documents = [found for file in wanted for found in _read_file(file, file.relative_to(path).as_posix())]
    if not documents:
        raise InputError(f"{path}: holds no labelled documents; see docs/evaluation.md for the formats")
    return documents


def read_unpacked(path: AnyPath) -> str:
    data = read_bytes(path)
    for signature, module in _UNPACKERS.items():
        if data.startswith(signature):
            try:
                with module.open(io.BytesIO(data)) as file:
                    data = file.read(_MOST_UNPACKED + 1)
            except (OSError, EOFError, lzma.LZMAError, zlib.error):
                raise InputError(f"{path}: is a damaged or truncated archive; copy or pack it again") from None
            if len(data) > _MOST_UNPACKED:
                raise InputError(f"{path}: unpacks to over {_MOST_UNPACKED >> 30} GB; split it into files")
    return decode(data, str(path))


def json_records(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each record, with its place for messages: JSON lines, or one JSON array or object over many lines."""
    lines = [(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    if lines and (lines[0][1].strip() in "{[" or (len(lines) == 1 and re.match(r"\s*\[\s*[{\[]", text))):
        whole = parse_json(text, name)
        for number, record in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield f"{name}, record {number}", record
        return
    for number, line in lines:
        yield f"{name}, line {number}", parse_json(line, f"{name}, line {number}")


def checked_indices(values: Any, size: int, place: str, field: str = "boundaries") -> list[int]:
    if not isinstance(values, list):
        raise InputError(f"{place}: {field} is {shorten(values)}; it must be a list of sentence indices")
    for previous, value in zip([0, *values], values, strict=False):
        if type(value) is not int or not previous < value < size:
            raise InputError(
                f"{place}: {field} holds {shorten(value)}; each must be the index of a later segment's first "
                f"sentence, rising, from 1 to {size - 1}"
            )
    return values


def _read_file(path: Path, name: str) -> list[LabelledDocument]:
    text = read_unpacked(path)
    if not text.strip():
        warn(f"{path}: is empty, and was left out")
        return []
    if re.match(r"\s*(\{|\[\s*\{)", text):
        documents = []
        for number, (place, record) in enumerate(json_records(text, str(path)), 1):
            given = record, place, f"{name}:{number}"
            documents += (
                originals.from_wikisection(*given) if originals.is_wikisection(record) else [_from_record(*given)]
            )
        return documents
    lines = _lines(text)
    if (headings := path.with_suffix(_HEADINGS)).is_file():
        return originals.from_parallel(lines, _lines(read_unpacked(headings)), name)
    if originals.is_merged(lines):
        return originals.from_merged(lines, name)
    if path.suffix.lower() not in (".md", ".markdown") and any(map(_SEPARATOR.fullmatch, lines)):
        return _from_separated(lines, name)
    document = read_markdown(text)
    if not document.headings:
        raise InputError(
            f"{path}: has no labels; a corpus is JSON lines with sentences and boundaries, text with "
            "========== between segments, or Markdown with headings"
        )
    titles = {heading.sentence: heading.title for heading in document.headings}
    return [_from_document(document, titles, name)]


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, re.split(r"\r\n?|\n", text)) if line]


def _from_record(record: Any, place: str, name: str) -> LabelledDocument:
    if is_stored(record):
        saved = from_data(record, place)
        return _from_document(saved.document, {i: saved.given_titles.get(i, "") for i in saved.edges[:-1]}, name)
    if not isinstance(record, dict) or not {"sentences", "boundaries"} <= record.keys():
        raise InputError(f"{place}: is not a labelled document; it needs the fields sentences and boundaries")
    if record.get("version", 1) != 1:
        raise InputError(f"{place}: has format version {shorten(record['version'])}, not 1; upgrade Segue")
    sentences = record["sentences"]
    if not isinstance(sentences, list) or not sentences or not all(isinstance(s, str) for s in sentences):
        raise InputError(f"{place}: sentences is {shorten(sentences)}; it must be a list of one or more strings")
    size = len(sentences)
    boundaries = checked_indices(record["boundaries"], size, place)

    def optional(field: str, kind: Any, length: int) -> Any:
        values = record.get(field) or None
        if values and not (
            isinstance(values, list) and len(values) == length and all(isinstance(v, kind) for v in values)
        ):
            raise InputError(f"{place}: {field} is {shorten(values)}; give {length} of them, or leave it out")
        return values

    return LabelledDocument(
        str(record.get("id", name)),
        sentences,
        boundaries,
        checked_indices(record.get("paragraphs") or [], size, place, "paragraphs"),
        optional("speakers", str | None, size),
        optional("times", int | float, size),
        optional("titles", str, len(boundaries) + 1),
        optional("levels", int, len(boundaries)),
        _topics(record.get("topics"), len(boundaries) + 1),
    )


def _topics(values: Any, segments: int) -> list[list[str]] | None:
    """A field of this name in another shape is the user's own, and is passed over like any other."""
    if isinstance(values, list) and len(values) == segments and all(isinstance(value, list) for value in values):
        return [list(map(str, value)) for value in values]
    return None


def _from_separated(lines: list[str], name: str) -> list[LabelledDocument]:
    sentences: list[str] = []
    titles = {0: ""}
    for line in lines:
        if separator := _SEPARATOR.fullmatch(line):
            titles[len(sentences)] = separator[1] or ""
        elif sentence := _PLACEHOLDER.sub("", line).strip():
            sentences.append(sentence)
    titles.pop(len(sentences), None)
    return [LabelledDocument(name, sentences, list(titles)[1:], titles=list(titles.values()))] if sentences else []


def _from_document(document: Document, titles: dict[int, str], name: str) -> LabelledDocument:
    """`titles` has an entry for each sentence that opens a segment. Headings are labels, so they go."""
    rows = layout.prose(document)
    if not len(rows):
        raise InputError(f"{name}: has no sentences outside its headings and code; remove it from the corpus")
    passage = layout.passage(document, rows)
    opening = {0: ""} | {int(np.searchsorted(rows, first)): title for first, title in titles.items()}
    opening.pop(len(rows), None)
    times = None if document.sentence_times is None else document.sentence_times[rows, 0].tolist()
    paragraphs, boundaries = passage.paragraphs.tolist(), list(opening)[1:]
    sentences = list(passage.sentences)
    return LabelledDocument(name, sentences, boundaries, paragraphs, passage.speakers, times, list(opening.values()))
