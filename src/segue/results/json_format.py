"""The segmentation JSON: a whole result, which can be re-cut and exported without the model or the source."""

import json
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from segue.cutting.limits import check
from segue.document import GUESSED, Block, BlockKind, Document, Heading
from segue.errors import InputError
from segue.evidence import Evidence, ModelId, Topics
from segue.results.edits import NO_EDITS, Edits
from segue.results.segments import Segment, SegmentationData
from segue.support.arrays import Floats, Ints
from segue.support.files import shorten
from segue.text.languages import check_language, guess

VERSION = 1


def segment_fields(segment: Segment) -> dict[str, Any]:
    names = ("start", "end", "text", "title", "confidence", "level", "start_time", "end_time", "speakers")
    topical = () if segment.topic is None else ("topic", "topic_probability")
    optional = [name for name in ("pages", "summary") if getattr(segment, name) is not None]
    return {name: getattr(segment, name) for name in (*names, *topical, *optional)}


def _sections(result: SegmentationData) -> list[dict[str, Any]]:
    numbers = iter(range(len(result)))
    return [
        {"start": s.start, "end": s.end, "title": s.title, "subsections": [next(numbers) for _ in s.subsections]}
        for s in result.outline()
    ]


def to_data(result: SegmentationData) -> dict[str, Any]:
    document, topics = result.document, result.evidence.topics
    topical = topics and {"names": topics.names, "numbers": topics.numbers.tolist(), "chances": topics.chances.tolist()}
    return {
        "version": VERSION,
        "model": result.model._asdict(),
        "source": document.source,
        "lang": document.lang,
        "limits": result.limits,
        "segments": [segment_fields(segment) for segment in result],
        "sections": _sections(result),
        "sentences": {
            "starts": document.starts.tolist(),
            **{name: values.tolist() for name, values in result.evidence.arrays.items()},
            "times": document.times,
            "speakers": document.speakers,
        },
        "markdown": document.markdown,
        "origin": document.origin,
        "paragraphs": document.paragraphs.tolist(),
        "headings": document.headings,
        "blocks": document.blocks,
        "stamps": None
        if document.stamps is None
        else [[int(first), int(last), *times] for first, last, *times in document.stamps.tolist()],
        **({"topics": topical} if topical else {}),
        **({} if document.page_starts is None else {"page_starts": document.page_starts}),
        **({} if document.title is None else {"title": document.title}),
        **({"edits": {n: sorted(v) for n, v in result.edits._asdict().items()}} if any(result.edits) else {}),
    }


def is_stored(data: object) -> bool:
    """Whether parsed JSON claims to be a segmentation, of any version."""
    return isinstance(data, dict) and {"version", "model", "segments"} <= data.keys()


def parse_json(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except (RecursionError, ValueError):
        fault = "it is nested too deeply, or holds an endless number"
    raise InputError(f"{name}: is not valid JSON ({fault}); if it was cut short, export or save it again")


def from_data(data: Any, name: str) -> SegmentationData:
    if not is_stored(data):
        raise InputError(f"{name}: is not a segmentation; make one with  segue split FILE --format json")
    if data["version"] not in (VERSION, str(VERSION)):
        raise InputError(
            f"{name}: has format version {shorten(data['version'])}, and this Segue reads version {VERSION}; "
            "upgrade Segue"
        )
    try:
        return _segments(data)
    except KeyError as error:
        fault = f"the field {error} is missing"
    except _Damage as error:
        fault = str(error)
    except (TypeError, ValueError, AttributeError, OverflowError):
        fault = "a field has the wrong type"
    raise InputError(f"{name}: is a damaged segmentation ({fault}); undo the edit, or split the source again")


class _Damage(Exception):
    pass


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise _Damage(fault)


def _rising(values: Any, name: str, most: int) -> Ints:
    array = np.array(values, np.int64)
    valid = all(type(value) is int for value in values) and (np.diff(array, prepend=0, append=most) >= 0).all()
    _require(valid, f"{name} are not rising whole numbers up to {most}")
    return array


def _numbers(values: Any, name: str, shape: tuple[int, ...]) -> Floats:
    array = np.array(values, np.float64) if values else np.zeros((0, *shape[1:]))
    _require(array.shape == shape and (np.abs(array) < 1e12).all(), f"{name} do not match the sentences")
    return array


def _segments(data: dict[str, Any]) -> SegmentationData:
    segments, sentences = data["segments"], data["sentences"]
    document = _document(data, "".join(segment["text"] for segment in segments))
    probabilities, confidences, gains = (_numbers(sentences[n], n, (len(document),)) for n in Evidence._fields[:3])
    evidence = Evidence(probabilities, confidences, gains, _topics(data.get("topics"), len(document)))
    firsts, titles, summaries, position = list[int](), {}, {}, 0
    for number, segment in enumerate(segments, 1):
        first = int(np.searchsorted(document.starts, position))
        tiles = (segment["start"], segment["end"]) == (position, position + len(segment["text"]))
        _require(tiles, f"the start and end of segment {number} do not match its text")
        _require(document.edges[first] == position, f"segment {number} does not start with a sentence")
        _require(first < len(document) and first not in firsts[-1:], f"segment {number} is empty")
        if segment.get("title") is not None:
            _require(isinstance(segment["title"], str), f"the title of segment {number} is not text")
            titles[first] = segment["title"]
        if segment.get("summary") is not None:
            _require(isinstance(segment["summary"], str), f"the summary of segment {number} is not text")
            summaries[first] = segment["summary"]
        firsts.append(first)
        position = segment["end"]
    _require(segments or not len(document), "it has sentences but no segments")
    model = ModelId(str(data["model"]["name"]), str(data["model"]["hash"]))
    edits = NO_EDITS
    if data.get("edits") is not None:
        edits = Edits(*(frozenset(_rising(data["edits"][n], "edits", len(document)).tolist()) for n in Edits._fields))
    if data.get("page_starts") is not None:
        pages = _rising(data["page_starts"], "the pages' starts", len(document.text))
        document = replace(document, page_starts=tuple(pages.tolist()))
    _require(isinstance(data.get("title"), str | None), "the document's title is not text")
    document = replace(document, title=data.get("title"))
    return SegmentationData(document, evidence, firsts[1:], model, check(data["limits"]), titles, summaries, edits)


def _topics(data: Any, size: int) -> Topics | None:
    if data is None or not size:
        return None
    names, shape = tuple(data["names"]), (size, max(map(len, data["numbers"])))
    numbers, chances = (_numbers(data[name], "topics", shape) for name in ("numbers", "chances"))
    known = ((numbers >= 0) & (numbers < len(names))).all() and all(isinstance(name, str) for name in names)
    _require(known, "a topic has no name")
    return Topics(names, numbers.astype(np.int64), chances)


def _document(data: dict[str, Any], text: str) -> Document:
    sentences = data["sentences"]
    starts = _rising(sentences["starts"], "the sentences' starts", len(text))
    size = len(starts)
    _require(starts[0] == 0 if size else not text, "the first sentence does not start the text")
    sentence_times = stamps = speakers = None
    if sentences["times"] is not None:
        sentence_times = _numbers(sentences["times"], "times", (size, 2))
        _require((np.diff(sentence_times[:, 0], prepend=0) >= 0).all(), "the sentences' times run backwards")
        _require((sentence_times[:, 1] >= sentence_times[:, 0]).all(), "a sentence ends before it starts")
    if data["stamps"]:
        stamps = _numbers(data["stamps"], "stamps", (len(data["stamps"]), 4))
    if sentences["speakers"] is not None:
        speakers = tuple(sentences["speakers"])
        named = all(isinstance(speaker, str | None) for speaker in speakers)
        _require(named and len(speakers) == size, "speakers do not match the sentences")
    headings = tuple(Heading(*row) for row in data["headings"])
    _rising([heading.sentence for heading in headings], "headings", max(0, size - 1))
    for _, level, title in headings:
        _require(size and level in range(1, GUESSED + 1) and isinstance(title, str), "a heading is not valid")
    blocks = tuple(Block(*row) for row in data["blocks"])
    for first, end, kind in blocks:
        _rising([first, end], "a block's sentences", size)
        _require(first < end and kind in get_args(BlockKind), "a block is not valid")
    paragraphs = _rising(data["paragraphs"], "paragraphs", max(0, size - 1))
    source = None if data["source"] is None else str(data["source"])
    markdown, origin = bool(data["markdown"]), float(_numbers([data["origin"]], "times", (1,))[0])
    lang = check_language(data["lang"]) or guess(text)
    return Document(
        text, starts, paragraphs, headings, blocks, speakers, sentence_times, stamps, source, markdown, origin, lang
    )
