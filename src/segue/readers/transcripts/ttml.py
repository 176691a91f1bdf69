"""Timed Text Markup Language, also known as DFXP, and the dialect in which Apple Podcasts keeps its transcripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from segue.errors import InputError
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.times import parse_time
from segue.readers.transcripts.xml_parser import XmlReader
from segue.support.files import shorten

_CLOCK = re.compile(r"((?:\d{1,4}:)?\d{1,4}:\d\d(?:[.,]\d{1,9})?)(?:[:;](\d{1,4})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,18}(?:\.\d{1,18})?)(h|ms|m|s|f|t)?")
_NOT_SPEECH = ("head", "metadata", "desc", "title", "copyright")
_RUBY_READINGS = ("text", "textContainer", "delimiter")
_TOLERANCE = 0.05  # seconds by which an element may outlast its parent


@dataclass
class _Element:
    """An open element, with what it inherits from its parents."""

    name: str = ""
    start: float = 0.0
    end: float | None = None
    agent: str | None = None
    timed: bool = False
    in_paragraph: bool = False
    hidden: bool = False
    in_sequence: bool = False  # whether its children follow one another, rather than counting from its start
    children_end: float = 0.0


@dataclass
class _Piece:
    """The text that shares one start time and one speaker."""

    element: _Element
    opens_paragraph: bool
    texts: list[str] = field(default_factory=list)


class _Reader(XmlReader):
    def __init__(self, skipped: SkippedCues, absolute_times: bool) -> None:
        super().__init__(skipped)
        self.agents: dict[str | None, str] = {}
        self.pieces: list[_Piece] = []
        self.overruns = 0  # elements that end after their parent does
        self._absolute_times = absolute_times
        self._elements = [_Element()]
        self._units = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001, "f": 1 / 30, "t": 1.0}
        self._paragraph_start = 0

    def open(self, name: str, attributes: dict[str, str]) -> None:
        parent = self._elements[-1]
        if name == "tt":
            self._read_rates(attributes)
        element = replace(
            parent,
            name=name,
            agent=attributes.get("id" if name == "agent" else "agent", parent.agent),
            in_paragraph=parent.in_paragraph or name == "p",
            hidden=parent.hidden or name in _NOT_SPEECH or attributes.get("ruby") in _RUBY_READINGS,
            in_sequence=attributes.get("timeContainer") == "seq",
            children_end=0.0,
        )
        try:
            self._read_times(element, parent, attributes)
        except ValueError as error:
            self.skip(str(error))
            element.hidden = True
        self._elements.append(element)
        if name == "p":
            self._paragraph_start = len(self.pieces)
        elif len(self.pieces) > self._paragraph_start:
            if name == "br":
                self.pieces[-1].texts.append("\n")
            elif attributes.get("unit") == "word":  # Apple leaves out the spaces between words
                self.pieces[-1].texts.append(" ")

    def close(self, name: str) -> None:
        element = self._elements.pop()
        parent = self._elements[-1]
        has_own_end = element.end is not None and element.end != parent.end
        parent.children_end = max(parent.children_end, (element.end or 0.0) if has_own_end else element.children_end)

    def text(self, text: str) -> None:
        element = self._elements[-1]
        if element.name == "name" and element.agent:
            self.agents[element.agent] = self.agents.get(element.agent, "") + text
        elif element.in_paragraph and not element.hidden:
            latest = self.pieces[-1].element if len(self.pieces) > self._paragraph_start else None
            continues = latest is not None and (latest.start, latest.agent) == (element.start, element.agent)
            if text.strip() and not continues:
                self.pieces.append(_Piece(element, opens_paragraph=latest is None))
            if latest or text.strip():
                self.pieces[-1].texts.append(text.replace("\n", " "))

    def _read_times(self, element: _Element, parent: _Element, attributes: dict[str, str]) -> None:
        if parent.in_sequence:
            element.start = max(parent.start, parent.children_end)
        origin = 0.0 if self._absolute_times else element.start
        if "begin" in attributes:
            element.start = origin + self._seconds(attributes["begin"])
        if "end" in attributes:
            element.end = origin + self._seconds(attributes["end"])
        elif "dur" in attributes:
            element.end = element.start + self._seconds(attributes["dur"])
        element.timed = parent.timed or not attributes.keys().isdisjoint(("begin", "end", "dur"))
        ends_late = parent.end is not None and (element.end or 0.0) > parent.end + _TOLERANCE
        self.overruns += ends_late or element.start < parent.start - _TOLERANCE

    def _seconds(self, value: str) -> float:
        if clock := _CLOCK.fullmatch(value.strip()):
            frames = clock[2] or "0"
            is_milliseconds = len(frames) == 3 and self._units["f"] > 0.01
            return parse_time(clock[1]) + int(frames) * (0.001 if is_milliseconds else self._units["f"])
        if offset := _OFFSET.fullmatch(value.strip()):
            return float(offset[1]) * self._units[offset[2] or "s"]
        raise ValueError(f"{shorten(value, 30)} is not a time")

    def _read_rates(self, attributes: dict[str, str]) -> None:
        try:
            numerator, denominator = map(float, attributes.get("frameRateMultiplier", "1 1").split())
            self._units["f"] = denominator / numerator / float(attributes.get("frameRate", 30))
            if "tickRate" in attributes:
                self._units["t"] = 1 / float(attributes["tickRate"])
            elif "frameRate" in attributes:
                self._units["t"] = self._units["f"] / float(attributes.get("subFrameRate", 1))
        except (ValueError, ZeroDivisionError):
            raise InputError(f"{self.skipped.name}: its frame or tick rate is not valid; export it again") from None


def read_ttml(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    """Read the paragraphs and their timed spans.

    By the standard, an element's times count from its parent's start. Apple and others count them from the start of
    the recording, which shows as elements that would end after their parents.
    """
    reader = _Reader(skipped, absolute_times=False)
    reader.parse(text)
    if reader.overruns:
        other = _Reader(SkippedCues(skipped.name), absolute_times=True)
        other.parse(text)
        if other.overruns < reader.overruns:
            reader = other
    timed = any(piece.element.timed for piece in reader.pieces)
    cues = []
    for piece in reader.pieces:
        element = piece.element
        speaker = reader.agents.get(element.agent, element.agent)
        start = element.start if timed else None
        cues.append(Cue("".join(piece.texts), start, element.end, speaker, continues=not piece.opens_paragraph))
    return with_speakers(_with_whole_words(cues))


def _with_whole_words(cues: list[Cue]) -> list[Cue]:
    """Join timed syllables. If no span is ever set off by a space, the spans are taken to be words already."""

    def touch(before: Cue, after: Cue) -> bool:
        return not before.text[-1].isspace() and not after.text[0].isspace()

    if all(touch(before, after) for before, after in pairwise(cues) if after.continues):
        return cues
    words: list[list[Cue]] = []
    for cue in cues:
        last = words[-1][-1] if words else None
        if last and cue.continues and cue.speaker == last.speaker and touch(last, cue):
            words[-1].append(cue)
        else:
            words.append([cue])
    return [replace(word[0], text="".join(part.text for part in word), end=word[-1].end) for word in words]
