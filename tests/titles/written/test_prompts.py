from segue.titles.written.prompts import compare_chapters, make_prompt, tidy

CHAT = "We went on as we do, and that was that. " * 40  # filler, with no subject of its own


def test_tidying_removes_hesitations_stutters_and_notes():
    assert tidy("Um, I I think, you know, the [laughs]\nslugs won.") == "I think, the slugs won."


def test_a_long_chapter_is_its_opening_its_central_sentences_and_its_keywords():
    chapters = [CHAT, f"Hello there. {CHAT}Slugs eat lettuce, and slugs hide from hedgehogs. {CHAT}", CHAT]
    prompt = make_prompt(compare_chapters(chapters)[1], 1, 3, words=70)
    assert prompt.startswith("Chapter:\nHello there.")
    assert "... Slugs eat lettuce, and slugs hide from hedgehogs." in prompt
    assert "Slugs" in prompt.partition("Keywords: ")[2]
    assert len(prompt.split()) < 90


def test_a_subject_that_every_chapter_shares_is_a_keyword_before_a_detail():
    compost = "Compost takes time. " * 6
    chapters = [f"{compost}Add eggshells, for eggshells help.", compost, compost]
    assert "Keywords: Compost, " in make_prompt(compare_chapters(chapters)[0], 0, 3, words=70)


def test_a_chapter_without_content_words_has_no_terms():
    assert [chapter.weights for chapter in compare_chapters(["", "And so on."])] == [{}, {}]


def test_a_chapter_without_punctuation_is_quoted_in_parts():
    chat, slugs = "and so we went on as we do " * 40, "slugs hide from hedgehogs " * 30
    prompt = make_prompt(compare_chapters([f"{chat}{slugs}{chat}", chat])[0], 0, 2, words=100)
    assert "hedgehogs" in prompt.partition("Keywords: ")[0]
    assert len(prompt.split()) < 150
