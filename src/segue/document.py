"""A text with its sentences, and whatever is known of its layout, speakers and times."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, overload

import numpy as np

from segue.errors import InputError
from segue.support.arrays import Floats, Ints, running_total
from segue.text.characters import word_totals
from segue.text.languages import ENGLISH, guess

GUESSED = 7  # the level of a line of plain text that looks like a heading; Markdown's are 1 to 6

BlockKind = Literal["code", "table", "item", "front"]


class Heading(NamedTuple):
    """A heading: the index of its sentence, its level (1 is the highest), and its words without markup."""

    sentence: int
    level: int
    title: str


class Block(NamedTuple):
    """Sentences `first` to `end` - 1, which belong together. Except in a list item, each of them is one line."""

    first: int
    end: int
    kind: BlockKind


class Word(NamedTuple):
    """A word of a transcript, as `Document.words` lists them.

    Attributes:
        start: The offset of the word's first character in the document's text.
        end: The offset after its last character.
        start_time: When the word starts, in seconds.
        end_time: When it ends.

    Example:
        >>> document = segue.parse("00:01.000 --> 00:03.000\\nGood morning.")
        >>> word = document.words[1]
        >>> document.text[word.start : word.end], word.end_time
        ('morning.', 3.0)
    """

    start: int
    end: int
    start_time: float
    end_time: float


class Omission(NamedTuple):
    """Text of a file that was left out of `Document.text`, as `Document.omissions` lists it.

    Attributes:
        reason: What the text was taken for, such as "running header" or "struck-out text".
        text: Its words. It is empty where they cannot be read, as on a scanned page.
        page: The page on which it stands, counted from 1, or None for a file without pages.
    """

    reason: str
    text: str
    page: int | None = None


def _no_indices() -> Ints:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A text with its sentences, and whatever its file says of its layout, speakers and times.

    Get one from `segue.read` or `segue.parse`, and pass it to `Segmenter.split`. Its length is its number of sentences.

    Attributes:
        text: The text that all offsets index. For a text file it is the file's own text, for a transcript its
            spoken words, and for a format such as PDF the extracted Markdown.
        source: The name of the file, or None.
        lang: The ISO 639 code of the text's language.
        title: The title that the file gives itself, or None.
        speakers: Each sentence's speaker, or None for a text that names none.
        omissions: Whatever the reader left out of `text`, such as running headers, each with its reason.

    Example:
        >>> document = segue.parse("The tide came in. The boats rose.")
        >>> document.sentences, document.spans
        (['The tide came in. ', 'The boats rose.'], [(0, 18), (18, 33)])
    """

    text: str
    starts: Ints  # where each sentence begins; the first at 0
    paragraphs: Ints = field(default_factory=_no_indices)  # sentences that open a later paragraph or turn
    headings: tuple[Heading, ...] = ()
    blocks: tuple[Block, ...] = ()
    speakers: tuple[str | None, ...] | None = None
    sentence_times: Floats | None = None  # a row for each sentence: start and end time
    stamps: Floats | None = None  # a row for each cue or word that the source timed: `Word`'s fields
    source: str | None = None
    markdown: bool = False
    origin: float = 0.0  # when the recording starts, on the clock of the times above
    lang: str = ENGLISH  # an ISO 639 code
    page_starts: tuple[int, ...] | None = None  # the offset at which each page of a PDF begins
    title: str | None = None  # the title that the file gives itself, as in Markdown's front matter
    story_starts: Ints = field(default_factory=_no_indices)  # sentences at which captions mark a new story
    omissions: tuple[Omission, ...] = ()  # not saved with a result, which may be shared, since they may be hidden text

    @staticmethod
    def from_sentences(sentences: Iterable[str], lang: str | None = None) -> "Document":
        """Join sentences into a document. A space is put between two where the first does not end in white space."""
        if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
            raise InputError(
                f"expected a list of sentences, got {type(sentences).__name__}: for a whole text, call split()"
            )
        pieces = list(sentences)
        for index, piece in enumerate(pieces):
            if not isinstance(piece, str):
                raise InputError(f"sentence {index} is {type(piece).__name__}: every sentence must be a str")
            if index + 1 < len(pieces) and not piece[-1:].isspace():
                pieces[index] = piece + " "
        text, starts = "".join(pieces), running_total(np.fromiter(map(len, pieces), np.int64))[:-1]
        return Document(text, starts, lang=lang or guess(text))

    def __len__(self) -> int:
        return len(self.starts)

    def __repr__(self) -> str:
        return f"<Document of {len(self.text):,} characters in {len(self):,} sentences>"

    @cached_property
    def edges(self) -> list[int]:
        """The offset at which each sentence starts, and then the length of the text."""
        return [*self.starts.tolist(), len(self.text)]

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Each sentence's start and end offset. The spans cover the text without gaps."""
        return list(pairwise(self.edges))

    @property
    def sentences(self) -> list[str]:
        """Each sentence's text, with the white space that follows it."""
        return [self.text[start:end] for start, end in pairwise(self.edges)]

    @property
    def times(self) -> list[tuple[float, float]] | None:
        """Each sentence's start and end in seconds, or None for a text without times."""
        return None if self.sentence_times is None else [(start, end) for start, end in self.sentence_times.tolist()]

    @property
    def words(self) -> list[Word] | None:
        """Each word with its times, or None for a text without times. Within a cue, times are interpolated."""
        if self.stamps is None:
            return None
        spans = np.array([match.span() for match in re.finditer(r"\S+", self.text)]).reshape(-1, 2)
        times = times_of(self.stamps, spans[:, 0], spans[:, 1])
        return [Word(*span, *time) for span, time in zip(spans.tolist(), times.tolist(), strict=True)]

    def shifted(self, offset: float) -> "Document":
        """Make a copy in which every time is later by `offset` seconds. No time goes below zero."""

        def moved(times: Floats) -> Floats:
            later: Floats = np.maximum(times + offset, 0).round(3)
            return later

        stamps = None if self.stamps is None else np.hstack([self.stamps[:, :2], moved(self.stamps[:, 2:])])
        sentence_times = None if self.sentence_times is None else moved(self.sentence_times)
        return replace(
            self, sentence_times=sentence_times, stamps=stamps, origin=round(max(0.0, self.origin + offset), 3)
        )

    def pages_of(self, start: int, end: int) -> list[int] | None:
        """List the pages, counted from 1, on which `text[start:end]` lies; None if the document has no pages."""
        if self.page_starts is None:
            return None
        first, last = bisect_right(self.page_starts, start), bisect_right(self.page_starts, max(start, end - 1))
        return list(range(first, last + 1))

    def speakers_of(self, first: int, end: int) -> list[str]:
        """List who speaks in sentences `first` to `end` - 1, in order of appearance."""
        return [name for name in dict.fromkeys((self.speakers or ())[first:end]) if name]

    @cached_property
    def word_totals(self) -> Ints:
        """The number of words before each sentence, and then in the whole text."""
        return word_totals(self.text, self.edges)

    @cached_property
    def time_edges(self) -> Floats | None:
        """The time at which each sentence starts, and then the time at which the speech ends."""
        return (
            None
            if self.sentence_times is None
            else np.hstack([self.sentence_times[:, 0], self.sentence_times[:, 1].max(initial=0)])
        )


class Sentences(Sequence[str]):
    """Some of a document's sentences. Each is sliced out on demand, so that a long text is not held twice."""

    def __init__(self, document: Document, rows: Ints) -> None:
        self._text, self._edges, self._rows = document.text, document.edges, rows.tolist()

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return (self._text[self._edges[row] : self._edges[row + 1]] for row in self._rows)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self._text[self._edges[row] : self._edges[row + 1]] for row in self._rows[index]]
        return self._text[self._edges[self._rows[index]] : self._edges[self._rows[index] + 1]]


def end_of_speech(document: Document) -> float:
    """Give the time at which a transcript ends, or refuse a text that has no times."""
    if document.time_edges is None:
        raise InputError(
            "chapters need times, and this text has none; use a transcript with time stamps, or split it into "
            "segments instead"
        )
    return float(document.time_edges[-1])


def times_of(stamps: Floats, starts: Ints, ends: Ints) -> Floats:
    """Find the start and end times of spans of the text. Within a stamp, time runs evenly over the characters."""

    def time_at(offsets: Ints, side: Literal["left", "right"]) -> Floats:
        rows = np.maximum(np.searchsorted(stamps[:, 0], offsets, side=side) - 1, 0)
        first, last, start, end = stamps[rows].T
        times: Floats = start + (end - start) * np.clip((offsets - first) / np.maximum(last - first, 1), 0, 1)
        return times

    start_times = time_at(starts, "right")
    return np.column_stack([start_times, np.maximum(start_times, time_at(ends, "left"))]).round(3)
