import segue


def test_notes_list_times_titles_and_summaries_as_text(talk):
    result = talk.recut(count=2)._with_titles(["<b>Hi</b> *", "Slugs"])._with_summaries(["# One\n[a](b)", "Two."])
    first, second = result.format("notes").split("\n\n- ")
    assert first == "- **0:00 \\<b>Hi\\</b> \\***\n\n  \\# One \\[a\\](b)"
    assert second.endswith(" Slugs**\n\n  Two.\n")


def test_notes_need_neither_times_nor_summaries(segmenter, article):
    result = segmenter.split(article)
    notes = result.format("notes")
    assert notes.startswith(f"- **{result[0].title}**\n")
    assert notes == segue.Titler(summaries=True).apply(result).format("notes")
    assert notes.count("\n\n  “") == len(result)
