"""What stands before a chunk's text: its headings, and the header of its table."""

from dataclasses import replace

import pytest

import segue


def test_later_chunks_of_a_table_repeat_its_header(segmenter):
    header = "| port | tide |\n|---|---|\n"
    text = "# Tides\n\n" + header + "".join(f"| port {row} | {row} m |\n" for row in range(60)) + "\n# Winds\n\nCalm."
    *table, after = segmenter.split(text).chunks(max_tokens=80, prefix_headings=True)
    assert len(table) > 3
    assert all(chunk.embed_text == f"Tides\n\n{header}{chunk.text}" and chunk.tokens <= 80 for chunk in table[1:])
    assert header not in after.embed_text


def prefixes(segmenter, text, format="markdown", max_tokens=80):
    chunks = segmenter.split(segue.parse(text, format=format)).chunks(max_tokens=max_tokens)
    assert len(chunks) > 2
    assert all(chunk.tokens <= max_tokens for chunk in chunks)
    return {chunk.embed_text.removesuffix(chunk.text) for chunk in chunks[1:]}


def table(header, row, count=60):
    return f"{header}\n|---|---|\n" + "".join(row.format(number, 1 + number % 28) + "\n" for number in range(count))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("| port | tide |", "| Leith | {} m |"),
        ("| item | 2023 |", "| Rope | {} |"),
        ("|  | Q1 |", "| Rope | {} |"),
        ("| **Name** | Price ($) |", "| **Rope** | ${}.50 |"),
    ],
)
def test_the_header_is_repeated_by_default(segmenter, header, row):
    assert prefixes(segmenter, table(header, row)) == {f"{header}\n|---|---|\n"}


@pytest.mark.parametrize(
    ("first", "row"),
    [
        ("| Oban | 1,204.5 |", "| Leith | {} |"),
        ("| Oban | 2021-03-04 |", "| Leith | 2022-05-{1:02} |"),
        ("| Oban | open |", "| Leith {} | open |"),
        ("| Ann | ann@example.org |", "| Bob | bob@example.org |"),
        ("| Oban | " + "A long remark. " * 5 + "|", "| Leith | " + "Another remark, " * 5 + "|"),
        ("|  |  |", "| Leith | noon |"),
    ],
)
def test_a_row_of_data_is_never_repeated(segmenter, first, row):
    assert prefixes(segmenter, table(first, row)) == {""}


def test_a_table_in_two_parts_keeps_its_header(segmenter):
    text = table("| port | tide |", "| Leith | {} m |") + "\n" + table("| Oban | 4 m |", "| Leith | {} m |")
    assert prefixes(segmenter, text) == {"| port | tide |\n|---|---|\n"}


def test_the_first_row_of_a_new_page_is_no_header_even_if_it_is_all_words(segmenter):
    first = table("| port | tide |", "| Leith | noon |") + "\n"
    document = segue.parse(first + table("| Oban | dusk |", "| Leith | noon |"), format="markdown")
    last = segmenter.split(replace(document, page_starts=(0, len(first)))).chunks()[-1]
    assert last.embed_text == "| port | tide |\n|---|---|\n" + last.text


def test_a_wide_header_stays_with_the_first_row_if_both_fit(segmenter):
    text = "| a long name " * 10 + "|\n" + "| --- " * 10 + "|\n" + ("| value 7 of it " * 10 + "|\n") * 9
    first = segmenter.split(segue.parse(text, format="markdown")).chunks(max_tokens=150)[0]
    assert "value" in first.text


def test_a_grid_table_has_a_header_only_above_a_double_rule(segmenter):
    rule, rows = "+-------+------+\n", "| Leith | noon |\n+-------+------+\n" * 20
    assert prefixes(segmenter, f"{rule}| Oban  | dusk |\n{rule}{rows}", "rst") == {""}
    text = f"{rule}| port  | tide |\n{rule.replace('-', '=')}{rows}"
    assert prefixes(segmenter, text, "rst", 70) == {"| port  | tide |\n"}  # its rules would take over half of the cap


def test_front_matter_gives_the_title_and_is_not_embedded(segmenter):
    text = "---\ntitle: Harbour guide\ndraft: true\n---\n\n## Mooring {#moor}\n\nTie up at the north wall.\n"
    chunks = segmenter.split(text).chunks(prefix_headings=True)
    assert "".join(chunk.text for chunk in chunks) == text
    assert chunks[-1].headings == ["Harbour guide", "Mooring"]
    assert not any("draft" in chunk.embed_text for chunk in chunks)


def test_a_segments_title_stands_in_for_a_missing_heading(talk):
    for chunk in talk.chunks(max_tokens=64, prefix_headings=True):
        assert chunk.embed_text == f"{talk[chunk.segment].title}\n\n{chunk.text}"
        assert (chunk.headings, chunk.tokens <= 64) == ([], True)


def test_heading_titles_lose_their_markup():
    headings = segue.parse("# See [[Tide tables|tables]] <em>now</em> {#see}\n\nText.\n").headings
    assert headings[0].title == "See tables now"
