"""What the loaders for LangChain, LlamaIndex and Haystack share: from files to chunks with their metadata."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from segue.batch.jobs import segmented
from segue.batch.pool import outcomes
from segue.batch.sources import ReadOptions, Source, Sources, passed_through, path_list
from segue.chunks import Chunk
from segue.chunks.ids import full_source
from segue.chunks.options import ChunkKeywords
from segue.cutting.limits import Limits
from segue.errors import SegueError
from segue.integrations.chunker import Chunker, chunk_metadata
from segue.segmenter import Segmenter
from segue.support.files import AnyPath

Paths = AnyPath | Iterable[AnyPath]
_OUR_KEYS = "source chunk_id tokens headings page_number last_page_number start_time end_time speakers".split()


class LoaderKeywords(ChunkKeywords, total=False):
    """The keywords of the loaders: those of `Segmentation.chunks`, and those of `segue.Batch`."""

    text_field: str | None
    input_format: str
    encoding: str | None
    lang: str | None
    whisper_model: str | None
    whisper_names: str | Sequence[str] | None


class Loader:
    """Reads files as `segue chunk` does, and describes their chunks for a framework."""

    def __init__(self, model: AnyPath | Segmenter, options: LoaderKeywords) -> None:
        rest: dict[str, Any] = dict(options)
        names = ("encoding", "text_field", "lang", "whisper_model", "whisper_names")
        reading = {name: rest.pop(name, None) for name in names}
        self._read_options = ReadOptions(format=rest.pop("input_format", "auto"), **reading)
        self._chunker = Chunker(model, cast(ChunkKeywords, rest))

    def sources(self, paths: Paths) -> Iterable[Source]:
        """List the documents in a file or a folder, or in several."""
        return Sources(path_list(paths), self._read_options)

    def load(self, sources: Iterable[Source]) -> Iterator[tuple[list[Chunk], list[dict[str, Any]]]]:
        """Give each document's chunks and their metadata.

        A document that cannot be read raises its error. If it were skipped, an index would take it for deleted.
        """
        for outcome in outcomes(self._load_one, sources):
            if not isinstance(outcome.value, SegueError):
                yield outcome.value
            elif outcome.skipped_in is None:
                raise outcome.value

    def _load_one(self, source: Source) -> tuple[list[Chunk], list[dict[str, Any]]]:
        read, fields = source.read(self._read_options)
        result = segmented(read, self._chunker.segmenter, Limits())
        name = full_source(result.document.source or source.name)
        chunks = self._chunker.chunks_of(result._with_document(replace(result.document, source=name)))
        passed = {key: fields[field] for field, key in passed_through(fields, _OUR_KEYS).items()}
        return chunks, [{"source": name, **chunk_metadata(chunk), **_place(chunk), **passed} for chunk in chunks]


def _place(chunk: Chunk) -> dict[str, str | int | float]:
    """Say where a chunk is printed or spoken, and by whom. Stores refuse None, so what does not apply is left out."""
    place: dict[str, str | int | float] = {}
    if chunk.pages:
        place.update(page_number=chunk.pages[0], last_page_number=chunk.pages[-1])
    if chunk.start_time is not None and chunk.end_time is not None:
        place.update(start_time=chunk.start_time, end_time=chunk.end_time)
    if chunk.speakers:
        place["speakers"] = ", ".join(chunk.speakers)
    return place
