"""Small inputs, each modelled on a kind of real file that is easy to misread. Their README explains the fields."""

import json
import re
import warnings
from pathlib import Path

import pytest

import segue

FOLDER = Path(__file__).parent.parent / "data/cases"
CASES = {case["file"]: case["expected"] for case in json.loads((FOLDER / "cases.json").read_text("utf-8"))}
REFUSED = {"scc-a.scc": r"Scenarist \(SCC\)"}
WARNED = {
    "hf-reset-a.json": "clock restarts",
    "legacy-cyrillic-a.srt": "read as cp1251",
    "legacy-korean-a.txt": "read as (euc_kr|cp949)",
    "mail-jis-a.eml": "read as iso2022_jp",
}


def read(name):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            document = segue.read(FOLDER / name)
        except segue.SegueError as error:
            if "needs the 'documents' extra" in str(error):
                pytest.skip("needs the 'documents' extra")
            raise
    messages = [str(warning.message) for warning in caught if warning.category is segue.SegueWarning]
    assert len(messages) == (name in WARNED), messages
    assert all(re.search(WARNED[name], message) for message in messages)
    return document


@pytest.mark.parametrize("name", sorted(CASES.keys() - REFUSED.keys()))
def test_a_case_is_read_rightly(name, segmenter):
    document, expected = read(name), CASES[name]
    speakers = [speaker for speaker in dict.fromkeys(document.speakers or ()) if speaker]
    observers = {
        "words": lambda: " ".join(document.text.split()),
        "start_time": lambda: pytest.approx(document.times[0][0], abs=1),
        "end_time": lambda: pytest.approx(document.times[-1][1], abs=1),
        "speakers": lambda: speakers,
        "speaker_count": lambda: len(speakers),
        "text_unchanged": lambda: document.text == (FOLDER / name).read_bytes().decode(),
        "sentences": lambda: [sentence.strip() for sentence in document.sentences],
        "headings": lambda: list(segmenter.split(document).chunks()[0].headings),
        "all_headings": lambda: [heading.title for heading in document.headings],
    }
    words = " ".join(document.text.split())
    assert re.search(".*".join(map(re.escape, expected.get("contains", ()))), words)
    assert [unwanted for unwanted in expected.get("lacks", ()) if unwanted in words] == []
    for field in expected.keys() - {"note", "contains", "lacks"}:
        assert observers[field]() == expected[field], field


@pytest.mark.parametrize("name", REFUSED)
def test_a_format_that_is_not_read_is_refused_by_name(name):
    with pytest.raises(segue.InputError, match=REFUSED[name]):
        segue.read(FOLDER / name)
