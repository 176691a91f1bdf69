"""A result, and what can be done with it without running a model again."""

from typing import Self, Unpack

from segue.chunks import Chunk, make_chunks
from segue.chunks.options import ChunkLimits, ChunkOptions
from segue.cutting.limits import Limits, check, cut
from segue.readers.decoding import decode
from segue.results import json_format
from segue.results.segments import SegmentationData
from segue.support.files import AnyPath, read_bytes, write_text
from segue.titles.outside import TitleFunction, ask
from segue.writers import write
from segue.writers.notebook import notebook_html


class Segmentation(SegmentationData):
    """A sequence of segments that tile `text`.

    Public: `text`, `document`, `model`, `boundaries`, `probabilities`, `outline()`, and the methods below.
    """

    def recut(self, **limits: Unpack[Limits]) -> Self:
        """The same evidence, cut under these limits and no earlier ones."""
        checked = check(limits)
        document, boundaries = cut(self.document, self.evidence.gains, checked)
        return self.with_boundaries(boundaries, checked).with_document(document)

    def retitle(self, function: TitleFunction) -> Self:
        """The same segments, titled by `function(segment.text)`. Where it fails, a warning, and our title."""
        titles = ask(function, ((segment.text, segment.title) for segment in self))
        return self.with_titles(titles)

    def chunks(self, **options: Unpack[ChunkOptions]) -> list[Chunk]:
        """Chunks that follow the segments and never pass `max_tokens` or `max_chars`."""
        return make_chunks(self, ChunkLimits.of(options))

    def format(self, name: str) -> str:
        """As "text", "outline", "json", "jsonl", "markdown", "html", "youtube", "podcast", "ffmetadata" or "vtt"."""
        return write(self, name)

    def save(self, path: AnyPath) -> None:
        """Write the segmentation JSON."""
        write_text(path, self.format("json"))

    @classmethod
    def load(cls, path: AnyPath) -> Self:
        """Read the segmentation JSON that `save`, `--format json` or the review page wrote."""
        name = str(path)
        return cls._of(json_format.from_data(json_format.parse_json(decode(read_bytes(path), name), name), name))

    @classmethod
    def _of(cls, data: SegmentationData) -> Self:
        return cls(**data._arguments())

    def _repr_html_(self) -> str:
        return notebook_html(self)
