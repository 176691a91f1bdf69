from itertools import pairwise

import pytest

import segue

FORMATS = ["srt", "vtt-transcript"]


def cue_lines(subtitles):
    return [block.partition("-->")[2].splitlines()[1:] for block in subtitles.split("\n\n") if "-->" in block]


@pytest.mark.parametrize("format", FORMATS)
def test_subtitles_read_back_as_the_same_transcript(talk, format):
    document, again = talk.document, segue.parse(talk.format(format))
    assert (again.text, again.speakers) == (document.text, document.speakers)
    assert [start for start, _ in again.times] == pytest.approx([start for start, _ in document.times], abs=0.002)


def test_a_cue_is_short_enough_to_read_and_none_overlap(talk):
    subtitles = talk.format("srt")
    assert all(1 <= len(lines) <= 2 and max(map(len, lines)) <= 42 for lines in cue_lines(subtitles))
    times = [time for line in subtitles.splitlines() if "-->" in line for time in line.split(" --> ")]
    assert all(earlier <= later for earlier, later in pairwise(times))


def test_text_without_spaces_is_divided_by_its_width(segmenter):
    text = "今天我们来谈一谈怎样在很小的院子里种菜，" * 4 + "谢谢。"
    lines = cue_lines(segmenter.split(segue.parse(f"00:00.000 --> 00:20.000\n{text}")).format("srt"))
    assert "".join(line for cue in lines for line in cue) == text
    assert max(len(line) for cue in lines for line in cue) <= 21


def test_text_is_never_markup(segmenter):
    spoken = '[{"start": 0, "end": 2, "text": "Type a < b & c --> d."}]'
    result = segmenter.split(segue.parse(spoken))
    assert cue_lines(result.format("vtt-transcript"))[-1] == ["Type a &lt; b &amp; c --&gt; d."]
    assert result.format("srt").count("-->") == 1
