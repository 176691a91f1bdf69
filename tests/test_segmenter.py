import json
import pickle
import random
import textwrap
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest

import segue

FRAGMENTS = [
    *("Yes. ", "Dr. Who? ", "word ", "“quoted.” ", "你好。", "👨‍👩‍👧", "e\u0301", "https://a.b/c?d=1. ", "x" * 300),
    *("\n", "\r\n", "\n\n", "\r", "\t", "\u00a0", "\ufeff", "\u2028", "\ud800", "\0", "   "),
    *("\n\n# Head\n", "\n```\n", "\n- item ", "\n| a | b |\n|---|---|\n", "\n---\n", "> ", "1. "),
]


def test_finds_the_topics_of_the_example(segmenter, article):
    openings = [segment.text.split(",")[0][:24] for segment in segmenter.split(article)]
    for opening in ("Construction began in 18", "The cliffs are home to o", "The lighthouse is open t"):
        assert opening in openings
    assert len(openings) <= 7


def test_any_text_is_tiled_exactly_and_survives_saving(segmenter, tmp_path):
    rng = random.Random(0)
    for _ in range(150):
        text = "".join(rng.choices(FRAGMENTS, k=rng.randint(0, 60)))
        result = segmenter.split(text, max_sentences=rng.choice([None, 1, 3]))
        assert "".join(segment.text for segment in result) == text == "".join(result.document.sentences)
        assert all(text[segment.start : segment.end] == segment.text != "" for segment in result)
        assert len(result.probabilities) == len(result.document)
        result.save(tmp_path / "saved.json")
        loaded = segue.Segmentation.load(tmp_path / "saved.json")
        assert loaded == result
        assert (loaded.text, loaded.probabilities) == (text, result.probabilities)
        assert loaded.format("json") == result.format("json")
        assert [json.loads(line)["text"] for line in result.format("jsonl").split("\n")[:-1]] == [
            s.text for s in result
        ]
        for name in ("text", "markdown"):
            assert result.format(name).count("word") >= text.count("word")


@pytest.mark.parametrize(("text", "segments"), [("", 0), (" \n", 1), ("One.", 1), ("Cats purr. Tax rose.", 1)])
def test_too_short_to_cut(segmenter, text, segments):
    assert len(segmenter.split(text)) == segments


def test_cuts_fall_between_paragraphs(segmenter, article):
    result = segmenter.split(article)
    assert result.boundaries
    assert all(article[segment.start - 2 : segment.start] == "\n\n" for segment in result[1:])


def test_a_cut_inside_a_paragraph_needs_more_evidence(segmenter, article):
    laid_out = segmenter.split(article)
    inside = np.setdiff1d(np.arange(len(laid_out.document)), laid_out.document.paragraphs)
    bare = segmenter.split_sentences(laid_out.document.sentences)
    assert np.array(laid_out.probabilities)[inside].sum() < np.array(bare.probabilities)[inside].sum() / 3


@pytest.mark.parametrize("lead", ["", "A short note comes first. It has two sentences.\n\n"])
def test_one_long_paragraph_is_still_cut(segmenter, article, lead):
    assert len(segmenter.split(lead + " ".join(article.split()))) >= 4


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n\n" + text.replace("\n\n", "\n \n\n\n") + "\n\n",
        lambda text: text.replace("\n\n", "\n"),
        lambda text: "\ufeff" + text,
        lambda text: "\n\n".join(textwrap.fill(part, 60) for part in text.split("\n\n")),
    ],
)
def test_the_way_a_text_is_saved_changes_nothing(segmenter, article, resave):
    assert segmenter.split(resave(article)).probabilities == segmenter.split(article).probabilities


@pytest.mark.parametrize(
    "title", ["Harrow Point\n\n", "Harrow Point\n", "Harrow Point\nBy A. Writer\n\n", "# Harrow Point\n\n"]
)
def test_a_title_above_changes_no_cut(segmenter, article, title):
    result = segmenter.split(title + article)
    assert [s.start - len(title) for s in result[1:]] == [s.start for s in segmenter.split(article)[1:]]
    assert result[0].title == "Harrow Point"


def test_markdown_headings_are_boundaries(segmenter, guide):
    result = segmenter.split(guide)
    assert [s.title for s in result] == ["Tidewatch", "Installing", "Harbours", "Weather", "Getting help"]
    assert result[2].text.startswith("## Predicting")
    assert [s.text[:13] for s in result.recut(count=4)[1:]] == ["## Installing", "## Predicting", "## Getting he"]


def test_your_own_sentences_keep_their_indices(segmenter, article):
    sentences = [sentence.strip() for sentence in segue.parse(article).sentences]
    sentences[3:3] = ["", "Two. Sentences."]
    result = segmenter.split_sentences(sentences)
    assert len(result.probabilities) == len(sentences)
    assert result.text == " ".join(sentences)
    assert result.boundaries
    assert all(s.text.startswith(sentences[b]) for s, b in zip(result[1:], result.boundaries, strict=True))


def test_pipe_is_lazy_and_equals_split(segmenter, article, guide):
    texts = [article, "", guide, "One.", article[500:]]
    for piped, text in zip(segmenter.pipe(texts), texts, strict=True):
        assert (piped, piped.probabilities) == (alone := segmenter.split(text), alone.probabilities)
    assert next(segmenter.pipe(f"Text {number}." for number in count())).text == "Text 0."


def test_a_long_document_is_cut_throughout(segmenter, article):
    result = segmenter.split((article + "\n") * 60)
    assert len(result.document) > 1500
    assert max(segment.end - segment.start for segment in result) < len(article)


def test_shared_between_threads_and_pickled(segmenter, article):
    expected, packed = segmenter.split(article), pickle.dumps(segmenter)
    assert len(packed) < 2000
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pickle.loads(packed).split, [article] * 8)) == [expected] * 8


def test_a_long_pause_raises_the_odds_of_a_cut(segmenter, article):
    def probabilities(pause):
        sentences = segue.parse(article).sentences
        starts = [5 * index + pause * (index >= 14) for index in range(len(sentences))]
        cues = [f"{t}.0 --> {t + 5}.0\n{s.strip()}\n" for t, s in zip(starts, sentences, strict=True)]
        return np.array(segmenter.split(segue.parse("WEBVTT\n\n" + "\n".join(cues))).probabilities)

    even, paused = probabilities(0), probabilities(6)
    assert np.flatnonzero(even != paused).tolist() == [14]
    assert paused[14] > 3 * even[14]
    assert (probabilities(1) == even).all()


@pytest.mark.parametrize(
    ("method", "value", "remedy"),
    [
        ("split", b"x", "segue.read"),
        ("split_sentences", "One.", "split"),
        ("split_sentences", [1], "must be a str"),
        ("pipe", "x", "split"),
    ],
)
def test_wrong_types_get_a_remedy(segmenter, method, value, remedy):
    with pytest.raises(segue.InputError, match=remedy):
        getattr(segmenter, method)(value)


def test_needs_no_torch_no_network_and_no_file(python, tmp_path):
    printed = python(
        """
        import os, sys
        events = []
        def watch(event, arguments):
            if event.startswith("socket.") or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
                events.append((event, arguments))
        sys.dont_write_bytecode = True
        sys.addaudithook(watch)
        import segue
        assert "numpy" not in sys.modules
        result = segue.load().split("The tide came in. " * 30)
        result.format("html"), result.chunks()
        print(events, "torch" in sys.modules, os.environ["ORT_DISABLE_TELEMETRY"])
        """,
        env={"HOME": str(tmp_path), "TMPDIR": str(tmp_path)},
        cwd=tmp_path,
    )
    assert printed.strip() == "[] False 1"
    assert not list(tmp_path.iterdir())
