"""YouTube's XML captions: `<transcript>` in seconds (srv1), and `<timedtext>` in milliseconds (srv2 and srv3)."""

from collections.abc import Iterator

from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.markup import caption_text
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.xml_parser import XmlReader


class _Reader(XmlReader):
    def __init__(self, skipped: SkippedCues) -> None:
        super().__init__(skipped)
        self.cues: list[Cue] = []
        self._end: float | None = None
        self._pieces: list[tuple[float, list[str]]] = []  # of the open caption: a start time and its text
        self._previous: list[Cue] = []

    def open(self, name: str, attributes: dict[str, str]) -> None:
        try:
            if name in ("p", "text"):
                start_key, duration_key, unit = ("start", "dur", 1) if "start" in attributes else ("t", "d", 1000)
                start = float(attributes.get(start_key, 0)) / unit
                self._end = start + float(attributes[duration_key]) / unit if duration_key in attributes else None
                self._pieces = [(start, [])]
            elif name == "s" and "t" in attributes and self._pieces:  # a word, timed from the caption's start
                self._pieces.append((self._pieces[0][0] + float(attributes["t"]) / 1000, []))
            elif name == "br":
                self.text("\n")
        except ValueError:
            self.skip("its time is not a number")

    def text(self, text: str) -> None:
        if self._pieces:
            self._pieces[-1][1].append(text)

    def close(self, name: str) -> None:
        if name not in ("p", "text") or not self._pieces:
            return
        ends = [*(start for start, _ in self._pieces[1:]), self._end]
        # The text is HTML that was escaped once more to stand in XML. Styled captions are padded with U+200B.
        cues = [
            Cue(caption_text("".join(texts)).replace("\u200b", ""), start, end)
            for (start, texts), end in zip(self._pieces, ends, strict=True)
        ]
        if cues != self._previous:  # a styled caption is drawn in several layers
            self.cues += cues
        self._previous, self._pieces = cues, []


def read_timedtext(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    """Read the captions, with the times of single words where srv3 gives them."""
    reader = _Reader(skipped)
    reader.parse(text)
    return with_speakers(reader.cues)
