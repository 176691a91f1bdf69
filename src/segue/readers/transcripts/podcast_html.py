"""Podcasting 2.0's HTML transcripts: `<cite>` names the speaker, `<time>` gives the start, and `<p>` the words."""

from html.parser import HTMLParser

from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.times import stated_seconds
from segue.support.files import shorten

_PARTS = ("cite", "time", "p")


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[tuple[str, list[str]]] = []  # each element's name and text
        self._open: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        is_title_in_speech = tag == "cite" and self._open == "p" and "".join(self.parts[-1][1]).strip()
        if tag in _PARTS and not is_title_in_speech:
            self.parts.append((tag, []))
            self._open = tag
        elif tag == "br":
            self.handle_data(" ")
        elif tag in ("script", "style"):
            self._open = None

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open:
            self._open = None

    def handle_data(self, data: str) -> None:
        if self._open:
            self.parts[-1][1].append(data)


def read_podcast_html(text: str, skipped: SkippedCues) -> list[Cue]:
    """Read the turns. Paragraphs above the first time are a title, and are left out."""
    parser = _Parser()
    parser.feed(text)
    parser.close()
    turns: list[tuple[float, str | None, list[str]]] = []
    start, speaker, opens_turn = None, None, False
    for number, (name, texts) in enumerate(parser.parts, 1):
        content = "".join(texts).strip()
        if name == "cite":
            speaker, opens_turn = content.removesuffix(":"), True
        elif name == "time" and (seconds := stated_seconds(content)) is not None:
            start, opens_turn = seconds, True
        elif name == "time":
            skipped.add(f"element {number}", f"{shorten(content, 30)} is not a time")
        elif start is not None:
            if opens_turn:
                turns.append((start, speaker, []))
            turns[-1][2].append(content)
            opens_turn = False
    return [Cue(" ".join(paragraphs), start, speaker=speaker) for start, speaker, paragraphs in turns]
