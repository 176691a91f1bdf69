"""What `prefix_headings` puts before a chunk's text."""

import segue


def test_later_chunks_of_a_table_repeat_its_header(segmenter):
    header = "| port | tide |\n|---|---|\n"
    text = "# Tides\n\n" + header + "".join(f"| port {row} | {row} m |\n" for row in range(60)) + "\n# Winds\n\nCalm."
    *table, after = segmenter.split(text).chunks(max_tokens=80, prefix_headings=True)
    assert len(table) > 3
    assert all(chunk.embed_text == f"Tides\n\n{header}{chunk.text}" and chunk.tokens <= 80 for chunk in table[1:])
    assert header not in after.embed_text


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
