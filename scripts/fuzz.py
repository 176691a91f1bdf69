"""Fuzzes one of Segue's parsers with atheris (pip install atheris).

python scripts/fuzz.py PARSER WORK [SECONDS] [FILE...]

The files are added to the seeds. A fault is any error but a `SegueError`, or a document whose sentences do not
tile its text. The smallest input of each kind of fault is written to WORK/PARSER-faults, and the search goes on.
"""

import io
import json
import sys
import traceback
import warnings
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["segue"]):
    from segue import SegueError, load
    from segue.evaluation.corpora import read_corpus
    from segue.evidence import Evidence, ModelId
    from segue.readers.formats import read_input
    from segue.readers.inputs import Input
    from segue.readers.live import live_text
    from segue.readers.transcripts.assembly import assemble
    from segue.readers.transcripts.cues import SkippedCues
    from segue.readers.transcripts.speech_json import read_speech_json
    from segue.readers.transcripts.substation import read_substation
    from segue.readers.transcripts.subtitles import read_subtitles
    from segue.readers.transcripts.tables import read_table
    from segue.readers.transcripts.ttml import read_ttml
    from segue.readers.transcripts.turns import read_turns
    from segue.results.json_reading import parse_json, stored_fields
    from segue.segmentation import Segmentation
    from segue.support.durations import seconds
    from segue.training.xing.vectors import read_vectors

ROOT, LONGEST = Path(__file__).parent.parent, 3000


def text_of(data):
    return data.decode("utf-8", "surrogateescape")


def check(found):
    """A document must be sound, and must come back from its JSON."""
    document = found.document if isinstance(found, Segmentation) else found
    assert "".join(document.sentences) == document.text
    assert document.sentence_times is None or np.isfinite(document.sentence_times).all()
    if not isinstance(found, Segmentation):
        found = Segmentation(document, Evidence.none(len(document)), [], ModelId("", ""), {}, {0: "Title"})
    try:
        again = Segmentation(**stored_fields(json.loads(found.format("json")), "saved"))
    except SegueError as error:
        raise AssertionError(error) from error
    assert again.document.sentences == document.sentences


def prose(format):
    def parse(data):
        document = read_input(Input("f", text=text_of(data)), format).document
        assert document.text == text_of(data)
        check(document)

    return parse


def converted(format):
    return lambda data: check(read_input(Input("f", data=data), format).document)


def cues(*readers):
    def parse(data):
        skipped = SkippedCues("f")
        check(assemble(readers[len(data) % len(readers)](text_of(data), skipped), skipped, "cues", None))

    return parse


def corpus(data):
    (file := WORK / "corpus.txt").write_bytes(data)
    for document in read_corpus(file):
        assert all(0 < boundary < len(document.sentences) for boundary in document.boundaries)
        document.document(with_layout=True)


def vectors(data):
    (file := WORK / "words.vec").write_bytes(data)
    assert len({row.shape for row in read_vectors(file, (), 100).values()}) == 1


def live(data):
    text = "".join(live_text(io.BytesIO(data), "f", None))
    assert "".join(segment.text for segment in load("random").stream([text], lookahead=8, min_words=3)) == text


def recognise(data):
    """Encodings, the choice of format, and lengths of time."""
    if data.startswith(b"@"):
        assert seconds(text_of(data[1:]), "at") >= 0
    else:
        check(read_input(Input("f", data=data)).document)


def sample(path):
    return (ROOT / path).read_text("utf-8")


PARSERS = {
    "text": (prose("text"), [sample("examples/lighthouse.txt")]),
    "markdown": (prose("markdown"), [sample("examples/guide.md"), "---\na: b\n---\n> 1. x\n\nA\n==\n<!-- c -->\n"]),
    "subtitles": (cues(read_subtitles), [sample("examples/allotment.vtt"), "0:00:01.0,0:00:02.0\nHi &amp; bye\n"]),
    "substation": (cues(read_substation), ["[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.00,Hi"]),
    "ttml": (
        cues(read_ttml),
        ['<tt><body><div><p begin="1s" dur="2s">Hi<br/><span>there</span></p></div></body></tt>'],
    ),
    "speech-json": (
        cues(lambda text, skipped: read_speech_json(parse_json(text, "f"), skipped)),
        ['{"segments": [{"start": 1, "end": 2.5, "text": "Hi.", "words": [{"word": "Hi.", "start": 1, "end": 2}]}]}'],
    ),
    "turns": (cues(read_turns), ["[0:01] Ann: Hi.\n0:05\nBye.\n", "A: Hi.\nB: Bye.\n"]),
    "table": (cues(read_table), ["start\tend\ttext\n0\t900\tHi.\n", 'speaker,start,text\nA,0:01,"Hi, you."\n']),
    "csv": (converted("csv"), ['Prices\n\nitem;price\n"tea; green";3\n']),
    "email": (converted("email"), ["From a Mon Jan  5 10:00:00 2026\nSubject: =?utf-8?q?Hi?=\nFrom: a@b\n\nHello.\n"]),
    "rtf": (converted("rtf"), [r"{\rtf1{\header Top}10{\super 6} {\v no}\par}"]),
    "docling": (
        converted("docling"),
        ['{"body": {"children": [{"$ref": "#/texts/0"}]}, "texts": [{"label": "title", "text": "Hi", "prov": []}]}'],
    ),
    "stored": (
        lambda data: check(Segmentation(**stored_fields(parse_json(text_of(data), "f"), "f"))),
        [sample("tests/data/segmentation-v1.json")],
    ),
    "corpus": (
        corpus,
        [
            '{"sentences": ["A.", "B."], "boundaries": [1], "times": [0, 1], "speakers": ["A", null], "levels": [1]}',
            "========,1,One.\nA.\n==========\nB.\n",
            "# One\nA.\n## Two\nB.\n",
        ],
    ),
    "vectors": (vectors, ["2 3\ntide 1 2 3\nlamp 0.5 -1 2\n", "1 2\ntide \x00\x00\x01?\x00\x00\x02?\n"]),
    "live": (live, ["\ufeffDéjà vu. Again.\n\n# Title\n" + "The tide came in. " * 30]),
    "recognise": (recognise, ["@1h30m", "@1:02:03", "\ufeffWEBVTT\n\n00:01.000 --> 00:02.000\nDéjà vu.\n"]),
}


def attempt(data):
    try:
        PARSERS[NAME][0](data)
    except SegueError:
        pass
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in a Rust library is no `Exception`
        place = traceback.extract_tb(error.__traceback__)[-1]
        kept = WORK / f"{NAME}-faults" / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
        if not kept.exists() or len(data) < kept.stat().st_size:
            kept.parent.mkdir(exist_ok=True)
            kept.write_bytes(data)


if __name__ == "__main__":
    NAME, WORK, limit, files = sys.argv[1], Path(sys.argv[2]), [*sys.argv[3:4], "600"][0], sys.argv[4:]
    (WORK / NAME).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate([*map(str.encode, PARSERS[NAME][1]), *(Path(file).read_bytes() for file in files)]):
        (WORK / NAME / f"seed-{number}").write_bytes(seed[:LONGEST])
    warnings.simplefilter("ignore")
    options = [
        f"-max_total_time={limit}",
        f"-max_len={LONGEST}",
        "-timeout=10",
        "-rss_limit_mb=6000",
        f"-artifact_prefix={WORK}/{NAME}-",
    ]
    atheris.Setup([sys.argv[0], *options, str(WORK / NAME)], attempt)
    atheris.Fuzz()
