"""Timed Text Markup Language, also known as DFXP."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.parsers import expat

from segue.errors import InputError
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.subtitles import unescape
from segue.support.files import shorten

MAX_DEPTH = 200
_CLOCK = re.compile(r"(\d{1,4}):(\d\d):(\d\d(?:[.,]\d{1,9})?)(?::(\d{1,4})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,18}(?:\.\d{1,18})?)(h|ms|m|s|f|t)?")
_NOT_SPEECH = ("head", "metadata", "desc", "title", "copyright")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
# Captioning tools write bare ampersands and HTML's entities, neither of which XML allows.
_STRAY_AMPERSAND = re.compile(r"&(?!#\d+;|#x[\da-fA-F]+;|(?:amp|lt|gt|quot|apos);)(\w{1,10};)?")


@dataclass(frozen=True)
class _Scope:
    name: str = ""
    start: float = 0.0
    end: float | None = None
    agent: str | None = None
    timed: bool = False
    spoken: bool = False  # inside a paragraph
    hidden: bool = False


class _Reader:
    def __init__(self, skipped: SkippedCues) -> None:
        # Without namespace processing, so that an undeclared prefix does no harm.
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler = self._open
        self.parser.EndElementHandler = self._close
        self.parser.CharacterDataHandler = self._text
        self.parser.EntityDeclHandler = self._refuse_entity
        self.skipped = skipped
        self.scopes = [_Scope()]
        self.units = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001, "f": 1 / 30, "t": 1.0}
        self.agents: dict[str | None, str] = {}
        self.pieces: list[tuple[_Scope, list[str]]] = []
        self._paragraph_start = 0

    def _refuse_entity(self, entity: str, *_: object) -> None:
        raise InputError(
            f"{self.skipped.name}: declares the XML entity {shorten(entity)}, and entities are never expanded; "
            "remove its DOCTYPE"
        )

    def _time(self, value: str) -> float:
        if clock := _CLOCK.fullmatch(value.strip()):
            seconds = 3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3].replace(",", "."))
            return seconds + int(clock[4] or 0) * self.units["f"]
        if offset := _OFFSET.fullmatch(value.strip()):
            return float(offset[1]) * self.units[offset[2] or "s"]
        raise ValueError(f"{shorten(value, 30)} is not a time")

    def _rates(self, attributes: dict[str, str]) -> None:
        try:
            above, below = map(float, attributes.get("frameRateMultiplier", "1 1").split())
            self.units["f"] = below / above / float(attributes.get("frameRate", 30))
            if "tickRate" in attributes:
                self.units["t"] = 1 / float(attributes["tickRate"])
            elif "frameRate" in attributes:
                self.units["t"] = self.units["f"] / float(attributes.get("subFrameRate", 1))
        except (ValueError, ZeroDivisionError):
            raise InputError(f"{self.skipped.name}: its frame or tick rate is not valid; export it again") from None

    def _open(self, tag: str, qualified: dict[str, str]) -> None:
        if len(self.scopes) > MAX_DEPTH:
            raise InputError(f"{self.skipped.name}: is nested over {MAX_DEPTH} deep, the limit; export it again")
        name, parent = tag.rpartition(":")[2], self.scopes[-1]
        attributes = {key.rpartition(":")[2]: value for key, value in qualified.items()}
        if name == "tt":
            self._rates(attributes)
        scope = replace(
            parent,
            name=name,
            agent=attributes.get("id" if name == "agent" else "agent", parent.agent),
            spoken=parent.spoken or name == "p",
            hidden=parent.hidden or name in _NOT_SPEECH,
        )
        try:
            if "begin" in attributes:  # times count from the parent's start
                scope = replace(scope, start=parent.start + self._time(attributes["begin"]), timed=True)
            if "end" in attributes:
                scope = replace(scope, end=parent.start + self._time(attributes["end"]), timed=True)
            elif "dur" in attributes:
                scope = replace(scope, end=scope.start + self._time(attributes["dur"]), timed=True)
        except ValueError as error:
            self.skipped.add(f"line {self.parser.CurrentLineNumber}", str(error))
            scope = replace(scope, hidden=True)
        self.scopes.append(scope)
        if name == "p":
            self._paragraph_start = len(self.pieces)
        elif name == "br" and len(self.pieces) > self._paragraph_start:
            self.pieces[-1][1].append("\n")

    def _close(self, _: str) -> None:
        self.scopes.pop()

    def _text(self, text: str) -> None:
        scope = self.scopes[-1]
        if scope.name == "name" and scope.agent:
            self.agents[scope.agent] = self.agents.get(scope.agent, "") + text
        elif scope.spoken and not scope.hidden:
            latest = self.pieces[-1][0] if len(self.pieces) > self._paragraph_start else None
            same = latest and (latest.start, latest.agent) == (scope.start, scope.agent)
            if not same and text.strip():
                self.pieces.append((scope, []))
            if latest or text.strip():
                self.pieces[-1][1].append(text.replace("\n", " "))


def read_ttml(text: str, skipped: SkippedCues) -> Iterator[Cue]:
    def repaired(match: re.Match[str]) -> str:
        character = unescape(match[0])
        return f"&#{ord(character)};" if len(character) == 1 else "&amp;" + match[0][1:]

    reader = _Reader(skipped)
    body = _STRAY_AMPERSAND.sub(repaired, _FORBIDDEN.sub(" ", text.lstrip()))
    try:
        reader.parser.Parse(body.encode("utf-8", "replace"), True)
    except expat.ExpatError as error:
        skipped.add(f"line {error.lineno}", f"the XML breaks off ({expat.ErrorString(error.code)}), and all after it")
    timed = any(scope.timed for scope, _ in reader.pieces)
    return with_speakers(
        [
            Cue("".join(words), s.start if timed else None, s.end, reader.agents.get(s.agent, s.agent))
            for s, words in reader.pieces
        ]
    )
