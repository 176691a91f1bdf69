"""The `read` functions of the transcript formats' rows: each takes an input and gives a document."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from segue.document import Document
from segue.readers.inputs import Input
from segue.readers.transcripts.assembly import assemble
from segue.readers.transcripts.cues import Cue, SkippedCues, check_count
from segue.readers.transcripts.markup import lines_of
from segue.readers.transcripts.signatures import unfenced
from segue.results.json_reading import parse_json


def _read(source: Input, reader: Callable[[str, SkippedCues], Iterable[Cue]], kind: str, cue_mark: str) -> Document:
    """Run a reader. Counting `cue_mark` finds a file that is over the limit sooner than parsing would."""
    text, skipped = unfenced(source.text), SkippedCues(source.name)
    check_count(text.count(cue_mark), source.name)
    return assemble(reader(text, skipped), skipped, kind, source.lang)


def subtitles(source: Input) -> Document:
    from segue.readers.transcripts.subtitles import read_subtitles

    return _read(source, read_subtitles, "subtitles", "-->")


def substation(source: Input) -> Document:
    from segue.readers.transcripts.substation import read_substation

    return _read(source, read_substation, "SubStation Alpha", "Dialogue:")


def ttml(source: Input) -> Document:
    from segue.readers.transcripts.ttml import read_ttml

    return _read(source, read_ttml, "TTML", "</p>")


def timedtext(source: Input) -> Document:
    from segue.readers.transcripts.timedtext import read_timedtext

    return _read(source, read_timedtext, "YouTube's timed text", "</")


def sami(source: Input) -> Document:
    from segue.readers.transcripts.sami import read_sami

    return _read(source, read_sami, "SAMI", "<SYNC")


def podcast_html(source: Input) -> Document:
    from segue.readers.transcripts.podcast_html import read_podcast_html

    return _read(source, read_podcast_html, "a podcast's HTML transcript", "<time")


def lrc(source: Input) -> Document:
    from segue.readers.transcripts.lrc import read_lrc

    return _read(source, read_lrc, "LRC", "[")


def table(source: Input) -> Document:
    from segue.readers.transcripts.tables import read_table

    return _read(source, read_table, "a table of times", "\n")


def turns(source: Input) -> Document:
    from segue.readers.transcripts.turns import read_turns

    document = _read(source, read_turns, "a typed transcript", "\n")
    front_matter = re.match(r"\s*---[ \t]*\r?\n((?:.*\n){1,200}?)---", source.sample)
    title = front_matter and re.search(r"^title: *([^\s>|].*)", front_matter[1], re.M)
    return replace(document, title=title[1].strip().strip("\"'")) if title else document


def speech_json(source: Input) -> Document:
    """Read a service's JSON, or timed records as JSON lines."""
    from segue.readers.transcripts.speech_json import read_speech_json

    data = _parsed(unfenced(source.text), source.name)
    skipped = SkippedCues(source.name)
    return assemble(read_speech_json(data, skipped), skipped, "JSON", source.lang)


def _parsed(text: str, name: str) -> Any:
    """Parse one JSON value, or JSON lines as a list."""
    if not re.match(r"\s*+\{[^\r\n]*\}[ \t]*[\r\n]\s*+\{", text):
        return parse_json(text, name)
    return [parse_json(line, f"{name}:{number}") for number, line in enumerate(lines_of(text), 1) if line.strip()]
