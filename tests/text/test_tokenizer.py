"""Our shortcuts are compared with the tokenizers library, which is given each text whole."""

import json
import random
import string

import pytest
import tokenizers

from segue.models.neural import bundled, fast_for
from segue.text import tokenizer as module
from segue.text.tokenizer import Tokenizer

TEXTS = [
    "The  tide\u00a0turned.\r\nIt's a\x1cb é \u0301x 你好。",
    "",
    " ",
    "[SEP] unbelievably " + "x" * 200,
    "The tide",
    "the\0 ti\x7fde characterization characterizations ##ing ΟΔΟΣ.İ",
]


def library_ids(definition, texts):
    native = tokenizers.Tokenizer.from_str(definition)
    native = native.compile() if hasattr(native, "compile") else native
    return [list(encoding.ids) for encoding in native.encode_batch(texts, add_special_tokens=False)]


def our_ids(tokenizer, texts):
    ids, lengths = tokenizer.encode(texts)
    assert lengths.sum() == len(ids)
    remaining = iter(ids.tolist())
    return [[next(remaining) for _ in range(length)] for length in lengths]


@pytest.fixture(scope="module")
def definition():
    return bundled().table.tokenizer.definition


@pytest.mark.parametrize("lang", ["en", "de"])
def test_ids_are_the_librarys_even_after_forgetting_words(monkeypatch, lang):
    monkeypatch.setattr(module, "_MOST_REMEMBERED", 300)
    tokenizer = fast_for(lang).table.tokenizer
    expected = library_ids(tokenizer.definition, TEXTS)
    for size in (0, 1, len(TEXTS), len(TEXTS)):
        assert our_ids(tokenizer, TEXTS[:size]) == expected[:size]


def test_remembered_words_are_bounded(monkeypatch, definition):
    monkeypatch.setattr(module, "_MOST_REMEMBERED", 300)
    tokenizer = Tokenizer(definition)
    for number in range(100):
        tokenizer.encode([f"qzx{number}"])
    assert 0 < len(tokenizer._words) < 20


def test_words_near_those_of_the_vocabulary_get_the_librarys_ids(definition):
    tokenizer, rng = bundled().table.tokenizer, random.Random(0)
    words = rng.sample(sorted(tokenizer.vocabulary()), 3000)
    joints = [*string.printable, "", "\0", "é", "\u0301", "\u200b", "“", "中"]
    texts = [word.title() + rng.choice(joints) + word[:-1] + rng.choice(joints) + word for word in words]
    assert our_ids(tokenizer, texts) == library_ids(definition, texts)


def test_a_word_is_not_taken_for_another_in_its_slot(monkeypatch, definition):
    monkeypatch.setattr("segue.text.whole_words._SLOT_BITS", 1)
    parsed = json.loads(definition)
    parsed["model"]["vocab"] = {"abcdefghijklmnop": 0, "[UNK]": 1}
    texts = [start + end for start in ("abcdefghijklmnop", "abcdefghijklmno", "") for end in string.ascii_lowercase]
    texts += [letter + "bcdefghijklmnop" for letter in string.ascii_lowercase]
    small = json.dumps(parsed)
    assert our_ids(Tokenizer(small), texts) == library_ids(small, texts)


def test_a_cased_tokenizer_keeps_its_capitals(definition):
    cased = json.loads(definition)
    cased["normalizer"]["lowercase"] = False
    upper, lower = our_ids(Tokenizer(json.dumps(cased)), ["Tide", "tide"])
    assert upper != lower


def test_a_lone_surrogate_is_read_as_a_replacement_character():
    broken, replaced = our_ids(bundled().table.tokenizer, ["the \ud800 tide", "the \ufffd tide"])
    assert broken == replaced


def test_a_definitions_truncation_and_padding_are_ignored(definition):
    parsed = json.loads(definition)
    parsed["truncation"] = {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0}
    parsed["padding"] = {
        "strategy": {"Fixed": 4},
        "direction": "Right",
        "pad_to_multiple_of": None,
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "[PAD]",
    }
    assert Tokenizer(json.dumps(parsed)).count(["tide " * 9, "tide"]) == [9, 1]
