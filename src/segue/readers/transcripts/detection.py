"""Recognises and reads the transcript formats."""

import re
from collections.abc import Callable, Iterable

from segue.document import Document
from segue.errors import InputError
from segue.readers.transcripts import pasted, tables
from segue.readers.transcripts.cues import Cue, SkippedCues, assemble, check_count
from segue.readers.transcripts.speech_json import read_speech_json
from segue.readers.transcripts.substation import read_substation
from segue.readers.transcripts.subtitles import is_timing, lines_of, read_subtitles
from segue.readers.transcripts.ttml import read_ttml
from segue.results.json_format import from_data, is_stored, parse_json
from segue.results.segments import SegmentationData

_SAMPLE = 30_000
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\{\s*"|\]\s*$))')
_FENCED = re.compile(r"\s*+```\w*+[\r\n]++([^`]*+)```\s*+")
_TTML = re.compile(r"<(?:\w+:)?tt[\s>]")
_SUBSTATION = re.compile(r"(?:^|\r)\[(?:Script Info|Events)\]", re.M | re.I)
# An extension decides only when the content matches nothing: such a file is damaged, and not prose.
_TRANSCRIPT_NAME = re.compile(r"\.(srt|vtt|sbv|ass|ssa|ttml|dfxp)$", re.I)
_CUE_MARKS = {"subtitles": "-->", "SubStation Alpha": "Dialogue:", "TTML": "</p>", "a table of times": "\n"}

_Reader = Callable[[str, SkippedCues], Iterable[Cue]]


def structured(text: str, name: str, format: str, lang: str | None) -> Document | SegmentationData | None:
    if fenced := _FENCED.fullmatch(text):  # a transcript copied from a chat, with its code fence
        text = fenced[1]
    skipped, sample = SkippedCues(name), text[:_SAMPLE]
    if _JSON.match(sample) and not _prose_follows(sample):
        data = parse_json(text, name)
        if is_stored(data):
            return from_data(data, name)
        return assemble(read_speech_json(data, skipped), skipped, "JSON", lang)
    if sample.startswith(";FFMETADATA") or (format == "auto" and pasted.is_chapter_list(sample)):
        raise InputError(
            f"{name}: is a list of chapters, not a transcript; pass the transcript, or give --input-format"
        )
    if recognised := _recognise(sample):
        kind, reader = recognised
    elif _TRANSCRIPT_NAME.search(name) and (re.match(r"\s*(\d+\s*[\r\n]|\Z)", sample) or "-->" in sample):
        kind, reader = "subtitles", read_subtitles
    elif name.lower().endswith((".json", ".json3")) and re.search(r'\{\s*"', sample):
        parse_json(text, name)
        return None
    elif format == "transcript":
        timed = re.search(r"^\W{0,3}\d+:\d\d", sample, re.M)
        kind, reader = "a transcript", pasted.read_stamped if timed else pasted.read_dialogue
    else:
        return None
    if kind in _CUE_MARKS:
        check_count(text.count(_CUE_MARKS[kind]), name)  # sooner than parsing would find it
    return assemble(reader(text, skipped), skipped, kind, lang)


def _prose_follows(text: str) -> bool:
    """An article may open with a line of JSON. A JSON file that was cut short has no paragraphs after it."""
    return re.search(r"[}\]][ \t\r]*\n\s{0,9}[^\W\d]", text) is not None


def _recognise(sample: str) -> tuple[str, _Reader] | None:
    # A signature must come early, and outside a code fence: an article about subtitles is an article.
    head = [line.strip() for line in lines_of(sample.split("```", 1)[0]) if line.strip()][:12]
    top = "\n".join(head)
    timings = [row for row, line in enumerate(head) if is_timing(line)]
    timed = timings and ":" in head[timings[0]] and sum(map(len, head[: timings[0]])) < 200
    if any(re.match(r"WEBVTT(?:\s|$)", line) for line in head[:1]) or timed:
        return "subtitles", read_subtitles
    if top.startswith("<") and _TTML.search(sample) and "<html" not in sample.lower():
        return "TTML", read_ttml
    if _SUBSTATION.search("\n".join(head[:4])):
        return "SubStation Alpha", read_substation
    if any(map(tables.header, head[:4])):
        return "a table of times", tables.read_table
    if "```" in sample or ":" not in sample.replace("：", ":"):
        return None
    if pasted.has_stamps(sample):
        return "text with time stamps", pasted.read_stamped
    if pasted.is_dialogue(sample):
        return "a dialogue", pasted.read_dialogue
    return None
