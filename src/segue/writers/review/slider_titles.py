"""Titles for every step of the review page's slider, at little more cost than the titles of one.

Titling one step takes about as long as splitting the text. So only a short text has every step titled in full. In a
longer one a few steps are, and each segment of the others borrows the title of the titled segment most like it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from segue.cutting import layout
from segue.document import Document
from segue.segmentation import Segmentation
from segue.titles import make_titles

TITLING_BUDGET = 120_000  # characters that may be read to title the other steps
_EXCERPT_SHARE = 0.15  # of a very long text, which is read instead if that is more
_OPENING_WORDS = 6


def with_step_titles(result: Segmentation, steps: Sequence[Segmentation]) -> list[Segmentation]:
    """Give a title to every segment of every step. `steps` run from the fewest segments, and include `result`.

    No title is one that was written by hand. The page lays those over them, and shows ours when one is emptied.
    """
    others = [index for index, step in enumerate(steps) if step is not result]
    result = without_written_titles(result)
    if not others:
        return [result]
    affordable = min(len(others), TITLING_BUDGET // max(1, len(result.text)))
    # These are spread evenly, starting from the finest step, whose short segments have the most titles to lend.
    chosen = {others[-1 - number * len(others) // affordable] for number in range(affordable)}
    titled = {index: _keeping_given_titles(steps[index], result) for index in chosen}
    lenders = [result, *titled.values()]
    if not chosen and len(steps[-1]) > len(result):
        lenders.append(_titled_from_excerpts(steps[-1], result))
    fixed = _fixed_titles(result)
    for index in set(others) - chosen:
        titled[index] = steps[index]._with_titles(_borrowed_titles(steps[index], lenders, fixed))
    return [titled.get(index, result) for index in range(len(steps))]


def without_written_titles(result: Segmentation) -> Segmentation:
    """Put Segue's own title in the place of each one that a person wrote."""
    renamed = result._edits.renamed
    if not renamed:
        return result
    titles = zip(result._edges, result.titles, strict=False)
    return result._with_titles([None if first in renamed else title for first, title in titles])


def _keeping_given_titles(step: Segmentation, result: Segmentation) -> Segmentation:
    """A title that was given to the result stays with its boundary, since it may be a language model's work."""
    return step._with_titles([result._labels.given_titles.get(first) for first in step._edges[:-1]])


def _fixed_titles(result: Segmentation) -> dict[int, str]:
    """Collect the titles that belong to a boundary, however long its segment is: headings, and any that were given."""
    document = result.document
    tops = layout.heading_tops(document).tolist()
    headings = {top: heading.title for top, heading in zip(tops, document.headings, strict=True) if heading.title}
    own = {first: title for first, title in zip(result._edges, result.titles, strict=False) if first in headings}
    prose = layout.prose(document).tolist()
    proposed = {
        first and prose[first]: title for first, _, title in result._evidence.titles or () if first < len(prose)
    }
    return proposed | headings | own | result._labels.given_titles


def _titled_from_excerpts(step: Segmentation, result: Segmentation) -> Segmentation:
    """Title each segment that the result lacks from its first few sentences."""
    document = step.document
    own_titles = dict(zip(pairwise(result._edges), result.titles, strict=True))
    new_spans = [span for span in pairwise(step._edges) if span not in own_titles]
    allowance = max(TITLING_BUDGET, _EXCERPT_SHARE * len(document.text)) / len(new_spans)
    prose = layout.prose(document).tolist()
    sentences: list[str] = []
    edges = [0]
    for first, end in new_spans:
        rows = prose[bisect_left(prose, first) : bisect_left(prose, end)] or [first]
        for row in rows:
            sentences.append(document.text[document.edges[row] : document.edges[row + 1]])
            if document.edges[row + 1] - document.edges[rows[0]] >= allowance:
                break
        edges.append(len(sentences))
    new_titles = make_titles(Document.from_sentences(sentences, document.lang), edges, {})
    titles = own_titles | dict(zip(new_spans, new_titles, strict=True))
    return step._with_titles([titles[span] for span in pairwise(step._edges)])


def _borrowed_titles(step: Segmentation, lenders: list[Segmentation], fixed: dict[int, str]) -> list[str]:
    """Give each segment the title of the lender's segment that overlaps it best, and use no title twice."""
    titles = {first: fixed[first] for first in step._edges[:-1] if first in fixed}
    used = {title.lower() for title in titles.values()}
    offers = []
    for first, end in pairwise(step._edges):
        for lender in lenders:
            for index in range(bisect_right(lender._edges, first) - 1, bisect_left(lender._edges, end)):
                other_first, other_end = lender._edges[index], lender._edges[index + 1]
                shared = min(end, other_end) - max(first, other_first)
                covered = max(end, other_end) - min(first, other_first)
                offers.append((shared / covered, first, lender.titles[index]))
    for _, first, title in sorted(offers, key=lambda offer: -offer[0]):
        if first not in titles and title.lower() not in used:
            titles[first] = title
            used.add(title.lower())
    return [titles[first] if first in titles else _opening_words(step.document, first) for first in step._edges[:-1]]


def _opening_words(document: Document, sentence: int) -> str:
    text = document.text[document.edges[sentence] : document.edges[sentence + 1]]
    return " ".join(text.split()[:_OPENING_WORDS])[:60]
