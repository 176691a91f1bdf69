import numpy as np

from segue.models.embeddings import Tokens
from segue.models.snippets import CLS_ID, SEP_ID, UNKNOWN_ID, VOCABULARY, for_encoder, snippet_at


def test_every_sentence_keeps_a_token_and_a_long_one_keeps_its_two_ends():
    read = for_encoder(Tokens.from_rows([[], [5, VOCABULARY + 3], [], [], range(1000, 1100), []]))
    rows = [row.tolist() for row in np.split(read.ids, read.offsets[1:-1])]
    empty, shortened = [UNKNOWN_ID], [*range(1000, 1044), *range(1088, 1100)]
    assert rows == [empty, [5, UNKNOWN_ID], empty, empty, shortened, empty]


def test_a_snippet_places_the_sentences_that_it_cuts_short():
    snippet = snippet_at(Tokens.from_rows([[1, 2], [3, 4, 5], [6], [7, 8], [9]]), first=3, size=4)
    assert snippet.ids.tolist() == [CLS_ID, 4, 5, 6, 7, SEP_ID]
    assert [part.tolist() for part in snippet[1:]] == [[1, 3, 4], [3, 4, 5], [1, 2, 3]]
