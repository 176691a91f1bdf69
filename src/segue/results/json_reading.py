"""Check the fields of a segmentation JSON, which a person may have edited, and rebuild the result from them."""

import json
from typing import Any, get_args

import numpy as np

from segue.cutting.limits import Limits
from segue.document import GUESSED, Block, BlockKind, Document, Heading
from segue.errors import InputError
from segue.evidence import Evidence, ModelId, ProposedTitle, Topics
from segue.results.edits import NO_CHUNK_CUTS, NO_EDITS, ChunkCuts, Edits
from segue.results.notes import NO_NOTES, ItemKind, MinuteItem, Notes
from segue.support.arrays import Floats, Ints
from segue.support.files import shorten
from segue.text.languages import check_language, guess

VERSION = 1


class DamagedFieldError(Exception):
    """A field holds a value that no result could have. The message says which."""


def is_stored(data: object) -> bool:
    """Tell whether parsed JSON claims to be a segmentation, of any version."""
    return isinstance(data, dict) and {"version", "model", "segments"} <= data.keys()


def parse_json(text: str | bytes, name: str) -> Any:
    """Parse JSON text, or raise an `InputError` that names the file and the place of the fault."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: is not valid UTF-8 at byte {error.start}; save it as UTF-8") from None
    except (RecursionError, ValueError):
        fault = "it is nested too deeply, or holds a number with too many digits"
    raise InputError(f"{name}: is not valid JSON ({fault}); if it was cut short, export or save it again")


def stored_fields(data: Any, name: str) -> dict[str, Any]:
    """Give the arguments that rebuild a result from parsed JSON, or say what is wrong with the file `name`."""
    if not is_stored(data):
        raise InputError(f"{name}: is not a segmentation; make one with  segue split FILE --format json")
    if data["version"] not in (VERSION, str(VERSION)):
        raise InputError(
            f"{name}: has format version {shorten(data['version'])}, and this Segue reads version {VERSION}; "
            "upgrade Segue"
        )
    try:
        return _fields(data)
    except KeyError as error:
        fault = f"the field {error} is missing"
    except DamagedFieldError as error:
        fault = str(error)
    except (TypeError, ValueError, AttributeError, OverflowError):
        fault = "a field has the wrong type"
    raise InputError(f"{name}: is a damaged segmentation ({fault}); undo the edit, or split the source again")


def _fields(data: dict[str, Any]) -> dict[str, Any]:
    """Read every field. A missing field raises `KeyError`, and one of the wrong type raises Python's usual errors."""
    segments = data["segments"]
    document = _document(data, "".join(segment["text"] for segment in segments))
    evidence = _evidence(data, len(document))
    first_sentences = _first_sentences(segments, document)
    return {
        "document": document,
        "evidence": evidence,
        "boundaries": first_sentences[1:],
        "model": ModelId(str(data["model"]["name"]), str(data["model"]["hash"])),
        "limits": Limits(data["limits"]),
        "titles": _text_field(segments, first_sentences, "title"),
        "summaries": _text_field(segments, first_sentences, "summary"),
        "edits": _edits(data.get("edits"), len(document)),
        "chunk_cuts": _chunk_cuts(data.get("chunks"), len(document)),
        "notes": _notes(data.get("notes"), len(document)),
    }


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise DamagedFieldError(fault)


def _rising(values: Any, name: str, largest: int) -> Ints:
    """Read a list of whole numbers that never falls, and stays between 0 and `largest`."""
    array = np.array(values, np.int64)
    valid = set(map(type, values)) <= {int} and (np.diff(array, prepend=0, append=largest) >= 0).all()
    _require(valid, f"{name} are not rising whole numbers up to {largest}")
    return array


def _numbers(values: Any, name: str, shape: tuple[int, ...]) -> Floats:
    """Read an array of finite numbers that has exactly this shape."""
    array = np.array(values, np.float64) if values else np.zeros((0, *shape[1:]))
    _require(array.shape == shape and (np.abs(array) < 1e12).all(), f"{name} do not match the sentences")
    return array


def _first_sentences(segments: list[dict[str, Any]], document: Document) -> list[int]:
    """Find the sentence at which each segment starts, and check that the segments tile the text."""
    first_sentences: list[int] = []
    offset = 0
    for number, segment in enumerate(segments, 1):
        first = int(np.searchsorted(document.starts, offset))
        tiles = (segment["start"], segment["end"]) == (offset, offset + len(segment["text"]))
        _require(tiles, f"the start and end of segment {number} do not match its text")
        _require(document.edges[first] == offset, f"segment {number} does not start with a sentence")
        _require(first < len(document) and first not in first_sentences[-1:], f"segment {number} is empty")
        first_sentences.append(first)
        offset = segment["end"]
    _require(segments or not len(document), "it has sentences but no segments")
    return first_sentences


def _text_field(segments: list[dict[str, Any]], first_sentences: list[int], name: str) -> dict[int, str]:
    """Collect the segments' titles or summaries, each under the first sentence of its segment."""
    found = {}
    for number, (segment, first) in enumerate(zip(segments, first_sentences, strict=True), 1):
        if segment.get(name) is not None:
            _require(isinstance(segment[name], str), f"the {name} of segment {number} is not text")
            found[first] = segment[name]
    return found


def _sentence_set(values: Any, name: str, size: int) -> frozenset[int]:
    return frozenset(_rising(sorted(values), name, size - 1).tolist()) if values else frozenset()


def _edits(data: Any, size: int) -> Edits:
    if data is None:
        return NO_EDITS
    return Edits(*(_sentence_set(data[name], "the edited sentences", size) for name in Edits._fields))


def _chunk_cuts(data: Any, size: int) -> ChunkCuts:
    if data is None:
        return NO_CHUNK_CUTS
    _require(type(data["overlap"]) is int, "the chunks' overlap is not a whole number")
    return ChunkCuts(_sentence_set(data["continuations"], "the chunks' continuations", size), data["overlap"])


def _evidence(data: dict[str, Any], size: int) -> Evidence:
    sentences = data["sentences"]
    return Evidence(
        probabilities=_numbers(sentences["probabilities"], "probabilities", (size,)),
        confidences=_numbers(sentences["confidences"], "confidences", (size,)),
        gains=_numbers(sentences["gains"], "gains", (size,)),
        topics=_topics(data.get("topics"), size),
        titles=_proposed_titles(data.get("proposed_titles")),
    )


def _proposed_titles(rows: Any) -> tuple[ProposedTitle, ...] | None:
    if rows is None:
        return None
    _require(
        all(list(map(type, row)) == [int, int, str] and row[0] >= 0 for row in rows), "a proposed title is not valid"
    )
    return tuple(ProposedTitle(*row) for row in rows)


def _notes(data: Any, size: int) -> Notes:
    if data is None:
        return NO_NOTES
    minutes = None if data["minutes"] is None else tuple(MinuteItem(**item) for item in data["minutes"])
    for sentence, kind, text, owner in minutes or ():
        is_valid = type(sentence) is int and 0 <= sentence < size and kind in get_args(ItemKind)
        _require(
            is_valid and isinstance(text, str) and isinstance(owner, str | None), "an item of the minutes is not valid"
        )
    _require(isinstance(data["title"], str) and isinstance(data["description"], str), "the notes are not text")
    return Notes(data["title"], data["description"], minutes)


def _topics(data: Any, size: int) -> Topics | None:
    if data is None or not size:
        return None
    names = tuple(data["names"])
    shape = (size, max(map(len, data["numbers"])))
    numbers = _numbers(data["numbers"], "topics", shape)
    chances = _numbers(data["chances"], "topics", shape)
    named = ((numbers >= 0) & (numbers < len(names))).all() and all(isinstance(name, str) for name in names)
    _require(named, "a topic has no name")
    return Topics(names, numbers.astype(np.int64), chances)


def _document(data: dict[str, Any], text: str) -> Document:
    sentences = data["sentences"]
    starts = _rising(sentences["starts"], "the sentences' starts", len(text))
    size = len(starts)
    _require(starts[0] == 0 if size else not text, "the first sentence does not start the text")
    _require(isinstance(data.get("title"), str | None), "the document's title is not text")
    return Document(
        text,
        starts,
        sentence_times=_sentence_times(sentences["times"], size),
        stamps=_numbers(data["stamps"], "stamps", (len(data["stamps"]), 4)) if data["stamps"] else None,
        speakers=_speakers(sentences["speakers"], size),
        headings=_headings(data["headings"], size),
        blocks=_blocks(data["blocks"], size),
        paragraphs=_rising(data["paragraphs"], "paragraphs", max(0, size - 1)),
        story_starts=_rising(data.get("story_starts", []), "the stories' starts", max(0, size - 1)),
        source=None if data["source"] is None else str(data["source"]),
        markdown=bool(data["markdown"]),
        origin=float(_numbers([data["origin"]], "times", (1,))[0]),
        lang=check_language(data["lang"]) or guess(text),
        page_starts=_page_starts(data.get("page_starts"), len(text)),
        title=data.get("title"),
    )


def _sentence_times(values: Any, size: int) -> Floats | None:
    if values is None:
        return None
    times = _numbers(values, "times", (size, 2))
    _require((np.diff(times[:, 0], prepend=0) >= 0).all(), "the sentences' times run backwards")
    _require((times[:, 1] >= times[:, 0]).all(), "a sentence ends before it starts")
    return times


def _speakers(values: Any, size: int) -> tuple[str | None, ...] | None:
    if values is None:
        return None
    speakers = tuple(values)
    are_names = set(map(type, speakers)) <= {str, type(None)}
    _require(are_names and len(speakers) == size, "speakers do not match the sentences")
    return speakers


def _headings(rows: Any, size: int) -> tuple[Heading, ...]:
    headings = tuple(Heading(*row) for row in rows)
    _rising([heading.sentence for heading in headings], "headings", max(0, size - 1))
    for heading in headings:
        valid = size and heading.level in range(1, GUESSED + 1) and isinstance(heading.title, str)
        _require(valid, "a heading is not valid")
    return headings


def _blocks(rows: Any, size: int) -> tuple[Block, ...]:
    blocks = tuple(Block(*row) for row in rows)
    for first, end, kind in blocks:
        _rising([first, end], "a block's sentences", size)
        _require(first < end and kind in get_args(BlockKind), "a block is not valid")
    return blocks


def _page_starts(values: Any, length: int) -> tuple[int, ...] | None:
    return None if values is None else tuple(_rising(values, "the pages' starts", length).tolist())
