"""Timed pieces of speech, which every transcript reader gives, and the record of what a reader left out."""

from dataclasses import dataclass

from segue.document import Omission
from segue.errors import InputError, warn

MAX_CUES = 2_000_000
WORDS_A_SECOND = 2.5  # stands in for an end time that the source does not give
_REPORTED = 5


@dataclass(frozen=True, slots=True)
class Cue:
    """A caption, a turn or a single word.

    Attributes:
        text: The spoken words.
        start: When they start, in seconds, or None in a transcript without times.
        end: When they end, if the source says.
        speaker: Who speaks. None continues the turn of the cue before.
        turn: Whether the speaker changes here, perhaps to one who has no name.
        story: Whether a new story starts here, which television captions mark with `>>>`.
        continues: Whether this cue stays directly after the one before it when cues are put in order of time.
        heading: The level and title of a heading that stands above this cue.
        attached: Whether it follows the cue before without a space, as most Thai words do.
    """

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    turn: bool = False
    story: bool = False
    continues: bool = False
    heading: tuple[int, str] | None = None
    attached: bool = False


class SkippedCues:
    """Collects what is left out of the input called `name`. Damaged cues get one warning at the end."""

    def __init__(self, name: str, is_live: bool = False) -> None:
        self.name = name
        self.first: list[str] = []
        self.count = 0
        self.omissions: list[Omission] = []
        self._is_live = is_live  # a stream may never end, so it keeps no list

    def omit(self, reason: str, text: str) -> None:
        """Record some text that is not speech, and what it was taken for."""
        if not self._is_live and text.strip():
            self.omissions.append(Omission(reason, " ".join(text.split())))

    def add(self, place: str, fault: str, text: str = "") -> None:
        """Record where a damaged cue stands, what is wrong with it, and its text."""
        self.omit("damaged cue", text)
        self.count += 1
        if len(self.first) < _REPORTED:
            self.first.append(f"{place}: {fault}")

    def report(self) -> None:
        """Warn of the damaged cues, if there were any."""
        if self.count:
            more = f"; and {self.count - len(self.first)} more" if self.count > len(self.first) else ""
            cues = "1 damaged cue" if self.count == 1 else f"{self.count} damaged cues"
            warn(f"{self.name}: left out {cues} and read the rest ({'; '.join(self.first)}{more})")


def check_count(cues: int, name: str) -> None:
    """Refuse a transcript that has more cues than the limit."""
    if cues > MAX_CUES:
        raise InputError(f"{name}: has over {MAX_CUES:,} cues, which is the limit; split the file")
