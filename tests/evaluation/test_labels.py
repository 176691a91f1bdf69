import json
from types import SimpleNamespace

import numpy as np
import pytest

import segue

SENTENCES = ["Rain fell.", "The wind rose.", "Kane scored.", "It ended level.", "Shares slid.", "Gold rose."]
CORPUS = [(SENTENCES, [2, 4])]
CHUNKS = ["Rain fell. The wind rose.", "Kane scored.\nIt ended level", "shares slid. Gold rose. "]


def found(prediction, corpus=CORPUS, **options):
    return segue.evaluate([prediction], corpus, **options).systems[0].boundaries[0]


@pytest.mark.parametrize(
    ("prediction", "options"),
    [
        ([0, 2, 4], {}),
        ([0, 2, 4, 6], {}),
        ([2, 4, 6], {}),
        (np.array([1, 0.1, 0.5, 0.4, 0.9, 0.2]), {"predicted_labels": "probabilities"}),
        ([0.1, 0.3, 0.2, 0.9, 0.2], {"predicted_labels": "probabilities", "threshold": 0.3}),
        ([0.1, 0.7, 0.2, 0.9, 0.2, 1.0], {"predicted_labels": "ends"}),
        ({"probabilities": [0, 0, 0.2, 0.1, 0.2, 0]}, {"threshold": np.float32(0.15)}),
        ([0, 0, 1, 1, 0, 0], {"predicted_labels": "segment_ids"}),
        ({"segment_ids": ["sky", "sky", "sport", "sport", "money", "money"]}, {}),
        ([2, 2, 2], {"predicted_labels": "lengths"}),
        (CHUNKS, {}),
        ({"chunks": CHUNKS}, {}),
        ([SimpleNamespace(page_content=chunk) for chunk in CHUNKS], {}),
        ([SENTENCES[:2], SENTENCES[2:4], SENTENCES[4:]], {}),
        (["Rain fell. The wind rose. Kane", "scored. It ended", "level. Shares slid. Gold rose."], {}),
        ([" ".join(SENTENCES[:3]), " ".join(SENTENCES[2:5]), " ".join(SENTENCES[4:])], {}),
    ],
)
def test_forms_of_predictions(prediction, options):
    assert found(prediction, **options) == [2, 4]


def test_chunks_of_a_text_that_repeats_itself():
    assert found(["Yes. Yes.", "Yes.", "Yes. Yes."], [(["Yes."] * 5, [1])]) == [2, 3]


def test_the_corpus_and_the_predictions_in_different_forms(cli, tmp_path):
    (tmp_path / "corpus.jsonl").write_text(json.dumps({"sentences": SENTENCES, "labels": [1, 1, 2, 2, 3, 3]}))
    (tmp_path / "mine.jsonl").write_text("[0, 0, 0.3, 0.1, 0.3, 0]")
    files = tmp_path / "corpus.jsonl", "--predictions", tmp_path / "mine.jsonl"
    forms = "--labels", "segment_ids", "--predicted-labels", "probabilities"
    report = json.loads(cli("eval", *files, *forms, "--threshold", "0.25", "--json")[1])
    assert (report["systems"][0]["f1"], report["settings"]["threshold"]) == (100, 0.25)
    assert segue.pk({"lengths": [7, 7]}, [0, 5]) == segue.pk([7], [5], size=14)


@pytest.mark.parametrize(
    ("prediction", "options", "message"),
    [
        (["Rain fell.", "Snow fell."], {}, "chunk 2, 'Snow fell.', is not in the document"),
        (CHUNKS[::-1], {}, "chunk 2"),
        ({"chunks": []}, {}, "has no chunks"),
        ([0, 0.1, 0.9, 0, 0.8, 0], {}, "predicted_labels=probabilities"),
        ([1, 1, 2, 2, 3, 3], {}, "labels=segment_ids"),
        ([0, 0, 3.2, 0, -1, 0], {"predicted_labels": "probabilities"}, "a probability for each"),
        ([0, 0, float("nan"), 0, 1, 0], {"predicted_labels": "probabilities"}, "a probability for each"),
        ([1, 1, 2], {"predicted_labels": "segment_ids"}, "each of the 6 sentences"),
    ],
)
def test_refusals(prediction, options, message):
    with pytest.raises(segue.InputError, match=message):
        found(prediction, **options)


@pytest.mark.parametrize("where", ["line", "folder"])
def test_a_corpus_states_its_granularity(segmenter, article, tmp_path, where):
    record = {"sentences": segue.parse(article).sentences, "boundaries": [20]}
    stated = {"granularity": "fine"}
    (tmp_path / "all.jsonl").write_text(json.dumps(record | stated if where == "line" else record))
    if where == "folder":
        (tmp_path / "corpus.json").write_text(json.dumps(stated))
    fine, normal = (segmenter.split_sentences(record["sentences"], granularity=level) for level in ("fine", "normal"))
    report = segue.evaluate("fast", tmp_path)
    assert report.systems[0].boundaries == [fine.boundaries] != [normal.boundaries]
    assert "granularity fine" in str(report)
    assert segue.evaluate("fast", tmp_path, granularity="normal").systems[0].boundaries == [normal.boundaries]
    assert "set the granularity to coarse" in str(segue.evaluate("fast", [record]))
