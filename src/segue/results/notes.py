"""What a language model has written about a whole text, for show notes and minutes."""

from typing import Literal, NamedTuple

ItemKind = Literal["decision", "action"]


class MinuteItem(NamedTuple):
    """A decision or an action of a meeting."""

    sentence: int  # the one that it rests on
    kind: ItemKind
    text: str
    owner: str | None = None  # who is to do an action, if the meeting says


class Notes(NamedTuple):
    """The parts of a result that belong to no one segment, and so hold however the text is cut."""

    title: str = ""
    description: str = ""
    minutes: tuple[MinuteItem, ...] | None = None  # None if they were never taken


NO_NOTES = Notes()
