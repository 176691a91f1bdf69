"""What `split`, `chunk` and `inspect` do to one document, from its source to the text that is written."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from segue.batch.settings import RunSettings
from segue.batch.sources import ReadOptions, Source, passed_through
from segue.chunks import Chunk
from segue.chunks.counting import tokenizer_fingerprint
from segue.chunks.options import ChunkLimits
from segue.chunks.records import chunk_record
from segue.cutting.limits import Limits
from segue.models.folder import CONFIG
from segue.readers import inspection
from segue.readers.formats import ReadResult
from segue.segmentation import Segmentation
from segue.segmenter import Segmenter
from segue.support.files import as_path
from segue.titler import Titler
from segue.writers.formats import check_document, format_named
from segue.writers.records import json_line
from segue.writers.review.chunks import chunk_page


def segmented(read: ReadResult, segmenter: Segmenter, limits: Limits) -> Segmentation:
    """Split a document. A saved segmentation keeps its boundaries and titles, unless limits ask for others."""
    if read.saved is None:
        return segmenter.split(read.document, **limits)
    return read.saved.recut(**limits) if limits else read.saved


def _settings(segmenter: Segmenter, reading: ReadOptions, **options: Any) -> RunSettings:
    """Describe a job for its journal. The model is identified by the hashes of its weights, and not by its path."""
    read_options = asdict(reading)
    read_options["input_format"] = read_options.pop("format")
    models = [method.id for method in (segmenter._method, segmenter._foreign) if method is not None]
    return RunSettings(read_options | options, models)


def model_files(*names: object) -> list[Path]:
    """List the files behind those names of models and tokenizers that are paths, so that no output replaces one."""
    paths = [as_path(name) for name in names if isinstance(name, str | os.PathLike)]
    files = [path for path in paths if os.path.isfile(path)]
    for folder in paths:
        if os.path.isfile(folder / CONFIG):
            files += folder.iterdir()
        elif os.path.isdir(folder):
            files.append(folder / "tokenizer.json")
    return files


@dataclass(frozen=True)
class Split:
    """The job of `segue split`."""

    segmenter: Segmenter
    read_options: ReadOptions
    limits: Limits
    format: str
    titler: Titler

    def __call__(self, source: Source) -> Iterable[str]:
        read, _ = source.read(self.read_options)
        check_document(self.format, read.document)
        result = segmented(read, self.segmenter, self.limits)
        return format_named(self.format).pieces(self.titler.apply(result, self.format))

    def settings(self, device: str) -> RunSettings:
        """Describe all that the output depends on."""
        titling = asdict(self.titler) | {"title_timeout": None}  # a run that timed out may resume with a longer wait
        options = {"command": "split", "device": device, "format": self.format, **self.limits, **titling}
        return _settings(self.segmenter, self.read_options, **options)


@dataclass(frozen=True)
class Inspect:
    """The job of `segue inspect`."""

    read_options: ReadOptions
    format: str

    def __call__(self, source: Source) -> Iterable[str]:
        if source.fault:
            raise source.fault
        if source.is_record:
            document = source.read(self.read_options)[0].document
            found = inspection.describe(document, document.source or source.name, "record", source.encoding)
        else:
            found = inspection.inspect_input(source.input(self.read_options), self.read_options.format)
        return [f"{found}\n" if self.format == "text" else json_line(found.to_dict())]


@dataclass(frozen=True)
class Chunks:
    """The job of `segue chunk`."""

    segmenter: Segmenter
    read_options: ReadOptions
    limits: ChunkLimits
    format: str

    def __call__(self, source: Source) -> Iterable[str]:
        read, fields = source.read(self.read_options)
        check_document(self.format, read.document)
        result = segmented(read, self.segmenter, Limits())
        if self.format == "html":
            return [chunk_page(result, self.limits)]
        return (json_line(self._record(chunk, fields)) for chunk in result._chunks(self.limits))

    def _record(self, chunk: Chunk, fields: dict[str, Any]) -> dict[str, Any]:
        """Give a chunk's record, followed by the other fields of the record that held its document."""
        record = chunk_record(chunk, self.limits)
        for name, key in passed_through(fields, [*record, "embed_text"]).items():
            record[key] = fields[name]
        return record

    def settings(self, device: str) -> RunSettings:
        """Describe all that the output depends on."""
        options = {name: value for name, value in self.limits.options.items() if value}
        if isinstance(options.get("tokenizer"), str | os.PathLike):
            options["tokenizer"] = tokenizer_fingerprint(self.limits.options["tokenizer"])
        return _settings(
            self.segmenter, self.read_options, command="chunk", device=device, format=self.format, **options
        )
