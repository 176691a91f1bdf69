"""What meeting tools and recognisers print around the speech, and the layouts that are peculiar to one of them."""

import re

from segue.readers.transcripts.speakers import is_name_line
from segue.readers.transcripts.times import as_clock
from segue.text.sentences import ends_sentence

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

_SPOKEN_TIME = r"(?:(\d{1,2}) hours?,? )?(\d{1,2}) minutes?(?:,? (\d{1,2}) seconds?)?"
SPELLED_TIME = re.compile(r"(?:\d{1,2} (?:hour|minute|second)s?,? ?){1,3}")
_PANE_CAPTION = re.compile(rf"{_SPOKEN_TIME}\d{{1,2}}(?::\d\d){{1,2}}")
_PANE_ENTRY = re.compile(rf"(.{{1,100}}?) {_SPOKEN_TIME}")
_INITIALS = re.compile(r"[A-Z]{1,3}")


def without_teams_pane(lines: list[str]) -> list[str]:
    """Rewrite text that was copied from Teams' transcript pane in the layout of its exports.

    The pane heads each turn with the speaker's initials, the name and `0 minutes 3 seconds0:03`, and each entry with
    `Name 0 minutes 3 seconds`, for screen readers. A copy may hold only one of the two. Lines keep their numbers.
    """
    if not any(" minute" in line or " hour" in line for line in lines):
        return lines
    rows = [row for row, line in enumerate(lines) if line.strip()]
    texts = [lines[row].strip() for row in rows]
    heads = {index: head for index in range(len(texts) - 1) if (head := _pane_head(texts, index))}
    if not any(map(_PANE_CAPTION.fullmatch, texts)) and not _head_turns(heads, texts):
        return lines
    rewritten = list(lines)
    for index, (name, seconds, size) in heads.items():
        if size > 1 and index >= size and _INITIALS.fullmatch(texts[index - size]):
            size += 1
        for row in rows[index - size + 1 : index]:
            rewritten[row] = ""
        is_repeated = index + 1 in heads and heads[index + 1][1] == seconds
        rewritten[rows[index]] = "" if is_repeated else f"{name}   {as_clock(seconds)}"
    return rewritten


def _pane_head(texts: list[str], index: int) -> tuple[str, int, int] | None:
    """Give the name, the time in seconds and the number of lines of a turn's head that ends at this line, or None."""
    text = texts[index]
    if not text[-1].isdigit() and not text.endswith(("minute", "minutes", "second", "seconds")):
        return None
    if time := _PANE_CAPTION.fullmatch(text) or re.fullmatch(_SPOKEN_TIME, text):
        if not index or not any(map(str.isalpha, texts[index - 1])):  # YouTube's panel has a time there
            return None
        name, amounts, size = texts[index - 1], time.groups(), 2
    elif entry := _PANE_ENTRY.fullmatch(text):
        name, amounts, size = entry[1], entry.groups()[1:], 1
    else:
        return None
    hours, minutes, seconds = (int(amount or 0) for amount in amounts)
    return (
        (name, 3600 * hours + 60 * minutes + seconds, size) if is_name_line(name) or _is_speaker(name, texts) else None
    )


def _is_speaker(name: str, texts: list[str]) -> bool:
    """Say whether words that do not look like a name head a turn near the start, on a line of their own."""
    return len(name.split()) <= 6 and not ends_sentence(name) and name in texts[:2000]


def _head_turns(heads: dict[int, tuple[str, int, int]], texts: list[str]) -> bool:
    """Say whether these are the heads of turns, and not the times of a recipe or a race: they rise, and have words."""
    times = [seconds for _, seconds, _ in heads.values()]
    taken = {index - above for index, (_, _, size) in heads.items() for above in range(size)}
    with_words = sum(index + 1 not in taken and "second" in texts[index] for index in heads)
    return len(times) > 1 and times == sorted(times) and times[0] < 600 and 2 * with_words > len(times)
