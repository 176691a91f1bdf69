import json
import re
import shutil

import pytest

import segue

TRUE = [6, 11, 16, 21, 27]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture
def corpus(tmp_path, article):
    sentences = segue.parse(article).sentences
    records = [{"id": f"<d{i}>", "sentences": sentences[i:], "boundaries": [b - i for b in TRUE]} for i in range(5)]
    return write_lines(tmp_path / "corpus.jsonl", records)


def test_the_table_has_the_reference_rows(cli, corpus, segmenter):
    code, out, _ = cli("eval", corpus)
    assert code == 0
    assert re.findall(r"^(\w[\w ]*?)  +\d", out, re.M) == ["fast", "no boundaries", "evenly spaced"]
    assert f"{segue.evaluate(segmenter, corpus).scores['pk']:.1f} (" in out


def test_predictions_by_id_with_scores_for_each_document(cli, corpus, tmp_path):
    given = [{"id": f"<d{i}>", "boundaries": [b - i for b in TRUE] if i else []} for i in reversed(range(5))]
    report = json.loads(cli("eval", corpus, "--json", "--predictions", write_lines(tmp_path / "p.jsonl", given))[1])
    theirs, nothing, even = report["systems"]
    assert [document["pk"] for document in theirs["documents"]] == [nothing["documents"][0]["pk"], 0, 0, 0, 0]
    assert theirs["intervals"]["pk"][0] == 0 < theirs["pk"] < theirs["intervals"]["pk"][1] <= nothing["pk"]
    assert (theirs["count_ratio"], even["count_ratio"], nothing["f1"]) == (25 / 30, 1, 0)


def test_two_systems_are_compared(cli, corpus, tmp_path):
    perfect = write_lines(tmp_path / "a", [[b - i for b in TRUE] for i in range(5)])
    poor = write_lines(tmp_path / "b", [[1]] * 5)
    out = cli("eval", corpus, "--json", "--predictions", perfect, "--predictions", poor, "--predictions", perfect)[1]
    different, same = (comparison["p_values"]["pk"] for comparison in json.loads(out)["comparisons"])
    assert different < 0.01
    assert same == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [([[1]], "1 predictions for 5"), ([[99]] * 5, "holds 99"), ([{"id": "<d0>", "boundaries": []}], "nothing for 4")],
)
def test_bad_predictions(cli, corpus, tmp_path, given, message):
    code, _, err = cli("eval", corpus, "--predictions", write_lines(tmp_path / "p.jsonl", given))
    assert code == 1
    assert message in err


def test_the_page_puts_the_worst_first_and_marks_near_misses(cli, corpus, tmp_path):
    given = [[b - i for b in TRUE] for i in range(5)]
    given[3], given[1][0] = [], given[1][0] + 1
    page = cli("eval", corpus, "--html", "--predictions", write_lines(tmp_path / "p.jsonl", given))[1]
    assert re.findall(r"<h3[^>]*>&lt;d(\d)&gt;", page) == ["3", "1", "0", "2", "4"]
    assert (page.count('<path class="near"'), page.count('<path class="missed"')) == (1, 5)


def test_the_page_gives_the_settings_the_directions_and_the_paired_test(cli, corpus, tmp_path):
    poor = write_lines(tmp_path / "poor.jsonl", [[1]] * 5)
    assert (
        cli("eval", corpus, "-m", "fast", "--predictions", poor, "-g", "fine", "-k", "4", "-o", tmp_path / "x.HTML")[0]
        == 0
    )
    page = (tmp_path / "x.HTML").read_text("utf-8")
    assert all(part in page for part in ("<dd>fine</dd>", "<dd>4</dd>", "lower is better", "higher is better"))
    assert re.search(r"Difference from fast.*poor\.jsonl</th><td.*p = \d\.\d{3}", page)


@pytest.mark.parametrize(
    ("name", "start"), [("a.json", "{"), ("a.md", "| corpus"), ("a.csv", "corpus,"), ("a.tex", r"\begin{table")]
)
def test_several_corpora_go_into_one_file_by_its_extension(cli, corpus, tmp_path, name, start):
    other = write_lines(tmp_path / "other.jsonl", [{"sentences": ["A.", "B.", "C.", "D."], "lengths": [2, 2]}])
    write_lines(tmp_path / "corpus.mine", [[b - i for b in TRUE] for i in range(5)])
    write_lines(tmp_path / "other.mine", [[2]])
    assert cli("eval", corpus, other, "--predictions", tmp_path / "{corpus}.mine", "-o", tmp_path / name)[0] == 0
    written = (tmp_path / name).read_text("utf-8")
    assert written.startswith(start)
    assert written.index("corpus.jsonl") < written.index("other.jsonl")


def test_no_output_replaces_an_input(cli, corpus, tmp_path):
    given = write_lines(tmp_path / "p.json", [[1]] * 5)
    (tmp_path / "splits").mkdir()
    splits = [shutil.copy(corpus, tmp_path / "splits" / f"{split}.jsonl") for split in ("train", "test")]
    before = [path.read_bytes() for path in (corpus, given, *splits)]
    for source, output in ((corpus, corpus), (corpus, given), (tmp_path / "splits", splits[0])):
        assert cli("eval", source, "--predictions", given, "-o", output)[0] == 2
    assert [path.read_bytes() for path in (corpus, given, *splits)] == before
    assert cli("eval", corpus, "--predictions", given, "-o", "-")[1].startswith(str(corpus))


def test_a_transcript_is_scored_against_its_chapter_list(cli, talk_path, tmp_path):
    (tmp_path / "list.txt").write_text("0:00 Welcome\n1:00 Soil\n2:00 Slugs\n")
    report = json.loads(cli("eval", talk_path, "--chapters", tmp_path / "list.txt", "--known-count", "--json")[1])
    assert len(report["systems"][0]["documents"][0]["boundaries"]) == 2
    assert "a transcript needs --chapters" in cli("eval", talk_path)[2]


@pytest.mark.parametrize(
    "options", [["-k", "0"], ["-k", "half"], ["--json", "-f", "csv"], ["other", "--predictions", "one.jsonl"]]
)
def test_bad_usage(cli, corpus, options):
    assert cli("eval", corpus, *options)[0] == 2
