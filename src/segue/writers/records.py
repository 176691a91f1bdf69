"""JSON and JSON lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from segue.results import json_format
from segue.results.segments import Segment, SegmentationData

# Legal in JSON strings, but some programs take them for the end of a line.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


def json_line(data: Any) -> str:
    line = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return _LINE_ENDS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def whole(result: SegmentationData) -> Iterator[str]:
    """As `json_line` would write it, a segment at a time."""
    for place, (name, value) in enumerate(json_format.to_data(result).items()):
        yield f'{"," if place else "{"}"{name}":'
        if name == "segments" and value:
            yield from (("," if index else "[") + json_line(fields)[:-1] for index, fields in enumerate(value))
            yield "]"
        else:
            yield json_line(value)[:-1]
    yield "}\n"


def line(source: str | None, index: int, segment: Segment) -> str:
    return json_line({"source": source, "segment": index, **json_format.segment_fields(segment)})


def lines(result: SegmentationData) -> Iterator[str]:
    return (line(result.document.source, index, segment) for index, segment in enumerate(result))
