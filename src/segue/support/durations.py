"""Lengths of time, as people type and read them."""

import math
import re

from segue.errors import LimitError, OptionName
from segue.support.files import shorten

_NUMBER = r"\d{1,9}(?:\.\d+)?"
_UNITS = re.compile(rf"(?:({_NUMBER}) ?h(?:rs?)? ?)?(?:({_NUMBER}) ?m(?:in)? ?)?(?:({_NUMBER}) ?(?:s|sec)?)?")
_CLOCK = re.compile(r"(?:(\d{1,5}):(?=[0-5]?\d:))?(\d{1,5}):([0-5]\d(?:\.\d+)?)")


def seconds(value: object, name: str) -> float:
    """Convert the option `name` to seconds: a number, or text such as `90s`, `5m`, `1h30m`, `1:30` or `1:02:03`."""
    if isinstance(value, str):
        text = value.strip().lower()
        match = _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)
        if match and text:
            hours, minutes, rest = (float(part or 0) for part in match.groups())
            return 3600 * hours + 60 * minutes + rest
    elif hasattr(value, "__float__") and not isinstance(value, bool) and 0 <= float(value) < math.inf:
        return float(value)
    raise LimitError(OptionName(name, shorten(value)), " is not a length of time; write it like 90, 90s, 5m or 1:30")


def format_time(time: float) -> str:
    """Write seconds as `4:05` or `1:04:05`. They are rounded down, so that a jump to that time misses no word."""
    minutes, rest = divmod(int(time), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def clock_time(time: float) -> str:
    """Write a time as `01:02:03.450`."""
    whole, thousandths = divmod(round(1000 * time), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{thousandths:03}"
