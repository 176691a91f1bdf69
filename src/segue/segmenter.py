"""From text to a segmentation: read, score, choose."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Unpack

from segue import layout
from segue.document import Document
from segue.errors import InputError
from segue.evidence import Evidence, Method
from segue.files import AnyPath
from segue.limits import Checked, Limits, check, cut
from segue.methods.neural import Neural
from segue.models.folder import find_model
from segue.readers import read_prose
from segue.segmentation import Segmentation

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 32, 200_000


class Segmenter:
    """A model, ready to split. Get one from `segue.load`. It can be shared between threads, and pickled."""

    def __init__(self, method: Method) -> None:
        self._method = method

    @property
    def name(self) -> str:
        """The name of the weights, which every result records."""
        return self._method.id.name

    def __repr__(self) -> str:
        return f"<Segmenter {self.name}>"

    def split(self, text: str | Document, **limits: Unpack[Limits]) -> Segmentation:
        """Split plain text or Markdown (a str is never a path), or a document from `segue.read`."""
        return self._split_all([_document(text)], check(limits))[0]

    def split_sentences(self, sentences: Iterable[str], **limits: Unpack[Limits]) -> Segmentation:
        """Split text whose sentences you have found yourself. The boundaries index them."""
        return self.split(Document.from_sentences(sentences), **limits)

    def pipe(self, texts: Iterable[str | Document], **limits: Unpack[Limits]) -> Iterator[Segmentation]:
        """Split many texts: lazily, a few at a time, in order. Each result equals that of `split`."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise InputError(f"pipe takes many texts, got {type(texts).__name__}: for one text, call split()")
        checked = check(limits)
        return (result for batch in _batches(texts) for result in self._split_all(batch, checked))

    def _split_all(self, documents: Sequence[Document], limits: Checked) -> list[Segmentation]:
        shown = [layout.prose(document) for document in documents]
        passages = [layout.passage(d, rows) for d, rows in zip(documents, shown, strict=True) if len(rows) > 1]
        scored = iter(self._method.score(passages) if passages else ())
        results = []
        for document, rows in zip(documents, shown, strict=True):
            found = next(scored) if len(rows) > 1 else Evidence.none(len(rows))
            evidence = layout.with_layout(document, rows, found)
            pinned, boundaries = cut(document, evidence.gains, limits)
            results.append(Segmentation(pinned, evidence, boundaries, self._method.id, limits))
        return results


def _document(text: str | Document) -> Document:
    if isinstance(text, Document):
        return text
    if not isinstance(text, str):
        raise InputError(
            f"expected a str or a Document, got {type(text).__name__}: for a file, pass segue.read(path); "
            "for a list of sentences, call split_sentences()"
        )
    return read_prose(text)


def _batches(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for text in texts:
        batch.append(_document(text))
        size += len(batch[-1].text)
        if len(batch) == _BATCH_DOCUMENTS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def load(model: AnyPath = "fast") -> Segmenter:
    """The bundled model, "fast", or a model folder made by `segue.train`."""
    return Segmenter(Neural(find_model(model)))
