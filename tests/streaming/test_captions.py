import json
from itertools import count, islice, pairwise, zip_longest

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
    sizes, move = [], CaptionWindow.move
    monkeypatch.setattr(CaptionWindow, "move", lambda self, *rows: sizes.append(len(self._cues)) or move(self, *rows))
    last = list(islice(segue.load("random").stream(captions(article, srt, repeats=1000)), 40))[-1]
    assert last.end_time / 3 > 10 * max(sizes)


def test_the_command_gives_times_and_speakers(cli, article, tmp_path):
    (tmp_path / "live.srt").write_text("".join(captions(article, srt, repeats=1)), "utf-8")
    lines = cli("--stream", tmp_path / "live.srt", "-f", "jsonl", "--max-duration", "1m")[1].splitlines()
    first = json.loads(lines[0])
    assert (first["start_time"], first["speakers"][0]) == (10, "ANN")
    assert first["end_time"] <= 70
    assert "0:10–" in cli("--stream", tmp_path / "live.srt")[1]
    assert "-->" in cli("--stream", tmp_path / "live.srt", "--input-format", "text")[1]


@pytest.mark.parametrize("max_delay", [60, 120])
def test_sparse_captions_wait_no_longer_than_the_delay(segmenter, article, max_delay):
    times = []

    def feed():
        for number, sentence in enumerate(segue.parse(article).sentences * 2):
            times.append(10 * number)
            yield json.dumps({"start": times[-1], "end": times[-1] + 5, "text": sentence}) + "\n"

    delays = [times[-1] - segment.end_time for segment in segmenter.stream(feed(), max_delay=max_delay)]
    assert len(delays) > 4
    assert max_delay / 2 <= max(delays) <= max_delay


def test_a_long_silence_ends_a_segment_with_the_next_caption(segmenter):
    starts = [*range(0, 60, 3), *range(300, 360, 3)]
    lines = iter([json_line(0, start, "ANN", "The tide came in.") for start in starts])
    assert next(segmenter.stream(lines)).end_time == 300
    assert len(list(lines)) == 19


def on_air(article, channel, clock):
    for number, sentence in enumerate(segue.parse(article).sentences):
        yield json.dumps({"channel": channel, "text": sentence, **clock(5 * number)}) + "\n"


@pytest.mark.parametrize(
    "clock",
    [
        lambda seconds: {"time": f"2024-05-01T{stamp(18 * 3600 + seconds)}Z"},
        lambda seconds: {"timestamp": 1714586400 + seconds},
        lambda seconds: {"start": 1000 * (1714586400 + seconds), "end": 1000 * (1714586405 + seconds)},
        lambda seconds: {"start": seconds, "clock_time": f"2024-05-01 {stamp(18 * 3600 + seconds)}+00:00"},
    ],
)
def test_channels_in_one_stream_stay_apart_and_have_clock_times(segmenter, article, clock):
    one, two = list(on_air(article, "One", clock)), list(on_air(article.upper(), "Two", clock))
    mixed = list(segmenter.stream(line for pair in zip_longest(one, two, fillvalue="") for line in pair))
    for name, lines in (("One", one), ("Two", two)):
        own = [segment for segment in mixed if segment.channel == name]
        assert own == list(segmenter.stream(lines))
        assert len(own) > 2
        assert all(s.clock_time == f"2024-05-01T{stamp(18 * 3600 + int(s.start_time))[:8]}+00:00" for s in own)


def test_numbered_channels_are_tracks_of_one_conversation(segmenter):
    lines = [json.dumps({"channel": n % 2, "start": n, "text": "Hello there."}) + "\n" for n in range(4)]
    assert [(segment.channel, segment.text.count("Hello")) for segment in segmenter.stream(lines)] == [(None, 4)]


def test_the_channel_and_the_clock_reach_the_threads(cli, article, tmp_path):
    lines = on_air(article, "One", lambda seconds: {"time": f"2024-05-01T{stamp(seconds)}"})
    (tmp_path / "live.jsonl").write_text("".join(lines))
    state = "--state", tmp_path / "threads.json"
    assert "One, 2024-05-01T00:00:00 for " in cli("track", tmp_path / "live.jsonl", "--stream", *state)[1]
    first = json.loads(cli("track", *state, "-f", "jsonl")[1].splitlines()[0])
    assert (first["channel"], first["clock_time"]) == ("One", "2024-05-01T00:00:00")
