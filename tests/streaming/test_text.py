import json
import random
import subprocess
import sys
import tracemalloc
from itertools import cycle, islice, pairwise

import numpy as np
import pytest

import segue
from segue.evaluation.corpora import read_corpus
from segue.evaluation.metrics import ErrorCounts, scores, tally
from segue.models.embeddings import StaticEmbeddings
from segue.streaming import windows


def in_pieces(text, seed):
    rng, start = random.Random(seed), 0
    while start < len(text):
        yield text[start : (start := start + rng.choice([0, 1, 7, 300, 5000]))]


def test_segments_tile_and_do_not_depend_on_the_pieces(segmenter, article, guide):
    text = f"{article}\n\n{guide}\r\n\r\n{article}"
    whole = list(segmenter.stream([text]))
    assert len(whole) > 6
    assert "".join(segment.text for segment in whole) == text
    assert all(text[segment.start : segment.end] == segment.text and segment.title for segment in whole)
    assert list(segmenter.stream(text)) == list(segmenter.stream(in_pieces(text, 0))) == whole


@pytest.mark.parametrize("seed", range(12))
def test_any_text_and_limits(segmenter, seed):
    rng = random.Random(seed)
    parts = [
        "The tide came in. ",
        "so we went on ",
        "\n\n",
        "# Title\n",
        "```\n",
        "- item\n",
        "灯亮了。",
        " ",
        "\ud800",
    ]
    text = "".join(rng.choices(parts, [*rng.choices([0, 1, 9], k=8), 1], k=rng.choice([0, 1, 50, 500])))
    limits = rng.choice([{}, {"max_sentences": 3}, {"min_words": 30}, {"min_sentences": 4, "max_words": 25}])
    found = list(segmenter.stream(in_pieces(text, seed), lang="en", lookahead=rng.choice([8, 32]), **limits))
    assert "".join(segment.text for segment in found) == text
    assert all(a.start < a.end == b.start for a, b in pairwise(found))


@pytest.mark.parametrize("lookahead", [12, 32])
def test_no_segment_waits_longer_than_the_lookahead(segmenter, article, lookahead):
    document, given = segue.parse(f"{article}\n\n" * 4), []
    pieces = (given.append(sentence) or sentence for sentence in document.sentences)
    found = segmenter.stream(pieces, lookahead=lookahead)
    waits = [len(given) - document.starts.searchsorted(segment.end) for segment in found]
    assert len(waits) > 8
    assert lookahead // 2 <= max(waits) <= lookahead


def test_limits_are_met(segmenter, article):
    sizes = [len(s.text.split()) for s in segmenter.stream([f"{article}\n\n" * 3], min_words=60, max_words=150)]
    assert 60 <= min(sizes) <= max(sizes) <= 150
    assert all(len(s.text.split()) >= 600 for s in segmenter.stream([f"{article}\n\n" * 3], min_words=600))


def test_memory_does_not_grow(article):
    segments, used = segue.load("random").stream(cycle([f"{article}\n\n"])), []
    tracemalloc.start()
    for _ in range(2):
        last = list(islice(segments, 40))[-1]
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert last.end > 50_000
    assert used[1] < used[0] + 20_000


@pytest.mark.parametrize("endless", ["\n", "Yes. ", "x"])
def test_a_stream_with_no_change_of_topic_still_gives_segments(segmenter, endless, monkeypatch):
    monkeypatch.setattr(windows, "MAX_SEGMENT_CHARACTERS", 20_000)
    assert next(segmenter.stream(cycle([endless * 100]))).end <= 20_000


def test_refusals(segmenter):
    for limits, message in (
        ({"count": 3}, "needs the end"),
        ({"at": [5]}, "needs the end"),
        ({"lookahead": 2}, "8 to"),
    ):
        with pytest.raises(segue.LimitError, match=message):
            segmenter.stream([], **limits)
    with pytest.raises(segue.InputError, match="must be a str"):
        list(segmenter.stream([b"bytes"]))
    with pytest.raises(segue.LimitError, match="max_duration needs times"):
        list(segmenter.stream(["Plain words. No times."], max_duration=60))


def test_nearly_as_good_as_the_whole_document(shared, segmenter):
    whole, live = np.zeros((2, len(ErrorCounts._fields)))
    for labelled in read_corpus(shared / "corpora/news-reuters", "dev")[:15]:
        document = labelled.document()
        cuts = sorted({int(abs(document.starts - s.start).argmin()) for s in segmenter.stream([document.text])} - {0})
        whole += tally(labelled.boundaries, segmenter.split(document).boundaries, document.word_totals)
        live += tally(labelled.boundaries, cuts, document.word_totals)
    assert scores(live)["pk"] < scores(whole)["pk"] + 2


def test_the_command_prints_before_the_input_ends(article):
    command = [sys.executable, "-m", "segue", "--stream", "-", "-f", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(article.encode() * 2)
        process.stdin.flush()
        first = process.stdout.readline()
        process.stdin.close()
        assert "".join(json.loads(line)["text"] for line in [first, *process.stdout]) == article * 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_command_reads_other_encodings(cli, article, tmp_path, encoding):
    (tmp_path / "live.txt").write_bytes(f"Café’s day. {article}".encode(encoding))
    code, out, err = cli("split", "--stream", tmp_path / "live.txt")
    if encoding != "utf-8-sig":
        assert (code, "--encoding" in err) == (1, True)
        code, out, _ = cli("split", "--stream", tmp_path / "live.txt", "--encoding", encoding)
    assert (code, "Café’s day." in out) == (0, True)


def test_the_command_refuses(cli, talk_path):
    for extra in (["--count", "2"], ["-f", "json"], ["-o", "x"], [talk_path]):
        assert cli("--stream", talk_path, *extra)[0] == 2


@pytest.mark.parametrize("failure", [KeyboardInterrupt, ConnectionError])
def test_the_open_segments_are_given_before_a_failure_of_the_input(segmenter, article, failure):
    def feed():
        yield article
        raise failure

    found = []
    with pytest.raises(failure):
        found.extend(segment.text for segment in segmenter.stream(feed()))
    assert "".join(found) == article


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_a_sentence_is_tokenized_about_once(article, model, monkeypatch):
    text, sizes, tokenize = f"{article}\n\n" * 3, [], StaticEmbeddings.tokenize
    monkeypatch.setattr(
        StaticEmbeddings, "tokenize", lambda self, some: sizes.append(len(some)) or tokenize(self, some)
    )
    assert len(list(segue.load(model).stream([text]))) > 3
    assert 1 <= sum(sizes) / len(segue.parse(text)) < 1.4


def test_the_sentences_and_the_layout_are_those_of_the_whole_text(segmenter, guide):
    text = f"{guide}\n\n" * 4
    whole, segments = segue.parse(text), list(segmenter.stream([text]))
    starts = [whole.edges.index(segment.start) for segment in segments]
    assert {whole.edges[heading.sentence] for heading in whole.headings if heading.level == 2} <= {
        segment.start for segment in segments
    }
    assert not any(block.first < row < block.end for block in whole.blocks for row in starts)
