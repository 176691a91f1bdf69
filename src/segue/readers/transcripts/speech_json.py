"""Finds the list of timed records in the JSON of a speech-to-text service, of Podcasting 2.0, or of YouTube."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from segue.errors import InputError, warn
from segue.readers.inputs import UnknownFormatError
from segue.readers.transcripts.columns import name_columns
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.fields import CHANNEL, START
from segue.readers.transcripts.markup import caption_text
from segue.readers.transcripts.records import FAULTS, Record, is_speech, read_records, with_punctuation
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.timeline import delayed, end_of
from segue.support.files import shorten

# A service often gives the same speech in several lists. These are the best, in order.
_PREFERRED = "channels transcripts segments transcription items chunks words monologues recognizedPhrases".split()
# What services work out from the speech is not the speech.
_ANALYSES = re.compile(
    r"(?:(?<![A-Za-z])|(?=(?-i:[A-Z])))"
    r"(?:chapter|summar|entit|topic|sentiment|highlight|intent|categor|safety|search)",
    re.I,
)
_ADDRESS = re.compile(r"://|\.[a-z][a-z\d]{1,3}$", re.I)
_DEEPEST = 6
_SAMPLED = 20  # records by which a list is judged
_UNFINISHED = ("queued", "processing", "in_progress", "running", "notstarted")


class _List(NamedTuple):
    key: str
    items: list[Any]
    parent: dict[str, Any]


def read_speech_json(data: Any, skipped: SkippedCues) -> list[Cue]:
    """Read the speech in parsed JSON, or say what the JSON is instead. A batch's recordings follow one another."""
    recordings = _batch(data)
    if len(recordings) < 2:
        return _read_recording(next(iter(recordings.values()), data), skipped)
    cues: list[Cue] = []
    for address, result in recordings.items():
        try:
            own = _read_recording(result, skipped)
        except InputError as error:
            skipped.add(address, str(error).removeprefix(f"{skipped.name}: ").partition(";")[0], address)
            continue
        offset = max(map(end_of, cues), default=0.0)
        own[:1] = [replace(cue, turn=True, heading=(1, address.rpartition("/")[2])) for cue in own[:1]]
        cues += [cue if cue.start is None else delayed(cue, offset) for cue in own]
    warn(
        f"{skipped.name}: holds {len(recordings)} recordings, which were read in turn, each under its name and with "
        "its times carried on from the one before; for exact times, transcribe each to a file of its own"
    )
    return cues


def _batch(data: Any, depth: int = 0) -> dict[str, Any]:
    """Find results that are listed under the names or addresses of their recordings, as Google's batches are."""
    if not isinstance(data, dict) or depth > 2:
        return {}
    if data and all(_ADDRESS.search(key) and isinstance(value, dict | list) for key, value in data.items()):
        return data
    wrapped = (data[key] for key in ("response", "results") if key in data)
    return next(filter(None, (_batch(inner, depth + 1) for inner in wrapped)), {})


def _read_recording(data: Any, skipped: SkippedCues) -> list[Cue]:
    lists = list(_lists("segments", data, {}, 0))
    try:
        for found in lists:
            if found.key == "events" and any(isinstance(item, dict) and "tStartMs" in item for item in found.items):
                return list(with_speakers(_youtube_events(found.items, skipped)))
        if (best := _best([_adapted(found) for found in lists])) is not None:
            noun = best.key.removesuffix("s")
            cues = read_records(((f"{noun} {n}", item) for n, item in enumerate(best.items, 1)), skipped)
            if best.key in ("words", "chunks") and isinstance(text := best.parent.get("text"), str):
                cues = with_punctuation(cues, text)
            return cues if any(cue.speaker for cue in cues) else _with_listed_speakers(cues, lists)
    except FAULTS:
        pass
    else:
        _explain(data, skipped.name)
        if not any(found.key in _PREFERRED and found.parent and not found.items for found in lists):
            raise UnknownFormatError(
                f"{skipped.name}: is JSON, but not a transcript or segmentation that Segue knows; export it as SRT "
                "or WebVTT, or for records of text give --text-field"
            )
    raise InputError(f"{skipped.name}: is a transcript with no speech or with parts missing; export it again")


def _lists(key: str, value: Any, parent: dict[str, Any], depth: int) -> Iterator[_List]:
    """Walk through objects, and through short lists of wrappers, giving each list with the key that it is under."""
    if depth > _DEEPEST or _ANALYSES.search(key):
        return
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _lists(name, inner, value, depth + 1)
    elif isinstance(value, list):
        yield _List(key, value, parent)
        if len(value) == 1 and not is_speech(value[0]):
            yield from _lists(key, value[0], parent, depth + 1)


def _adapted(found: _List) -> _List:
    """Rewrite the few lists whose meaning their field names do not show."""
    items = found.items
    if all(isinstance(item, list) for item in items[:_SAMPLED]) and (names := name_columns(items[:_SAMPLED])):
        rows = [dict(zip(names, item, strict=False)) if isinstance(item, list) else item for item in items]
        return found._replace(items=rows)
    if not items or not all(isinstance(item, dict) for item in items):
        return found
    if found.key == "channels" and Record(items[0]).get(CHANNEL) is None:  # Deepgram
        items = [{"channel": number, **item} for number, item in enumerate(items)]
    elif found.key == "words" and Record(items[0]).text is None:  # Speechmatics' first format
        items = [{"text": item.get("name"), **item} for item in items]
    elif found.key == "results" and len(items) > 1:
        # With speakers, Google's last result repeats every word from the start.
        first, last = Record(items[0]).children, Record(items[-1]).children
        if first and last and Record(last[0]).speaker and Record(last[0]).time(START) == Record(first[0]).time(START):
            items = items[-1:]
    return found._replace(items=items)


def _best(lists: list[_List]) -> _List | None:
    """Choose the list of speech: one with speakers if there is any, then a preferred one, then the longest."""

    def rank(found: _List) -> tuple[bool, int, int]:
        records = [Record(item) for item in found.items[:_SAMPLED] if isinstance(item, dict)]
        records += [Record(child) for record in records for child in record.children[:1]]
        has_channels = found.key == "channels" and len(found.items) > 1
        has_speakers = has_channels or any(record.speaker for record in records)
        preference = _PREFERRED.index(found.key) if found.key in _PREFERRED else len(_PREFERRED)
        return not has_speakers, preference, -len(found.items)

    timed = [found for found in lists if any(map(is_speech, found.items[:_SAMPLED]))]
    untimed = [found for found in lists if found.items and all(map(_is_turn, found.items[:_SAMPLED]))]
    return min(timed or untimed, key=rank, default=None)


def _is_turn(item: Any) -> bool:
    return isinstance(item, dict) and (record := Record(item)).text is not None and record.speaker is not None


def _with_listed_speakers(cues: list[Cue], lists: list[_List]) -> list[Cue]:
    """Name the speakers from a list of their turns that stands apart from the words, as AWS and IBM give it."""
    for found in lists:
        turns = []
        for item in found.items:
            if not isinstance(item, dict):
                break
            record = Record(item)
            speaker = record.speaker or (record.get(["name"]) if found.key == "speakers" else None)
            if not isinstance(speaker, str) or (start := record.time(START)) is None:
                break
            turns.append((start[0], speaker))
        if turns and len(turns) == len(found.items):
            turns.sort()
            starts = [start for start, _ in turns]
            return [replace(cue, speaker=turns[max(0, bisect_right(starts, cue.start or 0) - 1)][1]) for cue in cues]
    return cues


def _explain(data: Any, name: str) -> None:
    """Raise the error that a failed or unfinished job reports, or say that this is a list of chapters."""
    if not isinstance(data, dict):
        return
    job = Record(data)
    error = job.get(["error", "errmsg", "failuredetail", "failurereason"])
    if isinstance(error, dict):
        error = error.get("message")
    status = str(job.get(["status"])).lower()
    if error or status in ("error", "failed"):
        reason = shorten(error, 300) if error else "no reason is given"
        raise InputError(f"{name}: is a transcription job that failed ({reason}); run the job again")
    if status in _UNFINISHED:
        raise InputError(f"{name}: is a transcription job that is not finished ({status}); fetch it again when it is")
    if isinstance(stored := job.get(["cloudstorageresult"]), dict):
        raise InputError(f"{name}: only says where its transcript is stored; fetch {shorten(stored.get('uri'), 300)}")
    if data.get("chapters"):
        raise InputError(
            f"{name}: is a list of chapters, not a transcript; convert or embed it with `segue chapters`, or pass "
            "the transcript"
        )


def _youtube_events(events: list[Any], skipped: SkippedCues) -> Iterator[Cue]:
    """Read json3, in which a word's time counts from the start of its event."""
    for number, event in enumerate(events, 1):
        try:
            pieces = [piece for piece in event.get("segs", ()) if piece.get("utf8", "").strip()]
            if not pieces:
                continue
            start = event["tStartMs"] / 1000
            end = start + event.get("dDurationMs", 0) / 1000
            if not any("tOffsetMs" in piece for piece in pieces):  # a person's captions, in pieces by style
                pieces = [{"utf8": "".join(piece.get("utf8", "") for piece in event["segs"])}]
            starts = [start + piece.get("tOffsetMs", 0) / 1000 for piece in pieces]
        except FAULTS:
            skipped.add(f"event {number}", f"{shorten(event, 50)} lacks its text or a valid time", str(event))
            continue
        for piece, word_start, word_end in zip(pieces, starts, [*starts[1:], end], strict=True):
            yield Cue(caption_text(piece["utf8"]), word_start, word_end)
