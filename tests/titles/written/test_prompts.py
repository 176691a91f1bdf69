from segue.titles.written.prompts import make_prompt, term_weights, tidy


def test_tidying_removes_hesitations_stutters_and_notes():
    assert tidy("Um, I I think, you know, the [laughs]\nslugs won.") == "I think, the slugs won."


def test_a_long_chapter_is_its_opening_its_richest_passages_and_its_keywords():
    chat = "We went on as we do in the garden. " * 40
    chapters = [chat, f"Hello there. {chat}Slugs eat lettuce, and slugs hide from hedgehogs. {chat}", chat]
    prompt = make_prompt(chapters[1], term_weights(chapters)[1], 1, 3)
    assert prompt.startswith("Chapter:\nHello there.")
    assert "Slugs eat lettuce, and slugs hide from hedgehogs." in prompt
    assert "Slugs" in prompt.partition("Keywords: ")[2]
    assert len(prompt.split()) < 170
