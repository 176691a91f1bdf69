"""Makes, reads, writes and embeds chapters. `segue chapters` does its work through this module."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Unpack

import numpy as np

from segue.chapters.lists import read_shifted_list
from segue.chapters.pairing import paired, refuse_limits
from segue.chapters.sizes import chapter_gains
from segue.cutting.limits import LimitKeywords, Limits, check_against, cut
from segue.document import Document, end_of_speech
from segue.errors import InputError, LimitError, OptionName
from segue.readers.inputs import Input
from segue.segmentation import Segmentation
from segue.segmenter import Segmenter, load_for_chapters
from segue.support.arrays import Floats
from segue.support.durations import format_time, seconds
from segue.support.files import AnyPath, shorten
from segue.titler import titled_by
from segue.writers import youtube as youtube_rules
from segue.writers.chapter_list import (
    LATEST_SECONDS,
    Chapter,
    chapters_of,
    check_first_chapter_survives,
    offset_after_time_code,
    time_code_of,
)
from segue.writers.formats import CHAPTER_FORMATS, format_named
from segue.writers.recordings import TaggedCopy

_TRIMMED_GAIN = -1000.0  # lower than any other, for a sentence that a negative offset moves before 0:00


def make_chapters(
    transcript: Document | Segmentation,
    *,
    segmenter: AnyPath | Segmenter | None = None,
    chapters: Sequence[Chapter] | None = None,
    youtube: bool = True,
    offset: float | str = 0,
    **limits: Unpack[LimitKeywords],
) -> Segmentation:
    """Cut a timed transcript into chapters of a useful size, as `segue chapters` does.

    `Segmenter.split` finds every change of topic. This aims for the number of chapters that people publish, and
    prefers even lengths. The transcript's own headings always start chapters.

    The titles are phrases, so that this call downloads nothing. For the written titles that the command gives when the
    `titles` extra is installed, pass the result to `Titler(titles="written").apply`.

    Args:
        transcript: A transcript or recording from `segue.read`, or an earlier result. A result keeps its boundaries
            and titles unless limits are given, and no model is run for it.
        segmenter: A segmenter, or what `segue.load` takes. The default is "accurate" for English, and otherwise "fast".
            With "llm", its server also titles any chapter that a limit has changed.
        chapters: A list from `read_chapters` whose times and titles are to be used as they are. No model is run. The
            result has the text of each chapter, for the formats that need it, such as "notes" and "markdown".
        youtube: Whether to add YouTube's rules to the limits: three or more chapters, of ten seconds or more.
        offset: How much later every time should be, such as 45 or "45s" for an intro that was added, or "-10s" for
            one that was trimmed. Limits on duration hold after the shift. Times in `at` are those before it.
        **limits: The keywords of `Segmenter.split`: `granularity`, `count`, `min_sentences`, `max_sentences`,
            `min_words`, `max_words`, `min_duration`, `max_duration` and `at`.

    Returns:
        A result with a segment for each chapter. Its `format` method writes them for a platform.

    Raises:
        InputError: The text has no times, is too short for YouTube, or would be moved before 0:00.
        LimitError: A limit is not valid, or the limits cannot all be met.

    Example:
        >>> chapters = segue.make_chapters(segue.read("examples/allotment.vtt"), count=3, offset="45s")
        >>> print(chapters.format("youtube"))
        0:00 ...
    """
    if not isinstance(transcript, Document | Segmentation):
        raise InputError(
            f"expected a Document or a Segmentation, got {type(transcript).__name__}: for a file, pass segue.read(path)"
        )
    options = ChapterOptions(Limits(limits), check_offset(offset), youtube, chapters)
    if isinstance(transcript, Segmentation):
        return options.apply(transcript.document, transcript, load_for_chapters())
    loaded = load_for_chapters(segmenter)
    result = options.apply(transcript, None, loaded)
    if loaded._server is None or result._evidence.stand_in:
        return result
    return titled_by(loaded._server, result)


def read_chapters(path: AnyPath, *, offset: float | str = 0, encoding: str | None = None) -> list[Chapter]:
    """Read a list of chapters, such as one that was edited by hand.

    Args:
        path: A file of lines like `4:05 Title`, or Podcasting 2.0 JSON, Podlove, FFMETADATA or WebVTT chapters.
        offset: How much later every time should be, as for `make_chapters`.
        encoding: The file's encoding, if it is not detected correctly.

    Returns:
        The chapters in order. The last one's `end` is None if the file does not give it. The list also carries
        whatever else the file says, such as locations and hidden chapters, on to `format_chapters` and
        `embed_chapters`, so change it in place rather than copying it.

    Raises:
        InputError: The file cannot be read, lists no chapters, or has a time that is not valid or is out of order.

    Example:
        >>> segue.read_chapters("examples/allotment-chapters.txt")[0]
        Chapter(start=0.0, end=..., title='Welcome', url=None, image=None)
    """
    shift = check_offset(offset)
    return read_shifted_list(Input(str(path), path=path, encoding=encoding), shift)


def format_chapters(chapters: Segmentation | Sequence[Chapter], format: str = "youtube") -> str:
    """Write chapters in the format of a platform. They are written as they are, with a warning if they break its rules.

    Args:
        chapters: A list of chapters, or a result that has times.
        format: "youtube", "podcast", "podlove", "ffmetadata" or "vtt".

    Returns:
        The text of the file, or for YouTube the lines to paste into the description.

    Raises:
        InputError: The format is not one of these, or the chapters' times are missing or out of order.

    Example:
        >>> print(segue.format_chapters(segue.read_chapters("examples/allotment-chapters.txt"), "ffmetadata"))
        ... # doctest: +SKIP
        ;FFMETADATA1
        ...
    """
    if not isinstance(format, str) or format not in CHAPTER_FORMATS:
        raise InputError(
            OptionName("format", shorten(format)),
            f" cannot be written from a list of chapters; use one of {', '.join(CHAPTER_FORMATS)}",
        )
    return "".join(format_named(format).pieces(chapters_of(chapters)))


def embed_chapters(chapters: Segmentation | Sequence[Chapter], recording: AnyPath, output: AnyPath) -> None:
    """Write a copy of a recording with these chapters in it. This needs the `audio` extra.

    The sound and the picture are not encoded again, and the tags and the cover are kept.

    Args:
        chapters: A list of chapters, or a result that has times.
        recording: An MP3, M4A, MP4, MKV or Opus file. It is never changed.
        output: The name of the copy. An existing file is replaced only if it is an earlier copy of this recording.

    Raises:
        InputError: The recording cannot hold chapters, or ends before the last one starts; or the output is another
            recording, or cannot be written.
        SegueError: The `audio` extra is not installed.

    Example:
        >>> chapters = segue.make_chapters(segue.read("episode.mp3"))  # doctest: +SKIP
        >>> segue.embed_chapters(chapters, "episode.mp3", "tagged.mp3")  # doctest: +SKIP
    """
    TaggedCopy(recording, output).write(chapters)


def check_offset(value: object) -> float:
    """Turn a number of seconds, or a time such as "45s" or "-1:30", into seconds."""
    if isinstance(value, str) and value.strip().startswith(("-", "+")):
        size = seconds(value.strip()[1:], "offset")
        offset = -size if value.strip().startswith("-") else size
    elif isinstance(value, Real) and value < 0:
        offset = -seconds(-value, "offset")
    else:
        offset = seconds(value, "offset")
    if abs(offset) >= LATEST_SECONDS:
        raise LimitError(OptionName("offset", shorten(value)), " is longer than any recording; use a smaller shift")
    return offset


@dataclass(frozen=True)
class ChapterOptions:
    """The options of `make_chapters`, already checked, and the steps that apply them."""

    limits: Limits
    offset: float
    youtube: bool
    listed: Sequence[Chapter] | None = None  # chapters that a person has settled

    def __post_init__(self) -> None:
        if self.listed is not None:
            refuse_limits(self.limits)

    def apply(self, document: Document, saved: Segmentation | None, segmenter: Segmenter) -> Segmentation:
        """Refuse what the size alone rules out, and only then run the model. Shift the times, and cut."""
        if time_code := time_code_of(document):
            return self._after_time_code(time_code, document, saved, segmenter)
        end = end_of_speech(document)
        if self.listed is not None:
            return self._shifted(paired(document, self.listed))
        if saved is not None and not self.limits:
            return self._shifted(saved)
        if end + self.offset <= 0:
            raise InputError(
                OptionName("offset", f"{self.offset:g}"), " moves all the speech before 0:00; use a smaller shift"
            )
        limits = self.limits
        if self.youtube:
            youtube_rules.check_duration(end + self.offset)
            limits = youtube_rules.with_rules(limits)
        check_against(document, limits)
        if "at" in limits:
            limits = limits.changed(at=self._shifted_pins(limits["at"]))

        scored = segmenter._score([document], limits.get("count"))[0] if saved is None else saved
        evidence = scored._evidence
        constants = segmenter._chapter_constants(document)
        gains = chapter_gains(document, evidence, constants) if evidence.titles is None else evidence.gains
        if self.offset:
            document = document.shifted(self.offset)
        if self.offset < 0:
            gains = _without_trimmed(document, gains)
        if self.youtube:
            document, boundaries, limits = self._cut_for_youtube(document, gains, limits)
        else:
            document, boundaries = cut(document, gains, limits)
        result = scored._with_boundaries(boundaries, limits)._with_document(document)
        return result._copy(evidence=evidence._replace(gains=gains))

    def _after_time_code(
        self, time_code: int, document: Document, saved: Segmentation | None, segmenter: Segmenter
    ) -> Segmentation:
        """Count a transcript's times from the start of its recording, and apply the options to that."""
        document = replace(document.shifted(-time_code), origin=document.origin)
        if saved is not None:
            saved = saved._with_document(document, saved._limits.changed(at=None))
        pins = [time - time_code if time >= time_code else time for time in self.limits.get("at", [])]
        offset = offset_after_time_code(self.offset, time_code, document.source)
        return replace(self, limits=self.limits.changed(at=pins or None), offset=offset).apply(
            document, saved, segmenter
        )

    def _shifted(self, saved: Segmentation) -> Segmentation:
        """Shift chapters that are already settled."""
        if not self.offset:
            return saved
        check_first_chapter_survives(saved[0].end_time, self.offset)
        return saved._with_document(saved.document.shifted(self.offset), saved._limits.changed(at=None))

    def _shifted_pins(self, times: Iterable[float]) -> list[float]:
        pins = []
        for time in times:
            if time and time + self.offset < 0:
                raise LimitError(
                    OptionName("offset", f"{self.offset:g}"),
                    " moves ",
                    OptionName("at", format_time(time)),
                    " before 0:00; leave that time out",
                )
            pins.append(round(time + self.offset, 3) if time else 0.0)  # 0:00 is the first chapter, wherever that goes
        return pins

    def _cut_for_youtube(self, document: Document, gains: Floats, limits: Limits) -> tuple[Document, list[int], Limits]:
        """Cut under YouTube's rules, with its fewest chapters as the count if the evidence gives fewer."""
        published = replace(document, origin=0.0)  # YouTube's first chapter starts at 0:00, whatever the offset
        try:
            pinned, boundaries = cut(published, gains, limits)
            if len(boundaries) + 1 < youtube_rules.FEWEST_CHAPTERS:
                limits = limits.changed(count=youtube_rules.FEWEST_CHAPTERS)
                pinned, boundaries = cut(published, gains, limits)
        except LimitError as error:
            if not self.limits:
                raise InputError(
                    f"the speech is too short, or in too few sentences: {youtube_rules.RULES}; use another format"
                ) from None
            # If the user's own limits conflict, this raises the error that says so and leaves YouTube out of it.
            cut(published, gains, self.limits.changed(at=limits.get("at")))
            raise LimitError(f"{youtube_rules.RULES}, so ", error) from None
        return replace(pinned, origin=document.origin), boundaries, limits


def _without_trimmed(document: Document, gains: Floats) -> Floats:
    """Rule out a cut in speech that was moved before 0:00, or so soon after that the first chapter is a scrap."""
    assert document.time_edges is not None
    trimmed = document.time_edges[:-1] < youtube_rules.SHORTEST_SECONDS
    trimmed[0] = False
    return np.where(trimmed, _TRIMMED_GAIN, gains)
