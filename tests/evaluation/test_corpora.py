import bz2
import gzip
import json
import lzma

import pytest

import segue
from segue.evaluation.corpora import read_corpus

RECORD = {"id": "a", "sentences": ["One.", "Two.", "Three."], "boundaries": [2]}


def labels(path, **options):
    return [([s.strip() for s in d.sentences], list(d.boundaries)) for d in read_corpus(path, **options)]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress, bz2.compress])
def test_json_lines(tmp_path, pack):
    (tmp_path / "dev.jsonl.z").write_bytes(pack(f"{json.dumps(RECORD)}\r\n\r\n".encode("utf-8-sig")))
    assert labels(tmp_path / "dev.jsonl.z") == labels(tmp_path, split="dev") == [(RECORD["sentences"], [2])]
    with pytest.raises(segue.InputError, match="no 'test' split; it has dev"):
        read_corpus(tmp_path)


def test_a_folder_of_other_styles(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "0.ref").write_text("==========\nOne.\nTwo.\n==========\nThree.\n==========\n")
    (tmp_path / "sub/123").write_text(
        "========,1,preface.\nOne.\n***LIST***.\nTwo.\n========,2,Empty.\n========,3,End.\nThree.\n"
    )
    (tmp_path / "notes.md").write_text("# Top\n\nOne. Two.\n\n## Next\n\n```\ncode\n```\n\nThree.\n")
    (tmp_path / "README").write_text("Not a document.")
    assert labels(tmp_path) == [(RECORD["sentences"], [2])] * 3
    assert read_corpus(tmp_path / "sub")[0].titles == ["preface", "End"]


def test_a_saved_segmentation_is_a_labelled_document(talk, tmp_path):
    talk.recut(count=3).save(tmp_path / "edited.json")
    assert labels(tmp_path) == [([s.strip() for s in talk.document.sentences], talk.recut(count=3).boundaries)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"boundaries": [-1]}, "boundaries holds -1"),
        ({"boundaries": [4]}, "boundaries holds 4.*from 1 to 2"),
        ({"boundaries": [2, 1]}, "boundaries holds 1"),
        ({"sentences": "One."}, "sentences is 'One.'"),
        ({"speakers": ["Ann"]}, "speakers is.*give 3"),
        ({"version": 2}, "has format version 2"),
    ],
)
def test_bad_labels_name_their_line(tmp_path, change, message):
    (tmp_path / "c.jsonl").write_text(f"{json.dumps(RECORD)}\n{json.dumps(RECORD | change)}\n")
    with pytest.raises(segue.InputError, match=f"line 2: {message}"):
        read_corpus(tmp_path / "c.jsonl")


def test_a_truncated_archive(tmp_path):
    (tmp_path / "c.jsonl.xz").write_bytes(lzma.compress(json.dumps(RECORD).encode())[:-20])
    with pytest.raises(segue.InputError, match="damaged or truncated"):
        read_corpus(tmp_path / "c.jsonl.xz")
