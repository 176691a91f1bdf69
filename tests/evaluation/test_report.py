import csv
import json

import numpy as np
import pytest

import segue
from segue import format_reports

SENTENCES = ["Rain.", "Wind.", "Frost.", "Goal!", "Foul.", "Penalty."]
CORPUS = [{"id": f"d{index}", "sentences": SENTENCES, "boundaries": [3]} for index in range(8)]


@pytest.mark.parametrize(
    "system",
    [
        lambda sentences: [sentences.index("Frost.")],
        [[2]] * 8,
        np.full((8, 1), 2),
        [{"id": f"d{index}", "lengths": [2, 4]} for index in reversed(range(8))],
    ],
)
def test_a_system_may_be_a_function_or_its_predictions(system):
    scores = segue.evaluate(system, CORPUS).scores
    assert (scores["pk"], scores["boundary_similarity"], scores["f1"]) == (50, 50, 0)


@pytest.mark.parametrize(
    ("document", "labels"),
    [
        ((tuple(SENTENCES), np.array([3])), "boundaries"),
        ([SENTENCES, [3, 3]], "lengths"),
        ({"sentences": np.array(SENTENCES), "labels": [0, 0, 1, 0, 0, 1]}, "ends"),
        ({"sentences": SENTENCES, "starts": [1, 0, 0, 1, 0, 0]}, "lengths"),
    ],
)
def test_a_corpus_in_memory_may_have_any_form_of_labels(document, labels):
    assert segue.evaluate([{"boundaries": [3]}], iter([document]), labels=labels).scores["f1"] == 100


def test_segmentations_are_a_corpus_and_predictions(talk):
    assert segue.evaluate([talk.recut(count=3)], [talk.recut(count=3)]).scores["f1"] == 100


def test_a_function_may_be_told_the_count():
    report = segue.evaluate(lambda sentences, count: [len(sentences) // count], CORPUS, known_count=True)
    assert report.scores["f1"] == 100


def test_named_systems_are_tested_against_the_first(segmenter):
    systems = {"right": [[3]] * 8, "wrong": [[1]] * 8, "fast": segmenter}
    data = json.loads(segue.evaluate(systems, CORPUS, average="documents", k=np.int64(2)).format("json"))
    assert [system["name"] for system in data["systems"][:3]] == list(systems)
    assert data["comparisons"][0]["p_values"]["pk"] < 0.01
    assert (data["settings"]["k"], data["systems"][2]["model"]["name"]) == (2, segmenter.name)


def test_names_stay_text_in_every_table():
    name = "=a|b_1 & 50% \\x{<i>}"
    reports = [segue.evaluate({name: [[3]] * 8, "poor": [[1]] * 8}, CORPUS, name=corpus) for corpus in ("one", "two")]
    rows = list(csv.DictReader(format_reports(reports, "csv").splitlines()))
    assert [(row["corpus"], row["system"]) for row in rows[::4]] == [("one", f"'{name}"), ("two", f"'{name}")]
    assert float(rows[1]["pk_p"]) < 0.01 < float(rows[1]["pk"])
    assert r"| one | \=a\|b_1 & 50% \\x{\<i>} | 0.0 |" in format_reports(reports, "markdown")
    latex = format_reports(reports, "latex")
    assert r"two & =a\textbar{}b\_1 \& 50\% \textbackslash{}x\{\textless{}i\textgreater{}\} & 0.0 &" in latex
    assert r"poor & 75.0$^\dagger$ &" in latex
    assert "<i>" not in format_reports(reports, "html")


@pytest.mark.parametrize(
    ("system", "corpus", "options", "message"),
    [
        ("slow", CORPUS, {}, "slow"),
        (7, CORPUS, {}, "expected a segmenter"),
        ([[3]] * 8, CORPUS, {"threshold": 2}, "threshold=2 is not valid"),
        ({}, CORPUS, {}, "expected a segmenter"),
        (lambda sentences: None, CORPUS, {}, "the result for 'd0': boundaries is None"),
        ([[3]], CORPUS, {}, "1 predictions for 8 documents"),
        ([[3]], [], {}, "the corpus is empty"),
        ([[3]], CORPUS[0], {}, "expected a corpus"),
        ([[3]], [SENTENCES], {}, r"corpus\[0\]: is not a labelled document"),
        ([[3]] * 8, CORPUS, {"k": 0}, "k=0 is not valid"),
        ([[3]] * 8, CORPUS, {"k": 6}, "k=6 is too large"),
        ([[3]] * 8, CORPUS, {"average": "macro"}, "use pooled or documents"),
    ],
)
def test_refusals(system, corpus, options, message):
    with pytest.raises(segue.SegueError, match=message):
        segue.evaluate(system, corpus, **options)
