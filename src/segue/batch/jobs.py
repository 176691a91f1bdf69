"""What each command does to one document: from a source to the text that is printed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import segue
from segue import chapters
from segue.batch.sources import ReadOptions, Source, passed_through
from segue.chunks import Chunk, make_chunks
from segue.chunks.options import ChunkLimits
from segue.cutting.limits import CheckedLimits
from segue.document import Document
from segue.results.segments import SegmentationData
from segue.segmentation import Segmentation
from segue.segmenter import Segmenter
from segue.titles.outside import TitleFunction
from segue.writers import pieces
from segue.writers.chapters import require_times
from segue.writers.chunk_review import chunk_page
from segue.writers.records import json_line


def segmented(found: Document | SegmentationData, segmenter: Segmenter, limits: CheckedLimits) -> Segmentation:
    """A saved segmentation keeps its boundaries and titles, unless limits ask for others."""
    if isinstance(found, Document):
        return segmenter.split(found, **limits)
    saved = Segmentation._of(found)
    return saved.recut(**limits) if limits else saved


def settings(given: Mapping[str, Any], segmenter: Segmenter) -> str:
    """All that a command's output depends on, from its arguments."""
    options = {name: value for name, value in given.items() if name not in ("files", "output", "workers", "resume")}
    return repr([segue.__version__, segmenter._method.id, options])


@dataclass(frozen=True)
class Split:
    segmenter: Segmenter
    read_options: ReadOptions
    limits: CheckedLimits
    format: str
    titler: TitleFunction | None

    def __call__(self, source: Source) -> Iterable[str]:
        result = segmented(source.read(self.read_options)[0], self.segmenter, self.limits)
        return pieces(result.retitle(self.titler) if self.titler else result, self.format)


@dataclass(frozen=True)
class Chapters(Split):
    offset: float

    def __call__(self, source: Source) -> Iterable[str]:
        found = source.read(self.read_options)[0]
        result = segmented(found, self.segmenter, {})
        end = require_times(result)
        if isinstance(found, Document) or self.limits:
            # The page copies chapters for YouTube, so it starts from ones that YouTube takes if it can.
            suits = self.format == "html" and end >= 120 and not self.limits
            strict = self.format == "youtube" or (suits and len(result.document) >= 10)
            result = chapters.for_youtube(result, self.limits) if strict else result.recut(**self.limits)
        if self.offset:
            result = chapters.shifted(result, self.offset)
        return pieces(result.retitle(self.titler) if self.titler else result, self.format)


@dataclass(frozen=True)
class Chunks:
    segmenter: Segmenter
    read_options: ReadOptions
    caps: ChunkLimits
    format: str

    def __call__(self, source: Source) -> Iterable[str]:
        found, passed = source.read(self.read_options)
        result = segmented(found, self.segmenter, {})
        if self.format == "html":
            return [chunk_page(result, self.caps)]
        return (json_line(self._line(chunk, passed)) for chunk in make_chunks(result, self.caps))

    def _line(self, chunk: Chunk, passed: dict[str, Any]) -> dict[str, Any]:
        line = {field.name: getattr(chunk, field.name) for field in fields(chunk)}
        line |= {key: passed[name] for name, key in passed_through(passed, line).items()}
        if not self.caps.prefix:
            del line["embed_text"]
        return line
