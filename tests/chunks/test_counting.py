import json

import pytest
import tokenizers

import segue
from segue.chunks.counting import counter_for
from segue.models.neural import bundled

TEXTS = ["the tide " * 100, "tide"]


@pytest.fixture
def tokenizer_file(tmp_path):
    """One that silently truncates and pads to 16, and adds two special tokens."""
    definition = json.loads(bundled().table.tokenizer.definition)
    definition["truncation"] = {"direction": "Right", "max_length": 16, "strategy": "LongestFirst", "stride": 0}
    definition["padding"] = {"strategy": {"Fixed": 16}, "direction": "Right", "pad_to_multiple_of": None}
    definition["padding"] |= {"pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]"}
    definition["post_processor"] = {"type": "BertProcessing", "sep": ["[SEP]", 102], "cls": ["[CLS]", 101]}
    (tmp_path / "tokenizer.json").write_text(json.dumps(definition))
    return tmp_path / "tokenizer.json"


def test_truncation_and_padding_are_switched_off(tokenizer_file):
    loaded = tokenizers.Tokenizer.from_file(str(tokenizer_file))
    compiled = loaded.compile() if hasattr(loaded, "compile") else loaded
    for form in (tokenizer_file, str(tokenizer_file.parent), loaded, compiled):
        assert counter_for(form)(TEXTS) == [202, 3]
    assert len(compiled.encode("tide").ids) == 16  # the user's own object is as it was


def test_a_hugging_face_name_is_looked_up_in_the_cache(tokenizer_file, monkeypatch):
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: str(tokenizer_file))
    assert counter_for("someone/cached")(TEXTS) == [202, 3]


def test_a_hugging_face_name_offline(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(segue.InputError, match="cannot get the tokenizer 'someone/absent'"):
        counter_for("someone/absent")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ("GatedRepoError", "is gated; accept its terms"),
        ("RepositoryNotFoundError", "no such repository"),
        ("EntryNotFoundError", "has no tokenizer.json"),
        ("LocalEntryNotFoundError", "check the connection"),
    ],
)
def test_a_failed_download_names_its_cause(monkeypatch, error, message):
    from huggingface_hub import errors

    def fail(*_, **__):
        kind = getattr(errors, error)
        raise kind.__new__(kind)  # their arguments differ between versions

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with pytest.raises(segue.InputError, match=message):
        counter_for("someone/absent")


def test_a_path_may_start_at_home(tokenizer_file, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tokenizer_file.parent))
    assert counter_for("~/tokenizer.json")(TEXTS) == counter_for("~")(TEXTS) == [202, 3]


def test_tiktoken_reads_special_tokens_as_text(monkeypatch):
    tiktoken = pytest.importorskip("tiktoken")
    ranks = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding("bytes", pat_str=r"\S+|\s+", mergeable_ranks=ranks, special_tokens={"<|x|>": 256})
    monkeypatch.setitem(tiktoken.registry.ENCODINGS, "cl100k_base", encoding)
    assert counter_for(encoding)(["é <|x|>"]) == counter_for("cl100k_base")(["é <|x|>"]) == [8]


def test_functions_may_count_or_list():
    assert counter_for(str.split)(TEXTS) == counter_for(lambda text: text.count("t"))(TEXTS) == [200, 1]


def test_what_cannot_count(tmp_path):
    (tmp_path / "other.json").write_text("{}")
    for tokenizer, message in [
        (5, "cannot count"),
        (str.upper, "must return a count"),
        (tmp_path / "other.json", "not a tokenizer"),
    ]:
        with pytest.raises(segue.InputError, match=message):
            counter_for(tokenizer)(TEXTS)
