import json
import re
import warnings

import pytest

import segue

SAID = "Good morning to you all. Thanks."
WORDS = [("Good", 1, 1.5), ("morning", 1.5, 2), ("to", 2, 2.5), ("you", 2.5, 3), ("all.", 3, 4), ("Thanks.", 5, 6)]
AWS = [
    {"start_time": str(a), "end_time": str(b), "alternatives": [{"content": w}], "type": "pronunciation"}
    for w, a, b in WORDS
]
SAMPLES = {
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>Good</i> morning\n\n2\n00:00:02,000 --> 00:00:04,000\nto you\nall.\n\n"
    "3\n00:00:05,000 --> 00:00:06,000\n[music] Thanks.\n",
    "vtt": "WEBVTT\n\nNOTE hidden\n\nb\n00:05.000 --> 00:06.000\nThanks.\n\na\n00:01.000 --> 00:04.000 align:start\n"
    "Good morning to you all.\n\n00:04.500 --> 00:04.500\n\n",
    "sbv": "0:00:01.000,0:00:04.000\nGood morning to you all.\n\n0:00:05.000,0:00:06.000\nThanks.\n",
    "ass": "[Script Info]\n[Events]\nFormat: Start, End, Text\n"
    "Dialogue: 0:00:01.00,0:00:04.00,Go{\\b1}od morning\\Nto you all."
    "{\\p1}m 0 0{\\p0}\nComment: 0:00:01.00,0:00:04.00,no\nDialogue: 0:00:05.00,0:00:06.00,Thanks.\n",
    "ttml": '<tt ttp:tickRate="10"><head><title>No</title></head><body><div begin="1s"><p begin="0t" dur="3s">Good '
    '<span>morning</span><br/>to&nbsp;you all.</p><p begin="00:00:04" end="50t">Thanks.</p></div></body></tt>',
    "console": "Detected language: English\n"
    "[00:01.000 --> 00:04.000]  Good morning to you all.\n[00:05.000 --> 00:06.000]  Thanks.\n",
    "tsv": "start\tend\ttext\n1000\t4000\tGood morning to you all.\n5000\t6000\tThanks.\n",
    "csv": 'Text;End;Start\n"Good morning to you all.";4,0;1,0\nThanks.;6;5\n',
    "fenced": "```tsv\nstart\tend\ttext\n1\t4\tGood morning to you all.\n5\t6\tThanks.\n```\n",
    "whisper": {
        "segments": [
            {"start": 1, "end": 6, "text": SAID, "words": [{"word": w, "start": a, "end": b} for w, a, b in WORDS]}
        ]
    },
    "whisper.cpp": {"transcription": [{"text": w, "offsets": {"from": 1000 * a, "to": 1000 * b}} for w, a, b in WORDS]},
    "aws": {"results": {"items": AWS}},
    "deepgram": {
        "results": {
            "channels": [{"alternatives": [{"words": [{"word": w, "start": a, "end": b} for w, a, b in WORDS]}]}]
        }
    },
    "assemblyai": {
        "status": "completed",
        "words": [{"text": w, "start": 1000 * a, "end": 1000 * b} for w, a, b in WORDS],
    },
    "podcast": {"version": "1.0.0", "segments": [{"body": w, "startTime": a, "endTime": b} for w, a, b in WORDS]},
    "json3": {
        "events": [
            {"tStartMs": 0},
            *({"tStartMs": 1000 * a, "dDurationMs": 1000 * (b - a), "segs": [{"utf8": w}]} for w, a, b in WORDS),
        ]
    },
}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_known_by_its_content(name, newline, tmp_path):
    content = SAMPLES[name] if isinstance(SAMPLES[name], str) else json.dumps(SAMPLES[name], indent=1)
    (tmp_path / "talk.dat").write_bytes(content.replace("\n", newline).encode("utf-16"))
    document = segue.read(tmp_path / "talk.dat")
    assert document.sentences == ["Good morning to you all. ", "Thanks."]
    assert document.times == [(1, 4), (5, 6)]


def test_word_times_are_kept():
    document = segue.parse(json.dumps(SAMPLES["whisper"]))
    assert [(document.text[w.start : w.end], w.start_time, w.end_time) for w in document.words] == WORDS


def test_the_real_files(shared):
    rows = re.findall(r"^\| (\S+/\S+) \|.*\| (.*) \| (.*) \|$", (shared / "transcripts/README.md").read_text(), re.M)
    assert len(rows) > 60
    for name, words, end in rows:
        path = shared / "transcripts" / name
        if not words[0].isdigit():
            with pytest.raises(segue.InputError, match=r"no speech|list of chapters"):
                segue.read(path)
            continue
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*is not UTF-8, so it was read as")
            document = segue.read(path)
        found = sum(any(map(str.isalnum, word)) for word in document.text.split())
        assert found == int(words.split()[0]), name
        latest = float(end.split()[0])
        assert latest - 0.01 <= document.times[-1][1] <= latest + (60 if "latest start" in end else 1), name


def test_rolling_captions_give_each_word_once_and_keep_a_real_repeat():
    lines, cues = ["we start here", "thank you", "thank you", "and goodbye"], []
    for second, (above, line) in enumerate(zip([" ", *lines], lines, strict=False)):
        first, rest = line.split(" ", 1)
        cues.append(f"00:0{second}.000 --> 00:0{second}.990\n{above}\n{first}<00:0{second}.500><c> {rest}</c>\n")
        cues.append(f"00:0{second}.990 --> 00:0{second + 1}.000\n{line}\n \n")
    document = segue.parse("WEBVTT\n\n" + "\n".join(cues))
    assert document.text == " ".join(lines)
    assert [word.start_time for word in document.words[3:5]] == [1.0, 1.5]


def test_ordinary_captions_keep_their_repeats():
    assert (
        segue.parse("".join(f"00:00:0{t},000 --> 00:00:0{t},900\nNo.\n\n" for t in range(4))).text == "No. No. No. No."
    )


@pytest.mark.parametrize(
    "content",
    [
        "0:00\nfirst words\n0:09\nmore words\n10:02\nAnyone there",
        "Talk\n0:00\n0 seconds\nfirst words\n0:09\n9 seconds\nmore words\n10:02\n10 minutes, 2 seconds\nAnyone there",
        "0:000 secondsfirst words\n0:099 secondsmore words\n10:0210 minutes, 2 secondsAnyone there",
        "[00:00:00] Ann: first words\n[00:00:09] Ann: more words\n[00:10:02] Ann: Anyone there",
        "Ann (0:00): first words\nAnn (0:09): more words\nAnn (10:02): Anyone there",
        "Ann  0:00\nfirst words\n\nAnn  0:09\nmore words\n\nAnn  10:02\nAnyone there",
    ],
)
def test_pasted_text(content):
    document = segue.parse(content)
    assert document.text == "first words more words Anyone there"
    assert [word.start_time for word in document.words[::2]] == [0, 9, 602]


def test_untimed_turns():
    document = segue.parse("Interview\n\nAnn Lee: Hello. Ready?\nBo: Yes: very.\nAnn Lee: Good.\nIt wraps.\nBo: Fine.")
    assert document.text == "Hello. Ready?\n\nYes: very.\n\nGood. It wraps.\n\nFine."
    assert (document.speakers, document.times) == (("Ann Lee", "Ann Lee", "Bo", "Ann Lee", "Ann Lee", "Bo"), None)


def test_voices_labels_and_entities():
    cues = ["<v Ann>A &lt;b&gt; &amp; c.</v> <v Bo>Yes.", "Still me, a < b.", "MAN: Who?"]
    document = segue.parse("WEBVTT\n\n" + "".join(f"00:0{t}.000 --> 00:0{t}.900\n{c}\n\n" for t, c in enumerate(cues)))
    assert document.text == "A <b> & c.\n\nYes. Still me, a < b.\n\nWho?"
    assert list(dict.fromkeys(document.speakers)) == ["Ann", "Bo", "MAN"]


@pytest.mark.parametrize(
    "prose",
    [
        "Note: this is prose. It has a label.\n\nMore of it follows.\n\nWarning: so does this.",
        "We met at 10:30 and left.\n\n10:45 was too late for the train, she said.\n\nSo we walked.",
        "# Captions\n\nA cue looks like this:\n\n```\n1\n00:00:01,000 --> 00:00:02,000\nHello\n```\n",
        "Note: It is cheap.\nWarning: It is slow.\nNote: It is small.\nWarning: It is loud.",
        "City: Oslo\nRiver: Aker\nCity: Bern\nRiver: Aare",
        "[1] A citation opens this line.\n\n{Braces} open this one.",
    ],
)
def test_prose_is_not_taken_for_a_transcript(prose):
    assert segue.parse(prose).text == prose


@pytest.mark.parametrize(
    ("name", "old", "new", "place"),
    [
        ("srt", "00:00:02,000 --> 00:00:04,000", "00:00:0x,000 --> 00:00:04,000", "line 6"),
        ("srt", "00:00:02,000 --> 00:00:04,000\n", "", "line 5"),
        ("srt", "00:00:01,000 --> 00:00:02,000", "00:00:01,000 --> soon", "line 2"),
        ("ass", "0:00:01.00,0:00:04.00,Go", "never,0:00:04.00,Go", "line 4"),
        ("ttml", 'dur="3s"', 'dur="long"', "line 1"),
        ("tsv", "1000\t4000", "1000", "line 2"),
    ],
)
def test_a_damaged_cue_is_reported_and_the_rest_is_read(name, old, new, place):
    with pytest.warns(segue.SegueWarning, match=f"1 damaged cue.*{place}:"):
        text = segue.parse(SAMPLES[name].replace(old, new)).text
    assert text.endswith("Thanks.")
    assert set(text.split()) < set(SAID.split())


@pytest.mark.parametrize("value", ['"aaaa"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_never_expanded(value):
    with pytest.raises(segue.InputError, match="never expanded"):
        segue.parse(f'<!DOCTYPE tt [<!ENTITY a {value}>]><tt><body><p begin="0s">&a;</p></body></tt>')


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("WEBVTT\n", "no speech"),
        ('{"segments": [{"start": 0, "te', "not valid JSON"),
        ('{"name": "x"}', "not a transcript"),
        ('{"results": {"channels": []}}', "parts missing"),
        ('{"segments": [{"start": NaN, "end": 1, "text": "x"}]}', "out of range"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("<tt>" + "<div>" * 300, "nested over 200"),
    ],
    ids=range(7),
)
def test_refusals(content, message):
    with pytest.raises(segue.InputError, match=message):
        segue.parse(content)
