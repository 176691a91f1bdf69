import pytest

from segue.llm.cleaning import clean_summary, clean_title


@pytest.mark.parametrize(
    "reply",
    [
        "Making compost",
        'Here is a short title for this text:\n\n"Making compost"',
        "Sure! Here's a title: Making compost",
        "Certainly!\n\n**Making compost**\n\nLet me know if you want another.",
        "<think>\nThe user wants a title.\nTitle: Slugs?\n</think>\n\nMaking compost",
        "The template opened the reasoning.</think>Making compost",
        "Thinking...\nHmm.\n...done thinking.\n\nMaking compost",
        "<|channel|>analysis<|message|>Hmm<|end|><|channel|>final<|message|>Making compost<|return|>",
        "**Title:** Making compost",
        "**Title**: *Making compost*",
        "## Chapter title: Making compost.",
        "Title:\nMaking compost",
        "Titel: „Making compost“",
        "Titre : « Making compost »",
        "标题：Making compost",
        "Here are three titles:\n1. Making compost\n2. Heaps",
        'A good title for this chapter would be "Making compost".',
        '"Making compost" - this names the subject.',
        '```json\n{"title": "Making compost"}\n```',
        "\x1b[?25l\x1b[2K\ufeffMaking\x00 \u202ecompost [end of text]\r\n",
        "Making compost<|im_end|>",
    ],
)
def test_the_title_is_found(reply):
    assert clean_title(reply) == "Making compost"


@pytest.mark.parametrize(
    "title",
    [
        "Here is why compost matters",
        "Title IX and sport",
        "C# and F#: a comparison",
        "__init__ and *args",
        "2 * 3 * 4",
        '"Hot" versus "cold"',
        "Gardeners' tools",
        "Made in the U.S.",
        "1. FC Köln",
        "How about slugs?",
        "OK Computer",
        "The title is a lie",
        "I can't grow carrots",
        "<b>Bold</b> in HTML",
        "Summary",
        "می‌خواهم",
    ],
)
def test_a_plain_title_is_left_alone(title):
    assert clean_title(title) == title


@pytest.mark.parametrize(
    "reply",
    ["", "```", "<think>It never ends", "Here is a title:", "Title:", "I'm sorry, but I can't.", '{"error": "no"}'],
)
def test_a_reply_without_a_title(reply):
    assert clean_title(reply) == ""


@pytest.mark.parametrize(
    ("reply", "summary"),
    [
        ("Here is a summary:\n\nDr. Lee digs. It **rains**. They stop.", "Dr. Lee digs. It rains."),
        ("**Summary:** They dig.\nThen they", "They dig."),
        ("他们挖地。下雨了。他们停下。", "他们挖地。下雨了。"),
        ("on and " * 200, ""),
    ],
)
def test_a_summary_is_two_whole_sentences_at_most(reply, summary):
    assert clean_summary(reply) == summary
