import random
import re
from itertools import pairwise

import pytest
import regex

import segue
from segue.chunks.counting import counter_for


def utf8(text):
    return len(text.encode("utf-8", "replace"))


def words(text):
    return len(text.split())


def unruly(text):
    """Joined texts count for more than their parts."""
    return words(text) + words(text) ** 2 // 25


def wordpiece(text):
    return counter_for(None)([text])[0]


def check(text, chunks, count, cap, overlap=False):
    assert all(text[chunk.start : chunk.end] == chunk.text != "" for chunk in chunks)
    assert all(
        max(count(chunk.text), chunk.tokens) <= cap and count(chunk.embed_text) == chunk.tokens for chunk in chunks
    )
    assert len({chunk.id for chunk in chunks}) == len(chunks)
    if overlap:
        assert all(a.start < b.start <= a.end < b.end for a, b in pairwise(chunks))
        assert (chunks[0].start, chunks[-1].end) == (0, len(text))
    else:
        assert "".join(chunk.text for chunk in chunks) == text


AWKWARD = {
    "repeats": "Yes. Yes. Yes. Yes. Yes. End." * 20,
    "spaces": "One  two.   Three\u00a0four.\r\n\r\n\tFive. \r\n" * 30,
    "chinese": "今天下雨我们在家里看书明天天气很好" * 60 + "。短句。",
    "emoji": "👨‍👩‍👧‍👦🇩🇪🇫🇷👍🏽e\u0301" * 80,
    "one": "One sentence.",
    "two": "One sentence. Another.",
    "blank": " \n\t " * 100,
    "surrogate": "Bad \ud800 half. " * 40,
}


@pytest.mark.parametrize(("count", "cap"), [(utf8, 30), (wordpiece, 12), (unruly, 20), (words, 1)])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_text_rejoins_and_fits(segmenter, name, count, cap):
    text = AWKWARD[name]
    chunks = segmenter.split(text).chunks(max_tokens=cap, tokenizer=count)
    check(text, chunks, count, cap)
    assert {chunk.start for chunk in chunks} <= {match.start() for match in regex.finditer(r"\X", text)}


def test_any_mix_of_options_keeps_the_caps(segmenter, article, guide):
    rng, parts = random.Random(0), [*article.split("\n\n"), *guide.split("\n\n"), *AWKWARD.values()]
    for _ in range(80):
        text = "\n\n".join(rng.choices(parts, k=rng.randint(1, 8)))
        count, cap = rng.choice(
            [(utf8, rng.randint(60, 400)), (wordpiece, rng.randint(12, 90)), (unruly, rng.randint(8, 90))]
        )
        most, overlap = rng.choice([None, 80, 300]), rng.choice([0, cap // 4, cap - 3])
        options = {"min_tokens": rng.choice([None, cap // 2, cap]), "prefix_headings": rng.random() < 0.5}
        chunks = segmenter.split(text).chunks(
            max_tokens=cap, tokenizer=count, max_chars=most, overlap=overlap, **options
        )
        check(text, chunks, count, cap, overlap)
        assert all(len(chunk.embed_text) <= (most or 1e9) for chunk in chunks)


def test_topics_come_first_and_leave_no_crumbs(segmenter, article):
    result = segmenter.split(article)
    assert [chunk.text for chunk in result.chunks(max_tokens=1000)] == [segment.text for segment in result]
    chunks = result.chunks(max_tokens=70)
    assert len(chunks) > len(result)
    assert all(result[c.segment].start <= c.start and c.end <= result[c.segment].end for c in chunks)
    assert all(chunk.tokens > 20 and chunk.text.rstrip().endswith(".") for chunk in chunks)


def test_a_topic_over_the_cap_is_cut_at_its_weakest_join(segmenter, article):
    result = segmenter.split(article, count=1)
    _, second = result.chunks(max_chars=len(article) * 7 // 10)
    assert second.start in [segment.start for segment in result.recut()]


def test_a_topic_that_just_fits_stays_whole(segmenter):
    text = "Aa bb. " * 10
    quarters = lambda piece: -(-len(piece) // 4)  # noqa: E731
    assert len(segmenter.split(text, count=1).chunks(max_tokens=quarters(text), tokenizer=quarters, overlap=5)) == 1


def test_a_long_sentence_is_cut_at_clauses_then_words(segmenter):
    result = segmenter.split("When the tide turns at last, the boats swing round slowly, and the gulls rise up.")
    assert [c.text.split()[-1] for c in result.chunks(max_tokens=8, tokenizer=words)] == ["last,", "slowly,", "up."]
    assert all(chunk.text[-1] in " ." for chunk in result.chunks(max_chars=12))


def test_short_first_and_last_chunks_are_joined(segmenter, article):
    text = f"# A\n\nHi.\n\n# B\n\n{article}\n# C\n\nBye.\n"
    assert min(chunk.tokens for chunk in segmenter.split(text).chunks(max_tokens=100)) < 10
    assert min(chunk.tokens for chunk in segmenter.split(text).chunks(max_tokens=100, min_tokens=40)) >= 40


def test_as_many_chunks_as_sentences(segmenter):
    chunks = segmenter.split("Yes. Yes. Yes. Yes. Yes. End.", count=6).chunks()
    assert [chunk.start for chunk in chunks] == [0, 5, 10, 15, 20, 25]


def test_overlap_stays_within_its_size_and_its_topic(segmenter, article):
    chunks = segmenter.split(article).chunks(max_tokens=45, overlap=8, tokenizer=words)
    shared = [(a.segment == b.segment, words(article[b.start : a.end])) for a, b in pairwise(chunks)]
    assert all(0 < size <= 8 if same else size == 0 for same, size in shared)
    assert {same for same, _ in shared} == {True, False}


@pytest.mark.parametrize("cap", [24, 40, 50, 64, 256])
def test_markdown_structure(segmenter, guide, cap):
    chunks = segmenter.split(guide).chunks(max_tokens=cap)
    check(guide, chunks, wordpiece, cap)
    assert not any(re.match("#+ [A-Z]", chunk.text.strip().splitlines()[-1]) for chunk in chunks)
    for pattern in (r"```.*```", r"\|.*\|", r"- Low[^\n]*", r"- A strong[^\n]*"):
        block = re.search(pattern, guide, re.S)
        inside = [chunk.start for chunk in chunks if block.start() < chunk.start < block.end()]
        assert not inside if wordpiece(block[0]) <= cap else all(guide[start - 1] == "\n" for start in inside)
    paths = {tuple(chunk.headings) for chunk in chunks if "Saltby" in chunk.text or "unpack, then" in chunk.text}
    assert paths == {("Tidewatch", "Predicting", "Harbours"), ("Tidewatch", "Installing")}


def test_a_sentence_that_fits_only_without_its_heading_is_cut(segmenter):
    chunks = segmenter.split("# The long heading\n\none two three four five six.").chunks(max_tokens=6, tokenizer=words)
    assert chunks[0].text.split()[4] == "one"


def test_a_nested_item_that_fits_stays_whole(segmenter):
    text = "- One two three four five.\n  - Six seven eight. Nine ten eleven.\n  - A b c d e.\n"
    chunks = segmenter.split(segue.parse(text, format="markdown")).chunks(max_tokens=10, tokenizer=words)
    assert [chunk.text for chunk in chunks] == text.splitlines(keepends=True)


def test_a_table_of_5000_rows(segmenter):
    text = "| n | name |\n|---|---|\n" + "".join(f"| {n} | row {n} |\n" for n in range(5000))
    chunks = segmenter.split(text).chunks(max_tokens=200)
    check(text, chunks, wordpiece, 200)
    assert all(chunk.text.endswith("|\n") and chunk.tokens > 50 for chunk in chunks)


@pytest.mark.parametrize(("count", "cap"), [(utf8, 1000), (wordpiece, 256)])
def test_a_word_of_a_megabyte(segmenter, count, cap):
    check("x" * 10**6, segmenter.split("x" * 10**6).chunks(max_tokens=cap, tokenizer=count), count, cap)


def test_a_cap_below_one_character(segmenter):
    with pytest.raises(segue.LimitError, match=r"max_tokens=3 cannot be met: '👍' at offset 3"):
        segmenter.split("ok 👍").chunks(max_tokens=3, tokenizer=utf8)


def test_ids_survive_an_edit_elsewhere(segmenter, guide, tmp_path):
    ids = []
    for text in (guide, guide.replace("imaginary", "invented")):
        (tmp_path / "guide.md").write_text(text)
        ids.append([chunk.id for chunk in segmenter.split(segue.read(tmp_path / "guide.md")).chunks()])
    assert ids[0][0] != ids[1][0]
    assert ids[0][1:] == ids[1][1:]


def test_ids_do_not_depend_on_how_a_path_was_typed(segmenter, guide, tmp_path, monkeypatch):
    def ids(path):
        return {chunk.id for chunk in segmenter.split(segue.read(path)).chunks()}

    (tmp_path / "copy").mkdir()
    for name in ("x.md", "copy/x.md"):
        (tmp_path / name).write_text(guide)
    monkeypatch.chdir(tmp_path)
    first = ids("x.md")
    assert first == ids("./x.md") == ids("copy/../x.md") == ids(tmp_path / "x.md")
    monkeypatch.chdir("copy")
    assert first == ids("../x.md")
    assert not first & ids("x.md")


def test_an_id_changes_with_what_is_embedded(segmenter, guide, tmp_path):
    ids = []
    for text in (guide, guide.replace("# Tidewatch", "# Tideclock")):
        (tmp_path / "guide.md").write_text(text)
        ids.append(
            {chunk.id for chunk in segmenter.split(segue.read(tmp_path / "guide.md")).chunks(prefix_headings=True)}
        )
    assert not ids[0] & ids[1]


def test_no_number_of_topics_cuts_a_block_that_fits(segmenter, guide):
    result = segmenter.split(guide)
    block = re.search("```.*```", guide, re.S)[0]
    assert any(block in chunk.text for chunk in result.recut(count=len(result.document) - 8).chunks())


def test_chunks_of_speech_have_times_and_speakers(talk):
    chunks = talk.chunks(max_tokens=12)
    assert all(a.start_time < a.end_time <= b.start_time for a, b in pairwise(chunks))
    assert (chunks[0].start_time, chunks[-1].end_time) == (talk[0].start_time, talk[-1].end_time)
    assert next(chunk.speakers for chunk in chunks if "Hedgehogs" in chunk.text) == ["Owen"]
