import json
import os
import shutil
from pathlib import Path

import pytest

import segue
from segue.batch import jobs
from segue.models.neural import bundled


@pytest.fixture
def stop_at_second(monkeypatch):
    """Interrupt the next run when it reaches its second document."""
    seen, segmented = [], jobs.segmented

    def interrupting(*arguments):
        seen.append(arguments)
        if len(seen) == 2:
            raise KeyboardInterrupt
        return segmented(*arguments)

    monkeypatch.setattr(jobs, "segmented", interrupting)
    return seen


@pytest.fixture
def released(request, root, tmp_path, monkeypatch):
    """Runs with one of three documents done. Commit 5cea435 wrote the journals of version 1, and 1de9e89 those of 2."""
    shutil.copytree(root / "tests/data/journals", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for path in list(tmp_path.glob(f"{getattr(request, 'param', 1)}/*")):
        path.rename(f".{path.name}")
    for path in tmp_path.glob("docs/*"):
        os.utime(path, ns=(10**18, 10**18))
    (tmp_path / "tokenizer.json").write_text(bundled().table.tokenizer.definition, "utf-8")
    return tmp_path


def change_tokenizer(path):
    definition = json.loads(path.read_bytes())
    definition["model"]["max_input_chars_per_word"] = 3
    definition["pre_tokenizer"] = {"type": "WhitespaceSplit"}
    path.write_text(json.dumps(definition))


SPLIT = ("split", "docs", "-f", "json", "--min-words", 5, "-o", "split.out")
CHUNK = ("chunk", "records.jsonl", "--max-tokens", 64, "--tokenizer", "tokenizer.json", "-o", "chunk.out")


both_versions = pytest.mark.parametrize("released", [1, 2], indirect=True)


@both_versions
def test_a_released_run_is_finished_with_each_document_once(released, cli, stop_at_second):
    first = (released / ".split.out.draft").read_text().splitlines()[0]
    began_with, current = json.loads(first)["model"]["name"], segue.load().name
    (released / "docs/0.pptx").write_text("Neither release listed this kind of file.")
    code, _, err = cli(*SPLIT, "--resume")
    assert code == 130
    assert (f"began with {began_with}, which this Segue no longer has" in err) == (began_with != current)
    assert json.loads((released / ".split.out.journal").read_text())["version"] == 3
    code, _, err = cli(*SPLIT, "--resume")
    lines = (released / "split.out").read_text().splitlines()
    assert (code, lines[0], "skipped 1 file" in err) == (0, first, True)
    results = [json.loads(line) for line in lines]
    assert [Path(result["source"]).name for result in results] == ["a.txt", "b.txt", "c.txt"]
    assert results[1]["model"]["name"] == current


@pytest.mark.parametrize("released", [2], indirect=True)
def test_a_run_that_names_weights_which_are_gone_is_finished(released, cli):
    command = ["split", "docs", "-f", "jsonl", "--model", "fast-1", "--summaries", "--lang", "en", "-g", "fine"]
    code, _, err = cli(*command, "-o", "named.out", "--resume")
    assert (code, f"goes on with {segue.load().name}" in err) == (0, True)
    records = [json.loads(line) for line in (released / "named.out").read_text().splitlines()]
    assert [Path(record["source"]).name for record in records if record["segment"] == 0] == ["a.txt", "b.txt", "c.txt"]
    assert cli(*command, "-o", "afresh.out", "--resume")[0] == 1


@pytest.mark.parametrize(("began_with", "goes_on"), [("fast-0", True), ("accurate-0", False), ("mine-0", False)])
def test_only_bundled_weights_may_have_been_replaced(released, cli, stop_at_second, began_with, goes_on):
    assert cli(*SPLIT)[0] == 130
    journal = json.loads((released / ".split.out.journal").read_text())
    journal["models"][0] = [began_with, "0" * 16]
    (released / ".split.out.journal").write_text(json.dumps(journal))
    code, _, err = cli(*SPLIT, "--resume")
    assert (code == 0, "began with fast-0" in err, "another model" in err) == (goes_on, goes_on, not goes_on)


@both_versions
@pytest.mark.parametrize("more", [["--max-words", 50], ["--summaries"], ["--model", "texttiling"]])
def test_a_released_run_refuses_other_options(released, cli, more):
    code, _, err = cli(*SPLIT, "--resume", *more)
    assert (code, "had other options" in err, (released / ".split.out.journal").exists()) == (1, True, True)


@both_versions
def test_a_released_run_needs_its_own_tokenizer(released, cli):
    original = (released / "tokenizer.json").read_bytes()
    change_tokenizer(released / "tokenizer.json")
    assert "tokenizer" in cli(*CHUNK, "--resume")[2]
    (released / "tokenizer.json").write_bytes(original)
    assert cli(*CHUNK, "--resume")[0] == 0
    assert [json.loads(line)["record_id"] for line in (released / "chunk.out").read_text().splitlines()] == [0, 1, 2]


def test_a_tokenizer_is_identified_by_its_content(released, cli, stop_at_second):
    code, _, err = cli(*CHUNK)
    assert (code, "add --resume" in err) == (130, True)
    shutil.copy("tokenizer.json", "copy.json")
    change_tokenizer(released / "tokenizer.json")
    assert "another model or tokenizer" in cli(*CHUNK, "--resume")[2]
    assert cli(*CHUNK, "--resume", "--tokenizer", "copy.json")[0] == 0
    assert len(stop_at_second) == 4  # the first document was not done again


@pytest.mark.parametrize(
    ("journal", "message"), [('{"version": 99}', "a later version of Segue"), ('{"vers', "a damaged journal")]
)
def test_a_journal_that_cannot_be_used_is_named_as_the_cause(released, cli, journal, message):
    (released / ".split.out.journal").write_text(journal)
    assert message in cli(*SPLIT, "--resume")[2]
