"""Advanced SubStation Alpha (ASS) and SubStation Alpha (SSA)."""

import re
from collections.abc import Iterator

from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.subtitles import lines_of, parse_time

_USUAL_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_TIME = re.compile(r"\d{1,4}:\d\d?:\d\d?(?:\.\d{1,9})?")
_OVERRIDE = re.compile(r"\{([^{}]*)\}")
_DRAWING = re.compile(r"\\p(\d)")


def read_substation(text: str, skipped: SkippedCues) -> Iterator[Cue]:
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
                skipped.add(f"line {number}", "the dialogue lacks its times or its text")
    return with_speakers(cues)


def _spoken(text: str) -> str:
    """Without override tags, and without the drawing commands that follow `\\p1`."""
    pieces = _OVERRIDE.split(text)
    kept, drawing = [pieces[0]], False
    for tags, words in zip(pieces[1::2], pieces[2::2], strict=True):
        if modes := _DRAWING.findall(tags):
            drawing = modes[-1] != "0"
        kept.append("" if drawing else words)
    return "".join(kept).replace("\\N", "\n").replace("\\n", "\n").replace("\\h", " ")
