"""Show notes and minutes from a language model, for chapters that a person has listed."""

import re

import pytest

import segue

LIST = "0:00 Hello\n0:33 Compost & co\n1:31 The rest\n"
OVERVIEW = "title|An allotment's year\ndescription|Owen talks to Nadia. They cover <b>compost</b>."


@pytest.fixture
def listed(tmp_path):
    (tmp_path / "list.txt").write_text(LIST)
    return tmp_path / "list.txt"


def test_notes_have_an_overview_and_a_summary_of_each_whole_chapter(server, cli, talk, talk_path, listed):
    server.script = ["Summary: They meet. They talk. They go.", "Heaps rot.", "Slugs eat.", OVERVIEW]
    code, out, _ = cli("chapters", talk_path, "--chapters", listed, *server.flags, "-f", "notes")
    assert (code, out.split("\n\n")) == (
        0,
        [
            "# An allotment's year",
            "Owen talks to Nadia. They cover \\<b>compost\\</b>.",
            "- **0:00 Hello**",
            "  They meet. They talk.",
            "- **0:33 Compost & co**",
            "  Heaps rot.",
            "- **1:31 The rest**",
            "  Slugs eat.\n",
        ],
    )
    assert all(" ".join(sentence.split()) in server.prompts[2] for sentence in talk.document.sentences[18:])
    assert "Compost & co: Heaps rot." in server.prompts[3]


def test_a_long_chapter_is_summarised_in_parts(server, talk):
    def answer(prompt):
        if len(prompt) > 3000:
            return 413, b""
        return "All of it." if "summaries of the parts" in prompt else "A part."

    server.answer = answer
    result = segue.Titler(**server.options, titles="phrases", summaries=True).apply(talk.recut(count=1))
    read = " ".join(prompt for prompt in server.prompts if len(prompt) <= 3000)
    assert result[0].summary == "All of it."
    assert all(" ".join(sentence.split()) in read for sentence in talk.document.sentences)


def test_a_summary_that_cannot_be_used_gives_way_to_a_quotation(server, talk):
    three = talk.recut(count=3)
    server.script = ["They meet.", *["Okay, the user wants a summary of this."] * 2, "They part."]
    with pytest.warns(segue.SegueWarning, match="no summary for segment 2"):
        result = segue.Titler(**server.options, titles="phrases", summaries=True).apply(three)
    quoted = segue.Titler(summaries=True).apply(three)[1].summary
    assert [segment.summary for segment in result] == ["They meet.", quoted, "They part."]


def test_each_item_of_the_minutes_cites_a_sentence(server, talk, listed, tmp_path):
    compost = "14|action|Owen|Turn the heap monthly\n10|decision|Build in layers\n16|action|Zed|Spread it\n"
    server.script = ["none", f"{compost}3|decision|From another topic\n?|decision|With no citation", "None."]
    chapters = segue.make_chapters(talk.document, chapters=segue.read_chapters(listed))
    with pytest.warns(segue.SegueWarning, match="2 of the 5 items"):
        segue.Titler(**server.options).apply(chapters, "minutes").save(tmp_path / "saved.json")
    assert segue.Segmentation.load(tmp_path / "saved.json").format("minutes").split("\n\n") == [
        "## 0:00 Hello",
        "No decisions or actions.",
        "## 0:33 Compost & co",
        "**Decisions**",
        "- Build in layers (0:54)",
        "**Actions**",
        "- **Owen:** Turn the heap monthly (1:10)\n- **No owner named:** Spread it (1:22)",
        "## 1:31 The rest",
        "No decisions or actions.\n",
    ]


def test_minutes_are_never_written_with_a_topic_missing(server, cli, talk_path, listed):
    server.script = ["none"]
    code, out, err = cli("chapters", talk_path, "--chapters", listed, *server.flags, "-f", "minutes")
    assert (code, out, "no minutes for segment 2" in err) == (1, "", True)


def test_a_list_and_its_transcript_make_an_article_with_no_model(cli, talk_path, listed):
    code, out, _ = cli("chapters", talk_path, "--chapters", listed, "--offset", "10s", "-f", "markdown")
    assert code == 0
    assert "## 0:43 Compost & co\n\n**Nadia:** Let's start with compost." in out


@pytest.mark.parametrize(
    ("lines", "more", "message"),
    [
        ("0:00 A\n0:33 B\n9:00 C", [], "9:00 C.* after the speech has ended"),
        ("0:00 A\n1:40 B\n1:41 C", [], "'B' has no sentence"),
        (LIST, ["--count", 4], "--count"),
    ],
)
def test_a_list_that_does_not_fit_is_refused(cli, talk_path, listed, lines, more, message):
    listed.write_text(lines)
    code, out, err = cli("chapters", talk_path, "--chapters", listed, "-f", "notes", *more)
    assert (code > 0, out) == (True, "")
    assert re.search(message, err)


def test_summaries_that_never_fit_together_end_in_an_error(server, talk):
    server.answer = lambda prompt: (413, b"") if len(prompt.encode()) > 2400 else "长" * 400 + "。"
    with pytest.raises(segue.ModelError, match="no room to read its own summaries"):
        segue.Titler(**server.options, titles="phrases", summaries=True).apply(talk.recut(count=1))
