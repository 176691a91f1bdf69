"""Callables for Ray Data's `map_batches`: from rows of documents to rows of segments or chunks."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Unpack

from segue.batch.sources import passed_through
from segue.chunks.options import ChunkKeywords, ChunkLimits
from segue.chunks.records import chunk_record
from segue.cutting.limits import LimitKeywords, Limits
from segue.errors import InputError, ModelError, OptionName, SegueError, missing_extra
from segue.segmenter import load
from segue.support.files import AnyPath, encode, shorten
from segue.text.languages import check_language

try:
    import pyarrow as pa
except ImportError as error:
    raise missing_extra("Ray Data", "ray") from error

_SPAN = {"segment": pa.int64(), "start": pa.int64(), "end": pa.int64(), "text": pa.large_string()}


class RayTransform:
    """What the splitter and the chunker share.

    Each output row has its document's other columns, then `document`, the subclass's `COLUMNS`, and `error`.
    """

    COLUMNS: ClassVar[Mapping[str, Any]]

    def __init__(self, model: AnyPath, text_field: str, lang: str | None) -> None:
        self._segmenter, self.text_field, self._lang = load(model), text_field, check_language(lang)

    def _parts(self, text: str) -> Iterator[Mapping[str, Any]]:
        """Give the values of `COLUMNS` for each segment or chunk of a text."""
        raise NotImplementedError

    def __call__(self, batch: Any) -> Any:
        """Turn a batch of documents into rows of segments or chunks.

        Args:
            batch: The documents, in any of Ray's batch formats.

        Returns:
            An Arrow table. A bad document has one row, whose `error` says why.

        Raises:
            InputError: The batch has no column of the name `text_field`.
            ModelError: The model is damaged.
        """
        if isinstance(batch, Mapping):
            batch = {name: list(rows) if getattr(rows, "ndim", 1) > 1 else rows for name, rows in batch.items()}
        table = pa.table(batch).replace_schema_metadata()
        self.check_columns(table.column_names)
        return self.transform_texts(table[self.text_field].to_pylist(), table.drop_columns([self.text_field]))

    def check_columns(self, columns: Sequence[str]) -> None:
        """Refuse a table that lacks the text's column."""
        if self.text_field not in columns:
            raise InputError(
                f"there is no column {self.text_field!r}, only {shorten(list(columns), 200)}; name the text's column "
                "with ",
                OptionName("text_field"),
            )

    def transform_texts(self, texts: Sequence[Any], others: Any) -> Any:
        """Make the output from texts and a table of their other columns. A text may be the error met in reading it."""
        found = [self._rows(text) for text in texts]
        types = {"document": pa.string(), **self.COLUMNS, "error": pa.string()}
        own = pa.Table.from_pylist([row for rows in found for row in rows], pa.schema(types))
        owners = pa.array([index for index, rows in enumerate(found) for _ in rows], pa.int64())
        passed = {key: others[name].take(owners) for name, key in passed_through(others.column_names, types).items()}
        return pa.table(passed | dict(zip(own.column_names, own.columns, strict=True)))

    def _rows(self, text: Any) -> list[dict[str, Any]]:
        """Give a document's rows, or one row with its error. A fault of the model is raised: it would fail them all."""
        try:
            if isinstance(text, SegueError):
                raise text
            if not isinstance(text, str):
                raise InputError(f"{self.text_field!r} is {shorten(text)}, not text; fix or remove the row")
            document = hashlib.sha256(text.encode()).hexdigest()[:24]
            return [{"document": document, **part} for part in self._parts(text)]
        except ModelError:
            raise
        except UnicodeEncodeError as error:
            fault = f"character {error.start} is a lone surrogate, which Parquet cannot hold; fix or remove the row"
        except SegueError as error:
            fault = str(error)
        return [{"error": encode(fault).decode()}]


class SegueRaySplitter(RayTransform):
    """A callable for Ray Data's `map_batches` that gives a row for each segment of each document.

    Args:
        model: What `segue.load` takes. Every node must be able to load it.
        text_field: The column that holds the text. The other columns are copied to each of its rows.
        lang: The code of the texts' language. By default it is guessed for each.
        **limits: The granularity and limits of `Segmenter.split`.

    Raises:
        LimitError: A limit is not valid.
        ModelError: The model cannot be loaded.

    Example:
        >>> from segue.integrations import SegueRaySplitter  # doctest: +SKIP
        >>> segments = documents.map_batches(SegueRaySplitter(min_words=100))  # doctest: +SKIP
    """

    COLUMNS: ClassVar = _SPAN | {"title": pa.string(), "confidence": pa.float64(), "level": pa.int64()}

    def __init__(
        self,
        *,
        model: AnyPath = "fast",
        text_field: str = "text",
        lang: str | None = None,
        **limits: Unpack[LimitKeywords],
    ) -> None:
        super().__init__(model, text_field, lang)
        self._limits = Limits(limits)

    def _parts(self, text: str) -> Iterator[Mapping[str, Any]]:
        for index, segment in enumerate(self._segmenter.split(text, lang=self._lang, **self._limits)):
            yield {name: index if name == "segment" else getattr(segment, name) for name in self.COLUMNS}


class SegueRayChunker(RayTransform):
    """A callable for Ray Data's `map_batches` that gives a row for each chunk of each document.

    Args:
        model: What `segue.load` takes. Every node must be able to load it.
        text_field: The column that holds the text. The other columns are copied to each of its rows.
        lang: The code of the texts' language. By default it is guessed for each.
        **options: The options of `Segmentation.chunks`.

    Raises:
        InputError: The tokenizer cannot be loaded.
        LimitError: An option is not valid.
        ModelError: The model cannot be loaded.

    Example:
        >>> from segue.integrations import SegueRayChunker  # doctest: +SKIP
        >>> chunks = documents.map_batches(SegueRayChunker(max_tokens=256))  # doctest: +SKIP
    """

    COLUMNS: ClassVar = {
        "id": pa.string(),
        **_SPAN,
        "embed_text": pa.large_string(),
        "tokens": pa.int64(),
        "headings": pa.list_(pa.string()),
    }

    def __init__(
        self,
        *,
        model: AnyPath = "fast",
        text_field: str = "text",
        lang: str | None = None,
        **options: Unpack[ChunkKeywords],
    ) -> None:
        super().__init__(model, text_field, lang)
        self._caps = ChunkLimits.of(options)

    def _parts(self, text: str) -> Iterator[Mapping[str, Any]]:
        for chunk in self._segmenter.split(text, lang=self._lang)._chunks(self._caps):
            record = chunk_record(chunk, self._caps)
            yield {name: record.get(name) for name in self.COLUMNS}
