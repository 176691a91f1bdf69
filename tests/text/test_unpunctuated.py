import re

import segue
from segue.text.unpunctuated import split_run_on


def test_pieces_of_speech_start_where_clauses_do(talk_path):
    words = segue.read(talk_path).text.lower().split()
    bare, clause_starts = "", set()
    for word in words:
        bare += re.sub(r"[^\w']", "", word) + " "
        if word[-1] in ".?!,":
            clause_starts.add(len(bare))
    cuts = split_run_on(bare, 0, len(bare))
    assert len(words) / 30 < len(cuts) < len(words) / 7
    assert len(clause_starts) < 0.2 * len(words)
    assert len(clause_starts.intersection(cuts)) > 0.6 * len(cuts)


def test_punctuation_outweighs_the_words():
    text = "and so we went on to the, " * 20
    assert {text[cut - 2] for cut in split_run_on(text, 0, len(text))} == {","}
