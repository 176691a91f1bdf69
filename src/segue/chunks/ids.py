"""The ids of chunks, by which an index can tell the chunks that it already holds."""

import hashlib
import os
import re
from collections import Counter

from segue.support.files import encode, expand_home

_PART_MARK = re.compile(r"[#:]|\Z")  # as in "records.jsonl:3" and "report.pdf#page=2"


def full_source(source: str) -> str:
    """Give the same name for a file however its path was typed. A name that is not a file's stays as it is."""
    for mark in reversed(list(_PART_MARK.finditer(source))):
        path = expand_home(source[: mark.start()])
        if os.path.isfile(path):
            # A link keeps its own name, since a folder may hold both it and its target.
            folder, name = os.path.split(path)
            return os.path.join(os.path.realpath(folder), name) + source[mark.start() :]
    return source.removeprefix("./")


class Ids:
    """Gives each text a hash that also depends on `origin`, and on how often it has been given that text before."""

    def __init__(self, origin: str) -> None:
        self._origin = hashlib.sha256(encode(origin)).digest()
        self._seen: Counter[bytes] = Counter()

    def next_for(self, text: str) -> str:
        """Give the hash in hexadecimal digits."""
        digest = hashlib.sha256(self._origin + encode(text)).digest()
        self._seen[digest] += 1
        return hashlib.sha256(digest + b"%d" % self._seen[digest]).hexdigest()
