import json

import pytest

import segue


@pytest.fixture
def paths(tmp_path, talk_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/in.jsonl").write_text('{"id": 7, "text": "The tide is in.", "url": "u"}\n{bad\n')
    return [tmp_path / "docs", talk_path]


def test_a_batch_gives_documents_fields_and_errors(paths, talk_path):
    record, bad, talk = segue.Batch(paths)
    assert (record.document.text, record.fields, record.error) == ("The tide is in.", {"id": 7, "url": "u"}, None)
    assert (bad.document, bad.source.endswith("in.jsonl:2"), type(bad.error)) == (None, True, segue.InputError)
    assert talk.document.text == segue.read(talk_path).text


def test_a_batch_writes_what_the_commands_write(paths, cli, tmp_path, segmenter, caplog):
    batch, output = segue.Batch(paths), tmp_path / "out.jsonl"
    assert batch.write_chunks(output, max_tokens=50) == segue.BatchSummary(documents=3, failed=1)
    assert "in.jsonl:2: is not valid JSON" in caplog.text
    assert output.read_text() == cli("chunk", *paths, "--max-tokens", 50)[1]
    batch.write_segments(output, model=segmenter, titler=segue.Titler(summaries=True), max_words=200)
    assert output.read_text() == cli("split", *paths, "--summaries", "--max-words", 200, "-f", "jsonl")[1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda path: segue.Batch([7]), "expected a path"),
        (lambda path: segue.Batch(path).write_chunks("-", format="text"), "use one of jsonl, html"),
        (lambda path: segue.Batch(path).write_segments("-", jobs=0), "jobs=0 is not valid"),
        (lambda path: segue.Batch(path).write_segments("-", resume=True), "resume needs a file"),
    ],
)
def test_bad_arguments(talk_path, call, message):
    with pytest.raises(segue.SegueError, match=message):
        call(talk_path)


def test_records_without_a_usable_id_do_not_share_chunk_ids(cli, tmp_path):
    ids = ["null", "null", '""', '""', "NaN", "NaN"]
    (tmp_path / "in.jsonl").write_text("".join(f'{{"id": {one}, "text": "Same.", "score": NaN}}\n' for one in ids))
    chunks = [json.loads(line, parse_constant=pytest.fail) for line in cli("chunk", tmp_path)[1].splitlines()]
    assert len({chunk["id"] for chunk in chunks}) == len(ids)
    assert chunks[0]["score"] is None
