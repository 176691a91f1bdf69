"""Parses the XML of captions: leniently, within a limit of depth, and without ever expanding an entity."""

import re
from xml.parsers import expat

from segue.errors import InputError
from segue.readers.transcripts.cues import SkippedCues
from segue.readers.transcripts.markup import unescape
from segue.support.files import shorten

MAX_DEPTH = 200
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
# Captioning tools write bare ampersands and HTML's entities, neither of which XML allows.
_STRAY_AMPERSAND = re.compile(r"&(?!#\d+;|#x[\da-fA-F]+;|(?:amp|lt|gt|quot|apos);)(\w{1,10};)?")


class XmlReader:
    """The base of a reader that is told of each element and each piece of text. Names come without prefixes."""

    def __init__(self, skipped: SkippedCues) -> None:
        self.skipped = skipped
        self._depth = 0
        # Namespaces are not processed, so that an undeclared prefix does no harm.
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartElementHandler = self._start_element
        self._parser.EndElementHandler = self._end_element
        self._parser.CharacterDataHandler = self.text
        self._parser.EntityDeclHandler = self._refuse_entity

    def open(self, name: str, attributes: dict[str, str]) -> None:
        """Handle the start of an element."""
        raise NotImplementedError

    def close(self, name: str) -> None:
        """Handle the end of an element."""
        raise NotImplementedError

    def text(self, text: str) -> None:
        """Handle a piece of text."""
        raise NotImplementedError

    def parse(self, content: str) -> None:
        """Read the XML to its end, or as far as it is well formed."""
        body = _STRAY_AMPERSAND.sub(_repaired, _FORBIDDEN.sub(" ", content.lstrip()))
        try:
            self._parser.Parse(body.encode("utf-8", "replace"), True)
        except expat.ExpatError as error:
            self.skip(f"the XML breaks off ({expat.ErrorString(error.code)}), and all after it")

    def skip(self, fault: str) -> None:
        """Report a damaged cue on the current line."""
        self.skipped.add(f"line {self._parser.CurrentLineNumber}", fault)

    def _start_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError(f"{self.skipped.name}: is nested over {MAX_DEPTH} deep, the limit; export it again")
        self.open(tag.rpartition(":")[2], {key.rpartition(":")[2]: value for key, value in attributes.items()})

    def _end_element(self, tag: str) -> None:
        self._depth -= 1
        self.close(tag.rpartition(":")[2])

    def _refuse_entity(self, entity: str, *_: object) -> None:
        raise InputError(
            f"{self.skipped.name}: declares the XML entity {shorten(entity)}, and entities are never expanded; "
            "remove its DOCTYPE"
        )


def _repaired(ampersand: re.Match[str]) -> str:
    character = unescape(ampersand[0])
    return f"&#{ord(character)};" if len(character) == 1 else "&amp;" + ampersand[0][1:]
