"""The names under which speech-to-text services and spreadsheets keep a record's words, times and speaker.

Names are compared in lower case, without punctuation and without a unit, so `start` stands for `Start (s)` and
`start_ms` too. Each list is in order of preference.
"""

import re

TEXT = tuple(
    """punctuatedword body word text display displaytext transcript content value utterance sentence caption subtitle
    segment transcription speech dialogue line transcripttext spokentext segmenttext captiontext subtitletext words
    lines""".split()
)
START = tuple(
    """start starttime begin begintime startoffset starttimestamp starttimecode starttimeoffset beginoffset audiostart
    offset from ts t0 tstart time timestamp timecode in""".split()
)
END = tuple(
    """end endtime endoffset endtimestamp endtimecode endtimeoffset audioend stop stoptime to endts t1 tend
    resultendtime resultendoffset out""".split()
)
DURATION = ("duration", "dur")
SPEAKER = tuple(
    """speakername speakerdisplayname speaker speakerlabel speakerid speakertag spk participant
    participantrole""".split()
)
CHANNEL = ("channel", "channeltag", "channellabel", "channelindex", "channelid")
CHILDREN = ("displaywords", "words", "elements", "items", "result", "timestamps", "sentences")

_UNIT = re.compile(
    r"(?P<name>.+?)(?:in)?(?:(?P<milli>ms|msec|millis|milliseconds)|(?P<tick>ticks)|(?P<second>s|secs?|seconds)"
    r"|(?:h?h)?mmss\w*)"
)
_TIMES = frozenset((*START, *END, *DURATION))


def field_name(key: str) -> tuple[str, float | None]:
    """Give a field's name in the form of the lists above, and the unit in seconds that it states, if any."""
    name = re.sub(r"[\W_]", "", key[:80].lower())
    if name in ("t0", "t1"):  # whisper.cpp's bindings count in hundredths of a second
        return name, 0.01
    match = _UNIT.fullmatch(name)
    if name in _TIMES or name in ("offsets", "timestamps") or not match:
        return name, None
    stem = "begin" if match["name"] == "beg" else match["name"]
    if stem not in _TIMES:
        return name, None
    if match["milli"]:
        return stem, 1e-3
    return stem, 1e-7 if match["tick"] else 1.0
