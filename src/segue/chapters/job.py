"""What `segue chapters` does to one input: a transcript, a recording, a saved result or a list of chapters."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field

from segue.batch.sources import ReadOptions, Source
from segue.chapters.default_titles import DefaultTitles
from segue.chapters.lists import read_shifted_list
from segue.chapters.making import ChapterOptions, format_chapters
from segue.cutting.limits import Limits
from segue.document import Document, end_of_speech
from segue.errors import InputError, OptionName
from segue.readers.chapter_lists import is_chapter_list
from segue.readers.formats import read_input
from segue.readers.inputs import Input
from segue.segmentation import Segmentation
from segue.segmenter import Segmenter
from segue.support.durations import format_time
from segue.support.files import AnyPath, display_name
from segue.titler import Titler
from segue.writers.chapter_list import Chapter, chapters_of, shifted, time_code_of
from segue.writers.formats import CHAPTER_FORMATS, check_document, format_named
from segue.writers.plain import one_line
from segue.writers.recordings import TaggedCopy

_AMPLE_SECONDS, _AMPLE_SENTENCES = 120, 10  # a transcript of this size has room for YouTube's chapters

logger = logging.getLogger(__name__)


@dataclass
class ChapterJob:
    """Turns a source into chapters. `format` is None if they are only embedded, and not written as text."""

    segmenter: Segmenter
    read_options: ReadOptions
    limits: Limits
    offset: float
    format: str | None
    titler: Titler
    listed: list[Chapter] | None = None  # the chapters to use, in place of a model's
    titled: bool = False  # whether this process has made any titles, which a list of chapters does not need
    default_titles: DefaultTitles = field(default_factory=DefaultTitles)

    def __call__(self, source: Source) -> Iterable[str]:
        return self._text(self._chapters(source))

    def embed(self, source: Source, recording: AnyPath, output: AnyPath) -> Iterable[str]:
        """Write a copy of the recording with the source's chapters, and give their text if a format was asked for."""
        if source.fault:
            raise source.fault
        embedding = TaggedCopy(recording, output, [source.name])
        chapters = self._chapters(source)
        text = list(self._text(chapters))
        embedding.write(chapters)
        lines = [f"  {format_time(chapter.start)} {one_line(chapter.title)}" for chapter in chapters_of(chapters)]
        logger.info("Wrote %s%s", display_name(output), "." if text else " with these chapters:\n" + "\n".join(lines))
        return text

    def _text(self, chapters: Segmentation | list[Chapter]) -> Iterable[str]:
        if self.format is None:
            return []
        return (
            [format_chapters(chapters, self.format)]
            if isinstance(chapters, list)
            else format_named(self.format).pieces(chapters)
        )

    def _chapters(self, source: Source) -> Segmentation | list[Chapter]:
        if self.listed is not None and not source.fault and self.format in (None, *CHAPTER_FORMATS):
            return shifted(chapters_of(self.listed), self.offset)  # these formats need no text, and keep the links
        if source.fault or source.is_record:
            read, _ = source.read(self.read_options)
        else:
            given = source.input(self.read_options)
            if self.read_options.format == "auto" and is_chapter_list(given, is_expected=True):
                return self._from_list(given)
            read = read_input(given, self.read_options.format)
        document = read.document
        if self.format is not None:
            check_document(self.format, document)
        options = ChapterOptions(self.limits, self.offset, self._follows_youtube(document), self.listed)
        self.titled = self.listed is None
        result = options.apply(document, read.saved, self.segmenter)
        asks_server = self.titler.llm and not result._evidence.stand_in
        if self.titled and not (self.titler.titles or asks_server or self.titler.title_command):
            result = self.default_titles.apply(result)
        return self.titler.apply(result, self.format)

    def _follows_youtube(self, document: Document) -> bool:
        """Decide whether YouTube's rules apply.

        The review page copies chapters for YouTube, and embedded chapters should be those that the plain command
        prints. So both follow the rules too, where that cannot lead to a refusal.
        """
        if self.format not in ("html", None):
            return self.format == "youtube"
        duration = end_of_speech(document) + min(self.offset, -time_code_of(document))
        return not self.limits and duration >= _AMPLE_SECONDS and len(document) >= _AMPLE_SENTENCES

    def _from_list(self, given: Input) -> list[Chapter]:
        """Read a list of chapters. It has no text, so it can be neither cut again nor titled."""
        titling = [name for name in ("titles", "llm", "summaries", "title_command") if getattr(self.titler, name)]
        needs_text = [OptionName(name) for name in [*self.limits, *titling]]
        if self.format not in (None, *CHAPTER_FORMATS):
            needs_text.insert(0, OptionName("format", self.format))
        if needs_text:
            raise InputError(
                f"{given.name}: is a list of chapters, and ",
                needs_text[0],
                " needs the text; leave that option out, or give the transcript and name the list with ",
                OptionName("chapters"),
            )
        return read_shifted_list(given, self.offset)
