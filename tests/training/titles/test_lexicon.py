import pytest

pytest.importorskip("torch")

from segue.training.titles.lexicon import make_lexicon


def test_words_are_classified_by_their_neighbours():
    sentences = ["We dig the garden.", "The muddy garden is very muddy.", "It is the family.", "So says the BBC."]
    lexicon = make_lexicon(sentences * 10)
    found = [lexicon[name] for name in ("verb", "adjective", "noun", "acronyms")]
    assert found == ["dig", "muddy", "family", "bbc"]  # "garden" is not listed, since a word is a noun by default
