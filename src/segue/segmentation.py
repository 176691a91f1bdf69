"""A result, and what can be done with it without running a model again."""

from typing import Self, Unpack

from segue.chunks import Chunk, make_chunks
from segue.chunks.options import ChunkLimits, ChunkOptions
from segue.cutting.limits import Limits, check, check_against, cut
from segue.readers.decoding import decode
from segue.results import json_format
from segue.results.segments import SegmentationData
from segue.support.files import AnyPath, read_bytes
from segue.support.outputs import write_output
from segue.titles import make_titles
from segue.titles.outside import TitleFunction, ask
from segue.writers import write
from segue.writers.notebook import notebook_html


class Segmentation(SegmentationData):
    """A text cut into segments: a read-only sequence of `Segment` objects that cover the text without gaps.

    Get one from `Segmenter.split` or `Segmentation.load`. It keeps the model's score for every sentence, so it can be
    cut again, chunked and exported without the model. Its methods return new results and leave this one as it is.
    Two results are equal when all their segments are, titles and summaries included.

    Attributes:
        document: The `Document` that was split, with its sentences, times and speakers.
        model: The `name` and `hash` of the weights that scored the text.

    Example:
        >>> result = segue.load().split(segue.read("examples/allotment.vtt"), count=4)
        >>> len(result), len(result.boundaries)
        (4, 3)
        >>> "".join(segment.text for segment in result) == result.text
        True
    """

    def recut(self, **limits: Unpack[Limits]) -> Self:
        """Choose the boundaries again under new limits, without running the model.

        The earlier limits no longer apply, and boundaries that were set by hand are chosen afresh like all others.
        A segment that comes out the same keeps a title or summary that it was given.

        Args:
            **limits: The keywords of `Segmenter.split`: `granularity`, `count`, `min_sentences`, `max_sentences`,
                `min_words`, `max_words`, `min_duration`, `max_duration` and `at`.

        Returns:
            A new result for the same text.

        Raises:
            LimitError: A limit is not valid, or the limits cannot all be met in this text.

        Example:
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> len(result.recut(count=3, min_duration="20s"))
            3
        """
        checked = check(limits)
        check_against(self.document, checked)
        document, boundaries = cut(self.document, self.evidence.gains, checked)
        recut = self.with_boundaries(boundaries, checked)
        if recut.given_titles:
            recut = self._without_own_titles().with_boundaries(boundaries, checked)
        return recut.with_document(document)

    def _without_own_titles(self) -> Self:
        """Forget each given title that Segue would make anyway, so that a loaded result re-cuts as the original does.

        Loading takes every title as given, whereas Segue's own titles depend on the neighbouring segments.
        """
        own_titles = make_titles(self.document, self.edges, {})
        titles: list[str | None] = []
        for first, own in zip(self.edges, own_titles, strict=False):
            given = self.given_titles.get(first)
            titles.append(None if given == own and first not in self.edits.renamed else given)
        return self.with_titles(titles)

    def retitle(self, function: TitleFunction) -> Self:
        """Title each segment with a function of your own.

        For titles from a language model, and for summaries, see `Titler`.

        Args:
            function: Takes a segment's text and returns its title. If it raises an exception or returns no text,
                the segment keeps its title and a `SegueWarning` says so. What a chat model puts around a title, such
                as its reasoning or "Title:", is removed.

        Returns:
            A new result with the same segments and the new titles.

        Raises:
            InputError: `function` cannot be called.

        Example:
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> result.retitle(lambda text: text.split()[0])[0].title
            'Hello'
        """
        titles = ask(function, ((segment.text, segment.title) for segment in self))
        return self.with_titles(titles)

    def chunks(self, **options: Unpack[ChunkOptions]) -> list[Chunk]:
        """Make chunks for retrieval that follow the segments and never exceed a cap.

        Args:
            **options: `max_tokens` (256 unless `max_chars` is given) and `max_chars` are the caps. `min_tokens` joins
                shorter chunks where the caps allow. `overlap` repeats that many tokens of the chunk before, within a
                topic. `tokenizer` is a name, a file, a tokenizer or a function that counts tokens. `prefix_headings`
                puts the path of headings before each chunk's `embed_text`.

        Returns:
            The chunks, in order. Without an overlap they cover the text exactly once.

        Raises:
            LimitError: An option is not valid, or a cap is too small for a piece of text that cannot be cut.

        Example:
            >>> result = segue.load().split(segue.read("examples/guide.md"))
            >>> all(chunk.tokens <= 64 for chunk in result.chunks(max_tokens=64))
            True
        """
        return make_chunks(self, ChunkLimits.of(options))

    def format(self, name: str) -> str:
        """Write the result in one of the command's output formats.

        Args:
            name: "text", "outline", "json", "jsonl", "markdown", "notes" (show notes) or "html" (the review page).
                A timed transcript can also be written as "youtube", "podcast", "ffmetadata" or "vtt" chapters.

        Returns:
            What the command would print with `--format name`.

        Raises:
            InputError: The name is unknown, or the format needs times and the text has none.

        Example:
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> result.format("vtt").splitlines()[0]
            'WEBVTT'
        """
        return write(self, name)

    def save(self, path: AnyPath) -> None:
        """Write the result as segmentation JSON, which `load` and every command can read.

        The file is written whole or not at all.

        Args:
            path: The file to write. An existing file is replaced, unless it is the result's source or a recording.

        Raises:
            InputError: The file cannot be written, or must not be replaced.

        Example:
            >>> import tempfile
            >>> result = segue.load().split(segue.read("examples/allotment.vtt"))
            >>> with tempfile.TemporaryDirectory() as folder:
            ...     result.save(f"{folder}/talk.json")
            ...     segue.Segmentation.load(f"{folder}/talk.json") == result
            True
        """
        source = self.document.source
        inputs = [] if source in (None, "-") else [str(source)]
        # Only on the command line does "-" mean standard output.
        write_output("./-" if path == "-" else path, self.format("json"), inputs=inputs)

    @classmethod
    def load(cls, path: AnyPath) -> Self:
        """Read a segmentation JSON file. Neither the model nor the source file is needed.

        Args:
            path: A file written by `save`, by `--format json`, or by the review page.

        Returns:
            The result as it was saved, with its titles, summaries and edits.

        Raises:
            InputError: The file cannot be read, is not a segmentation, is damaged, or is from a newer Segue.

        Example:
            >>> result = segue.Segmentation.load("talk.segue.json")  # doctest: +SKIP
            >>> chapters = result.format("youtube")  # doctest: +SKIP
        """
        name = str(path)
        data = json_format.parse_json(decode(read_bytes(path), name), name)
        return cls._of(json_format.from_data(data, name))

    @classmethod
    def _of(cls, data: SegmentationData) -> Self:
        """Give the public methods to a result that a lower layer has made."""
        return cls(**data._arguments())

    def _repr_html_(self) -> str:
        return notebook_html(self)
