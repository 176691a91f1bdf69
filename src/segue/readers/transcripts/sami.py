"""SAMI: loose HTML in which each `<SYNC Start=milliseconds>` replaces the caption on the screen."""

import re
from collections.abc import Iterator
from dataclasses import replace

from segue.errors import warn
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.markup import LINE_BREAK, unescape, without_tags
from segue.readers.transcripts.speakers import with_speakers

_SYNC = re.compile(r"<sync\b([^<>]*)>", re.I)
_PARAGRAPH = re.compile(r"<p\b([^<>]*)>", re.I)
_COMMENT = re.compile(r"<!--(?:[^-]|-(?!->))*+(?:-->)?")
_TAG = re.compile(r"</?[a-z][^<>]*>", re.I)


def _attribute(attributes: str, name: str) -> str:
    match = re.search(rf"""\b{name}\s*=\s*["']?([\w.-]+)""", attributes, re.I)
    return match[1].upper() if match else ""


def _words(markup: str) -> str:
    return unescape(_TAG.sub("", without_tags(LINE_BREAK.sub("\n", " ".join(markup.split())))))


def read_sami(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    """Read the captions. A file may hold several languages, one class for each; the first is read."""
    _, *parts = _SYNC.split(_COMMENT.sub("", text))
    tracks: dict[str, list[Cue]] = {}
    track_name = ""
    for number, (attributes, body) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        milliseconds = re.match(r"\d{1,12}", _attribute(attributes, "start"))
        if not milliseconds:
            skipped.add(f"cue {number}", "it has no valid start")
            continue
        start, speaker = int(milliseconds[0]) / 1000, None
        bare, *paragraphs = _PARAGRAPH.split(body)
        if bare.strip() or not paragraphs:
            paragraphs = ["", bare, *paragraphs]
        for properties, markup in zip(paragraphs[::2], paragraphs[1::2], strict=True):
            if _attribute(properties, "id") == "SOURCE":
                speaker = _words(markup).strip().removesuffix(":")
                continue
            track_name = _attribute(properties, "class") or track_name
            track = tracks.setdefault(track_name, [])
            if track and track[-1].start != start:
                track[-1] = replace(track[-1], end=start)
            track.append(Cue(_words(markup), start, speaker=speaker))
    spoken = [name for name, track in tracks.items() if any(cue.text.strip() for cue in track)]
    if len(spoken) > 1:
        warn(
            f"{skipped.name}: holds captions of {len(spoken)} classes ({', '.join(spoken[:5])}), and only the first "
            "was read; to read another language, export it as a file of its own"
        )
    return with_speakers(tracks[spoken[0]] if spoken else [])
