"""Write results as JSON and as JSON Lines."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from segue.results.segments import Segment
from segue.segmentation import Segmentation
from segue.writers import json_format

# These characters are legal in JSON strings, but some programs take them for the end of a line.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def compact_json(data: Any) -> str:
    """Write `data` as JSON without spaces. JSON has no NaN or infinity, so such numbers become null."""
    try:
        written = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    except ValueError:
        written = json.dumps(_finite(data), ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _LINE_ENDS.sub(lambda match: f"\\u{ord(match[0]):04x}", written)


def _finite(data: Any) -> Any:
    """Copy `data`, with None in place of every NaN and infinity."""
    if isinstance(data, float) and not math.isfinite(data):
        return None
    if isinstance(data, dict):
        return {key: _finite(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_finite(value) for value in data]
    return data


def json_line(data: Any) -> str:
    """Write `data` as one line of JSON Lines, with its line break."""
    return compact_json(data) + "\n"


def whole(result: Segmentation) -> Iterator[str]:
    """Write the segmentation JSON on one line. Each segment is a separate piece, which saves memory."""
    separator = "{"
    for name, value in json_format.to_data(result).items():
        yield f'{separator}"{name}":'
        separator = ","
        if name == "segments":
            yield from _list_in_pieces(value)
        else:
            yield compact_json(value)
    yield "}\n"


def _list_in_pieces(items: list[Any]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        if index > 0:
            yield ","
        yield compact_json(item)
    yield "]"


def line(source: str | None, index: int, segment: Segment) -> str:
    """Write one segment as a line of JSON Lines."""
    return json_line({"source": source, "segment": index, **json_format.segment_fields(segment)})


def lines(result: Segmentation) -> Iterator[str]:
    """Write a line of JSON for each segment."""
    return (line(result.document.source, index, segment) for index, segment in enumerate(result))
