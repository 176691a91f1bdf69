"""Callables for Ray Data's `map_batches`: from rows of documents to rows of segments or chunks."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Unpack

from segue.batch.sources import passed_through
from segue.chunks import make_chunks
from segue.chunks.options import ChunkLimits, ChunkOptions
from segue.cutting.limits import Limits, check
from segue.errors import InputError, ModelError, OptionName, SegueError, missing_extra
from segue.segmenter import load
from segue.support.files import AnyPath, encode, shorten
from segue.text.languages import check_language

try:
    import pyarrow as pa
except ImportError as error:
    raise missing_extra("Ray Data", "ray") from error

_SPAN = {"segment": pa.int64(), "start": pa.int64(), "end": pa.int64(), "text": pa.large_string()}


class Batches:
    """Each output row has its document's other columns, then `document`, `COLUMNS`, and `error`."""

    COLUMNS: ClassVar[Mapping[str, Any]]

    def __init__(self, model: AnyPath, text_field: str, lang: str | None) -> None:
        self._segmenter, self.text_field, self._lang = load(model), text_field, check_language(lang)

    def _parts(self, text: str) -> Iterator[Mapping[str, Any]]:
        raise NotImplementedError

    def __call__(self, batch: Any) -> Any:
        """`batch` is in any of Ray's formats; the result is an Arrow table."""
        if isinstance(batch, Mapping):
            batch = {name: list(rows) if getattr(rows, "ndim", 1) > 1 else rows for name, rows in batch.items()}
        table = pa.table(batch).replace_schema_metadata()
        self.check(table.column_names)
        return self.over(table[self.text_field].to_pylist(), table.drop_columns([self.text_field]))

    def check(self, columns: Sequence[str]) -> None:
        if self.text_field not in columns:
            raise InputError(
                f"there is no column {self.text_field!r}, only {shorten(list(columns), 200)}; name the text's column "
                "with ",
                OptionName("text_field"),
            )

    def over(self, texts: Sequence[Any], others: Any) -> Any:
        """A text may be the error that was met in reading it."""
        found = [self._rows(text) for text in texts]
        types = {"document": pa.string(), **self.COLUMNS, "error": pa.string()}
        own = pa.Table.from_pylist([row for rows in found for row in rows], pa.schema(types))
        owners = pa.array([index for index, rows in enumerate(found) for _ in rows], pa.int64())
        passed = {key: others[name].take(owners) for name, key in passed_through(others.column_names, types).items()}
        return pa.table(passed | dict(zip(own.column_names, own.columns, strict=True)))

    def _rows(self, text: Any) -> list[dict[str, Any]]:
        """A bad document is one row with an error. A fault of the model is raised, since it would fail them all."""
        try:
            if isinstance(text, SegueError):
                raise text
            if not isinstance(text, str):
                raise InputError(f"{self.text_field!r} is {shorten(text)}, not text; fix or drop the row")
            document = hashlib.sha256(text.encode()).hexdigest()[:24]
            return [{"document": document, **part} for part in self._parts(text)]
        except ModelError:
            raise
        except UnicodeEncodeError as error:
            fault = f"character {error.start} is a lone surrogate, which Parquet cannot hold; fix or drop the row"
        except SegueError as error:
            fault = str(error)
        return [{"error": encode(fault).decode()}]


class SegueRaySplitter(Batches):
    """A row for each segment. Takes the limits of `Segmenter.split`."""

    COLUMNS: ClassVar = _SPAN | {"title": pa.string(), "confidence": pa.float64(), "level": pa.int64()}

    def __init__(
        self, *, model: AnyPath = "fast", text_field: str = "text", lang: str | None = None, **limits: Unpack[Limits]
    ) -> None:
        super().__init__(model, text_field, lang)
        self._limits = check(limits)

    def _parts(self, text: str) -> Iterator[Mapping[str, Any]]:
        for index, segment in enumerate(self._segmenter.split(text, lang=self._lang, **self._limits)):
            yield {name: index if name == "segment" else getattr(segment, name) for name in self.COLUMNS}


class SegueRayChunker(Batches):
    """A row for each chunk. Takes the options of `Segmentation.chunks`."""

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
        **options: Unpack[ChunkOptions],
    ) -> None:
        super().__init__(model, text_field, lang)
        self._caps = ChunkLimits.of(options)

    def _parts(self, text: str) -> Iterator[Mapping[str, Any]]:
        names = [name for name in self.COLUMNS if self._caps.prefix or name != "embed_text"]
        for chunk in make_chunks(self._segmenter.split(text, lang=self._lang), self._caps):
            yield {name: getattr(chunk, name) for name in names}
