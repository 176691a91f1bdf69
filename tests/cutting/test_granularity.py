import json
from itertools import pairwise

import pytest

import segue
from segue.evaluation.corpora import read_corpus

PARAGRAPH = "The tide comes in twice a day. It covers the reef.\n\n"
NESTED = "".join(f"{line}\n\n{PARAGRAPH}" for line in ("# Book", "## A", "### A1", "#### A1a", "## B", "### B1"))


@pytest.fixture(scope="module")
def long(segmenter, article, talk):
    return segmenter.split(article + "\n\n" + talk.text)


def test_every_finer_setting_keeps_the_coarser_cuts(long, talk):
    for result in (long, talk):
        cuts = [set(result.recut(granularity=step / 4).boundaries) for step in range(17)]
        assert all(coarser <= finer for coarser, finer in pairwise(cuts))
        assert set() == cuts[0] < cuts[8] == set(result.boundaries)
    assert len(long.recut(granularity=4)) > len(long)


def test_names_are_numbers_and_levels(long):
    finest = long.recut(granularity="fine")
    for level, name in enumerate(("coarse", "normal", "fine"), 1):
        starts = [segment.start for segment in long.recut(granularity=name)]
        assert starts == [segment.start for segment in long.recut(granularity=str(level))]
        assert starts == [segment.start for segment in finest if segment.level <= level]


def test_coarse_finds_top_level_sections(shared, segmenter, tmp_path):
    with (tmp_path / "top.jsonl").open("w") as file:
        for d in read_corpus(shared / "corpora/wiki-en-nested", "dev")[:30]:
            tops = [boundary for boundary, level in zip(d.boundaries, d.levels, strict=True) if level == min(d.levels)]
            print(json.dumps({"sentences": d.sentences, "boundaries": tops}), file=file)
    coarse, normal = (segue.evaluate(segmenter, file.name, granularity=g).scores["pk"] for g in ("coarse", "normal"))
    assert coarse < normal - 10


def test_count_overrules_it(long):
    assert long.recut(count=4, granularity="coarse").boundaries == long.recut(count=4).boundaries


def test_deep_headings_go_first(segmenter):
    titles = [[s.title for s in segmenter.split(NESTED, granularity=g)] for g in ("coarse", 1.6, "normal")]
    assert titles == [["Book", "A", "B"], ["Book", "A", "A1", "B", "B1"], ["Book", "A", "A1", "A1a", "B", "B1"]]


def test_the_outline_in_the_api_the_json_and_the_command(segmenter, cli, tmp_path):
    result = segmenter.split(NESTED)
    expected = [("Book", ["Book"]), ("A", ["A", "A1", "A1a"]), ("B", ["B", "B1"])]
    assert [(s.title, [part.title for part in s.subsections]) for s in result.outline()] == expected
    assert all(s.text == "".join(part.text for part in s.subsections) for s in result.outline())
    data = json.loads(result.format("json"))
    assert [
        (s["title"], [data["segments"][i]["title"] for i in s["subsections"]]) for s in data["sections"]
    ] == expected
    (tmp_path / "book.md").write_text(NESTED)
    lines = [line.split(" (")[0] for line in cli("split", tmp_path / "book.md", "-f", "outline")[1].splitlines()]
    assert lines[:5] == ["1. Book", "2. A", "   2.1. A", "   2.2. A1", "   2.3. A1a"]
    assert segmenter.split("").outline() == []


@pytest.mark.parametrize("value", ["medium", -1, 9, float("nan"), True, [1], 10**400])
def test_a_bad_value(segmenter, value):
    with pytest.raises(segue.LimitError, match=r"granularity=.* give coarse"):
        segmenter.split("Text.", granularity=value)
