"""The review page for chunks."""

import itertools
import json

import pytest

from segue.chunks.options import ChunkLimits
from segue.writers.review.chunks import chunk_page

from .actions import boundaries, slide

OPTIONS = {"max_tokens": 70, "overlap": 15, "prefix_headings": True}


@pytest.fixture
def show_chunks(show):
    return lambda result, **options: show(chunk_page(result, ChunkLimits.of(options)))


def overlapping(chunks):
    """List, for each chunk but the first, the end of the chunk before and whether the two overlap."""
    return {before.end: chunk.start < before.end for before, chunk in itertools.pairwise(chunks)}


def test_each_chunk_shows_its_tokens_prefix_overlap_and_cause(show_chunks, segmenter, guide):
    result = segmenter.split(guide, granularity=0)
    result = result._with_boundaries(sorted({*result.boundaries, len(result.document) - 5}))
    options = OPTIONS | {"max_tokens": 44, "overlap": 8}
    chunks = result.chunks(**options)
    page = show_chunks(result, **options)
    script = """cards => cards.map(card => ['.facts', '.prefix span', '.overlap span']
        .map(part => card.querySelector(part)?.textContent ?? ''))"""
    shown = page.eval_on_selector_all("section", script)
    topic_starts = {segment.start for segment in result}
    causes, own_start = set(), 0
    for chunk, (facts, prefix, overlap) in zip(chunks, shown, strict=True):
        size, *cause = facts.split(" · ")
        assert size == f"{chunk.tokens} of 44 tokens"
        assert prefix.startswith(" > ".join(chunk.headings))
        assert overlap == guide[chunk.start : own_start].rstrip()
        if own_start and guide.startswith("##", own_start):
            assert cause == ["cut at a heading"]
        elif own_start:
            assert cause == ["cut at a topic change" if own_start in topic_starts else "cut by the cap"]
        causes.update(cause)
        own_start = chunk.end
    assert len(causes) == 3
    assert any(overlap for _, _, overlap in shown)


def test_chunks_may_start_inside_a_sentence(show, cli, talk, talk_path, download):
    page = show(cli("chunk", talk_path, "--max-tokens", 20, "--format", "html")[1])
    assert [segment.text for segment in download(page)] == [chunk.text for chunk in talk.chunks(max_tokens=20)]
    assert page.text_content("#warnings") == ""
    for _ in range(3):
        page.locator(".merge").first.click()
    assert "tokens, over the maximum of 20" in page.text_content("#warnings")
    assert page.locator(".facts").first.text_content().startswith("about ")


def test_a_download_gives_the_same_chunks_with_their_overlap(show_chunks, result, download):
    def contents(chunks):
        return [(chunk.start, chunk.end, chunk.embed_text, chunk.tokens) for chunk in chunks]

    page = show_chunks(result, **OPTIONS)
    saved = download(page)
    assert any(overlapping(result.chunks(**OPTIONS)).values())
    assert contents(saved.chunks(**OPTIONS)) == contents(result.chunks(**OPTIONS))


def test_an_overlap_can_be_added_to_an_edited_download(show_chunks, result, download, cli):
    page = show_chunks(result, max_tokens=70)
    by_cap = next(cut for cut in boundaries(page) if cut not in result.boundaries and cut > 20)
    page.click(f"#earlier-{by_cap}")
    page.click("#later-12")
    edited = download(page)
    offsets = edited.document.edges
    assert len(edited.chunks(max_tokens=200)) == len(edited)

    code, output, _ = cli("chunk", download.path, "--max-tokens", 70, "--overlap", 15)
    records = [json.loads(line) for line in output.splitlines()]
    overlaps = {before["end"]: record["start"] < before["end"] for before, record in itertools.pairwise(records)}
    assert code == 0
    assert offsets[by_cap - 1] in overlaps
    assert {end for end, does in overlaps.items() if not does} == {offsets[first] for first in (13, 19, 31, 40)}

    page = show_chunks(edited, max_tokens=70)
    slide(page, "End")
    assert {13, by_cap - 1} <= set(boundaries(page))


def test_the_slider_never_cuts_a_block_that_fits(show_chunks, segmenter):
    code = "```\n" + "".join(f"step {number}\n" for number in range(8)) + "```"
    page = show_chunks(segmenter.split(f"# Steps\n\nRun these.\n\n{code}\n\nThen rest.\n"))
    slide(page, "End")
    assert boundaries(page)
    assert page.locator("p.code").count() == 1


def test_an_emptied_title_is_segues_again(show_chunks, result, download):
    page = show_chunks(result, **OPTIONS)
    page.fill("#title-0", "Mine")
    page = show_chunks(download(page), **OPTIONS)
    assert page.input_value("#title-0") == "Mine"
    page.fill("#title-0", "")
    page.keyboard.press("Enter")
    assert page.input_value("#title-0") not in ("", "Mine")


@pytest.mark.parametrize("text", ["", "One sentence."])
def test_a_page_of_almost_nothing(show_chunks, segmenter, download, text):
    assert download(show_chunks(segmenter.split(text), max_chars=50)).text == text
