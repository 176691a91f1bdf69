import random
from itertools import accumulate

import pytest
import regex

from segue.text.characters import cluster_starts, count_words, starts_cluster, word_totals


@pytest.mark.parametrize(
    "text",
    [
        "a👨‍👩‍👧‍👦b👍🏽c",
        "🇩🇪🇫🇷🇯🇵x🇬🇧",
        "e\u0301\u0323o\r\n\r\n",
        "1️⃣❤️🏴󠁧󠁢󠁳󠁣󠁴󠁿!",
        "क्षत्रिय नमस्ते",
        "น้ำใจ",
        "\u1112\u1161\u11ab\u1100\u1173\u11af",
    ],
)
def test_clusters_agree_with_unicode(text):
    expected = [match.start() for match in regex.finditer(r"\X", text)]
    assert [index for index in range(len(text)) if starts_cluster(text, index)] == expected
    assert cluster_starts(text) == expected


def test_two_chinese_characters_are_a_word():
    assert [count_words(text) for text in ("one two\u00a0three", "你好世界。", "用 Python 写的", " ")] == [3, 2, 3, 0]


def test_word_totals_agree_with_counting_each_span():
    rng = random.Random(0)
    for _ in range(300):
        characters = rng.sample("ab é\u00a0\n\x1c\u3000\ud800。中", 5)
        spans = ["".join(rng.choices(characters, k=rng.randrange(6))) for _ in range(rng.randrange(5))]
        totals = word_totals("".join(spans), list(accumulate(map(len, spans), initial=0)))
        assert totals.tolist() == list(accumulate(map(count_words, spans), initial=0))
