"""The JSON of speech-to-text programs and services, of Podcasting 2.0, and of YouTube (json3)."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from segue.errors import InputError
from segue.readers.transcripts.cues import Cue, SkippedCues
from segue.readers.transcripts.speakers import with_speakers
from segue.readers.transcripts.subtitles import parse_time
from segue.support.files import shorten

_FAULTS = (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError)


def read_speech_json(data: Any, skipped: SkippedCues) -> list[Cue]:
    try:
        cues = _by_shape(data, skipped)
        if cues is None and isinstance(data, dict):  # hosting services wrap the answer in an object
            wrapped = (_by_shape(inner, skipped) for inner in data.values() if isinstance(inner, dict))
            cues = next((found for found in wrapped if found is not None), None)
    except _FAULTS:
        raise InputError(f"{skipped.name}: is a transcript with parts missing; export it again") from None
    if cues is not None:
        return cues
    if isinstance(data, dict) and "chapters" in data:
        raise InputError(f"{skipped.name}: is a list of chapters, not a transcript; pass the transcript")
    raise InputError(
        f"{skipped.name}: is JSON, but not a transcript or segmentation that Segue knows; export it as SRT or "
        "WebVTT, or for records of text give --text-field"
    )


def _by_shape(data: Any, skipped: SkippedCues) -> list[Cue] | None:
    def each(items: list[Any], noun: str, read: Callable[[Any], list[Cue]]) -> list[Cue]:
        cues = []
        for number, item in enumerate(items, 1):
            try:
                cues += read(item)
            except _FAULTS:
                skipped.add(f"{noun} {number}", f"{shorten(item, 50)} lacks its text or a valid time")
        return cues

    if isinstance(data, list):
        data = {"segments": data} if any(isinstance(s, dict) and "start" in s for s in data[:5]) else {}
    if not isinstance(data, dict):
        return None
    lists = {key: value for key, value in data.items() if isinstance(value, list)}
    results = data["results"] if isinstance(data.get("results"), dict) else {}
    if "events" in lists:
        return list(with_speakers(each(lists["events"], "event", _json3_event)))
    if "transcription" in lists:
        return each(lists["transcription"], "segment", _whisper_cpp_segment)
    if "items" in results:
        return each(results["items"], "item", _AwsItems(results))
    if "channels" in results:
        channels = [channel["alternatives"][0]["words"] for channel in results["channels"]]
        named = [
            {"speaker": f"Channel {number}", **word} if len(channels) > 1 else word
            for number, words in enumerate(channels)
            for word in words
        ]
        return each(named, "word", _deepgram_word)
    if "words" in lists and any(key in data for key in ("status", "audio_url", "confidence", "utterances")):
        return each(lists["words"], "word", _assemblyai_word)
    for key in ("segments", "chunks", "words"):
        if key in lists:
            return each(lists[key], key.removesuffix("s"), _segment)
    return None


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _time(value: Any) -> float:
    return parse_time(value) if isinstance(value, str) else float(value)


def _speaker(value: Any) -> str | None:
    return f"Speaker {value}" if isinstance(value, int) else value if isinstance(value, str) else None


def _json3_event(event: Any) -> list[Cue]:
    pieces = [piece for piece in event.get("segs", ()) if _text(piece.get("utf8", "")).strip()]
    if not pieces:
        return []
    start = event["tStartMs"] / 1000
    end = start + event.get("dDurationMs", 0) / 1000
    if not any("tOffsetMs" in piece for piece in pieces):  # a person's captions, in pieces by style
        return [Cue("".join(piece.get("utf8", "") for piece in event["segs"]), start, end)]
    starts = [start + piece.get("tOffsetMs", 0) / 1000 for piece in pieces]
    return [Cue(p["utf8"], *times) for p, *times in zip(pieces, starts, [*starts[1:], end], strict=True)]


def _whisper_cpp_segment(segment: Any) -> list[Cue]:
    start, end = segment["offsets"]["from"] / 1000, segment["offsets"]["to"] / 1000
    return [Cue(_text(segment["text"]), start, end, _speaker(segment.get("speaker")))]


def _deepgram_word(word: Any) -> list[Cue]:
    text = _text(word.get("punctuated_word") or word["word"])
    return [Cue(text, _time(word["start"]), _time(word["end"]), _speaker(word.get("speaker")))]


def _assemblyai_word(word: Any) -> list[Cue]:
    return [Cue(_text(word["text"]), word["start"] / 1000, word["end"] / 1000, _speaker(word.get("speaker")))]


class _AwsItems:
    """Punctuation has no times, and older jobs list speakers apart from the words, by start time."""

    def __init__(self, results: dict[str, Any]) -> None:
        self._latest = 0.0
        self._speakers = {}
        for field, key in (("channel_labels", "channel"), ("speaker_labels", "speaker")):
            labels = results.get(field) or {}
            for group in labels.get("channels" if key == "channel" else "segments", ()):
                for item in group.get("items", ()):
                    self._speakers[item.get("start_time"), item.get("end_time")] = group[f"{key}_label"]

    def __call__(self, item: Any) -> list[Cue]:
        text = _text(item["alternatives"][0]["content"])
        if item.get("type") == "punctuation":
            return [Cue(text, self._latest, self._latest)]
        speaker = item.get("speaker_label") or self._speakers.get((item["start_time"], item["end_time"]))
        self._latest = _time(item["start_time"])
        return [Cue(text, self._latest, _time(item["end_time"]), _speaker(speaker))]


def _segment(segment: Any) -> list[Cue]:
    """A segment of Whisper and its relatives, or of Podcasting 2.0."""
    text = _text(next(segment[key] for key in ("body", "word", "text") if key in segment or key == "text"))
    if "timestamp" in segment:
        start, end = segment["timestamp"]
    elif "startTime" in segment:
        start, end = segment["startTime"], segment.get("endTime")
    else:
        start = segment["start"]
        end = _time(start) + segment["duration"] if "duration" in segment else segment.get("end")
    whole = Cue(text, _time(start), None if end is None else _time(end), _speaker(segment.get("speaker")))
    words = list(_words(segment.get("words") or (), whole))
    # The words carry finer times, but the segment's text is the authority.
    return words if words and " ".join(w.text for w in words).split() == text.split() else [whole]


def _words(words: Any, whole: Cue) -> Iterator[Cue]:
    latest = whole.start or 0.0
    for number, word in enumerate(words, 1):
        start = max(latest, _time(word["start"])) if word.get("start") is not None else latest
        end = _time(word["end"]) if word.get("end") is not None else None
        if number == len(words) and whole.end is not None:
            end = max(end or 0.0, whole.end)
        yield replace(whole, text=_text(word.get("word", word.get("text"))), start=start, end=end)
        latest = start
