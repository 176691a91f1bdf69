import json
from itertools import count, islice, pairwise

import pytest

import segue
from segue.streaming import CaptionWindow


def stamp(seconds, point="."):
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}000"


def srt(number, start, speaker, words):
    return f"{number + 1}\n{stamp(start, ',')} --> {stamp(start + 3, ',')}\n{speaker}: {words}\n\n"


def vtt(number, start, speaker, words):
    header = "" if number else "WEBVTT\n\n"
    return f"{header}{stamp(start)} --> {stamp(start + 3)}\n<v {speaker}>{words}\n\n"


def console(number, start, speaker, words):
    return f"[{stamp(start)} --> {stamp(start + 3)}]  {speaker}: {words}\n"


def json_line(number, start, speaker, words):
    return json.dumps({"start": start, "end": start + 3, "speaker": speaker, "text": words}) + "\n"


def captions(article, write, repeats=6):
    """Write the article as captions of seven words, so that most sentences start in the middle of one."""
    words = article.split() * repeats
    for number, first in enumerate(range(0, len(words), 7)):
        yield write(number, 10 + 3 * number, ("ANN", "BOB")[number // 25 % 2], " ".join(words[first : first + 7]))


@pytest.mark.parametrize("write", [srt, vtt, console, json_line])
def test_segments_tile_the_speech_of_the_whole_file_and_have_its_times(segmenter, article, write):
    whole = segue.parse("".join(captions(article, srt)))
    segments = list(segmenter.stream(captions(article, write)))
    assert len(whole) > 170  # so that the window has to move
    assert "".join(segment.text for segment in segments) == whole.text
    assert all(before.end_time == after.start_time for before, after in pairwise(segments))
    for segment in segments:
        first, end = whole.edges.index(segment.start), whole.edges.index(segment.end)
        assert (segment.start_time, segment.end_time) == (whole.time_edges[first], whole.time_edges[end])
        assert segment.speakers == whole.speakers_of(first, end) != []


def test_the_pieces_make_no_difference(segmenter, article):
    text = "".join(captions(article, srt, repeats=2))
    assert list(segmenter.stream(text)) == list(segmenter.stream([text]))


def test_limits_on_duration_are_met(segmenter, article):
    segments = segmenter.stream(captions(article, srt, repeats=3), min_duration="1m", max_duration=100)
    durations = [segment.end_time - segment.start_time for segment in segments]
    assert 60 <= min(durations[:-1]) <= max(durations) <= 100


def test_a_story_mark_closes_a_segment_at_once(segmenter):
    sent = []

    def feed():
        for number in count():
            sent.append(number)
            mark = ">>> " if number == 30 else ""
            times = f"{stamp(2 * number, ',')} --> {stamp(2 * number + 2, ',')}"
            yield f"{number + 1}\n{times}\n{mark}THE TIDE CAME IN.\n\n"

    assert next(segmenter.stream(feed())).end_time == 60
    assert len(sent) < 38


def test_an_endless_stream_keeps_few_cues(article, monkeypatch):
    sizes, content = [], CaptionWindow.content
    monkeypatch.setattr(CaptionWindow, "content", lambda self: sizes.append(len(self._cues)) or content(self))
    last = list(islice(segue.load("random").stream(captions(article, srt, repeats=1000)), 40))[-1]
    assert last.end_time / 3 > 2 * max(sizes)


def test_the_command_gives_times_and_speakers(cli, article, tmp_path):
    (tmp_path / "live.srt").write_text("".join(captions(article, srt, repeats=1)), "utf-16")
    lines = cli("--stream", tmp_path / "live.srt", "-f", "jsonl", "--max-duration", "1m")[1].splitlines()
    first = json.loads(lines[0])
    assert (first["start_time"], first["speakers"][0]) == (10, "ANN")
    assert first["end_time"] <= 70
    assert "0:10–" in cli("--stream", tmp_path / "live.srt")[1]
    assert "-->" in cli("--stream", tmp_path / "live.srt", "--input-format", "text")[1]
