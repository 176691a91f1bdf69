from segue.models.neural import bundled
from segue.text import tokenizer as tokens

TEXTS = [
    "The  tide\u00a0turned.\r\nIt's a\x1cb é \u0301x 你好。",
    "",
    " ",
    "[SEP] unbelievably " + "x" * 200,
    "The tide",
]


def test_remembered_words_encode_as_whole_texts_do(monkeypatch):
    monkeypatch.setattr(tokens, "_REMEMBERED", 300)  # it forgets on the way, too
    tokenizer = tokens.Tokenizer(bundled().table.tokenizer.definition)
    for texts in (TEXTS[:1], TEXTS, TEXTS):
        whole = [encoding.ids for encoding in tokenizer._encode(texts, special=False)]
        ids, lengths = tokenizer.encode(texts)
        assert ids.tolist() == [token for encoding in whole for token in encoding]
        assert lengths.tolist() == list(map(len, whole))
