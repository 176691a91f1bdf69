import json
import os
import shutil

import pytest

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
def released(root, tmp_path, monkeypatch):
    """Two runs that Segue 0.1.0 left unfinished when the disk filled up, each with one of three documents done."""
    shutil.copytree(root / "tests/data/journals-0.1.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for path in list(tmp_path.glob("*.out.*")):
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


def test_a_released_run_is_finished_with_its_own_weights_and_files(released, cli, stop_at_second):
    first = (released / ".split.out.draft").read_text().splitlines()[0]
    (released / "docs/0.csv").write_text("0.1.0 did not list this file.")
    assert cli(*SPLIT, "--resume")[0] == 130
    code, _, err = cli(*SPLIT, "--resume")
    lines = (released / "split.out").read_text().splitlines()
    assert (code, lines[0], "skipped 1 file" in err) == (0, first, True)
    results = [json.loads(line) for line in lines]
    assert [result["source"] for result in results] == ["docs/a.txt", "docs/b.txt", "docs/c.txt"]
    assert results[1]["model"] == results[0]["model"] == {"name": "fast-1", "hash": "7083a5d7f0ae1f17"}
    assert results[2]["model"]["name"] == "fast-multilingual-1"


@pytest.mark.parametrize("more", [["--max-words", 50], ["--summaries"], ["--model", "texttiling"]])
def test_a_released_run_refuses_other_options(released, cli, more):
    code, _, err = cli(*SPLIT, "--resume", *more)
    assert (code, "had other options" in err, (released / ".split.out.journal").exists()) == (1, True, True)


def test_a_released_run_needs_its_own_tokenizer(released, cli):
    original = (released / "tokenizer.json").read_bytes()
    change_tokenizer(released / "tokenizer.json")
    assert "had another tokenizer" in cli(*CHUNK, "--resume")[2]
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
