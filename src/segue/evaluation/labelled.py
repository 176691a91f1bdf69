"""A document of a labelled corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from segue.cutting import layout
from segue.document import Document
from segue.evidence import Passage


@dataclass(frozen=True)
class LabelledDocument:
    """A document's sentences, with its true boundaries and whatever else the corpus knows about it."""

    id: str
    sentences: Sequence[str]
    boundaries: Sequence[int]
    paragraphs: Sequence[int] | None = None  # the first sentence of each later paragraph or turn
    speakers: Sequence[str | None] | None = None
    times: Sequence[float] | None = None  # each sentence's start, in seconds
    titles: Sequence[str] | None = None  # each segment's title
    levels: Sequence[int] | None = None  # each boundary's heading depth
    topics: Sequence[Sequence[str]] | None = None  # each segment's categories
    granularity: str | float | None = None  # the one that its boundaries correspond to, if the corpus says

    def passage(self) -> Passage:
        """Give the sentences alone, in the form that a method is shown them."""
        return layout.passage(self.document(), np.arange(len(self.sentences)))

    def document(self, with_layout: bool = False) -> Document:
        """Make the document that a model is given: only the sentences, or also paragraphs, speakers and times."""
        document = Document.from_sentences(self.sentences)
        if not with_layout:
            return document
        sentence_times = None
        if self.times:
            starts = np.maximum.accumulate(np.array(self.times, np.float64))
            sentence_times = np.column_stack([starts, np.hstack([starts[1:], starts[-1]])])
        speakers = tuple(self.speakers) if self.speakers else None
        paragraphs = np.array(self.paragraphs or (), np.int64)
        return replace(document, paragraphs=paragraphs, speakers=speakers, sentence_times=sentence_times)
