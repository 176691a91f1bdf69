import pytest
import regex

from segue.text.characters import count_words, starts_cluster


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


def test_two_chinese_characters_are_a_word():
    assert [count_words(text) for text in ("one two\u00a0three", "你好世界。", "用 Python 写的", " ")] == [3, 2, 3, 0]
