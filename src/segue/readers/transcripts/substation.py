"""Advanced SubStation Alpha (ASS) and SubStation Alpha (SSA)."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.markup import lines_of
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.times import parse_time

_USUAL_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_TIME = re.compile(r"\d{1,4}:\d\d?:\d\d?(?:\.\d{1,9})?")
_OVERRIDE = re.compile(r"\{([^{}]*)\}")
_LONGEST_FRAME = 0.2  # seconds
_DRAWING = re.compile(r"\\p(\d)")


def read_substation(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    """Read the dialogue events. Their order in the file means nothing, as editors often group them by style."""
    fields, in_events, cues = _USUAL_FIELDS.split(","), False, []
    for number, raw in enumerate(lines_of(text), 1):
        kind, _, rest = raw.strip().partition(":")
        if kind.startswith("[") and kind.endswith("]"):
            in_events = kind.lower() == "[events]"
        elif kind == "Format" and in_events:
            fields = [name.strip().lower() for name in rest.split(",")]
        elif kind == "Dialogue":
            event = dict(zip(fields, map(str.strip, rest.split(",", len(fields) - 1)), strict=False))
            if "text" in event and all(_TIME.fullmatch(event.get(name, "")) for name in ("start", "end")):
                start, end = parse_time(event["start"]), parse_time(event["end"])
                cues.append(Cue(_spoken(event["text"]), start, end, event.get("name") or event.get("actor")))
            else:
                skipped.add(f"line {number}", "the dialogue lacks its times or its text", raw)
    cues.sort(key=lambda cue: cue.start or 0.0)
    return with_speakers(_without_layers(cues))


def _without_layers(cues: list[Cue]) -> list[Cue]:
    """Keep one copy of a line that is drawn in several layers, or once for each frame of an animation."""
    kept: list[Cue] = []
    latest: dict[tuple[str, str | None], int] = {}  # where each line last stood in `kept`
    for cue in cues:
        index = latest.get((cue.text, cue.speaker))
        start, end = cue.start or 0.0, cue.end or 0.0
        shown_until = -math.inf if index is None else kept[index].end or 0.0
        is_next_frame = start <= shown_until and end - start < _LONGEST_FRAME
        if index is not None and (start < shown_until or is_next_frame):
            kept[index] = replace(kept[index], end=max(end, shown_until))
        else:
            latest[cue.text, cue.speaker] = len(kept)
            kept.append(cue)
    return kept


def _spoken(text: str) -> str:
    """Remove override tags, and the drawing commands that follow `\\p1`."""
    pieces = _OVERRIDE.split(text)
    kept, drawing = [pieces[0]], False
    for tags, words in zip(pieces[1::2], pieces[2::2], strict=True):
        if modes := _DRAWING.findall(tags):
            drawing = modes[-1] != "0"
        if not drawing:
            kept.append(words)
    return "".join(kept).replace("\\N", "\n").replace("\\n", "\n").replace("\\h", " ")
