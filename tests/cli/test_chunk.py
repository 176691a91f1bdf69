import json
import subprocess
import sys

import pytest


def lines(out):
    return [json.loads(line) for line in out.splitlines()]


def test_a_folder_in_order(cli, tmp_path, article, guide):
    (tmp_path / "sub").mkdir()
    for name, text in {"b.TXT": article, "sub/a.md": guide, ".hidden.txt": "x", "logo.png": "x"}.items():
        (tmp_path / name).write_text(text)
    skipped = f"segue: warning: {tmp_path}: skipped 2 files: 1 hidden (.hidden.txt); 1 of an unknown type (.png)\n"
    assert cli("chunk", tmp_path, "--max-tokens", 60, "-o", tmp_path / "out.jsonl") == (0, "", skipped)
    first = (tmp_path / "out.jsonl").read_text()
    assert "".join(chunk["text"] for chunk in lines(first)) == article + guide
    assert cli("chunk", tmp_path, "--max-tokens", 60, "-o", tmp_path / "out.jsonl") == (0, "", skipped)
    assert (tmp_path / "out.jsonl").read_text() == first


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_run_leaves_out_what_segue_wrote(cli, tmp_path, guide, jobs):
    (tmp_path / "guide.md").write_text(guide)
    (tmp_path / "posts.jsonl").write_text('{"source": "web", "text": "A post of our own."}\n{broken')
    expected = cli("chunk", tmp_path)[1]
    cli("chunk", tmp_path, "-o", tmp_path / "chunks.jsonl")
    for name in ("all.txt", "all.json"):
        cli("split", tmp_path, "-o", tmp_path / name)
    for name in ("guide.json", "guide.jsonl", "guide.txt", "guide.html"):
        cli("split", tmp_path / "guide.md", "-o", tmp_path / name)
    _, out, err = cli("chunk", tmp_path, "--jobs", jobs)
    assert out == expected
    assert "skipped 7 files" in err
    assert "that Segue wrote (all.txt, chunks.jsonl" in err
    assert "".join(chunk["text"] for chunk in lines(cli("chunk", tmp_path / "guide.jsonl")[1])) == guide


def test_a_folder_of_results_without_their_sources_is_read(cli, tmp_path, talk):
    talk.save(tmp_path / "talk.json")
    assert "".join(chunk["text"] for chunk in lines(cli("chunk", tmp_path)[1])) == talk.text


def test_embed_text_is_printed_where_it_differs(cli, tmp_path):
    (tmp_path / "tides.md").write_text("| port | tide |\n|---|---|\n" + "| Leith | 4 m |\n" * 60)
    first, *others = lines(cli("chunk", tmp_path / "tides.md")[1])
    assert "embed_text" not in first
    assert {chunk["embed_text"].removesuffix(chunk["text"]) for chunk in others} == {"| port | tide |\n|---|---|\n"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_records_pass_their_fields_through(cli, tmp_path, encoding):
    records = ['{"id": 7, "body": "Tea é.", "url": {"a": 1}}', "", "{broken", '{"other": 1}', '{"body": "Last."}']
    (tmp_path / "in.data").write_text("\r\n".join(records), encoding)
    code, out, err = cli("chunk", tmp_path / "in.data", "--text-field", "body")
    first, broken, _, last = lines(out)
    assert "is not valid JSON" in broken["error"]
    assert (first["text"], first["record_id"], first["url"], last["text"]) == ("Tea é.", 7, {"a": 1}, "Last.")
    assert code == 1
    assert "in.data:3: is not valid JSON" in err
    assert "in.data:4: has no field 'body'" in err


def test_standard_input_with_a_heading_prefix(guide):
    command = [sys.executable, "-m", "segue", "chunk", "-", "--prefix-headings"]
    last = lines(subprocess.run(command, input=guide.encode(), capture_output=True).stdout)[-1]
    assert last["embed_text"] == "Tidewatch > Getting help\n\n" + last["text"]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--max-tokens", 2], 2, "2 special tokens"),
        (["--max-tokens", 20, "--overlap", 20], 2, "--overlap 20 and --max-tokens 20"),
        (["--max-tokens", 20, "--min-tokens", 30], 2, "conflict"),
        (["--tokenizer", "./gone.json"], 1, "no such file"),
    ],
)
def test_bad_options(cli, talk_path, options, code, message):
    found, _, err = cli("chunk", talk_path, *options)
    assert found == code
    assert message in err


def test_records_in_a_windows_encoding_need_it_named(cli, tmp_path):
    texts = ["Plain."] * 3 + ["The café’s terrace is open.", "A naïve résumé."]
    (tmp_path / "in.jsonl").write_text("\n".join(f'{{"text": "{text}"}}' for text in texts), "cp1252")
    code, _, err = cli("chunk", tmp_path / "in.jsonl")
    assert (code, "in.jsonl:4: is not valid utf-8" in err) == (1, True)
    code, out, _ = cli("chunk", tmp_path / "in.jsonl", "--encoding", "cp1252")
    assert (code, [chunk["text"] for chunk in lines(out)]) == (0, texts)


def test_json_lines_of_captions_are_one_transcript_when_the_format_says_so(cli, tmp_path):
    cues = [{"start": 2 * n, "end": 2 * n + 2, "text": "The ferry is late today."} for n in range(3)]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, cues)))
    [chunk] = lines(cli("chunk", tmp_path / "in.jsonl", "--input-format", "json")[1])
    assert chunk["end_time"] == 6
