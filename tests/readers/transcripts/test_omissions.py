"""No word of a transcript is lost in silence."""

import json
import random
import re
from collections import Counter

import pytest

import segue


def captions(*texts):
    return "".join(f"{n + 1}\n00:00:{5 * n:02},000 --> 00:00:{5 * n + 4:02},000\n{t}\n\n" for n, t in enumerate(texts))


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("[Narrator] The sea is calm.", "The sea is calm."),
        ("It sank. [timbers creak] We swam.", "It sank. We swam."),
        ("and then [laughs] we left", "and then we left"),
        ("und dann [Musik] ging es los", "und dann ging es los"),
        ("what the [ __ ] was that", "what the was that"),
        ("I told [the minister] to wait.", None),
        ("[The minister] said so.", None),
        ("Open the [billing page]", None),
        ("Set row[i] to zero.", None),
    ],
)
def test_only_a_sound_or_a_note_loses_its_brackets(text, spoken):
    assert segue.parse(captions(text)).text == (spoken or text)


def random_transcript(chance):
    """Write a transcript with a title, notes and asides. Each made-up word is used once."""
    numbers = iter(range(10**6))

    def words(count):
        return " ".join("zq" + "".join("abcdefghij"[int(d)] for d in str(next(numbers))) for _ in range(count))

    def speech():
        aside = chance.choice(["", "", f"[{words(2)}] ", f"( {words(1)} ) ", f"({words(2)}) ", f"<i>{words(1)}</i> "])
        return f"{chance.choice(['', f'[{words(1)}] '])}We {words(4)} {aside}{words(3)}."

    turns = [(("Ann Lee", "Bo Chan")[n % 2], f"00:00:{5 * n:02}", f"00:00:{5 * n + 4:02}", speech()) for n in range(10)]
    above, between, layout = chance.choice(
        [
            ("{}\n\n", "", "{1},000 --> {2},000\n{0}: {3}\n\n"),
            ("WEBVTT {}\n\n", "NOTE {}\n\n", "{1}.000 --> {2}.000\n<v {0}>{3}\n\n"),
            ("{}\n\n", "", "{0}   {1}\n{3}\n\n"),
            ("# {}\n\n", "## {}\n\n", "**{0}** [{1}]: {3}\n\n"),
            ("---\ntitle: {}\n---\n", "Transcribed by {}\n", "{0}: {3}\n"),
            ("{}\nspeaker,start,end,text\n", "", "{0},{1},{2},{3}\n"),
        ]
    )
    parts = [layout.format(*turn) + between.format(words(1)) * (chance.random() < 0.2) for turn in turns]
    return above.format(words(3)) + "".join(parts)


@pytest.mark.parametrize("seed", range(60))
def test_every_word_is_either_kept_or_listed(seed):
    content = random_transcript(random.Random(seed))
    document = segue.parse(content)
    assert set(document.speakers) == {"Ann Lee", "Bo Chan"}
    read = [document.text, *(heading.title for heading in document.headings), *(o.text for o in document.omissions)]
    assert Counter(re.findall(r"zq\w+", " ".join(read))) == Counter(re.findall(r"zq\w+", content))


def test_a_column_about_the_speech_is_listed_and_one_of_content_makes_a_document():
    rows = "0,4,The tide is in now.,{}\n4,8,The boats are afloat.,{}\n"
    document = segue.parse("start,end,text,language\n" + rows.format("en", "en"))
    assert (len(document.times), document.omissions) == (2, (("other column", "language: en", None),))
    content = "start,end,text,German\n" + rows.format("Es ist Flut.", "Die Boote schwimmen.")
    assert "Es ist Flut." in segue.read(content.encode(), name="both.csv").text
    content = "start,end,text,ticket,fee\n" + rows.format("4711,30", "4790,45")
    assert "| 4790 | 45 |" in segue.read(content.encode(), name="jobs.csv").text


@pytest.mark.parametrize("head", ["{name}\n{time}", "{name} {time}", "AL\n{name}\n{time}"])
def test_spelled_out_times_head_turns_even_if_no_one_speaks_twice(head):
    turns = [("Ann Lee", "0 minutes 3 seconds"), ("Bo Chan", "1 minute 4 seconds")]
    document = segue.parse("".join(head.format(name=n, time=t) + "\nThe roof is sound.\n" for n, t in turns))
    assert document.text == "The roof is sound.\n\nThe roof is sound."
    assert (document.speakers, document.times[1][0]) == (("Ann Lee", "Bo Chan"), 64)


def test_the_times_of_a_race_are_no_transcript():
    results = "Ann Lee 4 minutes 3 seconds\nBo Chan 4 minutes 9 seconds\nCy Dunn 5 minutes 1 second\n"
    assert segue.parse(results).text == results


def google_batch(**files):
    def result(words):
        results = [{"alternatives": [{"transcript": words}], "resultEndOffset": "4s"}]
        return {"inlineResult": {"transcript": {"results": results}}} if words else {"error": {"message": "bad audio"}}

    return json.dumps({"response": {"results": {f"gs://b/{name}.wav": result(words) for name, words in files.items()}}})


@pytest.mark.parametrize("name", ["research", "chapter_1", "topic"])
def test_the_name_of_a_recording_does_not_hide_its_speech(name):
    assert segue.parse(google_batch(**{name: "The tide is in."})).text == "The tide is in."


def test_every_recording_of_a_batch_is_read():
    with pytest.warns(segue.SegueWarning) as caught:
        document = segue.parse(google_batch(one="The tide is in.", two=None, three="The boats are out."))
    assert (document.text, document.times) == ("The tide is in.\n\nThe boats are out.", [(0, 4), (4, 8)])
    assert [heading.title for heading in document.headings] == ["one.wav", "three.wav"]
    assert "3 recordings" in str(caught[0].message)
    assert "bad audio" in str(caught[1].message)


@pytest.mark.parametrize(
    "content",
    [
        "Roof meeting\n\nMarch 3, 2025, 9:00AM\n\n1m 10s\n\nAnn Lee   0:03\nShall we start?\n\nBo   0:09\nYes, do.\n",
        "0:0:3.0 --> 0:0:8.4\nAnn Lee\nShall we start?\n\n0:0:9.0 --> 0:0:12.1\nBo\nYes, do.\n",
    ],
    ids=["newer", "older"],
)
def test_a_teams_meeting_of_two_turns_has_its_speakers(content):
    document = segue.parse(content)
    assert (document.text, document.speakers) == ("Shall we start?\n\nYes, do.", ("Ann Lee", "Bo"))
