"""Recognises and reads a segmentation that Segue saved, wherever a document may be given."""

import json
import re

from segue.readers.inputs import Input
from segue.results.json_reading import is_stored, parse_json, stored_fields
from segue.segmentation import Segmentation

_OPENS_OBJECT = re.compile(rb"[\s\0\xef\xbb\xbf\xff\xfe]*\{")  # after any byte-order mark


def saved_result(source: Input) -> Segmentation | None:
    """Give the result that an input holds, or None if it holds anything else."""
    if not _OPENS_OBJECT.match(source.head):
        return None
    content = source.text if source.is_string or source.encoding else source.data
    try:
        data = json.loads(content)
    except UnicodeDecodeError:
        if not all(b'"%s"' % field in source.data for field in (b"version", b"model", b"segments", b"sentences")):
            return None
        data = parse_json(content, source.name)  # this refuses it: the encoding of our own JSON is never guessed
    except (ValueError, RecursionError):
        return None
    if not is_stored(data):
        return None
    if isinstance(content, bytes):
        source.decoded_as = json.detect_encoding(content)
    return Segmentation(**stored_fields(data, source.name))
