"""What meeting tools and recognisers print around the speech, and the layouts that are peculiar to one of them."""

import re

# The word "transcript" begins so in the languages in which Teams and Google Meet are most used.
_TRANSCRIPT = r"(?i:tran?s[ck]ri|trascri|transkryp|транскри|расшифровк|文字起こし|转录|轉錄|逐字稿|스크립트)"

# A rule, a linked table of contents, a service's credit, or a recogniser's progress.
NOT_SPEECH = re.compile(
    r"[-=*_]{3,}$|[>\\]$|\|[-|: ]+$|[-*] \[\[?\d+:\d\d[^()]*\]\(#|</?(?:details|summary)\b.{0,200}>$"
    r"|Transcribed by (?:https?://)?\S+$|_?This editable transcript was comp|AI-generated content may be incorrect$"
    r"|.{1,100} (?:started|stopped) transcription$|(?:whisper|ggml|output|system)_\w+ ?:|main: (?:proc|WARN)"
    r"|Detect(?:ed|ing) language|Processing (?:audio|segment) |\d{1,3}%\||Transcription speed: "
)
MENTIONS_TRANSCRIPT = re.compile(_TRANSCRIPT)
# The heading between a page's notes and its speech, such as "Full Transcript" or "📖 Transcripción".
TRANSCRIPT_HEADING = re.compile(rf"\W{{0,4}}(?![a-z])(?:\w+ ){{0,2}}{_TRANSCRIPT}\w*(?i: below)?[:*]*")
# Google Meet's "Transcription ended after 01:03:07", in English and in any other language.
ENDED = re.compile(r"(?:Transcription|Meeting) ended after (\d\d:\d\d:\d\d)\W*")
ENDED_IN_ANY_LANGUAGE = re.compile(rf"(?=.*{_TRANSCRIPT})[^\d:]{{0,60}}(\d\d:\d\d:\d\d)[^\d:]{{0,30}}")

_SPOKEN_TIME = r"(?:(\d{1,2}) hours? )?(\d{1,2}) minutes?(?: (\d{1,2}) seconds?)?"
_PANE_CAPTION = re.compile(rf"{_SPOKEN_TIME}\d{{1,2}}(?::\d\d){{1,2}}")
_PANE_ENTRY = re.compile(rf"(.{{1,100}}?) {_SPOKEN_TIME}")


def without_teams_pane(lines: list[str]) -> list[str]:
    """Rewrite text that was copied from Teams' transcript pane in the layout of its exports.

    The pane heads each turn with the speaker's initials, the name and `0 minutes 3 seconds0:03`, and each entry with
    `Name 0 minutes 3 seconds`, for screen readers. The lines keep their numbers.
    """
    captions = [row for row, line in enumerate(lines) if "minute" in line and _PANE_CAPTION.fullmatch(line.strip())]
    if not captions:
        return lines
    rewritten = list(lines)
    for row, line in enumerate(lines):
        if entry := _PANE_ENTRY.fullmatch(line.strip()):
            hours, minutes, seconds = (int(amount or 0) for amount in entry.groups()[1:])
            rewritten[row] = f"{entry[1]}   {hours}:{minutes:02}:{seconds:02}"
    for row in captions:
        rewritten[row] = ""
        above = [other for other in range(max(0, row - 4), row) if lines[other].strip()]
        if above:
            rewritten[above.pop()] = ""  # the name
        if above and re.fullmatch(r"[A-Z]{1,3}", lines[above[-1]].strip()):
            rewritten[above[-1]] = ""
    return rewritten
