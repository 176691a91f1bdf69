"""Timed records as JSON, tables and XML. Each shape is that of a real service, filled with one invented exchange."""

import json

import pytest

import segue

TURNS = [(0, 2, 6, "We moved the hives on Monday."), (1, 7, 11, "Did the queen settle in?"), (0, 64, 66, "She did.")]
TEXT = "We moved the hives on Monday. Did the queen settle in? She did."
TIMES = [(2, 6), (7, 11), (64, 66)]


def words_of(start, end, text, bare=False):
    """Share a turn's time evenly among its words. Bare words have no capitals or punctuation."""
    words = text.lower().strip(".?").split() if bare else text.split()
    step = (end - start) / len(words)
    return [(round(start + n * step, 2), round(start + (n + 1) * step, 2), word) for n, word in enumerate(words)]


def marks(start, end, text):
    """Give the words without the last one's punctuation, and that punctuation."""
    return words_of(start, end, text[:-1]), text[-1]


def azure_phrase(speaker, start, end, text, ticks):
    def times(first, last):
        if ticks:
            return {"offset": f"PT{first}S", "offsetInTicks": first * 1e7, "durationInTicks": (last - first) * 1e7}
        return {"Offset": round(first * 1e7), "Duration": round((last - first) * 1e7)}

    words = [{"word": word, **times(a, b)} for a, b, word in words_of(start, end, text, bare=True)]
    best = [{"lexical": text.lower()[:-1], "display": text, "words": words}]
    return {"recognitionStatus": "Success", "channel": 0, "speaker": speaker + 1, **times(start, end), "nBest": best}


def google_words(start, end, text, **more):
    return [{"startOffset": f"{a}s", "endOffset": f"{b}s", "word": w, **more} for a, b, w in words_of(start, end, text)]


def speechmatics(speaker, start, end, text):
    words, mark = marks(start, end, text)
    for a, b, content, kind in [*((*word, "word") for word in words), (end, end, mark, "punctuation")]:
        yield {"alternatives": [{"content": content, "speaker": f"S{speaker}"}], "start_time": a, "end_time": b} | {
            "type": kind
        }


def rev_ai(start, end, text):
    words, mark = marks(start, end, text)
    for number, (a, b, word) in enumerate(words, 1):
        yield {"type": "text", "value": word, "ts": a, "end_ts": b}
        yield {"type": "punct", "value": mark if number == len(words) else " "}


def elevenlabs(speaker, start, end, text):
    for a, b, word in words_of(start, end, text):
        yield {"text": word, "start": a, "end": b, "type": "word", "speaker_id": f"speaker_{speaker}"}
        yield {"text": " ", "start": b, "end": b, "type": "spacing", "speaker_id": f"speaker_{speaker}"}
    yield {"text": "(laughs)", "start": end, "end": end + 1, "type": "audio_event", "speaker_id": f"speaker_{speaker}"}


def rows(row, header=""):
    return header + "".join(row.format(who=f"Voice {'AB'[who]}", a=a, b=b, text=text) for who, a, b, text in TURNS)


WITH_SPEAKERS = {
    "azure batch": {
        "combinedRecognizedPhrases": [{"channel": 0, "display": TEXT}],
        "recognizedPhrases": [azure_phrase(*turn, ticks=True) for turn in TURNS],
    },
    "azure sdk": [azure_phrase(*turn, ticks=False) for turn in TURNS],
    "azure fast": {
        "combinedPhrases": [{"text": TEXT}],
        "phrases": [
            {"speaker": who, "offsetMilliseconds": a * 1000, "durationMilliseconds": (b - a) * 1000, "text": text}
            for who, a, b, text in TURNS
        ],
    },
    "azure video indexer": {
        "videos": [
            {
                "insights": {
                    "transcript": [
                        {"text": text, "speakerId": who, "instances": [{"start": f"0:00:{a}", "end": f"0:00:{b}"}]}
                        for who, a, b, text in TURNS
                    ]
                }
            }
        ]
    },
    "google v2": {
        "results": [
            {
                "alternatives": [{"transcript": text, "words": google_words(a, b, text, speakerLabel=str(who))}],
                "resultEndOffset": f"{b}s",
            }
            for who, a, b, text in TURNS
        ]
    },
    "speechmatics": {"format": "2.9", "results": [item for turn in TURNS for item in speechmatics(*turn)]},
    "rev ai": {"monologues": [{"speaker": who, "elements": list(rev_ai(*turn))} for who, *turn in TURNS]},
    "elevenlabs": {"text": TEXT, "words": [word for turn in TURNS for word in elevenlabs(*turn)]},
    "elevenlabs editor": {
        "segments": [
            {"text": text, "start_time": a, "end_time": b, "speaker": {"id": f"speaker_{who}", "name": f"Voice {who}"}}
            for who, a, b, text in TURNS
        ]
    },
    "teams stream": {
        "entries": [
            {"text": text, "speakerId": "3f2a@example", "speakerDisplayName": f"Voice {who}"}
            | {
                "startOffset": f"00:{a // 60:02}:{a % 60:02}.0000000",
                "endOffset": f"00:{b // 60:02}:{b % 60:02}.0000000",
            }
            for who, a, b, text in TURNS
        ]
    },
    "meet api": {
        "transcriptEntries": [
            {"participant": f"participants/{who}", "text": text}
            | {
                "startTime": f"2026-03-04T10:{a // 60:02}:{a % 60:02}Z",
                "endTime": f"2026-03-04T10:0{b // 60}:{b % 60:02}Z",
            }
            for who, a, b, text in TURNS
        ]
    },
    "rows without names": {"result": [[float(a), float(b), f"speaker{who}", text] for who, a, b, text in TURNS]},
    "csv": rows('{who},{a},{b},"{text}"\n', "Speaker Name,Start Time,End Time,Text\n"),
    "csv, other names": rows("{a},{b},{who},{text}\n", "start_sec,end_sec,speaker,transcript_text\n"),
    "markdown table": rows("| {a} | {b} | {who} | {text} |\n", "| Start | End | Speaker | Text |\n|--|--|--|--|\n"),
    "no header": rows("{a}.000\t{b}.000\t{who}\t{text}\n"),
}
WITHOUT_SPEAKERS = {
    "youtube-transcript-api": [{"text": text, "start": a, "duration": b - a} for _, a, b, text in TURNS],
    "milliseconds": [{"text": text, "offset": a * 1000, "duration": (b - a) * 1000} for _, a, b, text in TURNS],
    "words as a string": {
        "lines": [{"startTimeMs": f"{a}000", "endTimeMs": f"{b}000", "words": text} for _, a, b, text in TURNS]
    },
    "lines as a list": {"fragments": [{"begin": f"{a}.0", "end": f"{b}.0", "lines": [t]} for _, a, b, t in TURNS]},
    "bilibili": {"body": [{"from": a, "to": b, "content": text} for _, a, b, text in TURNS]},
    "transformers": {"text": TEXT, "chunks": [{"timestamp": [a, b], "text": text} for _, a, b, text in TURNS]},
    "json lines": "".join(json.dumps({"start": a, "end": b, "text": text}) + "\n" for _, a, b, text in TURNS),
    "audacity labels": rows("{a}.000000\t{b}.000000\t{text}\n"),
    "no header, quoted": rows('f1,{a}.000,{b}.000,"{text}"\n'),
    "no header, clock times": rows('00:00:{a:02}:00,00:00:{b:02}:00,"{text}"\n')
    .replace("00:64", "01:04")
    .replace("00:66", "01:06"),
    "timedtext": rows('<text start="{a}" dur="4">{text}</text>', "<transcript>").replace('64" dur="4', '64" dur="2')
    + "</transcript>",
    "srv3": rows('<p t="{a}000" d="4000"><s>{text}</s></p>', '<timedtext format="3"><body>').replace(
        '64000" d="4', '64000" d="2'
    )
    + "</body></timedtext>",
    "sami": rows("<SYNC Start={a}000><P Class=ENCC>{text}\n<SYNC Start={b}000><P Class=ENCC>&nbsp;\n", "<SAMI><BODY>"),
}


def parse(content):
    return segue.parse(content if isinstance(content, str) else json.dumps(content, indent=1))


@pytest.mark.parametrize("shape", [*WITH_SPEAKERS, *WITHOUT_SPEAKERS])
def test_a_shape_gives_the_words_and_their_times(shape):
    document = parse((WITH_SPEAKERS | WITHOUT_SPEAKERS)[shape])
    origin = 2 if shape == "meet api" else 0  # dates count from the first of them
    assert " ".join(document.text.split()) == TEXT
    assert [(round(start) + origin, round(end) + origin) for start, end in document.times] == TIMES
    if shape in WITH_SPEAKERS:
        first, second, third = document.speakers
        assert first == third != second
    else:
        assert document.speakers is None


def test_people_who_talk_at_once_are_not_interleaved():
    channels = [
        {"alternatives": [{"words": [{"word": w, "start": a, "end": b} for a, b, w in words_of(start, 6, text)]}]}
        for start, text in ((2, TURNS[0][3]), (3, TURNS[1][3]))
    ]
    assert parse({"results": {"channels": channels}}).text == f"{TURNS[0][3]}\n\n{TURNS[1][3]}"


@pytest.mark.parametrize(
    ("job", "message"),
    [
        ({"status": "error", "error": "Download error, unable to fetch", "words": None}, "failed.*unable to fetch"),
        ({"status": "processing", "text": None, "words": None}, r"not finished \(processing\)"),
        ({"text": "", "segments": []}, "no speech"),
    ],
)
def test_a_job_without_speech_says_why(job, message):
    with pytest.raises(segue.InputError, match=message):
        parse(job)


@pytest.mark.parametrize(
    "table",
    [
        "time,value\n" + "".join(f"{row},{row * row}.5\n" for row in range(9)),
        "Line,Date,Time,Level,Content\n" + "".join(f"{n},17/06/09,20:10:4{n},INFO,Job done\n" for n in range(9)),
        "".join(f"{row}.5,{row + 1}.5,red\n" for row in range(9)),
        "".join(f"{row},{10 * row},A fine hive for the spring.\n" for row in range(1, 9)),
        "date,title,content\n" + "2026-03-04,Hives,We moved the hives on Monday.\n" * 5,
        "timestamp,user,text\n" + "".join(f"2026-0{m}-04T10:00:00,mira,We moved the hives.\n" for m in range(1, 6)),
    ],
    ids=["time series", "log", "measurements", "a price list", "articles", "posts"],
)
def test_other_tables_keep_all_their_text(table):
    assert segue.parse(table).text == table


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Scenarist_SCC V1.0\n\n00:00:01:00\t9420 9420", "Scenarist"),
        ("{25}{75}We moved the hives.\n", "MicroDVD"),
        ("//Formatting\n$FontName = Arial\n00:00:01:00 , 00:00:02:00 , We moved|the hives.\n", "Spruce STL"),
        ('<smil xmlns="http://www.w3.org/ns/SMIL"><body><par/></body></smil>', "XML of a kind"),
    ],
)
def test_a_format_that_is_not_read_is_named(content, name):
    with pytest.raises(segue.InputError, match=name):
        segue.parse(content)
