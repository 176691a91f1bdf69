"""`segue.Batch`, which does in Python what `segue split` and `segue chunk` do with many documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from segue.batch.formats import CHUNK_FORMATS, SPLIT_FORMATS, choose_format
from segue.batch.jobs import Chunks, Split, model_files
from segue.batch.pool import outcomes
from segue.batch.resume import model_for
from segue.batch.run import BatchSummary, Run
from segue.batch.sources import ReadOptions, Sources, checked_path, path_list
from segue.chunks.options import ChunkKeywords, ChunkLimits
from segue.cutting.limits import LimitKeywords, Limits, whole_number
from segue.document import Document
from segue.errors import SegueError
from segue.segmenter import Segmenter, as_segmenter
from segue.support.files import AnyPath
from segue.titler import Titler


@dataclass(frozen=True)
class BatchItem:
    """One document of a `Batch`, or the reason why it could not be read.

    Attributes:
        source: The file's path, followed for a record by its line number.
        document: The document, or None if there is an error.
        fields: A record's fields other than its text. This is empty for an ordinary file.
        error: Why the document could not be read, or None.

    Example:
        >>> [item] = segue.Batch("missing.txt")
        >>> item.document, str(item.error)
        (None, 'missing.txt: no such file; check the path')
    """

    source: str
    document: Document | None
    fields: dict[str, Any]
    error: SegueError | None


class Batch:
    """The documents in some files, folders and JSON lines files, as the commands find them.

    Iterating over a batch reads one document at a time and gives a `BatchItem` for each. The files that a folder's
    listing skips are counted in a warning from the logger "segue".

    Args:
        paths: A file or a folder, or several. "-" is standard input.
        text_field: Read each named file as JSON lines, with the text in this field. Files that end in .jsonl or
            .ndjson are always read so, and their field is "text" by default.
        input_format: Read every document as this format, rather than detecting it. See `segue.read`.
        encoding: The files' encoding. By default it is detected.
        lang: The code of the documents' language. By default it is guessed for each.
        whisper_model: The Whisper model that transcribes audio and video.
        whisper_names: Names and terms that Whisper should know how to spell.

    Raises:
        InputError: A path is not a str or a `pathlib.Path`, or the language is unknown.

    Example:
        >>> batch = segue.Batch(["examples/guide.md", "examples/allotment.vtt"])
        >>> documents = (item.document for item in batch if item.error is None)
        >>> [result.document.source for result in segue.load().pipe(documents)]
        ['examples/guide.md', 'examples/allotment.vtt']
    """

    def __init__(
        self,
        paths: AnyPath | Iterable[AnyPath],
        *,
        text_field: str | None = None,
        input_format: str = "auto",
        encoding: str | None = None,
        lang: str | None = None,
        whisper_model: str | None = None,
        whisper_names: str | Sequence[str] | None = None,
    ) -> None:
        self._paths = path_list(paths)
        self._options = ReadOptions(encoding, input_format, text_field, lang, whisper_model, whisper_names)

    def __iter__(self) -> Iterator[BatchItem]:
        for outcome in outcomes(lambda source: source.read(self._options), Sources(self._paths, self._options)):
            if not isinstance(outcome.value, SegueError):
                read, fields = outcome.value
                yield BatchItem(outcome.name, read.document, fields, None)
            elif outcome.skipped_in is None:
                yield BatchItem(outcome.name, None, {}, outcome.value)

    def write_segments(
        self,
        output: AnyPath,
        *,
        format: str | None = None,
        model: AnyPath | Segmenter = "fast",
        titler: Titler | None = None,
        jobs: int = 1,
        resume: bool = False,
        **limits: Unpack[LimitKeywords],
    ) -> BatchSummary:
        """Split every document and write the results to one file, as `segue split` does.

        A bad document is logged and counted, and the others are still done.

        Args:
            output: The file to write, or "-" for standard output. A file appears only when the run is done.
            format: One of the formats of `segue split`. The default is the one that the output's extension
                names, or else "text".
            model: A segmenter, or what `segue.load` takes.
            titler: How to title and summarise the segments. By default their titles are their own phrases.
            jobs: How many processes to use. With more than one, call this under `if __name__ == "__main__":`.
            resume: Go on with an interrupted run that had the same output.
            **limits: The granularity and limits of `Segmenter.split`.

        Returns:
            How many documents there were, and how many of them failed.

        Raises:
            InputError: The output cannot be written or would replace an input, or the run cannot be resumed.
            LimitError: A limit is not valid.
            ModelError: The model cannot be loaded.

        Example:
            >>> import tempfile
            >>> batch = segue.Batch(["examples/lighthouse.txt", "examples/allotment.vtt"])
            >>> with tempfile.TemporaryDirectory() as folder:
            ...     batch.write_segments(f"{folder}/segments.jsonl", min_words=50)
            BatchSummary(documents=2, failed=0)
        """
        chosen = choose_format(format, checked_path(output), SPLIT_FORMATS, "text")
        job = Split(
            as_segmenter(model_for(model, output, resume)), self._options, Limits(limits), chosen, titler or Titler()
        )
        run = Run(job, output, chosen, whole_number(jobs, "jobs"), resume, job.settings("cpu"), model_files(model))
        return run.write(self._paths, self._options)

    def write_chunks(
        self,
        output: AnyPath,
        *,
        format: str | None = None,
        model: AnyPath | Segmenter = "fast",
        jobs: int = 1,
        resume: bool = False,
        **options: Unpack[ChunkKeywords],
    ) -> BatchSummary:
        """Chunk every document and write the chunks to one file, as `segue chunk` does.

        A bad document is logged and counted, and the others are still done. A record's other fields are copied to
        each of its chunks.

        Args:
            output: The file to write, or "-" for standard output. A file appears only when the run is done.
            format: "jsonl", or "html" for the review page of one document. The default is the one that the
                output's extension names, or else "jsonl".
            model: A segmenter, or what `segue.load` takes.
            jobs: How many processes to use, as in `write_segments`. A tokenizer must then be one that can be pickled.
            resume: Go on with an interrupted run that had the same output.
            **options: The options of `Segmentation.chunks`.

        Returns:
            How many documents there were, and how many of them failed.

        Raises:
            InputError: The output cannot be written or would replace an input, the tokenizer cannot be loaded, or
                the run cannot be resumed.
            LimitError: An option is not valid.
            ModelError: The model cannot be loaded.

        Example:
            >>> import tempfile
            >>> with tempfile.TemporaryDirectory() as folder:
            ...     segue.Batch("examples/guide.md").write_chunks(f"{folder}/chunks.jsonl", max_tokens=128)
            BatchSummary(documents=1, failed=0)
        """
        chosen = choose_format(format, checked_path(output), CHUNK_FORMATS, "jsonl")
        job = Chunks(as_segmenter(model_for(model, output, resume)), self._options, ChunkLimits.of(options), chosen)
        other_inputs = model_files(model, options.get("tokenizer"))
        run = Run(job, output, chosen, whole_number(jobs, "jobs"), resume, job.settings("cpu"), other_inputs)
        return run.write(self._paths, self._options)
