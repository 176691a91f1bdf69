"""SRT, WebVTT, SBV and SubViewer: a line of two times, then lines of text. YouTube's rolling captions are WebVTT."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.markup import LINE_BREAK, lines_of, unescape, without_tags, without_terminal_codes
from segue.readers.transcripts.repeats import WORD_TIME, Caption, Style, without_highlights, without_repeats
from segue.readers.transcripts.signatures import TIMING_LINE
from segue.readers.transcripts.speakers import with_live_speakers, with_name_lines, with_speakers
from segue.readers.transcripts.times import parse_time
from segue.support.files import shorten

_BROKEN_TIMING = re.compile(r"\S{0,12}\d:\S{0,12}\s*-+>|\S{0,14}\s*-->\s*\S{0,4}\d:|\d+:\d\d:\d\d[.,]\d+,")
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_IDENTIFIER = re.compile(r"\d+|[\da-f]{8}-[\da-f-]{27}\S*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?\s([^<>]{1,200})>")
_FIRST_CAPTIONS = 6  # of a stream, which show whether it rolls


def read_subtitles(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    """Read a whole file of subtitles."""
    captions = list(without_highlights(_Parser(skipped).captions(lines_of(text))))
    style = Style()
    for caption in captions:
        style.observe(caption)
    cues = [cue for caption in without_repeats(captions, style) for cue in _cues(caption)]
    return with_speakers(with_name_lines(cues))


def read_live_subtitles(lines: Iterable[str], skipped: SkippedCues) -> Iterator[Cue]:
    """Read subtitles as their lines arrive. Whether they roll is judged by the captions seen so far."""
    style = Style()

    def observed() -> Iterator[Caption]:
        captions = without_highlights(_Parser(skipped).captions(lines))
        batch = list(islice(captions, _FIRST_CAPTIONS))
        while batch:
            for caption in batch:
                style.observe(caption)
            yield from batch
            batch = list(islice(captions, 1))

    return with_live_speakers(cue for caption in without_repeats(observed(), style) for cue in _cues(caption))


class _Parser:
    """Groups lines into captions. A caption is complete when the next one's times arrive."""

    def __init__(self, skipped: SkippedCues) -> None:
        self._skipped = skipped
        self._current: Caption | None = None
        self._group: list[str] = []  # the lines since the last empty one
        self._group_line = 1
        self._after_blank = False
        self._is_damaged = False  # whether the group belongs to a cue whose times could not be read
        self._is_webvtt = False
        self._has_captions = False

    def captions(self, lines: Iterable[str]) -> Iterator[Caption]:
        for number, raw in enumerate(lines, 1):
            line = without_terminal_codes(raw).strip().lstrip("\ufeff")
            timing = TIMING_LINE.match(line)
            if timing and not (":" in timing["start"] or "." in timing["start"] or self._is_webvtt):
                timing = None
            if timing or _BROKEN_TIMING.match(line):
                self._close_group(before_timing=True)
                if self._current:
                    yield self._current
                if timing:
                    self._current = Caption(parse_time(timing["start"]), parse_time(timing["end"]))
                    self._has_captions, self._after_blank = True, False
                else:
                    self._skipped.add(f"line {number}", f"{shorten(line, 40)} is not two valid times")
                    self._current = None
                self._is_damaged = timing is None
            elif line.startswith("WEBVTT") and not self._group:  # a stream in segments repeats its header
                self._is_webvtt = True
                self._skipped.omit("text above the first cue", line.removeprefix("WEBVTT"))
                if self._current:
                    yield self._current
                self._current = None
            elif line:
                if not self._group:
                    self._group_line = number
                self._group.append(line)
            elif self._group or not raw:  # in YouTube's files a line of one space opens a cue's text
                self._close_group(before_timing=False)
                self._after_blank = True
        self._close_group(before_timing=False)
        if self._current:
            yield self._current

    def _close_group(self, before_timing: bool) -> None:
        """Give the group's lines to the current caption, unless they are an identifier or a comment."""
        group, self._group = self._group, []
        if before_timing and group:
            is_cue_name = self._after_blank and self._is_webvtt and len(group) == 1
            if is_cue_name or _IDENTIFIER.fullmatch(group[-1]):
                group.pop()
        if not group:
            return
        text = without_tags(" ".join(group))
        if self._is_damaged:
            self._skipped.omit("damaged cue", text)
        elif self._after_blank and (comment := _COMMENT.match(group[0])):
            self._skipped.omit("comment", text[comment.end() :] if text.startswith("NOTE") else "")
        elif self._after_blank and group[0].isdigit():
            if self._has_captions or len(group) > 1:
                self._skipped.add(f"line {self._group_line}", f"cue {group[0][:12]} has no valid time line", text)
        elif self._current is not None:
            self._current.lines += group
        else:
            self._skipped.omit("text above the first cue", text)


def _cues(caption: Caption) -> Iterator[Cue]:
    """Make one cue of a caption, or one for each of its voices and timed words."""
    parts: list[tuple[str, str | None, float | None]] = []
    voices = _VOICE.split(LINE_BREAK.sub("\n", "\n".join(caption.lines)))
    for speaker, spoken in zip([None, *voices[1::2]], voices[::2], strict=True):
        pieces = WORD_TIME.split(spoken)
        for stamp, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
            words = unescape(without_tags(piece))
            if stamp and parts and words[:1].strip() and parts[-1][0][-1:].strip():  # a stamp inside a word
                parts[-1] = (parts[-1][0] + words, *parts[-1][1:])
            elif words.strip():
                parts.append((words, speaker and unescape(speaker), parse_time(stamp) if stamp else None))
    starts = [caption.start]
    for _, _, time in parts[1:]:
        if time is None:
            time = starts[-1] + max(0.0, caption.end - caption.start) / len(parts)
        starts.append(max(starts[-1], min(time, caption.end)))
    for (words, speaker, _), start, end in zip(parts, starts, [*starts[1:], caption.end], strict=False):
        yield Cue(words, start, end, speaker)
