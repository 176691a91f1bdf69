"""Reads the ways in which transcripts write a time."""

import re
from collections.abc import Sequence

_FRAMES_A_SECOND = 30  # assumed for a time code, whose frame rate is not stated; the error is a fraction of a second
_CLOCK = re.compile(r"\d{1,4}(?::\d{1,2}){1,2}(?:[.,]\d{1,9}|[:;]\d{2,3})?")
_NUMBER = r"\d{1,18}(?:[.,]\d{1,18})?"
_WITH_UNITS = re.compile(
    rf"(?:PT)?(?:({_NUMBER}) ?h ?)?(?:({_NUMBER}) ?m(?:in)? ?)?(?:({_NUMBER}) ?s(?:ec)?)?(?:({_NUMBER}) ?ms)?", re.I
)


def parse_time(stamp: str) -> float:
    """Convert a clock time such as `1:02:03.5`, or a bare number, to seconds.

    A fourth field holds milliseconds if it has three digits, and frames if it has two.
    """
    fields = stamp.replace(",", ".").replace(";", ":").split(":")
    fraction = 0.0
    if len(fields) == 4:
        last = fields.pop()
        fraction = int(last) / 1000 if len(last) == 3 else min(int(last) / _FRAMES_A_SECOND, 0.99)
    seconds = 0.0
    for field in fields:
        seconds = 60 * seconds + float(field)
    return seconds + fraction


def stated_seconds(value: str) -> float | None:
    """Convert a time that states its unit: `1:02.5`, `62.5s`, `1m2.5s` or `PT1M2.5S`. Anything else gives None."""
    if _CLOCK.fullmatch(value):
        return parse_time(value)
    match = _WITH_UNITS.fullmatch(value)
    if not match or not any(match.groups()):
        return None
    parts = zip(match.groups(), (3600, 60, 1, 0.001), strict=True)
    return sum(parse_time(amount) * unit for amount, unit in parts if amount)


def are_appointments(stamps: Sequence[str]) -> bool:
    """Say whether these are the hours and minutes of a programme, such as 9:00, 9:45 and 10:30."""
    return all(re.fullmatch(r"(?:0?[5-9]|1\d|2[0-3]):[0-5][05]", stamp) for stamp in stamps)


def as_clock(seconds: float) -> str:
    """Write a time for a message, as `1:02:03`."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
